package spec

import (
	"image"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

func TestARawEventKeepsItsTextAsText(t *testing.T) {
	const odd = "a\", \"b\" // [1] “c”\n"
	field := func(name string) *snapshot.Node {
		return &snapshot.Node{Role: "textbox", Name: name, States: snapshot.Visible}
	}
	tree := &snapshot.Tree{Root: &snapshot.Node{Children: []*snapshot.Node{field("x, y[0]"), field("x, y[0]")}}}
	written := Raw{Verb: "fill", Widgets: []string{`textbox "x, y[0]"[1]`}, Text: odd, HasText: true}.Event()
	event, comment, err := ParseRaw(written.Text + " // why")
	if err != nil || !event.Equal(written) || comment != "// why" {
		t.Fatalf("%s is read as %s, %q, %v", written, event, comment, err)
	}
	nothing, _ := Parse("", "")
	state, _, _ := nothing.Bare().NewModel(Environment{}).Start(tree)
	inputs, err := state.Inputs(event)
	if err != nil || inputs[0].Text != odd {
		t.Fatalf("the inputs are %+v, %v", inputs, err)
	}
	if found, err := inputs[0].Targets[0].Find(tree); err != nil || found.Node != tree.Root.Children[1] {
		t.Errorf("it goes to %v, %v", found, err)
	}
	inputs, _ = state.Inputs(Raw{Verb: "stroke", Points: []image.Point{{1, 2}, {3, 4}}}.Event())
	if inputs[0].String() != "stroke 1, 2, 3, 4" || inputs[0].Points[1] != image.Pt(3, 4) {
		t.Errorf("a stroke is %+v", inputs[0])
	}
}

func TestAWrongRawEventSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		`clik button`: "did you mean click", `click`: "expected: do click SELECTOR", `click buton "A"`: "did you mean button", `fill textbox, milk`: "double quotes",
		`click button “A”`: "curly quote", `tap 1`: "tap X, Y", `tap -1, 2`: "whole pixels", `wait 3`: "its unit", `press "Contrl+A"`: "Contrl", `upload button, "x"`: "needs a spec",
		`click button, "Shfit"`: "did you mean Shift", `drag link, button, "Enter"`: "not a modifier key",
	} {
		if _, _, err := ParseRaw(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}
