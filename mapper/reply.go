package mapper

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// identifierPattern matches the parts of a path that name one record among many.
var identifierPattern = regexp.MustCompile(`[^/]*[0-9][^/]*`)

var percentPattern = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)

// ReplyCrash returns the ServerError that a reply stands for, or nil if its status is none.
// The message leaves out the query, which may hold a token.
func ReplyCrash(method, address string, status int) *Crash {
	if status < http.StatusInternalServerError || status > 599 {
		return nil
	}
	// A WebSocket's handshake is a request to the site like any other.
	if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
		address = "http" + rest
	}
	// A browser sends a % that escapes nothing as it is, and url.Parse refuses that.
	address = percentPattern.ReplaceAllStringFunc(address, func(found string) string {
		if found == "%" {
			return "%25"
		}
		return found
	})
	path := "/"
	if asked, err := url.Parse(address); err == nil {
		path += strings.TrimPrefix(asked.Path, "/")
	}
	return &Crash{
		Kind: ServerError, Address: address,
		Message:     fmt.Sprintf("%s %s was answered with %d", method, path, status),
		Fingerprint: fmt.Sprintf("%s %d %s %s", ServerError, status, method, identifierPattern.ReplaceAllString(path, "*")),
	}
}
