package draft

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot/locate"
)

// learnChecks says what it can of a property where neither a post nor an expect does. A check binds only its own action.
func (m *model) learnChecks(p *property) {
	if p.expect != nil || m.store.shows(p) || p.owner != nil && !p.owner.isSound() || p.role == read && p.kind != "length" || p.role == implied {
		return
	}
	p.checks = map[*action]string{}
	isOpen := p.isGivenUp
	for _, a := range m.liveActions() {
		isAny := len(p.posts[a]) == 1 && p.posts[a][0] == outcome{value: anyValue}
		isOpen = isOpen || isAny || p.isColumn() && p.posts[a] == nil && slices.ContainsFunc(a.steps, func(s *step) bool { return !p.owner.showsIn(s.before) && p.owner.showsIn(s.after) })
		switch {
		case p.struckBy[a] > 1:
		case p.fades >= forRule && a.verb != "wait":
			p.checks[a] = m.noticeCheck(p, a)
		case !p.isReadable():
		case p.kind == "length":
			p.checks[a] = m.lengthCheck(p, a)
		case p.isGivenUp && m.isRecorded:
			p.checks[a] = m.ruleCheck(p, a)
		}
		if p.checks[a] == "" && (isAny || p.isGivenUp) && p.kind == "text" && !p.isColumn() && p.struckBy[a] == 0 {
			p.checks[a] = cmp.Or(boundsCheck(p, a), echoCheck(p, a))
		}
	}
	p.isTyped = isOpen && p.isColumn() && p.kind == "text" && !m.isGuest && m.showsOnlyTyped(p)
}

// ruleCheck is an action's post as a check, for a property that other actions change by no known rule.
func (m *model) ruleCheck(p *property, a *action) string {
	least := forPart
	if m.isGuest {
		least = forRule
	}
	e := m.evidenceOf(p, a)
	rule, found := e.ruleFor(e.all, least)
	switch {
	case !found || p.owner == nil:
		return ""
	case rule.text == "true":
		return p.text
	case rule.text == "false":
		return "!" + p.text
	case rule.isConstant || rule.text == a.operand:
		return p.text + " == " + rule.text
	}
	return p.text + " == old(" + rule.text + ")"
}

// lengthCheck holds an action to the rows that it always adds or removes, where no column says so.
func (m *model) lengthCheck(p *property, a *action) string {
	isPredicted := slices.ContainsFunc(m.properties, func(column *property) bool {
		return column.isColumn() && column.owner.rows() == p.owner && (m.store.shows(column) || m.learnsColumn(column, a))
	})
	changes := map[int]bool{}
	for _, s := range a.steps {
		changes[s.after.of(p).(int)-s.before.of(p).(int)] = true
	}
	if isPredicted || len(a.steps) < 2*forPart || len(changes) != 1 || !changes[1] && !changes[-1] {
		return ""
	}
	return fmt.Sprintf("%s == old(%[1]s) %s 1", p.text, map[bool]string{true: "+", false: "-"}[changes[1]])
}

func (m *model) learnsColumn(p *property, a *action) bool {
	return len(p.posts[a]) > 0 && p.posts[a][0].value != anyValue || p.checks[a] != ""
}

// boundsCheck holds a whole number, or the amount by which it changes, to a short range whose values came about equally often.
func boundsCheck(p *property, a *action) string {
	const widest, each = 12, 8
	for _, isRelative := range []bool{false, true} {
		seen := map[int]int{}
		for _, s := range a.steps {
			from, fromErr := strconv.Atoi(s.before.of(p).(string))
			to, err := strconv.Atoi(s.after.of(p).(string))
			if err != nil || isRelative && fromErr != nil {
				return ""
			} else if isRelative {
				to -= from
			}
			seen[to]++
		}
		values := slices.Sorted(maps.Keys(seen))
		if len(values) < forRule || len(values) > widest || values[len(values)-1]-values[0] != len(values)-1 || len(a.steps) < each*len(values) {
			continue
		}
		// A rare end may not be the last.
		if low, high := values[0], values[len(values)-1]; 2*len(values)*min(seen[low], seen[high]) >= len(a.steps) {
			return fmt.Sprintf("int(%s)%s in %d..%d", p.text, map[bool]string{true: " - int(old(" + p.text + "))"}[isRelative], low, high)
		}
	}
	return ""
}

