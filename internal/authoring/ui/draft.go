package ui

import (
	"context"
	"strconv"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/spec"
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
	path, masker := loaded.Files[0].Path, job.Masker(loaded, flags)
	return s.begin(status{Kind: "draft", Path: asked.Path}, func(ctx context.Context, own *task) error {
		made, err := job.DraftAfter(ctx, loaded, path, flags, s.progressOf(own))
		if err != nil {
			return masker.Error(err)
		}
		s.offer(own, masker.Text(made.Text), made.Summary, masker)
		return nil
	})
}

// offer hands the page a text for the editor.
func (s *Server) offer(own *task, text string, summary []string, masker spec.Masker) {
	result := &drafted{Text: text}
	for _, line := range summary {
		result.Summary = append(result.Summary, masker.Text(line))
	}
	s.update(func() { own.Draft = result })
}
