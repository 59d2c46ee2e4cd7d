package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// Race is events that are made while a request of an earlier one is held. No snapshot is judged until all are at rest.
type Race struct {
	from *State
	runs []run
	// views are the snapshots on the way.
	views []*view
	aimed []listing
	// state follows all the runs with no device. It is nil where the model alone cannot.
	state *State
}

// mostRuns bounds a race, and so the orders that are tried.
const mostRuns = 4

type run struct {
	step   *Step
	inputs []Input
	// isOptional says that it may count as not done.
	isOptional bool
}

// NewRace begins one with a step of a state that was verified.
func NewRace(step *Step, inputs []Input) *Race {
	r := &Race{from: step.from, views: []*view{step.from.view}}
	r.Add(step, inputs)
	return r
}

// State returns the model after the events so far, or nil if only the app could tell.
func (r *Race) State() *State { return r.state }

// Len counts the events.
func (r *Race) Len() int { return len(r.runs) }

// Add takes in a step that Admit or Again gave.
func (r *Race) Add(step *Step, inputs []Input) {
	r.runs, r.state = append(r.runs, run{step: step, inputs: inputs}), step.known()
}

// MayBeUndone lets the last step count as not done.
func (r *Race) MayBeUndone() { r.runs[len(r.runs)-1].isOptional = true }

// known is Predict, or nil where that leaves a variable or the screen unknown.
func (s *Step) known() *State {
	if next, err := s.Predict(); err == nil && !next.hasUnknowns() {
		return next
	}
	return nil
}

func (r run) sharesApp(inputs []Input) bool {
	spec := r.step.from.model.spec
	return slices.ContainsFunc(r.inputs, func(own Input) bool {
		return slices.ContainsFunc(inputs, func(other Input) bool { return spec.AppOf(own.App) == spec.AppOf(other.App) })
	})
}

// Admit returns the step and the inputs of an event that can be made now, on an app that shows the tree. The step is nil if the event must
// wait: because the model cannot tell what it does, or because it might mean another thing once the requests are answered.
func (r *Race) Admit(event Event, tree *snapshot.Tree) (*Step, []Input) {
	step, inputs := r.next(event)
	if step == nil {
		return nil, nil
	}
	isShared := func(earlier run) bool { return earlier.sharesApp(inputs) }
	if slices.ContainsFunc(r.runs, isShared) {
		pending := r.pending(tree)
		if slices.ContainsFunc(pending, func(check Check) bool { return check.Kind == KindScreen || check.Kind == KindValue }) ||
			!r.picksSameItems(inputs, pending, tree) || pending != nil && r.restsOn(pending, step, inputs) {
			return nil, nil
		}
	} else if _, alone := r.from.Blind().foreseen(event); fmt.Sprint(alone) != fmt.Sprint(inputs) {
		return nil, nil
	}
	r.views = append(r.views, r.from.model.view(tree))
	return step, inputs
}

func (r *Race) next(event Event) (*Step, []Input) {
	if r.state == nil || len(r.runs) == mostRuns || event.Kind != ActionEvent {
		return nil, nil
	}
	return r.state.foreseen(event)
}

// foreseen returns an event's step and inputs if the state, which has no snapshot, knows all about them.
func (s *State) foreseen(event Event) (*Step, []Input) {
	step := s.follow(event)
	if step == nil || s.Guesses(event) || step.known() == nil {
		return nil, nil
	}
	inputs, err := s.Inputs(event)
	if err != nil || slices.ContainsFunc(inputs, func(input Input) bool {
		return input.late != nil || strings.HasSuffix(input.written, " ?") || slices.ContainsFunc(input.Targets, func(target Target) bool { return target.subject == nil })
	}) {
		return nil, nil
	}
	return step, inputs
}

// Again returns the step of the last event made once more, or nil if the model does not allow that.
func (r *Race) Again() *Step {
	step, _ := r.next(r.runs[len(r.runs)-1].step.Event)
	return step
}

// compared returns what the events so far, in the order they were made, hold a snapshot to. It leaves out their check lines.
func (r *Race) compared(tree *snapshot.Tree) seen {
	last := *r.follow(r.runs).step
	action := *last.Action
	action.checks, last.Action = nil, &action
	result, _ := course{step: &last}.see(tree) // The error comes again when the race is judged.
	return result
}

// pending returns what the app does not show yet.
func (r *Race) pending(tree *snapshot.Tree) []Check {
	if failed := r.compared(tree).failed(); len(failed) > 0 {
		return failed
	}
	return nil
}

// IsShown reports whether the app already shows all that the events lead to.
func (r *Race) IsShown(tree *snapshot.Tree) bool { return r.pending(tree) == nil }

// ShowsSame reports whether two snapshots agree in all that the spec compares after the events.
func (r *Race) ShowsSame(one, other *snapshot.Tree) bool {
	return slices.EqualFunc(r.compared(one).checks, r.compared(other).checks, func(a, b Check) bool { return a.What == b.What && Equal(a.Actual, b.Actual) })
}

