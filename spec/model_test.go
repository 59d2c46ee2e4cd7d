package spec

import (
	"fmt"
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	loaded := parse(t, formatOne())
	model := loaded.NewModel(Environment{})
	var got []any
	for _, option := range must(model.Options()) {
		got = append(got, option.Name, option.Values)
	}
	for _, reset := range must(model.Resets()) {
		got = append(got, reset.URL, reset.Command)
	}
	if want := `["viewport" ["400x800"] "timeout" ["5s"] "headers" ["X-Team: qa"] "/reset" [] "" ["clean" "--name" "a b"]]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if input, applies, err := model.SetupInput(0, showing("")); err != nil || !applies || input.String() != `fill name, "Ann"` || !loaded.SetupOnce {
		t.Errorf("got the setup %s, once: %v", input, loaded.SetupOnce)
	}
	_, ignoresLoop := loaded.Ignores("ResizeObserver loop")
	if _, ignoresAll := loaded.Ignores("TypeError"); !ignoresLoop || ignoresAll || len(loaded.Avoided(showing(`<link name="Logout"/><link/>`))) != 1 {
		t.Error("ignore or avoid matches the wrong things")
	}
	wantError(t, loaded.CheckVerbs("", "a watch", []string{"fill", "press", "click", "wait"}), "a.spec:37:7: a watch cannot scroll")
}

func TestReady(t *testing.T) {
	const loaded = "widget out = status\nready out.text == \"loaded\""
	for _, test := range []struct{ spec, body, want string }{
		{loaded, "<status>loaded</status>", ""},
		{loaded, "<status>wait</status>", `ready out.text == "loaded" does not hold: out.text is "wait" (a.spec:2)`},
		{`widget key(x) = button "{x}"`, `<button name="7"/>`, ""},
		{`widget save = button "Save"`, `<button name="Saved"/>`, `no declared widget shows; save (button "Save") matches nothing; nearest: button "Saved"`},
		{"widget login = textbox\nwidget out = status\nsetup\ndo click login", "<textbox/>", "no declared widget shows; out (status) matches nothing"},
		{"", "", "it shows nothing"},
	} {
		if got := must(parse(t, test.spec).NewModel(Environment{}).Ready(showing(test.body))); got != test.want {
			t.Errorf("%s on %s: got %q, want %q", test.spec, test.body, got, test.want)
		}
	}
}

func TestInspect(t *testing.T) {
	loaded := parse(t, "widget links = link\nwidget key(n) = button \"Key {n}\"\naction A(n in 1..2)\ndo click key(n)")
	notes, problems := loaded.Inspect(showing(`<link/><link/><button name="Key 1"/>`))
	wantError(t, notes, `a.spec:2:8: key(2) (button "Key 2") matches nothing; nearest: button "Key 1"`)
	wantError(t, problems, "a.spec:1:8: links matches 2 widgets")
}

func TestFindExplainsAMissingTarget(t *testing.T) {
	tree := showing("<listitem><checkbox/></listitem>")
	inputs := must(start(t, widgets+"action A\ndo drag rows[0].box, rows[1].box", tree).Inputs(event("A")))
	if found := must(inputs[0].Targets[0].Find(tree)); found.Role != "checkbox" {
		t.Errorf("found %s, want the checkbox", found)
	}
	_, err := inputs[0].Targets[1].Find(tree)
	wantError(t, err, "there is no rows[1]: len(rows) is 1")
}

func TestSecretsAndUniqueTextsStayCalls(t *testing.T) {
	t.Setenv("app.password", "p&ss word")
	state := start(t, widgets+`action Join(name in [unique() + "@x.test"], password in [secret("app.password")])
  do   fill note(name), password
  post note(name).text = "hello"`, nil)
	loaded := state.Model().Spec()
	written := must(state.Candidates(loaded.Actions[0], 1))[0].String()
	join := event(written)
	input, step := must(state.Inputs(join))[0], must(state.Step(join))
	got := strings.Join([]string{written, input.String(), input.Text, step.Changes(must(step.Predict()))[0].What, loaded.Masker().Text("?p=p%26ss+word p&amp;ss word")}, "\n")
	want := `Join(unique() + "@x.test", secret("app.password"))
fill note(unique() + "@x.test"), secret("app.password")
p&ss word
note(unique() + "@x.test").text
?p=«app.password» «app.password»`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if masked := loaded.Masker().Tree(showing(`<textbox value="p&amp;ss word"/>`)).Root.Children[0].Value; masked != "«app.password»" {
		t.Errorf("the tree holds %q", masked)
	}
	_, err := state.Step(event(`Join("a", secret("HOME"))`))
	wantError(t, err, `the spec has no secret("HOME")`)
}

func TestAFirstValueMayBeReadFromTheWidgetThatShowsIt(t *testing.T) {
	state := start(t, "widget out = status\nstate n = int(out.text)\nexpect out.text = string(n)", nil)
	if value := state.Values()[0].Value; value != (Unknown{}) {
		t.Errorf("with no device it is %v", value)
	}
}
