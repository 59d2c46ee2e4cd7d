package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// socket is a BiDi connection. Answers and events are handled only inside until, on the device's own goroutine.
type socket struct {
	connection *websocket.Conn
	server     *w3c.Server
	onEvent    func(method string, parameters []byte)
	// messages is closed when the connection ends.
	messages chan []byte
	stop     context.CancelFunc
	lastID   int
	pending  map[int]*command
}

// command is one that was sent.
type command struct {
	done   bool
	result json.RawMessage
	err    error
	// onError, if not nil, is called when it fails.
	onError func()
}

// decode returns the command's error, or reads its result into a value that may be nil.
func (c *command) decode(result any) error {
	if c.err != nil || result == nil {
		return c.err
	}
	return json.Unmarshal(c.result, result)
}

// dialSocket connects to a session's webSocketUrl. A Grid behind a proxy or in a container may
// name an address that only it can reach, so the same path is tried at the server's own.
func dialSocket(ctx context.Context, server *w3c.Server, address string) (*socket, error) {
	named, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("its address is not a URL")
	}
	own, _ := url.Parse(server.String()) // The server has parsed it before.
	connection, err := dialAt(ctx, server, named, named.Hostname() == own.Hostname())
	if err != nil && named.Host != own.Host {
		moved := *named
		moved.Scheme, moved.Host = strings.Replace(own.Scheme, "http", "ws", 1), own.Host
		if second, failure := dialAt(ctx, server, &moved, true); failure == nil {
			connection, err = second, nil
		}
	}
	if err != nil {
		if wrapped, hasAddress := errors.AsType[*url.Error](err); hasAddress {
			err = wrapped.Err
		}
		return nil, fmt.Errorf("%s: %s", named.Host, server.Conceal(err.Error()))
	}
	connection.SetReadLimit(256 << 20)
	reading, stop := context.WithCancel(context.Background())
	s := &socket{connection: connection, server: server, messages: make(chan []byte, 4096), stop: stop, pending: map[int]*command{}}
	go s.read(reading)
	return s, nil
}

func dialAt(ctx context.Context, server *w3c.Server, address *url.URL, authorized bool) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	header := http.Header{}
	if authorized {
		server.Authorize(header)
	}
	connection, _, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPHeader: header})
	return connection, err
}

func (s *socket) read(ctx context.Context) {
	defer close(s.messages)
	for {
		_, message, err := s.connection.Read(ctx)
		if err != nil {
			return
		}
		s.messages <- message
	}
}

func (s *socket) close() {
	s.stop()
	_ = s.connection.CloseNow() // It may have ended already.
	for range s.messages {
	}
}

// send sends a command and does not wait. If it cannot, the connection ends, which until reports.
func (s *socket) send(method string, parameters fields) *command {
	s.lastID++
	sent := &command{}
	s.pending[s.lastID] = sent
	encoded, _ := json.Marshal(fields{"id": s.lastID, "method": method, "params": parameters}) // The parameters are plain data.
	ctx, cancel := context.WithTimeout(context.Background(), browserPatience)
	defer cancel()
	if s.connection.Write(ctx, websocket.MessageText, encoded) != nil {
		s.stop()
	}
	return sent
}

func (s *socket) handle(text []byte) {
	var message struct {
		ID             int
		Method         string
		Params, Result json.RawMessage
		Error          w3c.Code
		Message        string
	}
	if json.Unmarshal(text, &message) != nil {
		return
	}
	if sent := s.pending[message.ID]; sent != nil {
		delete(s.pending, message.ID)
		sent.done, sent.result = true, message.Result
		if message.Error != "" {
			sent.err = &w3c.Error{Code: message.Error, Message: s.server.Conceal(message.Message)}
		}
		if sent.err != nil && sent.onError != nil {
			sent.onError()
		}
	} else if message.Method != "" {
		s.onEvent(message.Method, message.Params)
	}
}

// until handles what arrives until the condition holds or the time is up, and reports which.
func (s *socket) until(ctx context.Context, timeout time.Duration, holds func() bool) (bool, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	// What has arrived already is handled first, however little time there is.
	for backlog := len(s.messages); backlog > 0; backlog-- {
		s.handle(<-s.messages)
	}
	for !holds() {
		select {
		case text, open := <-s.messages:
			if !open {
				return false, fmt.Errorf("%w: %s closed the connection", mapper.ErrLost, s.server)
			}
			s.handle(text)
		case <-timer.C:
			return false, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
	return true, nil
}

// await waits for a command that no page can hold up.
func (s *socket) await(ctx context.Context, sent *command, result any) error {
	done, err := s.until(ctx, browserPatience, func() bool { return sent.done })
	if err == nil && !done {
		err = fmt.Errorf("%w: the browser at %s does not answer", mapper.ErrLost, s.server)
	}
	if err != nil {
		return err
	}
	return sent.decode(result)
}

func (s *socket) ask(ctx context.Context, method string, parameters fields, result any) error {
	return s.await(ctx, s.send(method, parameters), result)
}
