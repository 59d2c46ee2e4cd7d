package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
)

// clicked is how many of a page's buttons every driver clicks in turn. They are all on screen.
const clicked = 17

var keypadSpec = fmt.Sprintf(`
widget display = status "Display"
widget key(n)  = button "Key {n}"

action Press(n in 0..%d)
  do   click key(n)
  post display.text = string((int(display.text) + n + 1) %% 1000)
`, clicked-1)

// restless keeps a page from ever being idle: an animation, an interval, a drawing loop and a long poll.
const restless = `
<style>@keyframes pulse { 50% { scale: 2 } } i { display: inline-block; animation: pulse 1s infinite }</style>
<p><i>o</i> <span id="time"></span> <span id="frame"></span></p>
<script>
  setInterval(() => (time.textContent = Date.now()), 50);
  requestAnimationFrame(function draw(at) { frame.textContent = at; requestAnimationFrame(draw); });
  const listen = () => fetch("/poll").then(listen, () => {});
  listen();
</script>`

type page struct{ path, title string }

var pages = []page{{"18", "18 widgets"}, {"200", "200 widgets"}, {"5000", "5,000 widgets"}, {"18?restless", "Never idle"}}

func serveKeypads() *httptest.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("/{widgets}", keypad)
	routes.HandleFunc("/poll", func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-request.Context().Done():
		case <-time.After(3 * time.Second):
		}
	})
	return httptest.NewServer(routes)
}

// keypad serves /N: a display and N-1 buttons in rows of 20. A click changes only the display.
func keypad(response http.ResponseWriter, request *http.Request) {
	widgets, _ := strconv.Atoi(request.PathValue("widgets"))
	var page strings.Builder
	page.WriteString(`<!doctype html><link rel="icon" href="data:,"><title>Keypad</title><p><output aria-label="Display">0</output></p><div>`)
	for key := range widgets - 1 {
		if key > 0 && key%20 == 0 {
			page.WriteString("</div>\n<div>")
		}
		fmt.Fprintf(&page, `<button value="%d">Key %d</button>`, key, key)
	}
	page.WriteString(`</div><script>
		const display = document.querySelector("output");
		onclick = ({ target }) => { if (target.localName == "button") display.value = (+display.value + +target.value + 1) % 1000 };
	</script>`)
	if request.URL.Query().Has("restless") {
		page.WriteString(restless)
	}
	response.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(response, page.String())
}
