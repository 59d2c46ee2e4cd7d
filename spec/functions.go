package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/number"
	"github.com/guispec/guispec/spec/internal/sample"
)

type runtimeFunction = func(arguments ...any) (any, error)

// runtimeFunctions are what compiled expressions call. Those that a spec can
// name are the functions that the language adds, and the built-ins that it makes
// deterministic or stricter.
var runtimeFunctions map[string]runtimeFunction

func init() {
	runtimeFunctions = map[string]runtimeFunction{
		"$equal":     func(arguments ...any) (any, error) { return Equal(arguments[0], arguments[1]), nil },
		"$in":        isIn,
		"$between":   isBetween,
		"$slice":     slice,
		"$sortPairs": sortPairs,
		"$alike":     alikePair,
		"$plain":     func(arguments ...any) (any, error) { return mapTexts(arguments[0], snapshot.Plain), nil },
		"$pattern":   func(arguments ...any) (any, error) { return mapTexts(arguments[0], snapshot.PlainPattern), nil },
		"$widget": func(arguments ...any) (any, error) {
			return handle{arguments[0].(*widget).refer(nil, arguments[1:])}, nil
		},
	}
	stateful := map[string]func(e *evaluator, arguments []any) (any, error){
		"$argument":   func(e *evaluator, arguments []any) (any, error) { return e.arguments[arguments[0].(int)], nil },
		"$variable":   (*evaluator).variable,
		"$define":     (*evaluator).define,
		"$member":     (*evaluator).member,
		"$items":      func(e *evaluator, arguments []any) (any, error) { return e.items(arguments[0].(handle).reference) },
		"$swap":       (*evaluator).swap,
		"$spend":      (*evaluator).spend,
		"$number":     (*evaluator).number,
		"$note":       (*evaluator).note,
		"$totp":       (*evaluator).totp,
		ownScreenWord: (*evaluator).screen,
		"$fetch": func(e *evaluator, arguments []any) (any, error) {
			return e.fetch(e.model.spec.names["page"].(*widget).in.name, arguments)
		},
		"$unique": func(e *evaluator, _ []any) (any, error) { return e.model.environment.Unique, nil },
		"$worker": func(e *evaluator, _ []any) (any, error) { return e.model.environment.Worker, nil },
	}
	maps.Copy(stateful, measuringFunctions)
	for name, function := range stateful {
		runtimeFunctions[name] = func(arguments ...any) (any, error) { return function(arguments[0].(*evaluator), arguments[1:]) }
	}
	for name, function := range pureFunctions {
		runtimeFunctions["$"+name] = func(arguments ...any) (any, error) { return function(arguments[1:]) }
	}
}

var pureFunctions = map[string]func(arguments []any) (any, error){
	"downloaded": downloadedText,
	"string":     func(arguments []any) (any, error) { return toText(arguments[0]), nil },
	"int":        toInteger,
	"fixed":      fixed,
	"env":        environmentVariable,
	"secret":     func(arguments []any) (any, error) { return readSecret(arguments[0].(string)) },
	"texts":      func([]any) (any, error) { return sample.Awkward, nil },
	"matching":   func(arguments []any) (any, error) { return sample.Matching(toText(arguments[0])) },
	"indices": onList(func(list, _ []any) (any, error) {
		indices := make([]any, len(list))
		for index := range indices {
			indices[index] = index
		}
		return indices, nil
	}),
	"append": onList(func(list, rest []any) (any, error) { return append(slices.Clip(list), rest[0]), nil }),
	"without": onList(func(list, rest []any) (any, error) {
		index, err := position(rest[0], len(list))
		if err != nil {
			return nil, err
		}
		return slices.Delete(slices.Clone(list), index, index+1), nil
	}),
	"with": func(arguments []any) (any, error) {
		record, isRecord := asRecord(arguments[0])
		changes, areFields := asRecord(arguments[1])
		if !isRecord || !areFields {
			return nil, fmt.Errorf("with needs two records, not %s", formatAll(arguments))
		}
		record = maps.Clone(record)
		maps.Copy(record, changes)
		return record, nil
	},
	"uniq": onList(func(list, _ []any) (any, error) {
		distinct, seen := []any{}, map[uint64][]any{}
		for _, item := range list {
			hash := hashValue(mapTexts(item, snapshot.Plain))
			if !slices.ContainsFunc(seen[hash], func(known any) bool { return Equal(known, item) }) {
				distinct, seen[hash] = append(distinct, item), append(seen[hash], item)
			}
		}
		return distinct, nil
	}),
	"indexOf":     inCharacters(strings.Index),
	"lastIndexOf": inCharacters(strings.LastIndex),
	"keys":        inKeyOrder(func(key string, _ any) any { return key }),
	"values":      inKeyOrder(func(_ string, value any) any { return value }),
	"toPairs":     inKeyOrder(func(key string, value any) any { return []any{key, value} }),
}

func onList(function func(list, rest []any) (any, error)) func([]any) (any, error) {
	return func(arguments []any) (any, error) {
		list, isList := asList(arguments[0])
		if !isList {
			return nil, fmt.Errorf("%s is not a list", Format(arguments[0]))
		}
		return function(list, arguments[1:])
	}
}

