package android

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// reactionTime is the longest wait for a first change. The driver returns before the app has had an input.
const reactionTime = 300 * time.Millisecond

// The states of an app that queryAppState tells.
const (
	notRunning = 1
	foreground = 4
)

func (d *Device) read(ctx context.Context) error {
	var source string
	err := d.get(ctx, "source", &source)
	if says(err, "waiting for the root AccessibilityNodeInfo") {
		source, err = "<hierarchy/>", nil
	}
	if err != nil {
		return err
	}
	if d.screen == nil || d.screen.source != source {
		fresh, err := readScreen(source, d.options.App)
		if err != nil {
			return fmt.Errorf("the page source from %s cannot be read: %w", d.server, err)
		}
		d.screen = fresh
	}
	d.readAt = time.Now()
	return d.keepUpWithLog(ctx)
}

// Observe implements mapper.Device.
func (d *Device) Observe(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
	return d.observe(ctx, look, look.Again)
}

func (d *Device) observe(ctx context.Context, look mapper.Look, awaitChange bool) (mapper.Observation, error) {
	if err := d.settle(ctx, look.Timeout, awaitChange); err != nil {
		return mapper.Observation{}, err
	}
	if d.rotation.inherited {
		undone, err := d.turnBack(ctx)
		if undone {
			err = d.settle(ctx, look.Timeout, true)
		}
		if err != nil {
			return mapper.Observation{}, err
		}
	}
	if len(d.screen.windows) == 0 && d.shown != nil && len(d.shown.windows) > 0 {
		if err := d.explainAbsence(ctx, look.Timeout); err != nil {
			return mapper.Observation{}, err
		}
	}
	crashes, err := d.crashes(ctx)
	if err == nil && (d.shown != d.screen || look.Again) {
		err = d.describe(ctx)
	}
	if err != nil {
		return mapper.Observation{}, err
	}
	seen := mapper.Observation{Tree: d.tree, Crashes: crashes, Warnings: d.warnings}
	d.warnings = nil
	return seen, nil
}

// settle reads until two sources in a row are the same. The driver holds back each until the app is idle.
func (d *Device) settle(ctx context.Context, timeout time.Duration, awaitChange bool) error {
	if before := d.screen; awaitChange && before != nil {
		if _, err := poll(ctx, min(reactionTime, timeout), func() (bool, error) {
			err := d.read(ctx)
			return d.screen != before, err
		}); err != nil {
			return err
		}
	} else if err := d.read(ctx); err != nil {
		return err
	}
	if err := d.hideKeyboard(ctx); err != nil {
		return err
	}
	if d.restless {
		// A screen that never rests costs the whole timeout only once.
		timeout = min(timeout, reactionTime)
	}
	still, err := poll(ctx, timeout, func() (bool, error) {
		before := d.screen
		err := d.read(ctx)
		return d.screen == before, err
	})
	d.restless = !still
	return err
}

// hideKeyboard serves a phone that shows a keyboard although the session asked for none.
func (d *Device) hideKeyboard(ctx context.Context) error {
	typing := slices.ContainsFunc(d.screen.views, func(v *view) bool { return v.node.States.Has(snapshot.Field | snapshot.Focused) })
	if !typing || !slices.ContainsFunc(d.screen.others, func(window *view) bool { return window.owner() != systemBars && !window.box.Empty() }) {
		return nil
	}
	var shown bool
	if err := d.mobile(ctx, "isKeyboardShown", nil, &shown); err != nil || !shown {
		return err
	}
	// A keyboard that stays is an obstacle for the widgets under it.
	if err := d.mobile(ctx, "hideKeyboard", nil, nil); err != nil && !says(err, "keyboard cannot be") {
		return err
	}
	return d.read(ctx)
}

// explainAbsence tells why the app's windows went: it is between two screens, frozen, dead, or simply left.
func (d *Device) explainAbsence(ctx context.Context, timeout time.Duration) error {
	name := d.options.App
	var state int
	told, err := poll(ctx, max(d.options.Startup, timeout), func() (bool, error) {
		if err := d.readLog(ctx); err != nil || d.log.hasNews(name) {
			return true, err
		}
		if err := d.mobile(ctx, "queryAppState", fields{"appId": name}, &state); err != nil || state != foreground || d.screen.inFront() != "" {
			return true, err
		}
		err := d.settle(ctx, timeout, false)
		return len(d.screen.windows) > 0, err
	})
	switch {
	case err != nil || d.log.hasNews(name):
		return err
	case !told:
		return &mapper.Crash{Kind: mapper.Hang, Message: "the app is in front, and no window of it answers"}
	case state != notRunning:
		if strings.Contains(d.screen.inFront(), permissionHint) {
			d.warnings = append(d.warnings, "the app is hidden"+d.screen.inFront())
		}
		return nil
	}
	// The log may lag behind the death.
	crashed, err := poll(ctx, timeout, func() (bool, error) {
		err := d.readLog(ctx)
		return d.log.hasNews(name), err
	})
	if err == nil && !crashed && d.log.signal != "" {
		return &mapper.Crash{Kind: mapper.Death, Message: "the app was ended by " + d.log.signal}
	}
	if !crashed {
		d.warnings = append(d.warnings, "the app's process ended, and logcat shows no crash")
	}
	return err
}

const (
	systemBars     = "com.android.systemui"
	permissionHint = `to grant the app's permissions, put "appium:autoGrantPermissions": true in --capabilities`
)

// inFront ends a sentence with the other app that the screen shows, if it shows more than the system's bars.
func (s *screen) inFront() string {
	owner := foremost(slices.DeleteFunc(slices.Clone(s.others), func(window *view) bool {
		long, short := max(window.box.Dx(), window.box.Dy()), min(window.box.Dx(), window.box.Dy())
		return short <= long/5
	}))
	switch {
	case owner == "":
		return ""
	case strings.HasSuffix(owner, ".permissioncontroller") || strings.HasSuffix(owner, ".packageinstaller"):
		return ": a request for a permission is in front; " + permissionHint
	}
	return ": " + owner + " is in front"
}

// describe makes the tree of the latest screen, with the activity as its page.
func (d *Device) describe(ctx context.Context) error {
	tree := &snapshot.Tree{Root: d.root()}
	if len(d.screen.windows) > 0 {
		var activity string
		if err := d.mobile(ctx, "getCurrentActivity", nil, &activity); err != nil {
			return err
		}
		if short, own := strings.CutPrefix(activity, d.options.App+"."); own {
			activity = "." + short
		}
		tree.URL = strings.TrimSuffix("android:"+d.options.App+"/"+activity, "/")
		tree.Title = activity[strings.LastIndex(activity, ".")+1:]
	}
	d.tree, d.shown = tree, d.screen
	return nil
}
