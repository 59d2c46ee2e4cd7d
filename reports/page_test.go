package reports_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// jobOnReport returns the job of testing a result's report against report.spec.
func jobOnReport(t *testing.T, result *verifier.Result) *job.Job {
	t.Helper()
	return jobOnPage(t, draw(t, reports.HTML, result))
}

func jobOnPage(t *testing.T, text string, arguments ...string) *job.Job {
	t.Helper()
	page, flags := filepath.Join(t.TempDir(), "report.html"), settings.New()
	if err := os.WriteFile(page, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := flags.Parse(append(arguments, "--app", page, "--out", t.TempDir(), "--seed", "1", "--cases", "2", "--length", "12", "--strict")); err != nil {
		t.Fatal(err)
	}
	loaded, err := job.Load("testdata/report.spec", flags)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestPageConformsToItsSpec(t *testing.T) {
	loaded := jobOnReport(t, sample(t))
	work, err := loaded.PrepareRun()
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := loaded.Do(t.Context(), work)
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Result.Verdict != verifier.Pass {
		t.Error(draw(t, reports.Terminal{}.Write, outcome.Result))
	}
}

func TestFirstScreenHoldsTheEssentialsOfALongFailure(t *testing.T) {
	result := sample(t)
	failure := result.Failures[0]
	failure.Checks = slices.Repeat(failure.Checks, 8)
	failure.Steps = append(slices.Repeat(failure.Steps[1:2], 40), failure.Steps[3])
	tree, err := jobOnReport(t, result).FirstSnapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := tree.WriteXML(&page); err != nil {
		t.Fatal(err)
	}
	for _, class := range []string{"verdict", "command", "bad", "expected", "actual", "shot"} {
		box := regexp.MustCompile(`class="` + class + `".* bounds="\d+,(\d+) \d+x(\d+)"`).FindStringSubmatch(page.String())
		if box == nil {
			t.Fatalf("nothing of class %s shows", class)
		}
		top, _ := strconv.Atoi(box[1])
		if height, _ := strconv.Atoi(box[2]); top+height > 800 {
			t.Errorf("the first .%s ends %d pixels down", class, top+height)
		}
	}
}
