package desktop

import (
	"context"
	"image"
	"slices"

	"github.com/godbus/dbus/v5"

	"github.com/guispec/guispec/mapper"
)

// opening returns the part of a scroll pane in which the object can show: all but its bars, and for a row the table's headers.
func (o *object) opening(content *object) image.Rectangle {
	area := o.box
	for _, bar := range o.scrollBars() {
		switch middle := middleOf(area); {
		case !bar.isUpright():
			area.Max.Y = min(area.Max.Y, bar.box.Min.Y)
		case bar.box.Min.X > middle.X:
			area.Max.X = min(area.Max.X, bar.box.Min.X)
		default:
			area.Min.X = max(area.Min.X, bar.box.Max.X)
		}
	}
	for cell := content; cell != o && cell != nil; cell = cell.parent {
		if cell.role == roleTableCell && cell.parent.children[0].commonRole() == "columnheader" {
			area.Min.Y = max(area.Min.Y, cell.parent.children[0].box.Max.Y)
		}
	}
	return area
}

func (o *object) isUpright() bool { return o.box.Dy() > o.box.Dx() }

// overhang is how far a span must move back to lie within another, or to cover it if it is longer.
func overhang(from, to, start, end int) int {
	switch {
	case from < start && to < end:
		return max(from-start, to-end)
	case to > end && from > start:
		return min(to-end, from-start)
	}
	return 0
}

// slider is a scroll bar, with its range.
type slider struct {
	*object
	upright   bool
	low, high float64
}

// along returns the span of a box on the slider's axis.
func (l slider) along(box image.Rectangle) (from, to int) {
	if l.upright {
		return box.Min.Y, box.Max.Y
	}
	return box.Min.X, box.Max.X
}

// sliders returns the pane's scroll bars, the upright one first.
func (s *session) sliders(ctx context.Context, pane *object) ([]*slider, error) {
	var sliders []*slider
	calls := s.batch()
	for _, bar := range pane.scrollBars() {
		l := &slider{object: bar, upright: bar.isUpright()}
		if !bar.offers("Value") {
			// GTK 4 keeps the value in a part of the bar.
			l.object = bar.search(func(part *object) bool { return part.offers("Value") })
			if l.object == nil {
				continue
			}
		}
		calls.get(l.reference, &l.low, "Value", "MinimumValue")
		calls.get(l.reference, &l.high, "Value", "MaximumValue")
		sliders = append(sliders, l)
		if l.upright {
			slices.Reverse(sliders)
		}
	}
	return sliders, calls.wait(ctx)
}

// slide sets a scroll bar. The wheel would not do: it changes a slider or a combo box that comes under the pointer.
func (s *session) slide(ctx context.Context, l *slider, to float64) error {
	calls := s.batch()
	calls.send(l.reference, nil, "org.freedesktop.DBus.Properties.Set", atspi+"Value", "CurrentValue", dbus.MakeVariant(min(max(to, l.low), l.high)))
	if err := calls.wait(ctx); err != nil {
		return err
	}
	if err := s.awaitFrame(ctx); err != nil {
		return err
	}
	return s.refresh(ctx, mapper.Look{Bounds: true})
}

// scrollTo brings an object into a pane's opening.
func (s *session) scrollTo(ctx context.Context, o, pane *object) error {
	if !o.box.Empty() && o.box.In(pane.opening(o)) {
		return nil
	}
	sliders, err := s.sliders(ctx, pane)
	if err == nil {
		err = s.leafThrough(ctx, o, pane, sliders)
	}
	for _, l := range sliders {
		if err == nil {
			err = s.align(ctx, o, pane, l)
		}
	}
	return err
}

// leafThrough scrolls a page at a time until the object has a place. It starts where its rank among its siblings suggests.
func (s *session) leafThrough(ctx context.Context, o, pane *object, sliders []*slider) error {
	if len(sliders) == 0 || !o.box.Empty() {
		return nil
	}
	l, others, item := sliders[len(sliders)-1], sliders[:len(sliders)-1], o
	if err := s.leafThrough(ctx, o, pane, others); err != nil {
		return err
	}
	for item.parent.box.Empty() && item.parent != pane {
		item = item.parent
	}
	from, to := l.along(pane.box)
	page := max(float64(to-from)*0.8, 1)
	stops := []float64{l.low + (l.high-l.low)*float64(slices.Index(item.parent.children, item))/float64(len(item.parent.children)) - page/2}
	for stop := l.low; stop < l.high+page && len(stops) < mostChildren; stop += page {
		stops = append(stops, stop)
	}
	for _, stop := range stops {
		if !o.box.Empty() || s.places[o.handle] == nil {
			break
		}
		if err := s.slide(ctx, l, stop); err != nil {
			return err
		}
		if err := s.leafThrough(ctx, o, pane, others); err != nil {
			return err
		}
	}
	return nil
}

// align moves a scroll bar by the pixels that are missing. For a bar that counts something else, it then halves the range that is left.
func (s *session) align(ctx context.Context, o, pane *object, l *slider) error {
	const mostTries = 16
	low, high := l.low, l.high
	for try := range mostTries {
		from, to := l.along(o.box)
		start, end := l.along(pane.opening(o))
		pixels, before := overhang(from, to, start, end), l.number
		switch {
		case pixels == 0 || o.box.Empty():
			return nil
		case pixels > 0:
			low = before
		default:
			high = before
		}
		next := before + float64(pixels)
		if try > 0 && (next <= low || next >= high) {
			next = (low + high) / 2
		}
		if err := s.slide(ctx, l, next); err != nil || l.number == before {
			return err
		}
	}
	return nil
}

var directions = map[string]struct {
	wheel byte
	step  image.Point
}{"up": {4, image.Pt(0, -1)}, "down": {5, image.Pt(0, 1)}, "left": {6, image.Pt(-1, 0)}, "right": {7, image.Pt(1, 0)}}

// scroll turns the wheel over the widget.
func (g *gesture) scroll(ctx context.Context) error {
	const notches = 5
	_, at, err := g.point(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	if err := g.arrive(ctx, at[0]); err != nil {
		return err
	}
	for range notches {
		g.button(directions[g.Text].wheel, true)
		g.button(directions[g.Text].wheel, false)
	}
	if err := g.awaitFrame(ctx); err != nil {
		return err
	}
	// Not every toolkit says what has moved.
	return g.refresh(ctx, mapper.Look{Bounds: true})
}

// swipe drags the pointer across the widget.
func (g *gesture) swipe(ctx context.Context) error {
	o, at, err := g.point(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	size, step := o.inView().Size(), directions[g.Text].step
	reach := image.Pt(step.X*size.X*3/10, step.Y*size.Y*3/10)
	return g.pull(ctx, at[0].Sub(reach), func() (image.Point, error) { return at[0].Add(reach), nil })
}
