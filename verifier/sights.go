package verifier

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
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
	// pictured holds the numbers of events after which pixels were compared.
	pictured []int
	sorter   *sorter
	// suspected holds the places of the changes that nothing has explained so far.
	suspected map[string]bool
	// waited is how long the slower build took to catch up where it had the full timeout, if it did.
	waited time.Duration
	frames []tape.Frame
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// observe compares the builds after a turn. That takes the place of the spec's verdict.
func (t *twin) observe(ctx context.Context, done *turn) (err error) {
	if done.cause != nil {
		return nil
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

// changes are those that show now. Of a build that has ended, only that counts.
func (t *twin) changes() []compare.Change {
	compared := t.compare()
	if t.old.hasEnded() || t.new.hasEnded() {
		compared = compare.Pair(t.old.read(nothingShown), t.new.read(nothingShown))
	}
	return compared.Changes(t.old.happenings(), t.new.happenings())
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

// portrait is a picture of each build, with the comparison of what they show.
type portrait struct {
	*compare.Comparison
	changes  []compare.Change
	shots    [2]mapper.Screenshot
	old, new compare.Picture
}

// portray pictures both builds, each with its widget in view if that is not nil. It returns nil if one cannot be pictured.
func (t *twin) portray(ctx context.Context, inOld, inNew *snapshot.Node) (*portrait, error) {
	p := &portrait{}
	oldErr, newErr := t.both(func() (err error) {
		p.shots[0], err = t.old.shoot(ctx, inOld)
		return err
	}, func() (err error) {
		p.shots[1], err = t.new.shoot(ctx, inNew)
		return err
	})
	if IsInputError(oldErr) {
		return nil, oldErr
	} else if oldErr != nil || newErr != nil {
		return nil, context.Cause(ctx)
	}
	p.Comparison = compare.Pair(t.old.read(p.shots[0].Tree), t.new.read(p.shots[1].Tree))
	p.old, p.new = compare.NewPicture(p.shots[0].Image, p.shots[0].Scale), compare.NewPicture(p.shots[1].Image, p.shots[1].Scale)
	p.changes = slices.Concat(p.Changes(t.old.happenings(), t.new.happenings()), p.Pixels(p.old, p.new))
	return p, nil
}

// addPixels compares them on a new screen. It also does where boxes or styles have newly come to differ, and dismisses those that nobody could see.
func (t *twin) addPixels(ctx context.Context, at instant, event spec.Event, changes []compare.Change) ([]compare.Change, error) {
	if !t.v.options.Diff.Looks {
		return changes, nil
	}
	looks := slices.DeleteFunc(t.unsuspected(at, changes), func(change compare.Change) bool { return !change.IsLook })
	isDue := t.plan.pictures != nil && t.plan.pictures(at.events) && (!at.isLate || t.plan.waitsAt != nil || t.plan.sought != nil)
	if t.plan.counted && !at.isLate {
		isDue = t.v.ledger.screens.IsNew(t.new.view(), event.String(), t.driver.area().Dy()) || isDue
	}
	if !isDue && (len(looks) == 0 || !t.plan.counted) {
		return changes, nil
	}
	shown, err := t.portray(ctx, nil, nil)
	if shown == nil {
		return changes, err
	}
	for _, change := range looks {
		if again := atSpotOf(change, shown.changes); again != nil {
			if shows, isKnown := shown.Shows(*again, shown.old, shown.new); isKnown && !shows {
				t.v.ledger.noise.Dismiss(change)
			}
		}
	}
	if !isDue {
		return changes, nil
	}
	t.pictured = append(t.pictured, at.events)
	if t.plan.counted {
		t.v.result.Comparison.Pictured++
	}
	return append(slices.Clip(changes), slices.DeleteFunc(shown.changes, func(change compare.Change) bool { return change.Property != compare.Pixels })...), nil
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

// tape keeps what the only build shows.
func (t *twin) tape(ctx context.Context, at instant) (err error) {
	frame := tape.Frame{IsLate: at.isLate, Happenings: t.new.happenings()}
	if t.reached = at; !t.new.hasEnded() {
		frame.Tree = t.v.masker.Tree(t.driver.tree)
		if shot, unpictured := t.new.shoot(ctx, nil); unpictured == nil {
			frame.Pictured, frame.Scale = t.v.masker.Tree(shot.Tree), shot.Scale
			frame.Picture, err = t.v.options.Diff.Recording.AddPicture(shot.Image)
		}
	}
	t.frames = append(t.frames, frame)
	return err
}
