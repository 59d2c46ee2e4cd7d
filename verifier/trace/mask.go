package trace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

const hidden = "…"

var (
	credentialInURL = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	queryParameter  = regexp.MustCompile(`([?&#])([^=&#?]+)=[^&#]*`)
)

// Masked returns a request without its credentials: cookies, authorization, a URL's user and password, the headers
// that are named, and headers and query parameters whose names suggest one. All other text goes through mask.
func Masked(request mapper.Request, headers []string, mask func(string) string) mapper.Request {
	maskURL := func(address string) string {
		return queryParameter.ReplaceAllStringFunc(credentialInURL.ReplaceAllString(mask(address), "$1"), func(parameter string) string {
			if name, _, _ := strings.Cut(parameter, "="); mapper.IsCredential(name[1:]) {
				return name + "=" + hidden
			}
			return parameter
		})
	}
	maskHeaders := func(own map[string]string) map[string]string {
		masked := make(map[string]string, len(own))
		for name, value := range own {
			masked[name] = maskURL(value)
			if mapper.IsCredential(name) || slices.ContainsFunc(headers, func(named string) bool { return strings.EqualFold(named, name) }) {
				masked[name] = hidden
			}
		}
		return masked
	}
	request.URL, request.Error = maskURL(request.URL), mask(request.Error)
	request.Headers, request.ReplyHeaders = maskHeaders(request.Headers), maskHeaders(request.ReplyHeaders)
	return request
}

// Brief returns a request with no headers but its range, and each of its bodies as one chunk.
func Brief(request mapper.Request) mapper.Request {
	headers := map[string]string{}
	for name, value := range request.Headers {
		if strings.EqualFold(name, "Range") {
			headers["Range"] = value
		}
	}
	for _, body := range []*[]mapper.Chunk{&request.Sent, &request.Received} {
		if chunks := *body; len(chunks) > 1 {
			*body = []mapper.Chunk{{At: chunks[len(chunks)-1].At, Bytes: mapper.Total(chunks)}}
		}
	}
	request.Headers, request.ReplyHeaders = headers, nil
	return request
}
