package webdriver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
)

func (b *bidi) follow(ctx context.Context, timeout time.Duration) error {
	arrived, err := b.socket.until(ctx, max(b.options.Startup, b.timeout), func() bool {
		return b.page() == nil || b.page().isHalted() || !b.isNavigating(b.page())
	})
	page := b.page()
	switch {
	case err != nil || page == nil:
		return err
	case page.crashed:
		return errCrashed
	case !arrived && b.contexts[page.id].fetching != b.contexts[page.id].navigation:
		// No server is waited for, so the browser has given the navigation up without a word.
		b.contexts[page.id].navigation = ""
	case !arrived:
		return cmp.Or(b.socket.ask(ctx, "browser.getUserContexts", fields{}, nil), b.notLoaded())
	case page.dialog != nil:
		return nil
	}
	loaded, err := b.socket.until(ctx, timeout, func() bool { return page.isHalted() || b.isNavigating(page) || !b.isLoading(page) })
	if err != nil || page != b.page() || b.isNavigating(page) && page.dialog == nil {
		return cmp.Or(err, web.ErrInterrupted)
	}
	for _, known := range b.contexts {
		if !loaded && known.tab == page {
			known.navigation, known.scripts = "", nil
		}
	}
	if err := b.revive(ctx, page); err != nil || b.front == page || page.isHalted() {
		return err
	}
	b.front = page
	if err := b.awaitPage(ctx, page, b.socket.send("browsingContext.activate", fields{"context": page.id}), b.timeout, nil); err != nil {
		return err
	}
	return b.follow(ctx, timeout)
}

// revive serves a tab that window.open led to a page of its opener's origin. chromedriver loses
// track of that page's realm, and would answer nothing in it until the realms are announced again.
func (b *bidi) revive(ctx context.Context, page *tab) error {
	if b.firefox || !page.popup || b.contexts[page.id] == nil || b.contexts[page.id].documents == 0 || page.isHalted() {
		return nil
	}
	page.popup = false
	var found struct{ Session string }
	if err := b.socket.ask(ctx, "goog:cdp.getSession", fields{"context": page.id}, &found); isLacking(err) {
		return nil
	} else if err != nil {
		return interrupted(err)
	}
	for _, method := range []string{"Runtime.disable", "Runtime.enable"} {
		sent := b.socket.send("goog:cdp.sendCommand", fields{"method": method, "params": fields{}, "session": found.Session})
		if err := b.awaitPage(ctx, page, sent, b.timeout, nil); err != nil {
			return err
		}
	}
	return nil
}

func (b *bidi) isLoading(page *tab) bool {
	for _, known := range b.contexts {
		if known.tab == page && (known.navigation != "" || len(known.scripts) > 0) {
			return true
		}
	}
	return false
}

// travel leaves a page that cannot be fetched to be seen as the browser's error page.
func (b *bidi) travel(ctx context.Context, page *tab, verb, address string) error {
	var sent *command
	switch verb {
	case "visit":
		sent = b.socket.send("browsingContext.navigate", fields{"context": page.id, "url": address, "wait": "none"})
	case "reload":
		sent = b.socket.send("browsingContext.reload", fields{"context": page.id, "wait": "none"})
	default:
		sent = b.socket.send("browsingContext.traverseHistory", fields{"context": page.id, "delta": -1})
	}
	b.departures = 0
	departed := func() bool { return b.departures > 0 || page.isHalted() }
	if err := b.awaitPage(ctx, page, sent, b.timeout, departed); err != nil || errors.Is(sent.err, noSuchHistoryEntry) {
		return err
	}
	if sent.err != nil && !errors.Is(sent.err, w3c.UnknownError) {
		return sent.err
	}
	return b.pause(ctx, takeUpPatience, departed)
}

const noSuchHistoryEntry w3c.Code = "no such history entry"

func (b *bidi) resize(ctx context.Context) error {
	size := fields{"width": b.viewport.X, "height": b.viewport.Y}
	return b.socket.ask(ctx, "browsingContext.setViewport", fields{"userContexts": []string{b.userContext}, "viewport": size}, nil)
}

func (b *bidi) closeTab(ctx context.Context, page *tab) error {
	sent := b.socket.send("browsingContext.close", fields{"context": page.id, "promptUnload": page.answered})
	if err := b.awaitPage(ctx, page, sent, b.timeout, nil); err != nil || sent.err != nil {
		return cmp.Or(err, interrupted(sent.err))
	}
	return b.pause(ctx, takeUpPatience, page.isHalted)
}

func (b *bidi) answer(ctx context.Context, page *tab, accept bool, text *string) error {
	open := page.dialog
	parameters := fields{"context": open.context, "accept": accept}
	if text != nil {
		parameters["userText"] = *text
	} else if open.defaultText != "" {
		parameters["userText"] = open.defaultText
	}
	b.departures = 0
	sent := b.socket.send("browsingContext.handleUserPrompt", parameters)
	if _, err := b.socket.until(ctx, browserPatience, func() bool { return sent.err != nil || page.dialog != open || page.closed }); err != nil {
		return err
	}
	if page.dialog == open && !page.closed {
		if !errors.Is(sent.err, w3c.NoSuchAlert) {
			return cmp.Or(sent.err, b.silence())
		}
		page.dialog = nil
	}
	if known := b.contexts[open.context]; open.leavesPage && !accept && known != nil {
		known.navigation = ""
	} else if open.leavesPage {
		if err := b.pause(ctx, takeUpPatience, func() bool { return b.departures > 0 || b.isNavigating(page) || page.isHalted() }); err != nil {
			return err
		}
	}
	// An input that led away from its page may never be answered.
	if open.leavesPage && accept {
		b.input = nil
	}
	if b.input == nil {
		return nil
	}
	return b.awaitInput(ctx, page, b.timeout)
}
