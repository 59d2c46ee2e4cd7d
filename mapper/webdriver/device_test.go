package webdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// fakeServer is a classic WebDriver server whose page is one button.
type fakeServer struct {
	*httptest.Server
	mutex sync.Mutex
	// failures holds the error code with which the next command at a path is answered.
	failures       map[string]string
	opened, closed int
	inputs, reads  int
	asked          string
	// refuses is a word for which a new session is refused, with the error in refusal.
	refuses, refusal string
	dialog           bool
}

func newFakeServer(t *testing.T) *fakeServer {
	f := &fakeServer{failures: map[string]string{}}
	f.Server = httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		body, _ := io.ReadAll(request.Body)
		path := strings.TrimPrefix(request.URL.Path, "/session/1/")
		code, value := f.failures[path], any(nil)
		delete(f.failures, path)
		if path == "alert/text" && !f.dialog {
			code = "no such alert"
		}
		if path == "/session" && f.refuses != "" && strings.Contains(string(body), f.refuses) {
			code = f.refusal
		}
		if code == "" {
			value = f.answer(request.Method, path, string(body))
		} else {
			code, message, _ := strings.Cut(code, ": ")
			f.dialog, value = f.dialog || code == "unexpected alert open", fields{"error": code, "message": message + string(body)}
			response.WriteHeader(http.StatusInternalServerError)
		}
		_ = json.NewEncoder(response).Encode(fields{"value": value})
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fakeServer) answer(method, path, body string) any {
	switch {
	case path == "/session":
		f.opened, f.asked = f.opened+1, body
		return fields{"sessionId": "1", "capabilities": fields{"browserName": "fake"}}
	case method == http.MethodDelete:
		f.closed++
	case path == "actions":
		f.inputs++
	case path == "execute/sync" && strings.Contains(body, "innerWidth, Y"):
		return fields{"X": 1280, "Y": 800}
	case path == "execute/sync" && strings.Contains(body, `\"document\":\"\"`):
		return `{"document": "d", "gone": true}`
	case path == "execute/sync":
		f.reads++
		return fmt.Sprintf(`{"document": "d", "answer": {"address": "http://127.0.0.1/", "x": 1, "y": 1, "sequence": %d, "whole": true, "root": 1,
			"changes": [{"id": 1, "tag": "button", "flags": 3, "attributes": ["id", "go"]}]}}`, f.reads)
	}
	return map[string]any{"window": "tab", "window/handles": []string{"tab"}, "alert/text": "Sure?"}[path]
}

func (f *fakeServer) fail(path, code string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.failures[path] = code
}

func (f *fakeServer) options() mapper.Options {
	return mapper.Options{Server: f.URL, App: "http://127.0.0.1/"}
}

func TestErrorsAreToldApart(t *testing.T) {
	for _, test := range []struct{ path, code, want string }{
		{"execute/sync", "stale element reference", "obstacle"},
		{"execute/sync", "no such window", "obstacle"},
		{"actions", "move target out of bounds", "obstacle"},
		{"actions", "unexpected alert open", "none"},
		{"execute/sync", "script timeout", "hang"},
		{"actions", "unknown error: tab crashed", "crash"},
		{"actions", "invalid session id", "lost"},
		{"actions", "unknown error: out of memory", "driver"},
		{"actions", "unsupported operation", "driver"},
	} {
		t.Run(test.code, func(t *testing.T) {
			server := newFakeServer(t)
			u := open(t, server.options())
			u.start()
			server.fail(test.path, test.code)
			u.want("the fault", blame(u.try(mapper.Input{Verb: "click"}, usual, "go")), test.want)
			if test.want == "none" {
				u.want("the dialog", u.Tree.Dialog, "Sure?")
			}
			u.start()
			u.click("go")
			u.must(u.device.Close())
			if server.opened != 2 || server.closed != 2 || server.inputs != 1 {
				t.Errorf("%d sessions were opened and %d closed, with %d inputs; want 2, 2 and 1", server.opened, server.closed, server.inputs)
			}
		})
	}
}

func TestClassicServerHasNoClockAndSaysSo(t *testing.T) {
	server := newFakeServer(t)
	server.refuses, server.refusal = "webSocketUrl", "invalid argument"
	u := open(t, server.options())
	u.start()
	if _, hasClock := u.device.(mapper.Clock); hasClock || strings.Contains(server.asked, "webSocketUrl") {
		t.Errorf("it has a clock: %t, and asked for %s", hasClock, server.asked)
	}
	u.want("the warning", strings.Join(u.Warnings, ""), classicWarning)
}

func TestRefusedCapabilities(t *testing.T) {
	const grid = "session not created: Could not start a new session. Error while creating session with the driver service. " +
		"Stopping driver service: Could not start a new session. Response code "
	for refusal, fault := range map[string]string{
		"invalid argument: no":    "option",
		grid + "400. Message: no": "option",
		"unknown error: Illegal key values seen in w3c capabilities: [no]": "option",
		grid + "500. Message: Chrome failed to start":                      "driver",
	} {
		for refused, want := range map[string]string{
			`"file"`:       `"unhandledPromptBehavior":{"beforeUnload":"ignore","default":"ignore"},"webSocketUrl":true}`,
			"webSocketUrl": `"unhandledPromptBehavior":"ignore"}`,
			"user:wish":    "",
		} {
			server := newFakeServer(t)
			server.refuses, server.refusal = refused, refusal
			options := server.options()
			options.Capabilities = fields{"user:wish": 1, "unhandledPromptBehavior": "ignore"}
			device, err := Open(t.Context(), options)
			if err == nil {
				err = device.Close()
			}
			asked := strings.Replace(server.asked, `,"user:wish":1`, "", 1)
			if want == "" || fault == "driver" {
				if blame(err) != fault {
					t.Errorf("%s for %s is the fault of %s: %v", refusal, refused, blame(err), err)
				}
			} else if err != nil || !strings.Contains(asked, want) {
				t.Errorf("%s for %s gives %v, after asking for %s", refusal, refused, err, asked)
			}
		}
	}
}

