package webdriver

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// pauseEvent is chromedriver's own, and tells how DevTools knows a request that is intercepted.
const pauseEvent = "goog:cdp.Fetch.requestPaused"

type pausedRequest struct{ session, id string }

// intercept has a new session pause all requests, if the router wants them.
func (b *bidi) intercept(ctx context.Context) error {
	if b.Gated {
		if err := b.PauseFetches(ctx); err != nil {
			return err
		}
	}
	if !b.Intercepts() {
		return nil
	}
	option := "headers"
	if len(b.Options.Origins) > 0 {
		option = "origins"
	}
	return b.honour(ctx, option, "network.addIntercept", fields{"phases": []string{"beforeRequestSent"}})
}

// PauseFetches implements browser.Scriptable. BiDi selects by address alone, so it pauses every request and every reply.
func (b *bidi) PauseFetches(ctx context.Context) error {
	b.replies = map[string]func(func(bool)){}
	err := b.command(ctx, "network.addIntercept", fields{"phases": []string{"beforeRequestSent", "responseStarted"}}, nil)
	if isLacking(err) {
		return fmt.Errorf("a disturbance %w: %s refuses %w", mapper.ErrNeed, b.name, err)
	}
	return err
}

func (b *bidi) replyPaused(e *event) {
	finish := func(fail bool) {
		switch answer := (fields{"request": e.Request.Request}); {
		case b.socket == nil:
		case fail:
			b.releaseRequest(e, "failRequest", answer, fields{"errorReason": "Failed"})
		default:
			b.releaseRequest(e, "continueResponse", answer, fields{})
		}
	}
	onReply := b.replies[e.Request.Request]
	delete(b.replies, e.Request.Request)
	if onReply == nil {
		finish(false)
	} else {
		onReply(finish)
	}
}

func (b *bidi) requestPaused(e *event) {
	known := b.contexts[e.Context]
	request := &browser.Request{
		Method: e.Request.Method, URL: e.Request.URL, Awaited: true, Redirected: e.RedirectCount > 0,
		OfPage: e.Navigation != "" && known != nil && known.tab.ID == e.Context, Stale: known == nil && e.Context != "",
		Headers: e.requestHeaders(), IsScript: e.Request.Destination == "script", IsFetch: e.Request.Destination == "" && e.Navigation == "",
	}
	request.Finish = func(verdict browser.Verdict) { b.finish(e, request, verdict) }
	b.Route(request)
}

func (e *event) requestHeaders() (all []browser.Header) {
	for _, header := range e.Request.Headers {
		value := []byte(header.Value.Value)
		if header.Value.Type == "base64" {
			value, _ = base64.StdEncoding.DecodeString(header.Value.Value) // The browser has encoded it.
		}
		all = append(all, browser.Header{Name: header.Name, Value: string(value)})
	}
	return all
}

func (b *bidi) finish(e *event, request *browser.Request, verdict browser.Verdict) {
	if b.socket == nil {
		return // It was held for longer than its session lasted.
	}
	b.stopped = b.stopped || verdict.Fail && !request.Stale
	answer, reply := fields{"request": e.Request.Request}, verdict.Reply
	if verdict.Fail && e.Navigation != "" {
		// An answer with no content leaves the page as it was, where a failure would show an error page.
		reply = &browser.Reply{Status: http.StatusNoContent}
	}
	switch {
	case reply != nil:
		answer["statusCode"], answer["reasonPhrase"], answer["body"] = reply.Status, http.StatusText(reply.Status), fields{"type": "base64", "value": base64.StdEncoding.EncodeToString(reply.Body)}
		answer["headers"], _ = encodeHeaders(reply.Headers)
		b.send("network.provideResponse", answer)
	case verdict.Fail:
		b.releaseRequest(e, "failRequest", answer, fields{"errorReason": "BlockedByClient"})
	default:
		plain := fields{}
		if request.OnReply != nil {
			b.replies[e.Request.Request] = request.OnReply
		}
		if request.Changed {
			answer["headers"], plain["headers"] = encodeHeaders(request.Headers)
		}
		b.releaseRequest(e, "continueRequest", answer, plain)
	}
}

// releaseRequest lets a paused request go on or fail. chromedriver may address that to a worker, where
// the request's page has paused it, and the worker would wait for ever. It is then done over DevTools.
func (b *bidi) releaseRequest(e *event, command string, parameters, forDevTools fields) {
	sent := b.send("network."+command, parameters)
	sent.OnDone = func() {
		if paused, known := b.paused[e.Request.Request]; known && sent.Err != nil {
			forDevTools["requestId"] = paused.id
			b.send("goog:cdp.sendCommand", fields{"method": "Fetch." + command, "params": forDevTools, "session": paused.session})
		}
	}
}

// encodeHeaders returns them as BiDi writes them, and as DevTools does.
func encodeHeaders(all []browser.Header) (headers, plain []fields) {
	headers, plain = []fields{}, []fields{}
	for _, header := range all {
		headers = append(headers, fields{"name": header.Name, "value": text(header.Value)})
		plain = append(plain, fields{"name": header.Name, "value": header.Value})
	}
	return headers, plain
}
