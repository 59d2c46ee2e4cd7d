package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

var reservedNames = append([]string{"true", "false", "nil"}, syntax.Words...)

// assignment splits "LEFT = RIGHT". On a fault, right is empty.
func (l *loader) assignment(rest fragment, usage string) (left, right fragment, valid bool) {
	left, right, found := rest.cut("=")
	if doubled, after, isDoubled := left.cut("=="); isDoubled {
		l.fail(rest.after(len(doubled.text)), "== compares; write = here, as in: %s", usage)
		return doubled, after.slice(0, 0), false
	}
	if operator := len(left.text) - 1; found && operator > 0 && strings.ContainsRune("+-*/", rune(left.text[operator])) {
		target := left.slice(0, operator)
		l.fail(left.after(operator), "there is no %[2]c=; write %[1]s = %[1]s %[2]c …", target.oneLine(), left.text[operator])
		return target, right.slice(0, 0), false
	}
	if !found || left.text == "" || right.text == "" {
		l.fail(right, "expected: %s", usage)
		return left, right.slice(0, 0), false
	}
	return left, right, true
}

// literal reads a fragment that must be one string in quotes.
func (l *loader) literal(source fragment, message string) (string, bool) {
	if parsed, _ := parseExpression(source); parsed != nil {
		if text, isText := parsed.root.(*ast.StringNode); isText {
			return text.Value, true
		}
	}
	l.fail(source, "%s", message)
	return "", false
}

// expression parses source, and returns nil after reporting an error.
func (l *loader) expression(source fragment) *expression {
	parsed, problem := parseExpression(source)
	if problem != nil {
		l.problems = append(l.problems, problem)
		return nil
	}
	l.current.expressions = append(l.current.expressions, parsed)
	return parsed
}

func (l *loader) validName(name fragment) bool {
	switch {
	case name.text == "":
		l.fail(name, "expected a name, made of letters, digits and _")
	case slices.Contains(reservedNames, name.text):
		l.fail(name, "%s is a word of the language, and cannot be a name", name.text)
	default:
		return true
	}
	return false
}

func (l *loader) declare(name fragment, declared declaration) bool {
	if !l.validName(name) {
		return false
	}
	switch earlier, taken := l.spec.names[name.text]; {
	case name.text == "page":
		l.fail(name, "page is the built-in widget; choose another name")
	case takesPredicate(name.text) && strings.HasPrefix(name.file.Text[name.offset+len(name.text):], "("):
		l.fail(name, "%s(…) is always the built-in function; choose another name", name.text)
	case taken:
		l.fail(name, "%s is already declared at %s", name.text, earlier.declaredAt().place())
	default:
		l.spec.names[name.text] = declared
		return true
	}
	return false
}

// parameters reads the optional "(a, b)" that ends the left side of a declaration.
func (l *loader) parameters(source fragment) []string {
	inside, rest, _ := source.bracketed()
	if rest.text != "" {
		l.fail(rest, "expected = here; a name is made of letters, digits and _")
	}
	var names []string
	for _, item := range inside.commaList() {
		name, extra := item.name()
		if l.validName(name) && extra.text != "" {
			l.fail(extra, "a parameter here is just a name")
		}
		if slices.Contains(names, name.text) {
			l.fail(name, "there are two parameters called %s", name.text)
		}
		l.spec.notes.parameter(name)
		names = append(names, name.text)
	}
	return names
}

func (l *loader) selector(source fragment, parameters ...string) *snapshot.Selector {
	selector, err := snapshot.ParseSelector(source.text, parameters...)
	if fault, isFault := errors.AsType[*snapshot.SelectorError](err); isFault {
		l.fail(source.after(fault.Offset), "%s", fault.Message)
	}
	return selector
}

// part is a widget that waits for its parent, which may be declared below it.
type part struct {
	widget  *widget
	parents []fragment
}

func (l *loader) parseWidget(rest fragment, isList bool) {
	left, right, valid := l.assignment(rest, l.current.Keyword+` NAME = button "Save"`)
	name, left := left.name()
	var parents []fragment
	for strings.HasPrefix(left.text, ".") {
		parents = append(parents, name)
		name, left = left.after(1).name()
	}
	declared := &widget{named: named{name.text, name}, path: name.text, isList: isList, parts: map[string]*widget{}}
	declared.parameters = l.parameters(left)
	// "page in bob" gives a name to the page of another app than the first.
	right, declared.in = l.placed(right)
	declared.isPage = right.text == "page" && !isList && parents == nil && declared.parameters == nil
	if valid && !declared.isPage {
		declared.selector = l.selector(right, declared.parameters...)
	}
	if parents != nil {
		l.parts = append(l.parts, part{declared, parents})
	} else if l.declare(name, declared) {
		l.addWidget(declared)
	}
}

func (l *loader) addWidget(declared *widget) {
	l.spec.widgets = append(l.spec.widgets, declared)
	if len(declared.parameters) > 0 {
		return
	}
	if declared.parent == nil {
		declared.static = &reference{widget: declared}
	} else if declared.parent.static != nil {
		declared.static = &reference{widget: declared, parent: declared.parent.static}
	}
	if declared.static != nil {
		declared.static.label = declared.path
	}
}

