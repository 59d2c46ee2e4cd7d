package chromium

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper"
)

// These are the types of target that belong to the browser, and not to a page.
const (
	sharedWorker  = "shared_worker"
	serviceWorker = "service_worker"
)

// ownsWorker tells the app's shared and service workers from those of the user's own tabs.
func (d *Device) ownsWorker(info *target.Info) bool {
	return d.ownsContext(info) || d.ownPage != "" && mapper.OriginOf(info.URL) == mapper.OriginOf(d.Options.App)
}

// openWorker prepares a worker that has not run yet.
func (d *Device) openWorker(owner *tab, at endpoint, kind string) {
	d.sessions[at.session], d.workers[at.session] = owner, kind
	send(at, runtime.Enable, cdp.Empty{})
	send(at, network.Enable, withoutBodies)
	send(at, target.SetAutoAttach, autoAttach("worker"))
	// A dedicated worker's requests are intercepted with those of its page.
	if d.Intercepts() && (kind == sharedWorker || kind == serviceWorker) {
		d.intercept(at)
	}
	d.guardWorker(at)
}

func (d *Device) guardWorker(at endpoint) {
	if d.guard != "" {
		evaluate(at, d.guard)
	}
}

// workerRestarted lets a worker run that the browser had stopped while it was idle.
func (d *Device) workerRestarted(e *event) {
	if kind := d.workers[e.from.session]; kind == sharedWorker || kind == serviceWorker {
		e.tab.Crashed = false
		d.guardWorker(e.from)
		send(e.from, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	}
}

// outliveSharedWorkers reports whether those of a page that has gone have ended too, and so can store nothing more.
func (d *Device) outliveSharedWorkers(ctx context.Context) bool {
	const patience = 200 * time.Millisecond
	ended, _ := d.root.Until(ctx, patience, func() bool { return !slices.Contains(slices.Collect(maps.Values(d.workers)), sharedWorker) }) // A new context meets the same error.
	return ended
}
