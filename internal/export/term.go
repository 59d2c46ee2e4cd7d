package export

import (
	"strings"

	"github.com/guispec/guispec/spec"
)

// term is an expression in JavaScript.
type term struct {
	code  string
	binds binding
	// isKnown says that it is a constant, whatever the app does. err is why such an expression has no value.
	isKnown  bool
	constant any
	err      error
	// mayBeNil says that the language, unlike JavaScript, refuses to count with it when it is.
	mayBeNil bool

	// widget is set if it is that widget, or a column of them, and items if it is an array of such.
	widget, items      *spec.WidgetOutline
	isColumn, inColumn bool
	// picked is set for a widget in one item of a list.
	picked *pick
	origins
}

// pick is a column, and the index of one widget in it.
type pick struct {
	column string
	index  term
}

// origins says what a term is made of.
type origins struct {
	// hasWidgets says that its value may hold some.
	hasWidgets bool
	// isStale says that it reads the app as it was before the input, and isFresh as it is when the code runs.
	isStale, isFresh bool
	// loops has a bit for each loop around it whose item it reads.
	loops uint64
}

// binding is how tightly a term's code holds together.
type binding int

const (
	asAtom binding = iota
	asPrefix
	asCompound
)

// within returns the code for a place that takes one that binds so.
func (t term) within(loosest binding) string {
	if t.binds > loosest {
		return "(" + t.code + ")"
	}
	return t.code
}

// operand returns the code for one side of an operator that counts or orders.
func (t term) operand() string {
	if t.mayBeNil {
		return call("present", t.code)
	}
	return t.within(asPrefix)
}

func (t term) is(value bool) bool { return t.isKnown && t.constant == value }

// waits reports whether the term reads the app when its code runs.
func (t term) waits() bool { return !t.isKnown && strings.Contains(t.code, "await ") }

func known(value any) term {
	code, _ := literal(value, verbatim) // Only a value that has a literal is passed.
	made := term{code: code, isKnown: true, constant: value, mayBeNil: value == nil}
	if strings.HasPrefix(code, "-") || strings.HasPrefix(code, "{") {
		made.binds = asCompound
	}
	return made
}

// madeOf returns a term whose value holds no widget.
func madeOf(code string, binds binding, parts ...term) term {
	made := term{code: code, binds: binds}
	for _, part := range parts {
		made.isStale, made.isFresh, made.loops = made.isStale || part.isStale, made.isFresh || part.isFresh, made.loops|part.loops
	}
	return made
}

// holding is madeOf for a value that may hold those of its parts.
func holding(code string, binds binding, parts ...term) term {
	made := madeOf(code, binds, parts...)
	for _, part := range parts {
		made.hasWidgets = made.hasWidgets || part.hasWidgets
	}
	return made
}

func codes(terms []term) []string { return each(terms, func(t term) string { return t.code }) }

func calling(function string, arguments ...term) term {
	return madeOf(call(function, codes(arguments)...), asAtom, arguments...)
}

// choice is JavaScript's ?:.
func choice(condition, then, otherwise term) term {
	switch {
	case condition.is(true):
		return then
	case condition.is(false):
		return otherwise
	}
	made := holding(condition.within(asPrefix)+" ? "+then.within(asPrefix)+" : "+otherwise.within(asPrefix), asCompound, condition, then, otherwise)
	made.mayBeNil = then.mayBeNil || otherwise.mayBeNil
	return made
}
