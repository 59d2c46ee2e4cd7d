package explore

import (
	"math"
	"slices"

	"github.com/guispec/guispec/gen/flow"
)

// guided makes the move from which it expects the most new code. It expects less of a move whose like have given little,
// more of one whose listeners lead to unvisited code, and nearly as much of a move as of the best that it brings on screen.
type guided struct {
	*Exploration
	// known holds each move that was ever on offer, and all holds them in the order they came.
	known     map[string]*prospect
	all       []*prospect
	byControl map[string][]*prospect
	yields    map[string]*yield
	visits    visits
	// scale is the mean size of a gain, so that large apps and small ones are judged alike.
	scale, gains float64
	ways
	sweep *sweep
	// stirring is nil unless two builds are compared.
	stirring *stirring

	// current are the offers of the scene in hand, and chosen the one that was taken.
	current []offer
	scene   *scene
	chosen  offer
	// depth is what a move gets that is first seen now.
	depth int
	// errand is the form that is being completed, and lessons hold what each form's fields have refused.
	errand  *errand
	lessons map[string]map[string]need
	// isRenamed says that the last move changed the page's language.
	isRenamed bool
}

// errand is the completing of a form, which takes several events and counts as one move.
type errand struct {
	*filling
	prospect *prospect
	// scene is where it began, with these offers, and reward what it has reached since.
	scene  *scene
	offers []offer
	reward float64
}

// freshBonus favours what the last event brought, since a menu or a dialog is gone after the next.
const freshBonus, freshDecay = 0.4, 0.6

func newGuided(e *Exploration) strategy {
	g := &guided{
		Exploration: e, known: map[string]*prospect{}, byControl: map[string][]*prospect{}, yields: map[string]*yield{}, visits: visits{},
		lessons: map[string]map[string]need{}, ways: ways{pages: map[string][]*prospect{}, trodden: map[*prospect]int{}}, sweep: newSweep(e),
	}
	if e.Verifier != nil && e.Verifier.Compares() {
		g.stirring = newStirring()
	}
	return g
}

func (g *guided) choose(s *scene) (move, bool) {
	if g.scene == s {
		g.noteRefusal(s)
	} else if g.stringLength == 0 {
		g.errand, g.trail, g.vainBacks, g.depth, g.isRenamed = nil, nil, g.vainBacks/2, 0, false
		g.arrive(s, g.prospectsOf(s, g.uncovered(s)))
	}
	if g.isRenamed {
		return move{}, false
	}
	g.scene, g.current = s, g.uncovered(s)
	return g.pursue(s)
}

// pursue goes on with the errand, or else with what is worth most.
func (g *guided) pursue(s *scene) (move, bool) {
	if g.errand != nil {
		if made, found := g.errand.next(s); found {
			return g.take(made), true
		}
		g.endErrand(s, g.current)
		g.current = g.uncovered(s)
	}
	best, highest := g.best(s)
	if stirred, isStirred := g.stir(); isStirred {
		best, highest = stirred, 1
	} else if made, worth := g.sweep.next(s); worth > highest {
		if made.control == nil {
			return move{}, false
		}
		g.sweep.isFollowed = true
		return g.take(made), true
	}
	if highest == 0 {
		return move{}, false
	}
	g.chosen = best
	g.tread(g.known[best.id])
	if best.form == nil {
		return best.move, true
	}
	if g.lessons[best.form.key] == nil {
		g.lessons[best.form.key] = map[string]need{}
	}
	g.errand = &errand{filling: g.beginFilling(s, best.form, best.spoils, g.lessons[best.form.key]), prospect: g.known[best.id], scene: s, offers: g.current}
	return g.pursue(s)
}

// best returns the offer with the highest score, and that score.
func (g *guided) best(s *scene) (best offer, highest float64) {
	turn, promises := g.numbers.Int(), map[flow.ID]float64{}
	for _, made := range g.current {
		p := g.prospectOf(s, made)
		p.onScreen = turn
		if p.uses == 0 && made.isHit && made.Node != nil {
			p.promise = g.promiseOf(s, made.control, promises)
		}
	}
	g.foresee(s)
	g.plan(turn)
	for _, made := range g.current {
		if score := g.score(s, made) * (1 + 0.2*g.numbers.Float64()); score > highest {
			best, highest = made, score
		}
	}
	return best, highest
}

// take makes a move that was not chosen for its score, and has it count for the offer that it is.
func (g *guided) take(made move) move {
	g.chosen = offer{move: made, id: made.name(), family: made.name(), prior: 0.1}
	if index := slices.IndexFunc(g.current, func(own offer) bool { return own.control == made.control && own.name() == made.name() }); index >= 0 {
		g.chosen = g.current[index]
	}
	g.prospectOf(g.scene, g.chosen)
	return made
}

