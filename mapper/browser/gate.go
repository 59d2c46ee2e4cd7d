package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// gatePatience is how long a paused request waits for its page to tell of it, and the other way round.
// A worker's request and a synchronous one are never told of, and one that a service worker answers is never paused.
const gatePatience = time.Second

// gate is the state of a mapper.Gate in one start of the app.
//
// Only the page's clock can tell an input's request from a poll, and only the router can stop one. So until the order's request has
// come, each that may be it waits, and is matched by its method and address with those that the page tells of.
type gate struct {
	order *mapper.Order
	// watches counts the orders, and told the requests under the latest.
	watches, told int
	waiting       []*Request
	// expected are those that were told of before they were paused, and are to pass.
	expected []mapper.Passage
	held     []*hold
	// refused are those whose 500 is the gate's own.
	refused []mapper.Passage
	// linger is how much longer than usual a request may wait, while the real clock runs.
	linger time.Duration
}

type hold struct {
	mapper.Passage
	// proceed is nil until the reply that is to be held has come.
	proceed    func()
	isReleased bool
}

// Watch implements mapper.Gate.
func (s Scripted) Watch(ctx context.Context, order *mapper.Order) error {
	state := s.device.state
	_, err := call(ctx, s.device, state.Timeout, func() (any, error) {
		state.gate.letAllPass()
		state.gate.order, state.gate.told, state.gate.expected = order, 0, nil
		state.gate.watches++
		if order.Nth == 0 || state.Gated {
			return nil, nil
		}
		state.Gated = true
		return nil, s.storage.PauseFetches(ctx)
	})
	return err
}

// Release implements mapper.Gate.
func (s Scripted) Release(held mapper.Passage) {
	defer s.device.state.Lock()()
	g := &s.device.state.gate
	g.held = slices.DeleteFunc(g.held, func(own *hold) bool {
		own.isReleased = own.Ticket == held.Ticket
		if own.isReleased && own.proceed != nil {
			own.proceed()
		}
		return own.isReleased
	})
}

func (g *gate) isShut() bool { return g.order != nil && g.told < g.order.Nth }

// instruct tells the page whether to tell of its requests, and which of them not to wait for.
func (g *gate) instruct(look *Look) {
	look.Watch, look.Parked = 0, ""
	if g.order != nil {
		look.Watch = g.watches
	}
	for _, own := range g.held {
		look.Parked += " " + own.Ticket + " "
	}
}

func (r *Request) is(told mapper.Passage) bool {
	address, _, _ := strings.Cut(r.URL, "#")
	return address == told.URL && strings.EqualFold(r.Method, told.Method)
}

// keepGate is the router's last handler.
func (s *State) keepGate(request *Request) Verdict {
	g := &s.gate
	if !g.isShut() || !request.IsFetch || request.IsOwn || request.Method == http.MethodOptions || !g.order.Takes(request.Method, request.URL) {
		return Verdict{}
	}
	if index := slices.IndexFunc(g.expected, request.is); index >= 0 {
		g.expected = slices.Delete(g.expected, index, index+1)
		return Verdict{}
	}
	g.waiting = append(g.waiting, request)
	time.AfterFunc(gatePatience+g.linger, func() {
		defer s.Lock()()
		if index := slices.Index(g.waiting, request); index >= 0 {
			g.take(index).proceed(Verdict{})
		}
	})
	return Verdict{Hold: true}
}

func (g *gate) take(index int) *Request {
	request := g.waiting[index]
	g.waiting = slices.Delete(g.waiting, index, index+1)
	return request
}

func (g *gate) find(told mapper.Passage) int {
	return slices.IndexFunc(g.waiting, func(request *Request) bool { return request.is(told) })
}

func (g *gate) letAllPass() {
	for len(g.waiting) > 0 {
		g.take(0).proceed(Verdict{})
	}
}

// hear takes in the requests that a page has told of. In the middle of a gesture none is held, since the gesture may need its reply.
func (d *Device) hear(ctx context.Context, told []mapper.Passage, mayHold bool) error {
	s, g := d.state, &d.state.gate
	for _, passage := range told {
		if g.order == nil || !strings.HasPrefix(passage.URL, "http") || !g.order.Takes(passage.Method, passage.URL) || s.stubFor(passage.Method, passage.URL) >= 0 {
			continue
		}
		if fate := g.order.Fate; g.told+1 == g.order.Nth && (fate.Fails() || mayHold && !passage.Loads) {
			if err := d.pauseUntil(ctx, gatePatience, func() bool { return g.find(passage) >= 0 }); err != nil {
				return err
			}
			passage.Fate = fate
		}
		if index := g.find(passage); index >= 0 {
			g.deal(g.take(index), passage)
		} else {
			passage.Fate = mapper.Pass
			if g.isShut() {
				g.expected = append(g.expected, passage)
			}
		}
		g.told++
		s.passages = append(s.passages, passage)
	}
	if !g.isShut() {
		g.letAllPass()
	}
	return nil
}

func (g *gate) deal(request *Request, passage mapper.Passage) {
	held, verdict := &hold{Passage: passage}, Verdict{}
	if passage.Fate.Holds() {
		g.held = append(g.held, held)
	}
	switch passage.Fate {
	case mapper.Pass:
	case mapper.HoldRequest:
		held.proceed = func() { request.proceed(Verdict{}) }
		return
	case mapper.HoldReply:
		request.OnReply = func(finish func(fail bool)) {
			if held.proceed = func() { finish(false) }; held.isReleased {
				held.proceed()
			}
		}
	case mapper.Refuse:
		g.refused = append(g.refused, passage)
		headers := append(request.granted(), Header{"Content-Type", "application/json"})
		verdict.Reply = &Reply{Status: http.StatusInternalServerError, Headers: headers, Body: []byte(`{"error":"Internal Server Error","message":"Internal Server Error"}`)}
	case mapper.Drop:
		verdict.Fail, verdict.IsBreak = true, true
	case mapper.LoseReply:
		request.OnReply = func(finish func(fail bool)) { finish(true) }
	}
	request.proceed(verdict)
}

// hasRefused reports whether a server error is the gate's, which it says once for each.
func (g *gate) hasRefused(method, address string) bool {
	index := slices.IndexFunc(g.refused, (&Request{Method: method, URL: address}).is)
	if index >= 0 {
		g.refused = slices.Delete(g.refused, index, index+1)
	}
	return index >= 0
}

// settleGate ends an observation: what no page has told of is background, and the server has answered each request whose reply is held.
func (d *Device) settleGate(ctx context.Context) error {
	g := &d.state.gate
	g.letAllPass()
	g.linger = 0
	return d.pauseUntil(ctx, d.state.Timeout, func() bool {
		return !slices.ContainsFunc(g.held, func(own *hold) bool { return own.proceed == nil })
	})
}

func (d *Device) pauseUntil(ctx context.Context, limit time.Duration, holds func() bool) (err error) {
	for started := time.Now(); err == nil && !holds() && time.Since(started) < limit; {
		err = d.protocol.Pause(ctx, time.Millisecond)
	}
	return err
}
