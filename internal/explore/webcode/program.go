// Package webcode measures which of a page's functions and statements ran, and grows their flow graph.
package webcode

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unicode/utf16"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
)

// program is a script's functions and statements. Its places are in UTF-16 code units, as V8's are.
type program struct {
	// functions starts with the top level, and is otherwise in the order of the text.
	functions  []*function
	statements []*statement
	length     int
	lineStarts []int
}

type function struct {
	name string
	// start is where its parameters start.
	start, end int
	outer      *function
	// statements are its own, in order, without those of the functions in it.
	statements []*statement
	// declared holds the names of its scope, each with the function that it stands for, or nil.
	declared map[string]*function
	// isShared says that code elsewhere can call it by its name, as a global or a member.
	isShared bool
	*tally
}

type statement struct {
	start int
	owner *function
	next  []*statement
	// callbacks are the functions that it calls on the spot or hands to a call.
	callbacks []*function
	// variables and members are the names that it calls.
	variables, members []string
	opensScreen        bool
	*tally
}

// parse reads a script, a module, or the body of a listener that stood in an attribute.
func parse(text string) (p *program, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			p, err = nil, fmt.Errorf("%v", failure)
		}
	}()
	const opening = "async function _(){"
	var body []ast.Statement
	shift := 1
	if parsed, scriptErr := parser.ParseFile(nil, "", text, 0, parser.WithDisableSourceMaps); scriptErr == nil {
		body = parsed.Body
	} else if parsed, err := parser.ParseFile(nil, "", text, 0, parser.WithDisableSourceMaps, parser.IsModule); err == nil {
		body = parsed.Body
	} else if parsed, err := parser.ParseFile(nil, "", opening+text+"\n}", 0, parser.WithDisableSourceMaps); err == nil {
		body, shift = parsed.Body[0].(*ast.FunctionDeclaration).Function.Body.List, shift+len(opening)
	} else {
		return nil, scriptErr
	}
	top := &function{declared: map[string]*function{}}
	b := &builder{program: &program{functions: []*function{top}}, function: top, shift: shift}
	b.list(body, nil)
	b.recount(text)
	slices.SortStableFunc(b.functions[1:], func(a, b *function) int { return cmp.Compare(a.start, b.start) })
	for _, own := range b.functions {
		slices.SortStableFunc(own.statements, func(a, b *statement) int { return cmp.Compare(a.start, b.start) })
	}
	return b.program, nil
}

// recount turns the parser's offsets, which count bytes, into V8's.
func (p *program) recount(text string) {
	units := make([]int32, len(text)+1)
	p.lineStarts = []int{0}
	for offset, character := range text {
		units[offset] = int32(p.length)
		p.length += max(utf16.RuneLen(character), 1)
		if character == '\n' {
			p.lineStarts = append(p.lineStarts, p.length)
		}
	}
	units[len(text)] = int32(p.length)
	convert := func(offset int) int { return int(units[min(max(offset, 0), len(text))]) }
	for _, own := range p.functions {
		own.start, own.end = convert(own.start), convert(own.end)
	}
	for _, own := range p.statements {
		own.start = convert(own.start)
	}
}

// position returns the line and the column of a place, counted from 0.
func (p *program) position(offset int) (line, column int) {
	line = sort.SearchInts(p.lineStarts, offset+1) - 1
	return line, offset - p.lineStarts[line]
}

// functionFrom returns the first function whose parameters start at or after a place, or nil.
func (p *program) functionFrom(offset int) *function {
	inner := p.functions[1:]
	if index := sort.Search(len(inner), func(index int) bool { return inner[index].start >= offset }); index < len(inner) {
		return inner[index]
	}
	return nil
}

// callee returns the function that a variable stands for where a statement is, and whether any scope declares it.
func (s *statement) callee(name string) (*function, bool) {
	for scope := s.owner; scope != nil; scope = scope.outer {
		if found, declared := scope.declared[name]; declared {
			return found, true
		}
	}
	return nil, false
}
