package draft

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// rehearsal runs the draft as it stands, keeps what each step shows, and weakens what fails.
type rehearsal struct {
	Options
	*model
	numbers *rand.Rand
	// pause is how long the app is left alone, and deadline when the phase under way should end.
	pause    time.Duration
	deadline time.Time
	// fatal are the crashes that the draft could not go on after.
	fatal []fatalCrash

	text       string
	parsed     *spec.Spec
	strategies []gen.Strategy
	// events counts all that ran, passed those since the draft last changed, and pauses the waits for what changes by itself.
	events, passed, strings, pauses int

	// current is the state of the string under way, and tree what it shows. pending is the action in progress, and previous the one before it.
	current           *state
	tree              *snapshot.Tree
	pending, previous *action
	arguments         []any
	// latestOwn is the string's last action that the spec did not have before.
	latestOwn *action
	isPausing bool
	// isStale says that a widget has proved restless or ambiguous.
	isStale bool
	// glimpses are a fair sample of the steps.
	glimpses []glimpse
	// blanks counts the tries of each.
	blanks map[blank]int

	// takes are a recording's events, and unnamed its inputs that got no action. proved are those that passed under the text proven.
	takes     []take
	unnamed   []string
	proved    []spec.Event
	proven    string
	isProving bool
	setbacks  int
}

// refresh writes the draft anew, and reports whether it has changed.
func (r *rehearsal) refresh() (bool, error) {
	text := strings.Join(slices.Concat(r.Head, r.body()), "\n") + "\n"
	if text == r.text {
		return false, nil
	}
	parsed, err := spec.Parse(r.Path, text)
	if err != nil {
		return false, errors.New("guispec drafted a spec that it cannot read: " + err.Error())
	}
	if len(parsed.Actions) == 0 {
		return false, errNoAction
	}
	r.text, r.parsed, r.passed, r.strategies = text, parsed, 0, nil
	for _, name := range []string{"random", "guided"} {
		strategy, err := gen.New(name, parsed, gen.Options{Seed: r.numbers.Uint64(), Length: r.Length})
		if err != nil {
			return false, err
		}
		r.strategies = append(r.strategies, strategy)
	}
	return true, nil
}

var errNoAction = &verifier.InputError{Err: errors.New("no control of the app could be used reliably, so there is nothing to draft; `guispec snapshot` shows what guispec sees")}

// run tries strings until it has seen enough. It never stops right after a failure.
func (r *rehearsal) run(ctx context.Context, isEnough func() bool) error {
	for failed := false; failed || !isEnough(); r.strings++ {
		if _, err := r.refresh(); err != nil {
			return err
		}
		r.current, r.pending, r.previous, r.latestOwn, r.isPausing = nil, nil, nil, nil, false
		before := r.events
		outcome, err := r.Exploration.Verifier.Rehearse(ctx, r.parsed, r.watching(r.source(), isEnough))
		if r.isProving && (outcome.Checks != nil || outcome.Crashes != nil || r.isStale) {
			// After a few, each setback costs the recording its last event, so that the proofs come to an end.
			const patience = 5
			if r.proven, r.setbacks = "", r.setbacks+1; r.setbacks > patience && len(r.proved) > 0 {
				r.takes[len(r.proved)-1] = take{}
			}
		}
		r.isProving = false
		if errors.Is(err, spec.ErrStartScreen) && r.screen != nil {
			r.screen.role, r.screen.isRestless, r.screen, r.isStale, err = read, true, nil, true, nil
		}
		if errors.Is(err, gen.ErrStuck) {
			err = nil
			if r.events == before {
				err = r.unstick()
			}
		}
		if err != nil {
			return err
		}
		if failed = outcome.Checks != nil || outcome.Crashes != nil; failed {
			if err := r.mend(outcome); err != nil {
				return err
			}
		}
		if r.isStale && r.isSettled {
			r.learnAll()
		}
		r.isStale = false
		changed, err := r.refresh()
		failed = failed || changed
		if err != nil {
			return err
		}
	}
	return nil
}

// source returns the next string. The first ones of a settled draft each repeat one action that adds to a text or a list, to find its bound.
func (r *rehearsal) source() gen.Source {
	if r.takes != nil && r.proven != r.text && (r.strings == 0 || r.isSettled && r.passed > 0) {
		return r.proof()
	}
	usual := r.withBlanks(r.strategies[r.strings%2].Begin())
	a := r.nextToRepeat()
	if a == nil {
		return usual
	}
	a.wasRepeated = true
	only, err := gen.New("random", r.parsed, gen.Options{Seed: r.numbers.Uint64(), Length: r.Length, Only: []string{a.name}})
	if err != nil {
		return usual // The draft does not have the action.
	}
	repeated, events := only.Begin(), 0
	return func(at *spec.State) (spec.Event, error) {
		events++
		if events > r.Length {
			return spec.Event{}, gen.ErrEnd
		}
		if event, err := repeated(at); !errors.Is(err, gen.ErrStuck) {
			return event, err
		}
		return usual(at)
	}
}

