package ui

import (
	"image/color"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func TestSnapshotFollowsSetupAndEventsAndHidesSecrets(t *testing.T) {
	t.Setenv("UI_KEY", "sesame-77")
	w := serve(t, Options{})
	setup := "widget key = textbox\nsetup\n do fill key, secret(\"UI_KEY\")"
	if ended := w.perform("snapshot", w.counter(setup, fields{"events": []string{"Add", "Add"}})); ended.Error != "" {
		t.Fatal(ended.Error)
	}
	tree := ask[shownTree](w, "tree", fields{})
	if tree.Source != "Counter, after 2 events" || !slices.ContainsFunc(tree.Nodes, func(own node) bool { return own.Role == "status" && own.Label == "2" }) {
		t.Errorf("the tree is %+v", tree)
	}
	key := slices.IndexFunc(tree.Nodes, func(own node) bool { return own.Role == "textbox" })
	if got := ask[details](w, "widget", pointing{tree.ID, key}); !slices.Contains(got.Properties, [2]string{"value", `"«UI_KEY»"`}) {
		t.Errorf("the field has %v", got.Properties)
	}
	_, encoded := w.get("screenshot.png")
	picture, err := png.Decode(strings.NewReader(encoded))
	must(t, err)
	if box := tree.Nodes[key].Box; color.GrayModel.Convert(picture.At(box[0]+box[2]/2, box[1]+box[3]/2)) != (color.Gray{Y: 0x55}) {
		t.Error("the secret is not painted over")
	}
	// A string that is made by hand still begins at the app's start.
	if step := ask[composed](w, "possible", w.counter("state began = shown.text\naction Keep\n pre began == \"0\"\n do click plus", fields{"events": []string{"Keep"}})).Steps[0]; step.Error != "" {
		t.Error(step.Error)
	}
	w.refuses("snapshot", w.counter("widgit", nil), 400, "the spec has errors")
}

func TestRunTakesItsSettingsFromThePage(t *testing.T) {
	w := serve(t, Options{})
	version := ask[file](w, "open", fields{"path": "counter.spec"}).Version
	for field, words := range map[string]string{"cases": "whole number", "seed": "--seed", "strategy": "is not a strategy"} {
		w.refuses("run", fields{"path": "counter.spec", "version": version, field: "-x"}, 400, words)
	}
	w.refuses("run", fields{"path": "counter.spec", "version": version, "seed": "99999999999999999999"}, 400, "it needs a whole number from 0")
	if response, _ := w.get("report.html?1"); response.StatusCode != 404 {
		t.Errorf("before a run, the report answers %d", response.StatusCode)
	}
	ended := w.perform("run", fields{"path": "counter.spec", "version": version, "strategy": "random", "seed": "5", "cases": "3", "length": "2", "only": []string{"plus"}})
	result := ended.Run.Result
	if ended.Error != "" || result.Verdict != verifier.Pass || ended.Run.Passed != 6 || len(ended.Run.Strings) != 3 || len(ended.Run.Steps) != 2 {
		t.Fatalf("the run ended as %+v: %+v", ended, ended.Run)
	}
	if result.Elapsed <= result.Seconds {
		t.Errorf("the page is told of %v s in all, and %v s of events", result.Elapsed, result.Seconds)
	}
	if want := "guispec run counter.spec --seed 5 --strategy random --cases 3 --length 2 --only plus --out guispec-repeat --ran-in "; !strings.HasPrefix(result.Command, want) {
		t.Errorf("the command is %s", result.Command)
	}
	onDisk := content(t, "guispec-out/report.html")
	// Another tab runs another spec.
	other := w.runText(listSpec, fields{"events": []string{"Add"}})
	if own := ask[status](w, "task", which{RunOf: "counter.spec"}); own.ID != ended.ID || other.ID == ended.ID || !own.Run.Compares || own.Run.Version != version {
		t.Errorf("the spec's latest run is %+v", own)
	}
	response, report := w.get("report.html?1")
	if report != onDisk || strings.Contains(response.Header.Get("Content-Security-Policy"), "script-src") {
		t.Errorf("the report is not the one on disk, or may run scripts: %v", response.Header)
	}
}

func TestServedReportLinksNoFileThatIsNotServed(t *testing.T) {
	result := verifier.Result{Verdict: verifier.Pass, Exploration: &verifier.Exploration{LCOV: "coverage.lcov"}}
	report, err := servedReport(result)
	must(t, err)
	if page := string(report); !strings.Contains(page, "How much was reached") || strings.Contains(page, "coverage.lcov") {
		t.Errorf("the report is:\n%s", page)
	}
	if result.Exploration.LCOV != "coverage.lcov" {
		t.Error("the result has lost its coverage file")
	}
}

func TestDraftIsOfTheSpecsAppAndWritesNoFile(t *testing.T) {
	w := serve(t, Options{})
	w.refuses("draft", fields{"path": "new.spec", "seconds": 1}, 400, "there is no app")
	w.refuses("draft", w.counter("avoid buton", fields{"seconds": 1}), 400, "the spec has errors")
	w.refuses("draft", w.counter("", fields{"seconds": 0}), 400, "--time")
	ended := w.perform("draft", fields{"path": "new.spec", "text": `app "counter.html"`, "seconds": 1})
	if ended.Draft == nil || len(ended.Draft.Summary) == 0 || !strings.Contains(ended.Draft.Text, `app "counter.html"`) || fileExists("new.spec") {
		t.Fatalf("the draft ended as %+v: %+v", ended, ended.Draft)
	}
	if got := ask[checked](w, "check", fields{"path": "new.spec", "text": ended.Draft.Text}); got.Outline == nil || len(got.Outline.Actions) == 0 {
		t.Errorf("%+v in the draft:\n%s", got, ended.Draft.Text)
	}
}

func TestActionsOfASoundFormPass(t *testing.T) {
	t.Setenv("PASSWORD", "sesame-77")
	w := serve(t, Options{})
	text := "app \"form.html\"\noption timeout = 300ms\n"
	tree := w.snapshot(fields{"path": "new.spec", "text": text})
	for index, own := range tree.Nodes {
		verb, isListed := map[string]string{"User": "fill", "Password": "fill", "Born": "fill", "Age": "fill", "Code": "", "Land": "select", "Stay": "click", "Help": "click", "Sign in": "click"}[own.Label]
		if !isListed || own.Role == "label" || own.Role == "generic" {
			continue
		}
		found := ask[details](w, "widget", pointing{tree.ID, index})
		lines := ask[[]string](w, "action", acting{pointing{tree.ID, index}, "Use" + found.Name, found.Name})
		if found.Verb != verb || (len(lines) == 0) != (verb == "") {
			t.Errorf("%s %s has the verb %q, and the action %q", own.Role, own.Label, found.Verb, lines)
		}
		text += "widget " + found.Name + " = " + found.Selector + "\n" + strings.Join(lines, "\n") + "\n"
	}
	ended := w.runText(text, fields{"seed": "1", "cases": "6", "length": "8"})
	if ended.Error != "" || ended.Run.Result.Verdict != verifier.Pass || strings.Count(text, "action ") != 8 || !strings.Contains(text, `secret("PASSWORD")`) {
		t.Fatalf("the run ended as %+v: %+v, under:\n%s", ended, ended.Run.Result, text)
	}
	if untested := ended.Run.Result.Untested; len(untested) != 1 || untested[0].Name != "Usehelp" {
		t.Errorf("only the disabled button should be left alone: %+v", untested)
	}
}

func TestSpecWithAServerAndNoApp(t *testing.T) {
	w := serve(t, Options{})
	program, err := os.Executable()
	must(t, err)
	text := "serve [" + spec.Format(program) + ", \"serve\", \"{port}\"]\nwidget plus = button \"Add one\"\nsetup\n  do   click plus\n"
	tree := w.snapshot(fields{"path": "new.spec", "text": text + "widgit", "bare": true})
	if !slices.ContainsFunc(tree.Nodes, func(own node) bool { return own.Role == "status" && own.Label == "0" }) {
		t.Errorf("without the setup, the tree is %+v", tree)
	}
	ended := w.perform("draft", fields{"path": "new.spec", "text": text, "seconds": 1})
	if ended.Draft == nil {
		t.Fatalf("the draft ended as %+v", ended)
	}
	loaded, err := spec.Parse("new.spec", ended.Draft.Text)
	if err != nil || !loaded.Serves() || loaded.SetupLength() != 1 || len(loaded.Actions) == 0 {
		t.Errorf("%v in the draft:\n%s", err, ended.Draft.Text)
	}
}

func TestEndOfTheServerEndsItsRun(t *testing.T) {
	w := serve(t, Options{})
	request := fields{"path": "counter.spec", "version": ask[file](w, "open", fields{"path": "counter.spec"}).Version, "cases": "1000000", "length": "2"}
	ask[status](w, "run", request)
	w.await(func(latest status) bool { return latest.Run.Passed > 0 })
	w.refuses("run", request, 400, "a run is under way")
	ask[struct{}](w, "stop", which{ID: 7})
	if passed := w.await(func(status) bool { return true }).Run.Passed; !w.await(func(latest status) bool { return latest.Run.Passed > passed+2 }).Running {
		t.Error("the Stop of another task has ended the run")
	}
	w.end()
	if w.tasks[0].Running || !w.tasks[0].Stopped || !strings.Contains(content(t, "guispec-out/result.json"), `"verdict": "error"`) {
		t.Errorf("the task is %+v", w.tasks[0].status)
	}
}

func TestLiveViewFollowsWhatBecameOfAString(t *testing.T) {
	var live run
	good, bad := verifier.Step{Event: "Add", OK: true}, verifier.Step{Event: "Add"}
	live.stepped("late", good)
	live.ended(&verifier.String{Title: "late", Verdict: verifier.Fail, Steps: []verifier.Step{{OK: true}, bad}})
	live.ended(&verifier.String{Title: "launch", Verdict: verifier.Fail, Steps: []verifier.Step{{}}})
	live.stepped("hurried", bad)
	live.ended(&verifier.String{Title: "hurried", Verdict: verifier.Pass})
	if live.Passed != 0 || live.Failed != 2 || !live.Strings[0].Red || !live.Strings[1].Red || live.Strings[2].Red {
		t.Errorf("the view is %+v", live)
	}
	for range 100 {
		for range 100 {
			live.stepped("again", good)
		}
		live.ended(&verifier.String{Title: "again", Verdict: verifier.Pass})
	}
	if len(live.Strings) != mostLiveStrings || len(live.Steps) != mostLiveSteps || live.Strings[0].Title != "late" || live.Passed != 10_000 {
		t.Errorf("after a long run, the view has %d strings from %s, and %d steps", len(live.Strings), live.Strings[0].Title, len(live.Steps))
	}
}
