package web

import (
	"image"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Patch is what the agent reports of a document: the nodes that changed since its last patch.
type Patch struct {
	Sequence int `json:"sequence"`
	// Whole says that it holds every node, and follows no other patch.
	Whole   bool     `json:"whole"`
	Root    int32    `json:"root"`
	URL     string   `json:"url"`
	Title   string   `json:"title"`
	Changes []Change `json:"changes"`
	// Looks are those that changed, where they were asked for: a node's id, seven numbers and a style each.
	Looks [][9]any `json:"looks"`
}

// Change is one node of a patch. Children come before their parent.
type Change struct {
	ID int32 `json:"id"`
	// Tag is empty for a text node, whose characters are its Value.
	Tag   string `json:"tag"`
	Flags flags  `json:"flags"`
	Value string `json:"value"`
	// Before and After are the element's generated content.
	Before string `json:"before"`
	After  string `json:"after"`
	// Attributes are names and values in turn; Scope is the shadow root in which
	// its ids count. They and Children are left out where they did not change.
	Attributes []string `json:"attributes"`
	Scope      int32    `json:"scope"`
	Children   []int32  `json:"children"`
	Box        []int    `json:"box"`
}

// flags are in the order that reader.js gives them.
type flags uint16

const (
	hasBox flags = 1 << iota
	showsText
	inline
	checked
	selected
	focused
	modal
	editable
	upperCase
	lowerCase
	capitalized
	_
	ownBox
)

// element mirrors one element or text node.
type element struct {
	id, scope     int32
	tag           string
	flags         flags
	value         string
	before, after string
	attributes    []snapshot.Attribute
	box           []int
	look          *snapshot.Look
	parent        *element
	children      []*element
	// frame is the document inside an iframe.
	frame *Document

	// node is what was last built; nil while it must be built again.
	node *snapshot.Node
	// dependents are the elements outside its ancestors whose name or visibility was read from it.
	dependents []*element
}

func (e *element) lookup(name string) (string, bool) {
	for _, attribute := range e.attributes {
		if attribute.Name == name {
			return attribute.Value, true
		}
	}
	return "", false
}

func (e *element) attribute(name string) string {
	value, _ := e.lookup(name)
	return value
}

func (e *element) has(name string) bool {
	_, found := e.lookup(name)
	return found
}

// closest returns the nearest ancestor that matches, or nil.
func (e *element) closest(matches func(*element) bool) *element {
	for ancestor := e.parent; ancestor != nil; ancestor = ancestor.parent {
		if matches(ancestor) {
			return ancestor
		}
	}
	return nil
}

// find returns the first descendant that matches, or nil.
func (e *element) find(matches func(*element) bool) *element {
	for _, child := range e.children {
		if matches(child) {
			return child
		}
		if found := child.find(matches); found != nil {
			return found
		}
	}
	return nil
}

func tagged(tags ...string) func(*element) bool {
	return func(e *element) bool { return slices.Contains(tags, e.tag) }
}

// invalidate drops the element's node, and every node that was built from it.
func (e *element) invalidate() {
	for ; e != nil && (e.node != nil || e.dependents != nil); e = e.parent {
		dependents := e.dependents
		e.node, e.dependents = nil, nil
		for _, dependent := range dependents {
			dependent.invalidate()
		}
	}
}

func (e *element) invalidateSubtree() {
	e.invalidate()
	for _, child := range e.children {
		child.invalidateSubtree()
	}
}

// Document mirrors the document of one frame.
type Document struct {
	// Sequence is that of the last patch applied.
	Sequence   int
	URL, Title string

	number   int32
	root     *element
	elements map[int32]*element
	// frames are the elements that can hold another document.
	frames []*element
	// references is nil after an id or a label changed.
	references *references
	// referrers are the elements that looked for an id or a label.
	referrers map[*element]struct{}
	origin    image.Point
}

// NewDocument returns an empty mirror. Its number goes into its nodes' handles.
func NewDocument(number int32) *Document {
	return &Document{number: number, elements: map[int32]*element{}, referrers: map[*element]struct{}{}}
}

// SplitHandle returns the number of the document that a node came from, and the id that the agent knows it by.
func SplitHandle(node *snapshot.Node) (document, id int32) {
	return int32(node.Handle >> 32), int32(node.Handle)
}

// Apply brings the mirror up to date. It ignores a patch that does not follow the
// last one; the agent learns of that from Sequence, and then sends everything.
func (d *Document) Apply(patch *Patch) {
	if !patch.Whole && patch.Sequence != d.Sequence+1 || patch.Sequence <= d.Sequence {
		return
	}
	d.Sequence, d.URL, d.Title = patch.Sequence, patch.URL, patch.Title
	for index := range patch.Changes {
		d.change(&patch.Changes[index])
	}
	for _, fields := range patch.Looks {
		d.draw(fields)
	}
	if root := d.elements[patch.Root]; root != d.root {
		if d.root != nil {
			d.remove(d.root)
		}
		d.root = root
	}
}

func (d *Document) draw(fields [9]any) {
	number := func(index int) int {
		value, _ := fields[index].(float64)
		return int(value)
	}
	if e := d.elements[int32(number(0))]; e != nil {
		box := snapshot.Rectangle{X: number(1), Y: number(2), Width: number(3), Height: number(4)}
		e.look = &snapshot.Look{Box: box, ScrollX: number(5), ScrollY: number(6), Traits: snapshot.Traits(number(7))}
		e.look.Style, _ = fields[8].(string)
		e.invalidate()
	}
}

// inherited are the attributes that bear on the roles and states of descendants.
var inherited = []string{"role", "disabled", "aria-disabled"}

func (d *Document) change(change *Change) {
	e := d.elements[change.ID]
	if e == nil {
		e = &element{id: change.ID, tag: change.Tag}
		d.elements[e.id] = e
		if e.tag == "iframe" || e.tag == "frame" || e.tag == "object" {
			d.frames = append(d.frames, e)
		}
	}
	e.invalidate()
	e.flags, e.value, e.before, e.after, e.box = change.Flags, change.Value, change.Before, change.After, change.Box
	if change.Attributes != nil {
		before := *e
		e.scope, e.attributes = change.Scope, nil
		for pair := range slices.Chunk(change.Attributes, 2) {
			e.attributes = append(e.attributes, snapshot.Attribute{Name: pair[0], Value: pair[len(pair)-1]})
		}
		differs := func(name string) bool {
			return before.has(name) != e.has(name) || before.attribute(name) != e.attribute(name)
		}
		if differs("id") || differs("for") {
			d.forgetReferences()
		}
		if slices.ContainsFunc(inherited, differs) || e.tag == "label" && differs("for") {
			e.invalidateSubtree()
		}
	}
	if change.Children != nil {
		d.setChildren(e, change.Children)
	}
}

func (d *Document) setChildren(e *element, ids []int32) {
	before := e.children
	for _, child := range before {
		child.parent = nil
	}
	e.children = make([]*element, 0, len(ids))
	for _, id := range ids {
		if child := d.elements[id]; child != nil {
			child.parent, e.children = e, append(e.children, child)
		}
	}
	for _, child := range before {
		if child.parent == nil {
			d.remove(child)
		}
	}
	// The kind of a header cell and the first legend or summary depend on siblings.
	if tagged("tr", "fieldset", "details")(e) {
		for _, child := range e.children {
			child.invalidateSubtree()
		}
	}
}

func (d *Document) remove(e *element) {
	e.invalidate()
	delete(d.elements, e.id)
	delete(d.referrers, e)
	if e.has("id") || e.has("for") {
		d.forgetReferences()
	}
	for _, child := range e.children {
		d.remove(child)
	}
}

// Embed shows a frame's document inside the iframe with that id; nil empties it.
func (d *Document) Embed(id int32, frame *Document) {
	if e := d.elements[id]; e != nil {
		e.frame = frame
		e.invalidate()
	}
}

// Frames returns the ids of the elements that can hold another document and have a box.
func (d *Document) Frames() []int32 {
	d.frames = slices.DeleteFunc(d.frames, func(e *element) bool { return d.elements[e.id] != e })
	var ids []int32
	for _, e := range d.frames {
		if e.flags&hasBox != 0 {
			ids = append(ids, e.id)
		}
	}
	return ids
}

// Has reports whether there is an element with that id.
func (d *Document) Has(id int32) bool { return d.elements[id] != nil }

// Shows reports whether the element with that id is there and has a box.
func (d *Document) Shows(id int32) bool {
	return d.elements[id] != nil && d.elements[id].flags&hasBox != 0
}

// references finds elements by id, and labels by the id that they are for.
type references struct {
	byID   map[scopedID]*element
	labels map[scopedID][]*element
}

type scopedID struct {
	scope int32
	id    string
}

func (d *Document) forgetReferences() {
	d.references = nil
	for referrer := range d.referrers {
		referrer.invalidate()
	}
	clear(d.referrers)
}

// refer returns the references, and notes that the element must be built again when they change.
func (d *Document) refer(referrer *element) *references {
	d.referrers[referrer] = struct{}{}
	if d.references == nil {
		d.references = &references{byID: map[scopedID]*element{}, labels: map[scopedID][]*element{}}
		d.root.find(func(e *element) bool {
			if id := (scopedID{e.scope, e.attribute("id")}); id.id != "" && d.references.byID[id] == nil {
				d.references.byID[id] = e
			}
			if id := (scopedID{e.scope, e.attribute("for")}); id.id != "" && e.tag == "label" {
				d.references.labels[id] = append(d.references.labels[id], e)
			}
			return false
		})
	}
	return d.references
}
