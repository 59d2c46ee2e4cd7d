package webdriver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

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
	ctx, cancel := context.WithTimeout(ctx, browser.DialPatience)
	defer cancel()
	header := http.Header{}
	if authorized {
		server.Authorize(header)
	}
	connection, _, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPHeader: header})
	return connection, err
}
