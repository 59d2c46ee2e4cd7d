package snapshot

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
)

type termKind int

const (
	byRole termKind = iota
	byID
	byText
	byCSS
	byXPath
)

var termKinds = map[string]termKind{"id": byID, "text": byText, "css": byCSS, "xpath": byXPath}

// Selector picks visible widgets from a tree. It is safe for concurrent use.
type Selector struct {
	parameters []string
	terms      []*term
}

// term is one side of an `or`.
type term struct {
	kind termKind
	role string
	// source is the string or regular expression as written, if hasSource.
	source              string
	hasSource, isRegexp bool
	// open marks a term with a parameter that is not filled in yet.
	open bool

	exact   string
	pattern *regexp.Regexp
	css     cascadia.Matcher
	xpath   *xpathQuery
}

// SelectorError is a fault in a selector's text.
type SelectorError struct {
	// Offset counts bytes from the start of the selector.
	Offset  int
	Message string
}

func (e *SelectorError) Error() string { return e.Message }

var (
	wordPattern        = regexp.MustCompile(`[\pL_][\pL\pN_-]*`)
	placeholderPattern = regexp.MustCompile(`\{([\pL_][\pL\pN_]*)\}`)
)

// ParseSelector reads a selector such as `button "Add" or id "add"`. Its strings
// may hold the named parameters in braces. A fault is a *SelectorError.
func ParseSelector(source string, parameters ...string) (*Selector, error) {
	selector := &Selector{parameters: parameters}
	for rest := strings.TrimSpace(source); ; {
		fail := func(err error) (*Selector, error) {
			offset := len(strings.TrimRight(source, " \t\n")) - len(rest)
			return nil, &SelectorError{Offset: max(offset, 0), Message: err.Error()}
		}
		word := leadingWord(rest)
		term, err := newTerm(word)
		if err != nil {
			return fail(err)
		}
		rest = strings.TrimSpace(rest[len(word):])
		after, err := term.readSource(rest, word)
		if err == nil {
			err = term.prepare(parameters)
		}
		if err != nil {
			return fail(err)
		}
		selector.terms = append(selector.terms, term)
		if rest = strings.TrimSpace(after); rest == "" {
			return selector, nil
		}
		if leadingWord(rest) != "or" {
			return fail(errors.New("expected `or` or the end of the selector; a name goes in straight quotes"))
		}
		rest = strings.TrimSpace(rest[len("or"):])
	}
}

func leadingWord(text string) string {
	if span := wordPattern.FindStringIndex(text); span != nil && span[0] == 0 {
		return text[:span[1]]
	}
	return ""
}

func newTerm(word string) (*term, error) {
	if kind, found := termKinds[word]; found {
		return &term{kind: kind}, nil
	}
	if role, found := Role(word); found {
		return &term{kind: byRole, role: role}, nil
	}
	if word == "" {
		return nil, errors.New(`expected a selector, such as button "Save", id "save" or css ".save"`)
	}
	hint := DidYouMean(word, append([]string{"id", "text", "css", "xpath"}, roles...))
	if role, found := map[string]string{"input": "textbox", "textarea": "textbox", "select": "combobox", "a": "link", "label": "text"}[word]; found {
		hint = "; did you mean " + role + "?"
	}
	return nil, fmt.Errorf("%q is not a role, nor id, text, css or xpath%s", word, hint)
}

// readSource takes the term's string or regular expression from the start of text, and returns the rest.
func (m *term) readSource(text, word string) (string, error) {
	if text == "" || !strings.ContainsRune("\"'`/", rune(text[0])) {
		if m.kind != byRole {
			return "", fmt.Errorf(`%s needs a string in straight quotes after it`, word)
		}
		return text, nil
	}
	quote, end := text[0], 1
	for ; end < len(text) && text[end] != quote; end++ {
		if text[end] == '\\' && quote != '`' {
			end++
		}
	}
	if end >= len(text) {
		return "", fmt.Errorf("the closing %c is missing", quote)
	}
	m.source, m.hasSource, m.isRegexp = text[1:end], true, quote == '/'
	if m.isRegexp && (m.kind == byCSS || m.kind == byXPath) {
		return "", fmt.Errorf("%s takes a string in quotes, not a regular expression", word)
	}
	if m.isRegexp && leadingWord(text[end+1:]) == "i" {
		return "", fmt.Errorf("a regular expression takes its flags inside, as in /(?i)%s/", m.source)
	}
	if quote == '"' || quote == '\'' {
		m.source = unescape(m.source, quote)
	}
	return text[end+1:], nil
}

