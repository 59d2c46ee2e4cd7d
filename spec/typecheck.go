package spec

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// scope is what the checker knows inside one expression.
type scope struct {
	*analyzer
	expression *expression
	locals     map[string]*valueType
	// lets are those that enclose the node, the innermost last.
	lets []*ast.VariableDeclaratorNode
	// item and total are the types of # and #acc.
	item, total *valueType
	// shift is "old" or "new" where that function is allowed.
	shift string
}

func (s scope) fail(node ast.Node, format string, arguments ...any) *valueType {
	s.report(s.expression.at(node), format, arguments...)
	return anyType
}

func (s scope) uses(declared declaration) {
	s.expression.reads.add(reads{declarations: []declaration{declared}})
}

// want checks a node that must be of one of the kinds, which what names in the error.
func (s scope) want(node ast.Node, what string, kinds ...kind) *valueType {
	found := s.check(node)
	if found.may(kinds...) {
		return found
	}
	return s.fail(leftmost(node), "%s, not %s%s", what, article(found), conversionHint(found, kinds[0]))
}

func article(t *valueType) string {
	switch text := t.String(); t.kind {
	case kindWidget:
		return "the " + text
	case kindNil, kindRecord:
		return text
	case kindInt:
		return "an " + text
	default:
		return "a " + text
	}
}

func conversionHint(found *valueType, wanted kind) string {
	switch {
	case found.kind == kindWidget && wanted == kindBool:
		return "; add a property, such as .visible"
	case found.kind == kindWidget:
		return "; add a property, such as .text"
	case found.kind == kindText && (wanted == kindInt || wanted == kindFloat):
		return "; int() or number() turns a string into a number"
	case found.numeric() && wanted == kindText:
		return "; string() turns a number into a string"
	case found.kind == kindFloat && wanted == kindInt:
		return "; int() makes it whole"
	}
	return ""
}

// leftmost finds the node at which the text of a compound starts.
func leftmost(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.BinaryNode:
		return leftmost(node.Left)
	case *ast.MemberNode:
		return leftmost(node.Node)
	case *ast.ChainNode:
		return leftmost(node.Node)
	case *ast.CallNode:
		return leftmost(node.Callee)
	case *ast.ConditionalNode:
		return leftmost(node.Cond)
	}
	return node
}

func (s scope) check(node ast.Node) *valueType {
	switch node := node.(type) {
	case *ast.NilNode:
		return nilType
	case *ast.BoolNode:
		return boolType
	case *ast.IntegerNode:
		return intType
	case *ast.FloatNode:
		return floatType
	case *ast.StringNode:
		return textType
	case *ast.IdentifierNode:
		return s.identifier(node)
	case *ast.UnaryNode:
		if node.Operator == "-" || node.Operator == "+" {
			return s.want(node.Node, node.Operator+" needs a number", kindInt, kindFloat)
		}
		s.want(node.Node, node.Operator+" applies only to what stands right after it, and needs a boolean", kindBool)
		return boolType
	case *ast.BinaryNode:
		return s.binary(node)
	case *ast.ChainNode:
		return s.check(node.Node)
	case *ast.MemberNode:
		return s.member(node, s.check(node.Node))
	case *ast.SliceNode:
		for _, bound := range []ast.Node{node.From, node.To} {
			if bound != nil {
				s.want(bound, "a bound must be an integer", kindInt)
			}
		}
		return s.want(node.Node, "only a list or a string can be sliced", kindList, kindText)
	case *ast.CallNode:
		return s.call(node)
	case *ast.BuiltinNode:
		return s.function(node, node.Name, node.Arguments)
	case *ast.PointerNode:
		return map[string]*valueType{"": s.item, "index": intType, "acc": s.total}[node.Name].or(func() *valueType {
			return s.fail(node, "#%s means nothing here; a predicate has #, #index and, in reduce, #acc", node.Name)
		})
	case *ast.ConditionalNode:
		s.want(node.Cond, "a condition must be a boolean", kindBool)
		return join(s.check(node.Exp1), s.check(node.Exp2))
	case *ast.VariableDeclaratorNode:
		value := s.check(node.Value)
		s.locals = maps.Clone(s.locals)
		s.locals[node.Name], s.lets = value, append(slices.Clip(s.lets), node)
		s.noteLet(node, value)
		return s.check(node.Expr)
	case *ast.SequenceNode:
		last := nilType
		for _, step := range node.Nodes {
			last = s.check(step)
		}
		return last
	case *ast.ArrayNode:
		element := openType
		for _, item := range node.Nodes {
			element = join(element, s.check(item))
		}
		return listOf(element)
	case *ast.MapNode:
		return s.record(node)
	}
	return s.fail(node, "a spec cannot hold this kind of value")
}

