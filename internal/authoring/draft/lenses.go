package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/spec"
)

// orders returns the ways to sort by a column, whose field is read by writing its name after the prefix.
func (s *store) orders(prefix string) (all []*lens) {
	for column, p := range s.columns {
		if p.kind != "text" {
			continue
		}
		field := prefix + s.fields[column]
		for _, key := range []struct {
			text    string
			compare func(a, b string) int
		}{
			{"lower(" + field + ")", func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }},
			{field, strings.Compare},
			{"number(" + field + ")", func(a, b string) int { return cmp.Compare(numberIn(a), numberIn(b)) }},
		} {
			if strings.HasPrefix(key.text, "number(") && !s.isNumeric[p] {
				continue
			}
			sortBy := func(sign int) func([]item, []int) {
				return func(items []item, indexes []int) {
					slices.SortStableFunc(indexes, func(a, b int) int {
						return sign * key.compare(fmt.Sprint(items[a][column]), fmt.Sprint(items[b][column]))
					})
				}
			}
			all = append(all, &lens{text: "sortBy(%s, " + key.text + ")", sorts: sortBy(1)}, &lens{text: "sortBy(%s, " + key.text + `, "desc")`, sorts: sortBy(-1)},
				&lens{text: "reverse(sortBy(%s, " + key.text + "))", sorts: func(items []item, indexes []int) { sortBy(1)(items, indexes); slices.Reverse(indexes) }})
		}
	}
	return all
}

// amountPattern matches a text with one number in it, which every language reads alike.
var amountPattern = regexp.MustCompile(`^[^-−.,\pN]*([0-9]+(?:\.[0-9]{1,2})?)[^.,\pN]*$`)

// numberIn returns the number of a text that amountPattern matches, and otherwise 0.
func numberIn(text string) float64 {
	number, _ := strconv.ParseFloat(amountPattern.ReplaceAllString(text, "$1"), 64)
	return number
}

// filters returns the tests by a tick, and by a column that holds a label.
func (s *store) filters(label string) (all []*lens) {
	at := s.items + "[#]."
	s.flags(func(test string, passes func(item) bool) {
		all = append(all, &lens{text: strings.Replace(test, ".", at, 1), keeps: func(own item, _ *state) bool { return passes(own) }})
	})
	for column, p := range s.columns {
		if p.kind == "text" && label != "" {
			all = append(all, &lens{text: at + s.fields[column] + " == " + spec.Format(label), keeps: func(own item, _ *state) bool { return own[column] == label }})
		}
	}
	return append(all, &lens{text: "false", keeps: func(item, *state) bool { return false }})
}

// searches returns the tests by what a field holds.
func (s *store) searches(field *property) (all []*lens) {
	for column, p := range s.columns {
		if p.kind != "text" {
			continue
		}
		for _, test := range []struct {
			operator string
			passes   func(text, query string) bool
		}{{"contains", strings.Contains}, {"startsWith", strings.HasPrefix}} {
			for _, fold := range []struct {
				format string
				apply  func(string) string
			}{{"lower(%s)", strings.ToLower}, {"%s", strings.Clone}} {
				text := fmt.Sprintf(fold.format+" %s "+fold.format, s.items+"[#]."+s.fields[column], test.operator, field.text)
				all = append(all, &lens{text: text, keeps: func(own item, at *state) bool {
					return test.passes(fold.apply(fmt.Sprint(own[column])), fold.apply(at.of(field).(string)))
				}})
			}
		}
	}
	return all
}

// slotsFor returns all that might decide the view: the labels of links and buttons, ticks, drop-downs and fields.
func (m *model) slotsFor(s *store) (all []*slot) {
	orders := append(s.orders(s.items+"[#]."), &lens{text: "reverse(%s)", sorts: func(_ []item, indexes []int) { slices.Reverse(indexes) }})
	labelled := func(a *action, how switching, label string) {
		mode, options := how.mode(), s.filters(map[bool]string{true: label}[label != a.name && label != a.name+secondUse])
		if mode == orderMode {
			options = orders
		}
		is := equality(s.modes[mode], label, nil, true)
		all = append(all, &slot{when: is.text, unless: is.opposite, options: options, by: a, needs: how, holds: func(held *holding, _ *state) bool {
			return held.modes[mode] == label && (s.switches[a].isLabelled() && s.switches[a].mode() == mode)
		}})
	}
	for _, a := range m.actions {
		for _, how := range []switching{setsFilter, setsOrder} {
			if a.memory != "" {
				for _, label := range a.options() {
					labelled(a, how, label.(string))
				}
			} else if m.isPlainClick(a) {
				labelled(a, how, a.name)
				labelled(a, how+flipsFilter-setsFilter, a.name+secondUse)
			}
		}
	}
	for _, p := range m.readable() {
		if p.role != entered || p.isColumn() {
			continue
		} else if p.kind == "value" {
			all = append(all, &slot{options: s.searches(p), holds: func(*holding, *state) bool { return true }})
			continue
		}
		var values []any
		for _, seen := range m.states {
			if !slices.Contains(values, seen.of(p)) {
				values = append(values, seen.of(p))
			}
		}
		for _, value := range values {
			is := equality(p.text, value, nil, false)
			label, _ := value.(string)
			if isSet, isFlag := value.(bool); isFlag {
				is.text, is.opposite = map[bool]string{false: "!"}[isSet]+p.text, map[bool]string{true: "!"}[isSet]+p.text
			}
			all = append(all, &slot{when: is.text, unless: is.opposite, options: slices.Concat(s.filters(label), orders), holds: func(_ *holding, at *state) bool { return at.of(p) == value }})
		}
	}
	return append(all, &slot{options: orders, holds: func(*holding, *state) bool { return true }})
}

// isPlainClick reports whether an action clicks what has no value of its own that could tell the view.
func (m *model) isPlainClick(a *action) bool {
	return a.verb == "click" && a.parameters == nil && !slices.ContainsFunc(m.properties, func(p *property) bool { return p.owner == a.target && p.role == entered })
}
