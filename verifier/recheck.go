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
		} else if covered = true; err != nil {
			return v.Finish(err)
		}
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
	w := &walk{Verifier: v, worker: &worker{}, manner: manner{counted: true}, spec: v.spec, title: traced.Title, watch: v.spec.NewWatch(), model: v.spec.NewModel(spec.Environment{Locale: v.options.Locale})}
	record := &String{Title: traced.Title, Verdict: Pass}
	v.result.StringCount++
	for _, step := range traced.Steps {
		if !step.OK && !step.Judged {
			record.Note = "The app failed in its next step, so nothing after this is judged."
			break
		}
		if step.Number > 0 {
			if v.spec.Action(step.Action) == nil {
				return &InputError{fmt.Errorf("the trace is of another spec: %s has the action %s, and this spec does not", traced.Title, step.Action)}
			}
			events, _, _ := spec.ParseEvents(spec.Place{}, step.Event)
			w.events, v.result.Steps = append(w.events, spec.Event{Action: step.Action}), v.result.Steps+1
			if len(events) == 1 {
				w.events[step.Number-1] = events[0].Event
			}
		}
		step.OK = true
		w.timed, w.steps = append(w.timed, step), append(w.steps, Step{Event: step.Event, OK: true})
		if err := w.judgeStep(&w.timed[step.Number], w.model.Recall(step.Values), func() (trace.Meter, error) { return meter, nil }); err != nil {
			return err
		}
		w.witness()
		if w.finding != nil {
			w.steps = slices.Clone(w.steps)
			w.blame(&w.steps[step.Number], nil)
			record.Verdict, record.Failure = Fail, v.noteRechecked(w)
			// Unlike a run, it goes on, so that every interval is judged.
			w.finding, w.steps, w.events = nil, slices.Clone(w.steps), slices.Clone(w.events)
		}
	}
	if len(w.timed) > 0 {
		record.Seconds = w.timed[len(w.timed)-1].End.Sub(w.timed[0].Start).Seconds()
	}
	record.Events, record.Steps, record.Timeline = len(w.events), w.steps, w.timeline(w.timed, meter.Traffic)
	v.result.Seconds += record.Seconds
	v.keep(record)
	return nil
}

// noteRechecked lists the first violation of each property as a failure, counts later ones, and returns the failure's number.
func (v *Verifier) noteRechecked(w *walk) int {
	failure := v.known(w.finding)
	if failure == nil {
		failure = &Failure{FoundAfter: v.result.Steps, Original: len(w.events), Title: w.title}
		failure.adopt(w.finding)
		v.result.Failures = append(v.result.Failures, failure)
	}
	failure.Occurrences++
	return slices.Index(v.result.Failures, failure) + 1
}
