package browser

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

const (
	longPressTime = 800 * time.Millisecond
	// longestHold bounds the rest before a drag.
	longestHold = time.Second
	// longestArrival bounds the rest between entering a popup and a click in it.
	longestArrival = 300 * time.Millisecond
	// gestureSteps is the number of moves in a drag or a swipe.
	gestureSteps = 5
)

// moveTo returns the move to a place, with a button held or none.
func (g *gesture) moveTo(to place, held Button) Action {
	g.state.pointer = &to
	return Action{Kind: Move, At: to.Point, Button: held}
}

// approach leaves out a move to where the pointer is, so that a page which redraws on every move can still be clicked.
func (g *gesture) approach(to place, then ...Action) []Action {
	if g.isAt(to) {
		return then
	}
	return append([]Action{g.moveTo(to, NoButton)}, then...)
}

func (g *gesture) isAt(where place) bool { return g.state.pointer != nil && *g.state.pointer == where }

// leftButton returns its Press or its Release.
func leftButton(kind ActionKind, at Point) Action {
	return Action{Kind: kind, At: at, Button: LeftButton, Clicks: 1}
}

func (g *gesture) click(ctx context.Context, node *snapshot.Node, button Button, clicks int) error {
	found, err := g.aimUsable(ctx, node, aiming{guard: true})
	if err == nil && found.entersPopup {
		found, err = g.arrive(ctx, node, found)
	}
	if err == nil {
		err = g.holdKeys(ctx)
	}
	if err != nil {
		return err
	}
	if g.state.CountsClicks && g.state.clicked && g.isAt(found.place) {
		found.X += 0.01
	}
	g.state.clicked = true
	actions := g.approach(found.place)
	for count := 1; count <= clicks; count++ {
		actions = append(actions,
			Action{Kind: Press, At: found.Point, Button: button, Clicks: count},
			Action{Kind: Release, At: found.Point, Button: button, Clicks: count})
	}
	return g.act(ctx, found.Receiver, actions...)
}

// arrive moves into a popup, rests there as a hand does, and aims again. A popup that
// opens on hover sets a timer as the pointer enters, which would open it again after an instant click.
func (g *gesture) arrive(ctx context.Context, node *snapshot.Node, found Target) (Target, error) {
	if err := g.protocol.Act(ctx, found.Receiver, g.moveTo(found.place, NoButton)); err != nil {
		return found, err
	}
	if err := g.linger(ctx, found.Frame, longestArrival); err != nil {
		return found, err
	}
	return g.aim(ctx, node, aiming{guard: true})
}

func (g *gesture) hover(ctx context.Context) error {
	found, err := g.aim(ctx, g.Targets[0], aiming{})
	if err != nil {
		return err
	}
	return g.act(ctx, found.Receiver, g.moveTo(found.place, NoButton))
}

// letGo ends a press, whatever came of the gesture.
func (g *gesture) letGo(ctx context.Context, f *Frame, release Action, err error) error {
	if IsCrash(err) || g.tab.Closed {
		return err
	}
	return cmp.Or(err, g.protocol.Act(ctx, f, release))
}

func (g *gesture) longPress(ctx context.Context) error {
	found, err := g.aimUsable(ctx, g.Targets[0], aiming{})
	if err != nil {
		return err
	}
	press, release := []Action{{Kind: TouchStart, At: found.Point}}, Action{Kind: TouchEnd}
	if !g.state.Screen.Touch {
		press, release = g.approach(found.place, leftButton(Press, found.Point)), leftButton(Release, found.Point)
	}
	if err = g.act(ctx, found.Receiver, press...); err == nil {
		err = g.wait(ctx, longPressTime)
	}
	if err == nil && g.state.Skips {
		_, err = g.observe(ctx, Look{Wait: g.look.Wait})
	}
	g.look.Wait = 0
	return g.letGo(ctx, found.Receiver, release, err)
}

// drag works for pages that follow the pointer and for those that use HTML's drag and drop.
func (g *gesture) drag(ctx context.Context) error {
	source, goal := g.Targets[0], g.Targets[1]
	if _, err := g.aim(ctx, goal, aiming{anywhere: true}); err != nil {
		return err
	}
	from, err := g.aimUsable(ctx, source, aiming{})
	if err == nil {
		err = g.holdKeys(ctx)
	}
	if err != nil {
		return err
	}
	defer g.state.LosePointer()
	if err := g.act(ctx, from.Receiver, g.approach(from.place, leftButton(Press, from.Point))...); err != nil {
		return g.letGo(ctx, from.Receiver, leftButton(Release, from.Point), err)
	}
	// A page that picks a thing up only after a hold has set a timer for it.
	at, native := from.place, false
	if err = g.linger(ctx, from.Frame, longestHold); err == nil {
		at.Point = Point{from.X + 6, from.Y + 6}
		native, err = g.protocol.Lift(ctx, from, g.moveTo(at, LeftButton))
	}
	var to Target
	if err == nil {
		// The dragged thing may now cover the goal, or have pushed it aside.
		to, err = g.aim(ctx, goal, aiming{anywhere: true})
	}
	var beyond Point
	if areRows(g.tab.tree(), source, goal) {
		beyond = pastMiddle(from.Point, to.Point)
	}
	to.Point, to.Inner = to.plus(beyond), to.Inner.plus(beyond)
	if err == nil && native {
		return g.protocol.Drop(ctx, from, to)
	}
	if to.Receiver != from.Receiver {
		from = to
	}
	for step := 1.0; step <= gestureSteps && err == nil; step++ {
		at = place{to.Receiver, from.toward(to.Point, step/gestureSteps)}
		err = g.act(ctx, at.Receiver, g.moveTo(at, LeftButton))
		if step == 1 && err == nil {
			to, err = g.aimAgain(ctx, goal, to, beyond)
		}
	}
	if err == nil {
		err = g.protocol.Ask(ctx, from.Frame, "carry", nil, nil)
	}
	return g.letGo(ctx, at.Receiver, leftButton(Release, at.Point), err)
}

