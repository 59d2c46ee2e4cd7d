package explore

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/snapshot"
)

// strategy chooses moves. It draws on the explorer's numbers alone, so a seed gives the same ones.
type strategy interface {
	// choose returns false if it has nothing to do before the app starts anew. After a move that was refused, it is asked again.
	choose(s *scene) (move, bool)
	learn(made outcome)
}

// outcome is what came of a move.
type outcome struct {
	move
	before, after *scene
	// code counts the app's statements that ran for the first time, and libraries those of its libraries.
	code, libraries int
	// controls counts those never seen before, and kinds the ways of building one that are new among them.
	controls, kinds int
}

// finite is a strategy that ends by itself.
type finite interface{ isDone() bool }

var strategies = map[string]func(*Exploration) strategy{
	"monkey":    func(e *Exploration) strategy { return monkey{e} },
	"random":    func(e *Exploration) strategy { return ranked{e, func(*scene, *control) float64 { return 0 }} },
	"frequency": func(e *Exploration) strategy { return ranked{e, e.rarity} },
	"dfs":       newDepthFirst,
	"gain":      newGain,
	"guided":    newGuided,
}

// Strategies returns the names of the strategies.
func Strategies() []string { return slices.Sorted(maps.Keys(strategies)) }

// CheckStrategy reports a name that is none of them.
func CheckStrategy(name string) error {
	if strategies[name] == nil {
		return fmt.Errorf("%q is not a strategy of explore: there are %s%s", name, strings.Join(Strategies(), ", "), snapshot.DidYouMean(name, Strategies()))
	}
	return nil
}

// ranked uses the control with the highest score, and draws among equals.
type ranked struct {
	*Exploration
	score func(*scene, *control) float64
}

func (r ranked) choose(s *scene) (move, bool) {
	var best [][]move
	highest := math.Inf(-1)
	for _, own := range r.withBack(s) {
		moves := r.usable(r.movesOf(s, own))
		if len(moves) == 0 {
			continue
		}
		if score := r.score(s, own); score > highest {
			highest, best = score, [][]move{moves}
		} else if score == highest {
			best = append(best, moves)
		}
	}
	if best == nil {
		return move{}, false
	}
	return pick(r.numbers, pick(r.numbers, best)), true
}

func (ranked) learn(outcome) {}

// withBack returns the scene's controls, and Back where the device has it.
func (e *Exploration) withBack(s *scene) []*control {
	if s.tree.Dialog != "" {
		return s.controls
	}
	return append(slices.Clip(s.controls), deviceMove("back", "").control)
}

// rarity is higher for a control that was used less, and lies between 0 and 1.
func (e *Exploration) rarity(_ *scene, own *control) float64 { return 1 / float64(2+e.uses[own.key]) }

// vertexOf returns a control's vertex, linked to the listeners that the page gives it.
func (e *Exploration) vertexOf(s *scene, own *control) flow.ID {
	vertex := flow.Vertex{Kind: flow.Control, Name: own.key, Screen: s.screen}
	if own.Node != nil && attribute(own.Node, "id") != "" && strings.HasPrefix(s.tree.URL, "android:") {
		vertex.Name = "id/" + attribute(own.Node, "id")
	}
	id := e.Graph.Add(vertex)
	if own.Node != nil && own.Handle != 0 {
		for _, listener := range s.listeners[own.Handle] {
			if method, isOwn := e.web.Listener(listener); isOwn {
				e.Graph.Link(id, method)
			}
		}
	}
	return id
}
