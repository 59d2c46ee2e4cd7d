package spec

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxNesting = 64

// statement is a keyword and what follows it, over one line or several.
type statement struct {
	fragment
	// broken marks one whose fault is already reported. Only its name is still of use.
	broken bool
}

const wordOperators = `and|or|not|in|matches|contains|startsWith|endsWith|when`

var (
	namePattern          = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_]*`)
	leadingOperator      = regexp.MustCompile(`^(?:[-+*/%^<>=!&|?:.]|(?:` + wordOperators + `)\b)`)
	trailingOperator     = regexp.MustCompile(`(?:[-+*/%^<>=!&|?:.,;]|[\s)\]"'](?:` + wordOperators + `))$`)
	trailingSelectorJoin = regexp.MustCompile(`(?:[=,]|\sor)$`)
	operandStart         = regexp.MustCompile(`^[ \t]+[\pL_"]`)
)

// scanner cuts a file into statements, and blanks their comments.
type scanner struct {
	file     *File
	text     []byte
	problems Problems

	statements []statement
	// start and end bound the statement being read; start is negative between statements.
	start, end int
	brackets   []int
	broken     bool
	// inSelector is set where a slash starts a regular expression.
	inSelector bool
}

func scan(file *File) ([]statement, Problems) {
	s := &scanner{file: file, text: []byte(file.Text), start: -1}
	for offset := 0; offset < len(s.text); {
		offset = s.line(offset) + 1
	}
	s.finish()
	return s.statements, s.problems
}

func (s *scanner) report(offset int, format string, arguments ...any) {
	s.problems = append(s.problems, fragment{file: s.file, offset: offset}.problem(format, arguments...))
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
	s.statements = append(s.statements, statement{fragment{s.file, s.start, string(s.text[s.start:s.end])}, s.broken})
	s.start, s.brackets, s.broken = -1, nil, false
}

func (s *scanner) lineEnd(offset int) int {
	if length := strings.IndexByte(s.file.Text[offset:], '\n'); length >= 0 {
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
		rest := s.file.Text[offset:]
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
				s.inSelector = takesSelector(namePattern.FindString(rest))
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
	return len(s.brackets) == 0 && (first || !s.inSelector || namePattern.FindString(rest[1:]) == "")
}

func (s *scanner) continues(line string) bool {
	if s.start < 0 {
		return false
	}
	// A keyword and then a name is no expression, so a forgotten bracket costs only its own statement.
	word := namePattern.FindString(line)
	if rest := line[len(word):]; isKeyword(word) && operandStart.MatchString(rest) && !leadingOperator.MatchString(strings.TrimLeft(rest, " \t")) {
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
	case strings.ContainsRune(curlyQuotes, character):
		s.fail(offset, curlyQuoteMessage, character)
		return s.lineEnd(offset)
	case strings.ContainsRune("\"'`", character) || character == '/' && s.inSelector:
		if length := quotedLength(s.file.Text[offset:]); length > 0 {
			return offset + length
		}
		end := s.lineEnd(offset)
		if curly := strings.IndexAny(s.file.Text[offset:end], curlyQuotes); curly >= 0 {
			quote, _ := utf8.DecodeRuneInString(s.file.Text[offset+curly:])
			s.fail(offset+curly, curlyQuoteMessage, quote)
		}
		s.fail(offset, "the closing %c is missing", character)
		s.brackets = nil
		return end
	case strings.ContainsRune("([{", character):
		s.brackets = append(s.brackets, offset)
		if len(s.brackets) > maxNesting {
			s.fail(offset, "brackets may nest at most %d deep", maxNesting)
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

const (
	curlyQuotes       = "“”‘’„«»"
	curlyQuoteMessage = `%c is a curly quote; write a straight one (")`
)

// quotedLength measures the string that text starts with, or gives 0 if it is not closed.
func quotedLength(text string) int {
	for quote, offset := text[0], 1; offset < len(text); offset++ {
		switch {
		case text[offset] == quote:
			return offset + 1
		case quote == '`':
		case text[offset] == '\n':
			return 0
		case text[offset] == '\\' && !strings.HasPrefix(text[offset+1:], "\n"):
			offset++
		}
	}
	return 0
}

// find returns the first offset outside strings and brackets at which matches holds, or -1.
func (f fragment) find(matches func(offset int) bool) int {
	depth := 0
	for offset := 0; offset < len(f.text); offset++ {
		switch character := f.text[offset]; character {
		case ')', ']', '}':
			depth--
			if depth == 0 && matches(offset) {
				return offset
			}
		case '"', '\'', '`':
			offset += max(quotedLength(f.text[offset:])-1, 0)
		default:
			if depth == 0 && matches(offset) {
				return offset
			}
			if character == '(' || character == '[' || character == '{' {
				depth++
			}
		}
	}
	return -1
}

// cut splits the fragment around the first separator outside strings and brackets.
// A word must stand alone, and = must not be part of a comparison.
func (f fragment) cut(separator string) (before, after fragment, found bool) {
	isWord := namePattern.MatchString(separator)
	at := f.find(func(offset int) bool {
		if !strings.HasPrefix(f.text[offset:], separator) {
			return false
		}
		previous, _ := utf8.DecodeLastRuneInString(f.text[:offset])
		next, _ := utf8.DecodeRuneInString(f.text[offset+len(separator):])
		if isWord {
			return !inName(previous) && previous != '.' && !inName(next)
		}
		return separator != "=" || !strings.ContainsRune("=!<>", previous) && next != '='
	})
	if at < 0 {
		return f, f.after(len(f.text)), false
	}
	return f.slice(0, at), f.after(at + len(separator)), true
}

func inName(character rune) bool {
	return character == '_' || unicode.IsLetter(character) || unicode.IsDigit(character)
}

// commaList splits the fragment at its commas, allowing one at the end.
func (f fragment) commaList() []fragment {
	var items []fragment
	for f.text != "" {
		var item fragment
		item, f, _ = f.cut(",")
		items = append(items, item)
	}
	return items
}

// name splits off the name that the fragment starts with, which is empty if there is none.
func (f fragment) name() (name, rest fragment) {
	length := len(namePattern.FindString(f.text))
	return f.slice(0, length), f.after(length)
}

// bracketed splits off what stands in the round brackets that the fragment starts with.
func (f fragment) bracketed() (inside, rest fragment, found bool) {
	if strings.HasPrefix(f.text, "(") {
		if end := f.find(func(offset int) bool { return f.text[offset] == ')' }); end > 0 {
			return f.slice(1, end), f.after(end + 1), true
		}
	}
	return f.slice(0, 0), f, false
}
