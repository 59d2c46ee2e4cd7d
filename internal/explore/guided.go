package explore

import (
	"cmp"
	"math"
	"slices"

	"github.com/guispec/guispec/gen/flow"
)

// guided makes the move from which it expects the most new code. It expects less of a move whose like have given little,
// more of one whose listeners lead to unvisited code, and as much of a move as of the best that it was seen to bring on screen.
type guided struct {
	*Exploration
	// known holds each move that was ever on offer, and openers those of them that brought others.
	known   map[string]*prospect
	openers []*prospect
	// families and guesses hold what is expected of the next new move of each, as a share of its prior.
	families, guesses map[string]float64
	// namesakes holds the family and the label of each move that was made. Another with both is likely to do the same.
	namesakes map[string]bool
	// scale is the mean size of a gain, so that large apps and small ones are judged alike.
	scale, gains float64

	// current are the offers of the scene in hand, and chosen the one that was taken.
	current []offer
	scene   *scene
	chosen  offer
	// filled holds the fields that were filled since a button was last pressed.
	filled map[string]bool
}

// prospect is what has been learned of one move.
type prospect struct {
	prior                   float64
	family, guess, namesake string
	// uses counts the times that it was made, and refusals those that it could not be though it had just appeared.
	uses, refusals int
	reward         float64
	// scenes are those that it was made in, and coveredIn those in which it was refused.
	scenes, coveredIn map[uint64]bool
	// company holds the controls that were on screen when it was made.
	company map[string]bool
	// opens are the moves that it brought on screen.
	opens []*prospect
	// appeared is the event that last brought it, and onScreen the last choice that it was offered for.
	appeared, onScreen int
	// promise is the factor that the flow graph gives it.
	promise, value float64
}

const (
	// detour is what each event on the way leaves of a move's value.
	detour = 0.75
	// freshBonus favours what the last event brought, since a menu or a dialog is gone after the next.
	freshBonus, freshDecay = 0.6, 0.6
)

func newGuided(e *Exploration) strategy {
	return &guided{Exploration: e, known: map[string]*prospect{}, families: map[string]float64{}, guesses: map[string]float64{}, filled: map[string]bool{}, namesakes: map[string]bool{}}
}

func (g *guided) prospectOf(made offer) *prospect {
	if g.known[made.id] == nil {
		g.known[made.id] = &prospect{
			family: made.family, guess: made.guess, namesake: made.family + made.variant + made.label, promise: 1, appeared: math.MinInt32,
			scenes: map[uint64]bool{}, coveredIn: map[uint64]bool{}, company: map[string]bool{},
		}
	}
	g.known[made.id].prior = made.prior
	return g.known[made.id]
}

// shareOf is 1 until something is learned. No share falls to 0.
func shareOf(shares map[string]float64, name string) float64 { return cmp.Or(shares[name], 1) }

// worth is what a move is expected to reach by itself.
func (g *guided) worth(p *prospect) float64 {
	worth := p.prior * p.promise * shareOf(g.families, p.family) * shareOf(g.guesses, p.guess)
	if g.namesakes[p.namesake] {
		worth *= 0.4
	}
	if p.uses > 0 {
		worth = min(p.prior, 1) * (0.12*min(p.reward, 1) + 0.02) / float64(p.uses)
	}
	return worth / float64(1+p.refusals*p.refusals)
}

// plan gives each opener the value of the best move that it leads to and that is not on screen.
func (g *guided) plan(turn int) {
	const deepest = 6
	for _, opener := range g.openers {
		opener.value = 0
	}
	for range deepest {
		for _, opener := range slices.Backward(g.openers) {
			for _, opened := range opener.opens {
				if opened.onScreen != turn {
					opener.value = max(opener.value, detour*max(g.worth(opened), opened.value)/float64(1+opener.refusals))
				}
			}
		}
	}
}

