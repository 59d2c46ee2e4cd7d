package webdriver

import (
	"context"
	"encoding/json"
	"fmt"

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
