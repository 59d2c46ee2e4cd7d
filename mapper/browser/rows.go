package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// rowText finds the rows of a list by the text that they show.
type rowText struct {
	text       string
	containing *snapshot.Selector
}

func newRowText(text string) (rowText, error) {
	text = snapshot.Collapse(text)
	containing, err := snapshot.ParseSelector("text /(?i)" + strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\x2f`) + "/")
	return rowText{text, containing}, err
}

// in returns the innermost widgets that show the text, also with ornaments or in the case that a style sheet gives it. Those that show it exactly are last.
func (r rowText) in(tree *snapshot.Tree) []snapshot.Widget {
	var near, exact []snapshot.Widget
	for _, widget := range tree.Select(r.containing) {
		switch {
		case widget.Text() == r.text:
			exact = append(exact, widget)
		case r.text != "" && (wording(widget.Node, false) == r.text || wording(widget.Node, true) == r.text):
			near = append(near, widget)
		}
	}
	return append(near, exact...)
}

var ornamentClass = regexp.MustCompile(`(?i)(^|[\s_-])(icons?|symbols|badge)($|[\s_-])`)

// isOrnament holds of a badge, and of an icon that a font draws for a word.
func isOrnament(node *snapshot.Node) bool {
	hidden, _ := node.Attribute("aria-hidden")
	class, _ := node.Attribute("class")
	return hidden == "true" || ornamentClass.MatchString(class)
}

// wording is a node's text without the ornaments inside it, as it is drawn or as it is written.
func wording(node *snapshot.Node, written bool) string {
	var strip func(node *snapshot.Node) *snapshot.Node
	strip = func(node *snapshot.Node) *snapshot.Node {
		bare := *node
		if written && node.Role == snapshot.RoleText {
			bare.Value = cmp.Or(node.Written, node.Value)
		}
		bare.Children = slices.DeleteFunc(slices.Clone(node.Children), isOrnament)
		for index, child := range bare.Children {
			bare.Children[index] = strip(child)
		}
		return &bare
	}
	return withoutIcons(strip(node).Text())
}

// withoutIcons leaves out the words that are only a picture, such as a flag, a tick or a glyph of an icon font.
func withoutIcons(text string) string {
	isWriting := func(character rune) bool {
		return !unicode.In(character, unicode.So, unicode.Co, unicode.Mn, unicode.Cf)
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool { return !strings.ContainsFunc(word, isWriting) }), " ")
}

// isWholeRow is false of a text that is a marked part of a longer one, a heading among options, or in an option that is disabled.
func isWholeRow(text snapshot.Widget) bool {
	inLine := true
	for outer, found := text, true; found; outer, found = outer.Parent() {
		isPart := inLine && withoutIcons(outer.Text()) != withoutIcons(text.Text()) && wording(outer.Node, false) != wording(text.Node, false)
		switch {
		case isPart, outer.States.Has(snapshot.Disabled):
			return false
		case slices.Contains(optionRoles, outer.Role):
			return true
		case slices.Contains(listRoles, outer.Role):
			return !hasOptions(outer)
		}
		inLine = inLine && outer.States.Has(snapshot.Inline)
	}
	return true
}
