package chromium

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// traffic is the requests and the console's lines of one start.
type traffic struct {
	chains map[string]*chain
	// told is what Requests returns, and changed the chains whose part in it is out of date.
	told    []mapper.Request
	changed map[*chain]bool
	// unpaired holds the exchanges that have no twin.
	unpaired map[errand][]*exchange
	// refused are the chains that got a server error since the last observation, and fresh those whose status the step awaits.
	refused, fresh []*chain
	lines          []mapper.Line
}

type errand struct {
	method, url     string
	byServiceWorker bool
}

// chain is a request with its redirects, which share an id. What the network tells of them may come before what the page does.
type chain struct {
	hops []*exchange
	// sentHeaders are those of each hop that went over the network, in turn, and wireStatus that of the last reply from there.
	sentHeaders []map[string]string
	wireStatus  int
	// reported says that an observation has had its server error.
	reported bool
	// session is the one that tells of it, if a step awaits it.
	session string
}

type exchange struct {
	mapper.Request
	// place is its index in told, and wire that in sentHeaders. Either is nowhere if it has none.
	place, wire     int
	headerBytes     int
	byServiceWorker bool
	// firstTold and lastTold are the times of its events on the browser's clock.
	firstTold, lastTold float64
	// twin joins a page's request and the one by which a service worker passed it on. Only the one that reads the body learns its decoded size.
	twin  *exchange
	chain *chain
}

const nowhere = -1

type networkResponse struct {
	Status                                              int
	Headers                                             map[string]string
	Protocol                                            string
	FromDiskCache, FromPrefetchCache, FromServiceWorker bool
	EncodedDataLength                                   float64
	// These are of a WebSocket's frame.
	Opcode      int
	PayloadData string
}

func headerOf(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}

func base64Length(text string) int { return len(strings.TrimRight(text, "=")) * 3 / 4 }

func (c *chain) last() *exchange {
	if len(c.hops) == 0 {
		return nil
	}
	return c.hops[len(c.hops)-1]
}

// take follows one event of the Network domain. It returns the exchange that the event begins, if any.
func (t *traffic) take(method string, e *event, byServiceWorker bool) (made *exchange) {
	if t.chains == nil {
		t.chains, t.changed, t.unpaired = map[string]*chain{}, map[*chain]bool{}, map[errand][]*exchange{}
	}
	if t.chains[e.RequestID] == nil {
		t.chains[e.RequestID] = &chain{}
	}
	now, c := time.Now().Round(0), t.chains[e.RequestID]
	switch {
	case method == cdproto.EventNetworkRequestWillBeSent:
		made = c.begin(now, e)
	case method == cdproto.EventNetworkWebSocketCreated:
		made = &exchange{Request: mapper.Request{Method: http.MethodGet, URL: e.URL, Kind: "WebSocket", Start: now}}
	case method == cdproto.EventNetworkRequestWillBeSentExtraInfo:
		c.sentHeaders = append(c.sentHeaders, e.Headers)
	case method == cdproto.EventNetworkResponseReceivedExtraInfo:
		c.wireStatus = e.StatusCode
	case c.last() != nil:
		c.last().take(now, method, e)
	}
	if made != nil {
		made.byServiceWorker, made.chain, made.firstTold = byServiceWorker, c, e.Timestamp
		c.hops = append(c.hops, made)
		t.list(made)
	}
	if c.status() >= http.StatusInternalServerError && !c.reported {
		t.refused = append(t.refused, c)
	}
	t.changed[c] = true
	if last := c.last(); last != nil && last.twin != nil {
		t.changed[last.twin.chain] = true
	}
	return made
}

// list gives an exchange its place. A page's request that a service worker passes on is listed once, as the worker's, which crosses the network.
func (t *traffic) list(made *exchange) {
	own := errand{made.Method, made.URL, made.byServiceWorker}
	opposite := errand{made.Method, made.URL, !made.byServiceWorker}
	index := slices.IndexFunc(t.unpaired[opposite], func(other *exchange) bool { return made.passesOn(other) || other.passesOn(made) })
	if index < 0 {
		made.place, t.unpaired[own] = len(t.told), append(t.unpaired[own], made)
		t.told = append(t.told, made.Request)
		return
	}
	other := t.unpaired[opposite][index]
	t.unpaired[opposite] = slices.Delete(t.unpaired[opposite], index, index+1)
	asked, passed := other, made
	if other.byServiceWorker {
		asked, passed = made, other
	}
	passed.place, passed.Start, passed.Kind = other.place, other.Start, asked.Kind
	asked.place, asked.twin, passed.twin = nowhere, passed, asked
}

// passesOn reports whether a service worker made this request while the page waited for its own.
// The two are told of in either order, so only the browser's clock can say.
func (x *exchange) passesOn(asked *exchange) bool {
	return x.byServiceWorker && asked.firstTold <= x.firstTold && (asked.isUnanswered() || x.firstTold <= asked.lastTold)
}

