package verifier

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// walk is the one loop: a string on its way through the model and the device. It ends at its first finding.
//
// Each event becomes a turn. The judge admits it, the driver gives its inputs, the judge
// compares the outcome, the observers see it, and the recorder writes it down.
type walk struct {
	v         *Verifier
	plan      *plan
	driver    *driver
	judge     *judge
	recorder  *recorder
	disturber *disturber
	// traffic is also the first observer, since a property that it finds violated fails the turn for the others.
	traffic *trafficObserver
	screens *screenObserver
	// twin is nil unless two builds are compared. It is then the first observer, and the spec's own checks fail nothing.
	twin    *twin
	finding *finding
	// obstacle is why the last raw event was left out.
	obstacle string
	// undecided says why a disturbance has ended the string with no verdict, if one has.
	undecided string
}

// turn gathers what one event did, as far as it got. The launch is a turn with no event.
type turn struct {
	event spec.Event
	// from is nil for the launch.
	from, next *spec.State
	started    time.Time
	guards     []spec.Check
	step       *spec.Step
	inputs     []spec.Input
	// given are the inputs that the app got, and aims holds the widgets that they went to.
	given  []spec.Input
	aims   []aim
	checks []spec.Check
	// isBegun says that the app got a part of an input that then failed, and isDisturbed that this or an earlier turn has a disturbance.
	isBegun, isDisturbed bool
	// finding is how the app departed from the spec, and cause is what else cut the turn short.
	finding *finding
	cause   error
}

type aim struct {
	tree    *snapshot.Tree
	widgets []snapshot.Widget
}

func (t *turn) passed() bool { return t.finding == nil && t.cause == nil }

// predicted returns the state after the turn, which for one that failed early is the model's alone. It may be nil.
func (t *turn) predicted() *spec.State {
	next := t.next
	if next == nil && t.step != nil {
		next, _ = t.step.Predict()
	}
	return next
}

// observer is told of each turn once it is judged.
type observer interface {
	observe(ctx context.Context, t *turn) error
}

func (w *walk) observers() []observer {
	first := observer(w.traffic)
	if w.twin != nil {
		first = w.twin
	}
	if !w.plan.counted || w.plan.purpose.isRaw() {
		return []observer{first}
	}
	return []observer{first, w.screens, w.v.coverage}
}

func (v *Verifier) newWalk(ctx context.Context, how plan) *walk {
	environment := spec.Environment{Unique: "u" + strings.ToLower(rand.Text()[:9]), Locale: v.options.Locale}
	if how.spec == nil {
		how.spec, environment.Sightings = v.spec, v.sightings
	}
	if how.purpose.isRaw() {
		how.spec = how.spec.Bare()
	}
	w := &walk{v: v, plan: &how, screens: &screenObserver{v: v}}
	w.driver = v.newDriver(w.plan)
	environment.Worker, environment.Outside = w.driver.worker.number, outside{ctx, w.driver}
	w.judge = &judge{v: v, plan: w.plan, driver: w.driver, model: how.spec.NewModel(environment)}
	w.recorder = v.newRecorder(w.plan)
	told := &story{masker: v.masker, first: how.spec.AppOf("")}
	w.disturber = &disturber{v: v, plan: w.plan, driver: w.driver, judge: w.judge, story: told}
	w.traffic = &trafficObserver{v: v, plan: w.plan, driver: w.driver, watch: how.spec.NewWatch()}
	if v.Compares() {
		w.twin = w.newTwin(environment)
	}
	return w
}

// launch starts a string: reset, a clean app, setup, ready, and the first snapshot.
// The walk that it returns has a finding if the app failed on the way, and must be released.
func (v *Verifier) launch(ctx context.Context, how plan) (*walk, error) {
	w, first := v.newWalk(ctx, how), &turn{started: now()}
	w.driver.skipTime(!how.patience.realClock && !v.slowStart)
	start := w.driver.start
	if w.twin != nil {
		start = w.twin.start
	}
	err := start(ctx, w.judge.model, first)
	if err == nil && !w.isOver() {
		err = w.judge.start(ctx, first)
	}
	if err == nil && how.counted && how.purpose == verifying && w.judge.first != nil {
		w.driver.warnOfDrift(w.judge.first)
	}
	if w.driver.reusedCode && !v.spendsCodes && isUnready(err) {
		v.spendsCodes = true
		w.release()
		return v.launch(ctx, how)
	}
	if errors.Is(err, errNotInHaste) {
		// What it waits for may be outside the page's clock, or may have been given up on by a timer that was skipped.
		v.slowStart = true
		w.release()
		return v.launch(ctx, how)
	}
	first.finding, first.cause = sortOut(err)
	if w.survives(ctx, first.cause) {
		how.losses = w.plan.losses
		return v.launch(ctx, how)
	}
	w.driver.worker.lost, w.driver.reusedCode = false, false
	if first.cause == nil {
		w.driver.skipTime(!how.patience.realClock)
	}
	return w, w.conclude(ctx, first)
}

