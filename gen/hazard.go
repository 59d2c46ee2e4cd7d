package gen

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// hazard is the way into a known failure. An event repeats it if it is like the
// failure's last one, follows the same actions in order, and meets a state of the same kind.
type hazard struct {
	last    spec.Event
	earlier []string
	// traits are those of the state before the last event that the first state lacks.
	traits []trait
}

// Avoid implements Strategy. The events are a shrunk string, so each of them matters.
func (c *chooser) Avoid(start *spec.State, events []spec.Event) {
	if len(events) == 0 {
		return
	}
	known := hazard{last: events[len(events)-1]}
	state, usual := start, traitsOf(start)
	for _, event := range events[:len(events)-1] {
		known.earlier = append(known.earlier, event.Action)
		var err error
		if _, state, err = follow(state, event); err != nil {
			return
		}
	}
	known.traits = slices.DeleteFunc(traitsOf(state), func(own trait) bool { return !own.lasting() || slices.Contains(usual, own) })
	// A failure that comes back by another way shows that the first guess was too narrow.
	for index := range c.hazards {
		if earlier := &c.hazards[index]; earlier.last.Action == known.last.Action {
			earlier.widen(known)
			return
		}
	}
	c.hazards = append(c.hazards, known)
}

func (h *hazard) widen(other hazard) {
	if !h.last.Equal(other.last) {
		h.last.Arguments = nil
	}
	h.traits = slices.DeleteFunc(h.traits, func(own trait) bool { return !slices.Contains(other.traits, own) })
	var shared []string
	rest := other.earlier
	for _, action := range h.earlier {
		if index := slices.Index(rest, action); index >= 0 {
			shared, rest = append(shared, action), rest[index+1:]
		}
	}
	h.earlier = shared
}

func (c *chooser) isHazard(state *spec.State, history []spec.Event, event spec.Event) bool {
	return slices.ContainsFunc(c.hazards, func(known hazard) bool {
		if known.last.Action != event.Action || known.last.Arguments != nil && !known.last.Equal(event) {
			return false
		}
		missing := known.earlier
		for _, earlier := range history {
			if len(missing) == 0 {
				break
			}
			if earlier.Action == missing[0] {
				missing = missing[1:]
			}
		}
		traits := traitsOf(state)
		return len(missing) == 0 && !slices.ContainsFunc(known.traits, func(own trait) bool { return !slices.Contains(traits, own) })
	})
}
