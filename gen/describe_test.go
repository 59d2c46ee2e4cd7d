package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/gen"
)

func TestGenerateWritesWhatTheModelExpects(t *testing.T) {
	start := firstState(`widget plus = button
widget count = status
widget clock = timer
state n = 0
expect count.text = string(n)
action Add(by in [2])
  pre  plus.enabled
  do   click plus
  post n = n + by
  post clock.text = any`)
	var output strings.Builder
	strategy := orPanic(gen.New("random", start.Model().Spec(), gen.Options{Length: 1}))
	cases, events, err := gen.Generate(t.Context(), &output, strategy, start, 1, func(number int) string { return fmt.Sprint("string ", number) })
	want := `format 1
case "string 1"
Add(2)
  pre  plus.enabled = ?
  pre  clock.text = ?
  pre  count.text = "0"
  do   click plus
  post clock.text = ?
  post count.text = "2"
`
	if difference := cmp.Diff(want, output.String()); difference != "" || cases != 1 || events != 1 || err != nil {
		t.Errorf("%d strings, %d events, %v\n%s", cases, events, err, difference)
	}
}

func TestOutdated(t *testing.T) {
	current := []string{`pre  a.text = "0"`, "do   click key(7)", `post a.text = "7"`, "post b.text = ?"}
	for recorded, want := range map[string]string{
		`post a.text = "7"`: "", "post a.text = ?": "", `post b.text = "x"`: "", `post c.text = "x"`: "", `pre  a.text = "1"`: "", "do   click ?": "",
		`post a.text = "8"`: `the file expects a.text = "8", and the spec now predicts "7"`,
		"do   click key(8)": "the file has `do click key(8)`, and the spec no longer does that",
	} {
		if got := gen.Outdated([]string{recorded}, current); got != want {
			t.Errorf("%s: got %q, want %q", recorded, got, want)
		}
	}
}
