package appiumtest

import (
	"fmt"
	"image"
	"slices"
	"time"
)

// app is the fixture of the conformance suite, with more widgets for what only a phone does.
type app struct {
	*phone
	activity string
	// splash counts the sources that will show nothing of it yet.
	splash int
	later  time.Time

	name, last, colour           string
	focused, atEnd, allSelected  bool
	agreed, left, frozen, ticks  bool
	asking, choosing, veilIsDown bool
	// firstColour is how far the drop-down is scrolled.
	firstColour, tick int
}

var colours = []string{"Red", "Orange", "Yellow", "Green", "Blue", "Indigo", "Violet"}

func (a *app) add() {
	a.phone.write(4019, "D", "ANDROLOG", "METHOD=<androidx.core.View: void performClick()>", "METHOD=<"+Package+".Main: void onClick(android.view.View)>", "METHOD=<"+Package+".Main: void add()>")
	a.count++
	if a.count == 3 && a.Faulty {
		a.count++
	}
}

func (a *app) mainWindow() view {
	if !a.later.IsZero() && time.Now().After(a.later) {
		a.later = time.Time{}
		a.add()
	}
	if a.ticks {
		a.tick++
	}
	field := view{class: "android.widget.EditText", text: a.name, more: fmt.Sprintf(`hint="Name" showing-hint="%t" focused="%t"`, a.name == "", a.focused), tap: func() {
		a.focused, a.atEnd, a.keyboardShown = true, false, a.Keyboard
	}}
	if a.name == "" {
		field.text = "Name"
	}
	views := []view{
		label("count", fmt.Sprint(a.count)), button("Add", a.add), button("Add later", func() { a.later = time.Now().Add(200 * time.Millisecond) }),
		{class: "android.widget.Button", text: "Locked", more: `enabled="false"`, tap: a.add}, field, label("echo", a.name),
		{class: "android.widget.CheckBox", text: "Agree", more: fmt.Sprintf(`checkable="true" checked="%t"`, a.agreed), tap: func() { a.agreed = !a.agreed }},
		{class: "android.widget.Spinner", id: "colour", children: []view{label("", a.colour)}, tap: func() { a.choosing = true }},
		{class: "android.view.View", id: "pad", feel: func(gesture string) { a.last = gesture }},
		label("last", a.last), label("orientation", a.orientation()), label("tick", fmt.Sprint(a.tick)),
		button("Ask", func() { a.asking = true }), button("Tick", func() { a.ticks = true }), button("Veil", func() { a.veilIsDown = true }),
		button("Toast", func() { a.notify(Package, "android.widget.Toast", "Saved") }),
	}
	views = append(views, a.troubles()...)
	if a.agreed {
		views = append(views, button("Extra", func() {}))
	}
	window := column(a.screen(), a.screen().Dy()/24, views)
	if a.veilIsDown {
		window.children = append(window.children, view{class: "android.view.View", id: "veil", box: window.box, tap: func() {}})
	}
	return window
}

// troubles are the buttons that end the app, each in its own way.
func (a *app) troubles() []view {
	return []view{
		button("Break", func() {
			a.app = nil
			a.logException(Package, fmt.Sprintf("broken on purpose by Listener@%x", time.Now().UnixNano()&0xfffffff|0x1000000))
		}),
		button("Break service", func() { a.logException(Package+":sync", "in the background") }),
		button("Signal", func() {
			a.app = nil
			a.phone.write(4019, "F", "libc", "Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid 4019 (example.fixture), pid 4019 (example.fixture)")
			a.phone.write(4100, "F", "DEBUG", "*** *** *** *** ***", "Revision: '0'", "ABI: 'arm64'", "pid: 4019, tid: 4019, name: example.fixture  >>> "+Package+" <<<",
				"Abort message: 'bad chunk at 0x7b3c10'", "backtrace:", "      #00 pc 00000000000006a8  /data/app/~~a==/lib/arm64/libcore.so (crunch+20)")
		}),
		button("Stall", func() {
			a.frozen = true
			a.phone.write(600, "E", "ActivityManager", "ANR in "+Package+" ("+Package+"/.MainActivity)", "PID: 4019", "Reason: Input dispatching timed out (Waited 5003ms for MotionEvent)")
		}),
		button("Freeze", func() { a.frozen = true }),
		button("Quit", func() { a.app = nil }),
	}
}

// windows returns the app's windows from the top down.
func (a *app) windows() []view {
	a.splash--
	if a.splash >= 0 || a.left || a.frozen {
		return nil
	}
	windows := []view{a.mainWindow()}
	if a.asking {
		panel := column(image.Rect(20, 200, 340, 320), 40, []view{label("alertTitle", "Sure?"), button("Add", func() { a.asking = false; a.count += 100 })})
		panel.id = "parentPanel"
		windows = slices.Insert(windows, 0, view{class: "android.widget.FrameLayout", box: panel.box, children: []view{panel}})
	}
	if a.choosing {
		var options []view
		for _, colour := range colours[a.firstColour:][:3] {
			options = append(options, view{class: "android.widget.CheckedTextView", text: colour, tap: func() { a.colour, a.choosing = colour, false }})
		}
		list := column(image.Rect(10, 240, 200, 360), 40, options)
		list.class, list.more = "android.widget.ListView", `scrollable="true"`
		list.feel = func(gesture string) {
			a.firstColour = min(max(a.firstColour+map[string]int{"pull up": 2, "pull down": -2}[gesture], 0), len(colours)-3)
		}
		windows = slices.Insert(windows, 0, view{class: "android.widget.FrameLayout", box: list.box, children: []view{list}})
	}
	return windows
}

func (a *app) touch(s stroke, twice bool) {
	windows := a.windows()
	if len(windows) == 0 {
		return
	}
	gesture := s.gesture(twice)
	target := windows[0].at(s.from, func(v view) bool { return v.feel != nil || v.tap != nil && gesture == "tap" })
	if goal := windows[0].at(s.to, func(v view) bool { return v.id != "" }); gesture == "drag" && goal != nil {
		gesture += " to " + goal.id
	}
	switch {
	case target == nil:
	case target.feel != nil:
		target.feel(gesture)
	default:
		target.tap()
	}
}

func (a *app) back() {
	switch {
	case a.keyboardShown:
		a.keyboardShown = false
	case a.asking || a.choosing:
		a.asking, a.choosing = false, false
	default:
		a.left = true
	}
}

// write inserts at the caret, which a tap leaves at the start of the text.
func (a *app) write(text string) {
	switch {
	case !a.focused:
	case a.allSelected || a.name == "":
		a.name, a.allSelected, a.atEnd = text, false, true
	case a.atEnd:
		a.name += text
	default:
		a.name = text + a.name
	}
}

func (a *app) key(code, state int) {
	const letterA, backspace, end, control = 29, 67, 123, 0x1000
	switch name := []rune(a.name); {
	case code == letterA && state&control != 0:
		a.allSelected = true
	case code == end:
		a.atEnd, a.allSelected = true, false
	case code == backspace && a.allSelected:
		a.write("")
	case code == backspace && a.atEnd && len(name) > 0:
		a.name = string(name[:len(name)-1])
	default:
		a.last = fmt.Sprintf("key %d with %#x", code, state)
	}
}
