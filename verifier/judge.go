package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// judge holds a walk's model, and compares it with what the driver sees. Where they part, its error is a *finding.
type judge struct {
	v      *Verifier
	plan   *plan
	driver *driver
	model  *spec.Model
	// first and state are nil until the app has shown a first snapshot that the model can start from.
	first, state *spec.State
	events       []spec.Event
	// possible is the set that state is one of, after a disturbance.
	possible spec.Possible
	// isRacing says that state is the model's alone, since a request is still held.
	isRacing bool
	// hasDeparted says that keepUp has gone past a mismatch.
	hasDeparted bool
}

// start builds the first state.
func (j *judge) start(ctx context.Context, t *turn) error {
	if err := j.awaitScreen(ctx); err != nil {
		return err
	}
	return j.driver.persist(ctx, func() (_ []spec.Check, _ bool, err error) {
		t.next, t.checks, err = j.model.Start(j.driver.tree)
		if j.first, j.state = t.next, t.next; j.v.Compares() {
			return nil, false, err
		}
		return failures(t.checks), false, err
	})
}

// awaitScreen gives an app that shows no screen, or two while one fades, the time that any outcome has. Model.Start reports what remains.
func (j *judge) awaitScreen(ctx context.Context) error {
	d := j.driver
	return d.once(ctx, func() (err error) {
		for started := time.Now(); err == nil && j.v.result.Screens != nil && d.crashes == nil && time.Since(started) < d.timeout; err = d.lookAgain(ctx) {
			if _, _, problem := j.model.Start(d.tree); !errors.Is(problem, spec.ErrStartScreen) {
				break
			}
		}
		return err
	})
}

// blindStart returns the first state with no device, or nil if there was none.
func (j *judge) blindStart() *spec.State {
	if j.first == nil {
		return nil
	}
	return j.first.Blind()
}

func (j *judge) refresh() {
	if j.state.Tree() != j.driver.tree && !j.isRacing {
		j.state = j.state.Refresh(j.driver.tree)
	}
}

// choose asks the source for an event. A guard may read a value that is still on its way, so it can take a second look.
func (j *judge) choose(ctx context.Context, source gen.Source) (event spec.Event, err error) {
	j.driver.action, j.driver.timeout = "", j.v.options.Timeout
	// The wait at a dead end is long only where giving up would mean that nothing was tested.
	started, limit := time.Now(), j.driver.timeout
	if len(j.events) > 0 {
		limit = 2 * j.v.lateness
	}
	looks := 0
	err = j.driver.persist(ctx, func() (_ []spec.Check, _ bool, err error) {
		for ; err == nil; err = j.driver.lookAgain(ctx) {
			j.refresh()
			event, err = source(j.state)
			if !errors.Is(err, gen.ErrStuck) || !j.v.guardsOnApp || j.isRacing || looks > 0 && time.Since(started) > limit {
				break
			}
			looks++
		}
		return nil, false, err
	})
	return event, err
}

// tryGuards is a source of no event. It fails where a guard cannot be evaluated on what the app shows.
func (j *judge) tryGuards(state *spec.State) (spec.Event, error) {
	for _, action := range j.plan.spec.Actions {
		open, err := state.Open(action)
		var events []spec.Event
		if open {
			events, err = state.Candidates(action, 50)
		}
		for index := 0; err == nil && index < len(events); index++ {
			_, err = state.Allows(events[index])
		}
		if errors.As(err, new(*spec.AppError)) {
			return spec.Event{}, err
		}
	}
	return spec.Event{}, gen.ErrEnd
}

// forbidden is a recorded event that the model itself does not allow.
type forbidden struct {
	index   int
	message string
}

func (f *forbidden) Error() string { return f.message }

// aim tells the driver whose outcome it waits for.
func (j *judge) aim(event spec.Event) {
	j.driver.action, j.driver.timeout = event.Action, cmp.Or(j.plan.spec.ActionOf(event).Within, j.v.options.Timeout)
}

