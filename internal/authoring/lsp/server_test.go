package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

const shopSpec = `use "rules.spec"
app alice = "shop.html"
option only = ["Add", "plus"]
widget plus = button "Add" in alice
list rows = listitem
widget rows.label = link
widget key(digit) = button "{digit}"
screen Cart = heading "Cart"
state todos = [{title: "a", done: false}]
state amount = 0
define twice(n) = let sum2 = n + n; sum2
invariant "🛒 café": amount >= 0 && screen in ["Cart"] && all(rows, .label.visible)
disturb except Add
property "quiet": all from Add to plus.visible: net().requests == 0
`

const rulesSpec = `action Add(step in 1..3) on Cart
  say  "I add {step}"
  do   click plus
  post amount = amount + twice(step)
  goto Cart
`

const buyEvents = `case "buying"
Add(1) Add(2)
  do   click plus
  post amount = 6
check amount == twice(3)
`

const startSnapshot = `<snapshot format="1"><document><button name="Add"/><heading name="Cart"/>
<list><listitem><link name="Milk"/></listitem><listitem><link name="Tea"/></listitem></list><link name="Help"/></document></snapshot>`

func shopFiles() map[string]string {
	return map[string]string{"shop.spec": shopSpec, "rules.spec": rulesSpec, "regressions/buy.events": buyEvents, "start.xml": startSnapshot}
}

func openShop(t *testing.T) *editor {
	e := newEditor(t, shopFiles())
	e.open("shop.spec", "rules.spec", "regressions/buy.events")
	return e
}

func TestDiagnosticsFollowUnsavedFiles(t *testing.T) {
	e := openShop(t)
	for name := range shopFiles() {
		e.equal(e.problems(name), []string(nil))
	}
	e.change("rules.spec", strings.Replace(rulesSpec, "click plus", "click pluss", 1))
	const message = "nothing is called pluss; did you mean plus?"
	e.equal(e.problems("rules.spec"), []string{"rules.spec:3 pluss | " + message})
	e.equal(e.problems("shop.spec"), []string{`shop.spec:1 "rules.spec" | rules.spec:3: ` + message})

	e.change("rules.spec", "action Add(step in 1..3, other in 1..2)\n  do back")
	e.equal(e.problems("regressions/buy.events")[0], "regressions/buy.events:2 Add | Add(step, other) takes 2 arguments, not 1")

	e.notify("textDocument/didClose", object{"textDocument": e.identify("rules.spec")})
	e.equal(e.problems("regressions/buy.events"), []string(nil))
}

func TestFilesThatChangeOnDiskAreReadAgain(t *testing.T) {
	e := newEditor(t, map[string]string{"a.spec": "use \"b.spec\"\nstate copied = first\n"})
	e.open("a.spec")
	e.equal(len(e.problems("a.spec")), 1)
	for value, want := range map[string]string{"1": "integer", "true": "boolean"} {
		e.write("b.spec", "state first = "+value)
		e.equal(e.hover("a.spec", "‸first"), "state first: "+want+"\n\nstate first = "+value)
	}
}

func TestABrokenDefineThatIsInUse(t *testing.T) {
	e := newEditor(t, map[string]string{"a.spec": "define limit =\nstate full = limit == 3\n"})
	e.open("a.spec")
	e.equal(e.problems("a.spec"), []string{"a.spec:1  | expected: define NAME = EXPRESSION"})
}

func TestColumnsWithWideCharactersAndWindowsFiles(t *testing.T) {
	e := newEditor(t, map[string]string{"a.spec": "\uFEFFstate n=len(\"🛒\")+m\r\ninvariant \"🛒🛒\": n>k\r\n"})
	e.open("a.spec")
	e.equal(regexp.MustCompile(`a.spec:\d \w+`).FindAllString(fmt.Sprint(e.problems("a.spec")), -1), []string{"a.spec:1 m", "a.spec:2 k"})
	e.change("a.spec", "\uFEFFstate n=1\r\ninvariant \"🛒🛒\": n>0\r\n")
	changed, err := e.rename("a.spec", "‸n>0", "größe")
	e.must(err)
	e.equal(changed["a.spec"], "\uFEFFstate größe=1\r\ninvariant \"🛒🛒\": größe>0\r\n")
	var edits []protocol.TextEdit
	e.must(e.ask("formatting", "a.spec", "", &edits))
	e.equal(e.applied("a.spec", edits), "\uFEFFstate n = 1\r\ninvariant \"🛒🛒\": n > 0\r\n")
}

