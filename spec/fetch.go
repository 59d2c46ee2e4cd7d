package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// answer is what a fetch gave. Its error is the app's, or an mapper.ErrNeed.
type answer struct {
	value    any
	isAbsent bool
	err      error
}

// fetch asks once for each snapshot, so that all the lines that judge it see one answer.
func (e *evaluator) fetch(app string, arguments []any) (any, error) {
	reference, seen := toText(arguments[0]), e.state.view
	label := fetchFunction + "(" + quote(e.model.Conceal(reference).(string)) + ")"
	if seen == nil || e.model.environment.Outside == nil {
		return nil, errUnknown
	}
	got, isKnown := seen.answers[[2]string{app, reference}]
	if !isKnown && seen.isPast {
		e.fromApp = false // The spec is at fault, whatever the expression has read.
		return nil, errors.New(label + " is about the time before the event, and was not asked then; keep it in a variable")
	}
	if !isKnown {
		got = e.model.spec.readAnswer(e.model.environment.Outside.Fetch(app, reference))
		if seen.answers == nil {
			seen.answers = map[[2]string]answer{}
		}
		seen.answers[[2]string{app, reference}] = got
	}
	switch {
	case errors.Is(got.err, errors.ErrUnsupported):
		return nil, errUnknown
	case errors.Is(got.err, mapper.ErrNeed):
		e.fromApp = false
		return nil, fmt.Errorf("%s %w", label, got.err)
	case got.isAbsent && len(arguments) > 1:
		got = answer{value: arguments[1]}
	}
	e.fromApp = true
	if got.err != nil {
		return nil, fmt.Errorf("%s %w", label, got.err)
	}
	if e.readings != nil {
		e.record(label, withoutCredentials(got.value), nil)
	}
	return got.value, nil
}

func (s *Spec) readAnswer(fetched mapper.Fetched, err error) answer {
	if errors.Is(err, mapper.ErrNeed) {
		return answer{err: err}
	} else if err != nil {
		return answer{err: fmt.Errorf("got no answer: %w", err)}
	}
	// It is masked before it is cut, so that no part of a secret is left.
	start := func() string {
		return quote(fmt.Sprintf("%.100s", snapshot.Collapse(s.Masker().Text(string(fetched.Body[:min(len(fetched.Body), maxValueSize)])))))
	}
	if fetched.Status >= http.StatusMultipleChoices {
		isAbsent := fetched.Status == http.StatusNotFound || fetched.Status == http.StatusGone
		return answer{isAbsent: isAbsent, err: fmt.Errorf("was answered with %d %s: %s", fetched.Status, http.StatusText(fetched.Status), start())}
	}
	if fetched.Status == http.StatusNoContent {
		return answer{}
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(fetched.Body))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || decoder.More() {
		return answer{err: errors.New("was not answered with JSON, but with " + start())}
	}
	return answer{value: withNumbers(value)}
}

// withNumbers keeps a whole number whole, since an id may be too long for a float.
func withNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return int(whole)
		}
		number, _ := value.Float64() // One that is out of range is infinite.
		return number
	case []any:
		return mapped(value, withNumbers)
	case map[string]any:
		for name, field := range value {
			value[name] = withNumbers(field)
		}
	}
	return value
}

// withoutCredentials returns an answer as a report may show it.
func withoutCredentials(value any) any {
	switch value := value.(type) {
	case []any:
		return mapped(value, withoutCredentials)
	case map[string]any:
		shown := map[string]any{}
		for name, field := range value {
			if _, isText := field.(string); isText && mapper.IsCredential(name) {
				field = "«" + name + "»"
			}
			shown[name] = withoutCredentials(field)
		}
		return shown
	}
	return value
}

// askEarly has the server asked for all that the step's later lines read of the time before it.
func (s *Step) askEarly() {
	for _, e := range s.Action.askedEarly {
		_, _ = s.from.model.evaluate(e, s.from, s.from, s.arguments) // The line itself meets the same error.
	}
}

// early returns the parts of an action that are evaluated after its input, on the state before it, and that fetch.
func (a *Action) early() (parts []*expression) {
	for _, check := range a.checks {
		parts = append(parts, check.condition.olds...)
	}
	for _, deed := range a.deeds {
		if deed.when != nil {
			parts = append(parts, deed.when.olds...)
		}
	}
	for _, post := range a.posts {
		if post.readsAfter {
			parts = append(parts, post.value)
		}
	}
	for _, m := range a.moves {
		parts = append(parts, m.when)
	}
	return slices.DeleteFunc(parts, func(e *expression) bool { return e == nil || !e.reads.has(fetchFunction) })
}

// old checks the argument of old(), and notes one that fetches.
func (s scope) old(argument ast.Node) *valueType {
	whole := s.expression
	s.expression = whole.branch(argument)
	s.expression.reads = reads{}
	found := s.check(argument)
	whole.reads.add(s.expression.reads)
	if !s.expression.reads.has(fetchFunction) {
		return found
	}
	if ast.Find(argument, func(node ast.Node) bool {
		name, isName := node.(*ast.IdentifierNode)
		_, isItem := node.(*ast.PointerNode)
		return isItem && s.item != nil || isName && s.locals[name.Value] != nil && !slices.Contains(whole.parameters, name.Value)
	}) != nil {
		return s.fail(leftmost(argument), "this is fetched before the event, so it cannot use # or a let from outside the old()")
	}
	whole.olds, s.used = append(whole.olds, s.expression), append(s.used, s.expression)
	return found
}
