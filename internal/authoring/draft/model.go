package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// model is a draft before it is written.
type model struct {
	widgets    []*widget
	properties []*property
	actions    []*action
	layers     []*layer
	// screens are the widgets by which they are known. screen is nil in a draft with none.
	screens []*widget
	screen  *property
	// title and dialog are the page's.
	title, dialog *property
	// ignored are the masked messages of the crashes that the app survived. Rehearsals pass over them, and the finished draft does not.
	ignored []string
	// taken are the names in use. mask hides the secrets of the spec that sets the app up.
	taken map[string]bool
	names map[string]string
	mask  func(string) string
	// skipped are the controls that got no action.
	skipped []*control
	// isSettled says that the sampling is over, and the draft predicts.
	isSettled bool

	// surveyed are the states that exploration saw, and states those that the draft's own actions led to.
	surveyed, states []*state
	// traces are those states again, by string.
	traces []*trace
	// store is nil unless a list shows what the app holds out of sight too.
	store        *store
	storeStrikes int
	// isRecorded says that a person chose the actions. isGuest says that the spec has actions of its own, which can get no post.
	isRecorded, isGuest bool
}

// trace is a string as it ran.
type trace struct {
	first *state
	steps []*step
}

// widget is a widget, a family of like ones, a list, or a part of a list's rows.
type widget struct {
	// name is a part's path, such as rows.title.
	name, selector string
	// parsed holds a selector for each member of a family, and otherwise one.
	parsed  []*snapshot.Selector
	members []string
	isList  bool
	list    *widget
	// shown is whether it, each member or some row's part is visible. A list has length instead.
	shown, enabled, length *property
	// isAmbiguous says that its selector has matched several, so that nothing may name it.
	isAmbiguous bool
	// vanishes says that it has gone, or become disabled, with no event.
	vanishes bool
	// isFixture says that it is there from the start, and that exploration saw no action of the draft remove it.
	isFixture bool
	// words name a part. hovers says that it shows only under the pointer, and isFickle that some rows lack it or have it disabled.
	words            []string
	hovers, isFickle bool
	// isGiven says that the spec which the draft adds to declares it.
	isGiven bool
}

// property is something that can be read of the app, and may be predicted.
type property struct {
	// text is the expression that reads it, and kind the property's own name.
	text, kind string
	owner      *widget
	index      int
	role       role
	// isRestless says that it has changed with no event.
	isRestless bool
	// strikes counts the times that it failed, in all and by action.
	strikes  int
	struckBy map[*action]int
	expect   *outcome
	posts    map[*action][]outcome
	// checks say what little is known where no post can, and isTyped that a column shows only what was typed.
	checks    map[*action]string
	isTyped   bool
	isGivenUp bool
	// fades counts the pauses that took it away, and is negative once one did not.
	fades int
}

// role is what a draft does with a property.
type role int

const (
	// read properties serve only in conditions.
	read role = iota
	// entered properties hold what the user gave. The others may follow from them.
	entered
	// answered properties are what the app shows in return.
	answered
	// implied properties get an expect or nothing.
	implied
)

// outcome is the right side of a post or an expect.
type outcome struct{ value, when string }

const anyValue = "any"

func (p *property) isColumn() bool {
	return p.owner != nil && (p.owner.list != nil || p.owner.isList) && p != p.owner.shown && p != p.owner.length
}

func (p *property) isReadable() bool { return !p.isRestless && (p.owner == nil || p.owner.isSound()) }

func (w *widget) isSound() bool { return !w.isAmbiguous && (w.list == nil || !w.list.isAmbiguous) }

