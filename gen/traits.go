package gen

import (
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

// trait is one coarse fact about a state, such as that a list is empty or holds a duplicate.
type trait struct {
	// subject is a variable or a predicted property, with the field if it is about one.
	subject, kind string
}

// lasting reports whether the trait says that something is there, and not how much of it.
func (t trait) lasting() bool { return !strings.HasPrefix(t.kind, "#") }

// traitsOf describes the kind of a state, in a fixed order.
func traitsOf(state *spec.State) []trait {
	var traits []trait
	for _, reading := range state.Values() {
		traits = appendTraits(traits, reading.What, reading.Value, 0)
	}
	return traits
}

func appendTraits(traits []trait, subject string, value any, depth int) []trait {
	switch value := value.(type) {
	case []any:
		return appendListTraits(traits, subject, value)
	case map[string]any:
		const mostFields = 8
		if len(value) > mostFields || depth > 1 {
			return append(traits, trait{subject, "#many"})
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			traits = appendTraits(traits, subject+"."+name, value[name], depth+1)
		}
		return traits
	}
	return append(traits, trait{subject, kindOf(value)})
}

// kindOf names a plain value's kind. A short word stands for itself, since it is likely a mode.
func kindOf(value any) string {
	const longestWord = 16
	switch value := value.(type) {
	case int:
		return kindOfNumber(float64(value))
	case float64:
		return kindOfNumber(value)
	case string:
		switch trimmed := strings.TrimSpace(value); {
		case trimmed == "" && value != "":
			return "blank"
		case trimmed != value:
			return "padded"
		case len(value) > longestWord:
			return "long"
		case strings.ContainsAny(value, "0123456789"):
			return [...]string{"digit", "two digits", "digits"}[min(len(value)-1, 2)]
		}
		return "=" + value
	case []any:
		return "#" + amount(len(value))
	case map[string]any:
		return "record"
	}
	return spec.Format(value)
}

func kindOfNumber(number float64) string {
	switch {
	case number < 0:
		return "negative"
	case number != float64(int(number)):
		return "fraction"
	}
	return amount(int(number))
}

// amount tells small counts apart, and larger ones by their size.
func amount(count int) string {
	switch {
	case count < 4:
		return [...]string{"0", "1", "2", "3"}[count]
	case count < 10:
		return "several"
	case count < 100:
		return "tens"
	}
	return "hundreds"
}

func appendListTraits(traits []trait, subject string, list []any) []trait {
	traits = append(traits, trait{subject, "#" + amount(len(list))})
	if len(list) == 0 {
		return traits
	}
	traits = append(traits, trait{subject, "filled"})
	list = list[:min(len(list), 32)]
	first, isRecord := list[0].(map[string]any)
	if !isRecord {
		return appendColumnTraits(traits, subject, list)
	}
	for _, name := range slices.Sorted(maps.Keys(first)) {
		column := make([]any, len(list))
		for index, item := range list {
			record, _ := item.(map[string]any)
			column[index] = record[name]
		}
		traits = appendColumnTraits(traits, subject+"."+name, column)
	}
	return traits
}

func appendColumnTraits(traits []trait, subject string, column []any) []trait {
	if _, isBool := column[0].(bool); isBool {
		if slices.Contains(column, any(true)) {
			traits = append(traits, trait{subject, "some true"})
		}
		if slices.Contains(column, any(false)) {
			traits = append(traits, trait{subject, "some false"})
		}
		if head := column[:min(len(column), 3)]; slices.Contains(head, any(true)) && slices.Contains(head, any(false)) {
			traits = append(traits, trait{subject, "#starts " + spec.Format(head)})
		}
		return traits
	}
	for index, item := range column {
		if slices.ContainsFunc(column[:index], func(earlier any) bool { return spec.Equal(earlier, item) }) {
			return append(traits, trait{subject, "duplicate"})
		}
	}
	return traits
}
