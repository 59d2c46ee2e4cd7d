package browser

import (
	"errors"
	"fmt"

	"github.com/guispec/guispec/mapper"
)

var (
	// ErrInterrupted says that the page did not answer because it navigated, closed or opened a dialog.
	ErrInterrupted = errors.New("the page changed meanwhile")
	// ErrParsing is an ErrInterrupted for a document that cannot be read yet.
	ErrParsing = fmt.Errorf("%w: it is still loading", ErrInterrupted)
	// ErrChanged is the obstacle for an input that was interrupted before it began.
	ErrChanged = mapper.Obstaclef("the page changed under it")

	// ErrCrashed says that the page's process has ended.
	ErrCrashed = &mapper.Crash{Kind: mapper.Death, Message: "the tab crashed"}
	// ErrSilent says that the page answers nothing.
	ErrSilent = hang("the page stopped answering")
	// ErrUnanswered says that it leaves a command unanswered, though it answers others.
	ErrUnanswered = hang("the page stopped answering")

	// errMissed says that the agent stopped a click, because its target had moved.
	errMissed = &mapper.Obstacle{Reason: "it moved away from under the pointer"}
)

func hang(message string) error { return &mapper.Crash{Kind: mapper.Hang, Message: message} }

// NotLoaded returns the hang of a page that did not come within LoadPatience.
func (s *State) NotLoaded() error {
	return hang("the page did not load within " + s.LoadPatience().String())
}

// IsCrash reports whether the error is the app's crash or hang.
func IsCrash(err error) bool {
	_, crashed := errors.AsType[*mapper.Crash](err)
	return crashed
}
