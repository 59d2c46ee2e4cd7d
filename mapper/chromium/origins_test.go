package chromium

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/serviceworker"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// witness is a server that remembers the path and the X-Team header of each request.
type witness struct {
	url   string
	mutex sync.Mutex
	asked []string
}

func newWitness(t *testing.T, handler http.Handler) *witness {
	w := &witness{}
	w.url = serve(t, http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		w.mutex.Lock()
		w.asked = append(w.asked, strings.TrimSpace(request.URL.Path+" "+request.Header.Get("X-Team")))
		w.mutex.Unlock()
		handler.ServeHTTP(response, request)
	}))
	return w
}

func (w *witness) saw() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clone(w.asked)
}

// reach is code that tries each way of reaching an origin which a page and a worker share, and tells the app when all have ended.
func reach(origin, name string) string {
	return fmt.Sprintf(`{ const at = "%s/%s", socket = at.replace("http", "ws");
		const ended = (source) => new Promise((resolve) => (source.onerror = source.onopen = resolve));
		Promise.allSettled([fetch(at + "/fetch"), fetch("/to?address=" + at + "/moved"), ended(new WebSocket(socket + "/socket")),
			new WebSocketStream(socket + "/stream").opened, ended(new EventSource(at + "/events"))]).then(() => fetch("/ended/%[2]s")) }`, origin, name)
}

func TestNothingPassesTheOrigins(t *testing.T) {
	t.Parallel()
	// Chromium delays sockets once most have failed.
	sockets := http.NewServeMux()
	sockets.Handle("/{place}/socket", websocket.Server{Handler: func(*websocket.Conn) {}})
	sockets.Handle("/{place}/stream", websocket.Server{Handler: func(*websocket.Conn) {}})
	routes := runnerRoutes()
	app, allowed, outside := newWitness(t, routes), newWitness(t, sockets), newWitness(t, http.NotFoundHandler())
	routes.Handle("/ruled", pageHandler(`<script type="speculationrules">{"prefetch": [{"urls": ["`+outside.url+`/parsed-rule"]}]}</script>`+runner))
	s := start(t, mapper.Options{App: app.url, Origins: []string{strings.Replace(allowed.url, "http", "ws", 1)}})
	places := map[string]string{"page": `eval(%q)`, "frame": `add("iframe").contentWindow.eval(%q)`}
	for kind, launch := range inWorkers {
		places[kind] = launch
	}
	for kind, launch := range places {
		s.run(fmt.Sprintf(launch, reach(outside.url, kind)+reach(allowed.url, kind+"-allowed")))
		s.lookUntil("the requests of a "+kind, func() bool {
			return slices.Contains(app.saw(), "/ended/"+kind) && slices.Contains(app.saw(), "/ended/"+kind+"-allowed")
		})
		for _, way := range []string{"fetch", "moved", "socket", "stream", "events"} {
			if !slices.Contains(allowed.saw(), "/"+kind+"-allowed/"+way) {
				t.Errorf("%s of a %s did not reach an allowed origin", way, kind)
			}
		}
	}
	for _, code := range []string{
		`new WebSocket("%s/socket")`, `navigator.sendBeacon("%s/beacon")`, `add("link", {rel: "prefetch", href: "%s/prefetch"})`,
		`open("%s/popup", "", "noopener")`, `add("a", {href: "#", ping: "%s/ping"}).click()`,
		`{ const transport = new WebTransport("%s".replace("http", "https")); transport.ready.catch(() => {}); transport.closed.catch(() => {}) }`,
	} {
		s.run(fmt.Sprintf(code, outside.url))
		s.lookUntil("a warning of "+code, func() bool { return strings.Contains(fmt.Sprint(s.Warnings), strings.TrimPrefix(outside.url, "http")) })
	}
	for _, rule := range []string{"prefetch", "prerender"} {
		s.run(fmt.Sprintf(`add("script", {type: "speculationrules", text: JSON.stringify({%s: [{urls: ["%s/%[1]s-rule"]}]})})`, rule, outside.url))
	}
	s.run(`location = "/ruled"`)
	s.run(`fetch("/broken/pause")`)
	if saw := outside.saw(); saw != nil {
		t.Errorf("the outside saw %q", saw)
	}
}

func TestHeadersStayBehindAtARedirect(t *testing.T) {
	t.Parallel()
	app, outside := newWitness(t, runnerRoutes()), newWitness(t, http.NotFoundHandler())
	s := start(t, mapper.Options{App: app.url, Headers: http.Header{"X-Team": {"qa"}}})
	const moved = `fetch("/to?address=%s/%s", {mode: "no-cors"}).then(() => fetch("/ended/%[2]s"))`
	for kind, launch := range inWorkers {
		s.run(fmt.Sprintf(launch, fmt.Sprintf(moved, outside.url, kind)))
		s.lookUntil("the header from a "+kind, func() bool { return slices.Contains(app.saw(), "/ended/"+kind+" qa") })
	}
	s.run(fmt.Sprintf(moved, outside.url, "fetch"))
	s.run(`location = "/to?address=` + outside.url + `/page"`)
	if saw := outside.saw(); !slices.Contains(saw, "/fetch") || !slices.Contains(saw, "/page") || strings.Contains(fmt.Sprint(saw), "qa") {
		t.Errorf("the outside saw %q", saw)
	}
}

func TestOnlyABlockedFetchExcusesARejection(t *testing.T) {
	t.Parallel()
	outside := serve(t, http.NotFoundHandler())
	routes := runnerRoutes()
	routes.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	s := start(t, mapper.Options{App: serve(t, routes), Origins: []string{"https://example.com"}})
	s.run(`add("img", {src: "` + outside + `", onerror: () => fetch("/cut")})`)
	s.lookUntil("the app's own rejection", func() bool { return slices.Contains(s.crashed(), "TypeError: Failed to fetch") })
	s.run(`fetch("` + outside + `")`)
	s.lookUntil("the warning", func() bool { return slices.Contains(s.Warnings, browser.BlockedFetch) })
	if s.Crashes != nil {
		t.Errorf("a blocked fetch gave %q", s.crashed())
	}
}

func TestARestartedServiceWorkerRunsAndIsGuarded(t *testing.T) {
	t.Parallel()
	app, outside := newWitness(t, runnerRoutes()), newWitness(t, http.NotFoundHandler())
	s := start(t, mapper.Options{App: app.url, Origins: []string{"https://example.com"}})
	s.run(fmt.Sprintf(inWorkers["service"], "onmessage = () => {};"+reach(outside.url, "service")))
	starts := func() int { return strings.Count(fmt.Sprint(app.saw()), "/ended/service") }
	s.lookUntil("the first start", func() bool { return starts() == 1 })
	s.run(`navigator.serviceWorker.ready.then(({ active }) => (window.active = active, document.title = "ready"))`)
	s.lookUntil("the worker's activation", func() bool { return s.Tree.Title == "ready" })
	unlock := s.Lock()
	send(tabOf(s.Page()).endpoint, serviceworker.Enable, cdp.Empty{})
	_, err := ask(t.Context(), tabOf(s.Page()).endpoint, serviceworker.StopAllWorkers, cdp.Empty{})
	unlock()
	if err != nil {
		t.Fatal(err)
	}
	s.run(`active.postMessage(1)`)
	s.lookUntil("the second start", func() bool { return starts() == 2 })
	if outside.saw() != nil {
		t.Errorf("the outside saw %q", outside.saw())
	}
}
