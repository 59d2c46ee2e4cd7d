package android

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
)

const serial = "R58M12ABCDE"

func TestWhoseDataIsCleared(t *testing.T) {
	t.Parallel()
	const refused, kept, cleared = "refused", "42", "0"
	for _, test := range []struct {
		phones       []string
		capabilities fields
		want         string
	}{
		{nil, nil, cleared},
		{nil, fields{"appium:noReset": true}, kept},
		{nil, fields{"appium:noReset": "true"}, kept},
		{nil, fields{"appium:options": fields{"appium:noReset": true}}, kept},
		{nil, fields{"firstMatch": []any{fields{"appium:noReset": true}}}, kept},
		{nil, fields{"appium:noReset": true, "appium:app": "a.apk"}, kept},
		{[]string{serial}, nil, refused},
		{[]string{serial}, fields{"appium:udid": serial, "appium:appPackage": appiumtest.Package}, refused},
		{[]string{serial}, fields{"appium:noReset": true}, kept},
		{[]string{serial}, fields{"appium:noReset": false}, cleared},
		{[]string{serial}, fields{"appium:app": "a.apk"}, cleared},
		{[]string{"emulator-5554", serial}, nil, refused},
		{[]string{serial, "emulator-5554"}, fields{"appium:noReset": false, "appium:platformVersion": "13"}, refused},
		{[]string{serial, "emulator-5554"}, fields{"appium:udid": "emulator-5554"}, cleared},
	} {
		u := &user{T: t, server: serve(t, appiumtest.Options{Phones: test.phones})}
		var err error
		u.Device, err = Open(t.Context(), mapper.Options{App: appiumtest.Package, Server: u.server.URL, Capabilities: test.capabilities})
		if test.want == refused {
			if !errors.Is(err, ErrUnsaid) || !strings.Contains(err.Error(), serial) || u.server.Clears() > 0 {
				t.Errorf("%+v: got %v after %d clears", test, err, u.server.Clears())
			}
			continue
		}
		u.must(err)
		u.restart()
		u.click("Add")
		u.restart()
		u.wantText("count", test.want)
		isKept := test.want == kept
		scriptClears := strings.Contains(strings.Join(u.Commands(), "\n"), "pm clear")
		if isKept != (u.server.Clears() == 0) || isKept == scriptClears || isKept != slices.Contains(u.seen.Warnings, keptWarning) {
			t.Errorf("%+v: %d clears, one in the script: %t, and the warnings %q", test, u.server.Clears(), scriptClears, u.seen.Warnings)
		}
		u.must(u.Close())
	}
}

func TestOnePhoneOnTwoServers(t *testing.T) {
	for phone, want := range map[string]error{"PIXEL0123456": ErrShared, "emulator-5554": nil} {
		first := open(t, appiumtest.Options{Phones: []string{phone}}, mapper.Options{Capabilities: fields{"appium:noReset": false}})
		options := first.options
		options.Server = serve(t, appiumtest.Options{Phones: []string{phone}}).URL
		second, err := Open(t.Context(), options)
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v", phone, err)
		}
		if err == nil {
			first.must(second.Close())
		}
	}
}

func TestLaunchOutlastsTheLateKill(t *testing.T) {
	started(t, appiumtest.Options{Android14: true}).wantText("count", "0")
}

func TestActivityNames(t *testing.T) {
	t.Parallel()
	start := func(name string) *user {
		return open(t, appiumtest.Options{}, mapper.Options{Capabilities: fields{"appium:appActivity": name}})
	}
	for name, want := range map[string]string{
		"MainActivity": ".MainActivity", ".MainActivity": ".MainActivity", "ui.Second": ".ui.Second",
		appiumtest.Package + "/.ui.Second": ".ui.Second", ".ui.Second$Inner": ".ui.Second$Inner",
	} {
		u := start(name)
		u.restart()
		if got := u.seen.Tree.URL; got != "android:"+appiumtest.Package+"/"+want {
			t.Errorf("%s leads to %s", name, got)
		}
	}
	wantError(t, start("ui.Third").Start(t.Context()), "it has no activity ui.Third, which appium:appActivity names")
}

func TestUsersSettingsWin(t *testing.T) {
	t.Parallel()
	for _, given := range []fields{{"appium:settings": fields{"snapshotMaxDepth": 70}}, {"appium:settings[snapshotMaxDepth]": 70}} {
		settings := open(t, appiumtest.Options{}, mapper.Options{Capabilities: given}).server.Settings()
		if settings["snapshotMaxDepth"] != 70.0 || settings["enableMultiWindows"] != true {
			t.Errorf("%v gives %v", given, settings)
		}
	}
}

func TestRefusedRotationStaysInItsString(t *testing.T) {
	t.Parallel()
	for _, isLockedAtFirst := range []bool{false, true} {
		u := open(t, appiumtest.Options{Locked: isLockedAtFirst}, mapper.Options{})
		reach := func(locked bool) {
			u.restart()
			if locked != isLockedAtFirst {
				u.do("click", "", "checkbox")
			}
		}
		reach(true)
		u.do("rotate", "")
		reach(false)
		u.wantText("orientation", "PORTRAIT")
		u.do("rotate", "")
		u.wantText("orientation", "LANDSCAPE")
	}
}
