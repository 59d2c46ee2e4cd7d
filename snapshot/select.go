package snapshot

import (
	"regexp"
	"slices"
	"strings"
)

// Select returns the visible widgets that the selector matches, in tree order.
// A parameter that is not filled in stands for any value.
func (t *Tree) Select(selector *Selector) []Widget {
	return t.search(selector, -1, int32(len(t.index())))
}

// Select returns the visible widgets inside w that the selector matches, in tree order.
func (w Widget) Select(selector *Selector) []Widget {
	return w.tree.search(selector, w.position, w.tree.entries[w.position].end)
}

// search looks at the entries after scope and before end. Bare names count only where nothing matches without them.
func (t *Tree) search(selector *Selector, scope, end int32) []Widget {
	for _, term := range selector.terms {
		if found := term.widened(selector.parameters).search(t, scope, end); len(found) > 0 {
			return found
		}
	}
	for _, term := range selector.terms {
		if !t.decorated || term.kind != byRole || !term.hasSource {
			continue
		}
		if found := term.widened(selector.parameters).searchBare(t, scope, end); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (m *term) searchBare(tree *Tree, scope, end int32) []Widget {
	return slices.DeleteFunc(tree.widgetsIn(scope+1, end), func(widget Widget) bool { return !m.matchesBare(widget.Node) })
}

func (m *term) matchesBare(node *Node) bool {
	return m.kind == byRole && m.hasSource && node.BareName != "" && node.Role == m.role && m.accepts(node.BareName)
}

// widened stands in for a term whose parameters may have any value. CSS and
// XPath cannot say that, so there it matches any control.
func (m *term) widened(parameters []string) *term {
	if !m.open {
		return m
	}
	wide := *m
	if m.kind == byCSS || m.kind == byXPath {
		return &term{kind: byRole}
	}
	marked := m.source
	for _, parameter := range parameters {
		marked = strings.ReplaceAll(marked, "{"+parameter+"}", "\x00")
	}
	pieces := strings.Split(marked, "\x00")
	if m.isRegexp {
		wide.pattern, _ = regexp.Compile(PlainPattern(strings.Join(pieces, "(?:.*)")))
		return &wide
	}
	for index, piece := range pieces {
		pieces[index] = regexp.QuoteMeta(Plain(strings.ToValidUTF8(piece, "")))
	}
	wide.pattern, _ = regexp.Compile("^" + strings.Join(pieces, ".+") + "$")
	return &wide
}

func (m *term) search(tree *Tree, scope, end int32) []Widget {
	var found []Widget
	if m.kind == byXPath {
		for _, position := range m.xpath.positions(tree, scope) {
			if position > scope && position < end && selectable(tree.entries[position].node) {
				found = append(found, tree.widget(position))
			}
		}
		return found
	}
	for position := scope + 1; position < end; position++ {
		if node := tree.entries[position].node; selectable(node) && m.matches(tree, node, position) {
			found = append(found, tree.widget(position))
		}
	}
	if m.kind == byText {
		return innermost(found)
	}
	return found
}

func (m *term) matches(tree *Tree, node *Node, position int32) bool {
	switch m.kind {
	case byID:
		id, found := node.Attribute("id")
		return found && m.accepts(id)
	case byText:
		text := tree.textAt(position)
		return text != "" && m.accepts(text)
	case byCSS:
		return m.css.Match(tree.markupAt(position))
	default:
		if m.role == "" {
			return node.IsControl()
		}
		return node.Role == m.role && (!m.hasSource || m.accepts(node.Name))
	}
}

func (m *term) accepts(text string) bool {
	if m.pattern != nil {
		return m.pattern.MatchString(Plain(text))
	}
	return Plain(text) == m.exact
}

func innermost(widgets []Widget) []Widget {
	var inner []Widget
	for index, widget := range widgets {
		if index+1 == len(widgets) || !widget.Contains(widgets[index+1]) {
			inner = append(inner, widget)
		}
	}
	return slices.Clip(inner)
}
