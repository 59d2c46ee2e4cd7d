package spec

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func formatOne() string {
	return strings.ReplaceAll(string(must(os.ReadFile("testdata/format1.spec"))), "\r\n", "\n")
}

func TestFormatOneLoadsHoweverItWasSaved(t *testing.T) {
	text := formatOne()
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		return must(unicode.UTF16(order, mark).NewEncoder().String(text))
	}
	for name, saved := range map[string]string{
		"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "no last newline": strings.TrimSpace(text),
		"tabs": strings.ReplaceAll(text, "  ", "\t"), "no indentation": strings.ReplaceAll(text, "\t", ""),
		"UTF-16LE": wide(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": wide(unicode.BigEndian, unicode.UseBOM),
	} {
		loaded, err := Load(save(t, map[string]string{"a.spec": saved}))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		state, _, _ := loaded.NewModel(Environment{}).Start(nil)
		add, action := event(`Add("tea", 150)`), loaded.ActionNamed("Add")
		total, _ := must(must(state.Step(add)).Predict()).Expected("total.text")
		got := fmt.Sprintln(action.Place, action.Weight, action.Within, must(state.Inputs(add)), total, len(loaded.Statements()))
		if want := "a.spec:31 2.5 3s [click add(\"tea\") scroll page, \"down\" wait 1s] $1.50 33\n"; got != want {
			t.Errorf("%s: got %s want %s", name, got, want)
		}
	}
}