// recordedEvents returns the recording up to the first event that the draft has no action for.
func (r *rehearsal) recordedEvents() (events []spec.Event) {
	for _, own := range r.takes {
		if own.given != nil && !r.actionNamed(own.given.Action).isDropped {
			events = append(events, *own.given)
		} else if slices.Contains(r.liveActions(), own.action) {
			events = append(events, spec.Event{Action: own.action.name, Arguments: own.arguments})
		} else {
			break
		}
	}
	return events
}

// proof is the recording as a string, up to the first event that the draft does not allow.
func (r *rehearsal) proof() gen.Source {
	events := r.recordedEvents()
	r.proved, r.proven, r.isProving = nil, r.text, true
	return func(at *spec.State) (spec.Event, error) {
		if len(r.proved) < len(events) && allows(at, events[len(r.proved)]) {
			r.proved = events[:len(r.proved)+1]
			return r.proved[len(r.proved)-1], nil
		}
		r.isProving = false
		return spec.Event{}, gen.ErrEnd
	}
}

func (r *rehearsal) nextToRepeat() *action {
	for _, a := range r.liveActions() {
		if !a.wasRepeated && r.store != nil && r.store.effects[a] != nil && r.store.effects[a].adds {
			return a
		}
		if !a.wasRepeated && slices.ContainsFunc(r.properties, func(p *property) bool {
			return slices.ContainsFunc(p.posts[a], func(own outcome) bool {
				return strings.Contains(own.value, p.text) && growthPattern.MatchString(own.value)
			})
		}) {
			return a
		}
	}
	return nil
}

var growthPattern = regexp.MustCompile(`^(append|concat)\(| [-+] `)

// unstick gives up a layer that shows from the start and leaves nothing to do.
func (r *rehearsal) unstick() error {
	for _, over := range r.blockers() {
		if over.showsIn(r.current) {
			over.isAmbiguous = true
			return nil
		}
	}
	return errNoAction
}

// watching is a source that takes in each state before it chooses from it.
func (r *rehearsal) watching(source gen.Source, isEnough func() bool) gen.Source {
	began := r.events
	return func(at *spec.State) (spec.Event, error) {
		last, earlier, before := r.pending, r.previous, r.current
		if r.noteSignOut(at.Tree()) {
			return spec.Event{}, gen.ErrEnd
		}
		r.take(at.Tree())
		if last != nil {
			r.passed++
		}
		// A layer with no way out would use up the string.
		isTrapped := last != nil && last.closes && earlier == last && slices.EqualFunc(before.values, r.current.values, same)
		if r.isStale || isTrapped || r.events > began && isEnough() {
			return spec.Event{}, gen.ErrEnd
		}
		r.isPausing = last != nil && r.shouldPause(last)
		if r.isPausing {
			r.pauses++
			return spec.Raw{Verb: "wait", Text: r.pause.String()}.Event(), nil
		}
		event, err := source(at)
		if err == nil {
			r.pending = r.actionNamed(event.Action)
			r.arguments = event.Arguments
			if !r.pending.isGiven {
				r.latestOwn = r.pending
			}
			r.events++
			r.Progress(r.events)
		}
		return event, err
	}
}

func (m *model) actionNamed(name string) *action {
	return m.actions[slices.IndexFunc(m.actions, func(a *action) bool { return a.name == name })]
}

// noteSignOut reports whether the app has signed its user out. It then drops the action that did it, and has the next string sign in.
func (r *rehearsal) noteSignOut(tree *snapshot.Tree) bool {
	if !r.Exploration.Verifier.Login().IsLost(tree) {
		return false
	}
	blamed := cmp.Or(r.pending, r.previous)
	// A session that a server has ended may show only at the next page.
	if r.pending != nil && r.previous != nil && r.pending.parameters == nil && len(r.pending.steps) > 0 {
		blamed = r.previous
	}
	if blamed != nil {
		blamed.isDropped, r.isStale = true, true
		r.Exploration.Verifier.Warn("the action " + blamed.name + " signed the user out, and is left out of the draft")
	}
	r.pending = nil
	r.Exploration.Verifier.SignInAgain()
	return true
}

// shouldPause has the first steps of each action followed by a wait, and a few later ones. Real waits are too dear for that.
func (r *rehearsal) shouldPause(last *action) bool {
	const first, oneIn, mostReal = 3, 60, 4
	if r.pause < skippedPause {
		return r.pauses < mostReal && len(last.steps) == 1 && r.numbers.IntN(2) == 0 || r.pauses == 0
	}
	return len(last.steps) <= first || r.numbers.IntN(oneIn) == 0
}

// How long the app is left alone, to see what changes by itself.
const (
	skippedPause = 10 * time.Second
	realPause    = 1500 * time.Millisecond
)

