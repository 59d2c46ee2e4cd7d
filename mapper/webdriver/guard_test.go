//go:build devices

package webdriver

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/guispec/guispec/mapper"
)

// listen runs a server, and returns its URL and a function that lists the paths that it was asked for.
func listen(t *testing.T) (string, func() string) {
	var asked sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		asked.Store(request.URL.Path[1:], true)
		if connection, err := websocket.Accept(response, request, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			_ = connection.Close(websocket.StatusNormalClosure, "")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		var paths []string
		for path := range asked.Range {
			paths = append(paths, path.(string))
		}
		slices.Sort(paths)
		return strings.Join(paths, " ")
	}
}

func TestDevicesOriginsHoldForSocketsAndWorkers(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]mapper.Options{"firefox": firefox(), "chromedriver": chromedriver(t)} {
		t.Run(name, func(t *testing.T) {
			allowed, askedOfAllowed := listen(t)
			other, askedOfOther := listen(t)
			options.App, options.Origins = servePages(t).URL+"/reaching?at="+allowed+"&at="+other, []string{allowed}
			options.Headers = http.Header{"X-Token": {"t"}}
			u := open(t, options)
			u.start()
			warnings := u.Warnings
			warnings = append(warnings, u.awaitOutput("done")...)
			u.want("what the other origin got", askedOfOther(), "")
			u.want("what the allowed origin got", askedOfAllowed(), "blob-fetch blob-socket frame-fetch frame-socket page-fetch page-socket "+
				"service-fetch service-socket shared-fetch shared-socket worker-fetch worker-socket")
			u.want("the warning", strings.Join(slices.Compact(warnings), "; "), "blocked "+other+", which is not among the allowed origins")
		})
	}
}
