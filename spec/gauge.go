package spec

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
)

// Gauge is a number that a property worked out of an interval, with the band that it holds it to.
type Gauge struct {
	What  string
	Place Place
	Value float64
	// Low and High are infinite where the band is open.
	Low, High float64
	// Deviation is above 0 for the first argument of a zscore. Threshold is what that is compared with, or 0.
	Mean, Deviation, Threshold float64
}

// measuring is the interval that an evaluation is about.
type measuring struct {
	Interval
	meter       Meter
	calibrating bool
	gauges      []Gauge
	// unmeasured and unsupplied say what ended the evaluation: a gap in a probe's values, or a counter that the meter lacks.
	unmeasured, unsupplied string
}

// counters is the value of net().
type counters struct {
	label  string
	counts map[string]int
}

var measuringFunctions = map[string]func(e *evaluator, arguments []any) (any, error){
	"$interval": func(e *evaluator, _ []any) (any, error) {
		return e.measured("duration", float64(e.measuring.End.Sub(e.measuring.Start))/float64(time.Millisecond)), nil
	},
	"$net":     (*evaluator).net,
	"$measure": (*evaluator).measure,
	"$filled":  (*evaluator).filled,
	"$score":   (*evaluator).score,
	"$compare": (*evaluator).compare,
}

func (e *evaluator) measured(what string, value any) any {
	e.fromApp = true
	if e.readings != nil {
		e.record(what, rounded(value), nil)
	}
	return value
}

// rounded keeps a measurement short in a message.
func rounded(value any) any {
	switch value := value.(type) {
	case float64:
		if math.Abs(value) >= 1 {
			return math.Round(value*10) / 10
		}
		return math.Round(value*1e4) / 1e4
	case []any:
		if len(value) > 8 {
			return append(slices.Clip(value[:8]), bareWord("…"))
		}
	}
	return value
}

func (e *evaluator) net(arguments []any) (any, error) {
	var pattern *regexp.Regexp
	if len(arguments) > 0 {
		var err error
		if pattern, err = regexp.Compile(toText(arguments[0])); err != nil {
			return nil, err
		}
	}
	return counters{"net(" + formatAll(arguments) + ")", e.measuring.meter.Net(e.measuring.Start, e.measuring.End, pattern)}, nil
}

func (e *evaluator) counter(of counters, name string) (any, error) {
	count, supplied := of.counts[name]
	if !supplied {
		e.measuring.unsupplied = of.label + "." + name
		return nil, errNotMeasured
	}
	return e.measured(of.label+"."+name, count), nil
}

func (e *evaluator) measure(arguments []any) (any, error) {
	probe := arguments[0].(string)
	values, found := e.measuring.meter.Measure(e.measuring.Start, e.measuring.End, probe)
	if !found {
		e.measuring.unmeasured = fmt.Sprintf("the probe %s gave no value", probe)
		return nil, errNotMeasured
	}
	list := make([]any, len(values))
	for index, value := range values {
		list[index] = value
	}
	return e.measured("measure("+quote(probe)+")", list), nil
}

// filled keeps the mean of no measurements from counting as 0.
func (e *evaluator) filled(arguments []any) (any, error) {
	if list, isList := asList(arguments[0]); isList && len(list) == 0 && e.measuring != nil {
		e.measuring.unmeasured = "there was no value to take a mean, a median or an extreme of"
		return nil, errNotMeasured
	}
	return arguments[0], nil
}

