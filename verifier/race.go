package verifier

import (
	"context"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// hold is a request or a reply that the gate holds.
type hold struct {
	mapper.Passage
	event spec.Event
	// due is the index of the event after which it is released.
	due int
	// page is the document that made it.
	page int64
	// hasWritten says that a write of its event has reached the server, and isCrossed that an event in another app has followed.
	hasWritten, isCrossed bool
	// isOverlapped says that any event has.
	isOverlapped bool
}

func (d *disturber) isIn(app string) func(hold) bool {
	return func(held hold) bool { return d.plan.spec.AppOf(held.App) == d.plan.spec.AppOf(app) }
}

// mayOverlap reports whether a person could give the inputs now: none leaves a page that waits, and no widget is disabled or busy.
func (d *disturber) mayOverlap(inputs []spec.Input) bool {
	return !slices.ContainsFunc(inputs, func(input spec.Input) bool {
		if input.Verb == "wait" {
			return true
		}
		if !slices.ContainsFunc(d.holds, d.isIn(input.App)) {
			return false
		}
		if focused, found := d.driver.tree.App(input.App).Focus(); input.Verb == "press" && len(inputs) == 1 && (!found || !isReady(focused)) {
			return true
		}
		return input.LeavesPage() || slices.ContainsFunc(input.Targets, func(target spec.Target) bool {
			widget, err := target.Find(d.driver.tree)
			return err == nil && widget.Handle != pageOf(d.driver.tree, input.App) && !isReady(widget)
		})
	})
}

// isReady reports whether a widget is there, enabled, and in nothing that is marked busy.
func isReady(widget snapshot.Widget) bool {
	if widget.Node == nil || widget.States.Has(snapshot.Disabled) {
		return false
	}
	for outer, found := widget, true; found; outer, found = outer.Parent() {
		if busy, _ := outer.Attribute("aria-busy"); busy == "true" {
			return false
		}
	}
	return true
}

// widgetWith returns the widget that has a handle, whose Node is nil if none shows.
func widgetWith(tree *snapshot.Tree, handle int64) snapshot.Widget {
	for _, part := range tree.Parts() {
		widgets := part.Tree.Widgets()
		if index := slices.IndexFunc(widgets, func(widget snapshot.Widget) bool { return widget.Handle == handle }); index >= 0 {
			return widgets[index]
		}
	}
	return snapshot.Widget{}
}

// overlap ends a turn that holds a request, or was made while one was held. It judges the race once none is.
func (d *disturber) overlap(ctx context.Context, t *turn, seen conduct, overlaps bool) error {
	// Several states, each with several orders, would leave little that an app could get wrong.
	goesOn := t.event.IsRaw() || d.judge.possible.IsCertain()
	switch {
	case overlaps:
		goesOn = d.join(t, seen)
	case goesOn && !t.event.IsRaw():
		d.race = spec.NewRace(t.step, t.inputs)
	}
	if t.event.Disturbance.Repeats {
		if err := d.repeat(ctx, t, seen.trigger); err != nil {
			return err
		}
	}
	if !t.event.IsRaw() && slices.ContainsFunc(d.holds, func(held hold) bool { return held.page != pageOf(d.driver.tree, held.App) }) {
		return &undecided{"the page was left while a request was held"}
	}
	goesOn = goesOn && (d.race == nil || d.race.State() != nil)
	if err := d.release(ctx, func(held hold) bool { return !goesOn || held.due <= len(d.judge.events) }); err != nil {
		return err
	}
	switch {
	case d.race == nil:
		return d.judge.verify(ctx, t)
	case len(d.holds) > 0:
		d.judge.state, d.judge.isRacing = d.race.State(), true
		return nil
	}
	return d.finishRace(ctx, t)
}

// join adds an overlapped turn to the race, and reports whether more may follow it.
func (d *disturber) join(t *turn, seen conduct) bool {
	for index := range d.holds {
		held := &d.holds[index]
		if seen.struck != nil && held.Ticket == seen.struck.Ticket {
			continue
		}
		if !held.isOverlapped {
			d.count(held.event, func(tally *Disturbed) { tally.Overlaps++ })
		}
		held.isOverlapped, held.isCrossed = true, held.isCrossed || !d.isIn(seen.trigger.App)(*held)
		d.story.overlap(held.event, t.event, held.isCrossed)
	}
	if d.race == nil {
		return true
	}
	// A person who sees no answer and does the same again means it once.
	isAgain := t.event.Equal(d.judge.events[len(d.judge.events)-1]) && !d.race.IsShown(seen.trigger.before)
	d.race.Add(t.step, t.inputs)
	isIdle := len(seen.requests) == seen.lastInput && d.race.ShowsSame(seen.trigger.before, d.driver.tree)
	if isIdle && (spec.Mishap{Given: t.given}).IsHalfway() {
		d.spoilt = "the app may have ignored the last input of an event"
	}
	if isIdle || isAgain {
		d.race.MayBeUndone()
	}
	return !isIdle && !isAgain
}

// repeat gives a click or Enter again, if its widget still takes it and means the same.
func (d *disturber) repeat(ctx context.Context, t *turn, again trigger) error {
	var twice *spec.Step
	if d.race != nil {
		if twice = d.race.Again(); d.race.IsShown(d.driver.tree) && (twice == nil || len(t.inputs) > 1) && !d.race.ShowsSame(again.before, d.driver.tree) {
			return nil
		}
	}
	if !again.IsRepeatable() || len(d.holds) == 0 {
		return nil
	}
	d.count(t.event, func(tally *Disturbed) { tally.Repeats++ })
	isGiven, err := d.giveAgain(ctx, again, incidentRepeat)
	if isGiven && twice != nil {
		d.race.Add(twice, t.inputs)
		d.race.MayBeUndone()
	}
	return err
}

// giveAgain gives an input if it goes to the same widget as before, and that can take it at once.
func (d *disturber) giveAgain(ctx context.Context, again trigger, incident string) (isGiven bool, err error) {
	now, _ := d.driver.tree.App(again.App).Focus()
	if len(again.Targets) > 0 {
		now, _ = again.Targets[0].Find(d.driver.tree)
	}
	if again.widget.Node != nil && (!isReady(now) || now.Handle != again.widget.Handle && incident == incidentRepeat || now.Role != again.widget.Role) {
		return false, nil
	}
	d.driver.isImpatient = true
	err = d.driver.persist(ctx, d.driver.perform(ctx, again.Input, &turn{}))
	d.driver.isImpatient = false
	if isUnusable(err) {
		return false, nil
	}
	d.story.tell(incident, again.App, again.String())
	return true, err
}

// release lets the holds go that are due, or all for nil, and the app settle after each. The newest goes first, but one that is held to the last after the others.
func (d *disturber) release(ctx context.Context, isDue func(hold) bool) error {
	var due []hold
	d.holds = slices.DeleteFunc(d.holds, func(held hold) bool {
		if isDue == nil || isDue(held) {
			due = slices.Insert(due, 0, held)
			return true
		}
		return false
	})
	slices.SortStableFunc(due, func(a, b hold) int { return min(b.event.Disturbance.Span, 1) - min(a.event.Disturbance.Span, 1) })
	for _, held := range due {
		d.hear()
		d.story.release(held.Passage, d.race != nil && d.race.Len() > 1 && d.race.IsShown(d.driver.tree))
		if d.driver.tree.App(held.App).Dialog != "" {
			d.spoilt = "a dialog kept the page from taking a reply"
		}
		d.driver.worker.Device.(mapper.Gate).Release(held.Passage)
		if err := d.driver.once(ctx, func() error { return d.driver.look(ctx, false) }); err != nil {
			return err
		}
		later := d.hear()
		if held.Fate == mapper.HoldRequest {
			later = append(later, held.Passage)
		}
		if held.isCrossed && held.hasWritten && slices.ContainsFunc(later, func(request mapper.Passage) bool { return !request.Writes }) {
			d.spoilt = "an app read the server after its own write and another's"
		}
		if held.isOverlapped && !held.isCrossed && held.page != pageOf(d.driver.tree, held.App) {
			d.spoilt = "the page was left after another event had been made on it"
		}
	}
	return nil
}

// finishRace holds the app, which is at rest, to the race's events.
func (d *disturber) finishRace(ctx context.Context, t *turn) error {
	outlook := d.race.Outlook()
	d.race, d.judge.isRacing = nil, false
	err := d.excuse(d.judge.narrow(ctx, t, outlook, d.spoilt != ""), outlook)
	d.spoilt = ""
	return err
}

// rest releases all that is held, between two turns.
func (d *disturber) rest(ctx context.Context) error {
	if len(d.holds) == 0 {
		return nil
	}
	d.judge.aim(d.judge.events[len(d.judge.events)-1])
	if err := d.release(ctx, nil); err != nil || d.race == nil {
		d.spoilt = ""
		return err
	}
	return d.finishRace(ctx, &turn{})
}
