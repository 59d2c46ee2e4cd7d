package spec

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// Load reads, parses and checks the spec at path. An error is a *Problem or Problems.
func Load(path string) (*Spec, error) {
	text, err := ReadText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Load for a text that is already read. The path names it in errors, and places the files it uses.
func Parse(path, text string) (*Spec, error) {
	loaded := &Spec{}
	if problems := loaded.load(path, text, nil); len(problems) > 0 {
		return nil, problems
	}
	return loaded, nil
}

// load fills an empty spec with all that can be read in spite of the problems. unsaved holds texts, by path, that stand in for used files.
func (s *Spec) load(path, text string, unsaved map[string]string) Problems {
	page := pageWidget()
	s.names = map[string]declaration{"page": page}
	loader := &loader{spec: s, unsaved: unsaved, placements: []*placement{page.in}}
	loader.file(path, text)
	loader.attachParts()
	loader.placeAll()
	return append(loader.problems, analyze(s, len(loader.problems) == 0)...).sorted()
}

// loader turns statements into declarations. Expressions are only parsed here; analyze checks them.
type loader struct {
	spec     *Spec
	problems Problems
	unsaved  map[string]string
	// reading is the chain of files being read, and read all that were.
	reading    []*File
	read       []os.FileInfo
	parts      []part
	placements []*placement
	current    *Statement

	// At most one of action and inSetup is set: it owns the lines that follow.
	action  *Action
	inSetup bool
}

// keyword describes one kind of statement.
type keyword struct {
	parse func(l *loader, rest fragment)
	// declares says that the statement's name is taken even if the rest has an error, so that its uses raise none.
	declares bool
	inAction bool
	// namesActions says that an action may have its name, which no line of an .events file starts with.
	namesActions bool
}

var keywords map[string]keyword

func init() {
	keywords = map[string]keyword{
		"app":       {parse: (*loader).parseApp},
		"option":    {parse: (*loader).parseOption},
		"use":       {parse: (*loader).parseUse},
		"widget":    {parse: func(l *loader, rest fragment) { l.parseWidget(rest, false) }, declares: true},
		"list":      {parse: func(l *loader, rest fragment) { l.parseWidget(rest, true) }, declares: true},
		"state":     {parse: (*loader).parseState, declares: true},
		"define":    {parse: (*loader).parseDefine, declares: true},
		"expect":    {parse: (*loader).parseExpect},
		"invariant": {parse: (*loader).parseInvariant},
		"setup":     {parse: (*loader).parseSetup},
		"reset":     {parse: (*loader).parseReset},
		"prepare":   {parse: (*loader).parsePrepare, namesActions: true},
		"serve":     {parse: (*loader).parseServe, namesActions: true},
		"stub":      {parse: (*loader).parseStub, namesActions: true},
		"disturb":   {parse: (*loader).parseDisturb, namesActions: true},
		"ready":     {parse: (*loader).parseReady},
		"avoid":     {parse: (*loader).parseAvoid},
		"ignore":    {parse: (*loader).parseIgnore},
		"action":    {parse: (*loader).parseAction, declares: true},
		"screen":    {parse: (*loader).parseScreen, declares: true},
		"property":  {parse: (*loader).parseProperty},
		"goto":      {parse: (*loader).parseMove, inAction: true},
		"enter":     {parse: (*loader).parseMove, inAction: true},
		"leave":     {parse: (*loader).parseMove, inAction: true},
		"finish":    {parse: (*loader).parseMove, inAction: true},
		"do":        {parse: (*loader).parseDo},
		"pre":       {parse: (*loader).parsePre, inAction: true},
		"post":      {parse: (*loader).parsePost, inAction: true},
		"check":     {parse: (*loader).parseCheck, inAction: true},
		"say":       {parse: (*loader).parseSay, inAction: true},
		"weight":    {parse: (*loader).parseWeight, inAction: true},
		"within":    {parse: (*loader).parseWithin, inAction: true},
	}
}

func isKeyword(word string) bool { return keywords[word].parse != nil }

var keywordSyntax = syntax.Keywords{Has: isKeyword, InAction: func(word string) bool { return keywords[word].inAction }}

func (l *loader) scan(file *File) []syntax.Statement {
	statements, faults := syntax.Scan(file.Text, keywordSyntax)
	for _, fault := range faults {
		l.fail(fragment{file: file, offset: fault.Offset}, "%s", fault.Message)
	}
	return statements
}

func (l *loader) fail(at fragment, format string, arguments ...any) {
	l.problems = append(l.problems, at.problem(format, arguments...))
}

func (l *loader) file(path, text string) {
	file := newFile(path, text)
	l.spec.Files = append(l.spec.Files, file)
	l.reading = append(l.reading, file)
	if info, err := os.Stat(path); err == nil {
		l.read = append(l.read, info)
	}
	action, inSetup := l.action, l.inSetup
	l.action, l.inSetup = nil, false
	for _, written := range l.scan(file) {
		l.statement(file.fragmentOf(written), written.Broken)
	}
	l.action, l.inSetup = action, inSetup
	l.reading = l.reading[:len(l.reading)-1]
}

func (l *loader) statement(statement fragment, broken bool) {
	l.spec.notes.statement(statement)
	word, rest := statement.name()
	name := word.text
	if !isKeyword(name) {
		if !broken {
			l.unknownKeyword(statement)
		}
		// Reading on as if it were spelt right keeps one slip from raising many errors.
		name, broken = strings.TrimSuffix(strings.TrimPrefix(keywordHint(name), "; did you mean "), "?"), true
	}
	keyword := keywords[name]
	l.current = &Statement{Keyword: name, Place: statement.place(), LastLine: statement.after(len(statement.text)).place().Line}
	switch {
	case broken && keyword.declares:
		reported := len(l.problems)
		keyword.parse(l, rest)
		l.problems = l.problems[:reported]
	case broken:
		l.inSetup = l.inSetup || name == "setup"
		if l.action != nil {
			l.action.broken = true
		}
	case keyword.inAction && l.action == nil:
		l.fail(word, "%s belongs to an action, and there is none above it", name)
	default:
		l.spec.statements = append(l.spec.statements, l.current)
		keyword.parse(l, rest)
	}
}

func keywordHint(word string) string {
	return snapshot.DidYouMean(word, slices.Collect(maps.Keys(keywords)))
}

func (l *loader) unknownKeyword(at fragment) {
	switch word := syntax.LeadingName(at.text); {
	case slices.Contains(snapshot.VerbNames(), word):
		l.fail(at, "%s is a verb, and needs do before it", word)
	case word == "":
		l.fail(at, "a statement starts with a keyword, such as widget, action or post")
	default:
		l.fail(at, "%q is not a keyword%s", word, keywordHint(word))
	}
}

func (l *loader) parseUse(rest fragment) {
	name, valid := l.literal(rest, `use needs a file in quotes: use "rules.spec"`)
	if !valid {
		return
	}
	path := rest.resolvePath(name)
	l.spec.notes.use(rest, path)
	info, err := os.Stat(path)
	for index, file := range l.reading {
		if open, _ := os.Stat(file.Path); file.Path == path || err == nil && os.SameFile(open, info) {
			var chain []string
			for _, link := range l.reading[index:] {
				chain = append(chain, filepath.Base(link.Path))
			}
			l.fail(rest, "use cycle: %s uses %s", strings.Join(chain, " uses "), filepath.Base(path))
			return
		}
	}
	if slices.ContainsFunc(l.spec.Files, func(file *File) bool { return file.Path == path }) ||
		err == nil && slices.ContainsFunc(l.read, func(read os.FileInfo) bool { return os.SameFile(read, info) }) {
		return
	}
	if len(l.spec.Files) >= maxFiles {
		l.fail(rest, "a spec may use at most %d files", maxFiles)
		return
	}
	text, err := readUnsaved(path, l.unsaved)
	if problem, isProblem := errors.AsType[*Problem](err); isProblem {
		if problem.Place.Line == 0 {
			problem = rest.problem("cannot use %s", problem)
		}
		l.problems = append(l.problems, problem)
		l.spec.incomplete = true
		return
	}
	l.file(path, text)
}
