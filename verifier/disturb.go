package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// disturber takes a turn through the judge and the driver, and works the device's gate meanwhile.
type disturber struct {
	v      *Verifier
	plan   *plan
	driver *driver
	judge  *judge
	story  *story

	// holds are in the order they began. race has their events and those since, in a string with a model.
	holds []hold
	race  *spec.Race
	// spoilt says why a mismatch at the end of the race proves nothing, if that is so.
	spoilt string
	// stray is the handle of a dialog that came with a failure and was not closed.
	stray int64
}

// conduct is what the gate saw of one turn.
type conduct struct {
	requests []mapper.Passage
	// lastInput counts the requests before the last input.
	lastInput int
	// struck is the request that got the event's disturbance, if one did.
	struck *mapper.Passage
	// trigger is the input that caused that, or else the last.
	trigger trigger
}

func (c *conduct) hasFailed() bool { return c.struck != nil && c.struck.Fate.Fails() }

// trigger is an input, with what its app showed before it.
type trigger struct {
	spec.Input
	before *snapshot.Tree
	// widget is the one that it went to, if any did.
	widget snapshot.Widget
	// isLast says that no input but a wait follows.
	isLast bool
}

// undecided ends a string after which a right app cannot be told from a wrong one.
type undecided struct{ reason string }

func (u *undecided) Error() string { return "nothing more can be judged, since " + u.reason }

// errMustWait says that an event was not begun, since it cannot overlap those before it.
var errMustWait = errors.New("the event must wait")

// take admits a turn's event, gives its inputs and judges it, unless a request is still held.
func (d *disturber) take(ctx context.Context, t *turn) error {
	overlaps := len(d.holds) > 0
	if err := d.admit(ctx, t); err != nil {
		return err
	}
	t.isDisturbed = t.event.IsDisturbed() || d.story.hasBegun()
	if !t.isDisturbed && !d.v.options.Disturb.IsOn() {
		if err := d.driver.drive(ctx, t); err != nil {
			return err
		}
		return d.judge.verify(ctx, t)
	}
	outlook := d.judge.possible.After(t.step, t.inputs)
	if t.event.Disturbance.Repeats && !d.judge.possible.IsCertain() {
		t.event = t.event.Calm()
	}
	seen, err := d.drive(ctx, t)
	if errors.Is(err, errMustWait) || errors.As(err, new(*blocked)) {
		return err
	}
	if seen.struck == nil {
		d.dropDisturbance(t, err)
	}
	switch {
	case err != nil:
	case seen.hasFailed():
		err = d.recover(ctx, t, seen, outlook)
	case overlaps || seen.struck != nil:
		err = d.overlap(ctx, t, seen, overlaps)
	case !d.judge.possible.IsCertain():
		if d.driver.tree.Apps == nil && pageOf(t.from.Tree(), "") != pageOf(d.driver.tree, "") {
			outlook.Reloaded()
		}
		err = d.judge.narrow(ctx, t, outlook, false)
	default:
		err = d.judge.verify(ctx, t)
	}
	if err = d.excuse(err, outlook); len(d.holds) == 0 {
		d.spoilt = ""
	}
	d.hear()
	d.teach(t, seen, overlaps)
	return err
}

// dropDisturbance takes one that met no request out of the string. Whoever wrote it down is told.
func (d *disturber) dropDisturbance(t *turn, err error) {
	if t.event.IsDisturbed() && err == nil && d.plan.counted && !d.plan.generated && d.plan.purpose != exploring {
		d.v.Warn(t.event.String() + " ran undisturbed, since no such request came to the gate")
	}
	t.event = t.event.Calm()
}

func (d *disturber) admit(ctx context.Context, t *turn) error {
	if len(d.holds) == 0 {
		return d.judge.admit(ctx, t)
	}
	own := t.event.Disturbance
	if own.Fate.Fails() || own.Repeats || d.plan.spec.Exempts(t.event.Action) || t.event.Kind == spec.ClaimEvent {
		return errMustWait
	}
	if t.event.IsRaw() {
		if err := d.judge.admit(ctx, t); err != nil {
			return err
		}
	} else if t.step, t.inputs = d.race.Admit(t.event, d.driver.tree); t.step == nil {
		return errMustWait
	}
	if !d.mayOverlap(t.inputs) {
		return errMustWait
	}
	d.judge.aim(t.event)
	return nil
}

