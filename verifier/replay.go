package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// Replayed is a recorded string after it ran.
type Replayed struct {
	// Case has the lines that the spec now gives under each event that was run.
	Case gen.Case
	// Outdated describes the first of them that differs from the recorded one, if any does.
	Outdated string
	Failure  *Failure
}

// Replay runs a recorded string, which gen.Check accepts. An event that the model forbids is a *spec.Problem.
func (v *Verifier) Replay(ctx context.Context, recorded gen.Case, group string) (Replayed, error) {
	replayed := Replayed{Case: recorded}
	raw := recorded.App != "" || isRaw(recorded.Events())
	purpose := verifying
	if raw {
		purpose = replayingRaw
	}
	for {
		known := len(v.result.Failures)
		session, err := v.begin(ctx, cmp.Or(recorded.Title, group), group, plan{purpose: purpose, patience: v.patience(untilTimeout)})
		if err == nil {
			err = session.walk.replay(ctx, recorded.Events())
		}
		if refused := (*forbidden)(nil); errors.As(err, &refused) {
			err = &spec.Problem{Place: recorded.Entries[refused.index].Place, Message: refused.message}
		}
		replayed.Case.Entries, replayed.Outdated = updated(recorded.Entries, session.walk.recorder.steps[1:])
		failure, err := session.End(ctx, err, false)
		replayed.Failure = cmp.Or(failure, replayed.Failure)
		if replayed.Failure == nil && session.walk.driver.sieve.met != nil {
			replayed.Failure = session.walk.driver.sieve.met[len(session.walk.driver.sieve.met)-1]
		}
		// Exploration goes past a crash that it knows, so the one that the string is about may be still to come.
		if err == nil && raw && len(v.result.Failures) > known && failure.finding.isSurvivable() && len(failure.Events) < len(recorded.Entries) {
			continue
		}
		// A mismatch that skipping caused has cut the string short, and the rest of it is still to be verified.
		if err != nil || failure != nil || !session.Failed() {
			return replayed, err
		}
	}
}

// updated returns the entries brought up to date, and the first recorded line that the spec no longer gives.
func updated(recorded []gen.Entry, steps []Step) (current []gen.Entry, outdated string) {
	current = slices.Clone(recorded)
	for index, step := range steps {
		if step.expected == nil {
			continue
		}
		current[index].Expected = step.expected
		if difference := gen.Outdated(recorded[index].Expected, step.expected); difference != "" && outdated == "" {
			outdated = fmt.Sprintf("%s: at %s, %s", recorded[index].Place, step.Event, difference)
		}
	}
	return current, outdated
}

// Regress replays a recorded failure, and notes in the result what became of it.
func (v *Verifier) Regress(ctx context.Context, recorded gen.Case, file string) error {
	regression := Regression{File: file, Title: v.masker.Text(recorded.Title), Status: Fixed}
	var replayed Replayed
	refusal := gen.Check(v.spec, []gen.Case{recorded})
	if refusal == nil && v.Compares() {
		met, problem, err := v.Compare(ctx, recorded, file, nil)
		if err != nil {
			return err
		}
		if replayed.Failure = met; problem != nil && met == nil {
			refusal = problem
		}
	} else if refusal == nil {
		var err error
		replayed, err = v.Replay(ctx, recorded, file)
		if problem := (*spec.Problem)(nil); errors.As(err, &problem) && problem.Place.File == file {
			refusal = err
			if last := len(v.result.Strings) - 1; last >= 0 {
				v.result.Strings[last].Verdict = Skipped
			}
		} else if err != nil {
			return err
		}
	}
	if refusal != nil {
		regression.Status, regression.Detail = NotAllowed, v.masker.Text(refusal.Error())
	} else if replayed.Failure != nil {
		regression.Status, regression.Detail = StillFails, replayed.Failure.Checks[0].Message
	}
	v.result.Regressions = append(v.result.Regressions, regression)
	return nil
}
