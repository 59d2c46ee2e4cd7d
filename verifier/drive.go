package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// driver is a walk's hold on the app: it starts it, gives it inputs and looks at it. It knows no state of the model.
type driver struct {
	v    *Verifier
	plan *plan
	// worker is nil once it is released.
	worker *worker
	site   *site
	sieve  *sieve

	// tree is the latest observation, and crashes are those that fail the turn.
	tree    *snapshot.Tree
	crashes []*mapper.Crash
	// action is that of the event under way, or "", and timeout is how long its outcome may take.
	action  string
	timeout time.Duration
	// skipping says that the device skips time just now, and wasFenced that the last raw event tried to leave the app.
	skipping, wasFenced bool
	// downloads are those since the latest event's input began.
	downloads []mapper.Download
	// wasRestarted says that the string has new servers, and logged counts their lines before the turn.
	wasRestarted bool
	logged       int
	// code is when the string's last one-time code runs out. reusedCode says that its setup, or since then an event, gave one that was not new.
	code                    int64
	isCodeGiven, reusedCode bool
	// passages are the requests that have come to the gate, until they are taken.
	passages []mapper.Passage
	// isImpatient says that what fails is not looked at again.
	isImpatient bool

	// twin, if not nil, gets the inputs, and gives them to both builds.
	twin *twin
	// Where builds are compared, crashes fail no turn: suffered and received are the crashes and downloads since the last comparison.
	suffered []*mapper.Crash
	received []mapper.Download
	// chance, if not nil, is given to the app with each start and input.
	chance *mapper.Chance
	// isReadyAnyway, if not nil, is asked where the spec says that the app is not ready.
	isReadyAnyway func() bool
}

// newDriver waits for a worker.
func (v *Verifier) newDriver(how *plan) *driver {
	if how.spare != nil {
		return v.driverOn(how, &how.spare.worker)
	}
	return v.driverOn(how, v.crew.acquire())
}

func (v *Verifier) driverOn(how *plan, seat *worker) *driver {
	own := &site{asked: seat.Address, lists: v.options.Lists, hasSetup: how.spec.SetupLength() > 0}
	return &driver{v: v, plan: how, worker: seat, site: own, sieve: &sieve{v: v, plan: how, site: own}, timeout: v.options.Timeout}
}

func (d *driver) release() {
	if d.worker == nil {
		return
	}
	d.noteWrites()
	if d.plan.spare == nil {
		d.v.crew.idle = append(d.v.crew.idle, d.worker)
	}
	d.worker = nil
}

func (d *driver) skipTime(skip bool) {
	d.skipping = skip
	if clock, hasClock := d.worker.Device.(mapper.Clock); hasClock {
		clock.SkipTime(skip)
	}
}

func (d *driver) hasSkipped() bool {
	clock, hasClock := d.worker.Device.(mapper.Clock)
	return hasClock && clock.Skipped() > 0
}

// noteWrites rules the spare out once a string may have changed something on a server.
func (d *driver) noteWrites() {
	d.v.spare.isUnsafe = d.v.spare.isUnsafe || d.v.options.Spare == nil || !d.hasOnlyRead()
}

// hasOnlyRead reports whether the device knows that the string has sent no server anything to keep.
func (d *driver) hasOnlyRead() bool {
	recorder, records := d.worker.Device.(mapper.Recorder)
	if !records {
		return false
	}
	requests, isKnown := recorder.Requests()
	return isKnown && !slices.ContainsFunc(requests, func(request mapper.Request) bool {
		return request.Method != http.MethodGet || strings.HasPrefix(request.URL, "ws")
	})
}

// commands returns the input since the last call as a shell would give it, where the device can tell.
func (d *driver) commands() []string {
	if scribe, writes := d.worker.Device.(mapper.Scribe); writes {
		return scribe.Commands()
	}
	return nil
}

