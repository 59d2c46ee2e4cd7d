package gen

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Disturb says which kinds of disturbance a search makes.
type Disturb struct{ Races, Failures bool }

// Add takes in a kind by its name. The name none takes all away.
func (d *Disturb) Add(name string) error {
	switch name {
	case "races":
		d.Races = true
	case "failures":
		d.Failures = true
	case "none":
		*d = Disturb{}
	default:
		return fmt.Errorf("%q is none of races, failures and none%s", name, snapshot.DidYouMean(name, []string{"races", "failures"}))
	}
	return nil
}

// IsOn reports whether it makes any.
func (d Disturb) IsOn() bool { return d.Races || d.Failures }

// Guess draws a disturbance, or none, for an event of which nothing is known.
func (d Disturb) Guess(isRepeatable bool, numbers *rand.Rand) spec.Disturbance {
	nth := 1 + numbers.IntN(5)/4
	switch draw := numbers.IntN(12); {
	case draw < 3 && d.Failures:
		return spec.Disturbance{Fate: spec.Failures[draw], Nth: nth}
	case draw >= 3 && draw < 5 && d.Races:
		return spec.Disturbance{Fate: spec.Holds[draw-3], Nth: nth, Span: 1 + numbers.IntN(2)}
	case draw == 5 && d.Races && isRepeatable:
		return spec.Repetition
	}
	return spec.Disturbance{}
}

// Request is one that an event has made. Loads says that a new page made it.
type Request struct {
	Path          string
	Writes, Loads bool
}

// Lesson is what became of an event.
type Lesson struct {
	Action string
	// Requests is nil unless the event ran undisturbed. Those from LastInput on are of its last input.
	Requests  []Request
	LastInput int
	// App is that of its last input, which IsRepeatable if it is a click or Enter.
	App                      string
	IsRepeatable, LeavesPage bool
	// IsUndone says that a request failed, and the app showed the event as not done.
	IsUndone bool
	// IsDoubtful says that nothing can be held against the app until a reload, and IsUndecided that the string ends for that.
	IsDoubtful, IsUndecided bool
}

// Planner gives the events of a strategy their disturbances, the least tried first, and adds the events that make one tell.
type Planner struct {
	*chooser
	kinds Disturb
	known map[string]*Lesson
	// tried counts each plan, and futile how often its like has ended a string with no verdict or with a known failure.
	tried, futile map[plan]int
}

// plan is a disturbance of an action. Its Span is at most 1, and partner is the action that is to overlap.
type plan struct {
	action, partner string
	spec.Disturbance
}

// like takes the two ways to fail a request unsent for one.
func (p plan) like() plan {
	if p.Fate.Fails() && !p.Fate.Reaches() {
		p.Fate = spec.Failures[0]
	}
	return p
}

// NewPlanner returns the planner of a strategy that has not begun.
func NewPlanner(strategy Strategy, kinds Disturb) (*Planner, error) {
	own, hasChooser := strategy.(interface{ base() *chooser })
	if _, finishes := strategy.(Finite); finishes || !hasChooser {
		return nil, errors.New("--disturb needs the strategy guided or random, since the others count on each event being done; `--disturb none` turns it off")
	}
	own.base().guarded = true
	return &Planner{chooser: own.base(), kinds: kinds, known: map[string]*Lesson{}, tried: map[plan]int{}, futile: map[plan]int{}}, nil
}

func (c *chooser) base() *chooser { return c }

// Avoid steers later strings away from the disturbances of a known failure, and reports whether it has any.
func (p *Planner) Avoid(events []spec.Event) bool {
	const known = 5
	for made := range p.tried {
		if slices.ContainsFunc(events, func(event spec.Event) bool { return event.Action == made.action && event.Disturbance.Fate == made.Fate }) {
			p.futile[made.like()] += known
		}
	}
	return slices.ContainsFunc(events, spec.Event.IsDisturbed)
}

// Planned is one string under a planner.
type Planned struct {
	*Planner
	source  Source
	numbers *rand.Rand
	length  int
	// due are the events that the latest plan still calls for. Each returns false where it is not possible.
	due    []func(*spec.State) (spec.Event, bool)
	latest plan
	// doubted counts the events since the app could last be judged.
	doubted int
	// isUndone is that of the latest lesson.
	isUndone bool
}

// Begin wraps the source of the string with that number.
func (p *Planner) Begin(number int, source Source) *Planned {
	return &Planned{Planner: p, source: source, numbers: stream(^p.options.Seed, number)}
}

