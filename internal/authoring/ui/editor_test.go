package ui

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const stored = `<snapshot format="1"><document>
<status>0</status><button name="Add one" id="plus" bounds="1,2 30x40"/><button name="Clear"/>
<link name="More"/><link name="More"/><paragraph visible="false">Unseen</paragraph><paragraph>Key: sesame-77</paragraph>
</document></snapshot>`

func TestSaveLosesNothingThatChangedOnDisk(t *testing.T) {
	w := serve(t, Options{})
	opened := ask[file](w, "open", fields{"path": "counter.spec"})
	write(t, "counter.spec", "// theirs\r\n")
	must(t, os.Chmod("counter.spec", 0o640))
	opened.Text = "// mine\n"
	refused := w.refuses("save", opened, 409, "has changed on disk")
	w.refuses("run", fields{"path": "counter.spec", "version": opened.Version}, 409, "has changed on disk")
	w.refuses("save", file{Path: "counter.spec", Text: "// begun as a new file"}, 409, "has changed on disk")
	if refused.Disk == nil || refused.Disk.Text != "// theirs\n" || content(t, "counter.spec") != "// theirs\r\n" {
		t.Fatalf("the page is told of %+v, and the file holds %q", refused.Disk, content(t, "counter.spec"))
	}
	opened.Version = refused.Disk.Version
	saved := ask[file](w, "save", opened)
	if info, _ := os.Stat("counter.spec"); content(t, "counter.spec") != "// mine\r\n" || info.Mode().Perm() != 0o640 {
		t.Errorf("the file holds %q, with the mode %s", content(t, "counter.spec"), info.Mode())
	}
	if again := ask[file](w, "read", fields{"path": "counter.spec"}); again != saved {
		t.Errorf("saved %+v, and read %+v", saved, again)
	}
}

func TestNewSpecNamesItsAppFromItsOwnFolder(t *testing.T) {
	w := serve(t, Options{})
	opened := ask[file](w, "open", fields{"path": "specs/new.spec", "app": "counter.html?x"})
	if opened.Text != "app \"../counter.html?x\"\n" || opened.Version != "" || fileExists("specs") {
		t.Errorf("opened %+v", opened)
	}
	if begun := ask[beginning](w, "start", fields{}); begun.Path != "specs/new.spec" || !slices.Equal(begun.Files[".spec"], []string{"counter.spec"}) {
		t.Errorf("a page that is loaded again gets %+v", begun)
	}
}

func TestProblemsHaveTheirPlaces(t *testing.T) {
	w := serve(t, Options{})
	write(t, "start.xml", stored)
	write(t, "used.spec", "\nstate x = 1 +* 2")
	ask[shownTree](w, "load", w.counter("", fields{"file": "start.xml"}))
	for more, want := range map[string]problem{
		"invariant \"é\": cont > 0":   {Line: 21, Column: 16, Message: "did you mean count?"},
		"option strategy = \"rando\"": {Line: 21, Column: 19, Message: "is not a strategy"},
		"use \"used.spec\"":           {File: "used.spec", Line: 2, Column: 14},
		"widget more = link":          {Line: 21, Column: 8, Message: "2 "},
		"widget gone = button \"Ad\"": {Line: 21, Column: 8, Message: "gone", Warning: true},
	} {
		problems := ask[checked](w, "check", w.counter(more, nil)).Problems
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want.Message) {
			t.Errorf("%s: %+v", more, problems)
			continue
		}
		want.Message = problems[0].Message
		if problems[0] != want {
			t.Errorf("%s: %+v, want %+v", more, problems[0], want)
		}
	}
	got := ask[checked](w, "check", w.counter("option cases = 7\nwidget key(k) = button \"{k}\"\naction Key(k in [\"Clear\"])\n do click key(k)", nil))
	if diff := cmp.Diff([]touched{{"plus", []string{}}, {"clear", []string{}}, {"key", []string{`key("Clear")`}}}, got.Outline.Widgets); diff != "" || got.Outline.Defaults["cases"] != "7" {
		t.Errorf("%s%+v", diff, got)
	}
}

