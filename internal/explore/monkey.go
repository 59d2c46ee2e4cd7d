package explore

import (
	"image"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// monkey taps, strokes and types blindly. It looks at the screen only to keep off what is shunned, and to count its hits.
type monkey struct{ *Exploration }

var monkeyKeys = []string{"Enter", "Enter", "Tab", "Tab", "Escape", "Backspace", "Space", "ArrowDown", "ArrowUp", "a", "e", "t", "x", "1", "7"}

func (m monkey) choose(s *scene) (move, bool) {
	if s.tree.Dialog != "" {
		return ranked{m.Exploration, func(*scene, *control) float64 { return 0 }}.choose(s)
	}
	const mostDraws = 100
	for range mostDraws {
		if made, allowed := m.draw(s); allowed && (made.points != nil || slices.Contains(m.verbs, made.verb)) {
			return made, true
		}
	}
	return move{}, false
}

func (m monkey) draw(s *scene) (move, bool) {
	switch share := m.numbers.IntN(100); {
	case share < 65:
		return m.touch(s, "tap", 1)
	case share < 75:
		return m.touch(s, "stroke", 2)
	case share < 93:
		return m.press(s, pick(m.numbers, monkeyKeys))
	case share < 98:
		return deviceMove("scroll", pick(m.numbers, []string{"down", "up"})), true
	}
	return deviceMove("back", ""), true
}

func (m monkey) touch(s *scene, verb string, points int) (move, bool) {
	area := m.Device.(mapper.Surface).Area()
	made := deviceMove(verb, "")
	if area = area.Intersect(image.Rect(0, 0, area.Max.X, area.Max.Y)); area.Empty() {
		return made, false
	}
	for range points {
		point := area.Min.Add(image.Pt(m.numbers.IntN(area.Dx()), m.numbers.IntN(area.Dy())))
		under, found := widgetAt(s, point)
		if s.shunned.At(s.tree, point) {
			return made, false
		}
		made.points = append(made.points, point)
		if found && verb == "tap" {
			made.hit(s.controlAround(under))
		}
	}
	return made, true
}

func (m monkey) press(s *scene, key string) (move, bool) {
	made := deviceMove("press", key)
	focused, hasFocus := s.tree.Focus()
	if !hasFocus {
		return made, true
	}
	if own := s.controlAround(focused); own != nil && (key == "Enter" || key == "Space" || isField(own.Node) && len(key) == 1) {
		made.hit(own)
	}
	return made, key == "Tab" || !s.shuns(focused) && (key != "Enter" || !s.shunned.TakeEnter(focused))
}

func (m *move) hit(own *control) {
	if own != nil {
		m.control, m.isHit = own, true
	}
}

func (monkey) learn(outcome) {}

// widgetAt takes the control at a point to be on top, or else the last widget there. That errs in the monkey's favour.
func widgetAt(s *scene, point image.Point) (snapshot.Widget, bool) {
	for _, own := range slices.Backward(s.controls) {
		if own.Bounds.Holds(point.X, point.Y) {
			return own.Widget, true
		}
	}
	for _, widget := range slices.Backward(s.tree.Widgets()) {
		if widget.Bounds.Holds(point.X, point.Y) {
			return widget, true
		}
	}
	return snapshot.Widget{}, false
}