// admit evaluates all that a turn's event reads of the state before it.
func (j *judge) admit(ctx context.Context, t *turn) error {
	j.aim(t.event)
	err := j.driver.persist(ctx, func() (failed []spec.Check, _ bool, err error) {
		j.refresh()
		if t.guards, err = j.state.Guards(t.event); err != nil {
			return nil, false, err
		}
		if failed = failures(t.guards); failed != nil {
			return failed, false, j.checkModelAllows(t.event, failed[0])
		}
		if t.step, err = j.state.Step(t.event); err == nil {
			t.inputs, err = j.state.Inputs(t.event)
		}
		return nil, false, err
	})
	if err == nil && t.event.IsRaw() && !j.driver.takes(t.inputs[0].Verb) {
		return &forbidden{len(j.events), j.driver.worker.Device.Name() + " cannot " + t.inputs[0].Verb}
	}
	return err
}

// checkModelAllows runs the string again with no device, to tell an event that the
// model forbids from one that only an observed value forbids.
func (j *judge) checkModelAllows(event spec.Event, guard spec.Check) error {
	if slices.ContainsFunc(j.events, func(earlier spec.Event) bool { return earlier.Disturbance.Fate.Fails() }) {
		return &forbidden{len(j.events), fmt.Sprintf("the spec does not allow %s after what the app made of the failed request: %s (%s)", event, guard.Message(), guard.Place)}
	}
	state := j.blindStart()
	for _, earlier := range j.events {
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
	return &forbidden{len(j.events), fmt.Sprintf("the spec does not allow %s here: %s (%s)", event, guard.Message(), guard.Place)}
}

// verify compares the outcome of a turn's inputs with the model's. A raw event predicts nothing.
func (j *judge) verify(ctx context.Context, t *turn) error {
	if t.event.IsRaw() {
		j.refresh()
		return nil
	}
	if j.v.Compares() {
		return j.keepUp(ctx, t)
	}
	if !j.possible.IsCertain() {
		return j.narrow(ctx, t, j.possible.After(t.step, t.inputs), false)
	}
	err := j.driver.persist(ctx, func() (_ []spec.Check, _ bool, err error) {
		t.next, t.checks, err = t.step.Verify(j.driver.tree)
		return failures(t.checks), false, err
	})
	if err == nil {
		j.state = t.next
	}
	return err
}

// keepUp is verify where two builds are compared. The model only chooses the events, so it goes on past a mismatch.
// It waits for a prediction only until the first has failed, and not where the builds differ.
func (j *judge) keepUp(ctx context.Context, t *turn) error {
	twin := j.driver.twin
	err := j.driver.persist(ctx, func() (_ []spec.Check, _ bool, err error) {
		t.next, t.checks, err = t.step.Verify(j.driver.tree)
		failed := failures(t.checks)
		return failed, failed != nil && (j.hasDeparted || twin.parted != "" || twin.oldDriver != nil && twin.differs()), err
	})
	if found, _ := sortOut(err); found != nil && found.crashes == nil && t.next != nil {
		if !j.hasDeparted && j.plan.counted && twin.oldDriver != nil && !twin.differs() {
			j.v.Warn("both builds depart from the spec: " + found.checks[0].Message())
		}
		j.hasDeparted, err = true, nil
	}
	if err == nil {
		j.state = t.next
	}
	return err
}

// narrow is verify where several outcomes are right. It does not wait long for a mismatch that would prove nothing, which isMoot says of any.
func (j *judge) narrow(ctx context.Context, t *turn, outlook *spec.Outlook, isMoot bool) error {
	var left spec.Narrowed
	looks := 0
	err := j.driver.persist(ctx, func() (_ []spec.Check, _ bool, err error) {
		const fewLooks = 3
		left, err = outlook.Narrow(j.driver.tree)
		t.checks, looks = left.Checks, looks+1
		return failures(left.Checks), looks > fewLooks && (isMoot || outlook.Excuse(j.driver.tree, false) != ""), err
	})
	if err == nil {
		t.next = left.Possible.State()
		j.possible, j.state = left.Possible, t.next
	}
	return err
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

// asInput makes an event that the model forbids the fault of whoever gave it.
func asInput(err error) error {
	if errors.As(err, new(*forbidden)) {
		return &InputError{err}
	}
	return err
}