// asNumber gives NaN for what is no number.
func asNumber(value any) float64 {
	switch value := value.(type) {
	case int:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}

func (e *evaluator) score(arguments []any) (any, error) {
	gauge := *arguments[0].(*Gauge)
	gauge.Value, gauge.Mean, gauge.Deviation = asNumber(arguments[1]), asNumber(arguments[2]), asNumber(arguments[3])
	if gauge.Deviation <= 0 {
		return nil, fmt.Errorf("a standard deviation must be above 0, and this is %s", Format(arguments[3]))
	}
	score := math.Abs(gauge.Value-gauge.Mean) / gauge.Deviation
	if e.measuring == nil {
		return score, nil
	}
	e.measuring.gauges = append(e.measuring.gauges, gauge)
	if e.measuring.calibrating {
		return 0.0, nil
	}
	e.record(gauge.What, rounded(gauge.Value), nil)
	e.record("its zscore", rounded(score), nil)
	return score, nil
}

// comparison is one whose left side is measured, and whose right side is then its bound.
type comparison struct {
	Gauge
	operator string
	isScore  bool
}

var (
	comparisons = map[string]func(a, b any) bool{"<": runtime.Less, "<=": runtime.LessOrEqual, ">": runtime.More, ">=": runtime.MoreOrEqual, "==": Equal}
	mirrored    = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
)

func (e *evaluator) compare(arguments []any) (any, error) {
	site, bound := arguments[0].(*comparison), asNumber(arguments[2])
	holds, gauge := comparisons[site.operator](arguments[1], arguments[2]), site.Gauge
	gauge.Value = asNumber(arguments[1])
	switch {
	case e.measuring == nil || math.IsNaN(bound):
	case !site.isScore:
		if site.operator[0] != '<' {
			gauge.Low = bound
		}
		if site.operator[0] != '>' {
			gauge.High = bound
		}
		e.measuring.add(gauge)
	case site.operator[0] == '<':
		scored := &e.measuring.gauges[len(e.measuring.gauges)-1]
		scored.Threshold, scored.Low, scored.High = bound, scored.Mean-bound*scored.Deviation, scored.Mean+bound*scored.Deviation
	}
	return holds, nil
}

// add makes one band of a lower and an upper bound on the same number.
func (m *measuring) add(gauge Gauge) {
	for index := range m.gauges {
		if known := &m.gauges[index]; known.What == gauge.What && known.Value == gauge.Value && known.Deviation == 0 {
			known.Low, known.High = max(known.Low, gauge.Low), min(known.High, gauge.High)
			return
		}
	}
	m.gauges = append(m.gauges, gauge)
}

func (l lowering) gauge(node ast.Node) Gauge {
	return Gauge{What: node.String(), Place: l.expression.at(leftmost(node)).place(), Low: math.Inf(-1), High: math.Inf(1)}
}

func (l lowering) isScore(node ast.Node) bool {
	call, isCall := node.(*ast.CallNode)
	return isCall && call.Callee.String() == "zscore" && !l.spec.callsDeclared("zscore")
}

// measures reports whether a node's value comes from the interval.
func (l lowering) measures(node ast.Node) bool {
	return l.isScore(node) || ast.Find(node, func(inner ast.Node) bool {
		name, isName := inner.(*ast.IdentifierNode)
		if !isName {
			return false
		}
		declared, isDefine := l.spec.names[name.Value].(*define)
		return isDefine && declared.body.reads.measures() || l.spec.meansDuration(name.Value, l.expression) || slices.Contains(intervalFunctions, name.Value) && !l.spec.callsDeclared(name.Value)
	}) != nil
}

// gauged lowers a comparison of a measured number so that it leaves a gauge, and returns nil for any other node.
func (l lowering) gauged(node *ast.BinaryNode) ast.Node {
	measured, bound, operator := node.Left, node.Right, node.Operator
	if comparisons[operator] == nil || !l.expression.reads.measures() && !slices.Contains(l.expression.reads.functions, "zscore") {
		return nil
	}
	if !l.measures(measured) {
		measured, bound, operator = bound, measured, mirrored[operator]
		if !l.measures(measured) {
			return nil
		}
	}
	return callEvaluator("$compare", constant(&comparison{l.gauge(measured), operator, l.isScore(measured)}), l.value(measured), l.value(bound))
}
