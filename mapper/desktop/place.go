package desktop

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
)

// The coordinates that a toolkit can be asked for.
const (
	screenCoordinates uint32 = iota
	windowCoordinates
)

// coordinates are those of the window for GTK 4, which does not know where that is.
func (a *application) coordinates() uint32 {
	if a.isGTK("4.") {
		return windowCoordinates
	}
	return screenCoordinates
}

// shows reports whether the object is drawn, or would be if it were scrolled into view.
func (o *object) shows() bool {
	switch {
	case o.parent == nil:
		return true
	case o.states == nil:
		return false
	case o.app.isGTK("4."):
		// It marks only windows as showing.
		return o.is(stateVisible) && o.extents.placed()
	case o.isWindow():
		return o.is(stateShowing)
	case o.role == roleTableCell || o.parent.is(stateManagesDescendants) && o.tag() != "table-column-header":
		// A row that is scrolled away has neither a place nor the states.
		return true
	case o.role == roleViewport && o.parent.role == roleScrollPane:
		// GTK 3 takes a viewport for scrolled away along with what is in it.
		return o.is(stateVisible)
	case !o.offers("Component"):
		return o.is(stateShowing)
	}
	return o.extents.placed() && o.is(stateShowing) || o.isScrolledAway()
}

// isScrolledAway tells what lies outside a scroll pane's opening from what is hidden. GTK 3 gives neither a place.
func (o *object) isScrolledAway() bool {
	pane, parent := o.scrollPane(), o.parent
	switch {
	case pane == nil || len(pane.scrollBars()) == 0 || !o.is(stateVisible) || min(o.extents.Width, o.extents.Height) <= 1:
		return false
	case o.role == roleMenu || parent.role == roleMenu || parent.role == rolePageTab && !parent.is(stateSelected):
		return false
	case parent.is(stateExpandable) && !parent.is(stateExpanded):
		return false
	}
	return parent.role == roleViewport || !parent.extents.placed() || !parent.extents.box().In(pane.extents.box())
}

// scrollPane returns the nearest object that scrolls this one, or nil.
func (o *object) scrollPane() *object {
	for outer := o.parent; outer != nil; outer = outer.parent {
		if o.role != roleScrollBar && (outer.role == roleScrollPane || len(outer.scrollBars()) > 0) {
			return outer
		}
	}
	return nil
}

func (o *object) scrollBars() []*object {
	var bars []*object
	for _, child := range o.children {
		if child.role == roleScrollBar && child.visible {
			bars = append(bars, child)
		}
	}
	return bars
}

func (e extents) box() image.Rectangle {
	if !e.placed() {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(e.Width), int(e.Height)).Add(image.Pt(int(e.X), int(e.Y)))
}

// locate gives each object its window and its place on the screen, and returns the windows' objects from back to front.
func (s *session) locate() []*object {
	var tops, popovers []*object
	for _, app := range s.applications {
		if root := s.objects[app.root]; root != nil {
			tops = append(tops, root.children...)
		}
	}
	drawers := map[*object]window{}
	free := pair(drawers, tops, s.windows, func(o *object, w window) (int, bool) {
		box := o.extents.box()
		difference := distance(w.box.Size(), box.Size())
		if o.app.coordinates() == screenCoordinates {
			return difference + distance(w.box.Min, box.Min), w.box.Overlaps(box)
		}
		if w.title != o.name {
			difference += 100
		}
		return difference, !w.popup
	})
	// GTK 4 draws a popover in a window of its own, and says neither which nor where. Its size gives it away.
	if len(free) > 0 {
		for _, o := range s.objects {
			if o.app.isGTK("4.") && o.parent != nil && !o.isWindow() {
				popovers = append(popovers, o)
			}
		}
		slices.SortFunc(popovers, func(a, b *object) int { return cmp.Compare(a.handle, b.handle) })
	}
	pair(drawers, popovers, free, func(o *object, w window) (int, bool) {
		const slack = 24
		difference := distance(w.box.Size(), o.extents.box().Size())
		if o.isPopover() {
			return difference - slack, w.popup && !w.tooltip && difference <= 2*slack
		}
		// Later versions do not name the class. A plain container of the window's width is then the best sign.
		plain := o.commonRole() == "generic" && len(o.children) > 0 && w.box.Dx() == int(o.extents.Width)
		return difference, w.popup && !w.tooltip && plain && difference <= slack
	})
	tops = slices.DeleteFunc(tops, func(top *object) bool { return drawers[top].id == 0 })
	for _, top := range tops {
		s.place(top, drawers, window{}, image.Point{})
	}
	slices.SortFunc(tops, func(a, b *object) int { return slices.Index(s.windows, a.window) - slices.Index(s.windows, b.window) })
	return tops
}

