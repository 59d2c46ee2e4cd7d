package draft

import (
	"fmt"
	"slices"
	"strings"
)

// learnStore looks for a store behind a list whose columns have no rule of their own for some action. It takes only one that explains every step.
func (m *model) learnStore() {
	const mostStrikes = 6
	m.store = nil
	for _, list := range m.widgets {
		if !list.isList || !list.isSound() || m.isGuest || m.storeStrikes > mostStrikes {
			continue
		}
		if made := m.newStore(list); made != nil && m.leavesOpen(made.columns) && m.fit(made) {
			m.store = made
			return
		}
	}
}

// leavesOpen reports whether some action changes a column in a way that no one post gives.
func (m *model) leavesOpen(columns []*property) bool {
	for _, p := range columns {
		for _, a := range m.liveActions() {
			if posts := m.learnPosts(p, a); len(posts) > 1 || len(posts) == 1 && posts[0].value == anyValue || p.strikes > 0 {
				return true
			}
		}
	}
	return false
}

// newStore returns one that no action changes, or nil if the list has no column that can be read.
func (m *model) newStore(list *widget) *store {
	made := &store{list: list, screen: m.screen, isNumeric: map[*property]bool{}, effects: map[*action]*effect{}, switches: map[*action]switching{}}
	for _, p := range m.properties {
		if p.isColumn() && p.owner.rows() == list && p.role == entered && p.isReadable() {
			field := p.owner.name[strings.LastIndex(p.owner.name, ".")+1:]
			if (p.owner == list || p.kind == "checked") && !slices.Contains(made.fields, p.kind) || slices.Contains(made.fields, field) {
				field = p.kind
			}
			made.isNumeric[p] = !slices.ContainsFunc(m.states, func(seen *state) bool {
				return slices.ContainsFunc(seen.of(p).([]any), func(cell any) bool { return !amountPattern.MatchString(fmt.Sprint(cell)) })
			})
			made.columns, made.fields = append(made.columns, p), append(made.fields, field)
		}
	}
	if made.columns == nil || list.length.isRestless {
		return nil
	}
	for _, seen := range m.states {
		if m.screen != nil && list.showsIn(seen) && !slices.Contains(made.screens, seen.of(m.screen).(string)) {
			made.screens = append(made.screens, seen.of(m.screen).(string))
		}
	}
	if len(made.screens) == len(m.screens) {
		made.screen, made.screens = nil, nil
	}
	made.startsEmpty = !slices.ContainsFunc(m.traces, func(own *trace) bool { return list.showsIn(own.first) })
	made.items, made.first = m.claimed("items", "held"), m.claimed("firstItems")
	made.matching, made.shown = m.claimed("matching", "kept"), m.claimed("shown", "inView")
	made.modes = [2]string{m.claimed("view", "filtering"), m.claimed("order", "sorting")}
	return made
}

// fit changes one effect, switch or lens at a time, always the one that explains the most further steps, and reports whether it came to explain all.
func (m *model) fit(s *store) bool {
	s.slots = m.slotsFor(s)
	// Each move returns what takes it back.
	var moves []func() (undo func())
	for _, a := range m.actions {
		for _, change := range append(m.effectsFor(s, a), nil) {
			moves = append(moves, func() func() { return assign(s.effects, a, change) })
		}
	}
	for _, own := range s.slots {
		for _, option := range append(slices.Clone(own.options), nil) {
			move := func() func() {
				before := own.lens
				own.lens = option
				return func() { own.lens = before }
			}
			moves = append(moves, move)
			if own.by != nil && option != nil {
				moves = append(moves, func() func() {
					return both(move(), assign(s.switches, own.by, own.needs), assign(s.effects, own.by, nil))
				})
			}
		}
	}
	for _, a := range m.actions {
		for how := range switchings {
			if !how.isLabelled() || m.isPlainClick(a) || a.memory != "" && how <= setsOrder {
				moves = append(moves, func() func() { return assign(s.switches, a, how) }, func() func() { return both(assign(s.switches, a, how), assign(s.effects, a, nil)) })
			}
		}
	}
	total := 0
	for _, own := range m.traces {
		total += len(own.steps) + 1
	}
	score := func() (explained int) {
		for _, own := range m.traces {
			explained += s.explains(own)
		}
		return explained
	}
	for reached := score(); reached < total; {
		var best func() func()
		for _, move := range moves {
			undo := move()
			if explained := score(); explained > reached {
				best, reached = move, explained
			}
			undo()
		}
		if best == nil {
			return false
		}
		best()
	}
	// What the search took on the way may since have become idle.
	for _, own := range s.slots {
		before := own.lens
		if own.lens = nil; before != nil && (own.by == nil || s.switches[own.by].isLabelled()) && score() < total {
			own.lens = before
		}
	}
	for _, a := range m.actions {
		if undo := assign(s.switches, a, keepsModes); score() < total {
			undo()
		}
	}
	for _, own := range m.traces {
		s.follow(own)
	}
	return slices.ContainsFunc(m.liveActions(), func(a *action) bool { return s.effects[a] != nil }) || s.hasLens(true) || s.hasLens(false)
}

// assign sets a key of a map, and returns what takes that back.
func assign[Value any](values map[*action]Value, a *action, value Value) (undo func()) {
	before := values[a]
	values[a] = value
	return func() { values[a] = before }
}

func both(undos ...func()) func() {
	return func() {
		for _, undo := range undos {
			undo()
		}
	}
}
