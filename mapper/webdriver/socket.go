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
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// socket is the browser.Transport of BiDi.
type socket struct {
	connection *websocket.Conn
	server     *w3c.Server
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
	return &socket{connection, server}, nil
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

// Read takes what is not JSON for a message that says nothing.
func (s *socket) Read() (browser.Message, error) {
	_, text, err := s.connection.Read(context.Background())
	if err != nil {
		return browser.Message{}, fmt.Errorf("%w: %s closed the connection", mapper.ErrLost, s.server)
	}
	var read struct {
		ID              int64
		Method, Message string
		Params, Result  json.RawMessage
		Error           w3c.Code
	}
	_ = json.Unmarshal(text, &read)
	message := browser.Message{ID: read.ID, Method: read.Method, Body: read.Result}
	if read.Method != "" {
		message.Body = read.Params
	}
	if read.Error != "" {
		message.Err = &w3c.Error{Code: read.Error, Message: s.server.Conceal(read.Message)}
	}
	return message, nil
}

// Write ends the connection if it fails.
func (s *socket) Write(command browser.Message) error {
	encoded, _ := json.Marshal(fields{"id": command.ID, "method": command.Method, "params": json.RawMessage(command.Body)}) // The body is JSON already.
	ctx, cancel := context.WithTimeout(context.Background(), browser.BrowserPatience)
	defer cancel()
	err := s.connection.Write(ctx, websocket.MessageText, encoded)
	if err != nil {
		s.Close()
	}
	return err
}

func (s *socket) Close() { _ = s.connection.CloseNow() } // It may have ended already.

func (s *socket) Silence(string) error { return silence(s.server) }

func silence(server *w3c.Server) error {
	return fmt.Errorf("%w: the browser at %s does not answer", mapper.ErrLost, server)
}
