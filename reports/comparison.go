package reports

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

func comparisonOutcome(result *verifier.Result) string {
	switch count := len(result.Failures); {
	case result.Comparison.Recorded != "":
		return "recorded in " + result.Comparison.Recorded
	case count > 0:
		return Count(count, "difference")
	case result.Verdict == verifier.Error:
		return "no difference so far"
	case result.Comparison.Accepted != nil:
		return "no difference but " + Count(len(result.Comparison.Accepted), "accepted change")
	}
	return "no difference"
}

func comparisonHeadline(result *verifier.Result) string {
	if result.Comparison.Recorded != "" {
		return "The build is " + comparisonOutcome(result)
	}
	return "Comparing the builds found " + comparisonOutcome(result)
}

// circumstances ends the history of a difference with what else it takes to see it.
func circumstances(difference *verifier.Difference) (text string) {
	if difference.IsLate {
		text += "; it shows 5 s after the last event"
	}
	if difference.Viewport != "" {
		text += "; at " + difference.Viewport
	}
	return text
}

// consequences are the changes that showed only after a failure's own.
func consequences(failure *verifier.Failure) []verifier.Change {
	if failure.Difference == nil || !slices.ContainsFunc(failure.Difference.Changes, func(change verifier.Change) bool { return change.Follows }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(failure.Difference.Changes), func(change verifier.Change) bool { return !change.Follows })
}

// acceptCommand accepts one difference, or with 0 all.
func acceptCommand(result *verifier.Result, number int) string {
	if number > 0 && len(result.Failures) > 1 {
		return fmt.Sprint(result.Comparison.Accept, " ", number)
	}
	return result.Comparison.Accept
}

// reached says how much of the app a comparison has seen.
func reached(result *verifier.Result) string {
	comparison := result.Comparison
	parts := []string{Count(result.Steps, "event")}
	if result.Exploration != nil {
		for _, covered := range result.Exploration.Coverage {
			if covered.Total == 0 {
				parts = append(parts, Count(covered.Reached, strings.TrimSuffix(covered.Name, "s")))
			} else if covered.Name != "functions" {
				parts = append(parts, share(covered.Reached, covered.Total)+" "+covered.Name)
			}
		}
	} else if all := len(result.Touched) + len(result.Untouched); all > 0 {
		parts = append(parts, share(len(result.Touched), all)+" controls")
	}
	text := inWords(parts)
	switch {
	case !comparison.Looks:
		text += "; looks were left out"
	case comparison.Recorded == "":
		text += "; the pixels of " + Count(comparison.Pictured, "screen")
	}
	if comparison.Viewports != nil {
		text += "; at " + inWords(comparison.Viewports)
	}
	if comparison.Parted > 0 {
		text += fmt.Sprintf("; %s of %s ended early", grouped(comparison.Parted), Count(result.StringCount, "string"))
	}
	return text
}

func (t Terminal) comparison(result *verifier.Result) (lines []string) {
	comparison := result.Comparison
	if comparison == nil {
		return nil
	}
	lines = append(lines, "reached  "+reached(result))
	for _, list := range []struct {
		label string
		lines []string
	}{{"accepted", comparison.Accepted}, {"stale", comparison.Stale}, {"masked", comparison.Noise}} {
		const most = 8
		for _, line := range list.lines[:min(len(list.lines), most)] {
			lines = append(lines, t.paint(faint, fmt.Sprintf("%-8s %s", list.label, plain(line, 200))))
		}
		if more := len(list.lines) - most; more > 0 {
			lines = append(lines, t.paint(faint, fmt.Sprintf("%-8s and %d more", list.label, more)))
		}
	}
	if count := len(comparison.Unrepeated); count > 0 {
		lines = append(lines, t.paint(amber, "passing  ")+Count(count, "difference")+" did not show in another run, such as: "+plain(comparison.Unrepeated[0], 200))
	}
	if len(result.Failures) > 0 {
		lines = append(lines, "if meant "+plain(comparison.Accept, 2000))
	}
	return lines
}

var backticks = regexp.MustCompile("`+")

// code keeps a text from being read as Markdown or HTML, or as a mention of somebody.
func code(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + " " + plain(text, 240) + " " + fence
}

// Markdown writes a comparison's summary for a pull request.
func Markdown(output io.Writer, result *verifier.Result) error {
	const mostListed, mostEvents, mostChecks = 25, 6, 3
	var text strings.Builder
	comparison, mark := result.Comparison, map[verifier.Verdict]string{verifier.Pass: "✅", verifier.Fail: "❌", verifier.Error: "⚠️"}[result.Verdict]
	if comparison.Recorded != "" && result.Verdict == verifier.Pass {
		fmt.Fprintf(&text, "### %s The build is recorded in %s\n\n", mark, code(comparison.Recorded))
	} else if result.Verdict == verifier.Error {
		fmt.Fprintf(&text, "### %s The comparison could not be finished\n\n%s\n\n", mark, code(result.Error))
	} else {
		fmt.Fprintf(&text, "### %s %s\n\n%s against %s\n\n", mark, comparisonHeadline(result), code(result.App), code(comparison.Old))
	}
	for index, failure := range result.Failures[:min(len(result.Failures), mostListed)] {
		fmt.Fprintf(&text, "%d. %s\n", index+1, code(failure.Checks[0].Message))
		for _, check := range failure.Checks[1:min(len(failure.Checks), mostChecks)] {
			fmt.Fprintf(&text, "    - and %s\n", code(check.Message))
		}
		when := "at launch"
		if events := failure.Events; len(events) > 0 {
			when = "after " + map[bool]string{true: "… "}[len(events) > mostEvents] + strings.Join(each(events[max(len(events)-mostEvents, 0):], code), ", ")
		}
		if failure.Difference != nil {
			when += circumstances(failure.Difference)
		}
		fmt.Fprintf(&text, "    - %s\n", when)
	}
	if more := len(result.Failures) - mostListed; more > 0 {
		fmt.Fprintf(&text, "\nThe report has %s.\n", Count(more, "more difference"))
	}
	if len(result.Failures) > 0 {
		fmt.Fprintf(&text, "\nThe report has screenshots. To accept what is meant: %s\n\n", code(comparison.Accept))
	}
	fmt.Fprintf(&text, "Reached %s.", reached(result))
	if count := len(comparison.Noise); count > 0 {
		fmt.Fprintf(&text, " Masked as noise: %s.", Count(count, "thing"))
	}
	if gaps := reservations(result); gaps != "" {
		fmt.Fprintf(&text, " With %s.", gaps)
	}
	_, err := fmt.Fprintf(output, "%s\n\n<sub>guispec %s</sub>\n", &text, code(result.Version))
	return err
}
