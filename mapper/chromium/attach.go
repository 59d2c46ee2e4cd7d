package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// ErrKeepsStorage refuses a run that could start clean only by deleting the user's data, and would otherwise act on that data.
var ErrKeepsStorage = errors.New("the attached program can open no context of its own, so a clean start would delete the app's cookies and storage there; " +
	"start it with a scratch profile, and allow that with --clear-storage")

// dial connects to a browser that is already running.
func dial(ctx context.Context, address string) (chromedp.Transport, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	socket := target.String()
	if strings.HasPrefix(target.Scheme, "http") {
		socket, err = socketOf(ctx, target)
	}
	var connection *remote.Conn
	if err == nil {
		connection, err = remote.DialContext(ctx, socket)
	}
	if err != nil {
		if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
			err = wrapped.Err
		}
		return nil, fmt.Errorf("cannot attach to %s (start the browser or the Electron app with --remote-debugging-port): %w", target.Host, err)
	}
	return connection, nil
}

func socketOf(ctx context.Context, target *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(response.Body).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", errors.New("it does not answer as DevTools does")
	}
	return version.WebSocketDebuggerURL, nil
}
