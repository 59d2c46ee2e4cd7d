package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/sample"
)

// signatures gives each function's arguments and, after the arrow, its result.
// A name ending in ? is optional, and one ending in * repeats. The first argument's
// type is "same" and that of its items "item"; a "test" and a "body" see each item as #.
var signatures = parseSignatures(`
	all any none one:                list test > bool
	filter:                          list test > same
	find findLast:                   list test > item
	findIndex findLastIndex:         list test > int
	count:                           list test? > int
	map:                             list body > bodies
	sum:                             list body? > total
	groupBy:                         list body > groups
	sortBy:                          list body text? > same
	reduce:                          list body any? > body
	len:                             sized > int
	type string toJSON:              any > text
	int:                             scalar > int
	float:                           scalar > float
	abs:                             number > same
	ceil floor round log2:           number > float
	bitnot:                          int > int
	bitand bitor bitxor bitnand bitshl bitshr bitushr: int int > int
	upper lower toBase64 fromBase64: text > text
	trim trimPrefix trimSuffix:      text text? > text
	split splitAfter:                text text int? > texts
	replace:                         text text text int? > text
	repeat:                          text int > text
	join:                            list text? > text
	indexOf lastIndexOf:             text text > int
	hasPrefix hasSuffix:             text text > bool
	max min:                         any any* > number
	mean median:                     any any* > float
	fromJSON duration timezone:      text > any
	date:                            text text? text? > any
	first last:                      list > item
	get:                             any any > item
	take:                            list int > same
	reverse uniq:                    list > same
	sort:                            list text? > same
	concat:                          list list* > joined
	merge:                           keyed keyed* > joined
	flatten:                         list > list
	keys:                            keyed > texts
	values:                          keyed > items
	toPairs:                         keyed > list
	fromPairs:                       list > any
	indices:                         list > ints
	append:                          list any > appended
	without:                         list int > same
	with:                            keyed keyed > changed
	number:                          text > float
	fixed:                           number int > text
	texts:                           > texts
	matching:                        text > texts
	env:                             text text? > text
	secret totp:                     text > text
	fetch:                           text any? > any
	unique:                          > text
	worker:                          > int
	net:                             text? > net
	measure:                         text > floats
	zscore:                          number number number > float`)

type signature struct {
	arguments []string
	result    string
}

func (g signature) String() string { return "(" + strings.Join(g.arguments, ", ") + ")" }

func parseSignatures(table string) map[string]signature {
	parsed := map[string]signature{}
	for line := range strings.Lines(strings.TrimSpace(table)) {
		names, rest, _ := strings.Cut(line, ":")
		arguments, result, _ := strings.Cut(rest, ">")
		for _, name := range strings.Fields(names) {
			parsed[name] = signature{strings.Fields(arguments), strings.TrimSpace(result)}
		}
	}
	return parsed
}

var argumentKinds = map[string]struct {
	description string
	kinds       []kind
}{
	"list":   {"a list", []kind{kindList}},
	"text":   {"a string", []kind{kindText}},
	"int":    {"an integer", []kind{kindInt}},
	"number": {"a number", []kind{kindFloat, kindInt}},
	"keyed":  {"a record", []kind{kindRecord, kindMap}},
	"scalar": {"a string or a number", []kind{kindText, kindInt, kindFloat}},
	"sized":  {"a list, a string or a record", []kind{kindList, kindText, kindRecord, kindMap}},
	"test":   {"a condition", []kind{kindBool}},
}

func takesPredicate(function string) bool {
	arguments := signatures[function].arguments
	return len(arguments) > 1 && slices.Contains([]string{"test", "body"}, strings.TrimSuffix(arguments[1], "?"))
}

// callsDeclared reports whether a call by that name goes to the spec's own
// widget or define. One with no parameters leaves the call to the built-in.
func (s *Spec) callsDeclared(name string) bool {
	_, isFunction := signatures[name]
	isFunction = isFunction || name == "old" || name == "new"
	switch declared := s.names[name].(type) {
	case *widget:
		return len(declared.parameters) > 0 || !isFunction
	case *define:
		return len(declared.parameters) > 0 || !isFunction
	}
	return false
}

func (s scope) call(node *ast.CallNode) *valueType {
	switch callee := node.Callee.(type) {
	case *ast.IdentifierNode:
		return s.function(callee, callee.Value, node.Arguments)
	case *ast.MemberNode:
		if key, isName := callee.Property.(*ast.StringNode); isName {
			return s.method(key, s.check(callee.Node), node.Arguments)
		}
	}
	return s.fail(node, "this cannot be called")
}

