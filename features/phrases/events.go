package phrases

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

func checked(s *spec.Spec, events []spec.Event) (Meaning, error) {
	if len(events) == 0 {
		return Meaning{}, errors.New("there is nothing in it to do or to check")
	}
	for _, event := range events {
		if err := s.CheckEvent(event); err != nil {
			return Meaning{}, err
		}
	}
	return Meaning{Events: events}, nil
}

func typedEvents(s *spec.Spec, text string) (Meaning, error) {
	cases, err := gen.Parse("", text)
	if problems, areProblems := errors.AsType[spec.Problems](err); areProblems {
		return Meaning{}, errors.New(problems[0].Message)
	}
	var events []spec.Event
	for _, recorded := range cases {
		events = append(events, recorded.Events()...)
	}
	meaning, err := checked(s, events)
	// "I do the dishes" is somebody else's step, and not a run of events with a slip in it.
	if err != nil && len(events) > 0 && !slices.ContainsFunc(events, func(event spec.Event) bool { return s.ActionOf(event) != nil || event.Arguments != nil }) {
		return meaning, fmt.Errorf("%w: %w", ErrUndefined, err)
	}
	return meaning, err
}

func listedEvents(s *spec.Spec, step Step, _ []string) (Meaning, error) {
	if step.Doc != nil {
		return typedEvents(s, step.Doc.Code)
	}
	var lines []string
	for _, cell := range slices.Concat(step.Table...) {
		lines = append(lines, cell.Code)
	}
	return typedEvents(s, strings.Join(lines, "\n"))
}

func eventsByRow(s *spec.Spec, step Step, groups []string) (Meaning, error) {
	action := s.ActionNamed(groups[0])
	if action == nil {
		return Meaning{}, s.CheckEvent(spec.Event{Action: groups[0]})
	}
	var names, heads []string
	for _, parameter := range action.Parameters {
		names = append(names, parameter.Name)
	}
	if step.Table != nil {
		for _, cell := range step.Table[0] {
			heads = append(heads, cell.Text)
		}
	}
	if step.Table == nil || !slices.Equal(slices.Sorted(slices.Values(heads)), slices.Sorted(slices.Values(names))) {
		return Meaning{}, fmt.Errorf("it needs a table whose first row is: | %s |", strings.Join(names, " | "))
	}
	var events []spec.Event
	for _, row := range step.Table[1:] {
		event := spec.Event{Action: action.Name}
		for _, parameter := range action.Parameters {
			event.Arguments = append(event.Arguments, cellValue(row[slices.Index(heads, parameter.Name)], parameter.Type() == "string"))
		}
		events = append(events, event)
	}
	return checked(s, events)
}

// cellValue reads a cell as a literal. Where a string is wanted, it needs no quotes.
func cellValue(cell Passage, wantsText bool) any {
	value, isLiteral := spec.ParseValue(cell.Code)
	if _, isText := value.(string); !isLiteral || wantsText && !isText {
		return cell.Text
	}
	return value
}

// commentPattern keeps a literal in its group, and so finds only the comments outside one.
var commentPattern = regexp.MustCompile(`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `)|//.*`)

func claims(s *spec.Spec, conditions ...string) (Meaning, error) {
	var events []spec.Event
	for _, condition := range conditions {
		// On one line, a comment would hide the lines after it.
		condition = strings.TrimSpace(commentPattern.ReplaceAllString(condition, "$1"))
		events = append(events, spec.Claim(strings.ReplaceAll(condition, "\n", " ")))
	}
	return checked(s, events)
}

var plainOperand = regexp.MustCompile(`^(?:"(?:\\.|[^"\\])*"|[\pL\pN_.]|\([^()]*\)|\[[^\[\]]*\])+$`)

// equality brackets a side only where an operator in it could bind more loosely than the comparison.
func equality(left, operator, right string) string {
	sides := []string{left, right}
	for index, side := range sides {
		if !plainOperand.MatchString(side) {
			sides[index] = "(" + side + ")"
		}
	}
	return strings.Join(sides, " "+operator+" ")
}

// tabled compares an expression with cells, as one value or as a list. It takes the cells
// for strings if the expression can be compared with those, and otherwise for literals.
func tabled(s *spec.Spec, expression string, cells []Passage, asList bool) (condition string) {
	for _, wantsText := range []bool{true, false} {
		values := []any{}
		for _, cell := range cells {
			values = append(values, cellValue(cell, wantsText))
		}
		condition = equality(expression, "==", spec.Format(values))
		if !asList {
			condition = equality(expression, "==", spec.Format(values[0]))
		}
		if s.CheckEvent(spec.Claim(condition)) == nil {
			break
		}
	}
	return condition
}

func claimsByRow(s *spec.Spec, step Step, _ []string) (Meaning, error) {
	if step.Doc != nil {
		return claims(s, step.Doc.Code)
	}
	var conditions []string
	for _, row := range step.Table {
		switch len(row) {
		case 1:
			conditions = append(conditions, row[0].Code)
		case 2:
			conditions = append(conditions, tabled(s, row[0].Code, row[1:], false))
		default:
			return Meaning{}, errors.New("a row is a condition, or an expression and its value")
		}
	}
	return claims(s, conditions...)
}

// isPattern finds the first "is" outside a string.
var isPattern = regexp.MustCompile(`^((?:"(?:\\.|[^"\\])*"|[^"])+?) is(?::$|$|( not)? (.+)$)`)

// comparison understands the steps that are an expression and no phrase. Since any sentence
// may have an "is" in it, one that does not check is undefined, with the reason as a remark.
func comparison(s *spec.Spec, step Step) (Meaning, error) {
	if s == nil {
		return Meaning{}, undefined(s, step.Text)
	}
	condition, argumentErr := step.Text, noArgument(step)
	switch match := isPattern.FindStringSubmatch(step.Text); {
	case match == nil:
	case match[2] != "":
		condition = equality(match[1], "!=", match[3])
	case match[3] != "":
		condition = equality(match[1], "==", match[3])
	case step.Doc != nil:
		condition, argumentErr = equality(match[1], "==", spec.Format(step.Doc.Text)), nil
	case step.Table != nil:
		condition, argumentErr = tabled(s, match[1], slices.Concat(step.Table...), true), nil
	}
	meaning, err := claims(s, condition)
	if err == nil {
		return meaning, argumentErr
	}
	if pathPattern.MatchString(step.Text) {
		return Meaning{}, fmt.Errorf("%w; as a check, %w", ErrUndefined, err)
	}
	return Meaning{}, undefined(s, step.Text)
}

// pathPattern tells a step that starts as an expression does from one that starts as a sentence.
var pathPattern = regexp.MustCompile(`^!?[\pL_][\pL\pN_]*(?:[.(\[]| is | ?[=!<>]=? )`)