func TestCompletionInHalfWrittenLines(t *testing.T) {
	e := openShop(t)
	for _, row := range []struct{ file, line, offered, refused, becomes string }{
		{"shop.spec", "wid‸", "widget", "plus", "widget"},
		{"shop.spec", "option keep-g‸", "keep-going", "plus", "option keep-going"},
		{"shop.spec", "expect rows.‸", "label", "url", ""},
		{"shop.spec", "expect page.‸", "url", "text", ""},
		{"shop.spec", "ready key(\"🛒\").vi‸", "visible", "label", "ready key(\"🛒\").visible"},
		{"shop.spec", "define open = count(todos, !.‸", "done", "text", ""},
		{"shop.spec", "define f(limit) = amount > 0 ? ‸", "limit", "step", ""},
		{"shop.spec", "define g = let own = todos[0]; own.‸", "title", "own", ""},
		{"shop.spec", "widget help = link \"H‸\"", `link "Help"`, "amount", `widget help = link "Help"`},
		{"shop.spec", "widget help = id \"x\" or ‸", `link "Help"`, "amount", `widget help = id "x" or link "Help"`},
		{"shop.spec", "widget help = ‸", "textbox", "amount", ""},
		{"shop.spec", "widget rows.first = ‸", `link "Milk"`, `link "Help"`, ""},
		{"shop.spec", "widget help = link in ‸", "alice", "link", ""},
		{"shop.spec", "disturb reload with ‸", "Add", "plus", ""},
		{"shop.spec", "property \"p\": all from ‸", "Add", "step", ""},
		{"shop.spec", "// about pl‸", "", "plus", ""},
		{"shop.spec", "ready plus.text == \"pl‸", "", "plus", ""},
		{"rules.spec", "  do ‸", "doubleclick", "plus", ""},
		{"rules.spec", "  do click ‸", "plus", "click", ""},
		{"rules.spec", "  do fill find(rows, .label.text == \"x\").‸", "label", "plus", ""},
		{"rules.spec", "  post todos[step].‸", "done", "text", ""},
		{"rules.spec", "  pre ‸", "step", "n", ""},
		{"rules.spec", "  enter ‸", "Cart", "plus", ""},
		{"regressions/buy.events", "Add(3) A‸", "Add", "case", "Add(3) Add"},
		{"regressions/buy.events", "c‸", "case", "plus", ""},
		{"regressions/buy.events", "check plus.‸", "enabled", "Add", ""},
	} {
		above := shopFiles()[row.file]
		e.change(row.file, above+strings.Replace(row.line, "‸", "", 1))
		offers := e.offers(row.file, above+row.line)
		if offers[row.refused] != "" || row.offered != "" && offers[row.offered] == "" || row.becomes != "" && offers[row.offered] != above+row.becomes {
			t.Errorf("%s: want %s and not %s, got %q and %q", row.line, row.offered, row.refused, offers[row.offered], offers[row.refused])
		}
		e.change(row.file, above)
	}
}

