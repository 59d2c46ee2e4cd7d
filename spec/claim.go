package spec

import (
	"errors"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// claimPrefix starts the action of an event that does nothing but check a condition. No declared action can start so.
const claimPrefix = "check "

// Claim returns the event that checks a condition on the state that it meets. As
// an event, it is given time, confirmed, recorded and replayed like any other.
func Claim(condition string) Event { return Event{Action: claimPrefix + strings.TrimSpace(condition)} }

// Condition returns what a Claim checks, or false for any other event.
func (e Event) Condition() (string, bool) { return strings.CutPrefix(e.Action, claimPrefix) }

// claim returns the action of a Claim, which it compiles the first time.
func (s *Spec) claim(condition string) (*Action, error) {
	s.claimMutex.Lock()
	defer s.claimMutex.Unlock()
	if s.claims[condition] != nil {
		return s.claims[condition], nil
	}
	source := fragment{file: newFile("", condition), text: condition}
	parsed, problem := parseExpression(source)
	if problem != nil {
		if curly := strings.IndexAny(condition, curlyQuotes); curly >= 0 {
			problem = source.problem(curlyQuoteMessage, []rune(condition[curly:])[0])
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
	if s.claims == nil {
		s.claims = map[string]*Action{}
	}
	s.claims[condition] = &Action{Name: claimPrefix + condition, at: source, checks: []*assertion{claimed}}
	return s.claims[condition], nil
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
