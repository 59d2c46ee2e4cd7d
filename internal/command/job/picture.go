package job

import (
	"context"
	"path/filepath"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Picture starts the app as a string would, drives the events, and returns its snapshot with a screenshot.
func (j *Job) Picture(ctx context.Context, events []spec.Event) (*verifier.Picture, error) {
	return look(ctx, j, func() (*verifier.Picture, error) { return j.Verifier.Picture(ctx, events) })
}

// AppLine writes the line by which a spec at that path names an app, which is given as --app takes it.
func AppLine(specPath, app string) string {
	return "app " + spec.Format(appFrom(filepath.Dir(specPath), app))
}
