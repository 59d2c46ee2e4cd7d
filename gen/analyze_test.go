package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
)

func TestAnalyzeModel(t *testing.T) {
	const counter = "state n = 0\naction Up\npre n < 3\npost n = n + 1\naction Zero\npost n = 0\n"
	for _, test := range []struct{ name, spec, want string }{
		{"sound", counter, ""},
		{"never fires", counter + "action Win\npre n == 4\ndo back", "warning 7: Win can never fire: no state of the model allows it"},
		{"a sampled domain proves nothing", "state n = 0\naction Set(to in 0..9999999)\npost n = to % 2 == 0 && to % 1000000 == 777778 ? 1 : 0\naction Win\npre n == 1\ndo back",
			"warning 4: Win may never fire"},
		{"a narrow guard is no dead end", "action Guess(n in 0..999)\npre n == 777\ndo back", ""},
		{"a dead end", "state n = 0\naction Up(by in [1, 2])\npre n < 3\npost n = n + by", "warning 2: a dead end: no action is possible after Up(1) Up(2)"},
		{"nothing possible", "action A\npre false\ndo back", "error 0: a dead end: no action is possible at the start; warning 1: A can never fire"},
		{"conflicting posts", counter + "post n = 1 when n == 2", "error 7: n is set twice in Zero: a.spec:6 sets n too, after Up Up Zero"},
		{"a broken invariant", counter + `invariant "small": n < 2`, `error 7: the model itself breaks an invariant: "small" does not hold: n is 2, after Up Up`},
		{"a flaw past the search", "state n = 0\nstate x = []\naction Up\npost n = n + 1\naction Note(v in 1..60)\npost x = [v, first(x)]\ninvariant \"small\": n < 8",
			`error 7: the model itself breaks an invariant: "small" does not hold: n is 8, after Up Up Up Up Up Up Up Up`},
		{"a do line that fails", counter + `do visit ["/a", "/b"][n]`, "error 7: the index 2 is outside a list of 2, after Up Up Zero"},
		{"a guard that only the app can answer", counter + "widget minus = button\naction Down\npre minus.enabled\npost n = max(n - 1, -1)\ninvariant \"counts\": n >= 0",
			`warning 11: if the app allows the string, the model itself breaks an invariant: "counts" does not hold: n is -1, after Down`},
	} {
		t.Run(test.name, func(t *testing.T) {
			analysis := gen.Analyze(firstState(test.spec))
			var found []string
			for _, problem := range analysis.Errors {
				found = append(found, fmt.Sprintf("error %d: %s", problem.Place.Line, problem.Message))
			}
			for _, problem := range analysis.Warnings {
				found = append(found, fmt.Sprintf("warning %d: %s", problem.Place.Line, problem.Message))
			}
			if got := strings.Join(found, "; "); !strings.HasPrefix(got, test.want) || len(found) != strings.Count(test.want, "error ")+strings.Count(test.want, "warning ") {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