func inKeyOrder(item func(key string, value any) any) func([]any) (any, error) {
	return func(arguments []any) (any, error) {
		record, isRecord := asRecord(arguments[0])
		if !isRecord {
			return nil, fmt.Errorf("%s is not a record", Format(arguments[0]))
		}
		items := []any{}
		for _, key := range sortedKeys(record) {
			items = append(items, item(key, record[key]))
		}
		return items, nil
	}
}

// slice counts a string in characters, as len does. Expr's own counts bytes.
func slice(arguments ...any) (any, error) {
	if text, isText := arguments[0].(string); isText {
		return string(runtime.Slice([]rune(text), arguments[1], arguments[2]).([]rune)), nil
	}
	return runtime.Slice(arguments[0], arguments[1], arguments[2]), nil
}

func inCharacters(search func(text, piece string) int) func([]any) (any, error) {
	return func(arguments []any) (any, error) {
		text, piece := spelledAlike(toText(arguments[0]), toText(arguments[1]))
		if offset := search(text, piece); offset >= 0 {
			return utf8.RuneCountInString(text[:offset]), nil
		}
		return -1, nil
	}
}

// position turns an index into a place in a list. As in expr, a negative one counts from the end.
func position(index any, length int) (int, error) {
	place, isInteger := index.(int)
	if !isInteger {
		return 0, fmt.Errorf("the index %s is not an integer", Format(index))
	}
	if place < -length || place >= length {
		return 0, fmt.Errorf("the index %d is outside a list of %d", place, length)
	}
	return (place + length) % length, nil
}

func isIn(arguments ...any) (any, error) {
	if list, isList := asList(arguments[1]); isList {
		return slices.ContainsFunc(list, func(item any) bool { return Equal(arguments[0], item) }), nil
	}
	if record, isRecord := arguments[1].(map[string]any); isRecord {
		_, found := record[keyIn(record, toText(arguments[0]))]
		return found, nil
	}
	return runtime.In(arguments[0], arguments[1]), nil
}

func isBetween(arguments ...any) (any, error) {
	if number, isFloat := arguments[0].(float64); isFloat && number != math.Trunc(number) {
		return false, nil
	}
	return runtime.LessOrEqual(arguments[1], arguments[0]) && runtime.LessOrEqual(arguments[0], arguments[2]), nil
}

func toInteger(arguments []any) (any, error) {
	switch value := arguments[0].(type) {
	case string:
		whole, err := strconv.Atoi(value)
		if err != nil {
			return nil, fmt.Errorf("int(%s): not a whole number", Format(value))
		}
		return whole, nil
	case float64:
		if math.IsNaN(value) || math.Abs(value) >= math.MaxInt64 {
			return nil, fmt.Errorf("int(%s): not a whole number", Format(value))
		}
	}
	return builtin.Int(arguments[0]), nil
}

// fixed rounds as JavaScript's toFixed does: by the number's exact value, and a tie away from zero.
func fixed(arguments []any) (any, error) {
	number, places := runtime.ToFloat64(arguments[0]), runtime.ToInt(arguments[1])
	if places < 0 || places > 20 {
		return nil, errors.New("fixed takes 0 to 20 places")
	}
	exact := strconv.FormatFloat(number, 'f', places+60, 64)
	if strings.HasSuffix(exact, "5"+strings.Repeat("0", 59)) {
		number = math.Nextafter(number, math.Copysign(math.Inf(1), number))
	}
	text := strconv.FormatFloat(number, 'f', places, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-"), nil
	}
	return text, nil
}

func environmentVariable(arguments []any) (any, error) {
	name := toText(arguments[0])
	if value, isSet := os.LookupEnv(name); isSet {
		return value, nil
	}
	if len(arguments) > 1 {
		return arguments[1], nil
	}
	return nil, fmt.Errorf("the environment variable %s %w; set it, or give env a default", name, ErrUnset)
}

// number is the language's number(). The compiler adds the language where it knows how the text was written.
func (e *evaluator) number(arguments []any) (any, error) {
	value, found := number.First(toText(arguments[0]), func() string {
		if len(arguments) > 1 {
			return arguments[1].(string)
		}
		return e.language()
	})
	if !found {
		return nil, fmt.Errorf("number(%s): there is no number in it", Format(arguments[0]))
	}
	return value, nil
}

// language returns the locale option, or else the language that is stated for the widget or the page, or "".
func (e *evaluator) language() string {
	seen := cmp.Or(e.state.view, e.model.first)
	if e.model.environment.Locale != "" || seen == nil {
		return e.model.environment.Locale
	}
	for widget, found := e.lastRead, e.lastRead.Node != nil; found; widget, found = widget.Parent() {
		if stated, isStated := widget.Attribute("lang"); isStated {
			return stated
		}
	}
	stated, _ := cmp.Or(seen.tree.Parts()[0].Tree.Root, absentNode).Attribute("lang")
	return stated
}

// sortPairs takes items with their keys, and an order. Items with equal keys keep theirs.
func sortPairs(arguments ...any) (any, error) {
	pairs := arguments[0].([]any)
	sign, isOrder := map[any]int{"asc": 1, "desc": -1}[arguments[1]]
	if !isOrder {
		return nil, errors.New(`sortBy's order is "asc" or "desc"`)
	}
	slices.SortStableFunc(pairs, func(a, b any) int {
		if left, right := a.([]any)[1], b.([]any)[1]; runtime.Less(left, right) {
			return -sign
		} else if runtime.Less(right, left) {
			return sign
		}
		return 0
	})
	return mapped(pairs, func(pair any) any { return pair.([]any)[0] }), nil
}
