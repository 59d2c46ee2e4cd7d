package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/trace"
)

// manner is how a string is run.
type manner struct {
	realClock bool
	// counted says that the string is part of the search, and adds to its figures.
	counted bool
	// tolerant lets exceptions pass, where the app is only looked at.
	tolerant bool
	// awaited is a failure that is believed soon after it shows, without the long second look.
	awaited *finding
	// hasty gives any other failure only a short second look too.
	hasty bool
	// losses counts the sessions that the string has lost.
	losses int
	// raw says that the events are raw, and run under the bare spec. A lenient walk leaves out those that cannot be done.
	raw, lenient bool
	// bounds asks for each widget's place, whether or not the spec reads it.
	bounds bool
	// generated says that nobody wrote its events down, so they stay on the app's site.
	generated bool
	// draft, if not nil, stands in for the verifier's spec.
	draft *spec.Spec
}

// walk is the one loop: a string on its way through the model and the device.
// It ends at its first finding.
type walk struct {
	*Verifier
	// worker is nil once it is released.
	*worker
	manner
	// spec is the verifier's, or what Bare leaves of it.
	spec         *spec.Spec
	model        *spec.Model
	first, state *spec.State
	// tree is the latest observation, and crashes those since the step began.
	tree    *snapshot.Tree
	crashes []*mapper.Crash
	// recurred are the known crashes since the step began, which do not end a raw string.
	recurred []*mapper.Crash
	// began is what the app showed when it was ready.
	began   *snapshot.Tree
	timeout time.Duration
	// hurried says that the string's events may skip the clock, whatever its start runs on.
	hurried bool

	events []spec.Event
	steps  []Step
	// setters holds the event and the line that last set each variable and predicted property.
	setters map[string]setter
	finding *finding
	// phrase is the Gherkin step that the next event comes from.
	phrase string
	title  string

	// timed holds the times of each step, and intervals those that were judged.
	timed       []trace.Step
	watch       *spec.Watch
	intervals   []Interval
	unsatisfied []unsatisfied
	// failedOn is the transition in which the finding was made.
	failedOn *Transition

	// home is the address at which a raw string began, obstacle why its last event was left out, and met the known crashes that it went past.
	home, obstacle string
	met            []*Failure
	// wasFenced says that the last raw event tried to leave the app.
	wasFenced bool
}

// deviceSlack is how long a device may take beyond the time that the app is given.
const deviceSlack = 90 * time.Second

// call gives one device call its deadline, and takes in what it observed.
func (w *walk) call(ctx context.Context, extra time.Duration, ask func(context.Context, mapper.Look) (mapper.Observation, error)) error {
	limit := w.timeout + w.options.Startup + extra + deviceSlack
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errNoAnswer)
	defer cancel()
	var seen mapper.Observation
	var err error
	w.aside(func() {
		seen, err = ask(ctx, mapper.Look{Timeout: w.timeout, Bounds: w.bounds || w.spec.ReadsBounds()})
	})
	if err != nil {
		return err
	}
	if seen.Tree != nil {
		w.tree = seen.Tree
		w.sightings.See(w.tree)
	}
	for _, crash := range seen.Crashes {
		w.takeCrash(crash)
	}
	w.wasFenced = w.wasFenced || seen.Fenced
	for _, warning := range seen.Warnings {
		if w.counted {
			w.Warn(warning)
		}
	}
	return nil
}

var errNoAnswer = errors.New("the device does not answer")

func (w *walk) lookAgain(ctx context.Context) error {
	return w.call(ctx, 0, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
		look.Again = true
		return w.device.Observe(ctx, look)
	})
}

// attempt tries something on the latest tree. It returns the checks that failed, and whether another try is allowed.
type attempt func() (failed []spec.Check, final bool, err error)

