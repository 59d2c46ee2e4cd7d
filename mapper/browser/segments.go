package browser

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

var segmentText = regexp.MustCompile(`\p{N}+|\p{L}+`)

// segments returns the parts of a date or time field that has a spin button for each, or the boxes of a code, or nil.
// The widget is the group of them, or the input beside them that only carries the value for a form.
func segments(tree *snapshot.Tree, field *snapshot.Node) (parts []*snapshot.Node) {
	if hidden, _ := field.Attribute("aria-hidden"); hidden == "true" && field.Tag == "input" {
		field = descendant(tree.Root, func(outer *snapshot.Node) bool { return slices.Contains(outer.Children, field) })
	}
	descendant(field, func(inner *snapshot.Node) bool {
		if inner.Role == "spinbutton" && inner.States.Has(snapshot.Visible) && !inner.States.Has(snapshot.Disabled) {
			parts = append(parts, inner)
		}
		return false
	})
	if len(parts) < 2 {
		return boxes(field)
	}
	return parts
}

// boxes returns the inputs of a group that takes one text in pieces, such as a one-time code, or nil. Two may be a field and its hint.
func boxes(group *snapshot.Node) (inputs []*snapshot.Node) {
	descendant(group, func(inner *snapshot.Node) bool {
		hidden, _ := inner.Attribute("aria-hidden")
		if inner.Tag == "input" && (inner.Role == "textbox" || inner.Role == "spinbutton") && inner.States.Has(snapshot.Visible) && hidden != "true" {
			inputs = append(inputs, inner)
		}
		return false
	})
	if len(inputs) < 3 {
		return nil
	}
	return inputs
}

// nextBox returns the first empty box of a group of them, and otherwise the widget itself.
func nextBox(widget *snapshot.Node) *snapshot.Node {
	for _, box := range boxes(widget) {
		if box.Value == "" {
			return box
		}
	}
	return widget
}

// fillSegments types each number or word of the text into its own part, so that 3/5/2024 needs no leading zeros.
// A text with nothing between its numbers goes into the first part, from which the field moves on by itself,
// unless there is a box for each character.
func (g *gesture) fillSegments(ctx context.Context, parts []*snapshot.Node) error {
	texts := segmentText.FindAllString(g.Text, -1)
	if g.Text == "" {
		texts = make([]string, len(parts))
	}
	if characters := strings.Split(strings.Join(texts, ""), ""); len(characters) == len(parts) && parts[0].Tag == "input" {
		texts = characters
	}
	if len(texts) != 1 && len(texts) != len(parts) {
		names := make([]string, len(parts))
		for index, part := range parts {
			names[index] = part.Name
		}
		return mapper.Obstaclef("it has %d parts (%s), and %q has %d", len(parts), strings.Join(names, ", "), g.Text, len(texts))
	}
	for index, text := range texts {
		err := g.enterText(ctx, parts[index], text, true)
		if shown := parts[index].Text(); err == nil && text == "" && shown != "" {
			// Some parts lose one digit to each key, whatever is selected.
			err = g.keys(ctx, parts[index], slices.Repeat(strokes("Backspace"), len(shown)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
