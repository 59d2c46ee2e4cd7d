package verifier

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
	"github.com/guispec/guispec/verifier/tape"
)

// instant is a point of a string: after so many events, and if it is late, after some time more.
type instant struct {
	events int
	isLate bool
}

// moment is an instant at which the builds differed. Noise is still in its changes.
type moment struct {
	instant
	changes []compare.Change
	typed   []string
}

// sights is what a twin has seen of its string.
type sights struct {
	started time.Time
	// events counts the turns that it has seen, less the launch. reached is the last instant that was compared.
	events  int
	reached instant
	moments []moment
	sorter  *sorter
	// suspected holds the places of the changes that nothing has explained so far.
	suspected map[string]bool
	// waited is how long the slower build took to catch up where it had the full timeout, if it did.
	waited time.Duration
	frames []tape.Frame
}

// observe compares the builds after a turn. That takes the place of the spec's verdict.
func (t *twin) observe(ctx context.Context, done *turn) (err error) {
	if done.cause != nil {
		return done.cause
	}
	if done.from != nil {
		t.events++
	}
	departure := done.finding
	if departure != nil && departure.crashes != nil {
		t.giveUp(departure)
	}
	done.checks = slices.DeleteFunc(done.checks, func(check spec.Check) bool { return !check.OK })
	// Where the spec could not give all of an event, a recording has nothing like it.
	if done.finding = nil; departure == nil || departure.crashes != nil || done.from == nil || t.oldDriver != nil {
		done.finding, err = t.see(ctx, instant{events: t.events}, done.event)
	}
	if departure != nil && departure.crashes == nil {
		t.giveUp(departure)
	}
	return err
}

// see compares the builds at an instant. It returns a finding only for a cause that the plan seeks.
func (t *twin) see(ctx context.Context, at instant, event spec.Event) (*finding, error) {
	defer t.new.pass()
	if t.old == nil {
		return nil, t.tape(ctx, at)
	}
	defer t.old.pass()
	if !t.old.show(at) {
		t.parted = cmp.Or(t.parted, map[bool]string{false: "the recording ends here"}[at.isLate])
		return nil, nil
	}
	changes, err := t.lookUntilAlike(ctx, at)
	if err == nil && t.parted == "" && !t.isLone {
		changes, err = t.addPixels(ctx, at, event, changes)
	}
	if err != nil {
		return nil, err
	}
	changes = t.withoutLone(changes)
	t.noteShared()
	t.reached, t.before = at, t.new.view()
	if t.parted == "" && (t.old.hasEnded() || t.compare().IsApart()) {
		t.parted = "the builds are no longer on the same screen"
	}
	return t.keep(moment{at, changes, slices.Clip(t.typed)}, event), nil
}

// changes are those that show now. Of a build that has ended, or did not take an input, only that counts.
func (t *twin) changes() []compare.Change {
	var compared *compare.Comparison
	if t.old.hasEnded() || t.new.hasEnded() {
		compared = compare.Pair(t.old.read(nothingShown), t.new.read(nothingShown))
	} else {
		compared = t.compare()
	}
	changes := compared.Changes(t.old.happenings(), t.new.happenings())
	if index := slices.IndexFunc(changes, func(change compare.Change) bool { return change.Property == compare.Use }); index >= 0 {
		return changes[:index+1]
	}
	return changes
}

// differs reports whether the builds show something else that is not noise.
func (t *twin) differs() bool {
	return slices.ContainsFunc(t.changes(), func(change compare.Change) bool {
		_, isLeft := t.v.ledger.noise.Sift(change)
		return isLeft && !change.IsLook && !t.sorter.constant[change.Place()]
	})
}

// unsuspected returns the changes that this string has not met, and that nothing explains.
func (t *twin) unsuspected(at instant, changes []compare.Change) []compare.Change {
	return slices.DeleteFunc(t.sorter.peek(moment{at, changes, t.typed}), func(change compare.Change) bool {
		return t.suspected[change.Place()] || t.plan.sought != nil && !sharesAny(change.Causes(t.typed), t.plan.sought)
	})
}