// persist repeats an attempt on fresh snapshots until nothing fails or its time is
// up, and reports whether it succeeded. Otherwise the walk has its finding.
func (w *walk) persist(ctx context.Context, action string, limit time.Duration, try attempt) (bool, error) {
	var firstRead time.Time
	for {
		var failed []spec.Check
		var final bool
		var err error
		if len(w.crashes) == 0 {
			failed, final, err = try()
		}
		err = cmp.Or(w.sightings.Problem(), err)
		var appError *spec.AppError
		if errors.As(err, &appError) {
			failed, err = []spec.Check{appError.Check()}, nil
		}
		if err == nil && len(failed) == 0 && len(w.crashes) == 0 {
			if !firstRead.IsZero() {
				w.lateness = max(w.lateness, time.Since(firstRead))
			}
			return true, nil
		}
		if firstRead.IsZero() {
			firstRead = time.Now()
		}
		found := &finding{action: action, checks: failed, crashes: w.crashes, firstRead: firstRead}
		if err == nil && !final && len(w.crashes) == 0 && time.Since(firstRead) < w.patience(found, limit) {
			if err = w.lookAgain(ctx); err == nil {
				continue
			}
		}
		if crash := (*mapper.Crash)(nil); errors.As(err, &crash) {
			found.checks, found.crashes, err = nil, append([]*mapper.Crash{crash}, w.crashes...), nil
		}
		if err == nil {
			w.finding = found
		}
		return false, err
	}
}

// patience is how long a failure must last before it counts.
func (w *walk) patience(found *finding, limit time.Duration) time.Duration {
	if w.awaited != nil && w.awaited.sameAs(found) {
		return min(2*w.lateness, limit)
	}
	if w.hasty {
		return min(max(2*w.lateness, 100*time.Millisecond), limit)
	}
	return limit
}

// perform gives one input as soon as its widgets can take it. It never gives it twice.
func (w *walk) perform(ctx context.Context, input spec.Input) attempt {
	return func() ([]spec.Check, bool, error) {
		request := mapper.Input{Verb: input.Verb, App: input.App, Text: input.Text, HasText: input.HasText, Duration: input.Duration, Points: input.Points, Answered: input.Answered}
		var widgets []snapshot.Widget
		aimedIn := w.tree
		for _, target := range input.Targets {
			widget, err := target.Find(w.tree)
			if appError := (*spec.AppError)(nil); errors.As(err, &appError) {
				return []spec.Check{unusable(input, appError.Message, appError.Widget)}, false, nil
			} else if err != nil {
				return nil, false, err
			}
			widgets, request.Targets = append(widgets, widget), append(request.Targets, widget.Node)
		}
		err := w.call(ctx, input.Duration, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
			return w.device.Perform(ctx, request, look)
		})
		if obstacle := (*mapper.Obstacle)(nil); errors.As(err, &obstacle) {
			return []spec.Check{unusable(input, obstacle.Reason, cmp.Or(request.Targets...))}, obstacle.Begun, nil
		}
		if w.counted && !w.raw {
			w.coverage.controls.touch(aimedIn, widgets)
		}
		return nil, true, err
	}
}

func unusable(input spec.Input, reason string, widget *snapshot.Node) spec.Check {
	subject := input.Verb
	for _, target := range input.Targets {
		subject += " " + target.Family()
	}
	return spec.Check{
		Kind: kindDo, What: input.String(), Subject: subject, Expected: "it can be done", Actual: reason,
		Trouble: fmt.Sprintf("cannot %s: %s", input, reason), Place: input.Place, Widget: widget,
	}
}

