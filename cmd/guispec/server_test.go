package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

const counterPage = `<!doctype html><title>Counter</title>
<output aria-label="Count">%d</output> <button id="add">Add</button> <button id="login">Log in</button> <p id="who">%s</p>
<script>
  const post = (path, shown) => fetch(path, { method: "POST" }).then((answer) => answer.text()).then((text) => (shown.textContent = text));
  add.onclick = () => post("/add", document.querySelector("output"));
  login.onclick = () => post("/login", who);
</script>`

// counterServer serves a counter that keeps its number, and who is logged in, outside the page.
type counterServer struct {
	*httptest.Server
	total, resets, logins atomic.Int64
}

func newCounterServer() *counterServer {
	server, routes := &counterServer{}, http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(response http.ResponseWriter, request *http.Request) {
		who := "guest"
		if cookie, err := request.Cookie("user"); err == nil && cookie.Value == "ada" {
			who = "ada"
		}
		fmt.Fprintf(response, counterPage, server.total.Load(), who)
	})
	routes.HandleFunc("POST /add", func(response http.ResponseWriter, _ *http.Request) { fmt.Fprint(response, server.total.Add(1)) })
	routes.HandleFunc("POST /reset", func(http.ResponseWriter, *http.Request) {
		server.total.Store(0)
		server.resets.Add(1)
	})
	routes.HandleFunc("POST /login", func(response http.ResponseWriter, _ *http.Request) {
		server.logins.Add(1)
		http.SetCookie(response, &http.Cookie{Name: "user", Value: "ada"})
		fmt.Fprint(response, "ada")
	})
	routes.HandleFunc("GET /resets", func(response http.ResponseWriter, _ *http.Request) { fmt.Fprint(response, server.resets.Load()) })
	routes.HandleFunc("GET /logins", func(response http.ResponseWriter, _ *http.Request) { fmt.Fprint(response, server.logins.Load()) })
	server.Server = httptest.NewServer(routes)
	return server
}

func askCount(server, name string) (string, error) {
	response, err := http.Get(server + "/" + name)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
