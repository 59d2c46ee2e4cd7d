package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/snapshot"
)

// whereabouts is the answer of the agent's place.
type whereabouts struct {
	// Address is the document's own, which for an error page is not the one that was asked for.
	Address, Entry string
	Status         int
	Width, Height  float64
}

func (w whereabouts) isErrorPage() bool {
	return strings.HasPrefix(w.Address, "chrome-error:") || strings.HasPrefix(w.Address, "about:") && strings.Contains(w.Address, "error")
}

// Load implements browser.Protocol. It makes sure that it is the app that shows.
func (d *Device) Load(ctx context.Context, first *browser.Tab) error {
	if err := d.protocol.load(ctx, first); err != nil {
		return err
	}
	page := d.Page()
	if page == nil || page.Dialog != nil {
		return nil
	}
	var loaded whereabouts
	switch err := d.Ask(ctx, page.Main(), "place", nil, &loaded); {
	case errors.Is(err, browser.ErrInterrupted):
		// The app is there, and already on its way to another page.
		return nil
	case err != nil:
		return err
	case browser.IsRefusal(loaded.Status):
		return d.Unreachable(fmt.Sprintf("it answers %d %s", loaded.Status, http.StatusText(loaded.Status)))
	case loaded.isErrorPage() || loaded.Address == "about:blank":
		reason, _, _ := strings.Cut(loaded.Address, "&")
		return d.unreachable("the browser shows " + reason)
	}
	d.firstEntry = loaded.Entry
	return nil
}

// unreachable returns the error for an app from which nothing came.
func (d *Device) unreachable(reason string) error {
	app, err := url.Parse(d.Options.App)
	if err == nil && w3c.IsLoopback(app) && d.gecko == nil && !browser.IsAboutCertificate(reason) {
		reason += "; a browser on another machine or in a container needs an address of the app that it can reach"
	}
	return d.Unreachable(reason)
}

// isAtFirstEntry reports whether back would lead out of the app, to the blank page that its tab began with.
func (d *Device) isAtFirstEntry(ctx context.Context, page *browser.Tab) (bool, error) {
	var current whereabouts
	err := d.Ask(ctx, page.Main(), "place", nil, &current)
	if errors.Is(err, browser.ErrInterrupted) {
		return false, cmp.Or(d.Alive(ctx), browser.ErrChanged)
	}
	return err == nil && current.Entry == d.firstEntry && slices.Index(d.Tabs, page) == 0, err
}

// Picture implements browser.Protocol.
func (d *Device) Picture(ctx context.Context, page *browser.Tab, _ *snapshot.Tree) (image.Image, float64, error) {
	var view whereabouts
	if err := d.Ask(ctx, page.Main(), "place", nil, &view); err != nil {
		return nil, 0, err
	}
	picture, err := d.protocol.picture(ctx, page)
	if err != nil {
		return nil, 0, err
	}
	// A picture may leave out the scroll bars, so the ratio is rounded to those that screens have.
	return picture, math.Round(float64(picture.Bounds().Dx())/max(view.Width, 1)*8) / 8, nil
}
