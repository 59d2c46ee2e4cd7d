// Package desktop drives a Linux program. It reads the widget tree through AT-SPI2, and gives real input through XTEST.
package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// Device is a display with one program on it.
type Device struct {
	options mapper.Options
	// command is the program's path and its arguments. busDaemon and registry are the paths of its two servers.
	command             []string
	busDaemon, registry string
	variables           []string
	janitor             *janitor
	display             *display
	// session is that of the last Start, or nil.
	session *session
	closed  bool
}

var _ mapper.Device = (*Device)(nil)

// Open starts a private display, or joins the user's. The program does not run until Start.
func Open(ctx context.Context, options mapper.Options) (*Device, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("desktop programs can be tested only on Linux, and this is %s", runtime.GOOS)
	}
	err := options.Check()
	if err != nil {
		return nil, err
	}
	options.Startup = cmp.Or(options.Startup, mapper.DefaultStartup)
	d := &Device{options: options}
	if d.command, err = findProgram(options); err != nil {
		return nil, err
	}
	if d.busDaemon, err = exec.LookPath("dbus-daemon"); err != nil {
		return nil, errors.New("dbus-daemon was not found: install it (on Debian, the package dbus)")
	}
	if d.registry, err = findRegistry(); err != nil {
		return nil, err
	}
	if err := adoptOrphans(); err != nil {
		return nil, fmt.Errorf("a program in the background could crash unseen: %w", err)
	}
	if d.janitor, err = hireJanitor(); err != nil {
		return nil, err
	}
	if d.variables, err = environment(ctx, options, d.janitor.folder); err == nil {
		d.display, err = openDisplay(ctx, options, d.janitor.folder)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// findRegistry reads where at-spi2-registryd is from its D-Bus service file, since no system has it on PATH.
func findRegistry() (string, error) {
	for folder := range strings.SplitSeq(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"), ":") {
		service, _ := os.ReadFile(folder + "/dbus-1/accessibility-services/org.a11y.atspi.Registry.service")
		_, rest, _ := strings.Cut(string(service), "\nExec=")
		if words := strings.Fields(rest); len(words) > 0 {
			if path, err := exec.LookPath(words[0]); err == nil {
				return path, nil
			}
		}
	}
	return "", errors.New("the accessibility service AT-SPI2 was not found under XDG_DATA_DIRS: install it (on Debian, the package at-spi2-core)")
}

// Name is how messages and reports call the device.
const Name = "the Linux desktop"

// Name implements mapper.Device.
func (d *Device) Name() string { return Name }

// Verbs returns the names of the verbs that the device takes.
func Verbs() []string { return slices.Sorted(maps.Keys(performers)) }

// Verbs implements mapper.Device.
func (d *Device) Verbs() []string { return Verbs() }

// Start implements mapper.Device.
func (d *Device) Start(ctx context.Context) error {
	if d.closed {
		return errors.New("the device is closed")
	}
	defer d.watch(ctx)()
	d.session.close()
	d.session = newSession(d)
	return d.session.outcome(ctx, d.session.start(ctx))
}

// Observe implements mapper.Device.
func (d *Device) Observe(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
	return d.use(ctx, look, func(s *session) error {
		if look.Again {
			return s.awaitChange(ctx)
		}
		return nil
	})
}

// use does something to the program that runs, and observes it.
func (d *Device) use(ctx context.Context, look mapper.Look, act func(*session) error) (mapper.Observation, error) {
	s := d.session
	switch {
	case ctx.Err() != nil:
		return mapper.Observation{}, context.Cause(ctx)
	case s == nil || s.program == nil:
		return mapper.Observation{}, errors.New("the program has not been started")
	case s.fatal != nil:
		return mapper.Observation{}, s.fatal
	}
	defer d.watch(ctx)()
	s.timeout = look.Timeout
	err := act(s)
	if err == nil {
		err = s.refresh(ctx, look)
	}
	if err = s.outcome(ctx, err); err != nil {
		return mapper.Observation{}, err
	}
	crashes, err := s.exceptions()
	if err != nil {
		return mapper.Observation{}, fmt.Errorf("the program's exceptions cannot be read: %w", err)
	}
	seen := mapper.Observation{Tree: s.tree, Crashes: crashes, Warnings: s.warnings}
	s.warnings = nil
	return seen, nil
}

// watch frees a call that outlasts its context. Requests to the X server have no deadline of their own.
func (d *Device) watch(ctx context.Context) (done func()) {
	returned := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-returned:
		case <-time.After(5 * time.Second):
			if server := d.display.server; server != nil {
				_ = server.command.Process.Kill()
			}
			d.display.x.Close()
		}
	})
	return func() { stop(); close(returned) }
}

// Close implements mapper.Device.
func (d *Device) Close() error {
	if d.closed {
		return nil
	}
	d.session.close()
	d.session, d.closed = nil, true
	if d.display != nil {
		d.display.close()
	}
	return d.janitor.dismiss()
}
