package ui

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/internal/lab/person"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

func TestPageConformsToItsSpec(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	must(t, err)
	w := serve(t, Options{})
	recordings, err := job.ReadRecordings(filepath.Join(testdata, "ui.events"))
	must(t, err)
	loaded := jobtest.Load(t, filepath.Join(testdata, "ui.spec"), "--app", w.URL())
	// The server remembers, so the string cannot be run again to confirm a failure. The test ends at the first.
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	window, listening := devTools(t)
	loaded.Settings.Verify.Stepped = func(_ string, step verifier.Step) {
		var err error
		switch step.Event {
		case "Unformat":
			write(t, "counter.spec", "// theirs")
		case "Reload":
			w.offline.Store(true)
		case "LoseConnection":
			w.offline.Store(false)
		case "InsertCompared":
			// The draft and the recording that follow need not be thorough.
			err = w.options.Flags.Parse([]string{"--time=1s", "--length=3", "--browser-flags=--headless", "--browser-flags=" + listening})
		case "Record":
			err = person.Perform(ctx, window, "click dialog input\nclick dialog input")
		}
		if err != nil {
			cancel(err)
		}
		for _, check := range slices.Concat(step.Pre, step.Do, step.Post) {
			if !check.OK {
				t.Errorf("%s: %s (%s)", step.Event, check.Message, check.Place)
				cancel(errors.New("the page departs from its spec"))
			}
		}
	}
	work, err := loaded.PrepareReplay(recordings, false)
	result := jobtest.Do(t, loaded, func(context.Context) error { return work(ctx) }, err)
	for _, untested := range result.Untested {
		if untested.Kind == "action" {
			t.Errorf("%s %s %s", untested.Kind, untested.Name, untested.Reason)
		}
	}
	if result.Verdict != verifier.Pass {
		var summary strings.Builder
		must(t, reports.Terminal{}.Write(&summary, result))
		t.Fatal(summary.String())
	}
	if saved := content(t, "counter.spec"); strings.Count(saved, `button "Add one"`) != 2 || !strings.HasSuffix(saved, "away=link") {
		t.Errorf("the file lacks what was inserted and typed:\n%s", saved)
	}
	if saved := content(t, "form.spec"); !strings.HasPrefix(saved, `app "form.html?dialog"`) || !strings.Contains(saved, `.text = "Welcome"`) {
		t.Errorf("the file lacks the app that was named last, or the expect:\n%s", saved)
	}
	if recorded := content(t, "form.events"); strings.Count(recorded, "Seen") != 2 {
		t.Errorf("the recording is:\n%s", recorded)
	}
}
