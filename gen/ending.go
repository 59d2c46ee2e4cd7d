package gen

import (
	"cmp"
	"slices"

	"github.com/guispec/guispec/spec"
)

// keepEnding tries only the last few events, each time behind a short way to where they are possible. Most failures have their
// cause there, and these candidates are short, where those that halve a string take half as long as it does.
func (s *shrinker) keepEnding() bool {
	const shortest, states = 8, 300
	length := len(s.best.events)
	if !s.goal.IsDear || length < shortest || s.endingKeptAt != 0 && length > s.endingKeptAt/2 {
		return false
	}
	s.endingKeptAt = length
	var routes []*route
	search{
		chooser: s.chooser, depth: length / 2, steps: 10 * states, width: 10,
		onState: func(at *route, _ []spec.Event, _ error) bool {
			routes = append(routes, at)
			return len(routes) == states || !s.running()
		},
	}.run(s.goal.Start)
	for _, kept := range []int{1, 2, 3, 5} {
		if slices.ContainsFunc(s.endings(routes, length-kept), s.try) {
			return true
		}
	}
	return false
}

// endings returns the shortest string in which the events from a place on do what they did, and one that is little longer and meets a state more like theirs.
func (s *shrinker) endings(routes []*route, from int) [][]spec.Event {
	// An event that adds where it took away is further off than any state.
	const detour, otherWay = 2, 1000
	var shortest, likest []spec.Event
	fewest, way := 0, growth(s.best.beforeLast(), s.best.states[len(s.best.events)])
	for _, at := range routes {
		if shortest != nil && at.length+len(s.best.events)-from > len(shortest)+detour {
			break
		}
		ending, beforeLast, last := s.ending(at.state, from)
		if ending == nil {
			continue
		}
		events, unlike := append(at.events(), ending...), differences(beforeLast, s.best.beforeLast())
		if growth(beforeLast, last) != way {
			unlike += otherWay
		}
		if shortest == nil {
			shortest = events
		}
		if likest == nil || unlike < fewest {
			likest, fewest = events, unlike
		}
	}
	return [][]spec.Event{shortest, likest}
}

// ending fits the events from a place on to a state. It returns nil unless each is possible, and takes the same branches as before.
func (s *shrinker) ending(state *spec.State, from int) (events []spec.Event, beforeLast, last *spec.State) {
	for index := from; index < len(s.best.events); index++ {
		event, possible := s.repair(state, index, keepIndexes)
		if !possible {
			return nil, nil, nil
		}
		step, next, err := follow(state, event)
		original, _, originalErr := follow(s.best.states[index], s.best.events[index])
		if err != nil || originalErr != nil || step.Branches != original.Branches {
			return nil, nil, nil
		}
		events, beforeLast, state = append(events, event), state, next
	}
	return events, beforeLast, state
}

// growth compares how long two states are when written, which tells an addition from a removal at any depth.
func growth(before, after *spec.State) int {
	length := func(state *spec.State) (total int) {
		for _, reading := range state.Values() {
			total += len(spec.Format(reading.Value))
		}
		return total
	}
	return cmp.Compare(length(after), length(before))
}
