package android

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

type fields = map[string]any

// wanted names no app, so that Start alone launches it.
func wanted(given map[string]any) w3c.Capabilities {
	return w3c.Wanted(fields{
		"platformName":          "Android",
		"appium:automationName": "UiAutomator2",
		// A long wait sends no command.
		"appium:newCommandTimeout":      600,
		"appium:disableWindowAnimation": true,
		// A keyboard hides widgets, and takes the first back for itself. The driver restores it at the end.
		"appium:hideKeyboard":           true,
		"appium:clearDeviceLogsOnStart": true,
		// Without these, the source lacks drop-downs and deep views, and an endless animation delays it by 10 s.
		"appium:settings[enableMultiWindows]": true,
		"appium:settings[snapshotMaxDepth]":   300,
		"appium:settings[waitForIdleTimeout]": 500,
	}, given)
}

// capability returns the value of one of Appium's own capabilities, or nil.
func capability(wanted w3c.Capabilities, name string) any {
	for _, part := range append([]fields{wanted.AlwaysMatch}, wanted.FirstMatch...) {
		if grouped, _ := part["appium:options"].(fields); grouped[name] != nil {
			return grouped[name]
		}
		if value := part["appium:"+name]; value != nil {
			return value
		}
	}
	return nil
}

func (d *Device) connect(ctx context.Context) (err error) {
	if d.session, err = d.server.Open(ctx, d.wanted); err != nil {
		return explain(err, d.server, d.wanted)
	}
	d.lost, d.screen = false, nil
	var installed bool
	if err := d.mobile(ctx, "isAppInstalled", fields{"appId": d.options.Package}, &installed); err != nil || installed {
		return err
	}
	return fmt.Errorf("%s is not installed on the phone: install it with `adb install FILE.apk`, or give appium:app in --capabilities", d.options.Package)
}

// explain says what to install or start when no session can be had.
func explain(err error, server *w3c.Server, wanted w3c.Capabilities) error {
	if unreachable, is := errors.AsType[*w3c.Unreachable](err); is {
		return fmt.Errorf("no Appium server answers at %s (%w): install one with `npm install -g appium && appium driver install uiautomator2` "+
			"and start it with `appium`, or name another with --webdriver", server, unreachable.Cause)
	}
	refusal, refused := errors.AsType[*w3c.Error](err)
	if !refused {
		return err
	}
	reason := (&w3c.Error{Code: refusal.Code, Message: conceal(refusal.Message, "", []any{wanted.AlwaysMatch, wanted.FirstMatch})}).Error()
	switch says := func(text string) bool { return strings.Contains(refusal.Message, text) }; {
	case says("Could not find a driver"):
		reason = "it lacks the driver; install that with `appium driver install uiautomator2`, and start the server again"
	case says("Could not find a connected Android device"):
		reason = "it finds no phone; connect one or start an emulator, and check that `adb devices` lists it"
	case says("ANDROID_HOME"):
		reason = "it finds no Android SDK; install the SDK's platform tools, and start the server with ANDROID_HOME set"
	case refusal.Code == w3c.UnknownCommand:
		reason = "it has nothing at that path; Appium listens at / unless it is started with --base-path"
	}
	return fmt.Errorf("%s gave no Android session: %s", server, reason)
}

var secretPattern = regexp.MustCompile(`(?i)key$|password|token|secret`)

// conceal takes the credentials among some capabilities out of a text, since servers quote what they refuse.
func conceal(text, name string, value any) string {
	switch value := value.(type) {
	case string:
		if value != "" && secretPattern.MatchString(name) {
			return strings.ReplaceAll(text, value, "…")
		}
	case fields:
		for name, inner := range value {
			text = conceal(text, name, inner)
		}
	case []fields:
		for _, inner := range value {
			text = conceal(text, name, inner)
		}
	case []any:
		for _, inner := range value {
			text = conceal(text, name, inner)
		}
	}
	return text
}

// tidy gives the phone back as it was. A failure here must not fail the run.
func (d *Device) tidy() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_ = d.mobile(ctx, "terminateApp", fields{"appId": d.options.Package, "timeout": 0}, nil)
	_ = d.turnBack(ctx)
}

func (d *Device) disconnect() error {
	session := d.session
	if d.session, d.lost = nil, true; session == nil {
		return nil
	}
	return session.Close()
}

// lostPattern finds what the driver says when its part on the phone, or the phone, is gone.
var lostPattern = regexp.MustCompile(`instrumentation process is not running|Could not proxy command|socket hang up|device offline|device '[^']*' not found`)

// note marks the errors after which the session is of no use.
func (d *Device) note(err error) error {
	if reported, is := errors.AsType[*w3c.Error](err); is && lostPattern.MatchString(reported.Message) && !errors.Is(err, mapper.ErrLost) {
		err = fmt.Errorf("%w: %w", mapper.ErrLost, err)
	}
	d.lost = d.lost || errors.Is(err, mapper.ErrLost)
	return err
}

func (d *Device) call(ctx context.Context, method, path string, parameters, result any) error {
	if d.session == nil {
		return mapper.ErrLost
	}
	return d.note(d.session.Call(ctx, method, path, parameters, result))
}

func (d *Device) get(ctx context.Context, path string, result any) error {
	return d.call(ctx, http.MethodGet, path, nil, result)
}

func (d *Device) post(ctx context.Context, path string, parameters, result any) error {
	return d.call(ctx, http.MethodPost, path, parameters, result)
}

// mobile runs one of the driver's execute methods.
func (d *Device) mobile(ctx context.Context, method string, arguments fields, result any) error {
	list := []fields{}
	if arguments != nil {
		list = append(list, arguments)
	}
	return d.post(ctx, "execute/sync", fields{"script": "mobile: " + method, "args": list}, result)
}

// says reports whether the driver refused a command with a message that holds the text.
func says(err error, text string) bool {
	reported, is := errors.AsType[*w3c.Error](err)
	return is && strings.Contains(reported.Message, text)
}
