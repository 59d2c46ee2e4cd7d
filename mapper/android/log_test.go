package android

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
)

func TestLogThatCannotBeTrusted(t *testing.T) {
	for want, spoil := range map[string]func(*appiumtest.Server){
		"fallen silent":       (*appiumtest.Server).EndLogcat,
		"more than the 10000": func(server *appiumtest.Server) { server.Flood(keptLines) },
	} {
		t.Run(want, func(t *testing.T) {
			u := started(t, appiumtest.Options{})
			spoil(u.server)
			err := u.try("click", "", `button "Add"`)
			wantError(t, err, want)
			if !errors.Is(err, mapper.ErrLost) {
				t.Fatalf("%v does not have the string run again", err)
			}
			u.restart()
			u.click("Break service")
			if len(u.seen.Crashes) != 1 {
				t.Errorf("the next string has the crashes %v", u.seen.Crashes)
			}
		})
	}
}

func TestFloodsThatHideNothing(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.server.Flood(keptLines)
	u.restart()
	u.server.Flood(keptLines / 2)
	u.click("Add")
	u.server.Flood(keptLines)
	u.click("Break")
	if len(u.seen.Crashes) != 1 {
		t.Errorf("the crashes are %v", u.seen.Crashes)
	}
}

func TestOnlyTheAppsToastsAreAlerts(t *testing.T) {
	u := started(t, appiumtest.Options{Debug: true})
	for _, test := range []struct {
		sender, class, text string
		alerts              int
	}{
		{"com.android.vending", "android.widget.Toast", "Updated, at last", 0},
		{appiumtest.Package, "android.widget.Toast$TN", "Updated", 1},
		{appiumtest.Package, "android.app.Notification", "New mail", 0},
	} {
		u.server.Notify(test.sender, test.class, test.text)
		u.look()
		if got := selectIn(t, u.seen.Tree, "alert"); len(got) != test.alerts {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestToastFromBeforeTheLaunch(t *testing.T) {
	t.Parallel()
	u := open(t, appiumtest.Options{}, mapper.Options{})
	u.server.Notify("com.android.vending", "android.widget.Toast", "Updated")
	u.restart()
	if got := selectIn(t, u.seen.Tree, "alert"); got != nil {
		t.Errorf("the app starts with %v", got)
	}
}

func TestLinesLeaveOutTheDriversEcho(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.Listen()
	u.do("type", "sésame", "textbox")
	u.click("Add")
	holds := func(text string) bool {
		return slices.ContainsFunc(u.Lines(), func(line mapper.Line) bool { return strings.Contains(line.Text, text) })
	}
	if holds("é") || holds("keyDown") || !holds("ANDROLOG") {
		t.Errorf("the lines are %v", u.Lines())
	}
}

func TestSignalWithNoReport(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.server.Signal(11)
	_, err := u.Observe(t.Context(), mapper.Look{Timeout: reactionTime})
	wantError(t, err, "crash: the app was ended by SIGSEGV")
	u.restart()
	u.server.Signal(9)
	if seen, err := u.Observe(t.Context(), mapper.Look{Timeout: reactionTime}); err != nil || len(seen.Warnings) != 1 {
		t.Errorf("an app that the system ends gives %+v and %v, want a warning", seen, err)
	}
}
