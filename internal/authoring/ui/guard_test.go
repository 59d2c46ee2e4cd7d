package ui

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/settings"
)

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	w := serve(t, Options{})
	address := w.listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		t.Errorf("it listens on %s", address)
	}
	origin, body := "http://"+address.String(), []byte(`{"path": "new.spec", "text": "// saved"}`)
	_, port, _ := net.SplitHostPort(address.String())
	for name, c := range map[string]struct {
		base    string
		headers []string
		code    int
	}{
		"no token":               {origin + "/", nil, 403},
		"a wrong token":          {origin + "/" + strings.ToLower(w.token) + "/", nil, 403},
		"the start of the token": {origin + "/" + w.token[:25] + "/", nil, 403},
		"more than the token":    {origin + "/" + w.token + "A/", nil, 403},
		"the token elsewhere":    {origin + "/", []string{"Cookie", "token=" + w.token, "Referer", w.URL()}, 403},
		"another host":           {w.URL(), []string{"Host", "other.test:" + port}, 403},
		"a host under localhost": {w.URL(), []string{"Host", "localhost.other.test:" + port}, 403},
		"another host's port":    {w.URL(), []string{"Host", "127.0.0.1:1"}, 403},
		"another origin":         {w.URL(), []string{"Origin", "http://other.test"}, 403},
		"another local port":     {w.URL(), []string{"Origin", "http://127.0.0.1:1"}, 403},
		"an opaque origin":       {w.URL(), []string{"Origin", "null"}, 403},
		"a sibling site":         {w.URL(), []string{"Sec-Fetch-Site", "same-site"}, 403},
		"another site's form":    {w.URL(), []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 403},
		"a form's type":          {w.URL(), []string{"Content-Type", "text/plain"}, 415},
	} {
		response, text := w.send(http.MethodPost, c.base+"api/save", body, c.headers...)
		if _, err := os.Stat("new.spec"); response.StatusCode != c.code || err == nil || strings.Contains(text, w.token) {
			t.Fatalf("%s: answered %d %s", name, response.StatusCode, text)
		}
	}
	for _, path := range []string{"", "main.js", "report.html", "screenshot.png", "snapshot.xml"} {
		if response, _ := w.send(http.MethodGet, origin+"/"+path, nil); response.StatusCode != 403 {
			t.Errorf("/%s with no token: %d", path, response.StatusCode)
		}
	}
	for destination, code := range map[string]int{"document": 200, "iframe": 403, "script": 403} {
		if response, _ := w.send(http.MethodGet, w.URL(), nil, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", destination); response.StatusCode != code {
			t.Errorf("as another site's %s: %d, want %d", destination, response.StatusCode, code)
		}
	}
	w.send(http.MethodGet, w.URL()+"api/save", body)
	if fileExists("new.spec") {
		t.Error("a GET saved the file")
	}
	for _, host := range []string{address.String(), "localhost:" + port} {
		response, text := w.send(http.MethodPost, w.URL()+"api/save", body, "Host", host, "Origin", "http://"+host, "Sec-Fetch-Site", "same-origin")
		if response.StatusCode != 200 || content(t, "new.spec") != "// saved" {
			t.Errorf("its own page at %s: %d %s", host, response.StatusCode, text)
		}
	}
}

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestTokenStaysInTheAddress(t *testing.T) {
	w := serve(t, Options{})
	other, err := Listen(Options{Flags: settings.New()})
	must(t, err)
	must(t, other.listener.Close())
	if other.token == w.token || len(w.token) < 26 {
		t.Errorf("two tokens are %s and %s", w.token, other.token)
	}
	response, _ := w.get("")
	policy := response.Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	if response.Header.Get("Referrer-Policy") != "no-referrer" || response.Header.Get("Cache-Control") != "no-store" || len(response.Cookies()) > 0 {
		t.Errorf("the headers are %v", response.Header)
	}
	if response, _ := w.send(http.MethodGet, strings.TrimSuffix(w.URL(), "/"), nil); response.Header.Get("Location") != "/"+w.token+"/" {
		t.Errorf("without the last slash: %d %v", response.StatusCode, response.Header)
	}
}

func TestPathsStayInTheFolders(t *testing.T) {
	outside, beside := t.TempDir(), t.TempDir()
	w := serve(t, Options{Spec: filepath.Join(beside, "own.spec")})
	for _, path := range []string{filepath.Join(outside, "other.spec"), "../other.spec"} {
		write(t, path, "// private")
	}
	must(t, os.Symlink(outside, "folder"))
	must(t, os.Symlink(filepath.Join(outside, "other.spec"), "link.spec"))
	for _, path := range []string{"../other.spec", "new/../../other.spec", "../work-2/other.spec", filepath.Join(outside, "other.spec"), "folder/other.spec", "folder/new/new.spec", "link.spec"} {
		for _, name := range []string{"open", "read", "save", "check", "format", "possible", "snapshot", "draft", "run"} {
			w.refuses(name, fields{"path": path}, 400, "is outside")
		}
		w.refuses("load", fields{"file": path}, 400, "is outside")
	}
	for _, app := range []string{"..", "../other.spec?x", "folder", "file://" + outside, "alice=../other.spec"} {
		for _, name := range []string{"open", "app"} {
			w.refuses(name, fields{"path": "counter.spec", "app": app}, 400, "is outside")
		}
	}
	must(t, os.Symlink(filepath.Join(outside, "missing.spec"), "dangling.spec"))
	w.refuses("save", fields{"path": "dangling.spec"}, 400, "cannot be used")
	w.refuses("save", fields{"path": "counter.html"}, 400, "must end in .spec")
	w.refuses("load", fields{"file": "."}, 400, "is not a file")
	if entries, _ := os.ReadDir(outside); len(entries) != 1 || content(t, "link.spec") != "// private" {
		t.Errorf("the folder outside has changed: %v", entries)
	}
	// The .. is taken before the link is followed, in the check and in the use alike.
	for path, written := range map[string]string{"deep/er/new.spec": "deep/er/new.spec", filepath.Join(beside, "new.spec"): filepath.Join(beside, "new.spec"), "folder/../here.spec": "here.spec"} {
		ask[file](w, "save", fields{"path": path, "text": "// mine"})
		if content(t, written) != "// mine" {
			t.Errorf("%s was not saved", path)
		}
	}
}

func TestUnreadableRequestsAreRefused(t *testing.T) {
	w := serve(t, Options{})
	w.refuses("check", "text", 400, "cannot be read")
	w.refuses("run", fields{"browser": "other"}, 400, "unknown field")
	w.refuses("save", fields{"path": "new.spec", "text": strings.Repeat("x", mostSpecBytes+1)}, 400, "at most 1 MB")
	w.refuses("widget", fields{"snapshot": "old"}, 400, "has been replaced")
}
