package target

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// project returns a folder with an app in app/, and files that are not the app's to serve.
func project(t *testing.T) string {
	t.Helper()
	folder, private := t.TempDir(), &fstest.MapFile{Data: []byte("private")}
	if err := os.CopyFS(folder, fstest.MapFS{
		"outside.txt": private, "app/.env": private, "app/.git/config": private, "app/bare/.keep": private,
		"app/index.html": {Data: []byte("home")}, "app/a b.html": {Data: []byte("spaced")}, "app/sub/index.html": {Data: []byte("sub")},
	}); err != nil {
		t.Fatal(err)
	}
	for link, to := range map[string]string{"up": "..", "relative": "../outside.txt", "absolute": filepath.Join(folder, "outside.txt"), "inside": "index.html"} {
		if err := os.Symlink(to, filepath.Join(folder, "app", link)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestServerServesOnlyItsFolder(t *testing.T) {
	server, address, err := serve("app", project(t))
	if err != nil {
		t.Fatal(err)
	}
	defer server.close() //nolint:errcheck // The leak check shows a server that stays.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	get := func(path, host string) string {
		request, err := http.NewRequest(http.MethodGet, address+path, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = host
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			t.Fatal(err)
		}
		return response.Status[:4] + string(body)
	}
	for path, want := range map[string]string{"": "home", "index.html?x": "home", "a%20b.html": "spaced", "sub": "sub", "inside": "home"} {
		if got := get(path, ""); got != "200 "+want {
			t.Errorf("/%s gives %q, want %q", path, got, want)
		}
	}
	for _, path := range []string{
		"../outside.txt", "%2e%2e/outside.txt", "sub/..%2f..%2foutside.txt", "..%5coutside.txt",
		"up/outside.txt", "relative", "absolute", ".env", "%2eenv", ".git/config", "bare/", "missing",
	} {
		if got := get(path, ""); !strings.HasPrefix(got, "404") {
			t.Errorf("/%s gives %q, want 404", path, got)
		}
	}
	if got := get("", "elsewhere.test"); !strings.HasPrefix(got, "404") {
		t.Errorf("a request for another host gives %q, want 404", got)
	}
}

func TestLocate(t *testing.T) {
	folder := project(t)
	for app, want := range map[string]string{
		"localhost:3000":     "http://localhost:3000",
		"localhost:3000?a=1": "http://localhost:3000?a=1",
		"[::1]:3000/shop":    "http://[::1]:3000/shop",
		"app/a b.html?x#y":   "/a%20b.html?x#y",
		"app/bare":           "has no index.html",
		"http://":            "write one such as http://localhost:3000/",
		"ftp://localhost/":   "desktop:COMMAND or android:PACKAGE",
		"file://" + filepath.ToSlash(folder) + "/app/index.html?x": "/index.html?x",
	} {
		target := &Target{}
		err := target.locate(app, folder)
		got := target.browser.App
		if err != nil {
			got = err.Error()
		}
		if err := target.Close(); err != nil || !strings.HasSuffix(got, want) {
			t.Errorf("%s gives %q (closing: %v), want it to end in %q", app, got, err, want)
		}
	}
}

func TestResetSendsCredentialsOnlyToTheApp(t *testing.T) {
	seen := make(chan string, 4)
	note := func(_ http.ResponseWriter, request *http.Request) {
		seen <- request.Method + " " + request.Header.Get("X-Token") + request.Header.Get("Cookie")
	}
	app, other := httptest.NewServer(http.HandlerFunc(note)), httptest.NewServer(http.HandlerFunc(note))
	defer app.Close()
	defer other.Close()
	target := &Target{browser: mapper.Options{App: app.URL, Headers: http.Header{"X-Token": {"t;"}}, Cookies: []*http.Cookie{{Name: "a", Value: "b"}}}}
	for address, want := range map[string]string{"/reset": "POST t;a=b", other.URL: "POST "} {
		if err := target.Reset(t.Context(), spec.Reset{URL: address}); err != nil {
			t.Fatal(err)
		}
		if got := <-seen; got != want {
			t.Errorf("%s got %q, want %q", address, got, want)
		}
	}
}
