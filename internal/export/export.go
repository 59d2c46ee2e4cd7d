// Package export writes strings of events as a Playwright test that needs no guispec.
//
// What the model alone decides is worked out here, and stands in the test as a literal. An expression
// that reads the app or the environment is translated to JavaScript, and is evaluated as the test runs.
package export

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// Test is all that goes into one file.
type Test struct {
	Spec *spec.Spec
	// Cases have passed gen.Check, and have titles.
	Cases   []gen.Case
	Apps    []App
	Options mapper.Options
	// IsFlag reports whether a flag, and not the spec, has set an option.
	IsFlag    func(option string) bool
	Timeout   time.Duration
	RealClock bool
	// IsServedElsewhere says that the apps are at a site that stands in for the spec's own server.
	IsServedElsewhere bool
	// WithoutProperties allows a spec with properties of the traffic, which the test does not judge.
	WithoutProperties bool
	// Folder is where the file will be. Its paths start there.
	Folder string
}

// App is a web app.
type App struct {
	spec.App
	// IsGiven says that a flag has named it, and IsServed that its address needs the spec's server.
	IsGiven, IsServed bool
}

// writer holds what is learnt while a file is written. After an error its output is dropped.
type writer struct {
	Test
	outline *spec.Outline
	mask    func(string) string
	err     error
	used    map[*spec.WidgetOutline]bool
	// variables are those of the environment that the test reads if they are set.
	variables []string
	skipsTime bool
	// lasts is how long the current string may wait on purpose, and kept counts the values that it has stored.
	lasts time.Duration
	kept  int

	// early are the current step's lines before its input, numbers counts their constants by name, and nodes what was visited for it.
	early   []string
	numbers map[string]int
	nodes   int
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) refuse(place spec.Place, format string, arguments ...any) {
	w.fail(w.Spec.Problem(place, "this cannot be exported: "+fmt.Sprintf(format, arguments...)))
}

// ahead has some code run before the step's input, and returns the name of its value.
func (w *writer) ahead(name, code string) string {
	for _, line := range w.early {
		if earlier, isSame := strings.CutSuffix(line, " = "+code+";"); isSame && strings.HasPrefix(earlier, "const "+name) && identifier.MatchString(earlier[len("const "):]) {
			return earlier[len("const "):]
		}
	}
	if w.numbers[name]++; w.numbers[name] > 1 {
		name += fmt.Sprint(w.numbers[name])
	}
	w.early = append(w.early, "const "+name+" = "+code+";")
	return name
}

// keep adds the line that stores a variable's new value, unless that is known. Each value has a place of its own, so old() can still read the last.
func (w *writer) keep(lines *[]string, name string, value term) term {
	if value.isKnown {
		return value
	}
	w.kept++
	place := field("model", fmt.Sprint(name, "_", w.kept))
	*lines = append(*lines, place+" = "+value.code+";")
	return term{code: place, mayBeNil: value.mayBeNil}
}

// path returns one from the test's folder.
func (w *writer) path(path string) string {
	whole, _ := filepath.Abs(path) // With no working folder, no spec was read.
	folder, _ := filepath.Abs(w.Folder)
	if relative, err := filepath.Rel(folder, whole); err == nil {
		whole = relative
	}
	return filepath.ToSlash(whole)
}

func block(opening string, lines []string, closing string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		text.WriteString("  " + line)
	}
	return opening + "\n" + text.String() + "\n" + closing
}

// Each step and the start get this long, besides what they wait on purpose, before Playwright ends the test.
const (
	timeOfStep  = 30 * time.Second
	timeOfStart = 2 * time.Minute
)

