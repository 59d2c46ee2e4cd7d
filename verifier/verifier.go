package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/trace"
)

// Options are the settings of a Verifier. A zero duration means its default.
type Options struct {
	// Timeout is how long an event's outcome may take (2 s), and Startup how long the app may take to be ready (10 s).
	Timeout, Startup time.Duration
	// RealClock waits where the device could skip time.
	RealClock bool
	// KeepGoing goes on searching after a failure.
	KeepGoing bool
	// Strict fails a run that leaves something untested.
	Strict bool
	// Disturb is what a search does to the app's requests.
	Disturb gen.Disturb
	// Shard is the part of each search that is run. What is untested is then for the merged result to judge.
	Shard gen.Shard
	// NoShrink reports a failing string as it was found; ShrinkTime is the budget for each failure (30 s).
	NoShrink   bool
	ShrinkTime time.Duration

	// Address is that of a web app. Lists, if not nil, reports whether another is at one of the origins that were listed as the app's too.
	Address string
	Lists   func(address string) bool
	// Locale is the one that the device was asked for, if any.
	Locale string
	Given  Given

	// Diff, if not nil, has the app compared with an old build. Old is then the first seat's.
	Diff *Diffing
	Old  *Seat

	Measuring
	// Looking says that the verifier serves only for Snapshot, so that the properties need no supply.
	Looking bool

	// Announce, if not nil, is told how many strings a search has, where the strategy can count them.
	Announce func(gen.Census)
	// Reset carries out one of the spec's reset lines that has a URL or a command. Backend, which may be nil, sees to the others.
	Reset   func(context.Context, spec.Reset) error
	Backend Backend
	// Spare, if not nil, opens one more device like the first, on which a failure is confirmed while it is still being shrunk. The caller closes it.
	Spare func(context.Context) (mapper.Device, error)
	// Store, if not nil, keeps each failure's best string on disk.
	Store Store
	// Progress, if not nil, is told of every step.
	Progress func(Progress)
	// Stepped, if not nil, is given each event of the string with that title as it is judged, and Ended each string as it is recorded.
	Stepped func(title string, step Step)
	Ended   func(*String)
}

// Store saves the strings of failures.
type Store interface {
	// Save writes the failure's Case, in place of what it wrote for it before, and sets its File and Repeat.
	Save(failure *Failure) error
	// Discard removes what Save wrote, for a failure that was not confirmed or was already known.
	Discard(failure *Failure) error
}

// Phase is what a run is busy with.
type Phase string

// The phases of a run.
const (
	Searching  Phase = "searching"
	Shrinking  Phase = "shrinking"
	Confirming Phase = "confirming"
	Drafting   Phase = "drafting"
)

// Progress is where a run stands.
type Progress struct {
	Phase                    Phase
	Strings, Steps, Failures int
	// Length is that of the failing string in hand.
	Length int
}

// InputError says that the spec, the call or an input file is wrong, and not the app or the device.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// IsInputError reports whether the error is the fault of the spec, the call or an input file.
func IsInputError(err error) bool {
	var input *InputError
	var problem *spec.Problem
	var problems spec.Problems
	return errors.As(err, &input) || errors.As(err, &problem) || errors.As(err, &problems)
}

// Verifier runs strings of one spec on one device, or on several of a kind. One goroutine uses it at a time.
type Verifier struct {
	crew    crew
	spec    *spec.Spec
	options Options
	masker  spec.Masker
	result  *Result

	// begun and ended count sessions, which end in the order they began.
	begun, ended int
	// suspects counts those with a finding or an error that is yet to be looked into. No string begins meanwhile.
	suspects int
	// spare has no device until a failure is first confirmed on it.
	spare spare

	onRealClock bool
	// restarts says that a running server keeps something of an earlier string, and losesSessions that one which restarts signs its users out.
	restarts, losesSessions bool
	// signIns counts the calls of SignInAgain.
	signIns int
	// first is how the first string of raw events began, or nil.
	first *firstStart
	// lastCode is when the latest one-time code runs out. spendsCodes says that the app takes each only once.
	lastCode    int64
	spendsCodes bool
	// slowStart says that the app needs the real clock to start, whatever the rest of a string runs on.
	slowStart bool
	// searched is when the latest string ended, so that the time of strings that overlap counts once.
	searched time.Time
	// investigated is the time that went into failures.
	investigated time.Duration
	// lateness is the longest that a right answer has taken to show after the app had settled.
	lateness time.Duration
	// guardsOnApp says that what is possible may change while the app is left alone.
	guardsOnApp bool
	coverage    *coverage
	supply      trace.Supply
	// timelines counts those that the result holds of strings that passed, and that did not.
	timelines map[bool]int
	// ignored holds, for each fingerprint of a crash that the spec ignores, its number in the result's list.
	ignored   map[string]int
	sightings *spec.Sightings
	// ledger is nil unless two builds are compared.
	ledger *ledger
	// detail is how many more bytes of passing steps the result may hold.
	detail int
}

