package snapshot

import (
	"fmt"
	"testing"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"enter": `[] "Enter" <nil>`, "+": `[] "+" <nil>`, "Space": `[] " " <nil>`,
		"ctrl+Shift+a": `["Control" "Shift"] "a" <nil>`, "Control++": `["Control"] "+" <nil>`,
		"":         `[] "" the key is empty`,
		"Entr":     `[] "" "Entr" is not a key; did you mean Enter?`,
		"Contol+A": `[] "" "Contol" is not a modifier key; did you mean Control?`,
	} {
		chord, err := ParseChord(text)
		if got := fmt.Sprintf("%q %q %v", chord.Modifiers, chord.Key, err); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseHeld(t *testing.T) {
	for text, want := range map[string]string{
		"": `[] <nil>`, "shift": `["Shift"] <nil>`, "Ctrl + Alt+Control": `["Control" "Alt"] <nil>`,
		"Shfit":  `[] "Shfit" is not a modifier key; did you mean Shift?`,
		"Alt+Q":  `[] "Q" is not a modifier key; they are Control, Shift, Alt and Meta`,
		"Shift+": `[] "" is not a modifier key; they are Control, Shift, Alt and Meta`,
	} {
		held, err := ParseHeld(text)
		if got := fmt.Sprintf("%q %v", held, err); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