func (s scope) method(key *ast.StringNode, owner *valueType, arguments []ast.Node) *valueType {
	switch subject := subjectOf(owner); {
	case subject != nil && subject.parts[key.Value] != nil:
		return column(owner, s.widgetType(key, subject.parts[key.Value], arguments))
	case subject != nil && key.Value == "attr" && !subject.isPage:
		if len(arguments) != 1 {
			return s.fail(key, `attr takes an attribute's name, as in attr("href")`)
		}
		s.want(arguments[0], "attr needs a string", kindText)
		return column(owner, textType)
	case subject != nil && key.Value == fetchFunction && subject.isPage:
		return s.builtIn(key, fetchFunction, arguments)
	case subject != nil && subject.properties()[key.Value] != nil:
		return s.fail(key, "%s is a property, and takes no brackets", key.Value)
	case subject != nil:
		return s.widgetMember(key, subject)
	case owner.vague():
		for _, argument := range arguments {
			s.check(argument)
		}
		return anyType
	}
	return s.fail(key, "%s has no methods; write a function before its argument, as in trim(x)", article(owner))
}

func (s scope) function(node ast.Node, name string, arguments []ast.Node) *valueType {
	if s.spec.callsDeclared(name) {
		if declared, isDefine := s.spec.names[name].(*define); isDefine {
			return s.callDefine(node, declared, arguments)
		}
		return s.widgetType(node, s.spec.names[name].(*widget), arguments)
	}
	return s.builtIn(node, name, arguments)
}

func (s scope) builtIn(node ast.Node, name string, arguments []ast.Node) *valueType {
	known, found := signatures[name]
	if found {
		s.noteFunction(node, name)
	}
	switch {
	case name == "old" || name == "new":
		return s.shifted(node, name, arguments)
	case name == "now":
		return s.fail(node, "now() is refused: an expression may not depend on the clock")
	case !found && s.spec.incomplete:
		return anyType
	case !found:
		names := slices.AppendSeq(slices.Collect(maps.Keys(signatures)), maps.Keys(s.spec.names))
		return s.fail(node, "there is no function, widget or define called %s%s", name, snapshot.DidYouMean(name, append(names, "old", "new")))
	}
	if !known.takes(len(arguments)) {
		return s.fail(node, "%s takes %s, not %d arguments", name, known, len(arguments))
	}
	s.expression.reads.add(reads{functions: []string{name}})
	types := s.arguments(name, known, arguments)
	if name == "secret" || name == "matching" {
		s.literalArgument(name, arguments[0])
	}
	s.intervalArguments(name, arguments)
	return s.result(known.result, arguments, types)
}

func (g signature) takes(count int) bool {
	least := 0
	for _, argument := range g.arguments {
		if strings.HasSuffix(argument, "*") {
			return count >= least
		}
		if !strings.HasSuffix(argument, "?") {
			least++
		}
	}
	return count >= least && count <= len(g.arguments)
}

func (s scope) arguments(name string, known signature, arguments []ast.Node) []*valueType {
	types := make([]*valueType, len(arguments))
	for index, argument := range arguments {
		inner := s
		if predicate, isPredicate := argument.(*ast.PredicateNode); isPredicate && index > 0 {
			argument, inner.item = predicate.Node, types[0].item()
			if name == "reduce" {
				inner.total = anyType
			}
		}
		wanted, restricted := argumentKinds[strings.TrimRight(known.arguments[min(index, len(known.arguments)-1)], "?*")]
		if restricted {
			types[index] = inner.want(argument, fmt.Sprintf("%s needs %s here", name, wanted.description), wanted.kinds...)
		} else {
			types[index] = inner.check(argument)
		}
		if types[index].holdsWidget() && slices.Contains(needValues, name) {
			s.fail(leftmost(argument), "%s needs a value, not a widget; add a property, such as .text", name)
		}
	}
	switch {
	case name == "count" && len(types) == 1 && !types[0].item().may(kindBool):
		s.fail(leftmost(arguments[0]), "count needs a condition, as in count(xs, .done); len(xs) counts every item")
	case name == "join" && !types[0].item().may(kindText):
		s.fail(leftmost(arguments[0]), "join needs strings, not %s%s", article(types[0].item()), conversionHint(types[0].item(), kindText))
	}
	return types
}

// needValues are the functions whose signature admits a widget, though they can do nothing with one.
var needValues = strings.Fields("string toJSON sort max min mean median")

func (s scope) literalArgument(function string, argument ast.Node) {
	literal, isLiteral := argument.(*ast.StringNode)
	switch {
	case function == "secret" && (!isLiteral || !isSecretName(literal.Value)):
		s.fail(argument, `secret needs the variable's name in quotes, as in secret("PASSWORD")`)
	case function == "secret" && !slices.Contains(s.spec.secrets, literal.Value):
		s.spec.secrets = append(s.spec.secrets, literal.Value)
	case function == "matching" && isLiteral:
		if _, err := sample.Matching(literal.Value); err != nil {
			s.fail(argument, "%s", err)
		}
	}
}

