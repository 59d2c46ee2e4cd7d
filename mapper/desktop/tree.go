package desktop

import (
	"cmp"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// build turns the objects into a new tree.
func (s *session) build() {
	s.places = map[int64]*object{}
	root := &snapshot.Node{Role: "application", Tag: "application", States: snapshot.Visible, Bounds: rectangle(s.display.area)}
	s.tree = &snapshot.Tree{Root: root}
	for _, top := range s.locate() {
		// A tooltip comes with time wherever the pointer rests, so it counts only when it was asked for.
		if s.hovering || top.role != roleToolTip && !top.window.tooltip {
			root.Children = append(root.Children, s.nodes(top, false)...)
		}
		if !top.window.popup && top.name != "" {
			s.tree.Title = top.name
		}
	}
}

// nodes returns the object's node, and after it any that ARIA has beside it and the toolkit inside it.
func (s *session) nodes(o *object, disabled bool) []*snapshot.Node {
	node := &snapshot.Node{Role: o.commonRole(), Tag: o.tag(), Handle: o.handle}
	if !o.visible || o.buried {
		return []*snapshot.Node{node}
	}
	s.places[o.handle] = o
	disabled = disabled || !o.is(stateSensitive) && !o.is(stateEnabled) && node.IsControl() || o.disablesChildren()
	node.States, node.Bounds, node.Attributes = o.commonStates(disabled), rectangle(o.box), o.commonAttributes()
	node.Name, node.Value = s.nameOf(o), o.value()
	if o.isField() {
		return []*snapshot.Node{node}
	}
	var inner, dropped []*snapshot.Node
	for _, child := range o.children {
		if child.window != o.window && node.IsControl() && o.holderRole() == "" {
			// What a control drops down is no part of its text.
			dropped = append(dropped, s.nodes(child, disabled)...)
		} else {
			inner = append(inner, s.nodes(child, disabled)...)
		}
	}
	if slices.ContainsFunc(dropped, func(list *snapshot.Node) bool { return list.States.Has(snapshot.Visible) }) {
		node.States |= snapshot.Expanded
	}
	showing := slices.ContainsFunc(o.children, func(child *object) bool { return child.visible })
	if holder := o.holderRole(); holder != "" {
		node.Children = run(node.Name)
		if !showing {
			return []*snapshot.Node{node}
		}
		beside := &snapshot.Node{Role: holder, Name: node.Name, Tag: holder, States: snapshot.Visible, Children: inner}
		var box image.Rectangle
		for _, child := range o.children {
			box = box.Union(child.box)
		}
		beside.Bounds = rectangle(box)
		if holder == "menu" {
			node.States |= snapshot.Expanded
		}
		return []*snapshot.Node{node, beside}
	}
	node.Children = inner
	if text := o.caption(node); !showing || node.Text() == "" && (o.role == roleComboBox || o.text != "") {
		node.Children = append(run(text), inner...)
	} else {
		node.Name = nameFromContent(node)
	}
	if node.Name == "" && (node.IsControl() || node.Role == "img") {
		node.Name = snapshot.Collapse(o.description)
	}
	return append([]*snapshot.Node{node}, dropped...)
}

// holderRole is the role of what a menu's title or a tab opens, where the toolkit has no object for that.
func (o *object) holderRole() string {
	switch {
	case o.opensMenu():
		return "menu"
	case o.role == rolePageTab && !o.app.isGTK("4."):
		return "tabpanel"
	}
	return ""
}

func (o *object) disablesChildren() bool {
	return strings.EqualFold(o.app.toolkit, "gtk") && !o.is(stateSensitive) && !o.is(stateEnabled)
}

func run(text string) []*snapshot.Node {
	if text == "" {
		return nil
	}
	return []*snapshot.Node{{Role: snapshot.RoleText, Value: text, States: snapshot.Visible}}
}

// caption is the text that an object draws itself.
func (o *object) caption(node *snapshot.Node) string {
	switch {
	case o.role == roleComboBox:
		return node.Value
	case o.offers("Text"):
		return strings.ReplaceAll(o.text, "\ufffc", "") // That character stands for a child.
	case o.role == roleLabel || namedByContent(node.Role):
		return o.name
	}
	return ""
}

func namedByContent(role string) bool {
	switch role {
	case "button", "cell", "checkbox", "columnheader", "heading", "link", "menuitem", "menuitemcheckbox", "menuitemradio",
		"option", "radio", "rowheader", "switch", "tab", "tooltip", "treeitem":
		return true
	}
	return false
}

// nameFromContent names a widget after the labels inside it. GTK 4 can give such a label twice, as in "7 7", and calls every tab "Tab".
func nameFromContent(node *snapshot.Node) string {
	if !namedByContent(node.Role) {
		return node.Name
	}
	if text := node.Text(); node.Name == "" || node.Name == text+" "+text || node.Role == "tab" && node.Name == "Tab" {
		return text
	}
	return node.Name
}

func (s *session) nameOf(o *object) string {
	name := o.name
	if o.role == roleLabel && (name == o.text || !o.offers("Text")) || o.role == roleComboBox && name == o.choice {
		name = ""
	}
	for _, related := range o.relations {
		if related.Kind != relationLabelledBy || name != "" {
			continue
		}
		for _, target := range related.Targets {
			if label := s.objects[target]; label != nil {
				name += " " + cmp.Or(label.text, label.name)
			}
		}
	}
	name = strings.TrimSpace(name)
	if o.isField() {
		name = cmp.Or(name, o.attributes["placeholder-text"], o.description)
	}
	return snapshot.Collapse(name)
}

var (
	toolkitClass = regexp.MustCompile(`^(Gtk|Adw)[A-Z]\w+$`)
	programClass = regexp.MustCompile(`^([A-Z][a-z0-9]+){2,}$`)
)

func (o *object) isNamedByClass() bool {
	return o.role != roleLabel && toolkitClass.MatchString(o.name) || o.tag() == "filler" && programClass.MatchString(o.name)
}

func (o *object) value() string {
	switch {
	case o.isField() && o.offers("Text"):
		return o.text
	case o.role == roleComboBox:
		for _, child := range o.children {
			if child.isField() && child.visible {
				return child.text
			}
		}
		if label := o.search(func(part *object) bool { return part.role == roleLabel && part.window == o.window }); label != nil {
			return cmp.Or(o.choice, label.text)
		}
		return cmp.Or(o.choice, o.text)
	case o.offers("Value"):
		return strconv.FormatFloat(o.number, 'f', -1, 64)
	}
	return ""
}

func (o *object) commonStates(disabled bool) snapshot.States {
	states := snapshot.Visible
	add := func(state snapshot.States, holds bool) {
		if holds {
			states |= state
		}
	}
	add(snapshot.Disabled, disabled)
	add(snapshot.Focused, o.hasFocus())
	add(snapshot.Checked, o.isChecked())
	add(snapshot.Selected, o.is(stateSelected))
	add(snapshot.Expanded, o.is(stateExpanded))
	add(snapshot.Modal, o.is(stateModal))
	add(snapshot.Field, o.isField())
	return states
}

// hasFocus counts the parts of a field as the field.
func (o *object) hasFocus() bool {
	return o.is(stateFocused) || o.isField() && slices.ContainsFunc(o.children, (*object).hasFocus)
}

func (o *object) isChecked() bool {
	return o.is(stateChecked) || o.mayToggle() && o.is(statePressed)
}

// mayToggle includes every button of GTK 4, whose early versions give a toggle button no role of its own.
func (o *object) mayToggle() bool {
	return o.role == roleToggleButton || o.role == rolePushButton && o.app.isGTK("4.")
}

func (o *object) commonAttributes() []snapshot.Attribute {
	all := map[string]string{"id": o.id, "description": o.description}
	for name, value := range o.attributes {
		all[name] = cmp.Or(all[name], value)
	}
	delete(all, "toolkit")
	if o.isField() && !o.isEditable() {
		all["readonly"] = "true"
	}
	var attributes []snapshot.Attribute
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] != "" {
			attributes = append(attributes, snapshot.Attribute{Name: name, Value: all[name]})
		}
	}
	return attributes
}

func (o *object) isEditable() bool {
	return o.role == roleTerminal || o.is(stateEditable) && !o.is(stateReadOnly)
}

func rectangle(box image.Rectangle) snapshot.Rectangle {
	return snapshot.Rectangle{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()}
}
