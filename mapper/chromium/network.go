package chromium

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// intercept has a session pause all requests if the router wants them, and otherwise those for documents and for the gate.
func (d *Device) intercept(at endpoint) *browser.Call {
	var wanted fetch.EnableParams
	if !d.Intercepts() {
		wanted.Patterns = []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	}
	if !d.Intercepts() && d.Gated {
		wanted.Patterns = append(wanted.Patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypeXHR}, &fetch.RequestPattern{ResourceType: network.ResourceTypeFetch})
	}
	return send(at, fetch.Enable, wanted)
}

// Confine implements mapper.Fence.
func (d *Device) Confine(ctx context.Context, address string) error {
	defer d.Lock()()
	d.Fence = mapper.OriginOf(address)
	if d.Page() == nil || d.Intercepts() {
		return nil
	}
	return d.root.Await(ctx, d.intercept(tabOf(d.Page()).endpoint), nil)
}

// PauseFetches implements browser.Scriptable.
func (d *Device) PauseFetches(ctx context.Context) (err error) {
	for _, page := range slices.Clone(d.Tabs) {
		for _, f := range slices.Clone(page.Frames) {
			if at := frameOf(f).endpoint; f.Parent == nil {
				err = cmp.Or(err, d.await(ctx, page, d.Timeout, d.intercept(at)))
			} else if at != frameOf(f.Parent).endpoint {
				d.intercept(at)
			}
		}
	}
	// A page that a dialog has stopped takes it up afterwards.
	if errors.Is(err, browser.ErrInterrupted) {
		return nil
	}
	return err
}

// replyPaused hands on a reply that a handler has asked for, and reports whether the event is one.
func (d *Device) replyPaused(e *event) bool {
	onReply, id := e.tab.replies[e.RequestID], fetch.RequestID(e.RequestID)
	if onReply == nil || e.ResponseStatusCode == 0 && e.ResponseErrorReason == "" {
		return false
	}
	delete(e.tab.replies, e.RequestID)
	onReply(func(fail bool) {
		if fail {
			send(e.from, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonFailed})
		} else {
			send(e.from, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
		}
	})
	return true
}

func (d *Device) requestPaused(e *event) {
	if d.replyPaused(e) {
		return
	}
	request := &browser.Request{
		Method: e.Request.Method, URL: e.Request.URL,
		OfPage:  e.ResourceType == network.ResourceTypeDocument && e.FrameID == e.tab.ID,
		Awaited: slices.Contains([]network.ResourceType{network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeScript}, e.ResourceType),
		Headers: e.requestHeaders(), IsScript: e.ResourceType == network.ResourceTypeScript,
		IsFetch: e.ResourceType == network.ResourceTypeFetch || e.ResourceType == network.ResourceTypeXHR,
	}
	id := fetch.RequestID(e.RequestID)
	request.Finish = func(verdict browser.Verdict) {
		switch reply := verdict.Reply; {
		case reply != nil:
			send(e.from, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: id, ResponseCode: int64(reply.Status), ResponseHeaders: entries(reply.Headers), Body: reply.Body})
		case verdict.IsBreak:
			send(e.from, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonFailed})
		case verdict.Fail:
			send(e.from, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonAborted})
		default:
			onward := fetch.ContinueRequestParams{RequestID: id}
			if request.Changed {
				onward.Headers = entries(request.Headers)
			}
			if request.OnReply != nil {
				e.tab.replies[e.RequestID], onward.InterceptResponse = request.OnReply, new(true)
			}
			send(e.from, fetch.ContinueRequest, onward)
		}
	}
	d.Route(request)
}

func (e *event) requestHeaders() (all []browser.Header) {
	for name, value := range e.Request.Headers {
		all = append(all, browser.Header{Name: name, Value: value})
	}
	return all
}

func entries(headers []browser.Header) (all []*fetch.HeaderEntry) {
	for _, header := range headers {
		all = append(all, &fetch.HeaderEntry{Name: header.Name, Value: header.Value})
	}
	return all
}

var (
	lastingPattern     = regexp.MustCompile(`(?i)max-age=0*[1-9]`)
	unconnectedPattern = regexp.MustCompile(`CONNECTION|EMPTY_RESPONSE|UNREACHABLE`)
)

// networkChanged follows scripts and style sheets. The page's own clock follows fetch and
// XMLHttpRequest, since only it can tell those of an event from those of a poll.
func (d *Device) networkChanged(method string, e *event) {
	d.follow(method, e)
	switch method {
	case cdproto.EventNetworkRequestWillBeSent:
		if d.Options.Fetches {
			d.Sent(e.Request.URL, e.requestHeaders())
		}
		// A beacon outlives its page, and its answer may set a cookie.
		d.unclean = d.unclean || e.Type == network.ResourceTypePing
		// A worker's script has no loader, and ends in the worker's own session.
		if (e.Type == network.ResourceTypeScript || e.Type == network.ResourceTypeStylesheet) && e.LoaderID != "" {
			e.tab.scripts[e.RequestID] = true
		}
	case cdproto.EventNetworkResponseReceived:
		d.responseReceived(e)
	case cdproto.EventNetworkLoadingFinished, cdproto.EventNetworkLoadingFailed:
		delete(e.tab.scripts, e.RequestID)
		d.Suspect = d.Suspect || unconnectedPattern.MatchString(e.ErrorText)
	}
}

// responseReceived notes the page's status, and data that the HTTP cache would carry into the next string.
func (d *Device) responseReceived(e *event) {
	if e.Type == network.ResourceTypeDocument && e.FrameID == e.tab.ID {
		e.tab.status = e.Response.Status
	}
	if e.Type != network.ResourceTypeDocument && e.Type != network.ResourceTypeXHR && e.Type != network.ResourceTypeFetch {
		return
	}
	for name, value := range e.Response.Headers {
		d.unclean = d.unclean || strings.EqualFold(name, "Expires") || strings.EqualFold(name, "Cache-Control") && lastingPattern.MatchString(value)
	}
}
