package webcode

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// builder goes through a syntax tree. Statements are counted as Istanbul counts them: a block,
// a label and a function's declaration are none, and the expression that is an arrow's body is one.
type builder struct {
	*program
	// shift is what the parser adds to an offset.
	shift    int
	function *function
	// statement is the one whose expressions are being read, or nil among declarations.
	statement *statement
	// breaks are the statements that leave the innermost loop or switch.
	breaks []*statement
}

func (b *builder) add(node ast.Node, before []*statement) *statement {
	made := &statement{start: int(node.Idx0()) - b.shift, owner: b.function}
	for _, earlier := range before {
		earlier.next = append(earlier.next, made)
	}
	b.statements, b.function.statements, b.statement = append(b.statements, made), append(b.function.statements, made), made
	return made
}

// list reads statements that follow those before, and returns the ones that the next statement follows.
func (b *builder) list(nodes []ast.Statement, before []*statement) []*statement {
	for _, node := range nodes {
		before = b.step(node, before)
	}
	return before
}

func (b *builder) step(node ast.Statement, before []*statement) []*statement {
	switch node := node.(type) {
	case nil, *ast.EmptyStatement, *ast.ImportDeclaration:
		return before
	case *ast.BlockStatement:
		return b.list(node.List, before)
	case *ast.LabelledStatement:
		return b.step(node.Statement, before)
	case *ast.FunctionDeclaration:
		b.declare(node.Function.Name, node.Function)
		return before
	case *ast.ExportDeclaration:
		if node.HoistableDeclaration != nil {
			return b.step(node.HoistableDeclaration.FunctionDeclaration, before)
		} else if node.NamedExports != nil || node.FromClause != nil {
			return before
		}
	}
	own := []*statement{b.add(node, before)}
	switch node := node.(type) {
	case *ast.IfStatement:
		b.read(node.Test)
		return slices.Concat(b.step(node.Consequent, own), b.step(node.Alternate, own))
	case *ast.ForStatement:
		return b.loop(own, node.Body, node.Initializer, node.Test, node.Update)
	case *ast.ForInStatement:
		return b.loop(own, node.Body, node.Into, node.Source)
	case *ast.ForOfStatement:
		return b.loop(own, node.Body, node.Into, node.Source)
	case *ast.WhileStatement:
		return b.loop(own, node.Body, node.Test)
	case *ast.DoWhileStatement:
		return b.loop(own, node.Body, node.Test)
	case *ast.WithStatement:
		b.read(node.Object)
		return b.step(node.Body, own)
	case *ast.SwitchStatement:
		return b.cases(node, own)
	case *ast.TryStatement:
		return b.attempt(node, own)
	case *ast.BranchStatement:
		if node.Token == token.BREAK {
			b.breaks = append(b.breaks, own[0])
		}
		return nil
	case *ast.ReturnStatement, *ast.ThrowStatement:
		b.read(node)
		return nil
	}
	b.read(node)
	return own
}

func (b *builder) loop(own []*statement, body ast.Statement, heads ...any) []*statement {
	for _, head := range heads {
		b.read(head)
	}
	outer := b.breaks
	b.breaks = nil
	for _, last := range b.step(body, own) {
		last.next = append(last.next, own[0])
	}
	own, b.breaks = slices.Concat(own, b.breaks), outer
	return own
}

func (b *builder) cases(node *ast.SwitchStatement, own []*statement) (after []*statement) {
	b.read(node.Discriminant)
	outer := b.breaks
	b.breaks = nil
	for _, branch := range node.Body {
		b.statement = own[0]
		b.read(branch.Test)
		after = b.list(branch.Consequent, slices.Concat(slices.DeleteFunc(after, func(s *statement) bool { return s == own[0] }), own))
	}
	after, b.breaks = slices.Concat(after, own, b.breaks), outer
	return after
}

func (b *builder) attempt(node *ast.TryStatement, own []*statement) []*statement {
	after := b.step(node.Body, own)
	if node.Catch != nil {
		after = slices.Concat(after, b.step(node.Catch.Body, own))
	}
	if node.Finally != nil {
		after = b.step(node.Finally, slices.Concat(after, own))
	}
	return after
}

// read goes through an expression or a simple statement, and returns the function that it is, if it is one. That of a class is its constructor.
func (b *builder) read(node any) *function {
	switch node := node.(type) {
	case nil, *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral, *ast.ThisExpression:
	case *ast.FunctionLiteral:
		made := b.enter(node.ParameterList, node, node.Body)
		if node.Name != nil {
			made.name, made.isShared = node.Name.Name.String(), true
		}
		return made
	case *ast.ArrowFunctionLiteral:
		return b.enter(node.ParameterList, node, node.Body)
	case *ast.ClassLiteral:
		return b.class(node)
	case *ast.ClassDeclaration:
		b.declare(node.Class.Name, node.Class)
	case *ast.Binding:
		name, _ := node.Target.(*ast.Identifier)
		b.read(node.Target)
		b.declare(name, node.Initializer)
	case *ast.PropertyKeyed:
		b.read(node.Key)
		share(b.read(node.Value), node.Key)
	case *ast.AssignExpression:
		b.read(node.Left)
		share(b.read(node.Right), node.Left)
		if name := nameOf(node.Left); b.statement != nil && (name == "location" || isOfLocation(node.Left)) {
			b.statement.opensScreen = true
		}
	case *ast.CallExpression:
		b.call(node.Callee, node.ArgumentList)
	case *ast.NewExpression:
		b.call(node.Callee, node.ArgumentList)
	case *ast.DotExpression:
		b.read(node.Left)
	default:
		b.readFields(reflect.ValueOf(node))
	}
	return nil
}

