package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
	"github.com/guispec/guispec/verifier/tape"
)

// mostDifferences ends a run whose builds have too little in common for anyone to read on.
const mostDifferences = 60

// review takes the moments of a string that has ended to failures, and to what is known of noise.
type review struct {
	*Verifier
	walk  *walk
	title string
	// takes are the old build's runs of the string, where it is recorded.
	takes   []tape.Take
	moments []moment
}

// run looks into each moment with a fresh change, the earliest first. It returns the failures that the string has met.
func (r *review) run(ctx context.Context, shrink bool) (met []*Failure, err error) {
	r.moments = r.walk.twin.moments
	fresh, after := r.ledger.freshAt(r.moments)
	if len(fresh) > 0 && !r.ledger.isOver {
		// Most fresh changes are noise, and one more run of the whole string tells of them all.
		if err := r.runAgain(ctx, fresh); err != nil {
			return nil, err
		}
		fresh, after = r.ledger.freshAt(r.moments)
	}
	for ; len(fresh) > 0 && !r.ledger.isOver; fresh, after = r.ledger.freshAt(r.moments) {
		if err := r.investigate(ctx, fresh[0], shrink); err != nil {
			return after.met, err
		}
		if len(r.result.Failures) >= mostDifferences {
			r.Warn("the search ended early, since the builds differ in so many ways; accept or mend these to see the rest")
		}
		r.ledger.isOver = len(r.result.Failures) >= mostDifferences || r.Failed() && !r.options.KeepGoing
	}
	return after.met, nil
}

// forget takes changes out of the string's moment.
func (r *review) forget(at instant, changes ...compare.Change) {
	for index, seen := range r.moments {
		if seen.instant == at {
			r.moments[index].changes = slices.DeleteFunc(slices.Clone(seen.changes), func(own compare.Change) bool { return atSpotOf(own, changes) != nil })
		}
	}
}

// forgetWhileApart also drops the moments that follow, for as long as the builds stay apart after a slip that no run has repeated.
// That would otherwise be looked into after every later event, and be doubted often enough to be masked.
func (r *review) forgetWhileApart(slip moment) {
	fresh, _ := r.ledger.freshAt(r.moments)
	r.forget(slip.instant, slip.changes...)
	last := slip
	for _, seen := range fresh {
		if seen.events <= slip.events {
			continue
		}
		isLasting := last.events > slip.events || slices.ContainsFunc(slip.changes, func(own compare.Change) bool { return slices.ContainsFunc(seen.changes, own.IsBeside) })
		if seen.events > last.events+1 || !isLasting {
			break
		}
		r.forget(seen.instant, seen.changes...)
		last = seen
	}
	if last.events > slip.events {
		r.LeaveUntested(strconv.Quote(r.title), fmt.Sprintf("the builds were apart from event %d to %d, which began with what no other run showed", slip.events, last.events))
	}
}

// rerun runs events beside the old build, outside the search, up to an instant. The walk must be released.
// It ends at an event that neither build takes, since what follows would then be compared with another moment. It tries twice to get past that.
func (r *review) rerun(ctx context.Context, events []spec.Event, until instant, how plan) (*walk, error) {
	w, err := r.attempt(ctx, events, until, how)
	if err != nil || w.obstacle == "" || how.seed != 0 || how.level != 0 {
		return w, err
	}
	w.release()
	return r.attempt(ctx, events, until, how)
}

func (r *review) attempt(ctx context.Context, events []spec.Event, until instant, how plan) (*walk, error) {
	how.purpose, how.generated, how.patience.realClock = r.walk.plan.purpose, true, how.patience.realClock || r.onRealClock
	how.bounds = slices.ContainsFunc(events, spec.Event.IsBlind)
	if how.patience.second = briefly; how.waitsAt != nil {
		how.patience.second = untilTimeout
	}
	if r.takes != nil && how.take == nil {
		how.take = &r.takes[0]
	}
	r.progress(Confirming, until.events)
	w, err := r.launch(ctx, how)
	if err == nil {
		err = w.follow(ctx, gen.Fixed(events[:until.events]), func() bool { return w.obstacle != "" })
	}
	if err == nil && until.isLate && len(w.judge.events) == until.events {
		err = w.linger(ctx)
	}
	if errors.As(err, new(*forbidden)) || errors.As(err, new(*stray)) {
		err = nil
	}
	return w, err
}

// elsewhere is the plan of a run on builds that have nothing in common with the first but their code: their servers were prepared anew.
func (r *review) elsewhere(ctx context.Context) (how plan, err error) {
	if r.takes != nil {
		how.take = &r.takes[len(r.takes)-1]
	}
	if open := r.options.Diff.Again; open != nil && r.ledger.again == nil {
		var seat Seat
		if r.crew.aside(func() { seat, err = open(ctx) }); err != nil {
			return how, err
		}
		r.ledger.again = &spare{worker: *newWorker(seat, 0)}
	}
	how.spare = r.ledger.again
	return how, nil
}

