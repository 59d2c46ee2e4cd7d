package gen

import "github.com/guispec/guispec/spec"

// cursor goes through all the possible events of a state, in the order of the spec, and holds none of them.
type cursor struct {
	*chooser
	state *spec.State
	// action is the one in hand, and begun says that its first event has been made.
	action int
	begun  bool
	// places are those of the arguments in their domains.
	domains []spec.Domain
	places  []int
	// tried counts the events that were made, possible or not.
	tried int
}

// next returns false after the last event, and once it has tried most.
func (c *cursor) next(most int) (spec.Event, bool, error) {
	for c.action < len(c.actions) && c.tried < most {
		action := c.actions[c.action]
		more, err := c.advance(action)
		if err != nil {
			return spec.Event{}, false, err
		}
		if !more {
			c.action, c.begun = c.action+1, false
			continue
		}
		event := spec.Event{Action: action.Name, Arguments: c.arguments()}
		c.tried++
		if allowed, err := c.allows(c.state, action, event); allowed || err != nil {
			return event, err == nil, err
		}
	}
	return spec.Event{}, false, nil
}

func (c *cursor) arguments() []any {
	var arguments []any
	for index, domain := range c.domains {
		arguments = append(arguments, domain.At(c.places[index]))
	}
	return arguments
}

// advance moves to the action's next arguments, and reports whether there are any.
func (c *cursor) advance(action *spec.Action) (more bool, err error) {
	if c.begun {
		more = c.turn()
	} else {
		c.begun = true
		more, err = c.open(c.state, action)
	}
	for more && err == nil && len(c.places) < len(action.Parameters) {
		var domain spec.Domain
		domain, err = c.state.Domain(action, c.arguments())
		c.domains, c.places = append(c.domains, domain), append(c.places, -1)
		more = c.turn()
	}
	return more, err
}

// turn moves the last argument on, as in an odometer, and drops those that have run out. A value that a domain lists twice counts once.
func (c *cursor) turn() bool {
	for last := len(c.places) - 1; last >= 0; {
		c.places[last]++
		if domain, place := c.domains[last], c.places[last]; place == domain.Len() {
			c.domains, c.places, last = c.domains[:last], c.places[:last], last-1
		} else if first := domain.Index(domain.At(place)); first == place || first < 0 {
			return true
		}
	}
	return false
}
