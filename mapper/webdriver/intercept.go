package webdriver

import (
	"net/http"
	"strings"

	"github.com/guispec/guispec/mapper/internal/web"
)

// pauseEvent is chromedriver's own, and tells how DevTools knows a request that is intercepted.
const pauseEvent = "goog:cdp.Fetch.requestPaused"

type pausedRequest struct{ session, id string }

func (b *bidi) requestPaused(e *event) {
	address, inside := e.Request.URL, b.origins.Hold(e.Request.URL)
	answer := fields{"request": e.Request.Request}
	switch {
	case strings.HasSuffix(address, web.BlankPath):
		answer["statusCode"], answer["reasonPhrase"], answer["body"] = http.StatusOK, "OK", text(web.BlankPage)
		answer["headers"] = []fields{{"name": "Content-Type", "value": text("text/html")}}
		b.socket.send("network.provideResponse", answer)
	case !inside && len(b.options.Origins) > 0 && strings.HasPrefix(address, "http"):
		if b.contexts[e.Context] != nil || e.Context == "" {
			b.noteBlocked(address)
		}
		if e.Navigation == "" {
			b.releaseRequest(e, "failRequest", answer, fields{"errorReason": "BlockedByClient"})
			return
		}
		// An answer with no content leaves the page as it was, where a failure would show an error page.
		answer["statusCode"], answer["reasonPhrase"], answer["body"] = http.StatusNoContent, "No Content", text("")
		b.socket.send("network.provideResponse", answer)
	default:
		// A redirect takes the headers of its request along, also to another origin.
		plain := fields{}
		if len(b.options.Headers) > 0 && (inside || e.RedirectCount > 0) {
			answer["headers"], plain["headers"] = b.headersFor(e, inside)
		}
		b.releaseRequest(e, "continueRequest", answer, plain)
	}
}

// releaseRequest lets a paused request go on or fail. chromedriver may address that to a worker, where
// the request's page has paused it, and the worker would wait for ever. It is then done over DevTools.
func (b *bidi) releaseRequest(e *event, command string, parameters, forDevTools fields) {
	b.socket.send("network."+command, parameters).onError = func() {
		if paused, known := b.paused[e.Request.Request]; known {
			forDevTools["requestId"] = paused.id
			b.socket.send("goog:cdp.sendCommand", fields{"method": "Fetch." + command, "params": forDevTools, "session": paused.session})
		}
	}
}

// headersFor returns a request's headers as BiDi writes them, and as DevTools does.
func (b *bidi) headersFor(e *event, inside bool) (headers, plain []fields) {
	headers, plain = []fields{}, []fields{}
	add := func(name string, value fields) {
		headers = append(headers, fields{"name": name, "value": value})
		plain = append(plain, fields{"name": name, "value": value["value"]})
	}
	for _, own := range e.Request.Headers {
		if len(b.options.Headers.Values(own.Name)) == 0 {
			add(own.Name, own.Value)
		}
	}
	for name, values := range b.options.Headers {
		if inside {
			add(name, text(strings.Join(values, ", ")))
		}
	}
	return headers, plain
}
