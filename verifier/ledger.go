package verifier

import (
	"maps"
	"slices"

	"github.com/guispec/guispec/verifier/compare"
)

// ledger is what a run knows of how its builds differ.
type ledger struct {
	noise   compare.Noise
	screens compare.Screens
	// reported holds the failure of each cause.
	reported map[string]*Failure
	// accepted says of each accepted change, by its Brief, whether it has been met. quiet holds the causes of those that have.
	accepted, quiet map[string]bool
	// again is the second pair of builds, once it is open.
	again *spare
	// idle counts the latest strings that parted before an input was given.
	idle int
	// isOver says that nothing more is to be searched for.
	isOver bool
}

func newLedger(accepted []string) *ledger {
	l := &ledger{reported: map[string]*Failure{}, accepted: map[string]bool{}, quiet: map[string]bool{}}
	for _, brief := range accepted {
		l.accepted[brief] = false
	}
	return l
}

// sorter goes through the moments of one string in order, and picks out the changes that nothing explains.
type sorter struct {
	*ledger
	// tainted holds the places where the data differs for a known reason, and so goes on differing. constant holds those that differed at the launch.
	tainted, constant map[string]bool
	// met are the failures that the string has run into. cause is the last of them that has left the builds with different data.
	met   []*Failure
	cause *Failure
}

func (l *ledger) newSorter() *sorter {
	return &sorter{ledger: l, tainted: map[string]bool{}, constant: map[string]bool{}}
}

// peek is sort for a moment that may yet change.
func (s *sorter) peek(seen moment) []compare.Change {
	if len(seen.changes) == 0 {
		return nil
	}
	trial := *s
	trial.tainted, trial.constant, trial.met = maps.Clone(s.tainted), maps.Clone(s.constant), slices.Clip(s.met)
	return trial.sort(seen)
}

// sort returns the fresh changes of the next moment, with their noise masked.
func (s *sorter) sort(seen moment) (fresh []compare.Change) {
	var sifted []compare.Change
	for _, raw := range seen.changes {
		change, isLeft := s.noise.Sift(raw)
		if !isLeft {
			continue
		}
		sifted = append(sifted, change)
		if len(s.accepted) == 0 {
			continue
		}
		if _, isAccepted := s.accepted[change.Brief()]; isAccepted {
			s.accepted[change.Brief()] = true
			for _, cause := range change.Causes(seen.typed) {
				s.quiet[cause] = true
			}
		}
	}
	for _, change := range sifted {
		place, causes := change.Place(), change.Causes(seen.typed)
		s.constant[place] = s.constant[place] || seen.instant == instant{}
		isData, isKnown := change.IsData(seen.typed), false
		for _, cause := range causes {
			failure := s.reported[cause]
			isKnown = isKnown || s.quiet[cause] || failure != nil
			if failure != nil && !slices.Contains(s.met, failure) {
				s.met = append(s.met, failure)
			}
			if failure != nil && isData && !s.constant[place] {
				s.cause = failure
			}
		}
		if isKnown && isData {
			s.tainted[place] = true
		} else if !isKnown && !s.tainted[place] {
			fresh = append(fresh, change)
		}
	}
	return fresh
}

// freshAt sorts moments anew by what is known now, and returns the fresh changes of each, and the sorter after the last.
func (l *ledger) freshAt(moments []moment) (fresh []moment, after *sorter) {
	after = l.newSorter()
	for _, seen := range moments {
		if changes := after.sort(seen); len(changes) > 0 {
			fresh = append(fresh, moment{seen.instant, changes, seen.typed})
		}
	}
	return fresh, after
}
