package verifier

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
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
}

// Begin starts a clean app for a string. The session must be ended, also after an error.
func (v *Verifier) Begin(ctx context.Context, title, group string) (*Session, error) {
	return v.begin(ctx, title, group, manner{})
}

func (v *Verifier) begin(ctx context.Context, title, group string, how manner) (*Session, error) {
	v.result.StringCount++
	v.progress(Searching, 0)
	session := &Session{record: &String{Title: v.masker.Text(title), Group: v.masker.Text(group), Verdict: Pass}, started: time.Now(), turn: v.begun}
	v.begun++
	var err error
	how.realClock, how.counted = v.onRealClock, true
	session.walk, err = v.launch(ctx, how)
	session.walk.title = session.record.Title
	return session, err
}

// Strings returns those that have ended and that the result lists.
func (v *Verifier) Strings() []*String { return slices.Clip(v.result.Strings) }

// Do drives events that the spec's CheckEvent accepts, up to the first that fails.
// One that the model forbids is an *InputError.
func (s *Session) Do(ctx context.Context, events ...spec.Event) error {
	err := s.walk.follow(ctx, gen.Fixed(events), nil)
	if refused := (*forbidden)(nil); errors.As(err, &refused) {
		return &InputError{err}
	}
	return err
}

// Say labels the next event with the Gherkin step that it comes from.
func (s *Session) Say(phrase string) { s.walk.phrase = phrase }

// Probe checks that the spec's guards can still be evaluated on what the app shows.
func (s *Session) Probe(ctx context.Context) error { return s.walk.probe(ctx) }

// Failed reports whether the app has departed from the spec, which ends the string.
func (s *Session) Failed() bool { return s.walk.finding != nil }

// End records the string. If the app failed, it confirms the failure, shrinks it
// if asked to, and returns it. The given error is what cut the string short, if anything did.
func (s *Session) End(ctx context.Context, cause error, shrink bool) (failure *Failure, err error) {
	w, record := s.walk, s.record
	if cause == nil && !w.realClock {
		cause = w.linger(ctx)
	}
	ended := time.Now()
	if w.worker != nil && w.timed != nil && (w.options.Trace != nil || w.intervals != nil) {
		steps, err := w.traced(ctx)
		cause, s.traced, record.Timeline = cmp.Or(cause, err), steps, w.timeline(steps, trace.Traffic{})
	}
	w.release()
	if w.finding != nil {
		ended = w.finding.firstRead
	}
	if w.finding != nil || cause != nil {
		w.suspects++
		defer func() { w.suspects-- }()
	}
	w.awaitCrew(func() bool { return w.ended == s.turn })
	defer func() {
		w.ended++
		w.changed.Broadcast()
	}()
	record.Seconds, record.Events, record.Steps = ended.Sub(s.started).Seconds(), len(w.events), slices.Clone(w.steps)
	defer w.keep(record)
	if s.traced != nil && w.options.Trace != nil {
		w.options.Trace(trace.String{Title: record.Title, Supply: w.supply, Steps: s.traced})
	}
	if s.moot != nil && s.moot() {
		record.Verdict, record.Note = Skipped, "It was given up, since an earlier string ended the search."
		return nil, nil
	}
	if ended.After(w.searched) {
		w.result.Seconds += min(ended.Sub(s.started), ended.Sub(w.searched)).Seconds()
		w.searched = ended
	}
	if cause == nil && w.finding != nil {
		began := time.Now()
		failure, s.shrunk, cause = w.investigate(ctx, w.finding, record.Title, shrink)
		w.investigated += time.Since(began)
	}
	switch {
	case failure != nil:
		if w.failedOn != nil {
			w.failedOn.Failed++
		}
		record.Verdict, record.Failure = Fail, slices.Index(w.result.Failures, failure)+1
		if failure.IsFlaky() {
			record.Verdict = Flaky
		}
	case cause != nil:
		record.Verdict, record.Note = Error, w.masker.Text(cause.Error())
	case w.met != nil:
		record.Verdict, record.Failure = Fail, slices.Index(w.result.Failures, w.met[0])+1
	case w.finding != nil:
		record.Note = "The last step did not fail again on the real clock."
	}
	return failure, cause
}
