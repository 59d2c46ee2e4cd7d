package verifier_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
)

func untested(result *verifier.Result) string {
	var lines []string
	for _, one := range result.Untested {
		lines = append(lines, one.Kind+" "+one.Name+" "+one.Reason)
	}
	return strings.Join(lines, "; ")
}

func nodes(t *testing.T, body string) []*snapshot.Node {
	t.Helper()
	tree, err := snapshot.Read("tree", strings.NewReader(`<snapshot format="1"><document>`+body+`</document></snapshot>`))
	if err != nil {
		t.Fatal(err)
	}
	return tree.Root.Children
}

func TestAllThatDidNotRunIsUntested(t *testing.T) {
	const text = "action Rare\n weight 0\n do click key(\"idle\")\nexpect field.value = \"x\" when len(items) > 99\nexpect field.enabled = true when len(items) > 0"
	result, _ := search{cases: 1, length: 30, text: text, only: []string{"Add", "Remove", "Note"}}.run(t, &listApp{})
	want := "action Idle never ran: --only leaves it out; action Rare never ran: its weight is 0; expect field.value never applied: its when was never true"
	if got := untested(result); got != want || result.Verdict != verifier.Pass {
		t.Errorf("%s: %s", result.Verdict, got)
	}
	result, _ = replay(t, listSpec, &listApp{}, verifier.Options{Strict: true}, `Add(1) Remove(0) Idle`)
	if got := untested(result); got != "action Note never ran" || result.Verdict != verifier.Fail {
		t.Errorf("a replay: %s: %s", result.Verdict, got)
	}
}

func TestAPredictionThatGaveWayIsUntested(t *testing.T) {
	app := &listApp{extra: nodes(t, `<alert>hello</alert>`), fault: func(app *listApp) error {
		app.extra = nil
		return nil
	}}
	result, _ := replay(t, listSpec+"widget tip = alert\naction Tip\n do click tip\n post tip.text = \"a\"", app, verifier.Options{}, "Idle")
	if want := "prediction tip.text went out of view in Idle, and no post, expect or goto says that it should"; result.Verdict != verifier.Pass || !strings.HasSuffix(untested(result), want) {
		t.Errorf("%s: %s", result.Verdict, untested(result))
	}
}