// action is one of the draft's, with the steps in which it was seen.
type action struct {
	name string
	// parameters start with the row, for an action on one.
	parameters []*parameter
	// deed is its first input, and then are the rest.
	deed
	then []deed
	// isGiven says that the spec which the draft adds to has it. Only its name is known.
	isGiven bool
	// isRecorded says that a person did it.
	isRecorded bool
	// usable, if not empty, is the condition under which its widget can be used. isWary says that such a one has proved wrong.
	usable string
	isWary bool
	// extra are lines that no property of the draft's gives, and reason is why it was dropped, if that is known.
	extra  []string
	reason string
	// submits says that Enter follows a fill, and hovers that a row's part shows only under the pointer.
	submits, hovers bool
	// mayBeAbsent says that its widget was once found missing.
	mayBeAbsent bool
	// closes says that it is the device's way out of a layer.
	closes bool
	// wasRepeated says that a string has been given to it alone.
	wasRepeated bool
	// waits says that the app needs time after it.
	waits bool
	// memory is the variable that could hold its last argument.
	memory string
	// inside are the layers that its widget lies in. guards are its conditions beyond those that its widget gives.
	inside []*layer
	guards []string

	steps, refusals []*step
	isDropped       bool
}

// deed is a do line. Its target is nil for a verb that needs no widget, and its operand an expression or empty.
type deed struct {
	verb         string
	target, onto *widget
	operand      string
}

// parameter is a row, or else has values. Those after the first few are spare: nobody has seen the app take them.
type parameter struct {
	name, domain string
	values       []any
	tried        int
}

func (p *parameter) written() string {
	return p.name + " in " + cmp.Or(p.domain, spec.Format(p.values))
}

// list returns the one on whose rows the action is, or nil.
func (a *action) list() *widget {
	if a.target == nil {
		return nil
	}
	return a.target.rows()
}

// options returns the values of its first parameter.
func (a *action) options() []any {
	if a.parameters == nil {
		return nil
	}
	return a.parameters[0].values
}

// layer is something that opens over the page, such as a dialog or a menu.
type layer struct {
	*widget
	// blocks says that nothing outside it is used while it shows.
	blocks bool
}

// state is the value of each property, and of each action's memory, at one moment.
type state struct {
	values     []any
	remembered map[*action]any
	isSurveyed bool
	// held is what the store holds, or nil where there is none or it does not know.
	held *holding
}

type step struct {
	before, after *state
	action        *action
	arguments     []any
	// inView are the widgets that came or went only by being filled or emptied, so that their predictions do not give way.
	inView []*widget
}

func (s *step) row() int { return s.arguments[0].(int) }

// claim returns a name that is not taken, and takes it.
func (m *model) claim(names ...string) string {
	for number := 2; ; number++ {
		for _, name := range names {
			if !m.taken[name] {
				m.taken[name] = true
				return name
			}
		}
		names = []string{strings.TrimRight(names[0], "0123456789") + strconv.Itoa(number)}
	}
}

// claimed returns the name that was claimed for a purpose, which it claims the first time.
func (m *model) claimed(names ...string) string {
	if m.names[names[0]] == "" {
		m.names[names[0]] = m.claim(names...)
	}
	return m.names[names[0]]
}

func (m *model) track(owner *widget, kind string, as role) *property {
	if index := slices.IndexFunc(m.properties, func(p *property) bool { return p.owner == owner && p.kind == kind }); index >= 0 {
		m.properties[index].role = max(m.properties[index].role, as)
		return m.properties[index]
	}
	made := &property{text: "page." + kind, kind: kind, owner: owner, index: len(m.properties), role: as, struckBy: map[*action]int{}}
	if owner != nil {
		made.text = owner.name + "." + kind
	}
	m.properties = append(m.properties, made)
	return made
}

// declare adds a widget whose selector is known to parse, with its members' labels filled in.
func (m *model) declare(made *widget) *widget {
	if made.members == nil {
		parsed, _ := snapshot.ParseSelector(made.selector)
		made.parsed = []*snapshot.Selector{parsed}
	}
	for _, member := range made.members {
		open, _ := snapshot.ParseSelector(made.selector, "label")
		filled, _ := open.Fill(member)
		made.parsed = append(made.parsed, filled)
	}
	m.widgets = append(m.widgets, made)
	if made.isList {
		made.length = m.track(made, "length", read)
		made.length.text = "len(" + made.name + ")"
	}
	made.shown = m.track(made, "visible", read)
	return made
}

