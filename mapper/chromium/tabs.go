package chromium

import (
	"cmp"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper/internal/web"
)

const (
	worldName     = "guispec"
	reportBinding = "guispecReport"
)

var (
	clockScript = web.ClockScript()
	agentScript = web.AgentScript(reportBinding)
)

type targetInfo struct {
	TargetID, Type, URL, BrowserContextID, OpenerID, ParentFrameID string
	CanAccessOpener                                                bool
}

// tab is a page or a pop-up.
type tab struct {
	id, session string
	// setup are the commands that prepared it.
	setup []*call
	// frames start with the main one, and a frame comes after its parent.
	frames []*frame
	// scripts are the scripts and style sheets that are loading, by request.
	scripts map[string]bool
	// status is the HTTP status of the last main document.
	status int
	dialog *dialog
	// inputs were sent and are not answered yet, because a dialog opened.
	inputs []*call
	// empty says that it was opened for an address, and has not shown it yet.
	empty bool
	// sharesCounts says that its code is counted with its opener's.
	sharesCounts bool
	// blanked says that the empty page was served to it.
	blanked bool
	// answered says that the spec deals with a question before leaving the page.
	answered bool
	// chooserNode is the file input whose chooser last opened; dragged, the data of a drag that began.
	chooserSession         string
	chooserNode            int
	dragged                any
	closed, crashed, stuck bool
}

type dialog struct {
	session, message, defaultText string
	leavesPage                    bool
}

// frame is one document of a tab, with the agent that runs in it.
type frame struct {
	id, session string
	parent      *frame
	// world is the agent's execution context, or 0 until it is known.
	world    int
	document *web.Document
	number   int32
	// owner is the id of its iframe in the parent's document, or 0 until it is known.
	owner int32
	// reported are patches that came unasked, ahead of a dialog.
	reported []string
	listened listened

	// requested is when the page last asked to navigate, until the browser takes that up.
	requested time.Time
	// parsing lasts from the start of a navigation until its document is parsed; loading, until its images are in too.
	parsing, loading bool
	loader           string
}

// listened is how a document's listeners are reached: through it and its window, and by the agent's id of each of DevTools' nodes.
type listened struct {
	document *web.Document
	objects  [2]string
	nodes    map[int]int32
}

func (t *tab) main() *frame { return t.frames[0] }

func (t *tab) frame(id string) *frame {
	for _, frame := range t.frames {
		if frame.id == id {
			return frame
		}
	}
	return nil
}

func (t *tab) addFrame(id, parentID, session string) *frame {
	if t.frame(id) == nil && t.frame(parentID) != nil {
		t.frames = append(t.frames, &frame{id: id, session: session, parent: t.frame(parentID)})
	}
	return t.frame(id)
}

// dropInside forgets the frames inside one whose document has gone.
func (t *tab) dropInside(outer *frame) {
	t.frames = slices.DeleteFunc(t.frames, func(inner *frame) bool {
		for parent := inner.parent; parent != nil; parent = parent.parent {
			if parent == outer {
				return true
			}
		}
		return false
	})
}

// page returns the newest open tab, or nil.
func (d *Device) page() *tab {
	if len(d.tabs) == 0 {
		return nil
	}
	return d.tabs[len(d.tabs)-1]
}

func autoAttach(types ...string) fields {
	var filter []fields
	for _, kind := range types {
		filter = append(filter, fields{"type": kind})
	}
	return fields{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}
}

// attached takes up a new tab, frame or worker, which waits to be told to run.
func (d *Device) attached(parentSession, session string, info targetInfo) {
	owner := d.sessions[parentSession]
	opener := slices.ContainsFunc(d.tabs, func(open *tab) bool { return open.id == info.OpenerID })
	switch {
	case owner != nil && info.Type == "iframe":
		d.sessions[session] = owner
		if frame := owner.addFrame(info.TargetID, info.ParentFrameID, session); frame != nil {
			frame.session, frame.world, frame.document = session, 0, nil
		}
		d.prepare(session)
	case owner != nil:
		d.openWorker(owner, session, info.Type)
	case info.Type != "page" && d.ownsWorker(info):
		// It belongs to no tab, and outlives the page that started it.
		d.unclean = true
		d.openWorker(&tab{scripts: map[string]bool{}}, session, info.Type)
	case info.Type == "page" && (d.ownPage == "" && info.BrowserContextID == d.context || info.TargetID == d.ownPage || opener):
		d.openTab(session, info)
	default:
		d.connection.send(session, "Runtime.runIfWaitingForDebugger", nil)
		d.connection.send(parentSession, "Target.detachFromTarget", fields{"sessionId": session})
		return
	}
	d.connection.send(session, "Runtime.runIfWaitingForDebugger", nil)
}

