package verifier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

const mostControls = 500

// control is what stays the same of one from snapshot to snapshot.
type control struct {
	// name is shared by the like controls of a list's rows, and by the forms of a label that counts something.
	name string
	// within is the nearest landmark or id at it or around it.
	within string
	// number counts those before it that have the same name and place, and are in no row.
	number int
}

// controls are those that were on screen, in the order they were met, and those that an event was aimed at.
type controls struct {
	met              []control
	isMet, isTouched map[control]bool
	// tree is the one that was surveyed last, and shown what its nodes stand for.
	tree  *snapshot.Tree
	shown map[*snapshot.Node]control
	// names spares naming the nodes that have not changed.
	names map[*snapshot.Node]string
}

// survey notes the controls on screen.
func (c *controls) survey(tree *snapshot.Tree) {
	earlier := c.tree
	c.tree = tree
	if tree == earlier || earlier != nil && tree.Apps == nil && holdSameControls(earlier.Root, tree.Root) {
		return
	}
	if c.isMet == nil {
		c.isMet, c.isTouched, c.shown, c.names = map[control]bool{}, map[control]bool{}, map[*snapshot.Node]control{}, map[*snapshot.Node]string{}
	}
	if len(c.names) > 20_000 {
		clear(c.names)
	}
	clear(c.shown)
	for _, app := range tree.Parts() {
		if app.Tree.Root != nil {
			c.visit(app.Tree.Root, app.Name, false, map[control]int{})
		}
	}
}

// holdSameControls reports whether two subtrees differ only in what is no control and names none, such as a text. It looks only at what they do not share.
func holdSameControls(a, b *snapshot.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return !a.IsControl() && a.Role == b.Role && landmark(a) == landmark(b) && slices.EqualFunc(a.Children, b.Children, holdSameControls)
}

func (c *controls) visit(node *snapshot.Node, within string, inRow bool, alike map[control]int) {
	// Past so many, the list is cut short anyway, and a large page would pay for it at every step.
	if len(c.shown) >= 2*mostControls {
		return
	}
	if !inRow {
		within = cmp.Or(landmark(node), within)
	}
	inRow = inRow || node.IsRow()
	if node.IsControl() {
		c.note(node, control{name: c.nameOf(node), within: within}, inRow, alike)
	}
	for index, child := range node.Children {
		if child.Role != snapshot.RoleText {
			c.visit(child, within, inRow || isRepeated(node.Children, index), alike)
		}
	}
}

func (c *controls) note(node *snapshot.Node, own control, inRow bool, alike map[control]int) {
	if !inRow {
		// Hidden ones count too, so that none takes another's number by hiding it.
		alike[own]++
		own.number = alike[own] - 1
	}
	c.shown[node] = own
	if node.States.Has(snapshot.Visible) && !c.isMet[own] && len(c.met) < mostControls {
		c.isMet[own], c.met = true, append(c.met, own)
	}
}

// isRepeated reports whether a container is one of rows that have no role: a neighbour has its tag and its class, and neither is a landmark.
func isRepeated(siblings []*snapshot.Node, index int) bool {
	own := siblings[index]
	class, _ := own.Attribute("class")
	if class == "" || own.IsControl() || landmark(own) != "" {
		return false
	}
	return slices.ContainsFunc(siblings[max(index-2, 0):min(index+3, len(siblings))], func(other *snapshot.Node) bool {
		theirs, _ := other.Attribute("class")
		return other != own && other.Tag == own.Tag && theirs == class
	})
}

// landmark names a node that tells the controls in it from others, or returns "".
func landmark(node *snapshot.Node) string {
	if id := steadyID(node); id != "" {
		return "#" + id
	}
	if node.Name != "" && slices.Contains([]string{"dialog", "alertdialog", "form", "region", "group", "navigation", "tabpanel"}, node.Role) && !hasDigit(node.Name) {
		return node.String()
	}
	return ""
}

// steadyID leaves out an id that numbers a row or that a framework made up.
func steadyID(node *snapshot.Node) string {
	if id, _ := node.Attribute("id"); !hasDigit(id) {
		return id
	}
	return ""
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func (c *controls) nameOf(node *snapshot.Node) string {
	if c.names[node] != "" {
		return c.names[node]
	}
	name := node.String()
	if id := steadyID(node); id != "" && hasDigit(node.Name) {
		name = node.Role + " #" + id
	} else if node.Name == "" && node.Role != node.Tag {
		name = node.Role + " " + name
	}
	c.names[node] = name
	return name
}

// touch notes the controls of a tree that an input was aimed at, lies in, or holds as a label does.
func (c *controls) touch(tree *snapshot.Tree, widgets []snapshot.Widget) {
	c.survey(tree)
	mark := func(node *snapshot.Node) bool {
		own, isControl := c.shown[node]
		if c.isMet[own] {
			c.isTouched[own] = true
		}
		return isControl
	}
	for _, widget := range widgets {
		for outer, found := widget, true; found && !mark(outer.Node); {
			outer, found = outer.Parent()
		}
		for _, child := range widget.Children {
			if widget.Tag == "label" {
				mark(child)
			}
		}
	}
}

// report lists the controls, with where each is if its name does not tell it from the others.
func (c *controls) report(result *Result, masker spec.Masker) {
	named := map[string]int{}
	for _, own := range c.met {
		named[own.name]++
	}
	for _, own := range c.met {
		label := own.name
		if named[own.name] > 1 && own.within != "" {
			label += " at " + own.within
		}
		if own.number > 0 {
			label += fmt.Sprintf(" (number %d)", own.number+1)
		}
		if c.isTouched[own] {
			result.Touched = append(result.Touched, masker.Text(label))
		} else {
			result.Untouched = append(result.Untouched, masker.Text(label))
		}
	}
}
