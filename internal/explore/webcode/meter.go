package webcode

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"sort"
	"strconv"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/mapper"
)

// Options say where a meter's findings go, and whose code is whose.
type Options struct {
	Record *reach.Record
	Graph  *flow.Graph
	// Owns reports whether an address is on the app's site.
	Owns func(address string) bool
	// Libraries, if not nil, matches more files that are not the app's own.
	Libraries *regexp.Regexp
	Warn      func(string)
	// Mask hides the secrets in a file's name or in its code.
	Mask func(string) string
}

// Meter follows one app through a run.
type Meter struct {
	Options
	// programs is nil for a script that cannot be read.
	programs map[*mapper.Script]*program
	// counted holds each piece of code once, by a name that it has in every run, and order holds them as they came.
	counted                map[string]*program
	order                  []*program
	sources, mappedSources map[string]*source
	names                  names
}

// tally is what the meter knows of a function or a statement. Programs with the same code share it.
type tally struct {
	spot
	count int
	group *reach.Group
	// number is its place among those of its program. vertex is set unless it is a library's.
	number int
	vertex flow.ID
}

// NewMeter returns a meter that has seen no script.
func NewMeter(options Options) *Meter {
	return &Meter{
		Options: options, programs: map[*mapper.Script]*program{}, counted: map[string]*program{},
		sources: map[string]*source{}, mappedSources: map[string]*source{},
		names: names{map[string][]flow.ID{}, map[string][]flow.ID{}},
	}
}

// Yield is what one event ran.
type Yield struct {
	// Own and Library count the statements that had never run.
	Own, Library int
	// Entries are the app's functions that ran, and that none of its statements which ran is known to call.
	Entries []flow.ID
}

// Take counts what a profile of the page at that address shows.
func (m *Meter) Take(profile mapper.Profile, page string, at reach.Moment) (yield Yield) {
	fresh := len(m.order)
	for _, script := range profile.Loaded {
		m.load(script, page)
	}
	m.link(m.order[fresh:])
	var entered []flow.ID
	called := map[flow.ID]bool{}
	for _, call := range profile.Calls {
		ran := m.programs[call.Script].match(call)
		if ran == nil {
			continue
		}
		m.count(ran.tally, call.Blocks[0].Count, at)
		if !ran.source.isLibrary && ran.outer != nil {
			entered = append(entered, ran.vertex)
		}
		for index, count := range countsOf(ran, call) {
			own := ran.statements[index]
			if isNew := m.count(own.tally, count, at); isNew && own.source.isLibrary {
				yield.Library++
			} else if isNew {
				yield.Own++
			}
			if count > 0 && !own.source.isLibrary {
				for _, next := range m.Graph.Successors(own.vertex) {
					called[next] = true
				}
			}
		}
	}
	for _, vertex := range entered {
		if !called[vertex] {
			yield.Entries = append(yield.Entries, vertex)
		}
	}
	return yield
}

func (m *Meter) count(t *tally, times int, at reach.Moment) (isNew bool) {
	if isNew = t.count == 0 && times > 0; isNew && t.group != nil {
		t.group.Reach(at, strconv.Itoa(t.number))
	}
	t.count += times
	if isNew && !t.source.isLibrary {
		m.Graph.Visit(t.vertex)
	}
	return isNew
}

// match returns the function that V8 counts in a stretch, or nil for one that it made up.
func (p *program) match(call mapper.Call) *function {
	whole := call.Blocks[0]
	if p == nil {
		return nil
	}
	inner := p.functionFrom(whole.From)
	// A script that is one function and nothing else has the same stretch as that function.
	if whole.From == 0 && whole.To >= p.length && (call.Name == "" || inner == nil || inner.end < p.length || len(p.functions[0].statements) > 0) {
		return p.functions[0]
	}
	if inner == nil || inner.start >= whole.To {
		return nil
	}
	return inner
}

