package secret

import (
	"encoding/base32"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/guispec/guispec/snapshot"
)

// shortestEncoded is the fewest bytes whose encoding could not be any other text by chance.
const shortestEncoded = 4

// spellings returns a pattern, with no group, for the ways in which a secret is usually written. It is to be matched in any letter case.
func spellings(secret string) string {
	// A text's white space may have been trimmed or collapsed.
	if trimmed := strings.TrimSpace(secret); trimmed != "" {
		secret = trimmed
	}
	var forms []string
	add := func(patterns ...string) {
		for _, pattern := range patterns {
			if !slices.Contains(forms, pattern) {
				forms = append(forms, pattern)
			}
		}
	}
	add(escaped(secret), escaped(norm.NFC.String(secret)), escaped(norm.NFD.String(secret)))
	if shown := snapshot.Collapse(secret); shown != "" {
		add(escaped(shown))
	}
	if upper := cases.Upper(language.Und).String(secret); !strings.EqualFold(upper, secret) {
		add(escaped(upper))
	}
	if len(secret) < shortestEncoded {
		add(`(?-i:\b` + regexp.QuoteMeta(base64.StdEncoding.EncodeToString([]byte(secret))) + `)`)
		return strings.Join(forms, "|")
	}
	add(asWords(secret)...)
	add(asNumbers(secret)...)
	add(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString([]byte(secret)) + "=*")
	// A page's btoa takes Latin-1, and what it is given may have been escaped or have changed its case.
	latin, _ := charmap.ISO8859_1.NewEncoder().String(secret)
	quoted := strconv.Quote(secret)
	for _, plain := range []string{secret, latin, quoted[1 : len(quoted)-1], strings.ReplaceAll(url.QueryEscape(secret), "+", "%20"), strings.ToLower(secret), strings.ToUpper(secret)} {
		if len(plain) >= shortestEncoded {
			add(inBase64(plain, 0), inBase64(plain, 1), inBase64(plain, 2))
		}
	}
	// A page that puts it into an address unescaped has it cut there.
	for piece := range strings.FieldsFuncSeq(secret, func(character rune) bool { return strings.ContainsRune("#?&", character) }) {
		if len(piece) > shortestEncoded && 2*len(piece) > len(secret) {
			add(escaped(piece))
		}
	}
	return strings.Join(forms, "|")
}

var namedEscapes = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': `&apos;|'\\''`, ' ': `\+`, '\n': `\\n`, '\t': `\\t`, '\r': `\\r`}

// escaped matches a text with any of its signs escaped as URLs, HTML, JSON or Go do.
func escaped(text string) string {
	var pattern strings.Builder
	inSpace := false
	for _, character := range text {
		literal := regexp.QuoteMeta(string(character))
		if character <= unicode.MaxASCII && (unicode.IsLetter(character) || unicode.IsDigit(character)) {
			pattern.WriteString(literal)
			inSpace = false
			continue
		}
		var encoded strings.Builder
		for _, unit := range []byte(string(character)) {
			fmt.Fprintf(&encoded, "%%(?:25)?%02x", unit)
		}
		encoded.WriteString("|")
		for _, unit := range utf16.AppendRune(nil, character) {
			fmt.Fprintf(&encoded, `\\u%04x`, unit)
		}
		forms := fmt.Sprintf(`%s|&#0*%d;|&#x0*%[2]x;|\\x%02[2]x|\\U%08[2]x|\\*%s`, &encoded, character, literal)
		if named := namedEscapes[character]; named != "" {
			forms = named + "|" + forms
		}
		switch isSpace := unicode.IsSpace(character); {
		case isSpace && inSpace:
			fmt.Fprintf(&pattern, `(?:%s)?`, forms)
		case isSpace:
			fmt.Fprintf(&pattern, `(?:%s| )`, forms)
		default:
			fmt.Fprintf(&pattern, `(?:%s)`, forms)
		}
		inSpace = unicode.IsSpace(character)
	}
	return pattern.String()
}

var secretWord = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}]+|\p{Lu}+|\pN+`)

// asWords matches a secret of several words as an id or a slug has them: zebra-horse as zebraHorse or ZEBRA_HORSE.
func asWords(secret string) []string {
	const shortest = 8
	words := secretWord.FindAllString(secret, -1)
	if len(words) < 2 || len(strings.Join(words, "")) < shortest {
		return nil
	}
	return []string{strings.Join(words, `[-_. ]?`)}
}

// asNumbers matches a secret of which every byte or character is written as its number.
func asNumbers(secret string) []string {
	var hexadecimal, decimal []string
	for _, unit := range []byte(secret) {
		hexadecimal = append(hexadecimal, fmt.Sprintf("%02x", unit))
	}
	for _, character := range secret {
		decimal = append(decimal, strconv.Itoa(int(character)))
	}
	return []string{strings.Join(hexadecimal, `[;:, ]{0,2}(?:%|\\x|0x|\\u00|&#x)?`), strings.Join(decimal, `(?:;&#|, ?)`)}
}

var base64Signs = map[rune]string{'+': `(?:[-+ ]|%(?:25)?2[bB]|\\u002[bB]|&#43;)`, '/': `(?:[/_]|%(?:25)?2[fF]|\\/)`}

// inBase64 matches a text's part of any base64, plain or URL-safe, in which so many bytes past a multiple of three come before it.
func inBase64(text string, offset int) string {
	const shared, shortestInAnyCase = `[A-Za-z0-9+/_-]?`, 8
	encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), text...))
	// These characters are the text's alone. One on either side may hold some of its bits.
	own := encoded[(8*offset+5)/6 : 8*(offset+len(text))/6]
	var characters []string
	for _, character := range own {
		if signs, isSign := base64Signs[character]; isSign {
			characters = append(characters, signs)
		} else {
			characters = append(characters, string(character))
		}
	}
	pattern := "(?-i:" + strings.Join(characters, "") + ")"
	if len(own) >= shortestInAnyCase {
		pattern = strings.Join(characters, `(?:\r?\n| )?`)
	}
	if offset > 0 {
		pattern = shared + pattern
	}
	if (offset+len(text))%3 > 0 {
		pattern += shared + `(?:=|%3d){0,2}`
	}
	return pattern
}
