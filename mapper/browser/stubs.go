package browser

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// stubFor returns the number of the stub that answers a request, or -1.
func (s *State) stubFor(method, address string) int {
	return slices.IndexFunc(s.Options.Stubs, func(stub mapper.Stub) bool { return stub.Pattern.Matches(s.Options.App, method, address) })
}

// answerStubs also grants what a browser asks before it lets a page talk to another site.
func (s *State) answerStubs(request *Request) Verdict {
	announced := request.header("Access-Control-Request-Method")
	isPreflight := request.Method == http.MethodOptions && announced != ""
	method := request.Method
	if isPreflight {
		method = announced
	}
	number := s.stubFor(method, request.URL)
	if number < 0 || request.IsOwn {
		return Verdict{}
	}
	stub := s.Options.Stubs[number]
	headers := map[string]string{}
	for _, header := range request.granted() {
		headers[header.Name] = header.Value
	}
	reply := &Reply{Status: http.StatusNoContent}
	if isPreflight {
		headers["Access-Control-Allow-Methods"], headers["Access-Control-Allow-Headers"] = method, request.header("Access-Control-Request-Headers")
	} else {
		reply.Status, reply.Body = stub.Status, stub.Body
		headers["Access-Control-Expose-Headers"], headers["Content-Type"] = strings.Join(slices.Sorted(maps.Keys(stub.Headers)), ", "), request.wantedType()
		for name, value := range stub.Headers {
			headers[name] = cmp.Or(value, headers[name])
		}
		if !slices.Contains(s.stubbed, number) {
			s.stubbed = append(s.stubbed, number)
		}
	}
	for name, value := range headers {
		if value != "" {
			reply.Headers = append(reply.Headers, Header{name, value})
		}
	}
	return Verdict{Reply: reply}
}

// granted are the headers of any answer in a server's place: the page may read it, and no cache keeps it.
func (r *Request) granted() []Header {
	return []Header{{"Access-Control-Allow-Origin", cmp.Or(r.header("Origin"), "*")}, {"Access-Control-Allow-Credentials", "true"}, {"Cache-Control", "no-store"}}
}

// wantedType is the media type for a stub that names none. A browser refuses a script or a style sheet of another type.
func (r *Request) wantedType() string {
	switch accepted, _, _ := strings.Cut(r.header("Accept"), ","); {
	case accepted == "text/html" || accepted == "text/css":
		return accepted + "; charset=utf-8"
	case r.IsScript:
		return "text/javascript; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}

func (r *Request) header(name string) string {
	for _, header := range r.Headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}
