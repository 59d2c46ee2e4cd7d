package verifier

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// deviceSlack is how long a device may take beyond the time that the app is given.
const deviceSlack = 90 * time.Second

var errNoAnswer = errors.New("the device does not answer")

// question is one call of a device.
type question func(context.Context, mapper.Look) (mapper.Observation, error)

// call gives a question its deadline, and takes in what the device observed.
func (d *driver) call(ctx context.Context, extra time.Duration, ask question) error {
	if spare := d.plan.spare; spare != nil && spare.isUnwanted {
		return errUnwanted
	}
	ctx, cancel := context.WithTimeoutCause(ctx, d.timeout+d.v.options.Startup+extra+deviceSlack, errNoAnswer)
	defer cancel()
	look := mapper.Look{Timeout: d.timeout, Bounds: d.plan.bounds || d.plan.spec.ReadsBounds() || d.v.Compares() && d.v.options.Diff.Looks && !isWeb(d.worker.Address)}
	var seen mapper.Observation
	var err error
	d.v.crew.aside(func() { seen, err = ask(ctx, look) })
	if err = d.blameBackend(ctx, err); err != nil {
		return err
	}
	d.downloads, d.passages = append(d.downloads, seen.Downloads...), append(d.passages, seen.Passages...)
	for _, number := range seen.Stubbed {
		d.v.coverage.stubbed[number] = true
	}
	if seen.Tree != nil {
		d.tree, d.site.shown = seen.Tree, seen.Tree
		d.v.sightings.See(seen.Tree)
	}
	if d.wasFenced = d.wasFenced || seen.Fenced; d.v.Compares() {
		d.suffered, d.received = append(d.suffered, d.sieve.sift(seen)...), append(d.received, seen.Downloads...)
	} else {
		d.crashes = append(d.crashes, d.sieve.sift(seen)...)
	}
	return nil
}

// tell is call for a request that observes nothing.
func (d *driver) tell(ctx context.Context, request func(context.Context) error) error {
	return d.call(ctx, 0, func(ctx context.Context, _ mapper.Look) (mapper.Observation, error) {
		return mapper.Observation{}, request(ctx)
	})
}

// look lets the app settle with no input. With outlast, it also waits for the long timers that the event has set.
func (d *driver) look(ctx context.Context, outlast bool) error {
	return d.call(ctx, mapper.OutlastTime, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
		if look.Outlast = outlast; outlast {
			look.Timeout += mapper.OutlastTime
		}
		return d.worker.Device.Observe(ctx, look)
	})
}

func (d *driver) lookAgain(ctx context.Context) error {
	return d.call(ctx, 0, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
		look.Again = true
		return d.worker.Device.Observe(ctx, look)
	})
}

// attempt tries something on the latest tree. It returns the checks that failed, and whether that is final.
type attempt func() (failed []spec.Check, final bool, err error)

// persist repeats an attempt on fresh snapshots for as long as the plan's patience allows.
// If checks still fail then, or the app has crashed, the error is a *finding.
func (d *driver) persist(ctx context.Context, try attempt) error {
	// A walk may be resumed long after its look, so the time that counts is when that look began.
	var firstRead, lookedAt time.Time
	for looks := 0; ; looks++ {
		failed, final, err := d.attempt(try)
		if err == nil && failed == nil && d.crashes == nil {
			if looks > 0 {
				d.v.lateness = max(d.v.lateness, time.Since(firstRead))
			}
			return nil
		}
		if looks == 0 {
			firstRead = time.Now()
			lookedAt = firstRead
		}
		found := &finding{action: d.action, checks: failed, crashes: d.crashes, firstRead: firstRead}
		if err == nil && !final && !d.isImpatient && d.crashes == nil && d.plan.patience.allows(found, lookedAt.Sub(firstRead), looks, d.timeout, d.v.lateness) {
			// What is still wrong after so many looks is likely a failure, and the rest of the wait is free time.
			const likelyFailure = 10
			if looks == likelyFailure && d.plan.counted {
				d.noteWrites()
				d.v.wakeSpare(ctx)
			}
			lookedAt = time.Now()
			if err = d.lookAgain(ctx); err == nil {
				continue
			}
		}
		if crash, isCrash := errors.AsType[*mapper.Crash](err); isCrash {
			found.checks, found.crashes = nil, append([]*mapper.Crash{crash}, d.crashes...)
		} else if err != nil {
			return err
		}
		return found
	}
}

// attempt makes a failed check of a value that the spec cannot use. After a crash it tries nothing.
func (d *driver) attempt(try attempt) (failed []spec.Check, final bool, err error) {
	if d.crashes == nil {
		failed, final, err = try()
	}
	err = cmp.Or(d.v.sightings.Problem(), err)
	if appError, isAppError := errors.AsType[*spec.AppError](err); isAppError {
		return []spec.Check{appError.Check()}, final, nil
	}
	return failed, final, err
}

// once is persist for work that is not repeated, and that can fail only by a crash.
func (d *driver) once(ctx context.Context, work func() error) error {
	return d.persist(ctx, func() ([]spec.Check, bool, error) { return nil, true, work() })
}
