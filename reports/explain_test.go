package reports_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// shows wants each text in a report. One that starts with "!" must not be there.
func shows(t *testing.T, report func(io.Writer, *verifier.Result) error, result *verifier.Result, texts ...string) {
	t.Helper()
	drawn := draw(t, report, result)
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "!"); strings.Contains(drawn, text) == unwanted {
			t.Errorf("%q is in the report: %t\n%s", text, unwanted, drawn[max(strings.Index(drawn, "<body>"), 0):])
		}
	}
}

func passing() *verifier.Result {
	return &verifier.Result{Verdict: verifier.Pass, Run: verifier.Run{Spec: "specs/a.spec"}, Strings: []*verifier.String{{Title: "one", Verdict: verifier.Pass}}}
}

func TestTheVerdictSaysWhatItDoesNotCover(t *testing.T) {
	result := passing()
	result.Untested = []verifier.Untested{{Kind: "expect", Name: "e"}, {Kind: "action", Name: "A"}, {Kind: "prediction", Name: "p.text", Reason: "gave way", Place: "a.spec:3"}}
	result.Ignored = []verifier.Ignored{{Message: "server error: 500", Count: 3, Place: "a.spec:2"}}
	const gaps, ignored = "; 1 crash ignored; 1 action, 1 expect and 1 prediction untested", "server error: 500 (3 times), by a.spec:2"
	shows(t, reports.Terminal{}.Write, result, "PASS a.spec: 0 events in 0 strings, 0 ms"+gaps+"\n", "  ignored  "+ignored, "untested prediction p.text gave way (a.spec:3)")
	shows(t, reports.HTML, result, "<title>PASS a.spec"+gaps+" ·", "<h1>The app conforms to a.spec"+gaps+"</h1>", ignored)
	shows(t, reports.JUnit, result, `<skipped message="`+ignored)
	shows(t, reports.Terminal{}.Write, &verifier.Result{Verdict: verifier.Error}, "!nothing untested")
}

func TestOnlyTheSpecThatFailedIsBlamed(t *testing.T) {
	for first, name := range map[string]string{"specs/a.spec": "counter.spec", "specs/counter.spec": "other/counter.spec"} {
		result, failed := passing(), sample(t)
		result.Spec, failed.Spec = first, "other/counter.spec"
		result.Merge(failed)
		shows(t, reports.Terminal{}.Write, result, "FAIL "+name+": found", "\nFAIL "+name+": 4 events", ", 2 specs; 1 failure")
		shows(t, reports.HTML, result, "<title>FAIL "+name+" ·", "<h1>The app departs from "+name+"</h1>")
		shows(t, reports.JUnit, result, ">FAIL "+name+": found", `<testsuite name="`+name+`" tests="1" failures="1"`)
	}
}

func TestACrashThatAStringWentOnPastIsNotGreen(t *testing.T) {
	crashed := verifier.Step{Event: `do click button "Save"`, Post: []verifier.Check{{Kind: "crash", Message: "server error: 500"}}}
	result := sample(t)
	result.Failures[0].Steps = slices.Insert(result.Failures[0].Steps, 1, crashed)
	result.Strings = []*verifier.String{{Title: "later", Verdict: verifier.Pass, Events: 2, Steps: []verifier.Step{{OK: true}, crashed, {Event: "do back", OK: true}}}}
	shows(t, reports.Terminal{}.Write, result, "  1  do click button \"Save\"    server error: 500\n  2  Add ")
	shows(t, reports.HTML, result, `<details class="string fail">`, "2 events, 1 crash, ", `<li class="bad">server error: 500</li>`, `<span class="deeds">server error: 500`, `!class="string pass"`)
	shows(t, reports.JUnit, result, `<failure message="server error: 500" type="crash">`)
}

func TestJUnitNamesAreDistinctAndTheSameUnderAnySeed(t *testing.T) {
	for _, seed := range []uint64{1, 987654321} {
		result := passing()
		result.Seed = seed
		for _, title := range []string{verifier.Title(seed, 1), verifier.Title(seed, 2), "one", "one #2", "one"} {
			result.Strings = append(result.Strings, &verifier.String{Title: title, Verdict: verifier.Pass})
		}
		var names []string
		for _, test := range readJUnit(t, result).Cases {
			names = append(names, test.Name)
		}
		if difference := cmp.Diff([]string{"one", "string 1", "string 2", "one #2", "one #2 #2", "one #3"}, names); difference != "" {
			t.Error(difference)
		}
	}
	explored := passing()
	explored.Raw, explored.App = true, "http://127.0.0.1:40123/shop"
	shows(t, reports.JUnit, explored, `classname="http://127.0.0.1/shop"`)
}

func TestNoColumnIsEmpty(t *testing.T) {
	result := passing()
	result.Strings[0].Steps = []verifier.Step{{OK: true}, {Event: "Add", OK: true, Do: []verifier.Check{{OK: true, Message: "click add"}}}}
	result.Exploration = &verifier.Exploration{Coverage: []verifier.Covered{{Name: "controls", Reached: 1, Total: 2}}}
	shows(t, reports.HTML, result, "<tr><th>Step</th><th>Event</th><th>Action</th></tr>", "!With libraries", "!<td></td>")
}
