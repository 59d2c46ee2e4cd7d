// Package webdriver drives a browser through the W3C WebDriver protocol: Firefox on this machine, or
// whatever a driver or a Selenium Grid offers. It uses WebDriver BiDi where the server has it.
package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

const (
	// browserPatience bounds a command that no page can hold up.
	browserPatience = 30 * time.Second
	// takeUpPatience is how long the browser gets to act on a page's request to navigate or to open a window.
	takeUpPatience = time.Second
	// hangMargin is how much longer than its timeout a page may take before it is asked whether it still
	// runs, pingPatience how long it has to say so, and slowMargin how much longer one may take that does.
	hangMargin   = 2 * time.Second
	pingPatience = 3 * time.Second
	slowMargin   = 15 * time.Second
)

// protocol is what classic WebDriver and BiDi do in different ways. A call that involves a
// page returns web.ErrInterrupted if the page goes or opens a dialog, and a *mapper.Crash if it hangs.
type protocol interface {
	// clean leaves one blank tab with nothing stored, and load brings the app into it.
	clean(ctx context.Context) error
	load(ctx context.Context) error
	// follow brings the tabs and their dialogs up to date, and awaits navigations: a frame's for up to the timeout.
	follow(ctx context.Context, timeout time.Duration) error
	// pause lets time pass, or less of it once done, if not nil, holds.
	pause(ctx context.Context, duration time.Duration, done func() bool) error
	// awaitReplies gives the requests that settling does not wait for a moment to be answered.
	awaitReplies(ctx context.Context) error
	// call hands a request to the agent of a frame. The answer is empty if there is none, until install.
	call(ctx context.Context, f *frame, request string, patience time.Duration) (string, error)
	install(ctx context.Context, f *frame) error
	// act gives input, in the coordinates of the frame.
	act(ctx context.Context, f *frame, source w3c.Source) error
	// travel is visit with an address, back or reload.
	travel(ctx context.Context, page *tab, verb, address string) error
	// resize gives the tabs the device's viewport.
	resize(ctx context.Context) error
	closeTab(ctx context.Context, page *tab) error
	answer(ctx context.Context, page *tab, accept bool, text *string) error
	picture(ctx context.Context, page *tab) (image.Image, error)
	close()
}

// Device is a WebDriver session with one app in it.
type Device struct {
	options mapper.Options
	origins mapper.Origins
	name    string
	// firefox says that input goes to a frame, and not to the tab around it.
	firefox bool

	gecko    *gecko
	server   *w3c.Server
	session  *w3c.Session
	protocol protocol
	dialect  dialect
	// classic says that the server has no BiDi. spent says that the session cannot serve another start.
	classic, spent, closed bool
	// ready says that the tab is as clean left it.
	ready bool

	kept  *keptStorage
	skip  bool
	polls web.Polls
	// timeout is that of the current call.
	timeout   time.Duration
	documents int32

	visit
}

// visit is the state of one start of the app.
type visit struct {
	viewport image.Point
	// tabs are in the order they opened. The last one is the page.
	tabs []*tab
	// firstEntry tells the history entry that the app began with.
	firstEntry string
	pointer    *place
	// clicked says that the page got a click where the pointer is.
	clicked  bool
	skipped  time.Duration
	warnings []string
	errors   pageErrors
	// serverErrors are the failed replies since the last observation.
	serverErrors []*mapper.Crash
	// departures and openings count navigations and new tabs since the last observation.
	departures, openings int
	// blocked says that a request to another origin was stopped, and suspect that one to the app failed.
	blocked, suspect bool
}

// bidiDevice adds the abilities that need a script in place before the page's own.
type bidiDevice struct{ *Device }

var (
	_ mapper.Device   = (*Device)(nil)
	_ mapper.Preparer = (*Device)(nil)
	_ mapper.Clock    = bidiDevice{}
	_ mapper.Keeper   = bidiDevice{}
)

// SkipTime implements mapper.Clock.
func (d bidiDevice) SkipTime(skip bool) { d.skip = skip }

// Skipped implements mapper.Clock.
func (d bidiDevice) Skipped() time.Duration { return d.skipped }

// Open starts a session. The app is not loaded until Start. Where the server offers
// BiDi, the device is a mapper.Clock and a mapper.Keeper. An option that cannot be honoured is an *mapper.OptionError.
func Open(ctx context.Context, options mapper.Options) (mapper.Device, error) {
	options.Startup = cmp.Or(options.Startup, 10*time.Second)
	d := &Device{options: options, timeout: options.Startup}
	var err error
	if d.origins, err = mapper.ParseOrigins(options.App, options.Origins); err != nil {
		return nil, &mapper.OptionError{Option: "origins", Reason: err.Error()}
	}
	if err := checkCapabilities(options); err != nil {
		return nil, err
	}
	if w3c.Wanted(nil, options.Capabilities).AlwaysMatch["webSocketUrl"] == false {
		d.dialect = beforeBiDi
	}
	if options.Server != "" {
		if d.server, err = w3c.NewServer(options.Server); err != nil {
			return nil, &mapper.OptionError{Option: "webdriver", Reason: err.Error()}
		}
		d.server.Hide(options.Capabilities)
	}
	if err := d.prepare(ctx); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	if d.classic {
		return d, nil
	}
	return bidiDevice{d}, nil
}

