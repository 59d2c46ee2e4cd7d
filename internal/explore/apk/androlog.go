package apk

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/apk/dex"
	"github.com/guispec/guispec/internal/explore/reach"
)

// AndroLog's probes are calls of LogCheckerClass.log(message, tag), with two constants.
const logClass = "LogCheckerClass"

func isAndroLogClass(name string) bool {
	return name == logClass || strings.HasPrefix(name, "com.jordansamhi.androlog.runtime.")
}

// androLog is all that an instrumented app can log.
type androLog struct {
	tag   string
	items map[logItem]bool
}

type logItem struct {
	measure reach.Measure
	text    string
}

// probe is the instructions from first to call, which load constants and call AndroLog's code.
type probe struct {
	first, call int
	logItem
}

// probeID is a method, and the number that AndroLog gives one of its statements. With no number it stands for entering the method.
type probeID struct {
	method flow.ID
	number string
}

func (l *androLog) findProbes(code []dex.Instruction) (probes []probe) {
	for i := range code {
		call := &code[i]
		if call.Operation != dex.InvokeStatic || !isAndroLogClass(call.Method.Class) {
			continue
		}
		first, constants := loadedConstants(code, i)
		found := probe{first: first, call: i}
		if call.Method.Class == logClass && len(constants) == 2 {
			if measure, item, ok := reach.ParseAndroLog(constants[0]); ok {
				if l.items == nil {
					l.items = map[logItem]bool{}
				}
				found.logItem = logItem{measure, item}
				l.items[found.logItem], l.tag = true, constants[1]
			}
		}
		probes = append(probes, found)
	}
	return probes
}

// loadedConstants returns the strings that are put in a call's arguments just before it, and where that begins.
func loadedConstants(code []dex.Instruction, call int) (first int, constants []string) {
	const loaded = -1
	wanted := make([]int, len(code[call].Arguments))
	for i, register := range code[call].Arguments {
		wanted[i] = int(register)
	}
	constants = make([]string, len(wanted))
	for first = call; first > 0; first-- {
		before := &code[first-1]
		argument := slices.Index(wanted, int(before.A))
		switch {
		case argument >= 0 && before.Operation == dex.ConstString:
			constants[argument], wanted[argument] = before.Text, loaded
		case argument >= 0 && before.Operation == dex.Move:
			wanted[argument] = int(before.B)
		default:
			return first, constants
		}
	}
	return first, constants
}

func (l *androLog) totals(appPackage string) map[reach.Measure]Total {
	totals := map[reach.Measure]Total{}
	for item := range l.items {
		count(totals, item.measure, reach.IsLibraryClass(reach.ClassOf(item.text), appPackage))
	}
	return totals
}

// splitItem takes apart SIGNATURE or SIGNATURE|STATEMENT|NUMBER. The statement may hold bars itself.
func splitItem(item string) (signature, statement, number string) {
	signature, statement, _ = strings.Cut(item, "|")
	if last := strings.LastIndex(statement, "|"); last >= 0 {
		statement, number = statement[:last], statement[last+1:]
	}
	// Soot puts quotes round a name that is a keyword of Jimple, such as 'from'.
	return strings.ReplaceAll(signature, "'", ""), statement, number
}

func findMethod(graph *flow.Graph, measure reach.Measure, signature string) (flow.ID, bool) {
	if measure != reach.Functions && measure != reach.Statements {
		return 0, false
	}
	return graph.Find(signature)
}

// Visit marks in the graph what an AndroLog line shows to have run, and returns the vertex of its method. It reports false
// for a line that names no method of the graph. Statements that have no probe of their own are visited with their method.
func (a *App) Visit(measure reach.Measure, item string) (flow.ID, bool) {
	signature, _, number := splitItem(item)
	id, found := findMethod(a.Graph, measure, signature)
	if !found {
		return 0, false
	}
	a.Graph.Visit(id)
	for _, key := range []probeID{{method: id}, {id, number}} {
		for _, statement := range a.shown[key] {
			a.Graph.Visit(statement)
		}
	}
	return id, true
}

// Visit is App.Visit for a graph that was read from JSON, which does not say where the probes are.
// A METHOD line visits all of the method's statements, and a STATEMENT line those that have its text as their label.
func Visit(graph *flow.Graph, measure reach.Measure, item string) (flow.ID, bool) {
	signature, text, _ := splitItem(item)
	id, found := findMethod(graph, measure, signature)
	if !found {
		return 0, false
	}
	graph.Visit(id)
	prefix, met := signature+"@", map[flow.ID]bool{}
	for queue := []flow.ID{id}; len(queue) > 0; queue = queue[1:] {
		for _, next := range graph.Successors(queue[0]) {
			vertex := graph.Vertex(next)
			if met[next] || !strings.HasPrefix(vertex.Name, prefix) {
				continue
			}
			met[next], queue = true, append(queue, next)
			if measure == reach.Functions || vertex.Label == text {
				graph.Visit(next)
			}
		}
	}
	return id, true
}
