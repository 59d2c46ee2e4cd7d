package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const wordOperators = `and|or|not|in|matches|contains|startsWith|endsWith|when`

// Words are those that an expression has besides its names and its literals.
var Words = strings.Split(wordOperators+"|let|if|else", "|")

// InName reports whether a name may hold the character.
func InName(character rune) bool {
	return character == '_' || unicode.IsLetter(character) || unicode.IsDigit(character)
}

// LeadingName returns the name that the text starts with, or "".
func LeadingName(text string) string {
	if unicode.IsDigit(firstCharacter(text)) {
		return ""
	}
	return strings.TrimSuffix(text, strings.TrimLeftFunc(text, InName))
}

// IsName reports whether the whole text is one name.
func IsName(text string) bool { return text != "" && LeadingName(text) == text }

// CurlyQuotes are what word processors make of straight ones. CurlyQuoteMessage is the format of the error for one.
const (
	CurlyQuotes       = "“”‘’„«»"
	CurlyQuoteMessage = `%c is a curly quote; write a straight one (")`
)

// QuotedLength measures the string that text starts with, or gives 0 if it is not closed.
func QuotedLength(text string) int {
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

func firstCharacter(text string) rune {
	character, _ := utf8.DecodeRuneInString(text)
	return character
}
