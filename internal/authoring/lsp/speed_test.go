package lsp

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkThousandLines times each answer through the protocol. Diagnostics include reading the spec after an edit, which the other answers then build on.
func BenchmarkThousandLines(b *testing.B) {
	var text, tree strings.Builder
	for n := range 100 {
		fmt.Fprintf(&text, `widget plus%[1]d = button "Add %[1]d"
widget shown%[1]d = id "shown%[1]d"
state count%[1]d = 0
define doubled%[1]d = count%[1]d * 2
expect shown%[1]d.text = string(doubled%[1]d)
action Add%[1]d(step in 1..3)
  pre   plus%[1]d.enabled && count%[1]d < 10
  do    click plus%[1]d
  post  count%[1]d = count%[1]d + step
  check len(shown%[1]d.text) > 0
`, n)
		fmt.Fprintf(&tree, `<button name="Add %[1]d" tag="button"/><status id="shown%[1]d" tag="p">0</status>`, n)
	}
	e := newEditor(b, map[string]string{"a.spec": text.String(), "a.xml": `<snapshot format="1"><document>` + tree.String() + "</document></snapshot>"})
	e.open("a.spec")
	e.equal(e.problems("a.spec"), []string(nil))
	b.Run("diagnostics", func(b *testing.B) {
		for edits := 0; b.Loop(); edits++ {
			e.change("a.spec", fmt.Sprint(text.String(), "// ", edits))
		}
	})
	for _, row := range [][3]string{
		{"names", "completion", "click ‸plus99"}, {"properties", "completion", "plus99.‸enabled"}, {"selectors", "completion", `‸button "Add 99"`},
		{"hover", "hover", "click ‸plus99"}, {"definition", "definition", "click ‸plus99"}, {"references", "references", "‸count99"},
		{"rename", "rename", "‸count99"}, {"outline", "documentSymbol", ""}, {"format", "formatting", ""},
	} {
		b.Run(row[0], func(b *testing.B) {
			for b.Loop() {
				var answer any
				if err := e.ask(row[1], "a.spec", row[2], &answer, "total"); err != nil || answer == nil {
					b.Fatal("no answer:", err)
				}
			}
		})
	}
}
