package gen

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// tally counts how often each feature was tried. Features share its cells, which
// keeps its size fixed in a run of any length and costs only a rare miscount.
type tally [1 << 20]uint8

func (t *tally) cell(feature uint64) *uint8 { return &t[feature>>44] }

// The families of feature.
const (
	featureAction = iota
	featureBranch
	featureArgument
	featurePair
	featureTriple
	featureTrait
	featureFact
	featureTwoFacts
	featureThreeFacts
	featureState
)

// mostFacts bounds the facts that are combined, since their triples grow with its cube.
const (
	mostFacts = 14
	mostMarks = 4
)

// features visits what a move tries, each with its weight: the action, the whens
// it takes and its arguments; the moves just before it; and the facts of the
// position that it is made in, alone and in twos and threes.
//
// A position with more facts has more combinations, and so draws the search toward rich states.
func (m *move) features(at *position, visit func(feature uint64, weight float64)) {
	visit(combine(featureAction, m.action), 100)
	visit(combine(featureBranch, m.kind), 50)
	for _, value := range m.values {
		visit(combine(featureArgument, m.action, value), 25)
	}
	for _, own := range at.traits {
		visit(combine(featureTrait, own, m.kind), 30)
	}
	visit(combine(featurePair, at.recent[0], m.variant), 4)
	if !m.matters {
		return
	}
	visit(combine(featureTriple, at.recent[1], at.recent[0], m.kind), 2)
	visit(combine(featureState, combine(at.facts...), m.variant), 4)
	for first, own := range at.facts {
		one := combine(featureFact, m.variant, own)
		visit(one, 3)
		for second, other := range at.facts[:first] {
			two := combine(featureTwoFacts, one, other)
			visit(two, 1.5)
			for _, third := range at.facts[:second] {
				visit(combine(featureThreeFacts, two, third), 0.2)
			}
		}
	}
}

// position is a state with what the string did to get there.
type position struct {
	state *spec.State
	// traits describe the whole state.
	traits []uint64
	// facts are the traits that set it apart from the first state, in the values
	// that the spec goes on to read, and the marks. They are sorted.
	facts []uint64
	// core is the hash of those values.
	core uint64
	// recent are the kinds of the last two moves that changed them, the newest first.
	recent [2]uint64
	// marks are the latest kinds of change that the string has made, such as a delete from the front of a list.
	marks []uint64
}

// move is an event, as the model sees it from a position.
type move struct {
	event spec.Event
	// Its kind is its action with the whens that it takes. Its variant adds the kinds of its arguments, and what it changes.
	action, kind, variant uint64
	values                []uint64
	// matters says that it changes a value that the spec goes on to read.
	matters bool
	to      position
	worth   float64
}

// describe works out a position's traits and facts from its state and marks.
func (g *guided) describe(at *position) {
	at.traits, at.facts, at.core = nil, nil, 0
	for _, reading := range at.state.Values() {
		isRead := at.state.Model().Spec().Reads(reading.What)
		for _, own := range appendTraits(nil, reading.What, reading.Value, 0) {
			traitKey := combine(key(own.subject), key(own.kind))
			at.traits = append(at.traits, traitKey)
			if isRead && !slices.Contains(g.usual, traitKey) {
				at.facts = append(at.facts, traitKey)
			}
		}
		if isRead {
			at.core = combine(at.core, key(spec.Format(reading.Value)))
		}
	}
	at.facts = append(at.facts[:min(len(at.facts), mostFacts-len(at.marks))], at.marks...)
	slices.Sort(at.facts)
}

func (g *guided) move(at *position, step *spec.Step, next *spec.State) move {
	m := move{event: step.Event, action: key(step.Action.Name), to: position{state: next, recent: at.recent, marks: at.marks}}
	var arguments uint64
	m.values, arguments = argumentKeys(at.state, step)
	m.kind = combine(m.action, step.Branches)
	m.variant = combine(m.kind, arguments)
	g.describe(&m.to)
	m.matters = m.to.core != at.core
	if m.matters {
		m.to.recent = [2]uint64{m.kind, at.recent[0]}
		m.to.marks = append(slices.DeleteFunc(slices.Clone(at.marks), func(mark uint64) bool { return mark == m.kind }), m.kind)
		m.to.marks = m.to.marks[max(len(m.to.marks)-mostMarks, 0):]
		g.describe(&m.to)
	}
	return m
}