// New returns a verifier. It refuses a spec with a verb that the device lacks, or a property that the run cannot measure.
func New(s *spec.Spec, device mapper.Device, options Options) (*Verifier, error) {
	v := newVerifier(s, options)
	_, hasClock := device.(mapper.Clock)
	v.onRealClock, v.result.Device = options.RealClock || !hasClock || s.Properties != nil, device.Name()
	for _, name := range s.ScreenNames() {
		v.result.screen(name)
	}
	if options.Diff != nil {
		v.onRealClock = options.RealClock || !hasClock
		v.beginDiff()
	}
	if err := v.AddWorker(Seat{Device: device, Address: options.Address, Reset: options.Reset, Backend: options.Backend, Old: options.Old}); err != nil {
		return nil, err
	}
	return v, nil
}

func newVerifier(s *spec.Spec, options Options) *Verifier {
	options.Timeout = cmp.Or(options.Timeout, 2*time.Second)
	options.Startup = cmp.Or(options.Startup, 10*time.Second)
	options.ShrinkTime = cmp.Or(options.ShrinkTime, 30*time.Second)
	v := &Verifier{
		spec: s, options: options, masker: s.Masker(), coverage: newCoverage(s), detail: detailBytes, timelines: map[bool]int{}, guardsOnApp: s.GuardsOnApp(),
		ignored: map[string]int{}, sightings: s.NewSightings(), result: &Result{Format: ResultFormat, Run: Run{Spec: s.Files[0].Path, Started: time.Now()}, Strict: options.Strict, Shard: options.Shard},
	}
	if v.crew.answered = make(chan struct{}, 1); options.Diff == nil {
		v.result.Properties = v.newProperties()
	}
	return v
}

// patience gives a second look on the clock that the run is on.
func (v *Verifier) patience(second secondLook) patience {
	return patience{realClock: v.onRealClock, second: second}
}

func (v *Verifier) unsuspecting() bool { return v.suspects == 0 }

// Failed reports whether a failure has been found.
func (v *Verifier) Failed() bool { return len(v.result.Failures) > 0 }

// ErrNothingVerified keeps a run that compared nothing from passing.
var ErrNothingVerified = &InputError{errors.New("no event was verified, so the run shows nothing")}

// Finish returns the result of all that was run, and the error that ended the
// run: the given one, or ErrNothingVerified. Both have their secrets masked.
func (v *Verifier) Finish(err error) (*Result, error) {
	result := v.result
	slips := v.slips()
	if v.isSlipsFault(err, slips) {
		err, slips = slips, nil
	}
	if err == nil && result.Steps == 0 && !v.Failed() {
		err = ErrNothingVerified
		if result.Shard.Count > 1 && result.StringCount == 0 {
			err = fmt.Errorf("%w: no string falls to shard %s; use fewer shards", err, result.Shard)
		}
	}
	if v.options.Calibrate {
		if failure := v.finishCalibration(); err == nil && !v.Failed() {
			err = failure
		}
	}
	err = cmp.Or(err, v.finishProperties(err))
	v.addUntaken()
	v.coverage.report(result, v.masker, v.options.Calibrate)
	v.reportDisturbed()
	if v.Compares() {
		v.finishDiff()
	}
	for _, slip := range slips {
		name, reason, _ := strings.Cut(v.masker.Text(slip.Message), " ")
		result.Untested = append(result.Untested, Untested{Kind: kindSelector, Name: name, Reason: reason, Place: slip.Place.String()})
	}
	result.Failures, result.Strings = append([]*Failure{}, result.Failures...), append([]*String{}, result.Strings...)
	switch {
	case err != nil:
		err = v.masker.Error(err)
		result.Verdict, result.Error = Error, err.Error()
	case slices.ContainsFunc(result.Failures, func(failure *Failure) bool { return !failure.IsFlaky() }):
		result.Verdict = Fail
	case v.Failed():
		result.Verdict = Flaky
	case result.Strict && len(result.Untested) > 0 && result.Shard.Count < 2:
		result.Verdict = Fail
	default:
		result.Verdict = Pass
	}
	return result, err
}

// finishProperties judges those that range over the whole run, if this was one.
func (v *Verifier) finishProperties(cause error) (err error) {
	if v.result.Shard.Count > 1 {
		return nil
	}
	if cause != nil || v.Failed() && !v.options.KeepGoing {
		for _, property := range v.result.Properties {
			property.Witness = nil
		}
	}
	for _, failure := range v.result.judgeSome() {
		if v.options.Store != nil {
			err = cmp.Or(err, v.options.Store.Save(failure))
		}
	}
	return err
}

// Unstarted returns the result of a run that an error kept from starting, and the error with its secrets masked.
func Unstarted(s *spec.Spec, err error) (*Result, error) {
	err = s.Masker().Error(cmp.Or[error](err, ErrNothingVerified))
	return &Result{Format: ResultFormat, Verdict: Error, Error: err.Error(), Failures: []*Failure{}, Strings: []*String{}}, err
}

// Warn adds a warning to the result.
func (v *Verifier) Warn(message string) {
	const most = 100
	message = clip(v.masker.Text(message), 500)
	if index := slices.IndexFunc(v.result.Warnings, func(warning Warning) bool { return warning.Message == message }); index >= 0 {
		v.result.Warnings[index].Count++
	} else if len(v.result.Warnings) < most {
		v.result.Warnings = append(v.result.Warnings, Warning{message, 1})
	}
}

func (v *Verifier) progress(phase Phase, length int) {
	if v.options.Progress != nil {
		v.options.Progress(Progress{phase, v.result.StringCount, v.result.Steps, len(v.result.Failures), length})
	}
}
