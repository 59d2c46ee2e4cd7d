package ui

import (
	"context"
	"errors"
	"slices"

	"github.com/guispec/guispec/verifier"
)

// task is work that needs a device: a snapshot, a draft or a run. There is one at a time, and it outlives the page that began it.
type task struct {
	status
	cancel context.CancelCauseFunc
	report []byte
}

// status is what the page is told of a task.
type status struct {
	Kind    string `json:"kind"`
	Running bool   `json:"running"`
	Stopped bool   `json:"stopped"`
	Error   string `json:"error"`

	Phase verifier.Phase `json:"phase"`
	Steps int            `json:"steps"`

	Run   *run     `json:"run"`
	Draft *drafted `json:"draft"`
}

var errStopped = errors.New("it was stopped")

// begin starts the work, unless other work is under way.
func (s *Server) begin(first status, work func(context.Context, *task) error) (status, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return status{}, errors.New("guispec ui is ending")
	}
	if s.task != nil && s.task.Running {
		return status{}, wrong("a %s is under way; stop it first, or wait for it", s.task.Kind)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	first.Running = true
	begun := &task{status: first, cancel: cancel}
	s.task = begun
	if first.Run != nil {
		s.ran = begun
	}
	s.working.Go(func() {
		defer cancel(nil)
		err := work(ctx, begun)
		s.update(func() {
			begun.Running, begun.Stopped = false, err != nil && ctx.Err() != nil
			if err != nil && !begun.Stopped {
				begun.Error = err.Error()
			}
		})
	})
	return begun.copied(), nil
}

func (s *Server) update(change func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	change()
}

func (s *Server) progressOf(own *task) func(verifier.Progress) {
	return func(progress verifier.Progress) {
		s.update(func() { own.Phase, own.Steps = progress.Phase, progress.Steps })
	}
}

// copied returns the status in a form that can be read without the lock.
func (t *task) copied() status {
	copied := t.status
	if t.Run != nil {
		own := *t.Run
		own.Strings, own.Steps = slices.Clone(own.Strings), slices.Clone(own.Steps)
		copied.Run = &own
	}
	return copied
}

// status tells of the latest task, or with Run of the latest run. Its kind is empty if there has been none.
func (s *Server) status(asked struct{ Run bool }) (status, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	latest := s.task
	if asked.Run {
		latest = s.ran
	}
	if latest == nil {
		return status{}, nil
	}
	return latest.copied(), nil
}

func (s *Server) stop() {
	s.update(func() {
		if s.task != nil {
			s.task.cancel(errStopped)
		}
	})
}
