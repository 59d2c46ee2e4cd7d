package spec

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// preparation is a prepare or a serve line. Its kind is "copy", "command" or "serve".
type preparation struct {
	named
	kind  string
	value *expression
}

func (l *loader) parsePrepare(rest fragment) {
	kind, value := rest.name()
	if kind.text != "copy" && kind.text != "command" {
		l.fail(rest, `expected: prepare copy "seed", or prepare command "app migrate {scratch}"`)
	} else if parsed := l.expression(value); parsed != nil {
		l.spec.preparations = append(l.spec.preparations, &preparation{kind: kind.text, value: parsed})
	}
}

func (l *loader) parseServe(rest fragment) {
	name, value, valid := l.optionalName(rest)
	if !valid {
		return
	}
	parsed := l.expression(value)
	if parsed == nil {
		return
	}
	index := slices.IndexFunc(l.spec.preparations, func(earlier *preparation) bool { return earlier.kind == "serve" && earlier.name == name.text })
	if index < 0 {
		index, l.spec.preparations = len(l.spec.preparations), append(l.spec.preparations, &preparation{named: named{name.text, name}, kind: "serve"})
	}
	l.override(&l.spec.preparations[index].value, parsed, strings.TrimSpace("serve "+name.text))
}

func (a *analyzer) command(e *expression) {
	a.want(e, nil, "a command must be a string or a list of strings", kindText, kindList)
}

func (a *analyzer) preparation(line *preparation) {
	if line.kind == "copy" {
		a.want(line.value, nil, "the name of a file or a folder must be a string", kindText)
	} else {
		a.command(line.value)
	}
}

// wordsOf returns the words of a command: a list, or a string to split at unquoted spaces.
func wordsOf(value any, source fragment) ([]string, error) {
	if words, isList := value.([]any); isList {
		return textsOf(words), nil
	}
	words, err := shlex.Split(filepath.ToSlash(toText(value)))
	if err != nil {
		return nil, source.problem("the command has a quote that is not closed")
	}
	return words, nil
}

// Preparation is one thing to do for a worker before its first string. It has something to Copy, or a Command.
type Preparation struct {
	// Copy is the whole path of a file or a folder.
	Copy string
	// Command is run in Folder with no shell. Its words may hold placeholders, and start with NAME=value.
	Command []string
	Folder  string
	// Serves says that the command is a server, which may have a Name.
	Serves bool
	Name   string
	Place  Place
}

// Placeholder matches what stands for a worker's own port, folder or number, such as {port} or {api.port}.
var Placeholder = regexp.MustCompile(`\{(?:[\pL_][\pL\p{Nd}_]*\.)?[A-Za-z]+\}`)

// Preparations evaluates the prepare and serve lines, in their order.
func (m *Model) Preparations() ([]Preparation, error) {
	var all []Preparation
	for _, line := range m.spec.preparations {
		value, err := m.setting(line.value)
		if err != nil {
			return nil, err
		}
		source := line.value.source
		made := Preparation{Folder: source.resolvePath("."), Serves: line.kind == "serve", Name: line.name, Place: source.place()}
		if line.kind == "copy" {
			made.Copy = source.resolvePath(toText(value))
		} else if made.Command, err = wordsOf(value, source); err == nil {
			err = m.spec.checkWords(made.Command, source)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, made)
	}
	return all, nil
}

// checkWords refuses what a shell or a placeholder was meant to replace, and would reach the program as it stands.
func (s *Spec) checkWords(words []string, source fragment) error {
	if len(words) == 0 {
		return source.problem("this command is empty")
	}
	for _, word := range words {
		if slices.Contains([]string{"&&", "||", "|", "&", ">", ">>", "<", "2>&1"}, word) {
			return source.problem("the command runs with no shell, so %s means nothing; give each command a line of its own", word)
		}
		if !holdsScript(words) && (strings.Contains(word, "$PORT") || strings.Contains(word, "${PORT}")) {
			return source.problem("the command runs with no shell, so $PORT is not replaced; write {port}")
		}
	}
	return s.checkPlaceholders(words, source)
}

// holdsScript reports whether a command gives a program code to run, in which braces and dollars have other meanings.
func holdsScript(words []string) bool {
	return slices.Contains(words, "-c") || slices.Contains(words, "-e")
}

// Placeholders returns those that the spec's servers give a meaning.
func (s *Spec) Placeholders() []string {
	known := []string{"{scratch}", "{worker}"}
	for _, line := range s.preparations {
		if line.kind == "serve" {
			known = union(known, "{port}", "{"+strings.TrimPrefix(line.name+".port}", "."))
		}
	}
	return known
}

func (s *Spec) checkPlaceholders(words []string, source fragment) error {
	for _, used := range Placeholder.FindAllString(strings.Join(words, " "), -1) {
		if known := s.Placeholders(); !holdsScript(words) && !slices.Contains(known, used) {
			return source.problem("%s stands for nothing%s", used, nearestOrAll(used, known, "there are"))
		}
	}
	return nil
}

// Serves reports whether the spec starts a server.
func (s *Spec) Serves() bool {
	return slices.ContainsFunc(s.preparations, func(line *preparation) bool { return line.kind == "serve" })
}
