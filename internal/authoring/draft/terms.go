package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/spec"
)

// term is an expression, with how to evaluate it on the state before a step. It gives nil where the expression would fail.
type term struct {
	text string
	of   func(*step) any
	// isConstant says that it reads nothing.
	isConstant bool
}

// condition is a term that is true or false, with the text of its opposite.
type condition struct {
	text, opposite string
	holds          func(*step) bool
	// isChoice says that it is about an argument, now or remembered.
	isChoice bool
	// isWeak says that it asks whether there are rows, of a list that never had just one: it may only stand for the page that has the list.
	isWeak bool
	// isLimit says that it is about a value at which an action has always left a text as it was.
	isLimit bool
	// isOfRows says that it is about the ticks of all rows.
	isOfRows bool
}

func (c condition) negated() condition {
	opposite := c
	opposite.text, opposite.opposite, opposite.holds = c.opposite, c.text, func(s *step) bool { return !c.holds(s) }
	return opposite
}

func equality(left string, value any, of func(*step) any, isChoice bool) condition {
	written := spec.Format(value)
	return condition{text: left + " == " + written, opposite: left + " != " + written, holds: func(s *step) bool { return of(s) == value }, isChoice: isChoice}
}

func before(p *property) func(*step) any { return func(s *step) any { return s.before.of(p) } }

func argumentAt(index int) func(*step) any { return func(s *step) any { return s.arguments[index] } }

func (m *model) readable() []*property {
	return slices.DeleteFunc(slices.Clone(m.properties), func(p *property) bool {
		return !p.isReadable() || p == m.screen || m.store.shows(p) || p.owner != nil && (p.owner.members != nil || p == p.owner.shown && (p.owner.isList || p.owner.list != nil))
	})
}

// remembers reports whether an action's last argument is kept in a variable of its own, and not in the store's.
func (m *model) remembers(a *action) bool {
	return a.memory != "" && (m.store == nil || m.store.switches[a] == keepsModes)
}

// conditions returns the simple ones, the plainest first. With no action, they are those that an expect may follow from.
func (m *model) conditions(a *action) (all []condition) {
	add := func(c condition) { all = append(all, c, c.negated()) }
	for index := 0; a != nil && index < len(a.parameters); index++ {
		for _, value := range a.parameters[index].values {
			add(equality(a.parameters[index].name, value, argumentAt(index), true))
		}
	}
	for _, c := range m.store.conditions() {
		add(c)
	}
	for _, other := range m.liveActions() {
		for index := 0; m.remembers(other) && index < len(other.options()); index++ {
			add(equality(other.memory, other.options()[index], func(s *step) any { return s.before.remembered[other] }, true))
		}
	}
	for _, p := range m.readable() {
		if a == nil && p.role != entered && p.kind != "length" {
			continue
		}
		switch m.states[0].of(p).(type) {
		case bool:
			add(condition{text: p.text, opposite: "!" + p.text, holds: func(s *step) bool { return s.before.of(p) == true }})
		case string:
			add(equality(p.text, "", before(p), false))
		case int:
			isWeak := !slices.ContainsFunc(m.states, func(s *state) bool { return s.of(p) == 1 })
			add(condition{text: p.text + " > 0", opposite: p.text + " == 0", holds: func(s *step) bool { return s.before.of(p) != 0 }, isWeak: isWeak})
		case []any:
			for _, c := range columnConditions(p, a) {
				add(c)
			}
		}
	}
	return all
}

func columnConditions(p *property, a *action) (all []condition) {
	if p.kind != "checked" {
		return nil
	}
	for _, wanted := range []bool{true, false} {
		all = append(all, condition{
			text: fmt.Sprint(wanted, " in ", p.text), opposite: fmt.Sprint(wanted, " not in ", p.text),
			holds: func(s *step) bool { return slices.Contains(s.before.of(p).([]any), any(wanted)) }, isOfRows: true,
		})
	}
	if a != nil && a.isOnRowOf(p) {
		text := p.text + "[row]"
		all = append(all, condition{text: text, opposite: "!" + text, holds: func(s *step) bool { return s.before.of(p).([]any)[s.row()] == true }})
	}
	return all
}

func (w *widget) rows() *widget {
	if w.isList {
		return w
	}
	return w.list
}

func (a *action) isOnRowOf(p *property) bool {
	return a.list() != nil && a.list() == p.owner.rows()
}

