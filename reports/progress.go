package reports

import (
	"fmt"
	"io"
	"time"

	"github.com/guispec/guispec/verifier"
)

// Progress shows where a run stands: on one line that it redraws, or, where
// that would litter a log, on a new line every ten seconds.
type Progress struct {
	output  io.Writer
	redraws bool
	last    time.Time
	drawn   bool
}

// NewProgress returns a display that redraws its line if output is a terminal.
func NewProgress(output io.Writer, isTerminal bool) *Progress {
	return &Progress{output: output, redraws: isTerminal, last: time.Now()}
}

// Show may be called for every step.
func (p *Progress) Show(progress verifier.Progress) {
	interval := 10 * time.Second
	if p.redraws {
		interval = 80 * time.Millisecond
	}
	if time.Since(p.last) < interval {
		return
	}
	p.last = time.Now()
	line := fmt.Sprintf("  string %s, %s", grouped(progress.Strings), Count(progress.Steps, "event"))
	if progress.Failures > 0 {
		line += ", " + Count(progress.Failures, "failure")
	}
	if progress.Phase == verifier.Drafting {
		line = "  drafting, " + Count(progress.Steps, "event")
	} else if progress.Phase != verifier.Searching {
		line += fmt.Sprintf("; %s a failure of %s", progress.Phase, Count(progress.Length, "event"))
	}
	p.drawn = p.redraws
	if p.redraws {
		fmt.Fprint(p.output, "\r\x1b[K"+line)
	} else {
		fmt.Fprintln(p.output, line)
	}
}

// Clear removes the line, ahead of other output.
func (p *Progress) Clear() {
	if p.drawn {
		fmt.Fprint(p.output, "\r\x1b[K")
	}
	p.drawn = false
}
