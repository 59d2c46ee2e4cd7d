package w3c

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
)

func serve(t *testing.T, handler http.HandlerFunc) (*Server, *httptest.Server) {
	running := httptest.NewServer(handler)
	t.Cleanup(running.Close)
	server, err := NewServer(strings.Replace(running.URL, "//", "//ada:s3cret@", 1) + "/wd/hub?key=s3cret")
	if err != nil {
		t.Fatal(err)
	}
	return server, running
}

func TestErrorsAreToldApartAndHoldNoCredentials(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
		code       Code
		lost       bool
	}{
		{404, `{"value": {"error": "stale element reference", "message": "gone\nStacktrace"}}`, "stale element reference: gone", StaleElement, false},
		{404, `{"value": {"error": "invalid session id", "message": "no session for ada:s3cret"}}`, "no session for …", InvalidSessionID, true},
		{500, `{"value": {"error": "unexpected alert open", "message": ""}}`, "unexpected alert open", UnexpectedAlertOpen, false},
		{401, "who are you", "check the user and the key", "", false},
		{502, "<html>", "502 Bad Gateway", "", true},
		{200, "<html>", "is not a WebDriver server", "", false},
	} {
		server, _ := serve(t, func(response http.ResponseWriter, request *http.Request) {
			if _, password, _ := request.BasicAuth(); password != "s3cret" || request.URL.Path != "/wd/hub/session/1/title" {
				t.Errorf("%s with the password %q", request.URL.Path, password)
			}
			response.WriteHeader(test.status)
			_, _ = io.WriteString(response, test.body)
		})
		err := (&Session{ID: "1", server: server}).Get(t.Context(), "title", nil)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "s3cret") || strings.Contains(err.Error(), "Stacktrace") {
			t.Errorf("%s: got %v", test.body, err)
		}
		if errors.Is(err, mapper.ErrLost) != test.lost || test.code != "" && !errors.Is(err, test.code) {
			t.Errorf("%s: %v is not told apart", test.body, err)
		}
	}
}

func TestAServerThatIsGoneLosesTheSession(t *testing.T) {
	server, running := serve(t, nil)
	running.Close()
	session := &Session{ID: "1", server: server}
	if err := session.Get(t.Context(), "title", nil); !errors.Is(err, mapper.ErrLost) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
}

func TestASessionThatComesAfterAnInterruptIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	closed := make(chan string, 1)
	server, _ := serve(t, func(response http.ResponseWriter, request *http.Request) {
		cancel()
		if request.Method == http.MethodDelete {
			closed <- request.URL.Path
		}
		_, _ = io.WriteString(response, `{"value": {"sessionId": "late", "capabilities": {}}}`)
	})
	if _, err := server.Open(ctx, Wanted(nil, nil)); !errors.Is(err, context.Canceled) || len(closed) != 1 || <-closed != "/wd/hub/session/late" {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsLaidOverTheDefaults(t *testing.T) {
	defaults := map[string]any{"browserName": "chrome", "x:options": map[string]any{"args": []any{"-a"}}}
	for file, want := range map[string]string{
		`{"x:options": {"args": ["-b"], "log": 1}}`:                          `{"alwaysMatch":{"browserName":"chrome","x:options":{"args":["-a","-b"],"log":1}}}`,
		`{"capabilities": {"firstMatch": [{"browserName": "firefox"}, {}]}}`: `{"alwaysMatch":{"x:options":{"args":["-a"]}},"firstMatch":[{"browserName":"firefox"},{"browserName":"chrome"}]}`,
	} {
		var parsed map[string]any
		if err := json.Unmarshal([]byte(file), &parsed); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(Wanted(defaults, parsed)); string(got) != want {
			t.Errorf("%s gives %s", file, got)
		}
	}
}
