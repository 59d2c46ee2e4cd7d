package webdriver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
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

// load opens the app in the clean tab, and makes sure that it is the app that shows.
func (d *Device) load(ctx context.Context) error {
	if err := d.protocol.load(ctx); err != nil {
		return err
	}
	page := d.page()
	if page == nil || page.dialog != nil {
		return nil
	}
	var loaded whereabouts
	switch err := d.ask(ctx, page.main, "place", nil, &loaded); {
	case errors.Is(err, web.ErrInterrupted):
		// The app is there, and already on its way to another page.
		return nil
	case err != nil:
		return err
	case loaded.Status >= 400 && loaded.Status != http.StatusUnauthorized && loaded.Status != http.StatusForbidden:
		return d.unreachable(fmt.Sprintf("it answers %d %s", loaded.Status, http.StatusText(loaded.Status)))
	case loaded.isErrorPage() || loaded.Address == "about:blank":
		reason, _, _ := strings.Cut(loaded.Address, "&")
		return d.unreachable("the browser shows " + reason)
	}
	d.firstEntry = loaded.Entry
	return nil
}

// unreachable returns the error for an app that did not load.
func (d *Device) unreachable(reason string) error {
	app, err := url.Parse(d.options.App)
	switch lower := strings.ToLower(reason); {
	case len(d.warnings) > 0 && d.blocked:
		reason = d.warnings[0]
	case strings.Contains(lower, "cert") || strings.Contains(lower, "sec_error") || strings.Contains(lower, "pkix"):
		reason += "; --insecure accepts a self-signed certificate"
	case err == nil && w3c.IsLoopback(app) && d.gecko == nil && !strings.HasPrefix(reason, "it answers"):
		reason += "; a browser on another machine or in a container needs an address of the app that it can reach"
	}
	address := web.Redacted(d.options.App)
	return fmt.Errorf("cannot reach the app at %s: %s", address, strings.ReplaceAll(reason, d.options.App, address))
}
