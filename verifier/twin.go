package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
	"github.com/guispec/guispec/verifier/tape"
)

// pairing is how a walk runs beside the old build.
type pairing struct {
	// order is who gets each input first. Two builds that disturb each other on one server show it when that changes.
	order order
	// seed and level decide the random numbers. The seed is 0 for those of the search.
	seed  uint32
	level float64
	// take, if not nil, is played in the old build's place. isToday then leaves the new build's date as it is.
	take    *tape.Take
	isToday bool
	// pictures, if not nil, reports whether the screen after so many events is pictured. The search also pictures each new screen.
	pictures func(events int) bool
	// waitsAt, if not nil, is the moment at which a difference has the full timeout to go away.
	waitsAt *instant
	// sought are the causes at which the walk fails. With none it never does.
	sought []string
}

type order int

const (
	together order = iota
	oldFirst
	newFirst
)

// twin takes the old build through a walk, in step with the new one, which the walk's driver has.
//
// Events name the new build's widgets. Each input goes to the widget that stands for its own in the old build, so ids and classes may differ.
type twin struct {
	v        *Verifier
	plan     *plan
	new, old side
	driver   *driver
	// oldDriver is nil unless the old build is running.
	oldDriver *driver
	// inputs counts those that were given, and typed holds their texts.
	inputs int
	typed  []string
	// latest is the last comparison, and before what the new build showed before the event under way.
	latest *compare.Comparison
	before *compare.View
	// isLone says that the event under way has used a widget that only the new build has.
	isLone bool
	// parted says why the string cannot go on, if it cannot.
	parted string
	sights
}

func (w *walk) newTwin(environment spec.Environment) *twin {
	t := &twin{v: w.v, plan: w.plan, driver: w.driver}
	t.new = w.driver.asSide(environment.Unique, nil)
	switch own := w.driver.worker; {
	case w.plan.take != nil:
		t.old = &playback{v: w.v, take: w.plan.take}
	case !w.v.options.Diff.IsTaping:
		how := *w.plan
		how.spec, how.counted, how.spare = cmp.Or(own.old.Spec, w.plan.spec).Bare(), false, nil
		t.oldDriver = w.v.driverOn(&how, own.old)
		outside := environment.Outside.(outside)
		outside.driver = t.oldDriver
		environment.Outside, environment.Sightings = outside, nil
		t.old = t.oldDriver.asSide(environment.Unique, how.spec.NewModel(environment))
	}
	t.sorter, t.started = w.v.ledger.newSorter(), time.Now()
	return t
}

// both runs the two calls, at once unless the plan has an order.
func (t *twin) both(onOld, onNew func() error) (oldErr, newErr error) {
	switch {
	case t.old == nil:
		return nil, onNew()
	case t.plan.order == oldFirst || t.oldDriver == nil:
		oldErr = onOld()
		return oldErr, onNew()
	case t.plan.order == newFirst:
		newErr = onNew()
		return onOld(), newErr
	}
	isDone := false
	t.v.crew.begin(func() { oldErr, isDone = onOld(), true })
	newErr = onNew()
	t.v.crew.await(func() bool { return isDone })
	return oldErr, newErr
}

func inOld(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the old build: %w", err)
}

// chance starts the numbers anew for each input, so that a draw which only one build makes shifts no later event's.
func (t *twin) chance() *mapper.Chance {
	const stringsApart, scatter = 1 << 20, 2654435761
	number := t.plan.seed*stringsApart + uint32(t.inputs) + 1
	if t.driver.twin != nil {
		number++ // The launch has had the first.
	}
	chance := &mapper.Chance{Seed: number * scatter, Next: (number + 1) * scatter, Level: t.plan.level}
	if t.plan.take != nil && !t.plan.isToday {
		chance.Shift = t.plan.take.Started.Sub(t.started)
	}
	return chance
}

