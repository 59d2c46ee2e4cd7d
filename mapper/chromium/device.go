// Package chromium drives Chromium, Chrome, Edge or Electron over the DevTools protocol, with trusted input.
package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Device is a browser with one app in it.
type Device struct {
	options     mapper.Options
	product     string
	userAgent   string
	process     *process
	connection  *connection
	closed      bool
	origins     mapper.Origins
	firstScreen device.Info

	// guard is the script that keeps sockets to the origins, or empty if they may go anywhere.
	guard string
	// ownPage is the target to drive where the browser can make no new tabs, as in Electron.
	ownPage string
	// kept is what every start begins with.
	kept *keptStorage
	skip bool
	// listening says that the console's lines are kept.
	listening bool
	// timeout is that of the current call.
	timeout   time.Duration
	polls     web.Polls
	profiling profiling
	// unanswering holds the addresses whose reply a step has awaited in vain.
	unanswering map[string]bool
	// workers gives the type of each worker's session.
	workers map[string]string

	visit
}

// visit is the state of one start of the app.
type visit struct {
	// context is the browser context, which has its own cookies, storage and history.
	context string
	screen  device.Info
	// tabs are in the order they opened. The last one is the page.
	tabs      []*tab
	sessions  map[string]*tab
	documents int32
	// tabsAwaited counts windows that a page has opened and that are not attached yet.
	tabsAwaited []string
	pointer     web.Point
	skipped     time.Duration
	crashes     []*crash
	traffic     traffic
	warnings    []string
	// reuses counts the strings that ran in this context before. unclean says that one went where clearing the app's origin does not reach.
	reuses  int
	unclean bool
	// blocked says that a fetch or an import from another origin was stopped.
	blocked bool
	// fence, if not empty, is the origin that no page may leave. fenced says that one has tried since the last observation.
	fence  string
	fenced bool
	// suspect says that a request to the app's server failed to connect.
	suspect bool
}

var (
	_ mapper.Device   = (*Device)(nil)
	_ mapper.Clock    = (*Device)(nil)
	_ mapper.Keeper   = (*Device)(nil)
	_ mapper.Recorder = (*Device)(nil)
	_ mapper.Logger   = (*Device)(nil)
	_ mapper.Surface  = (*Device)(nil)
	_ mapper.Fence    = (*Device)(nil)
	_ mapper.Profiler = (*Device)(nil)
)

// Open starts a browser, or attaches to one. The app is not loaded until Start.
func Open(ctx context.Context, options mapper.Options) (*Device, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	options.Startup = cmp.Or(options.Startup, mapper.DefaultStartup)
	d := &Device{options: options}
	d.firstScreen, _ = options.Screen()
	var transport chromedp.Transport
	var err error
	if options.Attach != "" {
		transport, err = dial(ctx, options.AttachURL())
	} else {
		d.process, transport, err = launch(options)
	}
	if err != nil {
		return nil, err
	}
	d.connection = newConnection(transport, d.onEvent)
	if err := d.greet(ctx); err != nil {
		closeErr := d.Close()
		if d.process != nil && ctx.Err() == nil {
			err = fmt.Errorf("%s did not start: %s", d.process.command.Path, cmp.Or(d.process.output.LastLines(), "it ended without a word; is it a Chromium browser?"))
		}
		return nil, errors.Join(err, closeErr)
	}
	return d, nil
}

func (d *Device) lock() (unlock func()) {
	d.connection.mutex.Lock()
	return d.connection.mutex.Unlock
}

func (d *Device) greet(ctx context.Context) error {
	defer d.lock()()
	d.unanswering, d.workers, d.sessions = map[string]bool{}, map[string]string{}, map[string]*tab{}
	d.screen = d.firstScreen
	var version struct{ Product, UserAgent string }
	if err := d.connection.ask(ctx, "", "Browser.getVersion", nil, &version); err != nil {
		return err
	}
	d.product, d.userAgent = strings.Replace(version.Product, "/", " ", 1), version.UserAgent
	if d.options.Attach != "" {
		if err := d.adoptOpenPage(ctx); err != nil {
			return err
		}
	}
	d.origins, _ = mapper.ParseOrigins(d.options.App, d.options.Origins) // Check has seen them.
	if len(d.options.Origins) > 0 {
		d.guard = web.GuardScript(d.origins)
	}
	return d.connection.ask(ctx, "", "Target.setAutoAttach", autoAttach("page", sharedWorker, serviceWorker), nil)
}

// adoptOpenPage takes the app's address from an attached browser, and its window if it can open no other.
func (d *Device) adoptOpenPage(ctx context.Context) error {
	var open struct{ TargetInfos []targetInfo }
	if err := d.connection.ask(ctx, "", "Target.getTargets", nil, &open); err != nil {
		return err
	}
	var made struct{ BrowserContextID string }
	isolates := d.ownPage == "" && d.connection.ask(ctx, "", "Target.createBrowserContext", fields{"disposeOnDetach": true}, &made) == nil
	d.context = made.BrowserContextID
	for _, page := range open.TargetInfos {
		if page.Type == "page" && !strings.HasPrefix(page.URL, "devtools:") && !strings.HasPrefix(page.URL, "chrome") {
			if d.options.App == "" && page.URL != "about:blank" {
				d.options.App = page.URL
			}
			if !isolates && d.ownPage == "" {
				d.ownPage = page.TargetID
			}
		}
	}
	if d.options.App == "" || !isolates && d.ownPage == "" {
		return errors.New("the attached browser has no page open; open the app in it, or name the app with --app")
	}
	if !isolates && !d.options.ClearStorage {
		return ErrKeepsStorage
	}
	return nil
}

// Name implements mapper.Device.
func (d *Device) Name() string { return d.product }

// URL returns the address that Start loads.
func (d *Device) URL() string { return d.options.App }

// Verbs implements mapper.Device. A browser has them all.
func (d *Device) Verbs() []string {
	var names []string
	for _, verb := range snapshot.Verbs() {
		names = append(names, verb.Name)
	}
	return names
}

// Area implements mapper.Surface.
func (d *Device) Area() image.Rectangle {
	return image.Rect(0, 0, int(d.screen.Width), int(d.screen.Height))
}

// SkipTime implements mapper.Clock.
func (d *Device) SkipTime(skip bool) { d.skip = skip }

// Skipped implements mapper.Clock.
func (d *Device) Skipped() time.Duration { return d.skipped }

// Close implements mapper.Device. An attached browser keeps running, and drops the tabs that were opened in it.
func (d *Device) Close() error {
	if d.closed {
		return nil
	}
	d.closed = true
	var err error
	if d.process != nil {
		err = d.process.stop()
	}
	d.connection.close()
	return err
}
