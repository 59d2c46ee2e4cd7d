package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/guispec/guispec/verifier"
)

// Terminal writes the short summary of a run.
type Terminal struct {
	// Color turns on ANSI colours.
	Color bool
	// Report is the path of the HTML report, or "" if there is none.
	Report string
}

const (
	red   = "1;31"
	green = "1;32"
	amber = "33"
	faint = "2"
)

func (t Terminal) paint(color, text string) string {
	if !t.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// plain keeps an app's text from moving the cursor or changing colours, and within bounds.
func plain(text string, most int) string {
	var safe strings.Builder
	length := 0
	for _, character := range text {
		length++
		if length > most {
			return safe.String() + "…"
		}
		if unicode.IsControl(character) || unicode.Is(unicode.Bidi_Control, character) {
			quoted := fmt.Sprintf("%+q", character)
			safe.WriteString(quoted[1 : len(quoted)-1])
		} else {
			safe.WriteRune(character)
		}
	}
	return safe.String()
}

// Write writes the summary. Its last line gives the totals, and counts what is untested.
func (t Terminal) Write(output io.Writer, result *verifier.Result) error {
	var text strings.Builder
	for _, failure := range result.Failures {
		t.failure(&text, result, failure)
	}
	length := text.Len()
	for _, own := range slices.SortedStableFunc(slices.Values(sections), func(a, b section) int { return a.rank - b.rank }) {
		if own.lines != nil {
			for _, line := range own.lines(t, result) {
				fmt.Fprintf(&text, "  %s\n", line)
			}
		}
	}
	if t.Report != "" && (len(result.Failures) == 0 || result.Comparison != nil) {
		fmt.Fprintf(&text, "  report   %s\n", t.Report)
	}
	if text.Len() > length {
		text.WriteByte('\n')
	}
	fmt.Fprintf(&text, "%s %s: %s\n", t.Verdict(result.Verdict), plain(specName(result), 200), t.outcome(result))
	_, err := io.WriteString(output, text.String())
	return err
}

// outcome is the verdict's line after the spec's name.
func (t Terminal) outcome(result *verifier.Result) string {
	parts := []string{totals(result)}
	if result.Comparison != nil {
		parts = append(parts, comparisonOutcome(result))
	} else if result.Raw {
		parts = append(parts, rawOutcome(result))
	} else if len(result.Failures) > 0 {
		parts = append(parts, Count(len(result.Failures), "failure"))
	}
	if gaps := reservations(result); gaps != "" {
		parts = append(parts, t.paint(amber, plain(gaps, 400)))
	}
	// A run that was cut short cannot say that it left nothing out.
	if len(result.Untested) == 0 && !result.Raw && result.Comparison == nil && result.Verdict != verifier.Error {
		parts = append(parts, untestedCount(result))
	}
	if failedStrictly(result) {
		return strings.Join(parts, "; ") + ", which --strict does not allow"
	}
	return strings.Join(parts, "; ")
}

func colorOf(verdict verifier.Verdict) string {
	return cmp.Or(map[verifier.Verdict]string{verifier.Pass: green, verifier.Skipped: amber}[verdict], red)
}

// Verdict writes a verdict in capitals, and in its colour.
func (t Terminal) Verdict(verdict verifier.Verdict) string {
	return t.paint(colorOf(verdict), strings.ToUpper(string(verdict)))
}

// Failure writes one failure of a spec, as the summary has it.
func (t Terminal) Failure(spec string, failure *verifier.Failure) string {
	var text strings.Builder
	t.failure(&text, &verifier.Result{Run: verifier.Run{Spec: spec}}, failure)
	return text.String()
}

func (t Terminal) failure(text *strings.Builder, result *verifier.Result, failure *verifier.Failure) {
	name := blamed(result, failure)
	if failure.Difference != nil {
		name = fmt.Sprint("difference ", slices.Index(result.Failures, failure)+1)
	}
	fmt.Fprintf(text, "%s %s: %s\n\n", t.Verdict(verdictOf(failure)), plain(name, 200), history(result, failure))
	if failure.Step != "" {
		fmt.Fprintf(text, "  %s\n\n", plain(failure.Step, 300))
	}
	t.steps(text, failure)
	text.WriteByte('\n')
	if failure.Sentence != "" {
		fmt.Fprintf(text, "  %s\n\n", plain(failure.Sentence, 600))
	}
	before := text.Len()
	t.log(text, serverLog(failure))
	if following := consequences(failure); following != nil {
		fmt.Fprintf(text, "  later    %s, such as: %s\n", Count(len(following), "more change"), plain(following[0].Message, 300))
	}
	for _, lead := range leads(failure.Timeline) {
		fmt.Fprintf(text, "  traffic  %s\n", plain(lead, 300))
	}
	if t.Report != "" && result.Comparison == nil {
		fmt.Fprintf(text, "  report   %s\n", t.Report)
	}
	if failure.Repeat != "" {
		fmt.Fprintf(text, "  repeat   %s\n", plain(failure.Repeat, 2000))
	}
	if text.Len() > before {
		text.WriteByte('\n')
	}
}

// log writes the end of what the server wrote during the failing step. The HTML report has more.
func (t Terminal) log(text *strings.Builder, lines []string) {
	const most = 8
	label := "server"
	for _, line := range lines[max(len(lines)-most, 0):] {
		fmt.Fprintf(text, "  %-9s%s\n", label, t.paint(faint, plain(strings.ReplaceAll(line, "\t", "  "), 200)))
		label = ""
	}
}

// steps writes the failing string, with what went wrong beside its last event.
func (t Terminal) steps(text *strings.Builder, failure *verifier.Failure) {
	const mostSteps, mostChecks = 15, 4
	widestEvent := 48
	if failure.Sentence != "" {
		widestEvent *= 2 // A disturbance ends the line.
	}
	shown, skipped := lastSteps(failure.Steps, mostSteps)
	width, digits := 0, len(fmt.Sprint(len(failure.Steps)-1))
	for _, step := range shown {
		width = max(width, utf8.RuneCountInString(plain(eventName(step.Step), widestEvent))+4)
	}
	if skipped > 0 {
		fmt.Fprintf(text, "  %s\n", t.paint(faint, "… "+Count(skipped, "earlier event")))
	}
	for _, step := range shown {
		fmt.Fprintf(text, "  %*d  %-*s", digits, step.Number, width, plain(eventName(step.Step), widestEvent))
		if step.OK {
			fmt.Fprintln(text, t.paint(green, "ok"))
		} else if step.Number < len(failure.Steps)-1 {
			// The string went on past a crash that is reported by itself.
			message := "failed"
			if failed := failedChecks(step.Step); len(failed) > 0 {
				message = failed[0].Message
			}
			fmt.Fprintln(text, t.paint(red, plain(message, 100)))
		}
	}
	var lines []string
	for _, check := range failure.Checks[:min(len(failure.Checks), mostChecks)] {
		lines = append(lines, t.paint(red, plain(check.Message, 400)))
		if origin, _, _ := strings.Cut(check.Stack, "\n"); origin != "" {
			lines = append(lines, t.paint(faint, "at "+plain(origin, 300)))
		} else if check.Cause != "" {
			lines = append(lines, t.paint(faint, plain(check.Cause, 300)))
		}
	}
	if more := len(failure.Checks) - mostChecks; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	fmt.Fprintln(text, strings.Join(lines, "\n"+strings.Repeat(" ", digits+width+4)))
}

// Harmless returns a message of several lines with every other control character escaped, for a terminal.
func Harmless(message string) string {
	lines := strings.Split(message, "\n")
	for index, line := range lines {
		lines[index] = plain(strings.ReplaceAll(line, "\t", "    "), 4000)
	}
	return strings.Join(lines, "\n")
}
