// Package webdriver is the W3C WebDriver protocol of the browser device: for Firefox on this machine, or
// whatever a driver or a Selenium Grid offers. It uses WebDriver BiDi where the server has it.
package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// protocol is BiDi or classic WebDriver: a browser.Protocol, most of which they share as a Device, and the rest of what they do in different ways.
type protocol interface {
	browser.Protocol
	// join takes up a new session, and leave lets go of it before it is closed.
	join(ctx context.Context) error
	leave()
	// clean leaves one blank tab with nothing stored, and load brings the app into it.
	clean(ctx context.Context) error
	load(ctx context.Context, page *browser.Tab) error
	// pause lets time pass, or less of it once done, if not nil, holds.
	pause(ctx context.Context, duration time.Duration, done func() bool) error
	// call hands a request to the agent of a frame. The answer is empty if there is none, until install.
	call(ctx context.Context, f *browser.Frame, request string, patience time.Duration) (string, error)
	install(ctx context.Context, f *browser.Frame) error
	// act gives input, in the coordinates of the frame.
	act(ctx context.Context, f *browser.Frame, source w3c.Source) error
	picture(ctx context.Context, page *browser.Tab) (image.Image, error)
}

// Device is a WebDriver session with one app in it.
type Device struct {
	*browser.Device
	*browser.State
	name    string
	firefox bool

	gecko    *gecko
	server   *w3c.Server
	session  *w3c.Session
	protocol protocol
	dialect  dialect
	// spent says that the session cannot serve another start, and ready that the tab is as clean left it.
	spent, ready, closed bool

	// firstEntry tells the history entry that the app began with.
	firstEntry string
	// heard holds the ids of this start's errors, since each may arrive both by itself and with an observation.
	heard map[string]bool
	// leaving and opening say that the page, as it was last read, has asked for a navigation or a tab.
	leaving, opening bool
}

// bidiDevice adds the abilities that need a script in place before the page's own.
type bidiDevice struct {
	*Device
	browser.Scripted
}

var (
	_ mapper.Device   = (*Device)(nil)
	_ mapper.Preparer = (*Device)(nil)
	_ mapper.Surface  = (*Device)(nil)
	_ mapper.Clock    = bidiDevice{}
	_ mapper.Keeper   = bidiDevice{}
	_ mapper.Gate     = bidiDevice{}
	_ mapper.Fetcher  = bidiDevice{}
)

// Open starts a session. The app is not loaded until Start. Where the server offers
// BiDi, the device is a mapper.Clock, a mapper.Keeper and a mapper.Gate. An option that cannot be honoured is an *mapper.OptionError.
func Open(ctx context.Context, options mapper.Options) (mapper.Device, error) {
	if _, err := mapper.ParseOrigins(options.App, options.Origins); err != nil {
		return nil, &mapper.OptionError{Option: "origins", Reason: err.Error()}
	}
	if err := checkCapabilities(options); err != nil {
		return nil, err
	}
	d := &Device{State: browser.NewState(options, new(sync.Mutex))}
	if w3c.Wanted(nil, options.Capabilities).AlwaysMatch["webSocketUrl"] == false {
		d.dialect = beforeBiDi
	}
	if options.Server != "" {
		var err error
		if d.server, err = w3c.NewServer(options.Server); err != nil {
			return nil, &mapper.OptionError{Option: "webdriver", Reason: err.Error()}
		}
		d.server.Hide(options.Capabilities)
	}
	if err := d.Prepare(ctx); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.Device = browser.New(d.State, d.protocol)
	if storage, hasBiDi := d.protocol.(*bidi); hasBiDi {
		return bidiDevice{d, browser.Script(d.Device, storage)}, nil
	}
	return d, nil
}

// prepare leaves a clean tab, in a new session if the last one is spent or turns out to be lost.
func (d *Device) prepare(ctx context.Context) (err error) {
	switch {
	case d.closed:
		return errors.New("the device is closed")
	case d.ready && !d.spent:
		return nil
	}
	d.Reset()
	d.heard = map[string]bool{}
	if d.session != nil && !d.spent {
		if err = d.protocol.clean(ctx); err == nil || ctx.Err() != nil {
			d.ready = err == nil
			return err
		}
	}
	_ = d.disconnect() // A session that is hung or lost may not be closed in time, and the next does not depend on it.
	if err = d.connect(ctx); err == nil {
		err = d.protocol.clean(ctx)
	}
	d.ready, d.spent = err == nil, err != nil
	return err
}