// noteRefusal takes a control that could not be used to lie under something, for as long as the scene stays as it is.
func (g *guided) noteRefusal(s *scene) {
	p := g.known[g.chosen.id]
	if p.appeared == g.Record.Events {
		p.refusals++
	}
	// Another row's may be free.
	p.coveredIn[s.signature] = !g.chosen.isHit || !slices.ContainsFunc(s.controls, func(own *control) bool { return own.key == g.chosen.key })
}

func (g *guided) uncovered(s *scene) []offer {
	return slices.DeleteFunc(g.offers(s), func(made offer) bool { return g.known[made.id] != nil && g.known[made.id].coveredIn[s.signature] })
}

func (g *guided) prospectsOf(s *scene, offers []offer) (all []*prospect) {
	met := map[*prospect]bool{}
	for _, made := range offers {
		if p := g.prospectOf(s, made); !met[p] {
			met[p], all = true, append(all, p)
		}
	}
	return all
}

func (g *guided) score(s *scene, made offer) float64 {
	p := g.known[made.id]
	worth := p.worth
	if g.Watch != nil && g.isBasic(s, made, p) {
		worth += 2
	}
	if p.uses > 0 && !p.scenes[s.signature] && !made.isShared {
		// Among other controls it may be another move altogether, as Next is on each page of a form.
		strangers := 0.0
		for _, own := range s.controls {
			if !p.company[own.key] {
				strangers += 1 / float64(len(s.controls))
			}
		}
		worth = max(2*worth, p.prior*min(p.reward, 1)*strangers*min(2*strangers, 1)/2)
	}
	if p.isGuess || p.uses > 0 {
		return max(worth, p.value)
	}
	return max(worth*(1+freshBonus*math.Pow(freshDecay, float64(g.Record.Events-p.appeared))), p.value)
}

// isBasic reports whether a move is a first use of one of the first screen's plain controls. Whoever watches wants those before any menu.
func (g *guided) isBasic(s *scene, made offer, p *prospect) bool {
	const most = 40
	return g.Record.Events < most && p.appeared < 0 && made.guess == "" && made.Node != nil && made.form == nil && g.uses[made.key] == 0 &&
		(made.prior >= 0.45 && made.prior <= 1.1 || made.variant == fitting && s.formOf(made.control) != nil) &&
		slices.Contains([]string{"button", "checkbox", "switch", "textbox", "searchbox"}, made.Role)
}

// rewardOf is about 1 for a gain of the usual size.
func (g *guided) rewardOf(made outcome) float64 {
	reward := 0.05*float64(min(made.kinds, 4)) + 0.02*float64(min(made.controls, 3))
	if g.gains == 0 {
		// With no code to measure, what the screen shows is all there is to go by.
		reward = 0.3 * float64(min(made.controls, 3))
		if made.after.tree.Root != made.before.tree.Root {
			reward += 0.2
		}
	}
	size := math.Sqrt(float64(made.code) + 0.1*float64(made.libraries))
	if size == 0 {
		return reward
	}
	g.gains++
	g.scale += (size - g.scale) / min(g.gains, 20)
	return reward + size/g.scale
}

func (g *guided) learn(made outcome) {
	p, reward := g.known[g.chosen.id], g.rewardOf(made)
	if g.sweep.learn(made); g.stirring != nil {
		g.stirring.learn(g.chosen, made)
	}
	// In another language every control would seem new, so the app starts anew, and the like moves wait.
	was, is := made.before.language(), made.after.language()
	g.isRenamed = was != is && was != "" && is != "" && g.namer.route(made.before.tree.URL, true) == g.namer.route(made.after.tree.URL, true)
	if g.isRenamed {
		g.spurn()
		p.credit(made.before, 0)
		return
	}
	p.credit(made.before, reward)
	g.depth = p.depth + 1
	after := g.uncovered(made.after)
	g.follow(made, after)
	if g.errand == nil {
		g.connect(p, made.before, g.current, made.after, after)
		g.expectUndoing(made, after)
		return
	}
	g.errand.reward += reward
	if !g.errand.review(made) {
		g.endErrand(made.after, after)
	}
}

// spurn leaves the moves of the chosen one's family for last.
func (g *guided) spurn() {
	for _, made := range g.current {
		if made.family == g.chosen.family {
			g.prospectOf(g.scene, made).refusals += mostSetbacks
		}
	}
}

func (g *guided) endErrand(s *scene, offers []offer) {
	done := g.errand
	g.errand = nil
	if done.scene == s {
		done.prospect.coveredIn[s.signature] = true // Nothing of it could be used.
		return
	}
	done.prospect.credit(done.scene, done.reward)
	g.connect(done.prospect, done.scene, done.offers, s, offers)
}
