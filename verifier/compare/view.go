package compare

import (
	"hash/maphash"
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// Build says how to read what one side shows.
type Build struct {
	// Address is the one that a web app is loaded from.
	Address string
	// Unique is the string's value of unique().
	Unique string
	// Mask, if not nil, hides the secrets in a text.
	Mask func(string) string
	// Looks says that the view has boxes and styles too.
	Looks bool
}

// View is what a person meets in one tree.
type View struct {
	Tree *snapshot.Tree

	home home
	root *item
	// items, elements and marks are in tree order.
	items    []*item
	elements []*element
	marks    []*mark
	// focus is nil if nothing has it.
	focus   *element
	isModal bool
}

// Happening is a crash, a download, or an input that could not be given.
type Happening struct {
	// Property is Crash, Download or Use. Two builds agree if they have the same kinds, whatever the details.
	Property string `json:"property"`
	Kind     string `json:"kind"`
	Detail   string `json:"detail,omitempty"`
	// Widget is the one that could not be used.
	Widget *snapshot.Node `json:"-"`
}

// IsLike reports whether two builds that have these agree.
func (h Happening) IsLike(other Happening) bool {
	return h.Property == other.Property && h.Kind == other.Kind
}

// isBlank reports whether there is nothing to see.
func (v *View) isBlank() bool {
	return !slices.ContainsFunc(v.items, func(own *item) bool { return own.role != rolePage }) &&
		!slices.ContainsFunc(v.marks, func(own *mark) bool { return styleValue(own.style, picture) != "" })
}

// element is a node with its place in the view.
type element struct {
	*snapshot.Node
	parent *element
	// from and to bound the items in it, its own too.
	from, to int
	// item and mark are nil for a mere wrapper. A run's are those of its text.
	item *item
	mark *mark
	// inView is where it shows on the screen, if it has a look.
	inView image.Rectangle
}

// item is a widget that has a meaning of its own, or the text between two such widgets or line breaks.
type item struct {
	role string
	// at is the element of a widget, and the one around a text.
	at       *element
	parent   *item
	children []*item
	// index is its place in the view's items, and end that of the first one that is not inside it.
	index, end int
	facts      []fact
	// runs are those of a text.
	runs []*element
	mark *mark
	// hash is the same for subtrees with the same roles and facts.
	hash uint64
}

type fact struct{ property, value string }

func (i *item) fact(property string) string {
	for _, own := range i.facts {
		if own.property == property {
			return own.value
		}
	}
	return ""
}

func (i *item) isText() bool { return i.role == snapshot.RoleText }

// Roles of items that no tree has.
const (
	rolePage    = "page"
	roleGeneric = "generic"
)

// wrappers are the roles that mean nothing unless they have a name. What a picture with no name shows is a matter of looks.
var wrappers = []string{
	roleGeneric, "none", "document", "application", "group", "form", "rowgroup", "paragraph", "img",
	"strong", "emphasis", "code", "time", "mark", "subscript", "superscript", "insertion", "deletion", "term", "definition",
}

// Read returns the view of a tree.
func Read(tree *snapshot.Tree, build Build) *View {
	v := &View{Tree: tree, home: newHome(build)}
	r := &reader{View: v}
	v.root = r.open(rolePage, &element{Node: &snapshot.Node{}}, nil)
	for _, part := range tree.Parts() {
		page := v.root
		if tree.Apps != nil {
			page = r.open(rolePage, &element{Node: &snapshot.Node{}}, v.root)
			page.facts = []fact{{Name, part.Name}}
		}
		r.page = part.Tree.URL
		page.facts = append(page.facts, fact{Address, v.home.place(r.page)}, fact{Title, v.home.text(part.Tree.Title)}, fact{Dialog, v.home.text(part.Tree.Dialog)})
		if root := part.Tree.Root; root != nil {
			r.drawing = drawing{isOn: build.Looks && part.Tree.Dialog == "", hasLooks: root.Look != nil}
			r.visit(root, nil, page, surroundings{frame: cornerIn(tree, root)})
		}
		r.close(page)
	}
	r.close(v.root)
	return v
}

// reader is a view being built.
type reader struct {
	*View
	drawing
	// page is the address of the part in hand.
	page string
	// text is the item that the next run would join, or nil, and written its characters so far.
	text    *item
	written strings.Builder
}

func (r *reader) open(role string, at *element, parent *item) *item {
	opened := &item{role: role, at: at, parent: parent, index: len(r.items)}
	r.items = append(r.items, opened)
	if parent != nil {
		parent.children = append(parent.children, opened)
	}
	return opened
}

var hashSeed = maphash.MakeSeed()

func (r *reader) close(done *item) {
	r.endText()
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	hash.WriteString(done.role)
	for _, own := range done.facts {
		maphash.WriteComparable(&hash, own)
	}
	for _, child := range done.children {
		maphash.WriteComparable(&hash, child.hash)
	}
	done.hash, done.end = hash.Sum64(), len(r.items)
}

func (r *reader) endText() {
	if text := r.text; text != nil {
		r.text, text.facts = nil, []fact{{Text, r.home.text(snapshot.Collapse(r.written.String()))}}
		r.written.Reset()
		r.close(text)
	}
}

func (r *reader) visit(node *snapshot.Node, parent *element, within *item, around surroundings) {
	isVisible := node.States.Has(snapshot.Visible)
	if node.Role == snapshot.RoleText {
		if isVisible {
			r.addRun(&element{Node: node, parent: parent}, within, around)
		}
		return
	}
	if isPutAway(node) {
		return
	}
	isItem := isVisible && (node.Name != "" || node.Value != "" || !slices.Contains(wrappers, node.Role))
	parts := isItem || !node.States.Has(snapshot.Inline)
	if parts {
		r.endText()
	}
	own := &element{Node: node, parent: parent, from: len(r.items)}
	if isItem {
		within = r.open(node.Role, own, within)
		own.item, within.facts = within, r.factsOf(node)
	}
	if isVisible {
		r.elements = append(r.elements, own)
	}
	if node.States.Has(snapshot.Visible | snapshot.Focused) {
		r.focus = own
	}
	r.isModal = r.isModal || node.States.Has(snapshot.Visible|snapshot.Modal)
	around = r.draw(own, around)
	r.addGenerated(node.Before, own, within)
	for _, child := range node.Children {
		r.visit(child, own, within, around)
	}
	r.addGenerated(node.After, own, within)
	if parts {
		r.endText()
	}
	if isItem {
		r.close(within)
	}
	own.to = len(r.items)
}

// isPutAway reports whether a widget that is laid out is kept from eyes and screen readers alike: faded out, folded up, or pushed off the page.
func isPutAway(node *snapshot.Node) bool {
	look := node.Look
	if hidden, _ := node.Attribute("aria-hidden"); look == nil || hidden != "true" && !hasAttribute(node, "inert") {
		return false
	}
	box := look.Box
	return look.Traits.Has(snapshot.Transparent) || box.Height == 0 && look.Traits.Has(snapshot.ClipsDown) || box.Width == 0 && look.Traits.Has(snapshot.ClipsAcross) ||
		box.X+box.Width <= 0 && box.Width > 0 || box.Y+box.Height <= 0 && box.Height > 0
}

// addGenerated adds what a style sheet writes to the text around it. An icon font's glyphs are a matter of looks.
func (r *reader) addGenerated(text string, at *element, within *item) {
	if text != "" && !strings.ContainsFunc(text, func(character rune) bool { return unicode.Is(unicode.Co, character) }) {
		r.addRun(&element{Node: &snapshot.Node{Role: snapshot.RoleText, Value: text}, parent: at}, within, surroundings{})
	}
}

func (r *reader) addRun(run *element, within *item, around surroundings) {
	if strings.TrimSpace(snapshot.Plain(run.Value)) == "" {
		if r.text != nil {
			r.written.WriteString(run.Value)
		}
		return
	}
	if r.text == nil {
		r.text = r.open(snapshot.RoleText, run.parent, within)
	}
	run.item, r.text.runs = r.text, append(r.text.runs, run)
	// An inline wrapper in the middle of a text holds that text, and no item of its own.
	for outer := run.parent; outer != nil && outer.from > r.text.index; outer = outer.parent {
		outer.from = r.text.index
	}
	r.written.WriteString(run.Value)
	r.drawRun(run, around)
}

// flags are the states that a person can tell.
var flags = []struct {
	property string
	state    snapshot.States
}{{"disabled", snapshot.Disabled}, {"checked", snapshot.Checked}, {"selected", snapshot.Selected}, {"expanded", snapshot.Expanded}, {"modal", snapshot.Modal}}

const yes = "yes"

func (r *reader) factsOf(node *snapshot.Node) (facts []fact) {
	add := func(property, value string) {
		if value != "" {
			facts = append(facts, fact{property, value})
		}
	}
	add(Name, r.home.text(node.Name))
	// What a ticked box would send is for the server, and so is the value of an option.
	if !slices.Contains([]string{"checkbox", "radio", "switch", "option", "status"}, node.Role) && node.Tag != "select" && node.Role != "button" {
		add(Value, r.home.text(node.Value))
	}
	for _, flag := range flags {
		if node.States.Has(flag.state) {
			add(flag.property, yes)
		}
	}
	if level := strings.TrimPrefix(node.Tag, "h"); node.Role == "heading" && len(level) == 1 && !hasAttribute(node, "aria-level") {
		add("level", level)
	}
	if node.Tag == "select" {
		add(Options, r.home.text(strings.Join(optionsOf(node), ", ")))
	}
	for _, attribute := range node.Attributes {
		switch name := strings.TrimPrefix(attribute.Name, "aria-"); {
		case name == "placeholder":
			add(name, r.home.text(attribute.Value))
		case name == "title" && attribute.Value != node.Name:
			add("tooltip", r.home.text(attribute.Value))
		case name == "href" && node.Role == "link":
			add(Target, r.home.target(r.page, attribute.Value))
		case attribute.Value == "false":
		case name == "required" || name == "readonly" || name == "invalid" || name == "current" || name == "type" && attribute.Value == "password":
			add(strings.Replace(name, "type", "hides what is typed", 1), yes)
		case name == "target" && node.Role == "link" && attribute.Value == "_blank":
			add("opens a new tab", yes)
		case name == "level" && node.Role == "heading" || name == "sort" && attribute.Value != "none" || name == "valuetext":
			add(name, attribute.Value)
		case name == "checked" && attribute.Value == "mixed":
			add("mixed", yes)
		}
	}
	slices.SortFunc(facts, func(a, b fact) int { return strings.Compare(a.property, b.property) })
	return slices.CompactFunc(facts, func(a, b fact) bool { return a.property == b.property })
}

func hasAttribute(node *snapshot.Node, name string) bool {
	_, has := node.Attribute(name)
	return has
}

// optionsOf lists what a select offers, which does not show until it is opened.
func optionsOf(node *snapshot.Node) (labels []string) {
	for _, child := range node.Children {
		if child.Role == "option" && !hasAttribute(child, "hidden") {
			labels = append(labels, child.Name+map[bool]string{true: " (disabled)"}[child.States.Has(snapshot.Disabled)])
		} else {
			labels = append(labels, optionsOf(child)...)
		}
	}
	return labels
}

// words returns the names and the texts in and under an item.
func (v *View) words(of *item) string {
	const enough = 400
	var all strings.Builder
	for _, inner := range v.items[of.index:of.end] {
		if all.Len() < enough && (inner.isText() || len(inner.children) == 0) {
			all.WriteString(" " + inner.fact(Text) + inner.fact(Name))
		}
	}
	return strings.TrimSpace(all.String())
}

// route is the address without its query and its numbers.
func (v *View) route() string {
	return steady(queryPattern.ReplaceAllString(v.root.fact(Address), ""))
}

var queryPattern = regexp.MustCompile(`\?[^#]*`)
