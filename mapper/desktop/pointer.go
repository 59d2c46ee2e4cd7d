package desktop

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

const (
	leftButton  = 1
	rightButton = 3

	// Toolkits take two presses for a double click if they come within about 400 ms and 5 pixels.
	doubleClickTime     = 520 * time.Millisecond
	doubleClickDistance = 6
	// springTime is how long a button that looks pressed after a click is given to come back up by itself.
	springTime    = 250 * time.Millisecond
	longPressTime = 800 * time.Millisecond
	pullSteps     = 4
)

// press is a recent press of a button.
type press struct {
	target     *object
	at         image.Point
	when       time.Time
	wasChecked bool
}

func (d *display) move(to image.Point) {
	xtest.FakeInput(d.x, xproto.MotionNotify, 0, 0, d.root, int16(to.X), int16(to.Y), 0)
}

func (g *gesture) button(number byte, down bool) {
	kind := byte(xproto.ButtonRelease)
	if down {
		kind = xproto.ButtonPress
	}
	g.begun = true
	xtest.FakeInput(g.display.x, kind, number, 0, g.display.root, 0, 0, 0)
}

func (g *gesture) point(ctx context.Context, node *snapshot.Node) (*object, []image.Point, error) {
	o, err := g.find(ctx, node)
	if err != nil {
		return nil, nil, err
	}
	at, err := g.aim(ctx, o)
	return o, at, err
}

// approach moves the pointer, and waits for the program to follow it.
func (g *gesture) approach(ctx context.Context, to image.Point) error {
	g.display.move(to)
	if err := g.awaitFrame(ctx); err != nil {
		return err
	}
	return g.settle(ctx)
}

// arrive puts the pointer where a press is about to be. A menu selects its item, and a tooltip makes way, only when a move
// has been handled. GTK 4 may also misplace the first move after a popup has closed, and would send the press after it.
func (g *gesture) arrive(ctx context.Context, at image.Point) (err error) {
	if !g.tellsAll() || slices.ContainsFunc(g.windows, func(w window) bool { return w.popup }) {
		err = g.approach(ctx, at.Add(image.Pt(1, 0)))
	}
	g.display.move(at)
	return err
}

// prepare puts the pointer on a widget so that a press there stands by itself.
func (g *gesture) prepare(ctx context.Context, node *snapshot.Node) (press, error) {
	o, err := g.findUsable(ctx, node)
	if err == nil {
		err = g.awaitSpring(ctx, o)
	}
	for err == nil {
		var free []image.Point
		if free, err = g.aim(ctx, o); err != nil {
			break
		}
		if !o.isUniform() {
			free = free[:1]
		}
		if index := slices.IndexFunc(free, func(at image.Point) bool { return g.delayAt(at) <= 0 }); index >= 0 {
			next := press{target: o, at: free[index], wasChecked: o.isChecked()}
			return next, g.arrive(ctx, next.at)
		}
		if err = g.sleep(ctx, g.delayAt(free[0])); err == nil {
			_, err = g.find(ctx, node)
		}
	}
	return press{}, err
}

// isUniform reports whether a press does the same anywhere near the object's middle.
func (o *object) isUniform() bool {
	role := o.commonRole()
	return namedByContent(role) && role != "link" && !slices.ContainsFunc(o.children, (*object).holdsControl) || o.opensMenu() || o.role == roleComboBox
}

func (o *object) holdsControl() bool {
	node := snapshot.Node{Role: o.commonRole()}
	return o.visible && (node.IsControl() || slices.ContainsFunc(o.children, (*object).holdsControl))
}

// delayAt is how long a press at a point would still count as the second of a double click.
func (s *session) delayAt(at image.Point) (delay time.Duration) {
	for _, earlier := range s.presses {
		if distance(at, earlier.at) <= doubleClickDistance {
			delay = max(delay, doubleClickTime-time.Since(earlier.when))
		}
	}
	return delay
}

