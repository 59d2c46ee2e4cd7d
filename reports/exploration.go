package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

// rawOutcome counts what a run of raw events found. A replay may also meet a widget that cannot be used.
func rawOutcome(result *verifier.Result) string {
	switch count := len(result.Failures); {
	case count == 0 && len(result.Ignored) > 0:
		return "no new crash"
	case count == 0:
		return "no crash"
	case slices.ContainsFunc(result.Failures, func(failure *verifier.Failure) bool { return failure.Checks[0].Kind != "crash" }):
		return Count(count, "failure")
	default:
		return Count(count, "crash")
	}
}

func rawHeadline(result *verifier.Result) string {
	if result.Exploration == nil {
		return "The replay met " + rawOutcome(result)
	}
	return "Exploring the app found " + rawOutcome(result)
}

// share writes a part of a whole, such as "41 of 50 (82%)". It is never rounded up to all.
func share(part, whole int) string {
	if whole == 0 {
		return grouped(part)
	}
	return fmt.Sprintf("%s of %s (%d%%)", grouped(part), grouped(whole), 100*part/whole)
}

// unreachedCount says how much of a file never ran, such as "2 functions and 14 lines".
func unreachedCount(file verifier.Unreached) string {
	functions := 0
	for _, code := range file.Code {
		functions += min(len(code.Function), 1)
	}
	var parts []string
	if functions > 0 {
		parts = append(parts, Count(functions, "function"))
	}
	if lines := len(file.Code) - functions; lines > 0 {
		parts = append(parts, Count(lines, "line"))
	}
	if file.More > 0 || parts == nil {
		parts = append(parts, grouped(file.More)+" not listed")
	}
	return inWords(parts)
}

func hits(result *verifier.Result) string { return share(result.Exploration.Hits, result.Steps) }

func (t Terminal) exploration(result *verifier.Result) (lines []string) {
	if result.Exploration == nil || result.Comparison != nil {
		return nil
	}
	for _, covered := range result.Exploration.Coverage {
		line := fmt.Sprintf("%-10s  %s", covered.Name, share(covered.Reached, covered.Total))
		if covered.AllReached+covered.AllTotal > 0 {
			line += t.paint(faint, "; with libraries "+share(covered.AllReached, covered.AllTotal))
		}
		lines = append(lines, line)
	}
	return append(lines, "events      "+hits(result)+" went to a control")
}

// curve is how coverage grew over the events.
type curve struct {
	drawing
	Points string
}

func drawGrowth(result *verifier.Result) *curve {
	const left, top, width, height = 64, 10, 420, 150
	points := result.Exploration.Growth
	if len(points) == 0 || result.Steps == 0 {
		return nil
	}
	highest := float64(max(result.Exploration.Coverage[0].Total, points[len(points)-1][1], 1))
	x := func(event float64) pixels { return pixels(left + width*event/float64(result.Steps)) }
	y := func(count float64) pixels { return pixels(top + height*(1-count/highest)) }
	c := &curve{drawing: drawing{Width: left + width + 24, Height: top + height + 24}}
	for _, count := range ticks(0, highest, min(4, int(highest))) {
		c.Rules = append(c.Rules, shape{X: left, Y: y(count), Width: width})
		c.Labels = append(c.Labels, label{X: left - 8, Y: y(count) + 4, Text: grouped(int(count)), Anchor: "end"})
	}
	for _, event := range ticks(0, float64(result.Steps), min(5, result.Steps)) {
		c.Labels = append(c.Labels, label{X: x(event), Y: top + height + 18, Text: grouped(int(event)), Anchor: "middle"})
	}
	var line strings.Builder
	for index, point := range points {
		until := result.Steps
		if index+1 < len(points) {
			until = points[index+1][0]
		}
		fmt.Fprintf(&line, "%s,%s %s,%[2]s ", x(float64(point[0])), y(float64(point[1])), x(float64(until)))
	}
	c.Points = line.String()
	return c
}
