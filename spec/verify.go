package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// Kind says which rule a check comes from.
type Kind string

// The kinds of check that a spec makes.
const (
	KindPre  Kind = "pre"
	KindPost Kind = "post"
	// KindUnchanged is a predicted property that the action does not mention.
	KindUnchanged Kind = "unchanged"
	KindExpect    Kind = "expect"
	KindCheck     Kind = "check"
	KindInvariant Kind = "invariant"
	// KindScreen is the current screen, whose selector must match.
	KindScreen Kind = "screen"
	// KindProperty is an interval property.
	KindProperty Kind = "property"
	// KindClaim is an equality that a Claim checks.
	KindClaim Kind = "claim"
	// KindFailure is what must hold after a request has failed.
	KindFailure Kind = "failure"
	// KindValue is an expression that fails on what the app shows, or a widget with several matches.
	KindValue Kind = "value"
)

// Check is one comparison of the app with the spec.
type Check struct {
	Kind Kind
	// What is the property, the condition, or the invariant's title.
	What             string
	Expected, Actual any
	OK               bool
	// Place is the line that made the expectation.
	Place Place
	// Subject is What without arguments and indexes, so that like failures can be told.
	Subject string
	// Readings are the values that a condition read; Trouble, why it could not be evaluated.
	Readings []Reading
	Trouble  string
	// Sources are the variables that a failed expectation follows from.
	Sources []string
	// Widget is the one to point at, if there is one.
	Widget *snapshot.Node
	// Span says of a property what was false, and over which events.
	Span string
}

// Message says in a line what the check found.
func (c Check) Message() string {
	switch {
	case c.Trouble != "":
		return c.Trouble
	case c.Kind == KindPost || c.Kind == KindUnchanged || c.Kind == KindExpect || c.Kind == KindClaim || c.Kind == KindScreen:
		if c.OK {
			return fmt.Sprintf("%s is %s", c.What, Format(c.Actual))
		}
		return fmt.Sprintf("%s is %s, expected %s%s", c.What, Format(c.Actual), Format(c.Expected), lookalike(c.Actual, c.Expected))
	}
	message := c.What
	if c.Kind == KindInvariant || c.Kind == KindProperty {
		message = quote(c.What)
	}
	if !c.OK {
		message += " does not hold"
	}
	var values []string
	for _, reading := range c.Readings {
		values = append(values, reading.What+" is "+Format(reading.Value))
	}
	if values != nil {
		message += ": " + strings.Join(values, ", ")
	}
	return message
}

// Check returns the error as a failed check.
func (e *AppError) Check() Check {
	return Check{
		Kind: KindValue, What: e.What, Subject: e.Place.String(), Expected: "a value that the spec can use", Actual: e.Message,
		Trouble: e.Message, Place: e.Place, Widget: e.Widget,
	}
}

// checkList gathers checks. It turns an *AppError into a failed one, and keeps the first other error.
type checkList struct {
	checks []Check
	err    error
}

func (l *checkList) failed(err error) bool {
	if err == nil {
		return false
	}
	if appError, isApp := errors.AsType[*AppError](err); !isApp {
		l.err = cmp.Or(l.err, err)
	} else if !slices.ContainsFunc(l.checks, func(check Check) bool { return check.Trouble == appError.Message }) {
		l.checks = append(l.checks, appError.Check())
	}
	return true
}

// Verify compares the app's snapshot after the event with what the model
// expects, and returns the state that follows. It may be called again with a
// later snapshot. An error is a *Problem.
func (s *Step) Verify(tree *snapshot.Tree) (*State, []Check, error) {
	next := s.apply()
	next.view = next.model.view(tree)
	if s.from.view != nil {
		s.from.view.isPast = true
	}
	s.foreseeScreen(next)
	var assignedChecks, list checkList
	s.Unjudged = nil
	for index := range next.predictions {
		predicted := &next.predictions[index]
		actual, widgets, err := next.view.read(predicted.property)
		assigned := s.assignment(predicted.property)
		switch {
		case list.failed(err):
		case predicted.unknown() || assigned == nil && s.givesWay(next, predicted.property):
			predicted.cell = cell{actual, true}
		case assigned == nil:
			list.checks = append(list.checks, compare(KindUnchanged, predicted.property, predicted.value, actual, widgets, s.Action.Place))
		default:
			check := compare(KindPost, predicted.property, predicted.value, actual, widgets, assigned.rule.place)
			assignedChecks.checks = append(assignedChecks.checks, check.withSources(assigned.rule))
		}
	}
	list.checks = append(assignedChecks.checks, list.checks...)
	if finished, err := s.finish(next); !list.failed(err) {
		if s.moved != nil {
			s.Unjudged = nil
		}
		if next = finished; next.visits != nil {
			// On the wrong screen all else is wrong too, and would only hide that.
			onScreen := s.checkScreen(next)
			list.checks = append([]Check{onScreen}, list.checks...)
			if !onScreen.OK && list.err == nil {
				return next, list.checks[:1], nil
			}
		}
	}
	for _, assertion := range s.Action.checks {
		if check, err := next.assert(assertion, KindCheck, s.from, s.arguments); !list.failed(err) {
			list.checks = append(list.checks, next.asComparison(assertion, check))
		}
	}
	if list.err != nil {
		return nil, nil, list.err
	}
	checks, err := next.standing(list.checks)
	return next, checks, err
}

