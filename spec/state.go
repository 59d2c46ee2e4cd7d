package spec

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// State is the model at one moment. It never changes, so it is copied by sharing its pointer.
type State struct {
	model       *Model
	variables   []cell
	predictions []prediction
	whereabouts
	// noted, if not nil, gathers the properties that are read of the snapshot. recalled stands in for a snapshot.
	noted, recalled map[string]any
	// view is the app's latest snapshot, or nil with no device.
	view *view
	// defined remembers the values of defines.
	defined []cell
}

// prediction is the value that the model holds a widget's property to.
type prediction struct {
	property
	cell
}

// Model returns the model that the state belongs to.
func (s *State) Model() *Model { return s.model }

// Tree returns the snapshot that the state was verified against, or nil.
func (s *State) Tree() *snapshot.Tree {
	if s.view == nil {
		return nil
	}
	return s.view.tree
}

// Blind returns the state without its snapshot, so that observed values are unknown.
func (s *State) Blind() *State {
	return &State{model: s.model, variables: s.variables, predictions: s.predictions, whereabouts: s.whereabouts}
}

func (s *State) prediction(p property) *prediction {
	for index := range s.predictions {
		if s.predictions[index].same(p) {
			return &s.predictions[index]
		}
	}
	return nil
}

// Values returns the variables, the predicted properties, and then the screen.
func (s *State) Values() []Reading {
	values := make([]Reading, 0, len(s.variables)+len(s.predictions))
	for index, stored := range s.variables {
		values = append(values, Reading{What: s.model.spec.variables[index].name, Value: stored.value})
	}
	for _, predicted := range s.predictions {
		values = append(values, Reading{What: predicted.String(), Value: predicted.value})
	}
	return append(values, s.screenValues()...)
}

var hashSeed = maphash.MakeSeed()

// Hash is the same, within one process, for states with the same variables, predictions and screens.
func (s *State) Hash() uint64 {
	var hash uint64
	for _, stored := range s.variables {
		hash = mix(hash, hashValue(stored.value))
	}
	for _, predicted := range s.predictions {
		hash += Reading{What: predicted.String(), Value: predicted.value}.Hash()
	}
	for _, at := range s.visits {
		hash += at.hash
	}
	if s.finished {
		hash++
	}
	return hash
}

// Hash is the same, within one process, for readings that are written the same.
func (r Reading) Hash() uint64 { return mix(maphash.String(hashSeed, r.What), hashValue(r.Value)) }

func mix(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }

func hashValue(value any) uint64 {
	switch value := value.(type) {
	case string:
		return maphash.String(hashSeed, value)
	case int:
		return mix(1, math.Float64bits(float64(value)))
	case float64:
		if value == 0 {
			return hashValue(0) // Minus zero has other bits.
		}
		return mix(1, math.Float64bits(value))
	case bool:
		return maphash.Comparable(hashSeed, value)
	case []any:
		hash := uint64(2)
		for _, item := range value {
			hash = mix(hash, hashValue(item))
		}
		return hash
	case map[string]any:
		hash := uint64(3)
		for name, field := range value {
			hash += mix(maphash.String(hashSeed, name), hashValue(field))
		}
		return hash
	}
	return mix(4, hashValue(Format(value)))
}

// Refresh returns the state with a later snapshot, taken with no event between.
// Observed values follow it, and so do the properties of a widget that appeared or went.
func (s *State) Refresh(tree *snapshot.Tree) *State {
	next := &State{model: s.model, variables: s.variables, predictions: slices.Clone(s.predictions), whereabouts: s.whereabouts, view: s.model.view(tree)}
	for index := range next.predictions {
		if predicted := &next.predictions[index]; changeOf(s.view, next.view, predicted.property).movesOutOfView() {
			if value, _, err := next.view.read(predicted.property); err == nil {
				predicted.cell = cell{value, true}
			}
		}
	}
	return next
}

// Unseen returns the compared widgets that no snapshot of this model has shown so far.
func (s *State) Unseen() []Mention {
	var unseen []Mention
	for _, compared := range s.model.spec.compared {
		if !s.model.shown[compared] && (s.view == nil || compared.static == nil || !s.view.shows(compared.static)) {
			unseen = append(unseen, compared.mention())
		}
	}
	return unseen
}

// Mention is a name, and where the spec declares it.
type Mention struct {
	Name  string
	Place Place
}

// Compared returns the widgets that some line holds the app to.
func (s *Spec) Compared() []Mention { return mapped(s.compared, (*widget).mention) }

func (w *widget) mention() Mention { return Mention{w.path, w.at.place()} }

// Conditional returns the expect lines that have a when, by their targets.
func (s *Spec) Conditional() []Mention {
	var conditional []Mention
	for _, expect := range s.expects {
		if expect.when != nil {
			conditional = append(conditional, Mention{expect.target.source.oneLine(), expect.place})
		}
	}
	return conditional
}
