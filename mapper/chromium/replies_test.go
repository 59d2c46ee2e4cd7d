package chromium

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
)

// patient leaves a busy machine time for what a step awaits.
var patient = mapper.Look{Timeout: 20 * time.Second}

// scriptHandler serves the request's query as a script.
func scriptHandler(response http.ResponseWriter, request *http.Request) {
	response.Header().Set("Content-Type", "text/javascript")
	_, _ = io.WriteString(response, request.FormValue("code"))
}

// runner is a page whose button runs the code in its field.
const runner = `<link rel="icon" href="/broken/icon.png"><link rel="manifest" href="/broken/manifest"><textarea></textarea>
	<button onclick="(0, eval)(document.querySelector('textarea').value)">Run</button><script>
	const script = (code) => "/script?code=" + encodeURIComponent(code);
	const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
	</script>`

func runnerRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("/{$}", pageHandler(runner))
	routes.HandleFunc("/script", scriptHandler)
	routes.HandleFunc("/to", func(response http.ResponseWriter, request *http.Request) {
		http.Redirect(response, request, request.FormValue("address"), http.StatusFound)
	})
	routes.HandleFunc("/broken/", func(response http.ResponseWriter, _ *http.Request) {
		time.Sleep(30 * time.Millisecond)
		http.Error(response, "broken", http.StatusServiceUnavailable)
	})
	return routes
}

// run gives the runner's page code to run in one step.
func (s *session) run(code string) {
	s.t.Helper()
	s.do("fill", "textbox", code+strings.Repeat(" ", 64))
	var err error
	if s.Observation, err = s.Perform(s.t.Context(), s.input("click", `button "Run"`, ""), patient); err != nil {
		s.t.Fatalf("%s: %v", code, err)
	}
}

// lookUntil observes until something holds that no step waits for.
func (s *session) lookUntil(what string, holds func() bool) {
	s.t.Helper()
	for started := time.Now(); !holds(); s.look(mapper.Look{Timeout: usual.Timeout, Again: true}) {
		if time.Since(started) > patient.Timeout {
			s.t.Errorf("waited in vain for %s", what)
			return
		}
	}
}

func (s *session) crashed() (messages []string) {
	for _, crash := range s.Crashes {
		messages = append(messages, crash.Message)
	}
	return messages
}

func TestServerErrorsFallInTheirStep(t *testing.T) {
	t.Parallel()
	other := serve(t, runnerRoutes())
	s := start(t, mapper.Options{App: serve(t, runnerRoutes())})
	if s.Crashes != nil {
		t.Errorf("the browser's own requests gave %q", s.crashed())
	}
	for _, c := range [][2]string{
		{`fetch("/broken/fetch?token=1", {method: "PUT"})`, "PUT /broken/fetch"},
		{`fetch("/to?address=/broken/moved")`, "GET /broken/moved"},
		{`fetch("` + other + `/broken/unreadable").catch(() => {})`, "GET /broken/unreadable"},
		{`const x = new XMLHttpRequest(); x.open("GET", "/broken/xhr"); x.send()`, "GET /broken/xhr"},
		{`navigator.sendBeacon("/broken/beacon", "a")`, "POST /broken/beacon"},
		{`add("img", {src: "/broken/image"})`, "GET /broken/image"},
		{`add("script", {src: "/broken/script"})`, "GET /broken/script"},
		{`add("link", {rel: "stylesheet", href: "/broken/style"})`, "GET /broken/style"},
		{`add("iframe", {src: "/broken/frame"})`, "GET /broken/frame"},
		{`new EventSource("/broken/events")`, "GET /broken/events"},
		{`new WebSocket("/broken/socket")`, "GET /broken/socket"},
		{`new Worker("/broken/code")`, "GET /broken/code"},
		{`open("/broken/tab")`, "GET /broken/tab"},
		{`location = "/broken/page"`, "GET /broken/page"},
	} {
		s.run(c[0])
		if !slices.Equal(s.crashed(), []string{c[1] + " was answered with 503"}) || s.Crashes[0].Kind != mapper.ServerError {
			t.Errorf("%s gave %q", c[0], s.crashed())
		}
		s.look(usual)
		if s.Crashes != nil {
			t.Errorf("%s gave %q again", c[0], s.crashed())
		}
		if strings.HasPrefix(c[0], "open") {
			s.do("closetab", "", "")
		}
	}
}

// inWorkers holds, for each kind of worker, how a page runs the code that %q stands for in one.
var inWorkers = map[string]string{
	"dedicated": `new Worker(script(%q))`,
	"nested":    `new Worker(script("new Worker(" + JSON.stringify(script(%q)) + ")"))`,
	"shared":    `new SharedWorker(script(%q))`,
	"service":   `navigator.serviceWorker.register(script(%q))`,
}

func TestWorkersFailTheApp(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, runnerRoutes())})
	for kind, launch := range inWorkers {
		s.run(fmt.Sprintf(launch, `fetch("/broken/`+kind+`").then(() => { throw new Error("thrown") })`))
		var seen []string
		s.lookUntil("the failures of a "+kind+" worker", func() bool {
			seen = append(seen, s.crashed()...)
			return slices.Contains(seen, "GET /broken/"+kind+" was answered with 503") && slices.Contains(seen, "Error: thrown")
		})
	}
}

func TestServerErrorsStayInTheirString(t *testing.T) {
	t.Parallel()
	routes, release := runnerRoutes(), make(chan struct{})
	routes.HandleFunc("/late", func(response http.ResponseWriter, _ *http.Request) {
		<-release
		response.WriteHeader(http.StatusInternalServerError)
	})
	s := start(t, mapper.Options{App: serve(t, routes)})
	s.run(`onpagehide = () => { fetch("/late", {keepalive: true}); fetch("/broken/leaving", {keepalive: true}) }`)
	s.restart()
	seen := s.crashed()
	close(release)
	s.run(`fetch("/broken/own")`)
	if !slices.Equal(append(seen, s.crashed()...), []string{"GET /broken/own was answered with 503"}) {
		t.Errorf("the next string has %q and %q", seen, s.crashed())
	}
}

func TestNoStepWaitsForAReplyThatCannotBeTold(t *testing.T) {
	t.Parallel()
	routes := runnerRoutes()
	routes.HandleFunc("/silent/", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	s := start(t, mapper.Options{App: serve(t, routes)})
	for _, code := range []string{
		`add("img", {src: "/silent/image"}); setTimeout(() => location.reload())`,
		`navigator.sendBeacon("/broken/leaving"); location.reload()`,
		`onpagehide = () => navigator.sendBeacon("/broken/hiding"); location.reload()`,
		`{ const frame = add("iframe"); frame.contentWindow.navigator.sendBeacon(origin + "/broken/framed"); frame.remove() }`,
		`{ const worker = new Worker(script("onmessage = () => { fetch('/silent/worker'); postMessage(1) }")); worker.onmessage = () => worker.terminate(); worker.postMessage(1) }`,
		`new Worker(script("1")).terminate()`,
		`new SharedWorker(script("2"))`,
		`new Audio("/broken/sound"); new Worker(script("3")); alert("Hi")`,
	} {
		s.run(code)
		// Chromium tells nothing of a beacon that is answered after its page has gone, so that one's error may be missing.
		if strings.HasSuffix(code, "; location.reload()") && len(s.Crashes) > 1 {
			t.Errorf("%s gave %q", code, s.crashed())
		}
		if len(s.unanswering) > 0 {
			t.Errorf("%s waited in vain for %v", code, s.unanswering)
			clear(s.unanswering)
		}
	}
}
