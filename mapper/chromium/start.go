package chromium

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// Prepare implements mapper.Preparer. Once the last string's page has gone, it cannot undo a reset.
func (d *Device) Prepare(ctx context.Context) error {
	defer d.Lock()()
	d.Timeout, d.isPrepared = d.Options.Startup, false
	err := d.Clean(ctx)
	d.isPrepared = err == nil
	return err
}

// Clean implements browser.Protocol.
func (d *Device) Clean(ctx context.Context) (err error) {
	if d.isPrepared {
		d.isPrepared = false
		return nil
	}
	switch {
	case d.ownPage != "":
		err = d.clearOwnPage(ctx)
	case !d.reuseTab(ctx):
		err = d.openContext(ctx)
	}
	if err != nil {
		return err
	}
	d.tabsAwaited = nil
	for _, sent := range tabOf(d.Page()).setup {
		if err := d.root.Await(ctx, sent, nil); err != nil {
			return err
		}
	}
	var cookies []browser.Fields
	for _, cookie := range d.Options.Cookies {
		cookies = append(cookies, browser.Fields{"name": cookie.Name, "value": cookie.Value, "url": d.Options.App, "path": "/"})
	}
	if err := d.SetCookies(ctx, cookies); err != nil {
		return fmt.Errorf("cannot set the cookies: %w", err)
	}
	return nil
}

// mostReuses bounds what a renderer can pile up over many loads.
const mostReuses = 40

// isReusable is false where cleaning the tab might leave a trace, and on the real clock, so that a failure is always confirmed in a new context.
func (d *Device) isReusable() bool {
	// A browser that guispec did not start keeps compiled scripts, whose blocks it then does not count.
	if !d.Skips || len(d.Tabs) != 1 || d.Options.Coverage && d.Options.Attach != "" {
		return false
	}
	page := tabOf(d.Page())
	return !d.unclean && d.reuses < mostReuses && !page.IsHalted() && !page.Stuck && page.inputs == nil && d.Screen == d.FirstScreen
}

// reuseTab cleans the last string's tab, whose process and compiled scripts make the next load about twice as fast, and reports whether it could.
func (d *Device) reuseTab(ctx context.Context) bool {
	if !d.isReusable() {
		return false
	}
	page, origin := tabOf(d.Page()), mapper.OriginOf(d.Options.App)
	if !d.leaveApp(ctx, page) || !d.outliveSharedWorkers(ctx) || d.unclean {
		return false
	}
	const stores = "local_storage,indexeddb,cache_storage,service_workers,file_systems,storage_buckets"
	send(page.endpoint, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: -1, Y: -1})
	emptied := evaluate(page.endpoint, `localStorage.clear(); sessionStorage.clear(); name = ""; location.href + " " + origin`)
	clearing := []*browser.Call{
		emptied,
		send(page.endpoint, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: stores}),
		send(d.root, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: d.context}),
		send(page.endpoint, cdppage.ResetNavigationHistory, cdp.Empty{}),
	}
	if d.await(ctx, page.Tab, 0, clearing...) != nil || slices.ContainsFunc(clearing, func(sent *browser.Call) bool { return sent.Err != nil }) {
		return false
	}
	// The blank page has the app's origin only if the page before it had.
	var where struct{ Result struct{ Value string } }
	if emptied.Decode(&where) != nil || where.Result.Value != "about:blank "+origin {
		return false
	}
	page.setup = nil
	d.reuses++
	d.Reset(page.Tab)
	return true
}

// leaveApp has the page itself go to the blank page, which then keeps its origin and needs no request, and reports whether it went.
func (d *Device) leaveApp(ctx context.Context, page *tab) bool {
	before := d.Departures
	page.Answered = false
	evaluate(page.endpoint, `location.replace("about:blank")`)
	left, _ := page.Until(ctx, browser.TakeUpPatience, func() bool { return d.Departures != before && !page.Main().Parsing }) // A new context meets the same error.
	return left
}

// clearOwnPage is the nearest to a new context that an Electron window allows.
func (d *Device) clearOwnPage(ctx context.Context) error {
	for _, open := range d.Tabs {
		if open.Dialog != nil {
			d.closeDialog(open.Dialog.Opener, true, "")
		}
		if open.ID != d.ownPage {
			send(d.root, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(open.ID)})
		} else if open.Stuck {
			send(tabOf(open).endpoint, runtime.TerminateExecution, cdp.Empty{})
		}
	}
	if d.Tab(d.ownPage) == nil {
		return errors.New("the app's window has closed")
	}
	page := tabOf(d.Tab(d.ownPage))
	page.Stuck, page.Crashed, page.inputs = false, false, nil
	if err := d.directDownloads(); err != nil {
		return err
	}
	// Leaving the page first lets it save what it saves on leaving, and only then is that cleared.
	evaluate(page.endpoint, `addEventListener("pagehide", () => { sessionStorage.clear(); window.name = "" })`)
	if err := page.Await(ctx, page.navigate("about:blank"), nil); err != nil {
		return err
	}
	if err := d.awaitLoads(ctx, page, d.Options.Startup); err != nil {
		return err
	}
	d.Reset(page.Tab)
	_, err := ask(ctx, page.endpoint, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: mapper.OriginOf(d.Options.App), StorageTypes: "all"})
	return err
}

// Load implements browser.Protocol.
func (d *Device) Load(ctx context.Context, open *browser.Tab) error {
	page, address := tabOf(open), browser.Redacted(d.Options.App)
	d.traffic, page.status = traffic{}, 0
	d.forgetRuns(page)
	sent := page.navigate(d.Options.App)
	answered, err := page.Until(ctx, d.Options.Startup, func() bool { return sent.Done })
	if err != nil {
		return err
	}
	var navigated cdppage.NavigateResult
	if !answered {
		return fmt.Errorf("cannot reach the app: %s did not answer within %s", address, d.Options.Startup)
	}
	switch err := sent.Decode(&navigated); {
	case err != nil:
		return fmt.Errorf("cannot load %s: %w", address, err)
	case browser.IsRefusal(page.status):
		return fmt.Errorf("cannot reach the app: %s answers %d %s", address, page.status, http.StatusText(page.status))
	case navigated.ErrorText != "":
		return d.Unreachable(navigated.ErrorText)
	}
	err = d.awaitParsed(ctx, page)
	if hang, hung := errors.AsType[*mapper.Crash](err); hung && !page.Stuck && !page.Crashed {
		return fmt.Errorf("cannot reach the app at %s: %s", address, hang.Message)
	}
	// An app whose tab could not serve again will likely need a new context next time too.
	if d.reuses == 0 && (d.contexts > 1 || !d.Skips) {
		d.anticipate()
	}
	// Back must not lead out of the app, to the blank page that the tab began with.
	send(page.endpoint, cdppage.ResetNavigationHistory, cdp.Empty{})
	return err
}
