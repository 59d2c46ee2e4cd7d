package verifier

import (
	"time"

	"github.com/guispec/guispec/gen"
)

// ResultFormat is the version of result.json.
const ResultFormat = 1

// Verdict is the outcome of a run, a string or a step.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass"
	Fail Verdict = "fail"
	// Flaky is a failure that only some replays repeat.
	Flaky Verdict = "flaky"
	// Error is a run or a string that could not be finished.
	Error Verdict = "error"
	// Skipped is a recorded string that the spec no longer allows, one that was given up when an earlier one failed,
	// or a scenario that an error kept from running.
	Skipped Verdict = "skipped"
)

// Result is all that a run found. Every report is drawn from it, and its secrets are masked.
type Result struct {
	Format  int     `json:"format"`
	Verdict Verdict `json:"verdict"`
	Seed    uint64  `json:"seed"`
	// Steps and Seconds cover the search, and not the confirming or shrinking of a failure.
	Steps    int        `json:"steps"`
	Seconds  float64    `json:"seconds"`
	Failures []*Failure `json:"failures"`
	// Error is why the run could not be finished.
	Error string `json:"error,omitempty"`

	Run
	// Shard is the part of the run that this result covers, if it is not the whole.
	Shard gen.Shard `json:"shard,omitzero"`
	// Strict says that anything untested fails the run.
	Strict       bool           `json:"strict,omitempty"`
	Untested     []Untested     `json:"untested,omitempty"`
	Ignored      []Ignored      `json:"ignored,omitempty"`
	Warnings     []Warning      `json:"warnings,omitempty"`
	Regressions  []Regression   `json:"regressions,omitempty"`
	Properties   []*Property    `json:"properties,omitempty"`
	Calibrations []*Calibration `json:"calibrations,omitempty"`
	Screens      []*Screen      `json:"screens,omitempty"`
	Transitions  []*Transition  `json:"transitions,omitempty"`
	Disturbed    []*Disturbed   `json:"disturbed,omitempty"`
	Exploration  *Exploration   `json:"exploration,omitempty"`
	Comparison   *Comparison    `json:"comparison,omitempty"`
	// Untouched are the controls that were on screen and that no event was aimed at.
	Untouched []string `json:"untouched,omitempty"`
	// Touched are those that some event was aimed at, which a merge takes off the other's list.
	Touched []string `json:"touched,omitempty"`
	Sources []Source `json:"sources,omitempty"`

	// StringCount is how many strings ran. In a very long run, Strings leaves out later ones that passed.
	StringCount int       `json:"string_count"`
	Strings     []*String `json:"strings"`

	// parts are set in a merged result.
	parts []*part
}

// Run says what was run, and how.
type Run struct {
	Spec     string    `json:"spec"`
	App      string    `json:"app"`
	Device   string    `json:"device,omitempty"`
	Strategy string    `json:"strategy,omitempty"`
	Version  string    `json:"version,omitempty"`
	Started  time.Time `json:"started"`
	// Elapsed is the seconds from then until the app was closed: all that the user waited for.
	Elapsed float64 `json:"elapsed_seconds,omitempty"`
	// Raw says that its events were raw, so that only crashes were looked for. Spec may then be empty.
	Raw bool `json:"raw,omitempty"`
	// Trace is the file that was checked, where no app was run.
	Trace string `json:"trace,omitempty"`
	// Command runs it all again.
	Command string `json:"command,omitempty"`
}

