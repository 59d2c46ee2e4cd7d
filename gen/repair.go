package gen

import (
	"math"
	"slices"

	"github.com/guispec/guispec/spec"
)

// keepIndexes is the shift that moves no index.
const keepIndexes = math.MaxInt

// without returns the best string less some events. Later events that are no longer
// possible are repaired, or else dropped too. It returns nil if the last one would be.
//
// Where a dropped event changed the size of a later index's domain, that index moves
// by as much if it is at least shiftFrom.
func (s *shrinker) without(dropped func(index int) bool, shiftFrom int) []spec.Event {
	var kept []spec.Event
	state, same := s.goal.Start, true
	for index, event := range s.best.events {
		if dropped(index) {
			same = false
			continue
		}
		if same {
			kept, state = append(kept, event), s.best.states[index+1]
			continue
		}
		event, possible := s.repair(state, index, shiftFrom)
		var next *spec.State
		if possible {
			_, next, _ = follow(state, event)
		}
		if next != nil {
			kept, state = append(kept, event), next
		} else if index == len(s.best.events)-1 {
			return nil
		}
	}
	return kept
}

// repair fits an event of the best string to another state, by moving the arguments whose domain follows the state.
func (s *shrinker) repair(state *spec.State, index, shiftFrom int) (spec.Event, bool) {
	original := s.best.events[index]
	action := s.spec.ActionOf(original)
	if open, _ := state.Open(action); !open {
		return original, false
	}
	event := original
	event.Arguments = nil
	for position, parameter := range action.Parameters {
		argument := original.Arguments[position]
		before, _ := s.best.states[index].Domain(action, original.Arguments[:position])
		after, _ := state.Domain(action, event.Arguments)
		if place := before.Index(argument); parameter.Guards() && place >= 0 && after.Len() > 0 {
			if _, isIndex := argument.(int); isIndex && place >= shiftFrom {
				argument = after.At(min(max(place+after.Len()-before.Len(), 0), after.Len()-1))
			} else if after.Index(argument) < 0 {
				argument = after.At(min(place, after.Len()-1))
			}
		}
		event.Arguments = append(event.Arguments, argument)
	}
	allowed, _ := state.Allows(event)
	return event, allowed
}

// withArgument returns the best string with one argument changed; if everywhere, also each equal argument of a like domain.
func (s *shrinker) withArgument(index, position int, value any, everywhere bool) []spec.Event {
	events := slices.Clone(s.best.events)
	old := events[index].Arguments[position]
	for at, event := range events {
		events[at].Arguments = slices.Clone(event.Arguments)
		for place, argument := range event.Arguments {
			if at == index && place == position {
				events[at].Arguments[place] = value
			} else if everywhere && spec.Equal(argument, old) {
				if domain, _ := s.best.states[at].Domain(s.spec.ActionOf(event), event.Arguments[:place]); domain.Index(value) >= 0 {
					events[at].Arguments[place] = value
				}
			}
		}
	}
	return events
}

// simplify moves each argument toward the simplest value of its domain. It never leaves the domain,
// whose samples may be the only values that the spec is right for.
func (s *shrinker) simplify() (improved bool) {
	for index := 0; index < len(s.best.events); index++ {
		for position := 0; index < len(s.best.events) && position < len(s.best.events[index].Arguments) && s.running(); position++ {
			improved = s.simplifyArgument(index, position) || improved
		}
	}
	return improved
}

func (s *shrinker) simplifyArgument(index, position int) (improved bool) {
	event, length := s.best.events[index], len(s.best.events)
	domain, _ := s.best.states[index].Domain(s.spec.ActionOf(event), event.Arguments[:position])
	if domain.Len() == 0 {
		return false
	}
	fails := func(place int) bool {
		return s.try(s.withArgument(index, position, domain.At(place), true)) || s.try(s.withArgument(index, position, domain.At(place), false))
	}
	passing, failing := simplest(domain), domain.Index(event.Arguments[position])
	if failing < 0 {
		failing = domain.Len()
	}
	if passing == failing || fails(passing) {
		return passing != failing
	}
	if !domain.IsRange() {
		const firstFew = 4
		for place := 1; place < min(failing, firstFew); place++ {
			if fails(place) {
				return true
			}
		}
		return false
	}
	for len(s.best.events) == length && s.running() {
		middle := passing + (failing-passing)/2
		if middle == passing || middle == failing {
			break
		}
		if fails(middle) {
			failing, improved = middle, true
		} else {
			passing = middle
		}
	}
	return improved
}
