package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// BlankPath is answered with an empty page, from which an origin's storage can be reached while the app is not running.
const BlankPath = "/.guispec-blank"

// Request is one that the browser has paused.
type Request struct {
	Method, URL string
	// Headers are sent as they stand when the last handler has passed it, if one has set Changed.
	Headers []Header
	Changed bool
	// OfPage says that it is for a tab's main document, and Awaited that a script of the app may see it fail.
	OfPage, Awaited bool
	// Redirected says that it has the headers of the request that led to it, and Stale that it is of an earlier start.
	Redirected, Stale bool
	// IsScript says that a script is wanted, IsFetch that it may be a fetch or an XMLHttpRequest, and IsOwn that guispec asks and not the page.
	IsScript, IsFetch, IsOwn bool
	// OnReply, if a handler has set it, is called with the mutex held once the reply is paused too. Its argument lets that go on, or fails it.
	OnReply func(finish func(fail bool))
	// Finish carries out a verdict, which is never to hold it.
	Finish func(Verdict)

	// rest are the handlers that have not seen it.
	rest []handler
}

// Header is a line of a request or a reply.
type Header struct{ Name, Value string }

// handler decides on a request. It is called with the state's mutex held, and must not wait.
type handler func(request *Request) Verdict

// Verdict is what becomes of a request. The zero value passes it on: to the next handler, and after the last to the network.
type Verdict struct {
	// Reply answers it in the server's place.
	Reply *Reply
	// Fail ends it as if the network had. A navigation that fails leaves the page as it was.
	Fail bool
	// IsBreak makes that look like a broken connection, and not like an abort.
	IsBreak bool
	// Hold leaves it paused until the handler has it proceed.
	Hold bool
}

// Reply is an answer that no server gave.
type Reply struct {
	Status  int
	Headers []Header
	Body    []byte
}

// Intercepts reports whether all requests must be paused and routed, which slows each a little.
// Otherwise a protocol pauses only those for BlankPath, the pages of a Fence, and the fetches once it is Gated.
func (s *State) Intercepts() bool {
	return len(s.Options.Origins) > 0 || len(s.Options.Headers) > 0 || len(s.Options.Stubs) > 0
}

// Route takes a request through the handlers. The gate sees only what may leave the browser, with the options' headers.
func (s *State) Route(request *Request) {
	request.rest = []handler{serveBlank, s.keepInFence, s.answerStubs, s.keepToOrigins, s.addHeaders, s.keepGate}
	request.proceed(Verdict{})
}

func (r *Request) proceed(verdict Verdict) {
	for verdict == (Verdict{}) && len(r.rest) > 0 {
		next := r.rest[0]
		r.rest = r.rest[1:]
		verdict = next(r)
	}
	if !verdict.Hold {
		r.Finish(verdict)
	}
}

func serveBlank(request *Request) Verdict {
	if !strings.HasSuffix(request.URL, BlankPath) {
		return Verdict{}
	}
	page := []byte(`<!doctype html><link rel="icon" href="data:,">`)
	return Verdict{Reply: &Reply{Status: http.StatusOK, Headers: []Header{{"Content-Type", "text/html"}}, Body: page}}
}

func (s *State) keepInFence(request *Request) Verdict {
	if s.Fence == "" || !request.OfPage || s.Origins.Hold(request.URL) || mapper.OriginOf(request.URL) == s.Fence {
		return Verdict{}
	}
	s.fenced = true
	s.Warn("the app was kept from going to " + mapper.OriginOf(request.URL))
	return Verdict{Fail: true}
}

func (s *State) keepToOrigins(request *Request) Verdict {
	if len(s.Options.Origins) == 0 || s.Origins.Hold(request.URL) || !strings.HasPrefix(request.URL, "http") {
		return Verdict{}
	}
	if !request.Stale {
		s.Blocked(request.URL, request.Awaited)
	}
	return Verdict{Fail: true}
}

// Blocked warns of a request outside the origins that was stopped. awaited says that a script of the app may see it fail.
func (s *State) Blocked(address string, awaited bool) {
	warning := fmt.Sprintf("blocked %s, which is not among the allowed origins", mapper.OriginOf(address))
	s.firstBlocked, s.fetchBlocked = cmp.Or(s.firstBlocked, warning), s.fetchBlocked || awaited
	s.Warn(warning)
}

// addHeaders gives those of the options to a request inside the origins, and takes them from one that is redirected elsewhere.
func (s *State) addHeaders(request *Request) Verdict {
	given := s.Options.Headers
	inside := len(given) > 0 && s.Origins.Hold(request.URL)
	if inside || len(given) > 0 && request.Redirected {
		request.Changed = true
		request.Headers = slices.DeleteFunc(request.Headers, func(own Header) bool { return len(given.Values(own.Name)) > 0 })
	}
	if inside {
		for name, values := range given {
			request.Headers = append(request.Headers, Header{name, strings.Join(values, ", ")})
		}
	}
	return Verdict{}
}

// Replied keeps a reply for the next observation if it is a server error that neither a stub nor the gate gave, each message once for each origin.
func (s *State) Replied(method, address string, status int) {
	crash := mapper.ReplyCrash(method, address, status)
	if crash != nil && s.stubFor(method, address) < 0 && !s.gate.hasRefused(method, address) && !slices.ContainsFunc(s.serverErrors, func(earlier *mapper.Crash) bool {
		return earlier.Message == crash.Message && mapper.OriginOf(earlier.Address) == mapper.OriginOf(crash.Address)
	}) {
		s.serverErrors = append(s.serverErrors, crash)
	}
}
