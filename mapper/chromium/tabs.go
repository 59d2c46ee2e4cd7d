package chromium

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper/browser"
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

// tab is what DevTools adds to a browser.Tab.
type tab struct {
	*browser.Tab
	endpoint
	// setup are the commands that prepared it, and inputs those that are not answered yet, because a dialog opened.
	setup, inputs []*browser.Call
	// scripts are the scripts and style sheets that are loading, by request.
	scripts map[string]bool
	// replies holds the OnReply of the requests that are with the server.
	replies map[string]func(finish func(fail bool))
	// status is the HTTP status of the last main document.
	status int
	// sharesCounts says that its code is counted with its opener's.
	sharesCounts bool
	// isLedByPage says that the page, and not a person, has asked for the navigation that comes next.
	isLedByPage bool
	// chooserNode is the file input whose chooser last opened; dragged, the data of a drag that began.
	chooser     endpoint
	chooserNode cdp.BackendNodeID
	dragged     *input.DragData
}

// frame is what DevTools adds to a browser.Frame.
type frame struct {
	*browser.Frame
	endpoint
	// world is the agent's execution context, or 0 until it is known.
	world    runtime.ExecutionContextID
	listened listened
	// requested lasts from when the page asks to navigate until the browser takes that up, and loading until the images are in too.
	requested, loading bool
	loader             string
}

func tabOf(page *browser.Tab) *tab { return page.Own.(*tab) }

func frameOf(f *browser.Frame) *frame { return f.Own.(*frame) }

func (t *tab) main() *frame { return frameOf(t.Main()) }

// frame returns the one with that id, or nil.
func (t *tab) frame(id string) *frame {
	if found := t.Frame(id); found != nil {
		return frameOf(found)
	}
	return nil
}

func (t *tab) addFrame(id, parentID string, at endpoint) *frame {
	if t.Frame(id) == nil && t.Frame(parentID) != nil {
		added := &frame{endpoint: at}
		added.Frame = &browser.Frame{ID: id, Own: added, Parent: t.Frame(parentID)}
		t.AddFrame(added.Frame)
	}
	return t.frame(id)
}

func autoAttach(types ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(types))
	for index, kind := range types {
		filter[index].Type = kind
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

// withoutBodies has the network's events told, and nothing kept for DevTools to read.
var withoutBodies = network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0))}

// attached takes up a new tab, frame or worker, which waits to be told to run, and reports whether it is this device's.
func (d *Device) attached(parentSession string, made endpoint, info *target.Info) bool {
	switch owner := d.sessions[parentSession]; {
	case owner != nil && info.Type == "iframe":
		d.sessions[made.session] = owner
		if f := owner.addFrame(string(info.TargetID), string(info.ParentFrameID), made); f != nil {
			f.endpoint, f.world, f.Document = made, 0, nil
		}
		d.prepare(made)
	case owner != nil:
		d.openWorker(owner, made, info.Type)
	case parentSession != "":
		return false
	case d.spare != nil && d.spare.context != "" && info.BrowserContextID == d.spare.context:
		d.spare.at, d.spare.info = made, info
	case info.Type != "page" && d.ownsWorker(info):
		// It belongs to no tab. A shared one ends with the last page that uses it, and a service worker outlives them.
		d.unclean = d.unclean || info.Type != sharedWorker
		d.openWorker(&tab{Tab: &browser.Tab{}, scripts: map[string]bool{}, replies: map[string]func(func(bool)){}}, made, info.Type)
	case info.Type == "page" && (d.ownsContext(info) || string(info.TargetID) == d.ownPage || d.Tab(string(info.OpenerID)) != nil):
		d.openTab(made, info)
	default:
		return false
	}
	return true
}

func (d *Device) ownsContext(info *target.Info) bool {
	return d.context != "" && info.BrowserContextID == d.context
}

func (d *Device) openTab(at endpoint, info *target.Info) {
	d.unclean = d.unclean || len(d.Tabs) > 0
	opened, main := &tab{endpoint: at, scripts: map[string]bool{}, replies: map[string]func(func(bool)){}, sharesCounts: info.CanAccessOpener}, &frame{endpoint: at}
	opened.Tab = d.AddTab(string(info.TargetID), opened, main)
	main.Frame, d.sessions[at.session] = opened.Main(), opened
	if len(d.tabsAwaited) > 0 {
		opened.Empty = d.tabsAwaited[0] != "" && d.tabsAwaited[0] != "about:blank"
		main.requested, d.tabsAwaited = opened.Empty, d.tabsAwaited[1:]
	}
	opened.setup = append(d.prepare(at), d.emulate(at)...)
}