// lookUntilAlike gives a build that may only be late the time to catch up.
func (t *twin) lookUntilAlike(ctx context.Context, at instant) ([]compare.Change, error) {
	isFull := t.plan.waitsAt != nil && *t.plan.waitsAt == at
	if isFull {
		t.driver.timeout, t.suspected = cmp.Or(t.plan.spec.ActionNamed(t.driver.action), &spec.Action{}).Within, nil
		t.driver.timeout = max(t.driver.timeout, t.v.options.Timeout)
	}
	first, started := t.changes(), time.Now()
	changes := first
	for t.parted == "" && !t.isLone && len(t.unsuspected(at, changes)) > 0 && time.Since(started) < t.patience(isFull) {
		oldErr, newErr := t.both(func() error { return t.old.lookAgain(ctx) }, func() error { return t.new.lookAgain(ctx) })
		if err := cmp.Or(t.absorb(t.new, newErr), inOld(t.absorb(t.old, oldErr))); err != nil {
			return nil, err
		}
		changes = t.changes()
	}
	passing := slices.DeleteFunc(t.unsuspected(at, first), func(change compare.Change) bool { return atSpotOf(change, changes) != nil })
	switch {
	case !isFull || len(passing) == 0:
	case t.before != nil && !compare.Lasts(passing, t.before, t.new.view()):
		// One build showed something for a while, and the other never did.
		return first, nil
	default:
		t.waited = time.Since(started)
	}
	return changes, nil
}

// atSpotOf returns the change of the same widget and property among others, or nil.
func atSpotOf(change compare.Change, others []compare.Change) *compare.Change {
	if index := slices.IndexFunc(others, func(other compare.Change) bool { return other.Spot() == change.Spot() }); index >= 0 {
		return &others[index]
	}
	return nil
}

// withoutLone keeps, after an event that only the new build got, what differed before and any crash. If more differs now, the string ends.
func (t *twin) withoutLone(changes []compare.Change) []compare.Change {
	if !t.isLone {
		return changes
	}
	var earlier []compare.Change
	if last := len(t.moments) - 1; last >= 0 && t.moments[last].instant == t.reached {
		earlier = t.moments[last].changes
	}
	count := len(changes)
	changes = slices.DeleteFunc(slices.Clone(changes), func(change compare.Change) bool {
		before := atSpotOf(change, earlier)
		return change.Property != compare.Crash && (before == nil || before.Old != change.Old || before.New != change.New)
	})
	if t.isLone = false; len(changes) < count {
		t.parted = cmp.Or(t.parted, "its last event used a widget that only the new build has")
	}
	return changes
}

// noteShared warns of a crash that both builds have.
func (t *twin) noteShared() {
	for _, own := range t.new.happenings() {
		if own.Property == compare.Crash && t.plan.counted && slices.ContainsFunc(t.old.happenings(), own.IsLike) {
			t.v.Warn("both builds had this " + own.Detail)
		}
	}
}

// keep notes a moment for the review of the string.
func (t *twin) keep(seen moment, event spec.Event) *finding {
	// Each keeps two trees alive.
	const mostMoments = 500
	fresh := t.sorter.sort(seen)
	if len(seen.changes) > 0 && (len(fresh) > 0 || len(t.moments) < mostMoments || !t.plan.counted) {
		t.moments = append(t.moments, seen)
	}
	if len(t.moments) > 2*mostMoments {
		t.parted = cmp.Or(t.parted, "the builds have differed for too long")
	}
	if t.suspected == nil {
		t.suspected = map[string]bool{}
	}
	for _, change := range fresh {
		t.suspected[change.Place()] = true
	}
	fresh = slices.DeleteFunc(fresh, func(change compare.Change) bool { return !sharesAny(change.Causes(seen.typed), t.plan.sought) })
	if len(fresh) == 0 {
		return nil
	}
	return &finding{action: event.Action, checks: checksOf(fresh), changes: fresh, causes: t.plan.sought, firstRead: time.Now()}
}

func sharesAny(some, others []string) bool {
	return slices.ContainsFunc(some, func(one string) bool { return slices.Contains(others, one) })
}