// countsOf returns how often each of a function's own statements ran.
func countsOf(ran *function, call mapper.Call) []int {
	counts := make([]int, len(ran.statements))
	for index, block := range call.Blocks {
		first := sort.Search(len(counts), func(at int) bool { return index == 0 || ran.statements[at].start >= block.From })
		for at := first; at < len(counts) && (index == 0 || ran.statements[at].start < block.To); at++ {
			counts[at] = block.Count
		}
	}
	if call.Coarse {
		return counts[:min(len(counts), 1)]
	}
	return counts
}

var literalPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[0-9]+`)

func (m *Meter) load(script *mapper.Script, page string) {
	from := m.originsOf(script, page)
	parsed, err := parse(script.Text)
	m.programs[script] = parsed
	if err != nil {
		m.Warn(fmt.Sprintf("a script in %s cannot be read, and is left out of the coverage: %s", from.whole.name, err))
		return
	}
	name := fmt.Sprintf("%s#%.4x", from.whole.name, sha256.Sum256([]byte(script.Text)))
	if script.Embedded {
		// A server writes the same code into many pages, with other data each time.
		name = fmt.Sprintf("#%.6x", sha256.Sum256(literalPattern.ReplaceAll([]byte(script.Text), nil)))
	}
	name = fmt.Sprintf("%s-%d-%d", name, len(parsed.functions), len(parsed.statements))
	if same := m.counted[name]; same != nil {
		for index, own := range parsed.functions {
			own.tally = same.functions[index].tally
		}
		for index, own := range parsed.statements {
			own.tally = same.statements[index].tally
		}
		return
	}
	m.counted[name], m.order = parsed, append(m.order, parsed)
	m.enroll(parsed, name, from)
}

// enroll adds a program's functions and statements to the totals, and the app's own to the graph.
func (m *Meter) enroll(p *program, name string, from *origins) {
	type side struct {
		measure   reach.Measure
		isLibrary bool
	}
	groups := map[side]*reach.Group{}
	enter := func(measure reach.Measure, number, offset int, vertex flow.Vertex) *tally {
		t := &tally{number: number, spot: from.at(p.position(offset))}
		if vertex.Kind == flow.Lifecycle {
			t.source = from.whole
		} else {
			own := side{measure, t.source.isLibrary}
			if groups[own] == nil {
				groups[own] = m.Record.Group(measure, name, own.isLibrary)
			}
			t.group = groups[own]
			t.group.Total++
		}
		if !t.source.isLibrary {
			vertex.Name, vertex.Label = name+" "+string(measure[:1])+strconv.Itoa(number), vertex.Label+t.source.name+":"+strconv.Itoa(t.line)
			t.vertex = m.Graph.Add(vertex)
		}
		return t
	}
	for number, own := range p.functions {
		vertex := flow.Vertex{Kind: flow.Method, Label: own.name + "() "}
		if number == 0 {
			vertex = flow.Vertex{Kind: flow.Lifecycle, Label: "top level of "}
		}
		own.tally = enter(reach.Functions, number, own.start, vertex)
	}
	for number, own := range p.statements {
		own.tally = enter(reach.Statements, number, own.start, flow.Vertex{Kind: flow.Statement, OpensScreen: own.opensScreen})
	}
}

// Listener returns the vertex of a listener's function, if that is the app's own.
func (m *Meter) Listener(listener mapper.Listener) (flow.ID, bool) {
	p := m.programs[listener.Script]
	if p == nil {
		return 0, false
	}
	line, column := listener.Line-listener.Script.Line, listener.Column
	if line == 0 {
		column -= listener.Script.Column
	}
	if line < 0 || line >= len(p.lineStarts) {
		return 0, false
	}
	found := p.functions[0] // An attribute's listener is its whole script.
	if offset := p.lineStarts[line] + column; offset > 0 {
		// V8 names the start of the parameters, which for an async arrow is the word before them.
		if found = p.functionFrom(offset); found == nil || found.start > offset+len("async ") {
			return 0, false
		}
	}
	return found.vertex, !found.source.isLibrary
}