// echoCheck holds a text to what an action typed, which it has always had in it.
func echoCheck(p *property, a *action) string {
	for _, index := range a.typedIn() {
		echoed := map[any]bool{}
		for _, s := range a.steps {
			if !strings.Contains(s.after.of(p).(string), s.arguments[index].(string)) {
				return ""
			}
			echoed[s.arguments[index]] = true
		}
		if len(a.steps) >= forPart && len(echoed) == len(a.parameters[index].values) && len(echoed) > 1 {
			return p.text + " contains " + a.parameters[index].name
		}
	}
	return ""
}

// noticeCheck holds an action to a message that always follows it, and then goes by itself.
func (m *model) noticeCheck(p *property, a *action) string {
	hidden := slices.DeleteFunc(slices.Clone(a.steps), func(s *step) bool { return s.before.of(p) == true })
	if len(hidden) < forCondition || slices.ContainsFunc(hidden, func(s *step) bool { return s.after.of(p) == false }) {
		return ""
	}
	return p.text + " || old(" + p.text + ")"
}

// noteFading takes in a pause.
func (m *model) noteFading(idle *step) {
	for _, p := range m.properties {
		if p.owner == nil || p != p.owner.shown || p.role != answered || p.fades < 0 {
			continue
		} else if idle.after.of(p) == true {
			p.fades = -1
		} else if idle.before.of(p) == true {
			p.fades++
		}
	}
}

// addWaits gives each message that has always gone in a pause an action that waits for that.
func (m *model) addWaits(pause string) {
	for _, p := range m.properties {
		if p.fades >= forRule && p.owner.isSound() && !m.isGuest {
			m.actions = append(m.actions, &action{
				name: m.claim("Outwait" + locate.Capitalized(p.owner.name)), deed: deed{verb: "wait", operand: pause}, guards: []string{p.text}, extra: []string{"check !" + p.text},
			})
		}
	}
}

// typedIn returns the parameters whose values an action types.
func (a *action) typedIn() (indexes []int) {
	for index, own := range a.parameters {
		if slices.ContainsFunc(append([]deed{a.deed}, a.then...), func(input deed) bool { return input.operand == own.name && input.verb != "select" }) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// showsOnlyTyped reports whether a column has held nothing but its first texts and those typed since, and several of the latter.
func (m *model) showsOnlyTyped(p *property) bool {
	shown := map[any]bool{}
	for _, own := range m.traces {
		first, typed := own.first.of(p).([]any), []any{}
		for _, s := range own.steps {
			for _, index := range s.action.typedIn() {
				typed = append(typed, s.arguments[index])
			}
			for _, cell := range s.after.of(p).([]any) {
				if slices.Contains(typed, cell) {
					shown[cell] = true
				} else if !slices.Contains(first, cell) {
					return false
				}
			}
		}
	}
	return len(shown) > 1
}

func (p *property) typedTitle() string { return p.text + " shows only what was typed" }

// typedLines returns the variable for all that was typed, and the invariants about it.
func (m *model) typedLines() (variables, invariants []string) {
	var columns []string
	for _, p := range m.properties {
		if p.isTyped {
			columns = append(columns, p.text)
			invariants = append(invariants, fmt.Sprintf("invariant %q: all(%s, # in %s)", p.typedTitle(), p.text, m.claimed("typed")))
		}
	}
	if len(columns) == 1 {
		variables = []string{"state " + m.claimed("typed") + " = " + columns[0]}
	} else if columns != nil {
		variables = []string{"state " + m.claimed("typed") + " = concat(" + strings.Join(columns, ", ") + ")"}
	}
	return variables, invariants
}

func (m *model) typingOf(a *action) []string {
	var names []string
	for _, index := range a.typedIn() {
		names = append(names, a.parameters[index].name)
	}
	if names == nil || !slices.ContainsFunc(m.properties, func(p *property) bool { return p.isTyped }) {
		return nil
	}
	return []string{fmt.Sprintf("post %s = uniq(concat(%[1]s, [%s]))", m.claimed("typed"), strings.Join(names, ", "))}
}
