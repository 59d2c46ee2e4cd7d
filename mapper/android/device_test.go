package android

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestConformance(t *testing.T) {
	for name, phone := range map[string]appiumtest.Options{"usual": {}, "with a keyboard and the older routes": {Keyboard: true, OldRoutes: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			devicetest.Run(t, open(t, phone, mapper.Options{}).Device)
		})
	}
}

func TestNoSession(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	refusing := func(message string) string { return serve(t, appiumtest.Options{Refusal: message}).URL }
	for _, test := range []struct{ server, name, want string }{
		{closed.URL, appiumtest.Package, "appium driver install uiautomator2` and start it with `appium`"},
		{serve(t, appiumtest.Options{}).URL, "org.example.absent", "org.example.absent is not installed on the phone: install it with `adb install"},
		{serve(t, appiumtest.Options{}).URL + "/wd/hub", appiumtest.Package, "--base-path"},
		{refusing("Could not find a connected Android device in 20000ms"), appiumtest.Package, "`adb devices`"},
		{refusing(`{"accessKey": "opensesame"} of ann:hunter2 is wrong`), appiumtest.Package, `{"accessKey": "…"} of … is wrong`},
		{closed.URL, "calculator", "is not an Android package"},
	} {
		_, err := Open(t.Context(), mapper.Options{
			App: test.name, Server: strings.Replace(test.server, "//", "//ann:hunter2@", 1),
			Capabilities: fields{"cloud:options": fields{"accessKey": "opensesame"}},
		})
		wantError(t, err, test.want)
		if strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "\n") {
			t.Errorf("the message is %q", err)
		}
	}
}

func TestOnePhoneTakesOneDevice(t *testing.T) {
	phone := func(udid string) fields { return fields{"appium:udid": udid, "appium:noReset": false} }
	for _, test := range []struct {
		grid          bool
		first, second fields
		want          error
	}{
		{false, nil, nil, ErrShared}, {false, nil, phone("emulator-5554"), ErrShared}, {false, phone("a"), phone("b"), nil},
		{true, nil, nil, nil}, {true, phone("a"), fields{"appium:options": fields{"udid": "a"}}, ErrShared},
	} {
		first := open(t, appiumtest.Options{Grid: test.grid}, mapper.Options{Capabilities: test.first})
		first.options.Capabilities = test.second
		second, err := Open(t.Context(), first.options)
		if !errors.Is(err, test.want) {
			t.Fatalf("%+v: got %v", test, err)
		}
		first.must(first.Close())
		if err != nil {
			second, err = Open(t.Context(), first.options)
			first.must(err)
		}
		first.must(second.Close())
	}
}

func TestLostSession(t *testing.T) {
	u := started(t, appiumtest.Options{})
	for _, lose := range []func(){u.server.EndSessions, u.server.Unplug} {
		lose()
		if err := u.try("click", "", `button "Add"`); !errors.Is(err, mapper.ErrLost) {
			t.Fatalf("got %v", err)
		}
		u.restart()
		u.click("Add")
		u.wantText("count", "1")
	}
}

func TestStartThatCannotBeTrusted(t *testing.T) {
	t.Parallel()
	wantError(t, open(t, appiumtest.Options{NoLog: true}, mapper.Options{}).Start(t.Context()), "crashes would go unseen")
	wantError(t, open(t, appiumtest.Options{Asks: true}, mapper.Options{Startup: 50 * time.Millisecond}).Start(t.Context()), "appium:autoGrantPermissions")
}

func TestCapabilitiesShapeEveryStart(t *testing.T) {
	t.Parallel()
	u := open(t, appiumtest.Options{Asks: true}, mapper.Options{Capabilities: fields{"appium:autoGrantPermissions": true, "appium:appActivity": appiumtest.Package + ".ui.Second"}})
	for range 2 {
		u.restart()
		if u.seen.Tree.Title != "Second" || u.seen.Tree.URL != "android:org.example.fixture/.ui.Second" {
			t.Fatalf("the page is %q at %q", u.seen.Tree.Title, u.seen.Tree.URL)
		}
	}
	wantError(t, Check(mapper.Options{App: "a.b", Server: defaultServer, Capabilities: fields{"appium:appPackage": "c.d"}}), "name the package c.d")
}

