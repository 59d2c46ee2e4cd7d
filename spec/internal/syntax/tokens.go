package syntax

import (
	"regexp"
	"slices"
	"strings"
)

// token is a word, a number, a string, a regular expression or a sign.
type token struct {
	text   string
	offset int
	// depth counts the brackets around it. A bracket is not around itself.
	depth int
	// spaced says that a space sets it apart from the token before, if that is on its line.
	spaced bool
}

func (t token) end() int { return t.offset + len(t.text) }

func (t token) opens() bool { return t.is("(", "[", "{") }

func (t token) closes() bool { return t.is(")", "]", "}") }

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

var (
	// A number takes its unit, and signs such as += that the language lacks stay whole for the message that explains them.
	numberToken = regexp.MustCompile(`^(?:0[xX]\w*|(?:\d|\.\d)(?:\.?(?:[eE][-+]|[\pL\p{Nd}_]))*\.{0,2})`)
	wordToken   = regexp.MustCompile(`^[#$\pL_][$\pL\p{Nd}_]*`)
	signToken   = regexp.MustCompile(`^(?:[=!]==|[-+/]=|[&!=*<>][&=*]|\|\||\?[.?]|\.\.|::|(?s:.))`)

	rawStringToken = regexp.MustCompile("^(?:`[^`]*`)+")
)

// tokenLength measures the token that text starts with.
func tokenLength(text string, inSelector bool) int {
	switch {
	case text[0] == '`':
		// A doubled backquote stands for one.
		return max(len(rawStringToken.FindString(text)), 1)
	case text[0] == '"' || text[0] == '\'' || text[0] == '/' && inSelector:
		return max(QuotedLength(text), 1)
	case !inSelector && len(text) > 1 && slices.Contains([]string{`b"`, `b'`, `B"`, `B'`}, text[:2]):
		return 1 + QuotedLength(text[1:])
	}
	if number, _, _ := strings.Cut(numberToken.FindString(text), ".."); number != "" {
		return len(number)
	}
	if word := wordToken.FindString(text); word != "" {
		return len(word)
	}
	return len(signToken.FindString(text))
}

// HasTokensOf reports whether the statements differ only in the white space between their tokens.
func (s Statement) HasTokensOf(other Statement) bool {
	return slices.EqualFunc(tokenize(s), tokenize(other), func(a, b token) bool { return a.text == b.text })
}

// tokenize cuts a statement into tokens, and decides the spaces between them.
func tokenize(source Statement) []token {
	keyword := LeadingName(source.Text)
	inSelector := takesSelector(keyword)
	var tokens []token
	for offset, depth := 0, 0; offset < len(source.Text); {
		if source.Text[offset] == ' ' || source.Text[offset] == '\n' {
			offset++
			continue
		}
		length := tokenLength(source.Text[offset:], inSelector)
		if offset == 0 && keyword != "" {
			length = len(keyword)
		}
		next := token{text: source.Text[offset : offset+length], offset: source.Offset + offset}
		if next.closes() {
			depth = max(depth-1, 0)
		}
		next.depth = depth
		if next.opens() {
			depth++
		}
		tokens, offset = append(tokens, next), offset+length
	}
	spaceTokens(tokens)
	return tokens
}

// spacing is what a token asks for on one side. Of two neighbours, the stronger wish wins.
type spacing int

const (
	loose spacing = iota
	tight
	apart
)

// spacer walks a statement and tells its tokens' parts: a sign from a subtraction, and the four kinds of colon.
type spacer struct {
	keyword      string
	afterOperand bool
	// levels holds the statement itself and each open bracket.
	levels []level
}

type level struct {
	bracket string
	// questions counts the ? that wait for their colon.
	questions int
}

func spaceTokens(tokens []token) {
	s := &spacer{keyword: tokens[0].text, levels: []level{{}}}
	inSelector, asWritten := takesSelector(s.keyword), tokens[0].is("avoid", "weight", "within")
	wish := apart
	for index := 1; index < len(tokens); index++ {
		previous, current := tokens[index-1], &tokens[index]
		before, after := s.wishes(previous, *current, index)
		switch {
		case asWritten && wish != apart:
			// A role may hold a hyphen, and a mistake such as an unquoted #id should stay recognisable.
			quoted := func(t token) bool { return len(t.text) > 1 && strings.ContainsRune("\"'`/", rune(t.text[0])) }
			current.spaced = previous.end() < current.offset || inSelector && (quoted(*current) || quoted(previous) && current.is("or", "in"))
		case max(wish, before) == tight:
			current.spaced = tokenLength(previous.text+current.text, inSelector) != len(previous.text)
		default:
			current.spaced = true
		}
		wish = after
		if asWritten {
			wish = loose
		} else if inSelector && current.text == "=" {
			asWritten, wish = true, apart
		}
	}
}

func (s *spacer) wishes(previous, current token, index int) (before, after spacing) {
	afterOperand, inside := s.afterOperand, &s.levels[len(s.levels)-1]
	s.afterOperand = false
	// suffix is for what clings to an operand before it, if there is one.
	suffix := loose
	if afterOperand {
		suffix = tight
	}
	switch {
	case current.opens():
		s.levels = append(s.levels, level{bracket: current.text})
		if current.text == "{" {
			return loose, tight
		}
		return suffix, tight
	case current.closes():
		s.levels, s.afterOperand = s.levels[:max(len(s.levels)-1, 1)], true
		return tight, loose
	case current.is(",", ";"):
		return tight, loose
	case current.is(".", "?.", ".."):
		return suffix, tight
	case current.is("!", "::"), current.is("-", "+") && !afterOperand:
		return loose, tight
	case current.text == "?":
		inside.questions++
	case current.text == ":":
		return inside.colon(previous)
	case current.is(Words...):
		// Straight after a dot, it is a field's name.
		s.afterOperand = previous.is(".", "?.") && previous.end() == current.offset
		if !s.afterOperand && previous.is(".", "?.", "..") {
			return apart, loose
		}
	case index == 1 && (s.keyword == "do" || s.keyword == "reset"):
		return loose, apart
	case s.keyword == "property" && current.depth == 0 && afterOperand && current.is("from", "to"):
	default:
		s.afterOperand = InName(firstCharacter(current.text)) || strings.ContainsAny(current.text[:1], "\"'`#$.")
	}
	return loose, loose
}

// colon spaces the colon of a ?:, a conditional, a slice, and a key or a title.
func (l *level) colon(previous token) (before, after spacing) {
	switch {
	case l.questions > 0:
		l.questions--
		if previous.text == "?" {
			return tight, loose
		}
		return loose, loose
	case l.bracket == "[":
		return tight, tight
	}
	return tight, loose
}