// Failure is one way in which the app departs from the spec.
type Failure struct {
	// Events is the shortest string found that shows it.
	Events []string `json:"events"`
	// FoundAfter counts the events that the search had driven; Original, those of the string before shrinking.
	FoundAfter int `json:"found_after"`
	Original   int `json:"original_length"`
	// Checks are those that failed.
	Checks []Check `json:"checks"`

	// Title is that of the string in which it was found.
	Title string `json:"title"`
	// Spec is the one that it departs from, in a result of several. Otherwise that is the result's.
	Spec string `json:"spec,omitempty"`
	// Step is the place and the text of the Gherkin step that failed, if one did.
	Step string `json:"step,omitempty"`
	// Repeated of Replays replays failed the same way. Both are 0 if the run ended before them.
	Repeated int `json:"repeated"`
	Replays  int `json:"replays"`
	// Occurrences counts the strings that ran into it.
	Occurrences   int     `json:"occurrences"`
	ShrinkSeconds float64 `json:"shrink_seconds"`
	// OutOfTime says that shrinking was stopped by its budget.
	OutOfTime bool `json:"out_of_time,omitempty"`
	// Raw says that its events need no spec.
	Raw bool `json:"raw,omitempty"`
	// WholeRun says that a `some` property held in no interval of the run. The events lead to the first.
	WholeRun bool `json:"whole_run,omitempty"`
	// Sentence says what went wrong in a disturbed string, and Incidents what its users and the gate did last.
	Sentence  string     `json:"sentence,omitempty"`
	Incidents []Incident `json:"incidents,omitempty"`
	// Steps starts with the launch.
	Steps      []Step      `json:"steps"`
	Timeline   *Timeline   `json:"timeline,omitempty"`
	Screenshot *Screenshot `json:"screenshot,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	// File is where the string is saved, and Repeat the command that replays it.
	File   string `json:"file,omitempty"`
	Repeat string `json:"repeat,omitempty"`

	// Scenario is the string as a Gherkin scenario, and Feature the file that holds it.
	Scenario string `json:"scenario,omitempty"`
	Feature  string `json:"feature,omitempty"`

	// Case is the string as an .events file holds it.
	Case gen.Case `json:"-"`

	finding *finding
}

// IsFlaky reports whether some replay did not repeat the failure.
func (f *Failure) IsFlaky() bool { return f.Repeated < f.Replays }

// Screenshot is a picture of the app as it failed.
type Screenshot struct {
	// Type is the media type of Data.
	Type   string `json:"type"`
	Data   []byte `json:"data"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Widget is the left, top, width and height of the widget at fault, if it is in the picture.
	Widget []int `json:"widget,omitempty"`
}

// String is one string, from launch to end.
type String struct {
	Title string `json:"title"`
	// Number is its place among the strings of a search, counted from 1.
	Number int `json:"number,omitempty"`
	// Spec is the one that it ran under, in a result of several.
	Spec string `json:"spec,omitempty"`
	// Group is the file or the feature that it comes from.
	Group   string  `json:"group,omitempty"`
	Verdict Verdict `json:"verdict"`
	Seconds float64 `json:"seconds"`
	Events  int     `json:"events"`
	// Steps starts with the launch. In a long run, steps that passed keep only their event.
	Steps []Step `json:"steps"`
	// Timeline is kept for the first few strings that have an interval.
	Timeline *Timeline `json:"timeline,omitempty"`
	// Failure is the number of the failure that it ran into, counted from 1.
	Failure int `json:"failure,omitempty"`
	// Note says why it ended early, or was not run.
	Note string `json:"note,omitempty"`
	// Scenario is set on the first string of a Gherkin scenario, which has the verdict of all of it.
	Scenario *Scenario `json:"scenario,omitempty"`
}

// Scenario is what became of a Gherkin scenario.
type Scenario struct {
	Title   string         `json:"title"`
	Place   string         `json:"place,omitempty"`
	Verdict Verdict        `json:"verdict"`
	Steps   []ScenarioStep `json:"steps"`
	// Strings counts its strings in the result, which follow one another.
	Strings int `json:"strings"`
}

// ScenarioStep is one line of a scenario. One that was not reached is Skipped.
type ScenarioStep struct {
	Text    string  `json:"text"`
	Verdict Verdict `json:"verdict"`
}

// Step is one event with its checks, or the launch.
type Step struct {
	// Event is empty for the launch.
	Event string `json:"event,omitempty"`
	// Phrase is the Gherkin step that it came from.
	Phrase string  `json:"phrase,omitempty"`
	OK     bool    `json:"ok"`
	Pre    []Check `json:"pre,omitempty"`
	Do     []Check `json:"do,omitempty"`
	Post   []Check `json:"post,omitempty"`
	// Sets are the model's variables that the event assigned.
	Sets []string `json:"sets,omitempty"`
	// Log has the last lines that the spec's servers wrote during a step that failed.
	Log []string `json:"log,omitempty"`

	// Commands give its input from a shell, where the device has such.
	Commands []string `json:"-"`

	expected []string
}

