package spec

import (
	"maps"
	"slices"
	"strings"
)

type kind int

const (
	// kindOpen is a type that nothing has decided yet, such as that of the items of [].
	kindOpen kind = iota
	// kindAny is a type that can only be told at run time.
	kindAny
	kindNil
	kindBool
	kindInt
	kindFloat
	kindText
	kindList
	// kindRecord has a fixed set of fields; kindMap has keys that are computed.
	kindRecord
	kindMap
	kindWidget
)

type valueType struct {
	kind    kind
	element *valueType
	fields  map[string]*valueType
	widget  *widget
}

var (
	openType  = &valueType{kind: kindOpen}
	anyType   = &valueType{kind: kindAny}
	nilType   = &valueType{kind: kindNil}
	boolType  = &valueType{kind: kindBool}
	intType   = &valueType{kind: kindInt}
	floatType = &valueType{kind: kindFloat}
	textType  = &valueType{kind: kindText}
)

func listOf(element *valueType) *valueType { return &valueType{kind: kindList, element: element} }
func mapOf(element *valueType) *valueType  { return &valueType{kind: kindMap, element: element} }

func (t *valueType) vague() bool   { return t.kind == kindOpen || t.kind == kindAny }
func (t *valueType) numeric() bool { return t.kind == kindInt || t.kind == kindFloat }
func (t *valueType) keyed() bool   { return t.kind == kindRecord || t.kind == kindMap }

// may reports whether a value of this type can be of one of the kinds.
func (t *valueType) may(kinds ...kind) bool { return t.vague() || slices.Contains(kinds, t.kind) }

func (t *valueType) fieldNames() []string { return slices.Sorted(maps.Keys(t.fields)) }

// item is the type of what a list, record or map holds.
func (t *valueType) item() *valueType {
	switch t.kind {
	case kindList, kindMap:
		return t.element
	case kindRecord:
		joined := openType
		for _, name := range t.fieldNames() {
			joined = join(joined, t.fields[name])
		}
		return joined
	case kindOpen:
		return openType
	default:
		return anyType
	}
}

func (t *valueType) String() string { return t.describe(0) }

func (t *valueType) describe(depth int) string {
	switch {
	case depth > maxTypeDepth:
		return "…"
	case t.kind == kindWidget:
		return "widget " + t.widget.path
	case t.kind == kindList && t.element.kind == kindOpen:
		return "list"
	case t.kind == kindList:
		return "list of " + t.element.describe(depth+1)
	case t.kind == kindMap:
		return "map of " + t.element.describe(depth+1)
	case t.kind == kindRecord:
		var fields []string
		for _, name := range t.fieldNames() {
			fields = append(fields, name+": "+t.fields[name].describe(depth+1))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return [...]string{"anything", "any", "nil", "boolean", "integer", "number", "string"}[t.kind]
}

// maxTypeDepth ends the inference for a variable that holds itself, as in post x = [x].
const maxTypeDepth = 6

// join is the type of a value that may be an a or a b.
func join(a, b *valueType) *valueType { return merge(a, b, false, 0) }

// refine adds to what is known of a variable's type. Where the two disagree it
// keeps the known one, so that the post that disagrees gets the error.
func refine(known, posted *valueType) *valueType { return merge(known, posted, true, 0) }

func merge(a, b *valueType, keepFirst bool, depth int) *valueType {
	switch {
	case depth > maxTypeDepth:
		return anyType
	case a == b || b.kind == kindOpen || b.kind == kindNil && a.kind != kindOpen:
		return a
	case a.kind == kindOpen || a.kind == kindNil:
		return b
	case a.numeric() && b.numeric():
		return floatType
	case a.kind == kindList && b.kind == kindList:
		return listOf(merge(a.element, b.element, keepFirst, depth+1))
	case a.kind == kindRecord && b.kind == kindRecord:
		fields := maps.Clone(a.fields)
		for name, field := range b.fields {
			if own, found := fields[name]; found {
				fields[name] = merge(own, field, keepFirst, depth+1)
			} else if !keepFirst || len(a.fields) == 0 {
				fields[name] = field
			}
		}
		return &valueType{kind: kindRecord, fields: fields}
	case a.keyed() && b.keyed():
		return mapOf(merge(a.item(), b.item(), keepFirst, depth+1))
	case a.kind == kindWidget && a.widget == b.widget, keepFirst:
		return a
	}
	return anyType
}

// accepts reports whether a value of type given can be stored where a t is kept.
func (t *valueType) accepts(given *valueType) bool {
	switch {
	case t.vague() || given.vague() || t.kind == kindNil || given.kind == kindNil:
		return true
	case t.kind == kindRecord && given.kind == kindRecord:
		for name, field := range given.fields {
			if own, found := t.fields[name]; !found && len(t.fields) > 0 || found && !own.accepts(field) {
				return false
			}
		}
		return true
	case t.kind == kindList && given.kind == kindList, t.keyed() && given.keyed():
		return t.item().accepts(given.item())
	}
	return t.kind == given.kind || t.numeric() && given.numeric()
}

// admits reports whether a value is of the type.
func (t *valueType) admits(value any) bool {
	if t.vague() || t.kind == kindNil {
		return true
	}
	switch value := value.(type) {
	case bool:
		return t.kind == kindBool
	case int:
		return t.numeric()
	case float64:
		return t.kind == kindFloat
	case string:
		return t.kind == kindText
	case []any:
		return t.kind == kindList && !slices.ContainsFunc(value, func(item any) bool { return !t.element.admits(item) })
	case map[string]any:
		for name, item := range value {
			field := t.element
			if t.kind == kindRecord {
				field = t.fields[name]
			}
			if field == nil || !field.admits(item) {
				return false
			}
		}
		return t.keyed()
	}
	return value == nil
}

func (t *valueType) holdsWidget() bool {
	return t.kind == kindWidget || (t.kind == kindList || t.keyed()) && t.item().holdsWidget()
}
