package explore

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// namer names screens and controls so that data does not make them new.
type namer struct {
	mask func(string) string
	// typed are the texts that were entered, longest first.
	typed []string
	// known holds what steady and shapeOf have worked out.
	known, shapes map[string]string
}

var dataPattern = regexp.MustCompile(`[0-9a-fA-F-]{8,}[0-9][0-9a-fA-F]*|[0-9]+([.,:/-][0-9]+)*`)

func (n *namer) remember(text string) {
	if text = snapshot.Collapse(text); len(text) > 2 && !slices.Contains(n.typed, text) {
		n.typed = append(n.typed, text)
		clear(n.known)
		slices.SortStableFunc(n.typed, func(a, b string) int { return len(b) - len(a) })
	}
}

// steady is a text without its numbers and without what was typed, which may have been added to it. A lone digit is a key's name.
func (n *namer) steady(text string) string {
	const mostKnown = 100_000
	if n.known == nil || len(n.known) > mostKnown {
		n.known = map[string]string{}
	}
	if n.known[text] == "" {
		n.known[text] = n.withoutData(text)
	}
	return n.known[text]
}

func (n *namer) withoutData(text string) string {
	text = n.mask(text)
	for _, typed := range n.typed {
		text = strings.ReplaceAll(text, typed, "…")
	}
	if len(text) > 1 {
		text = dataPattern.ReplaceAllString(text, "#")
	}
	const most = 60
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most])
	}
	return text
}

// route is an address without its host, its query and its numbers.
func (n *namer) route(address string, withFragment bool) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	route := parsed.Opaque + parsed.Path
	if fragment, _, _ := strings.Cut(parsed.Fragment, "?"); withFragment && strings.Trim(fragment, "/!") != "" {
		route += "#" + fragment
	}
	return n.steady(route)
}

// screen is the page's route, with the dialog in front, or else its first headings.
func (n *namer) screen(tree *snapshot.Tree, widgets []snapshot.Widget) string {
	parts := []string{cmp.Or(n.route(tree.URL, true), n.steady(tree.Title))}
	const mostHeadings = 2
	for _, widget := range widgets {
		switch {
		case widget.Role == "dialog" || widget.Role == "alertdialog":
			return parts[0] + " › " + strings.TrimSpace("dialog "+n.steady(widget.Name))
		case widget.Role == "heading" && len(parts) <= mostHeadings:
			parts = append(parts, n.steady(widget.Name))
		}
	}
	return strings.Join(parts, " › ")
}

// shapeOf is a widget's tag with its first class.
func (n *namer) shapeOf(node *snapshot.Node) string {
	written := node.Tag + " " + attribute(node, "class")
	if n.shapes[written] == "" {
		n.shapes[written] = strings.TrimSuffix(node.Tag+"."+dataPattern.ReplaceAllString(locate.Class(node), ""), ".")
	}
	return n.shapes[written]
}

// kindOf is a widget's role and shape, with the shapes of the two around it.
func (n *namer) kindOf(widget snapshot.Widget) string {
	kind := widget.Role + attribute(widget.Node, "type")
	for depth, found := 0, true; found && depth < 3; depth++ {
		kind += " " + n.shapeOf(widget.Node)
		widget, found = widget.Parent()
	}
	return kind
}

func (n *namer) control(widget snapshot.Widget, tree *snapshot.Tree) *control {
	made := &control{Widget: widget, kind: n.kindOf(widget)}
	within := n.mask(locate.ID(widget.Node))
	for outer, found := widget.Parent(); found && within == ""; outer, found = outer.Parent() {
		if outer.Role == "dialog" || outer.Role == "navigation" || outer.Role == "form" || outer.Role == "region" {
			within = n.steady(outer.Name)
		}
		within = cmp.Or(within, n.mask(locate.ID(outer.Node)))
	}
	// An editor with no label is named by what is in it.
	if !isEditable(widget.Node) || widget.Name != widget.Text() && widget.Name != widget.Value {
		made.label = widget.Name
	}
	if made.label == "" && !isField(widget.Node) && !isScrollable(widget.Node) && widget.Tag != "select" {
		made.label = widget.Text()
	}
	made.label = n.steady(made.label)
	if made.label != "" {
		made.key = widget.Role + " " + strconv.Quote(made.label)
	} else {
		made.label = cmp.Or(n.steady(attribute(widget.Node, "name")), n.shapeOf(widget.Node))
		made.key = widget.Role + " " + made.label
	}
	if within != "" {
		made.key += " in " + within
	}
	made.identity, made.isShared = made.key, isInFrame(widget)
	if address := attribute(widget.Node, "href"); widget.Tag == "a" && strings.Trim(address, "#") != "" {
		made.key += " to " + n.route(address, true)
		made.identity, made.isShared = made.key, true
	} else if route := n.route(tree.URL, false); route != "/" && route != "" && !made.isShared {
		made.key += " on " + route
	}
	return made
}

// isInFrame reports whether a widget lies in what a site puts around each of its pages.
func isInFrame(widget snapshot.Widget) bool {
	for found := true; found; widget, found = widget.Parent() {
		if widget.Role == "navigation" || widget.Role == "banner" || widget.Role == "contentinfo" {
			return true
		}
	}
	return false
}
