package target

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/spec"
)

const resetTime = time.Minute

// Reset carries out one of a spec's reset lines that has a URL or a command.
func (t *Target) Reset(ctx context.Context, reset spec.Reset) error {
	if t.Backend != nil {
		reset = reset.Rewritten(t.Backend.Fill)
	}
	if reset.Command != nil {
		return backend.Reset(ctx, reset.Command, reset.Folder, resetTime)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, resetTime, fmt.Errorf("it took more than %s", resetTime))
	defer cancel()
	err := t.request(ctx, reset)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (t *Target) request(ctx context.Context, reset spec.Reset) error {
	reset.Method = cmp.Or(reset.Method, http.MethodPost)
	app, err := url.Parse(t.browser.App)
	if err != nil {
		return err
	}
	address, err := app.Parse(reset.URL)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, reset.Method, address.String(), bytes.NewReader(reset.Body))
	if err != nil {
		return err
	}
	if address.Host == app.Host {
		for name, values := range t.browser.Headers {
			request.Header[name] = values
		}
		for _, cookie := range t.browser.Cookies {
			request.AddCookie(cookie)
		}
		if err := addSavedCookies(request, t.browser.StorageState); err != nil {
			return err
		}
	}
	for name, value := range reset.Headers {
		request.Header.Set(name, value)
	}
	response, err := t.browser.Send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s answers %s", reset.Method, address.Redacted(), response.Status)
	}
	if isTurnedAway(response) {
		return fmt.Errorf("%s %s was not carried out: it answers %s, to %s. Give that address if it has moved, or the header or cookie that signs it in",
			reset.Method, address.Redacted(), response.Status, response.Header.Get("Location"))
	}
	return nil
}

// isTurnedAway tells a redirect that asks for the request again, elsewhere or after a sign-in, from one that leads on from it.
func isTurnedAway(response *http.Response) bool {
	next, err := response.Location()
	if err != nil {
		return false
	}
	switch response.StatusCode {
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	own := response.Request.URL.Path
	return len(own) > 1 && slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(next.Query()))...), func(value string) bool {
		back, err := url.Parse(value)
		return err == nil && back.Path == own
	})
}
