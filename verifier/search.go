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
		defer func() { v.coverage.miss(finite.Missed()) }()
	}
	s := &search{Verifier: v, origin: origin, seed: seed, limits: limits, dealer: gen.Dealer{Strategy: strategy, Shard: v.options.Shard}}
	if s.dealer.IsDisturbed = v.options.Disturb.IsOn(); s.dealer.IsDisturbed {
		var err error
		if s.planner, err = gen.NewPlanner(strategy, v.options.Disturb); err != nil {
			return nil, &InputError{err}
		}
	}
	for _, known := range v.result.Failures {
		if v.options.KeepGoing && !v.Compares() {
			s.avoid(known.finding)
		}
	}
	s.began, s.stepsBefore, s.investigatedBefore = time.Now(), v.result.Steps, v.investigated
	if _, counts := strategy.(gen.Counted); counts || v.crew.size > 1 || v.options.Shard.Count > 1 {
		if err := s.lookFirst(ctx); err != nil || s.over {
			return s.failure, err
		}
	}
	err := v.crew.spread(v.unsuspecting, func() (func() error, error) { return s.deal(ctx) })
	return s.failure, err
}

// search is one strategy's strings on their way to the workers.
type search struct {
	*Verifier
	origin Origin
	seed   uint64
	limits Limits
	dealer gen.Dealer
	// planner is nil unless the search is disturbed.
	planner *gen.Planner

	began              time.Time
	stepsBefore        int
	investigatedBefore time.Duration
	// over says that a string has ended the search, with this failure or with an error.
	over    bool
	failure *Failure
}

// lookFirst gives the dealer a state to choose from, and has the strings counted from there.
func (s *search) lookFirst(ctx context.Context) error {
	const tries = 3
	for try := 0; try < tries && s.dealer.Start == nil && !s.stopped(); try++ {
		w, err := s.launch(ctx, plan{patience: s.patience(untilTimeout)})
		if err == nil {
			err = w.follow(ctx, gen.Fixed(s.origin.Events), nil)
		}
		w.release()
		err = asInput(err)
		if err == nil && !w.isOver() {
			s.dealer.Start = w.judge.state
		} else if err == nil {
			// A string with no events of its own reports the failure, or finds that the app needs the real clock.
			err = s.run(ctx, 1, gen.Fixed(nil), nil)
		}
		if err != nil {
			return err
		}
	}
	counted, counts := s.dealer.Strategy.(gen.Counted)
	switch {
	case s.over || s.IsOver():
		return nil
	case s.dealer.Start == nil:
		return errors.New("the app failed each time that its first state was read, and never when that was repeated")
	case !counts:
		return nil
	}
	census, err := counted.Count(ctx, s.dealer.Start)
	if errors.Is(err, gen.ErrStuck) {
		return Stuck(s.dealer.Start, counted.Actions())
	}
	if err == nil && s.options.Announce != nil {
		s.options.Announce(census)
	}
	return err
}

func (s *search) stopped() bool {
	spent := time.Since(s.began) - (s.investigated - s.investigatedBefore)
	return s.over || s.IsOver() || s.limits.Time > 0 && s.result.Steps > s.stepsBefore && spent >= s.limits.Time
}

func (s *search) deal(ctx context.Context) (func() error, error) {
	if s.stopped() {
		return nil, nil
	}
	number, source, err := s.dealer.Next(ctx, s.limits.Cases)
	if err != nil && ctx.Err() == nil {
		err = &InputError{err}
	}
	if source == nil || err != nil {
		return nil, err
	}
	var learn func(gen.Lesson)
	if s.planner != nil {
		planned := s.planner.Begin(number, source)
		source, learn = planned.Next, planned.Learn
	}
	return func() error { return s.run(ctx, number, source, learn) }, nil
}

func (s *search) run(ctx context.Context, number int, source gen.Source, learn func(gen.Lesson)) error {
	session, err := s.Begin(ctx, s.origin.Title+Title(s.seed, number), s.origin.Group)
	session.record.Number, session.moot = number, func() bool { return s.over }
	if err == nil {
		err = session.Do(ctx, s.origin.Events...)
	}
	if err == nil {
		session.walk.plan.generated, session.walk.plan.learn = true, learn
		err = session.walk.follow(ctx, source, s.stopped)
	}
	if left, hasLeft := errors.AsType[*stray](err); hasLeft {
		s.Warn(left.Error())
		err, session.record.Note = nil, "Its next event would have gone to "+s.masker.Text(left.origin)+", which is not the app's."
	}
	if errors.Is(err, gen.ErrStuck) {
		err, session.record.Note = nil, "No action is possible after this."
		if len(session.walk.judge.events) == len(s.origin.Events) && s.result.Steps-s.stepsBefore <= s.crew.size*len(s.origin.Events) {
			err = Stuck(session.walk.judge.state, s.dealer.Strategy.Actions())
		}
	}
	failure, err := session.End(ctx, err, !s.options.NoShrink)
	switch {
	// An app that fails before its first event would fail every string the same way.
	case err != nil || failure != nil && (!s.options.KeepGoing || len(failure.Events) == 0):
		s.over, s.failure = true, failure
	case failure != nil:
		s.avoid(session.shrunk)
	case session.Failed() && !s.over:
		// A mere warning cut the string short, so it runs again on the real clock, and then goes on.
		return s.run(ctx, number, continued(session.walk.judge.events[min(len(s.origin.Events), len(session.walk.judge.events)):], source), learn)
	}
	return err
}

// continued gives the events as far as they are possible, and if all were, those of the source.
func continued(events []spec.Event, source gen.Source) gen.Source {
	again := gen.Fixed(events)
	return func(state *spec.State) (spec.Event, error) {
		event, err := again(state)
		if err != nil {
			return source(state)
		}
		if allowed, _ := state.Allows(event); !allowed {
			return event, gen.ErrEnd
		}
		return event, nil
	}
}

// Title names one of a search's strings.
func Title(seed uint64, number int) string { return fmt.Sprintf("seed %d, string %d", seed, number) }

func (s *search) avoid(found *finding) {
	if found.start != nil && (s.planner == nil || !s.planner.Avoid(found.events)) {
		s.dealer.Strategy.Avoid(found.start, found.events)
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
