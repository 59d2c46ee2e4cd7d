package export

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/spec"
)

// declared translates a name of the spec's own.
func (s scope) declared(name string, arguments []term, isSubject bool) term {
	if variable, isVariable := s.now.variables[name]; isVariable {
		return variable
	}
	if define, isDefine := s.outline.Defines[name]; isDefine {
		return s.inside(define, arguments).value(define.Body.Root)
	}
	declared := s.outline.Widgets[name]
	if declared == nil {
		return s.now.screen
	}
	made := madeOf(s.use(declared), asAtom, arguments...)
	if len(arguments) > 0 {
		made.code = call(made.code, codes(arguments)...)
	}
	made.widget, made.isColumn, made.hasWidgets = declared, declared.IsList, true
	return s.itemsUnless(isSubject, made)
}

// reading returns a term that asks the app.
func (s scope) reading(code string, parts ...term) term {
	made := madeOf("await "+code, asPrefix, parts...)
	made.isStale, made.isFresh = made.isStale || s.now.isPast, made.isFresh || !s.now.isPast
	return made
}

// itemsUnless turns a column into an array of its widgets.
func (s scope) itemsUnless(isSubject bool, column term) term {
	if isSubject || !column.isColumn {
		return column
	}
	made := s.reading(column.code+".all()", column)
	made.items, made.hasWidgets = column.widget, true
	return made
}

func (s scope) fetch(app string, arguments []term) term {
	made := s.reading(call("fetchJSON", append([]string{quote(app)}, codes(arguments)...)...), arguments...)
	made.mayBeNil = true
	return made
}

// member translates one step along a path: to a field, an item, a part or a property.
func (s scope) member(node *ast.MemberNode, arguments []term, isSubject bool) term {
	owner, name := s.node(node.Node, true), s.value(node.Property)
	isOptional := false
	for link := node; link != nil; link, _ = link.Node.(*ast.MemberNode) {
		isOptional = isOptional || link.Optional
	}
	made := s.step(owner, name, arguments, isSubject)
	if isOptional && owner.mayBeNil {
		made = choice(madeOf(owner.within(asPrefix)+" === null", asCompound, owner), known(nil), made)
	}
	return made
}

func (s scope) step(owner, name term, arguments []term, isSubject bool) term {
	parts := slices.Concat([]term{owner, name}, arguments)
	text, isText := name.constant.(string)
	switch declared := owner.widget; {
	case !owner.hasWidgets && len(arguments) > 0:
		s.refuse(s.source.Place, "the test has no method %s", name.code)
		return term{}
	case !owner.hasWidgets || owner.items != nil && !isText:
		made := holding(call("member", owner.code, name.code), asAtom, parts...)
		made.widget, made.mayBeNil = owner.items, owner.items == nil
		return made
	case declared != nil && !isText && owner.isColumn && !owner.inColumn:
		made := holding(call(owner.within(asAtom)+".at", name.code), asAtom, parts...)
		made.widget, made.picked = declared, &pick{owner.code, name}
		if owner.loops != 0 {
			made.picked = nil
		}
		return made
	case declared == nil || !isText:
		made := s.reading(call("step", codes(parts)...), parts...)
		made.hasWidgets, made.mayBeNil = true, true
		return made
	case declared.Parts[text] != nil && len(arguments) == len(declared.Parts[text].Parameters):
		s.use(declared.Parts[text])
		path := call(".part", codes(parts[1:])...)
		made := holding(owner.within(asAtom)+path, asAtom, parts...)
		made.widget, made.inColumn, made.isColumn = declared.Parts[text], owner.isColumn, owner.isColumn || declared.Parts[text].IsList
		if owner.picked != nil && !made.isColumn && madeOf("", asAtom, arguments...).loops == 0 {
			made.picked = &pick{owner.picked.column + path, owner.picked.index}
		}
		return s.itemsUnless(isSubject, made)
	case declared.IsPage && text == "fetch":
		return s.fetch(declared.App, arguments)
	}
	read := call(".read", codes(parts[1:])...)
	if s.now.isPast && owner.loops != 0 && owner.picked != nil && madeOf("", asAtom, arguments...).loops == 0 {
		// Which item is meant is known only later, so the whole column is taken.
		var absent any = false
		if slices.Contains([]string{"text", "value", "name", "role", "attr"}, text) {
			absent = ""
		}
		column := s.ahead("before", "await "+owner.picked.column+read)
		return madeOf(call("get", column, owner.picked.index.code)+" ?? "+known(absent).code, asCompound, owner.picked.index)
	}
	return s.reading(owner.within(asAtom)+read, parts...)
}

// subjectOf returns the code for a widget or a whole column that needs no argument.
func (w *writer) subjectOf(declared *spec.WidgetOutline) string {
	if declared.Parent == nil {
		return w.use(declared)
	}
	w.use(declared)
	return call(w.subjectOf(declared.Parent)+".part", quote(declared.Name))
}
