package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// start takes the app from its reset to where it is ready.
func (d *driver) start(ctx context.Context, model *spec.Model, t *turn) error {
	// Whatever ended the session may live on in a running server, though its data is put back.
	wasSignedOut := d.worker.signIns != d.v.signIns
	if wasSignedOut {
		d.worker.signIns = d.v.signIns
		d.worker.signOut()
	}
	err := d.attemptStart(ctx, model, t, wasSignedOut && d.v.spec.Restores())
	if errors.Is(err, errNotHome) {
		err = d.recoverHome(ctx, model, t)
	}
	isUnwritten := d.plan.purpose.isRaw() || d.plan.purpose == rehearsing
	if isUnwritten {
		err = d.startSignedIn(ctx, model, t, err)
	}
	if err != nil {
		return d.withLog(err)
	}
	d.site.began = d.tree
	if isUnwritten {
		return d.confine(ctx)
	}
	return nil
}

func (d *driver) attemptStart(ctx context.Context, model *spec.Model, t *turn, restart bool) (err error) {
	// The last string's page goes first, since it could still write to the server.
	if preparer, prepares := d.worker.Device.(mapper.Preparer); prepares {
		d.v.crew.aside(func() { err = preparer.Prepare(ctx) })
	}
	if err == nil {
		err = d.reset(ctx, model, restart)
	}
	if err != nil {
		return err
	}
	if d.worker.loggedIn {
		return d.startKept(ctx, model)
	}
	if err := d.load(ctx); err != nil {
		return err
	}
	if d.worker.Backend != nil {
		d.worker.gate = controlsOf(d.tree)
	}
	if err := d.setUp(ctx, model, t); err != nil {
		return err
	}
	if err = d.finishSetup(ctx, model); errors.Is(err, errNotKept) {
		return d.attemptStart(ctx, model, t, restart)
	}
	return err
}

func (d *driver) awaitReady(ctx context.Context, model *spec.Model) error {
	return d.await(ctx, "the app is not ready", func() (string, error) {
		missing, err := model.Ready(d.tree)
		if missing != "" && d.isReadyAnyway != nil && d.isReadyAnyway() {
			return "", nil
		}
		return missing, err
	})
}

// reset carries out the lines in their order. The backend's all happen at once: at the restart, or else at the first of them.
func (d *driver) reset(ctx context.Context, model *spec.Model, restart bool) error {
	resets, err := model.Resets()
	if err != nil {
		return err
	}
	turn := slices.IndexFunc(resets, func(line spec.Reset) bool { return line.Restart })
	// What the lines above it do may break even a server that is new.
	restart = restart || turn > 0 && slices.ContainsFunc(resets[:turn], func(line spec.Reset) bool { return !line.IsBackends() })
	if turn < 0 {
		turn = max(slices.IndexFunc(resets, spec.Reset.IsBackends), 0)
	}
	if err := d.revive(ctx, turn > 0); err != nil {
		return err
	}
	if err := d.resetEach(ctx, resets[:turn]); err != nil {
		return err
	}
	if err := d.restore(ctx, restart); err != nil {
		return err
	}
	return d.resetEach(ctx, resets[turn:])
}

func (d *driver) resetEach(ctx context.Context, resets []spec.Reset) (err error) {
	for _, reset := range resets {
		if reset.IsBackends() && d.worker.Backend == nil || !reset.IsBackends() && d.worker.Reset == nil {
			return fmt.Errorf("%s: this run has no way to reset", reset.Place)
		}
		if !reset.IsBackends() {
			d.v.crew.aside(func() { err = d.worker.Reset(ctx, reset) })
		}
		if err != nil {
			return fmt.Errorf("the reset at %s failed: %w", reset.Place, err)
		}
	}
	return nil
}

func (d *driver) load(ctx context.Context) error {
	device := d.worker.Device
	return d.once(ctx, func() error {
		return d.call(ctx, d.v.options.Startup, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
			d.steady(ctx, true)
			if err := device.Start(ctx); err != nil {
				return mapper.Observation{}, err
			}
			return device.Observe(ctx, look)
		})
	})
}

func (d *driver) setUp(ctx context.Context, model *spec.Model, t *turn) error {
	for index := range d.plan.spec.SetupLength() {
		var input spec.Input
		err := d.await(ctx, "setup failed", func() (missing string, err error) {
			var applies bool
			if input, applies, err = model.SetupInput(index, d.tree); err != nil || !applies {
				return "", err
			}
			failed, final, err := d.perform(ctx, input, t)()
			if failed == nil {
				return "", err
			}
			missing = fmt.Sprintf("%s (%s)", failed[0].Message(), input.Place)
			if final {
				return "", errors.New("setup failed: " + missing)
			}
			return missing, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// errNotInHaste says that the app did not start on the skipped clock.
var errNotInHaste = errors.New("the app did not start on the skipped clock")

// unready is an app that did not get through its setup, or did not become ready.
type unready struct{ error }

func isUnready(err error) bool { return errors.As(err, new(unready)) || errors.Is(err, errNotInHaste) }

// await lets the app's time pass until nothing is missing. An app that does not get
// there cannot be tested, which is an error of the run; one that crashes has failed.
func (d *driver) await(ctx context.Context, what string, missing func() (string, error)) error {
	// stride is how far the clock is skipped between two looks.
	const stride = 250 * time.Millisecond
	started, startup := time.Now(), d.v.options.Startup
	return d.once(ctx, func() error {
		for skipped := time.Duration(0); d.crashes == nil; skipped += stride {
			reason, err := missing()
			if appError, isAppError := errors.AsType[*spec.AppError](err); isAppError {
				reason, err = appError.Message, nil
			}
			switch {
			case err != nil || reason == "":
				return err
			case !d.skipping && time.Since(started) > startup:
				return unready{fmt.Errorf("%s after %s: %s%s", what, startup, reason, d.alerts())}
			case d.skipping && skipped >= startup:
				return errNotInHaste
			case d.skipping:
				err = d.wait(ctx, stride)
			default:
				err = d.lookAgain(ctx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// alerts ends a message with what the app itself says is wrong, such as the password.
func (d *driver) alerts() (said string) {
	for _, part := range d.tree.Parts() {
		for _, widget := range part.Tree.Widgets() {
			if widget.Role == "alert" && widget.States.Has(snapshot.Visible) && widget.Text() != "" {
				said += "; the app says " + clip(strconv.Quote(d.v.masker.Text(widget.Text())), 200)
			}
		}
	}
	return said
}

// confine keeps the app, which has started, from going to another site.
func (d *driver) confine(ctx context.Context) error {
	if err := d.site.checkStart(); err != nil {
		return &InputError{err}
	}
	fence, hasFence := d.worker.Device.(mapper.Fence)
	if !hasFence {
		return nil
	}
	return d.tell(ctx, func(ctx context.Context) error { return fence.Confine(ctx, d.site.began.URL) })
}