func (s scope) result(result string, arguments []ast.Node, types []*valueType) *valueType {
	if fixed := fixedResults[result]; fixed != nil {
		return fixed
	}
	if result == "net" {
		return []*valueType{wholeNetType, partNetType}[len(arguments)]
	}
	first, last := types[0], types[len(types)-1]
	switch result {
	case "same":
		return first
	case "item":
		return first.item()
	case "items":
		return listOf(first.item())
	case "body":
		return types[1]
	case "bodies":
		return listOf(last)
	case "total":
		if len(types) == 1 {
			last = first.item()
		}
		if !last.may(kindInt, kindFloat) {
			return s.fail(leftmost(arguments[0]), "sum adds numbers, not %s%s", article(last), conversionHint(last, kindFloat))
		}
		return join(intType, last)
	case "groups":
		return mapOf(first)
	case "appended":
		return join(first, listOf(last)).keeping(first, listOf(last))
	case "changed":
		return s.changed(arguments[1], first, last)
	}
	joined := openType
	for _, argument := range types {
		if result == "number" && argument.kind == kindList {
			argument = argument.element
		}
		joined = join(joined, argument)
	}
	if result == "number" && !joined.numeric() {
		return anyType
	}
	return joined
}

// keeping returns the joined type, unless joining lost what was known: then the
// added type stands, so that storing it where the original is kept is an error.
func (t *valueType) keeping(original, added *valueType) *valueType {
	if !original.accepts(added) && t.item().kind == kindAny {
		return added
	}
	return t
}

var fixedResults = map[string]*valueType{
	"bool": boolType, "int": intType, "float": floatType, "text": textType, "any": anyType,
	"ints": listOf(intType), "floats": listOf(floatType), "texts": listOf(textType), "list": listOf(anyType),
}

func (s scope) changed(node ast.Node, record, changes *valueType) *valueType {
	if record.vague() {
		return record
	}
	if record.kind == kindRecord && len(record.fields) > 0 {
		for _, name := range changes.fieldNames() {
			if field := record.fields[name]; field == nil {
				return s.fail(node, "%s has no field %s%s", record, name, snapshot.DidYouMean(name, record.fieldNames()))
			} else if !field.accepts(changes.fields[name]) {
				return s.fail(node, "the field %s holds %s, not %s", name, article(field), article(changes.fields[name]))
			}
		}
	}
	return refine(record, changes)
}

func (s scope) shifted(node ast.Node, name string, arguments []ast.Node) *valueType {
	if len(arguments) != 1 {
		return s.fail(node, "%s takes one argument", name)
	}
	switch {
	case s.shift == name:
		s.expression.reads.add(reads{functions: []string{name}})
	case name == "old":
		s.fail(node, "old() may stand only in a check, a property or the when of a do; every other line of an action already reads the state before the event")
	default:
		s.fail(node, "new() may stand only in the value of a post to a state variable, and in the when of goto, enter and leave")
	}
	s.shift = ""
	check := s.check
	if name == "old" {
		check = s.old
	}
	found := check(arguments[0])
	if found.holdsWidget() {
		return s.fail(node, "%s() gives a value, not a widget; put the property inside its brackets", name)
	}
	return found
}

// callDefine checks a define's body for the types of these arguments, once for each such set of types.
func (s scope) callDefine(node ast.Node, declared *define, arguments []ast.Node) *valueType {
	locals := map[string]*valueType{}
	key := declared.name
	for index, argument := range arguments {
		found := s.check(argument)
		if index < len(declared.parameters) {
			locals[declared.parameters[index]], key = found, key+"|"+found.String()
		}
	}
	switch {
	case len(arguments) != len(declared.parameters):
		return s.fail(node, "%s", arityMessage(declared.name, declared.parameters, len(arguments)))
	case declared.body == nil:
		return anyType
	case slices.Contains(s.defining, declared):
		return s.fail(node, "%s is defined in terms of itself", declared.name)
	case len(s.defining) > maxNesting:
		return s.fail(node, "defines may call each other at most %d deep", maxNesting)
	}
	if s.defined[key] == nil {
		s.defining = append(s.defining, declared)
		s.defined[key] = scope{analyzer: s.analyzer, expression: declared.body, locals: locals}.check(declared.body.root)
		s.defining = s.defining[:len(s.defining)-1]
	}
	s.uses(declared)
	s.note(node, declared.at, s.defined[key])
	s.expression.reads.add(declared.body.reads)
	return s.defined[key]
}
