// Package android drives an Android app through an Appium server and its UiAutomator2
// driver, and converts page sources into widget trees.
package android

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/snapshot"
)

// defaultServer is where Appium listens unless it is told otherwise.
const defaultServer = "http://127.0.0.1:4723"

var packagePattern = regexp.MustCompile(`^[a-zA-Z]\w*(\.[a-zA-Z]\w*)+$`)

// Check reports what is wrong with the options. It sends nothing.
func Check(o mapper.Options) error {
	if !packagePattern.MatchString(o.App) {
		return fmt.Errorf("%q is not an Android package; write one such as android:com.example.app", o.App)
	}
	if other := capability(wanted(o.Capabilities), "appPackage"); other != nil && other != o.App {
		return fmt.Errorf("the capabilities name the package %v, and the app is %s", other, o.App)
	}
	_, err := w3c.NewServer(cmp.Or(o.Server, defaultServer))
	return err
}

// Device is one app on one phone or emulator.
type Device struct {
	options mapper.Options
	server  *w3c.Server
	wanted  w3c.Capabilities
	data    dataRule
	release func()
	// outdated holds the routes that the server has only under their older paths.
	outdated map[route]bool
	// session is nil once it is closed. lost says that the server has dropped it.
	session *w3c.Session
	lost    bool

	// screen is the latest page source, and readAt when it came.
	screen *screen
	readAt time.Time
	// restless says that the screen was still changing when it was last observed.
	restless bool
	// tree is the latest observation, and shown its screen.
	tree      *snapshot.Tree
	shown     *screen
	rotation  rotation
	notices   []notice
	log       crashLog
	listening bool
	warnings  []string
	// commands are those that Commands has not returned yet.
	commands []string
}

// Open starts a session, and checks that the app is installed.
func Open(ctx context.Context, options mapper.Options) (*Device, error) {
	if err := Check(options); err != nil {
		return nil, err
	}
	options.Startup = cmp.Or(options.Startup, mapper.DefaultStartup)
	d := &Device{options: options, wanted: wanted(options.Capabilities), data: ruleIn(options.Capabilities)}
	var err error
	if d.server, err = w3c.NewServer(cmp.Or(options.Server, defaultServer)); err != nil {
		return nil, err
	}
	d.server.Hide(options.Capabilities)
	if err := d.choosePhone(ctx); err != nil {
		return nil, err
	}
	if d.release, err = d.claim(ctx); err != nil {
		return nil, err
	}
	if err := d.connect(ctx); err != nil {
		d.release()
		return nil, errors.Join(err, d.disconnect())
	}
	return d, nil
}

// Name is how messages and reports call the device.
const Name = "Android"

// Name implements mapper.Device.
func (d *Device) Name() string { return Name }

// Screenshot implements mapper.Device. It does not scroll, since a widget of the tree is on the screen.
func (d *Device) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	if err := d.read(ctx); err != nil {
		return mapper.Screenshot{}, err
	}
	picture, err := d.session.Screenshot(ctx)
	if err != nil {
		return mapper.Screenshot{}, d.note(err)
	}
	shot := mapper.Screenshot{Image: picture, Tree: &snapshot.Tree{Root: d.root()}, Scale: 1}
	if widget != nil {
		if v := d.screen.find(widget); v != nil {
			shot.Widget = v.box.Intersect(picture.Bounds())
		}
	}
	return shot, nil
}

// Close implements mapper.Device.
func (d *Device) Close() error {
	defer d.release()
	if d.session != nil && !d.lost {
		d.tidy()
	}
	lost := d.lost
	if err := d.disconnect(); !lost {
		return err
	}
	return nil
}

// poll asks until the answer is yes or the time is up, and returns the last answer.
func poll(ctx context.Context, limit time.Duration, ask func() (bool, error)) (bool, error) {
	const pace = 20 * time.Millisecond
	for started := time.Now(); ; {
		if done, err := ask(); done || err != nil || time.Since(started) >= limit {
			return done, err
		}
		if err := pause(ctx, pace); err != nil {
			return false, err
		}
	}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