func (l *loader) attachParts() {
	slices.SortStableFunc(l.parts, func(a, b part) int { return len(a.parents) - len(b.parents) })
	for _, part := range l.parts {
		at := part.parents[0]
		parent, _ := l.spec.names[at.text].(*widget)
		for _, name := range part.parents[1:] {
			if parent != nil {
				l.spec.notes.mention(at, parent.at, nil)
				at, parent = name, parent.parts[name.text]
			}
		}
		if parent != nil {
			l.spec.notes.mention(at, parent.at, nil)
		}
		switch declared := part.widget; {
		case parent == nil || parent.isPage:
			l.fail(at, "there is no widget or list called %s%s", at.text, snapshot.DidYouMean(at.text, l.spec.WidgetNames()))
		case parent.parts[declared.name] != nil:
			l.fail(declared.at, "%s.%s is already declared at %s", parent.path, declared.name, parent.parts[declared.name].at.place())
		case l.validName(declared.at):
			declared.parent, declared.path = parent, parent.path+"."+declared.name
			parent.parts[declared.name] = declared
			l.addWidget(declared)
		}
	}
}

func (l *loader) parseState(rest fragment) {
	left, right, valid := l.assignment(rest, "state NAME = FIRST VALUE")
	name, left := left.name()
	if l.parameters(left) != nil {
		l.fail(left, "a state variable takes no parameters")
	}
	declared := &variable{named: named{name.text, name}}
	if valid {
		declared.initial = l.expression(right)
	}
	if l.declare(name, declared) {
		l.spec.variables = append(l.spec.variables, declared)
	}
}

func (l *loader) parseDefine(rest fragment) {
	left, right, valid := l.assignment(rest, "define NAME = EXPRESSION")
	name, left := left.name()
	declared := &define{named: named{name.text, name}, index: len(l.spec.defines), parameters: l.parameters(left)}
	if valid {
		declared.body = l.expression(right)
	}
	if l.declare(name, declared) {
		l.spec.defines = append(l.spec.defines, declared)
	}
}

// rule reads "TARGET = VALUE [on SCREENS] [when CONDITION]", and returns nil after reporting an error.
func (l *loader) rule(rest fragment) *rule {
	body, condition, hasCondition := rest.cut("when")
	left, right, valid := l.assignment(body, l.current.Keyword+" TARGET = VALUE")
	if !valid {
		return nil
	}
	reported := len(l.problems)
	parsed := &rule{place: l.current.Place, target: l.expression(left)}
	var screens []fragment
	if l.current.Keyword == "expect" {
		if right, screens = cutScreens(right); screens == nil {
			condition, screens = cutScreens(condition)
		}
	}
	if _, shadowed := l.spec.names["any"]; right.text != "any" || shadowed {
		parsed.value = l.expression(right)
	}
	if hasCondition {
		parsed.when = l.expression(condition)
	}
	if len(l.problems) > reported {
		return nil
	}
	if screens != nil {
		l.limitToScreens(parsed, screens)
	}
	return parsed
}

func (l *loader) parseExpect(rest fragment) {
	if parsed := l.rule(rest); parsed != nil {
		l.spec.expects = append(l.spec.expects, parsed)
	}
}

func (l *loader) parseInvariant(rest fragment) {
	const usage = `expected: invariant "TITLE": CONDITION`
	left, right, found := rest.cut(":")
	if !found {
		l.fail(rest, usage)
		return
	}
	title, valid := l.literal(left, usage)
	if condition := l.expression(right); valid && condition != nil {
		l.spec.invariants = append(l.spec.invariants, &assertion{title: title, condition: condition})
	}
}

// override keeps the value of a statement that a spec has once. A file's own wins over that of a file it uses.
func (l *loader) override(slot **expression, value *expression, what string) {
	switch earlier := *slot; {
	case value == nil:
	case earlier != nil && earlier.source.file == value.source.file:
		l.fail(value.source, "%s is already given at %s", what, earlier.source.place())
	case earlier == nil || !slices.Contains(l.reading, earlier.source.file):
		*slot = value
	}
}

func (l *loader) parseReady(rest fragment) { l.override(&l.spec.ready, l.expression(rest), "ready") }

func (l *loader) parseSetup(rest fragment) {
	if rest.text != "" && rest.text != "once" {
		l.fail(rest, "expected: setup, or setup once, with do lines below it")
	}
	l.action, l.inSetup = nil, true
	l.spec.SetupOnce = l.spec.SetupOnce || rest.text == "once"
}

func (l *loader) parseAvoid(rest fragment) {
	l.spec.avoid = append(l.spec.avoid, &avoidance{named{at: rest}, l.selector(rest)})
}

func (l *loader) parseIgnore(rest fragment) {
	source, valid := l.literal(rest, `ignore needs a regular expression in quotes, with each backslash doubled: ignore "ResizeObserver"`)
	if !valid {
		return
	}
	pattern, err := regexp.Compile(snapshot.PlainPattern(source))
	if err != nil {
		l.fail(rest, "%s", err)
	}
	l.spec.ignore = append(l.spec.ignore, ignoring{pattern, l.current.Place})
}
