package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/totp"
)

// Outside is what a model may learn of a running app that no snapshot holds.
type Outside interface {
	// Fetch is that of mapper.Fetcher. It returns errors.ErrUnsupported once the app is no longer running.
	Fetch(app, reference string) (mapper.Fetched, error)
	// Downloads returns those of the latest event that gave input.
	Downloads() []mapper.Download
	// CodeTime returns a moment whose one-time code, of that period, can still be entered.
	CodeTime(period time.Duration) time.Time
}

// These are the built-ins that read the outside, as an expression's reads name them.
const (
	fetchFunction    = "fetch"
	totpFunction     = "totp"
	downloadProperty = "download"
)

var downloadType = &valueType{kind: kindRecord, fields: map[string]*valueType{"name": textType, "text": textType, "size": intType}}

// download returns an app's last one as a record, whose fields are empty if there is none.
func (v *view) download(app string) any {
	record := map[string]any{"name": "", "text": "", "size": 0}
	for _, file := range v.downloads {
		if file.App == "" || file.App == app {
			record = map[string]any{"name": file.Name, "size": file.Size}
			if file.Text != nil {
				record["text"] = *file.Text
			}
		}
	}
	return record
}

// isDownloadsText reports whether a node is one such as page.download.text.
func (l lowering) isDownloadsText(node *ast.MemberNode) bool {
	owner, isMember := node.Node.(*ast.MemberNode)
	return isMember && l.expression.reads.has(downloadProperty) && node.Property.String() == `"text"` && owner.Property.String() == quote(downloadProperty)
}

// downloadedText fails where there is none, since an empty one would pass every check of what a file must not hold.
func downloadedText(arguments []any) (any, error) {
	switch file, _ := asRecord(arguments[0]); {
	case file["name"] == "":
		return nil, errors.New("the event has downloaded no file, so there is no text")
	case file["text"] == nil:
		return nil, fmt.Errorf("the download %s has more than %d MB, and its text is not read", file["name"], mapper.LargestBody>>20)
	default:
		return file["text"], nil
	}
}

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

// note records one side of a comparison in place of the values that it was worked out from. A widget's stays, to be pointed at.
func (e *evaluator) note(arguments []any) (any, error) {
	if e.readings != nil {
		*e.readings = slices.DeleteFunc(*e.readings, func(reading Reading) bool { return !reading.isSide && reading.Widget == nil })
		e.record(e.model.Conceal(arguments[0]).(string), withoutCredentials(arguments[1]), nil)
		(*e.readings)[len(*e.readings)-1].isSide = true
	}
	return arguments[1], nil
}

// comparesOutside reports whether a node compares a part of an answer or a download, which may be far too large to show.
func (l lowering) comparesOutside(node *ast.BinaryNode) bool {
	if l.loops > 0 || !l.expression.reads.has(fetchFunction, downloadProperty) || !slices.Contains(comparingOperators, node.Operator) {
		return false
	}
	return ast.Find(node, func(inner ast.Node) bool {
		if name, isName := inner.(*ast.IdentifierNode); isName {
			declared, isDefine := l.spec.names[name.Value].(*define)
			return name.Value == fetchFunction || isDefine && declared.body.reads.has(fetchFunction)
		}
		key, isKey := inner.(*ast.StringNode)
		return isKey && (key.Value == fetchFunction || key.Value == downloadProperty)
	}) != nil
}

var comparingOperators = strings.Fields("== != < <= > >= in matches contains startsWith endsWith")

// noted is value for a side that a failure is to show, unless it is written out.
func (l lowering) noted(side ast.Node) ast.Node {
	span, isBinary := side.(*ast.BinaryNode)
	if _, err := literalValue(side); err == nil || isBinary && span.Operator == ".." {
		return l.value(side)
	}
	return callEvaluator("$note", constant(side.String()), l.value(side))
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

func (e *evaluator) totp(arguments []any) (any, error) {
	key, err := totp.Parse(toText(arguments[0]))
	if err != nil {
		return nil, fmt.Errorf("totp: %w", err)
	}
	if e.model.environment.Outside == nil || !e.model.isGiving {
		return nil, errUnknown
	}
	return key.Code(e.model.environment.Outside.CodeTime(key.Period)), nil
}

// checkOutsideUse keeps the clock out of all but a do line's text, and the outside out of what a trace must be able to judge.
func (a *analyzer) checkOutsideUse() {
	typed := mapped(a.spec.deeds(), func(d *deed) *expression { return d.operand })
	for _, statement := range a.spec.statements {
		for _, e := range statement.expressions {
			if statement.Keyword != "define" && e.reads.has(totpFunction) && !slices.Contains(typed, e) {
				a.report(e.source, "totp() depends on the clock, so it stands only in the text of a do line")
			}
			if statement.Keyword == "property" && e.reads.has(fetchFunction, downloadProperty) {
				a.report(e.source, "a property is judged on a trace, which holds no fetch() and no download; use a check")
			}
		}
	}
}

// deeds returns the do lines of the setup and of all actions.
func (s *Spec) deeds() []*deed {
	all := slices.Clone(s.setup)
	for _, action := range s.Actions {
		all = append(all, action.deeds...)
	}
	return all
}
