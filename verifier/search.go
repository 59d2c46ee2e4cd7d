package verifier

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// Limits end a search. Zero means no limit.
type Limits struct {
	Cases int
	// Time bounds the search itself, and not the shrinking of what it finds.
	Time time.Duration
}

// Search runs a strategy's strings until it finishes, a limit is reached, or one fails and the options do not say to keep going.
func (v *Verifier) Search(ctx context.Context, strategy gen.Strategy, seed uint64, limits Limits) error {
	_, err := v.SearchFrom(ctx, Origin{}, strategy, seed, limits)
	return err
}

// Origin is where the strings of a search start, and how they are filed.
type Origin struct {
	// Events run at the start of every string.
	Events       []spec.Event
	Title, Group string
}

// SearchFrom is Search for strings that all start with the same events. It returns the failure that ended it, if one did.
func (v *Verifier) SearchFrom(ctx context.Context, origin Origin, strategy gen.Strategy, seed uint64, limits Limits) (*Failure, error) {
	v.result.Seed = seed
	v.coverage.sought = append(v.coverage.sought, strategy.Actions()...)
	if finite, isFinite := strategy.(gen.Finite); isFinite {
		defer func() { v.coverage.missed = finite.Missed() }()
	}
	for _, known := range v.result.Failures {
		if v.options.KeepGoing {
			avoid(strategy, known.finding)
		}
	}
	spent, steps := v.result.Seconds, v.result.Steps
	outOfTime := func(running time.Duration) bool {
		return limits.Time > 0 && v.result.Steps > steps && v.result.Seconds-spent+running.Seconds() >= limits.Time.Seconds()
	}
	for number := 1; (limits.Cases == 0 || number <= limits.Cases) && !outOfTime(0); number++ {
		source := strategy.Begin()
		if source == nil {
			break
		}
		session, err := v.Begin(ctx, origin.Title+Title(seed, number), origin.Group)
		if err == nil {
			err = session.Do(ctx, origin.Events...)
		}
		if err == nil {
			err = session.walk.follow(ctx, source, func() bool { return outOfTime(time.Since(session.started)) })
		}
		if errors.Is(err, gen.ErrStuck) {
			if err, session.record.Note = nil, "No action is possible after this."; v.result.Steps == steps+len(origin.Events) {
				err = Stuck(session.walk.state, strategy.Actions())
			}
		}
		failure, err := session.End(ctx, err, !v.options.NoShrink)
		if failure == nil && session.Failed() && limits.Cases > 0 {
			limits.Cases++ // A string that a mere warning cut short is made up for.
		}
		// An app that fails before its first event would fail every string the same way.
		if err != nil || failure != nil && (!v.options.KeepGoing || len(failure.Events) == 0) {
			return failure, err
		}
		if failure != nil {
			avoid(strategy, session.shrunk)
		}
	}
	return nil, nil
}

// Title names one of a search's strings.
func Title(seed uint64, number int) string { return fmt.Sprintf("seed %d, string %d", seed, number) }

func avoid(strategy gen.Strategy, found *finding) {
	if found.start != nil {
		strategy.Avoid(found.start, found.events)
	}
}

// Stuck explains why none of the actions is possible in a first state.
func Stuck(state *spec.State, actions []*spec.Action) error {
	if len(actions) == 0 {
		return &InputError{errors.New("no action is possible: the spec has no action to choose")}
	}
	var reasons []string
	for _, action := range actions[:min(len(actions), 10)] {
		reason := fmt.Sprintf("a domain is empty (%s)", action.Place)
		if events, _ := state.Candidates(action, 1); len(events) > 0 {
			guards, _ := state.Guards(events[0])
			reason = "--only leaves it no event"
			if failed := failures(guards); failed != nil {
				reason = fmt.Sprintf("%s (%s)", failed[0].Message(), failed[0].Place)
			}
		}
		reasons = append(reasons, fmt.Sprintf("\n  %s: %s", action.Name, reason))
	}
	return &InputError{errors.New("no action is possible at the start:" + strings.Join(reasons, ""))}
}
