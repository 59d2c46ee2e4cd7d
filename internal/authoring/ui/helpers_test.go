package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/guispec/guispec/internal/command/settings"
)

// TestMain lets a spec start the test's own program as its server: PROGRAM serve PORT.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[2], http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
			http.ServeFile(response, request, "counter.html")
		})))
	}
	m.Run()
}

// wizard is a server whose working folder is a copy of testdata/work.
type wizard struct {
	*Server
	t *testing.T
	// end returns once the server has.
	end func()
	// offline makes the server drop every connection.
	offline *atomic.Bool
}

func serve(t *testing.T, options Options) wizard {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "work")
	must(t, os.CopyFS(folder, os.DirFS("testdata/work")))
	t.Chdir(folder)
	options.Flags = settings.New()
	server, err := Listen(options)
	must(t, err)
	offline := new(atomic.Bool)
	server.listener = fickleListener{server.listener, offline}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	end := sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(end)
	return wizard{server, t, end, offline}
}

type fickleListener struct {
	net.Listener
	offline *atomic.Bool
}

func (l fickleListener) Accept() (net.Conn, error) {
	connection, err := l.Listener.Accept()
	return fickleConnection{connection, l.offline}, err
}

type fickleConnection struct {
	net.Conn
	offline *atomic.Bool
}

func (c fickleConnection) Read(into []byte) (int, error) {
	count, err := c.Conn.Read(into)
	if c.offline.Load() {
		return 0, io.EOF
	}
	return count, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func content(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

type fields = map[string]any

// send makes a request with the headers, which come as names and values by turns.
func (w wizard) send(method, address string, body []byte, headers ...string) (*http.Response, string) {
	w.t.Helper()
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	must(w.t, err)
	request.Header.Set("Content-Type", "application/json")
	for index := 0; index < len(headers); index += 2 {
		request.Header.Set(headers[index], headers[index+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultTransport.RoundTrip(request)
	must(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(w.t, err)
	return response, string(text)
}

func (w wizard) get(path string) (*http.Response, string) {
	w.t.Helper()
	return w.send(http.MethodGet, w.URL()+path, nil)
}

func (w wizard) post(name string, request any) (int, string) {
	w.t.Helper()
	body, err := json.Marshal(request)
	must(w.t, err)
	response, text := w.send(http.MethodPost, w.URL()+"api/"+name, body)
	return response.StatusCode, text
}

func ask[Answer any](w wizard, name string, request any) (answer Answer) {
	w.t.Helper()
	code, text := w.post(name, request)
	if code != http.StatusOK {
		w.t.Fatalf("%s answers %d: %s", name, code, text)
	}
	must(w.t, json.Unmarshal([]byte(text), &answer))
	return answer
}

// refuses wants the call to fail with that code, and with those words in its error.
func (w wizard) refuses(name string, request any, code int, words string) (refused refusal) {
	w.t.Helper()
	got, text := w.post(name, request)
	if err := json.Unmarshal([]byte(text), &refused); err != nil || got != code || !strings.Contains(refused.Error, words) {
		w.t.Errorf("%s %.200v answers %d %.300s, want %d and %q", name, request, got, text, code, words)
	}
	return refused
}

// await returns the task's status once the condition holds of it, or it has ended.
func (w wizard) await(condition func(status) bool) status {
	w.t.Helper()
	for ; ; time.Sleep(10 * time.Millisecond) {
		if latest := ask[status](w, "task", fields{}); !latest.Running || condition != nil && condition(latest) {
			return latest
		}
	}
}

func (w wizard) perform(name string, request any) status {
	w.t.Helper()
	ask[status](w, name, request)
	return w.await(nil)
}

func (w wizard) snapshot(request fields) shownTree {
	w.t.Helper()
	if ended := w.perform("snapshot", request); ended.Error != "" {
		w.t.Fatal(ended.Error)
	}
	return ask[shownTree](w, "tree", fields{})
}

// widgetCalled returns the details of the last visible widget with that label.
func (w wizard) widgetCalled(tree shownTree, label string) details {
	w.t.Helper()
	for index, own := range slices.Backward(tree.Nodes) {
		if own.Label == label && !own.Hidden {
			return ask[details](w, "widget", pointing{tree.ID, index})
		}
	}
	w.t.Fatalf("there is no %s in %+v", label, tree.Nodes)
	return details{}
}

// runText runs the text as new.spec.
func (w wizard) runText(text string, request fields) status {
	w.t.Helper()
	write(w.t, "new.spec", text)
	request["path"], request["version"] = "new.spec", versionOf(text)
	return w.perform("run", request)
}

// counter is a request about counter.spec with more lines at its end.
func (w wizard) counter(more string, others fields) fields {
	request := fields{"path": "counter.spec", "text": content(w.t, "counter.spec") + more}
	for name, value := range others {
		request[name] = value
	}
	return request
}
