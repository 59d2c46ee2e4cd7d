// Package jobtest runs specs in tests as the command line does.
package jobtest

import (
	"context"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

// Load prepares a spec under flags. The reports go to a temporary folder unless the flags name another.
func Load(t *testing.T, path string, arguments ...string) *job.Job {
	t.Helper()
	flags := settings.New()
	if err := flags.Parse(append([]string{"--out", t.TempDir()}, arguments...)); err != nil {
		t.Fatal(err)
	}
	loaded, err := job.Load(path, flags)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// Do does the work that one of the job's Prepare methods returned. The test ends if the run does not finish.
func Do(t *testing.T, loaded *job.Job, work func(context.Context) error, err error) *verifier.Result {
	t.Helper()
	var outcome job.Outcome
	if err == nil {
		outcome, err = loaded.Do(t.Context(), work)
	}
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Result
}

// Run is `guispec run`.
func Run(t *testing.T, path string, arguments ...string) *verifier.Result {
	t.Helper()
	loaded := Load(t, path, arguments...)
	work, err := loaded.PrepareRun()
	return Do(t, loaded, work, err)
}
