package explore

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// waysOut are the ways to be done with an editor, each a list of moves. An app has other code for each, which it is given few chances to run.
var waysOut = [][]move{
	{{verb: "fill", variant: submitted}},
	{{verb: "fill", variant: fitting}, {verb: "press", variant: "Escape"}},
	{{verb: "fill", variant: odd, text: "  padded  \n"}},
	{{verb: "fill", variant: fitting}, {verb: "press", variant: "Tab"}},
	{{verb: "fill", variant: empty}},
}

// editing leaves each editor in every way. An editor is a field with a value that a move has brought and given the focus, as one that renames a row.
type editing struct {
	// left counts, by the editor's kind, the ways that were taken.
	left map[string]int
	// due are the moves that remain of the way in hand, and kind is their editor's.
	due  []move
	kind string
	// opener is the offer that brought it.
	opener string
}

func focusedField(s *scene) *control {
	index := slices.IndexFunc(s.controls, func(own *control) bool {
		return own.Node != nil && own.States.Has(snapshot.Focused) && isField(own.Node) && !isPicked(own.Node) && own.Tag != "textarea"
	})
	if index < 0 {
		return nil
	}
	return s.controls[index]
}

// learn returns the offer that opens the editor again, if a way has ended and others remain.
func (e *editing) learn(chosen offer, made outcome) (opener string) {
	field := focusedField(made.after)
	if e.opener != "" && len(e.due) == 0 {
		if opener, e.opener = e.opener, ""; e.left[e.kind] < len(waysOut) {
			return opener
		}
		return ""
	}
	isBrought := field != nil && !slices.ContainsFunc(made.before.controls, func(own *control) bool { return own.kind == field.kind })
	if e.opener == "" && isBrought && field.Value != "" && made.after.formOf(field) == nil && !made.after.shunned.TakeEnter(field.Widget) && e.left[field.kind] < len(waysOut) {
		e.due, e.kind, e.opener = waysOut[e.left[field.kind]], field.kind, chosen.id
		e.left[field.kind]++
	}
	return ""
}

func (e *editing) next(s *scene) (move, bool) {
	field := focusedField(s)
	if len(e.due) == 0 || field == nil || field.kind != e.kind {
		e.due, e.opener = nil, ""
		return move{}, false
	}
	made := e.due[0]
	e.due, made.control, made.isHit = e.due[1:], field, true
	return made, true
}