func (b *builder) readFields(value reflect.Value) {
	if value = reflect.Indirect(value); value.Kind() != reflect.Struct {
		return
	}
	for index := range value.NumField() {
		switch field := value.Field(index); field.Kind() {
		case reflect.Interface, reflect.Pointer:
			if !field.IsNil() {
				b.read(field.Interface())
			}
		case reflect.Struct:
			b.readFields(field)
		case reflect.Slice:
			for item := range field.Len() {
				b.read(field.Index(item).Interface())
			}
		default:
		}
	}
}

func (b *builder) enter(parameters *ast.ParameterList, whole ast.Node, body ast.ConciseBody) *function {
	made := &function{start: int(parameters.Opening) - b.shift, end: int(whole.Idx1()) - b.shift, outer: b.function, declared: map[string]*function{}}
	if arrow, isArrow := whole.(*ast.ArrowFunctionLiteral); isArrow {
		made.start = max(made.start, int(arrow.Start)-b.shift)
	}
	b.functions = append(b.functions, made)
	outer := *b
	b.function, b.statement, b.breaks = made, nil, nil
	b.read(parameters)
	switch body := body.(type) {
	case *ast.BlockStatement:
		b.list(body.List, nil)
	case *ast.ExpressionBody:
		b.add(body.Expression, nil)
		b.read(body.Expression)
	}
	*b = outer
	return made
}

func (b *builder) class(node *ast.ClassLiteral) (constructor *function) {
	b.read(node.SuperClass)
	for _, member := range node.Body {
		switch member := member.(type) {
		case *ast.MethodDefinition:
			if made := b.read(member.Body); nameOf(member.Key) == "constructor" {
				constructor = made
			} else {
				share(made, member.Key)
			}
		case *ast.FieldDefinition:
			share(b.read(member.Initializer), member.Key)
		case *ast.ClassStaticBlock:
			around := b.statement
			b.list(member.Block.List, nil)
			b.statement = around
		}
	}
	return constructor
}

func (b *builder) declare(name *ast.Identifier, value ast.Expression) {
	made := b.read(value)
	if name == nil {
		return
	}
	b.function.declared[name.Name.String()] = cmp.Or(made, b.function.declared[name.Name.String()])
	if made != nil {
		// The top level of a module is reached by name too, through its imports.
		made.name, made.isShared = name.Name.String(), b.function.outer == nil
	}
}

// share gives a function the name under which it is stored.
func share(made *function, under ast.Expression) {
	// A compiled class keeps each method as the value of a descriptor.
	if name := nameOf(under); made != nil && name != "" && (name != "value" || made.name == "") {
		made.name, made.isShared = name, true
	}
}

func nameOf(node ast.Expression) string {
	switch node := node.(type) {
	case *ast.Identifier:
		return node.Name.String()
	case *ast.PrivateIdentifier:
		return node.Name.String()
	case *ast.StringLiteral:
		return node.Value.String()
	case *ast.DotExpression:
		return node.Identifier.Name.String()
	case *ast.PrivateDotExpression:
		return node.Identifier.Name.String()
	case *ast.Optional:
		return nameOf(node.Expression)
	case *ast.SequenceExpression:
		return nameOf(node.Sequence[len(node.Sequence)-1])
	}
	return ""
}

func isOfLocation(node ast.Expression) bool {
	member, isMember := node.(*ast.DotExpression)
	return isMember && nameOf(member.Left) == "location"
}

var screenOpeners = []string{"pushState", "showModal", "navigate", "navigateByUrl"}

func (b *builder) call(callee ast.Expression, arguments []ast.Expression) {
	if member, isMember := callee.(*ast.DotExpression); isMember && slices.Contains([]string{"call", "apply", "bind"}, nameOf(member)) {
		callee = member.Left
	}
	handed := []*function{b.read(callee)}
	for _, argument := range arguments {
		handed = append(handed, b.read(argument))
	}
	own, name := b.statement, nameOf(callee)
	if own == nil {
		return
	}
	own.callbacks = append(own.callbacks, slices.DeleteFunc(handed, func(made *function) bool { return made == nil })...)
	if _, isVariable := callee.(*ast.Identifier); isVariable {
		own.variables = append(own.variables, name)
	} else if name != "" {
		own.members = append(own.members, name)
	}
	own.opensScreen = own.opensScreen || slices.Contains(screenOpeners, name) || isOfLocation(callee) && (name == "assign" || name == "replace")
}