// drive gives a turn's inputs.
func (d *driver) drive(ctx context.Context, t *turn) error {
	d.begin(t)
	for _, input := range t.inputs {
		if err := d.give(ctx, input, t); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) begin(t *turn) {
	t.started = now()
	if len(t.inputs) > 0 || t.event.Kind != spec.ClaimEvent {
		d.downloads = nil
		d.markLog()
	}
}

func (d *driver) give(ctx context.Context, input spec.Input, t *turn) error {
	if t.event.IsRaw() {
		return d.driveRaw(ctx, t)
	}
	if d.plan.generated {
		if err := d.site.admit(input); err != nil {
			return err
		}
	}
	return d.persist(ctx, d.perform(ctx, input, t))
}

func (d *driver) input(ctx context.Context, request mapper.Input) error {
	if d.twin != nil {
		return d.twin.give(ctx, request)
	}
	return d.send(ctx, request)
}

func (d *driver) send(ctx context.Context, request mapper.Input) error {
	return d.call(ctx, request.Duration, func(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
		d.steady(ctx, false)
		return d.worker.Device.Perform(ctx, request, look)
	})
}

func (d *driver) steady(ctx context.Context, isForStart bool) {
	if steadier, steadies := d.worker.Device.(mapper.Steadier); steadies && d.chance != nil {
		chance := *d.chance
		chance.IsForStart = isForStart
		steadier.Steady(ctx, chance)
	}
}

// area is the app's part of the screen, or empty if the device does not tell.
func (d *driver) area() image.Rectangle {
	if surface, hasSurface := d.worker.Device.(mapper.Surface); hasSurface {
		return surface.Area()
	}
	return image.Rectangle{}
}

// offer is input for one that the app need not take.
func (d *driver) offer(ctx context.Context, request mapper.Input) error {
	if err := d.input(ctx, request); !errors.As(err, new(*mapper.Obstacle)) {
		return err
	}
	return nil
}

// perform gives one input as soon as its widgets can take it, unless its when does not hold. It never gives it twice.
func (d *driver) perform(ctx context.Context, input spec.Input, t *turn) attempt {
	return func() ([]spec.Check, bool, error) {
		input, applies, err := input.Now(d.tree)
		if err != nil || !applies {
			return nil, err == nil, err
		}
		request := mapper.Input{Verb: input.Verb, App: input.App, Text: input.Text, HasText: input.HasText, Duration: input.Duration, Points: input.Points, Answered: input.Answered}
		aimed := aim{tree: d.tree}
		for _, target := range input.Targets {
			widget, err := target.Find(d.tree)
			if appError, isAppError := errors.AsType[*spec.AppError](err); isAppError {
				return unusable(input, appError.Message, appError.Widget), false, nil
			} else if err != nil {
				return nil, false, err
			}
			aimed.widgets, request.Targets = append(aimed.widgets, widget), append(request.Targets, widget.Node)
		}
		err = d.input(ctx, request)
		if obstacle, isObstacle := errors.AsType[*mapper.Obstacle](err); isObstacle {
			t.isBegun = obstacle.Begun
			return unusable(input, obstacle.Reason, cmp.Or(request.Targets...)), obstacle.Begun, nil
		}
		t.aims, d.isCodeGiven = append(t.aims, aimed), true
		if err == nil && !t.event.IsRaw() {
			t.given = append(t.given, input)
		}
		return nil, true, err
	}
}

func unusable(input spec.Input, reason string, widget *snapshot.Node) []spec.Check {
	subject := input.Verb
	for _, target := range input.Targets {
		subject += " " + target.Family()
	}
	return []spec.Check{{
		Kind: kindDo, What: input.String(), Subject: subject, Expected: "it can be done", Actual: reason,
		Trouble: fmt.Sprintf("cannot %s: %s", input, reason), Place: input.Place, Widget: widget,
	}}
}

// blocked is a raw event that the app could not take, in a walk that goes on without it.
type blocked struct{ reason string }

func (b *blocked) Error() string { return b.reason }

// driveRaw gives a raw event's input. One that the app took in part counts as given.
func (d *driver) driveRaw(ctx context.Context, t *turn) error {
	input, isExploring := t.inputs[0], d.plan.purpose == exploring
	give := d.perform(ctx, input, t)
	err := d.persist(ctx, func() ([]spec.Check, bool, error) {
		if isExploring && d.touchesAvoided(input) {
			return unusable(input, "the spec avoids it", nil), true, nil
		}
		failed, begun, err := give()
		if begun && failed != nil {
			return nil, true, d.lookAgain(ctx)
		}
		return failed, begun, err
	})
	found, _ := sortOut(err)
	switch {
	case err == nil || found != nil && found.crashes != nil:
		t.given = t.inputs
	case found != nil && isExploring:
		return &blocked{found.checks[0].Message()}
	}
	return err
}

// touchesAvoided guards a string that was shrunk, in which a selector or a point may find another widget than it first did.
func (d *driver) touchesAvoided(input spec.Input) bool {
	avoided := gen.Shunned(d.plan.spec.Avoided(d.tree))
	if len(avoided) == 0 {
		return false
	}
	if focused, found := d.tree.Focus(); found && input.Verb == "press" && input.Text != "Tab" && input.Text != "Escape" {
		return avoided.Cover(focused) || input.Text == "Enter" && avoided.TakeEnter(focused)
	}
	return slices.ContainsFunc(input.Points, func(point image.Point) bool { return avoided.At(d.tree, point) }) ||
		input.Verb != "scroll" && slices.ContainsFunc(input.Targets, func(target spec.Target) bool {
			widget, err := target.Find(d.tree)
			return err == nil && (avoided.Near(widget) || strings.Contains(input.Text, "\n") && avoided.TakeEnter(widget))
		})
}

func (d *driver) takes(verb string) bool {
	_, hasSurface := d.worker.Device.(mapper.Surface)
	return slices.Contains(d.worker.Device.Verbs(), verb) || hasSurface && (verb == "tap" || verb == "stroke")
}

// linger moves the clock on after a string's last event.
func (d *driver) linger(ctx context.Context) error {
	const lingerTime = 5 * time.Second
	d.action, d.timeout = "", min(d.v.options.Timeout, 100*time.Millisecond)
	return d.once(ctx, func() error { return d.wait(ctx, lingerTime) })
}

// wait lets the app's time pass, if it has a page left to pass in.
func (d *driver) wait(ctx context.Context, duration time.Duration) error {
	return d.offer(ctx, mapper.Input{Verb: "wait", Duration: duration})
}
