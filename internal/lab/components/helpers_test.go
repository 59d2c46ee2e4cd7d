//go:build realapps || devices

package components

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/lab"
)

const (
	orderTour = `Country("Zambia") OpenList CloseList Extras("Gift wrap", "Tracking") City("York") PickDay(17) DragTip(100) NudgeTip("ArrowLeft") FillTip(70)
		Edit Title("Lamps") Priority("Low") Save Edit Escape Edit Cancel OpenMenu ClickCommand("Print") SelectCommand("Archive")
		Notify Show("History") Wait Tick(1) Sort Turn `
	typedDay = `FillDay("2023-12-31") `
)

// tours have every action of each page's spec, which --strict holds them to.
var tours = map[string]string{
	"material": orderTour + typedDay + `FillSections("2024-02-29")`,
	"ant":      orderTour + typedDay,
	"radix":    orderTour,
	"element":  orderTour + typedDay,
	"editors":  `TypeScript TypeHelper FillScript("f(\n") FillMonaco("if x:\n  y = [1]") FillHelper("if x:\n  y = (") Clear("script") Clear("helper")`,
}

func serve(t *testing.T) *Site {
	t.Helper()
	site, err := Serve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site
}

// replay does `guispec replay` of a string on a page.
func replay(t *testing.T, site *Site, page, events string, flags ...string) job.Outcome {
	t.Helper()
	path := filepath.Join(t.TempDir(), "string.events")
	if err := os.WriteFile(path, []byte(events), 0o666); err != nil {
		t.Fatal(err)
	}
	recordings, err := job.ReadRecordings(path)
	if err != nil {
		t.Fatal(err)
	}
	load := func(given *settings.Settings) (*job.Job, error) { return job.Load(site.Spec(page), given) }
	prepare := func(loaded *job.Job) (work, error) { return loaded.PrepareReplay(recordings, false) }
	outcome, err := site.do(t.Context(), page, append(flags, "--out", t.ArtifactDir()), load, prepare)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func wantToursToPass(t *testing.T, flags ...string) {
	site := serve(t)
	for _, page := range Pages {
		t.Run(page, func(t *testing.T) {
			if alarm := lab.Alarm(replay(t, site, page, tours[page], append(flags, "--strict")...).Result); alarm != nil {
				t.Error(alarm)
			}
		})
	}
}
