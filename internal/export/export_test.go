package export

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

const declarations = `
widget add = button "Add"
widget shown = status
list rows = listitem
widget rows.title = css "b"
`

// exported returns the part of a file that is the test's own, without the helpers.
func exported(t *testing.T, text, events string) (string, error) {
	t.Helper()
	loaded, err := spec.Parse("a.spec", declarations+text)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := gen.Parse("a.events", events)
	if err == nil {
		err = gen.Check(loaded, cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	file, err := Write(Test{Spec: loaded, Cases: cases, Apps: []App{{App: spec.App{Address: "http://a.test/"}}}, IsFlag: func(string) bool { return false }})
	own, _, _ := strings.Cut(file, "// The rest is the same")
	return regexp.MustCompile(` \(a.spec:\d+\)`).ReplaceAllString(own, ""), err
}

func TestWhatTheModelDecidesIsALiteralAndTheRestIsWorkedOut(t *testing.T) {
	t.Setenv("PIN", "hunter2")
	for _, test := range []struct {
		spec, events string
		want         []string
	}{
		{"state n = 0\nexpect shown.text = string(n * 2)\naction Add\n do click add\n post n = n + 1", "Add Add", []string{
			`add: widget("add", [getByRole("button", "Add")])`, `await click(ui.add);`, `expect(await expected(ui.shown, "text"), "shown.text").toEqual("4");`,
		}},
		{"action Add\n do click add\n post shown.text = string(int(shown.text) + 1)", "Add", []string{
			"const wanted = string(int(await ui.shown.read(\"text\")) + 1);\n    await click", `"shown.text").toEqual(collapsed(wanted));`, `await posted(ui.shown, "text");`,
		}},
		{"action Add\n do click add\n check len(rows) > old(len(rows))", "Add", []string{
			"const before = await ui.rows.all();\n    await click", `expect(len(await ui.rows.all()) > len(before), `,
		}},
		{"state n = 0\ninvariant \"small\": n < 1\naction Add\n do click add\n post n = 1", "Add", []string{`expect(false, "invariant: small").toBe(true);`}},
		{"state id = \"\"\naction Add\n do click add\n post id = new(shown.text)\n check id != old(id)", "Add Add", []string{
			`model.id_2 = await ui.shown.read("text");`, `!same(model.id_2, model.id_1)`,
		}},
		{"action Two\n do click add\n do fill add, shown.text when shown.visible", "Two", []string{
			"const before = await ui.shown.read(\"text\");\n    await click", `if (await ui.shown.read("visible")) await fill(ui.add, before);`,
		}},
		{"action Say(text in [secret(\"PIN\")])\n do type add, text", `Say("a hunter2") Say(secret("PIN")) Say("\"\\\n${x}\u2028")`, []string{
			`await type(ui.add, "a " + secret("PIN"));`, `await type(ui.add, secret("PIN"));`, `await type(ui.add, "\"\\\n${x}\u{2028}");`, "These must be set: PIN.",
		}},
		{"widget cell(n, name) = css `li:nth-child({n}) [title=\"{name}\"]` or link /^{name}-\\d/\naction Go\n do hover cell(2, \"x\")", "Go", []string{
			`locator("li:nth-child(" + int(argument1) + ") [title=\"" + inCSS(argument2) + "\"]")`, `getByRole("link", new RegExp("^" + quoted(argument2) + "-[0-9]", "u"))`,
		}},
		{"", "do fill textbox \"A\"[1], \"b\"\ndo tap 3, 4\ndo wait 2s", []string{
			`await fill(list("textbox \"A\"", [getByRole("textbox", "A")]).at(1), "b");`, `await tap(3, 4);`, `await wait(2000);`,
		}},
		{"", "do tap 1, 2", []string{`test.describe.configure({ mode: "default" });`, "() => linger());\n});"}},
		{"serve \"app\"\nreset restart\nreset command \"seed\"", "do tap 1, 2", []string{"\"http://a.test/\");\n  await run(\"seed\", \".\");\n  await map("}},
		{"serve \"app\"\nreset command \"drop\"\nreset restart\nreset command \"seed\"", "do tap 1, 2", []string{"await run(\"drop\", \".\");\n  await restartServers();\n  await run(\"seed\""}},
		{"serve \"app\"\nreset command \"drop\"\nreset restore \"db\"", "do tap 1, 2", []string{"filesAt([\"db\"]);\n  await run(\"drop\", \".\");\n  await restoreFiles(saved);"}},
		{"", `check shown.text == "a"`, []string{`expect(plain(await ui.shown.read("text")), `}},
	} {
		got, err := exported(t, test.spec, test.events)
		for _, want := range test.want {
			if err != nil || !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
				t.Fatalf("%s: want %s in %s (%v)", test.events, want, got, err)
			}
		}
	}
}

func TestWhatCannotBeExportedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"widget odd = xpath \"//list\"\naction Go\n do click odd":                    "a.spec:6:8: this cannot be exported: an XPath",
		"action Go\n do click add\n check toJSON(shown.text) != \"\"":                "no toJSON() for a value that depends on the app",
		"action Go\n do click add\n check all(rows, .text == old(#.title.text))":     "in a loop that also reads them afterwards",
		"state n = 0\naction Go\n pre n > 0\n do click add":                          "a.events:1:1: Go is not possible here: pre n > 0 does not hold",
		"state xs = [1]\naction Go\n do click add\n post shown.text = string(xs[4])": "the index 4 is outside a list of 1",
		"serve \"app\"\nreset restore \"./data\"\naction Go\n do click add":          "puts no file outside that back",
		"action Go\n do click add\nproperty \"few\": all from Go to Go: true":        "--without-properties",
	} {
		if _, err := exported(t, text, "Go"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestPatternsKeepTheirMeaning(t *testing.T) {
	for source, want := range map[string]string{
		`^(?i)a/b-\z`: `^[Aa]\/[Bb]-$`, `[[:digit:]_-]{2,}\Q.*\E`: `[\-0-9_]{2,}\.\*`, `(?m)^(?P<n>ab|cd)+.`: `(?<![^\n])((?:ab|cd))+[^\n]`, "e\u0301\\x00": `é\u{0}`,
	} {
		if got, err := pattern(source); got != want || err != nil {
			t.Errorf("%s became %s (%v), want %s", source, got, err, want)
		}
	}
}

func TestEveryVerbAndFunctionHasItsOneHelper(t *testing.T) {
	declared := map[string]int{}
	for _, one := range allHelpers() {
		declared[one.name]++
	}
	for _, name := range slices.Concat(snapshot.VerbNames(), listFunctions, itemFunctions, otherFunctions, plainFunctions, slices.Collect(maps.Keys(declared))) {
		if declared[name] != 1 {
			t.Errorf("%s is declared %d times", name, declared[name])
		}
	}
}
