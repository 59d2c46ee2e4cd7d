// Package logcat reads Android's log, live or from a saved file, and finds the crashes in it.
//
// It takes the formats threadtime, time, brief and long, also with the modifiers year,
// zone, epoch, monotonic, usec and uid. The lines of several processes may be interleaved.
package logcat

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/guispec/guispec/internal/textfile"
)

// Reader takes a log in pieces. Its zero value is ready to use.
type Reader struct {
	header  *Line
	reports []*report
	// open holds the report that each writer may still add to.
	open map[writer]*report
	// signalled holds the native crashes of which only the dying process has told yet.
	signalled map[int]*report
}

// writer is the source of a report's lines.
type writer struct {
	pid, tid int
	tag      string
}

// Feed takes one or more whole lines, and returns those that are in a known format.
func (r *Reader) Feed(text string) []Line {
	var lines []Line
	for raw := range strings.Lines(text) {
		if line, known := r.parse(strings.TrimRight(raw, "\r\n")); known {
			r.take(line)
			lines = append(lines, line)
		}
	}
	return lines
}

// Crashes returns the crashes of all processes so far, in the order in which they began.
// Later lines may add to a crash, but it keeps its place.
func (r *Reader) Crashes() []Crash {
	var crashes []Crash
	for _, report := range r.reports {
		crashes = append(crashes, report.crash())
	}
	return crashes
}

// ErrFormat says that a file has text, and not one line of it is logcat's.
var ErrFormat = errors.New("no line is in a format of logcat; save it with `adb logcat -v threadtime`")

// Read returns the crashes in a saved log, which is UTF-8, or UTF-16 with a byte order mark.
// It calls each, unless that is nil, with every line.
func Read(input io.Reader, each func(Line)) ([]Crash, error) {
	var reader Reader
	var known, unknown bool
	buffered := bufio.NewReader(textfile.NewReader(input))
	for {
		text, err := buffered.ReadString('\n')
		for _, line := range reader.Feed(text) {
			known = true
			if each != nil {
				each(line)
			}
		}
		unknown = unknown || strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "--------- ")
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return nil, err
		case unknown && !known:
			return nil, ErrFormat
		default:
			return reader.Crashes(), nil
		}
	}
}