func (t *valueType) or(otherwise func() *valueType) *valueType {
	if t == nil {
		return otherwise()
	}
	return t
}

func (s scope) record(node *ast.MapNode) *valueType {
	record, computed := &valueType{kind: kindRecord, fields: map[string]*valueType{}}, false
	for index, item := range node.Pairs {
		pair := item.(*ast.PairNode)
		name := strconv.Itoa(index)
		if key, isName := pair.Key.(*ast.StringNode); isName {
			name = key.Value
		} else {
			s.want(pair.Key, "a key must be a string", kindText)
			computed = true
		}
		record.fields[name] = s.check(pair.Value)
	}
	if computed {
		return mapOf(record.item())
	}
	return record
}

func (s scope) identifier(node *ast.IdentifierNode) *valueType {
	s.noteIdentifier(node)
	if local, found := s.locals[node.Value]; found {
		return local
	}
	if s.spec.meansDuration(node.Value, s.expression) {
		s.expression.reads.add(reads{functions: []string{intervalDuration}})
		return floatType
	}
	if s.spec.meansScreen(node.Value) {
		return s.currentScreen(node)
	}
	if s.spec.namesScreen(node.Value) {
		return textType
	}
	switch declared := s.spec.names[node.Value].(type) {
	case *variable:
		s.uses(declared)
		return s.variableType(declared)
	case *define:
		return s.callDefine(node, declared, nil)
	case *widget:
		return s.widgetType(node, declared, nil)
	}
	if s.spec.incomplete {
		return anyType
	}
	hint := snapshot.DidYouMean(node.Value, slices.AppendSeq(slices.AppendSeq(s.spec.ScreenNames(), maps.Keys(s.spec.names)), maps.Keys(s.locals)))
	switch {
	case node.Value == "any":
		hint = "; any stands alone, as in: post x.text = any"
	case node.Value == "null":
		hint = "; did you mean nil?"
	case strings.EqualFold(node.Value, "true") || strings.EqualFold(node.Value, "false"):
		hint = "; did you mean " + strings.ToLower(node.Value) + "?"
	case hint == "" && slices.Contains(snapshot.Directions(), node.Value):
		hint = "; a direction is a string, as in " + strconv.Quote(node.Value)
	}
	return s.fail(node, "nothing is called %s%s", node.Value, hint)
}

func (s scope) widgetType(node ast.Node, declared *widget, arguments []ast.Node) *valueType {
	s.uses(declared)
	s.note(node, declared.at, nil)
	for _, argument := range arguments {
		s.want(argument, "a widget's argument must be a string or a number", kindText, kindInt, kindFloat, kindBool)
	}
	if len(arguments) != len(declared.parameters) {
		s.fail(node, "%s", arityMessage(declared.path, declared.parameters, len(arguments)))
	}
	one := &valueType{kind: kindWidget, widget: declared}
	if declared.isList {
		return listOf(one)
	}
	return one
}

func arityMessage(name string, parameters []string, given int) string {
	if len(parameters) == 0 {
		return name + " takes no arguments"
	}
	noun := " arguments"
	if len(parameters) == 1 {
		noun = " argument"
	}
	return name + "(" + strings.Join(parameters, ", ") + ") takes " + strconv.Itoa(len(parameters)) + noun + ", not " + strconv.Itoa(given)
}

// subjectOf returns the widget of a widget or of a list of widgets, and nil for any other type.
func subjectOf(t *valueType) *widget {
	if t.kind == kindList {
		return t.element.widget
	}
	return t.widget
}

// column gives the type of a widget's member for the owner, which may be a list of such widgets.
func column(owner, member *valueType) *valueType {
	if owner.kind != kindList || member.kind == kindList {
		return member
	}
	return listOf(member)
}

