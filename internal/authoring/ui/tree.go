package ui

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/authoring/draft"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// entry is a widget, visible or not. The page knows it by its place among all entries, which are in tree order.
type entry struct {
	*snapshot.Node
	parent int
	app    snapshot.App
}

func entriesOf(tree *snapshot.Tree) (entries []entry) {
	var add func(*snapshot.Node, int, snapshot.App)
	add = func(node *snapshot.Node, parent int, app snapshot.App) {
		if node == nil || node.Role == snapshot.RoleText {
			return
		}
		own := len(entries)
		entries = append(entries, entry{node, parent, app})
		for _, child := range node.Children {
			add(child, own, app)
		}
	}
	for _, app := range tree.Parts() {
		add(app.Tree.Root, -1, app)
	}
	return entries
}

// ownText is the text that stands in the widget itself, and not in those inside it.
func (e entry) ownText() string {
	var runs []string
	for _, child := range e.Children {
		if child.Role == snapshot.RoleText {
			runs = append(runs, child.Value)
		}
	}
	return snapshot.Collapse(strings.Join(runs, " "))
}

// shownTree is a snapshot as the page draws it.
type shownTree struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	// Size is zero if there is no screenshot.
	Size  [2]float64 `json:"size"`
	Nodes []node     `json:"nodes"`
}

