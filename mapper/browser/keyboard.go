package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// strokes presses keys in turn, and releases them in the opposite order.
func strokes(keys ...string) []Action { return append(keysDown(keys), keysUp(keys)...) }

func keysDown(keys []string) (actions []Action) {
	for _, key := range keys {
		actions = append(actions, Action{Kind: KeyDown, Text: key})
	}
	return actions
}

func keysUp(keys []string) (actions []Action) {
	for _, key := range slices.Backward(keys) {
		actions = append(actions, Action{Kind: KeyUp, Text: key})
	}
	return actions
}

// holdKeys presses the modifiers that the input names, if it is of a verb that takes them.
func (g *gesture) holdKeys(ctx context.Context) (err error) {
	if g.Text == "" || !snapshot.HoldsKeys(g.Verb) {
		return nil
	}
	if g.tab.held, err = snapshot.ParseHeld(g.Text); err != nil {
		return err
	}
	return g.protocol.Act(ctx, g.tab.focused(), keysDown(g.tab.held)...)
}

// releaseKeys lets them go, unless the page cannot take that yet.
func (g *gesture) releaseKeys(ctx context.Context) error {
	if g.tab.held == nil || g.tab.IsHalted() {
		return nil
	}
	err := g.protocol.Act(ctx, g.tab.Main(), keysUp(g.tab.held)...)
	if err == nil {
		g.tab.held = nil
	}
	return err
}

// Holds reports whether a modifier key is down for the pointer's gesture.
func (t *Tab) Holds(modifier string) bool { return slices.Contains(t.held, modifier) }

// press takes a chord as a browser does. In "Control+A" the capital names the key, and only Shift makes it one.
func (g *gesture) press(ctx context.Context) error {
	chord, err := snapshot.ParseChord(g.Text)
	switch {
	case err != nil:
		return err
	case len(chord.Key) == 1 && slices.Contains(chord.Modifiers, "Shift"):
		chord.Key = strings.ToUpper(chord.Key)
	case len(chord.Key) == 1 && len(chord.Modifiers) > 0:
		chord.Key = strings.ToLower(chord.Key)
	}
	return g.act(ctx, g.tab.focused(), strokes(append(chord.Modifiers, chord.Key)...)...)
}

// keys gives actions of the keyboard to a node's document.
func (g *gesture) keys(ctx context.Context, node *snapshot.Node, actions []Action) error {
	f, _ := g.locate(node)
	return g.act(ctx, cmp.Or(f, g.tab.Main()), actions...)
}

// typing returns the actions for a text. A long one is pasted but for its end.
// On the real clock the page gets a moment after each key, as it would from a person. A skipped clock gives it that by itself.
func typing(text string, skips bool) (actions []Action) {
	const mostStrokes = 64
	characters := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	pasted := max(len(characters)-mostStrokes, 0)
	if pasted > 0 {
		actions = append(actions, Action{Kind: Insert, Text: string(characters[:pasted])})
	}
	for _, character := range characters[pasted:] {
		switch {
		case character == '\n':
			actions = append(actions, strokes("Enter")...)
		case unicode.IsControl(character) || unicode.Is(unicode.Co, character):
			// No keyboard has these, and WebDriver would take one for private use for a named key.
			actions = append(actions, Action{Kind: Insert, Text: string(character)})
		default:
			actions = append(actions, strokes(string(character))...)
		}
		if !skips {
			actions = append(actions, Action{Kind: Draw})
		}
	}
	return actions
}
