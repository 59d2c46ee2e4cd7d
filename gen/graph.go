package gen

import (
	"slices"
	"strconv"

	"github.com/guispec/guispec/spec"
)

// graph is the model's states and the events between them, as far as they were asked for.
type graph struct {
	*chooser
	nodes map[uint64]*node
	// steps is how many more events may be followed.
	steps int
}

type node struct {
	state    *spec.State
	expanded bool
	edges    []*edge
}

// edge is an event with one outcome. Where only the app could tell the next screen, each is an edge.
type edge struct {
	event spec.Event
	label label
	to    *node
	// incidental says that the screen stays only if none of the whens holds, which the spec may well rule out.
	incidental bool
}

// label is what makes an edge a transition of its own. In a spec with no screens, that is the action and the whens it takes.
type label struct {
	spec.Transition
	branches uint64
}

func (l label) String() string {
	if l.From == "" {
		return l.Action + " (branch " + strconv.FormatUint(l.branches, 2) + ")"
	}
	return l.Transition.String()
}

func labelOf(from *spec.State, step *spec.Step, to *spec.State) label {
	if before, after := from.Screens(), to.Screens(); len(before) > 0 {
		return label{Transition: spec.Transition{From: before[0], Action: step.Action.Name, To: after[0]}}
	}
	return label{spec.Transition{Action: step.Action.Name}, step.Branches}
}

// graphWidth is how many of an action's events are followed from one state.
const graphWidth = 50

func (g *graph) node(state *spec.State) *node {
	hash := state.Hash()
	if state.Tree() != nil {
		hash++ // It knows the observed values too.
	}
	if g.nodes[hash] == nil || state.Tree() != nil && g.guarded {
		g.nodes[hash] = &node{state: state}
	}
	return g.nodes[hash]
}

// edgesOf expands a node, unless the steps have run out. An event that the model cannot follow is for other strategies to report.
func (g *graph) edgesOf(at *node) []*edge {
	if at.expanded || g.steps <= 0 {
		return at.edges
	}
	at.expanded = true
	for _, action := range g.actions {
		events, _ := g.possible(at.state, action, graphWidth)
		for _, event := range events {
			g.steps--
			step, next, err := follow(at.state, event)
			if err != nil {
				continue
			}
			outcomes := next.Split()
			for _, outcome := range outcomes {
				made := &edge{event: event, label: labelOf(at.state, step, outcome), to: g.node(outcome)}
				made.incidental = len(outcomes) > 1 && made.label.From == made.label.To
				at.edges = append(at.edges, made)
			}
		}
	}
	return at.edges
}

// nearest returns a shortest way of at most depth edges whose last one is wanted, or nil.
// order may rearrange each node's edges, which decides between ways of one length.
func (g *graph) nearest(from *node, depth int, wanted func(*edge) bool, order func([]*edge)) []*edge {
	type way struct {
		last   *edge
		before *way
		length int
	}
	seen := map[*node]bool{from: true}
	for queue := []*way{{last: &edge{to: from}}}; len(queue) > 0 && queue[0].length < depth; queue = queue[1:] {
		edges := g.edgesOf(queue[0].last.to)
		order(edges)
		for _, next := range edges {
			onward := &way{next, queue[0], queue[0].length + 1}
			if wanted(next) {
				var found []*edge
				for ; onward.before != nil; onward = onward.before {
					found = append(found, onward.last)
				}
				slices.Reverse(found)
				return found
			}
			if !seen[next.to] {
				seen[next.to], queue = true, append(queue, onward)
			}
		}
	}
	return nil
}

// labels returns those that can be reached from the start, in the order of their distance.
func (g *graph) labels(start *spec.State) []label {
	var labels []label
	seen := map[label]bool{}
	g.nearest(g.node(start), g.steps, func(next *edge) bool {
		if !seen[next.label] && !next.incidental {
			seen[next.label], labels = true, append(labels, next.label)
		}
		return false
	}, func([]*edge) {})
	return labels
}

// unreached returns the transitions that the spec spells out and that are not among the labels. A goto with a when
// may be meant for only one of its action's screens, so it is enough for it to be reached from one.
func unreached(s *spec.Spec, reached []label) []spec.Transition {
	return slices.DeleteFunc(s.Transitions(), func(declared spec.Transition) bool {
		return slices.ContainsFunc(reached, func(found label) bool { return found.Action == declared.Action && found.To == declared.To })
	})
}

// Transitions returns the transitions between screens that a bounded search of the model reaches from a first state, and those that the spec spells out besides.
func Transitions(start *spec.State) []spec.Transition {
	const steps = 10_000
	var transitions []spec.Transition
	reached := (&graph{chooser: everything(start), nodes: map[uint64]*node{}, steps: steps}).labels(start)
	for _, found := range reached {
		transitions = append(transitions, found.Transition)
	}
	return append(transitions, unreached(start.Model().Spec(), reached)...)
}
