package web

import (
	"image"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/guispec/guispec/snapshot"
)

// Root returns the document as widgets. Subtrees that did not change are the same nodes as last time.
func (d *Document) Root() *snapshot.Node { return d.rootAt(image.Point{}) }

func (d *Document) rootAt(origin image.Point) *snapshot.Node {
	if d.root == nil {
		return nil
	}
	if origin != d.origin {
		d.origin = origin
		d.root.invalidateSubtree()
	}
	return d.build(d.root, false)
}

func (d *Document) build(e *element, inDisabled bool) *snapshot.Node {
	if e.node != nil {
		return e.node
	}
	if e.tag == "" {
		e.node = &snapshot.Node{Role: snapshot.RoleText, Value: e.shownText(), Look: e.look}
		if e.node.Value != e.value {
			e.node.Written = e.value
		}
		if e.flags&showsText != 0 {
			e.node.States = snapshot.Visible
		}
		return e.node
	}
	node := &snapshot.Node{Role: e.role(), Tag: e.tag, Attributes: e.attributes, Handle: int64(d.number)<<32 | int64(e.id), Look: e.look}
	node.Name, node.BareName = d.names(e, node.Role)
	node.Value, node.Before, node.After = e.widgetValue(node.Role), e.before, e.after
	node.States = d.states(e, node, inDisabled)
	node.Flat = e.flags&(hasBox|showsText) == showsText && !hasOwnSize(e)
	if len(e.box) == 4 {
		node.Bounds = snapshot.Rectangle{X: e.box[0] + d.origin.X, Y: e.box[1] + d.origin.Y, Width: e.box[2], Height: e.box[3]}
	}
	passesDisabled := inDisabled || e.attribute("aria-disabled") == "true" || e.has("disabled") && tagged("fieldset", "select", "optgroup")(e)
	if caption := e.caption(); caption != "" && e.flags&showsText != 0 {
		node.Children = append(node.Children, &snapshot.Node{Role: snapshot.RoleText, Value: caption, States: snapshot.Visible})
	}
	node.Children = slices.Grow(node.Children, len(e.children))
	for index, child := range e.children {
		// A disabled fieldset leaves the controls in its legend enabled.
		built := d.build(child, passesDisabled && (child.tag != "legend" || inDisabled))
		if child.tag != "" || !e.isLayoutSpace(index) {
			node.Children = append(node.Children, built)
		}
	}
	if e.frame != nil && e.flags&hasBox != 0 {
		if root := e.frame.rootAt(image.Pt(node.Bounds.X, node.Bounds.Y)); root != nil {
			node.Children = append(node.Children, root)
		}
	}
	if len(node.Children) == 0 {
		node.Children = nil
	}
	e.node = node
	return node
}

// hasOwnSize holds of the elements whose size does not come from their children, so that one with no area has been put away.
var hasOwnSize = tagged("input", "textarea", "select", "img", "iframe", "canvas", "video", "svg", "progress", "meter")

// shownText is a text node's characters as the style sheet draws them.
func (e *element) shownText() string {
	switch {
	case e.flags&upperCase != 0:
		return cases.Upper(language.Und).String(e.value)
	case e.flags&lowerCase != 0:
		return cases.Lower(language.Und).String(e.value)
	case e.flags&capitalized != 0:
		return cases.Title(language.Und, cases.NoLower).String(e.value)
	}
	return e.value
}

// isLayoutSpace reports whether the child at index is white space that parts no words.
func (e *element) isLayoutSpace(index int) bool {
	if child := e.children[index]; child.value != " " || child.flags&showsText == 0 {
		return child.value == " " || child.value == ""
	}
	isBlock := func(neighbour int) bool {
		if neighbour < 0 || neighbour == len(e.children) {
			return e.flags&inline == 0
		}
		return e.children[neighbour].tag != "" && e.children[neighbour].flags&inline == 0
	}
	return isBlock(index-1) || isBlock(index+1)
}

// caption is the text that the browser draws on a control with no text nodes of its own.
func (e *element) caption() string {
	switch {
	case e.tag == "select" && e.role() == "combobox":
		if option := e.find(func(option *element) bool { return option.flags&selected != 0 }); option != nil {
			return option.optionLabel()
		}
	case e.tag == "input" && slices.Contains([]string{"button", "submit", "reset"}, e.inputType()):
		if !e.has("value") {
			return map[string]string{"submit": "Submit", "reset": "Reset"}[e.inputType()]
		}
		return e.value
	}
	return ""
}

func (e *element) optionLabel() string {
	if label := e.attribute("label"); label != "" {
		return label
	}
	var text strings.Builder
	e.find(func(inner *element) bool {
		if inner.tag == "" {
			text.WriteString(inner.value)
		}
		return false
	})
	return snapshot.Collapse(text.String())
}

func (e *element) isTicked() bool {
	return e.tag == "input" && (e.inputType() == "checkbox" || e.inputType() == "radio")
}

func (e *element) widgetValue(role string) string {
	switch {
	case e.isTicked():
		return e.attribute("value")
	case e.tag == "input" && e.inputType() == "file":
		return strings.TrimPrefix(e.value, `C:\fakepath\`)
	case e.value != "" || e.tag == "input":
		return e.value
	case e.has("aria-valuenow") && slices.Contains([]string{"slider", "spinbutton", "progressbar", "meter", "scrollbar"}, role):
		return e.attribute("aria-valuenow")
	}
	return ""
}

func (d *Document) states(e *element, node *snapshot.Node, inDisabled bool) snapshot.States {
	is := func(name string) bool { return strings.EqualFold(e.attribute(name), "true") }
	isFormControl := tagged("button", "input", "select", "textarea", "option", "optgroup", "fieldset")(e)
	inOpenDetails := e.tag == "summary" && e.parent != nil && e.parent.has("open")
	if e.tag == "summary" && e.parent != nil {
		e.parent.dependOn(e)
	}
	var states snapshot.States
	set := func(state snapshot.States, holds bool) {
		if holds {
			states |= state
		}
	}
	set(snapshot.Visible, e.flags&hasBox != 0 || e.isTicked() && slices.ContainsFunc(d.labels(e), func(label *element) bool { return label.flags&hasBox != 0 }))
	set(snapshot.Disabled, is("aria-disabled") || e.has("disabled") && (isFormControl || strings.Contains(e.tag, "-")) ||
		inDisabled && (isFormControl || node.IsControl() && e.closest(func(outer *element) bool { return outer.attribute("aria-disabled") == "true" }) != nil))
	set(snapshot.Focused, e.flags&focused != 0)
	set(snapshot.Checked, e.flags&checked != 0 || !e.isTicked() && (is("aria-checked") || is("aria-pressed")))
	set(snapshot.Selected, e.flags&selected != 0 || is("aria-selected"))
	set(snapshot.Expanded, is("aria-expanded") || e.tag == "details" && e.has("open") || inOpenDetails)
	set(snapshot.Modal, e.flags&modal != 0 || is("aria-modal"))
	set(snapshot.Inline, e.flags&inline != 0 && e.tag != "select")
	set(snapshot.Field, e.tag == "textarea" || e.tag == "input" && e.inputType() != "password" &&
		slices.Contains([]string{"textbox", "searchbox", "spinbutton", "combobox"}, node.Role))
	return states
}

// dependOn notes that the dependent's node was built from e or what is inside it.
func (e *element) dependOn(dependent *element) {
	if !slices.Contains(e.dependents, dependent) {
		e.dependents = append(e.dependents, dependent)
	}
}
