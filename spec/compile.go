package spec

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// compile turns each checked expression into a program for expr's machine. The
// names of the spec become calls to the evaluator, which $env carries.
func (a *analyzer) compile() {
	config := conf.CreateNew()
	config.Optimize = false
	for name, function := range runtimeFunctions {
		config.Functions[name] = &builtin.Function{Name: name, Func: function}
	}
	for _, e := range a.used {
		root := lowering{spec: a.spec, expression: e, parameters: e.parameters}.node(e.root, e.isSubject)
		e.readsArguments = ast.Find(root, func(node ast.Node) bool {
			name, isName := node.(*ast.IdentifierNode)
			return isName && name.Value == "$argument"
		}) != nil
		var err error
		if e.program, err = compiler.Compile(&parser.Tree{Node: root, Source: file.NewSource(e.source.text)}, config); err != nil {
			a.report(e.source, "this expression cannot be compiled: %.200s", err)
		}
	}
}

// lowering builds the tree that is compiled. It leaves the parsed tree as it is.
type lowering struct {
	spec       *Spec
	expression *expression
	parameters []string
	// bound are the names of the enclosing lets.
	bound []string
	// loops counts the enclosing predicates.
	loops int
}

func constant(value any) ast.Node { return &ast.ConstantNode{Value: value} }

func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}

// callEvaluator calls a runtime function that takes the evaluator first.
func callEvaluator(name string, arguments ...ast.Node) ast.Node {
	return call(name, append([]ast.Node{&ast.IdentifierNode{Value: "$env"}}, arguments...)...)
}

func (l lowering) value(node ast.Node) ast.Node {
	if node == nil {
		return nil
	}
	return l.node(node, false)
}

func (l lowering) values(nodes []ast.Node) []ast.Node {
	lowered := make([]ast.Node, len(nodes))
	for index, node := range nodes {
		lowered[index] = l.value(node)
	}
	return lowered
}

// node lowers one node. As the subject of a property, a list of widgets stays whole.
func (l lowering) node(node ast.Node, isSubject bool) ast.Node {
	lowered := l.rebuild(node, isSubject)
	if lowered != node {
		lowered.SetLocation(node.Location())
	}
	return lowered
}

func (l lowering) rebuild(node ast.Node, isSubject bool) ast.Node {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		if slices.Contains(l.bound, node.Value) {
			return node
		}
		if index := slices.Index(l.parameters, node.Value); index >= 0 {
			return callEvaluator("$argument", constant(index))
		}
		if l.spec.meansDuration(node.Value, l.expression) {
			return callEvaluator("$interval")
		}
		if l.spec.meansScreen(node.Value) {
			return callEvaluator(ownScreenWord)
		}
		if l.spec.namesScreen(node.Value) {
			return constant(node.Value)
		}
		return l.declared(node.Value, nil, isSubject)
	case *ast.MemberNode:
		return l.member(node, nil, isSubject)
	case *ast.ChainNode:
		return l.node(node.Node, isSubject)
	case *ast.CallNode:
		if member, isMethod := node.Callee.(*ast.MemberNode); isMethod {
			return l.member(member, l.values(node.Arguments), isSubject)
		}
		return l.function(node.Callee.(*ast.IdentifierNode).Value, node.Arguments, isSubject)
	case *ast.BuiltinNode:
		return l.function(node.Name, node.Arguments, isSubject)
	case *ast.BinaryNode:
		return l.binary(node)
	case *ast.UnaryNode:
		return &ast.UnaryNode{Operator: node.Operator, Node: l.value(node.Node)}
	case *ast.SliceNode:
		return call("$slice", l.value(node.Node), cmp.Or(l.value(node.From), constant(0)), cmp.Or(l.value(node.To), constant(math.MaxInt)))
	case *ast.PredicateNode:
		l.loops++
		return &ast.PredicateNode{Node: l.value(node.Node)}
	case *ast.ConditionalNode:
		return &ast.ConditionalNode{Cond: l.value(node.Cond), Exp1: l.node(node.Exp1, isSubject), Exp2: l.node(node.Exp2, isSubject)}
	case *ast.VariableDeclaratorNode:
		value := l.value(node.Value)
		l.bound = append(slices.Clip(l.bound), node.Name)
		return &ast.VariableDeclaratorNode{Name: node.Name, Value: value, Expr: l.value(node.Expr)}
	case *ast.SequenceNode:
		return &ast.SequenceNode{Nodes: l.values(node.Nodes)}
	case *ast.ArrayNode:
		if list, err := literalValue(node); err == nil && ast.Find(node, isCall) == nil {
			return constant(list)
		}
		return &ast.ArrayNode{Nodes: l.values(node.Nodes)}
	case *ast.MapNode:
		return &ast.MapNode{Pairs: l.values(node.Pairs)}
	case *ast.PairNode:
		return &ast.PairNode{Key: l.value(node.Key), Value: l.value(node.Value)}
	}
	return node
}

