package chromium

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// event holds the fields of every DevTools event that the device listens to.
type event struct {
	SessionID  string
	TargetInfo targetInfo

	FrameID, ParentFrameID, LoaderID string
	Frame                            struct{ ID, ParentID, LoaderID, URL string }
	Context                          struct {
		ID      int
		Name    string
		AuxData struct{ FrameID string }
	}
	ExecutionContextID                        int
	Name, Reason, Disposition, NavigationType string
	URL, Payload, Message, DefaultPrompt      string
	Type, ResourceType                        string
	BackendNodeID                             int
	Data                                      any

	RequestID, ErrorText, ErrorMessage string
	Request                            struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes string }
	}
	Response, RedirectResponse     networkResponse
	Headers                        map[string]string
	DataLength, StatusCode         int
	EncodedDataLength, Timestamp   float64
	Canceled, RedirectHasExtraInfo bool
	ExceptionID                    int
	ExceptionDetails               exceptionDetails
}

// frameHandlers follow a frame's navigation.
var frameHandlers = map[string]func(owner *tab, f *frame, e *event){
	"Page.frameRequestedNavigation": func(_ *tab, f *frame, e *event) {
		if e.Disposition == "currentTab" && !strings.HasPrefix(e.URL, "javascript:") {
			f.requested = time.Now()
		}
	},
	"Page.frameStartedNavigating": func(_ *tab, f *frame, e *event) {
		if !strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
			f.requested, f.parsing, f.loading, f.loader = time.Time{}, true, true, e.LoaderID
		}
	},
	"Page.frameStartedLoading":     func(_ *tab, f *frame, _ *event) { f.loading = true },
	"Page.frameStoppedLoading":     func(_ *tab, f *frame, _ *event) { f.parsing, f.loading = false, false },
	"Page.navigatedWithinDocument": func(_ *tab, f *frame, _ *event) { f.requested = time.Time{} },
	"Page.lifecycleEvent": func(_ *tab, f *frame, e *event) {
		if e.Name == "DOMContentLoaded" && e.LoaderID == f.loader {
			f.parsing = false
		}
	},
	"Page.frameDetached": func(owner *tab, f *frame, e *event) {
		owner.dropInside(f)
		if e.Reason != "swap" && f.parent != nil {
			owner.frames = slices.DeleteFunc(owner.frames, func(other *frame) bool { return other == f })
		}
	},
}

var tabHandlers map[string]func(d *Device, owner *tab, session string, e *event)

