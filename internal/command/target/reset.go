package target

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/spec"
)

const resetTime = time.Minute

// Reset carries out one of a spec's reset lines.
func (t *Target) Reset(ctx context.Context, reset spec.Reset) error {
	ctx, cancel := context.WithTimeoutCause(ctx, resetTime, fmt.Errorf("it took more than %s", resetTime))
	defer cancel()
	var err error
	if reset.Command != nil {
		err = runCommand(ctx, reset)
	} else {
		err = t.post(ctx, reset.URL)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func runCommand(ctx context.Context, reset spec.Reset) error {
	command := exec.CommandContext(ctx, reset.Command[0], reset.Command[1:]...)
	command.Dir, command.WaitDelay = reset.Folder, time.Second
	var said child.Tail
	command.Stdout, command.Stderr = &said, &said
	group, err := child.Start(command)
	if err == nil {
		defer group.Release()
		err = command.Wait()
	}
	// A command may start a server that keeps its output open.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if lines := said.LastLines(); lines != "" {
		return fmt.Errorf("%s: %w: %s", reset.Command[0], err, lines)
	}
	return fmt.Errorf("%s: %w", reset.Command[0], err)
}

func (t *Target) post(ctx context.Context, reference string) error {
	app, err := url.Parse(t.browser.App)
	if err != nil {
		return err
	}
	address, err := app.Parse(reference)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), nil)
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
	}
	// A redirect counts as the answer, so that the headers go nowhere else.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: t.browser.Insecure}}
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("POST %s answers %s", address.Redacted(), response.Status)
	}
	return nil
}
