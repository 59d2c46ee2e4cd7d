// Package sample makes the texts that a spec types when it names none.
package sample

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Awkward is the value of texts(), simplest first. None holds a line break
// or a tab, since those keys submit a form or leave the field.
var Awkward = []any{
	"a", "", " ", "0", "-1", "Hello world", " padded ", "two  spaces", "null",
	"Zoë Ångström", "e\u0301", "東京", "שלום", "🙂", "👩‍👩‍👧",
	`it's "quoted"`, `back\slash`, "a,b;c", "100% & #1?", "$& {{x}} ${y}",
	"<b>bold</b>", "<img src=x>", "&amp;", "</script>",
	strings.Repeat("long", 75),
}

const matchingSamples = 64

var matchingCache sync.Map

// Matching is the value of matching(): texts that the whole pattern matches,
// shortest first. The same pattern always gives the same texts.
func Matching(pattern string) ([]any, error) {
	if cached, found := matchingCache.Load(pattern); found {
		return cached.([]any), nil
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
	if err != nil {
		return nil, err
	}
	writer := sampler{random: rand.New(rand.NewPCG(1, 2))}
	var texts []any
	for attempt := 0; attempt < 20*matchingSamples && len(texts) < matchingSamples; attempt++ {
		writer.extreme, writer.text = attempt, nil
		writer.write(tree)
		if text := string(writer.text); whole.MatchString(text) && !slices.Contains(texts, any(text)) {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return nil, fmt.Errorf("no text of up to %d characters was found that matches %q", maxSampleLength, pattern)
	}
	slices.SortFunc(texts, func(a, b any) int {
		return cmp.Or(len(a.(string))-len(b.(string)), cmp.Compare(a.(string), b.(string)))
	})
	matchingCache.Store(pattern, texts)
	return texts, nil
}

const maxSampleLength = 2000

type sampler struct {
	random *rand.Rand
	text   []rune
	// extreme is 0 to take the first of every choice, 1 to take the last, and more to choose at random.
	extreme int
}

func (s *sampler) choose(count int) int {
	if s.extreme < 2 {
		return s.extreme * (count - 1)
	}
	return s.random.IntN(count)
}

func (s *sampler) write(node *syntax.Regexp) {
	if len(s.text) > maxSampleLength {
		return
	}
	repeat := func(least, most int) {
		if most < 0 {
			most = least + 8
		}
		for range least + s.choose(most-least+1) {
			s.write(node.Sub[0])
		}
	}
	switch node.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, node.Rune...)
	case syntax.OpCharClass:
		s.character(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.character([]rune{0, unicode.MaxRune})
	case syntax.OpCapture, syntax.OpConcat:
		for _, part := range node.Sub {
			s.write(part)
		}
	case syntax.OpAlternate:
		s.write(node.Sub[s.choose(len(node.Sub))])
	case syntax.OpStar:
		repeat(0, -1)
	case syntax.OpPlus:
		repeat(1, -1)
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpRepeat:
		repeat(node.Min, node.Max)
	default:
	}
}

var typeable = []rune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~éßЖ東🙂")

// character picks from a class, given as pairs of bounds. A wide class gives only characters that people type.
func (s *sampler) character(bounds []rune) {
	var choices []rune
	for pair := range slices.Chunk(bounds, 2) {
		for _, character := range typeable {
			if character >= pair[0] && character <= pair[1] {
				choices = append(choices, character)
			}
		}
		for character := max(pair[0], 0xA1); len(bounds) <= 16 && pair[1]-pair[0] < 200 && character <= pair[1]; character++ {
			choices = append(choices, character)
		}
	}
	if choices == nil {
		choices = bounds
	}
	if len(choices) > 0 {
		s.text = append(s.text, choices[s.choose(len(choices))])
	}
}