// Learn takes in what became of the string's latest event.
func (p *Planned) Learn(lesson Lesson) {
	p.doubted, p.isUndone = p.doubted+1, lesson.IsUndone
	if !lesson.IsDoubtful {
		p.doubted = 0
	}
	if lesson.IsUndecided {
		p.futile[p.latest.like()]++
	}
	known := p.known[lesson.Action]
	if lesson.Requests != nil && (known == nil || len(lesson.Requests) >= len(known.Requests) || len(lesson.Requests) > 0 && p.numbers.IntN(4) == 0) {
		lesson.LeavesPage = lesson.LeavesPage || known != nil && known.LeavesPage
		p.known[lesson.Action] = &lesson
	} else if known != nil {
		known.LeavesPage = known.LeavesPage || lesson.LeavesPage
	}
}

// Next is the string's Source.
func (p *Planned) Next(state *spec.State) (spec.Event, error) {
	const mostDoubted = 4
	if p.length == p.options.Length || state.Finished() {
		return spec.Event{}, ErrEnd
	}
	if len(p.due) == 0 && p.doubted > 0 {
		p.due = append(p.due, p.reload)
	}
	for len(p.due) > 0 {
		event, isPossible := p.due[0](state)
		if p.due = p.due[1:]; isPossible {
			p.length++
			return event, nil
		}
	}
	if p.doubted >= mostDoubted {
		p.futile[p.latest.like()]++
		return spec.Event{}, ErrEnd
	}
	event, err := p.source(state)
	if err != nil {
		return event, err
	}
	p.length++
	if known := p.known[event.Action]; known != nil && p.doubted == 0 && p.hasRoom(known) && !p.spec.Exempts(event.Action) && p.numbers.IntN(3) > 0 {
		event.Disturbance = p.disturb(state, event, known)
	}
	return event, nil
}

// hasRoom reports whether the string can still take the reload that would show what became of a write.
func (p *Planned) hasRoom(known *Lesson) bool {
	return !known.writes() || p.length < max(p.options.Length, 2)
}

// disturb chooses a plan for an event, and notes the events that are to follow it.
func (p *Planned) disturb(state *spec.State, event spec.Event, known *Lesson) spec.Disturbance {
	step, next, err := follow(state, event)
	// Where an event changes nothing, done looks like not done.
	if err != nil || storesNothing(state, step, next) && p.numbers.IntN(4) > 0 {
		return spec.Disturbance{}
	}
	var best plan
	highest := 0.0
	p.offer(step, next, known, func(offered plan, weight float64) {
		if futile := p.futile[offered.like()]; p.numbers.IntN(1+4*futile*futile) > 0 {
			return
		}
		if worth := weight * (0.3 + p.numbers.Float64()) / float64(1+p.tried[offered]); worth > highest {
			best, highest = offered, worth
		}
	})
	if !best.IsSome() {
		return best.Disturbance
	}
	p.tried[best]++
	p.latest = best
	chosen := best.Disturbance
	switch {
	case best.partner != "":
		p.due = append(p.due, p.partner(best.partner, event))
		if p.tried[best] > 1 && p.numbers.IntN(3) == 0 {
			chosen.Span, p.due = 2, append(p.due, p.partner([]string{best.partner, event.Action}[p.numbers.IntN(2)], event))
		}
	case best.Fate.Fails() && p.numbers.IntN(3) > 0:
		// Doing again what showed as done would mend what a reload is to find.
		p.due = append(p.due, func(state *spec.State) (spec.Event, bool) {
			allowed, _ := state.Allows(event)
			return event, allowed && p.isUndone
		})
	}
	if (known.writes() || p.known[best.partner].writes()) && (best.partner == "" || p.tried[best] == 1 || p.numbers.IntN(4) > 0) {
		p.due = append(p.due, p.reload)
	}
	return chosen
}

// storesNothing reports whether a step leaves the state as it was, or sets variables and only to what they held.
func storesNothing(state *spec.State, step *spec.Step, next *spec.State) bool {
	before, after, sets := state.Values(), next.Values(), false
	for _, assignment := range step.Assignments() {
		index := slices.IndexFunc(before, func(own spec.Reading) bool { return own.What == assignment.Root })
		if assignment.IsVariable && !spec.Equal(before[index].Value, after[index].Value) {
			return false
		}
		sets = sets || assignment.IsVariable
	}
	return sets || next.Hash() == state.Hash()
}

func (l *Lesson) writes() bool {
	return l != nil && slices.ContainsFunc(l.Requests, func(request Request) bool { return request.Writes })
}

