package flow

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustRead(t *testing.T, text string) *Graph {
	graph, err := Read("graph.json", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func written(t *testing.T, write func(io.Writer) error) string {
	var output bytes.Buffer
	if err := write(&output); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

// The sample must always be read, so it is never regenerated.
func TestFormat1(t *testing.T) {
	stored := sample(t, "format-1.json")
	graph := mustRead(t, stored)
	if control, statement := graph.Vertex(0), graph.Vertex(2); control.Screen != "com.example.Main" || !statement.OpensScreen || graph.Gain(0) != 5 {
		t.Errorf("read %+v and %+v, with a gain of %d", control, statement, graph.Gain(0))
	}
	if difference := cmp.Diff(stored, written(t, graph.WriteJSON)); difference != "" {
		t.Error(difference)
	}
}

func TestDroidGraph(t *testing.T) {
	graph := mustRead(t, sample(t, "droidgraph.json"))
	const onClick = "<com.example.Main: void onClick(android.view.View)>"
	want := []Vertex{
		{Kind: Control, Name: "id/add", Screen: "com.example.Main"},
		{Kind: Control, Name: "id/back"},
		{Kind: Listener, Name: onClick},
		{Kind: Lifecycle, Name: "<com.example.Editor: void onStart()>"},
		{Kind: Method, Name: "<com.example.Editor: void to()>"},
		{Kind: Statement, Name: onClick + "@4", Label: "virtualinvoke r0.<com.example.Main: void startActivityB()>()"},
		{Kind: Statement, Name: onClick + "@5", Label: "virtualinvoke r0.<android.app.Activity: void startActivity(android.content.Intent)>($r2)", OpensScreen: true},
	}
	if difference := cmp.Diff(want, graph.vertices) + cmp.Diff([][]ID{{2}, {2}, {5}, nil, nil, {6}, nil}, graph.successors); difference != "" {
		t.Error(difference)
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	const own, one = `{"format": 1, "vertices": `, `{"kind": "method", "name": "a"}`
	for text, want := range map[string]string{
		``:                                     "line 1: it is not JSON",
		"{\n\"format\": 1,\n}":                 "line 3: it is not JSON",
		`[]`:                                   "it is a JSON array, not an object",
		`{"format": 1, "verdict": "pass"}`:     "it is not a flow graph",
		`{"format": 2, "vertices": 7}`:         "the graph is in format 2, and this guispec reads up to format 1",
		own + "[\n" + `{"name": 1}]}`:          `line 2: "vertices.name" cannot be a JSON number`,
		own + `[{"kind": "x"}]}`:               `vertex 0 is of the unknown kind "x"`,
		own + `[{"kind": "method"}]}`:          "vertex 0 has no name",
		own + `[` + one + `,` + one + `]}`:     `vertices 0 and 1 are both named "a"`,
		own + `[` + one + `],"edges":[[0,1]]}`: "edge 0 is [0 1], which is not a pair of the 1 vertices",
		own + `[` + one + `],"edges":[[0]]}`:   "edge 0 is [0]",
		own + `[], "edges": [[-1,-1]]}`:        "edge 0 is [-1 -1]",

		`{"nodes": [{"id": "1", "type": "X"}]}`:                    `node "1" is of the type "X"`,
		`{"nodes": [{"id": "1", "type": "METHOD"}]}`:               `has no "method"`,
		`{"nodes": [{"id": "1", "type": "UNIT"}, {"id": "1"}]}`:    `node 1 has the id "1"`,
		`{"nodes": [], "edges": [{"source": "1", "target": "2"}]}`: `edge 0 ends at "1", and no node has that id`,
	} {
		if _, err := Read("graph.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %s", text, err, want)
		}
	}
}

func TestDOTKeepsNamesAsText(t *testing.T) {
	graph := &Graph{}
	graph.Link(graph.Add(Vertex{Kind: Control, Name: "\"]; a -> b \\N &lt;\n\x1b\\"}),
		graph.Add(Vertex{Kind: Statement, Name: "hidden", Label: strings.Repeat("é", longestLabel), OpensScreen: true}))
	want := `digraph flow {
  0 [shape=house, label="\"]; a -> b \\N &amp;lt;\n\\x1b\\"];
  1 [shape=box, label="` + strings.Repeat("é", longestLabel/2) + `…", peripheries=2];
  0 -> 1;
}
`
	if difference := cmp.Diff(want, written(t, graph.WriteDOT)); difference != "" {
		t.Error(difference)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f, "format-1.json"))
	f.Add(sample(f, "droidgraph.json"))
	f.Fuzz(func(t *testing.T, text string) {
		graph, err := Read("graph.json", strings.NewReader(text))
		if err != nil {
			return
		}
		first := written(t, graph.WriteJSON)
		if second := written(t, mustRead(t, first).WriteJSON); first != second {
			t.Errorf("wrote\n%s\nand, having read that,\n%s", first, second)
		}
	})
}
