package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/spec"
)

// moment is the model before or after an event.
type moment struct {
	variables map[string]term
	// entered is the array of screens, of which screen is the last.
	entered, screen term
	// isPast says that the code runs later, so what it reads of the app must be taken ahead of the input.
	isPast bool
}

func (m moment) past() moment {
	m.isPast = true
	return m
}

// scope translates expressions. What no run can change becomes a constant, through the spec's own evaluator.
type scope struct {
	*writer
	source *spec.Expression
	locals map[string]term
	// other is the moment that old() or new() reads.
	now, other moment
	// pointers are #, #index and #acc, by what follows the sign. depth counts the loops around.
	pointers map[string]term
	depth    int
}

// mostNodes bounds what defines that call each other can expand to in one event.
const mostNodes = 500_000

func (s scope) translate(e *spec.Expression) term { return s.translateAs(e, e.Root, false) }

// translateAs takes one node of an expression. As a subject, a list of widgets stays one column.
func (s scope) translateAs(e *spec.Expression, node ast.Node, isSubject bool) term {
	s.source = e
	made := s.node(node, isSubject)
	if made.isStale {
		s.refuse(e.Place, "this reads widgets as they were before the event, in a loop that also reads them afterwards; put the whole list in old()")
	}
	return made
}

// condition is true for one that is left out.
func (s scope) condition(e *spec.Expression) term {
	if e == nil {
		return known(true)
	}
	return s.certain(s.translate(e))
}

// certain is for a term that is always evaluated, whose error is therefore the spec's.
func (s scope) certain(t term) term {
	s.fail(t.err)
	return t
}

func (s scope) value(node ast.Node) term { return s.node(node, false) }

func (s scope) node(node ast.Node, isSubject bool) term {
	if s.isConstant(node, false) {
		if made, isFolded := s.fold(node); isFolded {
			return made
		}
	}
	if s.err != nil {
		return term{}
	}
	return s.taken(s.build(node, isSubject))
}

// taken moves a reading of the past ahead of the input, as soon as it stands by itself.
func (s scope) taken(made term) term {
	if made.isStale && made.loops == 0 && !made.isFresh {
		made.code, made.binds, made.isStale, made.picked = s.ahead("before", made.code), asAtom, false, nil
	}
	return made
}

func constants(terms map[string]term) map[string]any {
	values := map[string]any{}
	for name, t := range terms {
		if t.isKnown {
			values[name] = t.constant
		}
	}
	return values
}

func (s scope) fold(node ast.Node) (term, bool) {
	locals := constants(s.locals)
	for _, name := range []string{"screen", "$screen"} {
		if _, isLocal := s.locals[name]; !isLocal && s.outline.MeansScreen(name) && s.now.screen.isKnown {
			locals[name] = s.now.screen.constant
		}
	}
	value, err := s.outline.Fold(s.source, node, locals, constants(s.now.variables))
	if err != nil {
		return term{code: call("fail", quote(strings.SplitN(err.Error(), "\n", 2)[0])), err: err}, true
	}
	if _, isValue := literal(value, verbatim); !isValue {
		return term{}, false
	}
	return known(value), true
}

// changing are the functions whose results differ between runs or moments.
var changing = []string{"old", "new", "env", "secret", "unique", "totp", "fetch"}

// isConstant reports whether a node reads only what is known. inLoop says that # is that of a loop within the node that is asked about.
func (s scope) isConstant(node ast.Node, inLoop bool) bool {
	if s.nodes++; s.nodes > mostNodes {
		s.refuse(s.source.Place, "with its defines written out, this expression is too large")
		return false
	}
	all := func(nodes ...ast.Node) bool {
		return !slices.ContainsFunc(nodes, func(inner ast.Node) bool { return inner != nil && !s.isConstant(inner, inLoop) })
	}
	switch node := node.(type) {
	case *ast.IdentifierNode:
		if local, isLocal := s.locals[node.Value]; isLocal {
			return local.isKnown
		}
		return s.isConstantName(node.Value)
	case *ast.PointerNode:
		return inLoop
	case *ast.PredicateNode:
		return s.isConstant(node.Node, true)
	case *ast.VariableDeclaratorNode:
		return all(node.Value) && s.with(node.Name, known(nil)).isConstant(node.Expr, inLoop)
	case *ast.CallNode, *ast.BuiltinNode:
		name, arguments := callee(node)
		if name == "" {
			return all(node.(*ast.CallNode).Callee) && all(arguments...)
		}
		if s.outline.Calls(name) {
			return all(arguments...) && s.isConstantName(name)
		}
		return all(arguments...) && !slices.Contains(changing, name)
	}
	return all(children(node)...)
}

func (s scope) isConstantName(name string) bool {
	if variable, isVariable := s.now.variables[name]; isVariable {
		return variable.isKnown
	}
	if define, isDefine := s.outline.Defines[name]; isDefine {
		return s.inside(define, slices.Repeat([]term{known(nil)}, len(define.Parameters))).isConstant(define.Body.Root, false)
	}
	return s.outline.Widgets[name] == nil && (!s.outline.MeansScreen(name) || s.now.screen.isKnown)
}

