package ui

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"image/png"
	"net/http"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// view is the snapshot that the page shows. It never changes.
type view struct {
	// id keeps a page that shows an older one from being told of the wrong widget.
	id, source string
	// first is the app at its start, which is tree unless events were driven. Both hold their secrets.
	first, tree *snapshot.Tree
	// events are those that were driven.
	events []string
	// app is the one that the spec then named, or nil for a stored snapshot. bare says that no setup ran.
	app        *string
	bare       bool
	masker     spec.Masker
	screenshot []byte
	// size is the screenshot's, in the units of the tree's bounds.
	size    [2]float64
	entries []entry
}

func newView(source string, picture *verifier.Picture, masker spec.Masker) (*view, error) {
	shown := &view{id: rand.Text(), source: masker.Text(source), first: picture.First, tree: picture.Tree, masker: masker, entries: entriesOf(picture.Tree)}
	if picture.Image == nil {
		return shown, nil
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture.Image)
	size, scale := picture.Image.Bounds().Size(), cmp.Or(picture.Scale, 1)
	shown.screenshot, shown.size = encoded.Bytes(), [2]float64{float64(size.X) / scale, float64(size.Y) / scale}
	return shown, err
}

// view returns nil if there is no snapshot.
func (s *Server) view() (shown *view) {
	s.update(func() { shown = s.shown })
	return shown
}

// isOf reports whether there is a snapshot, and it may be of the app that the spec now names.
func (v *view) isOf(loaded *spec.Spec) bool {
	return v != nil && (v.app == nil || *v.app == appOf(loaded))
}

// starts reports whether the snapshot's first tree is where the spec's strings begin.
func (v *view) starts(loaded *spec.Spec) bool {
	return v.isOf(loaded) && (!v.bare || loaded.SetupLength() == 0)
}

// mask hides a spec's secrets, and those that the snapshot was taken with, whose lines may since have been edited. Either may be nil.
func (v *view) mask(loaded *spec.Spec) func(string) string {
	var earlier, current spec.Masker
	if v != nil {
		earlier = v.masker
	}
	if loaded != nil {
		current = loaded.Masker()
	}
	return func(text string) string {
		if masked := current.Text(text); earlier.Text(text) == masked {
			return masked
		}
		return earlier.Text(current.Text(text))
	}
}

// looking asks for a snapshot after the events. A Bare one takes nothing from the spec but its app, its servers and its secrets.
type looking struct {
	composing
	Bare bool
}

func (s *Server) takeSnapshot(asked looking) (status, error) {
	loaded, err := s.parse(asked.editing)
	if err != nil && !asked.Bare {
		return status{}, wrong("the spec has errors, so it cannot start the app; mend them, or take the snapshot without the spec's setup\n%w", err)
	}
	if err != nil {
		if loaded, err = s.salvageApp(asked.editing, err); err != nil {
			return status{}, err
		}
	}
	flags, err := s.flags()
	if err != nil {
		return status{}, err
	}
	app := appOf(loaded)
	if asked.Bare {
		flags.App = app
	}
	masker := job.Masker(loaded, flags)
	if asked.Bare {
		if loaded, err = serversOf(loaded); err != nil {
			return status{}, masker.Error(err)
		}
	}
	events, err := parseEvents(loaded, asked.Events)
	if err != nil {
		return status{}, err
	}
	prepared, err := job.New(loaded, flags)
	if err != nil {
		return status{}, masker.Error(err)
	}
	prepared.Settings.App = flags.App
	return s.begin(status{Kind: "snapshot", Path: asked.Path}, func(ctx context.Context, _ *task) error {
		picture, err := prepared.Picture(ctx, events)
		if err != nil {
			return masker.Error(err)
		}
		if asked.Bare && masker != (spec.Masker{}) && showsSecret(picture.Tree, masker) {
			picture.Image = nil // Only a run under the spec knows what to paint over.
		}
		shown, err := newView(sourceOf(picture, len(events)), picture, masker)
		if err != nil {
			return err
		}
		shown.app, shown.bare, shown.events = &app, asked.Bare, asked.Events[:min(picture.Events, len(asked.Events))]
		s.update(func() { s.shown = shown })
		return nil
	})
}

func showsSecret(tree *snapshot.Tree, masker spec.Masker) bool {
	for _, widget := range tree.Widgets() {
		if text := widget.Text() + "\n" + widget.Value; masker.Text(text) != text {
			return true
		}
	}
	return false
}

func sourceOf(picture *verifier.Picture, asked int) string {
	name := cmp.Or(picture.Tree.Title, picture.First.Title, picture.First.URL, "The app")
	switch {
	case asked == 0:
		return name + ", at its start"
	case picture.Events < asked:
		return fmt.Sprintf("%s, after only %d of %s, since the string could not go on as the spec says", name, picture.Events, reports.Count(asked, "event"))
	}
	return name + ", after " + reports.Count(asked, "event")
}

type loading struct {
	editing
	File string
}

func (s *Server) loadSnapshot(asked loading) (*shownTree, error) {
	if asked.File == "" {
		return nil, wrong("name a stored snapshot: a file from guispec snapshot, or an Android dump")
	}
	path, err := s.allowFile(asked.File)
	if err != nil {
		return nil, err
	}
	tree, err := job.ReadSnapshot(path)
	if err != nil {
		return nil, err
	}
	var masker spec.Masker
	if loaded, err := s.parse(asked.editing); err == nil {
		masker = loaded.Masker()
	}
	shown, err := newView(path, &verifier.Picture{First: tree, Tree: tree}, masker)
	if err != nil {
		return nil, err
	}
	s.update(func() { s.shown = shown })
	return s.tree(struct{}{})
}

// requested returns the snapshot whose id is the request's query, or with no query the latest. It is nil if another has replaced it.
func (s *Server) requested(request *http.Request) *view {
	if shown := s.view(); shown != nil && cmp.Or(request.URL.RawQuery, shown.id) == shown.id {
		return shown
	}
	return nil
}

func (s *Server) serveScreenshot(response http.ResponseWriter, request *http.Request) {
	if shown := s.requested(request); shown != nil && shown.screenshot != nil {
		send(response, "image/png", shown.screenshot)
	} else {
		http.NotFound(response, request)
	}
}

func (s *Server) serveSnapshot(response http.ResponseWriter, request *http.Request) {
	shown := s.requested(request)
	if shown == nil {
		http.NotFound(response, request)
		return
	}
	var encoded bytes.Buffer
	if err := shown.masker.Tree(shown.tree).WriteXML(&encoded); err != nil {
		http.Error(response, err.Error(), http.StatusInternalServerError)
		return
	}
	response.Header().Set("Content-Disposition", `attachment; filename="snapshot.xml"`)
	send(response, "application/xml", encoded.Bytes())
}
