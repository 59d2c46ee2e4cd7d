package chromium

import (
	"runtime"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/guispec/guispec/mapper/browser"
)

var modifierBits = map[string]int64{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

// modifiers returns the bits of the keys that are held for the pointer.
func (t *tab) modifiers() (bits int64) {
	for name, bit := range modifierBits {
		if t.Holds(name) {
			bits |= bit
		}
	}
	return bits
}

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

// keyEvent returns that of a KeyDown or a KeyUp, with the modifiers that are held.
func keyEvent(action browser.Action, modifiers int64) input.DispatchKeyEventParams {
	key := keyOf(action.Text)
	if key.Shift {
		modifiers |= modifierBits["Shift"]
	}
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: modifiers}
	shortcut := modifiers&^modifierBits["Shift"] != 0
	switch {
	case action.Kind == browser.KeyUp:
		event.Type = input.DispatchKeyEventTypeKeyUp
	case key.Text != "" && !shortcut:
		event.Type, event.Text, event.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, key.Text, key.Text
	case runtime.GOOS == "darwin" && shortcut && macCommands[key.Code] != "":
		event.Commands = []string{macCommands[key.Code]}
	}
	return event
}
