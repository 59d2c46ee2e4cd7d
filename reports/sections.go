package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/verifier"
)

// section is a part of the reports that follows the failures. A report for which it has nothing leaves it out.
type section struct {
	// template draws it on the page from what view returns, or from the result if there is no view.
	template string
	view     func(*verifier.Result) any
	// lines are its lines on the terminal, where the sections stand in the order of their ranks.
	lines func(Terminal, *verifier.Result) []string
	rank  int
	// tests are its cases in JUnit.
	tests func(*verifier.Result) []junitCase
}

// sections are in the order of the page and of JUnit.
var sections = []section{
	{template: "comparison", lines: Terminal.comparison, rank: 4},
	{template: "calibrations", lines: Terminal.calibrations, rank: 3},
	{template: "properties", lines: Terminal.properties, rank: 2},
	{template: "screens", view: drawScreens},
	{template: "exploration", lines: Terminal.exploration, rank: 4},
	{template: "disturbed", lines: Terminal.disturbed, rank: 4},
	{template: "regressions", lines: Terminal.regressions, rank: 1, tests: regressionTests},
	{template: "notes", view: untestedNotes, lines: Terminal.untested, rank: 7, tests: untestedTests},
	{template: "notes", view: ignoredNotes, lines: Terminal.ignored, rank: 6, tests: ignoredTests},
	{template: "notes", view: warningNotes, lines: Terminal.warnings, rank: 5},
	{template: "strings"},
	{template: "coverage"},
}

// notes is the view of a section that is a list of cautions.
type notes struct {
	ID, Title string
	Lines     []string
}

// each words every item.
func each[Item, Worded any](items []Item, word func(Item) Worded) (all []Worded) {
	for _, item := range items {
		all = append(all, word(item))
	}
	return all
}

func (Terminal) calibrations(result *verifier.Result) (lines []string) {
	for _, calibration := range result.Calibrations {
		lines = append(lines, "calibrated "+plain(calibration.Place, 200))
		for _, line := range calibrationLines(calibration) {
			lines = append(lines, "  "+plain(line, 400))
		}
	}
	return lines
}

func (t Terminal) properties(result *verifier.Result) (lines []string) {
	for _, property := range result.Properties {
		if verdict := property.Verdict(); verdict != verifier.Skipped {
			lines = append(lines, "property "+plain(strconv.Quote(property.Title), 200)+": "+t.paint(colorOf(verdict), tally(property)))
		}
	}
	return lines
}

func (t Terminal) regressions(result *verifier.Result) []string {
	colors := map[verifier.RegressionStatus]string{verifier.Fixed: green, verifier.StillFails: red, verifier.NotAllowed: amber}
	return each(result.Regressions, func(regression verifier.Regression) string {
		line := "regression " + plain(regression.File, 200) + ": " + t.paint(colors[regression.Status], string(regression.Status))
		if regression.Status == verifier.NotAllowed {
			line += " (" + plain(regression.Detail, 300) + ")"
		}
		return line
	})
}

// regressionTests are for those that name an action which the spec has lost. They are never begun, and so are not among the strings.
func regressionTests(result *verifier.Result) (tests []junitCase) {
	for _, regression := range result.Regressions {
		title := cmp.Or(regression.Title, regression.File)
		isIt := func(record *verifier.String) bool { return record.Group == regression.File && record.Title == title }
		if regression.Status == verifier.NotAllowed && !slices.ContainsFunc(result.Strings, isIt) {
			tests = append(tests, junitCase{Name: withoutSeed(title), Class: regression.File, Skipped: &junitProblem{Message: regression.Detail}})
		}
	}
	return tests
}

func untestedLine(untested verifier.Untested) string {
	text := fmt.Sprintf("%s %s %s", untested.Kind, untested.Name, untested.Reason)
	if untested.Place != "" {
		text += " (" + untested.Place + ")"
	}
	return text
}

func untestedNotes(result *verifier.Result) any {
	return notes{"untested", "Untested", each(result.Untested, untestedLine)}
}

func (t Terminal) untested(result *verifier.Result) []string {
	if result.Verdict != verifier.Pass && !failedStrictly(result) {
		return nil
	}
	return each(result.Untested, func(untested verifier.Untested) string {
		return t.paint(amber, "untested") + " " + plain(untestedLine(untested), 400)
	})
}

func untestedTests(result *verifier.Result) []junitCase {
	return each(result.Untested, func(untested verifier.Untested) junitCase {
		test := junitCase{Name: "untested " + untested.Kind + " " + untested.Name, Skipped: &junitProblem{Message: untestedLine(untested)}}
		if failedStrictly(result) {
			test.Failure, test.Skipped = test.Skipped, nil
		}
		return test
	})
}

func ignoredLine(ignored verifier.Ignored) string {
	text := warningLine(verifier.Warning{Message: ignored.Message, Count: ignored.Count})
	if ignored.Place != "" {
		text += ", by " + ignored.Place
	}
	return text
}

func ignoredNotes(result *verifier.Result) any {
	return notes{"ignored", "Ignored", each(result.Ignored, ignoredLine)}
}

func (t Terminal) ignored(result *verifier.Result) []string {
	return each(result.Ignored, func(ignored verifier.Ignored) string {
		ignored.Message = plain(ignored.Message, 300)
		return t.paint(amber, "ignored") + "  " + plain(ignoredLine(ignored), 600)
	})
}

func ignoredTests(result *verifier.Result) []junitCase {
	return each(result.Ignored, func(ignored verifier.Ignored) junitCase {
		// A message may hold a time or a port, so it is no part of the name.
		return junitCase{Name: strings.TrimSpace("ignored crash " + ignored.Place), Skipped: &junitProblem{Message: ignoredLine(ignored)}}
	})
}

func warningLine(warning verifier.Warning) string {
	if warning.Count > 1 {
		return fmt.Sprintf("%s (%s)", warning.Message, Count(warning.Count, "time"))
	}
	return warning.Message
}

func warningNotes(result *verifier.Result) any {
	return notes{"warnings", "Warnings", each(result.Warnings, warningLine)}
}

func (t Terminal) warnings(result *verifier.Result) []string {
	return each(result.Warnings, func(warning verifier.Warning) string {
		return t.paint(amber, "warning") + "  " + plain(warningLine(warning), 400)
	})
}
