package webcode

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/gen/flow"
)

// names joins calls to the functions of the same name, in whichever order their scripts load.
type names struct {
	functions, callers map[string][]flow.ID
}

// mostNamesakes is how many functions may share a name before a call by that name says nothing.
const mostNamesakes = 3

// builtIn are the members that nearly always are the language's or the browser's.
var builtIn = strings.Fields(`add addEventListener append appendChild assign catch concat create delete every exec filter find forEach from get
	getAttribute has includes indexOf join keys length log map match next pop push reduce remove removeEventListener replace resolve set setAttribute
	shift slice some sort splice split test then toString trim valueOf values`)

// link adds the edges in and between the app's own code.
func (m *Meter) link(programs []*program) {
	touched := map[string]bool{}
	var order []string
	note := func(table map[string][]flow.ID, name string, vertex flow.ID) {
		table[name] = append(table[name], vertex)
		if !touched[name] {
			touched[name], order = true, append(order, name)
		}
	}
	for _, p := range programs {
		for _, own := range p.functions {
			if len(own.statements) > 0 {
				m.join(own.tally, own.statements[0].tally)
			}
			if own.isShared && !own.source.isLibrary {
				note(m.names.functions, own.name, own.vertex)
			}
		}
		for _, own := range p.statements {
			for _, name := range m.linkStatement(own) {
				note(m.names.callers, name, own.vertex)
			}
		}
	}
	for _, name := range order {
		if callees := m.names.functions[name]; len(callees) <= mostNamesakes {
			for _, callee := range callees {
				for _, caller := range m.names.callers[name] {
					m.Graph.Link(caller, callee)
				}
			}
		}
	}
}

// linkStatement adds the edges that its own script decides, and returns the names that it calls beyond those.
func (m *Meter) linkStatement(own *statement) (unknown []string) {
	if own.source.isLibrary {
		return nil
	}
	for _, next := range own.next {
		m.join(own.tally, next.tally)
	}
	for _, callback := range own.callbacks {
		m.join(own.tally, callback.tally)
	}
	for _, name := range own.variables {
		if callee, declared := own.callee(name); callee != nil {
			m.join(own.tally, callee.tally)
		} else if !declared {
			unknown = append(unknown, name)
		}
	}
	for _, name := range own.members {
		if !slices.Contains(builtIn, name) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

func (m *Meter) join(from, to *tally) {
	if !from.source.isLibrary && !to.source.isLibrary {
		m.Graph.Link(from.vertex, to.vertex)
	}
}
