package verifier

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Explore is Begin for a string of raw events, in which only a new crash of the app's own is a failure. With bounds, each snapshot has them.
func (v *Verifier) Explore(ctx context.Context, title string, bounds bool) (*Session, error) {
	session, err := v.begin(ctx, title, "", manner{raw: true, lenient: true, hasty: true, bounds: bounds})
	if err != nil && ctx.Err() == nil && session.walk.met != nil && !IsInputError(err) {
		err = fmt.Errorf("%w: %w", ErrCrashedAtLaunch, err)
	}
	return session, err
}

// ErrCrashedAtLaunch says that the app cannot be explored past a crash that is already reported.
var ErrCrashedAtLaunch = errors.New("the app does not start after its crash")

// Try drives a raw event. If the app cannot take it, it is no part of the string, and Try says why.
func (s *Session) Try(ctx context.Context, event spec.Event) (obstacle string, err error) {
	s.walk.obstacle, s.walk.wasFenced = "", false
	err = s.Do(ctx, event)
	return s.walk.obstacle, err
}

// Tree returns what the app last showed, or nil if it never started.
func (s *Session) Tree() *snapshot.Tree { return s.walk.tree }

// Inside reports whether an address belongs to the app.
func (s *Session) Inside(address string) bool { return s.walk.inside(address) }

// Owns reports whether a script or a request at an address is the app's own. It may come from the app's other subdomains.
func (s *Session) Owns(address string) bool { return s.walk.owns(address) }

// WasFenced reports whether the last event that was tried would have left the app.
func (s *Session) WasFenced() bool { return s.walk.wasFenced }

// HasEnded reports whether the app has hung or died.
func (s *Session) HasEnded() bool { return s.Failed() && !s.walk.finding.isSurvivable() }

// Fingerprint is the same for the same crash in any run. It is empty for a failure that is no crash.
func (v *Verifier) Fingerprint(failure *Failure) string {
	if failure.finding == nil || len(failure.finding.crashes) == 0 {
		return ""
	}
	crash := *failure.finding.crashes[0]
	crash.Message = v.masker.Text(crash.Message)
	return v.masker.Text(fingerprint(&crash))
}

// isRaw reports whether a string needs no spec.
func isRaw(events []spec.Event) bool { return slices.ContainsFunc(events, spec.Event.IsRaw) }

// blocked is a raw event that the app could not take, in a walk that goes on without it.
type blocked struct{ reason string }

func (b *blocked) Error() string { return b.reason }

// driveRaw gives a raw event's input. One that the app took in part counts as given.
func (w *walk) driveRaw(ctx context.Context, record *stepRecord) (err error) {
	if _, _, err = w.prepare(record); err != nil {
		return err
	}
	if input := record.inputs[0]; !w.takes(input.Verb) {
		return &forbidden{len(w.events), w.device.Name() + " cannot " + input.Verb}
	}
	limit, give := w.timeout, w.perform(ctx, record.inputs[0])
	if w.lenient && w.hasty {
		limit = 0
	}
	record.started = now()
	ok, err := w.persist(ctx, record.event.Action, limit, func() ([]spec.Check, bool, error) {
		if w.lenient && w.touchesAvoided(record.inputs[0]) {
			return []spec.Check{unusable(record.inputs[0], "the spec avoids it", nil)}, true, nil
		}
		failed, begun, err := give()
		if begun && failed != nil {
			return nil, true, w.lookAgain(ctx)
		}
		return failed, begun, err
	})
	if found := w.finding; found != nil && len(found.crashes) == 0 && w.lenient {
		w.finding = nil
		return &blocked{found.checks[0].Message()}
	}
	if ok || w.finding != nil && len(w.finding.crashes) > 0 {
		record.done++
	}
	w.refresh()
	return err
}

// touchesAvoided guards a string that was shrunk, in which a selector or a point may find another widget than it first did.
func (w *walk) touchesAvoided(input spec.Input) bool {
	avoided := gen.Shunned(w.spec.Avoided(w.tree))
	if len(avoided) == 0 {
		return false
	}
	if focused, found := w.tree.Focus(); found && input.Verb == "press" && input.Text != "Tab" && input.Text != "Escape" {
		return avoided.Cover(focused) || input.Text == "Enter" && avoided.TakeEnter(focused)
	}
	return slices.ContainsFunc(input.Points, func(point image.Point) bool { return avoided.At(w.tree, point) }) ||
		input.Verb != "scroll" && slices.ContainsFunc(input.Targets, func(target spec.Target) bool {
			widget, err := target.Find(w.tree)
			return err == nil && (avoided.Near(widget) || strings.Contains(input.Text, "\n") && avoided.TakeEnter(widget))
		})
}

func (w *walk) takes(verb string) bool {
	_, hasSurface := w.device.(mapper.Surface)
	return slices.Contains(w.device.Verbs(), verb) || hasSurface && (verb == "tap" || verb == "stroke")
}
