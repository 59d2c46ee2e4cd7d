package spec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/guispec/guispec/snapshot"
)

// errUnknown ends the evaluation of an expression that reads what only the app could tell.
var errUnknown = errors.New("unknown without a device")

// AppError says that the spec cannot be evaluated on what the app shows: a text
// that is not a number, say, or several matches for one widget. It is a mismatch,
// not an error in the spec.
type AppError struct {
	// What names the widget or the expression.
	What    string
	Message string
	Place   Place
	// Widget is the one to point at, if there is one.
	Widget *snapshot.Node
}

func (e *AppError) Error() string { return e.Message }

// Reading is a value, and the property or variable that had it.
type Reading struct {
	What  string
	Value any
	// Widget is nil for a variable, and for a widget that is absent.
	Widget *snapshot.Node

	// isSide marks a side of a comparison, which stands for all that it was worked out from.
	isSide bool
}

// cell is a value, and whether it rests on something that the app answered.
type cell struct {
	value   any
	fromApp bool
}

func (c cell) unknown() bool { return c.value == Unknown{} }

// evaluator is what a running expression reaches the model through.
type evaluator struct {
	model *Model
	// other is the state that old() or new() reads.
	state, other *State
	swapped      bool
	arguments    []any
	fromApp      bool
	fuel         int
	// readings collects what is read, unless it is nil.
	readings *[]Reading
	// deriving are the expects being used to work out a property with no device.
	deriving []*rule
	// lastRead is the widget that was read last, if there is a snapshot.
	lastRead snapshot.Widget
	// measuring is set while a property is judged.
	measuring *measuring

	machines []*vm.VM
	depth    int
}

// evaluate runs an expression in a state. A value that only the app could tell is Unknown.
func (m *Model) evaluate(e *expression, state, other *State, arguments []any) (cell, error) {
	evaluator := &m.evaluator
	evaluator.state, evaluator.other, evaluator.fromApp, evaluator.fuel = state, other, false, maxFuel
	evaluator.lastRead = snapshot.Widget{}
	value, err := evaluator.run(e, arguments)
	if err == nil {
		return cell{value, evaluator.fromApp}, nil
	}
	if err == errUnknown { //nolint:errorlint // run unwraps it.
		return cell{Unknown{}, true}, nil
	}
	if problem, isProblem := err.(*Problem); isProblem && evaluator.fromApp && !errors.Is(err, ErrUnset) { //nolint:errorlint // run unwraps it.
		return cell{}, &AppError{What: e.source.oneLine(), Message: problem.Message, Place: problem.Place}
	}
	return cell{}, err
}

// value is evaluate for a result that is stored or compared.
func (m *Model) value(e *expression, state, other *State, arguments []any) (cell, error) {
	result, err := m.evaluate(e, state, other, arguments)
	if err != nil {
		return result, err
	}
	if result.value, err = normalize(result.value); err != nil {
		return result, e.source.problem("%s", err)
	}
	return result, nil
}

// condition is evaluate for a result that must be a boolean or unknown. One that is not given is true.
func (m *Model) condition(e *expression, state, other *State, arguments []any) (cell, error) {
	if e == nil {
		return cell{value: true}, nil
	}
	result, err := m.evaluate(e, state, other, arguments)
	if _, isBool := result.value.(bool); err == nil && !isBool && !result.unknown() {
		return result, e.source.problem("this must be true or false, and is %s", Format(result.value))
	}
	return result, err
}

// recording runs work, and returns the distinct values that its expressions read.
func (m *Model) recording(work func()) []Reading {
	readings := []Reading{}
	m.evaluator.readings = &readings
	defer func() { m.evaluator.readings = nil }()
	work()
	return readings
}

func (e *evaluator) record(what string, value any, node *snapshot.Node) {
	if e.swapped {
		what = "old(" + what + ")"
	}
	if len(*e.readings) < 12 && !slices.ContainsFunc(*e.readings, func(reading Reading) bool { return reading.What == what }) {
		*e.readings = append(*e.readings, Reading{What: what, Value: value, Widget: node})
	}
}

