package mapper

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Stub is the answer to the requests that match a pattern.
type Stub struct {
	Pattern RequestPattern
	Status  int
	Headers map[string]string
	Body    []byte
}

// RequestPattern selects requests by their method and address.
type RequestPattern struct {
	// Method is empty for any.
	Method string
	// origin is nil for the app's own, and query for any.
	origin      Origins
	path, query *regexp.Regexp
}

var requestShape = regexp.MustCompile(`^(?:([A-Za-z]+)\s+)?((?i:https?://)?[^/?\s]*)(/[^?\s]*)?(?:\?(\S*))?$`)

// ParseRequestPattern reads "METHOD ORIGIN/PATH?QUERY", in which * stands for any text. It needs an origin or a path.
func ParseRequestPattern(text string) (RequestPattern, error) {
	wrong := fmt.Errorf(`%q is not a pattern of requests; write one such as "/api/rates", "POST https://pay.example/*" or "*.analytics.example"`, text)
	parts := requestShape.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[2]+parts[3] == "" {
		return RequestPattern{}, wrong
	}
	method, origin, path, query := parts[1], parts[2], parts[3], parts[4]
	pattern := RequestPattern{Method: strings.ToUpper(method), path: glob(path)}
	if path == "" {
		pattern.path = glob("*")
	}
	if query != "" {
		pattern.query = glob(query)
	}
	if strings.Trim(origin, "*") == "" && origin != "" {
		// As in "**/api/rates", where the stars also stand for the start of the path.
		origin, pattern.path = "*:*", glob("*"+path)
	}
	if origin != "" {
		origins, err := ParseOrigins("", []string{origin})
		if err != nil || !strings.ContainsAny(origin, ".:*") && origin != "localhost" {
			return RequestPattern{}, wrong
		}
		pattern.origin = origins[1:]
	}
	return pattern, nil
}

func glob(text string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(unescaped(text)), `\*`, ".*") + "$")
}

// Covers reports whether an address matches, for an app at another.
func (p RequestPattern) Covers(app, address string) bool {
	if p.origin == nil && OriginOf(address) != OriginOf(app) || p.origin != nil && !p.origin.Hold(address) {
		return false
	}
	_, rest, _ := strings.Cut(address, "://")
	rest, _, _ = strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest[strings.IndexAny(rest+"/", "/?"):], "?")
	return p.path.MatchString(unescaped(path)) && (p.query == nil || p.query.MatchString(unescaped(query)))
}

// Matches is Covers for a request with a method.
func (p RequestPattern) Matches(app, method, address string) bool {
	return (p.Method == "" || p.Method == method) && p.Covers(app, address)
}

// unescaped lets a pattern be typed with the characters that a browser escapes.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
