package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Time     string        `xml:"time,attr"`
	Suites   []*junitSuite `xml:"testsuite"`
	ownClass string
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string         `xml:"timestamp,attr"`
	Seed      *junitProperty `xml:"properties>property"`
	Cases     []junitCase    `xml:"testcase"`
	// uses counts the tests that have asked for each name.
	uses map[string]int
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value uint64 `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

var (
	seedInTitle  = regexp.MustCompile(`\bseed \d+, (string \d+)`)
	loopbackPort = regexp.MustCompile(`(//(?:127\.0\.0\.1|localhost|\[::1\])):\d+`)
)

// className is that of the tests of no group. It does not depend on what failed, nor on the port that a local server got.
func className(result *verifier.Result) string {
	if result.Raw || result.Comparison != nil {
		return loopbackPort.ReplaceAllString(result.App, "$1")
	}
	return specName(&verifier.Result{Run: result.Run, Strings: result.Strings})
}

// add files a test in its class's suite, under a name that no other test there has. One with no class gets the run's own.
func (all *junitSuites) add(result *verifier.Result, seconds float64, test junitCase) {
	test.Class = cmp.Or(test.Class, all.ownClass)
	index := slices.IndexFunc(all.Suites, func(suite *junitSuite) bool { return suite.Name == test.Class })
	if index < 0 {
		index = len(all.Suites)
		all.Suites = append(all.Suites, &junitSuite{Name: test.Class, Timestamp: result.Started.Format("2006-01-02T15:04:05"), uses: map[string]int{}})
		if result.Seed != 0 {
			all.Suites[index].Seed = &junitProperty{"seed", result.Seed}
		}
	}
	suite := all.Suites[index]
	for suite.uses[test.Name] > 0 {
		suite.uses[test.Name]++
		test.Name = fmt.Sprintf("%s #%d", test.Name, suite.uses[test.Name])
	}
	suite.uses[test.Name]++
	test.Time = fmt.Sprintf("%.3f", seconds)
	suite.Cases = append(suite.Cases, test)
	suite.count(test)
	all.count(test)
}

// JUnit writes a test case for each scenario and each other string, in a suite for each group. Their names are the same under
// any seed. What is ignored or untested counts as skipped, and what is untested as failed where the run was strict.
func JUnit(output io.Writer, result *verifier.Result) error {
	all := &junitSuites{Time: fmt.Sprintf("%.3f", cmp.Or(result.Elapsed, result.Seconds)), ownClass: className(result)}
	told := map[int]bool{}
	for _, own := range units(result) {
		seconds := 0.0
		for _, record := range own {
			seconds += record.Seconds
		}
		told[own.First().Failure] = true
		all.add(result, seconds, stringCase(result, own.First()))
	}
	for index, failure := range result.Failures {
		// A property of the whole run fails no string of its own.
		if !told[index+1] {
			all.add(result, 0, stringCase(result, &verifier.String{Title: cmp.Or(failure.Checks[0].What, failure.Title), Spec: failure.Spec, Failure: index + 1}))
		}
	}
	for _, own := range sections {
		if own.tests != nil {
			for _, test := range own.tests(result) {
				all.add(result, 0, test)
			}
		}
	}
	if result.Verdict == verifier.Error && all.Errors == 0 {
		all.add(result, 0, junitCase{Name: "the run", Error: &junitProblem{Message: result.Error}})
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(output, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func withoutSeed(title string) string { return seedInTitle.ReplaceAllString(title, "$1") }

func stringCase(result *verifier.Result, record *verifier.String) junitCase {
	test := junitCase{Name: record.Title, Class: record.Group}
	if record.Group == "" && record.Spec != "" {
		test.Class = shortName(result, record.Spec)
	}
	if record.Scenario == nil {
		test.Name = withoutSeed(record.Title)
	}
	switch {
	case record.Failure > 0:
		failure := result.Failures[record.Failure-1]
		var text strings.Builder
		Terminal{}.failure(&text, result, failure)
		test.Failure = &junitProblem{Message: failure.Checks[0].Message, Type: failure.Checks[0].Kind, Text: text.String()}
	case record.Verdict == verifier.Error:
		test.Error = &junitProblem{Message: record.Note}
	case record.Verdict == verifier.Skipped:
		test.Skipped = &junitProblem{Message: record.Note}
	case shownVerdict(record) != verifier.Pass:
		test.Failure = &junitProblem{Message: record.Note}
		if crashes := crashesMet(record); crashes != nil {
			test.Failure = &junitProblem{Message: crashes[0].Message, Type: crashes[0].Kind, Text: crashes[0].Stack}
		}
	}
	return test
}