// take records a tree as the end of the step or the pause that is under way.
func (r *rehearsal) take(tree *snapshot.Tree) {
	if r.pending != nil && explore.IsGone(tree) {
		// It ends the app, which exploration did not find out.
		r.pending.isDropped, r.pending, r.isStale = true, nil, true
		return
	}
	remembered := map[*action]any{}
	for _, a := range r.actions {
		if a.memory != "" {
			remembered[a] = a.options()[0]
		}
	}
	if r.current != nil {
		maps.Copy(remembered, r.current.remembered)
	}
	if r.pending != nil && r.pending.memory != "" {
		remembered[r.pending] = r.arguments[0]
	}
	sound := slices.DeleteFunc(slices.Clone(r.widgets), func(own *widget) bool { return own.isAmbiguous })
	next := r.readState(tree, remembered)
	if spoilt := slices.DeleteFunc(sound, func(own *widget) bool { return !own.isAmbiguous }); len(spoilt) > 0 {
		// A widget of the first screen is worth more than an action that at once gives it a twin.
		r.isStale = true
		if r.pending != nil && len(r.pending.steps) < forRule && slices.ContainsFunc(spoilt, func(own *widget) bool { return own.showsIn(r.surveyed[0]) && own != r.pending.target }) {
			for _, own := range spoilt {
				own.isAmbiguous = false
			}
			r.pending.isDropped, r.pending = true, nil
			return
		}
	}
	if r.pending != nil && r.pending.isStuckIn(next) && r.dropSpare(r.pending) {
		r.pending = nil
		return
	}
	r.note(next, tree)
	if r.screen != nil && (next.of(r.screen) == "" || r.screen.isRestless || slices.ContainsFunc(r.screens, func(marker *widget) bool { return marker.isAmbiguous })) {
		r.screen.role, r.screen.isRestless, r.screen, r.isStale = read, true, nil, true
	}
	r.current, r.tree, r.pending, r.states = next, tree, nil, append(r.states, next)
}

// note adds a state to the string's trace, and to the store's reckoning.
func (r *rehearsal) note(next *state, tree *snapshot.Tree) {
	if r.current == nil {
		r.traces = append(r.traces, &trace{first: next})
		if r.store != nil {
			r.store.follow(r.traces[len(r.traces)-1])
		}
		return
	}
	made, own := r.stepTo(next, tree), r.traces[len(r.traces)-1]
	if r.pending == nil {
		next.held = r.current.held
		if r.isPausing {
			r.noteFading(made)
		}
		r.noteIdleChanges(made)
		return
	}
	r.pending.steps, own.steps, r.previous = append(r.pending.steps, made), append(own.steps, made), r.pending
	if r.store != nil && r.current.held != nil {
		next.held = r.store.after(r.current.held, made)
	}
	if seen := (glimpse{made, r.tree, tree}); len(r.glimpses) < mostGlimpses {
		r.glimpses = append(r.glimpses, seen)
	} else if at := r.numbers.IntN(len(r.states)); at < mostGlimpses {
		r.glimpses[at] = seen
	}
}

// isStuckIn reports whether the field that an action opened is still there after it.
func (a *action) isStuckIn(at *state) bool {
	return a.verb != "fill" && slices.ContainsFunc(a.then, func(later deed) bool { return later.verb == "fill" && later.target.showsIn(at) })
}

// dropSpare takes the spare values of the event under way out of their domains, and reports whether it had any.
func (r *rehearsal) dropSpare(a *action) (hadSpare bool) {
	for index, own := range a.parameters {
		isRecorded := slices.ContainsFunc(r.takes, func(done take) bool { return done.action == a && done.arguments[index] == r.arguments[index] })
		if at := slices.Index(own.values, r.arguments[index]); own.tried > 0 && at >= own.tried && !isRecorded {
			own.values, hadSpare, r.isStale = slices.Delete(slices.Clone(own.values), at, at+1), true, true
		}
	}
	return hadSpare
}

func (r *rehearsal) stepTo(next *state, tree *snapshot.Tree) *step {
	made := &step{before: r.current, after: next, action: r.pending, arguments: r.arguments}
	for _, own := range r.widgets {
		was, is := own.showsIn(r.current), own.showsIn(next)
		if was && !is && own.staysInView(r.tree, tree) || is && !was && own.staysInView(tree, r.tree) {
			made.inView = append(made.inView, own)
		}
	}
	return made
}

// noteIdleChanges takes in what changed with no event.
func (r *rehearsal) noteIdleChanges(idle *step) {
	appeared := slices.ContainsFunc(r.widgets, func(own *widget) bool { return !own.showsIn(idle.before) && own.showsIn(idle.after) })
	if last := r.previous; appeared && last != nil && last.verb == "reload" {
		// The app is slow to start. Its steps so far ended too soon.
		last.isDropped, last.waits, last.steps, r.isStale = last.waits, true, nil, true
		return
	}
	for _, p := range r.properties {
		if r.stays(p, idle) {
			continue
		}
		if own := p.owner; own != nil && !own.vanishes && idle.after.of(p) == false && (p == own.shown || p == own.enabled) {
			own.vanishes, r.isStale = true, true
		}
		r.isStale, p.isRestless = r.isStale || !p.isRestless, true
	}
	for _, p := range r.properties {
		// A toast's text is as fleeting as the toast.
		if p.owner != nil && p.owner.vanishes && !p.isRestless {
			p.isRestless, r.isStale = true, true
		}
	}
}
