package desktop

import (
	"context"
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// find returns the object behind a node, as it is now.
func (s *session) find(ctx context.Context, node *snapshot.Node) (*object, error) {
	if node == s.tree.Root || node.Handle == 0 && node.Tag == "application" {
		if tops := s.locate(); len(tops) > 0 {
			return tops[len(tops)-1], nil
		}
	}
	o := s.places[node.Handle]
	if o == nil {
		return nil, mapper.Obstaclef("it has gone")
	}
	// A timer may have changed things since the last observation.
	change, err := s.update(ctx, []*object{o}, func(*object) bool { return false })
	if err == nil && (change != unmoved || s.inbox.isReshaped()) {
		err = s.refresh(ctx, mapper.Look{Bounds: true})
	}
	if err == nil && s.places[node.Handle] == nil {
		err = mapper.Obstaclef("it has gone")
	}
	return o, err
}

// aim brings a widget into view and its window to the front, and returns the points that hit it, best first.
func (s *session) aim(ctx context.Context, o *object) ([]image.Point, error) {
	if dialog := s.blocker(o); dialog != nil {
		return nil, mapper.Obstaclef("it is behind %s", s.describe(dialog))
	}
	if err := s.reveal(ctx, o); err != nil {
		return nil, err
	}
	if top, _ := front(s.windows); !o.window.popup && o.window.id != top.id && o.window.id != 0 {
		s.display.activate(o.window)
		if err := s.refresh(ctx, mapper.Look{}); err != nil {
			return nil, err
		}
	}
	area := o.inView().Intersect(s.display.area)
	if area.Empty() || !o.visible {
		return nil, mapper.Obstaclef("it is out of view, and cannot be scrolled to")
	}
	var free []image.Point
	var cover string
	for _, at := range points(o, area) {
		if over := s.coverAt(o, at); over == "" {
			free = append(free, at)
		} else if cover == "" {
			cover = over
		}
	}
	if len(free) == 0 {
		return nil, mapper.Obstaclef("it is covered by %s", cover)
	}
	return free, nil
}

// points returns the middle of the area, then others around it.
func points(o *object, area image.Rectangle) []image.Point {
	middle := middleOf(area)
	if o.isField() {
		// A field may have buttons or icons at either end.
		middle.X = area.Min.X + area.Dx()/3
	}
	all := []image.Point{middle}
	const stride = doubleClickDistance + 1
	for _, down := range []int{0, -stride, stride} {
		for _, across := range []int{0, -stride, stride, -2 * stride, 2 * stride, -3 * stride, 3 * stride} {
			if at := middle.Add(image.Pt(across, down)); at != middle && at.In(area.Inset(4)) {
				all = append(all, at)
			}
		}
	}
	inset := area.Inset(min(area.Dx(), area.Dy()) / 4)
	return append(all, image.Pt(inset.Min.X, middle.Y), image.Pt(inset.Max.X-1, middle.Y), image.Pt(middle.X, inset.Min.Y), image.Pt(middle.X, inset.Max.Y-1))
}

func (o *object) top() *object {
	for o.parent != nil && !o.isWindow() {
		o = o.parent
	}
	return o
}

func (o *object) contains(other *object) bool {
	for other != nil && other != o {
		other = other.parent
	}
	return other != nil
}

// blocker returns the modal dialog that keeps input from the object, or nil.
func (s *session) blocker(o *object) *object {
	for _, top := range slices.Backward(s.locate()) {
		if top == o.top() {
			break
		}
		if top.is(stateModal) && !top.window.popup && top.app == o.app {
			return top
		}
	}
	return nil
}

func (s *session) describe(o *object) string { return s.nodes(o, false)[0].String() }

// inView returns the part of the object that its window and its scroll panes leave to be seen.
func (o *object) inView() image.Rectangle {
	area := o.box.Intersect(o.window.box)
	for pane := o.scrollPane(); pane != nil && pane.window == o.window; pane = pane.scrollPane() {
		area = area.Intersect(pane.opening(o))
	}
	return area
}

// coverAt names what lies over the object at a point, if anything does.
func (s *session) coverAt(o *object, at image.Point) string {
	for _, w := range slices.Backward(s.windows) {
		if w.id == o.window.id {
			break
		}
		if at.In(w.box) && !w.tooltip && (!o.app.isGTK("4.") || s.draws(w)) {
			return "an open menu or popup"
		}
	}
	if s.display.server == nil {
		if frame := s.display.frameAt(at); !slices.ContainsFunc(s.windows, func(w window) bool { return w.frame == frame }) {
			return "another program's window"
		}
	}
	// What comes later in a window is drawn on top. A plain container there may well let the pointer through.
	for inner := o; inner.parent != nil && !inner.isWindow(); inner = inner.parent {
		siblings := inner.parent.children
		for _, later := range siblings[slices.Index(siblings, inner)+1:] {
			if over := later.solidAt(at, o.window); over != nil {
				return s.describe(over)
			}
		}
	}
	return ""
}

// draws reports whether a window holds any widget. One of GTK 4's that does not is a tooltip.
func (s *session) draws(w window) bool {
	for _, o := range s.places {
		if o.window.id == w.id {
			return true
		}
	}
	return false
}

// solidAt returns the control or popover in or under the object that takes a press at a point, or nil.
func (o *object) solidAt(at image.Point, in window) *object {
	if !o.visible || o.buried || o.window != in || !at.In(o.box) {
		return nil
	}
	node := snapshot.Node{Role: o.commonRole()}
	if (node.IsControl() || o.is(stateModal)) && at.In(o.inView()) {
		return o
	}
	for _, child := range o.children {
		if found := child.solidAt(at, in); found != nil {
			return found
		}
	}
	return nil
}

// reveal scrolls the object into view, and moves a window that has it off the screen.
func (s *session) reveal(ctx context.Context, o *object) error {
	var panes []*object
	for pane := o.scrollPane(); pane != nil && pane.window == o.window; pane = pane.scrollPane() {
		panes = append(panes, pane)
	}
	// Each pane shows the next one inside it, and the innermost the object.
	for index, pane := range slices.Backward(panes) {
		inner := o
		if index > 0 {
			inner = panes[index-1]
		}
		if err := s.scrollTo(ctx, inner, pane); err != nil {
			return err
		}
	}
	area, w := o.inView(), o.window
	middle := middleOf(area)
	if area.Empty() || middle.In(s.display.area) || w.popup {
		return nil
	}
	screen := s.display.area
	corner := w.box.Min.Add(image.Pt(
		-overhang(area.Min.X, area.Max.X, screen.Min.X, screen.Max.X), -overhang(area.Min.Y, area.Max.Y, screen.Min.Y, screen.Max.Y)))
	xproto.ConfigureWindow(s.display.x, w.id, xproto.ConfigWindowX|xproto.ConfigWindowY, []uint32{uint32(corner.X), uint32(corner.Y)})
	return s.refresh(ctx, mapper.Look{Bounds: true})
}
