package reach

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// sample is what testdata/format-1.json holds. That file must always decode, so never regenerate it.
func sample() *Record {
	record := &Record{Format: 1, App: "notes", Strategy: "guided", Seed: 1<<64 - 1, Length: 50, Events: 3, Hits: 2, Seconds: 1.5, Error: "the browser died"}
	own, library, controls := record.Group(Statements, "app.js", false), record.Group(Statements, "vendor.js", true), record.Group(Controls, "", false)
	own.Total, library.Total, controls.Missed = 10, 90, []string{`link "Help"`}
	own.Reach(Moment{0, 0.25}, "1")
	own.Reach(Moment{0, 0.25}, "2")
	library.Reach(Moment{0, 0.25}, "1")
	controls.Reach(Moment{1, 0.5}, `button "<Add>"`)
	own.Reach(Moment{2, 1}, "2")
	record.Group(Statements, "app.js", false).Reach(Moment{2, 1}, "7")
	record.Crashed(Crash{Moment{3, 1.25}, "TypeError | save", "exception", "x is null"})
	record.Crashed(Crash{Moment{3, 1.5}, "TypeError | save", "exception", "y is null"})
	return record
}

func stored(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFilesHoldTheWholeRecord(t *testing.T) {
	var written strings.Builder
	unnumbered := sample()
	unnumbered.Format = 0
	if err := unnumbered.Write(&written); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"testdata/format-1.json", stored(t, written.String()), stored(t, "\ufeff"+written.String())} {
		record, err := ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if difference := cmp.Diff(sample(), record, cmpopts.IgnoreUnexported(Group{})); difference != "" {
			t.Errorf("%s:\n%s", path, difference)
		}
	}
}

func TestReadFileNamesWhatIsWrong(t *testing.T) {
	const start = `{"format": 1, "app": "a", "strategy": "s", `
	for text, want := range map[string]string{
		``:                               "damaged at byte 0",
		start:                            "damaged at byte 43",
		`[]`:                             "not a record",
		`{"app": "a"}`:                   "not a record",
		`{"groups": 7, "format": 2}`:     "format 2, and this guispec reads up to format 1",
		`{"format": 3}`:                  "format 3",
		`{"format": 1}`:                  "names no app",
		`{"format": 1, "app": "a"}`:      "names no strategy",
		start + `"events": "many"}`:      "events cannot be this string",
		start + `"seconds": -1}`:         "negative",
		start + `"hits": 1}`:             "more hits (1) than events (0)",
		start + `"groups": [null]}`:      "group 1 is null",
		start + `"groups": [{}]}`:        `group 1 has the unknown measure ""`,
		start + `"crashes": [{}]}`:       "crash 1 has no fingerprint",
		start + `"events": 1} and so on`: "damaged at byte 57",

		start + `"groups": [{"measure": "screens", "total": -1}]}`:              "negative total",
		start + `"groups": [{"measure": "screens", "gains": [{"event": -1}]}]}`: "negative event",
	} {
		path := stored(t, text)
		if _, err := ReadFile(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCountTakesTheTotalOrWhatWasSeen(t *testing.T) {
	count := func(measure Measure, withLibraries bool) [2]int {
		reached, total := sample().Count(measure, withLibraries)
		return [2]int{reached, total}
	}
	got := [][2]int{count(Statements, false), count(Statements, true), count(Controls, false), count(Screens, true)}
	if difference := cmp.Diff([][2]int{{3, 10}, {4, 100}, {1, 2}, {0, 0}}, got); difference != "" {
		t.Error(difference)
	}
}
