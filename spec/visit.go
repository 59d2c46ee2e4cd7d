package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// visit is a screen, with the one that entered it.
type visit struct {
	screen *screen
	behind *visit
	hash   uint64
}

func newVisit(on *screen, behind *visit) *visit {
	made := &visit{screen: on, behind: behind, hash: hashValue(on.name)}
	if behind != nil {
		made.hash = mix(made.hash, behind.hash)
	}
	return made
}

// whereabouts is where a state is among the screens.
type whereabouts struct {
	// visits has one item, or with no device one for each that is possible. It is empty in a spec with no screens.
	visits   []*visit
	finished bool
}

// mostVisits bounds the possibilities that are kept where only the app could tell.
const mostVisits = 64

// ErrStartScreen is the cause of a problem with a first snapshot that shows no screen, or several.
var ErrStartScreen = errors.New("the first snapshot must show exactly one screen")

// startVisits returns the screen that a first snapshot shows, or with no snapshot the one that is declared first.
func (s *Spec) startVisits(tree *snapshot.Tree) ([]*visit, error) {
	showing := s.screens[:min(len(s.screens), 1)]
	if tree != nil && s.screens != nil {
		if showing = s.showing(tree); len(showing) != 1 {
			first := s.screens[0]
			problem := first.at.problem("%s, and it shows none: %s", ErrStartScreen, noMatch(tree.App(first.in.name), first.name, first.selector))
			if len(showing) > 1 {
				problem = showing[1].at.problem("%s, and it shows %s", ErrStartScreen, strings.Join(namesOf(showing), " and "))
			}
			problem.cause = ErrStartScreen
			return nil, problem
		}
	}
	var visits []*visit
	for _, on := range showing {
		visits = append(visits, newVisit(on, nil))
	}
	return visits, nil
}

func (s *Spec) showing(tree *snapshot.Tree) []*screen {
	return slices.DeleteFunc(slices.Clone(s.screens), func(declared *screen) bool { return len(declared.matches(tree)) == 0 })
}

// Screens returns the current screen, or with no device those that it may be. It is empty in a spec with no screens.
func (s *State) Screens() []string {
	var names []string
	for _, at := range s.visits {
		names = union(names, at.screen.name)
	}
	return names
}

// Finished reports whether the event that led to the state completed a scenario. No strategy goes on from there.
func (s *State) Finished() bool { return s.finished }

// bareWord is a value that is written with no quotes, and is a kind of its own to a strategy: a screen's name, say.
type bareWord string

// The names of the screens among a state's values. No declaration can have them.
const (
	currentScreen = "the screen"
	screenBehind  = "the screen behind"
)

func (w whereabouts) screenValues() []Reading {
	switch {
	case len(w.visits) == 0:
		return nil
	case len(w.visits) > 1:
		return []Reading{{What: currentScreen, Value: Unknown{}}}
	case w.visits[0].behind == nil:
		return []Reading{{What: currentScreen, Value: bareWord(w.visits[0].screen.name)}}
	}
	return []Reading{{What: currentScreen, Value: bareWord(w.visits[0].screen.name)}, {What: screenBehind, Value: bareWord(w.visits[0].behind.screen.name)}}
}

func (a *Action) possibleOn(at *visit) bool { return a.on == nil || slices.Contains(a.on, at.screen) }

func (w whereabouts) onScreenFor(action *Action) bool {
	return action.on == nil || slices.ContainsFunc(w.visits, action.possibleOn)
}

func (s *State) wrongScreenFor(action *Action) Check {
	what := "on " + strings.Join(namesOf(action.on), " or ")
	return Check{
		Kind: KindPre, What: what, Subject: what, Expected: true, Actual: false, Place: action.Place,
		Trouble: fmt.Sprintf("%s is possible only %s, and the screen is %s", action.Name, what, strings.Join(s.Screens(), " or ")),
	}
}

// travel works out the screen after the step. A when that only the app could tell leaves both outcomes possible.
func (s *Step) travel(next *State) error {
	var sure *move
	var doubtful []*move
	s.Moves, next.whereabouts = nil, whereabouts{visits: s.from.visits}
	for index, m := range s.Action.moves {
		fires, err := next.model.condition(m.when, s.from, next, s.arguments)
		if err != nil {
			return err
		}
		if fires.value == true {
			s.Moves, s.Branches = append(s.Moves, m.place), s.Branches|1<<(len(s.Action.posts)+index)
		}
		switch {
		case m.keyword == "finish":
			next.finished = next.finished || fires.value == true
		case fires.unknown():
			doubtful = append(doubtful, m)
		case fires.value == true && sure != nil:
			return next.model.spec.Problem(m.place, fmt.Sprintf("%s changes the screen twice; %s does too", s.Event, sure.place))
		case fires.value == true:
			sure = m
		}
	}
	s.moved = sure
	if sure == nil && doubtful == nil && len(next.visits) < 2 {
		return nil
	}
	outcomes := append(doubtful, nil)
	if sure != nil {
		outcomes = []*move{sure}
	}
	next.visits, next.defined = nil, nil
	for _, from := range s.from.visits {
		for _, m := range outcomes {
			to := from.after(m)
			if to != nil && s.Action.possibleOn(from) && len(next.visits) < mostVisits && !slices.ContainsFunc(next.visits, func(known *visit) bool { return known.hash == to.hash }) {
				next.visits = append(next.visits, to)
			}
		}
	}
	if next.visits == nil && sure != nil {
		next.visits = s.from.visits
		return next.model.spec.Problem(sure.place, fmt.Sprintf("%s leaves %s, which no enter led to", s.Event, strings.Join(s.from.Screens(), " or ")))
	}
	return nil
}

// after returns where a move leads, which is nowhere for a leave with nothing entered. A nil move stays.
func (v *visit) after(m *move) *visit {
	switch {
	case m == nil:
		return v
	case m.keyword == "goto":
		return newVisit(m.to, v.behind)
	case m.keyword == "enter":
		return newVisit(m.to, v)
	}
	return v.behind
}

// checkScreen compares the screen after a step with the snapshot.
func (s *Step) checkScreen(next *State) Check {
	expected := next.visits[0].screen
	check := Check{Kind: KindScreen, What: "screen", Subject: "screen", Expected: expected.name, Actual: expected.name, OK: true, Place: s.Action.Place}
	if s.moved != nil {
		check.Place = s.moved.place
	}
	shows := len(expected.matches(next.view.tree)) > 0
	next.model.environment.Sightings.note(&expected.named, expected.selector, shows)
	if shows {
		return check
	}
	showing := next.model.spec.showing(next.view.tree)
	check.OK, check.Actual = false, strings.Join(namesOf(showing), " and ")
	check.Trouble = fmt.Sprintf("the screen is %s, expected %s", check.Actual, expected.name)
	if len(showing) == 0 {
		check.Actual = "none"
		check.Trouble = fmt.Sprintf("the screen is none that the spec knows, expected %s: %s", expected.name, noMatch(next.view.tree.App(expected.in.name), expected.name, expected.selector))
	} else {
		check.Widget = showing[0].matches(next.view.tree)[0].Node
	}
	return check
}

// Split returns the state once for each screen that it may be on, or else the state alone.
func (s *State) Split() []*State {
	if len(s.visits) < 2 {
		return []*State{s}
	}
	var states []*State
	for index := range s.visits {
		one := *s
		one.visits = s.visits[index : index+1]
		states = append(states, &one)
	}
	return states
}
