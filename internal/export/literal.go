package export

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// quote writes a JavaScript string, in which every character can be seen.
func quote(text string) string {
	var quoted strings.Builder
	for _, character := range text {
		switch index := strings.IndexRune("\"\\\n\t\r", character); {
		case index >= 0:
			quoted.WriteString(`\` + `"\ntr`[index:index+1])
		case unicode.IsPrint(character):
			quoted.WriteRune(character)
		default:
			fmt.Fprintf(&quoted, `\u{%x}`, character)
		}
	}
	return `"` + quoted.String() + `"`
}

// comment writes a text as one line of a comment.
func comment(text string) string {
	return strings.TrimSpace("// " + strings.Map(func(character rune) rune {
		if unicode.IsPrint(character) {
			return character
		}
		return ' '
	}, text))
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// key writes the name of a field in an object.
func key(name string) string {
	switch {
	case name == "__proto__":
		return "[" + quote(name) + "]"
	case identifier.MatchString(name):
		return name
	}
	return quote(name)
}

// field writes the reading of a field.
func field(owner, name string) string {
	if identifier.MatchString(name) {
		return owner + "." + name
	}
	return owner + "[" + quote(name) + "]"
}

func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

func array(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func object(fields []string) string {
	if len(fields) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

func each[From, To any](items []From, change func(From) To) (changed []To) {
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}

// literal writes a value of the spec language, with each of its texts as spell has it. It reports false for what is no such value, as a date is not.
func literal(value any, spell func(string) string) (code string, isValue bool) {
	isValue = true
	inner := func(item any) string {
		code, isItem := literal(item, spell)
		isValue = isValue && isItem
		return code
	}
	switch value := value.(type) {
	case nil:
		code = "null"
	case bool, int:
		code = fmt.Sprint(value)
	case float64:
		if code = strconv.FormatFloat(value+0, 'f', -1, 64); math.IsInf(value, 0) {
			code = strings.TrimPrefix(code, "+") + "inity"
		}
	case string:
		code = quote(spell(value))
	case []any:
		code = array(each(value, inner))
	case map[string]any:
		code = object(each(slices.Sorted(maps.Keys(value)), func(name string) string { return key(spell(name)) + ": " + inner(value[name]) }))
	default:
		return "", false
	}
	return code, isValue
}

func verbatim(text string) string { return text }

// pattern returns the source of a JavaScript expression, with the flag u, that matches what one of Go's does in a plain text.
func pattern(source string) (string, error) {
	parsed, err := syntax.Parse(snapshot.PlainPattern(source), syntax.Perl)
	if err != nil {
		return "", err
	}
	return patternOf(parsed), nil
}

var simplePatterns = map[syntax.Op]string{
	syntax.OpNoMatch: "[]", syntax.OpEmptyMatch: "(?:)", syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: "[^]", syntax.OpBeginLine: `(?<![^\n])`,
	syntax.OpEndLine: `(?![^\n])`, syntax.OpBeginText: "^", syntax.OpEndText: "$", syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
}

func patternOf(node *syntax.Regexp) string {
	inner := each(node.Sub, patternOf)
	switch node.Op {
	case syntax.OpLiteral:
		return strings.Join(each(node.Rune, func(character rune) string {
			cases := inPattern(character)
			for other := unicode.SimpleFold(character); node.Flags&syntax.FoldCase != 0 && other != character; other = unicode.SimpleFold(other) {
				cases += inPattern(other)
			}
			if cases != inPattern(character) {
				return "[" + cases + "]"
			}
			return strings.TrimPrefix(cases, map[rune]string{'-': `\`}[character])
		}), "")
	case syntax.OpCharClass:
		return "[" + strings.Join(each(slices.Collect(slices.Chunk(node.Rune, 2)), func(span []rune) string {
			return strings.Join(each(slices.Compact(slices.Clone(span)), inPattern), "-")
		}), "") + "]"
	case syntax.OpCapture:
		return "(" + inner[0] + ")"
	case syntax.OpConcat:
		return strings.Join(inner, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(inner, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		if !slices.Contains([]syntax.Op{syntax.OpCharClass, syntax.OpAnyCharNotNL, syntax.OpCapture, syntax.OpAlternate}, node.Sub[0].Op) {
			inner[0] = "(?:" + inner[0] + ")"
		}
		times := strings.Replace(fmt.Sprintf("{%d,%d}", node.Min, node.Max), "-1", "", 1)
		// Only whether it matches counts, so greed does not.
		return inner[0] + map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?", syntax.OpRepeat: times}[node.Op]
	}
	return simplePatterns[node.Op]
}

// inPattern writes a character for a class.
func inPattern(character rune) string {
	switch {
	case strings.ContainsRune(`\^$.*+?()[]{}|/-`, character):
		return `\` + string(character)
	case unicode.IsPrint(character):
		return string(character)
	}
	return fmt.Sprintf(`\u{%x}`, character)
}
