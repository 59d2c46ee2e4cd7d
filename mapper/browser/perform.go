package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/guispec/guispec/mapper"
)

// gesture is one input on its way to a tab.
type gesture struct {
	*Device
	mapper.Input
	tab *Tab
	// look is how to observe afterwards.
	look Look
	// begun is set once the app has received something, after which an obstacle may not lead to a second try.
	begun bool
}

var performers = map[string]func(*gesture, context.Context) error{
	"click":       func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], LeftButton, 1) },
	"doubleclick": func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], LeftButton, 2) },
	"rightclick":  func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], RightButton, 1) },
	"longpress":   (*gesture).longPress,
	"hover":       (*gesture).hover,
	"drag":        (*gesture).drag,
	"scroll":      (*gesture).scroll,
	"swipe":       (*gesture).swipe,
	"tap":         (*gesture).blind,
	"stroke":      (*gesture).blind,
	"upload":      (*gesture).upload,
	"type":        func(g *gesture, ctx context.Context) error { return g.enterText(ctx, g.Targets[0], g.Text, false) },
	"fill":        (*gesture).fill,
	"press":       (*gesture).press,
	"select":      (*gesture).choose,
	"visit":       (*gesture).visit,
	"back":        func(g *gesture, ctx context.Context) error { return g.travel(ctx, "") },
	"reload":      func(g *gesture, ctx context.Context) error { return g.travel(ctx, "") },
	"rotate":      (*gesture).rotate,
	"closetab":    (*gesture).closeTab,
	"accept":      func(g *gesture, ctx context.Context) error { return g.answer(ctx, true) },
	"dismiss":     func(g *gesture, ctx context.Context) error { return g.answer(ctx, false) },
	"wait":        func(g *gesture, ctx context.Context) error { return g.wait(ctx, g.Duration) },
}

// Perform implements mapper.Device.
func (d *Device) Perform(ctx context.Context, input mapper.Input, how mapper.Look) (mapper.Observation, error) {
	return call(ctx, d, how.Timeout, func() (mapper.Observation, error) {
		g := &gesture{Device: d, Input: input, tab: d.state.Page(), look: Look{Boxes: how.Bounds}}
		if err := g.outcome(ctx, g.perform(ctx)); err != nil {
			return mapper.Observation{}, err
		}
		return d.observation(ctx, g.look)
	})
}

func (g *gesture) perform(ctx context.Context) error {
	// This meets a connection that has ended since the last call.
	if err := g.protocol.Pause(ctx, 0); err != nil {
		return err
	}
	perform, answers := performers[g.Verb], g.Verb == "accept" || g.Verb == "dismiss"
	switch {
	case perform == nil:
		return fmt.Errorf("a browser cannot %s", g.Verb)
	case g.tab == nil:
		return mapper.Obstaclef("the last tab has closed")
	case g.tab.Dialog != nil && !answers && g.Verb != "wait":
		return mapper.Obstaclef("a dialog is open: %q", g.tab.Dialog.Message)
	}
	g.tab.Answered, g.tab.left, g.state.Acted = g.Answered, g.tab.left && answers, time.Now()
	err := perform(g, ctx)
	if IsCrash(err) {
		return err
	}
	return cmp.Or(err, g.releaseKeys(ctx))
}

// outcome turns the error of a gesture into that of Perform.
func (g *gesture) outcome(ctx context.Context, err error) error {
	blocked, isObstacle := errors.AsType[*mapper.Obstacle](err)
	switch interrupted := errors.Is(err, ErrInterrupted); {
	case interrupted && g.begun:
		return nil
	case interrupted:
		// A session that is being ended takes its pages with it.
		return cmp.Or(g.protocol.Alive(ctx), ErrChanged)
	case isObstacle && blocked != errMissed:
		return &mapper.Obstacle{Reason: blocked.Reason, Begun: g.begun}
	}
	return err
}

// gave takes the error with which the protocol gave input, and notes that the app may have received it.
func (g *gesture) gave(err error) error {
	_, isObstacle := errors.AsType[*mapper.Obstacle](err)
	g.begun = g.begun || !isObstacle
	return err
}

func (g *gesture) act(ctx context.Context, f *Frame, actions ...Action) error {
	return g.gave(g.protocol.Act(ctx, f, actions...))
}

func (g *gesture) visit(ctx context.Context) error {
	address, err := resolve(g.state.Options.App, g.Text)
	if err != nil {
		return err
	}
	return g.travel(ctx, address)
}

func (g *gesture) travel(ctx context.Context, address string) error {
	g.tab.left = true
	return g.gave(g.protocol.Travel(ctx, g.tab, g.Verb, address))
}

// Leave notes that the page has asked to go elsewhere.
func (t *Tab) Leave() { t.left = true }

func (g *gesture) rotate(ctx context.Context) error {
	screen := &g.state.Screen
	screen.Width, screen.Height = screen.Height, screen.Width
	g.state.pointer, g.look.Scrolled = nil, true
	return g.gave(g.protocol.Resize(ctx))
}

func (g *gesture) closeTab(ctx context.Context) error {
	if len(g.state.Tabs) == 1 {
		return mapper.Obstaclef("this is the only tab")
	}
	return g.gave(g.protocol.CloseTab(ctx, g.tab))
}

func (g *gesture) answer(ctx context.Context, accept bool) error {
	var text *string
	switch open := g.tab.Dialog; {
	case open == nil && g.state.AlwaysLeaves && g.tab.left:
		return errors.New("without WebDriver BiDi the server itself accepts a question before leaving a page, so the spec cannot answer it")
	case open == nil:
		return mapper.Obstaclef("no dialog is open")
	case g.HasText:
		text = &g.Text
	case open.DefaultText != "":
		text = &open.DefaultText
	}
	return g.gave(g.protocol.Answer(ctx, g.tab, accept, text))
}

// wait lets time pass: skipped, it is part of the next observation.
func (g *gesture) wait(ctx context.Context, duration time.Duration) error {
	g.begun = true
	if g.state.Skips {
		g.look.Wait = max(duration.Milliseconds(), 1)
		return nil
	}
	g.state.gate.linger = duration
	return g.protocol.Pause(ctx, duration)
}
