package spec

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// screenWord stands for the current screen unless the spec declares that name. ownScreenWord always does.
const (
	screenWord    = "screen"
	ownScreenWord = "$screen"
)

// meansScreen reports whether a name that is no local stands for the current screen.
func (s *Spec) meansScreen(name string) bool {
	return name == ownScreenWord || name == screenWord && s.names[name] == nil
}

// namesScreen reports whether a name that is no local stands for the screen that has it.
func (s *Spec) namesScreen(name string) bool { return s.names[name] == nil && s.screen(name) != nil }

func (s scope) currentScreen(node ast.Node) *valueType {
	if s.spec.screens == nil && !s.spec.incomplete {
		return s.fail(node, `the spec has no screens; declare one as in: screen Inbox = heading "Inbox"`)
	}
	s.expression.reads.add(reads{functions: []string{screenWord}})
	return textType
}

// checkScreenNames refuses a comparison of the current screen with a text that names none, which could never hold.
func (s scope) checkScreenNames(node *ast.BinaryNode) {
	for _, sides := range [][2]ast.Node{{node.Left, node.Right}, {node.Right, node.Left}} {
		name, isName := sides[0].(*ast.IdentifierNode)
		if !isName || s.locals[name.Value] != nil || name.Value != screenWord || !s.spec.meansScreen(name.Value) || s.spec.screens == nil {
			continue
		}
		others := []ast.Node{sides[1]}
		if list, isList := sides[1].(*ast.ArrayNode); isList {
			others = list.Nodes
		}
		for _, other := range others {
			if literal, isLiteral := other.(*ast.StringNode); isLiteral {
				at := s.expression.at(literal)
				at.text = literal.Value
				s.screenNamed(at)
			}
		}
	}
}

func (e *evaluator) screen([]any) (any, error) {
	names := e.state.Screens()
	if len(names) != 1 {
		return nil, errUnknown
	}
	if e.readings != nil {
		e.record(screenWord, bareWord(names[0]), nil)
	}
	return names[0], nil
}

// cutScreens splits off the "on A or B" that may follow an expression. A variable may be called on, so a text that is an expression stays whole.
func cutScreens(source fragment) (fragment, []fragment) {
	if _, problem := parseExpression(source); problem == nil {
		return source, nil
	}
	for _, rest, found := source.cut("on"); found; _, rest, found = rest.cut("on") {
		before := source.slice(0, rest.offset-source.offset)
		before = before.slice(0, max(len(before.text)-len("on"), 0))
		if _, problem := parseExpression(before); problem == nil && rest.text != "" {
			return before, screenList(rest)
		}
	}
	return source, nil
}

// screenList reads names that are set apart by commas or by "or".
func screenList(source fragment) (names []fragment) {
	for _, item := range source.commaList() {
		for found := true; found; {
			var name fragment
			name, item, found = item.cut("or")
			names = append(names, name)
		}
	}
	return names
}

// limitToScreens makes an expect's screens the first part of its when.
func (l *loader) limitToScreens(r *rule, names []fragment) {
	listed := mapped(names, func(name fragment) ast.Node { return &ast.StringNode{Value: name.text} })
	var isThere ast.Node = &ast.BinaryNode{Operator: "in", Left: &ast.IdentifierNode{Value: ownScreenWord}, Right: &ast.ArrayNode{Nodes: listed}}
	if r.onNames = names; r.when != nil {
		r.when.root = &ast.BinaryNode{Operator: "&&", Left: isThere, Right: r.when.root}
		return
	}
	r.when = &expression{source: names[0], root: isThere}
	l.current.expressions = append(l.current.expressions, r.when)
}

// foreseeScreen moves the next state on early, for the expects that are read before the step is finished. That reports any error.
func (s *Step) foreseeScreen(next *State) {
	if slices.Contains(next.model.spec.builtIns, screenWord) {
		_ = s.travel(next)
	}
}
