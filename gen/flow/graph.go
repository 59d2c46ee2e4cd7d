package flow

import "slices"

// Kind tells vertices apart. Listener, Lifecycle and Method are the three kinds of method.
type Kind string

// The kinds of vertex.
const (
	Control   Kind = "control"
	Listener  Kind = "listener"
	Lifecycle Kind = "lifecycle"
	Method    Kind = "method"
	Statement Kind = "statement"
)

// ID is a vertex's place in its graph, counted from 0.
type ID int32

// Vertex is a control, a method or a statement of the app's own code.
type Vertex struct {
	Kind Kind
	// Name is unique in the graph. On Android a method's is its signature as AndroLog writes
	// it, and a control's is "id/" and its resource's name, if it has one.
	Name string
	// Label is what a drawing shows, if that is not the name.
	Label string
	// Screen is the activity that a control is known to be on.
	Screen string
	// OpensScreen marks a statement that starts an activity or goes to another address.
	OpensScreen bool
}

// Graph has edges from a control to its listeners, from a method to its first statement, from a
// statement to those that may follow it, and from a call to its callees. The zero value is empty.
type Graph struct {
	vertices   []Vertex
	successors [][]ID
	byName     map[string]ID
	edges      int

	visited []bool
	// reached holds, for each vertex, the number of the last search that met it.
	reached  []uint32
	searches uint32
}

// Add returns the vertex of that name, and adds it if there is none.
func (g *Graph) Add(vertex Vertex) ID {
	if id, found := g.byName[vertex.Name]; found {
		return id
	}
	if g.byName == nil {
		g.byName = map[string]ID{}
	}
	id := ID(len(g.vertices))
	g.byName[vertex.Name] = id
	g.vertices, g.successors = append(g.vertices, vertex), append(g.successors, nil)
	g.visited, g.reached = append(g.visited, false), append(g.reached, 0)
	return id
}

// Find returns the vertex of that name.
func (g *Graph) Find(name string) (ID, bool) {
	id, found := g.byName[name]
	return id, found
}

// Size returns how many vertices and edges there are.
func (g *Graph) Size() (vertices, edges int) { return len(g.vertices), g.edges }

// Vertex returns one of the graph's vertices.
func (g *Graph) Vertex(id ID) Vertex { return g.vertices[id] }

// Successors returns where a vertex's edges lead. The caller must not change the list.
func (g *Graph) Successors(id ID) []ID { return g.successors[id] }

// Link adds an edge unless it is there. A plain method becomes a listener when a control leads to it.
func (g *Graph) Link(from, to ID) {
	if slices.Contains(g.successors[from], to) {
		return
	}
	g.successors[from] = append(g.successors[from], to)
	g.edges++
	if g.vertices[from].Kind == Control && g.vertices[to].Kind == Method {
		g.vertices[to].Kind = Listener
	}
}

// Visit notes that a control was used, or that code ran.
func (g *Graph) Visit(id ID) { g.visited[id] = true }

// Visited reports whether Visit was called for the vertex.
func (g *Graph) Visited(id ID) bool { return g.visited[id] }

// Gain counts the unvisited vertices that can be reached from a vertex, itself among them,
// and one more for each statement among all those reached that opens a screen.
func (g *Graph) Gain(from ID) (gain int) {
	g.Walk(from, func(id ID) {
		if !g.visited[id] {
			gain++
		}
		if g.vertices[id].OpensScreen {
			gain++
		}
	})
	return gain
}

// Walk meets each vertex that can be reached from one, once. The function must not walk or change the graph.
func (g *Graph) Walk(from ID, meet func(ID)) {
	g.searches++
	g.reached[from] = g.searches
	for stack := []ID{from}; len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		meet(id)
		for _, next := range g.successors[id] {
			if g.reached[next] != g.searches {
				g.reached[next] = g.searches
				stack = append(stack, next)
			}
		}
	}
}
