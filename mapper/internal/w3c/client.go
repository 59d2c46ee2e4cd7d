// Package w3c speaks the W3C WebDriver protocol, to a browser's driver, a Selenium Grid or an Appium server.
package w3c

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

const (
	// commandTime bounds a command whose context has no deadline.
	commandTime = 2 * time.Minute
	// sessionTime outlasts the five minutes for which a Grid queues a request, so that the Grid's own answer arrives.
	sessionTime = 6 * time.Minute
	closeTime   = 20 * time.Second
	mostBytes   = 256 << 20
)

// Server is the address of a WebDriver server. Nothing that it returns holds the address's credentials.
type Server struct {
	address *url.URL
	user    *url.Userinfo
	client  *http.Client
	secrets []string
}

// NewServer checks an address. It sends nothing.
func NewServer(address string) (*Server, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the WebDriver server's URL is not valid; write one such as http://localhost:4444/")
	}
	server := &Server{address: parsed, user: parsed.User, client: &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}}
	parsed.User = nil
	return server, nil
}

// String returns the address without its credentials, which a query may hold too.
func (s *Server) String() string {
	return (&url.URL{Scheme: s.address.Scheme, Host: s.address.Host, Path: s.address.Path}).String()
}

// Authorize adds the address's credentials to the headers of another request to the same server.
func (s *Server) Authorize(header http.Header) {
	if s.user != nil {
		password, _ := s.user.Password()
		(&http.Request{Header: header}).SetBasicAuth(s.user.Username(), password)
	}
}

// Call sends one command, and decodes its value into result unless that is nil.
// An error that the server reports is an *Error, and no answer is an *Unreachable.
func (s *Server) Call(ctx context.Context, method, path string, parameters, result any) error {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, commandTime, fmt.Errorf("%s gave no answer in %s: %w", s, commandTime, mapper.ErrLost))
		defer cancel()
	}
	request, err := s.request(ctx, method, path, parameters)
	if err != nil {
		return err
	}
	response, err := s.client.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, mostBytes))
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		if named, isNamed := errors.AsType[*url.Error](err); isNamed {
			err = named.Err
		}
		return &Unreachable{s.String(), err}
	}
	return s.decode(response, body, result)
}

func (s *Server) request(ctx context.Context, method, path string, parameters any) (*http.Request, error) {
	var body io.Reader
	if parameters == nil && method == http.MethodPost {
		parameters = struct{}{}
	}
	if parameters != nil {
		encoded, err := json.Marshal(parameters)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, s.address.JoinPath(path).String(), body)
	if err != nil {
		return nil, fmt.Errorf("%s %s is not a valid command", method, path)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	s.Authorize(request.Header)
	return request, nil
}

func (s *Server) decode(response *http.Response, body []byte, result any) error {
	var reply struct{ Value json.RawMessage }
	err := json.Unmarshal(body, &reply)
	if err == nil && response.StatusCode == http.StatusOK {
		if result == nil || reply.Value == nil {
			return nil
		}
		if err := json.Unmarshal(reply.Value, result); err != nil {
			return fmt.Errorf("%s gave an answer that WebDriver does not define: %w", s, err)
		}
		return nil
	}
	var reported Error
	if err == nil && json.Unmarshal(reply.Value, &reported) == nil && reported.Code != "" {
		reported.Message = s.Conceal(reported.Message)
		return &reported
	}
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s answers %s: check the user and the key in its URL", s, response.Status)
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &Unreachable{s.String(), errors.New("it answers " + response.Status)}
	}
	return fmt.Errorf("%s is not a WebDriver server: it answers %s with something else than the protocol's JSON", s, response.Status)
}