func (m *model) liveActions() []*action {
	return slices.DeleteFunc(slices.Clone(m.actions), func(a *action) bool {
		return a.isDropped || a.isGiven || a.target != nil && (!a.target.isSound() || a.target.vanishes) ||
			slices.ContainsFunc(a.then, func(later deed) bool { return later.target != nil && !later.target.isSound() })
	})
}

// readState reads every property of a tree as a spec would. A tree of the survey has nothing remembered.
func (m *model) readState(tree *snapshot.Tree, remembered map[*action]any) *state {
	found := map[*widget][]snapshot.Widget{}
	for _, own := range m.widgets {
		found[own] = own.find(tree, found[own.list])
	}
	read := &state{values: make([]any, len(m.properties)), remembered: remembered, isSurveyed: remembered == nil}
	for index, p := range m.properties {
		switch nodes := found[p.owner]; {
		case p == m.title:
			read.values[index] = tree.Title
		case p == m.dialog:
			read.values[index] = tree.Dialog
		case p.owner == nil:
			read.values[index] = m.screenOf(found)
		case p == p.owner.length:
			read.values[index] = len(nodes)
		case p.isColumn():
			column := make([]any, len(nodes))
			for row, node := range nodes {
				column[row] = valueOf(node, p.kind)
			}
			read.values[index] = column
		case p.owner.list != nil || p.owner.isList:
			read.values[index] = slices.ContainsFunc(nodes, func(node snapshot.Widget) bool { return node.Node != nil })
		case p.owner.members != nil:
			read.values[index] = !slices.ContainsFunc(nodes, func(node snapshot.Widget) bool { return valueOf(node, p.kind) == false })
		default:
			read.values[index] = valueOf(nodes[0], p.kind)
		}
	}
	return read
}

// staysInView reports whether a widget that shows in one tree and not in another is merely empty there, as package spec has it.
func (w *widget) staysInView(with, without *snapshot.Tree) bool {
	var rows []snapshot.Widget
	if w.list != nil || w.isList {
		if rows = w.rows().find(with, nil); len(w.rows().find(without, nil)) == 0 {
			return without.KeepsPlaceOf(rows, true)
		}
	}
	return slices.ContainsFunc(w.find(with, rows), func(shown snapshot.Widget) bool {
		if shown.Node == nil {
			return false
		}
		_, isEmptied := without.Emptied(shown)
		return isEmptied
	})
}

// screenOf is the one screen whose widget shows, or "" if none or several do.
func (m *model) screenOf(found map[*widget][]snapshot.Widget) string {
	showing := slices.DeleteFunc(slices.Clone(m.screens), func(marker *widget) bool { return found[marker][0].Node == nil })
	if len(showing) != 1 {
		return ""
	}
	return showing[0].name
}

// find returns a list's rows, and otherwise one match for each row or member, which has no node if it is absent.
func (w *widget) find(tree *snapshot.Tree, rows []snapshot.Widget) (found []snapshot.Widget) {
	one := func(matches []snapshot.Widget) {
		matches = snapshot.InFront(matches)
		w.isAmbiguous, found = w.isAmbiguous || len(matches) > 1, append(found, append(matches, snapshot.Widget{})[0])
	}
	switch {
	case w.isList:
		return tree.Select(w.parsed[0])
	case w.list != nil:
		for _, row := range rows {
			one(row.Select(w.parsed[0]))
		}
	default:
		for _, selector := range w.parsed {
			one(tree.Select(selector))
		}
	}
	return found
}

var stateKinds = map[string]snapshot.States{"visible": snapshot.Visible, "checked": snapshot.Checked, "expanded": snapshot.Expanded}

func valueOf(found snapshot.Widget, kind string) any {
	switch isThere := found.Node != nil; {
	case kind == "enabled":
		return isThere && !found.States.Has(snapshot.Disabled)
	case stateKinds[kind] != 0:
		return isThere && found.States.Has(stateKinds[kind])
	case !isThere:
		return ""
	case kind == "value":
		return found.Value
	}
	return found.Text()
}

func (s *state) of(p *property) any { return s.values[p.index] }