func TestStartTakesTheSessionThatWasPrepared(t *testing.T) {
	server := newFakeServer(t)
	u := open(t, server.options())
	u.start()
	u.must(u.device.(*Device).Prepare(t.Context()))
	server.fail("/session", "session not created")
	u.start()
	u.want("the number of sessions", fmt.Sprint(server.opened), "2")
}

func TestServerErrorsCountOnceForEachOrigin(t *testing.T) {
	u := open(t, newFakeServer(t).options())
	u.must(u.device.Start(t.Context()))
	for _, address := range []string{"http://other/a", "http://app/a?1", "http://app/a?2", "http://app/favicon.ico?v=2"} {
		u.device.(*Device).noteReply(serverReply{http.MethodGet, address, http.StatusBadGateway})
	}
	seen, err := u.device.Observe(t.Context(), usual)
	if err != nil || len(seen.Crashes) != 2 || seen.Crashes[1].Address != "http://app/a?1" {
		t.Errorf("got %v, %v", seen.Crashes, err)
	}
}

func TestOriginsBecomeBypassRules(t *testing.T) {
	for origin, want := range map[string]string{
		"https://*.Example.com/": "https://*.example.com:443 wss://*.example.com:443",
		"http://localhost:*":     "http://localhost ws://localhost",
		"http://[::1]":           "http://[::1]:80 ws://[::1]:80",
		"a.test:81":              "http://a.test:81 ws://a.test:81 https://a.test:81 wss://a.test:81",
	} {
		if got := strings.Join(bypassRules(origin), " "); got != want {
			t.Errorf("%s gives %s", origin, got)
		}
	}
}

func TestOriginsDoNotReplaceAProxyInSilence(t *testing.T) {
	for _, options := range []mapper.Options{{Capabilities: fields{"proxy": fields{"proxyType": "manual"}}}, {Flags: []string{"--proxy-server=127.0.0.1:0"}}} {
		server, err := w3c.NewServer("127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		b := &bidi{Device: &Device{State: &browser.State{Options: options}, server: server}}
		wantError(t, b.guard(t.Context()), "--origins cannot be used", "proxy")
	}
}

func TestOptionsAreRefusedByName(t *testing.T) {
	for name, set := range map[string]func(*mapper.Options){
		"locale":        func(o *mapper.Options) { o.Locale = "de" },
		"timezone":      func(o *mapper.Options) { o.Timezone = "UTC" },
		"headers":       func(o *mapper.Options) { o.Headers = http.Header{"A": {"b"}} },
		"cookies":       func(o *mapper.Options) { o.Cookies = []*http.Cookie{{Name: "a"}} },
		"origins":       func(o *mapper.Options) { o.Origins = []string{"localhost"} },
		"viewport":      func(o *mapper.Options) { o.Width, o.Height = 10, 10 },
		"browser-flags": func(o *mapper.Options) { o.Flags = []string{"--kiosk"} },
		"capabilities":  func(o *mapper.Options) { o.Capabilities = fields{"unhandledPromptBehavior": "accept"} },
		"webdriver":     func(o *mapper.Options) { o.Server = "ftp://ann:hunter2@127.0.0.1" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := newFakeServer(t)
			options := server.options()
			set(&options)
			_, err := Open(t.Context(), options)
			wantError(t, err, "--"+name+" cannot be used")
			if blame(err) != "option" || server.opened != server.closed {
				t.Errorf("the fault is %s; %d sessions were opened and %d closed", blame(err), server.opened, server.closed)
			}
		})
	}
}

func TestCredentialsAreNeverPrinted(t *testing.T) {
	server := newFakeServer(t)
	options := server.options()
	options.Server = strings.Replace(server.URL, "//", "//ann:hunter1@", 1) + "?token=hunter2"
	options.Capabilities = fields{"cloud:options": fields{"accessKey": "hunter3"}, "proxy": fields{"httpProxy": "bo:hunter4@127.0.0.1:1"}}
	server.fail("/session", "session not created: hunter1 hunter2")
	_, refused := Open(t.Context(), options)
	wantError(t, refused, "gave no browser", "session not created", "accessKey")
	server.Close()
	_, missing := Open(t.Context(), options)
	wantError(t, missing, "cannot reach "+server.URL, "start a WebDriver server")
	if said := fmt.Sprint(refused, missing); strings.Contains(said, "hunter") {
		t.Errorf("a credential is in %s", said)
	}
}

func TestServerThatGoesIsALostSession(t *testing.T) {
	server := newFakeServer(t)
	u := open(t, server.options())
	u.start()
	server.Close()
	u.want("the fault", blame(u.try(mapper.Input{Verb: "click"}, usual, "go")), "lost")
}

func TestInterruptedOpenClosesItsSession(t *testing.T) {
	server := newFakeServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, server.options()); err == nil || server.opened != server.closed {
		t.Errorf("got %v; %d sessions were opened and %d closed", err, server.opened, server.closed)
	}
}

func TestMissingProgramsAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Open(t.Context(), mapper.Options{Browser: "firefox-nightly"})
	wantError(t, err, `no Firefox at "firefox-nightly"`, "install")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	_, err = Open(t.Context(), mapper.Options{Browser: self})
	wantError(t, err, "geckodriver", "not on PATH", "install")
}
