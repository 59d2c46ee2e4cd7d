package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"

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
	Time   string        `xml:"time,attr"`
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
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

// JUnit writes a test case for each string, in a suite for each group. What is
// untested counts as skipped, or as failed where the run was strict.
func JUnit(output io.Writer, result *verifier.Result) error {
	all := &junitSuites{Time: fmt.Sprintf("%.3f", result.Seconds)}
	add := func(group string, seconds float64, test junitCase) {
		test.Class, test.Time = cmp.Or(group, specName(result)), fmt.Sprintf("%.3f", seconds)
		index := slices.IndexFunc(all.Suites, func(suite *junitSuite) bool { return suite.Name == test.Class })
		if index < 0 {
			index, all.Suites = len(all.Suites), append(all.Suites, &junitSuite{Name: test.Class, Timestamp: result.Started.Format("2006-01-02T15:04:05")})
		}
		all.Suites[index].Cases = append(all.Suites[index].Cases, test)
		all.Suites[index].count(test)
		all.count(test)
	}
	for _, record := range result.Strings {
		add(record.Group, record.Seconds, stringCase(result, record))
	}
	for index, failure := range result.Failures {
		// A property of the whole run fails no string of its own.
		if !slices.ContainsFunc(result.Strings, func(record *verifier.String) bool { return record.Failure == index+1 }) {
			add("", 0, stringCase(result, &verifier.String{Title: cmp.Or(failure.Checks[0].What, failure.Title), Failure: index + 1}))
		}
	}
	for _, regression := range result.Regressions {
		// One that names an action which the spec has lost is never begun, and so is not among the strings.
		title := cmp.Or(regression.Title, regression.File)
		isIt := func(record *verifier.String) bool { return record.Group == regression.File && record.Title == title }
		if regression.Status == verifier.NotAllowed && !slices.ContainsFunc(result.Strings, isIt) {
			add(regression.File, 0, junitCase{Name: title, Skipped: &junitProblem{Message: regression.Detail}})
		}
	}
	for _, untested := range result.Untested {
		test := junitCase{Name: "untested " + untested.Kind + " " + untested.Name, Skipped: &junitProblem{Message: untestedLine(untested)}}
		if failedStrictly(result) {
			test.Failure, test.Skipped = test.Skipped, nil
		}
		add("", 0, test)
	}
	if result.Verdict == verifier.Error && all.Errors == 0 {
		add("", 0, junitCase{Name: "the run", Error: &junitProblem{Message: result.Error}})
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

func stringCase(result *verifier.Result, record *verifier.String) junitCase {
	test := junitCase{Name: record.Title}
	switch {
	case record.Failure > 0:
		failure := result.Failures[record.Failure-1]
		test.Failure = &junitProblem{Message: failure.Checks[0].Message, Type: failure.Checks[0].Kind, Text: Terminal{}.Failure(result.Spec, failure)}
	case record.Verdict == verifier.Error:
		test.Error = &junitProblem{Message: record.Note}
	case record.Verdict == verifier.Skipped:
		test.Skipped = &junitProblem{Message: record.Note}
	}
	return test
}
