package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/tape"
)

// openBuilds starts the devices of both builds, or of the one that runs, and says in the options how they are compared.
func (j *Job) openBuilds(ctx context.Context, options *verifier.Options) (err error) {
	d := j.diff
	if d.Record != "" {
		if d.recording, err = tape.Create(d.Record); err != nil {
			return verifier.Wrong(err)
		}
	}
	inTurns := d.old != nil && j.sharesWith(d.old)
	if !inTurns {
		err = j.openViewport(ctx)
		if inTurns = d.old != nil && target.IsShared(err) && j.Settings.Workers == 1; inTurns {
			err = errors.Join(j.closeTargets(), d.old.closeTargets())
		}
	}
	if inTurns && err == nil {
		if err = j.recordOld(ctx); err == nil {
			err = j.openViewport(ctx)
		}
	}
	if err != nil {
		return err
	}
	looks := d.Looks
	if recorded := d.recording; looks && recorded != nil && d.Record == "" {
		// The next version of a browser draws some things in another way.
		before, now := strings.SplitN(recorded.Device, ".", 2)[0], strings.SplitN(j.targets[0].Device.Name(), ".", 2)[0]
		if looks = recorded.Looks && before == now; recorded.Looks && !looks {
			d.warnings = append(d.warnings, fmt.Sprintf("looks are not compared, since the old build was recorded with %s, and this is %s", before, now))
		}
	}
	options.Diff = &verifier.Diffing{Looks: looks, Viewport: d.viewports[0], Accepted: d.accepted.briefs, Again: j.again(), Recording: d.recording, IsTaping: d.Record != ""}
	return nil
}

// sharesWith reports whether two builds would disturb each other if they ran at once.
func (j *Job) sharesWith(other *Job) bool {
	own, ownErr := j.seat(0)
	theirs, theirErr := other.seat(0)
	theirs.worker = -1
	return ownErr == nil && theirErr == nil && j.conflict(own, theirs) != nil
}

// openViewport starts every worker's devices at the viewport in hand.
func (j *Job) openViewport(ctx context.Context) error {
	d := j.diff
	tune := func(build *Job, options *mapper.Options) {
		if viewport := d.viewports[d.at]; viewport != "" {
			_ = options.SetViewport(viewport) // The flag has taken it, and a wrong one in a recording leaves the usual size.
		}
		options.Looks, options.Coverage, options.Listeners = d.Looks, d.Explores && build == j, d.Explores
		options.Downloads = options.Downloads || len(build.Spec.AppNames()) < 2 && target.TellsDownloads(build.address().Address, *options)
	}
	j.tune = func(options *mapper.Options) { tune(j, options) }
	if d.old == nil {
		return j.openTargets(ctx)
	}
	d.old.tune, d.old.Settings.Workers = func(options *mapper.Options) { tune(d.old, options) }, j.Settings.Workers
	var oldErr, newErr error
	var both sync.WaitGroup
	both.Go(func() { oldErr = d.old.openTargets(ctx) })
	// A spec's first steps may build the app beside it, which two must not do at once.
	if j.Spec.Serves() {
		both.Wait()
	}
	if !j.Spec.Serves() || oldErr == nil {
		newErr = j.openTargets(ctx)
	}
	if both.Wait(); oldErr != nil {
		return cmp.Or(newErr, fmt.Errorf("the old build: %w", oldErr))
	}
	if d.oldLabel = d.old.targets[0].Label; isSpec(d.Old) {
		d.oldLabel = d.Old
	}
	return newErr
}

// oldSeat is the seat of one of the old build's targets.
func (j *Job) oldSeat(open *target.Target) *verifier.Seat {
	own := open.Seat()
	own.Spec = j.Spec
	return &own
}

// again returns what opens the builds once more, on servers of their own, or nil where there are none or there cannot be two.
func (j *Job) again() func(context.Context) (verifier.Seat, error) {
	if j.targets[0].Backend == nil || j.sharesWith(j) {
		return nil
	}
	return func(ctx context.Context) (verifier.Seat, error) {
		opened, err := j.openAnother(ctx)
		if err != nil {
			return verifier.Seat{}, err
		}
		own := opened.Seat()
		if old := j.diff.old; old != nil {
			if opened, err = old.openAnother(ctx); err != nil {
				return own, fmt.Errorf("the old build: %w", err)
			}
			own.Old = old.oldSeat(opened)
		}
		return own, nil
	}
}

// openAnother opens a target like the first worker's, which the job closes.
func (j *Job) openAnother(ctx context.Context) (*target.Target, error) {
	own, err := j.seat(0)
	if err != nil {
		return nil, err
	}
	own.options.Coverage, own.options.Listeners = false, false
	prepared, err := j.prepare(ctx, own)
	if err != nil {
		return nil, err
	}
	j.targets = append(j.targets, &target.Target{Backend: prepared})
	opened, err := j.openOn(ctx, prepared, own)
	if err == nil {
		j.targets[len(j.targets)-1] = opened
	}
	return opened, err
}

// nextViewport closes the builds, and opens them at the next viewport.
func (j *Job) nextViewport(ctx context.Context) error {
	d := j.diff
	err := j.closeTargets()
	if d.at++; d.old != nil {
		err = cmp.Or(err, d.old.closeTargets())
	}
	if err == nil {
		err = j.openViewport(ctx)
	}
	if err != nil {
		return err
	}
	return j.Verifier.Reseat(j.seats(), d.viewports[d.at])
}
