package gen

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

// Analysis is what a search of the model found wrong with it. Each problem ends with the shortest string found that shows it.
type Analysis struct {
	// Errors would end a run: conflicting posts, expressions that fail, invariants that the model itself breaks.
	Errors spec.Problems
	// Warnings are actions that never fire, dead ends, and errors that the app's answers may rule out.
	Warnings spec.Problems
	// States counts those that were searched; Complete says that there are no others.
	States   int
	Complete bool
}

// Bounds of the search, and of the long walks that follow it where it could not finish.
const (
	analysisSteps = 60_000
	analysisWidth = 64
	analysisWalks = 60
	analysisDepth = 1000
)

type analyzer struct {
	*chooser
	Analysis
	fired map[string]bool
	// reported holds the places that already have a problem.
	reported map[spec.Place]bool
	// doubted holds the warning of each place whose problem has shown only past a guess.
	doubted map[spec.Place]*spec.Problem
	deadEnd bool
}

// Analyze searches the model from a first state.
func Analyze(start *spec.State) Analysis {
	every := everything(start)
	a := &analyzer{chooser: every, fired: map[string]bool{}, reported: map[spec.Place]bool{}, doubted: map[spec.Place]*spec.Problem{}}
	a.Complete = search{chooser: every, depth: analysisDepth, steps: analysisSteps, width: analysisWidth, onState: a.state, onStep: a.step}.run(start)
	a.Complete = a.Complete && !slices.ContainsFunc(a.actions, func(action *spec.Action) bool { return sampled(start, action) })
	for walk := 0; !a.Complete && walk < analysisWalks && len(a.actions) > 0; walk++ {
		a.walk(start, walk)
	}
	for _, action := range a.actions {
		if a.fired[action.Name] {
			continue
		}
		message := fmt.Sprintf("%s can never fire: no state of the model allows it", action.Name)
		if !a.Complete {
			message = fmt.Sprintf("%s may never fire: none of the %d states searched allows it", action.Name, a.States)
		}
		a.Warnings = append(a.Warnings, a.spec.Problem(action.Place, message))
	}
	return a.Analysis
}

// sampled reports whether the search tried only some of the action's arguments.
func sampled(start *spec.State, action *spec.Action) bool {
	events, _ := start.Candidates(action, 100*analysisWidth)
	return len(events) > analysisWidth
}

func after(at *route) string {
	if at.parent == nil {
		return "at the start"
	}
	var events []string
	for _, event := range at.events() {
		events = append(events, event.String())
	}
	return "after " + strings.Join(events, " ")
}

func (a *analyzer) report(place spec.Place, message string, at *route) {
	switch {
	case a.reported[place]:
	case !restsOnGuess(at):
		a.reported[place] = true
		a.Errors = append(a.Errors, a.spec.Problem(place, message+", "+after(at)))
		a.Warnings = slices.DeleteFunc(a.Warnings, func(warning *spec.Problem) bool { return warning == a.doubted[place] })
	case a.doubted[place] == nil:
		a.doubted[place] = a.spec.Problem(place, "if the app allows the string, "+message+", "+after(at))
		a.Warnings = append(a.Warnings, a.doubted[place])
	}
}

// restsOnGuess reports whether some event of the route counted as possible only because a value was unknown.
func restsOnGuess(at *route) bool {
	for ; at.parent != nil; at = at.parent {
		if at.parent.state.Guesses(at.event) {
			return true
		}
	}
	return false
}

// stuck looks further into the domains than the search does.
func (a *analyzer) stuck(state *spec.State) bool {
	return !slices.ContainsFunc(a.actions, func(action *spec.Action) bool {
		possible, _ := a.possible(state, action, mostCandidates)
		return len(possible) > 0
	})
}

func (a *analyzer) fail(err error, at *route) {
	if problem, isProblem := errors.AsType[*spec.Problem](err); isProblem {
		a.report(problem.Place, problem.Message, at)
	} else if appError, isAppError := errors.AsType[*spec.AppError](err); isAppError {
		a.report(appError.Place, appError.Message, at)
	}
}

