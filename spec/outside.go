package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/mapper"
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
