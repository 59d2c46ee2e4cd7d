package chromium

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

func TestObstaclesSayWhy(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`
		<button disabled>Off</button><input aria-label="Fixed" readonly><select aria-label="Size"><option>S</select><button onclick="alert('Hi')">Greet</button>
		<p style="position: relative"><button>Under</button><span class="glass" style="position: absolute; inset: 0"></span></p>
		<button style="position: fixed; left: -500px">Away</button><button style="pointer-events: none">Numb</button>`))})
	for _, c := range [][4]string{
		{"click", `button "Off"`, "", "it is disabled"},
		{"click", `button "Under"`, "", "covered by span.glass"},
		{"click", `button "Away"`, "", "it is outside the viewport, and cannot be scrolled into it"},
		{"click", `button "Numb"`, "", "it takes no pointer events"},
		{"fill", `textbox "Fixed"`, "x", "it is read-only"},
		{"select", `combobox`, "XL", `it has no option "XL"; it has "S"`},
		{"accept", "", "", "no dialog is open"},
		{"closetab", "", "", "this is the only tab"},
		{"visit", "", "file:///", `"file:///" is not a web address`},
	} {
		if got, _ := errors.AsType[*mapper.Obstacle](s.try(c[0], c[1], c[2])); got == nil || got.Reason != c[3] || got.Begun {
			t.Errorf("%s %s: got %+v, want %q", c[0], c[1], got, c[3])
		}
	}
	s.do("click", `button "Greet"`, "")
	if err := s.try("press", "", "Enter"); fmt.Sprint(err) != `a dialog is open: "Hi"` {
		t.Errorf("a key went past a dialog: %v", err)
	}
}

func TestInputIsTrustedAndTypedKeyByKey(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`<input aria-label="Name" value="old"><output></output><script>
		for (const type of ["click", "keydown"]) addEventListener(type, (e) => (document.querySelector("output").value += " " + [e.isTrusted, e.key, e.keyCode].join(":")))</script>`))})
	s.do("fill", "textbox", "A'é")
	s.wantText("status", "true:: true:A:65 true:':222 true:é:0")
	s.wantText("textbox", "A'é")
}

func TestEmulation(t *testing.T) {
	t.Parallel()
	url := serve(t, pageHandler(`<meta name="viewport" content="width=device-width"><output></output><script>document.querySelector("output").value =
		[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints > 0, navigator.language, (1234.5).toLocaleString(), new Date(0).getHours()].join(" ")</script>`))
	start(t, mapper.Options{App: url, Width: 640, Height: 480, Locale: "de-DE", Timezone: "Asia/Tokyo"}).wantText("status", "640 480 1 false de-DE 1.234,5 9")
	start(t, mapper.Options{App: url, Device: "phone", Locale: "en-US", Timezone: "UTC"}).wantText("status", "393 851 3 true en-US 1,234.5 0")
}

func TestOptionsAreChecked(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]mapper.Options{
		"did you mean phone?": {Device: "phon"}, "not a locale": {Locale: "not one"}, "not a time zone": {Timezone: "Mars/Base"},
		"not an origin": {Origins: []string{"https://a.example/path"}}, "from 1 to 10000": {Width: 5}, "HTTP does not allow": {Headers: http.Header{"A b": {"c"}}},
		"no browser at": {Browser: filepath.Join(t.TempDir(), "none")},
	} {
		if _, err := Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUsualPlaces(t *testing.T) {
	t.Setenv("ProgramFiles", "programs")
	for system, want := range map[string]string{
		"darwin": "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "windows": "programs/Microsoft/Edge/Application/msedge.exe",
	} {
		if places := usualPlaces(system); !slices.Contains(places, filepath.FromSlash(want)) {
			t.Errorf("%s: %q lacks %s", system, places, want)
		}
	}
}

func TestHeadersAndCookiesGoOnlyToTheApp(t *testing.T) {
	t.Parallel()
	var leaked atomic.Value
	other := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { leaked.Store(request.Header.Get("X-Team")) }))
	url := serve(t, http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		pageHandler(fmt.Sprintf(`<output>%s %s</output><script src="%s"></script>`, request.Header.Get("X-Team"), request.Header.Get("Cookie"), other))(response, request)
	}))
	start(t, mapper.Options{App: url, Headers: http.Header{"X-Team": {"qa"}}, Cookies: []*http.Cookie{{Name: "a", Value: "b"}}}).wantText("status", "qa a=b")
	if got := leaked.Load(); got != "" {
		t.Errorf("the other server got %v", got)
	}
}

