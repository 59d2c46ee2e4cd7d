package spec

import (
	"reflect"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/spec/internal/syntax"
)

// Layout returns a spec in the standard layout, changing only the white space between its tokens.
// It reads no file and resolves no name; the path names the text in errors. An error is a *Problem or Problems.
func Layout(path, text string) (string, error) {
	file, l := newFile(path, text), &loader{}
	before := l.scan(file)
	for _, written := range before {
		// Other tools have files called .spec too, and those must be left alone.
		if source := file.fragmentOf(written); !written.Broken && !isKeyword(syntax.LeadingName(source.text)) {
			l.unknownKeyword(source)
		}
	}
	if len(l.problems) > 0 {
		return "", l.problems.sorted()
	}
	laidOut := newFile(path, syntax.Layout(text, before, keywordSyntax))
	after := l.scan(laidOut)
	const message = "cannot lay this out without changing how it is read; put a space on each side of its operators"
	for index, written := range before {
		// A statement that has an error need only keep its tokens.
		shape := file.shapeOf(written)
		if index >= len(after) || !written.HasTokensOf(after[index]) || shape != "" && shape != laidOut.shapeOf(after[index]) {
			return "", file.fragmentOf(written).problem(message)
		}
	}
	if len(after) > len(before) {
		return "", fragment{file: file}.problem(message)
	}
	return laidOut.Text, nil
}

// shapeOf lists the kinds of node in the expressions that the loader finds in the statement alone, or gives "" if it has an error.
func (f *File) shapeOf(written syntax.Statement) string {
	word := syntax.LeadingName(written.Text)
	if word == "use" {
		return word
	}
	l := &loader{spec: &Spec{names: map[string]declaration{}}, action: &Action{}}
	l.statement(f.fragmentOf(written), written.Broken)
	if written.Broken || len(l.problems) > 0 {
		return ""
	}
	parts := []string{word}
	for _, parsed := range l.current.expressions {
		parts = append(parts, "expression")
		ast.Find(parsed.root, func(node ast.Node) bool {
			parts = append(parts, reflect.TypeOf(node).String())
			return false
		})
	}
	return strings.Join(parts, "\n")
}
