package chromium

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"path"
	"testing"
	"time"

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
	device := open(t, Options{URL: serve(t, routes)}).Device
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
		t.Errorf("got %v, want %s", got, want)
	}
}