func TestControlsOfOneNameAreToldApart(t *testing.T) {
	app := &listApp{extra: nodes(t, `<form id="bill"><button name="idle"/></form><form id="ship"><button name="idle"/><button name="idle"/></form>
		<generic class="card"><button name="Open"/></generic><generic class="card"><button name="Open"/></generic>`)}
	const text = "widget first = css \"#bill > *\"\nlist open = button \"Open\"\naction First\n do click first\n do click open[0]"
	result, _ := replay(t, listSpec+text, app, verifier.Options{}, "First")
	got := slices.DeleteFunc(result.Untouched, func(name string) bool { return !strings.Contains(name, "idle") && !strings.Contains(name, "Open") })
	if want := []string{`button "idle"`, `button "idle" at #ship`, `button "idle" at #ship (number 2)`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASlipInASelector(t *testing.T) {
	const page = `<paragraph id="err" visible="false"/><button name="Pay"/><button name="Step"/><button name="Stop" visible="false"/>`
	for text, want := range map[string]string{
		"widget error = id \"eror\"\ninvariant \"quiet\": !error.visible":                 `list.spec:24:8: error (id "eror") matched nothing in the whole run; did you mean id "err"?`,
		"widget pay = button \"Pya\"\naction Pay\n pre pay.visible\n do click pay":        `did you mean button "Pay"?`,
		"widget pay = button \"Pya\"\naction Pay\n do click pay":                          `did you mean button "Pay"?`,
		"widget pay = button \"Pya\"\nready pay.visible":                                  `did you mean button "Pay"?`,
		"widget pay(x) = button \"P{x}\"\naction Pay\n do click pay(\"ya\")":              `did you mean button "Pay"?`,
		"widget gone = id \"ghost\"\ninvariant \"quiet\": !gone.visible":                  "",
		"widget stop = button \"Stop\"\ninvariant \"quiet\": !stop.visible":               "",
		"widget a = button \"Pay\"\nwidget b = button \"Play\"\nexpect b.visible = false": "",
	} {
		options := verifier.Options{Startup: 1}
		result, err := search{cases: 1, length: 40, text: text, Options: options}.run(t, &listApp{extra: nodes(t, page)})
		if want == "" && result.Verdict != verifier.Pass || want != "" && (!verifier.IsInputError(err) || !strings.Contains(result.Error, want)) {
			t.Errorf("%s\n%s: %v", text, result.Verdict, err)
		}
	}
}

func TestASlipHidesNoFailureAndEndsNoShard(t *testing.T) {
	const text = "widget error = id \"eror\"\ninvariant \"quiet\": !error.visible"
	page := nodes(t, `<paragraph id="err"/>`)
	result, err := search{cases: 9, length: 40, text: text}.run(t, &listApp{extra: page, fault: idleClearsNote})
	if err != nil || result.Verdict != verifier.Fail || !strings.Contains(untested(result), `did you mean id "err"?`) {
		t.Errorf("%s, %v: %s", result.Verdict, err, untested(result))
	}
	shard, err := search{cases: 2, length: 9, text: text, Options: verifier.Options{Shard: gen.Shard{Index: 1, Count: 2}}}.run(t, &listApp{extra: page})
	if err != nil || shard.Verdict != verifier.Pass {
		t.Errorf("a shard: %s, %v", shard.Verdict, err)
	}
	if err := verifier.Combine([]*verifier.Result{shard}).Err(); !verifier.IsInputError(err) || !strings.Contains(err.Error(), `did you mean id "err"?`) {
		t.Errorf("the shards together: %v", err)
	}
}

func TestAnXPathThatCannotBeEvaluatedIsTheSpecsFault(t *testing.T) {
	const selector = `xpath "//button[matches(@name, concat(@name, '('))]"`
	for _, text := range []string{"widget odd = " + selector + "\ninvariant \"quiet\": !odd.visible", "screen Odd = " + selector + " or textbox"} {
		result, err := replay(t, listSpec+text, &listApp{}, verifier.Options{}, "Idle")
		if !verifier.IsInputError(err) || !strings.Contains(result.Error, "list.spec:24:8: the XPath") {
			t.Errorf("%s: %s, %v", text, result.Verdict, err)
		}
	}
}

func TestEachAppKeepsItsOwnUntested(t *testing.T) {
	on := func(app, events string, extra ...*snapshot.Node) *verifier.Result {
		result, _ := replay(t, listSpec, &listApp{extra: extra}, verifier.Options{}, events)
		result.App = app
		return result
	}
	merged := on("one.html", `Add(1) Idle`, nodes(t, `<button name="Only here"/>`)...)
	merged.Merge(on("two.html", `Add(1) Note("a")`))
	merged.Merge(on("one.html", `Add(1) Remove(0)`))
	if got, want := untested(merged), "action Note never ran on one.html; action Remove never ran on two.html; action Idle never ran on two.html"; got != want {
		t.Errorf("got %s", got)
	}
	if !slices.Contains(merged.Untouched, `button "Only here"`) || slices.Contains(merged.Untouched, `textbox "Field"`) {
		t.Errorf("untouched: %q", merged.Untouched)
	}
}

func TestAMergeKeepsExplorationsAndWhatWasIgnored(t *testing.T) {
	explored := func(reached int, lines ...int) *verifier.Result {
		unreached := verifier.Unreached{File: "a.js"}
		for _, line := range lines {
			unreached.Code = append(unreached.Code, verifier.Code{Line: line})
		}
		covered := []verifier.Covered{{Name: "a.js", Reached: reached, Total: 9}}
		return &verifier.Result{
			Verdict: verifier.Pass, Ignored: []verifier.Ignored{{Message: "boom", Count: 2}},
			Exploration: &verifier.Exploration{Hits: 3, Files: covered, Unreached: []verifier.Unreached{unreached}},
		}
	}
	merged := &verifier.Result{Verdict: verifier.Pass}
	merged.Merge(explored(6, 1, 2, 3))
	merged.Merge(explored(7, 3, 4))
	if got := merged.Exploration; got.Hits != 6 || got.Files[0].Reached != 7 || !slices.Equal(got.Unreached[0].Code, []verifier.Code{{Line: 3}}) || merged.Ignored[0].Count != 4 {
		t.Errorf("%+v, %+v", got, merged.Ignored)
	}
}

func TestAReplayIsTooShortToProveASlip(t *testing.T) {
	const text = "widget exit = button \"Exit\"\ninvariant \"stays\": !exit.visible"
	result, err := replay(t, listSpec+text, &listApp{extra: nodes(t, `<button name="Edit"/>`)}, verifier.Options{}, "Idle")
	if err != nil || result.Verdict != verifier.Pass || !strings.Contains(untested(result), `did you mean button "Edit"?`) {
		t.Errorf("%s, %v: %s", result.Verdict, err, untested(result))
	}
}
