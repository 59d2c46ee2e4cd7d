package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

const (
	replays = 5
	// replayTime cuts the replays short for a failure that is slow, such as a hang, and has repeated every time.
	replayTime = 6 * time.Second
	// flakyTries is how often a candidate is run before a failure that shows only sometimes is said not to show.
	flakyTries = 10
)

// investigation takes one finding to a reported failure, or to a warning.
type investigation struct {
	*Verifier
	failure *Failure
	// budget is what is left for shrinking.
	budget time.Duration
	// other is a different failure that a replay on the real clock met.
	other *finding
}

// investigate shrinks and confirms a finding. It returns the failure, which may be
// a known one or nil if it did not hold up, and the finding at its shortest.
func (v *Verifier) investigate(ctx context.Context, found *finding, title string, shrink bool) (*Failure, *finding, error) {
	merges := shrink || found.raw && len(found.crashes) > 0
	if known := v.known(found); known != nil && merges {
		known.Occurrences++
		return known, found, nil
	}
	started := time.Now()
	failure := &Failure{FoundAfter: found.after, Original: len(found.events), Title: title, Occurrences: 1}
	i := &investigation{Verifier: v, failure: failure, budget: v.options.ShrinkTime}
	err := i.adopt(found)
	if err == nil {
		err = i.settle(ctx, found, shrink && found.start != nil)
	}
	failure.ShrinkSeconds = time.Since(started).Seconds()
	known := v.known(failure.finding)
	switch {
	case err != nil && ctx.Err() == nil && failure.Repeated == 0:
		// The device or the server went away, which may be all that the finding was.
		return nil, nil, errors.Join(err, i.discard())
	case err != nil:
	case known != nil && merges:
		known.Occurrences++
		return known, found, i.discard()
	case failure.Repeated == 0 && found.hurried && i.other != nil:
		// On the real clock the app fails in another way first, and that is then the failure.
		v.onRealClock = true
		if err := i.discard(); err != nil {
			return nil, nil, err
		}
		return v.investigate(ctx, i.other, title, shrink)
	case failure.Repeated == 0 && found.hurried && (found.skipped || len(found.crashes) == 0 || found.crashes[0].Kind == mapper.Hang):
		v.onRealClock = true
		v.Warn(fmt.Sprintf("%s: %s; this did not repeat on the real clock, so the run goes on with the real clock", title, failure.Checks[0].Message))
		return nil, nil, i.discard()
	}
	v.result.Failures = append(v.result.Failures, failure)
	return failure, failure.finding, err
}

func (v *Verifier) known(found *finding) *Failure {
	for _, failure := range v.result.Failures {
		if failure.finding.sameCause(found) {
			return failure
		}
	}
	return nil
}

// settle shrinks in haste, and then confirms with care. Where the two disagree, it shrinks again with care.
func (i *investigation) settle(ctx context.Context, found *finding, shrink bool) error {
	how := manner{realClock: i.onRealClock, awaited: found, hasty: true}
	if shrink {
		if err := i.shrink(ctx, how, 1); err != nil {
			return err
		}
	}
	err := i.confirm(ctx, i.failure.finding)
	if err == nil && i.failure.Repeated == 0 && i.failure.finding != found {
		// The short string failed only in haste. The one that was found may still be real.
		how = manner{realClock: true}
		if err = i.adopt(found); err == nil {
			err = i.confirm(ctx, found)
		}
	} else if !i.failure.IsFlaky() {
		return err
	}
	if err != nil || !shrink || i.failure.Repeated == 0 {
		return err
	}
	confirmed, tries := *i.failure, 1
	if i.failure.IsFlaky() {
		tries = flakyTries
	}
	if err := i.shrink(ctx, how, tries); err != nil || i.failure.finding == confirmed.finding {
		return err
	}
	for range 2 {
		if err = i.confirm(ctx, i.failure.finding); err != nil || i.failure.Repeated > 0 {
			break
		}
	}
	if err == nil && i.failure.Repeated == 0 {
		confirmed.File = i.failure.File
		*i.failure = confirmed
		return i.adopt(confirmed.finding)
	}
	return err
}

// rerun runs a string outside the search, and returns its walk, which must be released. One that the spec does not allow has no finding.
func (i *investigation) rerun(ctx context.Context, events []spec.Event, how manner) (*walk, error) {
	target := i.failure.finding
	how.raw, how.lenient = target.raw, target.raw && len(target.crashes) > 0
	// A blind tap is held to the spec's avoid lines by where the widgets are.
	how.bounds = how.lenient && slices.ContainsFunc(events, spec.Event.IsBlind)
	w, err := i.launch(ctx, how)
	if err == nil {
		err = w.replay(ctx, events)
	}
	if err == nil && target.late {
		err = w.linger(ctx)
	}
	if isRefusal(err) {
		w.finding, err = nil, nil
	}
	return w, err
}

func isRefusal(err error) bool {
	return errors.As(err, new(*forbidden)) || errors.As(err, new(*stray)) || IsInputError(err)
}

