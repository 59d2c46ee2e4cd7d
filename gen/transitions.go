package gen

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/guispec/guispec/spec"
)

// Bounds of the search for transitions.
const (
	surveySteps = 100_000
	replanSteps = 5_000
	tours       = 40
	// mostMisses is how often the app may spoil the way to one transition before that is given up.
	mostMisses = 8
)

// transitions takes each transition that the model can reach. A string is the best of several
// tours, each of which goes to a nearest transition that is still to be taken until it has no events left.
type transitions struct {
	graph
	start   *node
	targets []label
	taken   map[label]bool
	misses  map[label]int
	// progressed says that the last string took a transition or missed one, so that the next will differ.
	progressed bool
}

func newTransitions(c *chooser) Strategy {
	return &transitions{graph: graph{chooser: c, nodes: map[uint64]*node{}, steps: surveySteps}, taken: map[label]bool{}, misses: map[label]int{}}
}

func (t *transitions) Missed() []Missed {
	var missed []Missed
	note := func(target label, reason string) {
		if !t.taken[target] && !slices.ContainsFunc(missed, func(known Missed) bool { return known.Name == target.String() }) {
			missed = append(missed, Missed{"transition", target.String(), reason})
		}
	}
	for _, target := range t.targets {
		note(target, "was not taken")
	}
	for _, declared := range unreached(t.spec, t.targets) {
		if slices.Contains(t.actions, t.spec.ActionNamed(declared.Action)) {
			note(label{Transition: declared}, "could not be reached")
		}
	}
	return missed
}

func (t *transitions) Begin() Source {
	numbers := stream(t.options.Seed, t.strings+1)
	if t.strings > 0 && (!t.progressed || t.tour(t.start, t.options.Length, numbers) == nil) {
		return nil
	}
	t.strings, t.progressed = t.strings+1, false
	w := &transitionWalk{transitions: t, numbers: numbers}
	return w.next
}

// transitionWalk is one string.
type transitionWalk struct {
	*transitions
	numbers *rand.Rand
	history []spec.Event
	plan    []*edge
	// from is the state that the last event met, until what came of it is noted.
	from *spec.State
}

func (w *transitionWalk) next(state *spec.State) (spec.Event, error) {
	if w.start == nil {
		w.targets, w.start = w.labels(state), w.node(state)
	}
	spoiled := w.note(state)
	left := w.options.Length - len(w.history)
	if left == 0 || state.Finished() {
		return spec.Event{}, ErrEnd
	}
	if len(w.plan) > 0 && !spoiled {
		allowed, err := state.Allows(w.plan[0].event)
		if err != nil {
			return spec.Event{}, err
		}
		spoiled = !allowed
	}
	if spoiled {
		w.miss()
	}
	if len(w.plan) == 0 {
		w.plan = w.bestTour(w.node(state.Split()[0]), left)
	}
	var event spec.Event
	switch {
	// The model cannot tell which event makes an observed guard true, so chance has to find it.
	case len(w.plan) == 0 && len(w.history) == 0 || spoiled && len(w.plan) > 1 && w.numbers.IntN(2) == 0:
		var err error
		if event, err = w.randomEvent(state, w.history, w.numbers); err != nil {
			return event, err
		}
		w.plan = nil
	case len(w.plan) == 0:
		return event, ErrEnd
	default:
		event = w.plan[0].event
	}
	w.history, w.from = append(w.history, event), state
	return event, nil
}

// note marks the transition that the last event took, and reports whether the plan expected another.
func (w *transitionWalk) note(state *spec.State) (spoiled bool) {
	if w.from == nil {
		return false
	}
	from := w.from
	w.from = nil
	step, _, err := follow(from, w.history[len(w.history)-1])
	if err != nil {
		return len(w.plan) > 0
	}
	took := labelOf(from, step, state)
	// With no device the outcome stays open, and the one that was aimed at counts.
	if len(w.plan) > 0 && (took.From == "" || slices.Contains(state.Screens(), w.plan[0].label.To)) {
		w.take(w.plan[0].label)
		w.plan = w.plan[1:]
		return false
	}
	w.take(took)
	return len(w.plan) > 0
}

func (t *transitions) take(took label) {
	t.progressed, t.taken[took] = t.progressed || !t.taken[took], true
}

// miss drops a plan that the app has spoiled, and holds that against the transition that it was heading for.
func (w *transitionWalk) miss() {
	if index := slices.IndexFunc(w.plan, func(next *edge) bool { return w.wants(next, w.taken) }); index >= 0 {
		w.misses[w.plan[index].label]++
		w.progressed = true
	}
	w.plan = nil
}

func (t *transitions) wants(next *edge, taken map[label]bool) bool {
	return !taken[next.label] && !next.incidental && t.misses[next.label] < mostMisses
}

func (w *transitionWalk) bestTour(from *node, left int) (best []*edge) {
	w.steps = max(w.steps, replanSteps)
	most := 0
	for range tours {
		tour, fresh := w.tour(from, left, w.numbers), map[label]bool{}
		for _, next := range tour {
			if w.wants(next, w.taken) {
				fresh[next.label] = true
			}
		}
		if len(fresh) > most || len(fresh) == most && len(tour) < len(best) {
			best, most = tour, len(fresh)
		}
		if len(best) == most && (most == 0 || most == left) {
			break
		}
	}
	return best
}

func (t *transitions) tour(from *node, left int, numbers *rand.Rand) (tour []*edge) {
	taken := maps.Clone(t.taken)
	order := func(edges []*edge) {
		numbers.Shuffle(len(edges), func(a, b int) { edges[a], edges[b] = edges[b], edges[a] })
		// What stays on a screen is best done while there.
		slices.SortStableFunc(edges, func(a, b *edge) int { return a.lateness() - b.lateness() })
	}
	remains := func(target label) bool { return !taken[target] && t.misses[target] < mostMisses }
	for slices.ContainsFunc(t.targets, remains) {
		way := t.nearest(from, left-len(tour), func(next *edge) bool { return t.wants(next, taken) && !next.to.state.Finished() }, order)
		if way == nil {
			way = t.nearest(from, left-len(tour), func(next *edge) bool { return t.wants(next, taken) }, order)
		}
		if way == nil {
			break
		}
		last := way[len(way)-1]
		tour, from, taken[last.label] = append(tour, way...), last.to, true
	}
	return tour
}

func (e *edge) lateness() int {
	if e.label.From == e.label.To {
		return 0
	}
	return 1
}
