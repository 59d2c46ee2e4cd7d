package webcode

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
)

// Each line with one statement says whether it runs: as the page loads, at the click, or never.
const script = `const wide = "🙂東京"; // load
function twice(n) {
  if (n > 100) // click
    return 0; // never
  for (let i = 0; i < 2; i++) { // click
    if (i == 0) // click
      continue; // click
    n *= 2; // click
  }
  switch (n) { // click
    case 1:
      n = 5; // never
    case 4:
      n++; // click
      break; // click
    default:
      n = 7; // never
  }
  while (n < 0) // click
    n++; // never
  try { // click
    return n; // click
  } catch {
    return -1; // never
  }
}
class Shelf { // load
  size = 1;
  async fill() {
    await null; // click
    this.size = twice(2); // click
  }
  empty() {
    history.pushState(0, "", "#empty"); // never
  }
}
const curried = a => // load
  b => // click
    a + b; // never
function unused() {
  return 1; // never
}
document.addEventListener("click", function delegate() { // load
  new Shelf().fill(); // click
  curried(1); // click
});
document.getElementById("other").onclick = // load
  (event) => {
    new Shelf().empty(); // never
  };
`

// The bundle's first line is src/own.js, and its second and third are libraries: by their folder, and by the map's own list.
const (
	bundle    = "window.own = 1;\nwindow.lent = 2;\nwindow.listed = 3;\n//# sourceMappingURL=bundle.js.map"
	bundleMap = `{"version": 3, "sources": ["webpack://shop/./src/own.js", "webpack://shop/./node_modules/lent/index.js", "webpack://shop/./src/listed.js"],
		"names": [], "mappings": "AAIA;ACJA;ACAA", "ignoreList": [2]}`
)

type measuring struct {
	*Meter
	device   *chromium.Device
	tree     *snapshot.Tree
	profile  mapper.Profile
	warnings []string
}

