package chromium

import "github.com/guispec/guispec/mapper"

// These are the types of target that belong to the browser, and not to a page.
const (
	sharedWorker  = "shared_worker"
	serviceWorker = "service_worker"
)

// ownsWorker tells the app's shared and service workers from those of the user's own tabs.
func (d *Device) ownsWorker(info targetInfo) bool {
	if d.ownPage != "" {
		return mapper.OriginOf(info.URL) == mapper.OriginOf(d.options.App)
	}
	return info.BrowserContextID == d.context
}

// openWorker prepares a worker that has not run yet.
func (d *Device) openWorker(owner *tab, session, kind string) {
	d.sessions[session], d.workers[session] = owner, kind
	d.connection.send(session, "Runtime.enable", nil)
	d.connection.send(session, "Network.enable", fields{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
	d.connection.send(session, "Target.setAutoAttach", autoAttach("worker"))
	// A dedicated worker's requests are intercepted with those of its page.
	if d.intercepts() && (kind == sharedWorker || kind == serviceWorker) {
		d.connection.send(session, "Fetch.enable", nil)
	}
	d.guardWorker(session)
}

func (d *Device) guardWorker(session string) {
	if d.guard != "" {
		d.connection.send(session, "Runtime.evaluate", fields{"expression": d.guard})
	}
}

// workerRestarted lets a worker run that the browser had stopped while it was idle.
func (d *Device) workerRestarted(owner *tab, session string, _ *event) {
	if kind := d.workers[session]; kind == sharedWorker || kind == serviceWorker {
		owner.crashed = false
		d.guardWorker(session)
		d.connection.send(session, "Runtime.runIfWaitingForDebugger", nil)
	}
}
