package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	return s.steps != nil || slices.ContainsFunc(s.resets, spec.Reset.IsBackends)
}

func mentions(text string, placeholders []string) bool {
	return slices.ContainsFunc(placeholders, func(placeholder string) bool { return strings.Contains(text, placeholder) })
}

// checkResetsElsewhere refuses a reset that is meant for the servers that this run does not start.
func (j *Job) checkResetsElsewhere(resets []spec.Reset) error {
	for _, line := range resets {
		isOwn := line.Restart || line.Restore != "" && backend.Outside(line) == ""
		if isOwn || mentions(fmt.Sprint(line.URL, line.Command, line.Headers, string(line.Body)), j.Spec.Placeholders()) {
			return j.Spec.Problem(line.Place, "this reset is for the spec's own server, and --app names a site that is running already; give --app only a path, or use a spec without this line")
		}
	}
	return nil
}

// prepare checks a seat, and returns its backend with no server started, or nil if it has none.
func (j *Job) prepare(ctx context.Context, own seat) (*backend.Backend, error) {
	if err := target.Check(j.Spec, own.apps, own.options); err != nil || !own.hasBackend() {
		return nil, err
	}
	return backend.Prepare(ctx, backend.Plan{
		Spec: j.Spec, Worker: own.worker, Steps: own.steps, Resets: own.resets, App: own.apps[0].Address, Startup: own.options.Startup,
	})
}

// openOn starts a seat's backend, which may be nil, and then its apps.
func (j *Job) openOn(ctx context.Context, prepared *backend.Backend, own seat) (*target.Target, error) {
	if prepared == nil {
		return j.open(ctx, own)
	}
	if err := prepared.Start(ctx); err != nil {
		return nil, err
	}
	own.apps = slices.Clone(own.apps)
	for index, app := range own.apps {
		own.apps[index].Address = prepared.Address(app.Address)
	}
	opened, err := j.open(ctx, own)
	if err == nil {
		opened.Backend, opened.Label = prepared, prepared.Unfill(opened.Label)
	}
	return opened, err
}
