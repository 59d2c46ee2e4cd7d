package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// shrinking is one search for a smaller string that fails as the target does.
type shrinking struct {
	*investigation
	target   *finding
	patience patience
	// tries is how often a candidate may run before it counts as passing.
	tries    int
	deadline time.Time
	// outcomes holds, for each candidate of the latest round, its finding if it failed the same way.
	outcomes map[string]*finding
	err      error
	// shown is what the runs so far have shown of each start of their strings.
	shown *course
	// rejected counts the candidates that ran since the last one that was accepted.
	rejected int
}

// shrink is the one gate through which a candidate becomes the failure's string: it is smaller, and fails the same way.
func (i *investigation) shrink(ctx context.Context, how patience, tries int) error {
	target := i.failure.finding
	if how.awaited != nil {
		how.awaited = target
	}
	s := &shrinking{investigation: i, target: target, patience: how, tries: tries, deadline: time.Now().Add(i.budget), outcomes: map[string]*finding{}, shown: &course{}}
	s.shown.learn(target.events[:max(len(target.events)-1, 0)], false)
	defer func() { i.budget = time.Until(s.deadline) }()
	limited, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()

	goal := gen.Goal{Start: target.start, Events: target.events, AnyAction: len(target.crashes) > 0 && hasOrigin(target.crashes[0])}
	goal.IsDear = i.spec.HasResets() || i.spec.Serves()
	if len(target.crashes) == 0 && slices.Contains([]spec.Kind{spec.KindExpect, spec.KindUnchanged}, target.checks[0].Kind) {
		goal.What = target.checks[0].What
	}
	if i.crew.size > 1 {
		goal.Ahead, goal.Width = func(candidates [][]spec.Event) { s.run(ctx, candidates) }, i.crew.size
	}
	_, err := gen.Shrink(limited, goal, func(candidate []spec.Event) ([]spec.Event, error) { return s.trial(ctx, candidate) })
	i.failure.OutOfTime = limited.Err() != nil
	return cmp.Or(err, context.Cause(ctx))
}

func (s *shrinking) trial(ctx context.Context, candidate []spec.Event) ([]spec.Event, error) {
	if _, ran := s.outcomes[fmt.Sprint(candidate)]; !ran && s.err == nil {
		s.run(ctx, [][]spec.Event{candidate})
	}
	found := s.outcomes[fmt.Sprint(candidate)]
	if found == nil || s.err != nil {
		return nil, s.err
	}
	s.rejected = 0
	return append([]spec.Event{}, found.events...), s.adopt(found)
}

// run tries a round of candidates, side by side where there are workers for that.
func (s *shrinking) run(ctx context.Context, candidates [][]spec.Event) {
	var tasks []func() error
	for _, candidate := range candidates {
		tasks = append(tasks, func() (err error) {
			s.outcomes[fmt.Sprint(candidate)], err = s.attempt(ctx, candidate)
			return err
		})
	}
	clear(s.outcomes)
	s.err = s.crew.spread(func() bool { return true }, eachOf(tasks))
}

// attempt returns a candidate's finding if that is the same as the target.
func (s *shrinking) attempt(ctx context.Context, candidate []spec.Event) (*finding, error) {
	// A failure that shows by chance, or only after the last event, may come where an earlier run passed.
	if s.tries == 1 && !s.target.late && s.target.action != "" && s.shown.settles(candidate) {
		return nil, nil
	}
	// Most of the time goes into showing that nothing smaller fails, and the confirmation can wait out its timeout meanwhile.
	if s.rejected > 0 && s.patience.awaited != nil {
		s.confirmEarly(ctx)
	}
	s.rejected++
	for try := 0; try < s.tries && (try == 0 || time.Now().Before(s.deadline)); try++ {
		s.progress(Shrinking, len(s.failure.Events))
		// A candidate that has begun may finish, so that the device is never left in the middle of an input.
		w, err := s.rerun(ctx, candidate, plan{patience: s.patience, generated: true})
		w.release()
		if err != nil {
			return nil, err
		}
		if events := w.judge.events; w.finding != nil && s.target.sameAs(w.finding) {
			s.shown.learn(events[:max(len(events)-1, 0)], false)
			return w.finding, nil
		}
		s.shown.learn(w.judge.events, w.finding != nil && w.finding.action != "")
	}
	return nil, nil
}

// course is a tree of the strings that ran without showing the target. Each node is the start of one.
type course struct {
	next map[string]*course
	// passed is false where the app has only ever failed in another way, so that no longer string is likely to get further.
	passed bool
}

func (c *course) learn(events []spec.Event, ends bool) {
	for index, event := range events {
		// What a disturbance does may show only when a later event, or the string's end, lets the app come to rest.
		if event.IsDisturbed() {
			return
		}
		if c.next == nil {
			c.next = map[string]*course{}
		}
		key := event.String()
		if c.next[key] == nil {
			c.next[key] = &course{}
		}
		c = c.next[key]
		c.passed = c.passed || !ends || index < len(events)-1
	}
}

// settles reports whether an earlier run has shown that the events do not lead to the target.
func (c *course) settles(events []spec.Event) bool {
	for _, event := range events {
		if c = c.next[event.String()]; c == nil || !c.passed {
			return c != nil
		}
	}
	return true
}
