package chromium

import (
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// event holds the fields of the DevTools events that come at every step. cdproto's own types would decode much that is not needed.
type event struct {
	// from is the session that told it, and tab the one that this belongs to.
	from endpoint
	tab  *tab

	SessionID                        string
	FrameID, ParentFrameID, LoaderID string
	Frame                            struct{ ID, ParentID, LoaderID, URL string }
	Context                          struct {
		ID      runtime.ExecutionContextID
		Name    string
		AuxData struct{ FrameID string }
	}
	ExecutionContextID                        runtime.ExecutionContextID
	Name, Reason, Disposition, NavigationType string
	GUID, SuggestedFilename, State            string
	URL, Payload, Message, DefaultPrompt      string
	Type, ResourceType                        network.ResourceType
	BackendNodeID                             cdp.BackendNodeID
	Data                                      *input.DragData

	RequestID, ErrorText, ErrorMessage string
	Request                            struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes string }
	}
	Response, RedirectResponse                 networkResponse
	Headers                                    map[string]string
	DataLength, StatusCode, ResponseStatusCode int
	ResponseErrorReason                        string
	EncodedDataLength, Timestamp               float64
	Canceled, RedirectHasExtraInfo, Result     bool
	UserInput                                  string
	ExceptionID                                int64
	ExceptionDetails                           runtime.ExceptionDetails
}

func (d *Device) onEvent(message browser.Message) {
	e := &event{from: d.at(message.Session), tab: d.sessions[message.Session]}
	decode := func() { _ = json.Unmarshal(message.Body, e) } // A field that another event uses for another type is skipped, and the rest decoded.
	switch method := message.Method; {
	case method == cdproto.EventTargetDetachedFromTarget:
		decode()
		d.detached(e.SessionID)
	case method == cdproto.EventBrowserDownloadWillBegin:
		decode()
		d.downloadBegan(e)
	case method == cdproto.EventBrowserDownloadProgress:
		decode()
		d.downloadProgressed(e)
	case e.tab == nil:
	case method == cdproto.EventRuntimeConsoleAPICalled:
		d.logged(message.Body)
	case method == cdproto.EventDebuggerScriptParsed:
		d.scriptParsed(e.from, message.Body)
	case method == cdproto.EventDebuggerPaused:
		// A navigation makes the page forget that it is to skip its debugger statements.
		send(e.from, debugger.Resume, debugger.ResumeParams{})
	case strings.HasPrefix(method, "Network."):
		decode()
		d.networkChanged(method, e)
	default:
		decode()
		d.witnessBrowser(method, e)
		d.tabChanged(method, e)
	}
}

func (d *Device) tabChanged(method string, e *event) {
	page := e.tab
	switch method {
	case cdproto.EventPageFrameAttached:
		page.addFrame(e.FrameID, e.ParentFrameID, e.from)
	case cdproto.EventPageFrameNavigated:
		d.navigated(e)
	case cdproto.EventRuntimeExecutionContextCreated:
		if f := page.frame(e.Context.AuxData.FrameID); f != nil && e.Context.Name == worldName && f.world != e.Context.ID {
			f.endpoint, f.world, f.Document = e.from, e.Context.ID, nil
		}
	case cdproto.EventRuntimeBindingCalled:
		for _, f := range page.Frames {
			if frameOf(f).endpoint == e.from && frameOf(f).world == e.ExecutionContextID {
				d.Report(f, e.Payload)
			}
		}
	case cdproto.EventPageWindowOpen:
		d.tabsAwaited = append(d.tabsAwaited, e.URL)
	case cdproto.EventPageJavascriptDialogOpening:
		leavesPage := cdppage.DialogType(e.Type) == cdppage.DialogTypeBeforeunload
		if !page.Show(browser.Dialog{Opener: e.from.session, Message: e.Message, DefaultText: e.DefaultPrompt, LeavesPage: leavesPage}) {
			d.closeDialog(e.from.session, true, "")
		}
	case cdproto.EventPageJavascriptDialogClosed:
		page.Dialog = nil
	case cdproto.EventPageFileChooserOpened:
		page.chooser, page.chooserNode, page.Main().Choosing = e.from, e.BackendNodeID, e.BackendNodeID != 0
	case cdproto.EventInputDragIntercepted:
		page.dragged = e.Data
	case cdproto.EventInspectorTargetCrashed:
		page.Crashed = true
	case cdproto.EventInspectorTargetReloadedAfterCrash:
		d.workerRestarted(e)
	case cdproto.EventRuntimeExceptionThrown:
		d.exceptionThrown(e)
	case cdproto.EventRuntimeExceptionRevoked:
		d.Revoke(e.from.exceptionName(e.ExceptionID))
	case cdproto.EventFetchRequestPaused:
		d.requestPaused(e)
	default:
		if f := page.frame(e.FrameID); f != nil {
			f.changed(method, e)
		}
	}
}

func (d *Device) navigated(e *event) {
	d.unclean = d.unclean || !strings.HasPrefix(e.Frame.URL, "about:") && mapper.OriginOf(e.Frame.URL) != mapper.OriginOf(d.Options.App)
	if f := e.tab.addFrame(e.Frame.ID, e.Frame.ParentID, e.from); f != nil {
		f.Clear()
		f.endpoint, f.world, f.loader = e.from, 0, e.Frame.LoaderID
	}
	if e.Frame.ID == e.tab.ID {
		clear(e.tab.scripts)
		e.tab.Empty = e.tab.Empty && e.Frame.URL == "about:blank"
		d.Departures++
	}
}

// changed follows a frame's navigation.
func (f *frame) changed(method string, e *event) {
	switch method {
	case cdproto.EventPageFrameRequestedNavigation:
		f.requested = f.requested || e.Disposition == "currentTab" && !strings.HasPrefix(e.URL, "javascript:")
	case cdproto.EventPageFrameStartedNavigating:
		if !strings.Contains(strings.ToLower(e.NavigationType), "samedocument") {
			f.requested, f.Parsing, f.loading, f.loader = false, true, true, e.LoaderID
		}
	case cdproto.EventPageFrameStartedLoading:
		f.loading = true
	case cdproto.EventPageFrameStoppedLoading:
		f.Parsing, f.loading = false, false
	case cdproto.EventPageNavigatedWithinDocument:
		f.requested = false
	case cdproto.EventPageLifecycleEvent:
		f.Parsing = f.Parsing && (e.Name != "DOMContentLoaded" || e.LoaderID != f.loader)
	case cdproto.EventPageFrameDetached:
		f.Clear()
		if e.Reason != "swap" && f.Parent != nil {
			f.Drop()
		}
	}
}