// shrink is the one gate through which a candidate becomes the failure's string: it is smaller, and fails the same way.
func (i *investigation) shrink(ctx context.Context, how manner, tries int) error {
	target := i.failure.finding
	deadline := time.Now().Add(i.budget)
	defer func() { i.budget = time.Until(deadline) }()
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if how.awaited != nil {
		how.awaited = target
	}
	goal := gen.Goal{Start: target.start, Events: target.events, AnyAction: len(target.crashes) > 0 && hasOrigin(target.crashes[0])}
	if len(target.crashes) == 0 && slices.Contains([]spec.Kind{spec.KindExpect, spec.KindUnchanged}, target.checks[0].Kind) {
		goal.What = target.checks[0].What
	}
	// outcomes holds the finding of each candidate that ran, if it failed the same way.
	outcomes := map[string]*finding{}
	var runErr error
	run := func(candidates [][]spec.Event) {
		var tasks []func() error
		for _, candidate := range candidates {
			tasks = append(tasks, func() (err error) {
				outcomes[fmt.Sprint(candidate)], err = i.attempt(ctx, candidate, how, target, tries, deadline)
				return err
			})
		}
		clear(outcomes)
		runErr = i.spread(func() bool { return true }, eachOf(tasks))
	}
	if i.workers > 1 {
		goal.Ahead, goal.Width = run, i.workers
	}
	_, err := gen.Shrink(limited, goal, func(candidate []spec.Event) ([]spec.Event, error) {
		if _, ran := outcomes[fmt.Sprint(candidate)]; !ran && runErr == nil {
			run([][]spec.Event{candidate})
		}
		found := outcomes[fmt.Sprint(candidate)]
		if found == nil || runErr != nil {
			return nil, runErr
		}
		return append([]spec.Event{}, found.events...), i.adopt(found)
	})
	i.failure.OutOfTime = limited.Err() != nil
	return cmp.Or(err, context.Cause(ctx))
}

// attempt runs a candidate up to so many times, and returns its finding if that is the same as the target.
func (i *investigation) attempt(ctx context.Context, candidate []spec.Event, how manner, target *finding, tries int, deadline time.Time) (*finding, error) {
	for range tries {
		i.progress(Shrinking, len(i.failure.Events))
		// A candidate that has begun may finish, so that the device is never left in the middle of an input.
		how.generated = true
		w, err := i.rerun(ctx, candidate, how)
		w.release()
		if err != nil || w.finding != nil && target.sameAs(w.finding) {
			return w.finding, err
		}
		if time.Now().After(deadline) {
			break
		}
	}
	return nil, nil
}

// confirm replays a finding. Only a replay on the real clock, with the full second look,
// can confirm it. Those after that one merely count how often it shows, and run as the search does.
func (i *investigation) confirm(ctx context.Context, found *finding) error {
	failure := i.failure
	failure.Repeated, failure.Replays = 0, 0
	for started := time.Now(); failure.Replays < replays; {
		if failure.Replays >= 2 && !failure.IsFlaky() && time.Since(started) > replayTime {
			break
		}
		i.progress(Confirming, len(found.events))
		how := manner{realClock: true}
		if failure.Repeated > 0 {
			how = manner{realClock: i.onRealClock, awaited: found}
		}
		w, err := i.rerun(ctx, found.events, how)
		if err == nil {
			err = i.tally(ctx, w, found)
		}
		w.release()
		if err != nil {
			return err
		}
	}
	return nil
}

// tally counts one replay of a finding, and pictures the first that repeats it.
func (i *investigation) tally(ctx context.Context, w *walk, found *finding) (err error) {
	failure := i.failure
	failure.Replays++
	if w.finding == nil || !found.sameAs(w.finding) && !w.finding.sameAs(found) {
		i.other = cmp.Or(i.other, w.finding)
	} else if failure.Repeated++; failure.Repeated == 1 {
		// A failure that shows by chance may come early, and the string then stays as it is.
		if len(w.finding.events) == len(found.events) {
			w.finding.checks = putFirst(w.finding.checks, found)
			err = i.adopt(w.finding)
		}
		failure.Screenshot = w.screenshot(ctx)
	}
	return err
}

// putFirst keeps the check that a finding is known by at the head of the list.
func putFirst(checks []spec.Check, known *finding) []spec.Check {
	if len(known.checks) > 0 {
		if index := slices.IndexFunc(checks, func(check spec.Check) bool { return check.Subject == known.checks[0].Subject }); index > 0 {
			checks[0], checks[index] = checks[index], checks[0]
		}
	}
	return checks
}

// adopt makes a finding's string the failure's, and saves it.
func (i *investigation) adopt(found *finding) error {
	i.failure.adopt(found)
	if i.options.Store == nil {
		return nil
	}
	return i.options.Store.Save(i.failure)
}

func (i *investigation) discard() error {
	if i.options.Store == nil {
		return nil
	}
	return i.options.Store.Discard(i.failure)
}
