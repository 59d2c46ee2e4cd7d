package web

import (
	"errors"
	"fmt"
	"strings"

	"github.com/guispec/guispec/mapper"
)

// Look is the argument of the agent's observe; agent.js explains the fields.
type Look struct {
	After    int    `json:"after"`
	Timeout  int64  `json:"timeout"`
	Skip     bool   `json:"skip"`
	Wait     int64  `json:"wait"`
	Polls    string `json:"polls"`
	Again    bool   `json:"again"`
	Boxes    bool   `json:"boxes"`
	Scrolled bool   `json:"scrolled"`
	Hurry    bool   `json:"hurry"`
}

// Sight is its answer.
type Sight struct {
	Patch
	Skipped          float64
	Overdue, Polls   string
	Missed, Messaged bool
}

// LeaveMessage stands for the question before leaving a page, whose words the browser does not tell.
const LeaveMessage = "Leave site?"

var (
	// ErrMissed says that the agent stopped a click, because its target had moved.
	ErrMissed = &mapper.Obstacle{Reason: "it moved away from under the pointer"}
	// ErrInterrupted says that the page did not answer because it navigated, closed or opened a dialog.
	ErrInterrupted = errors.New("the page changed meanwhile")
)

// Obstacle returns a *mapper.Obstacle.
func Obstacle(format string, arguments ...any) error {
	return &mapper.Obstacle{Reason: fmt.Sprintf(format, arguments...)}
}

// Outcome turns the error of a gesture into that of Perform. begun says that the app received a part of the gesture.
func Outcome(err error, begun bool) error {
	if errors.Is(err, ErrInterrupted) {
		if begun {
			return nil
		}
		return Obstacle("the page changed under it")
	}
	if blocked, isObstacle := errors.AsType[*mapper.Obstacle](err); isObstacle && blocked != ErrMissed {
		return &mapper.Obstacle{Reason: blocked.Reason, Begun: begun}
	}
	return err
}

// Polls are the requests that loading does not wait for, learnt over all starts of an app.
type Polls struct {
	// Repeating requests restart when they end; overdue ones merely outlasted a load. Each ends in a line break.
	repeating, overdue string
}

// Keys returns the Polls of a Look. A request that was only slow once is not left out on the real clock, which confirms failures.
func (p *Polls) Keys(skip bool) string {
	if skip {
		return "\n" + p.repeating + p.overdue
	}
	return "\n" + p.repeating
}

// Learn takes in the requests that an observation found.
func (p *Polls) Learn(seen *Sight) {
	p.repeating, p.overdue = remember(p.repeating, seen.Polls), remember(p.overdue, seen.Overdue)
}

func remember(known, lines string) string {
	for line := range strings.Lines(lines) {
		if len(known) < 1<<14 && !strings.Contains("\n"+known, "\n"+line) {
			known += line
		}
	}
	return known
}
