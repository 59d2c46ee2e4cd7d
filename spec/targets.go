package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// rule checks a post or an expect, and works out what its target is.
func (a *analyzer) rule(r *rule, parameters []*Parameter, isPost bool) {
	for _, name := range r.onNames {
		a.screenNamed(name)
	}
	a.want(r.when, parameters, "a when must be a boolean", kindBool)
	inside := a.enter(r.target, parameters)
	reported := len(a.problems)
	wanted := inside.check(r.target.root)
	base, keys := splitPath(r.target.root)
	r.variable, r.widget, r.holds = nil, nil, wanted
	if name, isName := base.(*ast.IdentifierNode); isName && inside.locals[name.Value] == nil {
		r.variable, _ = a.spec.names[name.Value].(*variable)
	}
	sound := len(a.problems) == reported
	switch {
	case r.variable != nil && !isPost:
		a.report(r.target.source, "expect takes a widget's property; a variable is set by post, or derived with define")
	case r.variable == nil && sound:
		a.widgetTarget(r, inside, isPost)
	}
	if r.value == nil {
		if r.variable != nil || !isPost {
			a.report(r.target.source, "any may stand only in a post to a widget's property")
		}
		return
	}
	inside = a.enter(r.value, parameters)
	if r.variable != nil || !sound {
		inside.shift = "new"
	}
	given := inside.check(r.value.root)
	r.readsAfter = slices.Contains(r.value.reads.functions, "new")
	if r.variable != nil && sound {
		r.path = nil
		for _, key := range keys {
			r.path = append(r.path, a.branch(r.target, key))
		}
		r.variable.holds = refineAt(r.variable.holds, keys, given)
	}
	if r.variable == nil && r.widget == nil {
		return
	}
	if !wanted.accepts(given) || given.holdsWidget() || r.widget != nil && given.kind == kindNil {
		a.report(r.value.source, "%s holds %s, not %s%s", r.target.source.oneLine(), article(wanted), article(given), mismatchHint(wanted, given))
	}
}

func mismatchHint(wanted, given *valueType) string {
	for wanted.kind == kindList && given.kind == kindList {
		wanted, given = wanted.element, given.element
	}
	for _, name := range given.fieldNames() {
		if wanted.kind == kindRecord && wanted.fields[name] == nil {
			return "; there is no field " + name + snapshot.DidYouMean(name, wanted.fieldNames())
		}
	}
	return conversionHint(given, wanted.kind)
}

// splitPath takes x[i].y apart into x and the keys i and "y".
func splitPath(node ast.Node) (base ast.Node, keys []ast.Node) {
	member, isMember := node.(*ast.MemberNode)
	if !isMember {
		return node, nil
	}
	base, keys = splitPath(member.Node)
	return base, append(keys, member.Property)
}

// refineAt is refine for a value that is stored at the end of a path.
func refineAt(known *valueType, keys []ast.Node, posted *valueType) *valueType {
	if len(keys) == 0 {
		return refine(known, posted)
	}
	name, isName := keys[0].(*ast.StringNode)
	switch {
	case known.kind == kindList:
		return listOf(refineAt(known.element, keys[1:], posted))
	case known.kind == kindRecord && isName && known.fields[name.Value] != nil:
		fields := maps.Clone(known.fields)
		fields[name.Value] = refineAt(fields[name.Value], keys[1:], posted)
		return &valueType{kind: kindRecord, fields: fields}
	case isName && len(keys) == 1 && known.kind == kindMap:
		// Fields that are added to {} by name need not be of one type.
		return mapOf(join(known.element, posted))
	case known.kind == kindMap || known.kind == kindRecord && len(known.fields) == 0:
		return mapOf(refineAt(known.item(), keys[1:], posted))
	}
	return known
}

