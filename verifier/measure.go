package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/trace"
)

// Sensor measures beside the device, as a packet capture or a power meter does.
type Sensor interface {
	Supply() trace.Supply
	// Between returns what it measured from start up to end, once that has reached it. Starts never go back, so it may forget what is older.
	Between(ctx context.Context, start, end time.Time) (trace.Traffic, error)
}

// Measuring is how a run measures, besides what its device sees of requests.
type Measuring struct {
	Sensors []Sensor
	// Patterns are probes over the app's log, by name. A line that matches gives the number in the first group, or 1 if there is no group.
	Patterns map[string]*regexp.Regexp
	// SecretHeaders are masked in requests, besides those whose names suggest a credential.
	SecretHeaders []string
	// Trace, if not nil, is given each string of the search, with its secrets masked.
	Trace func(trace.String)
	// Calibrate judges no property, and measures what each zscore is about.
	Calibrate bool
}

func (m Measuring) sensorSupply() trace.Supply {
	var supply trace.Supply
	for _, sensor := range m.Sensors {
		supply.Add(sensor.Supply())
	}
	return supply
}

// supplyOn prepares a device for measuring, and returns what a run on it can supply.
func (m Measuring) supplyOn(device mapper.Device) (trace.Supply, error) {
	supply := m.sensorSupply()
	if recorder, records := device.(mapper.Recorder); records {
		_, supply.Requests = recorder.Requests()
	}
	supply.Patterns = slices.Sorted(maps.Keys(m.Patterns))
	if logger, logs := device.(mapper.Logger); supply.Patterns != nil && (!logs || !logger.Listen()) {
		return supply, &InputError{fmt.Errorf("the probe %s needs the app's log, which guispec reads on Chromium and on Android, and not on %s", supply.Patterns[0], device.Name())}
	}
	return supply, nil
}

// checkSupply returns a problem for each measurement that a property reads and the supply lacks.
func checkSupply(s *spec.Spec, supply trace.Supply, preface string) error {
	var problems spec.Problems
	for _, need := range s.Needs() {
		if reason := supply.Lacks(need); reason != "" {
			problems = append(problems, s.Problem(need.Place, preface+reason))
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}

func now() time.Time { return time.Now().Round(0) }

// trafficObserver times a string's turns, and judges the spec's properties on what was measured between them.
type trafficObserver struct {
	v    *Verifier
	plan *plan
	// driver is nil where a saved trace is judged.
	driver *driver
	watch  *spec.Watch
	// timed holds the times of each step, and intervals those that were judged.
	timed       []trace.Step
	intervals   []Interval
	unsatisfied []unsatisfied
}

// observe notes a turn's times, and judges the intervals that it closes. A violation becomes its finding.
func (o *trafficObserver) observe(ctx context.Context, t *turn) error {
	o.timed = append(o.timed, trace.Step{Number: len(o.timed), Action: t.event.Action, Start: cmp.Or(t.started, now()), End: now(), OK: t.passed()})
	step := &o.timed[len(o.timed)-1]
	if step.Number > 0 {
		step.Event = o.v.masker.Text(t.event.String())
	}
	if !step.OK || t.isDisturbed || o.plan.spec.Properties == nil {
		return nil
	}
	step.Judged = true
	found, err := sortOut(o.judgeStep(step, cmp.Or(t.next, t.from), func() (trace.Meter, error) {
		traffic, err := o.measure(ctx, step.End)
		return trace.Meter{Supply: o.v.supply, Traffic: traffic}, err
	}))
	if found != nil {
		found.action, t.finding = t.event.Action, found
	}
	return err
}

// measure returns the walk's traffic from its launch up to a time. Properties are judged on it as it is, so it is not masked.
func (o *trafficObserver) measure(ctx context.Context, end time.Time) (traffic trace.Traffic, err error) {
	if recorder, records := o.driver.worker.Device.(mapper.Recorder); records && o.v.supply.Requests {
		traffic.Requests, _ = recorder.Requests()
	}
	if logger, logs := o.driver.worker.Device.(mapper.Logger); logs && o.v.supply.Patterns != nil {
		for _, line := range logger.Lines() {
			for _, probe := range o.v.supply.Patterns {
				if value, matches := o.valueIn(line.Text, probe); matches {
					traffic.Samples = append(traffic.Samples, trace.Sample{At: line.At, Probe: probe, Value: value})
				}
			}
		}
	}
	for _, sensor := range o.v.options.Sensors {
		var more trace.Traffic
		o.v.crew.aside(func() { more, err = sensor.Between(ctx, o.timed[0].Start, end) })
		if err != nil {
			break
		}
		traffic.Add(more)
	}
	return traffic, err
}

func (o *trafficObserver) valueIn(line, probe string) (float64, bool) {
	match := o.v.options.Patterns[probe].FindStringSubmatch(line)
	if len(match) < 2 {
		return 1, match != nil
	}
	value, err := strconv.ParseFloat(match[1], 64)
	if err != nil || !isFinite(value) {
		o.v.Warn(fmt.Sprintf("the probe %s matched %q, which is not a number", probe, match[1]))
		return 0, false
	}
	return value, true
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// traced returns the walk's steps with their traffic, or as much of that as can be had.
func (o *trafficObserver) traced(ctx context.Context) ([]trace.Step, error) {
	steps := slices.Clone(o.timed)
	traffic, err := o.measure(ctx, now())
	trace.Spread(steps, o.v.masked(traffic))
	if errors.Is(err, trace.ErrNotCovered) {
		err = nil
	}
	for index := range steps {
		steps[index].Values = o.v.storableValues(steps[index].Values)
	}
	return steps, err
}

func (v *Verifier) masked(traffic trace.Traffic) trace.Traffic {
	traffic.Requests = slices.Clone(traffic.Requests)
	for index, request := range traffic.Requests {
		traffic.Requests[index] = trace.Masked(request, v.options.SecretHeaders, v.masker.Text)
	}
	return traffic
}

// storableValues leaves out what JSON cannot hold, which a later check then names as missing.
func (v *Verifier) storableValues(values map[string]any) map[string]any {
	stored := make(map[string]any, len(values))
	for name, value := range values {
		if fitsJSON(value) {
			stored[v.masker.Text(name)] = v.masker.Value(value)
		}
	}
	return stored
}

func fitsJSON(value any) bool {
	switch value := value.(type) {
	case float64:
		return isFinite(value)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !fitsJSON(item) })
	case map[string]any:
		return fitsJSON(slices.Collect(maps.Values(value)))
	}
	return value != spec.Unknown{}
}
