package explore

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/login"
)

// offer is a move with what can be said of it before it is tried.
type offer struct {
	move
	// prior is how much a move of its sort tends to reach, where 1 is a click on a button of a new kind.
	prior float64
	// id is the move's name with the control's state. family is shared by the moves that are likely to run the same code.
	id, family string
	// guess names the hunch behind a move that no role or listener calls for. An app that proves a hunch wrong is spared more of it.
	guess string
	// form is set where the offer is to complete that form, and spoils to the field that then gets an odd value, if one does.
	form   *form
	spoils string
}

// closerPattern finds the controls that take others away, which are best left until those were used.
var closerPattern = regexp.MustCompile(`(?i)^(×|✖|x)$|\b(cancel|close|discard|dismiss|back|previous|collapse|hide|delete|remove|clear|reset|undo|(log|sign) ?out|quit|exit|overlay|backdrop)\b`)

// leaverPattern finds those of them that only lead back.
var leaverPattern = regexp.MustCompile(`(?i)^(×|✖|x)$|^\W*(cancel|close|dismiss|back|previous)\b`)

// openerPattern finds the controls that tend to bring more.
var openerPattern = regexp.MustCompile(`(?i)[▾▼☰⋮]|\b(menu|more|new|add|create|edit|open|next|continue|settings|options)\b`)

var currentPattern = regexp.MustCompile(`(?i)\b(selected|current|active)\b`)

var rolePriors = map[string]float64{"link": 0.8, "checkbox": 0.8, "radio": 0.8, "generic": 0.5, "none": 0.5}

// offers returns all that guided would think of doing in a scene.
func (e *Exploration) offers(s *scene) []offer {
	var all []offer
	add := func(m move, prior float64, guess string) {
		if slices.Contains(e.verbs, m.verb) && !e.banned[m.name()] {
			made := offer{move: m, prior: prior, guess: guess, id: m.name(), family: m.verb + " " + m.kind}
			if m.verb != "select" && m.verb != "press" {
				made.family += m.variant
			}
			if m.Node != nil && m.States&(snapshot.Checked|snapshot.Expanded) != 0 {
				made.id += " while on"
			}
			all = append(all, made)
		}
	}
	for _, own := range s.controls {
		for _, m := range e.movesOf(s, own) {
			add(m, priorOf(s, m), "")
		}
		if own.Node != nil {
			guessAt(s, own, add)
		}
	}
	if slices.Contains(e.verbs, "fill") {
		all = append(all, formOffers(s)...)
	}
	if s.tree.Dialog == "" {
		e.guessAtText(s, add)
		guessAtPage(s, add)
		if e.Verifier.Compares() {
			e.guessAtBuilds(s, add)
		}
	} else {
		add(move{control: s.controls[0], verb: "accept", variant: plainValues[0], isHit: true}, 0.2, "prompt")
	}
	return slices.DeleteFunc(all, func(made offer) bool { return e.refused[made.name()] })
}

func priorOf(s *scene, m move) float64 {
	switch {
	case m.Node == nil:
		return map[string]float64{"accept": 1, "dismiss": 0.5}[m.verb]
	case m.verb == "fill":
		// A form's fields are filled together, and Enter would send it off before that.
		if s.formOf(m.control) != nil {
			return 0.25
		}
		if m.variant == submitted || m.Tag == "textarea" || isPicked(m.Node) || s.shunned.TakeEnter(m.Widget) {
			return 1.1
		}
		return 0.2
	case slices.ContainsFunc(s.forms, func(own *form) bool { return own.submit == m.control }):
		return 0.5
	case isDocumentLink(m.Node) || login.SignsOut(m.Widget):
		return 0.2
	case m.verb == "drag" && hasControlRole(m.Node) || m.verb == "click" && m.States.Has(snapshot.Expanded):
		return 0.35
	case closerPattern.MatchString(m.label):
		return 0.45
	case m.verb == "click" && slices.Contains([]string{"tabpanel", "region", "list"}, m.Role):
		return 0.15 // It takes the focus only for the keyboard's sake.
	case m.Role == "textbox" || m.Role == "spinbutton":
		return 0.1 // It is read-only.
	case m.States.Has(snapshot.Selected) || attribute(m.Node, "aria-current") != "" || currentPattern.MatchString(attribute(m.Node, "class")):
		return 0.3
	case openerPattern.MatchString(m.label) || attribute(m.Node, "aria-haspopup") != "" || attribute(m.Node, "aria-expanded") == "false":
		return 1.3
	case m.verb == "scroll":
		return map[string]float64{"down": 0.6, "up": 0.1}[m.variant]
	}
	return cmp.Or(rolePriors[m.Role], 1)
}

