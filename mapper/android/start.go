package android

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper/internal/w3c"
)

// dataRule is what the user's capabilities say of the app's data.
type dataRule int

const (
	unsaid dataRule = iota
	keepData
	clearData
)

func ruleIn(given map[string]any) dataRule {
	own := w3c.Wanted(nil, given)
	switch noReset := capability(own, "noReset"); {
	case isTrue(noReset):
		return keepData
	// To install an APK, Appium resets the app.
	case noReset != nil || isTrue(capability(own, "fullReset")) || capability(own, "app") != nil:
		return clearData
	}
	return unsaid
}

// checkDataRule takes silence for a wish to clear only on an emulator. To keep
// the data would be no safer a guess, since a spec that counts on a fresh app would then fail a sound one.
func (d *Device) checkDataRule() error {
	phone, _ := d.session.Capabilities["deviceUDID"].(string)
	if d.data != unsaid || strings.HasPrefix(phone, "emulator-") {
		return nil
	}
	return fmt.Errorf(`%w whether it may delete the data of %s on the phone %s: put {"appium:noReset": false} in --capabilities `+
		"to clear it before each string, or true to keep it", ErrUnsaid, d.options.App, phone)
}

const keptWarning = "appium:noReset is true, so each string starts with the data that the ones before it left: " +
	"a failure may owe to that data, and may not repeat on a fresh app"

// Start implements mapper.Device. Where the user asked to keep the app's data, it only restarts the app.
func (d *Device) Start(ctx context.Context) error {
	if d.lost {
		_ = d.disconnect() // The session is dead, and the server may well refuse to close it.
		if err := d.connect(ctx); err != nil {
			return errors.Join(err, d.disconnect())
		}
	}
	d.commands, d.warnings = nil, nil
	if _, err := d.turnBack(ctx); err != nil {
		return err
	}
	if err := d.stop(ctx); err != nil {
		return err
	}
	if err := d.noteUpright(ctx); err != nil {
		return err
	}
	if err := d.outlastToasts(ctx); err != nil {
		return err
	}
	if err := d.restartLog(ctx); err != nil {
		return err
	}
	d.screen, d.shown, d.restless = nil, nil, false
	if err := d.launch(ctx); err != nil {
		return err
	}
	d.noteSleep(3 * time.Second)
	return d.awaitWindow(ctx)
}

// From Android 14, the system kills an app's processes again a second after its task is removed, new ones too.
const (
	firstLevelWithLateKill = 34
	lateKillTime           = 1250 * time.Millisecond
)

// stop ends the app's processes, and clears its data unless that is to be kept.
func (d *Device) stop(ctx context.Context) error {
	name := d.options.App
	if d.data == keepData {
		d.warnings = append(d.warnings, keptWarning)
		d.noteShell("am", "force-stop", name)
		if err := d.terminate(ctx); err != nil {
			return fmt.Errorf("%s cannot be stopped: %w", name, err)
		}
	} else {
		d.noteShell("pm", "clear", name)
		if err := d.mobile(ctx, "clearApp", fields{"appId": name}, nil); err != nil {
			return fmt.Errorf("the data of %s cannot be cleared: %w", name, err)
		}
	}
	d.noteSleep(lateKillTime)
	if level, known := d.session.Capabilities["deviceApiLevel"].(float64); known && level < firstLevelWithLateKill {
		return nil
	}
	return pause(ctx, lateKillTime)
}

func (d *Device) terminate(ctx context.Context) error {
	return d.mobile(ctx, "terminateApp", fields{"appId": d.options.App, "timeout": 0}, nil)
}

func (d *Device) launch(ctx context.Context) (err error) {
	name := d.options.App
	if isTrue(capability(d.wanted, "autoGrantPermissions")) {
		// Clearing the data took them away.
		if err := d.mobile(ctx, "changePermissions", fields{"appPackage": name, "permissions": "all", "action": "grant"}, nil); err != nil {
			return err
		}
	}
	if activity, _ := capability(d.wanted, "appActivity").(string); activity != "" {
		err = d.startActivity(ctx, strings.TrimPrefix(activity, name+"/"))
	} else {
		d.noteShell("monkey", "-p", name, "-c", "android.intent.category.LAUNCHER", 1)
		err = d.mobile(ctx, "activateApp", fields{"appId": name}, nil)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be launched: %w", name, err)
	}
	return nil
}

// startActivity reads a name as Appium reads appActivity: as a whole class name, or else as one within the package.
func (d *Device) startActivity(ctx context.Context, activity string) error {
	const absent = "does not exist"
	if !strings.Contains(activity, ".") {
		activity = "." + activity
	}
	component := d.options.App + "/" + activity
	// The driver hands the name to the phone's shell as it is, and the shell's complaint may come as its output or as an error.
	var output string
	err := d.mobile(ctx, "startActivity", fields{"component": quote(component)}, &output)
	switch {
	case !says(err, absent) && !strings.Contains(output, absent):
		d.noteShell("am", "start", "-W", "-n", component)
		return err
	case activity[0] != '.':
		return d.startActivity(ctx, "."+activity)
	}
	return fmt.Errorf("it has no activity %s, which appium:appActivity names", capability(d.wanted, "appActivity"))
}

// awaitWindow ends when the app shows or has crashed. The first observation reports the crash.
func (d *Device) awaitWindow(ctx context.Context) error {
	started, err := poll(ctx, d.options.Startup, func() (bool, error) {
		if err := d.read(ctx); err != nil || len(d.screen.windows) > 0 {
			return true, err
		}
		err := d.readLog(ctx)
		return d.log.hasNews(d.options.App), err
	})
	if err != nil || started {
		return err
	}
	return fmt.Errorf("%s shows no window after %s%s", d.options.App, d.options.Startup, d.screen.inFront())
}
