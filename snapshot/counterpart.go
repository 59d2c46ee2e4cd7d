package snapshot

import (
	"slices"
	"strings"
)

// counterpart returns the element of another tree of the same app that stands for the widget, visible or not.
// It is the same element if that has lasted, and otherwise the one with its id, or the one in its place on the same page.
func (t *Tree) counterpart(widget Widget) (Widget, bool) {
	id, _ := widget.Attribute("id")
	var sameID []Widget
	for position, entry := range t.index() {
		if !isBuiltLike(entry.node, widget.Node) {
			continue
		}
		if widget.Handle != 0 && entry.node.Handle == widget.Handle {
			return t.widget(int32(position)), true
		}
		if id != "" {
			sameID = append(sameID, t.widget(int32(position)))
		}
	}
	if len(sameID) == 1 {
		return sameID[0], true
	}
	if t.Root == nil || widget.tree == nil || pageOf(t.URL) != pageOf(widget.tree.URL) {
		return Widget{}, false
	}
	return t.inPlaceOf(widget)
}

func pageOf(address string) string { return address[:strings.IndexAny(address+"?", "?#")] }

func isBuiltLike(a, b *Node) bool {
	if a.Role != b.Role || a.Tag != b.Tag {
		return false
	}
	left, _ := a.Attribute("id")
	right, _ := b.Attribute("id")
	return left == right
}

// inPlaceOf follows the widget's way down from the root. It gives up where the like siblings are not as many, since one could then be taken for another.
func (t *Tree) inPlaceOf(widget Widget) (Widget, bool) {
	parent, hasParent := widget.Parent()
	if !hasParent {
		return t.widget(0), true
	}
	there, found := t.inPlaceOf(parent)
	if !found {
		return Widget{}, false
	}
	theirs, own := there.childrenLike(widget.Node), parent.childrenLike(widget.Node)
	if len(theirs) != len(own) {
		return Widget{}, false
	}
	return theirs[slices.Index(own, widget)], true
}

func (w Widget) childrenLike(model *Node) []Widget {
	var like []Widget
	for position := w.position + 1; position < w.tree.entries[w.position].end; position = w.tree.entries[position].end {
		if child := w.tree.widget(position); isBuiltLike(child.Node, model) && firstClass(child.Node) == firstClass(model) {
			like = append(like, child)
		}
	}
	return like
}

// firstClass leaves out the later classes, which tend to be states.
func firstClass(node *Node) string {
	classes, _ := node.Attribute("class")
	first, _, _ := strings.Cut(strings.TrimSpace(classes), " ")
	return first
}

// isDisplayed reports whether the widget is visible, or would be if it held anything.
func (w Widget) isDisplayed() bool {
	return w.States.Has(Visible) || w.Flat && w.Text() == "" && w.inside() == nil
}

// IsRow reports whether the node's role makes it one of a list's items.
func (n *Node) IsRow() bool {
	return slices.Contains([]string{"listitem", "row", "option", "treeitem", "article"}, n.Role)
}

// holdsRows reports whether the node's role makes it a list of items, whatever it holds now.
func (n *Node) holdsRows() bool {
	return slices.Contains([]string{"list", "listbox", "table", "rowgroup", "grid", "tree", "treegrid", "feed", "log"}, n.Role)
}

// Emptied returns the counterpart of a widget of another tree, if it is displayed and holds nothing.
func (t *Tree) Emptied(widget Widget) (Widget, bool) {
	left, found := t.counterpart(widget)
	return left, found && left.isDisplayed() && left.Text() == "" && left.inside() == nil
}

// KeepsPlaceOf reports whether the tree displays the container of some rows of another tree. A container with no list's role may also
// serve other views. It counts only on the same screen and route, and not if its other controls and headings were exchanged too.
func (t *Tree) KeepsPlaceOf(rows []Widget, isSameScreen bool) bool {
	container, found := containerOf(rows)
	if !found {
		return false
	}
	left, found := t.counterpart(container)
	if !found || !left.isDisplayed() || left.holdsRows() {
		return found && left.isDisplayed()
	}
	before, after := landmarksIn(container, rows), landmarksIn(left, nil)
	exceeds := func(some, others []string) bool {
		return slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(others, one) })
	}
	return isSameScreen && routeOf(t.URL) == routeOf(container.tree.URL) && (!exceeds(before, after) || !exceeds(after, before))
}

func routeOf(address string) string {
	_, fragment, _ := strings.Cut(address, "#")
	return pageOf(address) + "#" + fragment
}

// landmarksIn names the controls and headings beside the rows. A label may count the rows, so digits are left out.
func landmarksIn(container Widget, rows []Widget) []string {
	var names []string
	for _, widget := range container.inside() {
		if (widget.IsControl() || widget.Role == "heading") && !slices.ContainsFunc(rows, func(row Widget) bool { return row.Contains(widget) }) {
			names = append(names, widget.Role+" "+WithoutDigits(widget.Name))
		}
	}
	return names
}

func containerOf(rows []Widget) (container Widget, found bool) {
	if len(rows) == 0 {
		return Widget{}, false
	}
	// What a selector takes for a row may lie inside the row as the app has it.
	first := rows[0]
	for outer, found := first, true; found && len(rows) == 1; outer, found = outer.Parent() {
		if outer.IsRow() {
			first = outer
			break
		}
	}
	container, found = first.Parent()
	for found && !container.Contains(rows[len(rows)-1]) {
		container, found = container.Parent()
	}
	return container, found
}