// Exploration is what a run with no spec reached in the running app.
type Exploration struct {
	// Hits counts the events that went to a control.
	Hits     int       `json:"hits"`
	Coverage []Covered `json:"coverage"`
	// Files are the app's own scripts or sources, each with its statements.
	Files []Covered `json:"files,omitempty"`
	// Growth is how many of the first kind in Coverage were reached after each event that reached more.
	Growth [][2]int `json:"growth,omitempty"`
	// Unreached is the app's own code that never ran, by file.
	Unreached []Unreached `json:"unreached,omitempty"`
	// LCOV names the file beside the reports that has the count of every line, if there is one.
	LCOV string `json:"lcov,omitempty"`
}

// Unreached is the code of one file that never ran.
type Unreached struct {
	File string `json:"file"`
	Code []Code `json:"code"`
	// More counts what Code leaves out of a long list.
	More int `json:"more,omitempty"`
}

// Code is the start of a function or of a statement. Line is 0, and Text empty, where there is no source.
type Code struct {
	Line int `json:"line,omitempty"`
	// Function is empty for a statement.
	Function string `json:"function,omitempty"`
	Text     string `json:"text,omitempty"`
}

// Covered is how many things of a kind were reached. A total is 0 where it is not known.
type Covered struct {
	Name    string `json:"name"`
	Reached int    `json:"reached"`
	Total   int    `json:"total,omitempty"`
	// These two count libraries too, where there are any.
	AllReached int `json:"all_reached,omitempty"`
	AllTotal   int `json:"all_total,omitempty"`
}

// Kinds of check besides those of package spec.
const (
	kindDo    = "do"
	kindCrash = "crash"
)

// Check is one line of a step. Only one that failed has more than a kind, a message and a place.
type Check struct {
	What     string `json:"what,omitempty"`
	Expected any    `json:"expected,omitempty"`
	Actual   any    `json:"actual,omitempty"`
	// Differs says where two long values first differ. Of values too long to store, the part from there is kept.
	Differs string `json:"differs,omitempty"`
	// Kind is a spec.Kind, or "do", "crash" or "difference".
	Kind    string `json:"kind"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Place   string `json:"place,omitempty"`
	// Cause names the line that made the expectation, and the event that last set it.
	Cause string `json:"cause,omitempty"`
	Stack string `json:"stack,omitempty"`
}

// Untested is something that the run had no chance to find wrong.
type Untested struct {
	// Kind is "widget", "action", "expect", "prediction", "selector", "property", "stub", "disturbance", "transition", "search" or "string".
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
	Place  string `json:"place,omitempty"`
}

// Warning is something that the tester should know and that fails nothing.
type Warning struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
}

// Ignored is a crash that an ignore line let pass. Those of one fingerprint count together.
type Ignored struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
	// Place is that of the ignore line.
	Place string `json:"place,omitempty"`
}

// RegressionStatus is what became of a recorded failure.
type RegressionStatus string

// The statuses of a regression.
const (
	Fixed      RegressionStatus = "fixed"
	StillFails RegressionStatus = "still fails"
	NotAllowed RegressionStatus = "no longer allowed"
)

// Regression is the outcome of one string in the regressions folder.
type Regression struct {
	File   string           `json:"file"`
	Title  string           `json:"title"`
	Status RegressionStatus `json:"status"`
	Detail string           `json:"detail,omitempty"`
}

// Source is one file of the spec, with how often each line was exercised.
type Source struct {
	File  string `json:"file"`
	Lines []Line `json:"lines"`
}

// Line is one line of a spec. Count is nil for one that cannot be exercised, such as a comment.
type Line struct {
	Text  string `json:"text"`
	Count *int   `json:"count,omitempty"`
}