// unescape keeps a backslash that starts no known escape, since CSS has escapes of its own.
func unescape(text string, quote byte) string {
	var result strings.Builder
	for text != "" {
		character, _, rest, err := strconv.UnquoteChar(text, quote)
		if err != nil || text[0] != '\\' {
			result.WriteByte(text[0])
			text = text[1:]
			continue
		}
		result.WriteRune(character)
		text = rest
	}
	return result.String()
}

// prepare compiles the term. One with parameters is tried with sample values, so that its faults show now.
func (m *term) prepare(parameters []string) error {
	for _, match := range placeholderPattern.FindAllStringSubmatch(m.source, -1) {
		if slices.Contains(parameters, match[1]) {
			m.open = true
		} else if len(parameters) > 0 && !m.isRegexp {
			return fmt.Errorf("%s is not a parameter of this widget%s", match[0], DidYouMean(match[1], parameters))
		}
	}
	if !m.open {
		return m.compile()
	}
	_, err := m.fill(parameters, slices.Repeat([]string{"1"}, len(parameters)))
	return err
}

func (m *term) compile() (err error) {
	switch {
	case m.kind == byCSS:
		m.css, err = compileCSS(Plain(m.source))
	case m.kind == byXPath:
		m.xpath, err = compileXPath(Plain(m.source))
	case m.isRegexp:
		if m.pattern, err = regexp.Compile(PlainPattern(m.source)); err != nil {
			err = fmt.Errorf("bad regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
	case m.kind == byID:
		m.exact = Plain(m.source)
	default:
		m.exact = Collapse(m.source)
	}
	return err
}

// Fill returns the selector with its parameters replaced by the values, in order.
// A value is always data: it cannot change what the selector means.
func (s *Selector) Fill(values ...string) (*Selector, error) {
	if len(values) != len(s.parameters) {
		return nil, fmt.Errorf("the selector takes %d values, not %d", len(s.parameters), len(values))
	}
	filled := &Selector{terms: slices.Clone(s.terms)}
	for index, term := range s.terms {
		if !term.open {
			continue
		}
		var err error
		if filled.terms[index], err = term.fill(s.parameters, values); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

func (m *term) fill(parameters, values []string) (*term, error) {
	filled := *m
	filled.open = false
	// replace hands escape each value with the text that stands before it.
	replace := func(source string, escape func(value, before string) string) string {
		var result strings.Builder
		done := 0
		for _, span := range placeholderPattern.FindAllStringSubmatchIndex(source, -1) {
			if index := slices.Index(parameters, source[span[2]:span[3]]); index >= 0 {
				result.WriteString(source[done:span[0]])
				result.WriteString(escape(values[index], source[:span[0]]))
				done = span[1]
			}
		}
		return result.String() + source[done:]
	}
	plain := func(value, _ string) string { return value }
	switch {
	case m.kind == byCSS:
		filled.source = replace(m.source, escapeCSS)
	case m.kind == byXPath:
		filled.source = xpathPiecePattern.ReplaceAllStringFunc(m.source, func(piece string) string {
			if piece[0] == '{' {
				return replace(piece, func(value, _ string) string { return xpathValue(value) })
			}
			return xpathString(replace(piece[1:len(piece)-1], plain))
		})
	case m.isRegexp:
		filled.source = replace(m.source, func(value, _ string) string { return "(?:" + regexp.QuoteMeta(value) + ")" })
	default:
		filled.source = replace(m.source, plain)
	}
	return &filled, filled.compile()
}

// String writes the selector as a spec would.
func (s *Selector) String() string {
	var terms []string
	for _, term := range s.terms {
		word := term.role
		for name, kind := range termKinds {
			if kind == term.kind {
				word = name
			}
		}
		if term.isRegexp {
			word += " /" + term.source + "/"
		} else if term.hasSource {
			word += " " + strconv.Quote(term.source)
		}
		terms = append(terms, word)
	}
	return strings.Join(terms, " or ")
}

// Err returns what first kept the selector from being evaluated on a tree. Such a search gave no widgets, which is no answer.
func (s *Selector) Err() error {
	for _, term := range s.terms {
		if term.xpath != nil && term.xpath.fault.Load() != nil {
			return fmt.Errorf("the XPath %q cannot be evaluated: %s", term.source, *term.xpath.fault.Load())
		}
	}
	return nil
}

// ReadsBounds reports whether the selector's answer may depend on where widgets are.
func (s *Selector) ReadsBounds() bool {
	return slices.ContainsFunc(s.terms, func(m *term) bool {
		return m.kind == byXPath && (strings.Contains(m.source, "bounds") || strings.Contains(m.source, "@*"))
	})
}