// ownConditions are about the values that a text has most often, and those at which it stops, as a counter does at its bound.
func (m *model) ownConditions(p *property, steps []*step) (all []condition) {
	const most = 3
	counts, moves := map[string]int{}, map[string]bool{}
	var values []string
	for _, own := range steps {
		if text, isText := own.before.of(p).(string); isText && text != "" && m.mask(text) == text && p != m.screen {
			moves[text] = moves[text] || own.after.of(p) != text
			counts[text]++
			if counts[text] == 1 {
				values = append(values, text)
			}
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return counts[b] - counts[a] })
	for index, value := range values {
		c := equality(p.text, value, before(p), false)
		c.isLimit = !moves[value]
		if index < most || c.isLimit && len(all) < 4*most {
			all = append(all, c, c.negated())
		}
	}
	return all
}

func constant(value any) term {
	return term{spec.Format(value), func(*step) any { return value }, true}
}

// counted is a whole number as a text.
func counted(text string, of func(*step) int) term {
	return term{text: "string(" + text + ")", of: func(s *step) any { return strconv.Itoa(of(s)) }}
}

// sources are the texts that another may be made of: the argument, what was entered, and counts of rows.
func (m *model) sources(a *action, target *property) (all []term) {
	for index := 0; a != nil && index < len(a.parameters); index++ {
		own := a.parameters[index]
		if own.values == nil {
			continue
		} else if _, isNumber := own.values[0].(int); isNumber {
			all = append(all, counted(own.name, func(s *step) int { return s.arguments[index].(int) }))
		} else {
			upper := func(s *step) any { return strings.ToUpper(s.arguments[index].(string)) }
			all = append(all, term{text: own.name, of: argumentAt(index)}, term{text: "upper(" + own.name + ")", of: upper})
		}
	}
	all = append(all, m.store.counts()...)
	number := func(text string, of func(*step) int) { all = append(all, counted(text, of)) }
	for _, p := range m.readable() {
		switch _, isText := m.states[0].of(p).(string); {
		case p == target:
		case p.kind == "length":
			number(p.text, func(s *step) int { return s.before.of(p).(int) })
		case p.role != entered:
		case isText:
			all = append(all, term{text: p.text, of: before(p)})
			number("len("+p.text+")", func(s *step) int { return len([]rune(s.before.of(p).(string))) })
		case p.isColumn() && p.kind == "checked":
			for sign, wanted := range []bool{true, false} {
				number("count("+p.owner.list.name+", "+"!"[:sign]+strings.TrimPrefix(p.text, p.owner.list.name)+")", func(s *step) int {
					return len(slices.DeleteFunc(slices.Clone(s.before.of(p).([]any)), func(item any) bool { return item != wanted }))
				})
			}
		}
	}
	return all
}

// between evaluates the term as a text with others around it.
func (t term) between(head func(*step) string, tail string) func(*step) any {
	return func(s *step) any {
		if text, isText := t.of(s).(string); isText {
			return head(s) + text + tail
		}
		return nil
	}
}

// framed returns the ways in which a text that was seen is a source with fixed words around it.
func framed(source term, example *step, text string) (all []term) {
	inner, _ := source.of(example).(string)
	for from := 0; inner != "" && len(all) < 3; from++ {
		offset := strings.Index(text[from:], inner)
		if offset < 0 {
			break
		}
		from += offset
		head, tail := text[:from], text[from+len(inner):]
		made := term{text: source.text, of: source.between(func(*step) string { return head }, tail)}
		if head != "" {
			made.text = spec.Format(head) + " + " + made.text
		}
		if tail != "" {
			made.text += " + " + spec.Format(tail)
		}
		all = append(all, made)
	}
	return all
}

// rules returns the ways in which a property might have come by its value in a step that changed it, the plainest first.
func (m *model) rules(p *property, a *action, example *step) (all []term) {
	switch after := example.after.of(p).(type) {
	case bool:
		all = append(all, constant(after), term{text: "!" + p.text, of: func(s *step) any { return s.before.of(p) == false }})
		for index, own := range a.parameters {
			if slices.Contains(own.values, any("")) {
				all = append(all, term{text: own.name + ` != ""`, of: func(s *step) any { return s.arguments[index] != "" }})
			}
		}
	case string:
		all = append(all, constant(after))
		if p != m.screen {
			all = append(all, m.textRules(p, a, example, after)...)
		}
	case []any:
		all = m.columnRules(p, a, example, after)
	}
	return slices.DeleteFunc(all, func(rule term) bool { return m.mask(rule.text) != rule.text })
}

