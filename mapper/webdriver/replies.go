package webdriver

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// replyPatience is how long a step waits for the reply to a picture, a font or a beacon.
const replyPatience = time.Second

// serverReply is what a server answered to a request of the page.
type serverReply struct {
	Method, Address string
	Status          int
}

// noteReply hands on a reply, unless it is for the icon that a browser asks for by itself.
func (d *Device) noteReply(answered serverReply) {
	if address, err := url.Parse(answered.Address); err == nil && address.Path != "/favicon.ico" {
		d.Replied(answered.Method, answered.Address, answered.Status)
	}
}

// followReply goes by the start of a reply, since one whose body the page does not read may never complete.
func (b *bidi) followReply(name string, e *event) {
	request := e.Request
	if name == "beforeRequestSent" {
		if b.Options.Fetches {
			b.Sent(request.URL, e.requestHeaders())
		}
		// The page's clock awaits fetch and XMLHttpRequest, and knows which of them are polls. Browsers give a beacon no type.
		isBeacon := request.Method == http.MethodPost && request.InitiatorType != "fetch" && request.InitiatorType != "xmlhttprequest"
		if (request.Destination != "" || isBeacon) && b.Origins.Hold(request.URL) {
			b.unanswered[request.Request] = true
		}
		return
	}
	delete(b.unanswered, request.Request)
	if name == "responseStarted" && !e.asksForIcon() {
		b.noteReply(serverReply{request.Method, request.URL, e.Response.Status})
	}
}

// asksForIcon reports whether Chromium itself wants a picture, with no element or script behind the request.
func (e *event) asksForIcon() bool {
	for _, header := range e.Request.Headers {
		if strings.EqualFold(header.Name, "Accept") {
			return strings.HasPrefix(header.Value.Value, "image/") && e.Request.Destination == "" && e.Request.InitiatorType == ""
		}
	}
	return false
}

func (b *bidi) AwaitReplies(ctx context.Context, _ time.Duration) error {
	defer clear(b.unanswered)
	return b.pause(ctx, min(replyPatience, b.Timeout), func() bool { return len(b.unanswered) == 0 || b.Page() == nil || b.Page().IsHalted() })
}
