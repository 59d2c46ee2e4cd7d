package ui

import (
	"context"
	"fmt"
	"strings"

	"github.com/guispec/guispec/internal/command/job"
)

// record does what guispec record does, on the text of the editor. It saves the recording beside the spec, and not the spec.
func (s *Server) record(edited editing) (status, error) {
	loaded, flags, err := s.starting(edited)
	if err != nil {
		return status{}, err
	}
	path, masker := loaded.Files[0].Path, job.Masker(loaded, flags)
	return s.begin(status{Kind: "recording", Path: edited.Path}, func(ctx context.Context, own *task) error {
		taken, err := job.Record(ctx, job.Taking{Path: path, Text: edited.Text, Flags: flags, Progress: s.progressOf(own), Opened: func() <-chan struct{} {
			done := make(chan struct{})
			s.update(func() { own.done, own.Listening = done, true })
			return done
		}})
		s.update(func() { own.Listening = false })
		// Stop drops the recording.
		if taken == nil || err != nil && ctx.Err() != nil {
			return masker.Error(err)
		}
		files, unsaved := taken.SaveBeside(path)
		kept := "The recording is saved as " + strings.Join(files, " and ") + "."
		if unsaved != nil {
			kept = "The recording could not be saved: " + unsaved.Error()
		}
		if err != nil {
			return masker.Error(fmt.Errorf("%w\n%s", err, kept))
		}
		s.offer(own, taken.Text, append(taken.Summary, kept), masker)
		return nil
	})
}

// finishRecording says that the person is done with the app.
func (s *Server) finishRecording(asked which) (struct{}, error) {
	s.update(func() {
		if own := s.find(asked); own != nil && own.Listening {
			own.Listening = false
			close(own.done)
		}
	})
	return struct{}{}, nil
}
