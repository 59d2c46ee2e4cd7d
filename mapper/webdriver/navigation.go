package webdriver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

func (b *bidi) Follow(ctx context.Context, timeout time.Duration) error {
	arrived, err := b.socket.Until(ctx, max(b.Options.Startup, b.Timeout), func() bool {
		return b.Page() == nil || b.Page().IsHalted() || !b.IsNavigating(b.Page())
	})
	page := b.Page()
	switch {
	case err != nil || page == nil:
		return err
	case page.Crashed:
		return browser.ErrCrashed
	case !arrived && b.contexts[page.ID].fetching != b.contexts[page.ID].navigation:
		// No server is waited for, so the browser has given the navigation up without a word.
		b.contexts[page.ID].navigation = ""
	case !arrived:
		return cmp.Or(b.PingBrowser(ctx), b.NotLoaded())
	case page.Dialog != nil:
		return nil
	}
	loaded, err := b.socket.Until(ctx, timeout, func() bool { return page.IsHalted() || b.IsNavigating(page) || !b.isLoading(page) })
	if err != nil || page != b.Page() || b.IsNavigating(page) && page.Dialog == nil {
		return cmp.Or(err, browser.ErrInterrupted)
	}
	for _, known := range b.contexts {
		if !loaded && known.tab == page {
			known.navigation, known.scripts = "", nil
		}
	}
	if err := b.revive(ctx, page); err != nil || b.front == page || page.IsHalted() {
		return err
	}
	b.front = page
	if err := b.awaitPage(ctx, page, b.send("browsingContext.activate", fields{"context": page.ID}), b.Timeout, nil); err != nil {
		return err
	}
	return b.Follow(ctx, timeout)
}

// revive serves a tab that window.open led to a page of its opener's origin. chromedriver loses
// track of that page's realm, and would answer nothing in it until the realms are announced again.
func (b *bidi) revive(ctx context.Context, page *browser.Tab) error {
	if b.firefox || !tabOf(page).popup || b.contexts[page.ID] == nil || b.contexts[page.ID].documents == 0 || page.IsHalted() {
		return nil
	}
	tabOf(page).popup = false
	var found struct{ Session string }
	if err := b.command(ctx, "goog:cdp.getSession", fields{"context": page.ID}, &found); isLacking(err) {
		return nil
	} else if err != nil {
		return interrupted(err)
	}
	for _, method := range []string{"Runtime.disable", "Runtime.enable"} {
		sent := b.send("goog:cdp.sendCommand", fields{"method": method, "params": fields{}, "session": found.Session})
		if err := b.awaitPage(ctx, page, sent, b.Timeout, nil); err != nil {
			return err
		}
	}
	return nil
}

func (b *bidi) isLoading(page *browser.Tab) bool {
	for _, known := range b.contexts {
		if known.tab == page && (known.navigation != "" || len(known.scripts) > 0) {
			return true
		}
	}
	return false
}

// Travel leaves a page that cannot be fetched to be seen as the browser's error page.
func (b *bidi) Travel(ctx context.Context, page *browser.Tab, verb, address string) error {
	var sent *browser.Call
	switch verb {
	case "visit":
		sent = b.send("browsingContext.navigate", fields{"context": page.ID, "url": address, "wait": "none"})
	case "reload":
		sent = b.send("browsingContext.reload", fields{"context": page.ID, "wait": "none"})
	default:
		if first, err := b.isAtFirstEntry(ctx, page); first || err != nil {
			return err
		}
		sent = b.send("browsingContext.traverseHistory", fields{"context": page.ID, "delta": -1})
	}
	b.Departures = 0
	departed := func() bool { return b.Departures > 0 || page.IsHalted() }
	if err := b.awaitPage(ctx, page, sent, b.Timeout, departed); err != nil || errors.Is(sent.Err, noSuchHistoryEntry) {
		return err
	}
	if sent.Err != nil && !errors.Is(sent.Err, w3c.UnknownError) {
		return sent.Err
	}
	return b.pause(ctx, browser.TakeUpPatience, departed)
}

const noSuchHistoryEntry w3c.Code = "no such history entry"

func (b *bidi) Resize(ctx context.Context) error {
	size := fields{"width": b.Viewport().X, "height": b.Viewport().Y}
	return b.command(ctx, "browsingContext.setViewport", fields{"userContexts": []string{b.userContext}, "viewport": size}, nil)
}

func (b *bidi) CloseTab(ctx context.Context, page *browser.Tab) error {
	sent := b.send("browsingContext.close", fields{"context": page.ID, "promptUnload": page.Answered})
	if err := b.awaitPage(ctx, page, sent, b.Timeout, nil); err != nil || sent.Err != nil {
		return cmp.Or(err, interrupted(sent.Err))
	}
	return b.pause(ctx, browser.TakeUpPatience, page.IsHalted)
}

func (b *bidi) Answer(ctx context.Context, page *browser.Tab, accept bool, text *string) error {
	open := page.Dialog
	parameters := fields{"context": open.Opener, "accept": accept}
	if text != nil {
		parameters["userText"] = *text
	}
	b.Departures = 0
	sent := b.send("browsingContext.handleUserPrompt", parameters)
	if err := b.socket.Wait(ctx, browser.BrowserPatience, func() bool { return sent.Err != nil || page.Dialog != open || page.Closed }); err != nil {
		return err
	}
	if page.Dialog == open && !page.Closed {
		if !errors.Is(sent.Err, w3c.NoSuchAlert) {
			return cmp.Or(sent.Err, silence(b.server))
		}
		page.Dialog = nil
	}
	if known := b.contexts[open.Opener]; open.LeavesPage && !accept && known != nil {
		known.navigation = ""
	} else if open.LeavesPage {
		if err := b.pause(ctx, browser.TakeUpPatience, func() bool { return b.Departures > 0 || b.IsNavigating(page) || page.IsHalted() }); err != nil {
			return err
		}
	}
	// An input that led away from its page may never be answered.
	if open.LeavesPage && accept {
		b.input = nil
	}
	if b.input == nil {
		return nil
	}
	return b.awaitInput(ctx, page, b.Timeout)
}
