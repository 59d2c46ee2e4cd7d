package flow

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// droidNode is a vertex of DroidGraph's. A unit is a statement of Jimple.
type droidNode struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Method   string `json:"method"`
	Unit     string `json:"unit"`
	Label    string `json:"label"`
	Control  string `json:"control"`
	Activity string `json:"activity"`
}

var droidKinds = map[string]Kind{
	"CONTROL": Control, "LISTENER": Listener, "LIFECYCLE": Lifecycle, "METHOD": Method, "CALLBACK": Method, "DUMMY": Method, "UNIT": Statement,
}

var droidStartsActivity = regexp.MustCompile(`^[^"]*invoke [^"]* startActivit(y|ies|yForResult|yIfNeeded|yFromChild|yFromFragment)\(`)

func readDroidGraph(data []byte) (*Graph, error) {
	var stored struct {
		Nodes []droidNode `json:"nodes"`
		Edges []struct {
			Source string `json:"source"`
			Target string `json:"target"`
		} `json:"edges"`
	}
	if err := decode(data, &stored); err != nil {
		return nil, err
	}
	graph, ids := &Graph{}, map[string]ID{}
	for i, node := range stored.Nodes {
		if _, taken := ids[node.ID]; taken || node.ID == "" {
			return nil, fmt.Errorf("node %d has the id %q, which is empty or that of another", i, node.ID)
		}
		vertex, err := node.vertex()
		if err != nil {
			return nil, err
		}
		id := graph.Add(vertex)
		// DroidGraph has a control for each activity that uses an id. Here they are one.
		ids[node.ID] = id
		if graph.vertices[id].Screen != vertex.Screen {
			graph.vertices[id].Screen = ""
		}
	}
	for i, edge := range stored.Edges {
		for _, end := range []string{edge.Source, edge.Target} {
			if _, found := ids[end]; !found {
				return nil, fmt.Errorf("edge %d ends at %q, and no node has that id", i, end)
			}
		}
		graph.Link(ids[edge.Source], ids[edge.Target])
	}
	return graph, nil
}

func (n droidNode) vertex() (Vertex, error) {
	kind, known := droidKinds[strings.ToUpper(n.Type)]
	// Soot puts quotes round a name that is a keyword of Jimple.
	method := strings.ReplaceAll(n.Method, "'", "")
	switch {
	case !known:
		return Vertex{}, fmt.Errorf("node %q is of the type %q, which is not one of DroidGraph's", n.ID, n.Type)
	case kind == Statement:
		text := cmp.Or(n.Unit, n.Label)
		return Vertex{Kind: kind, Name: method + "@" + n.ID, Label: text, OpensScreen: droidStartsActivity.MatchString(text)}, nil
	case kind == Control && n.Control != "":
		return Vertex{Kind: kind, Name: "id/" + n.Control, Screen: n.Activity}, nil
	case kind == Control:
		return Vertex{Kind: kind, Name: "control#" + n.ID, Label: n.Label, Screen: n.Activity}, nil
	case method == "":
		return Vertex{}, fmt.Errorf(`node %q is of the type %s, and has no "method"`, n.ID, n.Type)
	}
	return Vertex{Kind: kind, Name: method}, nil
}