// start launches both. A new build that does not get ready where the old one does is compared as it is.
func (t *twin) start(ctx context.Context, model *spec.Model, first *turn) error {
	isNewDone := false
	t.driver.chance = t.chance()
	if old := t.oldDriver; old != nil {
		old.chance = t.chance()
		old.skipTime(t.driver.skipping)
		// A spec may name its widgets as only the new build has them.
		old.isReadyAnyway = func() bool {
			t.v.crew.await(func() bool { return isNewDone })
			return isNewDone && t.driver.tree != nil && t.compare().IsAlike()
		}
	}
	if t.plan.order == oldFirst {
		t.plan.order = together
		defer func() { t.plan.order = oldFirst }()
	}
	oldErr, newErr := t.both(func() error { return t.old.start(ctx) }, func() error {
		defer func() { isNewDone = true }()
		return t.driver.start(ctx, model, first)
	})
	oldErr, newErr = t.absorb(t.old, oldErr), t.absorb(t.new, newErr)
	if refusal, isUnready := errors.AsType[unready](newErr); isUnready && oldErr == nil && t.old != nil && t.driver.tree != nil && !t.compare().IsAlike() {
		t.parted, newErr = "the new build does not get ready: "+refusal.Error(), nil
	}
	if newErr != nil && t.old != nil && oldErr == nil {
		return fmt.Errorf("the new build: %w", newErr)
	}
	if t.oldDriver != nil {
		t.oldDriver.skipTime(!t.plan.patience.realClock)
	}
	t.driver.twin = t
	return cmp.Or(newErr, inOld(oldErr))
}

// absorb notes a crash that has ended one build, and returns any other error.
func (t *twin) absorb(of side, err error) error {
	crash, isCrash := errors.AsType[*mapper.Crash](err)
	if found, _ := sortOut(err); found != nil && found.crashes != nil {
		crash, isCrash = found.crashes[0], true
	}
	if !isCrash {
		return err
	}
	of.end(crash)
	t.parted = "a build had a " + string(crash.Kind)
	return nil
}

// compare returns the comparison of what the builds show now.
func (t *twin) compare() *compare.Comparison {
	old, new := t.old.view(), t.new.view()
	if t.latest == nil || !t.latest.IsOf(old, new) {
		t.latest = compare.Pair(old, new)
	}
	return t.latest
}

// translated returns an input with other widgets, and false if one has no counterpart.
func translated(request mapper.Input, counterpart func(*snapshot.Node) *snapshot.Node) (mapper.Input, bool) {
	request.Targets = slices.Clone(request.Targets)
	for index, target := range request.Targets {
		request.Targets[index] = counterpart(target)
	}
	return request, !slices.Contains(request.Targets, nil)
}

// give gives one input to both builds. It returns an obstacle only if neither has taken it.
func (t *twin) give(ctx context.Context, request mapper.Input) error {
	if t.parted != "" {
		return nil
	}
	t.driver.chance = t.chance()
	theirs := request
	if t.oldDriver != nil {
		t.oldDriver.chance, t.oldDriver.timeout = t.driver.chance, t.driver.timeout
		var isShared bool
		theirs, isShared = translated(request, t.compare().InOld)
		t.isLone = t.isLone || !isShared
	}
	paired := t.latest
	oldErr, newErr := t.both(func() error {
		if t.isLone {
			return nil
		}
		return t.old.send(ctx, theirs)
	}, func() error { return t.new.send(ctx, request) })
	oldErr, newErr = t.absorb(t.old, oldErr), t.absorb(t.new, newErr)
	switch isOldHeld, isNewHeld := errors.As(oldErr, new(*mapper.Obstacle)), errors.As(newErr, new(*mapper.Obstacle)); {
	case isNewHeld && (isOldHeld || t.old == nil || t.isLone):
		return newErr
	case isNewHeld && oldErr == nil:
		newErr = t.insist(ctx, t.new, request, newErr, paired)
	case isOldHeld && newErr == nil:
		oldErr = t.insist(ctx, t.old, theirs, oldErr, paired)
	}
	if t.inputs++; request.Verb == "fill" || request.Verb == "type" {
		t.typed = append(t.typed, snapshot.Collapse(t.v.masker.Text(request.Text)))
	}
	return cmp.Or(newErr, inOld(oldErr))
}

