package webdriver

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/web"
)

// event holds the fields of every BiDi event that the device listens to.
type event struct {
	Context, Parent, UserContext string
	Navigation, URL              string
	Type, Message, DefaultValue  string

	SuggestedFilename, Filepath string

	Text   string
	Source struct{ Context string }

	IsBlocked     bool
	RedirectCount int
	ErrorText     string
	Request       struct {
		Request, URL, Method       string
		Destination, InitiatorType string
		Headers                    []struct {
			Name  string
			Value struct{ Type, Value string }
		}
	}
	Response struct{ Status int }

	// Session and Params are those of an event of DevTools.
	Session string
	Params  struct{ URL, RequestID, NetworkID string }
}

// crashEvent is chromedriver's own, since BiDi has none for a crash.
const crashEvent = "goog:cdp.Inspector.targetCrashed"

func (b *bidi) onEvent(message browser.Message) {
	var e event
	method := message.Method
	_ = json.Unmarshal(message.Body, &e) // A field that another event uses for another type is skipped, and the rest decoded.
	known := b.contexts[cmp.Or(e.Context, e.Source.Context)]
	module, name, _ := strings.Cut(method, ".")
	switch {
	case name == "beforeRequestSent" && e.IsBlocked:
		b.requestPaused(&e)
	case name == "responseStarted" && e.IsBlocked:
		b.replyPaused(&e)
	case method == crashEvent:
		b.died = true
	case method == pauseEvent:
		b.paused[e.Params.NetworkID] = pausedRequest{e.Session, e.Params.RequestID}
	case name == "responseCompleted" || name == "fetchError":
		delete(b.paused, e.Request.Request)
	case name == "downloadWillBegin" && (known != nil || b.WasEmptyTab(e.Context)):
		b.DownloadBegan(e.Navigation+e.URL, e.SuggestedFilename)
	case name == "downloadEnd":
		b.DownloadEnded(e.Navigation+e.URL, e.Filepath)
	case method == socketEvent:
		b.socketCreated(e.Params.URL)
	case name == "contextCreated" && b.contexts[e.Parent] != nil:
		b.contexts[e.Context] = &browsingContext{tab: b.contexts[e.Parent].tab}
	case name == "contextCreated" && e.Parent == "" && e.UserContext == b.userContext && b.userContext != "":
		b.adopt(e.Context)
	}
	// A worker's requests may come with no context.
	if module == "network" && (known != nil || e.Context == "") {
		b.followReply(name, &e)
	}
	switch {
	case known == nil:
	case module == "browsingContext":
		b.contextChanged(known, name, &e)
	case module == "network":
		b.requestChanged(known, name, &e)
	case module == "log":
		b.logged(known, &e)
	}
}

// adopt takes up a tab of the current start.
func (b *bidi) adopt(id string) {
	if b.contexts[id] == nil {
		b.contexts[id] = &browsingContext{tab: b.addTab(id)}
	}
}

// documentPattern matches the addresses that can bring a document, unlike mailto: and javascript:.
var documentPattern = regexp.MustCompile(`^(https?|about|blob|data):`)

func (b *bidi) contextChanged(known *browsingContext, name string, e *event) {
	page, isMain, isBlank := known.tab, known.tab.ID == e.Context, e.URL == "about:blank"
	switch name {
	case "contextDestroyed":
		known.documents++
		delete(b.contexts, e.Context)
		// Firefox quits when a tab crashes, and the crash must still be seen.
		if !page.Crashed {
			b.DropTab(e.Context)
		}
	case "navigationStarted":
		// A new tab or frame may start out with a navigation to the blank page, and tell of no end to it.
		// Firefox tells no address for one that begins with a question before leaving the page.
		if (!isBlank || known.documents > 0) && (e.URL == "" || documentPattern.MatchString(e.URL)) {
			known.navigation = e.Navigation
			b.Departures++
			page.Empty = page.Empty || isMain && tabOf(page).fresh && known.documents == 0
		}
	case "navigationCommitted":
		if isBlank && known.documents == 0 {
			return
		}
		// Firefox empties a tab whose process has died, with no navigation before.
		if isMain && isBlank && b.firefox && known.navigation == "" {
			page.Crashed = true
		}
		known.documents++
		b.Departures++
		for _, inner := range b.contexts {
			if inner == known || isMain && inner.tab == page {
				inner.navigation, inner.scripts = "", nil
			}
		}
		if isMain {
			page.Empty, page.Dialog = false, nil
			b.LosePointer()
			page.Crashed = page.Crashed || strings.HasPrefix(e.URL, "about:tabcrashed")
		}
	case "fragmentNavigated", "historyUpdated":
		b.Departures++
		known.end(e.Navigation)
	case "domContentLoaded", "load", "navigationFailed", "navigationAborted":
		known.end(e.Navigation)
	case "downloadWillBegin":
		known.navigation = ""
		b.Departures++
	case "userPromptOpened":
		b.dialogOpened(page, e)
	case "userPromptClosed":
		page.Dialog = nil
	}
}

func (c *browsingContext) end(navigation string) {
	if c.navigation == navigation {
		c.navigation = ""
	}
}

func (b *bidi) dialogOpened(page *browser.Tab, e *event) {
	tabOf(page).asking = false
	if !page.Show(browser.Dialog{Opener: e.Context, Message: e.Message, DefaultText: e.DefaultValue, LeavesPage: e.Type == "beforeunload"}) {
		b.send("browsingContext.handleUserPrompt", fields{"context": e.Context, "accept": true})
	}
}

// logged takes in what the scripts report unasked: an error, or the tree just before a dialog opens.
func (b *bidi) logged(known *browsingContext, e *event) {
	if e.Type == "javascript" {
		b.Logged = strings.TrimPrefix(e.Text, "Uncaught ")
	}
	var report struct {
		Thrown          *thrown
		Document, Patch string
		Blocked         string
	}
	if encoded, isReport := strings.CutPrefix(e.Text, web.ReportPrefix); !isReport || json.Unmarshal([]byte(encoded), &report) != nil {
		return
	}
	if report.Thrown != nil {
		b.hear(*report.Thrown)
	}
	if report.Blocked != "" {
		b.Blocked(report.Blocked, true)
	}
	if f := known.tab.Frame(e.Source.Context); report.Patch != "" && !b.ReportCopy(report.Patch) && f != nil {
		tabOf(known.tab).asking = known.tab.Dialog == nil
		b.mirror(f, report.Document)
		b.Report(f, report.Patch)
	}
}

// requestChanged follows navigations that bring no document, and the scripts that the page's own clock cannot see, such as those of import().
func (b *bidi) requestChanged(known *browsingContext, name string, e *event) {
	request := e.Request
	if name == "beforeRequestSent" {
		known.fetching = cmp.Or(e.Navigation, known.fetching)
		if request.Destination == "script" || request.Destination == "style" {
			if known.scripts == nil {
				known.scripts = map[string]bool{}
			}
			known.scripts[request.Request] = true
		}
		return
	}
	if name == "responseStarted" {
		return
	}
	delete(known.scripts, request.Request)
	failed := name == "fetchError" && !isAbort(e.ErrorText)
	b.Suspect = b.Suspect || failed && b.Origins.Hold(request.URL)
	if e.Navigation == "" {
		return
	}
	if status := e.Response.Status; name == "fetchError" || status == http.StatusNoContent || status == http.StatusResetContent {
		known.end(e.Navigation)
	}
	if failed && known.tab.ID == e.Context {
		b.failure = e.ErrorText
	}
}
