package chromium

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// follow takes an event of the Network domain, and notes a request to the app whose status nothing else waits for.
func (d *Device) follow(method string, e *event) {
	session := e.from.session
	if asked, blocked := web.Guarded(e.URL); blocked {
		e.URL = asked
		d.Blocked(asked, false)
	}
	made := d.traffic.take(method, e, d.workers[session] == serviceWorker)
	if made == nil || !d.Origins.Hold(made.URL) || d.unanswering[withoutQuery(made.URL)] {
		return
	}
	// The page's clock follows its fetch and XMLHttpRequest, and a worker has no such clock.
	ofWorker := d.workers[session] != "" && (made.Kind == "Fetch" || made.Kind == "XHR")
	if ofWorker || slices.Contains([]string{"Ping", "Script", "Image", "Media", "Font", "EventSource"}, made.Kind) {
		made.chain.session = session
		d.traffic.fresh = append(d.traffic.fresh, made.chain)
	}
}

func withoutQuery(address string) string {
	bare, _, _ := strings.Cut(address, "?")
	return bare
}

// AwaitReplies implements browser.Protocol. It waits for the status of those requests, so that a server error falls in the step that caused it.
func (d *Device) AwaitReplies(ctx context.Context, timeout time.Duration) error {
	awaited := slices.DeleteFunc(d.traffic.fresh, func(c *chain) bool { return c.last().Start.Before(d.Acted) })
	d.traffic.fresh = nil
	err := d.root.Wait(ctx, timeout, func() bool {
		// Nothing more is told by a worker that has ended, nor by a page that a dialog has stopped.
		awaited = slices.DeleteFunc(awaited, func(c *chain) bool {
			return c.isSettled() || d.sessions[c.session] == nil || d.sessions[c.session].IsHalted()
		})
		return len(awaited) == 0
	})
	for _, c := range awaited {
		// One that began as the step's time ran out has had no fair chance.
		if x := c.last(); d.Timeout > 0 && time.Since(x.Start) > d.Timeout/2 {
			d.unanswering[withoutQuery(x.URL)] = true
		}
	}
	d.traffic.fresh = nil
	d.reportRefusals()
	return err
}

// status is that of the last reply. Of one that the page may not read, as after a CORS error, only the network tells.
func (c *chain) status() int {
	if last := c.last(); last != nil && last.Status != 0 {
		return last.Status
	}
	return c.wireStatus
}

// isSettled reports whether the last status is known, or will never be.
func (c *chain) isSettled() bool {
	const redirects = 3
	return !c.last().isUnanswered() || c.wireStatus != 0 && c.wireStatus/100 != redirects
}

// isBrowsers reports whether the browser asked by itself, as for an icon or a manifest.
func isBrowsers(request mapper.Request) bool {
	isIcon := request.Kind == "Other" && strings.HasPrefix(headerOf(request.Headers, "Accept"), "image/")
	return isIcon || request.Kind == "Manifest" || request.Kind == "CSPViolationReport"
}

// reportRefusals hands on the server errors since its last call. A reply to a request of an earlier start has no hops, and is left out.
func (d *Device) reportRefusals() {
	for _, c := range d.traffic.refused {
		if c.reported || c.last() == nil {
			continue
		}
		c.reported = true
		if request := c.request(c.last()); !isBrowsers(request) {
			d.Replied(request.Method, request.URL, c.status())
		}
	}
	d.traffic.refused = nil
}
