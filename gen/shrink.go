package gen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/guispec/guispec/spec"
)

// Goal is a failing string to shrink.
type Goal struct {
	// Start is the first state, with no device.
	Start  *spec.State
	Events []spec.Event
	// What, if not empty, is the property that was wrong under a rule that holds for
	// every action. Strings that end in another action are then tried too.
	What string
	// AnyAction says the same of a failure that is about no property, such as a crash that is known by its stack.
	AnyAction bool
	// IsDear says that events are slow, as with a server, so that short candidates are worth trying on less evidence.
	IsDear bool
	// Ahead, if not nil, is told of the next Width candidates that will be tried unless one
	// of them fails, so that they can be run at once. It changes nothing in what is tried.
	Ahead func(candidates [][]spec.Event)
	Width int
}

// Trial runs a candidate. If it fails in the same way as the goal, Trial returns
// its events up to the failure, and otherwise nil.
type Trial func(candidate []spec.Event) ([]spec.Event, error)

// Shrink returns the smallest failing string that it finds before the context
// ends. It tries only strings that the model allows, and each of them once.
func Shrink(ctx context.Context, goal Goal, trial Trial) ([]spec.Event, error) {
	s := &shrinker{ctx: ctx, chooser: everything(goal.Start), goal: goal, trial: trial, tried: map[string]bool{}}
	s.best = s.traced(goal.Events)
	// The passes run from cheap and likely to dear and unlikely, and any success starts them over.
	passes := []func(*shrinker) bool{
		(*shrinker).calmEarly, (*shrinker).keepEnding, (*shrinker).cutLoops, (*shrinker).shortcut,
		(*shrinker).dropRuns, (*shrinker).dropSingles, (*shrinker).calm, (*shrinker).simplify, (*shrinker).dropPairs, (*shrinker).exchange,
	}
	for index := 0; index < len(passes) && s.running() && len(s.best.events) > 0; index++ {
		if goal.Ahead != nil {
			s.trial = s.scouting(passes[index], trial)
		}
		if passes[index](s) {
			index = -1
		}
	}
	return s.best.events, s.err
}

type shrinker struct {
	ctx context.Context //nolint:containedctx // It lives for one call of Shrink.
	*chooser
	goal  Goal
	trial Trial
	best  trace
	tried map[string]bool
	// These are the string's lengths when shortcut and keepEnding last ran. Each runs again once it is much shorter.
	searchedAt, endingKeptAt int
	err                      error
}

// trace is a string with the model's state before each event, and after the last.
type trace struct {
	events []spec.Event
	states []*spec.State
}

func (t trace) last() spec.Event { return t.events[len(t.events)-1] }

// beforeLast is the state that the failing event meets.
func (t trace) beforeLast() *spec.State { return t.states[len(t.events)-1] }

// traced follows events that the app has accepted. Where the model alone cannot, the state stays as it was.
func (s *shrinker) traced(events []spec.Event) trace {
	t := trace{events: events, states: []*spec.State{s.goal.Start}}
	for index, event := range events {
		_, next, err := follow(t.states[index], event)
		if err != nil {
			next = t.states[index]
		}
		t.states = append(t.states, next)
	}
	return t
}

// allowed follows events, and reports whether the model allows them all.
func (s *shrinker) allowed(events []spec.Event) (trace, bool) {
	t := trace{events: events, states: []*spec.State{s.goal.Start}}
	for index, event := range events {
		if allowed, _ := t.states[index].Allows(event); !allowed || t.states[index].Finished() {
			return t, false
		}
		_, next, err := follow(t.states[index], event)
		if err != nil {
			return t, false
		}
		t.states = append(t.states, next)
	}
	return t, true
}

func (s *shrinker) running() bool { return s.err == nil && s.ctx.Err() == nil }

// try runs a candidate that is new, possible and smaller, and keeps it if it fails.
func (s *shrinker) try(candidate []spec.Event) bool {
	key := fmt.Sprint(candidate)
	if !s.running() || s.tried[key] || len(candidate) == 0 {
		return false
	}
	traced, allowed := s.allowed(candidate)
	if !allowed || !s.smaller(traced) {
		return false
	}
	s.tried[key] = true
	var failing []spec.Event
	if failing, s.err = s.trial(candidate); failing != nil {
		s.best = s.traced(failing)
	}
	return failing != nil
}

// smaller orders strings by length, then by their disturbances, and then by how early their arguments stand in their domains.
func (s *shrinker) smaller(candidate trace) bool {
	if len(candidate.events) != len(s.best.events) {
		return len(candidate.events) < len(s.best.events)
	}
	return slices.Compare(append(unrest(candidate.events), s.ranks(candidate)...), append(unrest(s.best.events), s.ranks(s.best)...)) < 0
}