func (g *guided) choose(s *scene) (move, bool) {
	if g.scene == s {
		g.noteRefusal(s)
	}
	if g.stringLength == 0 {
		clear(g.filled)
	}
	g.scene, g.current = s, g.uncovered(s)
	turn, promises := g.numbers.Int(), map[flow.ID]float64{}
	for _, made := range g.current {
		p := g.prospectOf(made)
		p.onScreen = turn
		if p.uses == 0 && made.isHit && made.Node != nil {
			p.promise = g.promiseOf(s, made.control, promises)
		}
	}
	g.plan(turn)
	highest := 0.0
	for _, made := range g.current {
		if score := g.score(s, made) * (1 + 0.2*g.numbers.Float64()); score > highest {
			highest, g.chosen = score, made
		}
	}
	return g.chosen.move, highest > 0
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

func (g *guided) score(s *scene, made offer) float64 {
	p := g.known[made.id]
	worth := g.worth(p)
	if g.Watch != nil && g.isBasic(made, p) {
		worth += 2
	}
	if p.uses > 0 && !p.scenes[s.signature] {
		// Among other controls it may be another move altogether, as Next is on each page of a form.
		strangers := 0.0
		for _, own := range s.controls {
			if !p.company[own.key] {
				strangers += 1 / float64(len(s.controls))
			}
		}
		worth = max(2*worth, p.prior*min(p.reward, 1)*strangers*min(2*strangers, 1))
	}
	if made.verb == "click" && made.Role == "button" {
		// A form's buttons are worth more once its fields are filled.
		fields := fieldsBeside(s, made.control)
		if slices.ContainsFunc(fields, func(field *control) bool { return g.filled[field.key] }) && !closerPattern.MatchString(made.label) {
			worth = max(worth, 0.4/float64(1+p.uses))
		} else if len(fields) > 0 {
			worth *= 0.8
		}
	}
	if made.guess != "" {
		return max(worth, p.value)
	}
	return max(worth, p.value) * (1 + freshBonus*math.Pow(freshDecay, float64(g.Record.Events-p.appeared)))
}

// isBasic reports whether a move is a first use of one of the first screen's plain controls. Whoever watches wants those before any menu.
func (g *guided) isBasic(made offer, p *prospect) bool {
	const most = 40
	return g.Record.Events < most && p.appeared < 0 && made.guess == "" && made.Node != nil && g.uses[made.key] == 0 && made.prior >= 0.45 && made.prior <= 1.1 &&
		slices.Contains([]string{"button", "checkbox", "switch", "textbox", "searchbox"}, made.Role)
}

// promiseOf is above 1 for a control whose listeners have unvisited code close by, and below for one whose listeners have none.
// Further off, nearly everything can be reached from everything.
func (g *guided) promiseOf(s *scene, own *control, known map[flow.ID]float64) float64 {
	const horizon = 150
	promise := 0.0
	listeners := g.Graph.Successors(g.vertexOf(s, own))
	for _, listener := range listeners {
		if known[listener] == 0 {
			met, unvisited := map[flow.ID]bool{listener: true}, 0
			for queue := []flow.ID{listener}; len(queue) > 0 && len(met) < horizon; queue = queue[1:] {
				if !g.Graph.Visited(queue[0]) || g.Graph.Vertex(queue[0]).OpensScreen {
					unvisited++
				}
				for _, next := range g.Graph.Successors(queue[0]) {
					if !met[next] {
						met[next], queue = true, append(queue, next)
					}
				}
			}
			known[listener] = 0.75 + 0.1*math.Log2(float64(1+unvisited))/2
			if !g.Graph.Visited(listener) {
				known[listener] += 0.25
			}
		}
		promise = max(promise, known[listener])
	}
	if len(listeners) == 0 {
		return 1
	}
	return promise
}

// rewardOf is about 1 for a gain of the usual size.
func (g *guided) rewardOf(made outcome) float64 {
	reward := 0.1 * float64(min(made.controls, 3))
	if g.gains == 0 {
		// With no code to measure, what the screen shows is all there is to go by.
		reward *= 3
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
	if p.uses == 0 {
		if expected, known := g.families[p.family]; known {
			g.families[p.family] = max(0.75*expected+0.25*min(reward, 1.5), 0.03)
		} else {
			g.families[p.family] = 0.55 + 0.35*min(reward, 1)
		}
		if p.guess != "" {
			g.guesses[p.guess] = max(0.65*shareOf(g.guesses, p.guess)+0.35*min(reward/p.prior, 3), 0.1)
		}
	}
	p.uses, p.refusals, p.reward, p.scenes[made.before.signature] = p.uses+1, 0, reward, true
	for _, own := range made.before.controls {
		p.company[own.key] = true
	}
	g.namesakes[p.namesake] = true
	if made.verb == "fill" {
		g.filled[made.key] = true
	} else if made.Node != nil && made.Role == "button" {
		clear(g.filled)
	}
	before := map[*prospect]bool{}
	for _, offered := range g.current {
		before[g.known[offered.id]] = true
	}
	// What was on screen already says nothing of whether the move still brings it.
	opens := slices.DeleteFunc(p.opens, func(opened *prospect) bool { return !before[opened] })
	for _, offered := range g.uncovered(made.after) {
		if next := g.prospectOf(offered); !before[next] && offered.key != made.key {
			before[next], next.appeared, opens = true, g.Record.Events, append(opens, next)
		}
	}
	p.opens = opens
	if len(opens) > 0 && !slices.Contains(g.openers, p) {
		g.openers = append(g.openers, p)
	}
}
