package verifier

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/trace"
)

// Recheck judges a spec's properties on the strings of a saved trace, with no device. Of the
// options, Strict, Sensors and Calibrate count. What a sensor supplies replaces that part of the trace.
func Recheck(ctx context.Context, s *spec.Spec, strings iter.Seq2[trace.String, error], options Options) (*Result, error) {
	v := newVerifier(s, options)
	v.coverage.unseen, v.coverage.offline = nil, true
	if s.Properties == nil {
		return v.Finish(&InputError{errors.New("the spec has no property to check on a trace")})
	}
	var uncovered error
	covered := false
	for traced, err := range strings {
		if err != nil {
			err = &InputError{err}
		} else if err = context.Cause(ctx); err == nil {
			err = v.recheck(ctx, traced)
		}
		if errors.Is(err, trace.ErrNotCovered) {
			uncovered = err
			v.Warn(traced.Title + " was not judged: " + err.Error())
			continue
		}
		if err != nil {
			return v.Finish(err)
		}
		covered = true
	}
	if covered {
		uncovered = nil
	}
	return v.Finish(uncovered)
}

// meterFor gathers a string's traffic, and leaves its steps without any.
func (v *Verifier) meterFor(ctx context.Context, traced trace.String) (trace.Meter, error) {
	meter, own := trace.Meter{Supply: traced.Supply}, v.options.sensorSupply()
	for index := range traced.Steps {
		meter.Traffic.Add(traced.Steps[index].Traffic)
		traced.Steps[index].Traffic = trace.Traffic{}
	}
	meter.Supply.Add(own)
	if own.Packets {
		meter.Traffic.Packets = nil
	}
	meter.Traffic.Samples = slices.DeleteFunc(meter.Traffic.Samples, func(sample trace.Sample) bool { return slices.Contains(own.Samplers, sample.Probe) })
	for _, sensor := range v.options.Sensors {
		more, err := sensor.Between(ctx, traced.Steps[0].Start, traced.Steps[len(traced.Steps)-1].End)
		if err != nil {
			return meter, &InputError{err}
		}
		meter.Traffic.Add(more)
	}
	return meter, checkSupply(v.spec, meter.Supply, "the trace does not hold this: ")
}

func (v *Verifier) recheck(ctx context.Context, traced trace.String) error {
	meter, err := v.meterFor(ctx, traced)
	if err != nil {
		return err
	}
	how := &plan{spec: v.spec, counted: true}
	written, model := v.newRecorder(how), v.spec.NewModel(spec.Environment{Locale: v.options.Locale})
	traffic := &trafficObserver{v: v, plan: how, watch: v.spec.NewWatch()}
	record := &String{Title: traced.Title, Verdict: Pass}
	written.title = traced.Title
	v.result.StringCount++
	var events []spec.Event
	for _, step := range traced.Steps {
		if !step.OK && !step.Judged {
			record.Note = "The app failed in its next step, so nothing after this is judged."
			break
		}
		if step.Number > 0 {
			if v.spec.ActionOf(spec.StoredEvent(step.Action)) == nil {
				return &InputError{fmt.Errorf("the trace is of another spec: %s has the action %s, and this spec does not", traced.Title, step.Action)}
			}
			events, v.result.Steps = append(events, eventOf(step)), v.result.Steps+1
		}
		step.OK = true
		traffic.timed, written.steps = append(traffic.timed, step), append(written.steps, Step{Event: step.Event, OK: true})
		found, err := sortOut(traffic.judgeStep(&traffic.timed[step.Number], model.Recall(step.Values), func() (trace.Meter, error) { return meter, nil }))
		if err != nil {
			return err
		}
		traffic.witness(written, events, nil)
		// Unlike a run, it goes on after a violation, so that every interval is judged.
		if found != nil {
			written.blameLast(found, spec.Event{})
			found.events, found.steps = slices.Clone(events), slices.Clone(written.steps)
			record.Verdict, record.Failure = Fail, v.noteRechecked(found, traced.Title)
		}
	}
	if timed := traffic.timed; len(timed) > 0 {
		record.Seconds = timed[len(timed)-1].End.Sub(timed[0].Start).Seconds()
	}
	record.Events, record.Steps, record.Timeline = len(events), written.steps, traffic.timeline(traffic.timed, meter.Traffic)
	v.result.Seconds += record.Seconds
	v.keep(record)
	return nil
}

// eventOf gives only the action where masking has spoilt the arguments.
func eventOf(step trace.Step) spec.Event {
	if events, _, _ := spec.ParseEvents(spec.Place{}, step.Event); len(events) == 1 {
		return events[0].Event
	}
	return spec.StoredEvent(step.Action)
}

// noteRechecked lists the first violation of each property as a failure, counts later ones, and returns the failure's number.
func (v *Verifier) noteRechecked(found *finding, title string) int {
	failure := v.known(found)
	if failure == nil {
		failure = &Failure{FoundAfter: v.result.Steps, Original: len(found.events), Title: title}
		failure.adopt(found)
		v.result.Failures = append(v.result.Failures, failure)
	}
	failure.Occurrences++
	return slices.Index(v.result.Failures, failure) + 1
}
