package chromium

import (
	"context"
	"runtime"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

var modifierBits = map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

// namedKeys are the keys with a name, such as Enter, as a US keyboard has them.
var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	keys := map[string]kb.Key{
		"Shift": {Key: "Shift", Code: "ShiftLeft", Windows: 16}, "Control": {Key: "Control", Code: "ControlLeft", Windows: 17},
		"Alt": {Key: "Alt", Code: "AltLeft", Windows: 18}, "Meta": {Key: "Meta", Code: "MetaLeft", Windows: 91},
	}
	for _, key := range kb.Keys {
		if _, taken := keys[key.Key]; len(key.Key) > 1 && !taken {
			keys[key.Key] = *key
		}
	}
	return keys
})

// keyOf returns the key for a character or a name. A character that the keyboard lacks has no key code.
func keyOf(name string) kb.Key {
	if character, size := utf8.DecodeRuneInString(name); size == len(name) {
		if key := kb.Keys[character]; key != nil && character < unicode.MaxASCII {
			return *key
		}
		return kb.Key{Key: name, Text: name}
	}
	return namedKeys()[name]
}

// macCommands are the editing shortcuts that a Mac handles outside the page.
var macCommands = map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo"}

func (g *gesture) key(kind string, key kb.Key, modifiers int) {
	if key.Shift {
		modifiers |= modifierBits["Shift"]
	}
	event := fields{"type": kind, "key": key.Key, "code": key.Code, "windowsVirtualKeyCode": key.Windows, "modifiers": modifiers}
	shortcut := modifiers&^modifierBits["Shift"] != 0
	switch {
	case kind != "keyDown":
	case key.Text != "" && !shortcut:
		event["text"], event["unmodifiedText"] = key.Text, key.Text
	case runtime.GOOS == "darwin" && shortcut && macCommands[key.Code] != "":
		event["type"], event["commands"] = "rawKeyDown", []string{macCommands[key.Code]}
	default:
		event["type"] = "rawKeyDown"
	}
	g.dispatch("Input.dispatchKeyEvent", event)
}

func (g *gesture) stroke(name string, modifiers int) {
	key := keyOf(name)
	g.key("keyDown", key, modifiers)
	g.key("keyUp", key, modifiers)
}

func (g *gesture) press(ctx context.Context) error {
	chord, err := web.ParseChord(g.Text)
	if err != nil {
		return err
	}
	held := 0
	for _, modifier := range chord.Modifiers {
		held |= modifierBits[modifier]
		g.key("keyDown", keyOf(modifier), held)
	}
	g.stroke(chord.Key, held)
	for index := len(chord.Modifiers) - 1; index >= 0; index-- {
		held &^= modifierBits[chord.Modifiers[index]]
		g.key("keyUp", keyOf(chord.Modifiers[index]), held)
	}
	return g.flush(ctx)
}

// Stroke implements web.Hands.
func (g *gesture) Stroke(ctx context.Context, _ *snapshot.Node, key string) error {
	g.stroke(key, 0)
	return g.flush(ctx)
}

// Write implements web.Hands. On the real clock the page gets a frame after each key, as it would from a person.
func (g *gesture) Write(ctx context.Context, node *snapshot.Node, text string) error {
	pasted, characters := web.SplitText(text)
	if pasted != "" {
		g.dispatch("Input.insertText", fields{"text": pasted})
	}
	for _, character := range characters {
		switch {
		case character == '\n':
			g.stroke("Enter", 0)
		case unicode.IsControl(character):
			g.dispatch("Input.insertText", fields{"text": string(character)})
		default:
			g.stroke(string(character), 0)
		}
		if g.skip {
			continue
		}
		if err := g.flush(ctx); err != nil {
			return err
		}
		if err := g.Ask(ctx, node, "frame", fields{}, &struct{}{}); err != nil {
			return err
		}
	}
	return g.flush(ctx)
}
