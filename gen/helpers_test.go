package gen_test

import (
	"errors"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

const keypad = `widget key(label) = button "{label}"
widget clear = button "C"
widget display = status
state digits = 0
action Digit(d in 0..9)
  weight 3
  do   click key(d)
  post digits = min(digits + 1, 9)
action Clear
  do   click clear
  post digits = 0
action Reload
  weight 0
  do reload
`

func orPanic[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

// firstState starts a spec's model with no device.
func firstState(text string) *spec.State {
	state, _, err := orPanic(spec.Parse("a.spec", text)).NewModel(spec.Environment{}).Start(nil)
	return orPanic(state, err)
}

// chosenEvents takes up to count strings from a strategy, and fails on an event that the model forbids.
func chosenEvents(t *testing.T, strategy gen.Strategy, start *spec.State, count int) (events []string) {
	t.Helper()
	for range count {
		source := strategy.Begin()
		for state := start; source != nil; {
			event, err := source(state)
			if errors.Is(err, gen.ErrEnd) || errors.Is(err, gen.ErrStuck) {
				break
			}
			if err != nil || !orPanic(state.Allows(event)) {
				t.Fatalf("after %v came %s: %v", events, event, err)
			}
			events, state = append(events, event.String()), orPanic(orPanic(state.Step(event)).Predict())
		}
	}
	return events
}
