package webdriver

import (
	"cmp"
	"context"
	"errors"
	"math"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// namedKeys holds the private-use characters by which the protocol names keys.
var namedKeys = map[string]rune{
	"Backspace": 0xE003, "Tab": 0xE004, "Enter": 0xE006, "Shift": 0xE008, "Control": 0xE009, "Alt": 0xE00A, "Escape": 0xE00C,
	"PageUp": 0xE00E, "PageDown": 0xE00F, "End": 0xE010, "Home": 0xE011, "ArrowLeft": 0xE012, "ArrowUp": 0xE013, "ArrowRight": 0xE014,
	"ArrowDown": 0xE015, "Insert": 0xE016, "Delete": 0xE017, "F1": 0xE031, "F2": 0xE032, "F3": 0xE033, "F4": 0xE034, "F5": 0xE035,
	"F6": 0xE036, "F7": 0xE037, "F8": 0xE038, "F9": 0xE039, "F10": 0xE03A, "F11": 0xE03B, "F12": 0xE03C, "Meta": 0xE03D,
}

// Act implements browser.Protocol. Actions in a row from one source go in one command.
func (d *Device) Act(ctx context.Context, f *browser.Frame, actions ...browser.Action) error {
	var view whereabouts
	if actions[0].Kind == browser.TouchStart {
		if err := d.Ask(ctx, f, "place", nil, &view); err != nil {
			return err
		}
	}
	var pending w3c.Source
	for _, action := range actions {
		if action.Kind == browser.KeyDown && action.Text == "ContextMenu" {
			return errors.New("WebDriver has no ContextMenu key; use rightclick")
		}
		if action.Clicks > 1 && d.firefox && f.Tab.Holds("Control") {
			return errors.New("with Control held, Firefox's driver makes two single clicks of a doubleclick")
		}
		source := d.encode(action, view)
		if source.ID == pending.ID {
			source.Actions = append(pending.Actions, source.Actions...)
		} else if err := d.give(ctx, f, pending); err != nil {
			return err
		}
		pending = source
		if action.Kind != browser.Insert {
			continue
		}
		if err := d.Ask(ctx, f, "insert", fields{"text": action.Text}, nil); err != nil {
			return err
		}
	}
	return d.give(ctx, f, pending)
}

var buttons = map[browser.Button]int{browser.LeftButton: 0, browser.RightButton: 2}

// encode returns a source with the action, or none for an Insert. The protocol lets a finger go no further than the view.
func (d *Device) encode(action browser.Action, view whereabouts) w3c.Source {
	const frameTime = 17 * time.Millisecond
	key := action.Text
	if code, named := namedKeys[key]; named {
		key = string(code)
	}
	switch action.Kind {
	case browser.Move:
		// A widget one pixel wide needs fractions, for which a server without BiDi may be too old.
		return w3c.Pointer("mouse", moveTo(action.At, d.isClassic()))
	case browser.Press:
		return w3c.Pointer("mouse", w3c.Down(buttons[action.Button]))
	case browser.Release:
		return w3c.Pointer("mouse", w3c.Up(buttons[action.Button]))
	case browser.Wheel:
		at, by := action.At, action.By
		turn := w3c.Action{"type": "scroll", "origin": "viewport", "x": int(at.X), "y": int(at.Y), "deltaX": int(by.X), "deltaY": int(by.Y)}
		return w3c.Source{Type: "wheel", ID: "wheel", Actions: []w3c.Action{turn}}
	case browser.TouchStart:
		return w3c.Pointer("touch", moveTo(within(action.At, view.Width, view.Height), true), w3c.Down(0))
	case browser.TouchMove:
		return w3c.Pointer("touch", moveTo(within(action.At, view.Width, view.Height), true))
	case browser.TouchEnd:
		return w3c.Pointer("touch", w3c.Up(0))
	case browser.KeyDown:
		return w3c.Keyboard(w3c.Action{"type": "keyDown", "value": key})
	case browser.KeyUp:
		return w3c.Keyboard(w3c.Action{"type": "keyUp", "value": key})
	case browser.Draw:
		return w3c.Keyboard(w3c.Pause(frameTime))
	}
	return w3c.Source{}
}

func moveTo(to browser.Point, whole bool) w3c.Action {
	if whole {
		to = browser.Point{X: math.Floor(to.X), Y: math.Floor(to.Y)}
	}
	return w3c.Action{"type": "pointerMove", "origin": "viewport", "x": to.X, "y": to.Y, "duration": 0}
}

// within returns the nearest point inside a viewport.
func within(point browser.Point, width, height float64) browser.Point {
	return browser.Point{X: min(max(point.X, 0), width-1), Y: min(max(point.Y, 0), height-1)}
}

// give sends a source's actions, if it has any.
func (d *Device) give(ctx context.Context, f *browser.Frame, source w3c.Source) error {
	if source.Actions == nil {
		return nil
	}
	err := d.protocol.act(ctx, d.Receiver(f), source)
	if errors.Is(err, w3c.OutOfBounds) {
		// The protocol checks a move before it makes it, and each press follows a move.
		d.LosePointer()
		return mapper.Obstaclef("it is outside the viewport")
	}
	return err
}

// does calls a method of the agent that answers with yes or no, for a widget and its place.
func (d *Device) does(ctx context.Context, at browser.Target, method, event string) (bool, error) {
	var answer struct{ Done bool }
	holds := at.Frame.Tab.Holds
	keys := fields{"ctrlKey": holds("Control"), "shiftKey": holds("Shift"), "altKey": holds("Alt"), "metaKey": holds("Meta")}
	err := d.Ask(ctx, at.Frame, method, fields{"id": at.ID, "x": at.Inner.X, "y": at.Inner.Y, "type": event, "keys": keys}, &answer)
	return answer.Done, err
}

// Lift implements browser.Protocol. WebDriver's actions do not carry HTML's drag and drop through in every browser, so the agent sends its events.
func (d *Device) Lift(ctx context.Context, from browser.Target, nudge browser.Action) (native bool, err error) {
	native, err = d.does(ctx, from, "draggable", "")
	if native {
		native, err = d.does(ctx, from, "forceDrag", "")
	}
	if err == nil && !native {
		nudge.At = within(nudge.At, float64(d.Screen.Width), float64(d.Screen.Height))
		err = d.Act(ctx, from.Receiver, nudge)
	}
	if err != nil {
		return false, err
	}
	return native, d.Ask(ctx, from.Frame, "frame", nil, nil)
}

// Drop implements browser.Protocol.
func (d *Device) Drop(ctx context.Context, from, to browser.Target) (err error) {
	if from.Frame != to.Frame {
		err = errors.New("WebDriver cannot drag and drop from one frame into another")
	}
	send := func(event string) (taken bool) {
		if err == nil {
			taken, err = d.does(ctx, to, "forceDragEvent", event)
		}
		return taken
	}
	send("dragenter")
	send("dragover")
	if err == nil {
		err = d.Ask(ctx, to.Frame, "carry", nil, nil)
	}
	if send("dragover") {
		send("drop")
	} else {
		send("dragleave")
	}
	send("dragend")
	if browser.IsCrash(err) || from.Frame.Tab.Closed {
		return err
	}
	return cmp.Or(err, d.Act(ctx, from.Receiver, browser.Action{Kind: browser.Release, Button: browser.LeftButton}))
}

// Upload implements browser.Protocol. The content goes to the page itself, so the browser may be on a machine that lacks the file.
func (d *Device) Upload(ctx context.Context, f *browser.Frame, path string) error {
	const partBytes = 256 << 10
	if path == "" {
		return d.Ask(ctx, f, "upload", fields{"forget": true}, nil)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(content, partBytes) {
		if err := d.Ask(ctx, f, "upload", fields{"part": part}, nil); err != nil {
			return err
		}
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return d.Ask(ctx, f, "upload", fields{"name": filepath.Base(path), "type": kind}, nil)
}