// insist gives a build the time to take an input that the other has taken. If it does not, that is a difference, and the string ends.
func (t *twin) insist(ctx context.Context, held side, request mapper.Input, err error, paired *compare.Comparison) error {
	earlier, limit := held.view(), t.patience(t.plan.patience.realClock)
	if paired != nil {
		old, new := paired.Views()
		earlier = map[bool]*compare.View{true: old, false: new}[held == t.old]
	}
	for started, again := time.Now(), request; ; {
		obstacle, isObstacle := errors.AsType[*mapper.Obstacle](err)
		if !isObstacle {
			return t.absorb(held, err)
		}
		if obstacle.Begun || time.Since(started) > limit {
			held.note(compare.Happening{Property: compare.Use, Detail: t.v.masker.Text(obstacle.Reason), Widget: cmp.Or(again.Targets...)})
			t.parted = "only one build could take its last event"
			return nil
		}
		if failure := held.lookAgain(ctx); failure != nil {
			return t.absorb(held, failure)
		}
		// The page may have been drawn anew since.
		if found, isThere := translated(request, compare.Pair(earlier, held.view()).InNew); isThere {
			again, err = found, held.send(ctx, found)
		}
	}
}

// patience is how long one build is given to catch up with the other.
func (t *twin) patience(isFull bool) time.Duration {
	const brief = 60 * time.Millisecond
	if isFull {
		return t.driver.timeout
	}
	return min(max(2*t.v.lateness, brief), t.v.options.Timeout)
}

// giveUp ends the string where its spec cannot go on. That is no difference, since only the new build is held to the spec.
func (t *twin) giveUp(found *finding) {
	if found.crashes != nil {
		_ = t.absorb(t.new, found) // It is a crash.
		return
	}
	reason := "its spec cannot go on: " + clip(t.v.masker.Text(found.checks[0].Message()), 300)
	if t.parted == "" && t.plan.counted && (len(t.moments) == 0 || t.moments[len(t.moments)-1].events < t.events-1) {
		t.v.Warn("a string ended early, since " + reason)
	}
	t.parted = cmp.Or(t.parted, reason)
}

// inNewTerms rewrites a raw event that names the old build's widgets. It is false if the new build lacks one of them.
func (t *twin) inNewTerms(event spec.Event, state *spec.State) (spec.Event, bool) {
	inputs, err := state.Inputs(event)
	if err != nil || !event.IsRaw() || len(inputs[0].Targets) == 0 || t.old == nil {
		return event, true
	}
	input, isRewritten := inputs[0], false
	raw := spec.Raw{Verb: input.Verb, Text: input.Text, HasText: input.HasText}
	for _, target := range input.Targets {
		own, ownErr := target.Find(t.driver.tree)
		theirs, theirErr := target.Find(t.old.view().Tree)
		if theirErr != nil || ownErr == nil && t.plan.take == nil || strings.HasSuffix(event.Text, " page") {
			return event, true
		}
		node, widgets := t.compare().InNew(theirs.Node), t.driver.tree.Widgets()
		index := slices.IndexFunc(widgets, func(widget snapshot.Widget) bool { return widget.Node == node })
		if index < 0 {
			return event, false
		}
		raw.Widgets, isRewritten = append(raw.Widgets, locate.Raw(widgets[index], t.driver.tree, t.v.masker.Text)), isRewritten || own.Node != node
	}
	if !isRewritten {
		return event, true
	}
	return raw.Event(), !slices.Contains(raw.Widgets, "")
}

// oldListeners returns those of the old build's widgets, each with the handle of its counterpart.
func (t *twin) oldListeners(ctx context.Context) (listeners []mapper.Listener) {
	profiler, profiles := t.oldDriver.worker.Device.(mapper.Profiler)
	if !profiles {
		return nil
	}
	profile, _ := profiler.Profile(ctx) // The next input meets the same error.
	handles := map[int64]int64{}
	for _, listener := range profile.Listeners {
		handles[listener.Handle] = 0
	}
	for _, widget := range t.oldDriver.tree.Widgets() {
		if _, listens := handles[widget.Handle]; listens {
			handles[widget.Handle] = cmp.Or(t.compare().InNew(widget.Node), &snapshot.Node{}).Handle
		}
	}
	for _, listener := range profile.Listeners {
		if listener.Handle == 0 || handles[listener.Handle] != 0 {
			listeners = append(listeners, mapper.Listener{Handle: handles[listener.Handle], Event: listener.Event})
		}
	}
	return listeners
}