// offer gives each plan that an event can have a weight.
func (p *Planned) offer(step *spec.Step, next *spec.State, known *Lesson, offer func(plan, float64)) {
	action, hasWritten := step.Event.Action, false
	var partners map[string]float64
	if p.kinds.Races && len(known.Requests) > known.LastInput {
		partners = p.partners(step, next, known)
		if known.IsRepeatable && !known.Requests[known.LastInput].Loads {
			offer(plan{action: action, Disturbance: spec.Repetition}, 3)
		}
	}
	for index, request := range known.Requests[:min(len(known.Requests), spec.MostRequests)] {
		weight := map[bool]float64{true: 3, false: 1}[request.Writes]
		for _, fate := range spec.Failures {
			// An app cannot tell a read whose reply is lost from one that is dropped, and neither can its server.
			if p.kinds.Failures && (!fate.Reaches() || request.Writes) {
				offer(plan{action: action, Disturbance: spec.Disturbance{Fate: fate, Nth: index + 1}}, weight)
			}
		}
		for _, fate := range spec.Holds {
			if !p.kinds.Races || request.Loads {
				continue
			}
			if index < len(known.Requests)-1 {
				offer(plan{action: action, Disturbance: spec.Disturbance{Fate: fate, Nth: index + 1}}, 0.5)
			}
			// What an app reads after its own write and another's is in no order of the two events.
			readsLater := (hasWritten || request.Writes && fate.Reaches()) && !known.Requests[len(known.Requests)-1].Writes
			for _, partner := range p.actions {
				if worth := partners[partner.Name]; worth > 0 && index >= known.LastInput && (!readsLater || p.known[partner.Name].App == known.App) {
					offer(plan{action, partner.Name, spec.Disturbance{Fate: fate, Nth: index + 1, Span: 1}}, worth)
				}
			}
		}
		hasWritten = hasWritten || request.Writes
	}
}

// partners weighs the actions that could overlap a step. Those count most whose requests or widgets meet its own.
func (p *Planned) partners(step *spec.Step, next *spec.State, known *Lesson) map[string]float64 {
	weights := map[string]float64{}
	for _, action := range p.actions {
		other := p.known[action.Name]
		if other == nil || p.spec.Exempts(action.Name) || other.App == known.App && (other.LeavesPage || known.LeavesPage) {
			continue
		}
		event, found, _ := p.sample(next, action, p.numbers)
		if !found {
			continue
		}
		if second, err := next.Step(event); err == nil {
			weights[action.Name] = 0.5
			if meet(resources(known), resources(other)) {
				weights[action.Name] += 2
			}
			if meet(involved(step), involved(second)) {
				weights[action.Name] += 1.5
			}
		}
	}
	return weights
}

func meet(some, others []string) bool {
	return slices.ContainsFunc(some, func(own string) bool { return slices.Contains(others, own) })
}

// recordPattern matches the end of an address that names one record.
var recordPattern = regexp.MustCompile(`/[^/]*[0-9].*`)

func resources(lesson *Lesson) (paths []string) {
	for _, request := range lesson.Requests {
		paths = append(paths, recordPattern.ReplaceAllString(request.Path, ""))
	}
	return paths
}

// involved names the widgets that a step uses, and all that it sets.
func involved(step *spec.Step) []string {
	names := step.Action.Widgets()
	for _, assignment := range step.Assignments() {
		names = append(names, assignment.Root)
	}
	return names
}

// partner gives an event of an action that differs from the first one where it can. Now and then it is held too, so that both wait at once.
func (p *Planned) partner(name string, first spec.Event) func(*spec.State) (spec.Event, bool) {
	const draws = 4
	return func(state *spec.State) (event spec.Event, found bool) {
		for draw := 0; draw < draws && (draw == 0 || found && event.Equal(first)); draw++ {
			event, found, _ = p.sample(state, p.spec.ActionNamed(name), p.numbers)
		}
		if known := p.known[name]; p.tried[p.latest] > 1 && len(known.Requests) > known.LastInput && known.LastInput < spec.MostRequests && p.numbers.IntN(5) == 0 {
			event.Disturbance = spec.Disturbance{Fate: spec.Holds[p.numbers.IntN(len(spec.Holds))], Nth: known.LastInput + 1}
		}
		return event, found
	}
}

// reload gives an event that has the app show what its server holds, whatever the action's weight.
func (p *Planned) reload(state *spec.State) (spec.Event, bool) {
	for _, index := range p.numbers.Perm(len(p.spec.Actions)) {
		if action := p.spec.Actions[index]; p.spec.Reloads(action) {
			if event, found, _ := p.sample(state, action, p.numbers); found {
				return event, true
			}
		}
	}
	return spec.Event{}, false
}
