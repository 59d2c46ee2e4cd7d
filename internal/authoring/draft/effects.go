package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// In an effect's lines, these stand for the index of the row's item and for the items at the start. No text that Format writes has them.
const atMark, firstMark = "\x00", "\x01"

// effect is what an action may do to a store's items. Its lines are posts without their keyword.
type effect struct {
	lines []string
	apply func(*moment) []item
	adds  bool
}

// moment is what an effect works on. It may change the list of items, but no item.
type moment struct {
	*step
	items, first []item
	at           int
}

func (i item) with(column int, value any) item {
	changed := slices.Clone(i)
	changed[column] = value
	return changed
}

// looksSame compares a value that was entered with one that a widget shows.
func looksSame(held, shown any) bool {
	text, isText := held.(string)
	return held == shown || isText && snapshot.Collapse(text) == shown
}

// sumOf returns the sum of a column as a text, or nil unless all of it is whole numbers.
func sumOf(items []item, column int) any {
	sum := 0
	for _, own := range items {
		number, err := strconv.Atoi(fmt.Sprint(own[column]))
		if err != nil {
			return nil
		}
		sum += number
	}
	return strconv.Itoa(sum)
}

// effectsFor returns what an action might do, the plainest first.
func (m *model) effectsFor(s *store, a *action) (all []*effect) {
	changes := slices.DeleteFunc(slices.Clone(a.steps), func(made *step) bool {
		return !slices.ContainsFunc(s.columns, func(p *property) bool { return !same(made.before.of(p), made.after.of(p)) })
	})
	if len(changes) == 0 {
		return nil
	}
	const examples = 12
	changes = spread(changes, examples)
	if a.list() == s.list {
		return m.rowEffects(s, a, changes)
	}
	whole := func(value string, apply func(*moment) []item) {
		all = append(all, &effect{lines: []string{s.items + " = " + value}, apply: apply})
	}
	all = m.addingEffects(s, a, changes)
	whole(firstMark, func(at *moment) []item { return at.first })
	whole("[]", func(*moment) []item { return nil })
	whole("reverse("+s.items+")", func(at *moment) []item { slices.Reverse(at.items); return at.items })
	s.flags(func(test string, passes func(item) bool) {
		whole("filter("+s.items+", "+test+")", func(at *moment) []item {
			return slices.DeleteFunc(at.items, func(own item) bool { return !passes(own) })
		})
	})
	for column, p := range s.columns {
		if p.kind != "checked" {
			continue
		}
		tickAll := func(value string, of func([]item) bool) {
			whole(fmt.Sprintf("map(%s, with(#, {%s: %s}))", s.items, s.fields[column], value), func(at *moment) []item {
				ticked := of(at.items)
				for index, own := range at.items {
					at.items[index] = own.with(column, ticked)
				}
				return at.items
			})
		}
		tickAll(fmt.Sprintf("count(%s, !.%s) > 0", s.items, s.fields[column]), func(items []item) bool {
			return countOf(items, func(own item) bool { return own[column] == false }) > 0
		})
		tickAll("true", func([]item) bool { return true })
		tickAll("false", func([]item) bool { return false })
	}
	for _, order := range s.orders(".") {
		whole(fmt.Sprintf(order.text, s.items), func(at *moment) (sorted []item) {
			indexes := make([]int, len(at.items))
			for index := range indexes {
				indexes[index] = index
			}
			order.sorts(at.items, indexes)
			for _, index := range indexes {
				sorted = append(sorted, at.items[index])
			}
			return sorted
		})
	}
	return all
}

// cell is how a column got its value, and source what that is made of, unless it is a constant.
type cell struct{ term, source term }

// cellFor returns the term that gives a column's value in the most examples, each of which has a row.
func (m *model) cellFor(a *action, column int, examples []*step, rows []item) (best cell) {
	bestFits := 0
	for index, example := range examples {
		candidates := []cell{{term: constant(rows[index][column])}}
		if text, isText := rows[index][column].(string); isText {
			for _, source := range m.sources(a, nil) {
				for _, rule := range framed(source, example, text) {
					candidates = append(candidates, cell{rule, source})
				}
			}
		}
		for _, candidate := range candidates {
			fits := 0
			for other := range examples {
				if looksSame(candidate.term.of(examples[other]), rows[other][column]) {
					fits++
				}
			}
			isBetter := fits > bestFits || fits == bestFits && best.term.isConstant && !candidate.term.isConstant && candidate.term.text == candidate.source.text
			if isBetter && m.mask(candidate.term.text) == candidate.term.text {
				best, bestFits = candidate, fits
			}
		}
	}
	if bestFits == 0 {
		return cell{term: constant("")}
	}
	return best
}

// proviso is a condition of an effect. The zero value always holds.
type proviso struct {
	text  string
	holds func(*moment) bool
}

func (p proviso) and(other proviso) proviso {
	if p.holds == nil {
		return other
	}
	return proviso{p.text + " && " + other.text, func(at *moment) bool { return p.holds(at) && other.holds(at) }}
}

func (c cell) isFilled() proviso {
	return proviso{c.source.text + ` != ""`, func(at *moment) bool { return c.source.of(at.step) != "" }}
}