func (s scope) member(node *ast.MemberNode, owner *valueType) *valueType {
	key, isName := node.Property.(*ast.StringNode)
	if isName {
		s.noteMember(key, owner)
	}
	if isName && (owner == wholeNetType || owner == partNetType) {
		s.expression.reads.add(reads{needs: []Need{{Counter: key.Value, ByURL: owner == partNetType, Place: s.expression.at(key).place()}}})
	}
	switch subject := subjectOf(owner); {
	case isName && subject != nil:
		return column(owner, s.widgetMember(key, subject))
	case isName && owner.kind == kindRecord && len(owner.fields) > 0:
		return owner.fields[key.Value].or(func() *valueType {
			return s.fail(key, "%s has no field %s%s", owner, key.Value, snapshot.DidYouMean(key.Value, owner.fieldNames()))
		})
	case isName && key.Value == "length" && (owner.kind == kindList || owner.kind == kindText):
		return s.fail(key, "%s has no field length; write len(…)", article(owner))
	case isName && owner.kind == kindList:
		return s.fail(key, "a list has no field %s; write map(…, .%s)", key.Value, key.Value)
	case owner.keyed():
		s.want(node.Property, "a key must be a string", kindText, kindInt)
	case owner.kind == kindList:
		s.want(node.Property, "an index must be an integer", kindInt)
	case owner.vague() || owner.kind == kindNil:
		s.check(node.Property)
		if owner.kind == kindNil {
			return openType
		}
	case isName:
		return s.fail(key, "%s has no field %s", article(owner), key.Value)
	case owner.kind == kindWidget:
		return s.fail(node.Property, "%s is one widget, and has no items; declare it with list", owner.widget.path)
	default:
		return s.fail(node.Property, "%s has no items", article(owner))
	}
	return owner.item()
}

func (s scope) widgetMember(key *ast.StringNode, subject *widget) *valueType {
	if part := subject.parts[key.Value]; part != nil {
		return s.widgetType(key, part, nil)
	}
	available := subject.properties()
	if found := available[key.Value]; found != nil {
		s.expression.reads.dialog = s.expression.reads.dialog || subject.isPage && key.Value == "dialog"
		if found == downloadType {
			s.expression.reads.add(reads{functions: []string{downloadProperty}})
		}
		return found
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(available)), maps.Keys(subject.parts))
	slices.Sort(names)
	return s.fail(key, "%s has no property %s%s", subject.path, key.Value, nearestOrAll(key.Value, names, "it has"))
}

func (s scope) binary(node *ast.BinaryNode) *valueType {
	s.checkScreenNames(node)
	switch operator := node.Operator; operator {
	case "&&", "||", "and", "or":
		s.want(node.Left, operator+" needs booleans", kindBool)
		s.want(node.Right, operator+" needs booleans", kindBool)
		return boolType
	case "matches", "contains", "startsWith", "endsWith":
		s.want(node.Left, operator+" needs strings", kindText)
		s.want(node.Right, operator+" needs strings", kindText)
		if pattern, isLiteral := node.Right.(*ast.StringNode); isLiteral && operator == "matches" {
			if _, err := regexp.Compile(pattern.Value); err != nil {
				s.fail(pattern, "%s", err)
			}
		}
		return boolType
	case "..", "%":
		s.want(node.Left, operator+" needs integers", kindInt)
		s.want(node.Right, operator+" needs integers", kindInt)
		return map[string]*valueType{"..": listOf(intType), "%": intType}[operator]
	case "in":
		item, collection := s.check(node.Left), s.want(node.Right, "in needs a list or a record (contains is for strings)", kindList, kindRecord, kindMap)
		if collection.kind == kindList {
			s.comparable(node, item, collection.element)
		}
		return boolType
	case "??":
		return join(s.check(node.Left), s.check(node.Right))
	case "==", "!=", "<", ">", "<=", ">=":
		s.comparable(node, s.check(node.Left), s.check(node.Right))
		return boolType
	}
	return s.arithmetic(node, s.check(node.Left), s.check(node.Right))
}

func (s scope) comparable(node *ast.BinaryNode, left, right *valueType) {
	ordered := strings.ContainsAny(node.Operator, "<>")
	if !left.accepts(right) && !right.accepts(left) || ordered && !left.may(kindInt, kindFloat, kindText) {
		s.fail(node, "cannot compare %s with %s%s", article(left), article(right), pairHint(left, right))
	}
}

func pairHint(left, right *valueType) string {
	if right.kind == kindWidget {
		left, right = right, left
	}
	return conversionHint(left, right.kind)
}

func (s scope) arithmetic(node *ast.BinaryNode, left, right *valueType) *valueType {
	if node.Operator == "+" && left.may(kindText) && right.may(kindText) && (left.kind == kindText || right.kind == kindText) {
		return textType
	}
	switch {
	case left.kind == kindList && node.Operator == "+":
		return s.fail(node, "+ does not join lists; write append(xs, x) or concat(xs, ys)")
	case !left.may(kindInt, kindFloat, kindNil) || !right.may(kindInt, kindFloat, kindNil):
		return s.fail(node, "%s does not apply to %s and %s%s", node.Operator, article(left), article(right), pairHint(left, right))
	case node.Operator == "/" || node.Operator == "**" || node.Operator == "^":
		return floatType
	}
	return join(left, right)
}
