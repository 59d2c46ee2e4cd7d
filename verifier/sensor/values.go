package sensor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/verifier/trace"
)

// ValuesFile reads a probe's values from a CSV file, whose rows start with a time. A growing one is still being written.
func ValuesFile(ctx context.Context, probe, path string, growing bool) (*Sensor, error) {
	return openFile(ctx, path, growing, time.Second, trace.Supply{Samplers: []string{probe}}, func(input io.Reader, s *Sensor) error {
		return (&rows{probe: probe, name: path}).read(textfile.NewReader(input), s)
	})
}

// Command reads a probe's values from what a program prints, one to a line, and runs it again whenever it ends.
// It returns once the first has come, which may take up to startup.
func Command(ctx context.Context, probe string, words []string, folder string, startup time.Duration) (*Sensor, error) {
	const pause = 100 * time.Millisecond
	s := start(trace.Supply{Samplers: []string{probe}}, func(ctx context.Context, s *Sensor) error {
		for ctx.Err() == nil {
			if err := runOnce(ctx, probe, words, folder, s); err != nil {
				return fmt.Errorf("the probe %s: %w", probe, err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
		return nil
	})
	s.arrived = func(context.Context, time.Time) (bool, error) { return true, nil }
	limited, cancel := context.WithTimeoutCause(ctx, startup, fmt.Errorf("the probe %s printed no value in %s; does %s flush its output?", probe, startup, words[0]))
	defer cancel()
	return s.ready(limited, func() bool { return s.count > 0 })
}

func runOnce(ctx context.Context, probe string, words []string, folder string, s *Sensor) error {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	var said child.Tail
	command.Dir, command.Stderr, command.WaitDelay = folder, &said, time.Second
	printed, _ := command.StdoutPipe() // It fails only after Start.
	group, err := child.Start(command)
	if err != nil {
		return err
	}
	defer group.Release()
	defer context.AfterFunc(ctx, func() { _ = printed.Close() })()
	if err := (&rows{probe: probe, name: "the output of " + words[0], live: true}).read(printed, s); err != nil {
		group.Kill()
		_ = command.Wait() // Its output is what is wrong.
		return err
	}
	if err := command.Wait(); err != nil {
		return fmt.Errorf("%s: %w: %s", words[0], err, said.LastLines())
	}
	return nil
}

// rows reads lines of a time and values, set apart by commas, semicolons or tabs. A heading may name the columns of the time and of the probe.
type rows struct {
	probe, name string
	// live allows a value alone, whose time is then that of its arrival.
	live bool
	// width is that of the first row, and 0 before it.
	width, column, timeColumn int
}

func (r *rows) read(input io.Reader, s *Sensor) error {
	lines := bufio.NewScanner(input)
	// Old Mac files and progress meters end their lines with a carriage return alone.
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := bytes.IndexAny(data, "\r\n")
		if end < 0 || data[end] == '\n' || bytes.HasPrefix(data[end:], []byte("\r\n")) || end == len(data)-1 {
			return bufio.ScanLines(data, atEnd)
		}
		return end + 1, data[:end], nil
	})
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if strings.Trim(line, `,;"`+"\t ") == "" || line[0] == '#' {
			continue
		}
		if err := textfile.Check(r.name, number, lines.Bytes()); err != nil {
			return err
		}
		if err := r.take(cellsOf(line), s); err != nil {
			return fmt.Errorf("%s:%d: %w", r.name, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return nil
}

// cellsOf splits a row. Where semicolons or tabs do that, a comma is a decimal one.
func cellsOf(line string) []string {
	separator := ','
	if index := strings.IndexAny(line, ";\t"); index >= 0 {
		separator, line = rune(line[index]), strings.ReplaceAll(line, ",", ".")
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = separator, true
	cells, _ := reader.Read() // With lazy quotes, any line that is not empty is a row.
	for index, cell := range cells {
		cells[index] = strings.Trim(cell, "\" \t\u00a0")
	}
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (r *rows) take(cells []string, s *Sensor) error {
	if r.width == 0 {
		r.width, r.column = len(cells), 1
		if len(cells) > 1 && !startsWithDigit.MatchString(cells[0]) {
			return r.takeHeading(cells)
		}
	}
	sample, err := r.sample(cells)
	if err == nil {
		s.add(sample.At, trace.Traffic{Samples: []trace.Sample{sample}})
	}
	return err
}

var (
	startsWithDigit = regexp.MustCompile(`^\d`)
	timeHeading     = regexp.MustCompile(`(?i)time|date`)
)

func (r *rows) takeHeading(cells []string) error {
	r.column = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, r.probe) })
	r.timeColumn = max(slices.IndexFunc(cells, func(cell string) bool { return timeHeading.MatchString(cell) && !strings.EqualFold(cell, r.probe) }), 0)
	if r.column < 0 && len(cells) > 2 {
		return fmt.Errorf("no column is called %s; name the probe after one of %s", r.probe, strings.Join(cells, ", "))
	} else if r.column < 0 {
		r.column = 1 - r.timeColumn
	}
	return nil
}

func (r *rows) sample(cells []string) (sample trace.Sample, err error) {
	sample = trace.Sample{At: time.Now().Round(0), Probe: r.probe}
	text := cells[0]
	switch {
	case len(cells) == 1 && r.live:
	case len(cells) <= max(r.column, r.timeColumn):
		return sample, errors.New("a row needs a time and a value, such as 2026-01-31T12:00:00.250Z,1.5")
	case len(cells) > r.width:
		return sample, fmt.Errorf("this row has %d cells, and the first has %d", len(cells), r.width)
	default:
		if sample.At, err = parseTime(cells[r.timeColumn]); err != nil {
			return sample, err
		}
		text = cells[r.column]
	}
	if sample.Value, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(sample.Value) || math.IsInf(sample.Value, 0) {
		return sample, fmt.Errorf("%.60q is not a number", text)
	}
	return sample, nil
}

// parseTime reads a date and time, or a Unix time, whose size tells seconds from their thousandths, millionths and billionths.
func parseTime(text string) (time.Time, error) {
	const earliest, latest = 1e9, 4e9
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		for range 4 {
			if seconds >= earliest && seconds < latest {
				return time.UnixMicro(int64(math.Round(seconds * 1e6))), nil
			}
			seconds /= 1000
		}
	}
	for _, layout := range []string{"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.60q is not a time of day; write a Unix time, or one such as 2026-01-31T12:00:00.250Z", text)
}
