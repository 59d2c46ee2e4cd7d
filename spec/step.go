package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// Step is an event applied to a state, before the app has answered.
type Step struct {
	Event  Event
	Action *Action
	// Branches has a bit set for each of the action's first 64 posts and moves that are known to have fired.
	Branches uint64
	// Moves are the goto, enter, leave and finish lines that fired, once the step is verified or predicted.
	Moves []Place
	// Unjudged names the predicted properties whose widgets went out of view with no line to explain it, once the step is verified.
	Unjudged []string

	from      *State
	arguments []any
	assigned  []assignment
	// moved is the one of those lines that changed the screen.
	moved *move
	// overlap is set where the state before it was never verified.
	overlap *interim
}

// assignment is one post that fired.
type assignment struct {
	rule *rule
	// keys lead into the rule's variable; target is for a rule about a widget.
	keys   []any
	target property
	cell
	// doubtful says that the post's when, or its path, is unknown.
	doubtful bool
}

func (a *assignment) String() string {
	if a.rule.variable == nil {
		return a.target.String()
	}
	var text strings.Builder
	text.WriteString(a.rule.variable.name)
	for _, key := range a.keys {
		if name, isName := key.(string); isName && syntax.IsName(name) {
			text.WriteString("." + name)
		} else {
			text.WriteString("[" + Format(key) + "]")
		}
	}
	return text.String()
}

func (a *assignment) overlaps(other *assignment) bool {
	if a.doubtful || other.doubtful || a.rule.variable != other.rule.variable {
		return false
	}
	if a.rule.variable == nil {
		return a.target.same(other.target)
	}
	shared := min(len(a.keys), len(other.keys))
	return slices.EqualFunc(a.keys[:shared], other.keys[:shared], Equal)
}

// Step evaluates the posts of an event that the state allows. An error is a *Problem or an *AppError.
func (s *State) Step(event Event) (*Step, error) {
	step := &Step{Event: event, Action: s.model.spec.ActionOf(event), from: s}
	if event.Disturbance.Undone {
		return step.undone(), nil
	}
	var err error
	if step.arguments, err = s.reveal(step.Action, event.Arguments); err != nil {
		return nil, err
	}
	step.assigned = make([]assignment, 0, len(step.Action.posts))
	for index, post := range step.Action.posts {
		fires, err := s.model.condition(post.when, s, nil, step.arguments)
		if err != nil {
			return nil, err
		}
		if fires.value == false {
			continue
		}
		if !fires.unknown() {
			step.Branches |= 1 << index
		}
		if err := step.assign(post, fires.unknown()); err != nil {
			return nil, err
		}
	}
	if s.view != nil {
		step.askEarly()
	}
	return step, nil
}

func (s *Step) assign(post *rule, doubtful bool) error {
	assigned := assignment{rule: post, cell: cell{Unknown{}, true}, doubtful: doubtful}
	var err error
	if post.variable == nil {
		var known bool
		if assigned.target, known, err = s.from.target(post, s.arguments); !known {
			assigned.doubtful, assigned.target = true, property{}
		}
	} else if !doubtful {
		assigned.keys, assigned.doubtful, err = s.keys(post)
	}
	if err == nil && !assigned.doubtful && post.value != nil && !post.readsAfter {
		assigned.cell, err = s.from.valueOf(post, s.arguments)
	}
	if err != nil && !doubtful {
		return err
	}
	for index := range s.assigned {
		if earlier := &s.assigned[index]; earlier.overlaps(&assigned) {
			return post.target.source.problem("%s is set twice in %s: %s sets %s too", &assigned, s.Event, earlier.rule.place, earlier)
		}
	}
	s.assigned = append(s.assigned, assigned)
	return nil
}

