package gen_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

func randomEvents(t *testing.T, text string, seed uint64, only ...string) []string {
	t.Helper()
	start := firstState(text)
	return chosenEvents(t, orPanic(gen.New("random", start.Model().Spec(), gen.Options{Seed: seed, Length: 500, Only: only})), start, 4)
}

func TestRandomFollowsItsSeed(t *testing.T) {
	events := randomEvents(t, keypad, 1)
	if len(events) != 2000 || !slices.Equal(events, randomEvents(t, keypad, 1)) {
		t.Errorf("one seed gave two runs, or %d events and not 2000", len(events))
	}
	if slices.Equal(events, randomEvents(t, keypad, 2)) || slices.Equal(events[:500], events[500:1000]) {
		t.Error("two seeds, or two strings of one, are the same")
	}
}

func TestRandomHonoursWeights(t *testing.T) {
	events := strings.Join(randomEvents(t, keypad, 1), " ")
	if clears, reloads := strings.Count(events, "Clear"), strings.Count(events, "Reload"); clears < 440 || clears > 560 || reloads != 0 {
		t.Errorf("got %d of Clear and %d of Reload, want about 500 and none", clears, reloads)
	}
}

func TestRandomHonoursOnly(t *testing.T) {
	for only, want := range map[string]string{
		"clear": "[Clear]", "Reload": "[Reload]", "key(7) Clear": "[Clear Digit(7)]",
		"key": "[Digit(0) Digit(1) Digit(2) Digit(3) Digit(4) Digit(5) Digit(6) Digit(7) Digit(8) Digit(9)]",
	} {
		events := randomEvents(t, keypad, 1, strings.Fields(only)...)
		slices.Sort(events)
		if fmt.Sprint(slices.Compact(events)) != want {
			t.Errorf("--only %s: want %s", only, want)
		}
	}
	for only, want := range map[string]string{"Cleer": "called Cleer; did you mean Clear?", "display": "no action touches display"} {
		if _, err := gen.New("random", firstState(keypad).Model().Spec(), gen.Options{Length: 1, Only: []string{only}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("--only %s: got %v, want %s", only, err, want)
		}
	}
}

func TestRandomFindsBoundsAndNarrowGuards(t *testing.T) {
	events := randomEvents(t, "action Pay(n in -5..1000000000000)\ndo back\naction Guess(n in 0..999)\nweight 0.01\npre n == 777\ndo back", 1)
	for _, want := range []string{"Pay(-5)", "Pay(0)", "Pay(1000000000000)", "Guess(777)"} {
		if !slices.Contains(events, want) {
			t.Errorf("%s was never chosen", want)
		}
	}
}

func TestRandomSaysWhenNothingIsPossible(t *testing.T) {
	start := firstState("action A\npre false\ndo back")
	if _, err := orPanic(gen.New("random", start.Model().Spec(), gen.Options{Length: 1})).Begin()(start); !errors.Is(err, gen.ErrStuck) {
		t.Errorf("got %v, want ErrStuck", err)
	}
}

// BenchmarkModel measures choosing an event, applying it and evaluating the expects, with no device.
func BenchmarkModel(b *testing.B) { benchmarkModel(b, "random") }

func benchmarkModel(b *testing.B, name string) {
	loaded := orPanic(spec.Load("../examples/todomvc.spec"))
	start, _, err := loaded.NewModel(spec.Environment{}).Start(nil)
	strategy := orPanic(gen.New(name, loaded, gen.Options{Seed: 1, Length: 50}))
	source, state := strategy.Begin(), orPanic(start, err)
	b.ReportAllocs()
	for b.Loop() {
		event, err := source(state)
		if errors.Is(err, gen.ErrEnd) {
			source, state = strategy.Begin(), start
			event, err = source(state)
		}
		state = orPanic(orPanic(state.Step(orPanic(event, err))).Predict())
		orPanic(state.Standing())
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "events/s")
}
