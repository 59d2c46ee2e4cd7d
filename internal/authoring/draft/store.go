package draft

import (
	"fmt"
	"slices"
)

// store says that a list is a view of items which the app holds: actions change the items, and lenses filter and sort them.
type store struct {
	list    *widget
	columns []*property
	// fields name the columns in an item. The other names are those of the variables and the defines.
	fields                        []string
	items, matching, shown, first string
	modes                         [2]string
	// screen is nil in a draft with none. Otherwise the list shows only on the screens.
	screen  *property
	screens []string
	// startsEmpty says that no string began with a row.
	startsEmpty bool
	// isNumeric says of a column that amountPattern has matched each of its texts.
	isNumeric map[*property]bool

	effects  map[*action]*effect
	switches map[*action]switching
	slots    []*slot
}

// item has a value for each column. It never changes.
type item []any

// holding is the store at one moment. Each mode is the label that last switched it.
type holding struct {
	items, first []item
	modes        [2]string
}

// The modes: one for what is filtered, and one for the order.
const (
	filterMode = iota
	orderMode
)

// switching is what an action does to the modes.
type switching int

const (
	keepsModes switching = iota
	setsFilter
	setsOrder
	// One that flips goes between its label and the label's second use.
	flipsFilter
	flipsOrder
	forgetsFilter
	forgetsOrder
	forgetsBoth
	switchings
)

const secondUse = " again"

func (w switching) mode() int {
	return map[switching]int{setsOrder: orderMode, flipsOrder: orderMode}[w]
}

func (w switching) isLabelled() bool { return w > keepsModes && w < forgetsFilter }

func (w switching) forgets(mode int) bool {
	return w == forgetsBoth || w == forgetsFilter+switching(mode)
}

// slot is a condition under which a lens applies, if it has one.
type slot struct {
	when, unless string
	holds        func(*holding, *state) bool
	options      []*lens
	lens         *lens
	// by is the action whose label it is, with the switching that gives it.
	by    *action
	needs switching
}

// lens keeps some items, or else sorts them. Its text is a test of the item at #, or has a %s for the indexes.
type lens struct {
	text  string
	keeps func(item, *state) bool
	sorts func(items []item, indexes []int)
}

func (s *store) shows(p *property) bool { return s != nil && slices.Contains(s.columns, p) }

func labelOf(a *action, s *step) string {
	if a.memory != "" {
		return s.arguments[0].(string)
	}
	return a.name
}

// firstMode is the first label of the family that sets a mode, and otherwise empty.
func (s *store) firstMode(mode int) string {
	for _, own := range s.slots {
		if a := own.by; a != nil && a.memory != "" && s.switches[a] == setsFilter+switching(mode) {
			return a.options()[0].(string)
		}
	}
	return ""
}

func (s *store) rowsIn(at *state) []item {
	rows := make([]item, at.of(s.list.length).(int))
	for row := range rows {
		for _, column := range s.columns {
			rows[row] = append(rows[row], at.of(column).([]any)[row])
		}
	}
	return rows
}

func (s *store) start(first *state) *holding {
	rows := s.rowsIn(first)
	return &holding{rows, rows, [2]string{s.firstMode(filterMode), s.firstMode(orderMode)}}
}

// view returns the indexes of the items that show, in their order.
func (s *store) view(held *holding, at *state) (indexes []int) {
	for index := range held.items {
		indexes = append(indexes, index)
	}
	var sorting *lens
	for _, own := range s.slots {
		if own.lens == nil || !own.holds(held, at) {
			continue
		} else if own.lens.keeps != nil {
			indexes = slices.DeleteFunc(indexes, func(index int) bool { return !own.lens.keeps(held.items[index], at) })
		} else if sorting == nil {
			sorting = own.lens
		}
	}
	if sorting != nil {
		sorting.sorts(held.items, indexes)
	}
	return indexes
}

