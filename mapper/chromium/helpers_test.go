package chromium

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var usual = mapper.Look{Timeout: 2 * time.Second}

func pageHandler(html string) http.HandlerFunc {
	return func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(response, `<!doctype html><link rel="icon" href="data:,">`+html)
	}
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// session is a started device with its latest observation.
type session struct {
	*Device
	mapper.Observation
	t *testing.T
}

func open(t *testing.T, options mapper.Options) *session {
	t.Helper()
	return openAmong(t, new(Browsers), options)
}

func openAmong(t *testing.T, browsers *Browsers, options mapper.Options) *session {
	t.Helper()
	device, err := browsers.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	device.SkipTime(true)
	return &session{Device: device, t: t}
}

func start(t *testing.T, options mapper.Options) *session {
	t.Helper()
	s := open(t, options)
	s.restart()
	return s
}

func (s *session) restart() {
	s.t.Helper()
	if err := s.Start(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
	s.look(usual)
}

func (s *session) look(how mapper.Look) {
	s.t.Helper()
	var err error
	if s.Observation, err = s.Observe(s.t.Context(), how); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) all(source string) []snapshot.Widget {
	s.t.Helper()
	selector, err := snapshot.ParseSelector(source)
	if err != nil {
		s.t.Fatal(err)
	}
	return s.Tree.Select(selector)
}

func (s *session) one(source string) *snapshot.Node {
	s.t.Helper()
	found := s.all(source)
	if len(found) != 1 {
		s.t.Fatalf("%s matches %d widgets", source, len(found))
	}
	return found[0].Node
}

// input is for the widget that a selector matches, or for none for "".
func (s *session) input(verb, selector, text string) mapper.Input {
	s.t.Helper()
	input := mapper.Input{Verb: verb, Text: text, HasText: text != ""}
	if selector != "" {
		input.Targets = []*snapshot.Node{s.one(selector)}
	}
	return input
}

func (s *session) try(verb, selector, text string) error {
	s.t.Helper()
	seen, err := s.Perform(s.t.Context(), s.input(verb, selector, text), usual)
	if err == nil {
		s.Observation = seen
	}
	return err
}

func (s *session) do(verb, selector, text string) {
	s.t.Helper()
	if err := s.try(verb, selector, text); err != nil {
		s.t.Fatalf("%s %s: %v", verb, selector, err)
	}
}

func (s *session) wantText(selector, want string) {
	s.t.Helper()
	if got := s.one(selector).Text(); got != want {
		s.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}
