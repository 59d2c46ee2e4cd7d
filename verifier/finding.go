package verifier

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
)

// finding is a failure as one walk saw it, before it is shrunk or confirmed.
type finding struct {
	// action is that of the event that failed, or "" if none was under way.
	action    string
	crashes   []*mapper.Crash
	checks    []spec.Check
	firstRead time.Time
	// changes are set where two builds differ, and causes are then those that it is known by.
	changes []compare.Change
	causes  []string
	// after counts the events that the search had driven.
	after int

	events []spec.Event
	steps  []Step
	// timeline is set where a property was violated.
	timeline *Timeline
	// start is the string's first state with no device, or nil if the app failed before it.
	start *spec.State
	// hurried says that the string was allowed to skip the clock, and skipped that it did.
	hurried, skipped bool
	// mayBeStale says that its server may have remembered an earlier string.
	mayBeStale bool
	// reusedCode says that one of its events gave a one-time code that had served before.
	reusedCode bool
	// late says that it showed only when time had passed after the last event.
	late bool
	// raw says that its string needs no spec.
	raw bool
	// isDecisive says that no earlier disturbance can explain it.
	isDecisive bool
	// incidents and sentence tell what disturbed its string, if anything did.
	incidents []Incident
	sentence  string
}

func (f *finding) Error() string { return "the app departs from the spec" }

// sortOut parts the app's failure from any other error.
func sortOut(err error) (*finding, error) {
	if found, isFinding := errors.AsType[*finding](err); isFinding {
		return found, nil
	}
	return nil, err
}

// isSurvivable reports whether the finding is a crash after which the app can go on.
func (f *finding) isSurvivable() bool {
	return len(f.crashes) > 0 && (f.crashes[0].Kind == mapper.Exception || f.crashes[0].Kind == mapper.Rejection || f.crashes[0].Kind == mapper.ServerError)
}

func (f *finding) isServersDeath() bool {
	return len(f.crashes) > 0 && f.crashes[0].Kind == mapper.ServerDeath
}

// hasOrigin reports whether a crash says where it came from, and so can be known again after any action.
func hasOrigin(crash *mapper.Crash) bool { return crash.Stack != "" || crash.Address != "" }

var numberPattern = regexp.MustCompile(`[0-9]+|"[^"]*"`)

// fingerprint tells crashes apart by their message, less its numbers and quoted data, and by where they were thrown.
func fingerprint(crash *mapper.Crash) string {
	if crash.Fingerprint != "" {
		return crash.Fingerprint
	}
	message, origin := firstLine(crash.Message), firstLine(crash.Stack)
	// A page's own address changes with its query; the line and column at the end do not.
	place := origin[strings.LastIndexAny(origin, "/?#=")+1:]
	if _, position, found := strings.Cut(place, ":"); found {
		place = position
	}
	return string(crash.Kind) + numberPattern.ReplaceAllString(message, "") + place
}

// sameAs reports whether other is the same failure: the same crash, or one that breaks
// the rule that f breaks first, or at least half of the rules that it breaks.
func (f *finding) sameAs(other *finding) bool {
	if f.changes != nil {
		return sharesAny(f.causes, other.causes)
	}
	if len(f.crashes) > 0 {
		return slices.ContainsFunc(other.crashes, func(crash *mapper.Crash) bool {
			return fingerprint(crash) == fingerprint(f.crashes[0]) && (hasOrigin(crash) || f.action == other.action || f.raw && f.isSurvivable())
		})
	}
	shared := 0
	for _, own := range f.checks {
		if f.shares(other, own) {
			shared++
		}
	}
	return f.shares(other, f.checks[0]) || 2*shared >= len(f.checks)
}

// shares reports whether other breaks one of f's rules too. Where the rule holds for
// every action, another action counts if it errs in the same way.
func (f *finding) shares(other *finding, own spec.Check) bool {
	return len(other.crashes) == 0 && slices.ContainsFunc(other.checks, func(check spec.Check) bool {
		if check.Kind != own.Kind || check.Subject != own.Subject || own.Kind != spec.KindUnchanged && check.Place != own.Place {
			return false
		}
		return f.action == other.action || own.Kind != spec.KindCheck && departure(check) == departure(own)
	})
}

// departure describes how the actual value differs from the expected one, apart from what they share.
func departure(check spec.Check) string {
	switch expected := check.Expected.(type) {
	case []any:
		actual, _ := check.Actual.([]any)
		return [...]string{"fewer", "other", "more"}[cmp.Compare(len(actual), len(expected))+1]
	case string:
		actual, _ := check.Actual.(string)
		if actual == "" || expected == "" {
			return spec.Format(actual == "")
		}
		for actual != "" && expected != "" && actual[0] == expected[0] {
			actual, expected = actual[1:], expected[1:]
		}
		for actual != "" && expected != "" && actual[len(actual)-1] == expected[len(expected)-1] {
			actual, expected = actual[:len(actual)-1], expected[:len(expected)-1]
		}
		return numberPattern.ReplaceAllString(expected+"→"+actual, "0")
	}
	return spec.Format(check.Actual)
}

// sameCause is the stricter test by which failures are reported as one: the same first rule and the same action.
func (f *finding) sameCause(other *finding) bool {
	if len(f.crashes) > 0 {
		return f.sameAs(other)
	}
	return (f.action == other.action || f.checks[0].Kind == spec.KindProperty) && f.shares(other, f.checks[0])
}

// adopt makes a finding's string the failure's.
func (f *Failure) adopt(found *finding) {
	if f.finding != nil {
		found.checks = putFirst(found.checks, f.finding)
		for index := 0; len(found.steps) == len(f.Steps) && index < len(found.steps); index++ {
			if found.steps[index].Event == f.Steps[index].Event {
				found.steps[index].Phrase = f.Steps[index].Phrase
			}
		}
	}
	f.finding, f.Steps, f.Events, f.Checks, f.Timeline = found, found.steps, []string{}, nil, found.timeline
	f.Incidents, f.Sentence = found.incidents, found.sentence
	last := found.steps[len(found.steps)-1]
	for _, check := range slices.Concat(last.Pre, last.Do, last.Post) {
		if !check.OK {
			f.Checks = append(f.Checks, check)
		}
	}
	f.Raw, f.Case = found.raw, gen.Case{Title: f.Title, Comments: []string{"// " + clip(f.Checks[0].Message, 300)}}
	for index, event := range found.events {
		f.Events = append(f.Events, found.steps[index+1].Event)
		if found.start != nil {
			event.Arguments = found.start.Model().Conceal(event.Arguments).([]any)
		}
		f.Case.Entries = append(f.Case.Entries, gen.Entry{WrittenEvent: spec.WrittenEvent{Event: event}, Expected: found.steps[index+1].expected})
	}
}

// putFirst keeps the check that a finding is known by at the head of the list.
func putFirst(checks []spec.Check, known *finding) []spec.Check {
	if len(known.checks) > 0 {
		if index := slices.IndexFunc(checks, func(check spec.Check) bool { return check.Subject == known.checks[0].Subject }); index > 0 {
			checks[0], checks[index] = checks[index], checks[0]
		}
	}
	return checks
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