type node struct {
	// Parent is -1 for a root.
	Parent int    `json:"parent"`
	Role   string `json:"role"`
	Label  string `json:"label,omitempty"`
	Detail string `json:"detail,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	// Plain says that it only wraps one other widget, and has nothing to be known by.
	Plain bool   `json:"plain,omitempty"`
	Box   [4]int `json:"box"`
	// Layer is above 0 for a widget that hides what lies behind it. The highest is in front.
	Layer int `json:"layer,omitempty"`
}

var overlayNames = regexp.MustCompile(`(?i)modal|dialog|popup|popover|overlay|drawer`)

// layer guesses from roles and names, since a snapshot has no order of painting.
func (e entry) layer() int {
	_, isPopover := e.Attribute("popover")
	switch {
	case e.States.Has(snapshot.Modal):
		return 3
	case isPopover || e.Role == "dialog" || e.Role == "alertdialog":
		return 2
	case e.Role == "menu" || e.Role == "listbox", overlayNames.MatchString(locate.Attribute(e.Node, "id")+" "+locate.Attribute(e.Node, "class")) && e.Text() != "":
		return 1
	}
	return 0
}

// tree returns nil if there is no snapshot.
func (s *Server) tree(struct{}) (*shownTree, error) {
	shown := s.view()
	if shown == nil {
		return nil, nil
	}
	result := &shownTree{ID: shown.id, Source: shown.source, Size: shown.size, Nodes: []node{}}
	inside := make([]int, len(shown.entries))
	for _, own := range shown.entries {
		if own.parent >= 0 {
			inside[own.parent]++
		}
	}
	for index, own := range shown.entries {
		label, detail := cmp.Or(own.Name, own.ownText()), ""
		id, classes := locate.Attribute(own.Node, "id"), strings.Fields(locate.Attribute(own.Node, "class"))
		if own.parent < 0 {
			detail = own.app.Name
		} else if id != "" {
			detail = "#" + id
		} else if label == "" && len(classes) > 0 {
			detail = "." + classes[0]
		}
		result.Nodes = append(result.Nodes, node{
			Parent: own.parent, Role: own.Role, Label: snapshot.Clip(shown.masker.Text(label), 80), Detail: snapshot.Clip(shown.masker.Text(detail), 40),
			Hidden: !own.States.Has(snapshot.Visible), Box: [4]int{own.Bounds.X, own.Bounds.Y, own.Bounds.Width, own.Bounds.Height},
			Layer: own.layer(), Plain: (own.Role == "generic" || own.Role == "none") && label == "" && id == "" && own.parent >= 0 && inside[index] == 1,
		})
	}
	return result, nil
}

func (s *Server) viewWith(id string) (*view, error) {
	if shown := s.view(); shown != nil && shown.id == id {
		return shown, nil
	}
	return nil, wrong("this snapshot has been replaced; load the page again")
}

// details are one widget's. A hidden one has no selector.
type details struct {
	Properties [][2]string `json:"properties"`
	Selector   string      `json:"selector"`
	// Index is -1 if the selector is unique, and otherwise the widget's place among its matches.
	Index int `json:"index"`
	// Secret says that the selector has a secret masked in it, and so matches nothing as it stands.
	Secret bool   `json:"secret"`
	Name   string `json:"name"`
	App    string `json:"app"`
	// Verb is what a user would do to it, if anything.
	Verb string `json:"verb"`
	// Shows is nil if there is nothing in it to compare.
	Shows *showing `json:"shows"`
}

type pointing struct {
	Snapshot string
	Node     int
}

// pointedAt returns a snapshot and one of its entries.
func (s *Server) pointedAt(asked pointing) (*view, entry, error) {
	shown, err := s.viewWith(asked.Snapshot)
	if err != nil {
		return nil, entry{}, err
	}
	if asked.Node < 0 || asked.Node >= len(shown.entries) {
		return nil, entry{}, wrong("the snapshot has no widget %d", asked.Node)
	}
	return shown, shown.entries[asked.Node], nil
}

// widget returns false for an entry that is hidden.
func (e entry) widget() (snapshot.Widget, bool) {
	for _, widget := range e.app.Tree.Widgets() {
		if widget.Node == e.Node {
			return widget, true
		}
	}
	return snapshot.Widget{}, false
}

func (s *Server) widget(asked pointing) (details, error) {
	shown, own, err := s.pointedAt(asked)
	if err != nil {
		return details{}, err
	}
	result := details{Properties: own.properties(shown.masker.Text), Index: -1, App: own.app.Name}
	found, isVisible := own.widget()
	if !isVisible {
		return result, nil
	}
	selector, place := locate.Selector(found, own.app.Tree)
	result.Selector, result.Index, result.Name = shown.masker.Text(selector), place, locate.Name(locate.Public(own.Node, shown.masker.Text))
	result.Secret = result.Selector != selector
	if !result.Secret {
		result.Shows = shown.showingOf(own, selector, place >= 0)
	}
	result.Verb = draft.VerbOn(found)
	return result, nil
}

// acting asks for an action of that name on a widget, which the spec writes as Target.
type acting struct {
	pointing
	Name, Target string
}

// action returns the lines of an action, by the recorder's rules.
func (s *Server) action(asked acting) ([]string, error) {
	shown, own, err := s.pointedAt(asked.pointing)
	if err != nil {
		return nil, err
	}
	lines := []string{}
	if found, isVisible := own.widget(); isVisible {
		for _, line := range draft.ActionOn(found, asked.Name, asked.Target) {
			lines = append(lines, shown.masker.Text(line))
		}
	}
	return lines, nil
}

// properties lists them by the names that a spec reads them by, and then the tag and the bounds.
func (e entry) properties(mask func(string) string) [][2]string {
	text := func(value string) string { return strconv.Quote(snapshot.Clip(mask(value), 2000)) }
	has := func(state snapshot.States) string { return strconv.FormatBool(e.States.Has(state)) }
	properties := [][2]string{
		{"role", text(e.Role)}, {"name", text(e.Name)}, {"text", text(e.Text())}, {"value", text(e.Value)},
		{"visible", has(snapshot.Visible)}, {"enabled", strconv.FormatBool(e.States.Has(snapshot.Visible) && !e.States.Has(snapshot.Disabled))},
		{"focused", has(snapshot.Focused)}, {"checked", has(snapshot.Checked)}, {"selected", has(snapshot.Selected)}, {"expanded", has(snapshot.Expanded)},
	}
	for _, attribute := range e.Attributes {
		properties = append(properties, [2]string{"attr(" + text(attribute.Name) + ")", text(attribute.Value)})
	}
	box := e.Bounds
	return append(properties, [2]string{"tag", e.Tag}, [2]string{"bounds", fmt.Sprintf("%d,%d %d×%d", box.X, box.Y, box.Width, box.Height)})
}

type searching struct{ Snapshot, Query string }

// matches are those of a search. Error says why a query that looks like a selector is none.
type matches struct {
	Nodes []int  `json:"nodes"`
	Error string `json:"error"`
}

// search finds the widgets that a selector matches, and those that hold every word of the query.
func (s *Server) search(asked searching) (matches, error) {
	shown, err := s.viewWith(asked.Snapshot)
	if err != nil {
		return matches{}, err
	}
	result, selected := matches{Nodes: []int{}}, map[*snapshot.Node]bool{}
	selector, err := snapshot.ParseSelector(asked.Query)
	isQuoted := strings.ContainsAny(asked.Query, `"/`)
	if err == nil {
		for _, part := range shown.tree.Parts() {
			for _, widget := range part.Tree.Select(selector) {
				selected[widget.Node] = true
			}
		}
		err = selector.Err()
	}
	words := strings.Fields(strings.ToLower(asked.Query))
	for index, own := range shown.entries {
		if selected[own.Node] || (err != nil || !isQuoted) && own.holds(words, shown.masker.Text) {
			result.Nodes = append(result.Nodes, index)
		}
	}
	if err != nil && isQuoted && len(result.Nodes) == 0 {
		result.Error = err.Error()
	}
	return result, nil
}

func (e entry) holds(words []string, mask func(string) string) bool {
	facts := []string{e.Role, e.Name, e.Value, e.Tag, e.ownText()}
	for _, attribute := range e.Attributes {
		switch attribute.Name {
		case "id":
			facts = append(facts, "#"+attribute.Value)
		case "class":
			facts = append(facts, "."+strings.Join(strings.Fields(attribute.Value), " ."))
		case "style":
		default:
			facts = append(facts, attribute.Value)
		}
	}
	all := strings.ToLower(mask(strings.Join(facts, "\n")))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}
