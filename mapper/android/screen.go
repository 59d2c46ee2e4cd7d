package android

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/guispec/guispec/snapshot"
)

// view is an element that stands for one of Android's views.
type view struct {
	*element
	class          string
	box            image.Rectangle
	window, parent *view
	children       []*view
	// node is nil in another app's window.
	node *snapshot.Node
}

// screen is one page source, split by whose windows it shows.
type screen struct {
	source string
	// windows are the app's, from the bottom up. above are other apps' that lie over them, and others all of those.
	windows, above, others []*view
	toasts                 []*view
	// views are the app's. A node's handle is its view's place here, plus one.
	views []*view
	root  *snapshot.Node
}

func (v *view) text() string { return v.attributes["text"] }

func (v *view) owner() string { return v.attributes["package"] }

// id is the resource id without its package.
func (v *view) id() string {
	id := v.attributes["resource-id"]
	if _, short, found := strings.Cut(id, ":id/"); found {
		return short
	}
	return id
}

var boundsPattern = regexp.MustCompile(`^\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]$`)

func newView(e *element, parent *view) (*view, error) {
	v := &view{element: e, class: cmp.Or(e.attributes["class"], e.name), parent: parent}
	v.window = v
	if parent != nil {
		v.window = parent.window
	}
	bounds := e.attributes["bounds"]
	if part := boundsPattern.FindStringSubmatch(bounds); part != nil {
		number := func(index int) int { value, _ := strconv.Atoi(part[index]); return value }
		// A view that is clipped away may have its corners swapped, so the box is not put in order.
		if box := (image.Rectangle{image.Pt(number(1), number(2)), image.Pt(number(3), number(4))}); !box.Empty() {
			v.box = box
		}
	} else if bounds != "" {
		return nil, &sourceError{e.offset, fmt.Sprintf(`bounds is %q, and must look like "[0,0][1080,1920]"`, bounds)}
	}
	for _, inner := range e.children {
		child, err := newView(inner, v)
		if err != nil {
			return nil, err
		}
		v.children = append(v.children, child)
	}
	return v, nil
}

// windowsIn returns the root view of each window, from the top down.
func windowsIn(e *element) (windows []*view, err error) {
	if !slices.Contains([]string{"displays", "display", "window", "hierarchy"}, e.name) {
		window, err := newView(e, nil)
		return []*view{window}, err
	}
	for _, child := range e.children {
		inner, err := windowsIn(child)
		if err != nil {
			return nil, err
		}
		windows = append(windows, inner...)
	}
	return windows, nil
}

func area(box image.Rectangle) float64 { return float64(box.Dx()) * float64(box.Dy()) }

var systemPattern = regexp.MustCompile(`^com\.android\.systemui$|inputmethod|honeyboard|swiftkey`)

// foremost returns the package with the largest window, other than the system's bars and keyboards if it can.
func foremost(windows []*view) string {
	windows = slices.Clone(windows)
	slices.SortStableFunc(windows, func(a, b *view) int { return cmp.Compare(area(b.box), area(a.box)) })
	if len(windows) == 0 {
		return ""
	}
	return windows[max(0, slices.IndexFunc(windows, func(window *view) bool { return !systemPattern.MatchString(window.owner()) }))].owner()
}

// readScreen converts a page source. With no package, the app is the foremost one.
func readScreen(source, packageName string) (*screen, error) {
	root, err := parseSource(source)
	if err != nil {
		return nil, err
	}
	windows, err := windowsIn(root)
	if err != nil {
		return nil, err
	}
	packageName = cmp.Or(packageName, foremost(windows))
	s := &screen{source: source}
	for _, window := range windows {
		switch {
		case window.class == "android.widget.Toast":
			// The driver adds recent toasts, with no box and a package that says nothing.
			s.toasts = append(s.toasts, window)
		case window.owner() == packageName:
			s.windows, s.above = slices.Insert(s.windows, 0, window), slices.Clone(s.others)
		default:
			s.others = append(s.others, window)
		}
	}
	s.root = &snapshot.Node{Role: "application", States: snapshot.Visible, Attributes: []snapshot.Attribute{{Name: "package", Value: packageName}}}
	if len(s.windows) == 0 {
		return s, nil
	}
	var whole image.Rectangle
	for _, window := range slices.Concat(s.windows, s.toasts) {
		s.root.Children, whole = append(s.root.Children, s.convert(window)), whole.Union(window.box)
	}
	s.root.Bounds = rectangle(whole)
	return s, nil
}

func rectangle(box image.Rectangle) snapshot.Rectangle {
	return snapshot.Rectangle{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()}
}

// keptAttributes go into the tree, unless they are empty or false.
var keptAttributes = strings.Fields(`resource-id content-desc hint error pane-title tooltip-text input-type max-text-length
	checkable clickable long-clickable focusable scrollable password`)

