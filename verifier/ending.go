package verifier

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// probe evaluates every guard on the last state. A search does so in choosing an
// event, so a replay must too if it is to repeat a guard that fails on the app's value.
func (w *walk) probe(ctx context.Context) error {
	if w.finding != nil || !w.guardsOnApp {
		return nil
	}
	return w.follow(ctx, func(state *spec.State) (spec.Event, error) {
		for _, action := range w.spec.Actions {
			open, err := state.Open(action)
			var events []spec.Event
			if open {
				events, err = state.Candidates(action, 50)
			}
			for index := 0; err == nil && index < len(events); index++ {
				_, err = state.Allows(events[index])
			}
			if appError := (*spec.AppError)(nil); errors.As(err, &appError) {
				return spec.Event{}, err
			}
		}
		return spec.Event{}, gen.ErrEnd
	}, nil)
}

// lingerTime is how far the clock moves after a string's last event.
const lingerTime = 5 * time.Second

// linger lets time pass at the end of a string, since an exception in a long timer would otherwise never show. Only crashes count.
func (w *walk) linger(ctx context.Context) error {
	if w.finding != nil || len(w.events) == 0 || !slices.Contains(w.device.Verbs(), "wait") {
		return nil
	}
	w.timeout = min(w.options.Timeout, 100*time.Millisecond)
	quiet, err := w.persist(ctx, "", 0, func() ([]spec.Check, bool, error) { return nil, true, w.wait(ctx, lingerTime) })
	if w.survives(ctx, err) {
		if err = w.resume(ctx, len(w.events), err); err == nil {
			err = w.linger(ctx)
		}
	} else if !quiet && err == nil {
		w.finding.late = true
		w.blame(&w.steps[len(w.steps)-1], nil)
	}
	w.markRecurred(&w.steps[len(w.steps)-1])
	return err
}

// wait lets the app's time pass, if it has a page left to pass in.
func (w *walk) wait(ctx context.Context, duration time.Duration) error {
	err := w.call(ctx, duration, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
		return w.device.Perform(ctx, mapper.Input{Verb: "wait", Duration: duration}, look)
	})
	if _, blocked := errors.AsType[*mapper.Obstacle](err); blocked {
		err = nil
	}
	return err
}
