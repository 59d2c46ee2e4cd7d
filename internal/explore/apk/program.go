package apk

import (
	"fmt"
	"slices"

	"github.com/guispec/guispec/internal/explore/apk/dex"
	"github.com/guispec/guispec/internal/explore/reach"
)

// program is the classes of all DEX files. Android's own are not among them.
type program struct {
	manifest
	*budget
	classes  map[string]*class
	subtypes map[string][]*class
	// methods are the app's own that have code, in the order of the files.
	methods []*method

	census Census
	totals map[reach.Measure]Total
	log    androLog

	dispatched map[dispatchKey][]*method
	buffer     []dex.Instruction
}

type class struct {
	*dex.Class
	own bool
	// bodies are by the index of Methods, and nil for those that are not in the graph.
	bodies []*method
}

type method struct {
	*dex.Method
	dex.Code
	owner *class
	// probes are AndroLog's calls in the method.
	probes []probe
}

// readProgram reads classes.dex, classes2.dex and so on. Like Android, it stops at the first number that is missing.
func readProgram(entries *archive, declared manifest, work *budget) (*program, error) {
	p := &program{
		manifest: declared, budget: work, classes: map[string]*class{}, subtypes: map[string][]*class{},
		totals: map[reach.Measure]Total{}, dispatched: map[dispatchKey][]*method{},
	}
	for name, measure := range declared.components {
		count(p.totals, measure, reach.IsLibraryClass(name, p.appPackage))
	}
	p.census.Activities = p.totals[reach.Screens].Own + p.totals[reach.Screens].Library
	for name, number := "classes.dex", 1; number == 1 || entries.has(name); name, number = fmt.Sprintf("classes%d.dex", number+1), number+1 {
		classes, err := parseEntry(entries, name, dex.Parse)
		if err != nil {
			return nil, err
		}
		for i := range classes {
			if err := p.add(&classes[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return p, nil
}

func (p *program) add(defined *dex.Class) error {
	// Of two classes of one name, Android loads the first.
	loaded := p.classes[defined.Name] == nil
	library := reach.IsLibraryClass(defined.Name, p.appPackage)
	c := &class{Class: defined, own: loaded && !library && !isAndroLogClass(defined.Name), bodies: make([]*method, len(defined.Methods))}
	p.census.Classes++
	if loaded {
		p.classes[c.Name] = c
		count(p.totals, reach.Classes, library)
		for _, super := range c.supertypes() {
			p.subtypes[super] = append(p.subtypes[super], c)
		}
	}
	for i := range defined.Methods {
		declared := &defined.Methods[i]
		if !declared.HasCode() {
			continue
		}
		code, err := declared.Decode(p.buffer)
		if err != nil {
			return err
		}
		p.buffer = code.Instructions
		p.census.Methods++
		for j := range code.Instructions {
			if code.Instructions[j].Operation.Invokes() {
				p.census.InvokeSites++
			}
		}
		if !loaded {
			continue
		}
		count(p.totals, reach.Functions, library)
		probes := p.log.findProbes(code.Instructions)
		if c.own && p.spend(160*len(code.Instructions)) {
			code.Instructions = slices.Clone(code.Instructions)
			c.bodies[i] = &method{Method: declared, Code: code, owner: c, probes: probes}
			p.methods = append(p.methods, c.bodies[i])
		}
	}
	return nil
}

func (c *class) supertypes() []string { return append([]string{c.Super}, c.Interfaces...) }

// deepest ends the walk up a hierarchy that is a circle.
const deepest = 64

// lineage returns a class and its superclasses, as far as the APK has them.
func (p *program) lineage(name string) (classes []*class) {
	for c := p.classes[name]; c != nil && len(classes) < deepest; c = p.classes[c.Super] {
		classes = append(classes, c)
	}
	p.spend(len(classes))
	return classes
}

// declares returns the index of the class's method that has the name and the types of another, or -1.
func (p *program) declares(c *class, like *dex.Reference) int {
	if !p.spend(len(c.Methods)) {
		return -1
	}
	return slices.IndexFunc(c.Methods, func(m dex.Method) bool {
		return m.Name == like.Name && m.List == like.List && m.Result == like.Result
	})
}

// resolve returns the method that an object of a class runs, or nil if that is not the app's own.
func (p *program) resolve(name string, like *dex.Reference) *method {
	lineage := p.lineage(name)
	var interfaces []string
	for _, c := range lineage {
		if i := p.declares(c, like); i >= 0 {
			return c.bodies[i]
		}
		interfaces = append(interfaces, c.Interfaces...)
	}
	for next := 0; next < min(len(interfaces), deepest); next++ {
		if c := p.classes[interfaces[next]]; c != nil {
			if i := p.declares(c, like); i >= 0 && c.Methods[i].HasCode() {
				return c.bodies[i]
			}
			interfaces = append(interfaces, c.Interfaces...)
		}
	}
	return nil
}

// family returns the name of a type, and those of the app's own classes that extend or implement it.
func (p *program) family(name string) []string {
	names, met := []string{name}, map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0 && p.spend(16*len(p.subtypes[queue[0]])); queue = queue[1:] {
		for _, c := range p.subtypes[queue[0]] {
			if met[c.Name] {
				continue
			}
			met[c.Name], queue = true, append(queue, c.Name)
			if c.own {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

type dispatchKey struct {
	called  *dex.Reference
	virtual bool
}

// callees returns the app's own methods that a call may run, judged by the class hierarchy.
func (p *program) callees(call *dex.Instruction) []*method {
	// Every class extends Object, so the hierarchy tells nothing of calls such as toString.
	key := dispatchKey{call.Method, call.Operation == dex.InvokeVirtual && call.Method.Class != "java.lang.Object"}
	found, known := p.dispatched[key]
	if known {
		return found
	}
	receivers := []string{call.Method.Class}
	if key.virtual {
		receivers = p.family(call.Method.Class)
	}
	for _, name := range receivers {
		if m := p.resolve(name, call.Method); m != nil && p.spend(len(found)) && !slices.Contains(found, m) {
			found = append(found, m)
		}
	}
	p.dispatched[key] = found
	return found
}

// offered returns the app's own virtual methods that an object of a class has, and that a test accepts.
func (p *program) offered(name string, accept func(*method) bool) (found []*method) {
	for _, c := range p.lineage(name) {
		if !c.own || !p.spend(len(c.bodies)) {
			continue
		}
		for _, m := range c.bodies {
			if m != nil && m.Virtual && accept(m) && p.resolve(name, m.Reference) == m {
				found = append(found, m)
			}
		}
	}
	return found
}

// declared returns a field under the class that declares it, since code may name it by a subclass.
func (p *program) declared(field dex.Field) dex.Field {
	for _, c := range p.lineage(field.Class) {
		if p.spend(len(c.Fields)/16) && slices.Contains(c.Fields, field.Name) {
			return dex.Field{Class: c.Name, Name: field.Name}
		}
	}
	return field
}
