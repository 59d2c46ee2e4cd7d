package explore

import (
	"math"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// ways is what guided knows of how to bring a move on screen. It outlasts a clean start.
type ways struct {
	// openers are the moves that bring others.
	openers []*prospect
	// pages holds the moves that each address showed, which any link to it will bring.
	pages map[string][]*prospect
	// trail holds the pages that Back leads to, the nearest last.
	trail []leftPage
	// vainBacks counts the times in a row that Back brought nothing back.
	vainBacks int
	// trodden counts how often each move was made on the way to others since one was made for its own sake.
	trodden map[*prospect]int
}

type leftPage struct {
	address string
	moves   []*prospect
}

// detour is what each event on the way leaves of a move's value.
const detour = 0.8

func (w *ways) open(p *prospect, opens []*prospect) {
	p.opens = opens
	if len(opens) > 0 && !p.isOpener {
		p.isOpener, w.openers = true, append(w.openers, p)
	}
}

// plan gives each opener the value of the best move that it leads to and that is not on screen, by the shortest way.
func (g *guided) plan(turn int) {
	const longest = 20
	for _, p := range g.all {
		p.worth, p.value = g.worthOf(p), 0
	}
	for round, hasRisen := 0, true; hasRisen && round < longest; round++ {
		hasRisen = false
		for _, opener := range slices.Backward(g.openers) {
			best := 0.0
			for _, opened := range opener.opens {
				if opened.onScreen != turn && opened.worth > best {
					best, opener.goal = opened.worth, opened
				}
				if opened.onScreen != turn && opened.value > best {
					best, opener.goal = opened.value, opened.goal
				}
			}
			best *= detour * math.Pow(0.3, float64(g.trodden[opener])) / float64(1+opener.refusals)
			hasRisen = hasRisen || best > opener.value
			opener.value = best
		}
	}
}

// tread keeps a way that leads in a circle, or to a move that no longer shows, from being followed for ever.
func (w *ways) tread(p *prospect) {
	if p.value > p.worth {
		w.trodden[p]++
		p.goal.sought++
	} else {
		clear(w.trodden)
	}
}

// connect notes what a move brought on screen.
func (g *guided) connect(p *prospect, from *scene, offered []offer, to *scene, offers []offer) {
	before := map[*prospect]bool{}
	for _, known := range g.prospectsOf(from, offered) {
		before[known] = true
	}
	// What was on screen already says nothing of whether the move still brings it.
	opens := slices.DeleteFunc(slices.Clone(p.opens), func(opened *prospect) bool { return !before[opened] })
	for _, made := range offers {
		if next := g.prospectOf(to, made); !before[next] && (made.key != g.chosen.key || made.form != nil) {
			before[next], next.appeared, opens = true, g.Record.Events, append(opens, next)
		}
	}
	g.open(p, opens)
}

// arrive notes a page that the app has come to.
func (g *guided) arrive(s *scene, moves []*prospect) {
	if here, isPage := g.namer.destination(s, s.tree.URL); isPage {
		g.visits.arrive(here)
		g.pages[here.whole] = moves
	}
}

// follow keeps track of the pages that a move has left and come to.
func (g *guided) follow(made outcome, after []offer) {
	if made.after.tree.URL == made.before.tree.URL {
		return
	}
	g.arrive(made.after, g.prospectsOf(made.after, after))
	// A link that is sent on elsewhere has been followed all the same.
	if there := g.known[g.chosen.id].leadsTo; there != nil && g.visits[there.kind] == 0 {
		g.visits.arrive(*there)
	}
	if made.verb != "back" {
		g.trail = append(g.trail, leftPage{made.before.tree.URL, g.prospectsOf(made.before, g.current)})
		return
	}
	if len(g.trail) == 0 {
		return
	}
	// An app may keep its address in step with what it shows, and yet not follow the address back.
	left, shown := g.trail[len(g.trail)-1], g.prospectsOf(made.before, g.current)
	if left.address == made.after.tree.URL && slices.ContainsFunc(g.prospectsOf(made.after, after), func(p *prospect) bool { return !p.isGuess && !slices.Contains(shown, p) }) {
		g.vainBacks = 0
	} else {
		g.trail = nil
		g.vainBacks++
	}
}

// foresee tells what Back, the ways out of a dialog, and links that were never used, will bring.
func (g *guided) foresee(s *scene) {
	const mostVain = 2
	if last := len(g.trail) - 1; last >= 0 && g.trail[last].address == s.tree.URL {
		g.trail = g.trail[:last]
	}
	var veiled []*prospect
	for _, own := range s.veiled {
		veiled = append(veiled, g.byControl[own.key]...)
	}
	for _, made := range g.current {
		switch p := g.known[made.id]; {
		case veiled != nil && !p.scenes[s.signature] && (made.variant == "Escape" || made.Node == s.front.Node || made.verb == "click" && leaverPattern.MatchString(made.label)):
			g.open(p, veiled)
		case made.verb == "back" && len(g.trail) > 0 && g.vainBacks < mostVain:
			g.open(p, g.trail[len(g.trail)-1].moves)
		case made.verb == "back" && s.listeners != nil:
			p.opens = nil
		case p.leadsTo != nil && p.uses == 0:
			g.open(p, g.pages[p.leadsTo.whole])
		}
	}
}

// expectUndoing takes the moves that look like the opposite of one to bring back what that took away, until they are seen not to.
func (g *guided) expectUndoing(made outcome, after []offer) {
	stayed := map[*prospect]bool{}
	for _, p := range g.prospectsOf(made.after, after) {
		stayed[p] = true
	}
	lost := slices.DeleteFunc(g.prospectsOf(made.before, g.current), func(p *prospect) bool { return stayed[p] })
	if len(lost) == 0 || made.Node == nil {
		return
	}
	for _, other := range after {
		if p := g.known[other.id]; other.Node != nil && g.undoes(other, made) {
			g.open(p, slices.Concat(lost, slices.DeleteFunc(slices.Clone(p.opens), func(opened *prospect) bool { return slices.Contains(lost, opened) })))
		}
	}
}

func (g *guided) undoes(other offer, made outcome) bool {
	switch {
	case made.verb == "fill":
		return other.key == made.key && other.variant == erased
	case other.verb != "click":
		return false
	case other.key == made.key:
		return other.id != g.chosen.id
	case other.kind == made.kind:
		return slices.ContainsFunc(made.before.controls, func(own *control) bool { return own.key == other.key && own.States.Has(snapshot.Selected) })
	}
	return other.isFresh && g.known[other.id].uses == 0 && leaverPattern.MatchString(other.label)
}