func (a *analyzer) state(at *route, possible []spec.Event, err error) bool {
	a.States++
	a.fail(err, at)
	checks, standingErr := at.state.Standing()
	a.fail(standingErr, at)
	for _, check := range checks {
		if !check.OK && check.Kind == spec.KindInvariant {
			a.report(check.Place, "the model itself breaks an invariant: "+check.Message(), at)
		}
	}
	if len(possible) == 0 && err == nil && !a.deadEnd && !at.state.Finished() && a.stuck(at.state) {
		a.deadEnd = true
		place := spec.Place{File: a.spec.Files[0].Path}
		if at.parent != nil {
			place = a.spec.ActionOf(at.event).Place
		}
		problem := a.spec.Problem(place, "a dead end: no action is possible "+after(at))
		if at.parent == nil {
			a.Errors = append(a.Errors, problem)
		} else {
			a.Warnings = append(a.Warnings, problem)
		}
	}
	return false
}

func (a *analyzer) step(to *route, _ *spec.Step, err error) bool {
	a.fired[to.event.Action] = true
	a.fail(err, to)
	_, err = to.parent.state.Inputs(to.event)
	a.fail(err, to)
	return false
}

// walk goes far along one string that favours one action, and cuts down the string of anything new that it finds.
func (a *analyzer) walk(start *spec.State, turn int) {
	// A walk that goes this many events without a new state is going round in circles.
	const length, patience = 150, 15
	seen, lastNew := map[uint64]bool{}, 0
	numbers := stream(0, turn)
	for at := (&route{state: start}); at.length < min(length, lastNew+patience); {
		for _, action := range a.actions {
			if !a.fired[action.Name] {
				_, a.fired[action.Name], _ = a.sample(at.state, action, numbers)
			}
		}
		event, err := a.leaningEvent(at.state, turn, numbers)
		if err != nil {
			return
		}
		_, next, err := follow(at.state, event)
		at = &route{state: next, event: event, parent: at, length: at.length + 1}
		if place, broken := flaw(next, err); broken {
			if !a.reported[place] && a.doubted[place] == nil {
				a.explain(start, at.events(), place)
			}
			return
		}
		if hash := next.Hash(); !seen[hash] {
			seen[hash], lastNew = true, at.length
		}
	}
}

// flaw returns the place of the first thing that is wrong with a step's outcome.
func flaw(next *spec.State, err error) (spec.Place, bool) {
	var checks []spec.Check
	if err == nil {
		checks, err = next.Standing()
	}
	if problem, isProblem := errors.AsType[*spec.Problem](err); isProblem {
		return problem.Place, true
	}
	if index := slices.IndexFunc(checks, func(check spec.Check) bool { return !check.OK }); index >= 0 {
		return checks[index].Place, true
	}
	return spec.Place{}, err != nil
}

// explain drops the events that a flaw does not need, and reports it.
func (a *analyzer) explain(start *spec.State, events []spec.Event, place spec.Place) {
	reach := func(events []spec.Event) (at *route, shows bool, err error) {
		at = &route{state: start}
		for _, event := range events {
			if allowed, _ := at.state.Allows(event); !allowed {
				continue
			}
			_, next, err := follow(at.state, event)
			at = &route{state: next, event: event, parent: at}
			if found, broken := flaw(next, err); broken {
				return at, found == place, err
			}
		}
		return at, false, nil
	}
	for dropped := len(events) - 1; dropped >= 0; dropped = min(dropped, len(events)) - 1 {
		if at, shows, _ := reach(slices.Delete(slices.Clone(events), dropped, dropped+1)); shows {
			events = at.events()
		}
	}
	if at, _, err := reach(events); err != nil {
		a.fail(err, at)
	} else {
		a.States--
		a.state(at, events, nil)
	}
}
