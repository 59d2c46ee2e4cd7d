package webdriver

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// replyPatience is how long a step waits for the reply to a picture, a font or a beacon.
const replyPatience = time.Second

// serverReply is what a server answered to a request of the page.
type serverReply struct {
	Method, Address string
	Status          int
}

// noteReply keeps a reply for the next observation if it is a server error, each message once for each origin.
func (d *Device) noteReply(answered serverReply) {
	crash := mapper.ReplyCrash(answered.Method, answered.Address, answered.Status)
	address, err := url.Parse(answered.Address)
	if crash == nil || err != nil || address.Path == "/favicon.ico" {
		return
	}
	if !slices.ContainsFunc(d.serverErrors, func(earlier *mapper.Crash) bool {
		return earlier.Message == crash.Message && mapper.OriginOf(earlier.Address) == mapper.OriginOf(crash.Address)
	}) {
		d.serverErrors = append(d.serverErrors, crash)
	}
}

// followReply goes by the start of a reply, since one whose body the page does not read may never complete.
func (b *bidi) followReply(name string, e *event) {
	request := e.Request
	if name == "beforeRequestSent" {
		// The page's clock awaits fetch and XMLHttpRequest, and knows which of them are polls. Browsers give a beacon no type.
		isBeacon := request.Method == http.MethodPost && request.InitiatorType != "fetch" && request.InitiatorType != "xmlhttprequest"
		if (request.Destination != "" || isBeacon) && b.origins.Hold(request.URL) {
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
			accepted, _ := header.Value["value"].(string)
			return strings.HasPrefix(accepted, "image/") && e.Request.Destination == "" && e.Request.InitiatorType == ""
		}
	}
	return false
}

func (b *bidi) awaitReplies(ctx context.Context) error {
	defer clear(b.unanswered)
	return b.pause(ctx, min(replyPatience, b.timeout), func() bool { return len(b.unanswered) == 0 || b.page() == nil || b.page().isHalted() })
}
