package verifier

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/trace"
)

// Property is what became of a property line.
type Property struct {
	Title      string          `json:"title"`
	Quantifier spec.Quantifier `json:"quantifier"`
	Range      string          `json:"range"`
	Condition  string          `json:"condition"`
	Place      string          `json:"place"`
	// Held and Violated count the intervals in which the condition was true and false.
	Held     int `json:"held"`
	Violated int `json:"violated"`
	// Intervals leaves out later ones in a very long run.
	Intervals []Interval `json:"intervals,omitempty"`
	// Witness is the failure of a `some` property that no interval satisfied, in a shard's result. The merged result judges it.
	Witness *Failure `json:"witness,omitempty"`
}

// Verdict is Skipped for a property that met no interval.
func (p *Property) Verdict() Verdict {
	switch {
	case p.Held+p.Violated == 0:
		return Skipped
	case p.Held == 0 || p.Violated > 0 && p.Quantifier != spec.Some:
		return Fail
	}
	return Pass
}

// Interval is one judgement of a property.
type Interval struct {
	Property string `json:"property"`
	// From and To are the numbers of the events that opened and closed it.
	From  int       `json:"from"`
	To    int       `json:"to"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	OK    bool      `json:"ok"`
	// Message says what the condition read, if it was false.
	Message string  `json:"message,omitempty"`
	Gauges  []Gauge `json:"gauges,omitempty"`
}

// Events says which events the interval spans.
func (i Interval) Events() string {
	if i.From == i.To {
		return fmt.Sprint("in event ", i.From)
	}
	return fmt.Sprintf("from event %d to event %d", i.From, i.To)
}

// Gauge is a number that the condition worked out, with the band that it was held to. A bound is nil where the band is open.
type Gauge struct {
	What  string   `json:"what"`
	Value float64  `json:"value"`
	Low   *float64 `json:"low,omitempty"`
	High  *float64 `json:"high,omitempty"`
}

// Timeline is a string's steps with their traffic, and its intervals. It has no headers, and of packets only the resets.
type Timeline struct {
	Steps     []trace.Step `json:"steps"`
	Intervals []Interval   `json:"intervals"`
}

func (v *Verifier) newProperties() []*Property {
	var properties []*Property
	for _, p := range v.spec.Properties {
		properties = append(properties, &Property{
			Title: v.masker.Text(p.Title), Quantifier: p.Quantifier, Range: v.masker.Text(p.Range()), Condition: v.masker.Text(p.Condition()), Place: p.Place.String(),
		})
	}
	return properties
}

// judgeStep takes a step into the watch, and judges the intervals that close. The meter is asked for only if some do. A violation is a *finding.
func (o *trafficObserver) judgeStep(step *trace.Step, state *spec.State, measure func() (trace.Meter, error)) error {
	closed, values, err := o.watch.Step(step.Action, step.Start, step.End, state)
	if appError, isAppError := errors.AsType[*spec.AppError](err); isAppError {
		step.OK = false
		return &finding{checks: []spec.Check{appError.Check()}, firstRead: time.Now()}
	}
	step.Values = values
	if err != nil || closed == nil {
		return err
	}
	meter, err := measure()
	if errors.Is(err, trace.ErrNotCovered) {
		if o.plan.counted {
			o.v.Warn("an interval was not judged: " + err.Error())
		}
		return nil
	}
	var violated []spec.Check
	for _, interval := range closed {
		var judged spec.Judgement
		if err == nil {
			judged, err = interval.Judge(meter, o.v.options.Calibrate)
		}
		switch {
		case err != nil:
			return err
		case judged.Unmeasured != "" && o.plan.counted:
			o.v.Warn(fmt.Sprintf("an interval of the property %q was not judged: %s", interval.Property.Title, judged.Unmeasured))
		case judged.Unmeasured != "":
		case o.v.options.Calibrate:
			o.calibrate(interval, judged, meter)
		case !o.noteInterval(interval, &judged) && interval.Property.Quantifier != spec.Some:
			violated = append(violated, judged.Check)
		}
	}
	if violated == nil {
		return nil
	}
	found := &finding{checks: violated, firstRead: time.Now(), timeline: o.timeline(o.timed, meter.Traffic)}
	step.OK = false
	return found
}

// A result lists so many intervals of a property, and past them so many more that are violated.
const (
	mostIntervals = 2000
	mostViolated  = 500
)

// noteInterval records a judgement, completes its message, and reports whether the condition held.
func (o *trafficObserver) noteInterval(interval spec.Interval, judged *spec.Judgement) bool {
	p, check := interval.Property, &judged.Check
	made := Interval{Property: o.v.masker.Text(p.Title), From: interval.From, To: interval.To, Start: interval.Start, End: interval.End, OK: check.OK}
	if !check.OK {
		check.Trouble = check.Message()
		check.Span = p.Condition() + ", " + made.Events()
		made.Message = clip(o.v.masker.Text(check.Trouble), 500)
	}
	for _, gauge := range judged.Gauges {
		if isFinite(gauge.Value) && !slices.ContainsFunc(made.Gauges, func(known Gauge) bool { return known.What == gauge.What }) {
			made.Gauges = append(made.Gauges, Gauge{o.v.masker.Text(gauge.What), gauge.Value, bound(gauge.Low), bound(gauge.High)})
		}
	}
	o.intervals = append(o.intervals, made)
	if !o.plan.counted {
		return check.OK
	}
	property := o.v.result.Properties[slices.Index(o.plan.spec.Properties, p)]
	o.v.coverage.exercise(p.Place)
	if check.OK {
		property.Held, property.Witness = property.Held+1, nil
	} else {
		property.Violated++
	}
	if p.Quantifier == spec.Some && property.Held == 0 && property.Violated == 1 {
		o.unsatisfied = append(o.unsatisfied, unsatisfied{property, *check, len(o.timed) - 1, o.v.result.Steps})
	}
	if len(property.Intervals) < mostIntervals || !check.OK && len(property.Intervals) < mostIntervals+mostViolated {
		property.Intervals = append(property.Intervals, made)
	}
	return check.OK
}

func bound(value float64) *float64 {
	if !isFinite(value) {
		return nil
	}
	return &value
}

// unsatisfied is the first interval of a `some` property, in which its condition was false.
type unsatisfied struct {
	property *Property
	check    spec.Check
	// events counts those of its string up to the interval's end, and after those of the search.
	events, after int
}

// witness keeps the start of a string as the failure of each `some` property that it left unsatisfied, should no later interval satisfy it.
func (o *trafficObserver) witness(written *recorder, events []spec.Event, start *spec.State) {
	for _, pending := range o.unsatisfied {
		if pending.property.Held > 0 || pending.events > len(events) {
			continue
		}
		cut := *written
		cut.steps = slices.Clone(cut.steps[:pending.events+1])
		found := &finding{checks: []spec.Check{pending.check}, events: events[:pending.events], steps: cut.steps, start: start}
		cut.blameLast(found, spec.Event{})
		pending.property.Witness = &Failure{FoundAfter: pending.after, Original: pending.events, Title: cut.title, Occurrences: 1, WholeRun: true}
		pending.property.Witness.adopt(found)
	}
	o.unsatisfied = nil
}

// judgeSome makes a failure of each `some` property that no interval of the whole run satisfied, and returns them.
func (r *Result) judgeSome() (failures []*Failure) {
	for _, property := range r.Properties {
		if property.Witness != nil && property.Held == 0 {
			failures = append(failures, property.Witness)
		}
		property.Witness = nil
	}
	r.Failures = append(r.Failures, failures...)
	return failures
}

// timeline returns the walk's steps around its intervals, with the traffic that a reader needs, or nil if it has no interval.
func (o *trafficObserver) timeline(steps []trace.Step, traffic trace.Traffic) *Timeline {
	const mostSteps, mostItems = 60, 300
	if o.intervals == nil {
		return nil
	}
	made := &Timeline{Steps: slices.Clone(steps)}
	trace.Spread(made.Steps, o.v.masked(traffic))
	last := o.intervals[len(o.intervals)-1]
	made.Steps = made.Steps[max(min(last.To-mostSteps, last.From), 1):min(len(steps), last.To+mostSteps/4)]
	for index := range made.Steps {
		step := &made.Steps[index]
		step.Values, step.Requests = nil, slices.Clone(step.Requests)
		step.Packets = slices.DeleteFunc(slices.Clone(step.Packets), func(packet trace.Packet) bool { return !packet.Reset })
		step.Packets, step.Samples = step.Packets[:min(len(step.Packets), mostItems)], step.Samples[:min(len(step.Samples), mostItems)]
		kept := step.Requests[:0]
		for _, request := range step.Requests {
			if _, failed := request.FailedAt(); failed && len(kept) < 2*mostItems || len(kept) < mostItems {
				kept = append(kept, trace.Brief(request))
			}
		}
		step.Requests = kept
	}
	made.Intervals = slices.DeleteFunc(slices.Clone(o.intervals), func(interval Interval) bool { return interval.From < made.Steps[0].Number })
	return made
}
