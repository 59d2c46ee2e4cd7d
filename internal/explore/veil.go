package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// veil is the backdrop of a dialog that the page does not mark as modal. It shows only in that the controls under it cannot be used.
type veil struct {
	handle int64
	class  string
	// newest is the event that brought the latest control that was found under it.
	newest int
}

var veilPattern = regexp.MustCompile(`(?i)(overlay|backdrop|veil|mask|scrim|dimmer)($| )`)

// findVeil notes the backdrop that a control has turned out to lie under, if there is one.
func (e *Exploration) findVeil(s *scene, covered *control, obstacle string) {
	if !strings.Contains(obstacle, "covered") || covered.Node == nil {
		return
	}
	for _, widget := range slices.Backward(s.tree.Widgets()) {
		class := attribute(widget.Node, "class")
		if !covered.Precedes(widget) || covered.Contains(widget) {
			return
		}
		// One with no control in front of it only says that the app is busy.
		hasFront := func() bool {
			return slices.ContainsFunc(s.controls, func(own *control) bool { return own.Node != nil && widget.Precedes(own.Widget) })
		}
		if !widget.IsControl() && veilPattern.MatchString(class+" "+attribute(widget.Node, "id")) && hasFront() {
			e.veils = append(e.veils, veil{widget.Handle, class, covered.since})
			e.lowerVeils(s)
			return
		}
	}
}

// lowerVeils sets aside the controls that lie under a backdrop which is still there: those before it that are no newer than one that was found so.
func (e *Exploration) lowerVeils(s *scene) {
	if len(e.veils) == 0 || s.tree.Dialog != "" {
		return
	}
	widgets := s.tree.Widgets()
	e.veils = slices.DeleteFunc(e.veils, func(known veil) bool {
		index := slices.IndexFunc(widgets, func(widget snapshot.Widget) bool {
			return widget.Handle == known.handle && attribute(widget.Node, "class") == known.class
		})
		if index < 0 || !slices.ContainsFunc(s.controls, func(own *control) bool { return widgets[index].Precedes(own.Widget) }) {
			return true
		}
		s.controls = slices.DeleteFunc(s.controls, func(own *control) bool {
			isUnder := own.since <= known.newest && own.Precedes(widgets[index]) && !own.Contains(widgets[index])
			if isUnder {
				s.veiled = append(s.veiled, own)
			}
			return isUnder
		})
		s.forms = slices.DeleteFunc(s.forms, func(own *form) bool { return slices.Contains(s.veiled, own.fields[0]) })
		s.front = widgets[index]
		return false
	})
}