// aimAgain finds a drag's goal once more, since a page that picks a thing up only after some way moves things then.
// A goal that the page has drawn anew is taken to be where it was.
func (g *gesture) aimAgain(ctx context.Context, goal *snapshot.Node, last Target, beyond Point) (Target, error) {
	if err := g.protocol.Ask(ctx, last.Frame, "carry", nil, nil); err != nil {
		return last, err
	}
	found, err := g.aim(ctx, goal, aiming{anywhere: true})
	if errors.As(err, new(*mapper.Obstacle)) {
		return last, nil
	}
	found.Point = found.plus(beyond)
	return found, err
}

// areRows reports whether a drag's source is, or is the handle of, another item of the list that its goal is in.
func areRows(tree *snapshot.Tree, source, goal *snapshot.Node) bool {
	kind := func(node *snapshot.Node) string {
		class, _ := node.Attribute("class")
		class, _, _ = strings.Cut(class, " ")
		return node.Tag + "." + class
	}
	isGoal := func(node *snapshot.Node) bool { return node.Handle == goal.Handle }
	isSource := func(node *snapshot.Node) bool { return node.Handle == source.Handle }
	list := descendant(tree.Root, func(node *snapshot.Node) bool { return slices.ContainsFunc(node.Children, isGoal) })
	return list != nil && slices.ContainsFunc(list.Children, func(row *snapshot.Node) bool {
		return !isGoal(row) && kind(row) == kind(goal) && descendant(row, isSource) != nil
	})
}

// pastMiddle is how much further a drag goes, since a sortable list gives up a row's place only once its middle is crossed.
func pastMiddle(from, to Point) Point {
	const distance = 2
	if math.Abs(to.Y-from.Y) < distance {
		return Point{X: math.Copysign(distance, to.X-from.X)}
	}
	return Point{Y: math.Copysign(distance, to.Y-from.Y)}
}

// linger lets the timers run that the last press has set, as far as they fall due within the limit.
func (g *gesture) linger(ctx context.Context, f *Frame, limit time.Duration) error {
	return g.protocol.Ask(ctx, f, "linger", Fields{"limit": limit.Milliseconds()}, nil)
}

var directions = map[string]Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

// area returns the place at which to scroll or swipe a widget, and how far one scroll of it goes.
func (g *gesture) area(ctx context.Context) (at place, reach Point, err error) {
	g.look.Scrolled = true
	size := Point{float64(g.state.Screen.Width), float64(g.state.Screen.Height)}
	found := Target{place: place{g.tab.Main(), Point{size.X / 2, size.Y / 2}}, shown: size}
	if g.Targets[0].Tag != "html" {
		found, err = g.aim(ctx, g.Targets[0], aiming{})
	}
	unit := directions[g.Text]
	return found.place, Point{unit.X * found.shown.X * 0.8, unit.Y * found.shown.Y * 0.8}, err
}

func (g *gesture) scroll(ctx context.Context) error {
	at, reach, err := g.area(ctx)
	if err != nil {
		return err
	}
	return g.act(ctx, at.Receiver, g.approach(at, Action{Kind: Wheel, At: at.Point, By: reach})...)
}

// swipe moves a finger across the widget, also where the screen is not a touch screen.
func (g *gesture) swipe(ctx context.Context) error {
	const shortest = 120
	at, reach, err := g.area(ctx)
	if err != nil {
		return err
	}
	unit := directions[g.Text]
	length := max(unit.X*reach.X+unit.Y*reach.Y, shortest)
	from := Point{at.X - reach.X/2, at.Y - reach.Y/2}
	to := Point{from.X + unit.X*length, from.Y + unit.Y*length}
	actions := []Action{{Kind: TouchStart, At: from}}
	for step := 1.0; step <= gestureSteps; step++ {
		actions = append(actions, Action{Kind: TouchMove, At: from.toward(to, step/gestureSteps)})
	}
	return g.act(ctx, at.Receiver, append(actions, Action{Kind: TouchEnd})...)
}

// blind presses at the input's first point, and lets go at its last.
func (g *gesture) blind(ctx context.Context) error {
	placeOf := func(point image.Point) place { return place{g.tab.Main(), Point{float64(point.X), float64(point.Y)}} }
	from, to := placeOf(g.Points[0]), placeOf(g.Points[len(g.Points)-1])
	actions := g.approach(from, leftButton(Press, from.Point))
	if from != to {
		halfway := place{from.Receiver, from.toward(to.Point, 0.5)}
		actions = append(actions, g.moveTo(halfway, LeftButton), g.moveTo(to, LeftButton))
	}
	g.state.clicked = true
	return g.act(ctx, from.Receiver, append(actions, leftButton(Release, to.Point))...)
}