// Write returns the file. An error is a *spec.Problem, and says what cannot be exported or is not possible.
func Write(test Test) (string, error) {
	w := &writer{Test: test, outline: test.Spec.Outline(), mask: test.Spec.Masker().Text, used: map[*spec.WidgetOutline]bool{}, numbers: map[string]int{}}
	if len(test.Spec.Properties) > 0 && !test.WithoutProperties {
		w.refuse(test.Spec.Properties[0].Place, "a property is judged on guispec's record of the traffic; --without-properties exports all else")
	}
	begin, first := w.begin()
	opening, starting := "async function begin(browser, model) {", timeOfStart+test.Options.Startup
	if test.Spec.SetupOnce {
		opening, starting = "async function begin(browser, model, loadsAnew = true) {", 3*starting
	}
	keptAtFirst, lastsAtFirst := w.kept, w.lasts
	var tests []string
	titles := map[string]int{}
	for _, recorded := range test.Cases {
		w.kept, w.lasts = keptAtFirst, lastsAtFirst
		steps, now := []string{"const model = {};", `await test.step("Start", () => begin(browser, model));`}, first
		for _, entry := range recorded.Entries {
			var step string
			step, now = w.event(entry, now)
			steps = append(steps, step)
		}
		steps = append(steps, `await test.step("No late crash", () => linger());`)
		title := w.mask(recorded.Title)
		if titles[title]++; titles[title] > 1 {
			title += fmt.Sprintf(" (%d)", titles[title])
		}
		limit := starting + w.lasts + time.Duration(len(recorded.Entries)+1)*(timeOfStep+test.Timeout)
		steps = slices.Insert(steps, 0, fmt.Sprintf("test.setTimeout(%d);", limit.Milliseconds()))
		tests = append(tests, block("test("+quote(title)+", async ({ browser }) => {", steps, "});"))
	}
	parts := append(tests, block(opening, begin, "}"), block("const settings = async () => ({", w.settings(), "});"))
	if screens := w.outline.Screens; len(screens) > 0 {
		lines := each(screens, func(screen *spec.WidgetOutline) string {
			return key(screen.Name) + ": " + w.widget(screen, screen.Place) + ","
		})
		parts = slices.Insert(parts, 0, block("const screens = {", lines, "};"))
	}
	if lines := w.declarations(w.outline.Widgets); lines != nil {
		parts = slices.Insert(parts, 0, block("const ui = {", lines, "};"))
	}
	if flags := test.Options.Flags; len(flags) > 0 {
		parts = append(parts, "test.use({ launchOptions: ({ launchOptions }, use) => use({ ...launchOptions, args: [...(launchOptions.args ?? []), ..."+array(each(flags, quote))+"] }) });")
	}
	// The tests share a server's data and worker 0, so they run in turn whatever the configuration says.
	parts = slices.Insert(parts, 0, `test.describe.configure({ mode: "default" });`)
	body := strings.Join(append(parts, "test.afterEach(() => finish());"), "\n\n")
	imports, helpers := runtimeFor(body)
	return strings.Join([]string{w.heading(body) + "\n" + imports, body, comment("The rest is the same in every exported test that needs it."), helpers}, "\n\n") + "\n", w.err
}

var readVariable = regexp.MustCompile(`\b(?:secret|env)\(("(?:\\.|[^"\\])*")\)`)

func (w *writer) heading(body string) string {
	lines := []string{
		"A Playwright test, written by guispec export. To run it:", "",
		"  npm install --save-dev @playwright/test && npx playwright install chromium && npx playwright test", "",
		addressVariable + " replaces the app's address.",
	}
	if w.Spec.Serves() && !w.IsServedElsewhere {
		lines = append(lines, "Without it each test starts a clean server, with the commands in begin(). With it, the server's data is not put back.")
	}
	if w.variables != nil {
		lines = append(lines, "It also reads "+strings.Join(w.variables, ", ")+".")
	}
	needed := each(readVariable.FindAllStringSubmatch(body, -1), func(match []string) string { return strings.Trim(match[1], `"`) })
	if slices.Sort(needed); needed != nil {
		lines = append(lines, "These must be set: "+strings.Join(slices.Compact(needed), ", ")+".")
	}
	if len(w.Spec.Properties) > 0 {
		lines = append(lines, "The spec's properties of the traffic are NOT judged here.")
	}
	return strings.Join(each(lines, comment), "\n")
}