func (c *chain) begin(now time.Time, e *event) *exchange {
	made := &exchange{Request: mapper.Request{Method: e.Request.Method, URL: e.Request.URL, Kind: string(e.Type), Start: now, Headers: e.Request.Headers}}
	if redirected := c.last(); redirected != nil {
		// A worker's script is told of by its page, and again by the worker.
		if e.RedirectResponse.Status == 0 {
			return nil
		}
		redirected.answer(now, e.RedirectResponse)
		redirected.End, made.wire = now, redirected.wire+1
		if !e.RedirectHasExtraInfo {
			made.wire, redirected.wire = redirected.wire, nowhere
		}
	}
	// The icon is the browser's own request, which it makes whenever it likes.
	if !strings.HasPrefix(made.URL, "http") || strings.HasSuffix(made.URL, browser.BlankPath) || made.Kind == "Other" && strings.HasSuffix(made.URL, "/favicon.ico") {
		return nil
	}
	for _, entry := range e.Request.PostDataEntries {
		made.Sent = append(made.Sent, mapper.Chunk{At: now, Bytes: base64Length(entry.Bytes)})
	}
	return made
}

func (x *exchange) isUnanswered() bool { return x.Answered.IsZero() && x.End.IsZero() }

func (x *exchange) answer(now time.Time, response networkResponse) {
	x.Answered, x.Status, x.ReplyHeaders, x.Protocol = now, response.Status, response.Headers, response.Protocol
	x.Cached = x.Cached || response.FromDiskCache || response.FromPrefetchCache || response.FromServiceWorker
	x.headerBytes = int(response.EncodedDataLength)
}

func (x *exchange) take(now time.Time, method string, e *event) {
	x.lastTold = max(x.lastTold, e.Timestamp)
	frame := mapper.Chunk{At: now, Bytes: len(e.Response.PayloadData)}
	if e.Response.Opcode != 1 {
		frame.Bytes = base64Length(e.Response.PayloadData)
	}
	switch method {
	case cdproto.EventNetworkRequestServedFromCache:
		x.Cached = true
	case cdproto.EventNetworkResponseReceived, cdproto.EventNetworkWebSocketHandshakeResponseReceived:
		x.answer(now, e.Response)
	case cdproto.EventNetworkDataReceived:
		x.DecodedBytes += e.DataLength
		if headerOf(x.ReplyHeaders, "Content-Encoding") != "" {
			e.DataLength = int(e.EncodedDataLength)
		}
		x.Received = append(x.Received, mapper.Chunk{At: now, Bytes: e.DataLength})
	case cdproto.EventNetworkWebSocketFrameReceived:
		x.Received = append(x.Received, frame)
	case cdproto.EventNetworkWebSocketFrameSent:
		x.Sent = append(x.Sent, frame)
	case cdproto.EventNetworkWebSocketFrameError:
		x.End, x.Error = now, e.ErrorMessage
		if _, status, refused := strings.Cut(e.ErrorMessage, "Unexpected response code: "); refused {
			x.Answered = now
			x.Status, _ = strconv.Atoi(status) // Anything else leaves it without one.
		}
	case cdproto.EventNetworkWebSocketClosed:
		x.End = cmp.Or(x.End, now)
	case cdproto.EventNetworkLoadingFinished:
		// The chunks of a packed body may not add up to it, and a body that the page never read has none.
		rest := int(e.EncodedDataLength) - x.headerBytes - mapper.Total(x.Received)
		x.End = now
		if rest > 0 && (headerOf(x.ReplyHeaders, "Content-Encoding") != "" || mapper.Total(x.Received) == 0) {
			x.Received = append(x.Received, mapper.Chunk{At: now, Bytes: rest})
		}
	case cdproto.EventNetworkLoadingFailed:
		x.End = now
		if !e.Canceled || !x.isWhole() {
			x.Error = cmp.Or(e.ErrorText, "failed")
		}
	}
}

// isWhole reports whether all of the reply has come. Chromium calls one cancelled if the page does not read it to its end.
func (x *exchange) isWhole() bool {
	length, err := strconv.Atoi(headerOf(x.ReplyHeaders, "Content-Length"))
	return x.Status == http.StatusNoContent || x.Status != 0 && (x.Method == http.MethodHead || err == nil && length <= mapper.Total(x.Received))
}

// Requests implements mapper.Recorder.
func (d *Device) Requests() ([]mapper.Request, bool) {
	defer d.Lock()()
	return d.traffic.requests(), true
}

// requests costs as much as has changed since its last call.
func (t *traffic) requests() []mapper.Request {
	for c := range t.changed {
		for _, x := range c.hops {
			if x.place != nowhere {
				t.told[x.place] = c.request(x)
			}
		}
		delete(t.changed, c)
	}
	return slices.Clip(t.told)
}

// request joins what the page and the network have told of a hop.
func (c *chain) request(x *exchange) mapper.Request {
	request := x.Request
	request.Sent, request.Received = slices.Clip(x.Sent), slices.Clip(x.Received)
	if x.wire != nowhere && x.wire < len(c.sentHeaders) {
		request.Headers = c.sentHeaders[x.wire]
	}
	if x.twin != nil {
		request.DecodedBytes = max(x.DecodedBytes, x.twin.DecodedBytes)
	}
	// A file or a blob is not among the entries of a body.
	if length, _ := strconv.Atoi(headerOf(request.Headers, "Content-Length")); length > 0 {
		request.Sent = []mapper.Chunk{{At: x.Start, Bytes: length}}
	}
	// The page is told of a reply that was only revalidated as if it had come anew.
	request.Cached = x.Cached || x == c.last() && c.wireStatus == http.StatusNotModified
	if request.Cached {
		request.Received = nil
	}
	return request
}
