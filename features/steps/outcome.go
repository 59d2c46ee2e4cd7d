package steps

import (
	"cmp"
	"errors"
	"slices"

	"github.com/guispec/guispec/verifier"
)

// outcome is what became of a scenario, for the reports.
type outcome struct {
	verifier.Scenario
	group string
	// note says why it stopped, or never began.
	note    string
	strings []*verifier.String
}

func verdictOf(err error) verifier.Verdict {
	failure, departed := errors.AsType[departure](err)
	switch {
	case err == nil:
		return verifier.Pass
	case !departed:
		return verifier.Error
	case failure.IsFlaky():
		return verifier.Flaky
	}
	return verifier.Fail
}

// judge takes in how a step ended, or the scenario's string. The first that did not pass decides.
func (o *outcome) judge(err error, mask func(string) string) {
	if o.Verdict != verifier.Pass {
		return
	}
	o.Verdict = verdictOf(err)
	if o.Verdict == verifier.Error {
		o.note = mask(err.Error())
	}
}

// records returns the scenario's strings. The first stands for the scenario and has its verdict, also where
// only a string that branched off failed. It is made here if the scenario drove no event of its own.
func (o *outcome) records() []*verifier.String {
	records := o.strings
	if len(records) == 0 || records[0].Title != o.Title {
		records = slices.Insert(records, 0, &verifier.String{Title: o.Title, Group: o.group, Steps: []verifier.Step{}})
	}
	first := records[0]
	for _, record := range records {
		first.Failure = cmp.Or(first.Failure, record.Failure)
		first.Spec = cmp.Or(first.Spec, record.Spec)
	}
	o.Strings = len(records)
	first.Scenario, first.Verdict, first.Note = &o.Scenario, o.Verdict, cmp.Or(o.note, first.Note)
	return records
}