// callee returns the name of a call, which is empty for a method, and its arguments.
func callee(node ast.Node) (string, []ast.Node) {
	if builtIn, is := node.(*ast.BuiltinNode); is {
		return builtIn.Name, builtIn.Arguments
	}
	called := node.(*ast.CallNode)
	if name, isName := called.Callee.(*ast.IdentifierNode); isName {
		return name.Value, called.Arguments
	}
	return "", called.Arguments
}

func children(node ast.Node) []ast.Node {
	switch node := node.(type) {
	case *ast.UnaryNode:
		return []ast.Node{node.Node}
	case *ast.ChainNode:
		return []ast.Node{node.Node}
	case *ast.BinaryNode:
		return []ast.Node{node.Left, node.Right}
	case *ast.MemberNode:
		return []ast.Node{node.Node, node.Property}
	case *ast.SliceNode:
		return []ast.Node{node.Node, node.From, node.To}
	case *ast.ConditionalNode:
		return []ast.Node{node.Cond, node.Exp1, node.Exp2}
	case *ast.PairNode:
		return []ast.Node{node.Key, node.Value}
	case *ast.ArrayNode:
		return node.Nodes
	case *ast.SequenceNode:
		return node.Nodes
	case *ast.MapNode:
		return node.Pairs
	}
	return nil
}

func (s scope) with(name string, value term) scope {
	locals := map[string]term{}
	maps.Copy(locals, s.locals)
	locals[name], s.locals = value, locals
	return s
}

// inside returns the scope of a define's body, which is written out wherever it is used.
func (s scope) inside(define spec.DefineOutline, arguments []term) scope {
	s.source, s.locals = define.Body, map[string]term{}
	for index, name := range define.Parameters {
		s.locals[name] = arguments[index]
	}
	return s
}

func (s scope) build(node ast.Node, isSubject bool) term {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		if local, isLocal := s.locals[node.Value]; isLocal {
			return local
		}
		return s.declared(node.Value, nil, isSubject)
	case *ast.PointerNode:
		return s.pointers[node.Name]
	case *ast.ChainNode:
		return s.node(node.Node, isSubject)
	case *ast.MemberNode:
		return s.member(node, nil, isSubject)
	case *ast.CallNode, *ast.BuiltinNode:
		name, arguments := callee(node)
		if name != "" {
			return s.function(name, arguments, isSubject)
		}
		return s.member(node.(*ast.CallNode).Callee.(*ast.MemberNode), each(arguments, s.value), isSubject)
	case *ast.UnaryNode:
		inner := s.value(node.Node)
		if node.Operator == "!" || node.Operator == "not" {
			return madeOf("!"+inner.within(asAtom), asPrefix, inner)
		}
		return madeOf("0 "+node.Operator+" "+inner.operand(), asCompound, inner)
	case *ast.BinaryNode:
		return s.binary(node)
	case *ast.ConditionalNode:
		condition := s.value(node.Cond)
		if condition.isKnown {
			return s.node(map[bool]ast.Node{true: node.Exp1, false: node.Exp2}[condition.is(true)], isSubject)
		}
		return choice(condition, s.node(node.Exp1, isSubject), s.node(node.Exp2, isSubject))
	case *ast.VariableDeclaratorNode:
		return s.with(node.Name, s.value(node.Value)).value(node.Expr)
	case *ast.SequenceNode:
		return s.value(node.Nodes[len(node.Nodes)-1])
	case *ast.SliceNode:
		parts := []term{s.value(node.Node), known(0)}
		if node.From != nil {
			parts[1] = s.value(node.From)
		}
		if node.To != nil {
			parts = append(parts, s.value(node.To))
		}
		return holding(call("slice", codes(parts)...), asAtom, parts...)
	case *ast.ArrayNode:
		items := each(node.Nodes, s.value)
		return holding(array(codes(items)), asAtom, items...)
	case *ast.MapNode:
		pairs := each(node.Pairs, s.value)
		return holding(object(codes(pairs)), asCompound, pairs...)
	case *ast.PairNode:
		name, value := s.value(node.Key), s.value(node.Value)
		if text, isText := name.constant.(string); isText {
			return holding(key(text)+": "+value.code, asAtom, value)
		}
		return holding("["+name.code+"]: "+value.code, asAtom, name, value)
	}
	s.refuse(s.source.Place, "%s has no counterpart in the test", node)
	return term{}
}

// comparing names the function of the test that stands for an operator.
var comparing = map[string]string{"==": "same", "!=": "!same", "in": "isIn", "contains": "contains", "startsWith": "hasPrefix", "endsWith": "hasSuffix", "..": "range"}

