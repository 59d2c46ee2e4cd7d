package apk

import "slices"

// value is something that a register or a field may hold, as far as it bears on the graph.
type value struct {
	kind valueKind
	// number is a resource's ID, or tells intents apart.
	number uint32
	class  string
}

type valueKind uint8

const (
	idValue        valueKind = iota // the number of an id resource
	viewValue                       // the view or the menu item with that id
	objectValue                     // an object of exactly one of the app's classes
	thisValue                       // an object of such a class, or of a subclass
	componentValue                  // the class of a component, or its name
	intentValue                     // the Intents or ComponentNames that one instruction makes
)

// mostValues bounds what one place is known to hold. Further values are dropped.
const mostValues = 128

// place is a field, a parameter, a result, or a register at a point of a method. A nil place holds nothing.
type place struct {
	values []value
	// into receive all its values, and finds receive the views of its ids.
	into, finds []*place
	// passed counts the values that were passed on.
	passed int
}

func (p *place) all() []value {
	if p == nil {
		return nil
	}
	return p.values
}

// network passes values from place to place. It is built whole, and then settled once.
type network struct {
	*budget
	pending []*place
}

func (n *network) holding(values ...value) *place {
	p := &place{}
	for _, v := range values {
		n.put(p, v)
	}
	return p
}

func (n *network) put(p *place, v value) {
	if p == nil || len(p.values) >= mostValues || !n.spend(8+len(p.values)/4) || slices.Contains(p.values, v) {
		return
	}
	if p.passed == len(p.values) {
		n.pending = append(n.pending, p)
	}
	p.values = append(p.values, v)
}

func (n *network) connect(from, to *place) {
	if from != nil && to != nil && from != to && n.spend(8) {
		from.into = append(from.into, to)
	}
}

func (n *network) settle() {
	for ; len(n.pending) > 0; n.pending = n.pending[1:] {
		for p := n.pending[0]; p.passed < len(p.values) && n.spend(len(p.into)+len(p.finds)); p.passed++ {
			v := p.values[p.passed]
			for _, next := range p.into {
				n.put(next, v)
			}
			for _, next := range p.finds {
				if v.kind == idValue {
					n.put(next, value{kind: viewValue, number: v.number})
				}
			}
		}
	}
}