func TestProblems(t *testing.T) {
	const above = "widget save = button\nlist rows = listitem\nstate todos = [{done: false}]\nstate n = 0\naction A\ndo reload\n"
	for _, test := range []struct{ text, want string }{
		{`psot n = 1`, `7:1: "psot" is not a keyword; did you mean post?`},
		{`click save`, `7:1: click is a verb, and needs do before it`},
		{`do clik save`, `7:4: "clik" is not a verb; did you mean click?`},
		{`do click svae`, `7:10: nothing is called svae; did you mean save?`},
		{`do fill save`, `7:9: expected: do fill WIDGET, TEXT`},
		{`do click rows`, `7:10: rows is a list`},
		{`do click "Save"`, `7:10: click needs a declared widget, not a string`},
		{`do click save when n`, `7:20: a when must be a boolean`},
		{`do press "Entr"`, `7:10: "Entr" is not a key; did you mean Enter?`},
		{`do scroll page, "in"`, `7:17: "in" is not a direction`},
		{`do wait 3`, `7:9: expected a duration with its unit`},
		{`pre save.visble`, `7:10: save has no property visble; did you mean visible?`},
		{`pre todos[0].dnoe`, `7:14: {done: boolean} has no field dnoe; did you mean done?`},
		{`pre lenn(todos) > 0`, `7:5: there is no function, widget or define called lenn; did you mean len?`},
		{`pre todos.length > 0`, `7:11: a list of {done: boolean} has no field length; write len(…)`},
		{`pre save`, `7:5: a pre must be a boolean, not the widget save; add a property, such as .visible`},
		{`pre save.text == 1`, `7:15: cannot compare a string with an integer; int() or number()`},
		{`pre sum(rows.text) > 1`, `7:9: sum adds numbers, not a string`},
		{`pre count(rows) > 1`, `7:11: count needs a condition, as in count(xs, .done); len(xs) counts every item`},
		{`pre join(rows, ",") == ""`, `7:10: join needs strings, not the widget rows; add a property`},
		{`pre len(sort(rows)) > 1`, `7:14: sort needs a value, not a widget`},
		{`pre n = 1`, `7:7: = assigns; write == to compare`},
		{`pre n === 1`, `7:9: write == to compare, not ===`},
		{`post n == 1`, `7:8: == compares; write = here`},
		{`post n += 1`, `7:8: there is no +=; write n = n + …`},
		{`pre save.text == “a”`, `7:18: “ is a curly quote`},
		{`# note`, `7:1: a comment starts with //, not with #`},
		{`pre n > 0 # note`, `7:11: a comment starts with //, not with #`},
		{`pre "é" == "a`, `7:12: the closing " is missing`},
		{"pre (n > 0\npost n = 1", `7:5: this ( is never closed`},
		{`pre n >`, `7:8: the expression ends too soon`},
		{`pre n > 0 when true`, `7:11: only do, post, expect, goto, enter, leave and finish take a when`},
		{`pre old(n) > 0`, `7:5: old() may stand only in a check`},
		{`pre now() != nil`, `7:5: now() is refused`},
		{`pre save.text matches "("`, `7:23: error parsing regexp`},
		{`post save.text = new(save.text)`, `7:18: new() may stand only in the value of a post to a state variable`},
		{`post n = "a"`, `7:10: n holds an integer, not a string`},
		{`post n = any`, `7:6: any may stand only in a post to a widget's property`},
		{`post save = 1`, `7:6: save is a widget; name one of its properties`},
		{`post save.text = sum(todos, 1)`, `7:18: save.text holds a string, not an integer; string()`},
		{`post todos = append(todos, {dnoe: true})`, `7:14: todos holds a list of {done: boolean}, not a list of {dnoe: boolean, done: boolean}; there is no field dnoe; did you mean done?`},
		{`post rows[0].text = "a"`, `7:6: a list takes expect, or a post to a whole column such as rows.text`},
		{"post todos = []\npost todos[0].done = true", `8:6: todos[0].done is set twice in one event; a.spec:7 sets todos`},
		{"post save.text = \"a\"\nexpect save.text = \"a\"", `7:6: save.text already has an expect at a.spec:8`},
		{"define d = n\npost d = 1", `8:6: d is derived by define`},
		{`expect n = 1`, `7:8: expect takes a widget's property`},
		{`define d = d + 1`, `7:12: d is defined in terms of itself`},
		{`state s = s`, `7:7: the first value of s depends on itself`},
		{`state s = save`, `7:11: a variable holds a value, not a widget`},
		{`state n = 1`, `7:7: n is already declared at a.spec:4`},
		{`state when = 1`, `7:7: when is a word of the language`},
		{`state s = secret(save.text)`, `7:23: secret needs the variable's name in quotes`},
		{`widget page = main`, `7:8: page is the built-in widget`},
		{`widget w = buton`, `7:12: "buton" is not a role, nor id, text, css or xpath; did you mean button?`},
		{`widget w = css "a:hover"`, `7:16: :hover is refused`},
		{`widget row.w = link`, `7:8: there is no widget or list called row; did you mean rows?`},
		{`action B`, `7:8: B does nothing`},
		{`action B(x)`, `7:11: a parameter needs a domain`},
		{"action B(x in rows)\ndo back", `7:15: a domain holds values, not widgets; write indices(rows)`},
		{"setup\npre true", `8:1: pre belongs to an action`},
		{`invariant n > 0`, `7:11: expected: invariant "TITLE": CONDITION`},
		{`option timout = 1s`, `7:8: "timout" is not an option; did you mean timeout?`},
		{`option cases = "a"`, `7:16: option cases needs an integer`},
		{`app save.text`, `7:5: this is read before the app starts`},
		{`reset "/x"`, `7:7: expected: reset url`},
		{`weight -1`, `7:8: weight needs a number`},
		{`use "missing.spec"`, `7:5: cannot use missing.spec`},
		{"pre " + strings.Repeat("(", 65), `7:69: brackets may nest at most 64 deep`},
	} {
		_, err := Parse("a.spec", above+test.text)
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.HasPrefix(err.Error(), "a.spec:"+test.want) {
			t.Errorf("%s\ngot  %v\nwant a.spec:%s", test.text, err, test.want)
		}
	}
}

