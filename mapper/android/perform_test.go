package android

import (
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
	"github.com/guispec/guispec/snapshot"
)

func TestGestures(t *testing.T) {
	u := started(t, appiumtest.Options{})
	for _, test := range []struct{ verb, text, want string }{
		{"click", "", "tap"}, {"doubleclick", "", "double tap"}, {"longpress", "", "long press"},
		{"swipe", "left", "fling left"}, {"swipe", "up", "fling up"}, {"scroll", "down", "pull up"}, {"scroll", "left", "pull right"},
		{"press", "Enter", "key 66 with 0x0"}, {"press", "Control+Shift+Z", "key 54 with 0x3041"}, {"press", "F2", "key 132 with 0x0"},
		{"press", "Alt+7", "key 14 with 0x12"}, {"press", "Alt+F", "key 34 with 0x12"},
	} {
		u.do(test.verb, test.text, `id "pad"`)
		u.wantText("last", test.want)
	}
	u.do("drag", "", `id "pad"`, `id "count"`)
	u.wantText("last", "drag to count")
	if err := u.try("click", "Shift", `id "pad"`); err == nil || !strings.Contains(err.Error(), "cannot click with Shift held") {
		t.Errorf("a click with a key held gives %v", err)
	}
}

func TestTypingGoesToTheEnd(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.do("type", "one", "textbox")
	u.do("click", "", "textbox")
	u.do("type", " two\n", "textbox")
	u.do("press", "!")
	u.wantText("echo", "one two!")
	u.wantText("last", "key 66 with 0x0")
	u.wantObstacle(u.try("type", "x", `id "count"`), mapper.Obstacle{Reason: "it does not take text"})
}

func TestSelect(t *testing.T) {
	u := started(t, appiumtest.Options{})
	for _, colour := range []string{"Violet", "Orange"} {
		u.do("select", colour, "combobox")
		if one(t, u.seen.Tree, "combobox").Value != colour {
			t.Fatalf("%s was not chosen", colour)
		}
	}
	u.wantObstacle(u.try("select", "Mauve", "combobox"), mapper.Obstacle{Reason: `it has no option "Mauve"`, Begun: true})
}

func TestCovers(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.click("Ask")
	u.wantObstacle(u.try("click", "", `button "Veil"`), mapper.Obstacle{Reason: `covered by dialog "Sure?"`})
	u.click("Add")
	u.wantText("count", "100")
	u.click("Veil")
	u.wantObstacle(u.try("click", "", `button "Add"`), mapper.Obstacle{Reason: "covered by android.view.View#veil"})
}

func TestKeyboardIsPutAway(t *testing.T) {
	u := started(t, appiumtest.Options{Keyboard: true})
	u.do("type", "a", "textbox")
	u.click("Ask")
	one(t, u.seen.Tree, "dialog")
}

func TestKeyboardThatStays(t *testing.T) {
	u := started(t, appiumtest.Options{StuckKeyboard: true})
	u.do("type", "a", "textbox")
	u.wantObstacle(u.try("click", "", `button "Ask"`), mapper.Obstacle{Reason: "covered by a window of com.android.inputmethod.latin"})
	u.click("Add")
	u.wantText("count", "1")
}

func TestLeavingIsNoCrash(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.do("back", "")
	if u.seen.Tree.Root.Children != nil || u.seen.Tree.URL != "" || u.seen.Crashes != nil || u.seen.Warnings != nil {
		t.Fatalf("got %+v", u.seen)
	}
	u.wantObstacle(u.try("press", "Enter"), mapper.Obstacle{Reason: "the app is not on the screen: com.android.launcher3 is in front"})
}

func TestLockedOrientation(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.do("click", "", "checkbox")
	u.do("rotate", "")
	u.wantText("orientation", "PORTRAIT")
}

func TestScreenThatNeverRests(t *testing.T) {
	u := started(t, appiumtest.Options{})
	stale := u.seen.Tree
	for _, name := range []string{"Tick", "Add"} {
		seen, err := u.Perform(t.Context(), mapper.Input{Verb: "click", Targets: []*snapshot.Node{one(t, stale, `button "`+name+`"`)}}, mapper.Look{Timeout: time.Second})
		u.must(err)
		u.seen = seen
	}
	u.look()
	u.wantText("count", "1")
}
