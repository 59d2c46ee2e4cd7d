// Package syntax cuts a spec's text into statements and tokens, and lays them out.
// It parses no expression and resolves no name. Its places are offsets in bytes.
package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxNesting bounds how deep brackets nest.
const MaxNesting = 64

// Keywords is what this package must be told of the words that start statements.
type Keywords struct {
	Has, InAction func(word string) bool
}

// Statement is a keyword and what follows it, over one line or several, with its comments blanked.
type Statement struct {
	Offset int
	Text   string
	// Broken marks one whose fault is already reported. Only its name is still of use.
	Broken bool
}

// Fault is an error in the text.
type Fault struct {
	Offset  int
	Message string
}

var (
	leadingOperator      = regexp.MustCompile(`^(?:[-+*/%^<>=!&|?:.]|(?:` + wordOperators + `)\b)`)
	trailingOperator     = regexp.MustCompile(`(?:[-+*/%^<>=!&|?:.,;]|[\s)\]"'](?:` + wordOperators + `))$`)
	trailingSelectorJoin = regexp.MustCompile(`(?:[=,]|\sor)$`)
	operandStart         = regexp.MustCompile(`^[ \t]+[\pL_"]`)
)

// scanner cuts a file into statements, and blanks their comments.
type scanner struct {
	keywords Keywords
	// source is the file's text, and text the same with what is blanked.
	source string
	text   []byte

	statements []Statement
	faults     []Fault
	// start and end bound the statement being read; start is negative between statements.
	start, end int
	brackets   []int
	broken     bool
	// inSelector is set where a slash starts a regular expression.
	inSelector bool
}

// Scan returns the statements of a text, and the faults in their quotes, brackets and comments.
func Scan(text string, keywords Keywords) ([]Statement, []Fault) {
	s := &scanner{keywords: keywords, source: text, text: []byte(text), start: -1}
	for offset := 0; offset < len(s.text); {
		offset = s.line(offset) + 1
	}
	s.finish()
	return s.statements, s.faults
}

func (s *scanner) report(offset int, format string, arguments ...any) {
	s.faults = append(s.faults, Fault{offset, fmt.Sprintf(format, arguments...)})
}

// fail reports the first fault of the current statement.
func (s *scanner) fail(offset int, format string, arguments ...any) {
	if !s.broken {
		s.report(offset, format, arguments...)
	}
	s.broken = true
}

func (s *scanner) finish() {
	if s.start < 0 {
		return
	}
	if len(s.brackets) > 0 {
		s.fail(s.brackets[0], "this %c is never closed", s.text[s.brackets[0]])
	}
	s.statements = append(s.statements, Statement{s.start, string(s.text[s.start:s.end]), s.broken})
	s.start, s.brackets, s.broken = -1, nil, false
}

func (s *scanner) lineEnd(offset int) int {
	if length := strings.IndexByte(s.source[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(s.text)
}

func (s *scanner) blank(from, to int) int {
	for offset := from; offset < to; offset++ {
		s.text[offset] = ' '
	}
	return to
}

// line reads from the start of a line, and returns the offset of its end.
func (s *scanner) line(offset int) int {
	for first := true; offset < len(s.text) && s.text[offset] != '\n'; {
		rest := s.source[offset:]
		character, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(character) || character == '\uFEFF' || character == '\u200B':
			offset = s.blank(offset, offset+size)
		case strings.HasPrefix(rest, "//"):
			offset = s.blank(offset, s.lineEnd(offset))
		case strings.HasPrefix(rest, "/*"):
			s.report(offset, "a comment starts with //, not with /*")
			offset = s.blank(offset, s.lineEnd(offset))
		case character == '#' && s.startsComment(rest, first):
			s.report(offset, "a comment starts with //, not with #")
			offset = s.blank(offset, s.lineEnd(offset))
		default:
			if first && !s.continues(rest) {
				s.finish()
				s.start = offset
				s.inSelector = takesSelector(LeadingName(rest))
			}
			first = false
			offset = s.token(offset, character, size)
			s.end = offset
		}
	}
	return offset
}

func takesSelector(keyword string) bool {
	return slices.Contains([]string{"widget", "list", "avoid", "screen"}, keyword)
}

// startsComment tells a # that is meant as a comment from a predicate's item and from an unquoted CSS id.
func (s *scanner) startsComment(rest string, first bool) bool {
	return len(s.brackets) == 0 && (first || !s.inSelector || LeadingName(rest[1:]) == "")
}

func (s *scanner) continues(line string) bool {
	if s.start < 0 {
		return false
	}
	// A keyword and then a name is no expression, so a forgotten bracket costs only its own statement.
	word := LeadingName(line)
	rest := line[len(word):]
	if s.keywords.Has(word) && operandStart.MatchString(rest) && !leadingOperator.MatchString(strings.TrimLeft(rest, " \t")) {
		return false
	}
	trailing := trailingOperator
	if s.inSelector {
		trailing = trailingSelectorJoin
	}
	return len(s.brackets) > 0 || leadingOperator.MatchString(line) || trailing.Match(s.text[max(s.start, s.end-12):s.end])
}

// token reads one character, or one whole string, and returns the offset after it.
func (s *scanner) token(offset int, character rune, size int) int {
	switch {
	case strings.ContainsRune(CurlyQuotes, character):
		s.fail(offset, CurlyQuoteMessage, character)
		return s.lineEnd(offset)
	case strings.ContainsRune("\"'`", character) || character == '/' && s.inSelector:
		if length := QuotedLength(s.source[offset:]); length > 0 {
			return offset + length
		}
		end := s.lineEnd(offset)
		if curly := strings.IndexAny(s.source[offset:end], CurlyQuotes); curly >= 0 {
			quote, _ := utf8.DecodeRuneInString(s.source[offset+curly:])
			s.fail(offset+curly, CurlyQuoteMessage, quote)
		}
		s.fail(offset, "the closing %c is missing", character)
		s.brackets = nil
		return end
	case strings.ContainsRune("([{", character):
		s.brackets = append(s.brackets, offset)
		if len(s.brackets) > MaxNesting {
			s.fail(offset, "brackets may nest at most %d deep", MaxNesting)
		}
	case strings.ContainsRune(")]}", character):
		last := len(s.brackets) - 1
		if last < 0 || s.text[s.brackets[last]] != "([{"[strings.IndexRune(")]}", character)] {
			s.fail(offset, "this %c has no opening bracket to match it", character)
		}
		s.brackets = s.brackets[:max(last, 0)]
	}
	return offset + size
}
