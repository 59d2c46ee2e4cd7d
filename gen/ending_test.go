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
action Add(text in ["a", "b", "c"])
  pre !isOpen
  post notes = append(notes, text)
action Open
  pre !isOpen && len(notes) > 0
  post isOpen = true
action Lock
  pre isOpen
  post isLocked = !isLocked
action Close
  pre isOpen
  post isOpen = false`)
	if err != nil {
		t.Fatal(err)
	}
	start, _, _ := loaded.NewModel(spec.Environment{}).Start(nil)
	written, _, _ := spec.ParseEvents(spec.Place{}, strings.Repeat(`Add("c") Add("b") Open Close `, 10)+"Open Lock Close")
	goal, longest := Goal{Start: start}, 0
	for _, one := range written {
		goal.Events = append(goal.Events, one.Event)
	}
	shrunk, err := Shrink(t.Context(), goal, func(candidate []spec.Event) ([]spec.Event, error) {
		if longest = max(longest, len(candidate)); strings.HasSuffix(fmt.Sprint(candidate), "Lock Close]") {
			return candidate, nil
		}
		return nil, nil
	})
	if got := fmt.Sprint(shrunk); err != nil || got != `[Add("a") Open Lock Close]` || longest > 6 {
		t.Errorf("got %s and %v, and a candidate of %d events", got, err, longest)
	}
}
