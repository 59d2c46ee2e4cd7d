package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Observe implements mapper.Device.
func (d *Device) Observe(ctx context.Context, how mapper.Look) (mapper.Observation, error) {
	if err := d.usable(ctx); err != nil {
		return mapper.Observation{}, err
	}
	d.timeout = how.Timeout
	return d.observation(ctx, web.Look{Again: how.Again, Boxes: how.Bounds})
}

func (d *Device) observation(ctx context.Context, look web.Look) (mapper.Observation, error) {
	tree, err := d.observe(ctx, look)
	if err == nil {
		err = d.protocol.awaitReplies(ctx)
	}
	if err == nil && d.suspect && d.server.IsLocal() {
		d.suspect, err = false, web.CheckServer(ctx, d.options.App)
	}
	if err != nil {
		return mapper.Observation{}, d.checked(ctx, err)
	}
	seen := mapper.Observation{Tree: tree, Crashes: append(d.serverErrors, d.takeCrashes()...)}
	seen.Warnings, d.warnings, d.serverErrors = d.warnings, nil, nil
	return seen, nil
}

// reading is what one pass over a tab's frames found besides their trees.
type reading struct {
	web.Look
	frames                             int
	skipped                            float64
	missed, messaged, leaving, opening bool
}

var errParsing = fmt.Errorf("%w: it is still loading", web.ErrInterrupted)

// observe settles and reads every frame, and starts over while that sets off a load, a new tab or a message.
func (d *Device) observe(ctx context.Context, look web.Look) (*snapshot.Tree, error) {
	started, firstDocument, missed := time.Now(), d.documents, false
	for round := 1; ; round++ {
		err := d.protocol.follow(ctx, max(d.timeout-time.Since(started), 0))
		page, again := d.page(), false
		if err == nil && page == nil {
			return &snapshot.Tree{}, d.alive(ctx)
		}
		if err == nil && page.dialog == nil {
			// A page that was slow to come gets its own time to settle.
			left := max(d.timeout-time.Since(started), d.timeout/4)
			pass := &reading{Look: look}
			pass.Timeout, pass.Skip, pass.Polls = left.Milliseconds(), d.skip, d.polls.Keys(d.skip)
			before := d.departures
			err = d.read(ctx, page.main, pass)
			look.Wait, look.Scrolled, missed = 0, false, missed || pass.missed
			d.skipped += time.Duration(pass.skipped * float64(time.Millisecond))
			if err == nil {
				again, err = d.awaitPromised(ctx, page, pass)
			}
			again = again || d.page() != page || d.departures != before || pass.messaged && pass.frames > 1 && round < 4
		}
		overdue := time.Since(started) > d.timeout+d.options.Startup
		switch {
		case errors.Is(err, errParsing) && overdue:
			return nil, d.notLoaded()
		case errors.Is(err, web.ErrInterrupted) && overdue && d.documents-firstDocument+int32(d.departures) > 3:
			return nil, hang("the page keeps loading anew")
		case errors.Is(err, web.ErrInterrupted) && overdue:
			return nil, errors.Join(d.alive(ctx), fmt.Errorf("cannot read the page: %w", err))
		case errors.Is(err, web.ErrInterrupted):
			if err := d.protocol.pause(ctx, min(time.Duration(round-1)*5*time.Millisecond, 100*time.Millisecond), nil); err != nil {
				return nil, err
			}
		case err != nil:
			return nil, err
		case again && !overdue && (round < 4 || time.Since(started) < d.timeout):
		case missed:
			d.clicked = false
			return nil, web.ErrMissed
		default:
			d.departures, d.openings = 0, 0
			return page.tree(), nil
		}
	}
}

// awaitPromised waits for a navigation, a tab or a dialog that the page has asked for and the browser has not told of. It reports whether to read again.
func (d *Device) awaitPromised(ctx context.Context, page *tab, pass *reading) (bool, error) {
	blank := page.main.document.URL == "about:blank"
	if blank && page.empty {
		// Its address was a download, or was blocked. A browser with windows closes such a tab.
		return true, d.protocol.closeTab(ctx, page)
	}
	page.left = page.left || pass.leaving
	if blank && page.fresh {
		pass.leaving, d.departures = true, 0
	}
	asking := page.asking
	pass.opening, page.covered = pass.opening && !page.covered, false
	page.fresh, page.asking = false, false
	if !pass.leaving && !pass.opening && !asking {
		return false, nil
	}
	patience := takeUpPatience
	if asking {
		patience += d.timeout
	}
	return true, d.protocol.pause(ctx, patience, func() bool {
		return d.openings > 0 && pass.opening || d.departures > 0 || page.isHalted()
	})
}

