package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/parser"
	"github.com/grafana/sobek/token"
)

// fault is one small edit of a script.
type fault struct {
	app, file, rule string
	line            int
	// from and to bound the text that is replaced.
	from, to    int
	replacement string
	// within is where the statement around it starts.
	within int
}

func (f fault) name() string {
	return fmt.Sprintf("%s/%s:%d:%d %s", f.app, f.file, f.line, f.from, f.rule)
}

// beacon tells the server, once for each page, that the statement at an offset is about to run.
func beacon(file string, offset int) string {
	return fmt.Sprintf(`(self.ran ??= {})[%[1]q] ??= fetch("/ran?at=" + %[1]q, { keepalive: true }).catch(() => {});`, fmt.Sprint(file, ":", offset))
}

// plantedIn returns the script with the fault, and a beacon before it.
func (f fault) plantedIn(script string) string {
	return script[:f.within] + ";" + beacon(f.file, f.within) + script[f.within:f.from] + f.replacement + script[f.to:]
}

// probed returns a sound script with a beacon wherever one of the faults would have it.
func probed(script, file string, faults []fault) string {
	var offsets []int
	for _, own := range faults {
		if own.file == file {
			offsets = append(offsets, own.within)
		}
	}
	for _, offset := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(offsets)))) {
		script = script[:offset] + ";" + beacon(file, offset) + script[offset:]
	}
	return script
}

var swaps = map[token.Token]struct{ rule, operator string }{
	token.STRICT_EQUAL: {"flipped comparison", "!=="}, token.STRICT_NOT_EQUAL: {"flipped comparison", "==="},
	token.EQUAL: {"flipped comparison", "!="}, token.NOT_EQUAL: {"flipped comparison", "=="},
	token.LESS: {"flipped comparison", ">="}, token.GREATER: {"flipped comparison", "<="},
	token.LESS_OR_EQUAL: {"flipped comparison", ">"}, token.GREATER_OR_EQUAL: {"flipped comparison", "<"},
	token.LOGICAL_AND: {"swapped operator", "||"}, token.LOGICAL_OR: {"swapped operator", "&&"}, token.MINUS: {"swapped operator", "+"},
}

// finder goes through a script's syntax tree.
type finder struct {
	app, file, script string
	faults            []fault
}

// faultsOf returns every edit that the rules allow inside the functions of a script.
func faultsOf(app, file, script string) ([]fault, error) {
	program, err := parser.ParseFile(nil, file, script, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	f := &finder{app: app, file: file, script: script}
	f.visit(reflect.ValueOf(program.Body), -1)
	return f.faults, nil
}

func bounds(node ast.Node) (from, to int) { return int(node.Idx0()) - 1, int(node.Idx1()) - 1 }

func (f *finder) visit(value reflect.Value, within int) {
	switch value.Kind() {
	case reflect.Interface:
		f.visit(value.Elem(), within)
	case reflect.Slice:
		for index := range value.Len() {
			f.visit(value.Index(index), within)
		}
	case reflect.Pointer:
		if block, isBlock := value.Interface().(*ast.BlockStatement); isBlock && block != nil {
			for _, statement := range block.List {
				f.visitStatement(statement)
			}
		} else if !value.IsNil() {
			f.edit(value.Interface(), within)
			f.visit(value.Elem(), within)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			// The declarations are listed a second time beside the body.
			if field.IsExported() && field.Name != "DeclarationList" {
				f.visit(inner, within)
			}
		}
	}
}

func (f *finder) visitStatement(statement ast.Statement) {
	from, to := bounds(statement)
	if _, isIf := statement.(*ast.IfStatement); isIf {
		// The parser does not say where one starts.
		test, _ := bounds(statement.(*ast.IfStatement).Test)
		from = strings.LastIndex(f.script[:test], "if")
	}
	// Only a statement that starts its line is sure to start there, and not at a bracket before.
	if from < 0 || strings.TrimSpace(f.script[strings.LastIndex(f.script[:from], "\n")+1:from]) != "" {
		f.visit(reflect.ValueOf(statement), -1)
		return
	}
	if own, isPlain := statement.(*ast.ExpressionStatement); isPlain && !strings.Contains(f.script[from:to], "function") {
		if _, isDirective := own.Expression.(*ast.StringLiteral); isDirective {
			return
		}
		f.add("dropped statement", from, from, from, "if (false) ")
	}
	f.visit(reflect.ValueOf(statement), from)
}

func (f *finder) edit(node any, within int) {
	switch node := node.(type) {
	case *ast.BinaryExpression:
		_, left := bounds(node.Left)
		right, _ := bounds(node.Right)
		if swap, isSwapped := swaps[node.Operator]; isSwapped && left < right {
			at := left + strings.Index(f.script[left:right], node.Operator.String())
			f.add(swap.rule, within, at, at+len(node.Operator.String()), swap.operator)
		}
	case *ast.UnaryExpression:
		if from, _ := bounds(node); node.Operator == token.NOT {
			f.add("dropped negation", within, from, from+1, "!!")
		}
	case *ast.BooleanLiteral:
		from, to := bounds(node)
		f.add("flipped constant", within, from, to, fmt.Sprint(!node.Value))
	case *ast.NumberLiteral:
		from, to := bounds(node)
		f.add("off by one", within, from, to, "("+node.Literal+" + 1)")
	}
}

func (f *finder) add(rule string, within, from, to int, replacement string) {
	if within < 0 || from < within {
		return
	}
	made := fault{f.app, f.file, rule, 1 + strings.Count(f.script[:from], "\n"), from, to, replacement, within}
	if _, err := parser.ParseFile(nil, f.file, made.plantedIn(f.script), 0, parser.WithDisableSourceMaps); err == nil {
		f.faults = append(f.faults, made)
	}
}
