package verifier

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Picture is a snapshot together with its screenshot.
type Picture struct {
	// First is what the app showed at its start, and Tree what it shows now. Their secrets are not masked.
	First, Tree *snapshot.Tree
	// Image has its secrets painted over. It is nil if the device could not picture the app.
	Image image.Image
	// Scale is the image's pixels for each unit of the tree's bounds.
	Scale float64
	// Events counts those that were driven: all that were asked for, unless the app departed from the spec.
	Events int
}

// Snapshot starts the app as a string would, and returns its first snapshot with every widget's bounds.
func (v *Verifier) Snapshot(ctx context.Context) (*snapshot.Tree, error) {
	w, err := v.look(ctx)
	w.release()
	return w.driver.tree, err
}

// look starts the app to be looked at. The walk must be released.
func (v *Verifier) look(ctx context.Context) (*walk, error) {
	w, err := v.launch(ctx, plan{purpose: looking, patience: v.patience(untilTimeout)})
	if errors.Is(err, spec.ErrStartScreen) {
		err = nil // The snapshot is how the screens' selectors get mended.
	}
	if err == nil && w.finding != nil && len(w.finding.crashes) > 0 {
		err = fmt.Errorf("the app failed as it started: %w", w.finding.crashes[0])
	}
	if err != nil {
		return w, err
	}
	w.plan.bounds = true
	return w, w.driver.call(ctx, 0, w.driver.worker.Device.Observe)
}

// Picture starts the app as a string would, drives events that the spec's CheckEvent accepts, and returns what the app then shows.
func (v *Verifier) Picture(ctx context.Context, events []spec.Event) (*Picture, error) {
	w, err := v.look(ctx)
	defer w.release()
	first := w.driver.tree
	if err == nil && w.judge.state != nil {
		err = w.follow(ctx, gen.Fixed(events), nil)
	}
	if err != nil {
		return nil, asInput(err)
	}
	picture := &Picture{First: first, Tree: w.driver.tree, Scale: 1, Events: len(w.judge.events)}
	if shot, err := w.driver.shoot(ctx, nil); err == nil && shot.Tree != nil && shot.Tree.Root != nil {
		if tree := byApp(shot.Tree, picture.Tree.Apps); tree != nil {
			picture.Tree, picture.Image, picture.Scale = tree, shot.Image, shot.Scale
		}
	}
	return picture, context.Cause(ctx)
}

// byApp parts the tree of a screenshot of several apps, whose root holds theirs. It returns nil if some app is not in it.
func byApp(joined *snapshot.Tree, apps []snapshot.App) *snapshot.Tree {
	if apps == nil {
		return joined
	}
	if len(joined.Root.Children) != len(apps) {
		return nil
	}
	parted := &snapshot.Tree{}
	for index, app := range apps {
		own := &snapshot.Tree{URL: app.Tree.URL, Title: app.Tree.Title, Dialog: app.Tree.Dialog, Root: joined.Root.Children[index]}
		parted.Apps = append(parted.Apps, snapshot.App{Name: app.Name, Tree: own})
	}
	return parted
}

// Witness starts the app as a string would, on the real clock, and leaves it to a person until the channel that opened returns is closed, or the app.
func (v *Verifier) Witness(ctx context.Context, opened func() <-chan struct{}) (mapper.Testimony, error) {
	w, err := v.look(ctx)
	defer w.release()
	if err != nil {
		return mapper.Testimony{}, err
	}
	witness, watches := w.driver.worker.Device.(mapper.Witness)
	if !watches {
		return mapper.Testimony{}, Wrongf("%s cannot tell what a person does", w.driver.worker.Device.Name())
	}
	w.driver.skipTime(false)
	return witness.Witness(ctx, opened())
}
