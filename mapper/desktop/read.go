package desktop

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// mostChildren bounds what is read of one widget: a spreadsheet claims a billion cells.
const mostChildren = 2000

// object is what is known of one accessible object.
type object struct {
	reference
	app    *application
	handle int64
	parent *object
	// children is empty while the object is hidden.
	children []*object
	visible  bool
	// buried marks a page that the toolkit calls visible, and does not draw.
	buried bool
	// box is its place on the screen, or empty if it has none. window is the one that draws it.
	box    image.Rectangle
	window window

	identity
	facts
}

// identity is what seldom changes, and is read again only after an event from the object.
type identity struct {
	role            uint32
	interfaces      []string
	id, description string
	attributes      map[string]string
	relations       []relation
}

type relation struct {
	Kind    uint32
	Targets []reference
}

// facts is what any input may change.
type facts struct {
	name, text string
	// class is what GTK 4 gives as the name of a widget that has none.
	class string
	// choice is the name of what a combo box has selected.
	choice  string
	number  float64
	states  []uint32
	extents extents
	members []reference
}

type extents struct{ X, Y, Width, Height int32 }

// placed is false for what GTK 3 does not draw, which it puts at the lowest integer.
func (e extents) placed() bool { return e.Width > 0 && e.Height > 0 && e.X > math.MinInt32/2 }

func (o *object) is(state int) bool {
	return state/32 < len(o.states) && o.states[state/32]&(1<<(state%32)) != 0
}

func (o *object) offers(name string) bool { return slices.Contains(o.interfaces, atspi+name) }

// shift is how much a reading differs from the one before.
type shift int

const (
	unmoved shift = iota
	// reworded says that a text has changed, which the next layout may make room for.
	reworded
	// rearranged says that a widget has come, gone or moved.
	rearranged
)

// read brings the objects and the tree up to date, and reports whether the layout has moved or may be about to.
func (s *session) read(ctx context.Context, afresh, thorough bool) (bool, error) {
	news, change := s.inbox.take(), unmoved
	wholly := func(o *object) bool { return afresh || news.touched[o.reference] }
	thorough = thorough || afresh || news.reshaped || s.tree == nil || !s.tellsAll()
	for address := range news.touched {
		thorough = thorough || s.objects[address] == nil
	}
	if !thorough {
		stale, err := s.stale(ctx, news)
		if err == nil {
			change, err = s.update(ctx, stale, wholly)
		}
		if err != nil {
			return false, err
		}
	}
	if thorough || change == rearranged {
		swept, err := s.sweep(ctx, wholly)
		change = max(change, swept)
		if err != nil {
			return false, err
		}
	}
	s.build()
	// The other toolkits have had their frame already, straight after the input.
	return change == rearranged || change == reworded && s.tellsAll(), nil
}

// stale returns the objects that events name, and any whose text has changed without one.
func (s *session) stale(ctx context.Context, news changes) ([]*object, error) {
	var stale []*object
	calls, texts := s.batch(), map[*object]*string{}
	for address, known := range s.objects {
		if _, named := news.touched[address]; named {
			stale = append(stale, known)
		} else if known.visible && known.offers("Text") && !known.isMenuItem() {
			texts[known] = new(string)
			known.askText(calls, texts[known])
		}
	}
	err := calls.wait(ctx)
	for known, text := range texts {
		if *text != known.text {
			stale = append(stale, known)
		}
	}
	return stale, err
}

// sweep reads all that shows, a level at a time.
func (s *session) sweep(ctx context.Context, wholly func(*object) bool) (change shift, err error) {
	reached := map[reference]*object{}
	reach := func(address reference, app *application, parent *object) *object {
		found := s.objects[address]
		if found == nil {
			s.handles++
			found = &object{reference: address, app: app, handle: s.handles}
		}
		found.parent, found.children, reached[address] = parent, nil, found
		return found
	}
	var level []*object
	for _, app := range s.applications {
		level = append(level, reach(app.root, app, nil))
	}
	for depth := 0; len(level) > 0; depth++ {
		if depth > snapshot.MaxDepth/3 || len(reached) > snapshot.MaxNodes/3 {
			return change, fmt.Errorf("the tree of %s is too large to read", s.program.name())
		}
		moved, err := s.update(ctx, level, wholly)
		change = max(change, moved)
		if err != nil {
			return change, err
		}
		var next []*object
		for _, parent := range level {
			for _, address := range parent.members {
				if parent.visible && reached[address] == nil && address.Path != nullPath {
					child := reach(address, parent.app, parent)
					parent.children, next = append(parent.children, child), append(next, child)
				}
			}
		}
		level = next
	}
	s.objects = reached
	return change, s.buryPages(ctx)
}

