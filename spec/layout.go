package spec

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// Layout returns a spec in the standard layout, changing only the white space between its tokens.
// It reads no file and resolves no name; the path names the text in errors. An error is a *Problem or Problems.
func Layout(path, text string) (string, error) {
	before, problems := newOutline(path, text)
	if len(problems) > 0 {
		return "", problems.sorted()
	}
	laidOut := writeRows(before.rows())
	after, _ := newOutline(path, laidOut)
	if at, differs := before.firstDifference(after); differs {
		return "", at.problem("cannot lay this out without changing how it is read; put a space on each side of its operators")
	}
	return laidOut, nil
}

// outline is a file as the tokens of its statements. Between them are only white space and comments.
type outline struct {
	file       *File
	statements []statement
	tokens     [][]token
}

func newOutline(path, text string) (*outline, Problems) {
	o := &outline{file: newFile(path, text)}
	l := &loader{}
	o.statements, l.problems = scan(o.file)
	for _, statement := range o.statements {
		// Other tools have files called .spec too, and those must be left alone.
		if word, _ := statement.name(); !statement.broken && !isKeyword(word.text) {
			l.unknownKeyword(statement.fragment, word.text, snapshot.DidYouMean(word.text, slices.Collect(maps.Keys(keywords))))
		}
		o.tokens = append(o.tokens, tokenize(statement.fragment))
	}
	return o, l.problems
}

// firstDifference finds the first statement that has other tokens in the other outline, or that parses here and is read otherwise there.
func (o *outline) firstDifference(other *outline) (at fragment, differs bool) {
	sameText := func(a, b token) bool { return a.text == b.text }
	for index, statement := range o.statements {
		if index >= len(other.statements) || !slices.EqualFunc(o.tokens[index], other.tokens[index], sameText) {
			return statement.fragment, true
		}
		if shape := statement.shape(); shape != "" && shape != other.statements[index].shape() {
			return statement.fragment, true
		}
	}
	return fragment{file: o.file}, len(other.statements) > len(o.statements)
}

// shape lists the kinds of node in the expressions that the loader finds in the statement alone, or gives "" if it has an error.
func (s statement) shape() string {
	word, _ := s.name()
	if word.text == "use" {
		return word.text
	}
	l := &loader{spec: &Spec{names: map[string]declaration{}}, action: &Action{}}
	l.statement(s)
	if s.broken || len(l.problems) > 0 {
		return ""
	}
	parts := []string{word.text}
	for _, parsed := range l.current.expressions {
		parts = append(parts, "expression")
		ast.Find(parsed.root, func(node ast.Node) bool {
			parts = append(parts, reflect.TypeOf(node).String())
			return false
		})
	}
	return strings.Join(parts, "\n")
}