// run returns errUnknown, an *AppError or a *Problem as it is, not wrapped.
func (e *evaluator) run(expression *expression, arguments []any) (any, error) {
	if e.depth == len(e.machines) {
		e.machines = append(e.machines, &vm.VM{})
	}
	outer, state, other, swapped := e.arguments, e.state, e.other, e.swapped
	e.arguments = arguments
	e.depth++
	value, err := e.machines[e.depth-1].Run(expression.program, e)
	e.depth--
	e.arguments, e.state, e.other, e.swapped = outer, state, other, swapped
	if err == nil {
		return value, nil
	}
	fault := &file.Error{Message: err.Error()}
	errors.As(err, &fault)
	switch cause := fault.Prev.(type) { //nolint:errorlint // The machine wraps exactly once.
	case *Problem, *AppError:
		return nil, cause
	}
	if errors.Is(fault.Prev, errUnknown) {
		return nil, errUnknown
	}
	message := strings.NewReplacer("<nil>", "nil", "interface {}", "value", "float64", "number").Replace(fault.Message)
	problem := expression.source.atCharacter(fault.From).problem("%s", message)
	problem.cause = fault.Prev
	return nil, problem
}

func (e *evaluator) take(stored cell) (any, error) {
	e.fromApp = e.fromApp || stored.fromApp
	if stored.unknown() {
		return nil, errUnknown
	}
	return stored.value, nil
}

func (e *evaluator) variable(arguments []any) (any, error) {
	declared := arguments[0].(*variable)
	stored := e.state.variables[declared.index]
	if e.readings != nil {
		e.record(declared.name, stored.value, nil)
	}
	return e.take(stored)
}

// define works out a define with no parameters once for each state.
func (e *evaluator) define(arguments []any) (any, error) {
	declared := arguments[0].(*define)
	e.fuel--
	if e.fuel < 0 {
		return nil, errOutOfFuel
	}
	if len(declared.parameters) > 0 || e.readings != nil {
		return e.run(declared.body, arguments[1:])
	}
	state := e.state
	if state.defined == nil {
		state.defined = make([]cell, len(e.model.spec.defines))
	}
	if state.defined[declared.index].value == nil {
		outer := e.fromApp
		e.fromApp = false
		value, err := e.run(declared.body, nil)
		result := cell{value, e.fromApp}
		e.fromApp = e.fromApp || outer
		if err != nil {
			return nil, err
		}
		state.defined[declared.index] = result
	}
	return e.take(state.defined[declared.index])
}

// swap exchanges the two states, and passes on its last argument.
func (e *evaluator) swap(arguments []any) (any, error) {
	e.state, e.other, e.swapped = e.other, e.state, !e.swapped
	if len(arguments) == 0 {
		return nil, nil
	}
	return arguments[len(arguments)-1], nil
}

var errOutOfFuel = fmt.Errorf("the expression takes more than %d steps", maxFuel)

func (e *evaluator) spend(arguments []any) (any, error) {
	if list := reflect.ValueOf(arguments[0]); list.Kind() == reflect.Slice {
		e.fuel -= list.Len()
	}
	if e.fuel < 0 {
		return nil, errOutOfFuel
	}
	return arguments[0], nil
}

// member takes one step along a path: to a field, an item, a part or a property.
func (e *evaluator) member(arguments []any) (any, error) {
	how, owner, key := arguments[0].(*access), arguments[1], arguments[2]
	name, isName := key.(string)
	switch owner := owner.(type) {
	case nil:
		if how.optional {
			return nil, nil
		}
		return nil, fmt.Errorf("nil has no %s", Format(key))
	case map[string]any:
		if !isName {
			name = toText(key)
		}
		return owner[keyIn(owner, name)], nil
	case counters:
		return e.counter(owner, name)
	case handle:
		return e.widgetMember(owner.reference, how, key, arguments[3:])
	case []any:
		if isName {
			return e.eachMember(owner, name, arguments)
		}
		index, err := position(key, len(owner))
		if err != nil {
			return nil, err
		}
		return owner[index], nil
	}
	member := runtime.Fetch(owner, key)
	if !how.isCall {
		return member, nil
	}
	var values []reflect.Value
	for _, argument := range arguments[3:] {
		values = append(values, reflect.ValueOf(argument))
	}
	return reflect.ValueOf(member).Call(values)[0].Interface(), nil
}

// eachMember gives a column of a list of widgets that an expression made, as in filter(rows, .checked).text.
func (e *evaluator) eachMember(owners []any, name string, arguments []any) (any, error) {
	how := *arguments[0].(*access)
	how.isSubject = false
	members := []any{}
	for _, owner := range owners {
		item, isWidget := owner.(handle)
		if !isWidget {
			return nil, fmt.Errorf("a list has no field %s", name)
		}
		member, err := e.widgetMember(item.reference, &how, name, arguments[3:])
		if err != nil {
			return nil, err
		}
		if several, isList := member.([]any); isList {
			members = append(members, several...)
		} else {
			members = append(members, member)
		}
	}
	return members, nil
}
