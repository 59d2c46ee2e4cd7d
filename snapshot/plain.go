package snapshot

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// undrawn are the characters that only guide line breaks and direction. Joiners and overrides change what is drawn, and are not among them.
const undrawn = "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\ufeff"

// Plain returns the one spelling of all texts that look like this one: accents
// composed, every kind of space and of hyphen the usual one, and nothing that is not drawn.
func Plain(text string) string {
	if isASCII(text) || !utf8.ValidString(text) {
		return text
	}
	return norm.NFC.String(strings.Map(func(character rune) rune {
		switch {
		case character < utf8.RuneSelf:
		case unicode.Is(unicode.Zs, character):
			return ' '
		case character == '\u2010' || character == '\u2011':
			return '-'
		case strings.ContainsRune(undrawn, character):
			return -1
		}
		return character
	}, text))
}

func isASCII(text string) bool {
	for index := range len(text) {
		if text[index] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// PlainPattern returns a regular expression that finds in a Plain text what the given one spells out. One that does not parse stays as it is.
func PlainPattern(source string) string {
	if isASCII(source) && !strings.Contains(source, `\x`) {
		return source
	}
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return source
	}
	makePlain(parsed)
	return parsed.String()
}

func makePlain(pattern *syntax.Regexp) {
	switch pattern.Op {
	case syntax.OpLiteral:
		pattern.Rune = []rune(Plain(string(pattern.Rune)))
		if len(pattern.Rune) == 0 {
			pattern.Op = syntax.OpEmptyMatch
		}
	case syntax.OpCharClass:
		for span := range slices.Chunk(slices.Clone(pattern.Rune), 2) {
			if plain := []rune(Plain(string(span[0]))); span[0] == span[1] && len(plain) == 1 && plain[0] != span[0] {
				pattern.Rune = append(pattern.Rune, plain[0], plain[0])
			}
		}
	}
	for _, part := range pattern.Sub {
		makePlain(part)
	}
}
