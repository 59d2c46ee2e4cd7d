// Command player serves a small music player on loopback. It can be told to stall or reset the download
// of some songs. The page then retries without a word, so only the traffic shows the fault.
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

//go:embed index.html player.js
var page embed.FS

const (
	songBytes = 256 << 10
	// A range takes about this long, as it might on a phone's connection.
	usualDelay, delayDeviation = 60 * time.Millisecond, 10 * time.Millisecond
)

type server struct {
	// stalled and reset are the songs whose second half goes wrong at the first try.
	stalled, reset []string
	// sent counts the bytes of audio that were written.
	sent atomic.Int64
}

func main() {
	port := flag.Int("port", 8642, "the port on 127.0.0.1")
	stalled := flag.String("stall", "", "the numbers of the songs whose download stalls, such as 2,5")
	reset := flag.String("reset", "", "the numbers of the songs whose connection is reset")
	flag.Parse()
	s := &server{stalled: strings.Split(*stalled, ","), reset: strings.Split(*reset, ",")}
	log.Printf("the player is at http://127.0.0.1:%d/", *port)
	log.Fatal(http.ListenAndServe(fmt.Sprint("127.0.0.1:", *port), s.routes()))
}

func (s *server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("GET /audio/{song}", s.audio)
	return routes
}

func (s *server) audio(response http.ResponseWriter, request *http.Request) {
	var from, to int
	if _, err := fmt.Sscanf(request.Header.Get("Range"), "bytes=%d-%d", &from, &to); err != nil || from < 0 || to < from || to >= songBytes {
		http.Error(response, "ask for a range of the song", http.StatusRequestedRangeNotSatisfiable)
		return
	}
	time.Sleep(usualDelay + time.Duration(rand.NormFloat64()*float64(delayDeviation)))
	song, length := request.PathValue("song"), to-from+1
	response.Header().Set("Content-Type", "audio/basic")
	response.Header().Set("Cache-Control", "no-store")
	response.Header().Set("Content-Length", strconv.Itoa(length))
	response.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, to, songBytes))
	response.WriteHeader(http.StatusPartialContent)
	spoiled := from == songBytes/2 && !request.URL.Query().Has("retry") && (slices.Contains(s.stalled, song) || slices.Contains(s.reset, song))
	if spoiled {
		length /= 2
	}
	written, _ := response.Write(make([]byte, length))
	s.sent.Add(int64(written))
	if !spoiled {
		return
	}
	controller := http.NewResponseController(response)
	_ = controller.Flush() // A reader that has gone ends the request either way.
	if slices.Contains(s.stalled, song) {
		<-request.Context().Done()
		return
	}
	time.Sleep(usualDelay)
	if connection, _, err := controller.Hijack(); err == nil {
		_ = connection.(*net.TCPConn).SetLinger(0) // This makes the close a reset.
		_ = connection.Close()
	}
}
