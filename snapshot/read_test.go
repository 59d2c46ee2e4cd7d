package snapshot

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func sampleXML(t testing.TB) string {
	t.Helper()
	content, err := os.ReadFile("testdata/format1.xml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func read(t rapid.TB, text string) *Tree {
	t.Helper()
	tree, err := Read("tree.xml", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return tree
}

func written(t rapid.TB, tree *Tree) string {
	t.Helper()
	var text strings.Builder
	if err := tree.WriteXML(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"_", "x", "_x0041_", "\x00", "\xff", "\r\n", " ", "\t", "]]>", "&amp;", `"`, "\uFFFE", "\uFFFD", "name", "attr.", "xmlns", ":", "visible",
	}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 3), func(pieces []string) string { return strings.Join(pieces, "") })
}

func drawNode(t *rapid.T, depth int) *Node {
	text := func() string { return anyText().Draw(t, "text") }
	if depth > 0 && rapid.Bool().Draw(t, "run") {
		return &Node{Role: RoleText, Value: text(), States: States(rapid.IntRange(0, 1).Draw(t, "visible"))}
	}
	node := &Node{Role: text(), Name: text(), Value: text(), Tag: text(), States: States(rapid.IntRange(0, int(Field)*2-1).Draw(t, "states"))}
	node.Bounds = rapid.Make[Rectangle]().Draw(t, "bounds")
	for range rapid.IntRange(0, 2).Draw(t, "attributes") {
		node.Attributes = append(node.Attributes, Attribute{text(), text()})
	}
	for range rapid.IntRange(0, 3-depth).Draw(t, "children") {
		node.Children = append(node.Children, drawNode(t, depth+1))
	}
	return node
}

func TestAnyTreeSurvivesXML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := &Tree{URL: anyText().Draw(t, "url"), Title: anyText().Draw(t, "title"), Dialog: anyText().Draw(t, "dialog"), Root: drawNode(t, 0)}
		if difference := cmp.Diff(tree, read(t, written(t, tree)), cmpopts.IgnoreUnexported(Tree{})); difference != "" {
			t.Fatal(difference)
		}
	})
}

func TestFormatOneOpensHoweverItWasSaved(t *testing.T) {
	text := sampleXML(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	coupon := &Node{
		Role: "textbox", Name: "Coupon", Value: " a\x01b ", Tag: "input", States: Visible | Focused | Field,
		Attributes: []Attribute{{"id", "coupon"}, {"name", "code"}}, Bounds: Rectangle{8, -16, 120, 40},
	}
	for name, saved := range map[string]string{"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": wide} {
		tree := read(t, saved)
		if difference := cmp.Diff(coupon, tree.Root.Children[1]) + cmp.Diff(text, written(t, tree)); difference != "" || tree.Title != "Cart & more" {
			t.Errorf("%s: title %q\n%s", name, tree.Title, difference)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	within := func(body string) string { return `<snapshot format="1">` + body + `</snapshot>` }
	for _, test := range []struct{ text, want string }{
		{"", "this is not a snapshot"},
		{"<html/>", "tree.xml:1:8: this is not a snapshot"},
		{"<snapshot/>", "needs a format number"},
		{`<snapshot format="2"/>`, "has format 2, and this guispec reads up to format 1"},
		{within("\n<a>"), "tree.xml:2:15: not well-formed XML"},
		{within("<a/><b/>"), "one root widget"},
		{within("") + "<a/>", "more after </snapshot>"},
		{within("<a>x<b/></a>"), "mixes text and widgets"},
		{within("<text><b/></text>"), "holds characters"},
		{within(`<a checked="yes"/>`), "must be true or false"},
		{within(`<a bounds="1"/>`), "must look like"},
		{within(strings.Repeat("<a>", MaxDepth+1)), "at most 1000 deep"},
		{within("<a>" + strings.Repeat("<b/>", MaxNodes) + "</a>"), "at most 200000 nodes"},
	} {
		if _, err := Read("tree.xml", strings.NewReader(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60s: got %v, want %q", test.text, err, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampleXML(f))
	f.Add(`<snapshot format="1"><_x0041_ attr.name="_xDCFF_"><text visible="false"/></_x0041_></snapshot>`)
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := Read("tree.xml", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "tree.xml:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		once := written(t, tree)
		if twice := written(t, read(t, once)); twice != once {
			t.Fatalf("wrote\n%s\nand then\n%s", once, twice)
		}
	})
}
