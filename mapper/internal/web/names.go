package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// namedByContent are the roles whose name is their content when nothing else names them.
var namedByContent = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
	menuitemradio option radio rowheader switch tab term tooltip treeitem`)

// containers add nothing of their content to an ancestor's name.
var containers = wordSet(`alertdialog application article banner complementary dialog document feed figure form grid group
	log main menu menubar navigation radiogroup search tablist tabpanel toolbar tree treegrid`)

// nameless roles take no name from a tooltip.
var nameless = wordSet(`caption code deletion emphasis generic insertion mark none paragraph strong subscript superscript time`)

func (e *element) isNamedByContent(role string) bool {
	return namedByContent[role] || role == "row" && e.closest(func(outer *element) bool { return strings.HasSuffix(outer.explicitRole(), "grid") }) != nil
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var isLabelable = tagged("button", "input", "meter", "output", "progress", "select", "textarea")

// labels returns the control's label elements, and notes that it depends on them.
func (d *Document) labels(e *element) []*element {
	var labels []*element
	if id := (scopedID{e.scope, e.attribute("id")}); id.id != "" {
		if references := d.refer(e); references.byID[id] == e {
			labels = slices.Clone(references.labels[id])
		}
	}
	if outer := e.closest(tagged("label")); outer != nil && !outer.has("for") {
		outer.dependOn(e)
		if outer.find(func(inner *element) bool { return isLabelable(inner) && inner.inputType() != "hidden" }) == e {
			labels = append(labels, outer)
		}
	}
	for _, label := range labels {
		label.dependOn(e)
	}
	return labels
}

// namer computes one element's accessible name, as the W3C's accname describes.
type namer struct {
	document *Document
	subject  *element
	// path holds the elements being named, so that none is named from itself.
	path []*element
	// withHidden is set inside a hidden element that was asked for by name.
	withHidden, inReference bool
	// bare leaves out generated content and changes of case, and decorated is set once some was met.
	bare      bool
	decorated *bool
}

// names returns the accessible name, and that without what a style sheet does to it if it is another.
func (d *Document) names(e *element, role string) (name, bare string) {
	if role == "none" || len(e.attributes) == 0 && !e.isNamedByContent(role) && !isLabelable(e) && !tagged("fieldset", "table", "svg")(e) {
		return "", ""
	}
	n := namer{document: d, subject: e, withHidden: e.flags&showsText == 0, decorated: new(false)}
	name = snapshot.Collapse(n.name(e, role))
	if *n.decorated {
		n.bare = true
		bare = snapshot.Collapse(n.name(e, role))
	}
	if bare == name {
		return name, ""
	}
	return name, bare
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (n namer) name(e *element, role string) string {
	isSubject := len(n.path) == 0
	n.path = append(n.path, e)
	if name := n.referenced(e); !blank(name) {
		return name
	}
	if value, isControl := e.embeddedValue(role); isControl && e != n.subject {
		return value
	}
	if label := e.attribute("aria-label"); !blank(label) {
		return label
	}
	if name := n.native(e); !blank(name) && role != "none" {
		return name
	}
	content := ""
	if e.tag != "input" && (isSubject && e.isNamedByContent(role) || !isSubject && (!containers[role] || n.inReference)) {
		if content = n.content(e); !blank(content) {
			return content
		}
	}
	if nameless[role] && (!isSubject || !e.isFocusable() && e.flags&editable == 0) {
		return content
	}
	return cmp.Or(e.attribute("title"), e.attribute("placeholder"), e.attribute("aria-placeholder"), content)
}

func (n namer) referenced(e *element) string {
	ids := e.attribute("aria-labelledby")
	if ids == "" || n.inReference {
		return ""
	}
	n.inReference = true
	var names []string
	for id := range strings.FieldsSeq(ids) {
		if label := n.document.refer(n.subject).byID[scopedID{e.scope, id}]; label != nil {
			label.dependOn(n.subject)
			n.withHidden = label.flags&showsText == 0
			names = append(names, n.name(label, label.role()))
		}
	}
	return strings.Join(names, " ")
}

// embeddedValue is what a control adds to the name of a label or link that holds it.
func (e *element) embeddedValue(role string) (string, bool) {
	switch role {
	case "textbox", "searchbox":
		return e.value, (e.tag == "input" || e.tag == "textarea") && e.value != "" && e.inputType() != "password"
	case "combobox", "listbox":
		return cmp.Or(e.caption(), e.value), e.tag == "select" || e.tag == "input"
	case "slider", "spinbutton", "progressbar", "meter":
		return cmp.Or(e.attribute("aria-valuetext"), e.attribute("aria-valuenow"), e.value), true
	}
	return "", false
}

// native is the name that HTML itself gives the element.
func (n namer) native(e *element) string {
	if isLabelable(e) && e == n.subject {
		var names []string
		for _, label := range n.document.labels(e) {
			inner := n
			inner.withHidden = n.withHidden && label.flags&showsText == 0
			if (label.flags&showsText != 0 || inner.withHidden) && !slices.Contains(n.path, label) {
				names = append(names, inner.name(label, "generic"))
			}
		}
		if name := strings.Join(names, " "); !blank(name) {
			return name
		}
	}
	child := func(tag string) string {
		if index := slices.IndexFunc(e.children, tagged(tag)); index >= 0 {
			n.withHidden = n.withHidden || tag == "title"
			return n.content(e.children[index])
		}
		return ""
	}
	switch e.tag {
	case "input":
		return cmp.Or(e.caption(), map[string]string{
			"image": cmp.Or(e.attribute("alt"), e.attribute("value"), e.attribute("title"), "Submit"), "file": "Choose File",
		}[e.inputType()])
	case "img", "area":
		return e.attribute("alt")
	case "option", "optgroup":
		return e.attribute("label")
	case "fieldset":
		return child("legend")
	case "table":
		return child("caption")
	case "svg":
		return child("title")
	}
	return ""
}

func (n namer) content(e *element) string {
	var text strings.Builder
	text.WriteString(n.styled(e.before, ""))
	for _, child := range e.children {
		shown := child.flags&showsText != 0 || n.withHidden
		switch {
		case child.tag == "" && shown:
			text.WriteString(n.styled(child.shownText(), child.value))
		case child.tag == "" || slices.Contains(n.path, child) || child.attribute("aria-hidden") == "true" && !n.withHidden:
		case !shown:
			// What is inside an element with visibility: hidden may be visible again.
			text.WriteString(n.content(child))
		case child.flags&ownBox != 0 || child.tag == "br" || child.tag == "img" || child.tag == "svg" || child.has("aria-label") || child.has("aria-labelledby"):
			text.WriteString(" " + n.name(child, child.role()) + " ")
		default:
			text.WriteString(n.name(child, child.role()))
		}
	}
	text.WriteString(n.styled(e.after, ""))
	return text.String()
}

// styled chooses between a text as the style sheet draws it and as the markup has it.
func (n namer) styled(drawn, written string) string {
	*n.decorated = *n.decorated || drawn != written
	if n.bare {
		return written
	}
	return drawn
}