func (d *Device) openTab(session string, info targetInfo) {
	opened := &tab{id: info.TargetID, session: session, scripts: map[string]bool{}, sharesCounts: info.CanAccessOpener}
	opened.frames = []*frame{{id: info.TargetID, session: session}}
	if len(d.tabsAwaited) > 0 {
		if address := d.tabsAwaited[0]; address != "" && address != "about:blank" {
			opened.main().requested, opened.empty = time.Now(), true
		}
		d.tabsAwaited = d.tabsAwaited[1:]
	}
	d.unclean = d.unclean || len(d.tabs) > 0
	d.tabs, d.sessions[session] = append(d.tabs, opened), opened
	opened.setup = append(d.prepare(session), d.emulate(session)...)
}

// prepare installs the scripts in a tab, or in a frame that has a process of its own.
func (d *Device) prepare(session string) []*call {
	var calls []*call
	send := func(method string, parameters fields) {
		calls = append(calls, d.connection.send(session, method, parameters))
	}
	send("Page.enable", nil)
	send("Page.setLifecycleEventsEnabled", fields{"enabled": true})
	send("Page.setInterceptFileChooserDialog", fields{"enabled": true})
	send("Runtime.enable", nil)
	send("Runtime.addBinding", fields{"name": reportBinding, "executionContextName": worldName})
	if d.guard != "" {
		send("Page.addScriptToEvaluateOnNewDocument", fields{"source": d.guard})
	}
	send("Page.addScriptToEvaluateOnNewDocument", fields{"source": clockScript})
	send("Page.addScriptToEvaluateOnNewDocument", fields{"source": agentScript, "worldName": worldName})
	send("Network.enable", fields{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
	send("Target.setAutoAttach", autoAttach("iframe", "worker"))
	if d.intercepts() {
		send("Fetch.enable", nil)
	} else if d.fence != "" {
		send("Fetch.enable", documentsOnly)
	}
	if d.options.Coverage || d.options.Listeners {
		d.startProfiling(send, d.options.Coverage && !d.sessions[session].sharesCounts)
	}
	if d.options.Insecure {
		d.connection.send(session, "Security.setIgnoreCertificateErrors", fields{"ignore": true})
	}
	// A second tab in the same process is refused these, and has them already.
	if d.options.Timezone != "" {
		d.connection.send(session, "Emulation.setTimezoneOverride", fields{"timezoneId": d.options.Timezone})
	}
	if d.options.Locale != "" {
		d.connection.send(session, "Emulation.setLocaleOverride", fields{"locale": d.options.Locale})
	}
	if d.options.Locale != "" || d.screen.UserAgent != "" {
		send("Emulation.setUserAgentOverride", fields{"userAgent": cmp.Or(d.screen.UserAgent, d.userAgent), "acceptLanguage": d.options.Locale})
	}
	return calls
}

func (d *Device) emulate(session string) []*call {
	calls := []*call{d.connection.send(session, "Emulation.setFocusEmulationEnabled", fields{"enabled": true})}
	if d.screen.Touch {
		calls = append(calls, d.connection.send(session, "Emulation.setTouchEmulationEnabled", fields{"enabled": true}))
	}
	// An Electron window keeps its own size unless another is asked for.
	if d.ownPage == "" || d.options.Device != "" || d.options.Width != 0 {
		calls = append(calls, d.resize(session))
	}
	return calls
}

func (d *Device) resize(session string) *call {
	orientation := fields{"type": "portraitPrimary", "angle": 0}
	if d.screen.Width > d.screen.Height {
		orientation = fields{"type": "landscapePrimary", "angle": 90}
	}
	return d.connection.send(session, "Emulation.setDeviceMetricsOverride", fields{
		"width": d.screen.Width, "height": d.screen.Height, "screenWidth": d.screen.Width, "screenHeight": d.screen.Height,
		"deviceScaleFactor": d.screen.Scale, "mobile": d.screen.Mobile, "screenOrientation": orientation,
	})
}

func (d *Device) detached(session string) {
	d.connection.abandon(session)
	owner := d.sessions[session]
	delete(d.sessions, session)
	delete(d.workers, session)
	if owner == nil || owner.session != session {
		return
	}
	owner.closed = true
	d.tabs = slices.DeleteFunc(d.tabs, func(open *tab) bool { return open == owner })
	if page := d.page(); page != nil {
		d.connection.send(page.session, "Page.bringToFront", nil)
	}
}
