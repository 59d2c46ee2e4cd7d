package devicetest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/guispec/guispec/mapper"
)

// gatePage asks twice at each click, by fetch and then by XMLHttpRequest, while a poll runs.
const gatePage = `<!doctype html><link rel="icon" href="data:,"><button>Add</button> <output>-</output><script>
const say = (text) => (document.querySelector("output").value += text + ";");
setInterval(() => fetch("/poll"), 30);
document.querySelector("button").onclick = async () => {
  document.querySelector("output").value = ">";
  say(await fetch("/first", { method: "POST" }).then((reply) => reply.status, () => "broken"));
  const request = new XMLHttpRequest();
  request.open("GET", "/second");
  request.onload = () => say(request.status);
  request.onerror = () => say("broken");
  request.send();
};
</script>`

// RunGate takes a browser through each fate of a request. open starts it on an address.
func RunGate(t *testing.T, open func(app string) mapper.Device) {
	var mutex sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if path := request.URL.Path; path == "/first" || path == "/second" {
			asked = append(asked, path)
		}
		response.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(response, gatePage)
	}))
	t.Cleanup(server.Close)
	d := &driver{T: t, device: open(server.URL + "/")}
	gate := d.device.(mapper.Gate)
	d.start()
	for _, c := range []struct {
		nth               int
		fate              mapper.Fate
		shown, serverGets string
	}{
		{0, mapper.Pass, "200;200;", "/first /second"},
		{1, mapper.HoldRequest, "", ""}, {1, mapper.HoldReply, "", "/first"}, {2, mapper.HoldReply, "200;", "/first /second"},
		{1, mapper.Refuse, "500;200;", "/second"}, {2, mapper.Refuse, "200;500;", "/first"},
		{1, mapper.Drop, "broken;200;", "/second"}, {2, mapper.Drop, "200;broken;", "/first"},
		{1, mapper.LoseReply, "broken;200;", "/first /second"}, {2, mapper.LoseReply, "200;broken;", "/first /second"},
	} {
		d.must(gate.Watch(t.Context(), &mapper.Order{Nth: c.nth, Fate: c.fate, Takes: func(string, string) bool { return true }}))
		seen, err := d.try(t.Context(), "click", "button", "")
		d.take(seen, err)
		mutex.Lock()
		got := fmt.Sprint(d.find("status").Text(), " ", strings.Join(asked, " "))
		mutex.Unlock()
		if got != ">"+c.shown+" "+c.serverGets || len(seen.Passages) < max(c.nth, 1) || !seen.Passages[0].Writes || seen.Passages[max(c.nth-1, 0)].Fate != c.fate {
			t.Fatalf("fate %d of request %d: %q, and %+v", c.fate, c.nth, got, seen.Passages)
		}
		if c.fate.Holds() {
			d.observe(mapper.Look{})
			gate.Release(seen.Passages[c.nth-1])
			d.observe(mapper.Look{})
			d.wantText("status", ">200;200;")
		}
		mutex.Lock()
		asked = nil
		mutex.Unlock()
	}
}
