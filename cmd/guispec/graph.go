package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/apk"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

var graphWriters = map[string]func(*flow.Graph, io.Writer) error{"json": (*flow.Graph).WriteJSON, "dot": (*flow.Graph).WriteDOT}

func graphCommand() *cobra.Command {
	var file destination
	var format string
	command := &cobra.Command{
		Use:   "graph FILE",
		Short: "Build the flow graph of an Android app, or convert a stored one",
		Long: `Build the flow graph of an Android app, or convert a stored one. FILE is an APK,
or a graph in guispec's or DroidGraph's JSON. With neither -o nor --format, only
a summary is printed.`,
		Example:           "  guispec graph app.apk\n  guispec graph app.apk -o app.json\n  guispec graph droidgraph.json -o app.dot",
		Args:              takes(1, 1),
		ValidArgsFunction: completeFiles("apk", "json"),
		RunE: func(_ *cobra.Command, arguments []string) error {
			write, err := graphWriter(file.path, format)
			if err != nil {
				return err
			}
			if err := file.check(arguments[0]); err != nil {
				return err
			}
			graph, app, err := readGraph(arguments[0])
			if err != nil {
				return verifier.Wrong(err)
			}
			summary := os.Stdout
			if write != nil {
				if err := file.write(func(output io.Writer) error { return write(graph, output) }); err != nil {
					return err
				}
				if file.path == "" || file.path == "-" {
					summary = os.Stderr
				}
			}
			summarizeGraph(summary, graph, app)
			return nil
		},
	}
	file.offer(command, "the `file` to write the graph to, or - for standard output")
	command.Flags().StringVar(&format, "format", "", "`json` or dot (default: by the ending of -o)")
	return command
}

// graphWriter returns nil if no graph is asked for.
func graphWriter(file, format string) (func(*flow.Graph, io.Writer) error, error) {
	if format == "" {
		switch ending := strings.ToLower(filepath.Ext(file)); {
		case file == "":
			return nil, nil
		case ending == ".json" || file == "-":
			format = "json"
		case ending == ".dot" || ending == ".gv":
			format = "dot"
		default:
			return nil, verifier.Wrongf("-o %s ends in neither .json nor .dot; add --format json or --format dot", file)
		}
	}
	if graphWriters[format] == nil {
		return nil, verifier.Wrongf("--format is json or dot, not %q", format)
	}
	return graphWriters[format], nil
}

// readGraph returns an app as well if the file is an APK.
func readGraph(path string) (*flow.Graph, *apk.App, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	input := bufio.NewReader(file)
	if start, _ := input.Peek(2); bytes.Equal(start, []byte("PK")) || strings.EqualFold(filepath.Ext(path), ".apk") {
		app, err := apk.Read(path)
		if err != nil {
			return nil, nil, err
		}
		return app.Graph, app, nil
	}
	graph, err := flow.Read(path, input)
	return graph, nil, err
}

func summarizeGraph(output io.Writer, graph *flow.Graph, app *apk.App) {
	vertices, edges := graph.Size()
	kinds, linked := map[flow.Kind]int{}, 0
	for id := range flow.ID(vertices) {
		kind := graph.Vertex(id).Kind
		kinds[kind]++
		if kind == flow.Control && len(graph.Successors(id)) > 0 {
			linked++
		}
	}
	row := func(name string, value any) { fmt.Fprintf(output, "%-16s %v\n", name, value) }
	methods := kinds[flow.Method] + kinds[flow.Listener] + kinds[flow.Lifecycle]
	if app == nil {
		row("methods", methods)
	} else {
		row("package", reports.Harmless(app.Package))
		if app.Instrumented {
			row("AndroLog tag", reports.Harmless(app.Tag))
		}
		row("activities", app.Census.Activities)
		row("classes", app.Census.Classes)
		row("methods", fmt.Sprintf("%d (%d in the graph)", app.Census.Methods, methods))
		row("invoke sites", app.Census.InvokeSites)
	}
	row("controls", kinds[flow.Control])
	row("linked controls", linked)
	row("vertices", vertices)
	row("edges", edges)
}
