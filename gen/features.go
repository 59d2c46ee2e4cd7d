package gen

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// The families of feature.
const (
	featureAction = iota
	featureArgument
	featureBranch
	featurePair
	featureTriple
	featureTrait
	featureTraitPair
	featureMark
	featureMarkPair
	featureState
)

// describeMove lists the features of a step, and works out the position after it.
func describeMove(at position, step *spec.Step, next *spec.State) move {
	action := key(step.Action.Name)
	values, arguments := argumentKeys(at.state, step)
	// A kind of move is an action with the whens that it takes; a variant also has the kinds of its arguments.
	kind := combine(action, step.Branches)
	variant := combine(kind, arguments)

	described := move{event: step.Event, to: position{state: next, traits: traitKeys(next), recent: at.recent, marks: at.marks}}
	add := func(weight float64, keys ...uint64) {
		described.features = append(described.features, feature{combine(keys...), weight})
	}
	add(8, featureAction, action)
	add(4, featureBranch, kind)
	for _, value := range values {
		add(2, featureArgument, action, value)
	}
	add(1, featurePair, at.recent[0], kind)
	add(0.5, featureTriple, at.recent[1], at.recent[0], kind)
	add(0.5, featureState, combine(at.traits...), kind)
	for index, own := range at.traits {
		add(1/float64(len(at.traits)), featureTrait, own, variant)
		for _, other := range at.traits[:min(index, 12)] {
			add(2/float64(len(at.traits)*len(at.traits)), featureTraitPair, own, other, kind)
		}
	}
	for index, mark := range at.marks {
		add(0.3, featureMark, mark, variant)
		if index > 0 {
			add(0.1, featureMarkPair, at.marks[index-1], mark, kind)
		}
	}
	if next.Hash() != at.state.Hash() {
		described.to.recent = [2]uint64{kind, at.recent[0]}
		described.to.marks = append(slices.DeleteFunc(slices.Clone(at.marks), func(mark uint64) bool { return mark == variant }), variant)
		described.to.marks = described.to.marks[max(len(described.to.marks)-4, 0):]
	}
	return described
}
