package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/spec"
)

// Format is the version of a trace file.
const Format = 1

// line is a step in a file. The launch's names the string and its supply, and each holds only the values that changed.
type line struct {
	String string  `json:"string"`
	Supply *Supply `json:"supply,omitempty"`
	Step
	// Dropped names the values that the step before had and this one lacks.
	Dropped []string `json:"dropped,omitempty"`
}

// WriteHeader starts a file.
func WriteHeader(output io.Writer) error {
	_, err := fmt.Fprintf(output, "{\"format\":%d}\n", Format)
	return err
}

// Write adds a string to a file, a step to a line.
func Write(output io.Writer, traced String) error {
	encoder := json.NewEncoder(output)
	encoder.SetEscapeHTML(false)
	var before map[string]any
	for _, step := range traced.Steps {
		written := line{String: traced.Title, Step: step}
		if step.Number == 0 {
			written.Supply = &traced.Supply
		}
		written.Values = maps.Clone(step.Values)
		for name, old := range before {
			if value, kept := step.Values[name]; !kept {
				written.Dropped = append(written.Dropped, name)
			} else if spec.Equal(old, value) {
				delete(written.Values, name)
			}
		}
		before = step.Values
		slices.Sort(written.Dropped)
		if err := encoder.Encode(written); err != nil {
			return err
		}
	}
	return nil
}

// Read gives the strings of a file one at a time. An error starts with the name and a line number, and is the last item.
func Read(name string, input io.Reader) iter.Seq2[String, error] {
	return func(yield func(String, error) bool) {
		reader, number, current := bufio.NewReader(textfile.NewReader(input)), 0, String{}
		for headed := false; ; {
			text, err := reader.ReadBytes('\n')
			number++
			atEnd := errors.Is(err, io.EOF)
			var read line
			switch text = bytes.TrimSpace(text); {
			case err != nil && !atEnd:
			case !headed && (len(text) > 0 || atEnd):
				headed, err = true, checkHeader(text)
			case len(text) > 0:
				if read, err = decode(text, current); err == nil && read.Number == 0 {
					if current.Steps != nil && !yield(current, nil) {
						return
					}
					current = String{Title: read.String, Supply: *read.Supply}
				}
				current.Steps = append(current.Steps, read.Step)
			default:
				err = nil
			}
			if err != nil {
				yield(String{}, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if atEnd {
				if current.Steps != nil {
					yield(current, nil)
				}
				return
			}
		}
	}
}

func checkHeader(text []byte) error {
	var header struct{ Format int }
	switch err := json.Unmarshal(text, &header); {
	case err != nil || header.Format < 1:
		return errors.New(`this is not a trace, which starts with {"format":1}; a run writes one as trace.jsonl`)
	case header.Format > Format:
		return fmt.Errorf("the trace has format %d, and this guispec reads up to format %d: upgrade guispec", header.Format, Format)
	}
	return nil
}

// decode reads the step that follows those of the current string, or starts another.
func decode(text []byte, current String) (read line, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	switch err := decoder.Decode(&read); {
	case err != nil:
		return read, fmt.Errorf("this is not a step: %w", err)
	case read.Start.IsZero() || read.End.Before(read.Start):
		return read, errors.New("a step needs a start, and an end that is not before it")
	case read.Number == 0 && read.Supply == nil:
		return read, errors.New("a launch must say what the run could supply")
	case read.Number != 0 && (read.Number != len(current.Steps) || read.String != current.Title):
		return read, fmt.Errorf("step %d of %q does not follow the line before it", read.Number, read.String)
	}
	values := map[string]any{}
	if read.Number > 0 {
		maps.Copy(values, current.Steps[read.Number-1].Values)
	}
	for _, name := range read.Dropped {
		delete(values, name)
	}
	for name, value := range read.Values {
		values[name] = withIntegers(value)
	}
	read.Values = values
	return read, nil
}

// withIntegers gives each number the type that it had in the model.
func withIntegers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return int(whole)
		}
		number, _ := value.Float64() // One that is too large is infinite.
		return number
	case []any:
		for index, item := range value {
			value[index] = withIntegers(item)
		}
	case map[string]any:
		for name, field := range value {
			value[name] = withIntegers(field)
		}
	}
	return value
}
