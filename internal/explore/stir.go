package explore

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// stirring is what guided adds where two builds are compared. There a fault may need no new code, only other data, such as a third row.
// So it repeats a move that keeps showing something new, and once little new code comes, it mostly makes the moves that have changed the screen.
type stirring struct {
	seed maphash.Seed
	// shown holds the sums of all that the app has shown. tried and changed count, by offer, its uses and those that led to a new sum.
	shown          map[uint64]bool
	tried, changed map[string]int
	// again is the offer to repeat, or "". repeated holds those that were, and streak counts the repeats in hand.
	again    string
	repeated map[string]bool
	streak   int
	// lastUseful is the last click that changed the screen and stayed on it.
	lastUseful string
	// barren counts the moves since one ran new code or brought a new control.
	barren  int
	editing editing
	// isUnsaved says that a move has changed the data in a way that no reload has followed. reloaded holds the families of those that one has.
	isUnsaved bool
	reloaded  map[string]bool
}

func newStirring() *stirring {
	return &stirring{
		seed: maphash.MakeSeed(), shown: map[uint64]bool{}, tried: map[string]int{}, changed: map[string]int{}, repeated: map[string]bool{},
		editing: editing{left: map[string]int{}}, reloaded: map[string]bool{},
	}
}

// stir returns an offer, unless it is for guided to choose.
func (g *guided) stir() (offer, bool) {
	const patience, guidedShare = 10, 0.3
	s := g.stirring
	if s == nil {
		return offer{}, false
	}
	if made, isDue := s.editing.next(g.scene); isDue && g.stringLength > 0 && slices.Contains(g.verbs, made.verb) {
		g.take(made)
		g.chosen.move = made
		return g.chosen, true
	}
	// A change that was not stored shows only then, and no longer once the next is.
	if reload := slices.IndexFunc(g.current, func(own offer) bool { return own.verb == "reload" }); s.isUnsaved && reload >= 0 && g.stringLength > 0 {
		s.isUnsaved = false
		return g.current[reload], true
	}
	again := s.again
	s.again, s.isUnsaved = "", false
	if index := slices.IndexFunc(g.current, func(own offer) bool { return own.id == again }); index >= 0 && g.stringLength > 0 {
		return g.current[index], true
	}
	if s.streak = 0; s.barren < patience || len(g.current) == 0 || g.numbers.Float64() < guidedShare {
		return offer{}, false
	}
	// The like controls of a list's rows share the weight of one.
	alike, weights, total := map[string]float64{}, make([]float64, len(g.current)), 0.0
	for _, own := range g.current {
		alike[own.id]++
	}
	for index, own := range g.current {
		weights[index] = own.prior * (float64(s.changed[own.id]) + 0.5) / float64(s.tried[own.id]+1) / alike[own.id]
		total += weights[index]
	}
	drawn := g.numbers.Float64() * total
	for index, weight := range weights {
		if drawn -= weight; drawn < 0 {
			return g.current[index], true
		}
	}
	return offer{}, false
}

func (s *stirring) learn(chosen offer, made outcome) {
	const mostRepeats = 3
	isEditing := s.editing.opener != ""
	if s.barren++; made.code+made.libraries+made.kinds > 0 {
		s.barren = 0
	}
	before, after := s.sumOf(made.before.tree), s.sumOf(made.after.tree)
	s.shown[before] = true
	isNew := !s.shown[after]
	s.shown[after] = true
	if s.tried[chosen.id]++; isNew {
		s.changed[chosen.id]++
	}
	// What brings other controls, as a link or a menu does, is not worth repeating, unless they are a new row's.
	stays := made.before.screen == made.after.screen && (made.controls == 0 || chosen.verb == "fill" || len(made.after.controls) > len(made.before.controls) && made.controls < 4)
	if isNew && stays && chosen.isHit && chosen.guess == "" && chosen.form == nil && !chosen.isShared && (s.streak > 0 || !s.repeated[chosen.id]) && s.streak < mostRepeats &&
		(chosen.verb == "click" || chosen.variant == submitted) {
		s.again, s.repeated[chosen.id] = chosen.id, true
		s.streak++
	}
	if isNew && stays && chosen.verb == "click" {
		s.lastUseful = chosen.id
	}
	// A move that worked before may lose what has been typed since.
	if typed := "after " + chosen.key; chosen.verb == "fill" && s.again == "" && s.lastUseful != "" && !s.repeated[typed] {
		s.again, s.repeated[typed] = s.lastUseful, true
	}
	if opener := s.editing.learn(chosen, made); isEditing || s.editing.opener != "" {
		s.again = opener
	}
	// While new code still comes, a reload would only cost the way to it.
	isCommit := chosen.verb == "click" && chosen.Role != "link" && made.controls == 0 || chosen.variant == submitted && textOf(made.before.tree) != textOf(made.after.tree)
	if isNew && stays && isCommit && chosen.isHit && s.barren > 0 && !s.reloaded[chosen.family] {
		s.isUnsaved, s.reloaded[chosen.family] = true, true
	}
}

func textOf(tree *snapshot.Tree) string {
	if tree.Root == nil {
		return ""
	}
	return tree.Root.Text()
}

func (s *stirring) sumOf(tree *snapshot.Tree) uint64 {
	var sum maphash.Hash
	sum.SetSeed(s.seed)
	sum.WriteString(tree.URL + tree.Dialog + textOf(tree))
	for _, widget := range tree.Widgets() {
		if widget.IsControl() {
			sum.WriteString(widget.Value)
			maphash.WriteComparable(&sum, widget.States&^snapshot.Focused)
		}
	}
	return sum.Sum64()
}

// guessAtBuilds adds what may tell two builds apart though it runs no code of theirs: the keyboard's way from a control, and the rest of a long page.
func (e *Exploration) guessAtBuilds(s *scene, add adder) {
	for _, own := range s.controls {
		if own.Node == nil || !own.States.Has(snapshot.Focused) {
			continue
		}
		add(move{control: own, verb: "press", variant: "Tab", isHit: true}, 0.2, "the focus")
		if !isField(own.Node) && own.Tag != "select" && !s.shunned.TakeEnter(own.Widget) {
			add(move{control: own, verb: "press", variant: "Enter", isHit: true}, map[bool]float64{true: 0.1, false: 0.4}[own.Tag == "button" || own.Tag == "a"], "the keyboard")
		}
	}
	surface, hasSurface := e.Device.(mapper.Surface)
	if root := s.tree.Root; hasSurface && root != nil && root.Look != nil {
		const mostScreens = 6
		if height := surface.Area().Dy(); root.Look.ScrollY+height+height/10 < min(root.Look.Box.Height, mostScreens*height) {
			made := deviceMove("scroll", "down")
			made.key += fmt.Sprint(" from ", root.Look.ScrollY/(height/2+1), " on ", s.screen)
			add(made, 0.5, "")
		}
	}
}
