package spec

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyValue(depth int) *rapid.Generator[any] {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "in", "a²", `\`, "“", "//", ")", "a" + uniqueCall, secretCall("KEY") + uniqueCall}))
	kinds := []*rapid.Generator[any]{
		text.AsAny(), rapid.IntMin(-math.MaxInt).AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil),
	}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny(), rapid.MapOfN(text, anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestAnyEventSurvivesWriting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := Event{Action: "Add", Arguments: rapid.SliceOfN(anyValue(2), 0, 6).Draw(t, "arguments")}
		events, comment, err := ParseEvents(Place{Line: 1}, original.String()+" Next // why")
		if err != nil || len(events) != 2 || !events[0].Equal(original) || comment != "// why" {
			t.Fatalf("%s came back as %v, %q, %v", original, events, comment, err)
		}
	})
}

func TestEventFaults(t *testing.T) {
	for line, want := range map[string]string{
		`A Add(“milk”)`: "e:4:7: “ is a curly quote", `Add(milk)`: "e:4:5: an argument is a plain value", `Add("a"`: "e:4:4: this ( is never closed",
		`A, B`: "e:4:2: expected an event", `A # why`: "e:4:3: a comment starts with //",
	} {
		_, _, err := ParseEvents(Place{File: "e", Line: 4}, line)
		wantError(t, err, want)
	}
}

func TestCheckEvent(t *testing.T) {
	loaded := parse(t, "action Digit(d in 0..9)\ndo back")
	for text, want := range map[string]string{
		"Digit(42)": "<nil>", "Digt(1)": "the spec has no action Digt; did you mean Digit?",
		"Digit": "Digit(d) takes 1 argument, not 0", `Digit("1")`: `d of Digit is an integer, and "1" is not`,
	} {
		if got := fmt.Sprint(loaded.CheckEvent(event(text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzParseEvents(f *testing.F) {
	f.Add(`Digit(1) Plus Add("a\n" + unique(), [-1.5, nil], {a: secret("B")}) // why`)
	f.Fuzz(func(t *testing.T, line string) {
		events, _, err := ParseEvents(Place{File: "e", Line: 1}, line)
		if err != nil && !strings.HasPrefix(err.Error(), "e:") {
			t.Fatalf("the error has no place: %v", err)
		}
		for _, parsed := range events {
			if again := event(parsed.String()); again.String() != parsed.String() {
				t.Fatalf("%s came back as %s", parsed, again)
			}
		}
	})
}

func TestAnEventKeepsItsKindThroughAStoredFile(t *testing.T) {
	for written, want := range map[string]Event{
		"check n == 1": Claim(" n == 1 "), `do click button "do"`: Raw{Verb: "click", Widgets: []string{`button "do"`}}.Event(),
		"do back": Raw{Verb: "back"}.Event(), "checkOut": {Action: "checkOut"}, "": {},
	} {
		if got := StoredEvent(written); want.String() != written || got.Kind != want.Kind || got.Text != want.Text || !got.Equal(want) {
			t.Errorf("%q is read as %#v, want %#v", written, got, want)
		}
	}
}
