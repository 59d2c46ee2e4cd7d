package apk

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/explore/apk/dex"
)

// facts is what following ids, views, objects and intents through the app's own code has shown.
type facts struct {
	// calls are all that name a method, in the order of the code.
	calls []*call
	// uses are the layouts and menus that classes name.
	uses []use
	// aims holds, for each intent, what was given as its target.
	aims map[value][]*place
}

type call struct {
	*dex.Instruction
	receiver *place
	// arguments are by parameter.
	arguments []*place
}

type use struct {
	class    string
	resource uint32
}

// mostCallees is the most methods that the class hierarchy may offer for a call. Beyond it, only the receiver's known values count.
const mostCallees = 32

// tracer follows values through registers in the order of the code, and through fields, parameters and results in any order.
type tracer struct {
	facts
	values    network
	program   *program
	resources *resources
	fields    map[dex.Field]*place
	// ports hold a method's parameters, and then its result.
	ports   map[*method][]place
	intents uint32
}

func trace(code *program, views *resources) *facts {
	t := &tracer{values: network{budget: code.budget}, program: code, resources: views, fields: map[dex.Field]*place{}, ports: map[*method][]place{}}
	for _, m := range code.methods {
		t.follow(m)
	}
	t.values.settle()
	t.aims = map[value][]*place{}
	for _, c := range t.calls {
		if isIntent(c.Method.Class) && slices.Contains([]string{"<init>", "setClass", "setClassName", "setComponent"}, c.Method.Name) {
			for _, intent := range c.receiver.all() {
				t.aims[intent] = append(t.aims[intent], c.arguments...)
			}
		}
	}
	return &facts{calls: t.calls, uses: t.uses, aims: t.aims}
}

func isIntent(class string) bool {
	return class == "android.content.Intent" || class == "android.content.ComponentName"
}

func width(parameter string) int {
	if parameter == "long" || parameter == "double" {
		return 2
	}
	return 1
}

func (t *tracer) portsOf(m *method) []place {
	if t.ports[m] == nil {
		t.ports[m] = make([]place, len(m.Parameters)+1)
	}
	return t.ports[m]
}

func (t *tracer) follow(m *method) {
	if !t.values.spend(80 * len(m.Parameters)) {
		return
	}
	r := newRegisters(&t.values, m.Instructions)
	register, ports := m.FirstParameter, t.portsOf(m)
	if !m.Static {
		r.set(register, t.values.holding(value{kind: thisValue, class: m.owner.Name}))
		register++
	}
	for i, parameter := range m.Parameters {
		r.set(register, &ports[i])
		register += uint16(width(parameter))
	}
	var result *place
	r.run(m.Instructions, func(index int) {
		switch in := &m.Instructions[index]; in.Operation {
		case dex.Move, dex.ArrayGet:
			// An array is one place with its elements.
			r.set(in.A, r.get(in.B))
		case dex.ArrayPut:
			t.values.connect(r.get(in.A), r.get(in.B))
		case dex.NewArray:
			r.set(in.A, &place{})
		case dex.FillArray:
			t.values.connect(t.numbers(m, in.Numbers...), r.get(in.A))
		case dex.FilledArray:
			result = &place{}
			for _, element := range in.Arguments {
				t.values.connect(r.get(element), result)
			}
		case dex.MoveResult:
			r.set(in.A, result)
		case dex.Return:
			t.values.connect(r.get(in.A), &ports[len(m.Parameters)])
		case dex.Const:
			r.set(in.A, t.numbers(m, in.Numbers...))
		case dex.ConstString, dex.ConstClass:
			r.set(in.A, t.component(in.Text))
		case dex.New:
			r.set(in.A, t.object(in.Text))
		case dex.FieldGet:
			r.set(in.A, t.field(m, in.Field))
		case dex.FieldPut:
			t.values.connect(r.get(in.A), t.field(m, in.Field))
		case dex.Compute, dex.MoveException:
			r.set(in.A, nil)
		case dex.InvokeVirtual, dex.InvokeSuper, dex.InvokeDirect, dex.InvokeStatic:
			result = t.call(r, in)
		case dex.InvokeDynamic:
			result = nil
		}
	})
}

// numbers returns a place for those that are ids, and notes those that are layouts or menus.
func (t *tracer) numbers(m *method, numbers ...int32) *place {
	var ids []value
	for _, number := range numbers {
		switch id := uint32(number); t.resources.typeOf(id) {
		case "id":
			ids = append(ids, value{kind: idValue, number: id})
		case "layout", "menu":
			t.uses = append(t.uses, use{m.owner.Name, id})
		}
	}
	if ids == nil {
		return nil
	}
	return t.values.holding(ids...)
}

func (t *tracer) component(name string) *place {
	if _, declared := t.program.components[name]; !declared {
		return nil
	}
	return t.values.holding(value{kind: componentValue, class: name})
}

func (t *tracer) object(name string) *place {
	if isIntent(name) {
		t.intents++
		return t.values.holding(value{kind: intentValue, number: t.intents})
	}
	if c := t.program.classes[name]; c == nil || !c.own {
		return nil
	}
	return t.values.holding(value{kind: objectValue, class: name})
}

func (t *tracer) field(m *method, field dex.Field) *place {
	// Where the fields of R are not final, code reads them in place of constants.
	if _, kind, found := strings.Cut(field.Class, ".R$"); found {
		if id, known := t.resources.byName[[2]string{kind, field.Name}]; known {
			return t.numbers(m, int32(id))
		}
	}
	field = t.program.declared(field)
	if t.fields[field] == nil {
		t.fields[field] = &place{}
	}
	return t.fields[field]
}

// call passes the arguments on, and returns the place of the result.
func (t *tracer) call(r *registers, in *dex.Instruction) *place {
	if !t.values.spend(80 + 8*len(in.Method.Parameters)) {
		return nil
	}
	c := &call{Instruction: in, arguments: make([]*place, len(in.Method.Parameters))}
	t.calls = append(t.calls, c)
	next := 0
	if in.Operation != dex.InvokeStatic && len(in.Arguments) > 0 {
		c.receiver, next = r.get(in.Arguments[0]), 1
	}
	for i, parameter := range in.Method.Parameters {
		if next < len(in.Arguments) {
			c.arguments[i] = r.get(in.Arguments[next])
		}
		next += width(parameter)
	}
	if isIntent(in.Method.Class) && isIntent(in.Method.Result) {
		return c.receiver
	}
	result, id := &place{}, soughtID(in.Method)
	if id >= 0 && c.arguments[id] != nil {
		c.arguments[id].finds = append(c.arguments[id].finds, result)
	}
	if callees := t.program.callees(in); len(callees) <= mostCallees {
		for _, callee := range callees {
			ports := t.portsOf(callee)
			for i := range min(len(c.arguments), len(callee.Parameters)) {
				t.values.connect(c.arguments[i], &ports[i])
			}
			// The result of a helper that finds views would be all that it finds for any caller.
			if id < 0 {
				t.values.connect(&ports[len(callee.Parameters)], result)
			}
		}
	}
	return result
}

// soughtID returns which parameter is the id, if a method finds a view or a menu item by one, and otherwise -1.
// It goes by the types as well, since shrinkers rename such helpers as ViewBindings.findChildViewById.
func soughtID(called *dex.Reference) int {
	id := slices.Index(called.Parameters, "int")
	byTypes := id == len(called.Parameters)-1 && (called.Result == "android.view.View" || called.Result == "android.view.MenuItem")
	if byTypes || strings.HasPrefix(called.Name, "findRequiredView") {
		return id
	}
	return -1
}