func measure(t *testing.T) *measuring {
	t.Helper()
	files := map[string]string{
		"/node_modules/shop/": `<!doctype html><meta charset="utf-8"><button>Go</button> <b id="other">Other</b>
			<script src="app.js"></script><script src="bundle.js"></script><script src="jquery-3.min.js"></script>`,
		"/node_modules/shop/app.js": script, "/node_modules/shop/bundle.js": bundle, "/node_modules/shop/bundle.js.map": bundleMap,
		"/node_modules/shop/jquery-3.min.js": "debugger; window.$ = 1",
	}
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		_, _ = response.Write([]byte(files[request.URL.Path]))
	}))
	t.Cleanup(server.Close)
	device, err := chromium.Open(t.Context(), mapper.Options{App: server.URL + "/node_modules/shop/", Coverage: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	device.SkipTime(true)
	m := &measuring{device: device}
	m.Meter = NewMeter(Options{Record: &reach.Record{}, Graph: &flow.Graph{}, Owns: func(string) bool { return true }, Warn: func(text string) { m.warnings = append(m.warnings, text) },
		Mask: strings.Clone})
	return m
}

func (m *measuring) take(t *testing.T, event int, seen mapper.Observation, err error) Yield {
	t.Helper()
	m.tree = seen.Tree
	if err == nil {
		m.profile, err = m.device.Profile(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return m.Take(m.profile, m.tree.URL, reach.Moment{Event: event})
}

func (m *measuring) start(t *testing.T) Yield {
	t.Helper()
	if err := m.device.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	seen, err := m.device.Observe(t.Context(), mapper.Look{Timeout: 5 * time.Second})
	return m.take(t, 0, seen, err)
}

func (m *measuring) click(t *testing.T) Yield {
	t.Helper()
	selector, _ := snapshot.ParseSelector("button")
	seen, err := m.device.Perform(t.Context(), mapper.Input{Verb: "click", Targets: []*snapshot.Node{m.tree.Select(selector)[0].Node}}, mapper.Look{Timeout: 5 * time.Second})
	return m.take(t, 1, seen, err)
}

func (m *measuring) checkLines(t *testing.T, ran ...string) {
	t.Helper()
	want := map[int]bool{}
	for index, line := range strings.Split(script, "\n") {
		if _, when, found := strings.Cut(line, " // "); found {
			want[index+1] = slices.Contains(ran, when)
		}
	}
	got := map[int]bool{}
	for line, count := range m.Files()[0].lines {
		got[line] = count > 0
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("the lines that ran, after %v:\n%s", ran, difference)
	}
}

func (m *measuring) reaches(from flow.ID) (labels []string) {
	m.Graph.Walk(from, func(id flow.ID) {
		if vertex := m.Graph.Vertex(id); vertex.Kind != flow.Statement {
			labels = append(labels, strings.Fields(vertex.Label)[0])
		} else if vertex.OpensScreen {
			labels = append(labels, "a screen")
		}
	})
	slices.Sort(labels)
	return labels
}

func TestAPageIsMeasuredAsItRuns(t *testing.T) {
	m := measure(t)
	m.start(t)
	// The second start uses the tab again, where V8 might count whole functions only.
	if again := m.start(t); again.Own+again.Library != 0 {
		t.Errorf("a second load ran new statements: %+v", again)
	}
	m.checkLines(t, "load")
	yield := m.click(t)
	m.checkLines(t, "load", "click")
	if want := strings.Count(script, "// click"); yield.Own != want || m.warnings != nil {
		t.Errorf("the click ran %d new statements, want %d; warnings: %v", yield.Own, want, m.warnings)
	}

	// The delegated listener is the click's way in, and the rest is reached through it.
	if len(yield.Entries) != 1 || !slices.Equal(m.reaches(yield.Entries[0]), []string{"curried()", "delegate()", "fill()", "twice()"}) {
		t.Fatalf("the entries are %v", yield.Entries)
	}
	index := slices.IndexFunc(m.profile.Listeners, func(listener mapper.Listener) bool { return listener.Handle != 0 })
	if vertex, isOwn := m.Listener(m.profile.Listeners[index]); !isOwn || !slices.Equal(m.reaches(vertex), []string{"a screen", "empty()", "onclick()"}) {
		t.Errorf("the other widget's listener reaches %v", m.reaches(vertex))
	}

	var lcov strings.Builder
	if err := m.WriteLCOV(&lcov); err != nil {
		t.Fatal(err)
	}
	if files := regexp.MustCompile(`SF:.*`).FindAllString(lcov.String(), -1); !slices.Equal(files, []string{"SF:node_modules/shop/app.js", "SF:src/own.js"}) {
		t.Errorf("the app's own files are %v", files)
	}
	for _, want := range []string{"FN:2,twice\nFNDA:1,twice\n", "FNDA:0,unused\n", "DA:6,2\n", "SF:src/own.js\nFNF:0\nFNH:0\nDA:5,2\nLF:1\nLH:1\nend_of_record\n"} {
		if !strings.Contains(lcov.String(), want) {
			t.Errorf("the LCOV lacks %q:\n%s", want, &lcov)
		}
	}
	own, ownTotal := m.Record.Count(reach.Statements, false)
	if all, total := m.Record.Count(reach.Statements, true); all != own+4 || total != ownTotal+4 {
		t.Errorf("libraries add %d of %d statements, want 4 of 4", all-own, total-ownTotal)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{script, "return confirm('x')", "import a from 'a'; export default function () {}", "export const a = await b?.c?.()", "let x = (", "\xff\xfe"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parse(text)
		if err != nil {
			return
		}
		for _, own := range p.statements {
			if line, _ := p.position(own.start); line < 0 || own.start > p.length {
				t.Fatalf("a statement lies at %d of %d", own.start, p.length)
			}
		}
	})
}

func TestEveryFormOfScriptIsRead(t *testing.T) {
	for text, want := range map[string]int{
		"return confirm('x')": 1, "import a from 'a'; export default function () { a() }": 1, "export const a = await b?.c?.(); export { a as d }": 1,
		"class A { #x = 1; static { A.y ??= 2n } get x() { return this.#x } }": 3, "for await (const a of import('b')) label: { a`${() => 1}` }": 3,
	} {
		if p, err := parse(text); err != nil || len(p.statements) != want {
			t.Errorf("%s: %v, %+v; want %d statements", text, err, p, want)
		}
	}
}

func TestUnreachedCodeComesWithItsSource(t *testing.T) {
	m := NewMeter(Options{Record: &reach.Record{}, Graph: &flow.Graph{}, Owns: func(string) bool { return true }, Mask: strings.NewReplacer("hunter2", "«key»").Replace})
	padding := strings.Repeat("x", 140)
	plain := &mapper.Script{URL: "http://a/a.js", Line: 10, Text: "if ('🙂' > 1) b();\nfunction f() {\n  g('" + padding + "', 'a', 'hunter2 and more');\n}"}
	mapped := &mapper.Script{URL: "http://a/b.js", Text: "h()", SourceMapURL: "http://a/b.js.map",
		SourceMap: []byte(`{"version": 3, "sources": ["b.ts"], "sourcesContent": ["// first\nh<T>()"], "names": [], "mappings": "AACA"}`)}
	ran := mapper.Call{Script: plain, Blocks: []mapper.Block{{To: 1000, Count: 1}, {From: 14, To: 18}}}
	m.Take(mapper.Profile{Loaded: []*mapper.Script{plain, mapped}, Calls: []mapper.Call{ran}}, "http://a/", reach.Moment{})
	var got []verifier.Code
	for _, file := range m.Files() {
		listed, _ := m.Unreached(file, 10)
		got = append(got, listed...)
	}
	want := []verifier.Code{
		{Line: 11, Text: "… b();"}, {Line: 12, Function: "f", Text: "function f() {"},
		{Line: 13, Text: "  g('" + padding + "', 'a', '«key…"}, {Line: 2, Text: "h<T>()"},
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
	if listed, more := m.Unreached(m.Files()[0], 1); !slices.Equal(listed, want[1:2]) || more != 2 {
		t.Errorf("with room for one, it lists %v and leaves out %d", listed, more)
	}
}