// formOffers are to complete each form, and to do so with an odd value in one of its fields.
func formOffers(s *scene) (all []offer) {
	const mostSpoilt = 6
	for _, own := range s.forms {
		whole := offer{move: move{control: own.fields[0], verb: "complete"}, prior: 2, form: own, id: "complete " + own.key, family: "complete " + own.key}
		all = append(all, whole)
		for _, field := range own.fields[:min(len(own.fields), mostSpoilt)] {
			if isField(field.Node) && !isPicked(field.Node) {
				spoilt := whole
				spoilt.prior, spoilt.guess, spoilt.spoils, spoilt.id = 0.2, "odd value in a form", fieldName(field), whole.id+" with an odd "+fieldName(field)
				spoilt.family = spoilt.id
				all = append(all, spoilt)
			}
		}
	}
	return all
}

// heard says how sure it is that an event at a widget is handled around it: 0 for not at all, and less the further away.
func (s *scene) heard(widget snapshot.Widget, events ...string) float64 {
	if s.listeners == nil {
		return 0.4
	}
	// A framework that listens for every event at its root says little by that.
	const everything = 25
	sure := 1.0
	for outer, found := widget, true; found; outer, found = outer.Parent() {
		if s.hears(outer.Handle, events...) && len(s.listeners[outer.Handle]) > everything {
			return 0.2
		} else if s.hears(outer.Handle, events...) {
			return sure
		}
		sure = max(sure*0.9, 0.5)
	}
	if s.hears(0, events...) {
		return 0.3
	}
	return 0
}

type adder func(m move, prior float64, guess string)

var handlePattern = regexp.MustCompile(`(?i)drag|sortable|handle|grip|ranking|resiz`)

// guessAt adds the less usual ways to use a control.
func guessAt(s *scene, own *control, add adder) {
	try := func(verb, variant string, prior float64) {
		if prior > 0 {
			add(move{control: own, verb: verb, variant: variant, isHit: true}, prior, verb+variant)
		}
	}
	if isField(own.Node) && !isPicked(own.Node) {
		try("fill", odd, 0.25)
		try("fill", empty, 0.2)
		if own.Value != "" {
			try("fill", erased, 0.05)
		}
	}
	if handlePattern.MatchString(own.label + " " + attribute(own.Node, "class")) {
		try("drag", "", 0.8)
	}
	if own.States.Has(snapshot.Focused) {
		keys := []string{"ArrowDown", "Escape", "ArrowRight", "Tab"}
		if isField(own.Node) {
			keys = append(keys, "Backspace", "Control+A", "Control+Z", "ArrowUp")
		}
		for _, key := range keys {
			try("press", key, 0.18*s.heard(own.Widget, "keydown", "keyup"))
		}
	}
	if s.hears(own.Handle, "mouseenter", "mouseover", "pointerenter") {
		try("hover", "", 0.1)
	}
}

// guessAtText adds one widget of each kind that is no control, and may yet answer a click: a row, a label, a picture.
func (e *Exploration) guessAtText(s *scene, add adder) {
	const mostKinds = 40
	kinds := map[string]bool{}
	next := 0
	for _, widget := range s.tree.Widgets() {
		for next < len(s.controls) && !s.controls[next].Contains(widget) && s.controls[next].Precedes(widget) {
			next++
		}
		hides := slices.ContainsFunc(widget.Children, func(child *snapshot.Node) bool { return child.IsControl() && !child.States.Has(snapshot.Visible) })
		isLeaf := widget.Role == "img" || widget.Tag == "canvas" || hasOwnText(widget.Node)
		if !hides && !isLeaf || len(kinds) >= mostKinds || next < len(s.controls) && s.controls[next].Contains(widget) && !isScrollable(s.controls[next].Node) {
			continue
		}
		kind := e.namer.kindOf(widget)
		if kinds[kind] || s.front.Node != nil && widget.Precedes(s.front) || s.shuns(widget) || e.Verifier.Login() != nil && login.SignsOut(widget) {
			continue
		}
		kinds[kind] = true
		lead := &control{Widget: widget, key: "text " + kind, identity: "text " + kind, kind: kind}
		for _, guess := range []struct {
			verb  string
			prior float64
		}{
			{"click", 0.2 * s.heard(widget, "click", "mousedown", "pointerdown")}, {"doubleclick", 0.6 * s.heard(widget, "dblclick")},
			{"rightclick", 0.25 * s.heard(widget, "contextmenu")}, {"hover", map[bool]float64{true: 0.25}[hides]},
		} {
			if guess.prior > 0 && (isLeaf || guess.verb == "hover") {
				add(move{control: lead, verb: guess.verb}, guess.prior, guess.verb+" on text")
			}
		}
	}
}

// guessAtPage adds the verbs that need no widget, once for each screen.
func guessAtPage(s *scene, add adder) {
	try := func(verb, operand string, prior float64, events ...string) {
		made := deviceMove(verb, operand)
		made.key += " on " + s.screen
		if s.listeners == nil || events == nil || s.hears(0, events...) {
			add(made, prior, verb+operand)
		}
	}
	try("back", "", 0.15)
	try("closetab", "", 0.1)
	try("reload", "", 0.1)
	try("press", "Escape", 0.12)
	try("wait", "5s", 0.05)
	try("rotate", "", 0.1, "resize", "orientationchange")
	try("scroll", "down", 0.1, "scroll", "wheel")
}
