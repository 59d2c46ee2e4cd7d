package gen

import (
	"image"
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// Shunned are widgets of one tree that no raw event may touch.
type Shunned []snapshot.Widget

// closest returns the widget, or the nearest around it, that has one of the tags or roles.
func closest(widget snapshot.Widget, kinds ...string) (snapshot.Widget, bool) {
	for found := true; found; widget, found = widget.Parent() {
		if slices.Contains(kinds, widget.Tag) || slices.Contains(kinds, widget.Role) {
			return widget, true
		}
	}
	return widget, false
}

// Labels reports whether a widget is, or lies in, the label of a control.
func Labels(widget, control snapshot.Widget) bool {
	label, found := closest(widget, "label")
	if found && locate.Attribute(label.Node, "for") != "" {
		return locate.Attribute(label.Node, "for") == locate.Attribute(control.Node, "id")
	}
	return found && label.Contains(control)
}

// FormOf returns the form or the dialog around a widget, in which Enter may press a button.
func FormOf(widget snapshot.Widget) (snapshot.Widget, bool) {
	return closest(widget, "form", "dialog", "alertdialog")
}

// Cover reports whether a press on the widget itself goes to one of them.
func (s Shunned) Cover(widget snapshot.Widget) bool {
	return slices.ContainsFunc(s, func(shunned snapshot.Widget) bool {
		return shunned.Contains(widget) || Labels(widget, shunned) || shunned.Tag == "label" && Labels(shunned, widget)
	})
}

// Near reports whether using the widget might touch one of them, which may also lie in it.
func (s Shunned) Near(widget snapshot.Widget) bool {
	return s.Cover(widget) || slices.ContainsFunc(s, widget.Contains)
}

// At reports whether a press at a point might go to one of them. The tree must have bounds.
func (s Shunned) At(tree *snapshot.Tree, point image.Point) bool {
	return len(s) > 0 && slices.ContainsFunc(tree.Widgets(), func(widget snapshot.Widget) bool { return widget.Bounds.Holds(point.X, point.Y) && s.Cover(widget) })
}

// TakeEnter reports whether Enter in a widget might press one of them.
func (s Shunned) TakeEnter(widget snapshot.Widget) bool {
	form, inForm := FormOf(widget)
	name := locate.Attribute(widget.Node, "form")
	if name == "" && inForm {
		name = locate.Attribute(form.Node, "id")
	}
	return slices.ContainsFunc(s, func(shunned snapshot.Widget) bool {
		own, isInForm := FormOf(shunned)
		isOfName := name != "" && (locate.Attribute(shunned.Node, "form") == name || isInForm && locate.Attribute(own.Node, "id") == name)
		return shunned.Role != "link" && (inForm && form.Contains(shunned) || isOfName)
	})
}
