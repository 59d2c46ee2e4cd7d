// Package ui serves the wizard: a local page that leads from an app to a spec, a run and its report.
package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

//go:embed page
var page embed.FS

// Options are what the command line gives.
type Options struct {
	// Spec and App are what the page opens with. Either may be empty, and the spec need not exist.
	Spec, App string
	// Port is 0 for any that is free.
	Port int
	// Flags hold the device's settings and the folder for reports, and no app.
	Flags *settings.Settings
}

// Server is the wizard on its port. The page holds the text of the spec, and sends it with each call.
type Server struct {
	options  Options
	listener net.Listener
	token    string
	// folders are where the page may name files, with their links resolved.
	folders []string
	working sync.WaitGroup
	saving  sync.Mutex

	// lock guards the rest, and all that a task holds.
	lock   sync.Mutex
	closed bool
	// chosen is what a page opens with.
	chosen choice
	shown  *view
	// tasks are the last few, with the latest at the end.
	tasks []*task
}

// Listen opens the port, on loopback.
func Listen(options Options) (*Server, error) {
	folders, err := allowedFolders(options.Spec)
	if err != nil {
		return nil, err
	}
	if err := options.Flags.Device.Check(); err != nil {
		return nil, wrong("%w", err)
	}
	server := &Server{options: options, token: rand.Text(), folders: folders, chosen: choice{options.App, options.Spec}}
	if options.Spec != "" {
		if _, err := server.read(naming{options.Spec}); err != nil {
			return nil, err
		}
	}
	if server.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port))); err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	return server, nil
}

// URL returns the page's address, which holds the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Serve answers until the context ends, and returns once every device is closed.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: time.Minute, DisableGeneralOptionsHandler: true}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	err := server.Serve(s.listener)
	s.lock.Lock()
	s.closed = true
	s.lock.Unlock()
	s.stop(which{})
	s.working.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", servePage)
	routes.HandleFunc("GET /{file}", servePage)
	routes.HandleFunc("GET /common.css", func(response http.ResponseWriter, _ *http.Request) {
		send(response, "text/css; charset=utf-8", []byte(reports.Style))
	})
	routes.HandleFunc("GET /screenshot.png", s.serveScreenshot)
	routes.HandleFunc("GET /snapshot.xml", s.serveSnapshot)
	routes.HandleFunc("GET /report.html", s.serveReport)
	for name, handler := range map[string]http.Handler{
		"start": call(s.start), "open": call(s.open), "read": call(s.read), "save": call(s.save), "check": call(s.check), "format": call(s.format),
		"snapshot": call(s.takeSnapshot), "load": call(s.loadSnapshot), "tree": call(s.tree), "widget": call(s.widget), "search": call(s.search),
		"possible": call(s.possible), "draft": call(s.draft), "run": call(s.run), "task": call(s.status),
		"app": call(s.nameApp), "action": call(s.action), "record": call(s.record), "done": call(s.finishRecording),
		"stop": call(func(asked which) (struct{}, error) { s.stop(asked); return struct{}{}, nil }),
	} {
		routes.Handle("POST /api/"+name, handler)
	}
	return routes
}

// pageTypes are spelt out, since the system's table may give a script a type that browsers refuse.
var pageTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

func servePage(response http.ResponseWriter, request *http.Request) {
	name := cmp.Or(request.PathValue("file"), "index.html")
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(response, request)
		return
	}
	send(response, pageTypes[path.Ext(name)]+"; charset=utf-8", content)
}

func send(response http.ResponseWriter, kind string, content []byte) {
	response.Header().Set("Content-Type", kind)
	_, _ = response.Write(content) // A page that has gone needs no answer.
}

// mostRequestBytes holds the largest spec with every character escaped.
const mostRequestBytes = 8 << 20

// refusal is the answer to a call that failed.
type refusal struct {
	Error string `json:"error"`
	// Disk is the file as it now is, where that is not as the page last saw it.
	Disk *file `json:"disk,omitempty"`
}

// call makes a handler of a function from JSON to JSON.
func call[Request, Answer any](answer func(Request) (Answer, error)) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		var given Request
		var body any
		decoder := json.NewDecoder(http.MaxBytesReader(response, request.Body, mostRequestBytes))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&given)
		if err != nil {
			err = wrong("the request cannot be read: %w", err)
		} else {
			body, err = answer(given)
		}
		status := http.StatusOK
		if changed, isConflict := errors.AsType[*conflict](err); isConflict {
			status, body = http.StatusConflict, refusal{err.Error(), &changed.disk}
		} else if verifier.IsInputError(err) {
			status, body = http.StatusBadRequest, refusal{Error: err.Error()}
		} else if err != nil {
			status, body = http.StatusInternalServerError, refusal{Error: err.Error()}
		}
		response.Header().Set("Content-Type", "application/json")
		response.WriteHeader(status)
		_ = json.NewEncoder(response).Encode(body) // A page that has gone needs no answer.
	})
}

func wrong(format string, arguments ...any) error {
	return &verifier.InputError{Err: fmt.Errorf(format, arguments...)}
}

// flags returns those of the command line with the page's arguments over them, and a fresh seed.
// They name no app, so that the wizard tests what guispec run would.
func (s *Server) flags(arguments ...string) (*settings.Settings, error) {
	nothing, err := spec.Parse("", "")
	if err != nil {
		return nil, err
	}
	flags, err := s.options.Flags.For(nothing)
	if err != nil {
		return nil, err
	}
	flags.Search.Seed = settings.New().Search.Seed
	return flags, flags.Parse(arguments)
}
