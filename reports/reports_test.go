package reports_test

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// sample decodes a result.json that an earlier guispec wrote. It must never be written again.
func sample(t *testing.T) *verifier.Result {
	t.Helper()
	file, err := os.Open("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	result, decoder := &verifier.Result{}, json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(result); err != nil {
		t.Fatal(err)
	}
	return result
}

func draw(t *testing.T, report func(io.Writer, *verifier.Result) error, result *verifier.Result) string {
	t.Helper()
	var text strings.Builder
	if err := report(&text, result); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestStoredResultKeepsItsMeaning(t *testing.T) {
	result := sample(t)
	result.Seconds = 1.44
	want := `FAIL counter.spec: found after 4 events

  1  Add    ok
  2  Add    ok
  3  Add    total.text is "4", expected "3"
            Add sets it (counter.spec:14)

  report   out/report.html
  repeat   guispec replay counter.spec guispec-out/failures/add-total-text.events --app 'counter.html?skip' --viewport 160x60

  regression regressions/old.events: fixed

FAIL counter.spec: 4 events in 2 strings, 1.4 s; 1 failure; nothing untested
`
	if difference := cmp.Diff(want, draw(t, reports.Terminal{Report: "out/report.html"}.Write, result)); difference != "" {
		t.Error(difference)
	}
	if colored := draw(t, reports.Terminal{Color: true}.Write, result); !strings.HasPrefix(colored, "\x1b[1;31mFAIL\x1b[0m") {
		t.Errorf("with colour, the summary is %q", colored)
	}
}

func TestFlakyFailureSaysHowOftenItRepeats(t *testing.T) {
	result := sample(t)
	result.Verdict, result.Failures[0].Repeated, result.Failures[0].Replays = verifier.Flaky, 3, 5
	for _, report := range []func(io.Writer, *verifier.Result) error{reports.Terminal{}.Write, reports.HTML, reports.JUnit} {
		if text := draw(t, report, result); !strings.Contains(text, "FLAKY") || !strings.Contains(text, "3 of 5 replays") {
			t.Errorf("the report does not say that it is flaky:\n%s", text)
		}
	}
}

const markup = `"'></title></pre>]]><blink onclick=x>&amp;`

// withText puts the text wherever an app or a spec can put one.
func withText(t *testing.T, text string) *verifier.Result {
	t.Helper()
	result := sample(t)
	checks := []verifier.Check{
		{Kind: "post", What: text, Expected: text, Actual: "other" + text, Message: text, Cause: text},
		{Kind: "crash", Message: text, Stack: text},
	}
	steps := []verifier.Step{{OK: true}, {OK: true, Event: text}, {Event: text, Phrase: text, Pre: checks, Do: checks, Post: checks, Sets: []string{text}}}
	failure := result.Failures[0]
	failure.Title, failure.Repeat, failure.Checks, failure.Steps, failure.Screenshot.Type = text, text, checks, steps, text
	for _, record := range result.Strings {
		record.Title, record.Group, record.Note, record.Steps = text, text, text, steps
	}
	result.Run = verifier.Run{Spec: text, App: text, Device: text, Command: text}
	result.Error, result.Untouched = text, []string{text}
	result.Ignored = []verifier.Ignored{{Message: text, Place: text}}
	result.Strings[1].Scenario = &verifier.Scenario{Title: text, Place: text, Steps: []verifier.ScenarioStep{{Text: text}}}
	result.Exploration = &verifier.Exploration{LCOV: text, Unreached: []verifier.Unreached{{File: text, Code: []verifier.Code{{Function: text, Text: text}}}}}
	result.Warnings = []verifier.Warning{{Message: text}}
	result.Untested = []verifier.Untested{{Kind: "widget", Name: text, Reason: text}}
	result.Regressions = []verifier.Regression{{File: text, Title: text, Status: verifier.NotAllowed, Detail: text}}
	result.Sources = []verifier.Source{{File: text, Lines: []verifier.Line{{Text: text}}}}
	return result
}

func TestTextStaysTextInHTML(t *testing.T) {
	outline := func(text string) (elements []string, shown string) {
		page, err := html.Parse(strings.NewReader(draw(t, reports.HTML, withText(t, text))))
		if err != nil {
			t.Fatal(err)
		}
		for node := range page.Descendants() {
			if node.Type != html.ElementNode {
				shown += node.Data
				continue
			}
			elements = append(elements, node.Data)
			for _, attribute := range node.Attr {
				elements = append(elements, "@"+attribute.Key)
			}
		}
		return elements, shown
	}
	want, _ := outline("words")
	got, shown := outline(markup)
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("the text changed the page's elements:\n%s", difference)
	}
	if !strings.Contains(shown, markup) || slices.Contains(got, "script") {
		t.Errorf("the page has a script, or does not show the text:\n%s", shown)
	}
}

