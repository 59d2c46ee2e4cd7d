package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// composing is a string that is being put together by hand.
type composing struct {
	editing
	Events []string `json:"events"`
}

// composed is such a string on the model, and how it can go on.
type composed struct {
	// Steps ends at the first that has an error.
	Steps  []composedStep `json:"steps"`
	Offers []offer        `json:"offers"`
	// Blind says that the model started with no snapshot.
	Blind bool `json:"blind"`
}

type composedStep struct {
	Event    string   `json:"event"`
	Expected []string `json:"expected"`
	Error    string   `json:"error"`
	// Guess says that only the app can tell whether it is possible.
	Guess bool `json:"guess"`
}

// offer is an action's possible events. More says that it may have others.
type offer struct {
	Action string         `json:"action"`
	Events []offeredEvent `json:"events"`
	More   bool           `json:"more"`
	Error  string         `json:"error"`
	// Unknown says that only the app can tell which arguments it takes now.
	Unknown bool `json:"unknown"`
}

// offeredEvent is a Guess if only the app can tell whether it is possible.
type offeredEvent struct {
	Event string `json:"event"`
	Guess bool   `json:"guess"`
}

func (s *Server) possible(given composing) (composed, error) {
	loaded, err := s.parse(given.editing)
	if err != nil {
		return composed{}, err
	}
	shown := s.view()
	mask := shown.mask(loaded)
	state, blind, err := firstState(loaded, shown)
	if err != nil {
		return composed{}, wrong("%s", mask(err.Error()))
	}
	result := composed{Steps: []composedStep{}, Offers: []offer{}, Blind: blind}
	for index, text := range given.Events {
		step := composedStep{Event: text}
		if event, err := parseEvent(loaded, text); err == nil {
			step.Guess = state.Guesses(event)
		}
		if state, step.Expected, err = predict(state, text); err != nil {
			step.Error = mask(messageOf(err))
		}
		for index, line := range step.Expected {
			step.Expected[index] = mask(line)
		}
		result.Steps = append(result.Steps, step)
		if step.Error != "" {
			return result, nil
		}
		if !blind && slices.Equal(shown.events, given.Events[:index+1]) {
			state = state.Refresh(shown.tree)
		}
	}
	for _, action := range loaded.Actions {
		own, err := offerOf(state, action, mask)
		if err != nil {
			own.Error = mask(messageOf(err))
		}
		result.Offers = append(result.Offers, own)
	}
	return result, nil
}

func messageOf(err error) string {
	if found, isProblem := errors.AsType[*spec.Problem](err); isProblem && found.Place.File != "" {
		return fmt.Sprintf("%s (%s)", found.Message, found.Place)
	} else if isProblem {
		return found.Message
	}
	return err.Error()
}

func parseEvent(loaded *spec.Spec, text string) (spec.Event, error) {
	events, _, err := spec.ParseEvents(spec.Place{Line: 1}, text)
	if err == nil && (len(events) != 1 || strings.Contains(text, "\n")) {
		err = errors.New("write one event at a time")
	}
	if err != nil {
		return spec.Event{}, err
	}
	return events[0].Event, loaded.CheckEvent(events[0].Event)
}

func parseEvents(loaded *spec.Spec, texts []string) ([]spec.Event, error) {
	var events []spec.Event
	for index, text := range texts {
		event, err := parseEvent(loaded, text)
		if err != nil {
			return nil, wrong("event %d, %s: %s", index+1, text, messageOf(err))
		}
		events = append(events, event)
	}
	return events, nil
}

// predict returns the state after a written event, and the lines that an .events file has under it.
func predict(state *spec.State, text string) (*spec.State, []string, error) {
	event, err := parseEvent(state.Model().Spec(), text)
	if err != nil {
		return nil, nil, err
	}
	guards, err := state.Guards(event)
	if err != nil {
		return nil, nil, err
	}
	if allowed, err := state.Allows(event); err != nil {
		return nil, nil, err
	} else if !allowed && len(guards) > 0 {
		last := guards[len(guards)-1]
		return nil, nil, fmt.Errorf("the spec does not allow it here: %s (%s)", last.Message(), last.Place)
	} else if !allowed {
		return nil, nil, errors.New("the spec does not allow it here")
	}
	inputs, err := state.Inputs(event)
	if err != nil {
		return nil, nil, err
	}
	step, err := state.Step(event)
	if err != nil {
		return nil, nil, err
	}
	next, err := step.Predict()
	if err != nil {
		return nil, nil, err
	}
	return next, gen.Describe(step, guards, inputs, next), nil
}

func offerOf(state *spec.State, action *spec.Action, mask func(string) string) (offer, error) {
	const mostTried, mostOffered = 2000, 30
	own := offer{Action: action.Name, Events: []offeredEvent{}}
	if open, err := state.Open(action); !open || err != nil {
		return own, err
	}
	// The model would take the arguments from the first snapshot, which the events since have outdated.
	if own.Unknown = state.GuessesDomain(action); own.Unknown {
		return own, nil
	}
	candidates, err := state.Candidates(action, mostTried)
	if err != nil {
		return own, err
	}
	// Candidates thins out a large domain, to no less than half of what it may list for each parameter.
	own.More = len(candidates) >= mostTried>>min(len(action.Parameters), 8)
	seen := map[string]bool{}
	for _, event := range candidates {
		allowed, err := state.Allows(event)
		if err != nil {
			return own, err
		}
		text := mask(event.String())
		if !allowed || seen[text] {
			continue
		}
		seen[text] = true
		if len(own.Events) == mostOffered {
			own.More = true
			break
		}
		own.Events = append(own.Events, offeredEvent{text, state.Guesses(event)})
	}
	return own, nil
}
