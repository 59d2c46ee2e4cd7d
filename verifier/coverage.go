package verifier

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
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
	// unseen are the compared widgets that no snapshot has shown.
	unseen []spec.Mention
	// sought are the actions that a strategy could choose. Only those are untested if they never ran.
	sought []*spec.Action
	missed []string

	// controls are those that were on screen, in the order they were met; touched, those that an event was aimed at.
	controls []string
	touched  map[string]bool
	// surveyed holds the subtrees that were already gone through.
	surveyed map[*snapshot.Node]bool
}

func newCoverage(s *spec.Spec) *coverage {
	c := &coverage{
		spec: s, statements: map[line]*spec.Statement{}, counts: map[*spec.Statement]int{}, actions: map[string]bool{},
		unseen: s.Compared(), touched: map[string]bool{},
	}
	for _, statement := range s.Statements() {
		for number := statement.Place.Line; number <= statement.LastLine; number++ {
			c.statements[line{statement.Place.File, number}] = statement
		}
	}
	return c
}

func (c *coverage) count(r *stepRecord) {
	exercised := map[*spec.Statement]bool{}
	add := func(place spec.Place) {
		if statement := c.statements[line{place.File, place.Line}]; statement != nil && !exercised[statement] {
			exercised[statement] = true
			for _, used := range statement.Uses {
				exercised[c.statements[line{used.File, used.Line}]] = true
			}
		}
	}
	if r.step != nil {
		c.actions[r.event.Action] = true
		add(r.step.Action.Place)
		for _, assignment := range r.step.Assignments() {
			add(assignment.Place)
		}
	}
	for _, check := range slices.Concat(r.guards, r.checks) {
		add(check.Place)
	}
	for _, input := range r.inputs[:r.done] {
		add(input.Place)
	}
	for statement := range exercised {
		c.counts[statement]++
	}
	if r.next == nil {
		return
	}
	if len(c.unseen) > 0 {
		unseen := r.next.Unseen()
		c.unseen = slices.DeleteFunc(c.unseen, func(widget spec.Mention) bool { return !slices.Contains(unseen, widget) })
	}
	c.survey(r.next.Tree())
}

const mostControls = 500

// survey notes the controls on screen. It goes only into subtrees that changed since the last survey.
func (c *coverage) survey(tree *snapshot.Tree) {
	if tree == nil || tree.Root == nil || len(c.controls) >= mostControls {
		return
	}
	if len(c.surveyed) > 20_000 || c.surveyed == nil {
		c.surveyed = map[*snapshot.Node]bool{}
	}
	var visit func(node *snapshot.Node)
	visit = func(node *snapshot.Node) {
		if len(node.Children) > 1 {
			if c.surveyed[node] {
				return
			}
			c.surveyed[node] = true
		}
		if node.States.Has(snapshot.Visible) && node.IsControl() && len(c.controls) < mostControls {
			if name := controlName(node); !slices.Contains(c.controls, name) {
				c.controls = append(c.controls, name)
			}
		}
		for _, child := range node.Children {
			visit(child)
		}
	}
	visit(tree.Root)
}

// controlName is the same for the like controls of a list's rows, and for one whose label only counts something.
func controlName(node *snapshot.Node) string {
	if id, _ := node.Attribute("id"); id != "" && node.Name != "" && !strings.ContainsAny(id, "0123456789") && strings.ContainsAny(node.Name, "0123456789") {
		return node.Role + " #" + id
	}
	if node.Name == "" && node.Role != node.Tag {
		return node.Role + " " + node.String()
	}
	return node.String()
}

// touch notes the controls that an input was aimed at, lies in, or holds as a label does.
func (c *coverage) touch(widgets []snapshot.Widget) {
	for _, widget := range widgets {
		for outer, found := widget, true; found && len(c.touched) < 10*mostControls; outer, found = outer.Parent() {
			if outer.IsControl() {
				c.touched[controlName(outer.Node)] = true
				break
			}
		}
		for _, child := range widget.Children {
			if widget.Tag == "label" && child.IsControl() {
				c.touched[controlName(child)] = true
			}
		}
	}
}

// counted are the statements whose exercise can be told.
var counted = []string{"widget", "list", "state", "define", "expect", "invariant", "action", "pre", "do", "post", "check"}

func (c *coverage) report(result *Result, masker spec.Masker) {
	result.Untested, result.Untouched, result.Sources = nil, nil, nil
	for _, action := range c.spec.Actions {
		if slices.Contains(c.sought, action) && !c.actions[action.Name] {
			result.Untested = append(result.Untested, Untested{"action", action.Name, "never ran", action.Place.String()})
		}
	}
	for _, widget := range c.unseen {
		result.Untested = append(result.Untested, Untested{"widget", widget.Name, "is compared, and no snapshot showed it", widget.Place.String()})
	}
	for _, widget := range c.missed {
		result.Untested = append(result.Untested, Untested{Kind: "widget", Name: masker.Text(widget), Reason: "could not be reached"})
	}
	for _, control := range c.controls {
		if !c.touched[control] {
			result.Untouched = append(result.Untouched, masker.Text(control))
		}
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
