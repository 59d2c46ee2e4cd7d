package gen_test

import (
	"slices"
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

func BenchmarkModelGuided(b *testing.B) { benchmarkModel(b, "guided") }
