package spec

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// A value is nil, a bool, an int, a float64, a string, an []any or a
// map[string]any. Lists and records are never changed once they are made.

// Unknown stands for a value that only the app could tell.
type Unknown struct{}

// MarshalJSON writes the question mark that files show for an unknown value.
func (Unknown) MarshalJSON() ([]byte, error) { return []byte(`"?"`), nil }

// asList returns the items of any of the slice types that built-in functions make.
func asList(value any) ([]any, bool) {
	if list, isList := value.([]any); isList {
		return list, true
	}
	slice := reflect.ValueOf(value)
	if slice.Kind() != reflect.Slice {
		return nil, false
	}
	list := make([]any, slice.Len())
	for index := range list {
		list[index] = slice.Index(index).Interface()
	}
	return list, true
}

// asRecord returns the fields of any of the map types that built-in functions make.
func asRecord(value any) (map[string]any, bool) {
	if record, isRecord := value.(map[string]any); isRecord {
		return record, true
	}
	source := reflect.ValueOf(value)
	if source.Kind() != reflect.Map {
		return nil, false
	}
	record := make(map[string]any, source.Len())
	for entries := source.MapRange(); entries.Next(); {
		record[toText(entries.Key().Interface())] = entries.Value().Interface()
	}
	return record, true
}

var errTooLarge = fmt.Errorf("the value has grown past the limit of %d items and characters", maxValueSize)

// normalize turns an expression's result into a value, and refuses one that is too large.
func normalize(value any) (any, error) {
	size := 0
	value, _ = normalized(value, &size, 0)
	if size > maxValueSize {
		return nil, errTooLarge
	}
	if size < 0 {
		return nil, errors.New("a widget is not a value; add a property, such as .text")
	}
	return value, nil
}

// normalized copies only what it must change, and reports whether it did.
func normalized(value any, size *int, depth int) (any, bool) {
	*size++
	if depth > maxNesting {
		*size = maxValueSize + 1
	}
	if *size > maxValueSize {
		return nil, false
	}
	switch typed := value.(type) {
	case nil, bool, int, float64, Unknown:
		return value, false
	case string:
		*size += len(typed)
		return value, false
	case handle:
		*size = math.MinInt / 2
		return nil, false
	case []any:
		changed := false
		for index, item := range typed {
			if item, differs := normalized(item, size, depth+1); differs {
				if !changed {
					typed, changed = slices.Clone(typed), true
					value = typed
				}
				typed[index] = item
			}
		}
		return value, changed
	case map[string]any:
		for name, field := range typed {
			if field, differs := normalized(field, size, depth+1); differs {
				typed = maps.Clone(typed)
				typed[name] = field
				value, _ = normalized(typed, size, depth)
				return value, true
			}
		}
		return value, false
	}
	if list, isList := asList(value); isList {
		value, _ = normalized(list, size, depth)
	} else if record, isRecord := asRecord(value); isRecord {
		value, _ = normalized(record, size, depth)
	} else {
		return value, false
	}
	return value, true
}

// Equal reports whether two values are the same. A whole number equals its integer, and a text any that looks like it.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, Unknown:
		return a == b
	case string:
		other, isText := b.(string)
		return isText && (a == other || snapshot.Plain(a) == snapshot.Plain(other))
	case int:
		return b == a || b == float64(a)
	case float64:
		whole, isInteger := b.(int)
		return b == a || isInteger && float64(whole) == a
	case handle:
		other, isHandle := b.(handle)
		return isHandle && a.String() == other.String()
	}
	if left, isList := asList(a); isList {
		right, alsoList := asList(b)
		return alsoList && slices.EqualFunc(left, right, Equal)
	}
	if left, isRecord := asRecord(a); isRecord {
		right, alsoRecord := asRecord(b)
		return alsoRecord && sameFields(left, right)
	}
	return reflect.DeepEqual(a, b)
}

func sortedKeys[Field any](record map[string]Field) []string { return slices.Sorted(maps.Keys(record)) }

// toText is the language's string(). It never writes an exponent.
func toText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case int:
		return strconv.Itoa(value)
	case float64:
		if value == 0 {
			return "0"
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func textsOf(values []any) []string { return mapped(values, toText) }

// Format writes a value as a spec would, and Unknown as a question mark.
func Format(value any) string {
	switch typed := value.(type) {
	case nil:
		return "nil"
	case Unknown:
		return "?"
	case string:
		return formatText(typed)
	case float64:
		if text := toText(typed); strings.ContainsAny(text, ".NI") || math.Abs(typed) < 1e15 {
			return text
		}
		return toText(typed) + ".0"
	case []any:
		return "[" + formatAll(typed) + "]"
	case map[string]any:
		var fields []string
		for _, name := range sortedKeys(typed) {
			key := name
			if !syntax.IsName(name) || slices.Contains(reservedNames, name) {
				key = quote(name)
			}
			fields = append(fields, key+": "+Format(typed[name]))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return toText(value)
}

func formatAll(values []any) string { return strings.Join(mapped(values, Format), ", ") }

// formatText writes the calls that the text conceals, joined to the rest with +.
func formatText(text string) string {
	if !strings.Contains(text, callMark) {
		return quote(text)
	}
	var pieces []string
	done := 0
	for _, span := range concealedPattern.FindAllStringSubmatchIndex(text, -1) {
		if span[0] > done {
			pieces = append(pieces, quote(text[done:span[0]]))
		}
		pieces, done = append(pieces, text[span[2]:span[3]]), span[1]
	}
	if done < len(text) {
		pieces = append(pieces, quote(text[done:]))
	}
	return strings.Join(pieces, " + ")
}

func quote(text string) string {
	quoted := make([]byte, 0, len(text)+2)
	quoted = append(quoted, '"')
	for _, character := range text {
		switch index := strings.IndexRune("\"\\\n\t\r", character); {
		case index >= 0:
			quoted = append(quoted, '\\', `"\ntr`[index])
		case unicode.IsPrint(character) && character != unicode.ReplacementChar:
			quoted = append(quoted, string(character)...)
		case character > 0xFFFF:
			quoted = fmt.Appendf(quoted, `\U%08X`, character)
		default:
			quoted = fmt.Appendf(quoted, `\u%04X`, character)
		}
	}
	return string(append(quoted, '"'))
}

// mapTexts returns the value with change applied to every string in it.
func mapTexts(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		changed := make([]any, len(value))
		for index, item := range value {
			changed[index] = mapTexts(item, change)
		}
		return changed
	case map[string]any:
		changed := make(map[string]any, len(value))
		for name, field := range value {
			changed[change(name)] = mapTexts(field, change)
		}
		return changed
	}
	return value
}
