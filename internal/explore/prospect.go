package explore

import (
	"math"

	"github.com/guispec/guispec/gen/flow"
)

// prospect is what guided has learned of one move.
type prospect struct {
	prior   float64
	isGuess bool
	// likes are the yields of the moves that are like it, from the widest group to the narrowest.
	likes []*yield
	// namesakes is the yield of those that also have its label, and so are likely to do the same.
	namesakes *yield
	// leadsTo is set for a link.
	leadsTo *address
	// depth counts the moves between the first screen and where it was first seen.
	depth int
	// uses counts the times that it was made, and refusals those that it could not be though it had just appeared.
	uses, refusals int
	reward         float64
	// scenes are those that it was made in, and coveredIn those in which it was refused.
	scenes, coveredIn map[uint64]bool
	// company holds the controls that were on screen when it was made.
	company map[string]bool
	// opens are the moves that it brought on screen, or is expected to.
	opens    []*prospect
	isOpener bool
	// goal is the move that its value comes from. sought counts the events that went into getting to it, since it was last made.
	goal   *prospect
	sought int
	// appeared is the event that last brought it, and onScreen the last choice that it was offered for.
	appeared, onScreen int
	// promise is the factor that the flow graph gives it.
	promise float64
	// worth is what it is expected to reach by itself, and value what it is expected to lead to.
	worth, value float64
}

// yield is what the first uses of a group of moves have reached. The later a use, the more it counts.
type yield struct {
	// memory is what a use still counts for after the next, and doubt how many uses it takes to outweigh the wider group.
	memory, doubt float64
	sum, weight   float64
	// barren counts the uses since one reached anything.
	barren int
}

func (y *yield) add(reward float64) {
	y.sum, y.weight = y.sum*y.memory+reward, y.weight*y.memory+1
	y.barren++
	if reward > 0 {
		y.barren = 0
	}
}

// within returns what to expect of the group's next move, given what is expected of the wider group's.
func (y *yield) within(wider float64) float64 { return (y.sum + y.doubt*wider) / (y.weight + y.doubt) }

// prospectOf returns what is known of an offer.
func (g *guided) prospectOf(s *scene, made offer) *prospect {
	p := g.known[made.id]
	if p == nil {
		p = &prospect{
			isGuess: made.guess != "", promise: 1, appeared: math.MinInt32, depth: g.depth,
			scenes: map[uint64]bool{}, coveredIn: map[uint64]bool{}, company: map[string]bool{},
		}
		g.known[made.id], g.all = p, append(g.all, p)
		g.byControl[made.key] = append(g.byControl[made.key], p)
		g.classify(s, made, p)
	}
	p.prior = made.prior
	return p
}

// classify puts a move in its groups: by its verb and role or its guess, by its widget's tag and class, and by its family.
func (g *guided) classify(s *scene, made offer, p *prospect) {
	group := func(name string, memory, doubt float64) *yield {
		if g.yields[name] == nil {
			g.yields[name] = &yield{memory: memory, doubt: doubt}
		}
		return g.yields[name]
	}
	switch {
	case p.isGuess:
		p.likes = []*yield{group("guess "+made.guess, 0.8, 1)}
	case made.Node != nil && made.form == nil:
		sort := made.verb + " " + made.Role
		p.likes = []*yield{group("sort "+sort, 0.9, 8), group("shape "+sort+g.namer.shapeOf(made.Node), 0.8, 4)}
	}
	p.likes = append(p.likes, group("family "+made.family, 0.7, 1.5))
	p.namesakes = group("name "+made.family+made.variant+made.label, 1, 0)
	if made.verb != "click" || made.Tag != "a" || attribute(made.Node, "href") == "" {
		return
	}
	if there, isPage := g.namer.destination(s, attribute(made.Node, "href")); isPage {
		p.leadsTo = &there
	}
}

// worthOf is what a move is expected to reach by itself.
func (g *guided) worthOf(p *prospect) float64 {
	const hope, floor, deeper, deepest = 0.8, 0.12, 0.85, 3
	const longestWay = 6
	doubt := float64(1+p.refusals*p.refusals) * math.Pow(2, float64(max(p.sought-longestWay, 0)))
	if p.uses > 0 {
		return min(p.prior, 1) * (0.08*min(p.reward, 1) + 0.005) / float64(p.uses) / doubt
	}
	expected := hope
	for _, like := range p.likes {
		expected = like.within(expected)
	}
	if !p.isGuess {
		// However little its like have given, a control that was never used comes before one that was.
		expected += floor / (1 + float64(p.likes[len(p.likes)-1].barren)/8)
	}
	if p.namesakes.weight > 0 {
		expected *= 0.4 / float64(1+3*p.namesakes.barren)
	}
	if p.leadsTo != nil {
		expected *= g.visits.novelty(*p.leadsTo)
	}
	// An app shows its main functions first.
	return p.prior * p.promise * expected * math.Pow(deeper, float64(min(p.depth, deepest))) / doubt
}

// credit notes that a move was made in a scene, and what it reached.
func (p *prospect) credit(s *scene, reward float64) {
	if p.uses == 0 {
		learned := min(reward, 1.5)
		if p.isGuess {
			learned = min(reward/p.prior, 3)
		}
		for _, like := range p.likes {
			like.add(learned)
		}
		p.namesakes.add(reward)
	}
	p.uses, p.refusals, p.sought, p.reward, p.scenes[s.signature] = p.uses+1, 0, 0, reward, true
	for _, own := range s.controls {
		p.company[own.key] = true
	}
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
