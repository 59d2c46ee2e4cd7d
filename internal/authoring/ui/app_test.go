package ui

import (
	"os"
	"strings"
	"testing"

	"github.com/guispec/guispec/spec"
)

func TestAppIsWrittenIntoTheSpec(t *testing.T) {
	w := serve(t, Options{})
	two := "app alice = \"counter.html\"\napp bob = \"counter.html\"\n"
	for _, own := range []struct{ text, app, want string }{
		{"// Mine.\napp \"counter.html\"\nstate x = 1", "list.html", "// Mine.\napp \"list.html\"\nstate x = 1"},
		{"app  \"list.html\"  // kept\n", "list.html", "app  \"list.html\"  // kept\n"},
		{"app \"counter\" +\n \".html\"\nwidgit", "list.html", "app \"list.html\"\nwidgit"},
		{"state apple = 1\n", "http://localhost:1/", "app \"http://localhost:1/\"\nstate apple = 1\n"},
		{appHint + "\n", "list.html?a=b", "app \"list.html?a=b\"\n"},
		{"app alice = \"counter.html\"", "list.html", "app alice = \"list.html\""},
		{two, "bob=list.html", "app alice = \"counter.html\"\napp bob = \"list.html\"\n"},
	} {
		if got := ask[string](w, "app", fields{"path": "new.spec", "text": own.text, "app": own.app}); got != own.want {
			t.Errorf("%s in %q gives %q, want %q", own.app, own.text, got, own.want)
		}
	}
	w.refuses("app", fields{"path": "new.spec", "text": two, "app": "list.html"}, 400, "say which")
	for _, name := range []string{"open", "app"} {
		w.refuses(name, fields{"path": "new.spec", "app": "http://ada:sesame@localhost:1/"}, 400, "no place for a password")
	}
}

func TestAppOfTheCommandLineIsOnlyTheFirstSpecs(t *testing.T) {
	w := serve(t, Options{App: "list.html"})
	ask[file](w, "open", fields{"path": "new.spec", "app": "list.html"})
	if begun := ask[beginning](w, "start", fields{}); begun.App != "" {
		t.Errorf("another page would write %s into its spec", begun.App)
	}
	if got := ask[checked](w, "check", w.counter("", nil)).Outline.App; got != "counter.html" {
		t.Errorf("the other spec's app is %s", got)
	}
}

func TestBareSnapshotOfASpecWithErrors(t *testing.T) {
	w := serve(t, Options{})
	tree := w.snapshot(w.counter("widgit x = link\nsetup\n do click nothing\n", fields{"bare": true}))
	if tree.Source != "Counter, at its start" {
		t.Errorf("the snapshot is of %s", tree.Source)
	}
	w.refuses("snapshot", fields{"path": "new.spec", "text": `app "counter.html`, "bare": true}, 400, "new.spec:1:")
	for text, blind := range map[string]bool{`app "counter.html"`: false, `app "list.html"`: true, "app \"counter.html\"\nsetup\n do reload": true} {
		if got := ask[composed](w, "possible", fields{"path": "new.spec", "text": text}); got.Blind != blind {
			t.Errorf("for %q the model is blind: %t", text, got.Blind)
		}
	}
}

func TestSalvageKeepsTheApp(t *testing.T) {
	w := serve(t, Options{})
	write(t, "used.spec", "state x = 1 +* 2")
	for _, broken := range []string{"state x = (", "use \"used.spec\"", "use \"missing.spec\"", "action A\n do clik y\n post z = 1", "define a = b\ndefine b = nope\ninvariant \"x\": a"} {
		loaded, err := w.salvage(editing{"new.spec", "define page2 = \"list.html\"\napp page2\n" + broken})
		if err != nil || shownApp(loaded) != "list.html" {
			t.Errorf("%q leaves no app: %v", broken, err)
		}
	}
}

func TestBareSnapshotKeepsOnlyTheServers(t *testing.T) {
	loaded, err := spec.Parse("a.spec", "define program = \"server {port}\"\nserve program\nwidget go = button\ndefine shown = go.visible\nsetup\n do click go")
	must(t, err)
	servers, err := serversOf(loaded)
	must(t, err)
	if !servers.Serves() || servers.SetupLength() > 0 {
		t.Errorf("what is left is %q", servers.Files[0].Text)
	}
}

func TestLineEndingsFollowTheText(t *testing.T) {
	w := serve(t, Options{})
	write(t, "windows.spec", "// one\r\n// two\r\n")
	opened := ask[file](w, "open", fields{"path": "windows.spec"})
	must(t, os.Remove("windows.spec"))
	for _, path := range []string{"copy.spec", "windows.spec"} {
		opened.Path = path
		if saved := ask[file](w, "save", opened); !saved.CRLF || strings.Count(content(t, path), "\r\n") != 2 {
			t.Errorf("%s holds %q", path, content(t, path))
		}
	}
}
