package job

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"

	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// seat is what the spec and the flags give one worker.
type seat struct {
	apps    []spec.App
	options mapper.Options
	resets  []spec.Reset
}

func (j *Job) seat(worker int) (seat, error) {
	model := j.Spec.NewModel(spec.Environment{Worker: worker})
	apps, err := j.apps(model)
	own := seat{apps: apps, options: j.Settings.Device}
	if err != nil || j.Settings.Workers == 1 {
		return own, err
	}
	settings, err := j.flags.ForWorker(j.Spec, worker)
	if err == nil {
		own.options = settings.Device
		own.resets, err = model.Resets()
	}
	return own, err
}

// clears names what a reset acts on, so that two workers' resets can be told apart.
func (s seat) clears(reset spec.Reset) string {
	if app, err := url.Parse(s.apps[0].Address); err == nil && reset.Command == nil {
		if address, err := app.Parse(reset.URL); err == nil && app.Host != "" {
			return address.String()
		}
	}
	return fmt.Sprintf("%q %q", reset.URL, reset.Command)
}

// conflict reports why two workers cannot run side by side.
func (j *Job) conflict(a, b seat) error {
	for index, reset := range a.resets {
		if a.clears(reset) == b.clears(b.resets[index]) {
			return j.Spec.Problem(reset.Place, "several workers would share the state that this reset clears, and raise false alarms; give each its own with worker(), or run with one worker")
		}
	}
	if a.options.Attach != "" && a.options.Attach == b.options.Attach {
		return verifier.Wrongf("several workers cannot attach to one browser; run with one worker")
	}
	return nil
}

// openTargets starts every worker's device. Those that started are the job's to close, also after an error.
func (j *Job) openTargets(ctx context.Context) error {
	var seats []seat
	for worker := range j.Settings.Workers {
		own, err := j.seat(worker)
		for _, other := range seats {
			if err == nil {
				err = j.conflict(other, own)
			}
		}
		if err != nil {
			return err
		}
		seats = append(seats, own)
	}
	j.targets = make([]*target.Target, len(seats))
	opening, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var all sync.WaitGroup
	for worker, own := range seats {
		all.Go(func() {
			var err error
			if j.targets[worker], err = j.open(opening, own); err != nil {
				cancel(err)
			}
		})
	}
	all.Wait()
	return context.Cause(opening)
}

// spare returns what opens a second browser on the first one's app, or nil where the user would meet that browser, or has workers for it.
func (j *Job) spare() func(context.Context) (mapper.Device, error) {
	options, address := j.Settings.Device, j.targets[0].Address()
	if len(j.targets) > 1 || len(j.Spec.AppNames()) > 1 || address == "" || options.Headed || options.Attach != "" || options.Server != "" {
		return nil
	}
	return func(ctx context.Context) (mapper.Device, error) {
		opened, err := j.open(ctx, seat{apps: []spec.App{{Address: address}}, options: options})
		if err != nil {
			return nil, err
		}
		j.targets = append(j.targets, opened)
		return opened.Device, nil
	}
}

func (j *Job) closeTargets() error {
	errs := make([]error, len(j.targets))
	var all sync.WaitGroup
	for worker, open := range j.targets {
		if open != nil {
			all.Go(func() { errs[worker] = open.Close() })
		}
	}
	all.Wait()
	return cmp.Or(errs...)
}
