package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/snapshot"
)

// gesture is one input on its way to the phone.
type gesture struct {
	*Device
	mapper.Input
	timeout time.Duration
	// begun says that a part of it has been sent.
	begun bool
}

var performers = map[string]func(*gesture, context.Context) error{
	"click":       func(g *gesture, ctx context.Context) error { return g.tap(ctx, g.Targets[0], tapTime, 1) },
	"doubleclick": func(g *gesture, ctx context.Context) error { return g.tap(ctx, g.Targets[0], tapTime, 2) },
	"longpress":   func(g *gesture, ctx context.Context) error { return g.tap(ctx, g.Targets[0], holdTime, 1) },
	"drag":        (*gesture).drag,
	"swipe":       (*gesture).swipe,
	"scroll":      func(g *gesture, ctx context.Context) error { return g.scroll(ctx, g.Targets[0], g.Text) },
	"type":        func(g *gesture, ctx context.Context) error { return g.enterText(ctx, false) },
	"fill":        func(g *gesture, ctx context.Context) error { return g.enterText(ctx, true) },
	"press":       (*gesture).press,
	"select":      (*gesture).choose,
	"back":        (*gesture).back,
	"rotate":      (*gesture).rotate,
	"wait":        (*gesture).wait,
}

const (
	// tapTime is also the gap in a double tap, which Android wants between 40 and 300 ms.
	tapTime = 60 * time.Millisecond
	// holdTime passes the system's default and medium long-press delays.
	holdTime = 1100 * time.Millisecond
	// freshTime is how long a source is trusted to say where widgets are.
	freshTime = 250 * time.Millisecond
)

// Verbs returns the names of the verbs that the device takes.
func Verbs() []string { return slices.Sorted(maps.Keys(performers)) }

// Verbs implements mapper.Device.
func (d *Device) Verbs() []string { return Verbs() }

// Perform implements mapper.Device.
func (d *Device) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	perform := performers[input.Verb]
	if input.Points != nil {
		perform = (*gesture).blind
	}
	if perform == nil {
		return mapper.Observation{}, fmt.Errorf("%s cannot %s", d.Name(), input.Verb)
	}
	if snapshot.HoldsKeys(input.Verb) && input.Text != "" {
		return mapper.Observation{}, fmt.Errorf("%s cannot %s with %s held", d.Name(), input.Verb, input.Text)
	}
	if d.screen == nil || time.Since(d.readAt) > freshTime {
		if err := d.read(ctx); err != nil {
			return mapper.Observation{}, err
		}
	}
	g := &gesture{Device: d, Input: input, timeout: look.Timeout}
	err := perform(g, ctx)
	if len(d.commands) > 0 && input.Verb != "wait" {
		d.noteSleep(time.Second)
	}
	if g.begun && (says(err, "Unable to perform W3C actions") || says(err, "Cannot generate key press event")) {
		// The phone refuses the rest of a gesture whose window has gone.
		err = mapper.Obstaclef("the phone did not take the whole input")
	}
	if blocked, is := errors.AsType[*mapper.Obstacle](err); is {
		blocked.Begun = g.begun
		if g.begun {
			// A crash is the better explanation.
			if seen, err := d.observe(ctx, look, true); err != nil || len(seen.Crashes) > 0 {
				return seen, err
			}
		}
	}
	if err != nil {
		return mapper.Observation{}, err
	}
	return d.observe(ctx, look, input.Verb != "wait")
}

// inApp keeps input away from other apps.
func (g *gesture) inApp() error {
	if len(g.screen.windows) == 0 {
		return mapper.Obstaclef("the app is not on the screen%s", g.screen.inFront())
	}
	return nil
}

func (g *gesture) locate(node *snapshot.Node) (*view, error) {
	if err := g.inApp(); err != nil {
		return nil, err
	}
	if target := g.screen.find(node); target != nil {
		return target, nil
	}
	return nil, mapper.Obstaclef("it is no longer on the screen")
}

