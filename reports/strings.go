package reports

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// unit is what a report counts as one test: a scenario with its strings, or a string of no scenario.
type unit []*verifier.String

// First has the unit's title and verdict.
func (u unit) First() *verifier.String { return u[0] }

func units(result *verifier.Result) []unit {
	var all []unit
	for rest := result.Strings; len(rest) > 0; {
		size := 1
		if scenario := rest[0].Scenario; scenario != nil {
			size = min(max(scenario.Strings, 1), len(rest))
		}
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}

type group struct {
	Name  string
	Units []unit
}

// groups gathers the units that follow one another under the same feature or file, and the same spec.
func groups(result *verifier.Result) []group {
	var all []group
	for _, own := range units(result) {
		name := own.First().Group
		if ranUnder := own.First().Spec; ranUnder != "" && len(specsOf(result)) > 1 {
			name = strings.TrimPrefix(name+" · "+shortName(result, ranUnder), " · ")
		}
		if len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, group{Name: name})
		}
		all[len(all)-1].Units = append(all[len(all)-1].Units, own)
	}
	return all
}

// failedChecks returns those of a step that did not pass.
func failedChecks(step verifier.Step) []verifier.Check {
	return slices.DeleteFunc(slices.Concat(step.Pre, step.Do, step.Post), func(check verifier.Check) bool { return check.OK })
}

// crashesMet returns the crashes, each of them reported already, that a string went on past.
// The last step of a string with a note failed only while the clock was skipped, and is not one.
func crashesMet(record *verifier.String) (crashes []verifier.Check) {
	for index, step := range record.Steps {
		for _, check := range failedChecks(step) {
			if check.Kind == "crash" && (record.Note == "" || index+1 < len(record.Steps)) {
				crashes = append(crashes, check)
			}
		}
	}
	return crashes
}

// shownVerdict keeps a string that went on past a crash from being drawn as a pass.
func shownVerdict(record *verifier.String) verifier.Verdict {
	if record.Verdict == verifier.Pass && crashesMet(record) != nil {
		return verifier.Fail
	}
	return record.Verdict
}

// table is a string's steps, with the columns that any of them fills.
type table struct {
	Rows          []row
	Pre, Do, Post bool
}

// row is a step with its checks, or a run of passing steps whose checks were not kept.
type row struct {
	numbered
	Brief []string
}

// Width counts the columns after the step's number.
func (t table) Width() int {
	width := 1
	for _, isFilled := range []bool{t.Pre, t.Do, t.Post} {
		if isFilled {
			width++
		}
	}
	return width
}

func layout(steps []verifier.Step) (made table) {
	for index, step := range steps {
		switch last := len(made.Rows) - 1; {
		case !step.OK || step.Event == "" || len(step.Pre)+len(step.Do)+len(step.Post) > 0:
			made.Rows = append(made.Rows, row{numbered: numbered{step, index}})
		case last >= 0 && made.Rows[last].Brief != nil:
			made.Rows[last].Brief = append(made.Rows[last].Brief, step.Event)
		default:
			made.Rows = append(made.Rows, row{numbered{step, index}, []string{step.Event}})
		}
		made.Pre = made.Pre || len(step.Pre) > 0
		made.Post = made.Post || len(step.Post)+len(step.Sets) > 0
		// A raw event's input only repeats the event.
		made.Do = made.Do || slices.ContainsFunc(step.Do, func(check verifier.Check) bool { return !check.OK || !spec.StoredEvent(step.Event).IsRaw() })
	}
	return made
}
