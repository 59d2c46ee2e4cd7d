package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// tagRoles are the roles that HTML gives an element whatever surrounds it.
var tagRoles = map[string]string{
	"address": "group", "article": "article", "blockquote": "blockquote", "button": "button", "caption": "caption",
	"code": "code", "datalist": "listbox", "dd": "definition", "del": "deletion", "details": "group", "dfn": "term",
	"dialog": "dialog", "dt": "term", "em": "emphasis", "fieldset": "group", "figure": "figure", "form": "form",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	"hgroup": "group", "hr": "separator", "html": "document", "ins": "insertion", "main": "main", "mark": "mark",
	"math": "math", "menu": "list", "meter": "meter", "nav": "navigation", "ol": "list", "optgroup": "group",
	"option": "option", "output": "status", "p": "paragraph", "progress": "progressbar", "s": "deletion",
	"search": "search", "strong": "strong", "sub": "subscript", "summary": "button", "sup": "superscript",
	"svg": "img", "table": "table", "textarea": "textbox", "time": "time", "ul": "list",
}

var inputRoles = map[string]string{
	"button": "button", "color": "button", "file": "button", "image": "button", "reset": "button", "submit": "button",
	"checkbox": "checkbox", "radio": "radio", "range": "slider", "number": "spinbutton", "search": "searchbox", "hidden": "generic",
}

func (e *element) inputType() string { return strings.ToLower(e.attribute("type")) }

func (e *element) explicitRole() string {
	for word := range strings.FieldsSeq(strings.ToLower(e.attribute("role"))) {
		if role, known := snapshot.Role(word); known {
			return role
		}
	}
	return ""
}

func (e *element) isLabelled() bool {
	return strings.TrimSpace(e.attribute("aria-label")+e.attribute("aria-labelledby")+e.attribute("title")) != ""
}

func (e *element) isFocusable() bool {
	return e.has("tabindex") || tagged("button", "input", "select", "textarea", "summary")(e) || e.tag == "a" && e.has("href")
}

// role follows HTML-AAM, and Chromium where that leaves a choice.
func (e *element) role() string {
	switch explicit := e.explicitRole(); {
	case explicit == "none" && (e.isFocusable() || e.has("aria-label") || e.has("aria-labelledby")):
	case explicit == "region" && !e.isLabelled():
	case explicit != "":
		return explicit
	}
	if role, found := tagRoles[e.tag]; found {
		return role
	}
	return cmp.Or(e.contextualRole(), "generic")
}

func (e *element) contextualRole() string {
	when := func(holds bool, role string) string {
		if holds {
			return role
		}
		return ""
	}
	switch e.tag {
	case "a", "area":
		return when(e.has("href") || e.has("xlink:href"), "link")
	case "img":
		if alt, has := e.lookup("alt"); has && alt == "" && !e.isLabelled() {
			return "none"
		}
		return "img"
	case "input":
		role := inputRoles[e.inputType()]
		if (role == "" || role == "searchbox" || role == "spinbutton") && e.has("list") {
			return "combobox"
		} else if role == "" {
			return "textbox"
		}
		return role
	case "select":
		if size, _ := strconv.Atoi(e.attribute("size")); size > 1 || e.has("multiple") && size != 1 {
			return "listbox"
		}
		return "combobox"
	case "li":
		if e.parent != nil && e.parent.explicitRole() == "none" {
			return "none"
		}
		return "listitem"
	case "section":
		return when(e.isLabelled(), "region")
	case "aside":
		return when(e.isLabelled() || e.closest(tagged("article", "aside", "nav", "section")) == nil, "complementary")
	case "header":
		return when(!e.inSection(), "banner")
	case "footer":
		return when(!e.inSection(), "contentinfo")
	case "thead", "tbody", "tfoot", "tr", "td", "th":
		return e.tableRole()
	}
	return ""
}

func (e *element) inSection() bool {
	return e.closest(func(outer *element) bool {
		return tagged("article", "aside", "main", "nav", "section")(outer) ||
			slices.Contains([]string{"article", "complementary", "main", "navigation", "region"}, outer.explicitRole())
	}) != nil
}

func (e *element) tableRole() string {
	tableRole := ""
	if table := e.closest(tagged("table")); table != nil {
		tableRole = table.role()
	}
	switch scope := strings.ToLower(e.attribute("scope")); {
	case tableRole == "none":
		return ""
	case e.tag == "tr":
		return "row"
	case e.tag == "td" && (tableRole == "grid" || tableRole == "treegrid"):
		return "gridcell"
	case e.tag == "td":
		return "cell"
	case e.tag != "th":
		return "rowgroup"
	case strings.HasPrefix(scope, "col"):
		return "columnheader"
	case strings.HasPrefix(scope, "row") || e.parent != nil && slices.ContainsFunc(e.parent.children, tagged("td")) && e.closest(tagged("thead")) == nil:
		return "rowheader"
	}
	return "columnheader"
}
