package chromium

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/guispec/guispec/mapper"
)

func TestRequestsAreCountedAsTheyWereTransferred(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(make([]byte, 100_000)); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/{$}", pageHandler(`<p>Hello</p><script type="module">
		await (await fetch("moved")).arrayBuffer();
		await (await fetch("missing", {method: "POST", body: new Blob(["12345"])})).text();
		document.title = "done";</script>`))
	routes.Handle("/moved", http.RedirectHandler("/packed", http.StatusFound))
	routes.HandleFunc("/packed", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Encoding", "gzip")
		_, _ = response.Write(packed.Bytes())
	})
	device := open(t, mapper.Options{App: serve(t, routes)}).Device
	if err := device.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("[/moved 302 0 0 false /packed 200 0 %d false /missing 404 5 19 true]", packed.Len())
	var got []string
	for started := time.Now(); fmt.Sprint(got) != want && time.Since(started) < 20*time.Second; {
		if _, err := device.Observe(t.Context(), mapper.Look{Timeout: time.Second, Again: true}); err != nil {
			t.Fatal(err)
		}
		requests, _ := device.Requests()
		got = nil
		for _, request := range requests[1:] {
			_, failed := request.FailedAt()
			got = append(got, fmt.Sprint("/", path.Base(request.URL), " ", request.Status, mapper.Total(request.Sent), mapper.Total(request.Received), failed))
		}
	}
	if fmt.Sprint(got) != want {
		t.Fatalf("got %v, want %s", got, want)
	}
	if requests, _ := device.Requests(); requests[2].DecodedBytes != 100_000 {
		t.Errorf("the packed body has %d bytes once decoded", requests[2].DecodedBytes)
	}
}

func TestARequestThroughAServiceWorkerCountsOnce(t *testing.T) {
	t.Parallel()
	routes := runnerRoutes()
	routes.HandleFunc("/passed", func(response http.ResponseWriter, _ *http.Request) { _, _ = response.Write([]byte("12345")) })
	s := start(t, mapper.Options{App: serve(t, routes)})
	s.run(`navigator.serviceWorker.oncontrollerchange = async () => { for (const name of ["/passed", "/made"]) await (await fetch(name)).text(); document.title = "done" };
		navigator.serviceWorker.register(script("onactivate = () => clients.claim();" +
			"onfetch = (e) => e.respondWith(e.request.url.endsWith('made') ? new Response('abc') : fetch(e.request))"))`)
	const want = "[passed 5 5 false made 0 3 true]"
	var got []string
	s.lookUntil(want, func() bool {
		requests, _ := s.Requests()
		got = nil
		for _, request := range requests {
			if request.Kind == "Fetch" {
				got = append(got, fmt.Sprint(path.Base(request.URL), " ", mapper.Total(request.Received), request.DecodedBytes, request.Cached))
			}
		}
		return s.Tree.Title == "done" && fmt.Sprint(got) == want
	})
	t.Log(got)
}

func TestTheNetworksEventsFindTheirHop(t *testing.T) {
	var seen traffic
	for _, told := range [][2]string{
		{cdproto.EventNetworkRequestWillBeSent, `"request": {"url": "http://a/cached"}`},
		{cdproto.EventNetworkRequestWillBeSentExtraInfo, `"headers": {"Cookie": "second"}`},
		{cdproto.EventNetworkRequestWillBeSent, `"request": {"url": "http://a/moved"}, "redirectResponse": {"status": 301}, "redirectHasExtraInfo": false`},
		{cdproto.EventNetworkRequestWillBeSent, `"request": {"url": "http://a/same"}, "redirectResponse": {"status": 302}, "redirectHasExtraInfo": true`},
		{cdproto.EventNetworkRequestWillBeSentExtraInfo, `"headers": {"Cookie": "third"}`},
		{cdproto.EventNetworkResponseReceived, `"response": {"status": 200}`},
		{cdproto.EventNetworkDataReceived, `"dataLength": 9`},
		{cdproto.EventNetworkResponseReceivedExtraInfo, `"statusCode": 304`},
	} {
		var e event
		if err := json.Unmarshal([]byte(`{"requestId": "1", `+told[1]+`}`), &e); err != nil {
			t.Fatal(err)
		}
		seen.take(told[0], &e, false)
		seen.requests()
	}
	var got []string
	for _, request := range seen.requests() {
		got = append(got, fmt.Sprintf("%d %q %d/%d", request.Status, request.Headers["Cookie"], mapper.Total(request.Received), request.DecodedBytes))
	}
	if want := `[301 "" 0/0 302 "second" 0/0 200 "third" 0/9]`; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if allocations := testing.AllocsPerRun(1, func() { seen.requests() }); allocations > 0 || len(seen.changed) > 0 {
		t.Error("requests that have not changed are gathered again")
	}
}

func TestAPassedRequestIsPairedInEitherOrder(t *testing.T) {
	t.Parallel()
	type told struct {
		id, method string
		at         float64
	}
	const begin, end = cdproto.EventNetworkRequestWillBeSent, cdproto.EventNetworkLoadingFinished
	for name, c := range map[string]struct {
		events []told
		want   int
	}{
		"in order":          {[]told{{"page", begin, 1}, {"worker", begin, 2}}, 1},
		"the worker first":  {[]told{{"worker", begin, 2}, {"worker", end, 3}, {"page", begin, 1}}, 1},
		"the page first":    {[]told{{"page", begin, 1}, {"page", end, 4}, {"worker", begin, 2}}, 1},
		"two at once":       {[]told{{"page", begin, 1}, {"page2", begin, 2}, {"worker", begin, 3}, {"worker2", begin, 4}}, 2},
		"its own, earlier":  {[]told{{"worker", begin, 1}, {"page", begin, 2}}, 2},
		"its own, later on": {[]told{{"page", begin, 1}, {"page", end, 2}, {"worker", begin, 3}}, 2},
	} {
		var seen traffic
		for _, next := range c.events {
			e := event{RequestID: next.id, Timestamp: next.at}
			e.Request.URL = "http://a/"
			seen.take(next.method, &e, strings.HasPrefix(next.id, "worker"))
		}
		if got := len(seen.requests()); got != c.want {
			t.Errorf("%s: %d requests, want %d", name, got, c.want)
		}
	}
}
