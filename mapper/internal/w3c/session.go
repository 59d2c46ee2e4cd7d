package w3c

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"time"

	"github.com/guispec/guispec/mapper"
)

// Capabilities is what a new session asks for.
type Capabilities struct {
	AlwaysMatch map[string]any   `json:"alwaysMatch"`
	FirstMatch  []map[string]any `json:"firstMatch,omitempty"`
}

// Session is one session of a server.
type Session struct {
	ID string `json:"sessionId"`
	// Capabilities are those that the server granted.
	Capabilities map[string]any `json:"capabilities"`

	server *Server
}

// Open starts a session. One that the server is about to grant when ctx ends is awaited and closed, since it would hold its slot.
// Capabilities that are refused give an InvalidArgument, also through a Grid.
func (s *Server) Open(ctx context.Context, capabilities Capabilities) (*Session, error) {
	waiting, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), sessionTime, fmt.Errorf("%s gave no session in %s", s, sessionTime))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(closeTime, cancel) })()
	session := &Session{server: s}
	err := s.Call(waiting, http.MethodPost, "session", map[string]any{"capabilities": capabilities}, session)
	if err == nil && session.ID == "" {
		err = fmt.Errorf("%s gave a session with no id: it does not speak W3C WebDriver", s)
	}
	if ctx.Err() != nil {
		if err == nil {
			return nil, errors.Join(context.Cause(ctx), session.Close())
		}
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, refusal(err)
	}
	return session, nil
}

// Call sends a command whose path follows the session's own. If the session or its server is gone, the error is also a mapper.ErrLost.
func (s *Session) Call(ctx context.Context, method, path string, parameters, result any) error {
	err := s.server.Call(ctx, method, "session/"+url.PathEscape(s.ID)+"/"+path, parameters, result)
	if _, unreachable := errors.AsType[*Unreachable](err); unreachable || errors.Is(err, InvalidSessionID) {
		return fmt.Errorf("%w: %w", mapper.ErrLost, err)
	}
	return err
}

// Get is Call for a command with no parameters.
func (s *Session) Get(ctx context.Context, path string, result any) error {
	return s.Call(ctx, http.MethodGet, path, nil, result)
}

// Post is Call for a command with parameters, which may be nil.
func (s *Session) Post(ctx context.Context, path string, parameters, result any) error {
	return s.Call(ctx, http.MethodPost, path, parameters, result)
}

// Execute runs the body of a function, or on Appium a command such as "mobile: clearApp".
func (s *Session) Execute(ctx context.Context, script string, result any, arguments ...any) error {
	return s.Post(ctx, "execute/sync", map[string]any{"script": script, "args": append([]any{}, arguments...)}, result)
}

// Screenshot pictures the window or the screen.
func (s *Session) Screenshot(ctx context.Context) (image.Image, error) {
	var encoded []byte
	if err := s.Get(ctx, "screenshot", &encoded); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(encoded))
}

// Close ends the session, whatever has become of the run. One that is gone already is no error.
func (s *Session) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	defer s.server.client.CloseIdleConnections()
	err := s.server.Call(ctx, http.MethodDelete, "session/"+url.PathEscape(s.ID), nil, nil)
	if _, unreachable := errors.AsType[*Unreachable](err); err == nil || unreachable || errors.Is(err, InvalidSessionID) {
		return nil
	}
	return fmt.Errorf("the session at %s could not be closed: %w", s.server, err)
}
