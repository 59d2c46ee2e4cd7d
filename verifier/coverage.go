package verifier

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

type line struct {
	file   string
	number int
}

// coverage counts what the search exercised, in the spec and on the screen.
type coverage struct {
	spec *spec.Spec
	// statements finds a statement by any of its lines.
	statements map[line]*spec.Statement
	counts     map[*spec.Statement]int
	actions    map[string]bool
	// stubbed holds the numbers of the stubs that have answered.
	stubbed map[int]bool
	// unseen are the compared widgets that no snapshot has shown.
	unseen []spec.Mention
	// sought are the actions that a strategy could choose.
	sought []*spec.Action
	missed []gen.Missed
	// start is a first state, in a spec with screens.
	start *spec.State
	// offline says that no app was run, so that the lines' counts would say nothing.
	offline bool

	// unjudged are the predictions that gave way unexplained, each with its action.
	unjudged []Untested
	controls controls
}

func newCoverage(s *spec.Spec) *coverage {
	c := &coverage{
		spec: s, statements: map[line]*spec.Statement{}, counts: map[*spec.Statement]int{}, actions: map[string]bool{},
		unseen: s.Compared(), stubbed: map[int]bool{},
	}
	for _, statement := range s.Statements() {
		for number := statement.Place.Line; number <= statement.LastLine; number++ {
			c.statements[line{statement.Place.File, number}] = statement
		}
	}
	return c
}

// exercise counts a statement that is no part of a step.
func (c *coverage) exercise(place spec.Place) {
	statement := c.statements[line{place.File, place.Line}]
	c.counts[statement]++
	for _, used := range statement.Uses {
		c.counts[c.statements[line{used.File, used.Line}]]++
	}
}

func (c *coverage) observe(_ context.Context, t *turn) error {
	for _, aimed := range t.aims {
		c.controls.touch(aimed.tree, aimed.widgets)
	}
	c.count(t)
	return nil
}

func (c *coverage) count(t *turn) {
	exercised := map[*spec.Statement]bool{}
	add := func(place spec.Place) {
		if statement := c.statements[line{place.File, place.Line}]; statement != nil && !exercised[statement] {
			exercised[statement] = true
			for _, used := range statement.Uses {
				exercised[c.statements[line{used.File, used.Line}]] = true
			}
		}
	}
	if t.step != nil || t.event.Disturbance.Undone {
		c.actions[t.event.Action] = true
	}
	if t.step != nil {
		add(t.step.Action.Place)
		for _, assignment := range t.step.Assignments() {
			add(assignment.Place)
		}
		c.noteUnjudged(t.step)
		for _, move := range t.step.Moves {
			add(move)
		}
	}
	for _, check := range slices.Concat(t.guards, t.checks) {
		add(check.Place)
	}
	for _, input := range t.given {
		add(input.Place)
	}
	for statement := range exercised {
		c.counts[statement]++
	}
	if t.next == nil {
		return
	}
	if len(c.unseen) > 0 {
		unseen := t.next.Unseen()
		c.unseen = slices.DeleteFunc(c.unseen, func(widget spec.Mention) bool { return !slices.Contains(unseen, widget) })
	}
	c.controls.survey(t.next.Tree())
}

func (c *coverage) noteUnjudged(step *spec.Step) {
	for _, property := range step.Unjudged {
		// A claim gives no input, so what went during it went by itself.
		if step.Event.Kind == spec.ClaimEvent {
			return
		}
		gaveWay := Untested{Kind: kindPrediction, Name: property, Reason: "went out of view in " + step.Action.Name + ", and no post, expect or goto says that it should", Place: step.Action.Place.String()}
		if len(c.unjudged) < mostUnjudged && !slices.Contains(c.unjudged, gaveWay) {
			c.unjudged = append(c.unjudged, gaveWay)
		}
	}
}

const (
	kindPrediction = "prediction"
	mostUnjudged   = 100
)

// miss adds what one search did not get to. A feature may run several.
func (c *coverage) miss(missed []gen.Missed) {
	for _, one := range missed {
		if !slices.Contains(c.missed, one) {
			c.missed = append(c.missed, one)
		}
	}
}

// isWhole reports whether a search could choose from all the actions that are meant for one.
func (c *coverage) isWhole() bool {
	return c.sought != nil && !slices.ContainsFunc(c.spec.Actions, func(action *spec.Action) bool { return action.Weight > 0 && !slices.Contains(c.sought, action) })
}

func (c *coverage) whyNeverRan(action *spec.Action) string {
	switch {
	case c.sought == nil || slices.Contains(c.sought, action):
		return "never ran"
	case action.Weight == 0:
		return "never ran: its weight is 0"
	}
	return "never ran: --only leaves it out"
}

// counted are the statements whose exercise can be told.
var counted = []string{"widget", "list", "state", "define", "expect", "invariant", "action", "pre", "do", "post", "check", "goto", "enter", "leave", "finish", "property"}

func (c *coverage) report(result *Result, masker spec.Masker, calibrated bool) {
	result.Untested, result.Untouched, result.Touched, result.Sources = nil, nil, nil, nil
	for _, action := range c.spec.Actions {
		if !c.actions[action.Name] && !c.offline {
			result.Untested = append(result.Untested, Untested{Kind: "action", Name: action.Name, Reason: c.whyNeverRan(action), Place: action.Place.String()})
		}
	}
	for _, widget := range c.unseen {
		result.Untested = append(result.Untested, Untested{Kind: "widget", Name: widget.Name, Reason: "is compared, and no snapshot showed it", Place: widget.Place.String()})
	}
	for _, expect := range c.spec.Conditional() {
		if c.counts[c.statements[line{expect.Place.File, expect.Place.Line}]] == 0 && !c.offline {
			result.Untested = append(result.Untested, Untested{Kind: "expect", Name: masker.Text(expect.Name), Reason: "never applied: its when was never true", Place: expect.Place.String()})
		}
	}
	for number, stub := range c.spec.Stubs() {
		if !c.stubbed[number] && !c.offline {
			result.Untested = append(result.Untested, Untested{Kind: "stub", Name: masker.Text(stub.Name), Reason: "answered no request", Place: stub.Place.String()})
		}
	}
	for _, gaveWay := range c.unjudged {
		gaveWay.Name = masker.Text(gaveWay.Name)
		result.Untested = append(result.Untested, gaveWay)
	}
	for _, missed := range c.missed {
		result.Untested = append(result.Untested, Untested{Kind: missed.Kind, Name: masker.Text(missed.Name), Reason: missed.Reason})
	}
	for _, property := range result.Properties {
		if reason := map[bool]string{false: "met no interval", true: "was calibrated, and not judged"}[calibrated]; property.Verdict() == Skipped {
			result.Untested = append(result.Untested, Untested{Kind: "property", Name: strconv.Quote(property.Title), Reason: reason, Place: property.Place})
		}
	}
	if c.offline {
		return
	}
	c.controls.report(result, masker)
	if len(c.statements) == 0 {
		return
	}
	for _, file := range c.spec.Files {
		source := Source{File: file.Path}
		for index, text := range strings.Split(strings.TrimRight(file.Text, "\n"), "\n") {
			written := Line{Text: masker.Text(text)}
			if statement := c.statements[line{file.Path, index + 1}]; statement != nil && slices.Contains(counted, statement.Keyword) {
				written.Count = new(c.counts[statement])
			}
			source.Lines = append(source.Lines, written)
		}
		result.Sources = append(result.Sources, source)
	}
}
