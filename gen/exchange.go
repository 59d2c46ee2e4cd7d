package gen

import (
	"cmp"
	"slices"

	"github.com/guispec/guispec/spec"
)

// exchange gets out of a dead end by dropping one event and putting another in the
// place of a second: deleting an item, say, instead of ticking it and clearing.
// There are many such strings, so the model picks the few that end most like the best one.
func (s *shrinker) exchange() bool {
	const longest, tries = 10, 12
	if len(s.best.events) > longest {
		return false
	}
	type candidate struct {
		events   []spec.Event
		distance int
	}
	var candidates []candidate
	seen := map[[2]uint64]bool{}
	for dropped := range s.best.events {
		rest := slices.Delete(slices.Clone(s.best.events), dropped, dropped+1)
		for replaced := 0; replaced < len(rest) && s.running(); replaced++ {
			for _, t := range s.replacements(rest, replaced) {
				distance, alike := s.distance(t)
				ending := [2]uint64{t.beforeLast().Hash() + uint64(s.spec.ActionOf(t.last()).Place.Line), t.states[len(t.events)].Hash()}
				if alike && !seen[ending] {
					seen[ending], candidates = true, append(candidates, candidate{t.events, distance})
				}
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	return slices.ContainsFunc(candidates[:min(len(candidates), tries)], func(c candidate) bool { return s.try(c.events) })
}

// replacements returns the possible strings that have another event at one place, with later indexes brought within bounds.
func (s *shrinker) replacements(events []spec.Event, place int) []trace {
	head, allowed := s.allowed(events[:place])
	if !allowed {
		return nil
	}
	var traces []trace
	for _, action := range s.actions {
		possible, _ := s.possible(head.states[place], action, 6)
		for _, event := range possible {
			if t, allowed := s.allowed(slices.Concat(events[:place], []spec.Event{event}, events[place+1:])); allowed {
				traces = append(traces, t)
			}
		}
	}
	return traces
}

// distance says how unlike the best string's a candidate's last step is, and whether it could show the same failure at all.
func (s *shrinker) distance(candidate trace) (distance int, alike bool) {
	end, ownEnd := candidate.states[len(candidate.events)], s.best.states[len(s.best.events)]
	sameAction := candidate.last().Action == s.best.last().Action
	if s.goal.What == "" && !sameAction && !s.goal.AnyAction {
		return 0, false
	}
	if s.goal.What != "" {
		expected, known := end.Expected(s.goal.What)
		if own, _ := ownEnd.Expected(s.goal.What); !known || !spec.Equal(expected, own) && !sameAction {
			return 0, false
		} else if !spec.Equal(expected, own) {
			distance += 4
		}
	}
	if !sameAction {
		distance++
	}
	return distance + 2*differences(end, ownEnd) + differences(candidate.beforeLast(), s.best.beforeLast()), true
}

func differences(a, b *spec.State) int {
	left, right := traitsOf(a), traitsOf(b)
	shared := 0
	for _, own := range left {
		if slices.Contains(right, own) {
			shared++
		}
	}
	return len(left) + len(right) - 2*shared
}
