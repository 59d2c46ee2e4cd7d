package webdriver

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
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
	"click":       func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], leftButton, 1) },
	"doubleclick": func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], leftButton, 2) },
	"rightclick":  func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], rightButton, 1) },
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
	"reload":      func(g *gesture, ctx context.Context) error { return g.leave(ctx, "") },
	"rotate":      (*gesture).rotate,
	"closetab":    (*gesture).closeTab,
	"accept":      func(g *gesture, ctx context.Context) error { return g.answer(ctx, true) },
	"dismiss":     func(g *gesture, ctx context.Context) error { return g.answer(ctx, false) },
	"wait":        func(g *gesture, ctx context.Context) error { return g.wait(ctx, g.Duration) },
}

// Perform implements mapper.Device.
func (d *Device) Perform(ctx context.Context, input mapper.Input, how mapper.Look) (mapper.Observation, error) {
	if err := d.usable(ctx); err != nil {
		return mapper.Observation{}, err
	}
	d.timeout = how.Timeout
	g := &gesture{Device: d, Input: input, look: web.Look{Boxes: how.Bounds}}
	err := g.perform(ctx)
	if errors.Is(err, web.ErrInterrupted) && !g.begun {
		// A session that is being ended takes its pages with it.
		if lost := d.alive(ctx); lost != nil {
			err = lost
		}
	}
	if err = web.Outcome(err, g.begun); err != nil {
		return mapper.Observation{}, d.checked(ctx, err)
	}
	return d.observation(ctx, g.look)
}

func (g *gesture) perform(ctx context.Context) error {
	if err := g.protocol.pause(ctx, 0, nil); err != nil {
		return err
	}
	perform, answers := performers[g.Verb], g.Verb == "accept" || g.Verb == "dismiss"
	g.tab = g.page()
	switch {
	case perform == nil:
		return fmt.Errorf("a browser cannot %s", g.Verb)
	case g.tab == nil:
		return web.Obstacle("the last tab has closed")
	case g.tab.dialog != nil && !answers && g.Verb != "wait":
		return web.Obstacle("a dialog is open: %q", g.tab.dialog.message)
	}
	g.tab.answered, g.tab.left = g.Answered, g.tab.left && answers
	return perform(g, ctx)
}

// act gives input, and returns when the page has handled it.
func (g *gesture) act(ctx context.Context, f *frame, source w3c.Source) error {
	err := g.protocol.act(ctx, f, source)
	if errors.Is(err, w3c.OutOfBounds) {
		// The protocol checks a move before it makes it, and each press follows a move.
		g.pointer = nil
		return web.Obstacle("it is outside the viewport")
	}
	g.begun = true
	return err
}

func (g *gesture) leave(ctx context.Context, address string) error {
	g.begun, g.tab.left = true, true
	return g.protocol.travel(ctx, g.tab, g.Verb, address)
}

func (g *gesture) navigate(ctx context.Context) error {
	address, err := web.Resolve(g.options.App, g.Text)
	if err != nil {
		return err
	}
	return g.leave(ctx, address)
}

// back does nothing on the first page, like the browser's button, though the tab may have begun with a blank one.
func (g *gesture) back(ctx context.Context) error {
	var current whereabouts
	if err := g.ask(ctx, g.tab.main, "place", nil, &current); err != nil || current.Entry == g.firstEntry && g.tab == g.tabs[0] {
		return err
	}
	return g.leave(ctx, "")
}

func (g *gesture) rotate(ctx context.Context) error {
	g.viewport, g.pointer, g.begun, g.look.Scrolled = image.Pt(g.viewport.Y, g.viewport.X), nil, true, true
	return g.protocol.resize(ctx)
}

func (g *gesture) closeTab(ctx context.Context) error {
	if len(g.tabs) == 1 {
		return web.Obstacle("this is the only tab")
	}
	g.begun = true
	return g.protocol.closeTab(ctx, g.tab)
}

func (g *gesture) answer(ctx context.Context, accept bool) error {
	if g.tab.dialog == nil && g.classic && g.tab.left {
		return errors.New("without WebDriver BiDi the server itself accepts a question before leaving a page, so the spec cannot answer it")
	}
	if g.tab.dialog == nil {
		return web.Obstacle("no dialog is open")
	}
	var text *string
	if g.HasText {
		text = &g.Text
	}
	g.begun = true
	return g.protocol.answer(ctx, g.tab, accept, text)
}

// wait lets time pass: skipped, it is part of the next observation.
func (g *gesture) wait(ctx context.Context, duration time.Duration) error {
	g.begun = true
	if g.skip {
		g.look.Wait = max(duration.Milliseconds(), 1)
		return nil
	}
	return g.protocol.pause(ctx, duration, nil)
}