// watch gives the gate its order.
func (d *disturber) watch(ctx context.Context, app string, own spec.Disturbance) error {
	device := d.driver.worker.Device
	gate, hasGate := device.(mapper.Gate)
	if !hasGate {
		return checkGate(device)
	}
	homes, site := d.driver.site.homes(), *d.driver.site
	order := &mapper.Order{App: app, Nth: own.Nth, Fate: own.Fate, Takes: func(method, address string) bool {
		return site.owns(address) && !isAsset(method, address) && !slices.ContainsFunc(homes, func(home string) bool { return d.plan.spec.ExemptsRequest(home, method, address) })
	}}
	err := d.driver.tell(ctx, func(ctx context.Context) error { return gate.Watch(ctx, order) })
	if errors.Is(err, mapper.ErrNeed) {
		return &InputError{err}
	}
	return err
}

var assetPattern = regexp.MustCompile(`(?i)^[^?]*\.(m?js|css|wasm|woff2?|ttf|png|jpe?g|gif|webp|svg)(\?|$)`)

// isAsset reports whether a request is for a script or another part of the page, which is no data however it is fetched.
func isAsset(method, address string) bool {
	return method == http.MethodGet && assetPattern.MatchString(address)
}

func checkGate(device mapper.Device) error {
	if _, hasGate := device.(mapper.Gate); hasGate {
		return nil
	}
	return &InputError{fmt.Errorf("%s cannot disturb requests: that takes Chromium, or a browser with WebDriver BiDi", device.Name())}
}

// drive gives a turn's inputs under its disturbance.
func (d *disturber) drive(ctx context.Context, t *turn) (seen conduct, err error) {
	own, last := t.event.Disturbance, len(t.inputs)-1
	for last > 0 && t.inputs[last].Verb == "wait" {
		last--
	}
	d.driver.begin(t)
	d.hear()
	for index, input := range t.inputs {
		order := spec.Disturbance{}
		if !own.Repeats || index == last {
			order = own
		}
		if index == 0 || index == last && own.Repeats {
			err = d.watch(ctx, t.inputs[last].App, order)
		}
		if err == nil && seen.struck != nil && seen.struck.Fate.Holds() {
			// A later input of the same event may need what the request brings.
			err = d.release(ctx, func(held hold) bool { return held.Ticket == seen.struck.Ticket })
		}
		if index == last {
			seen.lastInput = len(seen.requests)
		}
		if err == nil {
			err = d.give(ctx, t, &seen, trigger{Input: input, before: d.driver.tree, isLast: index >= last})
		}
		if err != nil {
			return seen, err
		}
	}
	if seen.struck == nil && own.IsSome() {
		err = d.watch(ctx, "", spec.Disturbance{})
	}
	return seen, err
}

// give gives one input. While the app is disturbed, one that cannot be given at once is not held against it.
func (d *disturber) give(ctx context.Context, t *turn, seen *conduct, next trigger) error {
	aims := len(t.aims)
	d.driver.isImpatient = seen.hasFailed() || len(d.holds) > 0
	err := d.driver.give(ctx, next.Input, t)
	d.driver.isImpatient = false
	isBlocked := isUnusable(err) || errors.As(err, new(*blocked))
	if isBlocked && len(d.holds) > 0 && aims == 0 && !t.isBegun {
		return errMustWait
	}
	if aims == 0 && !errors.As(err, new(*blocked)) {
		d.story.tell(incidentEvent, next.App, t.event.Calm().String())
	}
	if len(t.aims) > aims && len(t.aims[aims].widgets) > 0 {
		next.widget = t.aims[aims].widgets[0]
	} else if next.Verb == "press" {
		next.widget, _ = next.before.App(next.App).Focus()
	}
	d.note(t, seen, next)
	switch {
	case isBlocked && seen.hasFailed():
		return &undecided{"a request failed before the event's last input"}
	case isBlocked && len(d.holds) > 0 && !t.isBegun:
		d.spoilt = "an event had to wait after it had begun"
		if err := d.release(ctx, nil); err != nil {
			return err
		}
		return d.give(ctx, t, seen, next)
	case isBlocked && len(d.holds) > 0:
		return &undecided{"an event had to wait after it had begun"}
	}
	return err
}

