package job

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// seat is what the spec and the flags give one worker.
type seat struct {
	worker  int
	apps    []spec.App
	options mapper.Options
	steps   []spec.Preparation
	resets  []spec.Reset
	// placeholders are those that its backend fills.
	placeholders []string
}

func (j *Job) seat(worker int) (own seat, err error) {
	model, settings := j.Spec.NewModel(spec.Environment{Worker: worker}), j.Settings
	own.worker = worker
	if own.apps, err = j.apps(model); err == nil && worker > 0 {
		settings, err = j.flags.ForWorker(j.Spec, worker)
	}
	if err != nil {
		return own, err
	}
	own.options = settings.Device
	if own.options.Needs, err = model.Needs(); err != nil {
		return own, err
	}
	if j.tune != nil {
		j.tune(&own.options)
	}
	if own.resets, err = model.Resets(); err != nil {
		return own, err
	}
	if j.isServedElsewhere(own.apps) {
		return own, j.checkResetsElsewhere(own.resets)
	}
	own.steps, err = model.Preparations()
	if own.hasBackend() {
		own.placeholders = j.Spec.Placeholders()
	}
	return own, err
}

// clears names what a reset acts on, so that two workers' resets can be told apart.
func (s seat) clears(reset spec.Reset) string {
	what := fmt.Sprintf("%q %q %q %q", reset.URL, reset.Command, reset.Headers, reset.Body)
	app, err := url.Parse(s.apps[0].Address)
	switch isServed := s.steps != nil && backend.IsFor(s.apps[0].Address); {
	case reset.IsBackends():
		what = cmp.Or(backend.Outside(reset), "{scratch}")
	case reset.URL != "" && isServed && !strings.Contains(reset.URL, "://"):
		what = "{port}"
	case reset.URL != "" && err == nil && app.Host != "":
		if address, err := app.Parse(reset.URL); err == nil {
			what = fmt.Sprintf("%q %q %q", address, reset.Headers, reset.Body)
		}
	}
	if mentions(what, s.placeholders) {
		what += strconv.Itoa(s.worker)
	}
	return what
}

// conflict reports why two workers cannot run side by side.
func (j *Job) conflict(a, b seat) error {
	for _, reset := range a.resets {
		if slices.ContainsFunc(b.resets, func(other spec.Reset) bool { return a.clears(reset) == b.clears(other) }) {
			return j.Spec.Problem(reset.Place, "several workers would share the state that this reset clears, and raise false alarms; give each its own with worker(), or run with one worker")
		}
	}
	if port := backend.FixedPort(a.apps[0].Address); a.steps != nil && j.Spec.Serves() && port != "" && port == backend.FixedPort(b.apps[0].Address) {
		return verifier.Wrongf("each worker starts a server of its own, and they cannot all have port %s; write {port} in the app line, or give that only a path", port)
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
	backends := make([]*backend.Backend, len(seats))
	for worker, own := range seats {
		var err error
		if backends[worker], err = j.prepare(ctx, own); err != nil {
			return err
		}
		// Until its apps are open, this stands for it among what the job closes.
		j.targets[worker] = &target.Target{Backend: backends[worker]}
	}
	opening, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var all sync.WaitGroup
	for worker, own := range seats {
		all.Go(func() {
			if opened, err := j.openOn(opening, backends[worker], own); err != nil {
				cancel(err)
			} else {
				j.targets[worker] = opened
			}
		})
	}
	all.Wait()
	return context.Cause(opening)
}

// seats returns the workers as the verifier takes them.
func (j *Job) seats() (seats []verifier.Seat) {
	for worker, open := range j.targets[:j.Settings.Workers] {
		own := open.Seat()
		if j.diff != nil && j.diff.old != nil {
			own.Old = j.diff.old.oldSeat(j.diff.old.targets[worker])
		}
		seats = append(seats, own)
	}
	return seats
}

// spare returns what opens a second browser on the first one's app, or nil where the user would meet that browser, or has workers for it.
func (j *Job) spare() func(context.Context) (mapper.Device, error) {
	options, address := j.targets[0].Options(), j.targets[0].Address()
	if j.diff != nil || len(j.targets) > 1 || j.targets[0].Backend != nil || len(j.Spec.AppNames()) > 1 || address == "" || options.Headed || options.Attach != "" || options.Server != "" {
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