func (d *Device) connect(ctx context.Context) (err error) {
	if d.Options.Server == "" {
		if d.gecko, err = startGecko(ctx, d.Options); err != nil {
			return err
		}
		d.server = d.gecko.server
	}
	first := d.protocol == nil
	d.session, err = d.server.Open(ctx, d.capabilities())
	for first && errors.Is(err, w3c.InvalidArgument) && d.dialect < beforeBiDi {
		d.dialect++
		d.session, err = d.server.Open(ctx, d.capabilities())
	}
	if err != nil {
		return d.explainRefusal(err)
	}
	product, _ := d.session.Capabilities["browserName"].(string)
	version, _ := d.session.Capabilities["browserVersion"].(string)
	d.name, d.firefox = strings.TrimSpace(cmp.Or(product, "browser")+" "+version)+" (WebDriver)", IsFirefox(product)
	if len(d.Options.Flags) > 0 && vendorOptions[strings.ToLower(product)] == "" {
		return &mapper.OptionError{Option: "browser-flags", Reason: "guispec does not know how to pass flags to " + product + "; put them in --capabilities"}
	}
	_, offered := d.session.Capabilities["webSocketUrl"].(string)
	if first && offered {
		d.protocol = &bidi{Device: d}
	} else if first {
		d.protocol, d.dialect = &classic{Device: d}, beforeBiDi
	}
	// Firefox does not pass input on from a tab to a frame in another process.
	d.Traits = browser.Traits{FramesTakeInput: d.firefox, CountsClicks: true, AlwaysLeaves: d.isClassic(), Local: d.server.IsLocal()}
	if err := d.checkNeeds(); err != nil {
		return err
	}
	return d.protocol.join(ctx)
}

func (d *Device) isClassic() bool {
	_, is := d.protocol.(*classic)
	return is
}

// explainRefusal says what to do about a session that did not open.
func (d *Device) explainRefusal(err error) error {
	_, unreachable := errors.AsType[*w3c.Unreachable](err)
	switch {
	case errors.Is(err, w3c.InvalidArgument) && d.Options.Capabilities != nil:
		return &mapper.OptionError{Option: "capabilities", Reason: err.Error()}
	case d.gecko != nil && (unreachable || errors.Is(err, w3c.SessionNotCreated) || errors.Is(err, w3c.UnknownError) || errors.Is(err, w3c.InvalidArgument)):
		return fmt.Errorf("%s did not start: %w (%s)", d.gecko.firefox, err, d.server.Conceal(d.gecko.output.LastLines()))
	case unreachable:
		return fmt.Errorf("%w; start a WebDriver server there, such as geckodriver, chromedriver or a Selenium Grid", err)
	case errors.Is(err, w3c.SessionNotCreated):
		return fmt.Errorf("%s gave no browser: %w; --browser or --capabilities says which to ask for", d.server, err)
	}
	return err
}

func (d *Device) disconnect() (err error) {
	if d.protocol != nil {
		d.protocol.leave()
	}
	if d.gecko != nil {
		err = d.gecko.stop()
	} else if d.session != nil {
		err = d.session.Close()
	}
	d.gecko, d.session = nil, nil
	d.Reset()
	return err
}

// Alive implements browser.Protocol.
func (d *Device) Alive(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, browser.BrowserPatience, silence(d.server))
	defer cancel()
	return d.session.Get(ctx, "window/handles", nil)
}

// Explain implements browser.Protocol. A failure of the driver may only be the first sign that its session is gone.
func (d *Device) Explain(ctx context.Context, err error) error {
	if page := d.Page(); page != nil && page.Crashed && errors.Is(err, mapper.ErrLost) {
		err = browser.ErrCrashed
	}
	if _, reported := errors.AsType[*w3c.Error](err); reported && d.session != nil && !errors.Is(err, mapper.ErrLost) {
		if lost := d.Alive(ctx); errors.Is(lost, mapper.ErrLost) {
			err = lost
		}
	}
	d.spent = d.spent || browser.IsCrash(err) || errors.Is(err, mapper.ErrLost)
	if page := d.Page(); page != nil && d.spent {
		page.Stuck = true
	}
	return err
}

// Prepare does the part of Start that does not involve the app, and keeps its own time: a Grid may queue it for minutes.
func (d *Device) Prepare(ctx context.Context) error {
	defer d.Lock()()
	d.Timeout = d.Options.Startup
	return d.Explain(ctx, d.prepare(ctx))
}

// Clean implements browser.Protocol. Each start has a user context of its own, or without BiDi a session.
func (d *Device) Clean(ctx context.Context) error {
	err := d.prepare(ctx)
	d.ready = false
	return err
}

// Pause implements browser.Protocol.
func (d *Device) Pause(ctx context.Context, duration time.Duration) error {
	return d.protocol.pause(ctx, duration, nil)
}

// Name implements mapper.Device.
func (d *Device) Name() string { return d.name }

// Close implements mapper.Device.
func (d *Device) Close() error {
	defer d.Lock()()
	d.closed = true
	return errors.Join(d.disconnect(), d.RemoveDownloads())
}
