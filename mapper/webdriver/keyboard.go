package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// namedKeys holds the private-use characters by which the protocol names keys.
var namedKeys = map[string]rune{
	"Backspace": 0xE003, "Tab": 0xE004, "Enter": 0xE006, "Shift": 0xE008, "Control": 0xE009, "Alt": 0xE00A, "Escape": 0xE00C,
	"PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "ArrowLeft": 0xE012, "ArrowUp": 0xE013, "ArrowRight": 0xE014,
	"ArrowDown": 0xE015, "Insert": 0xE016, "Delete": 0xE017, "F1": 0xE031, "F2": 0xE032, "F3": 0xE033, "F4": 0xE034, "F5": 0xE035,
	"F6": 0xE036, "F7": 0xE037, "F8": 0xE038, "F9": 0xE039, "F10": 0xE03A, "F11": 0xE03B, "F12": 0xE03C, "Meta": 0xE03D,
}

func keyAction(kind, key string) w3c.Action {
	if code, named := namedKeys[key]; named {
		key = string(code)
	}
	return w3c.Action{"type": kind, "value": key}
}

// strokes presses keys in turn, and releases them in the opposite order.
func strokes(keys ...string) []w3c.Action {
	var actions []w3c.Action
	for _, key := range keys {
		actions = append(actions, keyAction("keyDown", key))
	}
	for _, key := range slices.Backward(keys) {
		actions = append(actions, keyAction("keyUp", key))
	}
	return actions
}

func (g *gesture) press(ctx context.Context) error {
	chord, err := web.ParseChord(g.Text)
	if err != nil {
		return err
	}
	if chord.Key == "ContextMenu" {
		return errors.New("WebDriver has no ContextMenu key; use rightclick")
	}
	return g.act(ctx, g.receiver(g.tab.focus), w3c.Keyboard(strokes(append(chord.Modifiers, chord.Key)...)...))
}

// Stroke implements web.Hands.
func (g *gesture) Stroke(ctx context.Context, node *snapshot.Node, key string) error {
	f, _ := g.locate(node)
	return g.act(ctx, g.receiver(f), w3c.Keyboard(strokes(key)...))
}

// isKey reports whether a key action types the character. One for private use would be taken for a named key.
func isKey(character rune) bool {
	return character == '\n' || !unicode.IsControl(character) && !unicode.Is(unicode.Co, character)
}

// Write implements web.Hands. On the real clock the page gets a frame after each key, as it would from a person.
func (g *gesture) Write(ctx context.Context, node *snapshot.Node, text string) error {
	const frameTime = 17 * time.Millisecond
	f, _ := g.locate(node)
	pasted, characters := web.SplitText(text)
	for pasted != "" || len(characters) > 0 {
		if pasted != "" {
			g.begun = true
			if err := g.Ask(ctx, node, "insert", fields{"text": pasted}, nil); err != nil {
				return err
			}
		}
		var actions []w3c.Action
		for ; len(characters) > 0 && isKey(characters[0]); characters = characters[1:] {
			if actions != nil && !g.skip {
				actions = append(actions, w3c.Pause(frameTime))
			}
			actions = append(actions, strokes(strings.Replace(string(characters[0]), "\n", "Enter", 1))...)
		}
		pasted = ""
		if len(characters) > 0 {
			pasted, characters = string(characters[0]), characters[1:]
		}
		if actions != nil {
			if err := g.act(ctx, g.receiver(f), w3c.Keyboard(actions...)); err != nil {
				return err
			}
		}
	}
	return nil
}
