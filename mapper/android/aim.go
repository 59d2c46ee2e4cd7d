package android

import (
	"image"
	"slices"
	"strconv"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// within returns the point at the given percentages of a box's width and height.
func within(box image.Rectangle, x, y int) image.Point {
	return box.Min.Add(image.Pt(box.Dx()*x/100, box.Dy()*y/100))
}

// aim returns a point at which a finger lands on the view, as near to its middle as it can.
func (s *screen) aim(target *view) (image.Point, error) {
	box := target.box.Intersect(target.window.box)
	if box.Empty() {
		return image.Point{}, mapper.Obstaclef("it is not on the screen")
	}
	var doubtful []image.Point
	for _, y := range []int{50, 30, 70, 10, 90} {
		for _, x := range []int{50, 30, 70, 10, 90} {
			point := within(box, x, y)
			if s.windowOver(target, point) != "" {
				continue
			}
			switch cover, certain := target.viewOver(point); {
			case cover == nil:
				return point, nil
			case !certain:
				doubtful = append(doubtful, point)
			}
		}
	}
	if len(doubtful) > 0 {
		return doubtful[0], nil
	}
	middle := within(box, 50, 50)
	if window := s.windowOver(target, middle); window != "" {
		return middle, mapper.Obstaclef("covered by %s", window)
	}
	cover, _ := target.viewOver(middle)
	return middle, mapper.Obstaclef("covered by %s", cover.node)
}

// windowOver names the window that would get a touch at the point in place of the target's, if one would.
func (s *screen) windowOver(target *view, point image.Point) string {
	for _, window := range s.above {
		// Such a window may be far larger than the part of it that takes touches.
		if window.tappableAt(point) != nil || window.holds(func(inner *view) bool { return len(inner.children) == 0 && inner.text() != "" && point.In(inner.box) }) {
			return "a window of " + window.owner()
		}
	}
	for _, window := range s.windows[slices.Index(s.windows, target.window)+1:] {
		if window.node.States.Has(snapshot.Modal) || window.tappableAt(point) != nil || window.isPopup() && point.In(window.box) {
			return window.node.String()
		}
	}
	return ""
}

// tappableAt returns a view in or under v that takes a tap at the point, or nil.
func (v *view) tappableAt(point image.Point) *view {
	if !point.In(v.box) || v.attributes["displayed"] == "false" {
		return nil
	}
	for _, child := range slices.Backward(v.children) {
		if inner := child.tappableAt(point); inner != nil {
			return inner
		}
	}
	if v.is("clickable") {
		return v
	}
	return nil
}

// viewOver returns another view of the window that may take a tap at the point, and whether it
// surely does. A source lists views by their place, so only their drawing order tells which is on top.
func (v *view) viewOver(point image.Point) (cover *view, certain bool) {
	order := func(v *view) int { rank, _ := strconv.Atoi(v.attributes["drawing-order"]); return rank }
	for branch := v; branch.parent != nil; branch = branch.parent {
		for _, sibling := range branch.parent.children {
			known := order(branch) > 0 && order(sibling) > 0
			if sibling == branch || known && order(sibling) < order(branch) {
				continue
			}
			if over := sibling.tappableAt(point); over != nil && known && order(sibling) > order(branch) {
				return over, true
			} else if over != nil {
				cover = over
			}
		}
	}
	// A tap on a row is not meant for the button in it.
	if inner := v.tappableAt(point); inner != nil && inner != v && v.is("clickable") {
		cover = inner
	}
	return cover, false
}
