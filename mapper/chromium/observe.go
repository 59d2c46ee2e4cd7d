package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// takeUpPatience is how long the browser gets to act on a page's request to navigate or to open a window.
const takeUpPatience = time.Second

// Observe implements mapper.Device.
func (d *Device) Observe(ctx context.Context, how mapper.Look) (mapper.Observation, error) {
	defer d.lock()()
	d.timeout = how.Timeout
	return d.observe(ctx, web.Look{Again: how.Again, Boxes: how.Bounds})
}

// observe settles and reads every frame, and starts over while that sets off a load, a new tab or a message.
func (d *Device) observe(ctx context.Context, request web.Look) (mapper.Observation, error) {
	started := time.Now()
	missed := false
	for round := 1; ; round++ {
		left := max(d.timeout-time.Since(started), 0)
		page, err := d.awaitTab(ctx, left)
		if page != nil && err == nil && page.dialog == nil {
			request.Timeout, request.Hurry = left.Milliseconds(), request.Hurry || round > 1 && left == 0
			var again bool
			again, err = d.readFrames(ctx, page, request, &missed)
			request.Wait, request.Scrolled = 0, false
			if err == nil && left > 0 && (again && round < 4 || d.page() != page || page.isBusy() || len(d.tabsAwaited) > 0) {
				continue
			}
		}
		switch {
		case errors.Is(err, web.ErrInterrupted) && time.Since(started) > d.timeout+d.options.Startup:
			return mapper.Observation{}, &mapper.Crash{Kind: mapper.Hang, Message: "the page keeps loading anew"}
		case errors.Is(err, web.ErrInterrupted):
			continue
		case err != nil:
			return mapper.Observation{}, err
		case missed:
			return mapper.Observation{}, web.ErrMissed
		}
		if err := d.awaitReplies(ctx, max(d.timeout-time.Since(started), 0)); err != nil {
			return mapper.Observation{}, err
		}
		return d.observation(page), d.checkServer(ctx)
	}
}

// awaitTab waits for new tabs to open and for the newest to load, and returns it. It is nil if all have closed.
func (d *Device) awaitTab(ctx context.Context, timeout time.Duration) (*tab, error) {
	if _, err := d.connection.until(ctx, takeUpPatience, func() bool { return len(d.tabsAwaited) == 0 }); err != nil {
		return nil, err
	}
	d.tabsAwaited = nil
	page := d.page()
	if page == nil {
		return nil, nil
	}
	if err := d.awaitLoads(ctx, page, timeout); err != nil {
		return nil, err
	}
	if page.empty && !page.isHalted() {
		// Its address was a download, or was blocked. A browser with windows closes such a tab.
		d.connection.send("", "Target.closeTarget", fields{"targetId": page.id})
		d.detached(page.session)
	}
	if d.page() != page {
		return nil, web.ErrInterrupted
	}
	return page, nil
}

func (t *tab) isRequested() bool {
	return slices.ContainsFunc(t.frames, func(f *frame) bool { return !f.requested.IsZero() })
}

func (t *tab) isBusy() bool {
	return t.dialog == nil && (len(t.scripts) > 0 || t.isRequested() || slices.ContainsFunc(t.frames, func(f *frame) bool { return f.loading || f.parsing }))
}

func (t *tab) isHalted() bool { return t.dialog != nil || t.closed || t.crashed }

// awaitParsed waits for the main frame's navigation, without which there is nothing to read.
func (d *Device) awaitParsed(ctx context.Context, page *tab) error {
	parsed, err := d.connection.until(ctx, max(d.options.Startup, d.timeout), func() bool { return !page.main().parsing || page.isHalted() })
	switch {
	case err != nil:
		return err
	case page.crashed:
		return &mapper.Crash{Kind: mapper.Death, Message: "the tab crashed"}
	case parsed:
		return nil
	}
	d.connection.send(page.session, "Page.stopLoading", nil)
	page.main().parsing = false
	if err := d.awaitPage(ctx, page, 0, d.connection.send(page.session, "Runtime.evaluate", fields{"expression": "0"})); err != nil {
		return err
	}
	return &mapper.Crash{Kind: mapper.Hang, Message: fmt.Sprintf("the page did not load within %s", max(d.options.Startup, d.timeout))}
}

