package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// BlankPath is answered with BlankPage, from which an origin's storage can be reached while the app is not running.
const (
	BlankPath = "/.guispec-blank"
	BlankPage = `<!doctype html><link rel="icon" href="data:,">`
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

var socketScheme = regexp.MustCompile(`^ws(s?://)`)

// asHTTP gives a WebSocket's address the scheme of its handshake.
func asHTTP(address string) string { return socketScheme.ReplaceAllString(address, "http$1") }

// OriginOf returns an address's scheme and host, without a port that is the default. A WebSocket has the origin of its handshake.
func OriginOf(address string) string {
	parsed, err := url.Parse(asHTTP(address))
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(strings.TrimSuffix(parsed.Host, ":"+defaultPorts[parsed.Scheme]))
}

// Origins are the patterns of the origins that belong to an app.
type Origins []*regexp.Regexp

var originShape = regexp.MustCompile(`^(?:(https?)://)?([a-z0-9*.\[\]:_-]+)/?$`)

// ParseOrigins returns the origin of the app's address, if it has one, and the others. A * in one stands for any part of a host, or any port.
func ParseOrigins(app string, others []string) (Origins, error) {
	origins := Origins{regexp.MustCompile("^" + regexp.QuoteMeta(OriginOf(app)) + "$")}
	for _, origin := range others {
		parts := originShape.FindStringSubmatch(asHTTP(strings.ToLower(origin)))
		if parts == nil {
			return nil, fmt.Errorf("%q is not an origin; write one such as https://example.com or https://*.example.com", origin)
		}
		host, anyPort := strings.CutSuffix(strings.TrimSuffix(parts[2], ":"+defaultPorts[parts[1]]), ":*")
		pattern := "^" + cmp.Or(parts[1], "https?") + "://" + strings.ReplaceAll(regexp.QuoteMeta(host), `\*`, `[^/:]*`)
		if anyPort {
			pattern += `(?::[0-9]+)?`
		}
		origins = append(origins, regexp.MustCompile(pattern+"$"))
	}
	return origins, nil
}

// Hold reports whether the address is at one of the origins.
func (o Origins) Hold(address string) bool {
	origin := OriginOf(address)
	return slices.ContainsFunc(o, func(pattern *regexp.Regexp) bool { return pattern.MatchString(origin) })
}

// BlockedFetch is the warning for a rejection that guispec itself brought about.
const BlockedFetch = "the app left a failed fetch unhandled, after a request outside the allowed origins was blocked"

// Blocked returns the warning for a request that was stopped.
func Blocked(address string) string {
	return fmt.Sprintf("blocked %s, which is not among the allowed origins", OriginOf(address))
}

// Resolve returns where `visit` goes, or an obstacle.
func Resolve(app, reference string) (string, error) {
	base, err := url.Parse(app)
	if err != nil {
		return "", err
	}
	address, err := base.Parse(reference)
	if err != nil || address.Scheme != base.Scheme && defaultPorts[address.Scheme] == "" && reference != "about:blank" {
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
	if err != nil || defaultPorts[app.Scheme] == "" {
		return nil //nolint:nilerr // There is no server that this machine could ask.
	}
	dialer := net.Dialer{Timeout: time.Second}
	probe, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(app.Hostname(), cmp.Or(app.Port(), defaultPorts[app.Scheme])))
	if err == nil {
		return probe.Close()
	}
	// Any other failure may only mean that the browser goes through a proxy.
	if strings.Contains(err.Error(), "refused") {
		return fmt.Errorf("the app's server has gone: nothing listens at %s", app.Host)
	}
	return nil
}