// restsOn reports whether a step would differ if what the app does not show yet were as before the race. What it sets itself does not count.
func (r *Race) restsOn(pending []Check, step *Step, inputs []Input) bool {
	stale := r.state.Blind()
	stale.variables, stale.predictions = slices.Clone(stale.variables), slices.Clone(stale.predictions)
	for index, declared := range r.from.model.spec.variables {
		if !slices.ContainsFunc(step.assigned, func(assigned assignment) bool { return assigned.rule.variable == declared }) {
			stale.variables[index] = r.from.variables[index]
		}
	}
	for index, predicted := range stale.predictions {
		isPending := slices.ContainsFunc(pending, func(check Check) bool { return check.What == predicted.String() })
		if old := r.from.prediction(predicted.property); isPending && old != nil && step.assignment(predicted.property) == nil {
			stale.predictions[index] = *old
		}
	}
	other, otherInputs := stale.foreseen(step.Event)
	return other == nil || fmt.Sprint(otherInputs) != fmt.Sprint(inputs) ||
		!slices.EqualFunc(other.Assignments(), step.Assignments(), func(a, b Assignment) bool { return a.What == b.What && Equal(a.Value, b.Value) })
}

// listing is the texts of a list that the model does not follow.
type listing struct {
	model *Model
	list  property
	texts any
}

func (l listing) hasChanged(tree *snapshot.Tree) bool {
	texts, _, err := l.model.view(tree).read(l.list)
	return err != nil || !Equal(texts, l.texts)
}

// picksSameItems reports whether each item that the inputs pick by its place will still be in that place. It notes the lists of which the model cannot tell.
func (r *Race) picksSameItems(inputs []Input, pending []Check, tree *snapshot.Tree) bool {
	model := r.from.model
	for _, input := range inputs {
		for _, target := range input.Targets {
			for item := target.subject; item != nil; item = item.parent {
				if !item.picked {
					continue
				}
				isOfList := func(subject string) bool { return strings.HasPrefix(subject, item.widget.path+".") }
				if slices.ContainsFunc(pending, func(check Check) bool { return isOfList(check.Subject) && !keepsItem(check, item.index) }) {
					return false
				}
				if !slices.ContainsFunc(model.spec.columns, func(column property) bool { return isOfList(column.String()) }) {
					list := property{item.widget.refer(item.parent, item.arguments), propertyName{name: "text"}}
					texts, _, _ := model.view(tree).read(list)
					r.aimed = append(r.aimed, listing{model, list, texts})
				}
			}
		}
	}
	return true
}

// keepsItem reports whether a column that is not yet as expected only changes elsewhere, or grows at its end.
func keepsItem(check Check, index int) bool {
	expected, _ := check.Expected.([]any)
	actual, _ := check.Actual.([]any)
	if index < 0 || index >= len(actual) || len(actual) > len(expected) {
		return false
	}
	return len(actual) == len(expected) && Equal(actual[index], expected[index]) || Equal(actual, expected[:len(actual)])
}

// Outlook returns what the app may show at rest: the events one after the other, in any order that keeps the order of each app's own.
func (r *Race) Outlook() *Outlook {
	o := &Outlook{aimed: r.aimed}
	var choose func(order, left []run, typed []Target)
	choose = func(order, left []run, typed []Target) {
		if len(left) == 0 {
			followed := r.follow(order)
			followed.typed, o.hasGap = typed, o.hasGap || followed.step == nil
			if followed.step != nil {
				o.courses = append(o.courses, followed)
			}
		}
		for index, next := range left {
			if slices.ContainsFunc(left[:index], func(earlier run) bool { return earlier.sharesApp(next.inputs) }) {
				continue
			}
			rest := slices.Delete(slices.Clone(left), index, index+1)
			choose(append(slices.Clip(order), next), rest, typed)
			if next.isOptional {
				choose(order, rest, slices.Concat(typed, next.step.typedIn(next.inputs)))
			}
		}
	}
	choose(nil, r.runs, nil)
	return o
}

// follow returns the course of runs in some order. It has no step if the model cannot follow them.
func (r *Race) follow(order []run) course {
	var steps []*Step
	state, isAsMade := r.from.Blind(), true
	for index, own := range order {
		step := own.step
		if isAsMade = isAsMade && step == r.runs[index].step; !isAsMade && state != nil {
			step = state.follow(own.step.Event)
		}
		if step == nil || !isAsMade && state == nil {
			return course{}
		}
		steps, state = append(steps, step), step.known()
	}
	last := *steps[len(steps)-1]
	if len(r.runs) > 1 {
		last.overlap = &interim{earlier: steps[:len(steps)-1], views: r.views}
	}
	return course{step: &last}
}

// interim stands in for the snapshot before a step, where none was verified.
type interim struct {
	// earlier are the steps since the first of the views.
	earlier []*Step
	views   []*view
}

// givesWay is that of a Step. With no snapshot between the events, a widget may have gone and come again unseen.
func (o *interim) givesWay(last *Step, next *State, p property) bool {
	if p.name == visibility {
		return false
	}
	if !next.view.shows(p.subject) || last.Action.moves != nil {
		return true
	}
	for _, step := range slices.Backward(o.earlier) {
		if step.assignment(p) != nil {
			return false
		}
		if step.Action.moves != nil {
			return true
		}
	}
	return slices.ContainsFunc(o.views, func(earlier *view) bool { return !earlier.shows(p.subject) })
}

// excuses reports whether a failed check line is about a notice, which the last answer to arrive rightly decides.
func (o *interim) excuses(check Check) bool {
	return o != nil && check.Kind == KindCheck && check.Widget != nil && check.Widget.Tag != "output" &&
		slices.Contains([]string{"alert", "status", "log"}, check.Widget.Role)
}
