package spec

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// Index is what an editor needs to know of a spec, however many errors that has. Making one evaluates nothing. It is not safe for concurrent use.
type Index struct {
	// Spec is nil if there are problems.
	Spec     *Spec
	Problems Problems
	Files    []*File
	// Symbols are the declarations, and Occurrences every name, declarations too. Both are in the order of the text.
	Symbols     []*Symbol
	Occurrences []Occurrence

	partial  *Spec
	declared map[spot]*Symbol
}

// Symbol is something that has a name.
type Symbol struct {
	// Kind is the keyword that declares it, or parameter, file, property, field, function, verb, role, option or keyword.
	Kind, Name string
	// Type is that of its value, or how it is called. It may be empty.
	Type string
	// Place is that of its name, and is zero for what is built in.
	Place Place
	// FirstLine and LastLine bound its statement, and the lines of an action.
	FirstLine, LastLine int

	selector *snapshot.Selector
	in       *placement
	parent   *Symbol
}

// Occurrence is a place where a symbol's name stands.
type Occurrence struct {
	Place  Place
	Symbol *Symbol
	// Type is the symbol's at this place.
	Type string
}

// NewIndex reads the spec at path. unsaved holds texts, by path and with "\n" for line endings, that stand in for files.
func NewIndex(path string, unsaved map[string]string) *Index {
	x := &Index{partial: &Spec{notes: newNotes()}, declared: map[spot]*Symbol{}}
	text, err := readUnsaved(path, unsaved)
	x.Problems = x.partial.load(path, text, unsaved)
	if problem, isProblem := errors.AsType[*Problem](err); isProblem {
		x.Problems = Problems{problem}
	}
	if x.Files = x.partial.Files; len(x.Problems) == 0 {
		x.Spec = x.partial
	}
	x.declareAll()
	x.mentionListed()
	x.Occurrences = x.takeOccurrences()
	for _, mention := range x.Occurrences {
		mention.Symbol.Type = cmp.Or(mention.Symbol.Type, mention.Type)
	}
	slices.SortFunc(x.Symbols, func(a, b *Symbol) int { return a.Place.compare(b.Place) })
	return x
}

func (x *Index) declare(kind string, name fragment, holds *valueType) *Symbol {
	symbol := &Symbol{Kind: kind, Name: name.text}
	if name.text == "" {
		return symbol
	}
	whole := x.partial.notes.statementOf(name)
	symbol.Place = name.place()
	symbol.FirstLine, symbol.LastLine = whole.place().Line, whole.after(len(whole.text)).place().Line
	if holds != nil {
		symbol.Type = holds.String()
	}
	x.Symbols, x.declared[name.spot()] = append(x.Symbols, symbol), symbol
	x.partial.notes.mention(name, name, nil)
	return symbol
}

func (x *Index) declareAll() {
	s, n := x.partial, x.partial.notes
	for _, declared := range s.widgets {
		kind, holds := "widget", &valueType{kind: kindWidget, widget: declared}
		if declared.isList {
			kind, holds = "list", listOf(holds)
		}
		symbol := x.declare(kind, declared.at, holds)
		symbol.selector, symbol.in = declared.selector, declared.in
		if declared.parent != nil {
			symbol.parent = x.declared[declared.parent.at.spot()]
		}
		n.slots(n.statementOf(declared.at), declared.at)
	}
	for _, declared := range s.screens {
		symbol := x.declare("screen", declared.at, nil)
		symbol.selector, symbol.in = declared.selector, declared.in
	}
	for _, declared := range s.variables {
		x.declare("state", declared.at, declared.holds)
	}
	for _, declared := range s.defines {
		x.declare("define", declared.at, nil)
	}
	for _, declared := range s.apps {
		x.declare("app", declared.at, nil)
	}
	for _, names := range n.parameters {
		for _, name := range names {
			x.declare("parameter", name, nil)
		}
	}
	for _, name := range n.lets {
		x.declare("let", name, nil)
	}
	for _, action := range s.Actions {
		x.declareAction(action)
	}
}

func (x *Index) declareAction(action *Action) {
	n, symbol := x.partial.notes, x.declare("action", action.at, nil)
	var parameters []string
	for _, name := range n.parametersOf(action.at) {
		declared := x.declared[name.spot()]
		declared.Type = action.Parameters[slices.Index(action.parameterNames(), name.text)].Type()
		parameters = append(parameters, name.text+": "+declared.Type)
	}
	if parameters != nil {
		symbol.Type = "(" + strings.Join(parameters, ", ") + ")"
	}
	for _, whole := range n.statements[action.at.file] {
		if whole.offset <= action.at.offset {
			continue
		}
		if word, _ := whole.name(); word.text != "do" && !keywords[word.text].inAction {
			break
		}
		symbol.LastLine = whole.after(len(whole.text)).place().Line
	}
}