// follow runs a source's events until it ends or the app fails. It returns gen.ErrStuck at a dead end.
func (w *walk) follow(ctx context.Context, source gen.Source, stop func() bool) error {
	for w.finding == nil && (stop == nil || !stop()) {
		done, phrase := len(w.events), w.phrase
		event, err := w.choose(ctx, source)
		chosen := err == nil && w.finding == nil
		if chosen {
			err = w.step(ctx, event)
		}
		for w.survives(ctx, err) {
			if err = w.resume(ctx, done, err); err == nil && chosen && w.finding == nil {
				w.phrase = phrase
				err = w.step(ctx, event)
			}
		}
		if errors.Is(err, gen.ErrEnd) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// choose asks the source for an event. A guard may read a value that is still on its way, so it can take a second look.
func (w *walk) choose(ctx context.Context, source gen.Source) (event spec.Event, err error) {
	w.timeout = w.options.Timeout
	started, looks := time.Now(), 0
	chosen, err := w.persist(ctx, "", w.timeout, func() ([]spec.Check, bool, error) {
		for {
			w.refresh()
			event, err = source(w.state)
			if !errors.Is(err, gen.ErrStuck) || !w.guardsOnApp || looks > 0 && time.Since(started) > w.stuckPatience() {
				return nil, false, err
			}
			looks++
			if err := w.lookAgain(ctx); err != nil {
				return nil, false, err
			}
		}
	})
	if !chosen && err == nil {
		w.blame(&w.steps[len(w.steps)-1], nil)
	}
	return event, err
}

// stuckPatience is long only where giving up would mean that nothing was tested.
func (w *walk) stuckPatience() time.Duration {
	if len(w.events) == 0 {
		return w.timeout
	}
	return 2 * w.lateness
}

func (w *walk) refresh() {
	if w.state.Tree() != w.tree {
		w.state = w.state.Refresh(w.tree)
	}
}

// forbidden is a recorded event that the model itself does not allow.
type forbidden struct {
	index   int
	message string
}

func (f *forbidden) Error() string { return f.message }

// step drives one event and verifies its outcome.
func (w *walk) step(ctx context.Context, event spec.Event) error {
	w.timeout = cmp.Or(w.spec.Action(event.Action).Within, w.options.Timeout)
	record := &stepRecord{event: event, from: w.state}
	drive := w.drive
	if event.IsRaw() {
		drive = w.driveRaw
	}
	err := drive(ctx, record)
	if left, isLeftOut := errors.AsType[*blocked](err); isLeftOut {
		w.obstacle = left.reason
		return nil
	}
	if !errors.As(err, new(*forbidden)) && !errors.As(err, new(*stray)) {
		w.events = append(w.events, event)
		if w.counted && err == nil {
			w.result.Steps++
			w.progress(Searching, 0)
		}
		err = w.record(ctx, record, err)
	}
	return err
}

func (w *walk) drive(ctx context.Context, record *stepRecord) error {
	action := record.event.Action
	if ok, err := w.persist(ctx, action, w.timeout, func() ([]spec.Check, bool, error) { return w.prepare(record) }); !ok {
		return err
	}
	record.started = now()
	for _, input := range record.inputs {
		if err := w.checkSite(input); err != nil {
			return err
		}
		if ok, err := w.persist(ctx, action, w.timeout, w.perform(ctx, input)); !ok {
			return err
		}
		record.done++
	}
	ok, err := w.persist(ctx, action, w.timeout, func() (failed []spec.Check, _ bool, err error) {
		record.next, record.checks, err = record.step.Verify(w.tree)
		return failures(record.checks), false, err
	})
	if ok {
		w.state = record.next
	}
	return err
}

// prepare evaluates all that the event reads of the state before it.
func (w *walk) prepare(record *stepRecord) (failed []spec.Check, final bool, err error) {
	w.refresh()
	if record.guards, err = w.state.Guards(record.event); err != nil {
		return nil, false, err
	}
	if failed = failures(record.guards); failed != nil {
		return failed, false, w.checkModelAllows(record.event, failed[0])
	}
	if record.step, err = w.state.Step(record.event); err == nil {
		record.inputs, err = w.state.Inputs(record.event)
	}
	return nil, false, err
}

// checkModelAllows runs the string again with no device, to tell an event that the
// model forbids from one that only an observed value forbids.
func (w *walk) checkModelAllows(event spec.Event, guard spec.Check) error {
	state := w.first.Blind()
	for _, earlier := range w.events {
		step, err := state.Step(earlier)
		if err == nil {
			state, err = step.Predict()
		}
		if err != nil {
			return nil //nolint:nilerr // The model alone cannot tell, so the app is what forbids it.
		}
	}
	if allowed, err := state.Allows(event); allowed || err != nil {
		return nil //nolint:nilerr // As above.
	}
	return &forbidden{len(w.events), fmt.Sprintf("the spec does not allow %s here: %s (%s)", event, guard.Message(), guard.Place)}
}

func failures(checks []spec.Check) []spec.Check {
	var failed []spec.Check
	for _, check := range checks {
		if !check.OK {
			failed = append(failed, check)
		}
	}
	return failed
}
