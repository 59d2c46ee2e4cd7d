package chromium

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// mostReuses bounds what a renderer can pile up over many loads.
const mostReuses = 40

// visitBlank loads the empty page at an origin, and reports whether it was that page that loaded: a service worker may answer instead.
func (d *Device) visitBlank(ctx context.Context, page *tab, origin string) (bool, error) {
	if !d.intercepts() {
		d.connection.send(page.session, "Fetch.enable", fields{"patterns": []fields{{"urlPattern": "*" + web.BlankPath}}})
		defer d.connection.send(page.session, "Fetch.disable", nil)
	}
	page.blanked, page.answered = false, false
	sent := d.connection.send(page.session, "Page.navigate", fields{"url": origin + web.BlankPath})
	if err := d.awaitPage(ctx, page, 0, sent); err != nil {
		return false, err
	}
	err := d.awaitParsed(ctx, page)
	return page.blanked && sent.err == nil, err
}

// reuseTab cleans the last string's tab, whose process and compiled scripts make the
// next load about twice as fast. It reports false where that might leave a trace, and
// on the real clock, so that a failure is always confirmed in a new context.
func (d *Device) reuseTab(ctx context.Context) bool {
	page := d.page()
	// A browser that guispec did not start keeps compiled scripts, whose blocks it then does not count.
	if d.options.Coverage && d.options.Attach != "" {
		return false
	}
	if !d.skip || len(d.tabs) != 1 || d.unclean || d.reuses >= mostReuses || page.isHalted() || page.stuck || page.inputs != nil || d.screen != d.firstScreen {
		return false
	}
	origin := mapper.OriginOf(d.options.App)
	if blanked, err := d.visitBlank(ctx, page, origin); err != nil || !blanked || d.unclean {
		return false
	}
	d.connection.send(page.session, "Input.dispatchMouseEvent", fields{"type": "mouseMoved", "x": -1, "y": -1})
	clearing := []*call{
		d.connection.send(page.session, "Runtime.evaluate", fields{"expression": `localStorage.clear(); sessionStorage.clear(); name = ""`}),
		d.connection.send(page.session, "Storage.clearDataForOrigin", fields{"origin": origin, "storageTypes": "local_storage,indexeddb,cache_storage,service_workers,file_systems,storage_buckets"}),
		d.connection.send("", "Storage.clearCookies", d.inContext(fields{})),
		d.connection.send(page.session, "Page.resetNavigationHistory", nil),
	}
	if d.awaitPage(ctx, page, 0, clearing...) != nil || slices.ContainsFunc(clearing, func(sent *call) bool { return sent.err != nil }) {
		return false
	}
	page.setup = nil
	d.visit = visit{context: d.context, screen: d.screen, tabs: d.tabs, sessions: d.sessions, documents: d.documents, reuses: d.reuses + 1}
	return true
}

var lastingPattern = regexp.MustCompile(`(?i)max-age=0*[1-9]`)

// responseReceived notes the page's status, and data that the HTTP cache would carry into the next string.
func (d *Device) responseReceived(owner *tab, _ string, e *event) {
	if e.Type == "Document" && e.FrameID == owner.id {
		owner.status = e.Response.Status
	}
	if e.Type != "Document" && e.Type != "XHR" && e.Type != "Fetch" {
		return
	}
	for name, value := range e.Response.Headers {
		d.unclean = d.unclean || strings.EqualFold(name, "Expires") || strings.EqualFold(name, "Cache-Control") && lastingPattern.MatchString(value)
	}
}
