package android

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/snapshot"
)

// keyCodes are those of Android's KeyEvent, and metaStates its flags for a left-hand modifier.
var (
	keyCodes = map[string]int{
		"Enter": 66, "Tab": 61, "Escape": 111, "Backspace": 67, "Delete": 112, "Insert": 124, "Home": 122, "End": 123, "PageUp": 92, "PageDown": 93,
		"ArrowUp": 19, "ArrowDown": 20, "ArrowLeft": 21, "ArrowRight": 22, "ContextMenu": 82, "Control": 113, "Shift": 59, "Alt": 57, "Meta": 117,
		" ": 62, ",": 55, ".": 56, "`": 68, "-": 69, "=": 70, "[": 71, "]": 72, `\`: 73, ";": 74, "'": 75, "/": 76, "@": 77, "+": 81, "*": 17, "#": 18,
	}
	metaStates = map[string]int{"Shift": 0x41, "Alt": 0x12, "Control": 0x3000, "Meta": 0x30000}
)

// keyCode returns 0 for a character that has no key of its own.
func keyCode(key string) int {
	const zero, letterA, firstFunction = 7, 29, 131
	number, err := strconv.Atoi(strings.TrimPrefix(key, "F"))
	switch letter := strings.ToLower(key); {
	case err == nil && key[0] == 'F':
		return firstFunction + number - 1
	case err == nil:
		return zero + number
	case len(key) == 1 && letter >= "a" && letter <= "z":
		return letterA + int(letter[0]-'a')
	}
	return keyCodes[key]
}

func (g *gesture) pressKey(ctx context.Context, key string, modifiers ...string) error {
	state := 0
	for _, modifier := range modifiers {
		state |= metaStates[modifier]
	}
	g.begun = true
	g.noteKey(key, modifiers)
	return g.mobile(ctx, "pressKey", fields{"keycode": keyCode(key), "metastate": state}, nil)
}

func (g *gesture) press(ctx context.Context) error {
	chord, err := snapshot.ParseChord(g.Text)
	if err != nil {
		return err
	}
	if err := g.inApp(); err != nil {
		return err
	}
	switch isCharacter := len([]rune(chord.Key)) == 1; {
	case isCharacter && len(chord.Modifiers) == 0:
		return g.write(ctx, chord.Key)
	case keyCode(chord.Key) == 0:
		return mapper.Obstaclef("Android has no key %q to press with a modifier", chord.Key)
	}
	return g.pressKey(ctx, chord.Key, chord.Modifiers...)
}

// enterText taps a field that lacks the focus, clears it or goes to its end, and types.
func (g *gesture) enterText(ctx context.Context, replace bool) error {
	target, point, err := g.reach(g.Targets[0])
	if err != nil {
		return err
	}
	// The widget may be the box that holds a field and its label.
	field := target.first(func(v *view) bool { return v.node.States.Has(snapshot.Field) })
	switch {
	case field == nil && !target.is("focusable"):
		return mapper.Obstaclef("it does not take text")
	case field != nil && field != target:
		if target, point, err = g.reach(field.node); err != nil {
			return err
		}
	}
	if !target.is("focused") {
		if err := g.touch(ctx, point, w3c.Pause(tapTime)); err != nil {
			return err
		}
		if target, err = g.awaitFocus(ctx, target); err != nil {
			return err
		}
	}
	switch {
	case target.node.Value == "" && target.node.States.Has(snapshot.Field):
	case replace:
		if err = g.pressKey(ctx, "a", "Control"); err == nil {
			err = g.pressKey(ctx, "Backspace")
		}
	default:
		err = g.pressKey(ctx, "End", "Control")
	}
	if err != nil {
		return err
	}
	return g.write(ctx, g.Text)
}

// awaitFocus returns the view that a tap gave the focus to. That may be another, as when a search bar opens its own field.
func (g *gesture) awaitFocus(ctx context.Context, tapped *view) (focused *view, err error) {
	earlier := tapped.window.first(func(v *view) bool { return v.is("focused") })
	_, err = poll(ctx, g.timeout, func() (bool, error) {
		err := g.settle(ctx, g.timeout, true)
		index := slices.IndexFunc(g.screen.views, func(v *view) bool {
			return v.is("focused") && (v == g.screen.find(tapped.node) || v.node.States.Has(snapshot.Field) && (earlier == nil || v != g.screen.find(earlier.node)))
		})
		if index >= 0 {
			focused = g.screen.views[index]
		}
		return index >= 0, err
	})
	if err == nil && focused == nil {
		err = mapper.Obstaclef("a tap does not give it the focus")
	}
	return focused, err
}

// piecePattern splits a text into line breaks, tabs, runs that the phone's key map has, and runs that it lacks.
var piecePattern = regexp.MustCompile(`\r\n|[\r\n\t]|[ -~]+|[^ -~\r\n\t]+`)

func (g *gesture) write(ctx context.Context, text string) (err error) {
	for _, piece := range piecePattern.FindAllString(text, -1) {
		switch first := piece[0]; {
		case first == '\r' || first == '\n':
			err = g.pressKey(ctx, "Enter")
		case first == '\t':
			err = g.pressKey(ctx, "Tab")
		case first >= ' ' && first <= '~':
			var strokes []w3c.Action
			for _, character := range piece {
				strokes = append(strokes, w3c.Action{"type": "keyDown", "value": string(character)}, w3c.Action{"type": "keyUp", "value": string(character)})
			}
			g.noteText(piece)
			err = g.act(ctx, w3c.Keyboard(strokes...))
		default:
			g.begun, g.commands = true, append(g.commands, "echo "+quote("adb cannot type this; type it by hand and press Enter here: "+piece)+"; read -r _")
			err = g.mobile(ctx, "type", fields{"text": piece}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