// prepare leaves a clean tab, in a new session if the last one is spent or turns out to be lost.
func (d *Device) prepare(ctx context.Context) (err error) {
	if d.session != nil && !d.spent {
		d.visit = visit{viewport: d.options.Viewport()}
		if err = d.protocol.clean(ctx); err == nil || ctx.Err() != nil {
			d.ready = err == nil
			return err
		}
	}
	_ = d.disconnect() // A session that is hung or lost may not be closed in time, and the next does not depend on it.
	d.visit = visit{viewport: d.options.Viewport()}
	if err = d.connect(ctx); err == nil {
		err = d.protocol.clean(ctx)
	}
	d.ready, d.spent = err == nil, err != nil
	return err
}

func (d *Device) connect(ctx context.Context) (err error) {
	if d.options.Server == "" {
		if d.gecko, err = startGecko(ctx, d.options); err != nil {
			return err
		}
		d.server = d.gecko.server
	}
	first := d.name == ""
	d.session, err = d.server.Open(ctx, d.capabilities())
	for first && errors.Is(err, w3c.InvalidArgument) && d.dialect < beforeBiDi {
		d.dialect++
		d.session, err = d.server.Open(ctx, d.capabilities())
	}
	if err != nil {
		return d.explain(err)
	}
	browser, _ := d.session.Capabilities["browserName"].(string)
	version, _ := d.session.Capabilities["browserVersion"].(string)
	d.name, d.firefox = strings.TrimSpace(cmp.Or(browser, "browser")+" "+version)+" (WebDriver)", IsFirefox(browser)
	if len(d.options.Flags) > 0 && vendorOptions[strings.ToLower(browser)] == "" {
		return &mapper.OptionError{Option: "browser-flags", Reason: "guispec does not know how to pass flags to " + browser + "; put them in --capabilities"}
	}
	address, offered := d.session.Capabilities["webSocketUrl"].(string)
	d.classic = d.classic || first && !offered
	if d.classic {
		d.protocol, d.dialect = &classic{Device: d}, beforeBiDi
		return nil
	}
	if !offered {
		return fmt.Errorf("%s gave a session without WebDriver BiDi, which the earlier ones had", d.server)
	}
	return d.connectBiDi(ctx, address)
}

// explain says what to do about a session that did not open.
func (d *Device) explain(err error) error {
	_, unreachable := errors.AsType[*w3c.Unreachable](err)
	switch {
	case errors.Is(err, w3c.InvalidArgument) && d.options.Capabilities != nil:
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
		d.protocol.close()
	}
	if d.gecko != nil {
		err = d.gecko.stop()
	} else if d.session != nil {
		err = d.session.Close()
	}
	d.protocol, d.gecko, d.session, d.tabs = nil, nil, nil, nil
	return err
}

// alive returns an error if the session has gone. It is asked before the app is blamed for a tab's silence or its end.
func (d *Device) alive(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, browserPatience, d.silence())
	defer cancel()
	return d.session.Get(ctx, "window/handles", nil)
}

func (d *Device) silence() error {
	return fmt.Errorf("%w: the browser at %s does not answer", mapper.ErrLost, d.server)
}

// checked looks at the error that a call ends with. A failure of the driver may only be the first sign that its session is gone.
func (d *Device) checked(ctx context.Context, err error) error {
	if page := d.page(); page != nil && page.crashed && errors.Is(err, mapper.ErrLost) {
		err = errCrashed
	}
	if _, reported := errors.AsType[*w3c.Error](err); reported && d.session != nil && !errors.Is(err, mapper.ErrLost) {
		if lost := d.alive(ctx); errors.Is(lost, mapper.ErrLost) {
			err = lost
		}
	}
	if _, crashed := errors.AsType[*mapper.Crash](err); crashed || errors.Is(err, mapper.ErrLost) {
		d.spent = true
	}
	return err
}

// usable returns an error unless the app has been started in a session that is still open.
func (d *Device) usable(ctx context.Context) error {
	if d.protocol == nil {
		return fmt.Errorf("%w: no session is open", mapper.ErrLost)
	}
	return context.Cause(ctx)
}

// Prepare does the part of Start that does not involve the app, and keeps its own time: a Grid may queue it for minutes.
func (d *Device) Prepare(ctx context.Context) error {
	if d.closed {
		return errors.New("the device is closed")
	}
	d.timeout = d.options.Startup
	if d.ready && !d.spent {
		return nil
	}
	return d.checked(ctx, d.prepare(ctx))
}

// Start implements mapper.Device. Each start has a user context of its own, or without BiDi a session.
func (d *Device) Start(ctx context.Context) error {
	if err := d.Prepare(ctx); err != nil {
		return err
	}
	d.ready = false
	return d.checked(ctx, d.load(ctx))
}

// Name implements mapper.Device.
func (d *Device) Name() string { return d.name }

// Verbs implements mapper.Device. A browser has them all.
func (d *Device) Verbs() []string {
	var names []string
	for _, verb := range snapshot.Verbs() {
		names = append(names, verb.Name)
	}
	return names
}

// Close implements mapper.Device.
func (d *Device) Close() error {
	d.closed = true
	return d.disconnect()
}
