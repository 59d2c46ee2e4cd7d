package verifier

import (
	"context"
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

// Picture starts the app as a string would, drives events that the spec's CheckEvent accepts, and returns what the app then shows.
func (v *Verifier) Picture(ctx context.Context, events []spec.Event) (*Picture, error) {
	w, err := v.look(ctx)
	defer w.release()
	first := w.tree
	w.bounds = true
	if err == nil && w.state != nil {
		err = w.follow(ctx, gen.Fixed(events), nil)
	}
	if isRefusal(err) {
		err = &InputError{err}
	}
	if err != nil {
		return nil, err
	}
	picture := &Picture{First: first, Tree: w.tree, Scale: 1, Events: len(w.events)}
	limited, cancel := context.WithTimeout(ctx, deviceSlack)
	defer cancel()
	var shot mapper.Screenshot
	w.aside(func() { shot, err = w.device.Screenshot(limited, nil) })
	if err == nil && shot.Tree != nil && shot.Tree.Root != nil {
		if tree := byApp(shot.Tree, w.tree.Apps); tree != nil {
			picture.Tree, picture.Image, picture.Scale = tree, w.withoutSecrets(shot), shot.Scale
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