// reach returns the view of an enabled widget, and where to touch it.
func (g *gesture) reach(node *snapshot.Node) (*view, image.Point, error) {
	target, err := g.locate(node)
	if err != nil {
		return nil, image.Point{}, err
	}
	if target.node.States.Has(snapshot.Disabled) {
		return nil, image.Point{}, mapper.Obstaclef("it is disabled")
	}
	point, err := g.screen.aim(target)
	return target, point, err
}

func (g *gesture) act(ctx context.Context, source w3c.Source) error {
	g.begun = true
	return g.post(ctx, "actions", fields{"actions": []w3c.Source{source}}, nil)
}

// touch puts a finger down at a point, does the actions, and lifts it.
func (g *gesture) touch(ctx context.Context, at image.Point, actions ...w3c.Action) error {
	g.noteTouch(at, actions)
	return g.act(ctx, w3c.Pointer("touch", slices.Concat([]w3c.Action{w3c.Move(at, 0), w3c.Down(0)}, actions, []w3c.Action{w3c.Up(0)})...))
}

func (g *gesture) tap(ctx context.Context, node *snapshot.Node, hold time.Duration, count int) error {
	_, point, err := g.reach(node)
	if err != nil {
		return err
	}
	again := slices.Repeat([]w3c.Action{w3c.Up(0), w3c.Pause(tapTime), w3c.Down(0), w3c.Pause(hold)}, count-1)
	return g.touch(ctx, point, append([]w3c.Action{w3c.Pause(hold)}, again...)...)
}

// Area implements mapper.Surface. It is the app's front window.
func (d *Device) Area() image.Rectangle {
	if d.screen == nil || len(d.screen.windows) == 0 {
		return image.Rectangle{}
	}
	return d.screen.windows[len(d.screen.windows)-1].box
}

// blind touches the input's first point, and lifts the finger at its last.
func (g *gesture) blind(ctx context.Context) error {
	if err := g.inApp(); err != nil {
		return err
	}
	if len(g.Points) == 1 {
		return g.touch(ctx, g.Points[0], w3c.Pause(tapTime))
	}
	return g.touch(ctx, g.Points[0], w3c.Move(g.Points[1], 150*time.Millisecond))
}

// drag holds first, since that is how Android's lists and grids pick an item up.
func (g *gesture) drag(ctx context.Context) error {
	_, from, err := g.reach(g.Targets[0])
	if err != nil {
		return err
	}
	goal, err := g.locate(g.Targets[1])
	if err != nil {
		return err
	}
	return g.touch(ctx, from, w3c.Pause(holdTime), w3c.Move(within(goal.box, 50, 50), 600*time.Millisecond), w3c.Pause(200*time.Millisecond))
}

// headings are the percentages of a box at which a finger that moves in each direction ends.
// They keep clear of the screen's edges, where a stroke is the system's.
var headings = map[string]image.Point{"up": {50, 15}, "down": {50, 85}, "left": {15, 50}, "right": {85, 50}}

// stroke returns the two ends of a finger's way across a widget.
func (g *gesture) stroke(node *snapshot.Node, direction string) (target *view, from, to image.Point, err error) {
	heading, known := headings[direction]
	if !known {
		return nil, from, to, fmt.Errorf("%q is not a direction", direction)
	}
	if target, err = g.locate(node); err != nil {
		return nil, from, to, err
	}
	return target, within(target.box, 100-heading.X, 100-heading.Y), within(target.box, heading.X, heading.Y), nil
}

func (g *gesture) slide(ctx context.Context, target *view, from image.Point, actions ...w3c.Action) error {
	if window := g.screen.windowOver(target, from); window != "" {
		return mapper.Obstaclef("covered by %s", window)
	}
	return g.touch(ctx, from, actions...)
}

