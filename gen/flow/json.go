package flow

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/guispec/guispec/internal/textfile"
)

// format is the version of a graph's JSON.
const format = 1

// storedVertex is a Vertex as JSON has it.
type storedVertex struct {
	Kind        Kind   `json:"kind"`
	Name        string `json:"name"`
	Label       string `json:"label,omitempty"`
	Screen      string `json:"screen,omitempty"`
	OpensScreen bool   `json:"opens_screen,omitempty"`
}

// WriteJSON writes the vertices and the edges, one to a line. What was visited is not written.
func (g *Graph) WriteJSON(output io.Writer) error {
	buffer := bufio.NewWriter(output)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(buffer, `{"format": %d, "vertices": [`, format)
	separator := "\n"
	for _, vertex := range g.vertices {
		line.Reset()
		if err := encoder.Encode(storedVertex(vertex)); err != nil {
			return err
		}
		fmt.Fprintf(buffer, "%s%s", separator, bytes.TrimSpace(line.Bytes()))
		separator = ",\n"
	}
	fmt.Fprint(buffer, "\n], \"edges\": [")
	separator = "\n"
	for from, successors := range g.successors {
		for _, to := range successors {
			fmt.Fprintf(buffer, "%s[%d,%d]", separator, from, to)
			separator = ",\n"
		}
	}
	fmt.Fprint(buffer, "\n]}\n")
	return buffer.Flush()
}

// Read reads what WriteJSON wrote, or a graph that DroidGraph exported as JSON. Errors start with the name.
func Read(name string, input io.Reader) (*Graph, error) {
	data, err := io.ReadAll(input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if data, err = textfile.Decode(name, data); err != nil {
		return nil, err
	}
	graph, err := readEither(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return graph, nil
}

func readEither(data []byte) (*Graph, error) {
	// The format is read alone, since a newer one may give the other keys any shape.
	var head struct {
		Format          *int
		Vertices, Nodes present
	}
	switch err := decode(data, &head); {
	case err != nil:
		return nil, err
	case head.Format != nil && *head.Format > format:
		return nil, fmt.Errorf("the graph is in format %d, and this guispec reads up to format %d", *head.Format, format)
	case head.Format != nil && *head.Format == format && bool(head.Vertices):
		return readOwn(data)
	case head.Format == nil && bool(head.Nodes):
		return readDroidGraph(data)
	}
	return nil, errors.New(`it is not a flow graph: guispec's has "format": 1 and "vertices", and DroidGraph's has "nodes"`)
}

// present notes that a key is there, and passes over its value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// decode words JSON's errors by the line, and not by Go's types.
func decode(data []byte, into any) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:min(max(offset-1, 0), int64(len(data)))], []byte("\n"))
	}
	err := json.Unmarshal(data, into)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return fmt.Errorf("line %d: it is not JSON: %w", line(syntax.Offset), err)
	}
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		if wrong.Field == "" {
			return fmt.Errorf("it is not a flow graph: it is a JSON %s, not an object", wrong.Value)
		}
		return fmt.Errorf("line %d: %q cannot be a JSON %s", line(wrong.Offset), wrong.Field, wrong.Value)
	}
	return err
}

func readOwn(data []byte) (*Graph, error) {
	var stored struct {
		Vertices []storedVertex `json:"vertices"`
		Edges    [][]ID         `json:"edges"`
	}
	if err := decode(data, &stored); err != nil {
		return nil, err
	}
	graph := &Graph{}
	for i, vertex := range stored.Vertices {
		if !slices.Contains([]Kind{Control, Listener, Lifecycle, Method, Statement}, vertex.Kind) {
			return nil, fmt.Errorf("vertex %d is of the unknown kind %q", i, vertex.Kind)
		}
		if vertex.Name == "" {
			return nil, fmt.Errorf("vertex %d has no name", i)
		}
		if id := graph.Add(Vertex(vertex)); int(id) != i {
			return nil, fmt.Errorf("vertices %d and %d are both named %q", id, i, vertex.Name)
		}
	}
	for i, edge := range stored.Edges {
		if len(edge) != 2 || slices.Min(edge) < 0 || int(slices.Max(edge)) >= len(stored.Vertices) {
			return nil, fmt.Errorf("edge %d is %v, which is not a pair of the %d vertices", i, edge, len(stored.Vertices))
		}
		graph.Link(edge[0], edge[1])
	}
	return graph, nil
}
