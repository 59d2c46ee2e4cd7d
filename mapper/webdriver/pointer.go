package webdriver

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

const leftButton, rightButton = 0, 2

// place is a point in the viewport of a frame.
type place struct {
	frame *frame
	web.Point
}

// target is where a widget can be reached: for input, and inside its own frame.
type target struct {
	web.Aimed
	frame *frame
	inner web.Point
}

// aiming are the options of the agent's aim.
type aiming struct{ guard, anywhere bool }

// locate returns the frame that a node came from, or nil, and the id that its agent knows it by.
func (g *gesture) locate(node *snapshot.Node) (*frame, int32) {
	number, id := web.SplitHandle(node)
	return g.tab.main.find(func(f *frame) bool { return f.document != nil && f.number == number }), id
}

// receiver returns the frame through which input reaches a frame. Firefox does not pass it on from a tab to a frame in another process.
func (g *gesture) receiver(f *frame) *frame {
	if g.firefox && f != nil {
		return f
	}
	return g.tab.main
}

// aim scrolls the widget into view and hit-tests it, through every frame around it.
func (g *gesture) aim(ctx context.Context, node *snapshot.Node, how aiming) (found target, err error) {
	inner, id := g.locate(node)
	if inner == nil {
		return found, web.Obstacle("it left the page")
	}
	// A widget that is in reach inside its frame may need the pages around it scrolled.
	for _, scroll := range []bool{false, true} {
		found = target{frame: g.receiver(inner)}
		err = g.ask(ctx, inner, "aim", fields{"id": id, "guard": how.guard, "anywhere": how.anywhere, "scroll": scroll}, &found.Aimed)
		found.inner = found.Point
		for f := inner; f.parent != nil && err == nil && found.Obstacle == ""; f = f.parent {
			err = g.ask(ctx, f.parent, "through", fields{"id": f.owner, "x": found.X, "y": found.Y, "anywhere": how.anywhere && scroll}, &found.Aimed)
		}
		if found.frame == inner {
			found.Point = found.inner
		}
		if err != nil || found.Obstacle == "" {
			return found, err
		}
		if inner.parent == nil {
			break
		}
	}
	return found, web.Obstacle("%s", found.Obstacle)
}

// aimUsable is aim for a press, which a disabled widget does not take.
func (g *gesture) aimUsable(ctx context.Context, node *snapshot.Node, how aiming) (target, error) {
	if err := web.Usable(node); err != nil {
		return target{}, err
	}
	return g.aim(ctx, node, how)
}

// moveTo keeps fractions of a pixel, which a widget one pixel wide needs, except for a server that may be too old for them.
func (g *gesture) moveTo(to web.Point) w3c.Action {
	if g.classic {
		to = web.Point{X: math.Floor(to.X), Y: math.Floor(to.Y)}
	}
	return w3c.Action{"type": "pointerMove", "origin": "viewport", "x": to.X, "y": to.Y, "duration": 0}
}

// mouse moves to a point and acts there. It leaves out a move to where the pointer is, so that a page which redraws on every move can still be clicked.
func (g *gesture) mouse(ctx context.Context, f *frame, at web.Point, actions ...w3c.Action) error {
	if to := (place{f, at}); g.pointer == nil || *g.pointer != to || len(actions) == 0 {
		g.pointer, actions = &to, append([]w3c.Action{g.moveTo(at)}, actions...)
	}
	return g.act(ctx, f, w3c.Pointer("mouse", actions...))
}

func (g *gesture) click(ctx context.Context, node *snapshot.Node, button, clicks int) error {
	found, err := g.aimUsable(ctx, node, aiming{guard: true})
	if err != nil {
		return err
	}
	// A driver counts a second click as a double click unless the pointer has moved in between.
	if g.clicked && g.pointer != nil && *g.pointer == (place{found.frame, found.Point}) {
		found.X += 0.01
	}
	g.clicked = true
	var actions []w3c.Action
	for range clicks {
		actions = append(actions, w3c.Down(button), w3c.Up(button))
	}
	return g.mouse(ctx, found.frame, found.Point, actions...)
}

func (g *gesture) hover(ctx context.Context) error {
	found, err := g.aim(ctx, g.Targets[0], aiming{})
	if err != nil {
		return err
	}
	return g.mouse(ctx, found.frame, found.Point)
}

// release lets go of the mouse's button after a gesture, whatever came of that.
func (g *gesture) release(ctx context.Context, f *frame, err error) error {
	if _, fatal := errors.AsType[*mapper.Crash](err); fatal || g.tab.closed {
		return err
	}
	return cmp.Or(err, g.act(ctx, f, w3c.Pointer("mouse", w3c.Up(leftButton))))
}

func (g *gesture) longPress(ctx context.Context) error {
	found, err := g.aimUsable(ctx, g.Targets[0], aiming{})
	if err != nil {
		return err
	}
	if err = g.mouse(ctx, found.frame, found.Point, w3c.Down(leftButton)); err == nil {
		err = g.wait(ctx, web.LongPressTime)
	}
	if err == nil && g.skip {
		_, err = g.observe(ctx, web.Look{Wait: g.look.Wait})
	}
	g.look.Wait = 0
	return g.release(ctx, found.frame, err)
}

