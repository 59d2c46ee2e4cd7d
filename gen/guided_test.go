package gen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Undo is never possible on the app, but after any step the model cannot know that.
func TestGuidedIsNotLuredByMovesThatNeverCome(t *testing.T) {
	parsed := orPanic(spec.Parse("a.spec", `widget undo = button "Undo"
state mode = "plain"
action Plain
  do   back
  post mode = "plain"
action Fancy
  do   back
  post mode = "fancy"
action Undo
  pre  mode == "plain" && undo.visible
  do   click undo
`))
	tree := &snapshot.Tree{Root: &snapshot.Node{Role: "document"}}
	source := orPanic(gen.New("guided", parsed, gen.Options{Seed: 1, Length: 100})).Begin()
	state, _, err := parsed.NewModel(spec.Environment{}).Start(tree)
	var actions []string
	for range 100 {
		event := orPanic(source(orPanic(state, err)))
		actions = append(actions, event.Action)
		state, _, err = orPanic(state.Step(event)).Verify(tree)
	}
	if plain := len(slices.DeleteFunc(actions, func(name string) bool { return name != "Plain" })); plain < 35 || plain > 65 {
		t.Errorf("Plain was %d of 100 events, want about half", plain)
	}
}

// Hashes of values differ from one process to the next, and the events must not.
func TestGuidedGivesTheSameEventsInAnyProcess(t *testing.T) {
	start := firstState(keypad)
	strategy := orPanic(gen.New("guided", start.Model().Spec(), gen.Options{Seed: 1, Length: 6}))
	const want = "Digit(5) Digit(8) Digit(3) Digit(7) Digit(4) Clear Digit(6) Digit(2) Clear Digit(9) Digit(0) Digit(1) Digit(4) Digit(7) Digit(3) Digit(5) Digit(2) Digit(9)"
	if got := strings.Join(chosenEvents(t, strategy, start, 3), " "); got != want {
		t.Errorf("got %s", got)
	}
}

func BenchmarkModelGuided(b *testing.B) { benchmarkModel(b, "guided") }
