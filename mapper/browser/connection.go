package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

// Message is a command, its answer, or an event, which has no ID.
type Message struct {
	ID              int64
	Session, Method string
	// Body holds the parameters, or the result.
	Body []byte
	Err  error
}

// Transport carries the messages of DevTools or of BiDi.
type Transport interface {
	// Read returns the next message, or the error with which every wait ends from then on.
	Read() (Message, error)
	Write(command Message) error
	// Close ends a Read and a Write that are under way.
	Close()
	// Silence returns the error for a command that the browser leaves unanswered.
	Silence(method string) error
}

// Call is a command that was sent. Err is set when Done is.
type Call struct {
	Session string
	Done    bool
	Err     error
	// OnDone, if not nil, is called when it ends.
	OnDone func()

	method string
	result []byte
}

// Decode returns the call's error, or reads its result into a value that may be nil.
func (c *Call) Decode(result any) error {
	if c.Err != nil || result == nil {
		return c.Err
	}
	return json.Unmarshal(c.result, result)
}

// Connection sends commands in order without waiting for each other, which is what makes a step fast.
// Its methods are called with the mutex held, and so is onEvent. Several devices may share one.
type Connection struct {
	transport Transport
	mutex     *sync.Mutex
	onEvent   func(Message)

	lastID  int64
	pending map[int64]*Call
	// outbox is written by its own goroutine, so that a browser that stops reading blocks nobody.
	outbox []Message
	queued *sync.Cond
	// changed is closed at the next message. It is nil while nobody waits for one.
	changed chan struct{}
	lost    error
	closed  bool
	running sync.WaitGroup
}

// Connect starts to read and write.
func Connect(transport Transport, mutex *sync.Mutex, onEvent func(Message)) *Connection {
	c := &Connection{transport: transport, mutex: mutex, onEvent: onEvent, pending: map[int64]*Call{}, queued: sync.NewCond(mutex)}
	c.running.Go(c.read)
	c.running.Go(c.write)
	return c
}

func (c *Connection) read() {
	for err := error(nil); err == nil; {
		var message Message
		message, err = c.transport.Read()
		c.mutex.Lock()
		switch sent := c.pending[message.ID]; {
		case err != nil:
			c.lost = err
		case sent != nil:
			delete(c.pending, message.ID)
			sent.finish(message)
		case message.Method != "" && !c.closed:
			c.onEvent(message)
		}
		if c.changed != nil {
			close(c.changed)
			c.changed = nil
		}
		c.mutex.Unlock()
	}
}

func (c *Call) finish(answer Message) {
	c.Done, c.result = true, answer.Body
	if answer.Err != nil {
		c.Err = fmt.Errorf("%s: %w", c.method, answer.Err)
	}
	if c.OnDone != nil {
		c.OnDone()
	}
}

func (c *Connection) write() {
	for commands := c.nextCommands(); commands != nil; commands = c.nextCommands() {
		for _, command := range commands {
			if c.transport.Write(command) != nil {
				return // The reader meets the same end, and reports it.
			}
		}
	}
}

// nextCommands waits for some, and returns nil once the connection is closed.
func (c *Connection) nextCommands() []Message {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.outbox == nil && !c.closed {
		c.queued.Wait()
	}
	commands := c.outbox
	c.outbox = nil
	return commands
}

// Send queues a command, for a session of DevTools or for none.
func (c *Connection) Send(session, method string, parameters any) *Call {
	sent := &Call{Session: session, method: method}
	body, err := json.Marshal(parameters)
	if err != nil {
		sent.finish(Message{Err: err})
		return sent
	}
	c.lastID++
	c.pending[c.lastID] = sent
	c.outbox = append(c.outbox, Message{ID: c.lastID, Session: session, Method: method, Body: body})
	c.queued.Signal()
	return sent
}

// Abandon fails the commands of a session that has ended.
func (c *Connection) Abandon(session string, reason error) {
	for id, sent := range c.pending {
		if sent.Session == session {
			delete(c.pending, id)
			sent.finish(Message{Err: reason})
		}
	}
}

// Until waits for a condition on the state, and reports whether it came to hold in time.
func (c *Connection) Until(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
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
		if c.changed == nil {
			c.changed = make(chan struct{})
		}
		changed := c.changed
		c.mutex.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		case <-expired:
			late = true
		}
		c.mutex.Lock()
	}
}

// Wait is Until for a caller that goes on whether or not the condition came to hold.
func (c *Connection) Wait(ctx context.Context, limit time.Duration, holds func() bool) error {
	_, err := c.Until(ctx, limit, holds)
	return err
}

// Await waits for a command that no page can hold up, and decodes its result.
func (c *Connection) Await(ctx context.Context, sent *Call, result any) error {
	answered, err := c.Until(ctx, BrowserPatience, func() bool { return sent.Done })
	switch {
	case err != nil:
		return err
	case !answered:
		return c.transport.Silence(sent.method)
	}
	return sent.Decode(result)
}

// Close lets the mutex go until the reader and the writer have ended.
func (c *Connection) Close() {
	c.closed, c.outbox = true, nil
	c.queued.Signal()
	c.mutex.Unlock()
	defer c.mutex.Lock()
	c.transport.Close()
	c.running.Wait()
}
