// Package number reads numbers as people of any country write them.
package number

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/guispec/guispec/snapshot"
)

var (
	// startPattern finds where a number starts: at a digit, or at a decimal mark that follows no word.
	startPattern = regexp.MustCompile(`[0-9]|\B\.[0-9]|(?:^|[ \p{Sc}-]),[0-9]`)
	// minusPattern ends the text before a negative number. A hyphen after a word, as in item-3, is no minus.
	minusPattern = regexp.MustCompile(`(?:^|[^\pL\pN])[-−–](?:[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} )?$`)
	// codePattern does so for a sum in the Swiss way, CHF-5.00.
	codePattern     = regexp.MustCompile(`\b([A-Z]{3})[-−]$`)
	exponentPattern = regexp.MustCompile(`^[eE][-+][0-9]{1,3}\b`)

	pointNotation, commaNotation = newNotation(".", ","), newNotation(",", ".")
)

// notation is a way to write numbers, known by its decimal mark.
type notation struct {
	mark string
	// grouped matches a whole part in groups of three, or in the Indian way of twos and a three.
	grouped []*regexp.Regexp
}

func newNotation(mark, other string) notation {
	made := notation{mark: mark}
	for _, separator := range []string{regexp.QuoteMeta(other), " ", "['’٬]"} {
		made.grouped = append(made.grouped, regexp.MustCompile(fmt.Sprintf(`^([1-9][0-9]?(?:%[1]s[0-9]{2})+%[1]s[0-9]{3}|[1-9][0-9]{0,2}(?:%[1]s[0-9]{3})+)(?:[^0-9]|$)`, separator)))
	}
	return made
}

const digits = "0123456789"

// read returns the number at the start of the text as Go writes it, and the rest of the text.
func (n notation) read(text string) (number, rest string) {
	rest = strings.TrimLeft(text, digits)
	for _, pattern := range n.grouped {
		if match := pattern.FindStringSubmatch(text); match != nil {
			rest = text[len(match[1]):]
		}
	}
	for _, character := range text[:len(text)-len(rest)] {
		if unicode.IsDigit(character) {
			number += string(character)
		}
	}
	for _, mark := range []string{n.mark, "٫"} {
		fraction, isMarked := strings.CutPrefix(rest, mark)
		after := strings.TrimLeft(fraction, digits)
		// 1,2,3 is a list.
		isListed := mark == "," && len(after) > 1 && after[0] == ',' && unicode.IsDigit(rune(after[1]))
		if isMarked && after != fraction && !isListed {
			return number + "." + fraction[:len(fraction)-len(after)], after
		}
	}
	return number, rest
}

// First returns the first number in a text. It takes the notation that explains more of the text.
// Where both explain as much, the language decides.
func First(text string, languageOf func() string) (float64, bool) {
	text = strings.Map(westernDigit, snapshot.Plain(text))
	start := startPattern.FindStringIndex(text)
	if start == nil {
		return 0, false
	}
	from := start[0] + strings.IndexAny(text[start[0]:], digits+".,")
	written, rest := pointNotation.read(text[from:])
	other, otherRest := commaNotation.read(text[from:])
	if len(otherRest) < len(rest) || len(otherRest) == len(rest) && other != written && hasDecimalComma(languageOf()) {
		written, rest = other, otherRest
	}
	number, err := strconv.ParseFloat(written+exponentPattern.FindString(rest), 64)
	if minusPattern.MatchString(text[:from]) || strings.Contains(written, ".") && followsCurrency(text[:from]) {
		number = -number
	}
	return number, err == nil
}

func followsCurrency(before string) bool {
	match := codePattern.FindStringSubmatch(before)
	if match == nil {
		return false
	}
	_, err := currency.ParseISO(match[1])
	return err == nil
}

// westernDigit turns a digit of any script into 0 to 9. Unicode keeps each script's ten in order, and in runs of whole tens.
func westernDigit(character rune) rune {
	if character <= '9' || !unicode.IsDigit(character) {
		return character
	}
	zero := character
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (character-zero)%10
}

func hasDecimalComma(locale string) bool {
	// A desktop program's locale may name an encoding, as in de_DE.UTF-8.
	locale, _, _ = strings.Cut(locale, ".")
	return strings.Contains(message.NewPrinter(language.Make(locale)).Sprintf("%.1f", 0.5), ",")
}