func TestNothingOutlivesAString(t *testing.T) {
	u := started(t, appiumtest.Options{})
	u.do("rotate", "")
	u.wantText("orientation", "LANDSCAPE")
	u.click("Toast")
	one(t, u.seen.Tree, `alert "Saved"`)
	u.restart()
	u.wantText("orientation", "PORTRAIT")
	if toasts := selectIn(t, u.seen.Tree, "alert"); toasts != nil {
		t.Errorf("the next string shows %v", toasts)
	}
	u.do("rotate", "")
	u.must(u.Close())
	if got, want := u.server.Phone(), "PORTRAIT, running: false"; got != want {
		t.Errorf("the phone is left as %s, want %s", got, want)
	}
}

func TestCrashes(t *testing.T) {
	for button, want := range map[string]mapper.Crash{
		"Break":         {Kind: mapper.Exception, Message: "java.lang.IllegalStateException: broken on purpose by Listener@…", Stack: "org.example.fixture.MainActivity.onBreak(MainActivity.kt:52)"},
		"Break service": {Kind: mapper.Exception, Message: "java.lang.IllegalStateException: in the background", Stack: "org.example.fixture.MainActivity.onBreak(MainActivity.kt:52)"},
		"Signal":        {Kind: mapper.Death, Message: "SIGABRT: bad chunk at …", Stack: "libcore.so (crunch+20)"},
		"Stall":         {Kind: mapper.Hang, Message: "ANR in org.example.fixture (org.example.fixture/.MainActivity): input dispatching timed out"},
	} {
		t.Run(button, func(t *testing.T) {
			u := started(t, appiumtest.Options{})
			err := u.try("click", "", `button "`+button+`"`)
			crashes := u.seen.Crashes
			if fatal, is := errors.AsType[*mapper.Crash](err); is {
				crashes, err = append(crashes, fatal), nil
			}
			u.must(err)
			if len(crashes) != 1 || crashes[0].Fingerprint == "" {
				t.Fatalf("got %+v, want one crash with a fingerprint", crashes)
			}
			want.Fingerprint = crashes[0].Fingerprint
			if *crashes[0] != want {
				t.Fatalf("got %#v, want %#v", *crashes[0], want)
			}
			if want.Kind != mapper.Exception {
				u.restart()
			}
			u.look()
			if u.seen.Crashes != nil {
				t.Errorf("it is reported again: %v", u.seen.Crashes)
			}
		})
	}
}

func TestCrashAtStart(t *testing.T) {
	if u := started(t, appiumtest.Options{DiesAtStart: true}); len(u.seen.Crashes) != 1 || !strings.Contains(u.seen.Crashes[0].Message, "dead on arrival") {
		t.Errorf("the crashes are %v", u.seen.Crashes)
	}
}

func TestSilentEnds(t *testing.T) {
	u := started(t, appiumtest.Options{})
	click := func(selector string) (mapper.Observation, error) {
		input := mapper.Input{Verb: "click"}
		input.Targets = append(input.Targets, one(t, u.seen.Tree, selector))
		seen, err := u.Perform(t.Context(), input, mapper.Look{Timeout: reactionTime})
		for err == nil && len(seen.Tree.Root.Children) > 0 {
			seen, err = u.Observe(t.Context(), mapper.Look{Timeout: reactionTime})
		}
		return seen, err
	}
	if seen, err := click(`button "Quit"`); err != nil || seen.Crashes != nil || len(seen.Warnings) != 1 {
		t.Errorf("an app that quits gives %+v and %v, want a warning", seen, err)
	}
	u.restart()
	u.options.Startup = reactionTime
	_, err := click(`button "Freeze"`)
	wantError(t, err, "hang: the app is in front, and no window of it answers")
}