// keys evaluates the path of a post to a variable, with each index counted from the front.
func (s *Step) keys(post *rule) (keys []any, doubtful bool, err error) {
	stored := s.from.variables[post.variable.index]
	if len(post.path) > 0 && stored.unknown() {
		return nil, true, nil
	}
	inside := stored.value
	for _, e := range post.path {
		key, err := s.from.model.evaluate(e, s.from, nil, s.arguments)
		if err != nil || key.unknown() {
			return nil, true, err
		}
		switch container := inside.(type) {
		case map[string]any:
			key.value = keyIn(container, toText(key.value))
			inside = container[key.value.(string)]
		case []any:
			var index int
			if index, err = position(key.value, len(container)); err == nil {
				key.value, inside = index, container[index]
			}
		default:
			err = fmt.Errorf("%s has no %s to set", Format(inside), Format(key.value))
		}
		if err != nil && (key.fromApp || stored.fromApp) {
			return nil, false, &AppError{What: e.source.oneLine(), Message: err.Error(), Place: post.place}
		} else if err != nil {
			return nil, false, e.at(leftmost(e.root)).problem("%s", err)
		}
		keys = append(keys, key.value)
	}
	return keys, false, nil
}

// target evaluates which widget a rule is about.
func (s *State) target(r *rule, arguments []any) (target property, known bool, err error) {
	if r.isStatic {
		return property{r.widget.static, r.property}, true, nil
	}
	result, err := s.model.evaluate(r.subject, s, nil, arguments)
	named, isWidget := result.value.(handle)
	if err == nil && !isWidget && !result.unknown() {
		err = r.target.source.problem("a target is one widget or a whole column")
	}
	return property{named.reference, r.property}, isWidget, err
}

// valueOf evaluates a rule's right side. A value that no widget could show is
// the spec's fault, and must not be reported as a mismatch of the app.
func (s *State) valueOf(r *rule, arguments []any) (cell, error) {
	result, err := s.model.value(r.value, s, nil, arguments)
	if err == nil && r.widget != nil && !result.fromApp && (result.value == nil || !r.holds.admits(result.value)) {
		err = r.value.source.problem("%s holds %s, and this is %s", r.target.source.oneLine(), article(r.holds), Format(result.value))
	}
	if r.widget != nil && (r.property.name == "text" || r.property.name == "name") {
		// These are read with their white space collapsed, so no app could show them otherwise.
		result.value = mapTexts(result.value, snapshot.Collapse)
	}
	return result, err
}

func store(container any, keys []any, value any) any {
	if len(keys) == 0 {
		return value
	}
	if list, isList := container.([]any); isList {
		list = slices.Clone(list)
		list[keys[0].(int)] = store(list[keys[0].(int)], keys[1:], value)
		return list
	}
	record := maps.Clone(container.(map[string]any))
	record[keys[0].(string)] = store(record[keys[0].(string)], keys[1:], value)
	return record
}

func (s *State) setVariable(assigned *assignment) {
	stored := &s.variables[assigned.rule.variable.index]
	switch {
	case len(assigned.keys) == 0 || assigned.unknown():
		*stored = assigned.cell
	case !stored.unknown():
		*stored = cell{store(stored.value, assigned.keys, assigned.value), stored.fromApp || assigned.fromApp}
	}
}

// apply makes the state after the step, but for the posts that use new().
func (s *Step) apply() *State {
	next := &State{model: s.from.model, variables: slices.Clone(s.from.variables), predictions: slices.Clone(s.from.predictions), whereabouts: s.from.whereabouts}
	for index := range s.assigned {
		switch assigned := &s.assigned[index]; {
		case assigned.rule.readsAfter:
		case assigned.rule.variable != nil:
			next.setVariable(assigned)
		case assigned.target.subject == nil:
			next.forget(func(p property) bool {
				return p.subject.widget == assigned.rule.widget && p.name == assigned.rule.property
			})
		case next.prediction(assigned.target) == nil:
			next.predictions = append(next.predictions, prediction{assigned.target, assigned.cell})
		default:
			next.prediction(assigned.target).cell = assigned.cell
		}
	}
	return next
}