func (m *model) addingEffects(s *store, a *action, changes []*step) (all []*effect) {
	var examples []*step
	var added [3][]item
	for _, made := range changes {
		if before, after := s.rowsIn(made.before), s.rowsIn(made.after); len(after) > len(before) {
			parting := 0
			for parting < len(before) && slices.Equal(before[parting], after[parting]) {
				parting++
			}
			examples = append(examples, made)
			for way, row := range []int{parting, len(after) - 1, 0} {
				added[way] = append(added[way], after[row])
			}
		}
	}
	var records []string
	for _, rows := range added[:min(len(added), len(added)*len(examples))] {
		var cells []cell
		var fields []string
		for column := range s.columns {
			cells = append(cells, m.cellFor(a, column, examples, rows))
			fields = append(fields, s.fields[column]+": "+cells[column].term.text)
		}
		record := "{" + strings.Join(fields, ", ") + "}"
		if slices.Contains(records, record) {
			continue
		}
		records = append(records, record)
		for _, when := range m.provisos(s, cells) {
			for _, isFirst := range []bool{false, true} {
				value := map[bool]string{false: "append(" + s.items + ", " + record + ")", true: "concat([" + record + "], " + s.items + ")"}[isFirst]
				all = append(all, &effect{lines: []string{withWhen(s.items+" = "+value, when.text)}, adds: true, apply: func(at *moment) []item {
					if when.holds != nil && !when.holds(at) {
						return at.items
					}
					var made item
					for _, own := range cells {
						made = append(made, own.term.of(at.step))
					}
					return slices.Insert(at.items, map[bool]int{false: len(at.items)}[isFirst], made)
				}})
			}
		}
	}
	return all
}

// provisos are the reasons for which an app may not add a row: an empty text, one that it has already, and a full list.
func (m *model) provisos(s *store, cells []cell) []proviso {
	all, filled := []proviso{{}}, proviso{}
	for column, own := range cells {
		if own.term.isConstant {
			continue
		}
		isNew := proviso{fmt.Sprintf("%s not in map(%s, .%s)", own.term.text, s.items, s.fields[column]), func(at *moment) bool {
			return countOf(at.items, func(other item) bool { return other[column] == own.term.of(at.step) }) == 0
		}}
		all = append(all, own.isFilled(), isNew, own.isFilled().and(isNew))
		if filled = filled.and(own.isFilled()); filled.text != own.isFilled().text {
			all = append(all, filled)
		}
	}
	most := 0
	for _, seen := range m.states {
		most = max(most, seen.of(s.list.length).(int))
	}
	for _, other := range slices.Clone(all) {
		all = append(all, other.and(proviso{fmt.Sprintf("len(%s) < %d", s.items, most), func(at *moment) bool { return len(at.items) < most }}))
	}
	return all
}

func (m *model) rowEffects(s *store, a *action, changes []*step) (all []*effect) {
	removal := s.items + " = without(" + s.items + ", " + atMark + ")"
	remove := func(at *moment) []item { return slices.Delete(at.items, at.at, at.at+1) }
	all = []*effect{{lines: []string{removal}, apply: remove}}
	var examples []*step
	var rows []item
	for _, made := range changes {
		if after := s.rowsIn(made.after); len(after) == made.before.of(s.list.length) {
			examples, rows = append(examples, made), append(rows, after[made.row()])
		}
	}
	for column, p := range s.columns {
		place := s.items + "[" + atMark + "]." + s.fields[column]
		setting := func(value string, of func(*moment) any) *effect {
			return &effect{lines: []string{place + " = " + value}, apply: func(at *moment) []item {
				at.items[at.at] = at.items[at.at].with(column, of(at))
				return at.items
			}}
		}
		if p.kind == "checked" {
			all = append(all, setting("!"+place, func(at *moment) any { return at.items[at.at][column] == false }), setting("true", func(*moment) any { return true }))
			continue
		}
		for _, by := range []int{1, -1} {
			count := func(at *moment) int { number, _ := strconv.Atoi(fmt.Sprint(at.items[at.at][column])); return number } // Another text fits no step.
			counting := setting(fmt.Sprintf("string(int(%s) %s 1)", place, map[int]string{1: "+", -1: "-"}[by]), func(at *moment) any { return strconv.Itoa(count(at) + by) })
			all = append(all, counting)
			for _, least := range map[int][]int{-1: {0, 1}}[by] {
				isAbove := proviso{fmt.Sprintf("int(%s) > %d", place, least), func(at *moment) bool { return count(at) > least }}
				all = append(all, counting.provided(isAbove, all[0])...)
			}
		}
		if typed := m.cellFor(a, column, examples, rows); examples != nil {
			editing := setting(typed.term.text, func(at *moment) any { return typed.term.of(at.step) })
			if all = append(all, editing); !typed.term.isConstant {
				all = append(all, editing.provided(typed.isFilled(), all[0])...)
			}
		}
	}
	for _, by := range []int{-1, 1} {
		other := fmt.Sprintf("%s %s 1", atMark, map[int]string{1: "+", -1: "-"}[by])
		when := map[int]string{-1: atMark + " > 0", 1: other + " < len(" + s.items + ")"}[by]
		swap := func(to, from string) string {
			return fmt.Sprintf("%s[%s] = %[1]s[%[3]s] when %s", s.items, to, from, when)
		}
		all = append(all, &effect{lines: []string{swap(atMark, other), swap(other, atMark)}, apply: func(at *moment) []item {
			if to := at.at + by; to >= 0 && to < len(at.items) {
				at.items[at.at], at.items[to] = at.items[to], at.items[at.at]
			}
			return at.items
		}})
	}
	return all
}

// provided returns the effect under a condition: with nothing else, and with another effect where that is false.
func (e *effect) provided(when proviso, otherwise *effect) (all []*effect) {
	opposite := strings.NewReplacer(" != ", " == ", " > ", " <= ").Replace(when.text)
	for _, other := range []*effect{nil, otherwise} {
		made := &effect{lines: []string{withWhen(e.lines[0], when.text)}, apply: func(at *moment) []item {
			if when.holds(at) {
				return e.apply(at)
			} else if other != nil {
				return other.apply(at)
			}
			return at.items
		}}
		if other != nil {
			made.lines = append(made.lines, withWhen(other.lines[0], opposite))
		}
		all = append(all, made)
	}
	return all
}
