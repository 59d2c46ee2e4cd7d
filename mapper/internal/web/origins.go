package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// BlankPath is answered with BlankPage, from which an origin's storage can be reached while the app is not running.
const (
	BlankPath = "/.guispec-blank"
	BlankPage = `<!doctype html><link rel="icon" href="data:,">`
)

func isWeb(scheme string) bool { return scheme == "http" || scheme == "https" }

// BlockedFetch is the warning for a rejection that guispec itself brought about.
const BlockedFetch = "the app left a failed fetch unhandled, after a request outside the allowed origins was blocked"

// Blocked returns the warning for a request that was stopped.
func Blocked(address string) string {
	return fmt.Sprintf("blocked %s, which is not among the allowed origins", mapper.OriginOf(address))
}

// Resolve returns where `visit` goes, or an obstacle.
func Resolve(app, reference string) (string, error) {
	base, err := url.Parse(app)
	if err != nil {
		return "", err
	}
	address, err := base.Parse(reference)
	if err != nil || address.Scheme != base.Scheme && !isWeb(address.Scheme) && reference != "about:blank" {
		return "", Obstacle("%q is not a web address", reference)
	}
	return address.String(), nil
}

// Redacted returns an address without its password.
func Redacted(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Redacted()
	}
	return address
}

// CheckServer tells an app's server that has gone, which ends the run, from a request that failed, which is the app's affair.
func CheckServer(ctx context.Context, address string) error {
	app, err := url.Parse(address)
	if err != nil || !isWeb(app.Scheme) {
		return nil //nolint:nilerr // There is no server that this machine could ask.
	}
	dialer := net.Dialer{Timeout: time.Second}
	probe, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(app.Hostname(), cmp.Or(app.Port(), app.Scheme)))
	if err == nil {
		return probe.Close()
	}
	// Any other failure may only mean that the browser goes through a proxy.
	if strings.Contains(err.Error(), "refused") {
		return fmt.Errorf("the app's server has gone: nothing listens at %s", app.Host)
	}
	return nil
}