func (s *shrinker) ranks(t trace) []int {
	var ranks []int
	for index, event := range t.events {
		for position, argument := range event.Arguments {
			domain, _ := t.states[index].Domain(s.spec.ActionOf(event), event.Arguments[:position])
			ranks = append(ranks, rankOf(domain, argument))
		}
	}
	return ranks
}

// rankOf is a value's distance from the simplest of its domain: the first, or in a range the one nearest to zero.
func rankOf(domain spec.Domain, value any) int {
	index := domain.Index(value)
	if index < 0 {
		return domain.Len()
	}
	distance := index - simplest(domain)
	return max(distance, -distance)
}

func simplest(domain spec.Domain) int {
	if !domain.IsRange() || domain.At(0).(int) >= 0 {
		return 0
	}
	return cmp.Or(max(domain.Index(0), 0), domain.Len()-1)
}

// cutLoops drops the stretches after which the model is in a state that it was in before.
func (s *shrinker) cutLoops() bool {
	last := len(s.best.events) - 1
	latest := map[uint64]int{}
	for index, state := range s.best.states[:last+1] {
		latest[state.Hash()] = index
	}
	var kept []spec.Event
	for index := latest[s.goal.Start.Hash()]; index < last; index = latest[s.best.states[index+1].Hash()] {
		kept = append(kept, s.best.events[index])
	}
	return s.try(append(kept, s.best.last()))
}

// shortcut asks the model for the shortest ways to a state like the one that the last event meets.
func (s *shrinker) shortcut() bool {
	const steps, tries = 3000, 2
	if length := len(s.best.events); length < 5 || s.searchedAt != 0 && length > s.searchedAt/2 {
		return false
	}
	s.searchedAt = len(s.best.events)
	wanted := slices.DeleteFunc(traitsOf(s.best.beforeLast()), func(own trait) bool { return !own.lasting() })
	var candidates [][]spec.Event
	search{
		chooser: s.chooser, depth: len(s.best.events) - 1, steps: steps, width: 10,
		onState: func(at *route, _ []spec.Event, _ error) bool {
			own := traitsOf(at.state)
			if !slices.ContainsFunc(wanted, func(needed trait) bool { return !slices.Contains(own, needed) }) {
				if last, possible := s.repair(at.state, len(s.best.events)-1, 0); possible {
					candidates = append(candidates, append(at.events(), last))
				}
			}
			return len(candidates) == tries || !s.running()
		},
	}.run(s.goal.Start)
	return slices.ContainsFunc(candidates, s.try)
}

// dropRuns drops runs of events, from half of the string down to two.
func (s *shrinker) dropRuns() (improved bool) {
	for size := len(s.best.events) / 2; size >= 2 && s.running(); size /= 2 {
		for from := 0; from+size < len(s.best.events) && s.running(); {
			if s.try(s.without(func(index int) bool { return index >= from && index < from+size }, keepIndexes)) {
				improved = true
			} else {
				from += size
			}
		}
	}
	if improved {
		s.dropSingles()
	}
	return improved
}

func (s *shrinker) dropSingles() (improved bool) {
	for dropped := len(s.best.events) - 2; dropped >= 0 && s.running(); dropped = min(dropped, len(s.best.events)-1) - 1 {
		improved = s.tryWithout(func(index int) bool { return index == dropped }) || improved
	}
	return improved
}

// tryWithout drops events, and tries each way in which that may have shifted later indexes.
func (s *shrinker) tryWithout(dropped func(index int) bool) bool {
	const highestShift = 3
	if s.try(s.without(dropped, keepIndexes)) {
		return true
	}
	for from := range highestShift + 1 {
		if s.try(s.without(dropped, from)) {
			return true
		}
	}
	return false
}

// dropPairs drops two events that undo each other, such as an add and its delete.
func (s *shrinker) dropPairs() bool {
	const longest, short = 24, 5
	length := len(s.best.events)
	if length > longest {
		return false
	}
	wanted := traitsOf(s.best.beforeLast())
	for second := length - 2; second > 0; second-- {
		for first := second - 1; first >= 0 && s.running(); first-- {
			for _, from := range []int{keepIndexes, 0} {
				candidate, allowed := s.allowed(s.without(func(index int) bool { return index == first || index == second }, from))
				likely := allowed && len(candidate.events) > 0 && (length <= short || slices.Equal(traitsOf(candidate.beforeLast()), wanted))
				if likely && s.try(candidate.events) {
					return true
				}
			}
		}
	}
	return false
}
