package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// ErrKeepsStorage refuses a run that could start clean only by deleting the user's data, and would otherwise act on that data.
var ErrKeepsStorage = errors.New("the attached program can open no context of its own, so a clean start would delete the app's cookies and storage there; " +
	"start it with a scratch profile, and allow that with --clear-storage")

// dial connects to a browser that is already running.
func dial(ctx context.Context, address string) (chromedp.Transport, error) {
	ctx, cancel := context.WithTimeout(ctx, browser.DialPatience)
	defer cancel()
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	socket := parsed.String()
	if strings.HasPrefix(parsed.Scheme, "http") {
		socket, err = socketOf(ctx, parsed)
	}
	var connection *remote.Conn
	if err == nil {
		connection, err = remote.DialContext(ctx, socket)
	}
	if err != nil {
		if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
			err = wrapped.Err
		}
		return nil, fmt.Errorf("cannot attach to %s (start the browser or the Electron app with --remote-debugging-port): %w", parsed.Host, err)
	}
	return connection, nil
}

func socketOf(ctx context.Context, address *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(response.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", errors.New("it does not answer as DevTools does")
	}
	return version.WebSocketDebuggerURL, nil
}

// adoptOpenPage returns the app's address, which it may take from an attached browser, and takes its window if it can open no other.
func (d *Device) adoptOpenPage(ctx context.Context, options mapper.Options) (app string, err error) {
	open, err := ask(ctx, d.root, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return "", err
	}
	app = options.App
	if d.ownPage == "" {
		made, _ := ask(ctx, d.root, target.CreateBrowserContext, untilDetached) // A program that refuses has no contexts.
		d.context = made.BrowserContextID
	}
	isolates := d.context != ""
	for _, page := range open.TargetInfos {
		if page.Type != "page" || strings.HasPrefix(page.URL, "devtools:") || strings.HasPrefix(page.URL, "chrome") {
			continue
		}
		if app == "" && page.URL != "about:blank" {
			app = page.URL
		}
		if !isolates && d.ownPage == "" {
			d.ownPage = string(page.TargetID)
		}
	}
	if app == "" || !isolates && d.ownPage == "" {
		return "", errors.New("the attached browser has no page open; open the app in it, or name the app with --app")
	}
	if !isolates && !options.ClearStorage {
		return "", ErrKeepsStorage
	}
	return app, nil
}
