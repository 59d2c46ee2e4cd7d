package verifier

import (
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

// travel counts a step's screen and transition. One that failed goes to where the model would have.
func (w *walk) travel(r *stepRecord, verified bool) {
	next := r.next
	if next == nil && r.step != nil {
		next, _ = r.step.Predict()
	}
	if next == nil || len(next.Screens()) == 0 {
		return
	}
	to := next.Screens()[0]
	if verified {
		w.result.screen(to).Visits++
	}
	if _, isClaim := r.event.Condition(); r.from == nil {
		w.result.screen(to).Start, w.coverage.start = true, next
	} else if isClaim {
		return
	} else if taken := w.result.transition(spec.Transition{From: r.from.Screens()[0], Action: r.event.Action, To: to}); w.finding == nil {
		taken.Passed++
	} else {
		w.failedOn = taken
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