func TestStoredSnapshotIsBrowsedWithItsSecretsMasked(t *testing.T) {
	t.Setenv("UI_KEY", "sesame-77")
	w := serve(t, Options{})
	write(t, "start.xml", stored)
	tree := ask[shownTree](w, "load", w.counter(`define key = secret("UI_KEY")`, fields{"file": "start.xml"}))
	if diff := cmp.Diff(node{Role: "button", Label: "Add one", Detail: "#plus", Box: [4]int{1, 2, 30, 40}}, tree.Nodes[2]); diff != "" {
		t.Error(diff)
	}
	for query, want := range map[string][]int{"ONE add": {2}, "#plus": {2}, "link": {4, 5}, `button "Clear"`: {3}, `button "Add"`: {}, "unseen": {6}, "sesame": {}} {
		if got := ask[matches](w, "search", searching{tree.ID, query}); !slices.Equal(got.Nodes, want) || got.Error != "" {
			t.Errorf("%s finds %+v, want %v", query, got, want)
		}
	}
	if got := ask[matches](w, "search", searching{tree.ID, `css "a["`}); got.Error == "" {
		t.Error("a broken selector has no error")
	}
	if unique, twin, hidden := ask[details](w, "widget", pointing{tree.ID, 2}), ask[details](w, "widget", pointing{tree.ID, 5}), ask[details](w, "widget", pointing{tree.ID, 6}); unique.Selector != `button "Add one"` || unique.Index != -1 || twin.Selector != `link "More"` || twin.Index != 1 || hidden.Selector != "" {
		t.Errorf("the details are %+v, %+v and %+v", unique, twin, hidden)
	}
	w.refuses("widget", pointing{tree.ID, len(tree.Nodes)}, 400, "no widget")
	_, whole := w.post("tree", fields{})
	_, widget := w.post("widget", pointing{tree.ID, 7})
	_, warning := w.post("check", w.counter(`widget near = text "Key: ses"`, nil))
	_, stored := w.get("snapshot.xml")
	for _, answer := range []string{whole, widget, warning, stored} {
		if strings.Contains(strings.ToLower(answer), "sesame") || !strings.Contains(answer, "«UI_KEY»") {
			t.Errorf("the secret is not masked in %s", answer)
		}
	}
}

func TestAndroidDumpIsLoaded(t *testing.T) {
	w := serve(t, Options{})
	write(t, "dump.xml", `<hierarchy rotation="0"><node class="android.widget.Button" text="Send" enabled="true" bounds="[0,0][90,40]"/></hierarchy>`)
	tree := ask[shownTree](w, "load", fields{"file": "dump.xml"})
	if !slices.ContainsFunc(tree.Nodes, func(own node) bool { return own.Role == "button" && own.Label == "Send" }) {
		t.Errorf("the tree is %+v", tree)
	}
	w.refuses("load", fields{"file": "counter.html"}, 400, "counter.html")
}

func TestOnlyPossibleEventsAreOffered(t *testing.T) {
	w := serve(t, Options{})
	for events, want := range map[string]string{
		"":                "Add",
		"Add":             "Add Reset",
		"Add Add Add":     "Reset",
		"Add Reset":       "Add",
		"Reset Add":       "the spec does not allow it here: count > 0",
		"Ad":              "the spec has no action Ad; did you mean Add?",
		"Add Add(1) Plus": "Add takes no",
	} {
		got := ask[composed](w, "possible", w.counter("", fields{"events": strings.Fields(events)}))
		var words []string
		for _, own := range got.Offers {
			for _, event := range own.Events {
				words = append(words, event.Event)
			}
		}
		if last := len(got.Steps) - 1; last >= 0 && got.Steps[last].Error != "" {
			words = append(words, got.Steps[last].Error[:min(len(want), len(got.Steps[last].Error))])
		}
		if strings.Join(words, " ") != want {
			t.Errorf("after %q: %+v, want %s", events, got, want)
		}
	}
	wide := ask[composed](w, "possible", w.counter("action Pick(n in 1..1000000)\n pre plus.enabled\n do click plus", nil)).Offers[2]
	if !wide.More || len(wide.Events) != 30 || !wide.Events[0].Guess {
		t.Errorf("a wide domain offers %+v", wide)
	}
}
