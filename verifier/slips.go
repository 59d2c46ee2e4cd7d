package verifier

import (
	"errors"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

// kindSelector is the kind of Untested that a slip is where it does not end the run: in a shard or another part of a run, or beside a failure that it did not cause.
const kindSelector = "selector"

func (v *Verifier) slips() spec.Problems {
	if v.options.Looking || v.coverage.offline || v.Compares() {
		return nil
	}
	return v.sightings.Slips(v.coverage.isWhole())
}

// isSlipsFault reports whether the slips explain all that went wrong, so that the run's outcome is the spec's fault.
func (v *Verifier) isSlipsFault(cause error, slips spec.Problems) bool {
	if slips == nil || cause != nil {
		return slips != nil && errors.As(cause, &unready{})
	}
	// A replay, or a search under --only, may just not have got to the widget.
	if !v.coverage.isWhole() {
		return false
	}
	if !v.Failed() {
		return v.result.Shard.Count < 2
	}
	return !slices.ContainsFunc(v.result.Failures, func(failure *Failure) bool {
		return failure.finding == nil || failure.finding.crashes != nil || !slices.ContainsFunc(failure.finding.checks, func(check spec.Check) bool {
			return slices.ContainsFunc(slips, func(slip *spec.Problem) bool { return v.spec.RestsOn(check, slip.Place) })
		})
	})
}

// Err returns why a merged run could not be finished, or nil. A slip that every shard met is the spec's fault.
func (r *Result) Err() error {
	if r.Verdict != Error {
		return nil
	}
	err := errors.New(r.Error)
	if slices.ContainsFunc(r.Untested, func(untested Untested) bool {
		return untested.Kind == kindSelector && strings.HasSuffix(r.Error, untested.Reason)
	}) {
		return &InputError{err}
	}
	return err
}
