package snapshot

import (
	"strings"
	"testing"
)

func treeOfBody(t *testing.T, body string) *Tree {
	t.Helper()
	tree, err := Read("tree", strings.NewReader(`<snapshot format="1"><document>`+body+`</document></snapshot>`))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestEverySelectorOverlooksSpelling(t *testing.T) {
	spellings := []string{"Café au-lait", "Cafe\u0301\u00a0au\u2011la\u00adit"}
	for _, shown := range spellings {
		tree := treeOfBody(t, strings.ReplaceAll(`<button tag="b" name="X" id="X" title="X">X</button>`, "X", shown))
		for _, form := range []string{`button "X"`, `button /^X$/`, `id "X"`, `text "X"`, `css "[title='X']"`, `xpath "//button[@name='X' and .='X']"`} {
			for _, written := range spellings {
				direct, err := ParseSelector(strings.ReplaceAll(form, "X", written))
				open, _ := ParseSelector(strings.ReplaceAll(form, "X", "{x}"), "x")
				filled, _ := open.Fill(written)
				if err != nil || len(tree.Select(direct)) != 1 || len(tree.Select(filled)) != 1 {
					t.Errorf("%s with %+q does not find %+q: %v", form, written, shown, err)
				}
			}
		}
	}
}
