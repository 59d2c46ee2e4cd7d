// Package features runs guispec from Go: its Gherkin steps in a godog suite, and a spec in a test.
//
// Both calls take the command line's flags, such as "--app", "--seed" or "--timeout".
package features

import (
	"cmp"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/features/steps"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// Register adds guispec's steps to a scenario, beside the suite's own. Call it from
// the suite's ScenarioInitializer.
//
// Each scenario gets a browser of its own when it first needs one, so scenarios may
// run concurrently. In a scenario that has a spec, an undefined step fails even if
// the suite is not strict. Reports are written only if "--out" is given, in a folder for each scenario.
func Register(scenario *godog.ScenarioContext, flags ...string) { steps.Register(scenario, flags) }

// Test runs a spec against the app at url, as `guispec run` does, and fails the
// test with the shrunk string if they part. An empty url leaves the app to the spec.
//
// The reports go to the test's artifact folder, which `go test -artifacts` keeps, unless "--out" is given.
func Test(t testing.TB, spec, url string, flags ...string) {
	t.Helper()
	given := settings.New()
	if url != "" {
		flags = append([]string{"--app", url}, flags...)
	}
	flags = append([]string{"--out", t.ArtifactDir()}, flags...)
	if err := cmp.Or(output.Withdraw(outOf(flags)), given.Parse(flags)); err != nil {
		t.Fatal(err)
	}
	loaded, err := job.Load(spec, given)
	if err != nil {
		t.Fatal(err)
	}
	work, err := loaded.PrepareRun()
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := loaded.Do(t.Context(), work)
	if err != nil && (outcome.Result == nil || len(outcome.Result.Failures) == 0) {
		t.Fatal(err)
	} else if err != nil {
		t.Error(err)
	}
	var summary strings.Builder
	_ = reports.Terminal{Report: outcome.Report}.Write(&summary, outcome.Result) // A builder takes all that it is given.
	if outcome.Result.Verdict == verifier.Pass {
		t.Logf("seed %d\n%s", outcome.Result.Seed, &summary)
	} else {
		t.Errorf("the flag \"--seed=%d\" gives the same events again, and go test -artifacts keeps the report\n%s", outcome.Result.Seed, &summary)
	}
}

// outOf returns the folder that the flags name, even where one of them is wrong.
func outOf(flags []string) (out string) {
	for index, flag := range flags {
		if folder, found := strings.CutPrefix(flag, "--out="); found {
			out = folder
		} else if flag == "--out" && index+1 < len(flags) {
			out = flags[index+1]
		}
	}
	return out
}
