package mapper

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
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
