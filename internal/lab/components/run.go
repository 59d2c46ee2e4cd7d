package components

import (
	"context"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
)

// Run does `guispec run` with a page's spec. The flags may name another --app.
func (s *Site) Run(ctx context.Context, page string, flags ...string) (job.Outcome, error) {
	return s.do(ctx, page, flags, func(given *settings.Settings) (*job.Job, error) { return job.Load(s.Spec(page), given) }, (*job.Job).PrepareRun)
}

// Explore does `guispec explore` on a page.
func (s *Site) Explore(ctx context.Context, page string, flags ...string) (job.Outcome, error) {
	load := func(given *settings.Settings) (*job.Job, error) { return job.Bare("", given) }
	return s.do(ctx, page, flags, load, func(loaded *job.Job) (work, error) { return loaded.PrepareExplore(job.Exploring{Name: page}) })
}

type work = func(context.Context) error

func (s *Site) do(ctx context.Context, page string, flags []string, load func(*settings.Settings) (*job.Job, error), prepare func(*job.Job) (work, error)) (job.Outcome, error) {
	given := settings.New()
	if err := given.Parse(append([]string{"--app", s.Address(page)}, flags...)); err != nil {
		return job.Outcome{}, err
	}
	loaded, err := load(given)
	if err != nil {
		return job.Outcome{}, err
	}
	prepared, err := prepare(loaded)
	if err != nil {
		return job.Outcome{}, err
	}
	return loaded.Do(ctx, prepared)
}
