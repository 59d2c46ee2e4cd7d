package verifier

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/tape"
	"github.com/guispec/guispec/verifier/trace"
)

// Session is a string in progress, for a caller that chooses its events one by one.
type Session struct {
	walk    *walk
	record  *String
	started time.Time
	traced  []trace.Step
	// turn counts the sessions that began before it.
	turn int
	// moot, if not nil, says that an earlier string has ended the search.
	moot func() bool
	// shrunk is the session's own failure at its shortest, also where that turned out to be a known one.
	shrunk *finding
	device mapper.Device
	// takes are the old build's runs of the string, where that is recorded.
	takes []tape.Take
}

// Begin starts a clean app for a string. The session must be ended, also after an error.
func (v *Verifier) Begin(ctx context.Context, title, group string) (*Session, error) {
	return v.begin(ctx, title, group, plan{patience: v.patience(untilTimeout)})
}

func (v *Verifier) begin(ctx context.Context, title, group string, how plan) (*Session, error) {
	v.result.StringCount++
	v.progress(Searching, 0)
	session := &Session{record: &String{Title: v.masker.Text(title), Group: v.masker.Text(group), Verdict: Pass}, started: time.Now(), turn: v.begun}
	v.begun++
	var err error
	how.counted = true
	session.walk, err = v.launch(ctx, how)
	if own := session.walk.driver.worker; own != nil {
		session.device = own.Device
	}
	session.walk.recorder.title = session.record.Title
	return session, err
}

// Strings returns those that have ended and that the result lists.
func (v *Verifier) Strings() []*String { return slices.Clip(v.result.Strings) }

// Do drives events that the spec's CheckEvent accepts, up to the first that fails.
// One that the model forbids is an *InputError.
func (s *Session) Do(ctx context.Context, events ...spec.Event) error {
	return asInput(s.walk.follow(ctx, gen.Fixed(events), nil))
}

// Say labels the next event with the Gherkin step that it comes from.
func (s *Session) Say(phrase string) { s.walk.recorder.phrase = phrase }

// Probe checks that the spec's guards can still be evaluated on what the app shows.
func (s *Session) Probe(ctx context.Context) error { return s.walk.probe(ctx) }

// Failed reports whether the app has departed from the spec, which ends the string.
func (s *Session) Failed() bool { return s.walk.hasFailed() }

// End records the string. If the app failed, it confirms the failure, shrinks it
// if asked to, and returns it. The given error is what cut the string short, if anything did.
func (s *Session) End(ctx context.Context, cause error, shrink bool) (failure *Failure, err error) {
	w, v, record := s.walk, s.walk.v, s.record
	ended, cause := s.leaveApp(ctx, cause)
	if w.finding != nil || cause != nil || w.twin != nil && len(w.twin.suspected) > 0 {
		v.suspects++
		defer func() { v.suspects-- }()
	}
	v.crew.await(func() bool { return v.ended == s.turn })
	defer func() { v.ended++ }()
	record.Seconds, record.Events, record.Steps = ended.Sub(s.started).Seconds(), len(w.judge.events), slices.Clone(w.recorder.steps)
	defer v.keep(record)
	w.traffic.witness(w.recorder, w.judge.events, w.judge.blindStart())
	if s.traced != nil && v.options.Trace != nil {
		v.options.Trace(trace.String{Title: record.Title, Supply: v.supply, Steps: s.traced})
	}
	if s.moot != nil && s.moot() {
		record.Verdict, record.Note = Skipped, "It was given up, since an earlier string ended the search."
		return nil, nil
	}
	if ended.After(v.searched) {
		v.result.Seconds += min(ended.Sub(s.started), ended.Sub(v.searched)).Seconds()
		v.searched = ended
	}
	began := time.Now()
	if cause == nil && w.twin != nil {
		cause = s.endCompared(ctx, shrink)
	} else if cause == nil && w.finding != nil {
		failure, s.shrunk, cause = v.investigate(ctx, w.finding, record.Title, shrink)
	}
	v.investigated += time.Since(began)
	s.giveVerdict(failure, cause)
	return failure, cause
}

// leaveApp does all that still needs the device, lets that go, and returns when the string's own time ended.
func (s *Session) leaveApp(ctx context.Context, cause error) (time.Time, error) {
	w := s.walk
	if cause == nil {
		cause = w.rest(ctx)
	}
	if cause == nil && w.driver.skipping {
		cause = w.linger(ctx)
	}
	ended := time.Now()
	if w.driver.worker != nil && w.twin == nil && (w.v.options.Trace != nil || w.traffic.intervals != nil) {
		steps, err := w.traffic.traced(ctx)
		cause, s.traced, s.record.Timeline = cmp.Or(cause, err), steps, w.traffic.timeline(steps, trace.Traffic{})
	}
	w.release()
	w.v.awaitSpare()
	if w.finding != nil {
		ended = w.finding.firstRead
	}
	return ended, cause
}

func (s *Session) giveVerdict(failure *Failure, cause error) {
	w, record, failures := s.walk, s.record, s.walk.v.result.Failures
	switch met := w.driver.sieve.met; {
	case failure != nil:
		if w.screens.failedOn != nil {
			w.screens.failedOn.Failed++
		}
		record.Verdict, record.Failure = Fail, slices.Index(failures, failure)+1
		if failure.IsFlaky() {
			record.Verdict = Flaky
		}
	case cause != nil:
		record.Verdict, record.Note = Error, w.v.masker.Text(cause.Error())
	case met != nil:
		record.Verdict, record.Failure = Fail, slices.Index(failures, met[0])+1
	case w.finding != nil:
		record.Note = "The last step did not fail again on the real clock."
	case w.undecided != "":
		record.Note = "It ended here: " + w.undecided + "."
		if !w.plan.generated && !w.plan.purpose.isRaw() {
			w.v.Warn(record.Title + " has no verdict on its last event: " + w.undecided)
		}
	}
}
