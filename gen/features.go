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
	// unusual are the traits that set it apart from the first state, in the values
	// that the spec goes on to read. facts are those and the marks, sorted.
	unusual, facts []uint64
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

// description is what a strategy sees in one value of a state.
type description struct {
	traits []uint64
	// isRead says that the spec goes on to read the value.
	isRead bool
}

// descriptionOf remembers its answers, since a step leaves most values as they were.
func (g *guided) descriptionOf(reading spec.Reading, hash uint64) description {
	const mostKept = 20_000
	known, found := g.described[hash]
	if found {
		return known
	}
	known.isRead = g.spec.Reads(reading.What)
	for _, own := range appendTraits(nil, reading.What, reading.Value, 0) {
		known.traits = append(known.traits, combine(key(own.subject), key(own.kind)))
	}
	if len(g.described) >= mostKept {
		clear(g.described)
	}
	g.described[hash] = known
	return known
}

// describe works out a position's traits and core from its state.
func (g *guided) describe(at *position) {
	at.traits, at.unusual, at.core = make([]uint64, 0, 2*len(g.usual)), make([]uint64, 0, mostFacts), 0
	for _, reading := range at.state.Values() {
		hash := reading.Hash()
		described := g.descriptionOf(reading, hash)
		at.traits = append(at.traits, described.traits...)
		if !described.isRead {
			continue
		}
		at.core = combine(at.core, hash)
		for _, own := range described.traits {
			if !slices.Contains(g.usual, own) {
				at.unusual = append(at.unusual, own)
			}
		}
	}
}

// settle works out the facts of a described position, from which moves are to be weighed.
func (at *position) settle() {
	at.facts = slices.Concat(at.unusual[:min(len(at.unusual), mostFacts-len(at.marks))], at.marks)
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
	}
	return m
}