// update reads the objects' facts, and the identity of those that are new or that wholly picks.
func (s *session) update(ctx context.Context, objects []*object, wholly func(*object) bool) (change shift, err error) {
	calls, before := s.batch(), make([]object, len(objects))
	for index, o := range objects {
		before[index], o.facts = *o, facts{}
		calls.call(o.reference, &o.states, "Accessible.GetState")
		if o.interfaces == nil || wholly(o) {
			o.identity = identity{}
			calls.call(o.reference, &o.role, "Accessible.GetRole")
			calls.call(o.reference, &o.interfaces, "Accessible.GetInterfaces")
		}
		if o.parent != nil {
			calls.call(o.reference, &o.extents, "Component.GetExtents", o.app.coordinates())
		}
	}
	if err := calls.wait(ctx); err != nil {
		return change, err
	}
	for _, o := range objects {
		o.visible = o.shows()
		if o.visible {
			o.askFacts(calls)
		}
	}
	if err := calls.wait(ctx); err != nil {
		return change, err
	}
	for index, o := range objects {
		if err := s.complete(ctx, o); err != nil {
			return change, err
		}
		switch was := &before[index]; {
		case o.visible != was.visible || o.extents != was.extents || !slices.Equal(o.members, was.members):
			change = rearranged
		case o.name != was.name || o.text != was.text && !o.isField():
			change = max(change, reworded)
		}
	}
	return change, nil
}

func (o *object) askText(calls *batch, text *string) {
	end := int32(-1)
	if o.app.isGTK("4.") {
		// Early GTK 4 gives nothing for the usual way to say "to the end".
		end = math.MaxInt32
	}
	calls.call(o.reference, text, "Text.GetText", int32(0), end)
}

func (o *object) askFacts(calls *batch) {
	calls.get(o.reference, &o.name, "Accessible", "Name")
	if !o.is(stateManagesDescendants) && o.role != roleLabel {
		calls.call(o.reference, &o.members, "Accessible.GetChildren")
	}
	if o.offers("Text") {
		o.askText(calls, &o.text)
	}
	if o.offers("Value") {
		calls.get(o.reference, &o.number, "Value", "CurrentValue")
	}
	if o.attributes == nil && o.parent != nil {
		o.attributes = map[string]string{}
		calls.call(o.reference, &o.attributes, "Accessible.GetAttributes")
		calls.call(o.reference, &o.relations, "Accessible.GetRelationSet")
		calls.get(o.reference, &o.id, "Accessible", "AccessibleId")
		calls.get(o.reference, &o.description, "Accessible", "Description")
	}
}

// complete reads the facts that take more than one call.
func (s *session) complete(ctx context.Context, o *object) error {
	if !o.visible {
		return nil
	}
	if o.app.isGTK("4.") && o.isNamedByClass() {
		o.class, o.name = o.name, ""
	}
	calls := s.batch()
	if o.role == roleComboBox && o.offers("Selection") {
		var chosen reference
		calls.call(o.reference, &chosen, "Selection.GetSelectedChild", int32(0))
		if err := calls.wait(ctx); err != nil {
			return err
		}
		if chosen.Owner != "" && chosen.Path != nullPath {
			calls.get(chosen, &o.choice, "Accessible", "Name")
		}
	}
	if o.is(stateManagesDescendants) {
		var count int32
		calls.get(o.reference, &count, "Accessible", "ChildCount")
		if err := calls.wait(ctx); err != nil {
			return err
		}
		if count > mostChildren {
			s.warn(fmt.Sprintf("only the first %d children of a %s are read", mostChildren, o.tag()))
		}
		o.members = make([]reference, min(max(count, 0), mostChildren))
		for index := range o.members {
			o.members[index].Path = nullPath
			calls.call(o.reference, &o.members[index], "Accessible.GetChildAtIndex", int32(index))
		}
	}
	return calls.wait(ctx)
}

func (s *session) warn(text string) {
	if !slices.Contains(s.warnings, text) {
		s.warnings = append(s.warnings, text)
	}
}
