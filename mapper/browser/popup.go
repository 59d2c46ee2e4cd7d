package browser

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

var (
	listRoles   = []string{"listbox", "menu", "tree"}
	optionRoles = []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"}
)

// popup finds in a tree the options of a widget that the page draws itself.
type popup struct {
	owner *snapshot.Node
	tree  *snapshot.Tree
	// shownBefore has the handles of what was visible before the widget was touched.
	shownBefore map[int64]bool
	// isList says that the owner is itself a list, though it has no such role.
	isList bool
}

func newPopup(tree *snapshot.Tree, owner *snapshot.Node) popup {
	p := popup{owner: owner, tree: tree, shownBefore: map[int64]bool{}}
	for _, widget := range tree.Widgets() {
		p.shownBefore[widget.Handle] = true
	}
	return p
}

func inOneDocument(one, other *snapshot.Node) bool {
	first, _ := web.SplitHandle(one)
	second, _ := web.SplitHandle(other)
	return first == second
}

// descendant returns the first node that matches, among a node and all inside it, or nil.
func descendant(node *snapshot.Node, matches func(*snapshot.Node) bool) *snapshot.Node {
	if node == nil || matches(node) {
		return node
	}
	for _, child := range node.Children {
		if found := descendant(child, matches); found != nil {
			return found
		}
	}
	return nil
}

func (p *popup) isOwner(node *snapshot.Node) bool { return node.Handle == p.owner.Handle }

// current returns the owner as the tree has it now.
func (p *popup) current() *snapshot.Node {
	if found := descendant(p.tree.Root, p.isOwner); found != nil {
		return found
	}
	return p.owner
}

func (p *popup) isOpen() bool {
	expanded, says := p.owner.Attribute("aria-expanded")
	if says && !slices.Contains(listRoles, p.owner.Role) {
		return expanded == "true"
	}
	return p.owner.States.Has(snapshot.Expanded) || len(p.declared()) > 0
}

// declared returns the visible lists that the owner is, holds or names. One with no area is for screen readers, and stands for the box around it.
func (p *popup) declared() (lists []snapshot.Widget) {
	var ids []string
	held := map[int64]bool{}
	descendant(p.current(), func(inner *snapshot.Node) bool {
		controls, _ := inner.Attribute("aria-controls")
		owns, _ := inner.Attribute("aria-owns")
		if expanded, _ := inner.Attribute("aria-expanded"); expanded != "false" {
			ids = append(ids, strings.Fields(controls+" "+owns)...)
		}
		held[inner.Handle] = slices.Contains(listRoles, inner.Role) || p.isList && p.isOwner(inner)
		return false
	})
	isList := func(node *snapshot.Node) bool {
		id, _ := node.Attribute("id")
		return held[node.Handle] || slices.Contains(ids, id) && inOneDocument(node, p.owner)
	}
	var holdsFlatList func(node *snapshot.Node) bool
	holdsFlatList = func(node *snapshot.Node) bool {
		return slices.ContainsFunc(node.Children, func(child *snapshot.Node) bool { return child.Flat && (isList(child) || holdsFlatList(child)) })
	}
	for _, widget := range p.tree.Widgets() {
		if isList(widget.Node) || holdsFlatList(widget.Node) && descendant(widget.Node, p.isOwner) == nil {
			lists = append(lists, widget)
		}
	}
	return lists
}

// lists returns the declared ones, or else the outermost of what has appeared.
func (p *popup) lists() []snapshot.Widget {
	lists := p.declared()
	if len(lists) > 0 {
		return lists
	}
	for _, widget := range p.tree.Widgets() {
		if !p.shownBefore[widget.Handle] && !slices.ContainsFunc(lists, func(list snapshot.Widget) bool { return list.Contains(widget) }) {
			lists = append(lists, widget)
		}
	}
	return lists
}

// options returns what may be the option, the likeliest first: what has its role and name, and then what merely shows its text.
func (p *popup) options(byRole *snapshot.Selector, byText rowText) (options []*snapshot.Node) {
	lists := p.lists()
	inLists := func(widget snapshot.Widget) bool {
		return slices.ContainsFunc(lists, func(list snapshot.Widget) bool { return list.Contains(widget) })
	}
	add := func(widgets []snapshot.Widget, fits func(snapshot.Widget) bool) {
		for _, widget := range slices.Backward(widgets) {
			if fits(widget) && !slices.Contains(options, widget.Node) {
				options = append(options, widget.Node)
			}
		}
	}
	always := func(snapshot.Widget) bool { return true }
	add((&snapshot.Tree{Root: p.current()}).Select(byRole), always)
	for _, list := range lists {
		add((&snapshot.Tree{Root: list.Node}).Select(byRole), always)
	}
	add(byText.in(p.tree), func(widget snapshot.Widget) bool { return inLists(widget) && isWholeRow(widget) })
	if len(options) == 0 && !slices.ContainsFunc(lists, hasOptions) {
		add(p.tree.Select(byRole), always)
	}
	return options
}

func hasOptions(list snapshot.Widget) bool {
	return descendant(list.Node, func(node *snapshot.Node) bool { return slices.Contains(optionRoles, node.Role) }) != nil
}

// filter returns the field that narrows the options, in the owner or in what it opened, or nil.
func (p *popup) filter() *snapshot.Node {
	takesText := func(node *snapshot.Node) bool {
		_, readOnly := node.Attribute("readonly")
		return node.States.Has(snapshot.Visible|snapshot.Field) && !node.States.Has(snapshot.Disabled) && !readOnly
	}
	if own := descendant(p.current(), takesText); own != nil {
		return own
	}
	return descendant(p.tree.Root, func(node *snapshot.Node) bool { return takesText(node) && !p.shownBefore[node.Handle] })
}
