package job

import (
	"context"
	"errors"
	"slices"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/spec"
)

// isServedElsewhere reports whether --app names a running site in the place of the spec's own server.
func (j *Job) isServedElsewhere(apps []spec.App) bool {
	return j.Spec.Serves() && j.Settings.App != "" && !slices.ContainsFunc(apps, func(app spec.App) bool {
		return backend.IsFor(app.Address) || !target.IsWeb(app.Address)
	})
}

func (s seat) hasBackend() bool {
	return s.steps != nil || slices.ContainsFunc(s.resets, func(line spec.Reset) bool { return line.Restore != "" || line.Restart })
}

// openSeat starts a seat's backend, if it has one, and then its apps.
func (j *Job) openSeat(ctx context.Context, own seat) (*target.Target, error) {
	if err := target.Check(j.Spec, own.apps, own.options); err != nil {
		return nil, err
	}
	if !own.hasBackend() {
		return j.open(ctx, own)
	}
	started, err := backend.Start(ctx, backend.Plan{
		Spec: j.Spec, Worker: own.worker, Steps: own.steps, Resets: own.resets, App: own.apps[0].Address, Startup: own.options.Startup,
	})
	if err != nil {
		return nil, err
	}
	own.apps = slices.Clone(own.apps)
	for index, app := range own.apps {
		own.apps[index].Address = started.Address(app.Address)
	}
	opened, err := j.open(ctx, own)
	if err != nil {
		return nil, errors.Join(err, started.Close())
	}
	opened.Backend, opened.Label = started, started.Unfill(opened.Label)
	return opened, nil
}
