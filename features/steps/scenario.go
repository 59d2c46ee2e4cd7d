package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// scenario is one scenario on its way: what it has chosen, and the string that its steps make.
type scenario struct {
	*stage
	// file is the feature's path, and group its name.
	file, group, title string

	spec *spec.Spec
	app  string
	// begun says that a step has needed the app, after which no other can be chosen.
	begun bool
	// events are those of the steps so far. A session that starts anew is driven through them first.
	events  []spec.Event
	session *verifier.Session
	// searched says that strings have branched off from it, and have all conformed.
	searched bool
	// verifier runs its strings, and had listed stringsBefore when the first began.
	verifier      *verifier.Verifier
	stringsBefore int
}

// departure is a step's error when the app does not conform.
type departure struct{ *verifier.Failure }

func (d departure) Error() string { return d.Checks[0].Message }

func (s *scenario) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.file), name)
}

// plan is a step that is understood, with all that can be read and checked with no device.
type plan struct {
	phrases.Meaning
	cases []gen.Case
}

// understand reads a step, and carries it out if it only chooses the spec or the app.
func (s *scenario) understand(step phrases.Step) (planned plan, err error) {
	if s.spec == nil && s.defaultSpec != "" {
		if s.spec, err = s.load(s.defaultSpec); err != nil {
			return planned, err
		}
	}
	planned.Meaning, err = phrases.Understand(s.spec, step)
	switch chooses := planned.Spec != "" || planned.App != ""; {
	case err != nil:
	case chooses && s.begun:
		err = errors.New("the spec and the app must be chosen before the scenario's first event or check")
	case planned.Spec != "":
		s.spec, err = s.load(s.path(planned.Spec))
	case planned.App != "":
		s.app = planned.App
		if target.IsLocal(s.app) {
			s.app = s.path(s.app)
		}
	case planned.Replay != "":
		if planned.cases, err = gen.ReadFile(s.path(planned.Replay)); err == nil {
			err = gen.Check(s.spec, planned.cases)
		}
		fallthrough
	default:
		s.begun = true
	}
	return planned, verifier.Wrong(err)
}

// perform carries out a plan. The text is the step's, for the report.
func (s *scenario) perform(ctx context.Context, planned plan, text string) error {
	if planned.Spec != "" || planned.App != "" {
		return nil
	}
	open, err := s.job(ctx, s.spec, s.app)
	if err != nil {
		return err
	}
	if s.verifier == nil {
		s.verifier, s.stringsBefore = open.Verifier, len(open.Verifier.Strings())
	}
	switch {
	case planned.Search != nil:
		return s.search(ctx, open, *planned.Search)
	case len(planned.cases) > 1:
		return s.replayEach(ctx, open, planned.cases, text)
	case planned.cases != nil:
		return s.do(ctx, open, planned.cases[0].Events(), text)
	case planned.Events == nil && s.session == nil && s.searched:
		return nil
	}
	return s.do(ctx, open, planned.Events, text)
}

// do drives events in the scenario's string. With none, it checks that the spec can go on from there.
func (s *scenario) do(ctx context.Context, open *job.Job, events []spec.Event, text string) (err error) {
	// A mismatch that does not repeat on the real clock ends the session and fails nothing, so the step then runs again.
	for done := false; !done; {
		if s.session == nil {
			if s.session, err = open.Verifier.Begin(ctx, s.title, s.group); err == nil {
				err = s.session.Do(ctx, s.events...)
			}
		}
		s.session.Say(text)
		if err == nil && events != nil {
			err = s.session.Do(ctx, events...)
		} else if err == nil {
			err = s.session.Probe(ctx)
		}
		if done = err == nil && !s.session.Failed(); !done {
			if err := s.end(ctx, err); err != nil {
				return err
			}
		}
	}
	s.events = append(s.events, events...)
	return nil
}

// end closes the scenario's string, and returns its failure as a departure.
func (s *scenario) end(ctx context.Context, cause error) error {
	if s.session == nil {
		return cause
	}
	failure, err := s.session.End(ctx, cause, false)
	s.session = nil
	if failure != nil && err == nil {
		return departure{failure}
	}
	return err
}

// search runs generated strings, each from where the scenario stands. The scenario then goes on from that same place.
func (s *scenario) search(ctx context.Context, open *job.Job, asked phrases.Search) error {
	if err := s.end(ctx, nil); err != nil {
		return err
	}
	options := open.Settings.Search
	options.Length, options.Seed = cmp.Or(asked.Length, options.Length), cmp.Or(asked.Seed, options.Seed)
	name := cmp.Or(asked.Strategy, open.Settings.Strategy)
	strategy, err := gen.New(name, s.spec, options)
	if err != nil {
		return verifier.Wrong(err)
	}
	limits := open.Settings.Limits(strategy)
	limits.Cases = cmp.Or(asked.Cases, limits.Cases)
	origin := verifier.Origin{Title: s.title + ": ", Group: s.group, Events: slices.DeleteFunc(slices.Clone(s.events), func(event spec.Event) bool {
		return event.Kind == spec.ClaimEvent
	})}
	s.searched = true
	failure, err := open.Verifier.SearchFrom(ctx, origin, strategy, options.Seed, limits)
	if failure != nil && err == nil {
		return departure{failure}
	}
	return err
}

// replayEach runs each of a file's strings from where the scenario stands, as search does.
func (s *scenario) replayEach(ctx context.Context, open *job.Job, cases []gen.Case, text string) error {
	err := s.end(ctx, nil)
	for index := 0; err == nil && index < len(cases); index++ {
		branch := *s
		branch.title, branch.events = fmt.Sprintf("%s: %s", s.title, cmp.Or(cases[index].Title, fmt.Sprint("string ", index+1))), slices.Clip(s.events)
		if err = branch.do(ctx, open, cases[index].Events(), text); err == nil {
			err = branch.end(ctx, nil)
		}
	}
	s.searched = true
	return err
}
