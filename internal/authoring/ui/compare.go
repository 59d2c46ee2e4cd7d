package ui

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// showing is what a widget shows, for an expect or a post about it.
type showing struct {
	// Claim follows the widget's name, as in `.text = "0"`.
	Claim string `json:"claim"`
	// Always says that the app showed the same at its start, so an expect may hold.
	Always bool `json:"always"`
	// After is the action that led to the snapshot, if one did.
	After string `json:"after"`
}

// showingOf returns nil for a password, and for whatever holds a secret.
func (v *view) showingOf(own entry, written string, isList bool) *showing {
	selector, err := snapshot.ParseSelector(written)
	if err != nil || locate.Attribute(own.Node, "type") == "password" {
		return nil
	}
	property, read := "text", func(widget snapshot.Widget) any { return widget.Text() }
	if slices.Contains([]string{"checkbox", "radio", "switch"}, own.Role) {
		property, read = "checked", func(widget snapshot.Widget) any { return widget.States.Has(snapshot.Checked) }
	} else if own.States.Has(snapshot.Field) || own.Role == "slider" {
		property, read = "value", func(widget snapshot.Widget) any { return widget.Value }
	}
	valueIn := func(tree *snapshot.Tree) any {
		values := []any{}
		for _, part := range tree.Parts() {
			if part.Name == own.app.Name {
				for _, widget := range part.Tree.Select(selector) {
					values = append(values, read(widget))
				}
			}
		}
		if len(values) == 1 && !isList {
			return values[0]
		}
		return values
	}
	value := valueIn(v.tree)
	if !spec.Equal(v.masker.Value(value), value) {
		return nil
	}
	result := &showing{Claim: "." + property + " = " + spec.Format(value), Always: spec.Equal(value, valueIn(v.first))}
	if len(v.events) > 0 {
		result.After, _, _ = strings.Cut(v.events[len(v.events)-1], "(")
	}
	return result
}

// unreadWidgets returns those of the spec's own file that no line uses, by themselves or through a part.
func unreadWidgets(loaded *spec.Spec) []string {
	used := map[spec.Place]bool{}
	for _, statement := range loaded.Statements() {
		for _, place := range statement.Uses {
			used[place] = true
		}
	}
	unread := []string{}
	var visit func(string, *spec.WidgetOutline) bool
	visit = func(name string, widget *spec.WidgetOutline) bool {
		isUsed := used[widget.Place]
		for _, part := range widget.Parts {
			isUsed = visit(name+"."+part.Name, part) || isUsed
		}
		if !isUsed && !widget.IsPage && widget.Place.File == loaded.Files[0].Path {
			unread = append(unread, name)
		}
		return isUsed
	}
	for _, widget := range loaded.Outline().Widgets {
		if widget.Parent == nil {
			visit(widget.Name, widget)
		}
	}
	slices.Sort(unread)
	return unread
}

// comparesAnything reports whether some line says what the app must show or do.
func comparesAnything(loaded *spec.Spec) bool {
	return len(loaded.Compared()) > 0 || slices.ContainsFunc(loaded.Statements(), func(statement *spec.Statement) bool {
		return slices.Contains([]string{"expect", "check", "invariant", "property", "screen"}, statement.Keyword)
	}) || len(loaded.Outline().Predicted) > 0
}

// actionEnds returns the last line of each action in the spec's own file.
func actionEnds(loaded *spec.Spec) map[string]int {
	ends, current := map[string]int{}, ""
	for _, statement := range loaded.Statements() {
		if statement.Place.File != loaded.Files[0].Path {
			continue
		}
		if !slices.Contains([]string{"pre", "do", "post", "check", "say", "weight", "within", "goto", "enter", "leave", "finish"}, statement.Keyword) {
			current = ""
		}
		for _, action := range loaded.Actions {
			if action.Place.File == statement.Place.File && action.Place.Line == statement.Place.Line {
				current = action.Name
			}
		}
		if current != "" {
			ends[current] = statement.LastLine
		}
	}
	return ends
}
