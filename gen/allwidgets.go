package gen

import (
	"math/rand/v2"
	"slices"

	"github.com/guispec/guispec/spec"
)

// Bounds of one search for the way to an unused widget.
const (
	widgetSearchSteps = 20_000
	widgetSearchWidth = 200
	widgetWalks       = 40
)

// allWidgets uses every widget that an action can touch, taking the shortest way
// that the model knows to each. Every string either uses a new widget or brings
// it closer to giving up, so it always ends.
type allWidgets struct {
	*chooser
	// targets are the widgets that it knows of, in the order it met them.
	targets []string
	used    map[string]bool
	// patience is how many more strings may use nothing new.
	patience int
}

const fruitlessStrings = 3

func newAllWidgets(c *chooser) Strategy {
	return &allWidgets{chooser: c, used: map[string]bool{}, patience: fruitlessStrings}
}

func (a *allWidgets) Missed() []Missed {
	var missed []Missed
	for _, widget := range a.unused() {
		missed = append(missed, Missed{"widget", widget, "could not be reached"})
	}
	return missed
}

func (a *allWidgets) unused() []string {
	missed := slices.DeleteFunc(slices.Clone(a.targets), func(widget string) bool { return a.used[widget] })
	for _, action := range a.actions {
		for _, declared := range action.Widgets() {
			met := slices.ContainsFunc(a.targets, func(widget string) bool { return declarationOf(widget) == declared })
			if !met && !slices.Contains(missed, declared) && (!a.byWidget[action] || a.wanted(declared)) {
				missed = append(missed, declared)
			}
		}
	}
	return missed
}

func (a *allWidgets) Begin() Source {
	if a.strings > 0 && (a.patience <= 0 || len(a.unused()) == 0) {
		return nil
	}
	a.strings++
	a.patience--
	numbers := stream(a.options.Seed, a.strings)
	var history, plan []spec.Event
	// guesses counts the plans that an observed value has spoiled.
	guesses := 0
	return func(state *spec.State) (spec.Event, error) {
		left := a.options.Length - len(history)
		if left == 0 || state.Finished() {
			return spec.Event{}, ErrEnd
		}
		a.learnTargets(state)
		if len(plan) > 0 {
			if allowed, _ := state.Allows(plan[0]); !allowed {
				plan, guesses = nil, guesses+1
			}
		}
		if len(plan) == 0 {
			plan = a.plan(state, history, left, numbers)
		}
		// The model cannot tell which event makes an observed guard true, so chance has to find it.
		if len(plan) > 1 && guesses > 0 && numbers.IntN(4) > 0 || len(plan) == 0 && len(history) == 0 {
			event, err := a.randomEvent(state, history, numbers)
			if err != nil {
				return event, err
			}
			plan = []spec.Event{event}
		}
		if len(plan) == 0 {
			return spec.Event{}, ErrEnd
		}
		event := plan[0]
		history, plan = append(history, event), plan[1:]
		a.use(state, event)
		return event, nil
	}
}

// A widget whose argument comes from the state may have no end of instances. This many are aimed for.
const mostInstances = widgetSearchWidth

func (a *allWidgets) note(widget string) {
	if slices.Contains(a.targets, widget) {
		return
	}
	instances := 0
	for _, known := range a.targets {
		if declarationOf(known) == declarationOf(widget) {
			instances++
		}
	}
	if instances < mostInstances {
		a.targets = append(a.targets, widget)
	}
}

// learnTargets adds the widgets of the actions' events, possible now or not. Those that an
// action names by what is in the state are left to be met on the way.
func (a *allWidgets) learnTargets(state *spec.State) {
	if a.targets != nil {
		return
	}
	a.targets = []string{}
	for _, action := range a.actions {
		events, _ := state.Candidates(action, widgetSearchWidth)
		for _, event := range events {
			for _, widget := range touched(state, event) {
				if !action.AimsByState() && (!a.byWidget[action] || a.wanted(widget)) {
					a.note(widget)
				}
			}
		}
	}
}

func (a *allWidgets) isNew(state *spec.State, event spec.Event) bool {
	return slices.ContainsFunc(touched(state, event), func(widget string) bool {
		if a.used[widget] {
			return false
		}
		known := func(target string) bool { return declarationOf(target) == declarationOf(widget) }
		return slices.Contains(a.targets, widget) || !slices.ContainsFunc(a.targets, known)
	})
}

func (a *allWidgets) use(state *spec.State, event spec.Event) {
	if a.isNew(state, event) {
		a.patience = fruitlessStrings
	}
	for _, widget := range touched(state, event) {
		a.note(widget)
		a.used[widget] = true
	}
}

// plan returns a way to an event that uses a new widget, or nil.
func (a *allWidgets) plan(state *spec.State, history []spec.Event, left int, numbers *rand.Rand) []spec.Event {
	if len(a.unused()) == 0 {
		return nil
	}
	var found []spec.Event
	complete := search{
		chooser: a.chooser, depth: left, steps: widgetSearchSteps, width: widgetSearchWidth,
		onState: func(at *route, possible []spec.Event, _ error) bool {
			fresh := slices.DeleteFunc(slices.Clone(possible), func(event spec.Event) bool {
				return !a.isNew(at.state, event) || a.isHazard(at.state, slices.Concat(history, at.events()), event)
			})
			if len(fresh) > 0 {
				found = append(at.events(), nextInTurn(fresh, history, numbers))
			}
			return found != nil
		},
	}.run(state)
	for walk := 0; found == nil && !complete && walk < widgetWalks+len(a.actions); walk++ {
		found = a.walk(state, left, walk, numbers)
	}
	if found == nil && len(history) == 0 {
		a.patience = 0
	}
	return found
}

// nextInTurn goes through the widgets action by action, so that like widgets are also used one right after another.
func nextInTurn(fresh, history []spec.Event, numbers *rand.Rand) spec.Event {
	action := fresh[0].Action
	if last := len(history) - 1; last >= 0 && slices.ContainsFunc(fresh, func(event spec.Event) bool { return event.Action == history[last].Action }) {
		action = history[last].Action
	}
	fresh = slices.DeleteFunc(fresh, func(event spec.Event) bool { return event.Action != action })
	return fresh[numbers.IntN(len(fresh))]
}

// walk looks deeper than the search could, along one string that favours one action.
func (a *allWidgets) walk(state *spec.State, left, turn int, numbers *rand.Rand) []spec.Event {
	var events []spec.Event
	for len(events) < left {
		for _, action := range a.actions {
			possible, _ := a.possible(state, action, widgetSearchWidth)
			if index := slices.IndexFunc(possible, func(event spec.Event) bool { return a.isNew(state, event) }); index >= 0 {
				return append(events, possible[index])
			}
		}
		event, err := a.leaningEvent(state, turn, numbers)
		if err == nil {
			_, state, err = follow(state, event)
		}
		if err != nil {
			return nil
		}
		events = append(events, event)
	}
	return nil
}