// mentionListed takes down the names in disturb lines and in option only, which the checker does not resolve.
func (x *Index) mentionListed() {
	s := x.partial
	for _, name := range slices.Concat(s.disturbing.exempt, s.disturbing.reloading) {
		if action := s.ActionNamed(name.text); action != nil {
			s.notes.mention(name, action.at, nil)
		}
	}
	for _, line := range s.options {
		if line.name != "only" || line.value == nil {
			continue
		}
		ast.Find(line.value.root, func(node ast.Node) bool {
			if literal, isLiteral := node.(*ast.StringNode); isLiteral {
				if action := s.ActionNamed(literal.Value); action != nil {
					s.notes.mention(line.value.at(node), action.at, nil)
				} else if declared, isWidget := s.names[literal.Value].(*widget); isWidget {
					s.notes.mention(line.value.at(node), declared.at, nil)
				}
			}
			return false
		})
	}
}

// takeOccurrences returns those that were taken down since it was last called.
func (x *Index) takeOccurrences() []Occurrence {
	n := x.partial.notes
	mentions := make([]Occurrence, 0, len(n.mentions)+len(n.builtIns))
	for link, holds := range n.mentions {
		if symbol := x.declared[link.to]; symbol != nil {
			mention := Occurrence{link.from.place(), symbol, symbol.Type}
			if holds != nil {
				mention.Type = holds.String()
			}
			mentions = append(mentions, mention)
		}
	}
	for at, symbol := range n.builtIns {
		mentions = append(mentions, Occurrence{at.place(), &symbol, symbol.Type})
	}
	for literal, path := range n.uses {
		mentions = append(mentions, Occurrence{Place: literal.place(), Symbol: &Symbol{Kind: "file", Name: literal.text, Place: Place{path, 1, 1}}})
	}
	clear(n.mentions)
	clear(n.builtIns)
	clear(n.uses)
	slices.SortFunc(mentions, func(a, b Occurrence) int {
		if a.Place == b.Place {
			return a.Symbol.Place.compare(b.Symbol.Place)
		}
		return a.Place.compare(b.Place)
	})
	return mentions
}

// Action returns the action with that name, or nil.
func (x *Index) Action(name string) *Symbol {
	if action := x.partial.ActionNamed(name); action != nil {
		return x.declared[action.at.spot()]
	}
	return nil
}

// OccurrencesOnLine returns those on a check, pre, do or post line of an .events file.
func (x *Index) OccurrencesOnLine(place Place, line string) []Occurrence {
	word, rest := loneFragment(line).after(0).name()
	if word.text == "do" {
		_, rest = rest.name()
	}
	x.takeOccurrences()
	left, right, _ := rest.cut("=")
	for _, source := range append(left.commaList(), right) {
		if parsed, problem := parseExpression(source); problem == nil {
			x.check(parsed, nil)
		}
	}
	// The checker also goes through the defines that the line calls, which stand in the spec.
	mentions := slices.DeleteFunc(x.takeOccurrences(), func(mention Occurrence) bool { return mention.Place.File != "" })
	for index := range mentions {
		mentions[index].Place.File, mentions[index].Place.Line = place.File, place.Line
	}
	return mentions
}

// check has the checker take notes on an expression that is no part of the spec.
func (x *Index) check(e *expression, parameters []*Parameter) {
	a, secrets := &analyzer{spec: x.partial, defined: map[string]*valueType{}}, x.partial.secrets
	a.enter(e, parameters).check(e.root)
	x.partial.secrets = secrets
}

// Path is the name with those of a part's parents, such as "rows.title".
func (s *Symbol) Path() string {
	if s.parent == nil {
		return s.Name
	}
	return s.parent.Path() + "." + s.Name
}

// HasSelector reports whether it is a widget, a list or a screen whose selector has no error.
func (s *Symbol) HasSelector() bool { return s.selector != nil }

// Matches returns the widgets of a tree that its selector matches. A parameter stands for any value.
func (s *Symbol) Matches(tree *snapshot.Tree) (matches []snapshot.Widget) {
	switch {
	case s.selector == nil:
		return nil
	case s.parent == nil:
		return tree.App(s.in.name).Select(s.selector)
	}
	for _, parent := range s.parent.Matches(tree) {
		matches = append(matches, parent.Select(s.selector)...)
	}
	return matches
}

var writtenSecret = regexp.MustCompile("secret\\s*\\(\\s*[\"'`]([^\"'`=\\s]+)")

// Masker is the spec's. It also knows the secrets of statements that have errors.
func (x *Index) Masker() Masker {
	named := &Spec{secrets: slices.Clone(x.partial.secrets)}
	for _, file := range x.Files {
		for _, match := range writtenSecret.FindAllStringSubmatch(file.Text, -1) {
			named.secrets = union(named.secrets, match[1])
		}
	}
	return named.Masker()
}
