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

// draft does what guispec init does, and writes no file. It takes nothing from the spec but its app, its secrets and its avoid lines.
func (s *Server) draft(asked drafting) (status, error) {
	path, err := s.allowSpec(asked.Path)
	if err != nil {
		return status{}, err
	}
	flags, err := s.flags(asked.App, "--time="+strconv.Itoa(asked.Seconds)+"s")
	if err != nil {
		return status{}, err
	}
	var masker spec.Masker
	loaded, _ := s.parse(asked.editing) // A draft may be wanted because the spec has errors.
	if loaded != nil {
		masker = loaded.Masker()
		if asked.App == "" && appOf(loaded) != "" {
			if err := flags.Parse([]string{"--app=" + appOf(loaded)}); err != nil {
				return status{}, err
			}
		}
	}
	if flags.App == "" && flags.Device.Attach == "" {
		return status{}, wrong("there is no app to draft a spec of: name one in step 1")
	}
	return s.begin(status{Kind: "draft"}, func(ctx context.Context, own *task) error {
		made, err := job.DraftAvoiding(ctx, loaded, path, flags, s.progressOf(own))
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
