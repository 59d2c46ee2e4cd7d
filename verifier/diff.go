package verifier

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
	"github.com/guispec/guispec/verifier/tape"
)

// Diffing has a verifier compare its app with an old build, and not with the spec's predictions.
type Diffing struct {
	Looks bool
	// Viewport names the one in hand, where there is a choice.
	Viewport string
	// Accepted are the Briefs of the changes that are meant.
	Accepted []string
	// Again, if not nil, opens one more seat whose servers are prepared anew. The caller closes it.
	Again func(context.Context) (Seat, error)
	// Recording, if not nil, stands in for the old build. With IsTaping it is written instead, and the app is that build.
	Recording *tape.Recording
	IsTaping  bool
}

func (v *Verifier) beginDiff() {
	diff := v.options.Diff
	v.ledger, v.result.Comparison = newLedger(diff.Accepted), &Comparison{Looks: diff.Looks}
	if recording := diff.Recording; recording != nil && !diff.IsTaping {
		v.ledger.noise.Periods = func() [2]compare.Period {
			return [2]compare.Period{{From: recording.Started, To: recording.Ended}, {From: v.result.Started, To: time.Now()}}
		}
	}
}

// finishDiff completes the comparison. Of what is untested, only what no event got to applies.
func (v *Verifier) finishDiff() {
	result, comparison := v.result, v.result.Comparison
	result.Untested = slices.DeleteFunc(result.Untested, func(untested Untested) bool {
		return !slices.Contains([]string{"search", "string", "action"}, untested.Kind) || untested.Kind == "action" && v.coverage.sought == nil
	})
	for _, line := range v.ledger.noise.Listed {
		if line = v.masker.Text(line); !slices.Contains(comparison.Noise, line) {
			comparison.Noise = append(comparison.Noise, line)
		}
	}
	for _, brief := range slices.Sorted(maps.Keys(v.ledger.accepted)) {
		if v.ledger.accepted[brief] {
			comparison.Accepted = append(comparison.Accepted, brief)
		} else {
			comparison.Stale = append(comparison.Stale, brief)
		}
	}
	result.Sources = nil
}

// IsOver reports whether a comparison has nothing more to search for.
func (v *Verifier) IsOver() bool { return v.ledger != nil && v.ledger.isOver }

// Compares reports whether the verifier compares two builds.
func (v *Verifier) Compares() bool { return v.ledger != nil }

// Reseat goes on with other seats, which show the builds at another viewport. Nothing may be running.
func (v *Verifier) Reseat(seats []Seat, viewport string) (err error) {
	v.crew.size, v.crew.idle, v.options.Diff.Viewport = 0, nil, viewport
	v.ledger.again, v.ledger.screens = nil, compare.Screens{}
	for _, seat := range seats {
		err = cmp.Or(err, v.AddWorker(seat))
	}
	return err
}

// Compare drives a recorded string on both builds. Its raw events may name the widgets of either. Takes stand in for an old build that is recorded.
// It returns the difference that its events met, and the event that could not be given, if there was one.
func (v *Verifier) Compare(ctx context.Context, recorded gen.Case, group string, takes []tape.Take) (met *Failure, refusal *spec.Problem, err error) {
	how, events := plan{purpose: verifying, patience: v.patience(untilTimeout)}, recorded.Events()
	if recorded.App != "" || isRaw(events) {
		how.purpose, how.patience.second, how.bounds = exploring, briefly, slices.ContainsFunc(events, spec.Event.IsBlind)
	}
	if takes != nil {
		how.take = &takes[0]
	} else {
		how.pictures = func(count int) bool { return count == len(events) }
	}
	session, err := v.begin(ctx, cmp.Or(recorded.Title, group), group, how)
	w := session.walk
	for index := 0; err == nil && index < len(events) && !w.isOver(); index++ {
		event, isThere := w.twin.inNewTerms(events[index], w.judge.state)
		if !isThere {
			w.twin.parted = "the new build lacks the widget of " + event.String()
			break
		}
		var shortfall string
		if shortfall, err = session.Try(ctx, event); errors.As(err, new(*forbidden)) {
			shortfall, err = err.Error(), nil
		}
		if shortfall != "" {
			w.twin.parted = v.masker.Text(shortfall)
			refusal = &spec.Problem{Place: recorded.Entries[index].Place, Message: shortfall}
		}
	}
	if len(events) == 0 && err == nil {
		v.result.Steps++ // Its launch is all that it compares.
	}
	session.takes = takes
	_, err = session.End(ctx, err, !v.options.NoShrink)
	if number := session.record.Failure; number > 0 && (len(events) == 0 || len(v.result.Failures[number-1].Events) > 0) {
		met = v.result.Failures[number-1]
	}
	return met, refusal, err
}

// LeaveUntested lists a string that could not be compared to its end.
func (v *Verifier) LeaveUntested(title, reason string) {
	v.coverage.miss([]gen.Missed{{Kind: "string", Name: title, Reason: "ended early: " + v.masker.Text(reason)}})
}

// endCompared is what ends a session in place of the investigation of its finding.
func (s *Session) endCompared(ctx context.Context, shrink bool) error {
	w, v, record := s.walk, s.walk.v, s.record
	if w.twin.parted != "" {
		v.result.Comparison.Parted++
		record.Note = "It ended here, since " + w.twin.parted + "."
	}
	r := &review{Verifier: v, walk: w, title: record.Title, takes: s.takes}
	if v.options.Diff.IsTaping {
		return r.tape(ctx)
	}
	met, err := r.run(ctx, shrink)
	for _, failure := range met {
		failure.Occurrences++
		// A difference of the launch is in every string, and says least about this one.
		if record.Failure == 0 || len(failure.Events) > 0 && len(v.result.Failures[record.Failure-1].Events) == 0 {
			record.Verdict, record.Failure = Fail, slices.Index(v.result.Failures, failure)+1
		}
	}
	// Builds that part at their launch would do so in every string.
	const mostIdle = 5
	if v.ledger.idle++; w.twin.parted == "" || w.twin.inputs > 0 {
		v.ledger.idle = 0
	}
	v.ledger.isOver = v.ledger.isOver || v.ledger.idle >= mostIdle || v.ledger.idle > 0 && w.twin.events == 0 && met != nil
	return err
}

// Device returns the one that the session's app runs on.
func (s *Session) Device() mapper.Device { return s.device }

// IsOver reports whether the string cannot go on.
func (s *Session) IsOver() bool { return s.walk.isOver() }

// OldListeners returns those that the old build's widgets have, as if the new build's had them. It is nil unless two builds are running.
func (s *Session) OldListeners(ctx context.Context) []mapper.Listener {
	if t := s.walk.twin; t != nil && t.oldDriver != nil && t.parted == "" {
		return t.oldListeners(ctx)
	}
	return nil
}
