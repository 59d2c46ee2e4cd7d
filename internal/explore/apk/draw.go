package apk

import (
	"fmt"
	"maps"
	"slices"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/apk/dex"
	"github.com/guispec/guispec/internal/explore/reach"
)

type drawing struct {
	*program
	facts    *facts
	graph    *flow.Graph
	vertices map[*method]flow.ID
	// sites are the vertices of calls.
	sites map[*dex.Instruction]flow.ID
	shown map[probeID][]flow.ID
}

// draw makes the graph, and says which statements each of AndroLog's probes shows to have run.
func draw(code *program, known *facts, found *controls) (*flow.Graph, map[probeID][]flow.ID) {
	d := &drawing{
		program: code, facts: known, graph: &flow.Graph{},
		vertices: map[*method]flow.ID{}, sites: map[*dex.Instruction]flow.ID{}, shown: map[probeID][]flow.ID{},
	}
	for _, m := range code.methods {
		vertex := flow.Vertex{Kind: flow.Method, Name: m.Signature()}
		if !d.spend(len(vertex.Name)) {
			return d.graph, nil
		}
		if code.isLifecycle(m) {
			vertex.Kind = flow.Lifecycle
		} else if found.listeners[m] {
			vertex.Kind = flow.Listener
		}
		d.vertices[m] = d.graph.Add(vertex)
	}
	for _, name := range slices.Sorted(maps.Keys(found.linked)) {
		control := d.graph.Add(flow.Vertex{Kind: flow.Control, Name: name, Screen: found.screens[name]})
		d.linkAll(control, found.linked[name])
	}
	for _, m := range code.methods {
		d.drawBody(m)
	}
	for _, c := range known.calls {
		if site, drawn := d.sites[c.Instruction]; drawn {
			d.linkAll(site, d.calledBy(c))
			d.linkAll(site, d.startedBy(c))
		}
	}
	return d.graph, d.shown
}

func (d *drawing) link(from, to flow.ID) {
	if d.spend(8 + len(d.graph.Successors(from))/4) {
		d.graph.Link(from, to)
	}
}

func (d *drawing) linkAll(from flow.ID, methods []*method) {
	for _, m := range methods {
		d.link(from, d.vertices[m])
	}
}

func (d *drawing) calledBy(c *call) (callees []*method) {
	if all := d.callees(c.Instruction); len(all) <= mostCallees {
		return all
	}
	for _, receiver := range c.receiver.all() {
		for _, name := range d.classesOf(receiver) {
			if m := d.resolve(name, c.Method); m != nil {
				callees = append(callees, m)
			}
		}
	}
	return callees
}

// startedBy returns the lifecycle methods of the components that a call such as startActivity is aimed at.
func (d *drawing) startedBy(c *call) (started []*method) {
	if !startsComponent(c.Method) {
		return nil
	}
	met := map[value]bool{}
	for queue := slices.Clone(c.arguments); len(queue) > 0 && d.spend(8+len(queue[0].all())); queue = queue[1:] {
		for _, v := range queue[0].all() {
			switch {
			case met[v]:
			case v.kind == intentValue:
				queue = append(queue, d.facts.aims[v]...)
			case v.kind == componentValue && opensScreen(c.Method) == (d.components[v.class] == reach.Screens):
				started = append(started, d.offered(v.class, d.isLifecycle)...)
			}
			met[v] = true
		}
	}
	return started
}

// noVertex stands for an instruction that is no statement.
const noVertex flow.ID = -1

// drawBody adds a method's statements. They are its instructions, but for probes, padding, and those that only take a call's result.
func (d *drawing) drawBody(m *method) {
	code, signature := m.Instructions, d.graph.Vertex(d.vertices[m]).Name
	ids := make([]flow.ID, len(code))
	for _, p := range m.probes {
		for i := p.first; i <= p.call; i++ {
			ids[i] = noVertex
		}
	}
	for i := range code {
		in := &code[i]
		if ids[i] == noVertex || in.Operation == dex.Nop || in.Operation == dex.MoveResult {
			ids[i] = noVertex
			continue
		}
		vertex := flow.Vertex{
			Kind: flow.Statement, Name: fmt.Sprintf("%s@%04x", signature, in.Address), Label: label(in),
			OpensScreen: in.Method != nil && opensScreen(in.Method),
		}
		if !d.spend(160 + len(vertex.Name) + len(vertex.Label)) {
			return
		}
		ids[i] = d.graph.Add(vertex)
		if in.Method != nil {
			d.sites[in] = ids[i]
		}
	}
	// What is no statement goes on to the next instruction, so an edge to it leads to the next statement.
	leadsTo := append(slices.Clone(ids), noVertex)
	for i := len(code) - 1; i >= 0; i-- {
		if leadsTo[i] == noVertex {
			leadsTo[i] = leadsTo[i+1]
		}
	}
	link := func(from flow.ID, indexes ...int32) {
		for _, index := range indexes {
			if leadsTo[index] != noVertex {
				d.link(from, leadsTo[index])
			}
		}
	}
	link(d.vertices[m], 0)
	for i := 0; i < len(code) && d.spend(1); i++ {
		if ids[i] == noVertex {
			continue
		}
		if code[i].Operation.Continues() {
			link(ids[i], int32(i+1))
		}
		link(ids[i], code[i].Jumps()...)
	}
	d.placeProbes(m, ids)
}

// placeProbes gives each STATEMENT probe the statements that run in a straight line before and after it, and the method
// those that are left. That holds whether a probe precedes its statement or, as in AndroLog's earlier versions, follows it.
func (d *drawing) placeProbes(m *method, ids []flow.ID) {
	code, entered, logs := m.Instructions, make([]bool, len(ids)), make([]bool, len(ids))
	for i := 0; i < len(code) && d.spend(len(code[i].Handlers)); i++ {
		for _, target := range code[i].Jumps() {
			entered[target] = true
		}
	}
	for _, p := range m.probes {
		logs[p.call] = p.measure == reach.Statements
	}
	straight := func(i int) bool { return code[i].Operation.Continues() && len(code[i].Targets) == 0 }
	placed := make([]bool, len(ids))
	show := func(number string, i int) {
		if key := (probeID{d.vertices[m], number}); ids[i] != noVertex {
			d.shown[key], placed[i] = append(d.shown[key], ids[i]), true
		}
	}
	for _, p := range m.probes {
		if p.measure != reach.Statements {
			continue
		}
		_, _, number := splitItem(p.text)
		for i := p.call; i > 0 && !entered[i] && !logs[i-1] && code[i-1].Operation.Continues(); i-- {
			show(number, i-1)
		}
		for i := p.call; i+1 < len(code) && straight(i) && !logs[i+1]; i++ {
			show(number, i+1)
		}
	}
	for i := range ids {
		if !placed[i] {
			show("", i)
		}
	}
}

func label(in *dex.Instruction) string {
	switch name := in.Operation.String(); {
	case in.Method != nil:
		return name + " " + in.Method.Signature()
	case in.Operation == dex.ConstString:
		return fmt.Sprintf("%s %.60q", name, in.Text)
	case in.Operation == dex.Const:
		return fmt.Sprintf("%s %#x", name, in.Numbers[0])
	case in.Text != "":
		return name + " " + in.Text
	case in.Field.Name != "":
		return name + " " + in.Field.Class + "." + in.Field.Name
	default:
		return name
	}
}
