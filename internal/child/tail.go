package child

import (
	"strings"
	"sync"
)

// Tail keeps the end of a program's output. It is safe for concurrent use.
type Tail struct {
	mutex sync.Mutex
	bytes []byte
}

func (t *Tail) Write(more []byte) (int, error) {
	const most = 4 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.bytes = append(t.bytes, more...)
	t.bytes = t.bytes[max(len(t.bytes)-most, 0):]
	return len(more), nil
}

// Lines returns at most so many of the last lines.
func (t *Tail) Lines(most int) []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(t.bytes), "")), "\n")
	return lines[max(len(lines)-most, 0):]
}

// LastLines returns the last three lines, as one.
func (t *Tail) LastLines() string { return strings.Join(t.Lines(3), " | ") }
