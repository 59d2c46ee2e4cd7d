package backend

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/guispec/guispec/mapper"
)

// log keeps the last lines that a worker's servers wrote. It is safe for concurrent use.
type log struct {
	mutex sync.Mutex
	lines []string
	// dropped counts the lines before those.
	dropped int
}

const (
	keptLines = 500
	// longestLine leaves a secret that it cuts far beyond what any report shows of a line.
	longestLine = 16 << 10
)

var colourPattern = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

var (
	headerPattern = regexp.MustCompile(`(?i)((?:cookie|authorization)["']?\s*(?::|=>?)\s*["']?)[^"']+`)
	pairPattern   = regexp.MustCompile(`([\w.-]+)(["']?\s*(?::|=>?)\s*["']?)([\w.+/%=-]{12,})`)
)

// withoutCredentials hides the sessions and tokens that a server writes down, which no secret() knows.
func withoutCredentials(line string) string {
	return pairPattern.ReplaceAllStringFunc(headerPattern.ReplaceAllString(line, "$1«hidden»"), func(pair string) string {
		parts := pairPattern.FindStringSubmatch(pair)
		if name := parts[1]; mapper.IsCredential(name) || strings.HasSuffix(strings.ToLower(name), "sid") {
			return name + parts[2] + "«hidden»"
		}
		return pair
	})
}

func (l *log) add(prefix string, line []byte) {
	text := strings.TrimRight(colourPattern.ReplaceAllString(strings.ToValidUTF8(string(line), "\uFFFD"), ""), " \t\r")
	if text == "" {
		return
	}
	text = withoutCredentials(text)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.lines = append(l.lines, prefix+text)
	if len(l.lines) > 2*keptLines {
		l.lines, l.dropped = slices.Clone(l.lines[keptLines:]), l.dropped+keptLines
	}
}

// since returns what it still has of the lines after so many, and how many there have been.
func (l *log) since(count int) ([]string, int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.lines[min(max(count-l.dropped, 0), len(l.lines)):]), l.dropped + len(l.lines)
}

// logWriter cuts one server's output into lines.
type logWriter struct {
	log    *log
	prefix string
	begun  []byte
}

func (w *logWriter) Write(more []byte) (int, error) {
	for piece := range bytes.Lines(more) {
		text, ends := bytes.CutSuffix(piece, []byte("\n"))
		w.begun = append(w.begun, text[:min(len(text), longestLine-len(w.begun))]...)
		if ends {
			w.flush()
		}
	}
	return len(more), nil
}

func (w *logWriter) flush() {
	w.log.add(w.prefix, w.begun)
	w.begun = w.begun[:0]
}