func TestHover(t *testing.T) {
	e := openShop(t)
	e.equal(e.hover("shop.spec", ".la‸bel.visible"), "widget label\n\nwidget rows.label = link\n\n// 2 matches in start.xml\n//   link \"Milk\"\n//   link \"Tea\"")
	e.equal(e.hover("shop.spec", ".label.‸visible"), "property visible: boolean")
	e.equal(e.hover("shop.spec", "‸all("), "function all(list, test)")
	e.equal(e.hover("rules.spec", "twice(‸step"), "parameter step: integer")
	e.equal(e.hover("rules.spec", "‸twice"), "define twice: integer\n\ndefine twice(n) = let sum2 = n + n; sum2")
	e.equal(e.hover("regressions/buy.events", "‸Add(2)"), "action Add(step: integer)\n\n"+strings.TrimSpace(rulesSpec))
	e.equal(e.hover("shop.spec", "caf‸é"), "")
}

func TestTheNewestSnapshotCountsUnlessOneIsNamed(t *testing.T) {
	e := openShop(t)
	for index, name := range []string{"guispec-out/later.xml", "junit.xml"} {
		e.write(name, []string{`<snapshot format="1"><document/></snapshot>`, "<testsuites/>"}[index])
		e.must(os.Chtimes(filepath.Join(e.folder, name), time.Time{}, time.Now().Add(time.Duration(index+1)*time.Hour)))
	}
	matches := func() string { return strings.Split(e.hover("shop.spec", "widget ‸plus"), "\n")[4] }
	e.equal(matches(), "// 0 matches in later.xml")
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"guispec": object{"snapshot": "start.xml"}}})
	e.equal(matches(), "// 1 match in start.xml")
}

func TestSecretsStayHiddenAndNothingRuns(t *testing.T) {
	value := "hunter2" + strings.Repeat("x", 60)
	t.Setenv("SHOP_TOKEN", value)
	e := newEditor(t, map[string]string{"start.xml": `<snapshot format="1"><document><link name="` + value + `"/></document></snapshot>`})
	const sound = "widget token = link\nreset command \"touch ran\"\nserve \"touch ran\"\nstate key = secret(\"SHOP_TOKEN\")"
	e.write("a.spec", "")
	e.open("a.spec")
	for _, text := range []string{sound, sound + " + ("} {
		e.change("a.spec", text)
		shown := fmt.Sprint(e.hover("a.spec", "‸token"), e.hover("a.spec", "‸key"), e.offers("a.spec", "= ‸link"))
		if strings.Contains(shown, "hunter2") || !strings.Contains(shown, "«SHOP_TOKEN»") {
			t.Errorf("%q shows %s", text, shown)
		}
	}
	if _, err := os.Stat(filepath.Join(e.folder, "ran")); err == nil {
		t.Error("a command of the spec ran")
	}
}

func TestDefinitionAndReferences(t *testing.T) {
	e := openShop(t)
	var location protocol.Location
	e.must(e.ask("definition", "regressions/buy.events", "Add‸(2)", &location))
	e.equal(e.show(e.name(location.URI), location.Range), "rules.spec:1 Add")
	e.must(e.ask("definition", "shop.spec", "rules.‸spec", &location))
	e.equal(e.name(location.URI), "rules.spec")
	var locations []protocol.Location
	e.must(e.ask("references", "rules.spec", "‸plus", &locations))
	var shown []string
	for _, location := range locations {
		shown = append(shown, e.show(e.name(location.URI), location.Range))
	}
	e.equal(shown, []string{"regressions/buy.events:3 plus", "rules.spec:3 plus", "shop.spec:3 plus", "shop.spec:4 plus", "shop.spec:14 plus"})
}

