package gen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/guispec/guispec/spec"
)

func TestAFailureWithItsCauseAtTheEndIsShrunkOnShortStrings(t *testing.T) {
	loaded, err := spec.Parse("a.spec", `state notes = []
state isOpen = false
state isLocked = false
state pages = [{tags: []}]
action Add(text in ["a", "b", "c"])
  pre !isOpen
  post notes = append(notes, text)
action Open
  pre !isOpen && len(notes) > 0
  post isOpen = true
action Lock
  pre isOpen
  post isLocked = !isLocked
action Tag
  pre isOpen
  post pages[0].tags = len(pages[0].tags) == 0 ? ["new"] : []
action Close
  pre isOpen
  post isOpen = false`)
	if err != nil {
		t.Fatal(err)
	}
	start, _, _ := loaded.NewModel(spec.Environment{}).Start(nil)
	for ending, want := range map[string]string{"Open Lock Close": "Open Lock Close", "Open Tag Close Add(\"a\") Add(\"b\") Open Lock Lock Tag": "Open Tag Tag"} {
		written, _, _ := spec.ParseEvents(spec.Place{}, strings.Repeat(`Add("c") Add("b") Open Close `, 10)+ending)
		goal, longest := Goal{Start: start, IsDear: true}, 0
		for _, one := range written {
			goal.Events = append(goal.Events, one.Event)
		}
		shrunk, err := Shrink(t.Context(), goal, func(candidate []spec.Event) ([]spec.Event, error) {
			text := fmt.Sprint(candidate)
			if longest = max(longest, len(candidate)); strings.HasSuffix(text, "Lock Close]") || strings.HasSuffix(text, "Tag]") && strings.Count(text, "Tag") == 2 {
				return candidate, nil
			}
			return nil, nil
		})
		if got := fmt.Sprint(shrunk); err != nil || got != `[Add("a") `+want+"]" || longest > 6 {
			t.Errorf("got %s and %v, and a candidate of %d events", got, err, longest)
		}
	}
}
