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
func strokes(keys ...string) (actions []Action) {
	for _, key := range keys {
		actions = append(actions, Action{Kind: KeyDown, Text: key})
	}
	for _, key := range slices.Backward(keys) {
		actions = append(actions, Action{Kind: KeyUp, Text: key})
	}
	return actions
}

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
// On the real clock the page gets a frame after each key, as it would from a person.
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