func TestOriginsKeepTheRunInside(t *testing.T) {
	t.Parallel()
	var visits atomic.Int32
	outside := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	allowed := serve(t, pageHandler("<title>Allowed</title><p>in</p>"))
	url := serve(t, pageHandler(fmt.Sprintf(`<title>App</title><img src="%s"><a href="%[1]s">Out</a> <a target="_blank" href="%[1]s">Tab</a> <a href="%s">In</a>`, outside, allowed)))
	s := start(t, mapper.Options{App: url, Origins: []string{allowed}})
	for _, link := range []string{"Out", "Tab"} {
		s.do("click", `link "`+link+`"`, "")
		if s.Tree.Title != "App" || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], outside) {
			t.Errorf("after %s: %q, %q", link, s.Tree.Title, s.Warnings)
		}
	}
	s.do("click", `link "In"`, "")
	if s.Tree.Title != "Allowed" || visits.Load() != 0 {
		t.Errorf("on %q, with %d requests outside", s.Tree.Title, visits.Load())
	}
}

func TestSelfSignedCertificateOnRequest(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(pageHandler("<output>secure</output>"))
	t.Cleanup(server.Close)
	if err := open(t, mapper.Options{App: server.URL}).Start(t.Context()); err == nil || !strings.Contains(err.Error(), "--insecure") {
		t.Errorf("without the option: %v", err)
	}
	start(t, mapper.Options{App: server.URL, Insecure: true}).wantText("status", "secure")
}

const visitCounter = `<button onclick="localStorage.n = sessionStorage.n = document.cookie = 'n=1'; indexedDB.open('d').onupgradeneeded = (e) => e.target.result.createObjectStore('s').put({ a: 1 }, 'k')">Mark</button>
	<output></output><script>indexedDB.databases().then((found) => (document.querySelector("output").value = [localStorage.n, sessionStorage.n, document.cookie, found.length].join("|")))</script>`

func (s *session) wantStorage(want string) {
	s.t.Helper()
	for range 100 {
		if len(s.all("status")) == 0 {
			s.look(mapper.Look{Again: true})
		}
	}
	s.wantText("status", want)
}

func TestKeep(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(visitCounter))})
	s.do("click", "button", "")
	s.restart()
	s.wantStorage("|||0")
	s.do("click", "button", "")
	if err := s.Keep(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.restart()
	s.wantStorage("n=1|n=1|n=1|1")
}

func TestKeepCopiesIndexedDBWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	const withStore = `{ const opening = indexedDB.open("d"); opening.onupgradeneeded = () => opening.result.createObjectStore("s");
		const store = () => opening.result.transaction("s", "readwrite").objectStore("s"); opening.onsuccess = async () => { %s } }`
	s := start(t, mapper.Options{App: serve(t, runnerRoutes())})
	s.run(fmt.Sprintf(withStore, `store().put({ list: ["Date", undefined, NaN, 5n], map: new Map([[1, new Set([/a/g])]]),
		bytes: new Uint16Array([1, 600, 3]).subarray(1), file: new File(["é"], "a.txt", {type: "text/plain"}), empty: new ArrayBuffer(0) }, new Date(7))`))
	if err := s.Keep(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.restart()
	s.run(fmt.Sprintf(withStore, `store().get(new Date(7)).onsuccess = async ({ target: { result: { list, map, bytes, file, empty } } }) =>
		add("output", {value: [list.map((item) => typeof item), list[2], ...map.get(1), bytes, file.name, file.type, await file.text(), empty.byteLength].join(" ")})`))
	s.wantStorage("string,undefined,number,bigint NaN /a/g 600,3 a.txt text/plain é 0")

	s.run(fmt.Sprintf(withStore, `const key = await crypto.subtle.generateKey({name: "AES-GCM", length: 128}, false, ["encrypt"]); store().put({key}, 1)`))
	if err := s.Keep(t.Context()); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a key that cannot be exported gave %v", err)
	}
}

