// Command chat serves a chat room on loopback. It can be told to drop a message on its way to the others.
package main

import (
	"embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"sync"
)

//go:embed index.html chat.js
var page embed.FS

type message struct {
	From string `json:"from"`
	Text string `json:"text"`
}

type server struct {
	// drop is the number of the message that only its sender gets, or 0.
	drop int

	mutex    sync.Mutex
	messages []message
	// changed is closed and replaced when there is a new message.
	changed chan struct{}
}

func main() {
	port := flag.Int("port", 8643, "the port on 127.0.0.1")
	drop := flag.Int("drop", 0, "the number of the message that the others never get")
	flag.Parse()
	log.Printf("the chat is at http://127.0.0.1:%d/?user=alice", *port)
	log.Fatal(http.ListenAndServe(fmt.Sprint("127.0.0.1:", *port), routes(*drop)))
}

func routes(drop int) http.Handler {
	s, routes := &server{drop: drop, changed: make(chan struct{})}, http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("GET /messages", s.stream)
	routes.HandleFunc("POST /messages", func(_ http.ResponseWriter, request *http.Request) {
		s.change(func() { s.messages = append(s.messages, message{request.FormValue("from"), request.FormValue("text")}) })
	})
	routes.HandleFunc("POST /reset", func(http.ResponseWriter, *http.Request) { s.change(func() { s.messages = nil }) })
	return routes
}

func (s *server) change(apply func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	apply()
	close(s.changed)
	s.changed = make(chan struct{})
}

// stream sends the user's view of the room whenever it changes.
func (s *server) stream(response http.ResponseWriter, request *http.Request) {
	response.Header().Set("Content-Type", "text/event-stream")
	for request.Context().Err() == nil {
		s.mutex.Lock()
		changed, seen := s.changed, []message{}
		for index, sent := range s.messages {
			if index+1 != s.drop || sent.From == request.FormValue("user") {
				seen = append(seen, sent)
			}
		}
		s.mutex.Unlock()
		encoded, _ := json.Marshal(seen) // Strings always encode.
		fmt.Fprintf(response, "data: %s\n\n", encoded)
		_ = http.NewResponseController(response).Flush() // A reader that has gone ends the context.
		select {
		case <-changed:
		case <-request.Context().Done():
		}
	}
}