// hear returns the requests that have come to the gate since its last call, and adds them to the story.
func (d *disturber) hear() []mapper.Passage {
	passages := d.driver.passages
	d.driver.passages = nil
	d.story.hear(passages)
	return passages
}

// note takes in the requests of an input.
func (d *disturber) note(t *turn, seen *conduct, input trigger) {
	if seen.struck == nil && (input.Verb != "wait" || seen.trigger.before == nil) {
		seen.trigger = input
	}
	passages := d.hear()
	for _, passage := range passages {
		seen.requests = append(seen.requests, passage)
		if passage.Fate == mapper.Pass {
			continue
		}
		seen.struck = &passage
		d.story.begin(t.event, passage, len(d.holds) > 0)
		if passage.Fate.Fails() {
			d.count(t.event, func(tally *Disturbed) { tally.Failures++ })
		} else {
			d.holds = append(d.holds, hold{
				Passage: passage, event: t.event, due: len(d.judge.events) + t.event.Disturbance.Span, page: pageOf(input.before, passage.App),
				hasWritten: slices.ContainsFunc(seen.requests, isStored),
			})
		}
	}
}

func isStored(request mapper.Passage) bool { return request.Writes && request.Fate.Reaches() }

// pageOf tells an app's documents apart.
func pageOf(tree *snapshot.Tree, app string) int64 {
	return cmp.Or(tree.App(app).Root, &snapshot.Node{}).Handle
}

func isUnusable(err error) bool {
	found, _ := sortOut(err)
	return found != nil && found.crashes == nil && found.checks[0].Kind == kindDo
}

// excuse makes a finding undecided if an earlier disturbance may explain it. A crash is never excused.
func (d *disturber) excuse(err error, outlook *spec.Outlook) error {
	found, _ := sortOut(err)
	if found == nil || found.crashes != nil || found.isDecisive {
		return err
	}
	reason := cmp.Or(d.spoilt, outlook.Excuse(d.driver.tree, isUnusable(err)))
	if reason == "" && d.stray != 0 && widgetWith(d.driver.tree, d.stray).Node != nil {
		reason = "a dialog that came with a failure is still open"
	}
	if reason == "" {
		return err
	}
	return &undecided{reason}
}

// teach tells the planner what a turn has shown.
func (d *disturber) teach(t *turn, seen conduct, overlaps bool) {
	d.count(t.event, func(tally *Disturbed) {
		tally.Events, tally.Requests = tally.Events+1, tally.Requests+len(seen.requests)
	})
	if d.plan.learn == nil || seen.trigger.before == nil {
		return
	}
	app := seen.trigger.App
	lesson := gen.Lesson{
		Action: t.event.Action, App: app, LastInput: seen.lastInput, IsRepeatable: seen.trigger.IsRepeatable(), IsDoubtful: d.judge.possible.IsDoubtful(),
		IsUndone: t.event.Disturbance.Undone,
		LeavesPage: !overlaps && pageOf(seen.trigger.before, app) != pageOf(d.driver.tree, app) || slices.ContainsFunc(t.inputs, func(input spec.Input) bool {
			return input.LeavesPage() || input.Verb == "wait"
		}),
	}
	if !overlaps && seen.struck == nil {
		lesson.Requests = []gen.Request{}
		for _, request := range seen.requests {
			lesson.Requests = append(lesson.Requests, gen.Request{Path: pathOf(request), Writes: request.Writes, Loads: request.Loads})
		}
	}
	d.plan.learn(lesson)
}
