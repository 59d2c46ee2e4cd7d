package verifier

import (
	"context"
	"slices"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// Screen is one of the spec's screens, with how often a verified step was on it.
type Screen struct {
	Name   string `json:"name"`
	Visits int    `json:"visits"`
	// Start says that strings began on it.
	Start bool `json:"start,omitempty"`
}

// Transition is a way between screens, with how often the search took it. Both counts are 0 for one that it never took.
type Transition struct {
	spec.Transition
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

func (r *Result) screen(name string) *Screen {
	index := slices.IndexFunc(r.Screens, func(screen *Screen) bool { return screen.Name == name })
	if index < 0 {
		index, r.Screens = len(r.Screens), append(r.Screens, &Screen{Name: name})
	}
	return r.Screens[index]
}

func (r *Result) transition(way spec.Transition) *Transition {
	index := slices.IndexFunc(r.Transitions, func(known *Transition) bool { return known.Transition == way })
	if index < 0 {
		index, r.Transitions = len(r.Transitions), append(r.Transitions, &Transition{Transition: way})
	}
	return r.Transitions[index]
}

// screenObserver counts a string's screens and transitions.
type screenObserver struct {
	v *Verifier
	// failedOn is the transition in which the string's finding was made.
	failedOn *Transition
}

// observe takes a turn that failed to where the model would have gone.
func (o *screenObserver) observe(_ context.Context, t *turn) error {
	if t.cause == nil && o.v.result.Screens != nil {
		o.travel(t)
	}
	return nil
}

func (o *screenObserver) travel(t *turn) {
	next := t.predicted()
	if next == nil {
		return
	}
	to := o.v.result.screen(next.Screens()[0])
	if t.finding == nil || t.finding.timeline != nil {
		to.Visits++
	}
	if t.from == nil {
		to.Start, o.v.coverage.start = true, next
		return
	}
	if t.event.Kind == spec.ClaimEvent || t.event.Disturbance.Undone {
		return
	}
	taken := o.v.result.transition(spec.Transition{From: t.from.Screens()[0], Action: t.event.Action, To: to.Name})
	if t.finding == nil {
		taken.Passed++
	} else {
		o.failedOn = taken
	}
}

// addUntaken lists the transitions that the spec spells out or the model reaches, and that no string took.
func (v *Verifier) addUntaken() {
	if v.coverage.start == nil {
		return
	}
	for _, way := range gen.Transitions(v.coverage.start) {
		v.result.transition(way)
	}
}
