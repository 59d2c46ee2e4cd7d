package gen

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/guispec/guispec/spec"
)

// Generate writes up to count strings of a strategy as an .events file, with no
// device, and returns how many strings and events it wrote. Each starts from start.
func Generate(ctx context.Context, output io.Writer, strategy Strategy, start *spec.State, count int, title func(number int) string) (strings, events int, err error) {
	writer := bufio.NewWriterSize(output, 1<<16)
	fmt.Fprintf(writer, "format %d\n", calmFormat)
	g := &generator{start: &described{state: start}}
	for ; strings < count && ctx.Err() == nil; strings++ {
		source := strategy.Begin()
		if source == nil {
			break
		}
		if err := g.follow(source); err != nil {
			return strings, events, err
		}
		writeCase(writer, Case{Title: title(strings + 1)}, strings)
		for _, step := range g.steps {
			if _, err := writer.Write(step.text); err != nil {
				return strings, events, err
			}
		}
		events += len(g.steps)
	}
	return strings, events, writer.Flush()
}

// generator works out each step once where strings share it, as those of an exhaustive search mostly do.
type generator struct {
	start *described
	// steps are those of the latest string.
	steps []*described
	// known holds recent steps by the state that they meet, and by their event.
	known map[stepKey]*described
}

type stepKey struct {
	from  uint64
	event string
}

// described is an event as the file has it, with the state after it.
type described struct {
	event spec.Event
	text  []byte
	state *spec.State
	hash  uint64
}

const mostKnownSteps = 20_000

func (g *generator) follow(source Source) error {
	earlier := g.steps
	g.steps = g.steps[:0]
	for at := g.start; ; {
		event, err := source(at.state)
		if errors.Is(err, ErrEnd) || errors.Is(err, ErrStuck) && len(g.steps) > 0 {
			return nil
		}
		if err != nil {
			return err
		}
		if index := len(g.steps); index < len(earlier) && earlier[index].event.Equal(event) {
			at = earlier[index]
		} else if at, err = g.step(at, event); err == nil {
			earlier = nil
		} else {
			return err
		}
		g.steps = append(g.steps, at)
	}
}

func (g *generator) step(from *described, event spec.Event) (*described, error) {
	key := stepKey{from.hash, event.String()}
	if known := g.known[key]; known != nil {
		return known, nil
	}
	guards, guardErr := from.state.Guards(event)
	inputs, inputErr := from.state.Inputs(event)
	step, next, err := follow(from.state, event)
	if err = cmp.Or(guardErr, inputErr, err); err != nil {
		return nil, err
	}
	if g.known == nil || len(g.known) >= mostKnownSteps {
		g.known = map[stepKey]*described{}
	}
	entry := Entry{WrittenEvent: spec.WrittenEvent{Event: event}, Expected: Describe(step, guards, inputs, next)}
	// The first state has the hash 0 here, since it alone knows what the snapshot showed.
	g.known[key] = &described{event, entry.append(nil), next, next.Hash() | 1}
	return g.known[key], nil
}
