package explore

import (
	"fmt"
	"math"
	"slices"
)

// gain uses the control from which the most unvisited vertices can be reached. The graph promises too much: most of a large app
// can be reached from any listener, and a use runs little of it. So a control's gain counts by its size in bits, and
// for less with each use of the control, and with each use of one that is built like it.
type gain struct {
	*Exploration
	// spent is what the uses of each kind of control have taken from the others of that kind.
	spent map[string]float64
	// filter is the key of the field whose text has just hidden controls that were never used.
	filter string
}

func newGain(e *Exploration) strategy { return &gain{Exploration: e, spent: map[string]float64{}} }

func (g *gain) choose(s *scene) (move, bool) {
	filter := slices.IndexFunc(s.controls, func(own *control) bool { return own.key == g.filter && own.Node != nil && own.Value != "" })
	g.filter = ""
	if filter >= 0 {
		return move{control: s.controls[filter], verb: "fill", variant: erased, isHit: true}, true
	}
	// Controls with the same listeners reach the same code.
	gains := map[string]int{}
	return ranked{g.Exploration, func(s *scene, own *control) float64 {
		vertex := g.vertexOf(s, own)
		alike := fmt.Sprint(g.Graph.Visited(vertex), g.Graph.Successors(vertex))
		if _, known := gains[alike]; !known {
			gains[alike] = g.Graph.Gain(vertex)
		}
		// A control with no listener of its own is served by one that the graph has yet to learn of.
		const unknown, tenfold = 1000, 10
		reached := float64(gains[alike])
		if len(g.Graph.Successors(vertex)) == 0 && g.uses[own.key] == 0 {
			reached = unknown
		}
		score := (1 + math.Log2(1+min(reached, unknown))/tenfold) / (1 + g.spent[own.kind]) / float64(1+tenfold*g.uses[own.key])
		if own.Node == nil || closerPattern.MatchString(own.label) || isDocumentLink(own.Node) {
			return score / 3
		}
		return score
	}}.choose(s)
}

func (g *gain) learn(made outcome) {
	const plenty = 30
	g.spent[made.kind] += 1 - min(float64(made.code)/plenty, 0.9)
	shown := made.after.keys()
	if made.verb == "fill" && isSearch(made.Node) && slices.ContainsFunc(made.before.keys(), func(key string) bool { return g.uses[key] == 0 && !slices.Contains(shown, key) }) {
		g.filter = made.key
	}
}