// drag works for pages that follow the pointer and for those that use HTML's drag and drop.
func (g *gesture) drag(ctx context.Context) error {
	source, goal := g.Targets[0], g.Targets[1]
	if _, err := g.aim(ctx, goal, aiming{anywhere: true}); err != nil {
		return err
	}
	from, err := g.aimUsable(ctx, source, aiming{})
	if err != nil {
		return err
	}
	if err = g.mouse(ctx, from.frame, from.Point, w3c.Down(leftButton)); err != nil {
		return g.release(ctx, from.frame, err)
	}
	// WebDriver's actions do not carry HTML's drag and drop through in every browser.
	native, err := g.does(ctx, source, "draggable", fields{})
	if err == nil && native {
		native, err = g.does(ctx, source, "forceDrag", fields{"x": from.inner.X, "y": from.inner.Y})
	}
	if err == nil && native {
		err = g.drop(ctx, source, goal)
	} else if err == nil {
		err = g.carry(ctx, from, goal)
	}
	return g.release(ctx, g.pointer.frameOr(from.frame), err)
}

func (p *place) frameOr(other *frame) *frame {
	if p == nil {
		return other
	}
	return p.frame
}

// does calls a method of the agent that answers with yes or no.
func (g *gesture) does(ctx context.Context, node *snapshot.Node, method string, options fields) (bool, error) {
	var answer struct{ Done bool }
	err := g.Ask(ctx, node, method, options, &answer)
	return answer.Done, err
}

// carry moves the pressed pointer to a widget, which the dragged thing may cover or push aside once it moves.
func (g *gesture) carry(ctx context.Context, from target, goal *snapshot.Node) error {
	if err := g.mouse(ctx, from.frame, g.inView(web.Point{X: from.X + 6, Y: from.Y + 6})); err != nil {
		return err
	}
	if err := g.Ask(ctx, goal, "frame", fields{}, nil); err != nil {
		return err
	}
	to, err := g.aim(ctx, goal, aiming{anywhere: true})
	if to.frame != from.frame {
		from = to
	}
	for step := 1.0; step <= web.GestureSteps && err == nil; step++ {
		err = g.mouse(ctx, to.frame, from.Toward(to.Point, step/web.GestureSteps))
	}
	return err
}

// drop sends the events of a drag that has started.
func (g *gesture) drop(ctx context.Context, source, goal *snapshot.Node) error {
	start, _ := g.locate(source)
	if end, _ := g.locate(goal); start != end {
		return errors.New("WebDriver cannot drag and drop from one frame into another")
	}
	err := g.Ask(ctx, goal, "frame", fields{}, nil)
	var to target
	if err == nil {
		to, err = g.aim(ctx, goal, aiming{anywhere: true})
	}
	send := func(kind string) (taken bool) {
		if err == nil {
			taken, err = g.does(ctx, goal, "forceDragEvent", fields{"type": kind, "x": to.inner.X, "y": to.inner.Y})
		}
		return taken
	}
	send("dragenter")
	if send("dragover") {
		send("drop")
	} else {
		send("dragleave")
	}
	send("dragend")
	return err
}

func (g *gesture) inView(point web.Point) web.Point {
	return web.Point{X: min(max(point.X, 0), float64(g.viewport.X-1)), Y: min(max(point.Y, 0), float64(g.viewport.Y-1))}
}

// area returns the place at which to scroll or swipe a widget, and the size of the viewport that it is in.
func (g *gesture) area(ctx context.Context) (found target, view whereabouts, err error) {
	g.look.Scrolled, found.frame = true, g.tab.main
	whole := g.Targets[0].Tag == "html"
	if !whole {
		found, err = g.aim(ctx, g.Targets[0], aiming{})
	}
	if err == nil {
		err = g.ask(ctx, found.frame, "place", nil, &view)
	}
	if whole {
		found.Aimed = web.Aimed{Point: web.Point{X: view.Width / 2, Y: view.Height / 2}, Width: view.Width, Height: view.Height}
	}
	return found, view, err
}

func (g *gesture) scroll(ctx context.Context) error {
	at, _, err := g.area(ctx)
	if err == nil {
		err = g.mouse(ctx, at.frame, at.Point)
	}
	if err != nil {
		return err
	}
	reach := at.Reach(g.Text)
	turn := w3c.Action{"type": "scroll", "origin": "viewport", "x": int(at.X), "y": int(at.Y), "deltaX": int(reach.X), "deltaY": int(reach.Y)}
	return g.act(ctx, at.frame, w3c.Source{Type: "wheel", ID: "wheel", Actions: []w3c.Action{turn}})
}

// swipe moves a finger across the widget. The protocol lets it go no further than the viewport.
func (g *gesture) swipe(ctx context.Context) error {
	at, view, err := g.area(ctx)
	if err != nil {
		return err
	}
	from, to := at.Swipe(g.Text)
	inView := func(point web.Point) w3c.Action {
		return g.moveTo(web.Point{X: math.Floor(min(max(point.X, 0), view.Width-1)), Y: math.Floor(min(max(point.Y, 0), view.Height-1))})
	}
	actions := []w3c.Action{inView(from), w3c.Down(leftButton)}
	for step := 1.0; step <= web.GestureSteps; step++ {
		actions = append(actions, inView(from.Toward(to, step/web.GestureSteps)))
	}
	return g.act(ctx, at.frame, w3c.Pointer("touch", append(actions, w3c.Up(leftButton))...))
}

// Area implements mapper.Surface.
func (d *Device) Area() image.Rectangle { return image.Rectangle{Max: d.viewport} }

// blind presses at the input's first point, and lets go at its last.
func (g *gesture) blind(ctx context.Context) error {
	from, to := web.Ends(g.Points)
	err := g.mouse(ctx, g.tab.main, from, w3c.Down(leftButton), g.moveTo(to), w3c.Up(leftButton))
	g.pointer = nil
	return err
}
