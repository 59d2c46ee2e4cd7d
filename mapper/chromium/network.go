package chromium

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// originOf returns an address's scheme and host, without a port that is the default.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(strings.TrimSuffix(parsed.Host, ":"+defaultPorts[parsed.Scheme]))
}

var originShape = regexp.MustCompile(`^(?:(https?)://)?([a-z0-9*.\[\]:_-]+)/?$`)

func originPattern(origin string) (*regexp.Regexp, error) {
	parts := originShape.FindStringSubmatch(strings.ToLower(origin))
	if parts == nil {
		return nil, fmt.Errorf("%q is not an origin; write one such as https://example.com or https://*.example.com", origin)
	}
	host, anyPort := strings.CutSuffix(strings.TrimSuffix(parts[2], ":"+defaultPorts[parts[1]]), ":*")
	pattern := "^" + cmp.Or(parts[1], "https?") + "://" + strings.ReplaceAll(regexp.QuoteMeta(host), `\*`, `[^/:]*`)
	if anyPort {
		pattern += `(?::[0-9]+)?`
	}
	return regexp.Compile(pattern + "$")
}

func (d *Device) isAppOrigin(address string) bool {
	origin := originOf(address)
	return slices.ContainsFunc(d.origins, func(pattern *regexp.Regexp) bool { return pattern.MatchString(origin) })
}

// intercepts reports whether requests must pass through requestPaused, which slows each a little.
func (d *Device) intercepts() bool { return len(d.options.Origins) > 0 || len(d.options.Headers) > 0 }

func (d *Device) requestPaused(owner *tab, session string, e *event) {
	address, inside := e.Request.URL, d.isAppOrigin(e.Request.URL)
	answer := fields{"requestId": e.RequestID}
	switch {
	case strings.HasSuffix(address, blankPath):
		owner.blanked = true
		answer["responseCode"], answer["body"] = 200, base64.StdEncoding.EncodeToString([]byte(`<!doctype html><link rel="icon" href="data:,">`))
		d.connection.send(session, "Fetch.fulfillRequest", answer)
	case !inside && len(d.options.Origins) > 0 && strings.HasPrefix(address, "http"):
		// An aborted navigation leaves the page as it was.
		answer["errorReason"] = "Aborted"
		d.connection.send(session, "Fetch.failRequest", answer)
		d.blocked = true
		d.warn(fmt.Sprintf("blocked %s, which is not among the allowed origins", originOf(address)))
	default:
		if inside && len(d.options.Headers) > 0 {
			answer["headers"] = d.headersWith(e.Request.Headers)
		}
		d.connection.send(session, "Fetch.continueRequest", answer)
	}
}

func (d *Device) headersWith(own map[string]string) []fields {
	var headers []fields
	for name, value := range own {
		if len(d.options.Headers.Values(name)) == 0 {
			headers = append(headers, fields{"name": name, "value": value})
		}
	}
	for name, values := range d.options.Headers {
		headers = append(headers, fields{"name": name, "value": strings.Join(values, ", ")})
	}
	return headers
}

func (d *Device) warn(warning string) {
	if !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// requestStarted follows scripts and style sheets. The page's own clock follows fetch and
// XMLHttpRequest, since only it can tell those of an event from those of a poll.
func (d *Device) requestStarted(owner *tab, _ string, e *event) {
	// A beacon outlives its page, and its answer may set a cookie.
	d.unclean = d.unclean || e.Type == "Ping"
	// A worker's script has no loader, and ends in the worker's own session.
	if (e.Type == "Script" || e.Type == "Stylesheet") && e.LoaderID != "" {
		owner.scripts[e.RequestID] = true
	}
}

func (d *Device) requestFailed(owner *tab, _ string, e *event) {
	delete(owner.scripts, e.RequestID)
	d.suspect = d.suspect || slices.ContainsFunc([]string{"CONNECTION", "EMPTY_RESPONSE", "UNREACHABLE"}, func(word string) bool {
		return strings.Contains(e.ErrorText, word)
	})
}

// checkServer tells a server that has gone, which ends the run, from a request that failed, which is the app's affair.
func (d *Device) checkServer(ctx context.Context) error {
	if !d.suspect {
		return nil
	}
	d.suspect = false
	app, err := url.Parse(d.options.URL)
	if err != nil || defaultPorts[app.Scheme] == "" || d.options.Attach != "" {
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
