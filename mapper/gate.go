package mapper

import "context"

// Gate is a device that can hold or fail the fetch and XMLHttpRequest calls which its inputs cause. Polls and other background requests pass.
// The app is named on a device that stands for several.
type Gate interface {
	// Watch has observations list those requests, counted from 1, and carries out the order.
	// The error is an ErrNeed where an app has no gate.
	Watch(ctx context.Context, order *Order) error
	// Release lets a request or its reply go on. Until then, the app counts as settled without it.
	Release(held Passage)
}

// Order says what becomes of the requests of one event.
type Order struct {
	// Takes tells the requests that count from those that are none of the app's, or are exempt. Any goroutine may call it.
	Takes func(method, address string) bool
	// The Nth request of the App gets the Fate. With an Nth of 0, all pass.
	App  string
	Nth  int
	Fate Fate
}

// Fate is what the gate does with a request.
type Fate int

// The fates.
const (
	Pass Fate = iota
	// HoldRequest keeps it from the server, and HoldReply keeps its reply from the app, until Release.
	HoldRequest
	HoldReply
	// Refuse answers 500 in the server's place, and Drop fails it unsent. LoseReply fails it after the server has acted.
	Refuse
	Drop
	LoseReply
)

// Holds reports whether the request waits for a Release.
func (f Fate) Holds() bool { return f == HoldRequest || f == HoldReply }

// Fails reports whether the app sees the request fail.
func (f Fate) Fails() bool { return f >= Refuse }

// Reaches reports whether the server gets the request without a Release.
func (f Fate) Reaches() bool { return f == Pass || f == HoldReply || f == LoseReply }

// Passage is a request that has come to the gate.
type Passage struct {
	App         string
	Method, URL string
	// Writes says that it may change what the server holds, and Loads that a new document asked as it started. The gate holds none of the latter.
	Writes, Loads bool
	Fate          Fate
	// Ticket tells it from others.
	Ticket string
}