// awaitSpring waits for a toggle button that a program holds down for a moment as feedback. A click on it then would be lost.
func (s *session) awaitSpring(ctx context.Context, o *object) error {
	for _, earlier := range slices.Backward(s.presses) {
		if earlier.target != o {
			continue
		}
		for o.mayToggle() && o.isChecked() && !earlier.wasChecked {
			left := springTime - time.Since(earlier.when)
			if err := s.pause(ctx, left, s.inbox.arrived); err != nil {
				return err
			}
			if _, err := s.update(ctx, []*object{o}, func(*object) bool { return false }); err != nil || left <= 0 {
				return err
			}
		}
		break
	}
	return nil
}

// remember records a press once the program has it, since a toolkit's own timers start only then.
func (s *session) remember(ctx context.Context, made press) error {
	err := s.flush(ctx)
	made.when = time.Now()
	s.presses = append(slices.DeleteFunc(s.presses, func(old press) bool { return time.Since(old.when) > doubleClickTime }), made)
	return err
}

func (g *gesture) click(ctx context.Context, node *snapshot.Node, button byte, clicks int) error {
	made, err := g.prepare(ctx, node)
	if err != nil {
		return err
	}
	for range clicks {
		g.button(button, true)
		g.button(button, false)
	}
	return g.remember(ctx, made)
}

func (g *gesture) longPress(ctx context.Context) error {
	made, err := g.prepare(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	g.button(leftButton, true)
	if err = g.flush(ctx); err == nil {
		err = g.sleep(ctx, longPressTime)
	}
	g.button(leftButton, false)
	if err != nil {
		return err
	}
	return g.remember(ctx, made)
}

func (g *gesture) hover(ctx context.Context) error {
	_, at, err := g.point(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	if err := g.arrive(ctx, at[0]); err != nil {
		return err
	}
	return g.awaitFrame(ctx)
}

func (g *gesture) drag(ctx context.Context) error {
	if _, err := g.findUsable(ctx, g.Targets[0]); err != nil {
		return err
	}
	target, _, err := g.point(ctx, g.Targets[1])
	if err != nil {
		return err
	}
	_, from, err := g.point(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	return g.pull(ctx, from[0], func() (image.Point, error) {
		// Showing the source may have scrolled the target away.
		err := g.refresh(ctx, mapper.Look{Bounds: true})
		if err == nil {
			err = g.reveal(ctx, target)
		}
		area := target.inView()
		if err == nil && area.Empty() {
			err = mapper.Obstaclef("the target has gone out of view")
		}
		return middleOf(area), err
	})
}

// pull presses at a point, moves to the destination in steps, and lets go.
func (g *gesture) pull(ctx context.Context, from image.Point, destination func() (image.Point, error)) error {
	if err := g.sleep(ctx, g.delayAt(from)); err != nil {
		return err
	}
	if err := g.arrive(ctx, from); err != nil {
		return err
	}
	g.button(leftButton, true)
	to, err := destination()
	for step := 1; step <= pullSteps && err == nil; step++ {
		err = g.approach(ctx, from.Add(to.Sub(from).Mul(step).Div(pullSteps)))
	}
	// Drag and drop needs one move over the target to offer, and another to be answered.
	for _, last := range []image.Point{to.Add(image.Pt(1, 0)), to} {
		if err == nil {
			err = g.approach(ctx, last)
		}
	}
	g.button(leftButton, false)
	if err != nil {
		return err
	}
	if err := g.remember(ctx, press{at: from}); err != nil {
		return err
	}
	return g.awaitFrame(ctx)
}

// Area implements mapper.Surface. It is the program's front window.
func (d *Device) Area() image.Rectangle {
	if d.session == nil || len(d.session.windows) == 0 {
		return image.Rectangle{}
	}
	return d.session.windows[len(d.session.windows)-1].box
}

// blind presses at the input's first point, and lets go at its last. It keeps off the windows of other programs.
func (g *gesture) blind(ctx context.Context) error {
	for _, point := range g.Points {
		if !slices.ContainsFunc(g.windows, func(own window) bool { return point.In(own.box) }) {
			return mapper.Obstaclef("%d, %d is outside the program's windows", point.X, point.Y)
		}
	}
	if len(g.Points) > 1 {
		return g.pull(ctx, g.Points[0], func() (image.Point, error) { return g.Points[1], nil })
	}
	if err := g.arrive(ctx, g.Points[0]); err != nil {
		return err
	}
	g.button(leftButton, true)
	g.button(leftButton, false)
	return g.remember(ctx, press{at: g.Points[0]})
}
