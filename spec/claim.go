package spec

import (
	"errors"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/spec/internal/syntax"
)

// Claim returns the event that checks a condition on the state that it meets. As
// an event, it is given time, confirmed, recorded and replayed like any other.
func Claim(condition string) Event { return newEvent(ClaimEvent, condition) }

func (s *Spec) compileClaim(source fragment) ([]*assertion, error) {
	condition := source.text
	parsed, problem := parseExpression(source)
	if problem != nil {
		if curly := strings.IndexAny(condition, syntax.CurlyQuotes); curly >= 0 {
			problem = source.problem(syntax.CurlyQuoteMessage, []rune(condition[curly:])[0])
		}
		return nil, errors.New(problem.Message)
	}
	secrets := s.secrets
	a := &analyzer{spec: s, defined: map[string]*valueType{}}
	claimed := &assertion{title: condition, condition: parsed}
	a.assertion(claimed, nil, "a check", "")
	if equality, isBinary := parsed.root.(*ast.BinaryNode); isBinary && equality.Operator == "==" {
		claimed.sides = []*expression{a.branch(parsed, equality.Left), a.branch(parsed, equality.Right)}
	}
	if len(s.secrets) > len(secrets) {
		a.report(source, "only a secret that the spec names can be masked")
		s.secrets = secrets
	}
	if a.problems == nil {
		a.compile()
	}
	if a.problems != nil {
		return nil, errors.New(a.problems[0].Message)
	}
	return []*assertion{claimed}, nil
}

// asComparison turns a claim's failed equality into its two values, so that reports can set them side by side.
func (s *State) asComparison(a *assertion, check Check) Check {
	if a.sides == nil || check.OK || check.Trouble != "" {
		return check
	}
	actual, err := s.model.value(a.sides[0], s, nil, nil)
	expected, otherErr := s.model.value(a.sides[1], s, nil, nil)
	if err == nil && otherErr == nil {
		check.Kind, check.What, check.Expected, check.Actual = KindClaim, a.sides[0].root.String(), expected.value, actual.value
	}
	return check
}
