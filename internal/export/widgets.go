package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// use has a widget declared in the test, and returns its name there if it is no part.
func (w *writer) use(declared *spec.WidgetOutline) string {
	for outer := declared; outer != nil; outer = outer.Parent {
		w.used[outer] = true
	}
	return field("ui", declared.Name)
}

// declarations writes those of some widgets that the test uses.
func (w *writer) declarations(widgets map[string]*spec.WidgetOutline) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(widgets)) {
		if w.used[widgets[name]] {
			lines = append(lines, key(name)+": "+w.widget(widgets[name], widgets[name].Place)+",")
		}
	}
	return lines
}

// widget writes the code that makes one. place is where to point if it cannot be exported.
func (w *writer) widget(declared *spec.WidgetOutline, place spec.Place) string {
	var parameters, app []string
	for index := range declared.Parameters {
		parameters = append(parameters, fmt.Sprint("argument", index+1))
	}
	if declared.Parent == nil && len(w.outline.Apps) > 1 {
		app = []string{quote(declared.App)}
	}
	if declared.IsPage {
		return call("page", append([]string{quote(declared.Name)}, app...)...)
	}
	if reason := obstacle(declared.Selector); reason != "" {
		w.refuse(place, "%s", reason)
	}
	label := quote(declared.Name)
	if parameters != nil {
		label = quote(declared.Name+"(") + " + " + strings.Join(parameters, ` + ", " + `) + ` + ")"`
	}
	arguments := []string{label, array(each(declared.Selector.Alternatives(), func(one snapshot.Alternative) string { return w.selector(one, declared, place) }))}
	if parts := w.declarations(declared.Parts); parts != nil {
		arguments = append(arguments, block("{", parts, "}"))
	} else if app != nil {
		arguments = append(arguments, "{}")
	}
	made := call(map[bool]string{false: "widget", true: "list"}[declared.IsList], append(arguments, app...)...)
	if parameters != nil {
		return call("", parameters...) + " => " + made
	}
	return made
}

// obstacle says why Playwright cannot find what a selector does, or is empty.
func obstacle(selector *snapshot.Selector) string {
	for _, one := range selector.Alternatives() {
		switch one.Word {
		case "xpath":
			return "an XPath runs on guispec's tree of roles, which Playwright does not have; use css, a role or a text"
		case "generic", "none":
			return "Playwright finds nothing by the role " + one.Word + "; use css, an id or a text"
		}
	}
	return ""
}

// A parameter's place in a selector is marked by a character for private use, which no translation of the text changes.
const firstMark = '\U000F0000'

var (
	markPattern = regexp.MustCompile(`[\x{F0000}-\x{F00FF}]|\\u\{f00[0-9a-f]{2}\}`)
	inCount     = regexp.MustCompile(`:nth-[a-z-]+\([^)]*$`)
)

func (w *writer) selector(one snapshot.Alternative, declared *spec.WidgetOutline, place spec.Place) string {
	function, arguments := map[string]string{"id": "getById", "text": "getByText", "css": "locator"}[one.Word], []string(nil)
	if function == "" {
		function, arguments = "getByRole", []string{quote(one.Word)}
	}
	if !one.HasSource {
		return call(function, arguments...)
	}
	source := one.Source
	for index, name := range declared.Parameters {
		source = strings.ReplaceAll(source, "{"+name+"}", string(firstMark+rune(index)))
	}
	if one.IsRegexp {
		written := w.regexp(place, source)
		if source == one.Source {
			return call(function, append(arguments, written)...)
		}
		source = strings.TrimSuffix(written[1:], "/u")
	}
	var pieces []string
	done := 0
	for _, span := range markPattern.FindAllStringIndex(source, -1) {
		mark := []rune(source[span[0]:])[0]
		if mark == '\\' {
			_, _ = fmt.Sscanf(source[span[0]:], `\u{%x}`, &mark) // The pattern has matched it.
		}
		if int(mark-firstMark) >= len(declared.Parameters) {
			continue
		}
		escape := "string"
		if one.IsRegexp {
			escape = "quoted"
		} else if one.Word == "css" && !inCount.MatchString(source[:span[0]]) {
			escape = "inCSS"
		} else if one.Word == "css" {
			escape = "int"
		}
		pieces, done = append(pieces, quote(source[done:span[0]]), call(escape, fmt.Sprint("argument", mark-firstMark+1))), span[1]
	}
	pieces = slices.DeleteFunc(append(pieces, quote(source[done:])), func(piece string) bool { return piece == `""` })
	text := cmp.Or(strings.Join(pieces, " + "), `""`)
	if one.IsRegexp {
		text = call("new RegExp", text, `"u"`)
	}
	return call(function, append(arguments, text)...)
}
