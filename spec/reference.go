package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// reference names a widget, or a column of them, apart from any snapshot.
type reference struct {
	widget    *widget
	parent    *reference
	arguments []any
	// index picks one item of a list, if picked.
	index  int
	picked bool
	label  string
}

// handle carries a reference through expr's machine, which would follow a bare pointer.
type handle struct{ *reference }

func (w *widget) refer(parent *reference, arguments []any) *reference {
	if w.static != nil && w.static.parent == parent {
		return w.static
	}
	return &reference{widget: w, parent: parent, arguments: slices.Clone(arguments)}
}

func (r *reference) item(index int) *reference {
	return &reference{widget: r.widget, parent: r.parent, arguments: r.arguments, index: index, picked: true}
}

// many reports whether the reference is to a column.
func (r *reference) many() bool {
	return r != nil && (r.widget.isList && !r.picked || r.parent.many())
}

// String writes the reference as a spec would, such as rows[2].title.
func (r *reference) String() string {
	if r.label == "" {
		r.label = r.write(true)
	}
	return r.label
}

func (r *reference) write(withItems bool) string {
	text := r.widget.name
	if r.parent != nil {
		text = r.parent.write(withItems) + "." + text
	}
	if len(r.arguments) > 0 {
		text += "(" + formatAll(r.arguments) + ")"
	}
	if r.picked && withItems {
		text += "[" + strconv.Itoa(r.index) + "]"
	}
	return text
}

// same reports whether both name the same widget. A selector takes its arguments as text, so key(1) is key("1").
func (r *reference) same(other *reference) bool {
	if r == other || r == nil || other == nil {
		return r == other
	}
	return r.widget == other.widget && r.picked == other.picked && r.index == other.index && r.parent.same(other.parent) &&
		slices.EqualFunc(r.arguments, other.arguments, func(a, b any) bool { return toText(a) == toText(b) })
}

// column returns the whole column that a reference into one list's item belongs to, and the item's index.
func (r *reference) column() (*reference, int, bool) {
	if r == nil {
		return nil, 0, false
	}
	parent, index, found := r.parent.column()
	switch {
	case r.widget.isList && (found || !r.picked):
		return nil, 0, false
	case r.picked:
		return r.widget.refer(r.parent, r.arguments), r.index, true
	case found:
		return r.widget.refer(parent, r.arguments), index, true
	}
	return nil, 0, false
}

func (m *Model) selector(r *reference) (*snapshot.Selector, error) {
	if len(r.arguments) == 0 {
		return r.widget.selector, nil
	}
	values := textsOf(r.arguments)
	key := r.widget.path + "\x00" + strings.Join(values, "\x00")
	if m.selectors[key] == nil {
		filled, err := r.widget.selector.Fill(values...)
		if err != nil {
			return nil, r.widget.at.problem("%s: %s", r, err)
		}
		if len(m.selectors) > 1000 {
			clear(m.selectors)
		}
		m.selectors[key] = filled
	}
	return m.selectors[key], nil
}

// view finds references in one tree, and remembers what it found.
type view struct {
	model *Model
	tree  *snapshot.Tree
	found map[*snapshot.Selector][]snapshot.Widget
	// downloads and answers are what the outside said while the tree showed. It is asked no more once that isPast.
	downloads []mapper.Download
	answers   map[[2]string]answer
	isPast    bool
}

func (m *Model) view(tree *snapshot.Tree) *view {
	made := &view{model: m, tree: tree, found: map[*snapshot.Selector][]snapshot.Widget{}}
	if m.environment.Outside != nil {
		made.downloads = m.environment.Outside.Downloads()
	}
	return made
}

func (v *view) treeOf(r *reference) *snapshot.Tree { return v.tree.App(r.widget.in.name) }

// resolve returns the widgets of a column, or exactly one for any other
// reference. An absent widget has a nil Node.
func (v *view) resolve(r *reference) ([]snapshot.Widget, error) {
	if r.widget.isPage {
		return []snapshot.Widget{{Node: v.treeOf(r).Root}}, nil
	}
	selector, err := v.model.selector(r)
	if err != nil {
		return nil, err
	}
	if r.parent == nil {
		matches, known := v.found[selector]
		if !known {
			matches = v.treeOf(r).Select(selector)
			v.found[selector] = matches
		}
		if err := v.model.noteSearch(r, selector, matches); err != nil {
			return nil, err
		}
		return v.choose(r, matches)
	}
	parents, err := v.resolve(r.parent)
	var all []snapshot.Widget
	for _, parent := range parents {
		var matches []snapshot.Widget
		if parent.Node != nil {
			matches = parent.Select(selector)
			if err := v.model.noteSearch(r, selector, matches); err != nil {
				return nil, err
			}
		}
		if matches, err = v.choose(r, matches); err != nil {
			return nil, err
		}
		all = append(all, matches...)
	}
	return all, err
}

// noteSearch returns a problem if the selector could not be evaluated.
func (m *Model) noteSearch(r *reference, selector *snapshot.Selector, matches []snapshot.Widget) error {
	m.environment.Sightings.note(&r.widget.named, selector, len(matches) > 0)
	if err := selector.Err(); err != nil {
		return r.widget.at.problem("%s", err)
	}
	return nil
}

var absent = []snapshot.Widget{{}}

func (v *view) choose(r *reference, matches []snapshot.Widget) ([]snapshot.Widget, error) {
	if len(matches) > 0 {
		v.model.shown[r.widget] = true
	}
	switch {
	case r.picked:
		if index, err := position(r.index, len(matches)); err == nil {
			return matches[index : index+1], nil
		}
		return absent, nil
	case r.widget.isList:
		return matches, nil
	}
	if matches = snapshot.InFront(matches); len(matches) == 0 {
		return absent, nil
	}
	if len(matches) > 1 {
		message := fmt.Sprintf("%s matches %s", r, describeMatches(matches))
		return nil, &AppError{What: r.String(), Message: message, Place: r.widget.at.place(), Widget: matches[0].Node}
	}
	return matches, nil
}

func describeMatches(matches []snapshot.Widget) string {
	const most = 5
	var names []string
	for _, match := range matches[:min(len(matches), most)] {
		name := match.String()
		if parent, found := match.Parent(); found {
			name += " in " + parent.String()
		}
		names = append(names, name)
	}
	if len(matches) > most {
		names = append(names, "…")
	}
	return fmt.Sprintf("%d widgets: %s", len(matches), strings.Join(names, ", "))
}

// read returns a property's value in the tree, and the widgets that it came from.
func (v *view) read(p property) (any, []snapshot.Widget, error) {
	if p.name.name == downloadProperty {
		return v.download(p.subject.widget.in.name), nil, nil
	}
	if p.subject.widget.isPage {
		return p.name.ofPage(v.treeOf(p.subject)), nil, nil
	}
	widgets, err := v.resolve(p.subject)
	if err != nil {
		return nil, nil, err
	}
	if !p.subject.many() {
		return p.name.of(widgets[0].Node), widgets, nil
	}
	values := make([]any, len(widgets))
	for index, widget := range widgets {
		values[index] = p.name.of(widget.Node)
	}
	return values, widgets, nil
}

// shows reports whether the widget, or any of the column, is visible.
func (v *view) shows(r *reference) bool {
	widgets, err := v.resolve(r)
	return err != nil || slices.ContainsFunc(widgets, func(widget snapshot.Widget) bool { return widget.Node != nil })
}