func (r *review) runAgain(ctx context.Context, fresh []moment) error {
	how, err := r.elsewhere(ctx)
	if err != nil {
		return err
	}
	how.pictures = func(events int) bool {
		return slices.ContainsFunc(fresh, func(seen moment) bool { return seen.events == events && hasPixels(seen.changes) })
	}
	again, err := r.rerun(ctx, r.walk.judge.events, fresh[len(fresh)-1].instant, how)
	again.release()
	if err != nil {
		return err
	}
	for _, seen := range fresh {
		r.learn(changesAt(r.moments, seen.instant), seen.changes, changesAt(again.twin.moments, seen.instant))
	}
	doubted, stood := map[string]compare.Change{}, map[string]bool{}
	for _, seen := range fresh {
		for _, change := range seen.changes {
			raw := atSpotOf(change, changesAt(r.moments, seen.instant))
			_, isLeft := r.ledger.noise.Sift(*raw)
			if r.repeats(*raw, changesAt(again.twin.moments, seen.instant)) {
				stood[change.Place()] = true
			} else if r.forget(seen.instant, change); isLeft && again.twin.hasReached(seen.instant) {
				doubted[change.Place()] = *raw
			} else if isLeft {
				r.result.Comparison.noteUnrepeated(r.masker.Text(change.Message()))
			}
		}
	}
	for place, change := range doubted {
		if !stood[place] {
			r.doubt(change)
		}
	}
	return nil
}

func (t *twin) hasReached(at instant) bool {
	return t.reached.events > at.events || t.reached.events == at.events && (t.reached.isLate || !at.isLate)
}

func hasPixels(changes []compare.Change) bool {
	return slices.ContainsFunc(changes, func(change compare.Change) bool { return change.Property == compare.Pixels })
}

func changesAt(moments []moment, at instant) []compare.Change {
	if index := slices.IndexFunc(moments, func(seen moment) bool { return seen.instant == at }); index >= 0 {
		return moments[index].changes
	}
	return nil
}

// learn masks what differs, at the spots of some changes, between two runs of one moment.
func (r *review) learn(first, of, second []compare.Change) {
	for _, change := range of {
		if before, after := atSpotOf(change, first), atSpotOf(change, second); before != nil && after != nil {
			r.ledger.noise.Learn(*before, *after)
		}
	}
}

// repeats reports whether another run has the same change, once noise is masked in both.
func (r *review) repeats(raw compare.Change, others []compare.Change) bool {
	other := atSpotOf(raw, others)
	if other == nil {
		return false
	}
	first, isLeft := r.ledger.noise.Sift(raw)
	second, isLeftToo := r.ledger.noise.Sift(*other)
	return isLeft && isLeftToo && first.IsLike(second)
}

func (r *review) doubt(raw compare.Change) {
	if change, isLeft := r.ledger.noise.Sift(raw); isLeft {
		r.result.Comparison.noteUnrepeated(r.masker.Text(change.Message()))
		r.ledger.noise.Doubt(raw)
	}
}

// investigate shrinks the string for the first change of a moment, and reports all that is fresh at the end of the shortest.
// The change is then known, or is taken out of the moment.
func (r *review) investigate(ctx context.Context, seen moment, shrink bool) error {
	started, primary := time.Now(), seen.changes[0]
	found := r.walk.findingAt(seen.instant, seen.changes[:1])
	found.causes = primary.Causes(seen.typed)
	model := Failure{FoundAfter: found.after - len(r.walk.judge.events) + seen.events, Original: seen.events, Title: r.title}
	shortest := found
	if shrink && r.takes == nil && seen.events > 1 && found.start != nil {
		i := &investigation{Verifier: r.Verifier, failure: &Failure{Title: r.title}, budget: r.options.ShrinkTime}
		i.failure.adopt(found)
		err := i.shrink(ctx, patience{realClock: r.onRealClock, second: untilRest}, 1)
		if err = errors.Join(err, i.discard()); err != nil {
			return err
		}
		shortest, model.OutOfTime = i.failure.finding, i.failure.OutOfTime
	}
	c := &confirmation{review: r, events: shortest.events, at: instant{len(shortest.events), shortest.late}, model: model, started: started}
	c.isPictured = hasPixels(seen.changes)
	if shortest == found {
		c.moments = slices.DeleteFunc(slices.Clone(r.moments), func(own moment) bool { return own.events > seen.events || own.isLate && !seen.isLate })
	}
	err := c.run(ctx)
	if still, _ := r.ledger.freshAt(r.moments); err == nil && shortest != found && len(still) > 0 && still[0].instant == seen.instant && atSpotOf(primary, still[0].changes) != nil {
		// The short string showed it only by chance. The one that was found may still be real.
		return r.investigate(ctx, still[0], false)
	}
	if shortest == found {
		left, _ := r.ledger.freshAt(r.moments)
		r.forgetWhileApart(moment{seen.instant, changesAt(left, seen.instant), seen.typed})
	}
	return err
}
