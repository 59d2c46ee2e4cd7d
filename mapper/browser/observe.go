package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// Observe implements mapper.Device.
func (d *Device) Observe(ctx context.Context, how mapper.Look) (mapper.Observation, error) {
	return call(ctx, d, how.Timeout, func() (mapper.Observation, error) {
		return d.observation(ctx, Look{Again: how.Again, Boxes: how.Bounds, Outlast: how.Outlast})
	})
}

// observation returns the settled tree with the news, which are then forgotten.
func (d *Device) observation(ctx context.Context, look Look) (mapper.Observation, error) {
	s, started := d.state, time.Now()
	look.Chance, s.chance = s.nextChance, s.nextChance
	tree, err := (&observing{Device: d, look: look, isLast: true}).run(ctx)
	if page := s.Page(); err != nil || page == nil || page.IsHalted() {
		s.chance = ""
	}
	if err == nil {
		err = d.settleGate(ctx)
	}
	if err == nil {
		err = d.protocol.AwaitReplies(ctx, max(s.Timeout-time.Since(started), 0))
	}
	if err == nil {
		err = d.awaitDownloads(ctx, started.Add(s.Timeout))
	}
	if err == nil && s.Suspect && s.Local {
		s.Suspect, err = false, checkServer(ctx, s.Options.App)
	}
	if err != nil {
		return mapper.Observation{}, err
	}
	crashes := append(s.exceptions(), s.serverErrors...)
	seen := mapper.Observation{Tree: tree, Crashes: crashes, Warnings: s.warnings, Fenced: s.fenced, Downloads: s.downloads, Stubbed: s.stubbed, Passages: s.passages}
	s.news, s.Logged = news{}, ""
	return seen, nil
}

// fewRounds is how often a page is read again whatever the time, and the most for messages between its frames.
const fewRounds = 4

// observing is one observation under way.
type observing struct {
	*Device
	look    Look
	started time.Time
	// round counts the tries from 1. parsing says that the last one met a document that cannot be read yet.
	round           int
	parsing, missed bool
	// isLast says that no more of a gesture follows.
	isLast bool
}

// observe is a look in the middle of a gesture.
func (d *Device) observe(ctx context.Context, look Look) (*snapshot.Tree, error) {
	return (&observing{Device: d, look: look}).run(ctx)
}

// run settles and reads every frame, and starts over while that sets off a load, a new tab or a message.
func (o *observing) run(ctx context.Context) (*snapshot.Tree, error) {
	d, s, firstDocument := o.Device, o.state, o.state.documents
	o.started = time.Now()
	for backoff := time.Duration(0); ; {
		o.round++
		again, err := o.try(ctx)
		o.parsing = errors.Is(err, ErrParsing)
		interrupted, elapsed := errors.Is(err, ErrInterrupted), time.Since(o.started)
		overdue := elapsed > s.Timeout+s.Options.Startup
		switch {
		case o.parsing && overdue:
			return nil, s.NotLoaded()
		case interrupted && overdue && int(s.documents-firstDocument)+s.Departures >= fewRounds:
			return nil, hang("the page keeps loading anew")
		case interrupted && overdue:
			return nil, errors.Join(d.protocol.Alive(ctx), fmt.Errorf("cannot read the page: %w", err))
		case interrupted:
			if err := d.protocol.Pause(ctx, backoff); err != nil {
				return nil, err
			}
			backoff = min(backoff+5*time.Millisecond, 100*time.Millisecond)
		case err != nil:
			return nil, err
		case s.Page() == nil:
			return &snapshot.Tree{}, d.protocol.Alive(ctx)
		case again && !overdue && (o.round < fewRounds || elapsed < s.Timeout):
		case o.missed:
			s.clicked = false
			return nil, errMissed
		default:
			s.Departures, s.Openings = 0, 0
			return s.Page().tree(), nil
		}
	}
}

// try awaits the page and reads it, and reports whether that must be done again.
func (o *observing) try(ctx context.Context) (again bool, err error) {
	s := o.state
	left := max(s.Timeout-time.Since(o.started), 0)
	err = o.protocol.Follow(ctx, left)
	page := s.Page()
	if err != nil || page == nil || page.Dialog != nil {
		return false, err
	}
	look := o.look
	// A page that was slow to come gets its own time to settle, and one that never comes to rest is read as it is.
	look.Timeout, look.Skip, look.Polls = max(left, s.Timeout/4).Milliseconds(), s.Skips, o.polls.keys(s.Skips)
	look.Hurry = look.Hurry || left == 0 && o.round >= fewRounds && !o.parsing
	o.look.Wait, o.look.Scrolled = 0, false
	look.Clipboard, look.Drawn = s.clipboard, s.Options.Looks
	before := s.Departures
	messaged, err := o.read(ctx, page, look)
	if err == nil {
		again, err = o.protocol.Stirred(ctx, page)
	}
	return again || s.Page() != page || s.Departures != before || messaged && o.round < fewRounds, err
}

// read settles and reads the visible frames, each level of nesting at once.
// It reports whether one of them got a message, which another may have to answer.
func (o *observing) read(ctx context.Context, page *Tab, look Look) (messaged bool, err error) {
	var skipped float64
	defer func() { o.state.skipped += time.Duration(skipped * float64(time.Millisecond)) }()
	// Each timer that a skipped wait fires may start a request.
	patience := o.state.Timeout + min(time.Duration(look.Wait)*time.Millisecond, time.Minute)
	for level := []*Frame{page.Main()}; len(level) > 0; {
		sights, err := o.readLevel(ctx, level, look, patience)
		for _, seen := range sights {
			o.missed, messaged, skipped = o.missed || seen.Missed, messaged || seen.Messaged, max(skipped, seen.Skipped)
			o.polls.learn(&seen)
			o.state.noteCopy(seen.Copied)
		}
		if err == nil {
			level, err = o.visibleInside(ctx, level)
		}
		if err != nil {
			return false, err
		}
	}
	return messaged && len(page.Frames) > 1, nil
}

// readLevel has the gate decide on each request that a frame tells of, and then lets the frames go on settling.
func (o *observing) readLevel(ctx context.Context, level []*Frame, look Look, patience time.Duration) (all []Sight, err error) {
	for isTold := true; isTold && err == nil; look.Resume, look.Wait = true, 0 {
		var sights []Sight
		o.state.gate.instruct(&look)
		sights, err = o.protocol.Read(ctx, level, look, patience)
		all, isTold = append(all, sights...), false
		for _, seen := range sights {
			if seen.Told != nil {
				isTold, err = true, cmp.Or(err, o.hear(ctx, seen.Told, o.isLast))
			}
		}
	}
	return all, err
}

func (o *observing) visibleInside(ctx context.Context, level []*Frame) (inside []*Frame, err error) {
	for _, outer := range level {
		if outer.Document == nil {
			continue
		}
		if err := o.protocol.FindFrames(ctx, outer); err != nil {
			return nil, err
		}
		for _, inner := range outer.Inside() {
			// A frame that still waits for its server would not answer.
			if outer.Document != nil && outer.Document.Shows(inner.Owner) && !inner.Parsing {
				inside = append(inside, inner)
			}
		}
	}
	return inside, nil
}
