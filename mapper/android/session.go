package android

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	defaults := fields{
		"platformName":          "Android",
		"appium:automationName": "UiAutomator2",
		// A long wait sends no command.
		"appium:newCommandTimeout":      600,
		"appium:disableWindowAnimation": true,
		// A keyboard hides widgets, and takes the first back for itself. The driver restores it at the end.
		"appium:hideKeyboard":           true,
		"appium:clearDeviceLogsOnStart": true,
		"appium:logcatFilterSpecs":      neededTags,
		// Without these, the source lacks drop-downs and deep views, and an endless animation delays it by 10 s.
		// They are one object, since appium:settings[name] beats that whoever wrote it.
		"appium:settings": fields{"enableMultiWindows": true, "snapshotMaxDepth": 300, "waitForIdleTimeout": 500},
	}
	if ruleIn(given) == unsaid {
		// Otherwise the driver clears an appium:appPackage before it has said which phone it took.
		defaults["appium:noReset"] = true
	}
	return w3c.Wanted(defaults, given)
}

// withCapabilities sets some of Appium's own capabilities, wherever the user wrote them.
func withCapabilities(wanted w3c.Capabilities, values fields) w3c.Capabilities {
	without := func(part fields) fields {
		part = maps.Clone(part)
		grouped, isGrouped := part["appium:options"].(fields)
		if isGrouped {
			grouped = maps.Clone(grouped)
			part["appium:options"] = grouped
		}
		for name := range values {
			delete(part, "appium:"+name)
			delete(grouped, "appium:"+name)
			delete(grouped, name)
		}
		return part
	}
	changed := w3c.Capabilities{AlwaysMatch: without(wanted.AlwaysMatch)}
	for _, alternative := range wanted.FirstMatch {
		changed.FirstMatch = append(changed.FirstMatch, without(alternative))
	}
	for name, value := range values {
		changed.AlwaysMatch["appium:"+name] = value
	}
	return changed
}

// isTrue reads a flag as Appium does, which takes it as a text too.
func isTrue(value any) bool { return strings.EqualFold(fmt.Sprint(value), "true") }

// capability returns the value of one of Appium's own capabilities, or nil.
func capability(wanted w3c.Capabilities, name string) any {
	for _, part := range append([]fields{wanted.AlwaysMatch}, wanted.FirstMatch...) {
		grouped, _ := part["appium:options"].(fields)
		for _, value := range []any{grouped[name], grouped["appium:"+name], part["appium:"+name]} {
			if value != nil {
				return value
			}
		}
	}
	return nil
}

func (d *Device) connect(ctx context.Context) (err error) {
	if d.session, err = d.server.Open(ctx, d.wanted); err != nil {
		return explain(err, d.server)
	}
	d.lost, d.screen, d.outdated = false, nil, map[route]bool{}
	if err := d.checkDataRule(); err != nil {
		return err
	}
	var installed bool
	if err := d.mobile(ctx, "isAppInstalled", fields{"appId": d.options.App}, &installed); err != nil || installed {
		return err
	}
	return fmt.Errorf("%s is not installed on the phone: install it with `adb install FILE.apk`, or give appium:app in --capabilities", d.options.App)
}

const noPhone = "Could not find a connected Android device"

// explain says what to install or start when no session can be had.
func explain(err error, server *w3c.Server) error {
	if unreachable, is := errors.AsType[*w3c.Unreachable](err); is {
		return fmt.Errorf("no Appium server answers at %s (%w): install one with `npm install -g appium && appium driver install uiautomator2` "+
			"and start it with `appium`, or name another with --webdriver", server, unreachable.Cause)
	}
	refusal, refused := errors.AsType[*w3c.Error](err)
	if !refused {
		return err
	}
	reason := refusal.Error()
	switch says := func(text string) bool { return strings.Contains(refusal.Message, text) }; {
	case says("Could not find a driver"):
		reason = "it lacks the driver; install that with `appium driver install uiautomator2`, and start the server again"
	case says(noPhone):
		reason = "it finds no phone; connect one or start an emulator, and check that `adb devices` lists it"
	case says("ANDROID_HOME"):
		reason = "it finds no Android SDK; install the SDK's platform tools, and start the server with ANDROID_HOME set"
	case refusal.Code == w3c.UnknownCommand:
		reason = "it has nothing at that path; Appium listens at / unless it is started with --base-path"
	}
	return fmt.Errorf("%s gave no Android session: %s", server, reason)
}

// tidy gives the phone back as it was. A failure here must not fail the run.
func (d *Device) tidy() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_, _ = d.turnBack(ctx)
	_ = d.terminate(ctx)
}

func (d *Device) disconnect() error {
	session := d.session
	d.session, d.lost = nil, true
	if session == nil {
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

// route is a command that has another path on an older server.
type route struct{ path, olderPath string }

func (d *Device) callRoute(ctx context.Context, method string, r route, parameters, result any) error {
	if !d.outdated[r] {
		err := d.call(ctx, method, r.path, parameters, result)
		if !errors.Is(err, w3c.UnknownCommand) {
			return err
		}
		d.outdated[r] = true
	}
	return d.call(ctx, method, r.olderPath, parameters, result)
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
