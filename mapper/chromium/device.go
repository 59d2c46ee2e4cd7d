// Package chromium is the DevTools protocol of the browser device, for Chromium, Chrome, Edge and Electron.
package chromium

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/web"
)

// Device is one app in a browser. It is the protocol of its own browser.Device.
type Device struct {
	*browser.Device
	browser.Scripted
	*browser.State
	*instance

	// guard is the script that keeps sockets to the origins, or empty if they may go anywhere.
	guard string
	// ownPage is the target to drive where the browser can make no new tabs, as in Electron.
	ownPage string
	// context is the browser context, which has its own cookies, storage and history.
	context cdp.BrowserContextID
	// spare is nil while none is made. contexts counts those that were used.
	spare    *spare
	contexts int
	// sessions gives the tab of each, and workers the type of each worker's.
	sessions map[string]*tab
	workers  map[string]string
	preludes map[string]prelude
	// listening says that the console's lines are kept.
	listening bool
	profiling profiling
	// unanswering holds the addresses whose reply a step has awaited in vain.
	unanswering map[string]bool

	// tabsAwaited are the addresses of windows that a page has opened and that are not attached yet.
	tabsAwaited []string
	traffic     traffic
	// reuses counts the strings that ran in this context before. unclean says that one went where clearing the app's origin does not reach.
	reuses  int
	unclean bool
	// isPrepared says that the tab is as Prepare left it.
	isPrepared bool
}

var (
	_ mapper.Device   = (*Device)(nil)
	_ mapper.Clock    = (*Device)(nil)
	_ mapper.Steadier = (*Device)(nil)
	_ mapper.Preparer = (*Device)(nil)
	_ mapper.Fetcher  = (*Device)(nil)
	_ mapper.Keeper   = (*Device)(nil)
	_ mapper.Recorder = (*Device)(nil)
	_ mapper.Logger   = (*Device)(nil)
	_ mapper.Surface  = (*Device)(nil)
	_ mapper.Fence    = (*Device)(nil)
	_ mapper.Profiler = (*Device)(nil)
	_ mapper.Witness  = (*Device)(nil)
)

func (d *Device) begin(options mapper.Options) {
	d.State = browser.NewState(options, &d.mutex)
	d.Device = browser.New(d.State, d)
	d.Scripted = browser.Script(d.Device, d)
	// An attached browser may be on another machine.
	d.Local = d.process != nil
	d.unanswering, d.workers, d.sessions = map[string]bool{}, map[string]string{}, map[string]*tab{}
	d.preludes = map[string]prelude{}
	if len(options.Origins) > 0 {
		d.guard = web.GuardScript(d.Origins)
	}
}

// Name implements mapper.Device.
func (d *Device) Name() string { return strings.Replace(d.version.Product, "/", " ", 1) }

// URL returns the address that Start loads.
func (d *Device) URL() string { return d.Options.App }

// Close implements mapper.Device.
func (d *Device) Close() error {
	defer d.Lock()()
	return errors.Join(d.remove(d), d.RemoveDownloads())
}

// Alive implements browser.Protocol.
func (d *Device) Alive(ctx context.Context) error { return d.Pause(ctx, 0) }

// Explain implements browser.Protocol. An error of DevTools means what it says.
func (d *Device) Explain(_ context.Context, err error) error { return err }