func (s scope) binary(node *ast.BinaryNode) term {
	operator, left := node.Operator, s.value(node.Left)
	if symbol, isWord := map[string]string{"and": "&&", "or": "||", "^": "**"}[operator]; isWord {
		operator = symbol
	}
	if span, isRange := node.Right.(*ast.BinaryNode); isRange && operator == "in" && span.Operator == ".." {
		return calling("between", left, s.value(span.Left), s.value(span.Right))
	}
	if operator == "&&" && left.is(false) || operator == "||" && left.is(true) {
		return left
	}
	right := s.value(node.Right)
	switch operator {
	case "&&", "||":
		if left.isKnown {
			return right
		}
		return madeOf(left.within(asPrefix)+" "+operator+" "+right.within(asPrefix), asCompound, left, right)
	case "??":
		return holding(left.within(asPrefix)+" ?? "+right.within(asPrefix), asCompound, left, right)
	case "**":
		return madeOf(call("Math.pow", left.operand(), right.operand()), asAtom, left, right)
	case "matches":
		expression := call("new RegExp", right.code, `"u"`)
		if source, isText := right.constant.(string); isText {
			expression = s.regexp(s.source.Place, source)
		}
		return madeOf(expression+".test(plain("+left.operand()+"))", asAtom, left, right)
	}
	if function := comparing[operator]; function != "" {
		made := calling(function, left, right)
		made.binds = asPrefix
		return made
	}
	return madeOf(left.operand()+" "+operator+" "+right.operand(), asCompound, left, right)
}

func (w *writer) regexp(place spec.Place, source string) string {
	converted, err := pattern(source)
	if err != nil {
		w.refuse(place, "%v", err)
	}
	return "/" + converted + "/u"
}

// Functions by what the test's own of that name take and give.
var (
	loopFunctions = strings.Fields("all any none one filter find findLast findIndex findLastIndex count map sum groupBy sortBy reduce")
	// listFunctions give a list of some of their first argument's items, and itemFunctions one of them.
	listFunctions  = strings.Fields("filter sortBy take reverse uniq without")
	itemFunctions  = strings.Fields("find findLast first last get")
	otherFunctions = strings.Fields("map groupBy reduce sort concat flatten append merge keys values toPairs fromPairs")
	plainFunctions = strings.Fields(`all any none one findIndex findLastIndex count sum len string int float abs ceil floor round upper lower toBase64 fromBase64
		trim trimPrefix trimSuffix split splitAfter replace repeat join indexOf lastIndexOf hasPrefix hasSuffix max min mean median fromJSON indices number fixed env secret unique totp`)
)

func (s scope) function(name string, nodes []ast.Node, isSubject bool) term {
	switch {
	case s.outline.Calls(name):
		return s.declared(name, each(nodes, s.value), isSubject)
	case name == "old" || name == "new":
		s.now, s.other = s.other, s.now
		return s.value(nodes[0])
	case name == "fetch":
		return s.fetch("", each(nodes, s.value))
	case name == "with":
		name = "merge"
	case !slices.Contains(slices.Concat(listFunctions, itemFunctions, otherFunctions, plainFunctions), name):
		s.refuse(s.source.Place, "the test has no %s() for a value that depends on the app", name)
	}
	var arguments []term
	for _, node := range nodes {
		if body, isBody := node.(*ast.PredicateNode); isBody {
			arguments = append(arguments, s.lambda(body, arguments[0]))
		} else {
			arguments = append(arguments, s.value(node))
		}
	}
	if name == "number" {
		// The language writes its own numbers in one way, whatever the app's is.
		if inner := arguments[0].code; strings.HasPrefix(inner, "fixed(") || strings.HasPrefix(inner, "string(") {
			arguments = append(arguments, known("en"))
		}
	}
	made := holding(call(name, codes(arguments)...), asAtom, arguments...)
	if slices.Contains(loopFunctions, name) || name == "totp" {
		made.code, made.binds = "await "+made.code, asPrefix
	}
	made.mayBeNil = slices.Contains(itemFunctions, name) || strings.HasSuffix(name, "Index") || name == "fromJSON"
	switch {
	case slices.Contains(plainFunctions, name):
		made.hasWidgets = false
	case name == "map":
		made.hasWidgets = arguments[1].hasWidgets
	case slices.Contains(listFunctions, name):
		made.items = arguments[0].items
	case slices.Contains(itemFunctions, name):
		made.widget = arguments[0].items
	}
	return made
}

// lambda translates the body of a loop over a list.
func (s scope) lambda(body *ast.PredicateNode, list term) term {
	own, suffix := uint64(1)<<min(s.depth, 63), ""
	if s.depth++; s.depth > 1 {
		suffix = fmt.Sprint(s.depth)
	}
	from := origins{hasWidgets: list.hasWidgets, loops: own}
	s.pointers = map[string]term{
		"":      {code: "item" + suffix, widget: list.items, origins: from},
		"index": {code: "index" + suffix, origins: origins{loops: own}},
		"acc":   {code: "total" + suffix, origins: from},
	}
	inner, parameters := s.value(body.Node), []string{"item" + suffix, "index" + suffix, "total" + suffix}
	for len(parameters) > 1 && !strings.Contains(inner.code, parameters[len(parameters)-1]) {
		parameters = parameters[:len(parameters)-1]
	}
	if strings.HasPrefix(inner.code, "{") {
		inner.code = "(" + inner.code + ")"
	}
	made := holding(call("async ", parameters...)+" => "+inner.code, asCompound, inner)
	made.loops &^= own
	return made
}
