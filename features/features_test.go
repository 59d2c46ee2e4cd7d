package features_test

import (
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cucumber/godog"
	"go.uber.org/goleak"

	"github.com/guispec/guispec/features"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func suite(t *testing.T, options godog.Options, flags ...string) int {
	return godog.TestSuite{Options: &options, ScenarioInitializer: func(scenario *godog.ScenarioContext) {
		step, slipsAt := 1, -1
		server := httptest.NewServer(counter(&step, &slipsAt))
		t.Cleanup(server.Close)
		scenario.Step(`^the counter counts in steps of (\d+)$`, func(size int) { step = size })
		scenario.Step(`^the counter slips at (\d+)$`, func(number int) { slipsAt = number })
		features.Register(scenario, append([]string{"--app", server.URL, "--seed", "1"}, flags...)...)
	}}.Run()
}

func TestFeatures(t *testing.T) {
	if code := suite(t, godog.Options{Paths: []string{"."}, Format: "pretty", Strict: true, TestingT: t, Concurrency: 2}); code != 0 {
		t.Errorf("godog ends with %d", code)
	}
}

func TestASuiteFailsWithTheReason(t *testing.T) {
	for steps, want := range map[string]string{
		"I ask for more\n* total.text is \"2\"":                            `total.text is "1", expected "2"`,
		"the counter slips at 1\n* I ask for more\n* I ask for more":       `More sets it (counter.spec:12)`,
		"the counter slips at 2\n* I sign as Bo\n* I run 3 random strings": "shrunk to 3",
		"I ask for mor":                        "did you mean `I ask for more`?",
		"I ask for more\n* totl.text is \"1\"": "did you mean total?",
		"I do Sign(7)":                         "text of Sign is a string, and 7 is not",
		"I ask for more\n* the app \"http://127.0.0.1:1/\"\n* the app conforms": "must be chosen before",
	} {
		var said strings.Builder
		text := "Feature: F\nScenario: S\n* the spec \"counter.spec\"\n* " + steps
		options := godog.Options{FeatureContents: []godog.Feature{{Name: "typed.feature", Contents: []byte(text)}}, Format: "pretty", Output: &said, NoColors: true}
		if code := suite(t, options); code != 1 || !strings.Contains(said.String(), want) {
			t.Errorf("%q ends with %d, and lacks %q:\n%s", steps, code, want, &said)
		}
	}
}

func TestASuiteWritesReportsOnRequest(t *testing.T) {
	out := t.TempDir()
	code := suite(t, godog.Options{Paths: []string{"german.feature"}, Format: "progress", Output: io.Discard}, "--out", out)
	if reports, _ := filepath.Glob(filepath.Join(out, "zählen-*", "report.html")); code != 0 || len(reports) != 1 {
		t.Errorf("godog ends with %d, and the reports are %q", code, reports)
	}
}

// recorder is a test whose failure can be looked at.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, arguments ...any) {
	r.failure = fmt.Sprintf(format, arguments...)
}

func TestASpecFromAGoTest(t *testing.T) {
	server := httptest.NewServer(counter(new(1), new(-1)))
	defer server.Close()
	features.Test(t, "counter.spec", server.URL, "--cases", "2", "--length", "10")

	slipping := httptest.NewServer(counter(new(1), new(1)))
	defer slipping.Close()
	failed := &recorder{TB: t}
	features.Test(failed, "counter.spec", slipping.URL, "--seed", "1")
	if !strings.Contains(failed.failure, "  1  More    ok\n  2  More    total.text is \"3\", expected \"2\"") || !strings.Contains(failed.failure, "--seed=1") {
		t.Errorf("the failure reads:\n%s", failed.failure)
	}
	if _, err := os.Stat(filepath.Join(t.ArtifactDir(), "report.html")); err != nil {
		t.Error(err)
	}
}

func TestAReportDoesNotPassWhenTheSuitesOwnStepFails(t *testing.T) {
	out, text := t.TempDir(), "Feature: F\nScenario: S\n* the spec \"counter.spec\"\n* I ask for more\n* I ask twice\n* the shop is empty"
	server := httptest.NewServer(counter(new(1), new(-1)))
	defer server.Close()
	options := godog.Options{FeatureContents: []godog.Feature{{Name: "typed.feature", Contents: []byte(text)}}, Format: "progress", Output: io.Discard, Strict: true}
	code := godog.TestSuite{Options: &options, ScenarioInitializer: func(scenario *godog.ScenarioContext) {
		scenario.Step(`^I ask twice$`, func() godog.Steps { return godog.Steps{"I ask for more", "I ask for more"} })
		scenario.Step(`^the shop is empty$`, func() error { return errors.New("it has pears") })
		features.Register(scenario, "--app", server.URL, "--out", out)
	}}.Run()
	found, _ := filepath.Glob(filepath.Join(out, "*", "junit.xml"))
	if code != 1 || len(found) != 1 {
		t.Fatalf("godog ends with %d, and the reports are %q", code, found)
	}
	if junit, _ := os.ReadFile(found[0]); !strings.Contains(string(junit), `<error message="it has pears"`) {
		t.Errorf("the report is:\n%s", junit)
	}
}
