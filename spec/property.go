package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

var (
	widgetProperties = map[string]*valueType{
		"visible": boolType, "enabled": boolType, "focused": boolType, "checked": boolType, "selected": boolType,
		"expanded": boolType, "text": textType, "value": textType, "name": textType, "role": textType,
	}
	pageProperties = map[string]*valueType{"url": textType, "title": textType, "dialog": textType, downloadProperty: downloadType}
	stateOf        = map[string]snapshot.States{
		"visible": snapshot.Visible, "focused": snapshot.Focused, "checked": snapshot.Checked,
		"selected": snapshot.Selected, "expanded": snapshot.Expanded,
	}
)

func pageWidget() *widget {
	page := &widget{named: named{name: "page"}, path: "page", isPage: true, in: &placement{}}
	page.static = &reference{widget: page, label: "page"}
	return page
}

func (w *widget) properties() map[string]*valueType {
	if w.isPage {
		return pageProperties
	}
	return widgetProperties
}

// propertyName is "text" or the like, or "attr" with its attribute.
type propertyName struct{ name, attribute string }

var visibility = propertyName{name: "visible"}

func (n propertyName) String() string {
	if n.name == "attr" {
		return "attr(" + quote(n.attribute) + ")"
	}
	return n.name
}

var absentNode = &snapshot.Node{States: snapshot.Disabled}

// of returns the property of a node, or of an absent widget for nil.
func (n propertyName) of(node *snapshot.Node) any {
	if node == nil {
		node = absentNode
	}
	switch n.name {
	case "text":
		return node.Text()
	case "value":
		return node.Value
	case "name":
		return node.Name
	case "role":
		return node.Role
	case "enabled":
		return !node.States.Has(snapshot.Disabled)
	case "attr":
		for _, attribute := range node.Attributes {
			if strings.EqualFold(attribute.Name, n.attribute) {
				return attribute.Value
			}
		}
		return ""
	}
	return node.States.Has(stateOf[n.name])
}

func (n propertyName) ofPage(tree *snapshot.Tree) any {
	switch n.name {
	case "url":
		return tree.URL
	case "title":
		return tree.Title
	}
	return tree.Dialog
}

// property is one property of a widget or of a column.
type property struct {
	subject *reference
	name    propertyName
}

func (p property) String() string { return p.subject.String() + "." + p.name.String() }

// written names the property as files hold it, with secret() and unique() as calls.
func (m *Model) written(p property) string { return property{m.concealIn(p.subject), p.name}.String() }

func (p property) same(other property) bool {
	return p.name == other.name && p.subject.same(other.subject)
}

func (e *evaluator) widgetMember(owner *reference, how *access, key any, arguments []any) (any, error) {
	name, isName := key.(string)
	index, isIndex := key.(int)
	switch part := owner.widget.parts[name]; {
	case isIndex && owner.widget.isList && !owner.picked && !owner.parent.many():
		return handle{owner.item(index)}, nil
	case isIndex && owner.many():
		items, err := e.items(owner)
		if err != nil {
			return nil, err
		}
		return e.member([]any{how, items, key})
	case !isName:
		return nil, fmt.Errorf("%s has no item %s", owner, Format(key))
	case part != nil && len(arguments) == len(part.parameters):
		inner := part.refer(owner, arguments)
		if inner.many() && !how.isSubject {
			return e.items(inner)
		}
		return handle{inner}, nil
	case name == fetchFunction && owner.widget.isPage && len(arguments) > 0:
		return e.fetch(owner.widget.in.name, arguments)
	case name == "attr" && len(arguments) == 1:
		return e.read(property{owner, propertyName{name, toText(arguments[0])}})
	case owner.widget.properties()[name] == nil:
		return nil, fmt.Errorf("%s has no property %s", owner, name)
	}
	return e.read(property{owner, propertyName{name: name}})
}