func TestEveryProblemIsShownWithItsLine(t *testing.T) {
	_, err := Parse("a.spec", "widgt a = button\naction A\n\tdo click a\n\tpre a.txt == b")
	want := `a.spec:1:1: "widgt" is not a keyword; did you mean widget?
    widgt a = button
    ^
a.spec:4:8: a has no property txt; did you mean text?
     pre a.txt == b
           ^
a.spec:4:15: nothing is called b
     pre a.txt == b
                  ^`
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestSpecsThatTestersWriteAreAccepted(t *testing.T) {
	for _, text := range []string{
		"state count = 0\nstate filter = []\nwidget first = link\naction A\ndo click first\npost count = count + count(filter, # > 0)\npost filter = filter(filter, # != first(filter))",
		"action A(i in indices(todos))\npost todos[i].done = true\nstate todos = []\naction B\npost todos = append(todos, {done: false})",
		"state user = {}\naction A\npost user.name = \"Ann\"\npost user.age = 3\npre user.age != 3",
		"state stock = {}\naction A(k in [\"a\"])\npost stock[k] = (stock[k] ?? 0) + 1",
		"state picked = nil\naction A\npre picked == nil || picked.id > 0\npost picked = {id: 1}",
		"state total = 0\nwidget price = status\naction A\npost total = total + number(price.text)\ncheck price.text == fixed(total, 2)",
		"list rows = row\nwidget rows.name = cell\naction A(name in rows.name.text)\ndo click find(rows, .name.text == name).name\ncheck rows.name.text == sort(old(rows.name.text))",
		"widget a = link\nwidget b = link /it's \"b\"/\n  or text /a\\/b/ // either\ndefine label(w) = w.text\naction A\ndo click label(a) == \"\" ? b : a",
		"widget row(name) = row /{name}/\nwidget row.cell(n) = css \"td:nth-child({n})\"\naction A\npost row(\"a\").cell(2).attr(\"class\") = \"on\"",
		"state größe = 1\naction Ändern\npost größe = let twice = größe * 2; if twice > 9 { 1 } else { twice }",
	} {
		if _, err := Parse("a.spec", text); err != nil {
			t.Error(err)
		}
	}
}

func TestUse(t *testing.T) {
	loaded := must(Load(save(t, map[string]string{
		"a.spec": "app \"own\"\nuse \"b.spec\"\nuse \"c.spec\"\naction A\ndo click save", "b.spec": `use "c.spec"`, "c.spec": "app \"used\"\nwidget save = button",
	})))
	if apps, _ := loaded.NewModel(Environment{}).Apps(); apps[0].Address != "own" || len(loaded.Files) != 3 {
		t.Errorf("got the apps %q and %d files, want own and 3", apps, len(loaded.Files))
	}
}

func TestLoadRefuses(t *testing.T) {
	chain := map[string]string{"a.spec": `use "0"`}
	for index := range maxFiles {
		chain[fmt.Sprint(index)] = fmt.Sprintf(`use "%d"`, index+1)
	}
	for want, files := range map[string]map[string]string{
		"b.spec:1:5: use cycle: a.spec uses b.spec uses a.spec": {"a.spec": `use "b.spec"`, "b.spec": `use "a.spec"`},
		"a.spec: the file is larger than the limit of 1 MB":     {"a.spec": strings.Repeat(" ", maxFileBytes+1)},
		"a.spec:2:7: this is not UTF-8":                         {"a.spec": "\n// caf\xe9"},
		"at most 100 files":                                     chain,
		"a.spec: ":                                              nil,
	} {
		_, err := Load(save(t, files))
		wantError(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(formatOne())
	f.Add(widgets + "state x = {a: [1]}\naction A(i in 0..3)\npost x.a[i] = new(len(rows))\npost note(i).attr(\"a\") = any when x?.a[1:] != nil")
	f.Fuzz(loadsOrIsRefused)
}

func TestASpecWithOneSlipLoadsOrIsRefused(t *testing.T) {
	text := formatOne()
	for _, span := range regexp.MustCompile(`\w+|\S`).FindAllStringIndex(text, -1) {
		for _, slip := range []string{"", "nil", "cart", "lines", "."} {
			loadsOrIsRefused(t, text[:span[0]]+slip+text[span[1]:])
		}
	}
}

// loadsOrIsRefused wants every problem placed, and a spec that loads to run without a panic.
func loadsOrIsRefused(t *testing.T, text string) {
	if strings.Contains(text, "use") {
		return // It would read the files that the input happens to name.
	}
	loaded, err := Parse("a.spec", text)
	if problems, failed := errors.AsType[Problems](err); failed {
		for _, problem := range problems {
			if problem.Place.Line < 1 || problem.Place.Column < 1 || problem.Message == "" {
				t.Fatalf("a problem lacks its place or message: %#v", problem)
			}
		}
		return
	}
	tree := showing("<status>1</status><listitem><button/></listitem>")
	state, _, err := loaded.NewModel(Environment{}).Start(tree)
	if err != nil {
		return
	}
	for _, action := range loaded.Actions {
		events, _ := state.Candidates(action, 2)
		for _, event := range events {
			if step, err := state.Step(event); err == nil {
				_, _ = step.Predict()
				_, _, _ = step.Verify(tree)
			}
		}
	}
}