func (g *gesture) swipe(ctx context.Context) error {
	target, from, to, err := g.stroke(g.Targets[0], g.Text)
	if err != nil {
		return err
	}
	return g.slide(ctx, target, from, w3c.Move(to, 150*time.Millisecond))
}

// scroll moves the finger against the direction. It creeps at the end, so that nothing is flung and the distance is always the same.
func (g *gesture) scroll(ctx context.Context, node *snapshot.Node, direction string) error {
	target, to, from, err := g.stroke(node, direction)
	if err != nil {
		return err
	}
	return g.slide(ctx, target, from, w3c.Move(to.Add(from.Sub(to).Div(100)), 400*time.Millisecond), w3c.Move(to, 200*time.Millisecond), w3c.Pause(100*time.Millisecond))
}

// choose taps an option, after opening the drop-down and scrolling its list if it must.
func (g *gesture) choose(ctx context.Context) error {
	holder, _, err := g.reach(g.Targets[0])
	if err != nil {
		return err
	}
	if !isList(holder) {
		if err := g.tap(ctx, holder.node, tapTime, 1); err != nil {
			return err
		}
		g.noteSleep(time.Second)
		if holder, err = g.awaitChoices(ctx); err != nil {
			return err
		}
	}
	const mostPages = 20
	for _, direction := range []string{"down", "up"} {
		for range mostPages {
			if option := holder.option(g.Text); option != nil {
				return g.tap(ctx, option.node, tapTime, 1)
			}
			if !holder.is("scrollable") {
				break
			}
			before := holder.node
			if err := g.scroll(ctx, before, direction); err != nil {
				return err
			}
			if err := g.settle(ctx, g.timeout, true); err != nil {
				return err
			}
			if holder, err = g.locate(before); err != nil {
				return err
			}
			if holder.node.Text() == before.Text() {
				break
			}
		}
	}
	return mapper.Obstaclef("it has no option %s", strconv.Quote(g.Text))
}

func isList(v *view) bool {
	return slices.Contains([]string{"list", "listbox", "menu", "radiogroup"}, v.node.Role)
}

// awaitChoices returns the list in a window that a tap opened, or that window if it has none.
func (g *gesture) awaitChoices(ctx context.Context) (choices *view, err error) {
	before := g.screen.windows
	_, err = poll(ctx, g.timeout, func() (bool, error) {
		if err := g.settle(ctx, g.timeout, true); err != nil || len(g.screen.windows) == 0 {
			return false, err
		}
		top := g.screen.windows[len(g.screen.windows)-1]
		if slices.ContainsFunc(before, func(window *view) bool { return window.box == top.box }) {
			return false, nil
		}
		choices = cmp.Or(top.first(func(v *view) bool { return isList(v) || v.is("scrollable") }), top)
		return true, nil
	})
	if err == nil && choices == nil {
		err = mapper.Obstaclef("a tap on it opens no list of options")
	}
	return choices, err
}

// first returns the first view in or under v that passes the test, or nil.
func (v *view) first(test func(*view) bool) *view {
	if test(v) {
		return v
	}
	for _, child := range v.children {
		if found := child.first(test); found != nil {
			return found
		}
	}
	return nil
}

func (v *view) option(name string) *view {
	return v.first(func(inner *view) bool {
		return inner != v && inner.node.States.Has(snapshot.Visible) && inner.node.Name == snapshot.Collapse(name)
	})
}

func (g *gesture) back(ctx context.Context) error {
	g.noteShell("input", "keyevent", "KEYCODE_BACK")
	return g.post(ctx, "back", nil, nil)
}

// wait reads the log now and then, since the server keeps only its latest lines and ends an idle session.
func (g *gesture) wait(ctx context.Context) error {
	g.noteSleep(g.Duration)
	for end := time.Now().Add(g.Duration); ; {
		if err := pause(ctx, min(logPace, time.Until(end))); err != nil || time.Until(end) <= 0 {
			return err
		}
		if err := g.readLog(ctx); err != nil {
			return err
		}
	}
}
