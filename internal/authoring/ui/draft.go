package ui

import (
	"context"
	"strconv"

	"github.com/guispec/guispec/internal/command/job"
)

type drafting struct {
	editing
	Seconds int
}

type drafted struct {
	Text    string   `json:"text"`
	Summary []string `json:"summary"`
}

// draft does what guispec init does, behind the spec's setup, and writes no file.
func (s *Server) draft(asked drafting) (status, error) {
	loaded, flags, err := s.starting(asked.editing, "--time="+strconv.Itoa(asked.Seconds)+"s")
	if err != nil {
		return status{}, err
	}
	if app := appOf(loaded); app != "" {
		if err := flags.Parse([]string{"--app=" + app}); err != nil {
			return status{}, err
		}
	}
	path, masker := loaded.Files[0].Path, job.Masker(loaded, flags)
	return s.begin(status{Kind: "draft", Path: asked.Path}, func(ctx context.Context, own *task) error {
		made, err := job.DraftAfter(ctx, loaded, path, flags, s.progressOf(own))
		if err != nil {
			return masker.Error(err)
		}
		result := &drafted{Text: masker.Text(made.Text)}
		for _, line := range made.Summary {
			result.Summary = append(result.Summary, masker.Text(line))
		}
		s.update(func() { own.Draft = result })
		return nil
	})
}
