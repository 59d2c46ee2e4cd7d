package snapshot

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Matches returns the elements that the selector would match if all were visible.
func (t *Tree) Matches(selector *Selector) []*Node {
	var nodes []*Node
	for _, term := range selector.terms {
		nodes = append(nodes, term.widened(selector.parameters).everywhere(t)...)
	}
	return nodes
}

func (m *term) everywhere(tree *Tree) []*Node {
	var nodes []*Node
	if m.kind == byXPath {
		for _, position := range m.xpath.positions(tree, -1) {
			nodes = append(nodes, tree.entries[position].node)
		}
		return nodes
	}
	for position, entry := range tree.index() {
		node := entry.node
		if node.Role != RoleText && (m.matches(tree, node, int32(position)) || m.matchesBare(node) || m.kind == byText && m.accepts(node.ownRuns())) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// ownRuns returns the text that stands directly in the node, whether or not it shows.
func (n *Node) ownRuns() string {
	var text strings.Builder
	for _, child := range n.Children {
		if child.Role == RoleText {
			text.WriteString(child.Value)
		}
	}
	return Collapse(text.String())
}

// Words returns the texts by which a selector might name the node.
func (n *Node) Words() []string {
	words := []string{n.Name, n.ownRuns()}
	for _, attribute := range n.Attributes {
		switch attribute.Name {
		case "class":
			words = append(words, strings.Fields(attribute.Value)...)
		case "style", "d", "src":
		default:
			words = append(words, attribute.Value)
		}
	}
	return words
}

// namePattern finds the ids, classes, attribute values and strings in CSS and XPath.
var namePattern = regexp.MustCompile(`"([^"]*)"|'([^']*)'|[#.=]([\pL_][\pL\pN_-]*)`)

// Mended returns the selector with one slip of typing put right, so that it matches
// an element of the tree, visible or not, that is free. It returns nil if there is no such slip.
func (t *Tree) Mended(selector *Selector, isFree func(*Node) bool) *Selector {
	for _, written := range selector.terms {
		if written.open || written.isRegexp || !written.hasSource {
			continue
		}
		tried := map[string]bool{}
		for _, span := range written.names() {
			name := written.source[span[0]:span[1]]
			for _, entry := range t.index() {
				for _, word := range entry.node.Words() {
					mended := *written
					mended.source = written.source[:span[0]] + word + written.source[span[1]:]
					// A class or an id in the plural tends to be the place where those in the singular will appear.
					isPlural := written.kind != byRole && written.kind != byText && word == name+"s"
					if isPlural || !isSlip(name, word) || tried[mended.source] {
						continue
					}
					tried[mended.source] = true
					if mended.compile() == nil && slices.ContainsFunc(mended.everywhere(t), isFree) {
						return &Selector{terms: []*term{&mended}}
					}
				}
			}
		}
	}
	return nil
}

// names returns the spans of the term's source that name something in the app.
func (m *term) names() [][2]int {
	if m.kind != byCSS && m.kind != byXPath {
		return [][2]int{{0, len(m.source)}}
	}
	var spans [][2]int
	for _, match := range namePattern.FindAllStringSubmatchIndex(m.source, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 {
				spans = append(spans, [2]int(group))
			}
		}
	}
	return spans
}

// isSlip reports whether two texts differ only in case, or by one character that is added, lost, replaced or swapped
// with the next. Digits and letters that stand alone tell like things apart, as in "Step 2" and "Plan B", so they never slip.
func isSlip(written, shown string) bool {
	const shortest = 3
	if len(shown) > 2*len(written)+4 || Plain(written) == Plain(shown) {
		return false
	}
	a, b := []rune(strings.ToLower(Plain(written))), []rune(strings.ToLower(Plain(shown)))
	if min(len(a), len(b)) < shortest {
		return false
	}
	from, endA, endB := 0, len(a), len(b)
	for from < min(endA, endB) && a[from] == b[from] {
		from++
	}
	for endA > from && endB > from && a[endA-1] == b[endB-1] {
		endA, endB = endA-1, endB-1
	}
	left, right := a[from:endA], b[from:endB]
	isLetterAt := func(index int) bool { return index >= 0 && index < len(a) && unicode.IsLetter(a[index]) }
	differing := slices.Concat(left, right)
	switch {
	case len(differing) == 0:
		return true
	// Where one character is a whole word or a syllable, another one is another meaning.
	case slices.ContainsFunc(differing, func(character rune) bool {
		return unicode.IsNumber(character) || unicode.In(character, unicode.Han, unicode.Hangul, unicode.So)
	}):
		return false
	case !isLetterAt(from-1) && !isLetterAt(endA):
		return false
	case len(left) == 2 && len(right) == 2:
		return left[0] == right[1] && left[1] == right[0]
	}
	return len(left) <= 1 && len(right) <= 1
}
