package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// flakyTries is how often a candidate is run before a failure that shows only sometimes is said not to show.
const flakyTries = 10

// investigation takes one finding to a reported failure, or to a warning.
type investigation struct {
	*Verifier
	failure *Failure
	// budget is what is left for shrinking.
	budget time.Duration
	// other is a different failure that a replay on the real clock met.
	other *finding
	// early is the confirmation that runs on the spare, if one was begun.
	early *earlyReplay
}

// investigate shrinks and confirms a finding. It returns the failure, which may be
// a known one or nil if it did not hold up, and the finding at its shortest.
func (v *Verifier) investigate(ctx context.Context, found *finding, title string, shrink bool) (*Failure, *finding, error) {
	if found.reusedCode {
		v.spendsCodes = true
		v.Warn(title + " failed after a one-time code was given twice, so each later code is waited for")
		return nil, nil, nil
	}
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
		found, err = i.calm(ctx, found)
	}
	if err == nil {
		err = i.settle(ctx, found, shrink && found.start != nil)
	}
	i.dropEarly()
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
	case failure.Repeated == 0 && found.mayBeStale && i.other == nil:
		v.restartFromNowOn(fmt.Sprintf("%s: %s; this did not repeat on a server that was started anew", title, failure.Checks[0].Message))
		return nil, nil, i.discard()
	case failure.Repeated == 0 && found.isServersDeath():
		// However seldom that happens, no clock or haste of the run explains it.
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

// calm makes the failure that of the string with no disturbance, if that fails too.
func (i *investigation) calm(ctx context.Context, found *finding) (*finding, error) {
	if !slices.ContainsFunc(found.events, spec.Event.IsDisturbed) {
		return found, nil
	}
	w, err := i.rerun(ctx, spec.Calmed(found.events), plan{patience: patience{realClock: i.onRealClock}, generated: true})
	w.release()
	if err != nil || w.finding == nil || found.raw && w.finding.crashes == nil {
		return found, err
	}
	return w.finding, i.adopt(w.finding)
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
	how := patience{realClock: i.onRealClock, second: untilRest, awaited: found}
	if shrink {
		if err := i.shrink(ctx, how, 1); err != nil {
			return err
		}
	}
	err := i.confirm(ctx, i.failure.finding)
	if err == nil && i.failure.Repeated == 0 && i.failure.finding != found {
		// The short string failed only in haste. The one that was found may still be real.
		how = careful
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
	// A failure that is known to come by chance may also show in no replay, or in all, by chance.
	for range 2 {
		err = i.confirm(ctx, i.failure.finding)
		if err != nil || i.failure.Repeated > 0 && (i.failure.IsFlaky() || !confirmed.IsFlaky()) {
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
func (i *investigation) rerun(ctx context.Context, events []spec.Event, how plan) (*walk, error) {
	target := i.failure.finding
	if how.sought = target.causes; hasPixels(target.changes) {
		how.pictures = func(int) bool { return true }
	}
	if target.raw && (len(target.crashes) > 0 || target.changes != nil) {
		// A blind tap is held to the spec's avoid lines by where the widgets are.
		how.purpose, how.bounds = exploring, slices.ContainsFunc(events, spec.Event.IsBlind)
		if how.patience.second == untilRest {
			how.patience.second = never
		}
	} else if target.raw {
		how.purpose = replayingRaw
	}
	w, err := i.launch(ctx, how)
	if err == nil {
		err = w.replay(ctx, events)
	}
	if err == nil && target.late {
		err = w.linger(ctx)
	}
	if errors.As(err, new(*forbidden)) || errors.As(err, new(*stray)) || IsInputError(err) {
		w.finding, err = nil, nil
	}
	return w, err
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
