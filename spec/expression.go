package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// expression is an expression of a spec, or a branch of one.
type expression struct {
	source fragment
	root   ast.Node
	// parameters are the names that stand for the arguments it is run with.
	parameters []string
	// isSubject says that a list it names stays a whole column, and does not become its items.
	isSubject bool
	// inInterval says that it is the condition of a property.
	inInterval bool
	reads      reads
	// readsArguments says that it names one of its parameters.
	readsArguments bool
	// olds are the arguments of its old() calls that fetch.
	olds    []*expression
	program *vm.Program
}

// reads is what an expression depends on, directly or through defines.
type reads struct {
	declarations []declaration
	// functions are the names of the built-ins that it calls or reads.
	functions []string
	needs     []Need
	dialog    bool
}

func (r *reads) add(other reads) {
	r.declarations = union(r.declarations, other.declarations...)
	r.functions = union(r.functions, other.functions...)
	r.needs = union(r.needs, other.needs...)
	r.dialog = r.dialog || other.dialog
}

// has reports whether one of the built-ins is read.
func (r *reads) has(functions ...string) bool {
	return slices.ContainsFunc(functions, func(name string) bool { return slices.Contains(r.functions, name) })
}

// readsApp reports whether the expression reads a widget or the server.
func (e *expression) readsApp() bool {
	return e != nil && (readsOf[*widget](e) != nil || e.reads.has(fetchFunction))
}

// readsOf returns the declarations of one kind that the expression reads.
func readsOf[Kind declaration](e *expression) []Kind {
	var found []Kind
	if e != nil {
		for _, declared := range e.reads.declarations {
			if one, matches := declared.(Kind); matches {
				found = append(found, one)
			}
		}
	}
	return found
}

func (e *expression) variableNames() []string {
	return mapped(readsOf[*variable](e), func(read *variable) string { return read.name })
}

func (e *expression) isConstant() bool {
	return !e.readsApp() && !e.reads.has(screenWord) && readsOf[*variable](e) == nil
}

// branch returns the expression rooted at one of e's nodes.
func (e *expression) branch(node ast.Node) *expression {
	return &expression{source: e.source, root: node, parameters: e.parameters, reads: e.reads, inInterval: e.inInterval}
}

// at returns the text from where the node's operator or name stands.
func (e *expression) at(node ast.Node) fragment { return e.source.atCharacter(node.Location().From) }

var tokenPattern = regexp.MustCompile(`unexpected token (?:\w+\((".*")\)|EOF)`)

func parseExpression(source fragment) (*expression, *Problem) {
	if source.text == "" {
		return nil, source.problem("an expression is missing here")
	}
	tree, err := parser.Parse(source.text)
	if err == nil {
		return &expression{source: source, root: tree.Node}, nil
	}
	fault := &file.Error{Message: err.Error()}
	errors.As(err, &fault)
	at, message := source.atCharacter(fault.From), fault.Message
	token := tokenPattern.FindStringSubmatch(message)
	switch word, _ := at.name(); {
	case token != nil && token[1] == "":
		at, message = source.after(len(source.text)), "the expression ends too soon"
	case token != nil && token[1] == `"="` && strings.Contains(source.text, "==="):
		message = "write == to compare, not ==="
	case token != nil && token[1] == `"="`:
		message = "= assigns; write == to compare"
	case token != nil && token[1] == `"#"`:
		message = "# is the item in a predicate, such as filter(xs, # > 0); a comment starts with //"
	case token != nil && token[1] == `"."`:
		message = ".field needs something before it, except in a predicate such as filter(xs, .done)"
	case word.text == "when":
		message = "only do, post, expect, goto, enter, leave and finish take a when"
	case token != nil:
		message = "did not expect " + token[1] + " here"
		if len(word.text) > 2 && strings.HasPrefix(word.text, "w") && strings.Contains(word.text, "n") {
			message += "; did you mean when?"
		}
	case message == "invalid char escape":
		message = "unknown escape in a string; double the backslash, or write the string in `backquotes`"
	}
	return nil, at.problem("%s", message)
}
