package verifier

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// Session is a string in progress, for a caller that chooses its events one by one.
type Session struct {
	walk    *walk
	record  *String
	started time.Time
	// shrunk is the session's own failure at its shortest, also where that turned out to be a known one.
	shrunk *finding
}

// Begin starts a clean app for a string. The session must be ended, also after an error.
func (v *Verifier) Begin(ctx context.Context, title, group string) (*Session, error) {
	v.result.StringCount++
	v.progress(Searching, 0)
	session := &Session{record: &String{Title: v.masker.Text(title), Group: v.masker.Text(group), Verdict: Pass}, started: time.Now()}
	var err error
	session.walk, err = v.launch(ctx, manner{realClock: v.onRealClock, counted: true})
	return session, err
}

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
	if w.finding != nil {
		ended = w.finding.firstRead
	}
	record.Seconds, record.Events, record.Steps = ended.Sub(s.started).Seconds(), len(w.events), slices.Clone(w.steps)
	w.result.Seconds += record.Seconds
	defer w.keep(record)
	if cause == nil && w.finding != nil {
		failure, s.shrunk, cause = w.investigate(ctx, w.finding, record.Title, shrink)
	}
	switch {
	case failure != nil:
		record.Verdict, record.Failure = Fail, slices.Index(w.result.Failures, failure)+1
		if failure.IsFlaky() {
			record.Verdict = Flaky
		}
	case cause != nil:
		record.Verdict, record.Note = Error, w.masker.Text(cause.Error())
	case w.finding != nil:
		record.Note = "The last step did not fail again on the real clock."
	}
	return failure, cause
}
