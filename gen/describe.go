package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

// Describe writes what the model expects of a step, as the lines under an event:
// the widgets' values before it, its inputs, and their values in next.
func Describe(step *spec.Step, guards []spec.Check, inputs []spec.Input, next *spec.State) []string {
	model := next.Model()
	var lines []string
	add := func(keyword, what string, value any) {
		if line := expectedLine(keyword, fmt.Sprintf("%s = %s", what, spec.Format(model.Conceal(value)))); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, guard := range guards {
		for _, reading := range guard.Readings {
			if strings.Contains(reading.What, ".") {
				add("pre", reading.What, reading.Value)
			}
		}
	}
	changes := step.Changes(next)
	for _, change := range changes {
		add("pre", change.What, change.Before)
	}
	for _, input := range inputs {
		lines = append(lines, expectedLine("do", input.String()))
	}
	for _, change := range changes {
		add("post", change.What, change.After)
	}
	return lines
}

// Outdated compares the lines recorded under an event with those that the spec
// gives now. It returns the first that differs, or "" if they agree.
func Outdated(recorded, current []string) string {
	for _, line := range recorded {
		what, value, isValue := strings.Cut(line, " = ")
		if slices.Contains(current, line) || strings.HasSuffix(line, "?") || strings.HasPrefix(line, "do") && strings.Contains(line, " ?") {
			continue
		}
		if strings.HasPrefix(line, "do") || !isValue {
			return fmt.Sprintf("the file has `%s`, and the spec no longer does that", strings.Join(strings.Fields(line), " "))
		}
		index := slices.IndexFunc(current, func(other string) bool { return strings.HasPrefix(other, what+" = ") })
		if strings.HasPrefix(line, "post") && index >= 0 && !strings.HasSuffix(current[index], "?") {
			return fmt.Sprintf("the file expects %s = %s, and the spec now predicts %s", what[len("post "):], value, current[index][len(what+" = "):])
		}
		// A line that the spec no longer writes counts only if it recorded a change.
		before := expectedLine("pre", strings.TrimPrefix(what, "post ")) + " = "
		if strings.HasPrefix(line, "post") && index < 0 && slices.ContainsFunc(recorded, func(other string) bool {
			return strings.HasPrefix(other, before) && other != before+value && other != before+"?"
		}) {
			return fmt.Sprintf("the file expects %s to become %s, and the spec no longer predicts that", what[len("post "):], value)
		}
	}
	return ""
}