func TestAttach(t *testing.T) {
	t.Parallel()
	// The host stands for a browser that someone else started, with the app open in it.
	host := start(t, mapper.Options{App: serve(t, pageHandler(visitCounter)), Flags: []string{"--remote-debugging-port=0"}})
	host.do("click", "button", "")
	written, err := os.ReadFile(filepath.Join(host.process.profile, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	port := strings.Fields(string(written))[0]

	guest := start(t, mapper.Options{Attach: port, ClearStorage: true})
	guest.wantStorage("|||0")
	if err := guest.Close(); err != nil {
		t.Fatal(err)
	}
	host.do("reload", "", "")
	host.wantStorage("n=1|n=1|n=1|1")

	// Electron can open no context, so there the app's own window is cleared and driven.
	options := mapper.Options{Attach: port, ClearStorage: true, App: host.URL()}
	attached, err := connect(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	window, err := attached.open(t.Context(), options, host.Page().ID)
	if err != nil {
		t.Fatal(err)
	}
	defer window.Close()
	own := &session{Device: window, t: t}
	for range 2 {
		own.restart()
		own.wantStorage("|||0")
		own.do("click", "button", "")
	}
}

func TestHangAndCrashAreTheAppsAndLeaveTheDeviceUsable(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`<button onclick="for (;;);">Loop</button>`))})
	_, err := s.Perform(t.Context(), mapper.Input{Verb: "click", Targets: []*snapshot.Node{s.one("button")}}, mapper.Look{})
	if crash, _ := errors.AsType[*mapper.Crash](err); crash == nil || crash.Kind != mapper.Hang {
		t.Errorf("an endless loop gave %v", err)
	}
	s.restart()
	unlock := s.Lock()
	send(tabOf(s.Page()).endpoint, page.Crash, cdp.Empty{})
	unlock()
	_, err = s.Observe(t.Context(), mapper.Look{Again: true})
	if crash, _ := errors.AsType[*mapper.Crash](err); crash == nil || crash.Kind != mapper.Death {
		t.Errorf("a crashed tab gave %v", err)
	}
	s.restart()
	s.wantText("button", "Loop")
}

func TestLimitsOfAPage(t *testing.T) {
	t.Parallel()
	s := open(t, mapper.Options{App: serve(t, pageHandler(`<body><script>let at = document.body; for (let n = 0; n < 1100; n++) at = at.appendChild(document.createElement("span"))</script>`))})
	if err := s.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Observe(t.Context(), usual); err == nil || !strings.Contains(err.Error(), "more than 1000 deep") {
		t.Errorf("got %v", err)
	}
}

func TestScreenshotFindsTheWidget(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`<div id="red" style="margin: 2000px 100px; width: 60px; height: 40px; background: #f00"></div>`))})
	shot, err := s.Screenshot(t.Context(), s.one(`id "red"`))
	if err != nil {
		t.Fatal(err)
	}
	red, green, _, _ := shot.Image.At(shot.Widget.Min.X+1, shot.Widget.Min.Y+1).RGBA()
	if shot.Widget.Dx() != 60 || shot.Widget.Dy() != 40 || red != 0xffff || green != 0 {
		t.Errorf("the widget is at %v, where the picture has red %x and green %x", shot.Widget, red, green)
	}
}
