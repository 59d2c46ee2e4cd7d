package browser

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

func isWeb(scheme string) bool { return scheme == "http" || scheme == "https" }

// resolve returns where `visit` goes, or an obstacle.
func resolve(app, reference string) (string, error) {
	base, err := url.Parse(app)
	if err != nil {
		return "", err
	}
	address, err := base.Parse(reference)
	if err != nil || address.Scheme != base.Scheme && !isWeb(address.Scheme) && reference != "about:blank" {
		return "", mapper.Obstaclef("%q is not a web address", reference)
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

// checkServer tells an app's server that has gone, which ends the run, from a request that failed, which is the app's affair.
func checkServer(ctx context.Context, address string) error {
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

// IsRefusal reports whether the status of the app's first page shows that it cannot be reached. One that asks for a login can.
func IsRefusal(status int) bool {
	return status >= http.StatusBadRequest && status != http.StatusUnauthorized && status != http.StatusForbidden
}

var certificatePattern = regexp.MustCompile(`(?i)cert|sec_error|pkix`)

// IsAboutCertificate reports whether that is why a browser says it could not load a page.
func IsAboutCertificate(reason string) bool { return certificatePattern.MatchString(reason) }

// Unreachable returns the error for an app that did not load.
func (s *State) Unreachable(reason string) error {
	switch {
	case s.firstBlocked != "":
		reason = s.firstBlocked
	case IsAboutCertificate(reason):
		reason += "; --insecure accepts a self-signed certificate"
	}
	address := Redacted(s.Options.App)
	return fmt.Errorf("cannot reach the app at %s: %s", address, strings.ReplaceAll(reason, s.Options.App, address))
}
