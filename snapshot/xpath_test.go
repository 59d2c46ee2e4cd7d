package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/xmlquery"
	"pgregory.net/rapid"
)

// Trees and queries share a few words, so that queries find something.
var (
	queryRoles      = []string{"list", "button", "odd role"}
	queryAttributes = []string{"id", "name", "data:x"}
	queryTexts      = []string{"", "a", "a b", "a\u00a0b", "é", "e\u0301", " ", "\u200b", "1", "2", "<&>", "_x", "\x01"}
)

func drawSearchedNode(t *rapid.T, depth int) *Node {
	text := func() string { return rapid.SampledFrom(queryTexts).Draw(t, "text") }
	states := rapid.SampledFrom([]States{Visible, Visible, Visible | Checked, 0}).Draw(t, "states")
	if depth > 0 && rapid.IntRange(0, 2).Draw(t, "run") == 1 {
		return &Node{Role: RoleText, Value: text(), States: states & Visible}
	}
	node := &Node{Role: rapid.SampledFrom(queryRoles).Draw(t, "role"), Name: text(), States: states}
	for _, name := range queryAttributes {
		if rapid.Bool().Draw(t, name) {
			node.Attributes = append(node.Attributes, Attribute{name, text()})
		}
	}
	for range rapid.IntRange(max(2-depth, 0), 4-depth).Draw(t, "children") {
		node.Children = append(node.Children, drawSearchedNode(t, depth+1))
	}
	return node
}

// queryForms is a grammar of XPath. A word in capitals stands for any of its forms, and the first of them is the simplest.
// Only the axes upward start at an attribute: on the others, xmlquery loses its place.
var queryForms = map[string][]string{
	"QUERY": {"//STEP", "//PATH", "/PATH", "PATH", "(//PATH)[PLACE]", "//PATH | //PATH", "//*[TEST]", "//*[TEST]/STEP"},
	"PATH":  {"STEP", "STEP/STEP", "STEP//STEP", "STEP/..", "ATTRIBUTE/..", "ATTRIBUTE/ancestor::NODE", "text()/STEP"},
	"STEP":  {"NODE", "AXIS::NODE", "AXIS::NODE[TEST]", "NODE[TEST]", "AXIS::NODE[PLACE]"},
	"NODE":  {"*", "node()", "*", "list", "button", "text", "text()", "snapshot", "odd_x0020_role"},
	"AXIS": {
		"child", "descendant", "descendant-or-self", "parent", "ancestor", "ancestor-or-self", "self",
		"following", "following-sibling", "preceding", "preceding-sibling",
	},
	"PLACE":     {"1", "2", "last()", "position() > 1", "last() - 1"},
	"ATTRIBUTE": {"@*", "@id", "@name", "@attr.name", "@data_x003A_x", "@checked", "@visible", "@title"},
	"TEST": {
		"ATTRIBUTE", "PATH", "not(PATH)", "VALUE = STRING", "VALUE != STRING", "VALUE = VALUE", "contains(VALUE, STRING)", "VALUE > 1",
		"count(PATH) = 2", "count(@*) = 2", "string-length(VALUE) = 1", "name() = name(..)", "name(ATTRIBUTE) = 'id'", "TEST and TEST", "TEST or TEST",
	},
	"VALUE":  {".", "ATTRIBUTE", "text()", "normalize-space()", "string(PATH)", "..", "(/)", "NODE"},
	"STRING": {"''", "'a'", "'a b'", "'é'", "' '", "'1'", "'<&>'", "'_x'", "'true'"},
}

func drawQuery(t *rapid.T, form string, depth int) string {
	const deepest = 6
	return wordPattern.ReplaceAllStringFunc(form, func(word string) string {
		switch forms := queryForms[word]; {
		case forms == nil:
			return word
		case depth > deepest:
			return drawQuery(t, forms[0], depth+1)
		default:
			return drawQuery(t, rapid.SampledFrom(forms).Draw(t, word), depth+1)
		}
	})
}

// settle drops the declaration and the indentation, makes the texts Plain, and returns the elements in order.
func settle(node *xmlquery.Node) (elements []*xmlquery.Node) {
	for index := range node.Attr {
		node.Attr[index].Value = Plain(unescapeText(node.Attr[index].Value))
	}
	children := node.ChildNodes()
	for _, child := range children {
		switch {
		case child.Type == xmlquery.ElementNode:
			elements = append(append(elements, child), settle(child)...)
		case len(children) == 1:
			child.Data = Plain(unescapeText(child.Data))
		default:
			xmlquery.RemoveFromTree(child)
		}
	}
	return elements
}

func TestAnXPathSelectsWhatItDoesInTheXML(t *testing.T) {
	const queriesPerTree = 60
	selecting := 0
	rapid.Check(t, func(t *rapid.T) {
		tree := &Tree{Title: "a", Root: drawSearchedNode(t, 0)}
		document, err := xmlquery.Parse(strings.NewReader(written(t, tree)))
		if err != nil {
			t.Fatal(err)
		}
		// A widget's only run has no element of its own.
		elements, positions := settle(document)[1:], map[*xmlquery.Node]int32{}
		for position, entry := range tree.index() {
			if entry.parent < 0 || ownText(tree.entries[entry.parent].node) == "" {
				positions[elements[len(positions)]] = int32(position)
			}
		}
		for range queriesPerTree {
			source, scope := drawQuery(t, "QUERY", 0), int32(-1)
			whole := source
			if index := rapid.IntRange(-1, len(elements)-1).Draw(t, "scope"); index >= 0 && !strings.ContainsAny(source[:1], "/(") {
				scope, whole = positions[elements[index]], fmt.Sprintf("(/descendant::*)[%d]/%s", index+2, source)
			}
			var want []int32
			for _, element := range xmlquery.Find(document, whole) {
				if position, isWidget := positions[element]; isWidget {
					want = append(want, position)
				}
			}
			slices.Sort(want)
			query, err := compileXPath(source)
			if err != nil {
				t.Fatal(err)
			}
			// The second search shows that the first left nothing behind.
			for range 2 {
				if got := query.positions(tree, scope); !slices.Equal(got, slices.Compact(slices.Clone(want))) || query.fault.Load() != nil {
					t.Fatalf("%s selects %v, and in the XML %v, of\n%s", whole, got, want, written(t, tree))
				}
			}
			selecting += min(len(want), 1)
		}
	})
	if selecting < 1000 {
		t.Errorf("only %d queries selected anything", selecting)
	}
}
