package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Chord is a key pressed while modifiers are held.
type Chord struct {
	// Modifiers are among Control, Shift, Alt and Meta, in the order they go down.
	Modifiers []string
	// Key is one character, or a key's name as the DOM spells it, such as ArrowUp.
	Key string
}

var (
	modifierNames = []string{"Control", "Shift", "Alt", "Meta"}
	keyNames      = append(strings.Fields(`Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown
		ArrowUp ArrowDown ArrowLeft ArrowRight ContextMenu F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12`), modifierNames...)
	keySynonyms = map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter",
		"del": "Delete", "space": " ", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
)

// ParseChord reads a chord such as "Control+A", "Enter" or "+". Names ignore case.
func ParseChord(text string) (Chord, error) {
	if text == "" {
		return Chord{}, errors.New("the key is empty")
	}
	var chord Chord
	for {
		word, rest, found := strings.Cut(text, "+")
		if !found || word == "" {
			break
		}
		modifier, err := modifierName(word)
		if err != nil {
			return Chord{}, err
		}
		chord.Modifiers, text = append(chord.Modifiers, modifier), rest
	}
	chord.Key = text
	if utf8.RuneCountInString(text) != 1 {
		chord.Key = keyName(strings.TrimSpace(text))
		if chord.Key == "" {
			return Chord{}, fmt.Errorf("%q is not a key%s", text, DidYouMean(text, keyNames))
		}
	}
	return chord, nil
}

// ParseHeld reads modifiers such as "Shift" or "Control+Alt", and returns each once. An empty text holds none.
func ParseHeld(text string) (modifiers []string, err error) {
	if text == "" {
		return nil, nil
	}
	for word := range strings.SplitSeq(text, "+") {
		modifier, err := modifierName(word)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(modifiers, modifier) {
			modifiers = append(modifiers, modifier)
		}
	}
	return modifiers, nil
}

func modifierName(word string) (string, error) {
	if name := keyName(strings.TrimSpace(word)); slices.Contains(modifierNames, name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is not a modifier key%s", word, cmp.Or(DidYouMean(word, modifierNames), "; they are Control, Shift, Alt and Meta"))
}

func keyName(word string) string {
	for _, name := range keyNames {
		if strings.EqualFold(name, word) {
			return name
		}
	}
	return keySynonyms[strings.ToLower(word)]
}