func compare(kind Kind, p property, expected, actual any, widgets []snapshot.Widget, place Place) Check {
	check := Check{Kind: kind, What: p.String(), Expected: expected, Actual: actual, OK: Equal(expected, actual), Place: place}
	if check.OK {
		return check
	}
	check.Subject = p.subject.widget.path + "." + p.name.String()
	first := 0
	if wanted, isColumn := expected.([]any); isColumn {
		found, _ := actual.([]any)
		for first < len(wanted) && first < len(found) && first+1 < len(widgets) && Equal(wanted[first], found[first]) {
			first++
		}
	}
	check.Widget = firstNode(widgets[first:])
	return check
}

func (c Check) withSources(r *rule) Check {
	if !c.OK {
		c.Sources = r.value.variableNames()
	}
	return c
}

// expectation evaluates an expect. It does not apply while its when is false or unknown.
func (s *State) expectation(expect *rule) (target property, expected any, applies bool, err error) {
	if holds, err := s.model.condition(expect.when, s, nil, nil); err != nil || holds.value != true {
		return target, nil, false, err
	}
	if target, applies, err = s.target(expect, nil); err != nil || !applies {
		return target, nil, false, err
	}
	result, err := s.valueOf(expect, nil)
	return target, result.value, err == nil, err
}

// standing adds the checks that hold in every state: the expects, if there is a snapshot, and the invariants.
func (s *State) standing(checks []Check) ([]Check, error) {
	list := checkList{checks: checks}
	first := len(checks)
	for _, expect := range s.model.spec.expects {
		target, expected, applies, err := s.expectation(expect)
		if list.failed(err) || !applies || s.view == nil {
			continue
		}
		actual, widgets, err := s.view.read(target)
		if list.failed(err) {
			continue
		}
		check := compare(KindExpect, target, expected, actual, widgets, expect.place).withSources(expect)
		for _, earlier := range list.checks[first:] {
			if earlier.Kind == KindExpect && earlier.What == check.What && !Equal(earlier.Expected, expected) {
				return nil, expect.target.source.problem("%s is expected to be %s here, and %s at %s", check.What, Format(expected), Format(earlier.Expected), earlier.Place)
			}
		}
		list.checks = append(list.checks, check)
	}
	for _, invariant := range s.model.spec.invariants {
		if check, err := s.assert(invariant, KindInvariant, nil, nil); !list.failed(err) {
			list.checks = append(list.checks, check)
		}
	}
	return list.checks, list.err
}

// Standing evaluates the expects, and returns the invariants' checks; with a
// snapshot, the expects' too. An invariant that is unknown holds.
func (s *State) Standing() ([]Check, error) { return s.standing(nil) }

// assert evaluates a condition, and once more to record what it read if it is false.
func (s *State) assert(a *assertion, kind Kind, before *State, arguments []any) (Check, error) {
	if result, err := s.model.condition(a.condition, s, before, arguments); err == nil && result.value == true {
		return Check{Kind: kind, What: a.title, Expected: true, Actual: true, OK: true, Place: a.place()}, nil
	}
	return s.assertRecorded(a, kind, before, arguments)
}

func (a *assertion) place() Place { return a.condition.source.place() }

func (s *State) assertRecorded(a *assertion, kind Kind, before *State, arguments []any) (Check, error) {
	check := Check{Kind: kind, What: a.title, Subject: a.title, Expected: true, Place: a.place()}
	var err error
	check.Readings = s.model.recording(func() { check.OK, err = s.mayHold(a.conjuncts, before, arguments) })
	check.Actual = check.OK
	for _, reading := range check.Readings {
		if check.Widget == nil {
			check.Widget = reading.Widget
		}
	}
	check.Sources = a.condition.variableNames()
	if appError, isApp := errors.AsType[*AppError](err); isApp {
		check.Trouble, err = appError.Message, nil
	}
	return check, err
}

// mayHold evaluates conjuncts in order, and reports whether none is false.
func (s *State) mayHold(conjuncts []*expression, before *State, arguments []any) (bool, error) {
	guessing := false
	for _, conjunct := range conjuncts {
		result, err := s.model.condition(conjunct, s, before, arguments)
		// An unknown condition may be there to keep this one from failing.
		if err != nil && !guessing || result.value == false {
			return false, err
		}
		guessing = guessing || result.unknown()
	}
	return true, nil
}

// Expected returns what the model holds a property to, given as a Check's What, if it holds it to anything now.
func (s *State) Expected(what string) (any, bool) {
	for _, predicted := range s.predictions {
		if predicted.String() == what {
			return predicted.value, true
		}
	}
	for _, expect := range s.model.spec.expects {
		if target, expected, applies, _ := s.expectation(expect); applies && target.String() == what {
			return expected, true
		}
	}
	return nil, false
}