func TestTextCannotControlTheTerminal(t *testing.T) {
	const text, escaped = "a\x1b[2J\r\u202e\u009bb", `a\x1b[2J\r\u202e\u009bb`
	for _, shown := range []string{draw(t, reports.Terminal{}.Write, withText(t, text)), reports.Harmless(text)} {
		if strings.ContainsAny(shown, "\x1b\r\u202e\u009b") || !strings.Contains(shown, escaped) {
			t.Errorf("the terminal gets %q", shown)
		}
	}
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junit struct {
	junitCounts
	Cases []struct {
		Name string `xml:"name,attr"`
	} `xml:"testsuite>testcase"`
}

func readJUnit(t *testing.T, result *verifier.Result) (read junit) {
	t.Helper()
	if err := xml.Unmarshal([]byte(draw(t, reports.JUnit, result)), &read); err != nil {
		t.Fatal(err)
	}
	return read
}

func TestTextStaysTextInJUnit(t *testing.T) {
	if got := readJUnit(t, withText(t, markup+"\x00")).Cases[0].Name; got != markup+"\ufffd" {
		t.Errorf("the first test is called %q", got)
	}
}

func TestJUnitCounts(t *testing.T) {
	passed, untested := []*verifier.String{{Verdict: verifier.Pass}}, []verifier.Untested{{Kind: "action", Name: "Zero"}}
	for name, test := range map[string]struct {
		result *verifier.Result
		want   junitCounts
	}{
		"failure":       {sample(t), junitCounts{Tests: 2, Failures: 1}},
		"untested":      {&verifier.Result{Verdict: verifier.Pass, Strings: passed, Untested: untested}, junitCounts{Tests: 2, Skipped: 1}},
		"strict":        {&verifier.Result{Verdict: verifier.Fail, Strings: passed, Untested: untested}, junitCounts{Tests: 2, Failures: 1}},
		"never started": {&verifier.Result{Verdict: verifier.Error}, junitCounts{Tests: 1, Errors: 1}},
		"cut short":     {&verifier.Result{Verdict: verifier.Error, Strings: append(passed, &verifier.String{Verdict: verifier.Error})}, junitCounts{Tests: 2, Errors: 1}},
	} {
		if got := readJUnit(t, test.result); got.junitCounts != test.want || len(got.Cases) != test.want.Tests {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestProgressRedrawsOneLineAndClearsIt(t *testing.T) {
	var text strings.Builder
	progress := reports.NewProgress(&text, true)
	for deadline := time.Now().Add(time.Minute); text.Len() == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		progress.Show(verifier.Progress{Phase: verifier.Shrinking, Strings: 2, Steps: 1200, Length: 7})
	}
	progress.Clear()
	if want := "\r\x1b[K  string 2, 1,200 events; shrinking a failure of 7 events\r\x1b[K"; text.String() != want {
		t.Errorf("got %q, want %q", &text, want)
	}
}

func TestTheServersLogStandsBesideTheFailure(t *testing.T) {
	result := sample(t)
	steps := result.Failures[0].Steps
	steps[len(steps)-1].Log = []string{"<b>disk full"}
	page := draw(t, reports.HTML, result)
	if before, _, _ := strings.Cut(page, "Every check of this string"); !strings.Contains(before, "&lt;b&gt;disk full") {
		t.Error("the page shows it only among the details, or not as text")
	}
	if summary := draw(t, reports.Terminal{}.Write, result); !strings.Contains(summary, "\n  server   <b>disk full\n") {
		t.Errorf("got %s", summary)
	}
}
