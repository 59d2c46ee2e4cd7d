//go:build devices

package android

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// startAppium runs the server that scripts/devices/android installs, and returns its URL.
func startAppium(t *testing.T) *url.URL {
	home, err := filepath.Abs("../../.cache/appium")
	if _, missing := os.Stat(filepath.Join(home, "installed")); err != nil || missing != nil {
		t.Fatal("Appium is not installed: run scripts/devices/android")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	var output bytes.Buffer
	command := exec.Command("node", filepath.Join(home, "node_modules/appium/index.js"), "--address", "127.0.0.1", "--port", strconv.Itoa(address.Port), "--log-level", "warn")
	command.Dir, command.Env, command.Stdout, command.Stderr = home, append(os.Environ(), "APPIUM_HOME="+home), &output, &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if t.Failed() {
			t.Log(output.String())
		}
	})
	server, _ := w3c.NewServer(address.String())
	if up, _ := poll(t.Context(), 2*time.Minute, func() (bool, error) { return server.Call(t.Context(), http.MethodGet, "status", nil, nil) == nil, nil }); !up {
		t.Fatal("Appium did not start")
	}
	return &url.URL{Scheme: "http", Host: address.String()}
}

// fillGaps passes every request to Appium. Where Appium takes the route and its parameters and
// only the fake driver lacks the command, it answers in the driver's place.
func fillGaps(t *testing.T, appium *url.URL) string {
	proxy := httputil.NewSingleHostReverseProxy(appium)
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		answer := httptest.NewRecorder()
		proxy.ServeHTTP(answer, request)
		var reply struct{ Value w3c.Error }
		if answer.Code != http.StatusOK {
			_ = json.Unmarshal(answer.Body.Bytes(), &reply)
		}
		switch refusal := reply.Value; {
		case refusal.Code == "" || refusal.Code == w3c.InvalidSessionID:
			response.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(response)
		case refusal.Code != w3c.UnknownMethod && refusal.Code != w3c.UnsupportedOperation && !strings.Contains(refusal.Message, "log type 'logcat'"):
			t.Errorf("Appium refuses %s %s: %v", request.URL.Path, body, &refusal)
			response.WriteHeader(answer.Code)
		case bytes.Contains(body, []byte("isAppInstalled")):
			_, _ = io.WriteString(response, `{"value": true}`)
		case bytes.Contains(body, []byte("logcat")):
			_, _ = io.WriteString(response, `{"value": [{"message": "03-14 09:26:53.589 900 900 I appium  : channel read"}]}`)
		default:
			_, _ = io.WriteString(response, `{"value": null}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestDevicesAppium(t *testing.T) {
	appium := startAppium(t)
	_, err := Open(t.Context(), mapper.Options{App: "org.example.notes", Server: appium.String()})
	wantError(t, err, "it lacks the driver; install that with `appium driver install uiautomator2`")
	_, err = Open(t.Context(), mapper.Options{App: "org.example.notes", Server: appium.String() + "/wd/hub"})
	wantError(t, err, "--base-path")

	dump, _, _ := strings.Cut(string(readFile(t, "testdata/uiautomator.xml")), "UI hierchary")
	app := filepath.Join(t.TempDir(), "notes.xml")
	u := &user{T: t}
	u.must(os.WriteFile(app, []byte(strings.Replace(dump, `text=" milk "`, `text="milk" focused="true"`, 1)), 0o600))
	options := mapper.Options{App: "org.example.notes", Server: fillGaps(t, appium), Capabilities: fields{"platformName": "Fake", "appium:automationName": "Fake", "appium:app": app, "appium:settings": fields{"snapshotMaxDepth": 70}}}
	u.Device, err = Open(t.Context(), options)
	u.must(err)
	t.Cleanup(func() { u.must(u.Close()) })
	if _, err := Open(t.Context(), options); !errors.Is(err, ErrShared) {
		t.Errorf("a second device gives %v", err)
	}
	var settings fields
	u.must(u.get(t.Context(), "appium/settings", &settings))
	if settings["enableMultiWindows"] != true || settings["snapshotMaxDepth"] != 70.0 {
		t.Errorf("the settings are %v", settings)
	}
	u.restart()
	for _, input := range [][]string{
		{"click", "", "switch"}, {"doubleclick", "", "img"}, {"longpress", "", "img"}, {"drag", "", "img", "list"}, {"swipe", "left", "list"},
		{"scroll", "down", "list"}, {"select", "Eggs", "list"}, {"fill", "né", "textbox"}, {"press", "Enter"}, {"back", ""}, {"rotate", ""}, {"wait", ""},
	} {
		u.do(input[0], input[1], input[2:]...)
	}
	var received [][]w3c.Source
	u.must(u.post(t.Context(), "se/log", fields{"type": "actions"}, &received))
	if len(received) != 8 || received[0][0].Actions[0]["x"] != 270.0 {
		t.Errorf("the driver received %v", received)
	}
	if orientation, err := u.orientation(t.Context()); err != nil || orientation != "LANDSCAPE" || u.outdated[orientationRoute] {
		t.Errorf("the orientation is %s (%v), and the outdated routes are %v", orientation, err, u.outdated)
	}
	if shot, err := u.Screenshot(t.Context(), nil); err != nil || shot.Image.Bounds().Empty() {
		t.Errorf("the screenshot gives %v", err)
	}

	u.must(u.session.Close())
	if err := u.try("click", "", "switch"); !errors.Is(err, mapper.ErrLost) {
		t.Fatalf("an ended session gives %v", err)
	}
	u.restart()
	last := u.session
	u.must(u.Close())
	if !errors.Is(last.Get(t.Context(), "source", nil), w3c.InvalidSessionID) {
		t.Error("the session is still open")
	}
}