// items turns a column into a list of its widgets.
func (e *evaluator) items(column *reference) (any, error) {
	owners := []any{handle{column.parent}}
	if column.parent.many() {
		parents, err := e.items(column.parent)
		if err != nil {
			return nil, err
		}
		owners = parents.([]any)
	}
	items := []any{}
	for _, owner := range owners {
		inner := column.widget.refer(owner.(handle).reference, column.arguments)
		if !column.widget.isList {
			items = append(items, handle{inner})
			continue
		}
		length, err := e.length(inner)
		if err != nil {
			return nil, err
		}
		for index := range length {
			items = append(items, handle{inner.item(index)})
		}
	}
	return items, nil
}

// length counts a list's items. With no device, any known column of it tells.
func (e *evaluator) length(list *reference) (int, error) {
	if view := e.state.view; view != nil {
		e.fromApp = true
		widgets, err := view.resolve(list)
		if e.state.noted != nil {
			e.state.noted["len("+list.String()+")"] = len(widgets)
		}
		if e.readings != nil {
			e.record("len("+list.String()+")", len(widgets), nil)
		}
		return len(widgets), err
	}
	if length, found := e.state.recalled["len("+list.String()+")"].(int); found {
		return length, nil
	}
	for _, column := range e.model.spec.columns {
		owner := column.subject
		for !owner.widget.isList {
			owner = owner.parent
		}
		if !owner.same(list) {
			continue
		}
		if values, err := e.foresee(column); err == nil {
			items, _ := asList(values)
			return len(items), nil
		}
	}
	return 0, errUnknown
}

func (e *evaluator) read(p property) (value any, err error) {
	var widgets []snapshot.Widget
	if view := e.state.view; view == nil {
		value, err = e.foresee(p)
	} else {
		value, widgets, err = view.read(p)
		if len(widgets) > 0 {
			e.lastRead = widgets[0]
		}
		predicted := e.state.prediction(p)
		e.fromApp = e.fromApp || predicted == nil || predicted.fromApp || !Equal(predicted.value, value)
		if e.state.noted != nil && err == nil {
			e.state.noted[p.String()] = value
		}
	}
	if e.readings != nil && err == nil {
		e.record(e.model.written(p), value, firstNode(widgets))
	} else if e.readings != nil && err == errUnknown { //nolint:errorlint // It is never wrapped here.
		e.record(e.model.written(p), Unknown{}, nil)
	}
	return value, err
}

func firstNode(widgets []snapshot.Widget) *snapshot.Node {
	if len(widgets) == 0 {
		return nil
	}
	return widgets[0].Node
}

// foresee works out a property with no device: from its prediction, its expect, or its column.
func (e *evaluator) foresee(p property) (any, error) {
	if e.state.recalled != nil {
		if value, found := e.state.recalled[p.String()]; found {
			return e.take(cell{value, true})
		}
	}
	if predicted := e.state.prediction(p); predicted != nil {
		return e.take(predicted.cell)
	}
	for _, expect := range e.model.spec.expects {
		if expect.widget != p.subject.widget || expect.property != p.name || slices.Contains(e.deriving, expect) {
			continue
		}
		if value, applies := e.derive(expect, p.subject); applies {
			return value, nil
		}
	}
	column, index, isItem := p.subject.column()
	if !isItem {
		return nil, errUnknown
	}
	values, err := e.foresee(property{column, p.name})
	if err != nil {
		return nil, err
	}
	items, _ := asList(values)
	if place, err := position(index, len(items)); err == nil {
		return items[place], nil
	}
	return p.name.of(nil), nil
}

func (e *evaluator) derive(expect *rule, subject *reference) (any, bool) {
	readings := e.readings
	e.deriving, e.readings = append(e.deriving, expect), nil
	defer func() { e.deriving, e.readings = e.deriving[:len(e.deriving)-1], readings }()
	if expect.when != nil {
		if holds, _ := e.run(expect.when, nil); holds != true {
			return nil, false
		}
	}
	target, _ := e.run(expect.subject, nil)
	if named, isWidget := target.(handle); !isWidget || !named.same(subject) {
		return nil, false
	}
	value, err := e.run(expect.value, nil)
	return value, err == nil
}