func init() {
	tabHandlers = map[string]func(d *Device, owner *tab, session string, e *event){
		"Page.frameAttached": func(_ *Device, owner *tab, session string, e *event) {
			owner.addFrame(e.FrameID, e.ParentFrameID, session)
		},
		"Page.frameNavigated": func(d *Device, owner *tab, session string, e *event) {
			d.unclean = d.unclean || !strings.HasPrefix(e.Frame.URL, "about:") && mapper.OriginOf(e.Frame.URL) != mapper.OriginOf(d.options.App)
			if f := owner.addFrame(e.Frame.ID, e.Frame.ParentID, session); f != nil {
				owner.dropInside(f)
				f.session, f.world, f.document, f.reported, f.loader = session, 0, nil, nil, e.Frame.LoaderID
			}
			if e.Frame.ID == owner.id {
				clear(owner.scripts)
				owner.empty = owner.empty && e.Frame.URL == "about:blank"
			}
		},
		"Runtime.executionContextCreated": func(_ *Device, owner *tab, session string, e *event) {
			if f := owner.frame(e.Context.AuxData.FrameID); f != nil && e.Context.Name == worldName && f.world != e.Context.ID {
				f.session, f.world, f.document = session, e.Context.ID, nil
			}
		},
		"Runtime.bindingCalled": func(_ *Device, owner *tab, session string, e *event) {
			for _, f := range owner.frames {
				if f.session == session && f.world == e.ExecutionContextID {
					f.reported = append(f.reported, e.Payload)
				}
			}
		},
		"Page.windowOpen":              func(d *Device, _ *tab, _ string, e *event) { d.tabsAwaited = append(d.tabsAwaited, e.URL) },
		"Page.javascriptDialogOpening": (*Device).dialogOpened,
		"Page.javascriptDialogClosed":  func(_ *Device, owner *tab, _ string, _ *event) { owner.dialog = nil },
		"Page.fileChooserOpened": func(_ *Device, owner *tab, session string, e *event) {
			owner.chooserSession, owner.chooserNode = session, e.BackendNodeID
		},
		"Input.dragIntercepted":              func(_ *Device, owner *tab, _ string, e *event) { owner.dragged = e.Data },
		"Inspector.targetCrashed":            func(_ *Device, owner *tab, _ string, _ *event) { owner.crashed = true },
		"Inspector.targetReloadedAfterCrash": (*Device).workerRestarted,
		"Runtime.exceptionThrown":            (*Device).exceptionThrown,
		"Runtime.exceptionRevoked":           (*Device).exceptionRevoked,
		"Network.requestWillBeSent":          (*Device).requestStarted,
		"Network.responseReceived":           (*Device).responseReceived,
		"Network.loadingFinished":            func(_ *Device, owner *tab, _ string, e *event) { delete(owner.scripts, e.RequestID) },
		"Network.loadingFailed":              (*Device).requestFailed,
		"Fetch.requestPaused":                (*Device).requestPaused,
	}
}

func (d *Device) onEvent(session, method string, parameters []byte) {
	owner := d.sessions[session]
	onFrame, onTab := frameHandlers[method], tabHandlers[method]
	if d.listening && owner != nil && method == "Runtime.consoleAPICalled" {
		d.traffic.logged(parameters)
	}
	if owner != nil && method == "Debugger.scriptParsed" {
		d.scriptParsed(session, parameters)
	}
	if method == "Debugger.paused" {
		// A navigation makes the page forget that it is to skip its debugger statements.
		d.connection.send(session, "Debugger.resume", nil)
	}
	network, isNetwork := strings.CutPrefix(method, "Network.")
	ofBrowser := strings.HasPrefix(method, "Target.") || method == "Browser.downloadWillBegin"
	if !ofBrowser && (owner == nil || onFrame == nil && onTab == nil && !isNetwork) {
		return
	}
	var e event
	_ = json.Unmarshal(parameters, &e) // A field that another event uses for another type is skipped, and the rest decoded.
	if isNetwork {
		d.follow(session, network, &e)
	}
	switch {
	case method == "Target.attachedToTarget":
		d.attached(session, e.SessionID, e.TargetInfo)
	case method == "Target.detachedFromTarget":
		d.detached(e.SessionID)
	case method == "Browser.downloadWillBegin":
		d.downloadBegan(e.FrameID)
	case onTab != nil:
		onTab(d, owner, session, &e)
	case onFrame != nil && owner.frame(e.FrameID) != nil:
		onFrame(owner, owner.frame(e.FrameID), &e)
	}
}

// downloadBegan ends the frame's navigation, which will bring no document.
func (d *Device) downloadBegan(frameID string) {
	for _, open := range d.tabs {
		if f := open.frame(frameID); f != nil {
			f.requested, f.parsing = time.Time{}, false
		}
	}
}

func (d *Device) dialogOpened(owner *tab, session string, e *event) {
	leavesPage := e.Type == "beforeunload"
	if leavesPage && !owner.answered {
		d.connection.send(session, "Page.handleJavaScriptDialog", fields{"accept": true})
		return
	}
	owner.dialog = &dialog{session: session, message: e.Message, defaultText: e.DefaultPrompt, leavesPage: leavesPage}
	if leavesPage {
		owner.dialog.message = cmp.Or(e.Message, web.LeaveMessage)
	}
}