// prepare installs the scripts in a tab, or in a frame that has a process of its own.
func (d *Device) prepare(at endpoint) []*browser.Call {
	install := func(source, world string) *browser.Call {
		return send(at, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world})
	}
	calls := []*browser.Call{
		send(at, cdppage.Enable, cdppage.EnableParams{}),
		send(at, cdppage.SetLifecycleEventsEnabled, cdppage.SetLifecycleEventsEnabledParams{Enabled: true}),
		send(at, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true}),
		send(at, runtime.Enable, cdp.Empty{}),
		send(at, runtime.AddBinding, runtime.AddBindingParams{Name: reportBinding, ExecutionContextName: worldName}),
	}
	if d.guard != "" {
		calls = append(calls, install(d.guard, ""))
	}
	calls = append(calls, install(clockScript, ""), install(agentScript, worldName),
		send(at, network.Enable, withoutBodies), send(at, target.SetAutoAttach, autoAttach("iframe", "worker")))
	d.installPrelude(at)
	if d.Options.Witnessed {
		calls = append(calls, install(witnessScript, worldName))
	}
	if d.Intercepts() || d.Gated || d.Fence != "" {
		calls = append(calls, d.intercept(at))
	}
	if d.Options.Coverage || d.Options.Listeners {
		calls = append(calls, startProfiling(at, d.Options.Coverage && !d.sessions[at.session].sharesCounts)...)
	}
	if d.Options.Insecure {
		send(at, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	// A second tab in the same process is refused these, and has them already.
	if d.Options.Timezone != "" {
		send(at, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: d.Options.Timezone})
	}
	if d.Options.Locale != "" {
		send(at, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: d.Options.Locale})
	}
	if d.Options.Locale != "" || d.Screen.UserAgent != "" {
		agent := emulation.SetUserAgentOverrideParams{UserAgent: cmp.Or(d.Screen.UserAgent, d.version.UserAgent), AcceptLanguage: d.Options.Locale}
		calls = append(calls, send(at, emulation.SetUserAgentOverride, agent))
	}
	return calls
}

// prelude is the script that a tab, or a frame with a process of its own, was last given.
type prelude struct {
	at   endpoint
	sent *browser.Call
}

// RenewPrelude implements browser.Protocol.
func (d *Device) RenewPrelude(context.Context) {
	for session, given := range d.preludes {
		if d.sessions[session] == nil {
			delete(d.preludes, session)
		} else {
			d.installPrelude(given.at)
		}
	}
}

func (d *Device) installPrelude(at endpoint) {
	if d.Prelude == "" {
		d.preludes[at.session] = prelude{at: at}
		return
	}
	var added cdppage.AddScriptToEvaluateOnNewDocumentResult
	// One that is not yet answered stays, and runs before the new one.
	if before := d.preludes[at.session].sent; before != nil && before.Done && before.Decode(&added) == nil {
		send(at, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(added))
	}
	d.preludes[at.session] = prelude{at, send(at, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: d.Prelude})}
}

func (d *Device) emulate(at endpoint) []*browser.Call {
	calls := []*browser.Call{send(at, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})}
	if d.Screen.Touch {
		calls = append(calls, send(at, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}))
	}
	// An Electron window keeps its own size unless another is asked for.
	if d.ownPage == "" || d.Options.Device != "" || d.Options.Width != 0 {
		calls = append(calls, d.resize(at))
	}
	return calls
}

func (d *Device) resize(at endpoint) *browser.Call {
	screen, orientation := d.Screen, &emulation.ScreenOrientation{Type: emulation.ScreenOrientationTypePortraitPrimary}
	if screen.Width > screen.Height {
		orientation = &emulation.ScreenOrientation{Type: emulation.ScreenOrientationTypeLandscapePrimary, Angle: 90}
	}
	return send(at, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: screen.Width, Height: screen.Height, ScreenWidth: screen.Width, ScreenHeight: screen.Height,
		DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile, ScreenOrientation: orientation,
	})
}

func (d *Device) detached(session string) {
	d.root.Abandon(session, errDetached)
	owner := d.sessions[session]
	delete(d.sessions, session)
	delete(d.workers, session)
	delete(d.preludes, session)
	if owner == nil || owner.session != session {
		return
	}
	d.DropTab(owner.ID)
	if page := d.Page(); page != nil {
		send(tabOf(page).endpoint, cdppage.BringToFront, cdp.Empty{})
	}
}