func (w *walk) hasFailed() bool { return w.finding != nil }

// isOver reports whether the walk has failed, or two builds have parted.
func (w *walk) isOver() bool { return w.finding != nil || w.twin != nil && w.twin.parted != "" }

func (w *walk) release() { w.driver.release() }

// follow runs a source's events until it ends or the app fails. It returns gen.ErrStuck at a dead end.
func (w *walk) follow(ctx context.Context, source gen.Source, stop func() bool) error {
	for !w.isOver() && (stop == nil || !stop()) {
		if w.undecided != "" && w.plan.generated {
			break
		}
		done, phrase := len(w.judge.events), w.recorder.phrase
		event, err := w.judge.choose(ctx, source)
		if errors.Is(err, gen.ErrStuck) && w.judge.isRacing {
			if err = w.rest(ctx); err == nil {
				continue
			}
		}
		err = w.blameLast(err)
		chosen := err == nil && !w.isOver()
		if chosen {
			err = w.step(ctx, event)
		}
		for w.survives(ctx, err) {
			if err = w.resume(ctx, done, err); err == nil && chosen && !w.isOver() {
				w.recorder.phrase = phrase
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

// step takes one event through its turn. One that is refused or left out is no part of the string.
func (w *walk) step(ctx context.Context, event spec.Event) error {
	if w.undecided != "" {
		return &forbidden{len(w.judge.events), w.undecided}
	}
	event.Disturbance.Undone = false
	t := &turn{event: event, from: w.judge.state}
	err := w.disturber.take(ctx, t)
	if errors.Is(err, errMustWait) {
		return w.stepAtRest(ctx, event)
	}
	if left, isLeftOut := errors.AsType[*blocked](err); isLeftOut {
		w.obstacle = left.reason
		return nil
	}
	if errors.As(err, new(*forbidden)) || errors.As(err, new(*stray)) {
		return err
	}
	t.finding, t.cause = sortOut(w.noteUndecided(err))
	w.judge.events = append(w.judge.events, t.event)
	// Where the spec cannot give an event, nothing is compared.
	isUncompared := w.twin != nil && t.finding != nil && t.finding.crashes == nil && t.given == nil
	if w.plan.counted && t.cause == nil && !isUncompared {
		w.v.result.Steps++
		w.v.progress(Searching, 0)
	}
	return w.conclude(ctx, t)
}

// stepAtRest is step for an event that cannot overlap. A search has chosen it on the model alone, and leaves it out if the app then forbids it.
func (w *walk) stepAtRest(ctx context.Context, event spec.Event) error {
	if err := w.rest(ctx); err != nil || w.finding != nil {
		return err
	}
	if allowed, err := w.judge.state.Allows(event); w.plan.generated && (w.undecided != "" || !allowed && err == nil) {
		return nil
	}
	return w.step(ctx, event)
}

// rest ends a race that is still open, and makes what that shows the last turn's.
func (w *walk) rest(ctx context.Context) error {
	if w.hasFailed() || w.undecided != "" {
		return nil
	}
	found, err := sortOut(w.noteUndecided(w.disturber.rest(ctx)))
	if found != nil {
		w.recorder.blameLast(found, w.judge.events[len(w.judge.events)-1])
		w.fail(found)
	}
	return err
}

// noteUndecided ends the string at an *undecided, and returns any other error.
func (w *walk) noteUndecided(err error) error {
	ending, isUndecided := errors.AsType[*undecided](err)
	if !isUndecided {
		return err
	}
	w.undecided = ending.Error()
	w.disturber.count(w.disturber.story.latest.event, func(tally *Disturbed) { tally.Undecided++ })
	if w.plan.learn != nil {
		w.plan.learn(gen.Lesson{IsUndecided: true})
	}
	return nil
}

// conclude shows a turn to the observers and records it. It returns what cut it short, or kept it from being judged.
func (w *walk) conclude(ctx context.Context, t *turn) error {
	for _, watching := range w.observers() {
		t.cause = cmp.Or(t.cause, watching.observe(ctx, t))
	}
	step := w.recorder.record(t, w.driver.commands(), w.driver.sieve.takeRecurred())
	if t.finding != nil {
		w.fail(t.finding)
	}
	if w.plan.counted && t.cause == nil && step.Event != "" && w.v.options.Stepped != nil {
		w.v.options.Stepped(w.recorder.title, step)
	}
	return t.cause
}

// blameLast makes a finding from between two turns that of the earlier one, and returns any other error.
func (w *walk) blameLast(err error) error {
	found, err := sortOut(err)
	if found != nil && w.twin != nil && found.changes == nil {
		w.twin.giveUp(found)
	} else if found != nil {
		w.recorder.blameLast(found, spec.Event{})
		w.fail(found)
	}
	return err
}

// fail ends the walk with a finding, and gives that all it takes to run the string again.
func (w *walk) fail(found *finding) {
	w.finding = found
	found.events, found.steps, found.after = w.judge.events, w.recorder.steps, w.v.result.Steps
	found.raw, found.hurried, found.start = w.plan.purpose.isRaw(), !w.plan.patience.realClock, w.judge.blindStart()
	found.skipped, found.mayBeStale = w.driver.hasSkipped(), w.driver.mayBeStale() && !found.isServersDeath()
	found.reusedCode = w.driver.reusedCode
	reload := ""
	if action := w.plan.spec.ActionNamed(found.action); action != nil && w.plan.spec.Reloads(action) {
		reload = action.Name
	}
	w.disturber.story.explain(found, reload)
	w.recorder.addLog(w.driver.log())
}

// replay runs recorded events to their end.
func (w *walk) replay(ctx context.Context, events []spec.Event) error {
	if err := w.follow(ctx, gen.Fixed(events), nil); err != nil {
		return err
	}
	return w.probe(ctx)
}

// probe evaluates every guard on the last state. A search does so in choosing an
// event, so a replay must too if it is to repeat a guard that fails on the app's value.
func (w *walk) probe(ctx context.Context) error {
	if err := w.rest(ctx); err != nil || !w.v.guardsOnApp || w.undecided != "" {
		return err
	}
	return w.follow(ctx, w.judge.tryGuards, nil)
}

// linger lets time pass at the end of a string, since an exception in a long timer would otherwise never show. Only crashes and differences count.
func (w *walk) linger(ctx context.Context) error {
	if w.isOver() || w.undecided != "" || len(w.judge.events) == 0 || !w.driver.takes("wait") {
		return nil
	}
	err := w.blameLast(w.driver.linger(ctx))
	if err == nil && w.twin != nil {
		var found *finding
		if found, err = w.twin.see(ctx, instant{len(w.judge.events), true}, w.judge.events[len(w.judge.events)-1]); found != nil {
			err = w.blameLast(found)
		}
	}
	if w.survives(ctx, err) {
		if err = w.resume(ctx, len(w.judge.events), err); err == nil {
			err = w.linger(ctx)
		}
		return err
	}
	if w.finding != nil {
		w.finding.late = true
	}
	w.recorder.markLast(w.driver.sieve.takeRecurred())
	return err
}

// mostLosses is how many sessions one string may lose before the run gives up.
const mostLosses = 3

// survives reports whether an error is the worker's alone, so that the string can be run on another, and then lets the worker go.
func (w *walk) survives(ctx context.Context, err error) bool {
	switch own := w.driver.worker; {
	case err == nil || ctx.Err() != nil || w.plan.losses >= mostLosses || w.plan.spare != nil:
		return false
	case errors.Is(err, mapper.ErrLost):
		w.v.Warn(fmt.Sprintf("worker %d: %v; its string was run again", own.number, err))
		own.lost = true
		w.release()
	case own != nil && own.lost && w.v.crew.size > 1 && !IsInputError(err):
		w.v.Warn(fmt.Sprintf("worker %d got no new session, and the run went on without it: %v", own.number, err))
		w.driver.worker = nil
		w.v.crew.size--
	default:
		return false
	}
	w.plan.losses++
	return true
}

// resume takes a new worker through the walk's first events.
func (w *walk) resume(ctx context.Context, count int, loss error) error {
	before, how := *w, *w.plan
	how.counted, how.spec, how.learn = false, nil, nil
	if how.purpose == rehearsing {
		how.spec = before.plan.spec
	}
	again, err := w.v.launch(ctx, how)
	if err == nil {
		err = again.follow(ctx, gen.Fixed(before.judge.events[:count]), nil)
	}
	*w = *again
	w.plan.counted, w.recorder.title, w.traffic.unsatisfied = before.plan.counted, before.recorder.title, before.traffic.unsatisfied
	w.plan.learn = before.plan.learn
	for index := range min(len(w.recorder.steps), count+1) {
		w.recorder.steps[index].Phrase = before.recorder.steps[index].Phrase
	}
	if found := w.finding; err == nil && found != nil && len(found.checks) > 0 && found.checks[0].Kind == spec.KindPre {
		// The events were chosen by what the app showed the first time, so it is no fault that it now shows something else.
		w.finding, err = nil, fmt.Errorf("%w, and the app did not allow its string a second time", loss)
	}
	return err
}
