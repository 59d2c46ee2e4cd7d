package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// fields are a command's parameters.
type fields = map[string]any

// call is a command that was sent. Its other fields are set when done is.
type call struct {
	method  string
	session string
	done    bool
	result  []byte
	err     error
}

// errDetached is the answer to a command whose tab or frame went away.
var errDetached = errors.New("the target closed")

// connection speaks DevTools. Commands go out in order without waiting for each
// other, which is what makes a step fast.
//
// The device's goroutine holds the mutex whenever it is not waiting in until. Events
// are handled with it held, so the device's state changes only at those waits.
type connection struct {
	transport chromedp.Transport
	onEvent   func(session, method string, parameters []byte)

	mutex   sync.Mutex
	lastID  int64
	pending map[int64]*call
	// outbox is written by its own goroutine, so that a browser that stops reading blocks nobody.
	outbox []*cdproto.Message
	lost   error

	changed, queued, closing chan struct{}
	running                  sync.WaitGroup
}

func newConnection(transport chromedp.Transport, onEvent func(session, method string, parameters []byte)) *connection {
	c := &connection{
		transport: transport, onEvent: onEvent, pending: map[int64]*call{},
		changed: make(chan struct{}, 1), queued: make(chan struct{}, 1), closing: make(chan struct{}),
	}
	c.running.Go(c.read)
	c.running.Go(c.write)
	return c
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (c *connection) read() {
	for {
		var message cdproto.Message
		err := c.transport.Read(context.Background(), &message)
		c.mutex.Lock()
		switch sent := c.pending[message.ID]; {
		case err != nil:
			c.lost = errors.New("the browser has ended")
		case message.ID == 0:
			c.onEvent(string(message.SessionID), string(message.Method), message.Params)
		case sent != nil:
			delete(c.pending, message.ID)
			sent.done, sent.result = true, message.Result
			if message.Error != nil {
				sent.err = fmt.Errorf("%s: %s", sent.method, message.Error.Message)
			}
		}
		c.mutex.Unlock()
		signal(c.changed)
		if err != nil {
			return
		}
	}
}

func (c *connection) write() {
	for {
		select {
		case <-c.closing:
			return
		case <-c.queued:
		}
		c.mutex.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mutex.Unlock()
		for _, message := range messages {
			if c.transport.Write(context.Background(), message) != nil {
				return // The reader meets the same end, and reports it.
			}
		}
	}
}

func (c *connection) send(session, method string, parameters fields) *call {
	sent := &call{method: method, session: session}
	message := &cdproto.Message{SessionID: target.SessionID(session), Method: cdproto.MethodType(method)}
	if parameters != nil {
		message.Params, sent.err = json.Marshal(parameters)
		if sent.err != nil {
			sent.done = true
			return sent
		}
	}
	c.lastID++
	message.ID, c.pending[c.lastID] = c.lastID, sent
	c.outbox = append(c.outbox, message)
	signal(c.queued)
	return sent
}

// abandon answers the commands of a session that has ended.
func (c *connection) abandon(session string) {
	for id, sent := range c.pending {
		if sent.session == session {
			sent.done, sent.err = true, errDetached
			delete(c.pending, id)
		}
	}
}

// until waits for a condition on the device's state, and reports whether it came to hold in time.
func (c *connection) until(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	var expired <-chan time.Time
	for late := false; ; {
		switch {
		case ctx.Err() != nil:
			return false, context.Cause(ctx)
		case c.lost != nil:
			return false, c.lost
		case holds():
			return true, nil
		case late:
			return false, nil
		case expired == nil:
			expired = time.After(limit)
		}
		c.mutex.Unlock()
		select {
		case <-c.changed:
		case <-ctx.Done():
		case <-expired:
			late = true
		}
		c.mutex.Lock()
	}
}

// browserPatience bounds a command that the browser answers without the page's help.
const browserPatience = 20 * time.Second

// ask sends a command, waits for its answer, and decodes it into result unless that is nil.
func (c *connection) ask(ctx context.Context, session, method string, parameters fields, result any) error {
	return c.await(ctx, c.send(session, method, parameters), result)
}

func (c *connection) await(ctx context.Context, sent *call, result any) error {
	answered, err := c.until(ctx, browserPatience, func() bool { return sent.done })
	if err == nil && !answered {
		err = fmt.Errorf("the browser did not answer %s within %s", sent.method, browserPatience)
	}
	if err != nil {
		return err
	}
	return sent.decode(result)
}

func (c *call) decode(result any) error {
	if c.err != nil || result == nil {
		return c.err
	}
	return json.Unmarshal(c.result, result)
}

// close must be called without the mutex.
func (c *connection) close() {
	close(c.closing)
	_ = c.transport.Close() // The other end may have closed first.
	c.running.Wait()
}
