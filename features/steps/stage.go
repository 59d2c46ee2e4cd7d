// Package steps runs Gherkin features through godog, with every step checked against the whole model.
package steps

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// stage holds the device that scenarios run on, one after another, and gathers their results.
type stage struct {
	flags *settings.Settings
	// defaultSpec serves the scenarios that choose none.
	defaultSpec string
	// folder is nil where no files are written.
	folder *output.Folder

	specs map[string]*spec.Spec
	// open is the job for the spec and the app that the last scenario used.
	open    *job.Job
	openApp string
	result  *verifier.Result
	// outcomes are those of the scenarios that have ended.
	outcomes []*outcome
}

func (s *stage) load(path string) (*spec.Spec, error) {
	whole, err := filepath.Abs(path)
	if err != nil || s.specs[whole] != nil {
		return s.specs[whole], err
	}
	loaded, err := spec.Load(path)
	if s.specs == nil {
		s.specs = map[string]*spec.Spec{}
	}
	s.specs[whole] = loaded
	return loaded, err
}

// job returns an open job for a spec and an app, which is empty for the spec's own. --app wins over both.
func (s *stage) job(ctx context.Context, loaded *spec.Spec, app string) (*job.Job, error) {
	if app = cmp.Or(s.flags.App, app); s.open != nil && s.open.Spec == loaded && s.openApp == app {
		return s.open, nil
	}
	if err := s.close(ctx, nil); err != nil {
		return nil, err
	}
	opened, err := job.New(loaded, s.flags)
	if err == nil && app != opened.Settings.App {
		err = opened.Settings.Parse([]string{"--app", app})
	}
	if err != nil {
		return nil, err
	}
	// A step fails as a whole, so its strings stop at the first failure.
	opened.Settings.Verify.KeepGoing = false
	s.open, s.openApp = opened, app
	return opened, opened.Open(ctx, s.folder)
}

// close ends the open job, and adds its result to the others. The cause is what ended the run, if anything did.
func (s *stage) close(ctx context.Context, cause error) error {
	if s.open == nil {
		return cause
	}
	seed := s.open.Settings.Search.Seed
	result, err := s.open.Close(ctx, cause)
	s.open = nil
	if result.Seed == 0 {
		result.Seed = seed
	}
	if s.result == nil {
		s.result = result
	} else {
		s.result.Merge(result)
	}
	return err
}

// publish writes the reports of a closed stage, with its strings by scenario. The error is what ended the run, if anything did.
func (s *stage) publish(err error) (job.Outcome, error) {
	s.result.Strings = []*verifier.String{}
	for _, ended := range s.outcomes {
		s.result.Strings = append(s.result.Strings, ended.records()...)
	}
	return job.Publish(s.folder, s.result, err)
}

func (s *stage) mask(text string) string {
	for _, loaded := range s.specs {
		if loaded != nil {
			text = loaded.Masker().Text(text)
		}
	}
	return text
}
