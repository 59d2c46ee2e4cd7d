package steps

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/spec"
)

const typing = `widget field = textbox "Field"
action Type(text in ["x"])
  say "I don't mind typing {text}"
  do  fill field, text
action Unsaid(text in ["x"])
  do  fill field, text
`

// eventsOf returns what the first scenario of a feature means, which must be the same in somebody's own suite.
func eventsOf(t *testing.T, feature string) (events []spec.Event) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.feature")
	if err := os.WriteFile(path, []byte("Feature: F\n"+feature), 0o600); err != nil {
		t.Fatal(err)
	}
	scripts, err := readScripts(godog.Options{Paths: []string{path}, FS: decodedFiles{}})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range scriptOf(scripts[0].Scenario).steps {
		meaning, err := phrases.Understand(typingSpec(t), step)
		if err != nil {
			t.Errorf("%s: %v", feature, err)
		}
		events = append(events, meaning.Events...)
	}
	return events
}

func typingSpec(t *testing.T) *spec.Spec {
	t.Helper()
	parsed, err := spec.Parse("typing.spec", typing)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// textOf returns the one text that an event types or compares with.
func textOf(events []spec.Event) any {
	if len(events) != 1 {
		return events
	}
	if events[0].Kind != spec.ClaimEvent {
		return events[0].Arguments[0]
	}
	value, _ := spec.ParseValue(strings.Trim(strings.TrimPrefix(events[0].Text, "field.value == "), "()"))
	return value
}

func TestACellIsUnescapedOnce(t *testing.T) {
	asText := []string{
		`I don't mind typing "<c>"`, `I don't mind typing '<c>'`, `I do Type("<c>")`, `field.value is "<c>"`, `I check field.value == "<c>"`,
		"I do Type:\n| text |\n| <c> |", "I do Type:\n| text |\n| \"<c>\" |", "I do Type:\n| text |\n| CELL |", "I do:\n| Type(\"<c>\") |",
		"I do:\n\"\"\"\nType(\"<c>\")\n\"\"\"", "field.value is:\n\"\"\"\n<c>\n\"\"\"", "I check:\n| field.value | CELL |",
	}
	asLiteral := []string{
		`I don't mind typing <c>`, `I do Type(<c>)`, `field.value is <c>`, "I do Type:\n| text |\n| <c> |", "I do Type:\n| text |\n| CELL |",
		"I do:\n| Type(CELL) |", "I check:\n| field.value == CELL |", "I check:\n| field.value | CELL |", "I do:\n\"\"\"\nType(<c>)\n\"\"\"",
	}
	for _, test := range []struct {
		steps []string
		cells map[string]string
	}{
		{asText, map[string]string{
			`C:\\new`: `C:\new`, `C:\temp`: `C:\temp`, `a\\`: `a\`, `\\\\host`: `\\host`, `one\ntwo`: "one\ntwo", `a\|b`: "a|b",
			`say "hi" \\n`: `say "hi" \n`, `it's`: `it's`, `<d>`: `<d>`, `a") Type("b`: `a") Type("b`, `http://a`: `http://a`,
		}},
		{asLiteral, map[string]string{
			`"C:\\new"`: `C:\new`, `"C:\\temp"`: `C:\temp`, `"a\tb"`: "a\tb", `"one\ntwo"`: "one\ntwo", `"a\\\|b"`: `a\|b`, `"\"hi\" "`: `"hi" `,
		}},
	} {
		for cell, want := range test.cells {
			for _, step := range test.steps {
				if cell == "<d>" && strings.Contains(step, "CELL") {
					continue // There it is a name.
				}
				feature := "Scenario Outline: S\n* " + strings.ReplaceAll(step, "CELL", cell) + "\nExamples:\n| c | d |\n| " + cell + " | other |\n"
				if got := textOf(eventsOf(t, feature)); got != want {
					t.Errorf("%s\ngives %q, want %q", feature, got, want)
				}
			}
		}
	}
}

func TestAWrittenScenarioMeansItsEvents(t *testing.T) {
	for _, text := range []string{`C:\new`, "one\ntwo\r", `"""`, `a\`, " <c> | # @x ", "\u2028\u00a0", `it's "so":`, "a // b"} {
		for _, event := range []spec.Event{{Action: "Type", Arguments: []any{text}}, {Action: "Unsaid", Arguments: []any{text}}, spec.Claim("field.value == " + spec.Format(text))} {
			written := phrases.Scenario(typingSpec(t), text, []spec.Event{event})
			if got := eventsOf(t, written); len(got) != 1 || !got[0].Equal(event) {
				t.Errorf("%s\nmeans %v", written, got)
			}
		}
	}
}

func TestACommentHidesNoLineOfACheck(t *testing.T) {
	events := eventsOf(t, "Scenario: S\n* I check:\n\"\"\"\nfield.value != \"//\" // not that\n&& field.enabled\n\"\"\"\n")
	if condition := events[0].Text; condition != `field.value != "//"  && field.enabled` {
		t.Errorf("the condition is %q", condition)
	}
}

func TestABackslashInAPathIsNoEscape(t *testing.T) {
	if meaning, err := phrases.Understand(nil, phrases.Step{Text: `the app "C:\new\todo.html"`}); err != nil || meaning.App != `C:\new\todo.html` {
		t.Errorf("got %q and %v", meaning.App, err)
	}
}

func TestAStepThatGherkinWouldSwallowIsRefused(t *testing.T) {
	for line, isRefused := range map[string]bool{"Then\u00a0x is 1": true, "\u00a0 Then x is 1": true, "Then\tx is 1": true, "Whenever\u00a0it rains": false} {
		path := filepath.Join(t.TempDir(), "a.feature")
		if err := os.WriteFile(path, []byte("Feature: F\nWhen prose\nScenario: S\n"+line+"\nWhen I do Add\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := readScripts(godog.Options{Paths: []string{path}, FS: decodedFiles{}})
		if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "a.feature:4:1: this step would never run") {
			t.Errorf("%q gives %v", line, err)
		}
	}
}
