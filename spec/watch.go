package spec

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

// Meter tells what was measured from one time up to, but not including, another.
type Meter interface {
	// Net returns the counters that it can supply, for the addresses that match if the pattern is not nil.
	Net(start, end time.Time, pattern *regexp.Regexp) map[string]int
	// Measure returns a probe's values, or false if the probe should have given some and did not.
	Measure(start, end time.Time, probe string) ([]float64, bool)
}

// Watch follows one string, and finds its intervals.
type Watch struct {
	spec *Spec
	// open holds each property's open interval, and closed says that it has had one.
	open   map[*IntervalProperty]*Interval
	closed map[*IntervalProperty]bool
	last   *State
	steps  int
}

// NewWatch returns a watch for a string that has not begun.
func (s *Spec) NewWatch() *Watch {
	return &Watch{spec: s, open: map[*IntervalProperty]*Interval{}, closed: map[*IntervalProperty]bool{}}
}

// Interval is a stretch of a string that a property is about.
type Interval struct {
	Property *IntervalProperty
	// From and To are the numbers of the events that opened and closed it.
	From, To   int
	Start, End time.Time

	before, after *State
}

// Step takes in the launch, whose action is empty, and then each event with the state after it. It returns the intervals that
// closed, and the state's values, to which later calls add the widgets' properties that they read of it. Model.Recall takes those.
//
// An interval holds all of the event that opens it. It ends as its closing action begins, or after the event that makes its closing condition true.
func (w *Watch) Step(action string, start, end time.Time, state *State) (closed []Interval, values map[string]any, err error) {
	now := *state
	now.defined, now.noted = nil, map[string]any{}
	if state.recalled == nil {
		for _, reading := range state.Values() {
			now.noted[reading.What] = reading.Value
		}
	}
	for _, p := range w.spec.Properties {
		if state.recalled != nil && w.last == nil {
			if err := p.checkRecallable(); err != nil {
				return nil, nil, err
			}
		}
		shut := func(at time.Time, on *State) {
			interval := w.open[p]
			interval.To, interval.End, interval.after = w.steps, at, on
			closed, w.open[p], w.closed[p] = append(closed, *interval), nil, true
		}
		if w.open[p] != nil && p.to.is(action) {
			shut(start, w.last)
		}
		if w.open[p] == nil && w.last != nil && (p.Quantifier != First || !w.closed[p]) {
			opens, err := p.from.holds(w.last, &now)
			if err != nil {
				return nil, nil, err
			}
			if opens || p.from.is(action) {
				w.open[p] = &Interval{Property: p, From: w.steps, Start: start, before: w.last}
			}
		}
		if w.open[p] == nil {
			continue
		}
		if closes, err := p.to.holds(&now); err != nil {
			return nil, nil, err
		} else if closes {
			shut(end, &now)
		}
	}
	w.last, w.steps = &now, w.steps+1
	return closed, now.noted, nil
}

// checkRecallable refuses a property that reads what was different in the run, or is masked in its trace.
func (p *IntervalProperty) checkRecallable() error {
	for _, e := range []*expression{p.from.condition, p.to.condition, p.body.condition} {
		for _, name := range []string{"secret", "unique", "worker"} {
			if slices.Contains(e.reads.functions, name) {
				return e.source.problem("a trace does not hold the value of %s(), so this property can be judged only in a run", name)
			}
		}
	}
	return nil
}

func (b boundary) is(action string) bool { return b.action != nil && b.action.Name == action }

func (b boundary) holds(states ...*State) (bool, error) {
	for index := 0; b.action == nil && index < len(states); index++ {
		result, err := states[index].model.condition(b.condition, states[index], nil, nil)
		if result.unknown() {
			err = notRecorded(b.condition)
		}
		if err != nil || result.value == true {
			return err == nil, err
		}
	}
	return false, nil
}

func notRecorded(e *expression) error {
	return e.source.problem("the trace does not hold a value that this reads; run the spec again to record it")
}

// Recall returns a state with the values that a Watch gave, and no others.
func (m *Model) Recall(values map[string]any) *State {
	state := &State{model: m, recalled: maps.Clone(values)}
	if values == nil {
		state.recalled = map[string]any{}
	}
	for _, declared := range m.spec.variables {
		value, found := values[declared.name]
		if !found {
			value = Unknown{}
		}
		state.variables = append(state.variables, cell{value, true})
	}
	return state
}

// Judgement is what became of a property in one interval.
type Judgement struct {
	Check  Check
	Gauges []Gauge
	// Unmeasured, if not empty, says why the interval shows nothing either way.
	Unmeasured string
}

// Judge evaluates the property on the interval. To calibrate, each zscore is taken as 0, so that none keeps a later one from being read.
func (i Interval) Judge(meter Meter, calibrate bool) (Judgement, error) {
	before, after := *i.before, *i.after
	before.defined, after.defined = nil, nil
	evaluator := &after.model.evaluator
	measuring := &measuring{Interval: i, meter: meter, calibrating: calibrate}
	evaluator.measuring = measuring
	defer func() { evaluator.measuring = nil }()
	p := i.Property
	check := Check{Kind: KindProperty, What: p.Title, Subject: p.Title, Expected: true, Place: p.Place}
	var result cell
	var err error
	check.Readings = after.model.recording(func() { result, err = after.model.condition(p.body.condition, &after, &before, nil) })
	check.OK, check.Actual = result.value == true, result.value == true
	switch appError, isApp := errors.AsType[*AppError](err); {
	case measuring.unmeasured != "":
		return Judgement{Unmeasured: measuring.unmeasured}, nil
	case measuring.unsupplied != "":
		return Judgement{}, p.body.condition.source.problem("this run cannot supply %s", measuring.unsupplied)
	case isApp:
		check.Trouble = fmt.Sprintf("%s cannot be judged: %s", quote(p.Title), appError.Message)
	case err != nil:
		return Judgement{}, err
	case result.unknown():
		return Judgement{}, notRecorded(p.body.condition)
	}
	return Judgement{Check: check, Gauges: measuring.gauges}, nil
}

var errNotMeasured = errors.New("there is no measurement")
