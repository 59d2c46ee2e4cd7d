// Package locate writes selectors and names for the widgets of a snapshot.
package locate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

var (
	plainPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	// statePattern finds the classes that come and go, and madeUpPattern those that a build makes up.
	statePattern  = regexp.MustCompile(`(?i)^(ng|is|has|v)-|(^|[-_])(active|selected|focus(ed)?|hover(ed)?|open|current|highlight(ed)?|dirty|touched|completed|checked)$`)
	madeUpPattern = regexp.MustCompile(`^(css|sc|jsx|svelte)-|[0-9].*[a-zA-Z]|[0-9]{3}`)
)

// Attribute returns one of a node's attributes, or "".
func Attribute(node *snapshot.Node, name string) string {
	value, _ := node.Attribute(name)
	return value
}

// Class returns a node's first class that does not stand for a state.
func Class(node *snapshot.Node) string {
	for class := range strings.FieldsSeq(Attribute(node, "class")) {
		if !statePattern.MatchString(class) {
			return class
		}
	}
	return ""
}

// ID returns a node's id, unless that looks made up by a framework or numbers a row.
func ID(node *snapshot.Node) string {
	if id := Attribute(node, "id"); !strings.ContainsAny(id, "0123456789:«") && !endsAtRandom(id) {
		return id
	}
	return ""
}

// randomPattern matches what words seldom have: five consonants in a row, or capitals that start none.
var randomPattern = regexp.MustCompile(`[b-df-hj-np-tv-xz]{5}|^[a-z][A-Z]|[a-z][A-Z]$|[A-Z][a-z][A-Z]|[A-Z]{2}[a-z]|[A-Z].*[a-z][A-Z]{2}`)

// endsAtRandom reports whether the part after an id's last dash or underscore is random letters, as in field_HBKVkgt.
func endsAtRandom(id string) bool {
	const shortest = 5
	cut := strings.LastIndexAny(id, "-_")
	return cut >= 0 && len(id[cut+1:]) >= shortest && randomPattern.MatchString(id[cut+1:])
}

// CSS is a node's simple selector: its id, or else its tag with its class. It is "" for a tag that CSS cannot name.
func CSS(node *snapshot.Node) string {
	switch id, class := ID(node), Class(node); {
	case plainPattern.MatchString(id):
		return "#" + id
	case !plainPattern.MatchString(node.Tag):
		return ""
	case plainPattern.MatchString(class) && !madeUpPattern.MatchString(class):
		return node.Tag + "." + class
	}
	return node.Tag
}

// Candidates returns selectors that match a widget, the sturdiest first. Some may match others too.
func Candidates(widget snapshot.Widget) (candidates []string) {
	const longest = 80
	offer := func(word, text string) {
		if written := word + " " + strconv.Quote(text); text != "" && len(text) <= longest && !slices.Contains(candidates, written) {
			candidates = append(candidates, written)
		}
	}
	hasRole, own := widget.Role != "generic" && widget.Role != "none", CSS(widget.Node)
	if hasRole {
		offer(widget.Role, widget.Name)
	}
	offer("id", ID(widget.Node))
	for _, name := range []string{"data-testid", "name"} {
		if value := Attribute(widget.Node, name); plainPattern.MatchString(value) && !madeUpPattern.MatchString(value) {
			offer("css", "["+name+"="+value+"]")
		}
	}
	if strings.Contains(own, ".") {
		offer("css", own)
	}
	if hasRole {
		candidates = append(candidates, widget.Role)
	}
	if !widget.States.Has(snapshot.Field) {
		offer("text", widget.Text())
	}
	if own != "" && own[0] != '#' {
		offer("css", own)
		between := " > "
		for outer, found := widget.Parent(); found && len(candidates) < 9; outer, found = outer.Parent() {
			if around := CSS(outer.Node); strings.ContainsAny(around, "#.") {
				offer("css", around+between+own)
			}
			between = " "
		}
	}
	if !hasRole {
		candidates = append(candidates, widget.Role)
	}
	return candidates
}

// Selector returns the sturdiest selector that matches the widget alone, and -1. If there is none, it returns the sturdiest of all, and the widget's place among its matches.
func Selector(widget snapshot.Widget, tree *snapshot.Tree) (selector string, index int) {
	return Among(Candidates(widget), widget, tree)
}

// Among is Selector for some of the candidates. It returns "" if none matches the widget.
func Among(candidates []string, widget snapshot.Widget, tree *snapshot.Tree) (selector string, index int) {
	for _, candidate := range candidates {
		parsed, err := snapshot.ParseSelector(candidate)
		if err != nil {
			continue
		}
		matches := tree.Select(parsed)
		switch place := slices.Index(matches, widget); {
		case place >= 0 && slices.Equal(snapshot.InFront(matches), []snapshot.Widget{widget}):
			return candidate, -1
		case place >= 0 && selector == "":
			selector, index = candidate, place
		}
	}
	return selector, index
}

// WithoutSecrets deletes the selectors that are made of what the mask hides.
func WithoutSecrets(selectors []string, mask func(string) string) []string {
	return slices.DeleteFunc(selectors, func(selector string) bool {
		_, quoted, _ := strings.Cut(selector, " ")
		text, _ := strconv.Unquote(quoted)
		return mask(text) != text
	})
}

// Raw writes a widget as a raw event names it, or "" if every selector would show a secret.
func Raw(widget snapshot.Widget, tree *snapshot.Tree, mask func(string) string) string {
	selector, index := Among(WithoutSecrets(Candidates(widget), mask), widget, tree)
	if selector == "" || index < 0 {
		return selector
	}
	return selector + "[" + strconv.Itoa(index) + "]"
}
