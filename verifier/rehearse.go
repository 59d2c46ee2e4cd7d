package verifier

import (
	"context"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Rehearsal is how a string of a spec that is being drafted ended.
type Rehearsal struct {
	// Tree is what the app last showed.
	Tree *snapshot.Tree
	// Checks failed, or the app had Crashes. IsUnusable says that the last event's input could not be given.
	Checks     []spec.Check
	Crashes    []*mapper.Crash
	IsUnusable bool
}

// Rehearse runs one string of another spec, which starts the app as the verifier's does. It stays inside
// the app, takes a failure at a short second look, and records nothing. The source may give raw waits too.
func (v *Verifier) Rehearse(ctx context.Context, draft *spec.Spec, source gen.Source) (Rehearsal, error) {
	w, err := v.launch(ctx, plan{purpose: rehearsing, patience: v.patience(briefly), spec: draft})
	defer w.release()
	if err == nil {
		err = w.follow(ctx, source, nil)
	}
	if err == nil && w.driver.skipping {
		err = w.linger(ctx)
	}
	ended := Rehearsal{Tree: w.driver.tree}
	if found := w.finding; found != nil {
		ended.Checks, ended.Crashes, ended.IsUnusable = found.checks, found.crashes, len(found.checks) > 0 && found.checks[0].Kind == kindDo
	}
	return ended, err
}
