package verifier

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// launch starts a string: reset, a clean app, setup, ready, and the first snapshot.
// The walk that it returns has a finding if the app failed on the way, and must be released.
func (v *Verifier) launch(ctx context.Context, how manner) (*walk, error) {
	w := &walk{Verifier: v, worker: v.acquire(), manner: how, spec: cmp.Or(how.draft, v.spec), hurried: !how.realClock, timeout: v.options.Timeout, setters: map[string]setter{}}
	if how.raw {
		w.spec = v.spec.Bare()
	}
	w.watch = w.spec.NewWatch()
	environment := spec.Environment{Unique: "u" + strings.ToLower(rand.Text()[:9]), Worker: w.number, Locale: v.options.Locale}
	if how.draft == nil {
		environment.Sightings = v.sightings
	}
	w.model = w.spec.NewModel(environment)
	clock, hasClock := w.device.(mapper.Clock)
	w.realClock = how.realClock || v.slowStart
	if hasClock {
		clock.SkipTime(!w.realClock)
	}
	record := &stepRecord{started: now()}
	err := w.start(ctx, record)
	if errors.Is(err, errNotInHaste) {
		// What it waits for may be outside the page's clock, or may have been given up on by a timer that was skipped.
		v.slowStart = true
		w.release()
		return v.launch(ctx, how)
	}
	if w.survives(ctx, err) {
		how.losses = w.losses
		return v.launch(ctx, how)
	}
	w.lost = false
	if hasClock && err == nil {
		w.realClock = how.realClock
		clock.SkipTime(!how.realClock)
	}
	w.first = w.state
	return w, w.record(ctx, record, err)
}

// Snapshot starts the app as a string would, and returns its first snapshot with every widget's bounds.
func (v *Verifier) Snapshot(ctx context.Context) (*snapshot.Tree, error) {
	w, err := v.look(ctx)
	w.release()
	return w.tree, err
}

// look starts the app to be looked at. The walk must be released.
func (v *Verifier) look(ctx context.Context) (*walk, error) {
	w, err := v.launch(ctx, manner{realClock: v.onRealClock, tolerant: true})
	if errors.Is(err, spec.ErrStartScreen) {
		err = nil // The snapshot is how the screens' selectors get mended.
	}
	if err == nil && w.finding != nil && len(w.finding.crashes) > 0 {
		err = fmt.Errorf("the app failed as it started: %w", w.finding.crashes[0])
	}
	if err == nil {
		err = w.call(ctx, 0, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
			look.Bounds = true
			return w.device.Observe(ctx, look)
		})
	}
	return w, err
}

func (w *walk) start(ctx context.Context, record *stepRecord) error {
	if err := w.reset(ctx); err != nil {
		return err
	}
	if preparer, prepares := w.device.(mapper.Preparer); prepares {
		var err error
		w.aside(func() { err = preparer.Prepare(ctx) })
		if err != nil {
			return err
		}
	}
	loaded, err := w.persist(ctx, "", 0, func() ([]spec.Check, bool, error) {
		return nil, true, w.call(ctx, w.options.Startup, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
			if err := w.device.Start(ctx); err != nil {
				return mapper.Observation{}, err
			}
			return w.device.Observe(ctx, look)
		})
	})
	if !loaded {
		return err
	}
	if err := w.setUp(ctx, record); err != nil || w.finding != nil {
		return err
	}
	if err := w.await(ctx, "the app is not ready", func() (string, error) { return w.model.Ready(w.tree) }); err != nil || w.finding != nil {
		return err
	}
	if keeper, keeps := w.device.(mapper.Keeper); keeps && w.spec.SetupOnce && !w.loggedIn {
		err := w.call(ctx, 0, func(ctx context.Context, _ mapper.Look) (mapper.Observation, error) {
			return mapper.Observation{}, keeper.Keep(ctx)
		})
		w.loggedIn = err == nil
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	w.began, w.home = w.tree, w.tree.URL
	if w.raw || w.draft != nil {
		if err := w.confine(ctx); err != nil {
			return err
		}
	}
	if err := w.awaitStartScreen(ctx); err != nil || w.finding != nil {
		return err
	}
	_, err = w.persist(ctx, "", w.timeout, func() (_ []spec.Check, _ bool, err error) {
		w.state, record.checks, err = w.model.Start(w.tree)
		record.next = w.state
		return failures(record.checks), false, err
	})
	return err
}

// awaitStartScreen gives an app that shows no screen, or two while one fades, the time that any outcome has. Model.Start reports what remains.
func (w *walk) awaitStartScreen(ctx context.Context) error {
	_, err := w.persist(ctx, "", 0, func() (_ []spec.Check, _ bool, err error) {
		for started := time.Now(); err == nil && w.result.Screens != nil && len(w.crashes) == 0 && time.Since(started) < w.timeout; err = w.lookAgain(ctx) {
			if _, _, problem := w.model.Start(w.tree); !errors.Is(problem, spec.ErrStartScreen) {
				break
			}
		}
		return nil, true, err
	})
	return err
}

func (w *walk) reset(ctx context.Context) error {
	resets, err := w.model.Resets()
	if err != nil {
		return err
	}
	for _, reset := range resets {
		if w.resetBy == nil {
			return fmt.Errorf("%s: this run has no way to reset", reset.Place)
		}
		w.aside(func() { err = w.resetBy(ctx, reset) })
		if err != nil {
			return fmt.Errorf("the reset at %s failed: %w", reset.Place, err)
		}
	}
	return nil
}

func (w *walk) setUp(ctx context.Context, record *stepRecord) error {
	for index := 0; index < w.spec.SetupLength() && !w.loggedIn; index++ {
		var input spec.Input
		err := w.await(ctx, "setup failed", func() (missing string, err error) {
			if input, err = w.model.SetupInput(index, w.tree); err != nil {
				return "", err
			}
			failed, final, err := w.perform(ctx, input)()
			if len(failed) == 0 {
				return "", err
			}
			missing = fmt.Sprintf("%s (%s)", failed[0].Message(), input.Place)
			if final {
				return "", errors.New("setup failed: " + missing)
			}
			return missing, nil
		})
		record.inputs = append(record.inputs, input)
		if err != nil || w.finding != nil {
			return err
		}
		record.done++
	}
	return nil
}

// errNotInHaste says that the app did not start on the skipped clock.
var errNotInHaste = errors.New("the app did not start on the skipped clock")

// startupStride is how far the clock is skipped between two looks at an app that is starting.
const startupStride = 250 * time.Millisecond

// await lets the app's time pass until nothing is missing. An app that does not get
// there cannot be tested, which is an error of the run; one that crashes has failed.
func (w *walk) await(ctx context.Context, what string, missing func() (string, error)) error {
	started := time.Now()
	_, err := w.persist(ctx, "", 0, func() ([]spec.Check, bool, error) {
		for skipped := time.Duration(0); len(w.crashes) == 0; skipped += startupStride {
			reason, err := missing()
			if appError := (*spec.AppError)(nil); errors.As(err, &appError) {
				reason, err = appError.Message, nil
			}
			switch {
			case err != nil || reason == "":
				return nil, true, err
			case w.realClock && time.Since(started) > w.options.Startup:
				return nil, true, unready{fmt.Errorf("%s after %s: %s", what, w.options.Startup, reason)}
			case !w.realClock && skipped >= w.options.Startup:
				return nil, true, errNotInHaste
			case !w.realClock:
				err = w.wait(ctx, startupStride)
			default:
				err = w.lookAgain(ctx)
			}
			if err != nil {
				return nil, true, err
			}
		}
		return nil, true, nil
	})
	return err
}
