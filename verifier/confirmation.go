package verifier

import (
	"context"
	"slices"
	"time"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
)

// confirmation runs one string again in every way that could explain a difference at its end, and reports what none does.
type confirmation struct {
	*review
	events []spec.Event
	at     instant
	// model has what the failures share.
	model   Failure
	started time.Time
	// isPictured says that pixels are compared at the end.
	isPictured bool
	// moments are those of a first run, if there has been one. standing are the changes of its last that every run since has repeated.
	moments  []moment
	standing []compare.Change
	replays  int
}

// replay returns the changes at the string's end, and whether it got there.
func (c *confirmation) replay(ctx context.Context, how plan) (*twin, error) {
	w, err := c.hold(ctx, how)
	w.release()
	return w.twin, err
}

// hold is replay for a walk that must be released.
func (c *confirmation) hold(ctx context.Context, how plan) (*walk, error) {
	how.pictures = func(events int) bool { return c.isPictured && events == c.at.events }
	return c.rerun(ctx, c.events, c.at, how)
}

func (c *confirmation) run(ctx context.Context) error {
	if c.moments == nil {
		first, err := c.replay(ctx, plan{})
		if err != nil {
			return err
		}
		c.moments, c.replays = first.moments, 1
	}
	fresh, _ := c.ledger.freshAt(c.moments)
	for _, change := range changesAt(fresh, c.at) {
		c.standing = append(c.standing, *atSpotOf(change, changesAt(c.moments, c.at)))
	}
	elsewhere, err := c.elsewhere(ctx)
	elsewhere.order = oldFirst
	for index, how := range []plan{elsewhere, {pairing: pairing{order: newFirst}}} {
		if err == nil && len(c.standing) > 0 {
			err = c.tryOtherChance(ctx, how, uint32(index+1))
		}
	}
	if err == nil && len(c.standing) > 0 {
		err = c.tryPatiently(ctx)
	}
	if err != nil || len(c.standing) == 0 {
		return err
	}
	last, err := c.hold(ctx, plan{})
	defer last.release()
	if err != nil {
		return err
	}
	c.narrow(last.twin)
	return c.report(ctx, last)
}

// narrow keeps the changes that a run has repeated.
func (c *confirmation) narrow(again *twin) {
	c.replays++
	changes := changesAt(again.moments, c.at)
	c.learn(c.standing, c.standing, changes)
	c.standing = slices.DeleteFunc(c.standing, func(change compare.Change) bool {
		isRepeated := c.repeats(change, changes)
		if !isRepeated && again.waited == 0 && again.hasReached(c.at) {
			c.doubt(change)
		}
		return !isRepeated
	})
}

// tryPatiently runs on the real clock, and gives each build the full timeout.
func (c *confirmation) tryPatiently(ctx context.Context) error {
	again, err := c.replay(ctx, plan{patience: careful, pairing: pairing{waitsAt: &c.at}})
	if err == nil {
		c.lateness = max(c.lateness, again.waited)
		c.narrow(again)
	}
	return err
}

// tryOtherChance runs with other random numbers. A difference that goes with them may only be that one build draws
// more of them than the other, and is one if it also shows where all numbers are alike.
func (c *confirmation) tryOtherChance(ctx context.Context, how plan, seed uint32) error {
	other := how
	other.seed, other.isToday = seed, true
	again, err := c.replay(ctx, other)
	if err != nil {
		return err
	}
	varying := slices.DeleteFunc(slices.Clone(c.standing), func(change compare.Change) bool { return c.repeats(change, changesAt(again.moments, c.at)) })
	// A recording has only the numbers and the day that it was made with, so there all that goes with them is noise.
	if len(varying) == 0 || c.takes != nil && again.hasReached(c.at) {
		c.narrow(again)
		return nil
	}
	if again, err = c.replay(ctx, how); err != nil {
		return err
	}
	c.narrow(again)
	varying = slices.DeleteFunc(varying, func(change compare.Change) bool { return atSpotOf(change, c.standing) == nil })
	isDecided := false
	for _, level := range []float64{0.9, 0.5, 0.1} {
		if len(varying) == 0 || c.takes != nil {
			return nil
		}
		if again, err = c.replay(ctx, plan{pairing: pairing{level: level}}); err != nil {
			return err
		}
		isDecided = isDecided || again.hasReached(c.at)
		varying = slices.DeleteFunc(varying, func(change compare.Change) bool {
			return slices.ContainsFunc(again.moments, func(seen moment) bool {
				return slices.ContainsFunc(seen.changes, func(own compare.Change) bool {
					_, isLeft := c.ledger.noise.Sift(own)
					return isLeft && own.Spot() == change.Spot() && !own.IsSlight()
				})
			})
		})
	}
	for _, change := range varying {
		if isDecided {
			c.ledger.noise.Random(change)
			c.standing = slices.DeleteFunc(c.standing, func(own compare.Change) bool { return own.Spot() == change.Spot() })
		}
	}
	return nil
}
