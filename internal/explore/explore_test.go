package explore_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/verifier"
)

func run(t *testing.T, specPath, app string, arguments ...string) *verifier.Result {
	t.Helper()
	flags := settings.New()
	if err := flags.Parse(append([]string{"--out", t.TempDir(), "--app", app, "--seed", "1", "--cases", "1"}, arguments...)); err != nil {
		t.Fatal(err)
	}
	loaded, err := job.Bare(specPath, flags)
	if err != nil {
		t.Fatal(err)
	}
	work, err := loaded.PrepareExplore(job.Exploring{})
	return jobtest.Do(t, loaded, work, err)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func events(result *verifier.Result) (all []string) {
	for _, ran := range result.Strings {
		for _, step := range ran.Steps[1:] {
			all = append(all, step.Event)
		}
	}
	return all
}

func covered(result *verifier.Result, name string) verifier.Covered {
	return result.Exploration.Coverage[slices.IndexFunc(result.Exploration.Coverage, func(own verifier.Covered) bool { return own.Name == name })]
}

func warned(result *verifier.Result, text string) bool {
	return slices.ContainsFunc(result.Warnings, func(warning verifier.Warning) bool { return strings.Contains(warning.Message, text) })
}

const mail = "../../internal/lab/apps/pages/mail/index.html"

func TestASeedDecidesEveryStrategy(t *testing.T) {
	for _, name := range explore.Strategies() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			with := func(seed string) []string {
				return events(run(t, "", mail, "--strategy", name, "--length", "15", "--seed", seed))
			}
			first := with("1")
			if again := with("1"); len(first) != 15 || !slices.Equal(first, again) {
				t.Errorf("one seed gave\n%q and\n%q", first, again)
			}
			if name == "guided" && slices.Equal(first, with("2")) {
				t.Errorf("two seeds gave %q", first)
			}
		})
	}
}

func TestDepthFirstEndsWhenEachControlWasUsed(t *testing.T) {
	t.Parallel()
	result := run(t, "", mail, "--strategy", "dfs", "--cases", "20")
	if controls := covered(result, "controls"); controls.Reached != 15 || controls.Total != 15 || result.Steps > 30 || covered(result, "screens").Reached != 5 {
		t.Errorf("%d events reached %+v", result.Steps, result.Exploration.Coverage)
	}
}

func TestGainGoesForTheMostUnvisitedCode(t *testing.T) {
	t.Parallel()
	page := write(t, "gain.html", `<button id="small">Small</button><button id="large">Large</button><button id="stuck">Stuck</button><script>
		function even(n) { if (n) odd(n - 1) } function odd(n) { if (n) even(n - 1) }
		small.onclick = () => { window.a = 1 };
		large.onclick = () => { even(4); window.b = 1 };
		stuck.onclick = () => { if (!window) { even(1); odd(1); even(2); odd(2); even(3); odd(3); even(4) } };
	</script>`)
	got := events(run(t, "", page, "--strategy", "gain", "--length", "6"))
	if got[0] != `do click button "Stuck"` || slices.Index(got, `do click button "Large"`) < 0 ||
		slices.Index(got, `do click button "Small"`) < slices.Index(got, `do click button "Large"`) {
		t.Errorf("the events are %q", got)
	}
}

func TestOnlyTheAppsOwnCrashesFail(t *testing.T) {
	t.Parallel()
	var visits atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/advert.js" {
			visits.Add(1)
		}
		_, _ = io.WriteString(response, `setTimeout(() => { throw new Error("advert") })`)
	}))
	defer elsewhere.Close()
	other := strings.Replace(elsewhere.URL, "127.0.0.1", "localhost", 1)
	app := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/broken" {
			response.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprintf(response, `<!doctype html><script src="%s/advert.js"></script>
			<a href="%[1]s/link">Away</a> <form action="%[1]s/form"><button>Post</button></form> <a href="mailto:ada@example.com">Write</a>
			<button onclick="location = '%[1]s/script'">Jump</button> <button onclick="open('%[1]s/tab')">Pop</button>
			<button onclick="console.error('sad'); fetch('/broken')">Moan</button>
			<p style="position: relative"><button>Hidden</button><span style="position: absolute; inset: 0"></span></p>
			<label>Email <input type="email" id="email"></label> <label>Age <input type="number" id="age" min="18" max="20"></label>
			<button onclick="if (email.value && age.value && email.checkValidity() && age.checkValidity()) Promise.reject(new Error('saved ' + age.value))">Save</button>
			<button onclick="if (confirm('Sure?')) null.gone">Ask</button>`, other)
	}))
	defer app.Close()
	result := run(t, "", app.URL, "--cases", "2", "--length", "30")
	var found []string
	for _, failure := range result.Failures {
		found = append(found, fmt.Sprint(failure.Checks[0].What, " ", len(failure.Events)))
	}
	slices.Sort(found)
	if !slices.Equal(found, []string{"server error 1", "uncaught exception 2", "unhandled rejection 3"}) || result.Verdict != verifier.Fail || result.Steps != 60 {
		t.Errorf("%s after %d events: %q", result.Verdict, result.Steps, found)
	}
	for _, text := range []string{"which is not the app's, raised an uncaught exception: Error: advert", "console error: sad", "kept from going to " + other} {
		if !warned(result, text) {
			t.Errorf("no warning says %q: %v", text, result.Warnings)
		}
	}
	if visits.Load() != 0 || !slices.Equal(result.Untouched, []string{`button "Hidden"`}) {
		t.Errorf("%d requests left the app; untouched: %q", visits.Load(), result.Untouched)
	}
}

