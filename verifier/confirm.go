package verifier

import (
	"cmp"
	"context"
	"time"
)

const (
	replays = 5
	// replayTime cuts the replays short for a failure that is slow, such as a hang, and has repeated every time.
	replayTime = 6 * time.Second
)

// replayed is what one replay of a finding showed. Only one that repeats it on the real clock has a screenshot.
type replayed struct {
	finding    *finding
	screenshot *Screenshot
	err        error
}

func (r replayed) repeats(found *finding) bool {
	return r.finding != nil && (found.sameAs(r.finding) || r.finding.sameAs(found))
}

// confirm replays a finding. Only a replay on the real clock, with the full second look,
// can confirm it. Those after that one merely count how often it shows, and run as the search does.
func (i *investigation) confirm(ctx context.Context, found *finding) error {
	failure, started := i.failure, time.Now()
	failure.Repeated, failure.Replays = 0, 0
	for _, seen := range i.replayAtOnce(ctx, found) {
		if err := i.tally(seen, found); err != nil {
			return err
		}
	}
	for failure.Replays < replays && (failure.Replays < 2 || failure.IsFlaky() || time.Since(started) <= replayTime) {
		how := plan{patience: careful}
		if failure.Repeated > 0 {
			how = i.counting(found)
		}
		if err := i.tally(i.replay(ctx, found, how), found); err != nil {
			return err
		}
	}
	return nil
}

func (i *investigation) counting(found *finding) plan {
	return plan{patience: patience{realClock: i.onRealClock, awaited: found}}
}

func (i *investigation) replay(ctx context.Context, found *finding, how plan) replayed {
	if how.spare == nil {
		i.progress(Confirming, len(found.events))
	}
	w, err := i.rerun(ctx, found.events, how)
	defer w.release()
	seen := replayed{finding: w.finding, err: err}
	if err == nil && how.patience.awaited == nil && seen.repeats(found) {
		w.finding.checks = putFirst(w.finding.checks, found)
		seen.screenshot = w.driver.screenshot(ctx, w.finding)
	}
	return seen
}

// tally counts one replay of a finding. The first that repeats it gives the failure its steps and its picture.
func (i *investigation) tally(seen replayed, found *finding) error {
	failure := i.failure
	if seen.err != nil {
		return seen.err
	}
	failure.Replays++
	if !seen.repeats(found) {
		i.other = cmp.Or(i.other, seen.finding)
		return nil
	}
	failure.Repeated++
	if failure.Repeated > 1 {
		return nil
	}
	failure.Screenshot = seen.screenshot
	// A failure that shows by chance may come early, and the string then stays as it is.
	if len(seen.finding.events) != len(found.events) {
		return nil
	}
	return i.adopt(seen.finding)
}

// earlyReplay is a confirming replay on the spare.
type earlyReplay struct {
	of *finding
	replayed
	isDone bool
}

// confirmEarly begins to confirm the failure's string on the spare, if there can be one.
func (i *investigation) confirmEarly(ctx context.Context) {
	found := i.failure.finding
	if found.crashes != nil || i.early != nil && i.early.of == found || !i.wakeSpare(ctx) {
		return
	}
	earlier, early := i.early, &earlyReplay{of: found}
	i.early, i.spare.isUnwanted = early, true
	i.crew.begin(func() {
		defer func() { early.isDone = true }()
		i.crew.await(func() bool { return earlier == nil || earlier.isDone })
		if !i.awaitSpare() || i.early != early {
			early.err = errUnwanted
			return
		}
		i.spare.isUnwanted = false
		early.replayed = i.replay(ctx, found, plan{patience: careful, spare: &i.spare})
	})
}

// replayAtOnce makes the counting replays while the spare confirms. It returns those that confirm would have made one after the other.
func (i *investigation) replayAtOnce(ctx context.Context, found *finding) []replayed {
	i.confirmEarly(ctx)
	defer i.dropEarly()
	early := i.early
	if early == nil || early.of != found {
		return nil
	}
	var counted []replayed
	mayStand := func() bool { return !early.isDone || early.err == nil && early.repeats(found) }
	for started := time.Now(); len(counted) < replays-1 && mayStand() && time.Since(started) <= replayTime; {
		counted = append(counted, i.replay(ctx, found, i.counting(found)))
	}
	i.crew.await(func() bool { return early.isDone })
	switch {
	case early.err != nil || i.spare.isUnsafe:
		return nil // The first worker confirms alone, and meets the same error unless it was the spare's.
	case !early.repeats(found):
		return []replayed{early.replayed}
	}
	return append([]replayed{early.replayed}, counted...)
}

// dropEarly ends the spare, with any replay that is still under way there.
func (i *investigation) dropEarly() {
	if early := i.early; early != nil {
		i.early, i.spare.isUnwanted = nil, true
		i.crew.await(func() bool { return early.isDone })
	}
	i.closeSpare()
}