// read settles a frame and brings its mirror up to date, and then those of the visible frames inside it.
func (d *Device) read(ctx context.Context, f *frame, pass *reading) error {
	look := pass.Look
	if f.document != nil {
		look.After = f.document.Sequence
	}
	// The page may wait to be parsed, to load and to settle, and each timer that a skipped wait fires may start a request.
	patience := d.timeout + min(time.Duration(look.Wait)*time.Millisecond, time.Minute)
	answer, err := d.request(ctx, f, "observe", look, patience)
	if err == nil && answer.Gone {
		d.mirror(f, answer.Document)
		look.After = 0
		answer, err = d.request(ctx, f, "observe", look, patience)
	}
	switch {
	case err != nil:
		return err
	case answer.Gone:
		return web.ErrInterrupted
	case answer.Parsing:
		return errParsing
	}
	var seen web.Sight
	if err := json.Unmarshal(answer.Answer, &seen); err != nil {
		return fmt.Errorf("cannot read the page: %w", err)
	}
	for _, news := range answer.News.Thrown {
		d.errors.add(news)
	}
	d.polls.Learn(&seen)
	pass.frames, pass.skipped = pass.frames+1, max(pass.skipped, seen.Skipped)
	pass.missed, pass.messaged = pass.missed || seen.Missed, pass.messaged || seen.Messaged
	pass.leaving, pass.opening = pass.leaving || answer.News.Leaving, pass.opening || answer.News.Opening
	if f.token != answer.Document {
		return web.ErrInterrupted
	}
	f.document.Apply(&seen.Patch)
	if f.document.Sequence != seen.Sequence || seen.Sequence == 0 {
		return web.ErrInterrupted
	}
	f.choosing = answer.News.Choosing
	if answer.Focused || f.parent == nil {
		f.tab.focus = f
	}
	return d.readInside(ctx, f, pass)
}

func (d *Device) readInside(ctx context.Context, f *frame, pass *reading) error {
	const mostFailures = 3
	for owner := range f.inside {
		if !f.document.Has(owner) {
			delete(f.inside, owner)
		}
	}
	for _, owner := range f.document.Frames() {
		if f.inside[owner] == nil {
			f.inside[owner] = &frame{tab: f.tab, parent: f, owner: owner}
		}
		inner := f.inside[owner]
		err := d.read(ctx, inner, pass)
		if err == nil {
			inner.failures = 0
			continue
		}
		inner.failures++
		if !errors.Is(err, web.ErrInterrupted) || f.tab.isHalted() || inner.failures < mostFailures && !errors.Is(err, errParsing) {
			return err
		}
		// It holds no page, such as a picture or a PDF file, or it still waits for its server.
		inner.token, inner.document, inner.inside = "", nil, nil
	}
	return nil
}

func (t *tab) tree() *snapshot.Tree {
	tree := &snapshot.Tree{}
	if t.dialog != nil {
		tree.Dialog = t.dialog.message
	}
	if document := t.main.embed(); document != nil {
		tree.Root, tree.URL, tree.Title = document.Root(), document.URL, document.Title
	}
	return tree
}

// embed returns the frame's document, with those of the frames inside it in their places.
func (f *frame) embed() *web.Document {
	for owner, inner := range f.inside {
		f.document.Embed(owner, inner.embed())
	}
	return f.document
}

// Screenshot implements mapper.Device. A page that hangs, has crashed or shows a dialog cannot be pictured.
func (d *Device) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	page := d.page()
	if page == nil || page.isHalted() || d.spent {
		return mapper.Screenshot{}, errors.New("the page cannot be pictured now")
	}
	d.timeout = time.Second
	if widget != nil {
		// A widget that has gone is simply not outlined.
		_, _ = (&gesture{Device: d, tab: page}).aim(ctx, widget, aiming{anywhere: true})
	}
	shot := mapper.Screenshot{}
	var view whereabouts
	var err error
	if shot.Tree, err = d.observe(ctx, web.Look{Boxes: true, Hurry: true}); err == nil {
		err = d.ask(ctx, page.main, "place", nil, &view)
	}
	if err == nil {
		shot.Image, err = d.protocol.picture(ctx, page)
	}
	if err != nil {
		return mapper.Screenshot{}, d.checked(ctx, err)
	}
	// A picture may leave out the scroll bars, so the ratio is rounded to those that screens have.
	shot.Scale = float64(int(float64(shot.Image.Bounds().Dx())/max(view.Width, 1)*8+0.5)) / 8
	for _, shown := range shot.Tree.Widgets() {
		if widget != nil && shown.Handle == widget.Handle {
			shot.Widget = shot.Place(shown.Node).Intersect(image.Rectangle{Max: shot.Image.Bounds().Max})
		}
	}
	return shot, nil
}
