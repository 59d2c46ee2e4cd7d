package gen

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// route is a state, and the shortest known way to it.
type route struct {
	state  *spec.State
	event  spec.Event
	parent *route
	length int
}

func (r *route) events() []spec.Event {
	var events []spec.Event
	for ; r.parent != nil; r = r.parent {
		events = append(events, r.event)
	}
	slices.Reverse(events)
	return events
}

// search is a breadth-first walk through the model's distinct states.
type search struct {
	*chooser
	// depth bounds a route's length, steps the events tried in all, and width the candidates for one action.
	depth, steps, width int
	// onState sees each state with its possible events; onStep, each event with where it leads or why it fails.
	// Either ends the search by returning true, and may be nil.
	onState func(at *route, possible []spec.Event, err error) bool
	onStep  func(to *route, step *spec.Step, err error) bool
}

// run reports whether it saw every state there is within its width.
func (s search) run(start *spec.State) (complete bool) {
	seen := map[uint64]bool{start.Hash(): start.Tree() == nil}
	complete = true
	for queue := []*route{{state: start}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.length >= s.depth || s.steps <= 0 {
			return false
		}
		var possible []spec.Event
		var failure error
		for _, action := range s.actions {
			events, err := s.possible(at.state, action, s.width)
			possible = append(possible, events...)
			if err != nil {
				failure, complete = err, false
			}
		}
		if s.onState != nil && s.onState(at, possible, failure) {
			return false
		}
		for _, event := range possible {
			s.steps--
			step, next, err := follow(at.state, event)
			to := &route{state: next, event: event, parent: at, length: at.length + 1}
			if s.onStep != nil && s.onStep(to, step, err) {
				return false
			}
			if err != nil {
				complete = false
			} else if hash := next.Hash(); !seen[hash] {
				seen[hash], queue = true, append(queue, to)
			}
		}
	}
	return complete
}
