package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp/remote"
)

const (
	sessionValue = "s3ss10n-9f8e7d6c5b4a"
	tokenValue   = "t0k3n-1a2b3c4d5e6f7g8h"
)

// homePage shows all that a login left, and with ?store leaves it.
const homePage = `<!doctype html><p id="who">%s</p><p id="stored"></p><button onclick="throw new Error(localStorage.token)">Leak</button>
<script>
  const storing = location.search === "?store", opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => opening.result.createObjectStore("users");
  opening.onsuccess = () => {
    const users = opening.result.transaction("users", "readwrite").objectStore("users");
    if (storing) localStorage.token = %q, users.put({ since: new Date(5000), roles: new Set(["admin"]) }, "ada");
    const reading = users.get("ada");
    users.transaction.oncomplete = () => {
      stored.textContent = [localStorage.token?.length, reading.result?.since.getTime(), ...reading.result?.roles ?? []].join(" ");
      if (storing) fetch("/done");
    };
  };
</script>`

// signIn is an app that sends a guest to another site, whose button opens a popup that signs them in.
type signIn struct {
	app string
	// asked and done are closed when the other site's page has loaded, and when the app has stored the login.
	asked, done chan struct{}
}

func newSignIn(t *testing.T) *signIn {
	s, routes := &signIn{asked: make(chan struct{}), done: make(chan struct{})}, http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.app = server.URL
	provider := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	routes.HandleFunc("/{$}", func(response http.ResponseWriter, request *http.Request) {
		if cookie, err := request.Cookie("sid"); err != nil || cookie.Value != sessionValue {
			http.Redirect(response, request, provider+"/provider", http.StatusFound)
			return
		}
		fmt.Fprintf(response, homePage, "ada", tokenValue)
	})
	routes.HandleFunc("/provider", func(response http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(response, `<!doctype html><button onclick="open('/popup', '', 'popup')">Sign in</button>
			<script>onmessage = () => (location = "%s/back"); document.querySelector("button").focus(); fetch("/asked")</script>`, s.app)
	})
	routes.HandleFunc("/popup", func(response http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(response, `<!doctype html><script>localStorage.hint = "dark"; opener.postMessage(""); close()</script>`)
	})
	routes.HandleFunc("/back", func(response http.ResponseWriter, request *http.Request) {
		http.SetCookie(response, &http.Cookie{Name: "sid", Value: sessionValue, HttpOnly: true})
		http.Redirect(response, request, "/?store", http.StatusFound)
	})
	for path, reached := range map[string]chan struct{}{"/asked": s.asked, "/done": s.done} {
		tell := sync.OnceFunc(func() { close(reached) })
		routes.HandleFunc(path, func(http.ResponseWriter, *http.Request) { tell() })
	}
	return s
}

// signer is at a running guispec login, with a hand in its window through a DevTools connection of their own.
type signer struct {
	*exec.Cmd
	t        *testing.T
	terminal io.Writer
	said     bytes.Buffer
	ended    chan struct{}
	tab      *remote.Conn
}

func newDisplay(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	numbers, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(numbers).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

func (s *signIn) open(t *testing.T, file string) *signer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	devTools := listener.Addr().(*net.TCPAddr)
	listener.Close()
	p := &signer{t: t, ended: make(chan struct{}), Cmd: exec.CommandContext(t.Context(), "guispec", "login", s.app, "-o", file,
		fmt.Sprintf("--browser-flags=--remote-debugging-port=%d", devTools.Port), "--browser-flags=--disable-gpu",
		"--browser-flags=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), "DISPLAY="+newDisplay(t)), &p.said, &p.said
	p.terminal, err = p.StdinPipe()
	if err = cmp.Or(err, p.Start()); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // The test reads the exit code.
		close(p.ended)
	}()
	p.await(s.asked)
	var tabs []struct{ Type, WebSocketDebuggerURL string }
	listed, err := askCount("http://"+devTools.String(), "json/list")
	if err = cmp.Or(err, json.Unmarshal([]byte(listed), &tabs)); err != nil {
		t.Fatal(err)
	}
	for _, tab := range tabs {
		if tab.Type == "page" {
			p.tab, err = remote.DialContext(t.Context(), tab.WebSocketDebuggerURL)
		}
	}
	if p.tab == nil {
		t.Fatal(listed, err)
	}
	t.Cleanup(func() { p.tab.Close() })
	return p
}

func (p *signer) await(reached chan struct{}) {
	select {
	case <-reached:
	case <-p.ended:
		p.t.Fatalf("login ended early: %s", &p.said)
	}
}

func (p *signer) send(method, parameters string) {
	if err := p.tab.Write(context.Background(), &cdproto.Message{ID: 1, Method: cdproto.MethodType(method), Params: []byte(parameters)}); err != nil {
		p.t.Fatal(err)
	}
}

func (p *signer) signIn(s *signIn) {
	p.send("Input.dispatchKeyEvent", `{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}`)
	p.await(s.done)
}

func (p *signer) wantEnd(code int, words string) {
	p.t.Helper()
	<-p.ended
	if said := p.said.String(); p.ProcessState.ExitCode() != code || !strings.Contains(said, words) || strings.Contains(said, sessionValue) {
		p.t.Fatalf("login ended with %d, want %d and %q: %s", p.ProcessState.ExitCode(), code, words, said)
	}
}

// replay runs a spec that is ready only for one who is signed in, and whose one action throws a stored value.
func (s *signIn) replay(t *testing.T, file string, flags ...string) {
	t.Helper()
	folder := filepath.Dir(file)
	text := fmt.Sprintf(`app %q
option storage-state = %q
widget who = id "who"
widget stored = id "stored"
widget leak = button "Leak"
ready who.text == "ada" && stored.text == "%d 5000 admin"
action Leak
  do click leak
`, s.app, filepath.Base(file), len(tokenValue))
	if err := os.WriteFile(filepath.Join(folder, "a.spec"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	said, _ := exec.Command("guispec", append([]string{"replay", filepath.Join(folder, "a.spec"), "--events", "Leak", "--out", out}, flags...)...).CombinedOutput()
	if !bytes.Contains(said, []byte("Error: «token»")) {
		t.Fatalf("the replay says: %s", said)
	}
	if found, _ := exec.Command("grep", "-rl", "-e", sessionValue, "-e", tokenValue, out).Output(); len(found) > 0 {
		t.Errorf("a secret is in %s", found)
	}
}

func TestLoginSavesWhatARunSignsInWith(t *testing.T) {
	t.Parallel()
	s, file := newSignIn(t), filepath.Join(t.TempDir(), "login.json")
	if err := os.WriteFile(file, []byte(`{"cookies": [], "origins": []}`), 0o644); err != nil {
		t.Fatal(err)
	}
	p := s.open(t, file)
	p.signIn(s)
	p.send("Page.close", "{}")
	p.wantEnd(exitConforms, ".gitignore")
	saved, _ := os.ReadFile(file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || !bytes.Contains(saved, []byte(`"hint"`)) {
		t.Errorf("the file is %v, %v: %s", info, err, saved)
	}
	s.replay(t, file)
}
