package snapshot

import (
	"slices"
	"strings"
)

// roles are the concrete roles of WAI-ARIA, in alphabetical order.
var roles = strings.Fields(`
	alert alertdialog application article banner blockquote button caption cell checkbox code
	columnheader combobox complementary contentinfo definition deletion dialog document emphasis
	feed figure form generic grid gridcell group heading img insertion link list listbox listitem
	log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter
	navigation none note option paragraph progressbar radio radiogroup region row rowgroup
	rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
	superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree
	treegrid treeitem`)

// Roles returns the roles that a selector can name.
func Roles() []string { return slices.Clone(roles) }

// Role returns the role that a word names, resolving ARIA's synonyms, or false if it names none.
func Role(word string) (string, bool) {
	switch word {
	case "image":
		return "img", true
	case "presentation":
		return "none", true
	}
	position, found := slices.BinarySearch(roles, word)
	if !found {
		return "", false
	}
	return roles[position], true
}

// IsControl reports whether the node has a role that people operate, such as a button or a text box.
func (n *Node) IsControl() bool {
	switch n.Role {
	case "button", "checkbox", "combobox", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio",
		"radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem":
		return true
	}
	return false
}