func (a *analyzer) widgetTarget(r *rule, inside scope, isPost bool) {
	member, _ := r.target.root.(*ast.MemberNode)
	call, isCall := r.target.root.(*ast.CallNode)
	if isCall {
		member, _ = call.Callee.(*ast.MemberNode)
	}
	var key *ast.StringNode
	var subject *widget
	if member != nil {
		key, _ = member.Property.(*ast.StringNode)
		subject = subjectOf(inside.check(member.Node))
	}
	if key == nil || subject == nil || subject.parts[key.Value] != nil {
		a.notATarget(r, inside.check(r.target.root), isPost)
		return
	}
	if subject.isPage && (key.Value == downloadProperty || isCall) {
		a.report(r.target.source, "this takes a check, such as: check page.download.name == \"report.csv\"")
		return
	}
	r.property = propertyName{name: key.Value}
	if isCall {
		attribute, isLiteral := call.Arguments[0].(*ast.StringNode)
		if !isLiteral {
			inside.fail(call.Arguments[0], "in a target, attr needs the attribute's name in quotes")
			return
		}
		r.property.attribute = attribute.Value
	}
	r.widget, r.subject = subject, a.branch(r.target, member.Node)
	r.subject.isSubject, r.isStatic = true, subject.static != nil && a.wholeColumn(member.Node)
	if isPost && subject.inList() && !a.wholeColumn(member.Node) {
		a.report(r.target.source, "a list takes expect, or a post to a whole column such as %s.%s, never to one item", subject.path, r.property)
	}
}

func (a *analyzer) notATarget(r *rule, found *valueType, isPost bool) {
	text := r.target.source.oneLine()
	base, _ := splitPath(r.target.root)
	var declared declaration
	if name, isName := base.(*ast.IdentifierNode); isName {
		declared = a.spec.names[name.Value]
	}
	switch _, isDefine := declared.(*define); {
	case declared == nil && a.spec.incomplete:
	case subjectOf(found) != nil:
		a.report(r.target.source, "%s is a widget; name one of its properties, such as %s.text", text, text)
	case isDefine:
		a.report(r.target.source, "%s is derived by define, and cannot be set; set what it is derived from", text)
	case isPost:
		a.report(r.target.source, "a post sets a state variable, a widget's property or a whole column, and %s is none of these", text)
	default:
		a.report(r.target.source, "an expect is about a widget's property, and %s is not one", text)
	}
}

// wholeColumn reports whether the node is made of widgets' and parts' names alone, with no item picked.
func (a *analyzer) wholeColumn(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		_, isWidget := a.spec.names[node.Value].(*widget)
		return isWidget
	case *ast.CallNode:
		return a.wholeColumn(node.Callee)
	case *ast.MemberNode:
		_, isName := node.Property.(*ast.StringNode)
		return isName && a.wholeColumn(node.Node)
	}
	return false
}

// checkTargets finds the rules that are sure to claim the same target.
func (a *analyzer) checkTargets() {
	for _, action := range a.spec.Actions {
		for index, post := range action.posts {
			for _, earlier := range action.posts[:index] {
				if overlap(earlier.target.root.String(), post.target.root.String()) && sameCondition(earlier.when, post.when) {
					a.report(post.target.source, "%s is set twice in one event; %s sets %s", post.target.source.oneLine(), earlier.place, earlier.target.source.oneLine())
				}
			}
			for _, expect := range a.spec.expects {
				if post.widget != nil && expect.widget == post.widget && expect.property == post.property && !differentWidgets(post, expect) {
					a.report(post.target.source, "%s already has an expect at %s; a target takes post or expect, never both", post.target.source.oneLine(), expect.place)
				}
			}
		}
	}
}

func sameCondition(a, b *expression) bool {
	return a == nil && b == nil || a != nil && b != nil && a.root.String() == b.root.String()
}

// overlap reports whether one path is the other, or leads into it.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || strings.HasPrefix(b, a) && strings.ContainsRune(".[", rune(b[len(a)]))
}

// differentWidgets reports whether the targets name their widget with different literal arguments.
func differentWidgets(a, b *rule) bool {
	literal := func(r *rule) bool {
		return ast.Find(r.subject.root, func(node ast.Node) bool {
			call, isCall := node.(*ast.CallNode)
			return isCall && slices.ContainsFunc(call.Arguments, func(argument ast.Node) bool {
				_, err := literalValue(argument)
				return err != nil
			})
		}) == nil
	}
	return a.widget.static == nil && literal(a) && literal(b) && a.subject.root.String() != b.subject.root.String()
}
