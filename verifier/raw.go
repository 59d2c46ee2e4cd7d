package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Explore is Begin for a string of raw events, in which only a new crash of the app's own is a failure. With bounds, each snapshot has them.
func (v *Verifier) Explore(ctx context.Context, title string, bounds bool) (*Session, error) {
	session, err := v.begin(ctx, title, "", plan{purpose: exploring, patience: v.patience(never), bounds: bounds})
	if err != nil && ctx.Err() == nil && session.walk.driver.sieve.met != nil && !IsInputError(err) {
		err = fmt.Errorf("%w: %w", ErrCrashedAtLaunch, err)
	}
	return session, err
}

// ErrCrashedAtLaunch says that the app cannot be explored past a crash that is already reported.
var ErrCrashedAtLaunch = errors.New("the app does not start after its crash")

// Try drives a raw event. If the app cannot take it, it is no part of the string, and Try says why.
func (s *Session) Try(ctx context.Context, event spec.Event) (obstacle string, err error) {
	s.walk.obstacle, s.walk.driver.wasFenced = "", false
	err = s.Do(ctx, event)
	return s.walk.obstacle, err
}

// Tree returns what the app last showed, or nil if it never started.
func (s *Session) Tree() *snapshot.Tree { return s.walk.driver.tree }

// Inside reports whether an address belongs to the app.
func (s *Session) Inside(address string) bool { return s.walk.driver.site.holds(address) }

// Owns reports whether a script or a request at an address is the app's own. It may come from the app's other subdomains.
func (s *Session) Owns(address string) bool { return s.walk.driver.site.owns(address) }

// WasFenced reports whether the last event that was tried would have left the app.
func (s *Session) WasFenced() bool { return s.walk.driver.wasFenced }

// HasEnded reports whether the app has hung or died.
func (s *Session) HasEnded() bool { return s.Failed() && !s.walk.finding.isSurvivable() }

// Fingerprint is the same for the same crash in any run. For a failure that is no crash it is the message.
func (v *Verifier) Fingerprint(failure *Failure) string {
	if failure.finding == nil || len(failure.finding.crashes) == 0 {
		return failure.Checks[0].Message
	}
	crash := *failure.finding.crashes[0]
	crash.Message = v.masker.Text(crash.Message)
	return v.masker.Text(fingerprint(&crash))
}

// isRaw reports whether a string needs no spec.
func isRaw(events []spec.Event) bool { return slices.ContainsFunc(events, spec.Event.IsRaw) }
