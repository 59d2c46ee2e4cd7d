package ui

import (
	"crypto/subtle"
	"mime"
	"net"
	"net/http"
	"strings"
)

const (
	closedPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	pagePolicy   = closedPolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; require-trusted-types-for 'script'"
	reportPolicy = closedPolicy + "; style-src 'unsafe-inline'; img-src data:"
)

// guard lets only the wizard's own page through, since a spec can run commands. The token is the
// first part of every path. It is in no cookie, which a browser would send to every other port too.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": pagePolicy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			response.Header().Set(name, value)
		}
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
		kind, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
		switch {
		case !s.isOwnHost(request.Host):
			http.Error(response, "guispec ui answers only at 127.0.0.1 and localhost, on its own port.", http.StatusForbidden)
		case isForeign(request):
			http.Error(response, "guispec ui answers only its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(response, "The token is missing or wrong. Open the whole address that guispec ui printed; each start has a new one.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(response, request, "/"+s.token+"/", http.StatusFound)
		case request.Method == http.MethodPost && kind != "application/json":
			http.Error(response, "A call must be application/json.", http.StatusUnsupportedMediaType)
		default:
			next.ServeHTTP(response, request)
		}
	})
}

// isOwnHost refuses another site's name that was made to resolve to loopback.
func (s *Server) isOwnHost(host string) bool {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	if port == "80" && !strings.Contains(host, ":") {
		host += ":80"
	}
	return host == "127.0.0.1:"+port || host == "localhost:"+port
}

// isForeign reports whether a page of another origin made the request. Such a page may only link to the wizard.
func isForeign(request *http.Request) bool {
	if origins := request.Header.Values("Origin"); len(origins) > 1 || len(origins) == 1 && origins[0] != "http://"+request.Host {
		return true
	}
	site := request.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "same-origin" && (request.Method != http.MethodGet || request.Header.Get("Sec-Fetch-Dest") != "document")
}