func (s *State) forget(matches func(property) bool) {
	for index := range s.predictions {
		if matches(s.predictions[index].property) {
			s.predictions[index].cell = cell{Unknown{}, true}
		}
	}
}

// finish evaluates the lines that may use new(), all on the same state, and returns the state with their outcomes.
func (s *Step) finish(next *State) (*State, error) {
	if err := s.travel(next); err != nil {
		return nil, err
	}
	finished := next
	for index := range s.assigned {
		assigned := &s.assigned[index]
		if !assigned.rule.readsAfter {
			continue
		}
		if finished == next {
			finished = &State{model: next.model, variables: slices.Clone(next.variables), predictions: next.predictions, whereabouts: next.whereabouts, view: next.view}
		}
		if !assigned.doubtful {
			var err error
			if assigned.cell, err = next.model.value(assigned.rule.value, s.from, next, s.arguments); err != nil {
				return nil, err
			}
		}
		finished.setVariable(assigned)
	}
	return finished, nil
}

// Predict returns the state after the step with no device: observed and `any` values are unknown.
func (s *Step) Predict() (*State, error) {
	next := s.apply()
	if next.model.spec.predictsVisibility {
		s.foreseeScreen(next)
		next.forget(func(p property) bool {
			if p.name == visibility || s.assignment(p) != nil {
				return false
			}
			before, _ := s.from.read(property{p.subject, visibility})
			after, _ := next.read(property{p.subject, visibility})
			return after != nil && !Equal(before, after)
		})
		next.defined = nil
	}
	return s.finish(next)
}

// read returns a property's value outside any expression, or nil with an error where the state cannot tell.
func (s *State) read(p property) (any, error) {
	evaluator := &s.model.evaluator
	evaluator.state, evaluator.fuel = s, maxFuel
	return evaluator.read(p)
}

func (s *Step) assignment(p property) *assignment {
	for index := range s.assigned {
		if assigned := &s.assigned[index]; assigned.target.subject != nil && assigned.target.same(p) {
			return assigned
		}
	}
	return nil
}

// Assignment is a post that fired.
type Assignment struct {
	// What is the target, such as todos[1].done, and Root the variable or property that holds it.
	What, Root string
	// Value is Unknown for `any`.
	Value      any
	Place      Place
	IsVariable bool
}

// Assignments returns the posts that fired. After Verify, those with new() have their values.
func (s *Step) Assignments() []Assignment {
	var assignments []Assignment
	for index := range s.assigned {
		assigned := &s.assigned[index]
		if assigned.rule.variable == nil && assigned.target.subject == nil {
			continue
		}
		public := Assignment{What: assigned.String(), Value: assigned.value, Place: assigned.rule.place}
		public.Root = public.What
		if assigned.rule.variable != nil {
			public.Root, public.IsVariable = assigned.rule.variable.name, true
		}
		assignments = append(assignments, public)
	}
	return assignments
}

// Change is a widget's property before and after a step, as the model has it.
type Change struct {
	What          string
	Before, After any
}

// Changes returns the screen if the action may change it, the properties that the step assigns, and those whose expect
// gives another value in next, the state after it.
func (s *Step) Changes(next *State) []Change {
	var changes []Change
	add := func(p property, after any, always bool) {
		before, err := s.from.read(p)
		if err != nil {
			before = Unknown{}
		}
		if before, _ = normalize(before); always || !Equal(before, after) {
			changes = append(changes, Change{next.model.written(p), before, after})
		}
	}
	if before, after := s.from.screenValues(), next.screenValues(); before != nil && s.Action.moves != nil {
		changes = append(changes, Change{"screen", before[0].Value, after[0].Value})
	}
	for _, assigned := range s.assigned {
		if assigned.target.subject != nil {
			add(assigned.target, assigned.value, true)
		}
	}
	for _, expect := range next.model.spec.expects {
		if target, expected, applies, _ := next.expectation(expect); applies {
			add(target, expected, false)
		}
	}
	return changes
}
