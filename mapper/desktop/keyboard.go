package desktop

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

var namedKeys = map[string]xproto.Keysym{
	"Enter": 0xff0d, "Tab": 0xff09, "Escape": 0xff1b, "Backspace": 0xff08, "Delete": 0xffff, "Insert": 0xff63,
	"Home": 0xff50, "ArrowLeft": 0xff51, "ArrowUp": 0xff52, "ArrowRight": 0xff53, "ArrowDown": 0xff54,
	"PageUp": 0xff55, "PageDown": 0xff56, "End": 0xff57, "ContextMenu": 0xff67,
	"Shift": 0xffe1, "Control": 0xffe3, "Alt": 0xffe9, "Meta": 0xffeb,
}

// symbolOf returns X's symbol for a character, or for a key's name.
func symbolOf(key string) xproto.Keysym {
	const firstFunctionKey, firstUnicode = 0xffbe, 0x1000000
	character, size := utf8.DecodeRuneInString(key)
	switch {
	case size < len(key) && namedKeys[key] != 0:
		return namedKeys[key]
	case size < len(key):
		number, _ := strconv.Atoi(key[1:])
		return xproto.Keysym(firstFunctionKey + number - 1)
	case character < 0x100:
		return xproto.Keysym(character)
	}
	return xproto.Keysym(firstUnicode + character)
}

type key struct {
	code    xproto.Keycode
	shifted bool
}

// keyboard finds the key for a symbol. A symbol that the layout lacks is lent a key that has none.
type keyboard struct {
	*display
	layout map[xproto.Keysym]key
	spare  []xproto.Keycode
	// lent holds the symbols of the first spare keys.
	lent []xproto.Keysym
}

func newKeyboard(d *display) (*keyboard, error) {
	setup := xproto.Setup(d.x)
	mapping, _ := xproto.GetKeyboardMapping(d.x, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if mapping == nil {
		return nil, errDisplayLost
	}
	k, code := &keyboard{display: d, layout: map[xproto.Keysym]key{}}, setup.MinKeycode
	for symbols := range slices.Chunk(mapping.Keysyms, int(mapping.KeysymsPerKeycode)) {
		if slices.Max(symbols) == 0 && code > setup.MinKeycode {
			k.spare = append(k.spare, code)
		}
		for level, symbol := range symbols[:min(2, len(symbols))] {
			if _, known := k.layout[symbol]; !known {
				k.layout[symbol] = key{code, level == 1}
			}
		}
		code++
	}
	return k, nil
}

// keyFor reports false if all spare keys are lent.
func (k *keyboard) keyFor(symbol xproto.Keysym) (key, bool) {
	if found, known := k.layout[symbol]; known {
		return found, true
	}
	index := slices.Index(k.lent, symbol)
	if index < 0 {
		if index = len(k.lent); index == len(k.spare) {
			return key{}, false
		}
		k.lent = append(k.lent, symbol)
		xproto.ChangeKeyboardMapping(k.x, 1, k.spare[index], 2, []xproto.Keysym{symbol, symbol})
	}
	return key{code: k.spare[index]}, true
}

// restore takes back the keys that were lent.
func (k *keyboard) restore() {
	for index := range k.lent {
		xproto.ChangeKeyboardMapping(k.x, 1, k.spare[index], 2, []xproto.Keysym{0, 0})
	}
	k.lent = nil
	_ = k.sync() // A lost display has no keys to take back.
}

// stroke presses the keys in order, and releases them in reverse.
func (g *gesture) stroke(ctx context.Context, names ...string) error {
	board := g.display.keyboard
	var codes []xproto.Keycode
	for _, name := range names {
		lent := len(board.lent)
		found, free := board.keyFor(symbolOf(name))
		if !free {
			// The program looks a key up when it handles it, so a key keeps its symbol until then.
			if err := g.settle(ctx); err != nil {
				return err
			}
			board.restore()
			if found, free = board.keyFor(symbolOf(name)); !free {
				return errors.New("the display's keyboard has no spare key for a character that its layout lacks")
			}
		}
		if len(board.lent) != lent {
			if err := g.flush(ctx); err != nil {
				return err
			}
		}
		if shift := board.layout[namedKeys["Shift"]].code; found.shifted && !slices.Contains(codes, shift) {
			codes = append(codes, shift)
		}
		codes = append(codes, found.code)
	}
	g.begun = true
	for _, code := range codes {
		xtest.FakeInput(board.x, xproto.KeyPress, byte(code), 0, board.root, 0, 0, 0)
	}
	for _, code := range slices.Backward(codes) {
		xtest.FakeInput(board.x, xproto.KeyRelease, byte(code), 0, board.root, 0, 0, 0)
	}
	return nil
}

// claimKeys makes sure that keys go to the program, and to no other on a shared display.
func (g *gesture) claimKeys(ctx context.Context) error {
	if !slices.ContainsFunc(g.windows, g.display.hasFocus) {
		if err := g.settle(ctx); err != nil {
			return err
		}
		if !slices.ContainsFunc(g.windows, g.display.hasFocus) && (g.display.server == nil || len(g.windows) == 0) {
			return mapper.Obstaclef("the program has no window that takes keys")
		}
	}
	return nil
}

func (g *gesture) press(ctx context.Context) error {
	chord, err := snapshot.ParseChord(g.Text)
	if err != nil {
		return err
	}
	if err := g.claimKeys(ctx); err != nil {
		return err
	}
	// In "Control+A" the capital names the key, and only Shift makes it one.
	if utf8.RuneCountInString(chord.Key) == 1 && len(chord.Modifiers) > 0 {
		chord.Key = strings.ToLower(chord.Key)
	}
	return g.stroke(ctx, append(chord.Modifiers, chord.Key)...)
}
