package chromium

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// gesture is one input on its way to a tab.
type gesture struct {
	*Device
	mapper.Input
	tab *tab
	// look is how to observe afterwards.
	look web.Look
	// begun is set once the app has received something, after which an obstacle may not lead to a second try.
	begun bool
}

var performers = map[string]func(*gesture, context.Context) error{
	"click":       func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], "left", 1) },
	"doubleclick": func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], "left", 2) },
	"rightclick":  func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], "right", 1) },
	"longpress":   (*gesture).longPress,
	"hover":       (*gesture).hover,
	"drag":        (*gesture).drag,
	"scroll":      (*gesture).scroll,
	"swipe":       (*gesture).swipe,
	"tap":         (*gesture).blind,
	"stroke":      (*gesture).blind,
	"upload":      (*gesture).upload,
	"type":        func(g *gesture, ctx context.Context) error { return web.EnterText(ctx, g, g.Targets[0], g.Text, false) },
	"fill":        func(g *gesture, ctx context.Context) error { return web.EnterText(ctx, g, g.Targets[0], g.Text, true) },
	"press":       (*gesture).press,
	"select":      func(g *gesture, ctx context.Context) error { return web.Choose(ctx, g, g.Targets[0], g.Text) },
	"visit":       (*gesture).navigate,
	"back":        (*gesture).back,
	"reload":      func(g *gesture, ctx context.Context) error { return g.leave(ctx, "Page.reload", nil) },
	"rotate":      (*gesture).rotate,
	"closetab":    (*gesture).closeTab,
	"accept":      func(g *gesture, ctx context.Context) error { return g.answer(ctx, true) },
	"dismiss":     func(g *gesture, ctx context.Context) error { return g.answer(ctx, false) },
	"wait":        func(g *gesture, ctx context.Context) error { return g.wait(ctx, g.Duration) },
}

// Perform implements mapper.Device.
func (d *Device) Perform(ctx context.Context, input mapper.Input, how mapper.Look) (mapper.Observation, error) {
	defer d.lock()()
	d.timeout = how.Timeout
	g := &gesture{Device: d, Input: input, tab: d.page(), look: web.Look{Boxes: how.Bounds}}
	perform := performers[input.Verb]
	var err error
	switch {
	case perform == nil:
		err = fmt.Errorf("a browser cannot %s", input.Verb)
	case g.tab == nil:
		err = web.Obstacle("the last tab has closed")
	case g.tab.dialog != nil && input.Verb != "accept" && input.Verb != "dismiss" && input.Verb != "wait":
		err = web.Obstacle("a dialog is open: %q", g.tab.dialog.message)
	default:
		g.tab.answered, d.traffic.fresh = input.Answered, nil
		err = perform(g, ctx)
	}
	if err = web.Outcome(err, g.begun); err != nil {
		return mapper.Observation{}, err
	}
	return d.observe(ctx, g.look)
}

// dispatch queues input without waiting for it.
func (g *gesture) dispatch(method string, parameters fields) {
	g.begun = true
	g.tab.inputs = append(g.tab.inputs, g.connection.send(g.tab.session, method, parameters))
}

// flush waits until the page has handled all input. Reading sooner would give a stale tree.
func (g *gesture) flush(ctx context.Context) error {
	if err := g.awaitPage(ctx, g.tab, g.timeout, g.tab.inputs...); err != nil {
		return err
	}
	inputs := g.tab.inputs
	g.tab.inputs = nil
	for _, sent := range inputs {
		if sent.err != nil && strings.Contains(sent.err.Error(), "Invalid") {
			return sent.err
		}
	}
	return nil
}

// leave sends a command that navigates.
func (g *gesture) leave(ctx context.Context, method string, parameters fields) error {
	g.begun, g.tab.main().requested = true, time.Now()
	sent := g.connection.send(g.tab.session, method, parameters)
	_, err := g.connection.until(ctx, takeUpPatience, func() bool { return sent.done || g.tab.main().parsing || g.tab.isHalted() })
	if err == nil && sent.err != nil && !errors.Is(sent.err, errDetached) {
		g.begun = false
		return web.Obstacle("%s", sent.err)
	}
	return err
}

func (g *gesture) navigate(ctx context.Context) error {
	address, err := web.Resolve(g.options.App, g.Text)
	if err != nil {
		return err
	}
	return g.leave(ctx, "Page.navigate", fields{"url": address})
}

// back does nothing on the first page, like the browser's button.
func (g *gesture) back(ctx context.Context) error {
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := g.connection.ask(ctx, g.tab.session, "Page.getNavigationHistory", nil, &history); err != nil || history.CurrentIndex < 1 {
		return err
	}
	return g.leave(ctx, "Page.navigateToHistoryEntry", fields{"entryId": history.Entries[history.CurrentIndex-1].ID})
}

func (g *gesture) rotate(ctx context.Context) error {
	g.screen.Width, g.screen.Height, g.begun, g.look.Scrolled = g.screen.Height, g.screen.Width, true, true
	var calls []*call
	for _, open := range g.tabs {
		calls = append(calls, g.resize(open.session))
	}
	return g.awaitPage(ctx, g.tab, g.timeout, calls...)
}

func (g *gesture) closeTab(ctx context.Context) error {
	if len(g.tabs) == 1 {
		return web.Obstacle("this is the only tab")
	}
	g.begun = true
	g.connection.send(g.tab.session, "Page.close", nil)
	_, err := g.connection.until(ctx, g.timeout+hangMargin, g.tab.isHalted)
	return err
}

func (g *gesture) answer(ctx context.Context, accept bool) error {
	open := g.tab.dialog
	if open == nil {
		return web.Obstacle("no dialog is open")
	}
	text := open.defaultText
	if g.HasText {
		text = g.Text
	}
	g.begun = true
	g.connection.send(open.session, "Page.handleJavaScriptDialog", fields{"accept": accept, "promptText": text})
	if _, err := g.connection.until(ctx, browserPatience, func() bool { return g.tab.dialog != open || g.tab.closed }); err != nil {
		return err
	}
	if main := g.tab.main(); open.leavesPage && accept && !main.parsing {
		main.requested = time.Now()
	} else if open.leavesPage && !accept {
		main.requested, main.parsing, main.loading = time.Time{}, false, false
	}
	return g.flush(ctx)
}

// wait lets time pass: skipped, it is part of the next observation.
func (g *gesture) wait(ctx context.Context, duration time.Duration) error {
	g.begun = true
	if g.skip {
		g.look.Wait = max(duration.Milliseconds(), 1)
		return nil
	}
	_, err := g.connection.until(ctx, duration, func() bool { return g.tab.crashed })
	return err
}
