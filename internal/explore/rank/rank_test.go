package rank

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/verifier"
)

var statements, beyond, crashes = Measure{Kind: reach.Statements}, Measure{Kind: BeyondLoading}, Measure{Kind: Crashes}

// record reaches, of ten statements, each letter of a word at the event that is the word's place. An event takes a second.
func record(app, strategy string, seed uint64, words ...string) *reach.Record {
	made := &reach.Record{App: app, Strategy: strategy, Seed: seed, Length: 50, Events: 4, Hits: 3, Seconds: 4}
	group := made.Group(reach.Statements, "app.js", false)
	group.Total = 10
	for event, word := range words {
		for _, letter := range word {
			group.Reach(reach.Moment{Event: event, Seconds: float64(event)}, string(letter))
		}
	}
	return made
}

func crashed(made *reach.Record, fingerprints ...string) *reach.Record {
	for _, fingerprint := range fingerprints {
		made.Crashed(reach.Crash{Moment: reach.Moment{Event: 2, Seconds: 2}, Fingerprint: fingerprint, Message: fingerprint})
	}
	return made
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stored(t testing.TB, records ...*reach.Record) string {
	folder := t.TempDir()
	for index, record := range records {
		check(t, output.WriteFile(filepath.Join(folder, strconv.Itoa(index), reach.FileName), record.Write))
	}
	return folder
}

func put(t testing.TB, folder, name, text string) string {
	path := filepath.Join(folder, name)
	check(t, output.WriteFile(path, func(file io.Writer) error { _, err := io.WriteString(file, text); return err }))
	return path
}

func load(t testing.TB, options Options, paths ...string) *Ranking {
	t.Helper()
	ranking, err := Load(t.Context(), paths, options)
	check(t, err)
	return ranking
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

// standing writes each line's score and rank.
func standing(r *Ranking, measure Measure, at int, apps ...string) string {
	var parts []string
	for index, score := range r.standings(measure, at, apps) {
		shown := scoreCell(measure, score)
		parts = append(parts, r.lines()[index]+" "+shown.Text+shown.Marks+shown.Note)
	}
	return strings.Join(parts, ", ")
}

func warns(t *testing.T, r *Ranking, wanted ...string) {
	t.Helper()
	if !slices.EqualFunc(r.Warnings, wanted, strings.Contains) {
		t.Errorf("the warnings are %q, want %q", r.Warnings, wanted)
	}
}

func TestCoverageIsAMeanAndCrashesASum(t *testing.T) {
	r := load(t, Options{}, stored(t,
		crashed(record("x", "p", 1, "", "ab"), "f", "g"), crashed(record("x", "p", 2, "", "abcd"), "f"), crashed(record("y", "p", 1, "", "abcdefg"), "f"),
		crashed(record("x", "q", 1, "", "abcdefgh"), "h")))
	same(t, standing(r, statements, End), "p 50.0%#1, q 40.0%*#2, all combined 75.0%")
	same(t, standing(r, statements, End, "x"), "p 30.0%#2, q 80.0%#1, all combined 80.0%")
	same(t, standing(r, crashes, End), "p 2.50#1, q 1.00*#2, all combined 4.00")
	same(t, standing(r, crashes, 1), "p 0.00#1, q 0.00*#1, all combined 0.00")
	same(t, standing(r, Measure{Kind: Hits}, End), "p 75.0%#1, q 37.5%*#2, all combined 75.0%")
	warns(t, r, "q has no run on y, which counts 0", "number of runs on x: 1 of q, 2 of p")

	pair, ok := r.Compare(statements, End, "x", "q", "p")
	same(t, []any{pair, ok}, []any{Comparison{U: 2, P: 2.0 / 3, Exact: true, A12: 1}, true})
	if _, ok := r.Compare(statements, End, "y", "q", "p"); ok {
		t.Error("a missing run was compared")
	}
}

func TestTiesShareTheBetterRankAndBaselinesHaveNone(t *testing.T) {
	r := load(t, Options{Baselines: []string{"manual"}}, stored(t,
		record("x", "manual", 1, "", "abcdefghi"), record("x", "p", 1, "", "a"), record("x", "q", 1, "", "ab"), record("x", "r", 1, "", "bc")))
	same(t, standing(r, statements, End), "q 20.0%#1, r 20.0%#1, p 10.0%#3, manual 90.0%, all combined 30.0%")
	warns(t, r)
}

func TestLoadingOfAnyRunIsLeftOut(t *testing.T) {
	r := load(t, Options{At: []int{9, 1}}, stored(t, record("x", "p", 1, "a", "bc", "", "de"), record("x", "q", 1, "ab", "", "d")))
	same(t, r.headline, beyond)
	same(t, standing(r, beyond, 1), "p 12.5%#1, q 0.0%#2, all combined 12.5%")
	same(t, standing(r, beyond, 2), "p 12.5%#1, q 12.5%#1, all combined 25.0%")
	same(t, standing(r, beyond, 9), "p 37.5%#1, q 12.5%#2, all combined 37.5%")
	warns(t, r, "2 runs ended before event 9")
}

func TestTotalsAreTheUnionOfAllRuns(t *testing.T) {
	p, q := record("x", "p", 1, "", "ab"), record("x", "q", 1, "", "a")
	q.Group(reach.Statements, "lazy.js", false).Total = 10
	library := q.Group(reach.Statements, "app.js", true)
	library.Total, library.Gains = 20, []reach.Gain{{Items: []string{"a", "b", "c", "c"}}}
	p.Group(reach.Controls, "", false).Reach(reach.Moment{}, "Add")
	p.Group(reach.Controls, "", false).Missed = []string{"Help", "Save"}
	q.Group(reach.Controls, "", false).Missed = []string{"Add", "Quit"}
	r := load(t, Options{}, stored(t, p, q, record("y", "p", 1), record("y", "q", 1)))
	same(t, standing(r, statements, End, "x"), "p 10.0%#1, q 5.0%#2, all combined 10.0%")
	same(t, standing(r, Measure{reach.Statements, true}, End, "x"), "p 5.0%#2, q 10.0%#1, all combined 12.5%")
	same(t, standing(r, Measure{Kind: reach.Controls}, End), "p 25.0%#1, q 0.0%#2, all combined 25.0%")
	same(t, fmt.Sprint(r.measures), "[beyond-loading beyond-loading+libraries statements statements+libraries controls hits crashes]")
}

func TestCurvesAreAlignedAndCarriedForward(t *testing.T) {
	late, short := record("x", "p", 1, "a", "", "bc"), record("x", "p", 2, "a", "d")
	for index := range late.Groups[0].Gains {
		late.Groups[0].Gains[index].Seconds += 2
	}
	short.Events, short.Hits, short.Seconds = 1, 1, 1
	r := load(t, Options{}, stored(t, late, short))
	events, seconds := r.curves(statements, overEvents, r.Apps), r.curves(statements, overTime, r.Apps)
	same(t, events[0].values, []float64{10, 15, 25, 25, 25})
	same(t, events[1].values, []float64{10, 20, 40, 40, 40})
	same(t, []float64{seconds[0].values[0], seconds[0].values[49], seconds[0].points[50], seconds[0].values[50]}, []float64{10, 15, 2, 25})
}

func TestRunsThatAreNotAlikeAreFlagged(t *testing.T) {
	broken := record("x", "q", 1, "", "a")
	broken.Error, broken.Length, broken.Groups[0].Total = "the browser died", 20, 20
	r := load(t, Options{}, stored(t, record("x", "p", 1, "", "ab"), broken))
	same(t, standing(r, statements, End), "p 10.0%#1, q 5.0%!#2, all combined 10.0%!")
	warns(t, r, "q on x was not finished", "length between resets: 20 in", "differ in their totals")
}

func TestAFileCountsOnce(t *testing.T) {
	folder := stored(t, record("x", "p", 1))
	check(t, os.Symlink(folder, filepath.Join(folder, "loop")))
	same(t, load(t, Options{}, folder, filepath.Join(folder, "0"), filepath.Join(folder, "0", reach.FileName)).extent(), "1 run on 1 app")
}

func TestWrongInput(t *testing.T) {
	good, twice := stored(t, record("x", "p", 1)), stored(t, record("x", "p", 1), record("x", "p", 1))
	for _, wrong := range []struct {
		path    string
		options Options
		want    string
	}{
		{twice, Options{}, filepath.Join(twice, "0", reach.FileName) + " and " + filepath.Join(twice, "1", reach.FileName) + " are both p on x with seed 1"},
		{t.TempDir(), Options{}, "holds no run"},
		{filepath.Join(good, "none"), Options{}, "cannot read"},
		{stored(t, record("x", combined, 1)), Options{}, "name of the merged runs"},
		{good, Options{At: []int{5, 0}}, "from 1, not 0"},
		{good, Options{Baselines: []string{"q"}}, `no run is of "q"; the strategies are p`},
		{good, Options{Measure: "screens"}, "they have beyond-loading, statements, hits, crashes"},
		{good, Options{Categories: put(t, t.TempDir(), "apps.csv", "y,Games")}, "names none of the apps"},
		{put(t, t.TempDir(), "monkey/org.example.logcat", "words"), Options{}, "no line is in a format of logcat"},
		{put(t, t.TempDir(), "monkey/notes.log", "I/Tag( 1): text"), Options{}, "TOOL/PACKAGE.logcat"},
		{put(t, t.TempDir(), "monkey.v2/org.example.log", "I/Tag( 1): text"), Options{}, "could be the app's package"},
	} {
		if _, err := Load(t.Context(), []string{wrong.path}, wrong.options); !verifier.IsInputError(err) || !strings.Contains(err.Error(), wrong.want) {
			t.Errorf("got %v, want %q", err, wrong.want)
		}
	}
}

func TestCategories(t *testing.T) {
	for _, text := range []string{
		"x,\"a, b\"\ny,c", "App,Category\r\n\r\nx,\"a, b\"\r\n y , c,,", "My apps\ncategory;size;app\na, b;1;x\nc;2;y\n", "x\ta, b\ry\tc\r",
	} {
		got, err := parseCategories(text)
		check(t, err)
		same(t, got, map[string]string{"x": "a, b", "y": "c"})
	}
	for text, want := range map[string]string{"x,a\ny": "line 2 needs", "x,a,b": "line 1 has 3 columns", "x,a\nx,b": "line 2 puts x in b", `x,"a`: "line 1"} {
		if _, err := parseCategories(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	_, err := Load(t.Context(), []string{stored(t, record("x", "p", 1))}, Options{Categories: put(t, t.TempDir(), "apps.csv", "x,\xe9")})
	if err == nil || !strings.Contains(err.Error(), "apps.csv:1:3: this is not UTF-8") {
		t.Errorf("a file in Latin-1: got %v", err)
	}
	r := load(t, Options{Categories: put(t, t.TempDir(), "apps.csv", "\ufeffx,Games\ny,Games\n")}, stored(t, record("x", "p", 1), record("y", "p", 1), record("z", "p", 1)))
	same(t, r.categories, map[string][]string{"Games": {"x", "y"}, noCategory: {"z"}})
	warns(t, r, "gives no category for z")
}

func TestUsersTextStaysText(t *testing.T) {
	const app, strategy, message = "=1+1,\"\n<script>", "@<img src=x>\x1b", " -2</title><script>"
	r := load(t, Options{}, stored(t, crashed(record(app, strategy, 1, "", "a"), message), record(app, strategy, 2), record(app, "+p", 1)))
	folder := t.TempDir()
	path, err := r.Write(folder)
	check(t, err)
	page, err := os.ReadFile(path)
	check(t, err)
	if text := string(page); strings.Contains(text, "<script") || strings.Contains(text, "<img") || !strings.Contains(text, "@&lt;img src=x&gt;") || strings.Contains(text, "NaN") {
		t.Errorf("the page is %s", page)
	}
	for name, want := range map[string][]string{
		"crashes": {"'" + app, "'" + message, "", "'" + message, "'" + strategy, "1", "2"},
		"pairs":   {"'" + app, "beyond-loading", "end", "'" + strategy, "'+p", "2", "1", "1.5", "1", "true", "0.75", "large"},
		"scores":  {"overall", "", "beyond-loading", "end", "'" + strategy, "5", "1", "2", "0", "0", "8", "8"},
		"curves":  {"overall", "", "beyond-loading", "'" + strategy, "events", "0", "0"},
		"runs":    {"'" + app, "'" + strategy, "1", "beyond-loading", "end", "10", "1", "10", "50", "4", "4", "", r.runs(app)[0].path},
	} {
		text, err := os.ReadFile(filepath.Join(folder, "rank-"+name+".csv"))
		check(t, err)
		rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		check(t, err)
		same(t, rows[1], want)
	}
	var summary strings.Builder
	check(t, r.Summarize(&summary))
	if !strings.Contains(summary.String(), `@<img src=x>\x1b `) || strings.Contains(summary.String(), "\n<script>") {
		t.Errorf("the summary is %s", &summary)
	}
}

// BenchmarkStudy ranks 300 records of 1 MB each.
func BenchmarkStudy(b *testing.B) {
	var records []*reach.Record
	made := record("", "", 0)
	made.Events, made.Groups[0].Total = 500, 100_000
	for item := range 60_000 {
		event := max(item/100-100, 0)
		made.Groups[0].Reach(reach.Moment{Event: event, Seconds: float64(event)}, fmt.Sprintf("%d-%d", 1e6+item*40, 1e6+item*40+30))
	}
	for index := range 300 {
		copied := *made
		copied.App, copied.Strategy, copied.Seed = fmt.Sprint("app", index/60), fmt.Sprint("strategy", index/10%6), uint64(index%10)
		records = append(records, &copied)
	}
	folder := stored(b, records...)
	for b.Loop() {
		_, err := load(b, Options{At: []int{50, 500}}, folder).Write(b.TempDir())
		check(b, err)
	}
}
