package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
	"github.com/guispec/guispec/verifier/tape"
)

// side is one of two builds in a walk: running, or played from a recording.
type side interface {
	start(ctx context.Context) error
	send(ctx context.Context, request mapper.Input) error
	lookAgain(ctx context.Context) error
	// show says that the walk has come to a moment, and is false if the side has nothing for that. pass says that the moment is over.
	show(at instant) bool
	pass()
	view() *compare.View
	// read returns the view of another of its trees.
	read(tree *snapshot.Tree) *compare.View
	shoot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error)
	// happenings are those since the last moment. note adds one, and end one after which the side shows nothing.
	happenings() []compare.Happening
	note(happening compare.Happening)
	end(crash *mapper.Crash)
	hasEnded() bool
}

// viewer reads a side's trees, each once.
type viewer struct {
	build  compare.Build
	latest *compare.View
}

func (v *viewer) read(tree *snapshot.Tree) *compare.View { return compare.Read(tree, v.build) }

var nothingShown = &snapshot.Tree{}

func (v *viewer) viewOf(tree *snapshot.Tree) *compare.View {
	if tree = cmp.Or(tree, nothingShown); v.latest == nil || v.latest.Tree != tree {
		v.latest = v.read(tree)
	}
	return v.latest
}

// running is a side with a driver.
type running struct {
	*driver
	viewer
	// model serves only its setup.
	model   *spec.Model
	noted   []compare.Happening
	isEnded bool
}

func (d *driver) asSide(unique string, model *spec.Model) *running {
	build := compare.Build{Address: d.worker.Address, Unique: unique, Looks: d.v.options.Diff.Looks, Mask: d.v.masker.Text}
	return &running{driver: d, viewer: viewer{build: build}, model: model}
}

func (r *running) start(ctx context.Context) error { return r.driver.start(ctx, r.model, &turn{}) }

func (r *running) view() *compare.View { return r.viewOf(r.tree) }

func (r *running) show(instant) bool { return true }

func (r *running) pass() { r.noted, r.suffered, r.received = nil, nil, nil }

func (r *running) note(happening compare.Happening) { r.noted = append(r.noted, happening) }

func (r *running) end(crash *mapper.Crash) {
	r.suffered, r.isEnded = append([]*mapper.Crash{crash}, r.suffered...), true
}

func (r *running) hasEnded() bool { return r.isEnded }

func (r *running) shoot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	shot, err := r.driver.shoot(ctx, widget)
	if err == nil && shot.Tree != nil && shot.Tree.Root != nil {
		shot.Tree = byApp(shot.Tree, r.tree.Apps)
	}
	if err == nil && (shot.Tree == nil || shot.Image == nil) {
		err = errNoPicture
	}
	return shot, err
}

var errNoPicture = errors.New("there is no picture of the app")

// happenings tells crashes by their kind and their number alone, since their words change with every minifier.
func (r *running) happenings() []compare.Happening {
	all, mask := slices.Clone(r.noted), r.v.masker.Text
	known := map[mapper.CrashKind][]string{}
	for _, crash := range r.suffered {
		if own := fingerprint(crash); !slices.Contains(known[crash.Kind], own) {
			known[crash.Kind] = append(known[crash.Kind], own)
			all = append(all, compare.Happening{Property: compare.Crash, Kind: fmt.Sprint(crash.Kind, " ", len(known[crash.Kind])), Detail: clip(mask(firstLine(crash.Error())), 300)})
		}
	}
	for _, download := range r.received {
		all = append(all, compare.Downloaded(mask(download.Name), *cmp.Or(download.Text, new(fmt.Sprint(download.Size)))))
	}
	return all
}

// playback is a side that was recorded. It takes every input, and goes on by moments.
type playback struct {
	v    *Verifier
	take *tape.Take
	viewer
	// at is the frame in hand.
	at int
}

func (p *playback) start(context.Context) error {
	p.build = compare.Build{Address: p.take.Address, Unique: p.take.Unique, Looks: p.v.options.Diff.Looks, Mask: p.v.masker.Text}
	return nil
}

func (p *playback) frame() tape.Frame { return p.take.Frames[p.at] }

func (p *playback) send(context.Context, mapper.Input) error { return nil }
func (p *playback) lookAgain(context.Context) error          { return nil }
func (p *playback) view() *compare.View                      { return p.viewOf(p.frame().Tree) }
func (p *playback) happenings() []compare.Happening          { return p.frame().Happenings }
func (p *playback) note(compare.Happening)                   {}
func (p *playback) pass()                                    {}
func (p *playback) end(*mapper.Crash)                        {}
func (p *playback) hasEnded() bool                           { return p.frame().Tree == nil }

// show moves to the frame of a moment, and reports whether there is one.
func (p *playback) show(at instant) bool {
	index := at.events + map[bool]int{true: 1}[at.isLate]
	if index >= len(p.take.Frames) || p.take.Frames[index].IsLate != at.isLate {
		return false
	}
	p.at = index
	return true
}

func (p *playback) shoot(context.Context, *snapshot.Node) (shot mapper.Screenshot, err error) {
	frame := p.frame()
	if frame.Picture == "" || frame.Pictured == nil {
		return shot, errNoPicture
	}
	shot = mapper.Screenshot{Tree: frame.Pictured, Scale: frame.Scale}
	shot.Image, err = p.v.options.Diff.Recording.Picture(frame.Picture)
	return shot, Wrong(err)
}
