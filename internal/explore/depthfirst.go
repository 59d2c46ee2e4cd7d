package explore

import (
	"cmp"
	"slices"

	"github.com/guispec/guispec/verifier"
)

// depthFirst uses each control once, the newest screen's first. A screen with another set of controls is another place on its stack.
type depthFirst struct {
	*Exploration
	places map[uint64]*place
	// stack holds the places that may have an unused control, in the order they were found.
	stack []*place
	// start is where the app begins, and used holds each control by its screen and key.
	start *place
	used  map[string]bool
	// begun is the string under way, and usedBefore how many were used before it.
	begun      *verifier.Session
	usedBefore int
}

type place struct {
	// controls are the names under which its own are held in used.
	controls []string
	// ways are the moves that were seen to lead elsewhere.
	ways []way
	// setbacks counts the times that a way to it failed.
	setbacks int
	// triedBack says that Back was used from it.
	triedBack bool
}

type way struct {
	move string
	to   *place
}

const mostSetbacks = 4

func newDepthFirst(e *Exploration) strategy {
	return &depthFirst{Exploration: e, places: map[uint64]*place{}, used: map[string]bool{}}
}

// useName holds a link once for the whole app, since it goes to the same place from everywhere.
func useName(s *scene, own *control) string {
	if own.Node != nil && own.Role == "link" {
		return own.key
	}
	return s.screen + "\x00" + own.key
}

func (d *depthFirst) placeOf(s *scene) *place {
	if d.places[s.signature] == nil {
		found := &place{}
		for _, own := range s.controls {
			found.controls = append(found.controls, useName(s, own))
		}
		d.places[s.signature], d.stack = found, append(d.stack, found)
	}
	return d.places[s.signature]
}

func (d *depthFirst) isDone() bool {
	d.stack = slices.DeleteFunc(d.stack, func(p *place) bool {
		return p.setbacks >= mostSetbacks || !slices.ContainsFunc(p.controls, func(name string) bool { return !d.used[name] })
	})
	return len(d.places) > 0 && len(d.stack) == 0
}

func (d *depthFirst) choose(s *scene) (move, bool) {
	here := d.placeOf(s)
	if d.stringLength == 0 && d.session != d.begun {
		// A whole string that used nothing new was spent on a place that is out of its reach.
		d.start = here
		if d.usedBefore == len(d.used) && d.begun != nil && len(d.stack) > 0 {
			d.stack[len(d.stack)-1].setbacks++
		}
		d.begun, d.usedBefore = d.session, len(d.used)
	}
	var all, unused []move
	for _, own := range d.withBack(s) {
		moves := d.usable(d.movesOf(s, own))
		all = append(all, moves...)
		if len(moves) > 0 && own.verb != "back" && !d.used[useName(s, own)] {
			unused = append(unused, moves[0])
		}
	}
	if len(unused) > 0 {
		// A form is filled in before its buttons are pressed.
		fields := slices.DeleteFunc(slices.Clone(unused), func(m move) bool { return m.verb != "fill" })
		if len(fields) > 1 {
			fields[0].variant = fitting
		}
		if len(fields) > 0 {
			return fields[0], true
		}
		return pick(d.numbers, unused), true
	}
	here.setbacks = mostSetbacks // What it has left is covered, or cannot be used.
	if d.isDone() {
		return move{}, false
	}
	return d.retreat(here, all)
}

// retreat heads for the newest place with an unused control: by known ways, by Back, or from the start.
func (d *depthFirst) retreat(here *place, moves []move) (move, bool) {
	for _, goal := range slices.Backward(d.stack) {
		first, length := route(here, func(there *place) bool { return there == goal })
		if index := slices.IndexFunc(moves, func(m move) bool { return m.name() == first }); length > 0 && index >= 0 {
			return moves[index], true
		}
	}
	if index := slices.IndexFunc(moves, func(m move) bool { return m.verb == "back" }); index >= 0 && !here.triedBack && here != d.start {
		here.triedBack = true
		return moves[index], true
	}
	d.stack[len(d.stack)-1].setbacks++
	return move{}, false
}

// route returns the first move of a shortest known way to another place that is a goal, and the way's length, which is 0 if there is none.
func route(from *place, isGoal func(*place) bool) (first string, length int) {
	firsts, lengths := map[*place]string{from: ""}, map[*place]int{}
	for queue := []*place{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].ways {
			if _, met := firsts[next.to]; met {
				continue
			}
			firsts[next.to], lengths[next.to] = cmp.Or(firsts[queue[0]], next.move), lengths[queue[0]]+1
			queue = append(queue, next.to)
			if isGoal(next.to) {
				return firsts[next.to], lengths[next.to]
			}
		}
	}
	return "", 0
}

func (d *depthFirst) learn(made outcome) {
	from, to := d.placeOf(made.before), d.placeOf(made.after)
	d.used[useName(made.before, made.control)] = true
	if index := slices.IndexFunc(from.ways, func(known way) bool { return known.move == made.name() }); index >= 0 {
		if from.ways[index].to == to {
			return
		}
		// A way that leads now here and now there could be followed for ever.
		for _, goal := range d.stack[max(len(d.stack)-1, 0):] {
			goal.setbacks++
		}
		from.ways = slices.Delete(from.ways, index, index+1)
	}
	from.ways = append(from.ways, way{made.name(), to})
}
