package ui

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/verifier"
)

// tour goes through the wizard on one device. It finds a button and a display in a snapshot, and writes a spec
// of them which says that one press gives the text. That spec must pass, and one with another text must fail.
func (w wizard) tour(app, button, text string, isDisplay func(node) bool) {
	w.t.Helper()
	head := ask[file](w, "open", fields{"path": "new.spec", "app": app}).Text + "option timeout = 1s\n"
	tree := w.snapshot(fields{"path": "new.spec", "text": head})
	if response, picture := w.get("screenshot.png?" + tree.ID); response.StatusCode != 200 || !strings.HasPrefix(picture, "\x89PNG") {
		w.t.Errorf("the screenshot answers %d", response.StatusCode)
	}
	display := ask[details](w, "widget", pointing{tree.ID, slices.IndexFunc(tree.Nodes, isDisplay)})
	head += fmt.Sprintf("widget key = %s\nwidget shown = %s\naction Press\n do click key\n", w.widgetCalled(tree, button).Selector, display.Selector)
	for expected, want := range map[string]verifier.Verdict{text: verifier.Pass, "other": verifier.Fail} {
		ended := w.runText(head+fmt.Sprintf(" post shown.text = %q\n", expected), fields{"events": []string{"Press"}})
		if ended.Error != "" || ended.Run.Result.Verdict != want {
			w.t.Fatalf("expecting %q, the run ended as %+v: %+v", expected, ended, ended.Run.Result)
		}
		if _, report := w.get(fmt.Sprint("report.html?", ended.ID)); !strings.Contains(report, "<title>"+strings.ToUpper(string(want))) {
			w.t.Errorf("the report of a run that ended as %s is %.300s", want, report)
		}
	}
}

func (w wizard) tourCounter() {
	w.t.Helper()
	w.tour("counter.html", "Add one", "1", func(own node) bool { return own.Role == "status" })
}

// devTools returns a free address, and the flag by which a browser listens there.
func devTools(t *testing.T) (address, flag string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String(), fmt.Sprint("--remote-debugging-port=", listener.Addr().(*net.TCPAddr).Port)
}

// attach starts a browser as someone else would, and has the wizard use it.
func (w wizard) attach() string {
	w.t.Helper()
	address, flag := devTools(w.t)
	host, err := chromium.Open(w.t.Context(), mapper.Options{App: "about:blank", Startup: time.Minute, Flags: []string{flag}})
	must(w.t, err)
	w.t.Cleanup(func() { must(w.t, host.Close()) })
	must(w.t, w.options.Flags.Parse([]string{"--attach", address}))
	return address
}

func TestAttachedBrowser(t *testing.T) {
	w := serve(t, Options{})
	address := w.attach()
	w.tourCounter()
	w.end()
	connection, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatalf("the wizard has ended a browser that is not its own: %v", err)
	}
	must(t, connection.Close())
}

func TestAndroidPhone(t *testing.T) {
	phone, stop := appiumtest.Start(appiumtest.Options{}, t.Errorf)
	defer stop()
	w := serve(t, Options{})
	must(t, w.options.Flags.Parse([]string{"--webdriver", phone.URL}))
	w.tour("android:"+appiumtest.Package, "Add", "1", func(own node) bool { return strings.HasSuffix(own.Detail, "count") })
}
