// Package snapshot holds the platform-neutral widget tree, its XML form, the
// selectors that search it, and the table of verbs that widgets take.
package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Limits of a tree, live or stored.
const (
	MaxNodes = 200_000
	MaxDepth = 1_000
)

// RoleText marks a run of characters. A run is part of its parent's text and
// is not a widget: no selector matches it.
const RoleText = "text"

// States is a set of a node's yes-or-no facts.
type States uint16

// The states of a node.
const (
	Visible States = 1 << iota
	Disabled
	Focused
	Checked
	Selected
	Expanded
	// Modal marks a dialog that blocks what is outside it.
	Modal
	// Inline marks a node whose text joins its neighbours' with no space between.
	Inline
	// Field marks a text entry. Its text is its value, and no part of its parent's text.
	Field
)

// Has reports whether all the given states are set.
func (s States) Has(states States) bool { return s&states == states }

// Rectangle is a box in the device's pixels, measured from the top left of its screen or viewport.
type Rectangle struct{ X, Y, Width, Height int }

// Holds reports whether a point lies in the box.
func (r Rectangle) Holds(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// Attribute is a named fact in the platform's own terms, such as an HTML attribute.
type Attribute struct{ Name, Value string }

// Node is a widget or a run of text. It never changes once it is in a Tree, so
// successive trees share the subtrees that stayed the same.
type Node struct {
	Role string
	Name string
	// BareName is the name without what a style sheet adds to it or does to its case, or empty if that is nothing.
	BareName string
	// Written is a run's characters before a style sheet changed their case, or empty if none did. It is not stored.
	Written string
	// Before and After are the characters that a style sheet draws at its ends. They are no part of its text, and XML does not hold them.
	Before, After string
	// Value is a control's exact value, or the characters of a run.
	Value string
	// Tag is the platform's own word for the widget: an HTML tag or a class name.
	Tag        string
	Attributes []Attribute
	States     States
	Bounds     Rectangle
	Children   []*Node
	// Handle lets the device that made the node find it again. It is not stored.
	Handle int64
	// Flat says that it is not visible only because it has no area. It is not stored.
	Flat bool
	// Look is nil unless the device was asked for it.
	Look *Look
}

// Attribute returns the value of the named attribute, and whether the node has it.
func (n *Node) Attribute(name string) (string, bool) {
	for _, attribute := range n.Attributes {
		if attribute.Name == name {
			return attribute.Value, true
		}
	}
	return "", false
}

// String names the node in a few words, such as `button "Save"` or `div#veil`.
func (n *Node) String() string {
	if n.Name != "" {
		return fmt.Sprintf("%s %q", n.Role, shorten(n.Name))
	}
	label := n.Tag
	if label == "" {
		label = n.Role
	}
	if id, _ := n.Attribute("id"); id != "" {
		return label + "#" + id
	}
	if class, _ := n.Attribute("class"); strings.TrimSpace(class) != "" {
		label += "." + strings.Fields(class)[0]
	}
	if text := n.Text(); text != "" {
		return fmt.Sprintf("%s %q", label, shorten(text))
	}
	return label
}

func shorten(text string) string { return Clip(text, 60) }

// Tree is what an app showed at one moment. It must not be changed or copied
// after its first search, and may then be searched from several goroutines.
type Tree struct {
	URL   string
	Title string
	// Dialog is the message of an open native dialog.
	Dialog string
	Root   *Node
	// Apps, if any, are what several apps showed. The tree then has nothing of its own.
	Apps []App

	indexOnce, textOnce, markupOnce sync.Once
	entries                         []entry
	text                            textIndex
	markup                          markupIndex
	// decorated says that some entry has a BareName.
	decorated bool
}

// App is the tree of one of several apps.
type App struct {
	Name string
	Tree *Tree
}

// App returns the tree of the named app, which is empty if there is no such app. A tree of one app gives itself for any name.
func (t *Tree) App(name string) *Tree {
	if t.Apps == nil {
		return t
	}
	for _, app := range t.Apps {
		if app.Name == name {
			return app.Tree
		}
	}
	return &Tree{}
}

// Parts returns what each app showed. A tree of one app is its own only part, with no name.
func (t *Tree) Parts() []App {
	if t.Apps == nil {
		return []App{{Tree: t}}
	}
	return t.Apps
}

// entry is a node's place in tree order. Its descendants are the entries up to end.
type entry struct {
	node        *Node
	parent, end int32
}

func (t *Tree) index() []entry {
	t.indexOnce.Do(func() {
		if t.Root == nil {
			return
		}
		t.entries = make([]entry, 0, countNodes(t.Root))
		t.enter(t.Root, -1)
	})
	return t.entries
}

// Size counts the tree's nodes.
func (t *Tree) Size() int { return len(t.index()) }

func countNodes(node *Node) int {
	count := 1
	for _, child := range node.Children {
		count += countNodes(child)
	}
	return count
}

func (t *Tree) enter(node *Node, parent int32) {
	position := int32(len(t.entries))
	t.entries = append(t.entries, entry{node: node, parent: parent})
	t.decorated = t.decorated || node.BareName != ""
	for _, child := range node.Children {
		t.enter(child, position)
	}
	t.entries[position].end = int32(len(t.entries))
}

// Widget is a node together with its place in one tree.
type Widget struct {
	*Node
	tree     *Tree
	position int32
}

func (t *Tree) widget(position int32) Widget {
	return Widget{Node: t.entries[position].node, tree: t, position: position}
}

// Widgets returns the visible widgets in tree order.
func (t *Tree) Widgets() []Widget { return t.widgetsIn(0, int32(t.Size())) }

// inside returns the visible widgets in w, in tree order.
func (w Widget) inside() []Widget {
	return w.tree.widgetsIn(w.position+1, w.tree.entries[w.position].end)
}

func (t *Tree) widgetsIn(from, end int32) (widgets []Widget) {
	for position := from; position < end; position++ {
		if selectable(t.entries[position].node) {
			widgets = append(widgets, t.widget(position))
		}
	}
	return widgets
}

// Focus returns the innermost visible widget that has the focus.
func (t *Tree) Focus() (focused Widget, found bool) {
	for position, entry := range t.index() {
		if entry.node.States.Has(Visible | Focused) {
			focused, found = t.widget(int32(position)), true
		}
	}
	return focused, found
}

// Parent returns the widget's parent, or false for the root.
func (w Widget) Parent() (Widget, bool) {
	if w.tree == nil {
		return Widget{}, false // It is a root that was taken without its tree.
	}
	parent := w.tree.entries[w.position].parent
	if parent < 0 {
		return Widget{}, false
	}
	return w.tree.widget(parent), true
}

// Contains reports whether other, a widget of the same tree, is w or lies inside it.
func (w Widget) Contains(other Widget) bool {
	return other.position >= w.position && other.position < w.tree.entries[w.position].end
}

// Precedes reports whether w comes before other, a widget of the same tree, in tree order.
func (w Widget) Precedes(other Widget) bool { return w.position < other.position }

func selectable(node *Node) bool {
	return node.States&Visible != 0 && node.Role != RoleText
}

// InFront drops those of several widgets that lie behind a modal dialog. A single widget stays.
func InFront(widgets []Widget) []Widget {
	if len(widgets) < 2 {
		return widgets
	}
	dialog, found := widgets[0].tree.topDialog()
	if !found {
		return notShutOut(widgets)
	}
	var front []Widget
	for _, widget := range widgets {
		if dialog.Contains(widget) {
			front = append(front, widget)
		}
	}
	return front
}

// notShutOut serves a dialog that does not say that it is modal, and marks what lies behind it instead.
func notShutOut(widgets []Widget) []Widget {
	open := slices.DeleteFunc(slices.Clone(widgets), Widget.isShutOut)
	if len(open) == 0 || len(open) == len(widgets) {
		return widgets
	}
	isDialog := func(widget Widget) bool {
		return (widget.Role == "dialog" || widget.Role == "alertdialog") && !widget.isShutOut()
	}
	if !slices.ContainsFunc(widgets[0].tree.Widgets(), isDialog) {
		return widgets
	}
	return open
}

func (w Widget) isShutOut() bool {
	for outer, found := w, true; found; outer, found = outer.Parent() {
		_, inert := outer.Attribute("inert")
		hidden, _ := outer.Attribute("aria-hidden")
		if inert || hidden == "true" {
			return true
		}
	}
	return false
}

// topDialog picks the innermost modal dialog that holds the focus, or else the last one.
func (t *Tree) topDialog() (Widget, bool) {
	last, focus := int32(-1), int32(-1)
	for position, entry := range t.index() {
		if entry.node.States.Has(Visible | Modal) {
			last = int32(position)
		}
		if entry.node.States.Has(Focused) {
			focus = int32(position)
		}
	}
	for ; focus >= 0; focus = t.entries[focus].parent {
		if t.entries[focus].node.States.Has(Visible | Modal) {
			return t.widget(focus), true
		}
	}
	if last < 0 {
		return Widget{}, false
	}
	return t.widget(last), true
}
