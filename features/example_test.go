package features_test

import (
	"fmt"
	"io"
	"net/http/httptest"
	"testing"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/features"
)

func ExampleRegister() {
	step := 1
	server := httptest.NewServer(counter(&step, new(-1)))
	defer server.Close()

	feature := godog.Feature{Name: "counting.feature", Contents: []byte(`
		Feature: Counting
		  Scenario: In tens
		    Given the spec "counter.spec"
		    And the counter counts in steps of 10
		    When I ask for more
		    Then total.text is "10"`)}

	code := godog.TestSuite{
		Options: &godog.Options{FeatureContents: []godog.Feature{feature}, Format: "progress", Output: io.Discard, Strict: true},
		ScenarioInitializer: func(scenario *godog.ScenarioContext) {
			scenario.Step(`^the counter counts in steps of (\d+)$`, func(size int) { step = size })
			features.Register(scenario, "--app", server.URL)
		},
	}.Run()
	fmt.Println("exit code", code)
	// Output: exit code 0
}

func ExampleTest() {
	// In a _test.go file, this is func TestCounter(t *testing.T).
	test := func(t testing.TB) {
		server := httptest.NewServer(counter(new(1), new(-1)))
		defer server.Close()
		features.Test(t, "counter.spec", server.URL, "--cases", "1", "--length", "5")
	}

	// An example has no test of its own to hand on, so it borrows a benchmark's.
	passed := false
	testing.Benchmark(func(b *testing.B) {
		if !passed {
			test(b)
			passed = !b.Failed()
		}
	})
	fmt.Println("passed:", passed)
	// Output: passed: true
}