func (o *object) isPopover() bool { return o.role == roleMenu || strings.Contains(o.class, "Popover") }

// pair matches objects with X windows, the most alike first, and returns the windows that are left.
func pair(drawers map[*object]window, objects []*object, windows []window, compare func(*object, window) (difference int, possible bool)) []window {
	for windows = slices.Clone(windows); ; {
		var best *object
		var bestIndex, least int
		for _, o := range objects {
			for index, w := range windows {
				if difference, possible := compare(o, w); possible && o.visible && drawers[o].id == 0 && (best == nil || difference < least) {
					best, bestIndex, least = o, index, difference
				}
			}
		}
		if best == nil {
			return windows
		}
		drawers[best] = windows[bestIndex]
		windows = slices.Delete(windows, bestIndex, bestIndex+1)
	}
}

// contentOrigin allows for the border or shadow that a toolkit draws around a window's content.
func (w window) contentOrigin(content extents) image.Point {
	border := w.box.Size().Sub(content.box().Size()).Div(2)
	return w.box.Min.Add(border).Sub(content.box().Min)
}

func middleOf(box image.Rectangle) image.Point { return box.Min.Add(box.Size().Div(2)) }

func distance(a, b image.Point) int {
	return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y)
}

func (s *session) place(o *object, drawers map[*object]window, in window, origin image.Point) {
	if own, found := drawers[o]; found {
		in = own
		if o.app.coordinates() == windowCoordinates {
			origin = own.contentOrigin(o.extents)
		}
	} else if o.visible && !o.app.isGTK("4.") && (o.parent.opensMenu() || o.role == roleMenu && o.parent.role == roleComboBox || o.tag() == "popup-menu") {
		in = s.popupAt(o.extents.box().Add(origin), in)
	}
	o.window, o.box = in, o.extents.box().Add(origin)
	if !o.extents.placed() || !o.visible {
		o.box = image.Rectangle{}
	}
	if o.role == roleViewport && o.visible && o.box.Empty() {
		o.box = o.parent.box
	}
	for _, child := range o.children {
		s.place(child, drawers, in, origin)
	}
}

// popupAt returns the popup that draws an item of a menu, which may be scrolled above or below it.
func (s *session) popupAt(item image.Rectangle, otherwise window) window {
	middle := middleOf(item)
	for _, w := range slices.Backward(s.windows) {
		if w.popup && !w.tooltip && middle.X >= w.box.Min.X && middle.X < w.box.Max.X {
			return w
		}
	}
	return otherwise
}

// buryPages marks the pages of a stack that are not in front. Early GTK 4 gives a page that has once shown the
// same states and place for good, and only its answer to what lies at a point tells them apart.
func (s *session) buryPages(ctx context.Context) error {
	for _, stack := range s.objects {
		var pages []*object
		for _, page := range stack.children {
			page.buried = false
			if page.visible && page.app.isGTK("4.") && !page.is(stateShowing) && stack.tag() == "panel" {
				pages = append(pages, page)
			}
		}
		if len(pages) < 2 {
			continue
		}
		shared := stack.extents.box()
		for _, page := range pages {
			shared = shared.Intersect(page.extents.box())
		}
		if shared.Empty() || slices.ContainsFunc(pages, (*object).isPopover) {
			continue
		}
		var hit reference
		calls, at := s.batch(), middleOf(shared)
		calls.call(stack.reference, &hit, "Component.GetAccessibleAtPoint", int32(at.X), int32(at.Y), windowCoordinates)
		if err := calls.wait(ctx); err != nil {
			return err
		}
		if inFront := slices.IndexFunc(pages, func(page *object) bool { return page.contains(s.objects[hit]) }); inFront >= 0 {
			for index, page := range pages {
				page.buried = index != inFront
			}
		}
	}
	return nil
}
