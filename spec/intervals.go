package spec

import (
	"regexp"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// Quantifier says of which intervals a property must hold.
type Quantifier string

// First and All range over each string, and Some over the whole run.
const (
	First Quantifier = "first"
	All   Quantifier = "all"
	Some  Quantifier = "some"
)

// IntervalProperty is a property line: a condition on the time between two moments of a string.
type IntervalProperty struct {
	Title      string
	Quantifier Quantifier
	Place      Place

	from, to boundary
	body     *assertion
}

// Range writes where the property's intervals open and close, such as "from Play to Search".
func (p *IntervalProperty) Range() string {
	return "from " + p.from.condition.source.oneLine() + " to " + p.to.condition.source.oneLine()
}

// Condition returns what the property says of an interval, as it is written.
func (p *IntervalProperty) Condition() string { return p.body.condition.source.oneLine() }

// boundary is an action, or else a condition.
type boundary struct {
	action    *Action
	condition *expression
}

func (l *loader) parseProperty(rest fragment) {
	const usage = `expected: property "TITLE": all from ACTION to ACTION: CONDITION`
	left, rest, found := rest.cut(":")
	if !found {
		l.fail(left, usage)
		return
	}
	title, valid := l.literal(left, usage)
	quantifier, rest := rest.name()
	word, rest := rest.name()
	from, rest, hasTo := rest.cut("to")
	to, body, hasBody := rest.cut(":")
	quantifiers := []string{string(First), string(All), string(Some)}
	switch index := slices.IndexFunc(l.spec.Properties, func(earlier *IntervalProperty) bool { return earlier.Title == title }); {
	case !valid:
	case index >= 0:
		l.fail(left, "a property with this title is already declared at %s", l.spec.Properties[index].Place)
	case !slices.Contains(quantifiers, quantifier.text):
		l.fail(quantifier, "expected first, all or some%s", snapshot.DidYouMean(quantifier.text, quantifiers))
	case word.text != "from":
		l.fail(word, usage)
	case !hasTo || !hasBody:
		l.fail(from, usage)
	default:
		parsed := &IntervalProperty{Title: title, Quantifier: Quantifier(quantifier.text), Place: l.current.Place}
		parsed.from.condition, parsed.to.condition, parsed.body = l.expression(from), l.expression(to), &assertion{title: title, condition: l.expression(body)}
		if parsed.from.condition != nil && parsed.to.condition != nil && parsed.body.condition != nil {
			parsed.body.condition.inInterval = true
			l.spec.Properties = append(l.spec.Properties, parsed)
		}
	}
}

func (a *analyzer) intervalProperty(p *IntervalProperty) {
	for _, end := range []*boundary{&p.from, &p.to} {
		name, isName := end.condition.root.(*ast.IdentifierNode)
		call, isCall := end.condition.root.(*ast.CallNode)
		switch {
		case isName && a.spec.ActionNamed(name.Value) != nil:
			end.action = a.spec.ActionNamed(name.Value)
			a.spec.notes.mention(end.condition.at(name), end.action.at, nil)
		case isName && a.spec.names[name.Value] == nil && !a.spec.incomplete:
			a.report(end.condition.source, "there is no action or variable called %s%s", name.Value, snapshot.DidYouMean(name.Value, a.spec.actionNames()))
		case isCall && a.spec.ActionNamed(call.Callee.String()) != nil && !a.spec.callsDeclared(call.Callee.String()):
			a.report(end.condition.source, "from and to take an action's name, with no arguments")
		default:
			a.want(end.condition, nil, "from and to take an action's name or a boolean", kindBool)
		}
	}
	a.assertion(p.body, nil, "a property", "old")
}

func (s *Spec) actionNames() []string {
	return mapped(s.Actions, func(action *Action) string { return action.Name })
}

// The counters of net().
const (
	Requests        = "requests"
	Failed          = "failed"
	SentBytes       = "sentBytes"
	ReceivedBytes   = "receivedBytes"
	SentPackets     = "sentPackets"
	ReceivedPackets = "receivedPackets"
)

func netType() *valueType {
	return &valueType{kind: kindRecord, fields: map[string]*valueType{
		Requests: intType, Failed: intType, SentBytes: intType, ReceivedBytes: intType, SentPackets: intType, ReceivedPackets: intType,
	}}
}

// The results of net() and net(REGEXP) are told apart by identity, also after they went through a define.
var wholeNetType, partNetType = netType(), netType()

// Need is a measurement that some property reads: a counter of net(), or else a probe.
type Need struct {
	Counter string
	// ByURL says that the counter is asked of some addresses only.
	ByURL bool
	Probe string
	Place Place
}

// Needs returns what a run must supply for the properties to be judged.
func (s *Spec) Needs() []Need {
	var needs []Need
	for _, p := range s.Properties {
		needs = append(needs, p.body.condition.reads.needs...)
	}
	return needs
}

// intervalFunctions mean something only inside a property. The interval's duration counts as one, under a name that no call can have.
var intervalFunctions = []string{"net", "measure", intervalDuration}

const intervalDuration = "the duration"

func (r reads) measures() bool {
	return slices.ContainsFunc(r.functions, func(name string) bool { return slices.Contains(intervalFunctions, name) })
}

// meansDuration reports whether a name is the interval's length. In a property's own text it always is, whatever the spec declares.
func (s *Spec) meansDuration(name string, e *expression) bool {
	return name == "duration" && (e.inInterval || s.names[name] == nil)
}

func (s scope) intervalArguments(name string, arguments []ast.Node) {
	var literal *ast.StringNode
	if len(arguments) > 0 {
		literal, _ = arguments[0].(*ast.StringNode)
	}
	switch {
	case name == "measure" && literal == nil:
		s.fail(arguments[0], `measure needs a probe's name in quotes, as in measure("power")`)
	case name == "measure":
		s.expression.reads.add(reads{needs: []Need{{Probe: literal.Value, Place: s.expression.at(literal).place()}}})
	case name == "net" && literal != nil:
		if _, err := regexp.Compile(literal.Value); err != nil {
			s.fail(literal, "%s", err)
		}
	case name == "zscore":
		if value, _ := literalValue(arguments[2]); value != nil && asNumber(value) <= 0 {
			s.fail(leftmost(arguments[2]), "a standard deviation must be above 0; write 1 until `guispec run --calibrate` has measured it")
		}
	}
}

// checkIntervalUse keeps what belongs to an interval out of every line but a property's condition.
func (a *analyzer) checkIntervalUse() {
	for _, statement := range a.spec.statements {
		for _, e := range statement.expressions {
			if statement.Keyword != "define" && !e.inInterval && e.reads.measures() {
				a.report(e.source, "duration, net() and measure() are about an interval, so they stand only in the condition of a property")
			}
		}
	}
}

// HasScores reports whether some property calls zscore.
func (s *Spec) HasScores() bool {
	return slices.ContainsFunc(s.Properties, func(p *IntervalProperty) bool { return slices.Contains(p.body.condition.reads.functions, "zscore") })
}
