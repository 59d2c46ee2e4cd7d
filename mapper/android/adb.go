package android

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper/internal/w3c"
)

// Commands implements mapper.Scribe. They are for adb.
func (d *Device) Commands() []string {
	commands := d.commands
	d.commands = nil
	return commands
}

var plainWord = regexp.MustCompile(`^[\w.,/:=@%+-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// noteShell notes a command for the phone's shell. Its words pass through two shells, this machine's and the phone's.
func (d *Device) noteShell(words ...any) {
	command := "adb shell"
	for _, word := range words {
		command += " " + quote(quote(fmt.Sprint(word)))
	}
	d.commands = append(d.commands, command)
}

func (d *Device) noteSleep(duration time.Duration) {
	d.commands = append(d.commands, fmt.Sprintf("sleep %g", duration.Seconds()))
}

// noteTouch notes a finger that goes down at a point, and does the actions.
func (d *Device) noteTouch(from image.Point, actions []w3c.Action) {
	to, taps, lasts, held := from, 1, int64(0), false
	for _, action := range actions {
		duration, _ := action["duration"].(int64)
		lasts += duration
		switch action["type"] {
		case "pointerMove":
			to = image.Pt(action["x"].(int), action["y"].(int))
		case "pointerDown":
			taps++
		case "pause":
			held = held || duration >= holdTime.Milliseconds()
		}
	}
	switch {
	case to != from && held:
		d.noteShell("input", "draganddrop", from.X, from.Y, to.X, to.Y, lasts)
	case to != from || held:
		d.noteShell("input", "swipe", from.X, from.Y, to.X, to.Y, lasts)
	case taps > 1:
		// Each start of input takes longer than a double tap may, so the two run side by side.
		d.commands = append(d.commands, fmt.Sprintf("adb shell 'input tap %d %d & sleep 0.1; input tap %[1]d %[2]d'", from.X, from.Y))
	default:
		d.noteShell("input", "tap", from.X, from.Y)
	}
}

func (d *Device) noteKey(key string, modifiers []string) {
	words := []any{"input", map[bool]string{true: "keyevent", false: "keycombination"}[len(modifiers) == 0]}
	for _, name := range append(slices.Clone(modifiers), key) {
		words = append(words, keyCode(name))
	}
	d.noteShell(words...)
}

// noteText notes characters of the key map. To input, %s is a space, so the text is cut between the two.
func (d *Device) noteText(text string) {
	for piece := range strings.SplitSeq(strings.ReplaceAll(text, "%s", "%\x00s"), "\x00") {
		d.noteShell("input", "text", piece)
	}
}
