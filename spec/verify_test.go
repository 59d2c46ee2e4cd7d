package spec

import (
	"errors"
	"strings"
	"testing"
)

const widgets = `widget out = status
widget go = button
widget note(name) = alert "{name}"
list rows = listitem
widget rows.box = checkbox
`

// play takes a first screen, and then events and screens in turn. It returns the first thing that goes wrong, or "".
func play(t *testing.T, text string, script []string) string {
	t.Helper()
	state, checks, err := parse(t, widgets+text).NewModel(Environment{}).Start(showing(script[0]))
	for script = script[1:]; ; script = script[2:] {
		if problem, isProblem := errors.AsType[*Problem](err); isProblem {
			return "spec: " + problem.Message
		} else if err != nil {
			return "app: " + err.Error()
		}
		for _, check := range checks {
			if !check.OK {
				return string(check.Kind) + ": " + check.Message()
			}
		}
		if len(script) == 0 {
			return ""
		}
		next := event(script[0])
		if !must(state.Allows(next)) {
			guards := must(state.Guards(next))
			return "forbidden: " + guards[len(guards)-1].Message()
		}
		var step *Step
		if step, err = state.Step(next); err == nil {
			state, checks, err = step.Verify(showing(script[1]))
		}
	}
}

func TestRules(t *testing.T) {
	out := func(text string) string { return "<status>" + text + "</status>" }
	rows := func(texts ...string) string {
		return "<listitem>" + strings.Join(texts, "</listitem><listitem>") + "</listitem>"
	}
	const (
		set    = "action Set(x in [\"a\"])\npost out.text = x\naction Idle\ndo reload\n"
		notes  = "action Set(n in [\"a\"])\npost note(n).text = \"bad\"\naction Idle\ndo reload"
		modal  = `<dialog modal="true"><status>front</status></dialog>`
		number = "action A\ncheck int(out.text) == old(int(out.text)) + 1"
	)
	for _, test := range []struct {
		name, spec string
		script     []string
		want       string
	}{
		{"posts read the state before", "state a = 1\nstate b = 2\nexpect out.text = string(a) + string(b)\naction Swap\npost a = b\npost b = a",
			[]string{out("12"), "Swap", out("21"), "Swap", out("22")}, `expect: out.text is "22", expected "12"`},
		{"an index reads the state before", "state i = 0\nstate xs = [0, 0]\nexpect out.text = toJSON(xs[0]) + toJSON(xs[1])\naction A\npost i = 1\npost xs[i] = 5",
			[]string{out("00"), "A", out("50")}, ""},
		{"a variable and a path into it are one target", "state xs = [{y: 1}]\naction A\npost xs = [] when true\npost xs[0].y = 2",
			[]string{"", "A", ""}, "spec: xs[0].y is set twice in A: a.spec:8 sets xs too"},
		{"an index from the end is the same item", "state xs = [1]\naction A\npost xs[0] = 1\npost xs[-1] = 2",
			[]string{"", "A", ""}, "spec: xs[0] is set twice in A: a.spec:8 sets xs[0] too"},
		{"a false when is not evaluated", "state xs = [1]\naction A\npost xs[9] = xs[8] when false", []string{"", "A", ""}, ""},
		{"check reads after, old before", number, []string{out("1"), "A", out("2"), "A", out("2")},
			`check: int(out.text) == old(int(out.text)) + 1 does not hold: out.text is "2", old(out.text) is "2"`},
		{"a post is compared", set, []string{out("0"), `Set("a")`, out("b")}, `post: out.text is "b", expected "a"`},
		{"a prediction starts from the first snapshot", set, []string{out("0"), "Idle", out("1")}, `unchanged: out.text is "1", expected "0"`},
		{"any adopts for one event", set + "action Any\npost out.text = any", []string{out("0"), "Any", out("7"), "Idle", out("8")}, `unchanged: out.text is "8", expected "7"`},
		{"hiding and showing adopt", set, []string{out("0"), "Idle", "", "Idle", out("5"), "Idle", out("6")}, `unchanged: out.text is "6", expected "5"`},
		{"hiding does not excuse a post", set, []string{out("0"), `Set("a")`, ""}, `post: out.text is "", expected "a"`},
		{"visible is never adopted", "action Show\npost out.visible = true\naction Idle\ndo reload", []string{out("0"), "Idle", ""}, "unchanged: out.visible is false, expected true"},
		{"what is only read is observed", "action A\npre out.text != \"stop\"\ndo reload", []string{out("0"), "A", out("stop"), "A", ""},
			`forbidden: out.text != "stop" does not hold: out.text is "stop"`},
		{"hidden is absent", `invariant "absent": !out.visible && !out.enabled && out.text + out.role + out.attr("id") == "" && !rows[3].box.checked`,
			[]string{`<status id="a" visible="false">x</status>`}, ""},
		{"an invariant holds at the start", `invariant "shown": out.visible`, []string{""}, `invariant: "shown" does not hold: out.visible is false`},
		{"several matches fail", `expect out.text = "a"`, []string{out("a") + out("b")}, `value: out matches 2 widgets: status "a" in document "a b", status "b" in document "a b"`},
		{"a modal dialog wins", `expect out.text = "front"`, []string{out("a") + modal}, ""},
		{"all matches behind a modal dialog drop out", `expect out.visible = false`, []string{out("a") + out("b") + `<dialog modal="true"/>`}, ""},
		{"an expect waits for its when", "state on = false\nexpect out.text = \"x\" when on\naction On\npost on = true", []string{out("a"), "On", out("a")}, `expect: out.text is "a", expected "x"`},
		{"expects that disagree", "expect out.text = \"a\"\nexpect out.text = \"b\"", []string{out("a")}, `spec: out.text is expected to be "b" here, and "a" at a.spec:6`},
		{"each argument is predicted apart", notes, []string{`<alert name="a">1</alert><alert name="b">1</alert>`, `Set("a")`, `<alert name="a">bad</alert><alert name="b">2</alert>`,
			"Idle", `<alert name="a">ok</alert>`}, `unchanged: note("a").text is "ok", expected "bad"`},
		{"a whole column takes a post", "action Add\npost rows.text = append(rows.text, \"b\")", []string{rows("a"), "Add", rows("b", "a")}, `post: rows.text is ["b", "a"], expected ["a", "b"]`},
		{"a column keeps a place for a missing part", "expect rows.box.checked = [false, true]", []string{rows("a", `<checkbox checked="true"/>`)}, ""},
		{"new remembers the answer", "state kept = \"\"\naction Keep\npost kept = out.text + new(out.text)\naction Same\ncheck out.text == kept",
			[]string{out("a"), "Keep", out("b"), "Same", out("ab"), "Same", out("c")}, `check: out.text == kept does not hold: out.text is "c", kept is "ab"`},
		{"a variable starts from the first snapshot", "state n = half * 2\nstate half = int(out.text) / 2\nexpect out.text = string(n)", []string{out("7")}, ""},
		{"a constant domain only supplies samples", set, []string{out("0"), `Set("other")`, out("other")}, ""},
		{"a domain that reads a widget guards", "action Pick(i in indices(rows))\ndo click rows[i]", []string{rows("a"), "Pick(1)", ""}, "forbidden: 1 in indices(rows) does not hold: len(rows) is 1"},
		{"failing on the app's value is a mismatch", number, []string{out("1"), "A", out("NaN")}, `check: int("NaN"): not a whole number`},
		{"also by way of a variable", "state s = out.text\nstate n = 0\naction A\npost n = int(s)", []string{out("NaN"), "A", ""}, `app: int("NaN"): not a whole number`},
		{"failing on the model's value is an error", "state n = 0\naction A\npost n = int(\"x\")", []string{"", "A", ""}, `spec: int("x"): not a whole number`},
		{"a value of the wrong type is not blamed on the app", `expect out.text = true ? 1 : "1"`, []string{out("1")}, "spec: out.text holds a string, and this is 1"},
		{"page", `invariant "page": page.url + page.title + page.dialog == "/homeHome"`, []string{""}, ""},
		{"a value may not grow for ever", "state s = repeat(\"ab\", 150000)\naction A\npost s = s + s + s + s", []string{"", "A", ""}, "spec: the value has grown past the limit of 1048576 items and characters"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := play(t, test.spec, test.script); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestWithNoDeviceObservedValuesAreUnknown(t *testing.T) {
	state := start(t, widgets+`state xs = ["a"]
state seen = ""
expect rows.text = xs
action Maybe
  pre  go.enabled && xs[5] == ""
  pre  xs[6] == ""
  post out.text = any
  post seen = new(go.text)
  post xs = append(xs, rows[0].text + string(len(rows)))
action Never
  pre go.enabled && len(xs) > 5
  do  reload`, nil)
	maybe := event("Maybe")
	if !must(state.Allows(maybe)) || !state.Guesses(maybe) || !must(state.Guards(maybe))[0].OK || must(state.Allows(event("Never"))) {
		t.Error("want Maybe allowed as a guess, and Never forbidden")
	}
	var values []any
	for _, reading := range must(must(state.Step(maybe)).Predict()).Values() {
		values = append(values, reading.Value)
	}
	if got, want := Format(values), `[["a", "a1"], ?, ?]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnseenNamesComparedWidgetsThatNeverShowed(t *testing.T) {
	state := start(t, widgets+"expect out.text = \"\"\nexpect go.visible = true", showing("<button/>"))
	if unseen := state.Unseen(); len(unseen) != 1 || unseen[0].Name != "out" {
		t.Errorf("got %v, want out", unseen)
	}
}

func TestHashFollowsTheValues(t *testing.T) {
	first := start(t, "state on = {a: false}\naction Flip\npost on.a = !on.a", nil)
	flip := func(state *State) *State { return must(must(state.Step(event("Flip"))).Predict()) }
	if once := flip(first); once.Hash() == first.Hash() || flip(once).Hash() != first.Hash() {
		t.Error("want one flip to change the hash, and two to restore it")
	}
}