// after returns the holding that a step leaves, or nil if the app showed something else.
func (s *store) after(held *holding, made *step) *holding {
	a, next := made.action, *held
	if change := s.effects[a]; change != nil {
		at := -1
		if a.list() == s.list {
			shown := s.view(held, made.before)
			if made.row() >= len(shown) {
				return nil
			}
			at = shown[made.row()]
		}
		next.items = change.apply(&moment{made, slices.Clone(held.items), held.first, at})
	}
	how := s.switches[a]
	if how.isLabelled() {
		label := labelOf(a, made)
		if how >= flipsFilter && held.modes[how.mode()] == label {
			label += secondUse
		}
		next.modes[how.mode()] = label
	}
	for mode := range next.modes {
		if how.forgets(mode) {
			next.modes[mode] = s.firstMode(mode)
		}
	}
	return s.ifShown(&next, made.after)
}

// ifShown returns the holding if the state shows its view, and otherwise nil.
func (s *store) ifShown(held *holding, at *state) *holding {
	if s.screen != nil && !slices.Contains(s.screens, at.of(s.screen).(string)) {
		return held
	}
	shown := s.view(held, at)
	if len(shown) != at.of(s.list.length) {
		return nil
	}
	for column, p := range s.columns {
		for row, cell := range at.of(p).([]any) {
			if !looksSame(held.items[shown[row]][column], cell) {
				return nil
			}
		}
	}
	return held
}

// follow gives the states of a trace their holdings, as far as it explains them.
func (s *store) follow(own *trace) {
	held := s.ifShown(s.start(own.first), own.first)
	own.first.held = held
	for _, made := range own.steps {
		if made.before.held = held; held != nil {
			held = s.after(held, made)
		}
		made.after.held = held
	}
}

// explains counts the states of a trace up to the first that the store does not explain. One after a dropped action needs no explaining.
func (s *store) explains(own *trace) int {
	held := s.ifShown(s.start(own.first), own.first)
	if held == nil {
		return 0
	}
	for index, made := range own.steps {
		if held = s.after(held, made); held == nil && made.action.isDropped {
			break
		} else if held == nil {
			return index + 1
		}
	}
	return len(own.steps) + 1
}

func (s *store) hasLens(sorts bool) bool {
	return slices.ContainsFunc(s.slots, func(own *slot) bool { return own.lens != nil && (own.lens.sorts != nil) == sorts })
}

func (s *store) uses(mode int) bool {
	for _, how := range s.switches {
		if how.isLabelled() && how.mode() == mode {
			return true
		}
	}
	return false
}

// flags calls a function with each test of a column of ticks: that it is set, and that it is not.
func (s *store) flags(use func(test string, passes func(item) bool)) {
	for column, p := range s.columns {
		if p.kind == "checked" {
			use("."+s.fields[column], func(own item) bool { return own[column] == true })
			use("!."+s.fields[column], func(own item) bool { return own[column] == false })
		}
	}
}

func countOf(items []item, passes func(item) bool) (count int) {
	for _, own := range items {
		if passes(own) {
			count++
		}
	}
	return count
}

// counts are the numbers that a text may follow: of the items, of those with a tick or without, and the sum of a column.
func (s *store) counts() (all []term) {
	if s == nil {
		return nil
	}
	all = []term{counted("len("+s.items+")", func(made *step) int { return len(made.before.held.items) })}
	s.flags(func(test string, passes func(item) bool) {
		all = append(all, counted("count("+s.items+", "+test+")", func(made *step) int { return countOf(made.before.held.items, passes) }))
	})
	for column, p := range s.columns {
		if p.kind == "text" {
			all = append(all, term{text: fmt.Sprintf("string(sum(%s, int(.%s)))", s.items, s.fields[column]), of: func(made *step) any { return sumOf(made.before.held.items, column) }})
		}
	}
	return all
}

func (s *store) conditions() (all []condition) {
	if s == nil {
		return nil
	}
	some := func(count string, passes func(item) bool) {
		all = append(all, condition{text: count + " > 0", opposite: count + " == 0", isOfRows: true, holds: func(made *step) bool { return countOf(made.before.held.items, passes) > 0 }})
	}
	some("len("+s.items+")", func(item) bool { return true })
	s.flags(func(test string, passes func(item) bool) { some("count("+s.items+", "+test+")", passes) })
	for _, own := range s.slots {
		if own.by != nil && s.switches[own.by] == own.needs {
			all = append(all, condition{text: own.when, opposite: own.unless, isChoice: true, holds: func(made *step) bool { return own.holds(made.before.held, made.before) }})
		}
	}
	return all
}
