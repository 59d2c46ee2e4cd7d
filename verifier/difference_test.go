package verifier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/spec"
)

func TestAFailedCheckKeepsTheFirstDifference(t *testing.T) {
	rows := func(count int, last ...any) (list []any) {
		for index := range count {
			list = append(list, fmt.Sprint("row ", index))
		}
		return append(list, last...)
	}
	long := strings.Repeat("é", 12_000)
	for name, test := range map[string]struct {
		expected, actual any
		differs          string
	}{
		"late item":      {rows(250, "wanted"), rows(250, "found"), "index 250"},
		"first item cut": {rows(200, "wanted"), rows(200, "found"), "index 200"},
		"early item":     {slices.Concat(rows(90, "wanted"), rows(300)), slices.Concat(rows(90, "found"), rows(300)), "index 90"},
		"late character": {long + "wanted" + long, long + "found" + long, "character 12001"},
		"past a message": {long[:5000] + "wanted", long[:5000] + "found", "character 2501"},
		"inside an item": {rows(300, long+"wanted"), rows(300, long+"found"), "index 300, character 12001"},
		"record":         {map[string]any{"a": long, "b": "wanted"}, map[string]any{"a": long, "b": "found"}, ""},
		"short":          {"wanted", "found", ""},
	} {
		w := &recorder{plan: &plan{purpose: exploring}}
		got := w.failedCheck(spec.Check{Kind: spec.KindPost, What: "x", Expected: test.expected, Actual: test.actual}, spec.Event{})
		if !strings.Contains(spec.Format(got.Expected), "wanted") || !strings.Contains(spec.Format(got.Actual), "found") || got.Differs != test.differs {
			t.Errorf("%s: the values lack the difference, which is said to be at %q", name, got.Differs)
		}
		read := w.failedCheck(spec.Check{
			Kind: spec.KindInvariant, What: "same", Expected: true, Actual: false,
			Readings: []spec.Reading{{What: "a", Value: test.expected}, {What: "b", Value: test.actual}},
		}, spec.Event{})
		for _, message := range []string{got.Message, read.Message} {
			if !strings.Contains(message, "wanted") || !strings.Contains(message, "found") || len(message) > 300 {
				t.Errorf("%s: the message is %.400q", name, message)
			}
		}
	}
}

func TestAFailedCheckKeepsAMissingLastItem(t *testing.T) {
	rows := slices.Repeat([]any{"same"}, 500)
	w := &recorder{plan: &plan{purpose: exploring}}
	got := w.failedCheck(spec.Check{Kind: spec.KindPost, What: "x", Expected: rows, Actual: rows[:499]}, spec.Event{})
	want := `["… 494 equal items"` + strings.Repeat(`, "same"`, 5)
	if spec.Format(got.Expected) != want+`, "same"]` || spec.Format(got.Actual) != want+"]" || got.Differs != "index 499" {
		t.Errorf("got %+v", got)
	}
}
