package chromium

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// intercepts reports whether requests must pass through requestPaused, which slows each a little.
func (d *Device) intercepts() bool { return len(d.options.Origins) > 0 || len(d.options.Headers) > 0 }

var documentsOnly = fields{"patterns": []fields{{"resourceType": "Document"}}}

// Confine implements mapper.Fence.
func (d *Device) Confine(ctx context.Context, address string) error {
	defer d.lock()()
	page := d.page()
	d.fence = mapper.OriginOf(address)
	if page == nil || d.intercepts() {
		return nil
	}
	return d.connection.ask(ctx, page.session, "Fetch.enable", documentsOnly, nil)
}

func (d *Device) requestPaused(owner *tab, session string, e *event) {
	address, inside := e.Request.URL, d.origins.Hold(e.Request.URL)
	answer := fields{"requestId": e.RequestID}
	switch {
	case strings.HasSuffix(address, web.BlankPath):
		owner.blanked = true
		answer["responseCode"], answer["body"] = 200, base64.StdEncoding.EncodeToString([]byte(web.BlankPage))
		d.connection.send(session, "Fetch.fulfillRequest", answer)
	case d.fence != "" && !inside && e.ResourceType == "Document" && e.FrameID == owner.id && mapper.OriginOf(address) != d.fence:
		answer["errorReason"] = "Aborted"
		d.connection.send(session, "Fetch.failRequest", answer)
		d.fenced = true
		d.warn("the app was kept from going to " + mapper.OriginOf(address))
	case !inside && len(d.options.Origins) > 0 && strings.HasPrefix(address, "http"):
		// An aborted navigation leaves the page as it was.
		answer["errorReason"] = "Aborted"
		d.connection.send(session, "Fetch.failRequest", answer)
		d.blocked = d.blocked || slices.Contains([]string{"Fetch", "XHR", "Script"}, e.ResourceType)
		d.warn(web.Blocked(address))
	default:
		if inside && len(d.options.Headers) > 0 {
			answer["headers"] = d.headersWith(e.Request.Headers)
		}
		d.connection.send(session, "Fetch.continueRequest", answer)
	}
}

func (d *Device) headersWith(own map[string]string) []fields {
	var headers []fields
	for name, value := range own {
		if len(d.options.Headers.Values(name)) == 0 {
			headers = append(headers, fields{"name": name, "value": value})
		}
	}
	for name, values := range d.options.Headers {
		headers = append(headers, fields{"name": name, "value": strings.Join(values, ", ")})
	}
	return headers
}

func (d *Device) warn(warning string) {
	if !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// requestStarted follows scripts and style sheets. The page's own clock follows fetch and
// XMLHttpRequest, since only it can tell those of an event from those of a poll.
func (d *Device) requestStarted(owner *tab, _ string, e *event) {
	// A beacon outlives its page, and its answer may set a cookie.
	d.unclean = d.unclean || e.Type == "Ping"
	// A worker's script has no loader, and ends in the worker's own session.
	if (e.Type == "Script" || e.Type == "Stylesheet") && e.LoaderID != "" {
		owner.scripts[e.RequestID] = true
	}
}

func (d *Device) requestFailed(owner *tab, _ string, e *event) {
	delete(owner.scripts, e.RequestID)
	d.suspect = d.suspect || slices.ContainsFunc([]string{"CONNECTION", "EMPTY_RESPONSE", "UNREACHABLE"}, func(word string) bool {
		return strings.Contains(e.ErrorText, word)
	})
}

// checkServer asks for the app's server after a request failed to connect. An attached browser may be on another machine.
func (d *Device) checkServer(ctx context.Context) error {
	if !d.suspect || d.options.Attach != "" {
		return nil
	}
	d.suspect = false
	return web.CheckServer(ctx, d.options.App)
}
