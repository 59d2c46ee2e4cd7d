package gen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
)

func TestAllWidgets(t *testing.T) {
	const prize = "widget prize = link\naction Win\ndo click prize\n"
	for _, test := range []struct{ name, spec, only, uses, missed string }{
		{name: "every instance", spec: keypad, uses: "Clear Digit(0) Digit(5) Digit(9)"},
		{name: "only some", spec: keypad, only: "key(3)", uses: "Digit(3)"},
		{name: "a guarded widget", spec: keypad + prize + "pre digits == 7", uses: "Win"},
		{name: "an unreachable widget", spec: keypad + prize + "pre digits == 10", uses: "Clear", missed: "prize"},
		{name: "a model with no end", spec: "state n = 0\naction Count\npost n = n + 1\n" + prize + "pre n < 0", missed: "prize"},
		{name: "nothing possible", spec: prize + "pre false", missed: "prize"},
		{name: "no widgets", spec: "action Back\ndo back", uses: "Back"},
		{name: "many values beside a second parameter", spec: "widget box(n) = id \"{n}\"\naction Fill(n in 1..30, text in [\"a\"])\ndo fill box(n), text", uses: "Fill(14, Fill(29,"},
		{name: "a part with its own parameter", spec: "widget row(a) = row \"{a}\"\nwidget row.cell(b) = cell \"{b}\"\naction Pick(b in 1..2)\ndo click row(\"(x\").cell(b)", uses: "Pick(1) Pick(2)"},
		{name: "ever new instances", spec: "widget tab(n) = tab \"{n}\"\nstate n = 0\naction Next\ndo click tab(n)\npost n = n + 1", uses: "Next"},
	} {
		t.Run(test.name, func(t *testing.T) {
			start := firstState(test.spec)
			strategy := orPanic(gen.New("all-widgets", start.Model().Spec(), gen.Options{Seed: 1, Length: 20, Only: strings.Fields(test.only)}))
			events := chosenEvents(t, strategy, start, 10)
			for want := range strings.FieldsSeq(test.uses) {
				if !slices.ContainsFunc(events, func(event string) bool { return strings.HasPrefix(event, want) }) {
					t.Errorf("%v lacks %s", events, want)
				}
			}
			var names []string
			for _, widget := range strategy.(gen.Finite).Missed() {
				names = append(names, widget.Name)
			}
			if missed := strings.Join(names, " "); missed != test.missed {
				t.Errorf("missed %q, want %q", missed, test.missed)
			}
			if strategy.Begin() != nil {
				t.Error("it has not ended after ten strings")
			}
		})
	}
}