func TestASpecSetsUpAvoidsAndIgnores(t *testing.T) {
	page := write(t, "bank.html", `<style>button, label { display: block; width: 100%; height: 15vh }</style>
		<form id="gate" onsubmit="gate.hidden = word.value == 'sesame'; app.hidden = !gate.hidden; return false"><input id="word" type="password"></form>
		<main id="app" hidden><button onclick="throw new Error('known noise')">Noise</button>
		<form onsubmit="event.preventDefault(); throw new Error('sent')"><input aria-label="Sum"><button><b>Send</b></button></form>
		<label for="burn">Burn</label><input id="burn" type="checkbox" onchange="throw new Error('burnt')"></main>`)
	spec := write(t, "bank.spec", `widget word = id "word"
		widget noise = button "Noise"
		option strategy = "exhaustive"
		setup
		  do fill word, "sesame"
		  do press "Enter"
		avoid button "Send"
		avoid checkbox "Burn"
		ignore "known noise"
		invariant "only run looks at this": !noise.visible`)
	for _, name := range []string{"guided", "monkey"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := run(t, spec, page, "--strategy", name, "--length", "80")
			if result.Verdict != verifier.Pass || len(result.Ignored) != 1 || result.Ignored[0].Message != "uncaught exception: Error: known noise" {
				t.Errorf("%s: %+v, %v", result.Verdict, result.Failures, result.Ignored)
			}
		})
	}
}

func TestItGetsOutOfDeadEndsAndGoesOnAfterAHang(t *testing.T) {
	t.Parallel()
	page := write(t, "index.html", `<script>setTimeout(() => document.body.innerHTML += '<a href="empty.html">Nothing</a> <a href="empty.html" target="_blank">Tab</a>' +
		'<button onclick="for (;;);">Spin</button>', 1500)</script><p>Loading`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(page), "empty.html"), []byte("<p>Nothing here"), 0o666); err != nil {
		t.Fatal(err)
	}
	result := run(t, "", page, "--strategy", "frequency", "--length", "16", "--timeout", "300ms", "--no-shrink")
	all := events(result)
	if len(result.Failures) != 1 || result.Failures[0].Checks[0].What != "hang" || result.Failures[0].Occurrences != 1 || result.Steps != 16 || result.StringCount != 2 ||
		!slices.Contains(all, "do closetab") || !slices.Contains(all, "do back") {
		t.Errorf("%d failures in %d strings: %q", len(result.Failures), result.StringCount, all)
	}
}

func TestShrinkingKeepsOffWhatIsAvoided(t *testing.T) {
	t.Parallel()
	page := write(t, "ok.html", `<main><button id="danger" onclick="console.error('pressed')">OK</button>
		<label><input id="wipe" type="checkbox" onchange="console.error('pressed')"><span>Wipe all</span></label>
		<form id="f" onsubmit="console.error('pressed'); return false"><input></form><button form="f">Send</button>
		<button onclick="this.parentNode.innerHTML = '<button onclick=null.gone>OK</button>'">Open</button></main>
		<script>addEventListener("click", () => {}); console.error = () => fetch("/pressed", { method: "POST" })</script>`)
	var presses atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			presses.Add(1)
		}
		http.ServeFile(response, request, page)
	}))
	defer server.Close()
	result := run(t, write(t, "ok.spec", `avoid css "#danger, #wipe, [form]"`), server.URL, "--cases", "3", "--length", "12")
	if presses.Load() != 0 || len(result.Failures) != 1 || len(result.Failures[0].Events) != 2 {
		t.Errorf("%d presses; the failures are %+v", presses.Load(), result.Failures)
	}
}

func TestAPopUpLosesNoCoverage(t *testing.T) {
	t.Parallel()
	page := write(t, "pop.html", `<button onclick="pop()">Pop</button><script>function pop() { window.a = 1; open("about:blank"); if (!window) window.b = 1 }</script>
		<script>function never() { window.c = 1; window.d = 1 }</script>`)
	if got := covered(run(t, "", page, "--strategy", "frequency", "--length", "6"), "statements"); got.Reached != 4 || got.Total != 7 {
		t.Errorf("the statements are %+v, want 4 of 7", got)
	}
}

func TestDepthFirstGivesUpWhatItsStringsCannotReach(t *testing.T) {
	t.Parallel()
	page := write(t, "steps.html", `<h1>a</h1><button onclick="const h = document.querySelector('h1'); h.innerText += 'a'">Next</button>`)
	if result := run(t, "", page, "--strategy", "dfs", "--length", "2", "--cases", "100"); result.StringCount > 10 {
		t.Errorf("it ran %d strings", result.StringCount)
	}
}