func TestRenameReachesEveryUse(t *testing.T) {
	files := shopFiles()
	// This one shares the rules, so its names are tied to the shop's. The other is a stranger.
	files["twin.spec"] = shopSpec
	files["other/other.spec"] = "state amount = 0\naction Add\n do back\n"
	files["other/other.events"] = "Add\ncheck amount == 0\n"
	e := newEditor(t, files)
	e.open("shop.spec")
	for _, row := range []struct{ file, name, pattern string }{
		{"shop.spec", "amount", ""}, {"shop.spec", "plus", ""}, {"shop.spec", "twice", ""}, {"rules.spec", "step", ""},
		{"rules.spec", "Add", `(action |except |from |\[")Add|()Add(\()`}, {"rules.spec", "Cart", `(screen |on |goto |\[")Cart`},
		{"shop.spec", "label", ""}, {"shop.spec", "rows", ""}, {"shop.spec", "digit", ""}, {"shop.spec", "sum2", ""}, {"shop.spec", "alice", ""},
	} {
		want := map[string]string{}
		for name, text := range files {
			renamed := strings.ReplaceAll(text, row.name, "fresh")
			if row.pattern != "" {
				renamed = regexp.MustCompile(row.pattern).ReplaceAllString(text, "${1}fresh${3}")
			}
			if renamed != text && !strings.HasPrefix(name, "other/") && (name != "twin.spec" || strings.Contains(rulesSpec, row.name) && row.name != "step") {
				want[name] = renamed
			}
		}
		changed, err := e.rename(row.file, "‸"+row.name, "fresh")
		e.must(err)
		e.equal(changed, want)
	}
}

func TestRenameRefusals(t *testing.T) {
	e := openShop(t)
	refused := func(around, to, want string) {
		t.Helper()
		if changed, err := e.rename("shop.spec", around, to); len(changed) > 0 || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s to %s: want %q, got %v", around, to, want, err)
		}
	}
	refused("‸amount", "todos", "already declared")
	refused("‸amount", "step", "cannot rename amount to step")
	refused("‸amount", "when", "a word of the language")
	refused("‸amount", "two words", "is not a name")
	refused("except ‸Add", "case", "is a keyword")
	refused("‸visible", "shown", "only a name that the spec declares")
	e.change("shop.spec", shopSpec+"define scaled(by) = by * amount\n")
	refused("‸by", "amount", "already means something else")
	e.change("shop.spec", shopSpec+"ready (amount\n")
	refused("‸amount", "total", "mend it first: shop.spec:15")
}

func TestOutline(t *testing.T) {
	e := openShop(t)
	var describe func(symbols []protocol.DocumentSymbol) []string
	describe = func(symbols []protocol.DocumentSymbol) (all []string) {
		for _, symbol := range symbols {
			all = append(append(all, fmt.Sprintf("%s %d-%d", symbol.Name, symbol.Range.Start.Line+1, symbol.Range.End.Line+1)), describe(symbol.Children)...)
		}
		return all
	}
	for name, want := range map[string]string{
		"shop.spec":              "alice 2-2, plus 4-4, rows 5-5, rows.label 6-6, key 7-7, Cart 8-8, todos 9-9, amount 10-10, twice 11-11",
		"rules.spec":             "Add 1-5",
		"regressions/buy.events": `case "buying" 1-6, Add(1) 2-2, Add(2) 2-2`,
	} {
		var symbols []protocol.DocumentSymbol
		e.must(e.ask("documentSymbol", name, "", &symbols))
		e.equal(strings.Join(describe(symbols), ", "), want)
	}
}

func TestFormattingEvents(t *testing.T) {
	e := newEditor(t, map[string]string{"a.events": "  Add( 1 )   Add(2) // last\n"})
	e.open("a.events")
	var edits []protocol.TextEdit
	e.must(e.ask("formatting", "a.events", "", &edits))
	e.equal(e.applied("a.events", edits), "format 1\n// last\nAdd(1)\nAdd(2)\n")
	e.change("a.events", "format 1 // kept\nAdd\n")
	if err := e.ask("formatting", "a.events", "", &edits); !strings.Contains(fmt.Sprint(err), "lose a comment") {
		t.Error("want a refusal, got", err)
	}
}

func TestExitIsOrderlyOnlyAfterShutdown(t *testing.T) {
	for _, shutsDown := range []bool{true, false} {
		e := newEditor(t, nil)
		if shutsDown {
			e.must(e.connection.Call(t.Context(), "shutdown", nil, nil))
		}
		e.must(e.connection.Notify(t.Context(), "exit", nil))
		e.equal(<-e.served == nil, shutsDown)
	}
}