func (m *model) textRules(p *property, a *action, example *step, after string) (all []term) {
	earlier := example.before.of(p).(string)
	sources := m.sources(a, p)
	for _, source := range sources {
		all = append(all, framed(source, example, after)...)
	}
	all = append(all, counters(p, example, earlier, after)...)
	for _, source := range sources {
		if added, isLonger := strings.CutPrefix(after, earlier); isLonger {
			for _, tail := range framed(source, example, added) {
				all = append(all, term{text: p.text + " + " + tail.text, of: tail.between(func(s *step) string { return s.before.of(p).(string) }, "")})
			}
		}
	}
	if earlier != "" && after != "" {
		all = append(all, term{text: fmt.Sprintf("%s == %s ? %s : %[2]s", p.text, spec.Format(earlier), spec.Format(after)), of: func(s *step) any {
			return map[bool]string{true: after, false: earlier}[s.before.of(p) == earlier]
		}})
	}
	return all
}

// firstWhole returns the first number of a text, if that is a plain whole one.
func firstWhole(text string) (int, bool) {
	span := numberPattern.FindStringIndex(text)
	if span == nil || strings.IndexAny(text[span[1]:], ".,") == 0 && numberPattern.MatchString(text[span[1]+1:min(span[1]+2, len(text))]) {
		return 0, false
	}
	number, err := strconv.Atoi(text[span[0]:span[1]])
	if strings.HasSuffix(text[:span[0]], "-") {
		number = -number
	}
	return number, err == nil
}

// counters returns the rules by which a number in the text goes up or down by a fixed amount.
func counters(p *property, example *step, earlier, after string) []term {
	from, wasNumber := firstWhole(earlier)
	to, isNumber := firstWhole(after)
	if !wasNumber || !isNumber || from == to {
		return nil
	}
	read, isBare := "int(number("+p.text+"))", earlier == strconv.Itoa(from)
	if isBare {
		read = "int(" + p.text + ")"
	}
	text := fmt.Sprintf("string(%s %s %d)", read, map[bool]string{true: "+", false: "-"}[to > from], max(to-from, from-to))
	return framed(term{text: text, of: func(s *step) any {
		if number, isNumber := firstWhole(s.before.of(p).(string)); isNumber && (!isBare || s.before.of(p) == strconv.Itoa(number)) {
			return strconv.Itoa(number + to - from)
		}
		return nil
	}}, example, after)
}

func (m *model) columnRules(p *property, a *action, example *step, after []any) (all []term) {
	rule := func(text string, of func(column []any, s *step) []any) {
		all = append(all, term{text: text, of: func(s *step) any { return of(slices.Clone(s.before.of(p).([]any)), s) }})
	}
	all = append(all, constant([]any{}))
	if a.isOnRowOf(p) {
		rule("without("+p.text+", row)", func(column []any, s *step) []any { return slices.Delete(column, s.row(), s.row()+1) })
		if p.kind == "checked" {
			rule("map("+p.text+", #index == row ? !# : #)", func(column []any, s *step) []any {
				column[s.row()] = column[s.row()] == false
				return column
			})
		}
	}
	for index := 0; index < min(len(after), 2); index++ {
		item := after[[]int{len(after) - 1, 0}[index]]
		items := []term{constant(item)}
		if text, isText := item.(string); isText {
			for _, source := range m.sources(a, p) {
				items = append(items, framed(source, example, text)...)
			}
		}
		for _, added := range items {
			if index == 0 {
				rule("append("+p.text+", "+added.text+")", func(column []any, s *step) []any { return append(column, added.of(s)) })
			} else {
				rule("concat(["+added.text+"], "+p.text+")", func(column []any, s *step) []any { return append([]any{added.of(s)}, column...) })
			}
		}
	}
	list := p.owner.rows()
	for _, marks := range m.readable() {
		if marks.isColumn() && marks.kind == "checked" && marks.owner.rows() == list {
			rule("filter("+list.name+", !"+strings.TrimPrefix(marks.text, list.name)+")"+strings.TrimPrefix(p.text, list.name), func(column []any, s *step) (kept []any) {
				for row, item := range column {
					if s.before.of(marks).([]any)[row] == false {
						kept = append(kept, item)
					}
				}
				return kept
			})
		}
	}
	if p.kind == "checked" {
		rule("map("+p.text+", false in "+p.text+")", func(column []any, _ *step) []any {
			return slices.Repeat([]any{slices.Contains(column, any(false))}, len(column))
		})
	}
	return all
}

// same compares two values of a property.
func same(a, b any) bool {
	if left, isList := a.([]any); isList {
		right, isList := b.([]any)
		return isList && slices.Equal(left, right)
	}
	_, isList := b.([]any)
	return !isList && a == b
}
