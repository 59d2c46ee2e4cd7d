package ui

import (
	"context"
	"errors"
	"slices"

	"github.com/guispec/guispec/verifier"
)

// task is work that needs a device: a snapshot, a draft, a recording or a run. There is one at a time, and it outlives the page that began it.
type task struct {
	status
	cancel context.CancelCauseFunc
	report []byte
	// done is closed to end the part of a recording in which the person uses the app.
	done chan struct{}
}

// status is what the page is told of a task.
type status struct {
	ID int `json:"id"`
	// Path is the spec that the task is about.
	Path    string `json:"path"`
	Kind    string `json:"kind"`
	Running bool   `json:"running"`
	Stopped bool   `json:"stopped"`
	Error   string `json:"error"`

	Phase verifier.Phase `json:"phase"`
	Steps int            `json:"steps"`
	// Listening says that a recording has its window open for the person.
	Listening bool `json:"listening"`

	Run   *run     `json:"run"`
	Draft *drafted `json:"draft"`
}

// mostTasks is how many are kept for the pages that began them, each with its report.
const mostTasks = 20

var errStopped = errors.New("it was stopped")

// begin starts the work, unless other work is under way.
func (s *Server) begin(first status, work func(context.Context, *task) error) (status, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.closed {
		return status{}, errors.New("guispec ui is ending")
	}
	first.ID, first.Running = 1, true
	if latest := s.find(which{}); latest != nil {
		if latest.Running {
			return status{}, wrong("a %s is under way; stop it first, or wait for it", latest.Kind)
		}
		first.ID = latest.ID + 1
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	begun := &task{status: first, cancel: cancel}
	s.tasks = append(slices.Delete(s.tasks, 0, max(len(s.tasks)+1-mostTasks, 0)), begun)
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

// which names a task by its ID, or the latest run of the spec at RunOf, or else the latest task of all.
type which struct {
	ID    int
	RunOf string
}

// find returns nil if there is no such task. The caller holds the lock.
func (s *Server) find(asked which) *task {
	for _, own := range slices.Backward(s.tasks) {
		if (asked.ID == 0 || own.ID == asked.ID) && (asked.RunOf == "" || own.Run != nil && own.Path == asked.RunOf) {
			return own
		}
	}
	return nil
}

// status tells of a task. Its kind is empty if there is none.
func (s *Server) status(asked which) (found status, _ error) {
	s.update(func() {
		if own := s.find(asked); own != nil {
			found = own.copied()
		}
	})
	return found, nil
}

func (s *Server) stop(asked which) {
	s.update(func() {
		if own := s.find(asked); own != nil {
			own.cancel(errStopped)
		}
	})
}
