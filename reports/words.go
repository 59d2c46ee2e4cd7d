// Package reports draws views of a result: for the terminal, as HTML, as JUnit XML and as JSON.
package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/verifier"
)

// Count writes a number with its noun, such as "1 event" or "1,200 events".
func Count(number int, noun string) string {
	if number != 1 {
		noun = cmp.Or(map[string]string{"property": "properties", "search": "searches", "crash": "crashes"}[noun], noun+"s")
	}
	return grouped(number) + " " + noun
}

// Census says how many strings an exhaustive search has.
func Census(census gen.Census, length int) string {
	text := fmt.Sprintf("%s strings of up to %s", inThousands(census.Strings.String()), Count(length, "event"))
	if census.Strings.IsInt64() && census.Strings.Int64() == 1 {
		text = strings.Replace(text, "strings", "string", 1)
	}
	if !census.Exact {
		text = "more than " + text + ", too many to count; a lower --length gives fewer"
	}
	if census.Guessed {
		text += "; the app may rule out some, since guards read values that the model does not predict"
	}
	return "the model allows " + text
}

func grouped(number int) string { return inThousands(strconv.Itoa(number)) }

func inThousands(digits string) string {
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func duration(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 100:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

// specsOf returns the paths of a result's specs. One of several lists them, and has its strings name theirs.
func specsOf(result *verifier.Result) []string {
	if slices.ContainsFunc(result.Strings, func(record *verifier.String) bool { return record.Spec != "" }) {
		return strings.Split(result.Spec, ", ")
	}
	return []string{result.Spec}
}

// shortName is a spec's file name, or its path where another of the result's has that name too.
func shortName(result *verifier.Result, path string) string {
	name := filepath.Base(path)
	if slices.ContainsFunc(specsOf(result), func(other string) bool { return other != path && filepath.Base(other) == name }) {
		return path
	}
	return name
}

// blamed is what a failure is called by: the spec that it departs from, or the app where only crashes were looked for.
func blamed(result *verifier.Result, failure *verifier.Failure) string {
	if failure.Spec == "" && result.Raw || result.Comparison != nil {
		return result.App
	}
	return shortName(result, cmp.Or(failure.Spec, result.Spec))
}

// specName is what the run is called by. Of several specs, it names those that failed, if any did.
func specName(result *verifier.Result) string {
	var names []string
	for _, failure := range result.Failures {
		if name := blamed(result, failure); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case names != nil:
	case result.Raw || result.Comparison != nil:
		return result.App
	default:
		for _, path := range specsOf(result) {
			names = append(names, shortName(result, path))
		}
	}
	return inWords(names)
}

// inWords joins at least one part, as in "a, b and c".
func inWords(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

func totals(result *verifier.Result) string {
	text := fmt.Sprintf("%s in %s, %s", Count(result.Steps, "event"), Count(result.StringCount, "string"), duration(cmp.Or(result.Elapsed, result.Seconds)))
	if specs := len(specsOf(result)); specs > 1 {
		text += ", " + Count(specs, "spec")
	}
	if result.Shard.Count > 1 {
		text += ", shard " + result.Shard.String()
	}
	return text
}

// history says how a failure was found and how sure it is, such as "found after 43 events, shrunk to 3".
func history(result *verifier.Result, failure *verifier.Failure) string {
	text := "found after " + Count(failure.FoundAfter, "event")
	if failure.WholeRun {
		return "no interval of the run satisfied the property; this was the first"
	} else if len(failure.Events) == 0 && failure.Original == 0 {
		text = "found at launch"
	} else if len(failure.Events) < failure.Original {
		text += ", shrunk to " + grouped(len(failure.Events))
	}
	if failure.Difference != nil {
		text += circumstances(failure.Difference)
	}
	if failure.OutOfTime {
		text += " when the time for shrinking ran out"
	}
	if failure.IsFlaky() {
		text += fmt.Sprintf("; failed in %d of %d replays", failure.Repeated, failure.Replays)
	} else if failure.Replays == 0 && result.Trace == "" {
		text += "; not confirmed"
	}
	if failure.Occurrences > 1 && result.Trace != "" {
		text += "; violated in " + Count(failure.Occurrences, "interval")
	} else if failure.Occurrences > 1 {
		text += "; met in " + Count(failure.Occurrences, "string")
	}
	return text
}

func verdictOf(failure *verifier.Failure) verifier.Verdict {
	if failure.IsFlaky() {
		return verifier.Flaky
	}
	return verifier.Fail
}

// failedStrictly reports whether only --strict failed the run.
func failedStrictly(result *verifier.Result) bool {
	return result.Verdict == verifier.Fail && len(result.Failures) == 0
}

// untestedCount is the summary's last line, such as "1 action and 2 widgets untested".
func untestedCount(result *verifier.Result) string {
	kinds, counts := []string{"action", "widget", "property", "transition", "search"}, map[string]int{}
	for _, untested := range result.Untested {
		counts[untested.Kind]++
		if !slices.Contains(kinds, untested.Kind) {
			kinds = append(kinds, untested.Kind)
		}
	}
	var parts []string
	for _, kind := range kinds {
		if counts[kind] > 0 {
			parts = append(parts, Count(counts[kind], kind))
		}
	}
	if parts == nil {
		return "nothing untested"
	}
	return inWords(parts) + " untested"
}

func ignoredCount(result *verifier.Result) string {
	return Count(len(result.Ignored), "crash") + " ignored"
}

// reservations counts what a verdict does not cover, and is empty if it covers all.
func reservations(result *verifier.Result) string {
	var parts []string
	if len(result.Ignored) > 0 {
		parts = append(parts, ignoredCount(result))
	}
	if len(result.Untested) > 0 {
		parts = append(parts, untestedCount(result))
	}
	return strings.Join(parts, "; ")
}

func eventName(step verifier.Step) string {
	if step.Event == "" {
		return "launch"
	}
	return step.Event
}

// numbered is a step with its place in its string. The launch is 0.
type numbered struct {
	verifier.Step
	Number int
}

// lastSteps numbers a string's steps, and keeps the last few. It leaves out a launch that passed.
func lastSteps(steps []verifier.Step, most int) (shown []numbered, skipped int) {
	for index, step := range steps {
		switch {
		case index == 0 && step.OK:
		case index < len(steps)-most:
			skipped++
		default:
			shown = append(shown, numbered{step, index})
		}
	}
	return shown, skipped
}

// serverLog returns what the servers wrote during a failure's last step.
func serverLog(failure *verifier.Failure) []string {
	if len(failure.Steps) == 0 {
		return nil
	}
	return failure.Steps[len(failure.Steps)-1].Log
}
