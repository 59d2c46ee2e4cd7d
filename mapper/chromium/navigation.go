package chromium

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// Follow implements browser.Protocol. It waits for new tabs to open, and for the newest to load.
func (d *Device) Follow(ctx context.Context, timeout time.Duration) error {
	if err := d.root.Wait(ctx, browser.TakeUpPatience, func() bool { return len(d.tabsAwaited) == 0 }); err != nil {
		return err
	}
	d.tabsAwaited = nil
	page := d.Page()
	if page == nil {
		return nil
	}
	if err := d.awaitLoads(ctx, tabOf(page), timeout); err != nil {
		return err
	}
	if page.Empty && !page.IsHalted() {
		// Its address was a download, or was blocked. A browser with windows closes such a tab.
		send(d.root, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(page.ID)})
		d.detached(tabOf(page).session)
	}
	if d.Page() != page {
		return browser.ErrInterrupted
	}
	return nil
}

// Stirred implements browser.Protocol.
func (d *Device) Stirred(_ context.Context, page *browser.Tab) (bool, error) {
	return tabOf(page).isBusy() || len(d.tabsAwaited) > 0, nil
}

func (t *tab) isRequested() bool {
	return slices.ContainsFunc(t.Frames, func(f *browser.Frame) bool { return frameOf(f).requested })
}

func (t *tab) isBusy() bool {
	isLoading := func(f *browser.Frame) bool { return frameOf(f).loading || f.Parsing }
	return t.Dialog == nil && (len(t.scripts) > 0 || t.isRequested() || slices.ContainsFunc(t.Frames, isLoading))
}

// awaitParsed waits for the main frame's navigation, without which there is nothing to read.
func (d *Device) awaitParsed(ctx context.Context, page *tab) error {
	parsed, err := page.Until(ctx, d.LoadPatience(), func() bool { return !page.Main().Parsing || page.IsHalted() })
	switch {
	case err != nil:
		return err
	case page.Crashed:
		return browser.ErrCrashed
	case parsed:
		return nil
	}
	send(page.endpoint, cdppage.StopLoading, cdp.Empty{})
	page.Main().Parsing = false
	return cmp.Or(d.await(ctx, page.Tab, 0, d.Ping(page.Tab)), d.NotLoaded())
}

// awaitLoads waits for navigations, and then up to the timeout for frames, scripts and images. It gives those up after that.
func (d *Device) awaitLoads(ctx context.Context, page *tab, timeout time.Duration) error {
	if err := page.Wait(ctx, browser.TakeUpPatience, func() bool { return !page.isRequested() || page.IsHalted() }); err != nil {
		return err
	}
	for _, f := range page.Frames {
		frameOf(f).requested = false
	}
	if err := d.awaitParsed(ctx, page); err != nil {
		return err
	}
	loaded, err := page.Until(ctx, timeout, func() bool { return !page.isBusy() || page.Main().Parsing || page.isRequested() || page.IsHalted() })
	if err != nil || loaded && page.isBusy() && !page.IsHalted() {
		return cmp.Or(err, browser.ErrInterrupted)
	}
	if !loaded {
		clear(page.scripts)
		for _, f := range page.Frames {
			frameOf(f).loading, f.Parsing = false, false
		}
	}
	return nil
}

// Pause implements browser.Protocol. A crash ends it.
func (d *Device) Pause(ctx context.Context, duration time.Duration) error {
	return d.root.Wait(ctx, duration, func() bool { return duration == 0 || d.Page() != nil && d.Page().Crashed })
}

// Travel implements browser.Protocol.
func (d *Device) Travel(ctx context.Context, open *browser.Tab, verb, address string) error {
	page := tabOf(open)
	var sent *browser.Call
	switch verb {
	case "visit":
		sent = page.navigate(address)
	case "reload":
		sent = send(page.endpoint, cdppage.Reload, cdppage.ReloadParams{})
	default:
		history, err := ask(ctx, page.endpoint, cdppage.GetNavigationHistory, cdp.Empty{})
		if err != nil || history.CurrentIndex < 1 {
			return err
		}
		sent = send(page.endpoint, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID})
	}
	page.main().requested = true
	err := page.Wait(ctx, browser.TakeUpPatience, func() bool { return sent.Done || page.Main().Parsing || page.IsHalted() })
	if err == nil && sent.Err != nil && !errors.Is(sent.Err, errDetached) {
		return mapper.Obstaclef("%s", sent.Err)
	}
	return err
}

func (t *tab) navigate(address string) *browser.Call {
	return send(t.endpoint, cdppage.Navigate, cdppage.NavigateParams{URL: address})
}

// Resize implements browser.Protocol.
func (d *Device) Resize(ctx context.Context) error {
	var calls []*browser.Call
	for _, open := range d.Tabs {
		calls = append(calls, d.resize(tabOf(open).endpoint))
	}
	return d.await(ctx, d.Page(), d.Timeout, calls...)
}

// CloseTab implements browser.Protocol.
func (d *Device) CloseTab(ctx context.Context, page *browser.Tab) error {
	send(tabOf(page).endpoint, cdppage.Close, cdp.Empty{})
	return d.root.Wait(ctx, d.Timeout+browser.SilencePatience, page.IsHalted)
}

func (d *Device) closeDialog(session string, accept bool, text string) {
	send(d.at(session), cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
}

// Answer implements browser.Protocol.
func (d *Device) Answer(ctx context.Context, page *browser.Tab, accept bool, text *string) error {
	open, main := page.Dialog, frameOf(page.Main())
	d.closeDialog(open.Opener, accept, *cmp.Or(text, new("")))
	if err := d.root.Wait(ctx, browser.BrowserPatience, func() bool { return page.Dialog != open || page.Closed }); err != nil {
		return err
	}
	if open.LeavesPage && accept && !main.Parsing {
		main.requested = true
	} else if open.LeavesPage && !accept {
		main.requested, main.Parsing, main.loading = false, false, false
	}
	return d.flush(ctx, tabOf(page))
}
