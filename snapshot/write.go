package snapshot

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	format      = 1
	rootElement = "snapshot"
	// ownPrefix goes before a platform's attribute whose name the format uses itself.
	ownPrefix = "attr."
)

// stateAttributes are written only where they differ from a visible, enabled, plain widget's.
var stateAttributes = []struct {
	name   string
	states States
	// usual is the attribute's value when it is left out; inverted, that the state is its opposite.
	usual, inverted bool
}{
	{name: "visible", states: Visible, usual: true},
	{name: "enabled", states: Disabled, usual: true, inverted: true},
	{name: "focused", states: Focused},
	{name: "checked", states: Checked},
	{name: "selected", states: Selected},
	{name: "expanded", states: Expanded},
	{name: "modal", states: Modal},
	{name: "inline", states: Inline},
	{name: "field", states: Field},
}

func reserved(name string) bool {
	for _, state := range stateAttributes {
		if state.name == name {
			return true
		}
	}
	return slices.Contains([]string{"name", "bare-name", "value", "tag", "bounds", "xmlns"}, name) || strings.HasPrefix(name, ownPrefix)
}

// WriteXML writes the tree in the form that Read loads.
func (t *Tree) WriteXML(output io.Writer) error {
	writer := bufio.NewWriter(output)
	fmt.Fprintf(writer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<%s%s>\n", rootElement, joinAttributes(treeAttributes(t)))
	if t.Root != nil {
		writeNode(writer, t.Root, 1)
	}
	for _, app := range t.Apps {
		fmt.Fprintf(writer, "  <%s%s>\n", rootElement, joinAttributes(append([]Attribute{{"app", app.Name}}, treeAttributes(app.Tree)[1:]...)))
		if app.Tree.Root != nil {
			writeNode(writer, app.Tree.Root, 2)
		}
		fmt.Fprintf(writer, "  </%s>\n", rootElement)
	}
	fmt.Fprintf(writer, "</%s>\n", rootElement)
	return writer.Flush()
}

func writeNode(writer io.Writer, node *Node, depth int) {
	indent, name := strings.Repeat("  ", min(depth, 40)), escapeName(node.Role)
	fmt.Fprintf(writer, "%s<%s%s", indent, name, joinAttributes(nodeAttributes(node)))
	switch text := ownText(node); {
	case text != "":
		fmt.Fprintf(writer, ">%s</%s>\n", escapeText(text), name)
	case len(node.Children) == 0:
		fmt.Fprint(writer, "/>\n")
	default:
		fmt.Fprint(writer, ">\n")
		for _, child := range node.Children {
			writeNode(writer, child, depth+1)
		}
		fmt.Fprintf(writer, "%s</%s>\n", indent, name)
	}
}

// ownText returns the characters that stand directly in the node's element: a
// run's own, or those of a widget's only run.
func ownText(node *Node) string {
	if node.Role == RoleText {
		return node.Value
	}
	if len(node.Children) == 1 {
		if run := node.Children[0]; run.Role == RoleText && run.States == node.States&Visible {
			return run.Value
		}
	}
	return ""
}

func joinAttributes(attributes []Attribute) string {
	var text strings.Builder
	for _, attribute := range attributes {
		fmt.Fprintf(&text, ` %s="%s"`, attribute.Name, escapeText(attribute.Value))
	}
	return text.String()
}

func withoutEmpty(attributes ...Attribute) []Attribute {
	return slices.DeleteFunc(attributes, func(attribute Attribute) bool { return attribute.Value == "" })
}

func treeAttributes(tree *Tree) []Attribute {
	return withoutEmpty(Attribute{"format", strconv.Itoa(format)}, Attribute{"url", tree.URL},
		Attribute{"title", tree.Title}, Attribute{"dialog", tree.Dialog})
}

// nodeAttributes returns the attributes of the node's element, with their names as XML has them.
func nodeAttributes(node *Node) []Attribute {
	var attributes []Attribute
	if node.Role != RoleText {
		attributes = withoutEmpty(Attribute{"name", node.Name}, Attribute{"bare-name", node.BareName}, Attribute{"value", node.Value}, Attribute{"tag", node.Tag})
	}
	for _, attribute := range node.Attributes {
		if reserved(attribute.Name) {
			attribute.Name = ownPrefix + attribute.Name
		}
		attributes = append(attributes, Attribute{escapeName(attribute.Name), attribute.Value})
	}
	for _, state := range stateAttributes {
		if value := node.States.Has(state.states) != state.inverted; value != state.usual {
			attributes = append(attributes, Attribute{state.name, strconv.FormatBool(value)})
		}
	}
	if box := node.Bounds; box != (Rectangle{}) {
		attributes = append(attributes, Attribute{"bounds", fmt.Sprintf("%d,%d %dx%d", box.X, box.Y, box.Width, box.Height)})
	}
	return attributes
}
