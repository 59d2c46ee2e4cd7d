package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/storagestate"
)

// Window is a browser in which a person signs in. No script of guispec's runs in their pages.
type Window struct {
	*instance
	// context outlives its last tab, with the cookies of the session too.
	context cdp.BrowserContextID
	tabs    map[target.ID]bool
	// visited are the origins that a tab has shown, the app's first.
	visited []string
}

// CheckDisplay returns an error if a browser with these options could open no window.
func CheckDisplay(options mapper.Options) error {
	needsDisplay := runtime.GOOS != "windows" && runtime.GOOS != "darwin" && !slices.Contains(options.Flags, "--headless") && options.Attach == ""
	if needsDisplay && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open a window on, since neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	return nil
}

// OpenWindow shows the options' app.
func OpenWindow(ctx context.Context, options mapper.Options) (*Window, error) {
	if err := CheckDisplay(options); err != nil {
		return nil, fmt.Errorf("%w; sign in on a machine with a screen, and copy the file here", err)
	}
	options.Headed = true
	// The person visits real sites, which are kept apart as in their own browser.
	options.Flags = append(slices.Clip(options.Flags), "--site-per-process")
	if options.Insecure {
		options.Flags = append(options.Flags, "--ignore-certificate-errors")
	}
	running, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	w := &Window{instance: running, tabs: map[target.ID]bool{}, visited: []string{mapper.OriginOf(options.App)}}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.watch = w.onEvent
	if err := w.show(ctx, options.App); err != nil {
		return nil, errors.Join(err, w.end())
	}
	return w, nil
}

func (w *Window) show(ctx context.Context, app string) error {
	made, err := ask(ctx, w.root, target.CreateBrowserContext, untilDetached)
	if err != nil {
		return err
	}
	w.context = made.BrowserContextID
	if _, err := ask(ctx, w.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}); err != nil {
		return err
	}
	_, err = ask(ctx, w.root, target.CreateTarget, target.CreateTargetParams{URL: app, BrowserContextID: w.context})
	return err
}

func (w *Window) onEvent(message browser.Message) {
	var e struct {
		TargetID   target.ID
		TargetInfo *target.Info
		RequestID  fetch.RequestID
	}
	if json.Unmarshal(message.Body, &e) != nil {
		return
	}
	switch message.Method {
	case cdproto.EventTargetTargetDestroyed:
		delete(w.tabs, e.TargetID)
	case cdproto.EventTargetTargetCreated, cdproto.EventTargetTargetInfoChanged:
		if e.TargetInfo.Type != "page" || e.TargetInfo.BrowserContextID != w.context {
			return
		}
		if message.Method == cdproto.EventTargetTargetCreated {
			w.tabs[e.TargetInfo.TargetID] = true
		}
		if origin := mapper.OriginOf(e.TargetInfo.URL); strings.HasPrefix(origin, "http") && !slices.Contains(w.visited, origin) {
			w.visited = append(w.visited, origin)
		}
	case cdproto.EventFetchRequestPaused:
		// Only the tab that reads the storage is paused, and no server hears of it.
		reply := browser.Fields{"requestId": e.RequestID, "responseCode": 200, "responseHeaders": []browser.Fields{{"name": "Content-Type", "value": "text/html"}}, "body": ""}
		w.root.Send(message.Session, fetch.CommandFulfillRequest, reply)
	}
}

// Wait returns when the person has closed the last tab, or when done is closed.
func (w *Window) Wait(ctx context.Context, done <-chan struct{}) error {
	const glance = 100 * time.Millisecond
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for {
		closed, err := w.root.Until(ctx, glance, func() bool { return len(w.tabs) == 0 })
		if err != nil && ctx.Err() == nil {
			return errors.New("the browser was quit before the login could be read; press Enter, or close only the window")
		}
		if closed || err != nil {
			return err
		}
		select {
		case <-done:
			return nil
		default:
		}
	}
}

// State returns the cookies, and the storage of the sites that were visited. The app's origin is listed even if it has none.
// The warnings say what a file cannot hold.
func (w *Window) State(ctx context.Context) (state *storagestate.State, warnings []string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	state = &storagestate.State{}
	if state.Cookies, err = w.cookies(ctx); err != nil {
		return nil, nil, err
	}
	reader, err := w.openReader(ctx)
	if err != nil {
		return nil, nil, err
	}
	for index, origin := range slices.Clone(w.visited) {
		packed, warning, err := readOrigin(ctx, reader, origin)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the storage of %s: %w", origin, err)
		}
		stored, lost := packed.At(origin)
		warnings = slices.Concat(warnings, warning, lost)
		if index == 0 || !stored.IsEmpty() {
			state.Origins = append(state.Origins, stored)
		}
	}
	return state, warnings, nil
}

func (w *Window) cookies(ctx context.Context) (cookies []storagestate.Cookie, err error) {
	var jar struct {
		Cookies []struct {
			storagestate.Cookie
			Partition *network.CookiePartitionKey `json:"partitionKey"`
		}
	}
	err = w.root.Await(ctx, send(w.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: w.context}), &jar)
	for _, listed := range jar.Cookies {
		cookie := listed.Cookie
		cookie.SameSite = cmp.Or(cookie.SameSite, "Lax")
		if listed.Partition != nil {
			cookie.PartitionKey, cookie.CrossSite = listed.Partition.TopLevelSite, &listed.Partition.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// openReader opens a tab in which every address is an empty page.
func (w *Window) openReader(ctx context.Context) (endpoint, error) {
	made, err := ask(ctx, w.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: w.context, Background: new(true)})
	if err != nil {
		return endpoint{}, err
	}
	attached, err := ask(ctx, w.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: made.TargetID, Flatten: new(true)})
	if err != nil {
		return endpoint{}, err
	}
	reader := w.at(string(attached.SessionID))
	send(reader, network.Enable, network.EnableParams{})
	send(reader, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	_, err = ask(ctx, reader, fetch.Enable, fetch.EnableParams{})
	return reader, err
}

// readScript leaves the databases out if they hold what cannot be copied, and says so.
const readScript = `guispec.call("saveStorage").catch((error) => JSON.stringify({ local: Object.entries(localStorage), failure: error.message }))`

func readOrigin(ctx context.Context, reader endpoint, origin string) (packed storagestate.Packed, warnings []string, err error) {
	navigated, err := ask(ctx, reader, cdppage.Navigate, cdppage.NavigateParams{URL: origin + browser.BlankPath})
	if err != nil {
		return packed, nil, err
	}
	if navigated.ErrorText != "" {
		return packed, []string{fmt.Sprintf("the storage of %s is left out: %s", origin, navigated.ErrorText)}, nil
	}
	evaluate(reader, agentScript)
	var answer struct{ Result struct{ Value string } }
	if err := reader.Await(ctx, send(reader, cdpruntime.Evaluate, cdpruntime.EvaluateParams{Expression: readScript, AwaitPromise: new(true)}), &answer); err != nil {
		return packed, nil, err
	}
	var saved struct {
		storagestate.Packed
		Failure string
	}
	if json.Unmarshal([]byte(answer.Result.Value), &saved) != nil {
		return packed, nil, errors.New("the browser does not allow it")
	}
	if saved.Failure != "" {
		warnings = []string{fmt.Sprintf("the databases of %s are left out: %s", origin, saved.Failure)}
	}
	return saved.Packed, warnings, nil
}

// Close ends the browser, and removes its profile.
func (w *Window) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.end()
}