// awaitLoads waits for navigations, and then up to the timeout for frames, scripts and images. It gives those up after that.
func (d *Device) awaitLoads(ctx context.Context, page *tab, timeout time.Duration) error {
	if _, err := d.connection.until(ctx, takeUpPatience, func() bool { return !page.isRequested() || page.isHalted() }); err != nil {
		return err
	}
	for _, f := range page.frames {
		f.requested = time.Time{}
	}
	if err := d.awaitParsed(ctx, page); err != nil {
		return err
	}
	loaded, err := d.connection.until(ctx, timeout, func() bool { return !page.isBusy() || page.main().parsing || page.isRequested() || page.isHalted() })
	if err != nil || loaded && page.isBusy() && !page.isHalted() {
		return errors.Join(err, web.ErrInterrupted)
	}
	if !loaded {
		clear(page.scripts)
		for _, f := range page.frames {
			f.loading, f.parsing = false, false
		}
	}
	return nil
}

// readFrames settles and reads the visible frames, each level of nesting at once.
// It reports whether one of them got a message, which another may have to answer.
func (d *Device) readFrames(ctx context.Context, page *tab, request web.Look, missed *bool) (messaged bool, err error) {
	request.Skip, request.Polls = d.skip, d.polls.Keys(d.skip)
	var skipped float64
	for level := page.frames[:1:1]; len(level) > 0; {
		sights, err := d.readLevel(ctx, page, level, request)
		if err != nil {
			return false, err
		}
		for _, seen := range sights {
			*missed, messaged, skipped = *missed || seen.Missed, messaged || seen.Messaged, max(skipped, seen.Skipped)
			d.polls.Learn(&seen)
		}
		if level, err = d.visibleInside(ctx, page, level); err != nil {
			return false, err
		}
	}
	d.skipped += time.Duration(skipped * float64(time.Millisecond))
	return messaged && len(page.frames) > 1, nil
}

func (d *Device) readLevel(ctx context.Context, page *tab, level []*frame, request web.Look) ([]web.Sight, error) {
	var asked []agentCall
	var calls []*call
	for _, f := range level {
		if err := d.enter(ctx, page, f); err != nil {
			return nil, err
		}
		f.applyReported()
		request.After = f.document.Sequence
		asked = append(asked, d.sendAgent(f, "observe", request))
		calls = append(calls, asked[len(asked)-1].call)
	}
	// Each timer that a skipped wait fires may start a request.
	patience := d.timeout + min(time.Duration(request.Wait)*time.Millisecond, time.Minute)
	if err := d.awaitPage(ctx, page, patience, calls...); err != nil {
		return nil, err
	}
	sights := make([]web.Sight, len(asked))
	for index, sent := range asked {
		if err := d.readAgent(sent, &sights[index]); err != nil {
			return nil, err
		}
		sent.frame.applyReported()
		sent.frame.document.Apply(&sights[index].Patch)
		if sent.frame.document.Sequence != sights[index].Sequence {
			return nil, web.ErrInterrupted
		}
	}
	return sights, nil
}

func (f *frame) applyReported() {
	for _, text := range f.reported {
		var patch web.Patch
		if f.document != nil && json.Unmarshal([]byte(text), &patch) == nil {
			f.document.Apply(&patch)
		}
	}
	f.reported = nil
}

func (d *Device) visibleInside(ctx context.Context, page *tab, parents []*frame) ([]*frame, error) {
	var inside []*frame
	for _, f := range slices.Clone(page.frames) {
		if !slices.Contains(parents, f.parent) || f.parent.document == nil {
			continue
		}
		if !f.parent.document.Has(f.owner) {
			if err := d.findOwner(ctx, page, f); err != nil {
				return nil, err
			}
		}
		// A frame that still waits for its server would not answer.
		if f.parent.document != nil && f.parent.document.Shows(f.owner) && !f.parsing {
			inside = append(inside, f)
		}
	}
	return inside, nil
}

func (d *Device) observation(page *tab) mapper.Observation {
	observation := mapper.Observation{Tree: &snapshot.Tree{}, Warnings: d.warnings, Fenced: d.fenced}
	for _, thrown := range d.crashes {
		observation.Crashes = append(observation.Crashes, &thrown.Crash)
	}
	observation.Crashes = append(observation.Crashes, d.traffic.serverErrors()...)
	d.crashes, d.warnings, d.fenced = nil, nil, false
	if page == nil {
		return observation
	}
	if page.dialog != nil {
		observation.Tree.Dialog = page.dialog.message
	}
	for _, f := range slices.Backward(page.frames) {
		if f.document == nil && f.reported != nil {
			d.documents++
			f.number, f.document = d.documents, web.NewDocument(d.documents)
		}
		f.applyReported()
		if f.parent != nil && f.parent.document != nil {
			f.parent.document.Embed(f.owner, f.document)
		}
	}
	if document := page.main().document; document != nil {
		observation.Tree.Root, observation.Tree.URL, observation.Tree.Title = document.Root(), document.URL, document.Title
	}
	return observation
}