func (s *screen) convert(v *view) *snapshot.Node {
	s.views = append(s.views, v)
	node := &snapshot.Node{Role: v.role(), Tag: v.class, Bounds: rectangle(v.box), Handle: int64(len(s.views))}
	if v.parent == nil && v.isDialog() {
		node.Role = "dialog"
	}
	v.node = node
	node.States = v.states()
	if id := v.id(); id != "" {
		node.Attributes = append(node.Attributes, snapshot.Attribute{Name: "id", Value: id})
	}
	for _, name := range keptAttributes {
		if value := v.attributes[name]; value != "" && (value != "false" || name == "content-desc" || name == "hint") {
			node.Attributes = append(node.Attributes, snapshot.Attribute{Name: name, Value: value})
		}
	}
	text, hint := v.textAndHint()
	switch {
	case node.States.Has(snapshot.Field) || node.Role == "slider" || node.Role == "progressbar":
		node.Value, text = text, ""
	case text != "":
		node.Children = []*snapshot.Node{{Role: snapshot.RoleText, Value: text, States: node.States & snapshot.Visible}}
	}
	for _, child := range v.children {
		node.Children = append(node.Children, s.convert(child))
	}
	if node.Role == "combobox" {
		node.Value, text = node.Text(), ""
	}
	node.Name = cmp.Or(snapshot.Collapse(v.attributes["content-desc"]), snapshot.Collapse(text), snapshot.Collapse(hint))
	if node.Name == "" {
		node.Name = v.nameFromContent()
	}
	return node
}

// textAndHint tells the two apart: an empty view reports its hint as its text.
func (v *view) textAndHint() (text, hint string) {
	text, hint = v.text(), v.attributes["hint"]
	switch showing := v.attributes["showing-hint"]; {
	case showing == "true" || showing == "" && text == hint && v.node.States.Has(snapshot.Field):
		return "", cmp.Or(hint, text)
	case v.is("password"):
		// The last character shows for a moment after it is typed.
		return strings.Repeat("•", utf8.RuneCountInString(text)), hint
	}
	return text, hint
}

func (v *view) states() (states snapshot.States) {
	role := v.node.Role
	set := func(state snapshot.States, holds bool) {
		if holds {
			states |= state
		}
	}
	set(snapshot.Visible, v.attributes["displayed"] != "false" && v.attributes["visible-to-user"] != "false" && (!v.box.Empty() || v.class == "android.widget.Toast"))
	set(snapshot.Disabled, v.attributes["enabled"] == "false")
	for outer := v.parent; outer != nil; outer = outer.parent {
		// A disabled layout leaves its children working, but the label of a disabled control is part of it.
		set(snapshot.Disabled, !v.acts() && outer.node.IsControl() && outer.node.States.Has(snapshot.Disabled))
	}
	set(snapshot.Focused, v.is("focused"))
	set(snapshot.Checked, v.is("checked"))
	set(snapshot.Selected, v.is("selected") || role == "option" && v.is("checked"))
	set(snapshot.Modal, role == "dialog" && v.parent == nil)
	set(snapshot.Field, role == "textbox" || role == "searchbox")
	return states
}

// nameFromContent names a control by its labels, and a dialog by its title. It needs the nodes under the view.
func (v *view) nameFromContent() string {
	var words []string
	switch role := v.node.Role; {
	case role == "dialog":
		v.holds(func(inner *view) bool {
			if inner.id() == "alertTitle" || inner.attributes["resource-id"] == "android:id/title" {
				words = append(words, inner.node.Name)
			}
			return words != nil
		})
	case role == "option" || v.node.IsControl() && role != "combobox" && role != "listbox" && role != "spinbutton":
		words = v.labels(nil)
	}
	return snapshot.Collapse(strings.Join(words, " "))
}

func (v *view) labels(words []string) []string {
	for _, child := range v.children {
		if child.node.Name == "" {
			words = child.labels(words)
		} else if child.node.States.Has(snapshot.Visible) {
			words = append(words, child.node.Name)
		}
	}
	return words
}

// find returns the view of a node, which may be from an earlier screen, or nil if it is gone.
func (s *screen) find(node *snapshot.Node) *view {
	if node.Handle == 0 && len(s.windows) > 0 {
		return s.windows[len(s.windows)-1]
	}
	id, _ := node.Attribute("id")
	var alike []*view
	for _, v := range s.views {
		if v.node == node {
			return v
		}
		if v.class == node.Tag && v.id() == id && (v.node.Name == node.Name || id != "" && v.node.Bounds == node.Bounds) {
			alike = append(alike, v)
		}
	}
	if len(alike) > 1 {
		alike = slices.DeleteFunc(alike, func(v *view) bool { return v.node.Bounds != node.Bounds })
	}
	if len(alike) == 0 {
		return nil
	}
	return alike[0]
}