func isCall(node ast.Node) bool {
	_, found := node.(*ast.CallNode)
	return found
}

func (l lowering) binary(node *ast.BinaryNode) ast.Node {
	if gauged := l.gauged(node); gauged != nil {
		return gauged
	}
	lower := l.value
	if l.comparesOutside(node) {
		lower = l.noted
	}
	left, right := lower(node.Left), lower(node.Right)
	span, isBinary := right.(*ast.BinaryNode)
	switch {
	case node.Operator == "==":
		return call("$equal", left, right)
	case node.Operator == "!=":
		return &ast.UnaryNode{Operator: "!", Node: call("$equal", left, right)}
	case node.Operator == "in" && isBinary && span.Operator == "..":
		return call("$between", left, span.Left, span.Right)
	case node.Operator == "in":
		return call("$in", left, right)
	case node.Operator == "matches":
		return &ast.BinaryNode{Operator: node.Operator, Left: call("$plain", left), Right: plainPattern(right)}
	case slices.Contains([]string{"contains", "startsWith", "endsWith"}, node.Operator):
		left, right = call("$plain", left), call("$plain", right)
	}
	return &ast.BinaryNode{Operator: node.Operator, Left: left, Right: right}
}

func (l lowering) declared(name string, arguments []ast.Node, isSubject bool) ast.Node {
	switch declared := l.spec.names[name].(type) {
	case *variable:
		return callEvaluator("$variable", constant(declared))
	case *define:
		return callEvaluator("$define", append([]ast.Node{constant(declared)}, arguments...)...)
	}
	declared := l.spec.names[name].(*widget)
	lowered := call("$widget", append([]ast.Node{constant(declared)}, arguments...)...)
	if declared.isList && !isSubject {
		return callEvaluator("$items", lowered)
	}
	return lowered
}

// access describes one step of a path, for the evaluator.
type access struct {
	isSubject, optional, isCall bool
}

func (l lowering) member(node *ast.MemberNode, arguments []ast.Node, isSubject bool) ast.Node {
	if l.isDownloadsText(node) {
		return callEvaluator("$downloaded", l.node(node.Node, true))
	}
	how := access{isSubject: isSubject, isCall: arguments != nil}
	for link := node; link != nil && !how.optional; link, _ = link.Node.(*ast.MemberNode) {
		how.optional = link.Optional
	}
	return callEvaluator("$member", append([]ast.Node{constant(&how), l.node(node.Node, true), l.value(node.Property)}, arguments...)...)
}

// writesNumber reports whether a node is a call that writes a number in the language's own way, whatever the app's is.
func (l lowering) writesNumber(node ast.Node) bool {
	name, _, isCall := strings.Cut(node.String(), "(")
	_, isSum := node.(*ast.BinaryNode)
	return isCall && !isSum && (name == "fixed" || name == "string") && !l.spec.callsDeclared(name)
}

func (l lowering) function(name string, arguments []ast.Node, isSubject bool) ast.Node {
	lowered := l.values(arguments)
	switch {
	case l.spec.callsDeclared(name):
		return l.declared(name, lowered, isSubject)
	case name == "old" || name == "new":
		// Arguments run in order, so the value is worked out between the two swaps.
		return callEvaluator("$swap", callEvaluator("$swap"), lowered[0])
	case name == "zscore":
		return callEvaluator("$score", append([]ast.Node{constant(new(l.gauge(arguments[0])))}, lowered...)...)
	case slices.Contains([]string{"mean", "median", "max", "min"}, name) && len(lowered) == 1:
		lowered[0] = callEvaluator("$filled", lowered[0])
	case name == "number" && l.writesNumber(arguments[0]):
		return callEvaluator("$number", lowered[0], constant("en"))
	case slices.Contains(searchingFunctions, name) && len(lowered) > 1:
		return searching(name, lowered)
	case runtimeFunctions["$"+name] != nil:
		return callEvaluator("$"+name, lowered...)
	case takesPredicate(name) && (l.loops > 0 || len(l.parameters) > 0):
		lowered[0] = callEvaluator("$spend", lowered[0])
	}
	if name == "sortBy" {
		// expr's own may exchange items whose keys are equal.
		pair := &ast.PredicateNode{Node: &ast.ArrayNode{Nodes: []ast.Node{&ast.PointerNode{}, lowered[1].(*ast.PredicateNode).Node}}}
		return call("$sortPairs", &ast.BuiltinNode{Name: "map", Arguments: []ast.Node{lowered[0], pair}}, append(lowered[2:], constant("asc"))[0])
	}
	return &ast.BuiltinNode{Name: name, Arguments: lowered}
}
