package explore

import (
	"image"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// move is one way to use a control, or a blind input.
type move struct {
	*control
	verb string
	// variant is a kind of value for fill, and the operand of any other verb that has one.
	variant string
	// text, if not empty, is what fill types.
	text   string
	points []image.Point
	// isHit says that it goes to one of the scene's controls.
	isHit bool
}

// The kinds of value for a field.
const (
	fitting   = "fitting"
	submitted = "fitting, with Enter"
	odd       = "odd"
	empty     = "empty"
	erased    = "empty, without Enter"
)

// deviceMove is a verb that needs no widget.
func deviceMove(verb, operand string) move {
	key := verb + " " + operand
	return move{control: &control{key: key, identity: strings.TrimSpace(key), kind: key, label: key, verb: verb}, verb: verb, variant: operand}
}

func (m move) name() string { return m.verb + " " + m.variant + " " + m.key }

// movesOf returns the usual ways to use a control, the likeliest first.
func (e *Exploration) movesOf(s *scene, own *control) (moves []move) {
	add := func(verb, variant string) {
		if made := (move{control: own, verb: verb, variant: variant, isHit: own.verb != "back"}); slices.Contains(e.verbs, verb) && !e.banned[made.name()] {
			moves = append(moves, made)
		}
	}
	switch {
	case own.Node == nil:
		add(own.verb, "")
		return moves
	case isField(own.Node):
		if own.Tag != "textarea" && !isPicked(own.Node) && !s.shunned.TakeEnter(own.Widget) {
			add("fill", submitted)
		}
		add("fill", fitting)
	case own.Tag == "select":
		const mostOptions = 12
		options := optionsOf(own.Node)
		for _, option := range options[:min(len(options), mostOptions)] {
			add("select", option)
		}
	case isScrollable(own.Node):
		add("scroll", "down")
		add("scroll", "up")
	default:
		add("click", "")
	}
	if s.hears(own.Handle, "dblclick") {
		add("doubleclick", "")
	}
	if s.hears(own.Handle, "contextmenu") {
		add("rightclick", "")
	}
	if attribute(own.Node, "long-clickable") == "true" && !isField(own.Node) {
		add("longpress", "")
	}
	if attribute(own.Node, "draggable") == "true" && own.Tag != "a" {
		add("drag", "")
	}
	return moves
}

// raw works out a move's widgets and values. It is false if a widget has no selector.
func (e *Exploration) raw(s *scene, m move) (spec.Raw, bool) {
	raw := spec.Raw{Verb: m.verb, Text: m.variant, HasText: m.variant != "", Points: m.points}
	switch {
	case m.points != nil || m.verb == "press":
		return raw, true
	case m.Node != nil:
		raw.Widgets = []string{locate.Raw(m.Widget, s.tree, e.namer.mask)}
	case m.verb == "scroll":
		raw.Widgets = []string{"page"}
	}
	switch m.verb {
	case "fill":
		raw.Text = e.valueFor(s, m)
		// A word of the screen is no data, and the control that has it for a name stays the same.
		if !strings.Contains(s.tree.Root.Text(), strings.TrimSpace(raw.Text)) {
			e.namer.remember(raw.Text)
		}
	case "drag":
		raw.Widgets = append(raw.Widgets, locate.Raw(e.dropFor(s, m), s.tree, e.namer.mask))
	}
	return raw, !slices.Contains(raw.Widgets, "") && e.namer.mask(raw.Text) == raw.Text
}

func (e *Exploration) valueFor(s *scene, m move) string {
	if m.text != "" {
		return m.text
	}
	enter := ""
	if m.Tag != "textarea" && !s.shunned.TakeEnter(m.Widget) {
		enter = "\n"
	}
	switch m.variant {
	case odd:
		return pick(e.numbers, oddValues) + enter
	case empty:
		return enter
	case erased:
		return ""
	case submitted:
		return e.fittingValue(s, m.Widget, need{}) + enter
	}
	return e.fittingValue(s, m.Widget, need{})
}

// dropFor is where a widget is dragged to: one like it, or else any control.
func (e *Exploration) dropFor(s *scene, m move) snapshot.Widget {
	alike, others := []snapshot.Widget{}, []snapshot.Widget{m.Widget}
	for _, own := range s.controls {
		if own.Node != nil && own.Node != m.Node {
			others = append(others, own.Widget)
			if own.kind == m.kind {
				alike = append(alike, own.Widget)
			}
		}
	}
	if len(alike) > 0 {
		return pick(e.numbers, alike)
	}
	return pick(e.numbers, others)
}
