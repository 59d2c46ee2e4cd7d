package draft

import (
	"math/big"
	"math/bits"
	"slices"
)

// How many steps must speak for a rule. The more freely a rule was chosen, the more it needs.
const (
	forRule      = 3
	forCondition = 5
	forPart      = 10
	forExpect    = 8
	forFlag      = 40
	// mostSteps bounds the work of learning. The newest are kept, since one of them refuted the last rule.
	mostSteps = 600
)

// set holds steps by their places in a list.
type set struct{ *big.Int }

func where(steps []*step, holds func(*step) bool) set {
	made := set{new(big.Int)}
	for index, own := range steps {
		if holds(own) {
			made.SetBit(made.Int, index, 1)
		}
	}
	return made
}

func (s set) without(other set) set { return set{new(big.Int).AndNot(s.Int, other.Int)} }
func (s set) within(other set) bool { return s.without(other).Sign() == 0 }

func (s set) size() (size int) {
	for _, word := range s.Bits() {
		size += bits.OnesCount(uint(word))
	}
	return size
}

// stays reports whether a step agrees with an action that does not mention the property.
func (m *model) stays(p *property, s *step) bool {
	return same(s.before.of(p), s.after.of(p)) || p.owner != nil && p != p.owner.shown && s.before.of(p.owner.shown) != s.after.of(p.owner.shown) && !slices.Contains(s.inView, p.owner)
}

// fit is a rule with the steps that it predicts.
type fit struct {
	term
	set
}

// evidence is what one action was seen to do to one property.
type evidence struct {
	steps       []*step
	all, stayed set
	fits        []fit
}

// known leaves out the steps before which the store's contents are not known.
func (m *model) known(steps []*step) []*step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return m.store != nil && s.before.held == nil })
}

func (m *model) evidenceOf(p *property, a *action) *evidence {
	const examples = 8
	// Every step that changed it counts, however old.
	var steps, changes []*step
	known := m.known(a.steps)
	for index, own := range known {
		if isChange := !m.stays(p, own); isChange || index >= len(known)-mostSteps {
			steps = append(steps, own)
			if isChange {
				changes = append(changes, own)
			}
		}
	}
	e := &evidence{steps: steps, all: where(steps, func(*step) bool { return true }), stayed: where(steps, func(s *step) bool { return m.stays(p, s) })}
	for _, example := range spread(changes, examples) {
		for _, rule := range m.rules(p, a, example) {
			if !slices.ContainsFunc(e.fits, func(known fit) bool { return known.text == rule.text }) {
				e.fits = append(e.fits, fit{rule, where(steps, func(s *step) bool { return same(rule.of(s), s.after.of(p)) })})
			}
		}
	}
	return e
}

// ruleFor returns the first rule that predicts all of some steps, of which enough changed the property.
func (e *evidence) ruleFor(steps set, least int) (fit, bool) {
	for _, rule := range e.fits {
		if steps.within(rule.set) && steps.without(e.stayed).size() >= least {
			return rule, true
		}
	}
	return fit{}, false
}

// learnPosts returns an action's posts to a property, which are none if it leaves it alone.
func (m *model) learnPosts(p *property, a *action) []outcome {
	e := m.evidenceOf(p, a)
	if e.all.within(e.stayed) && p.struckBy[a] == 0 {
		if a.submits && p.owner == a.target && p.kind == "value" && !slices.ContainsFunc(e.steps, func(s *step) bool { return s.after.of(p) != "" }) {
			return []outcome{{value: `""`}} // It was filled on the way.
		}
		if p.isColumn() && keepsOrEmpties(p, e.steps, false) && (m.screen == nil || slices.ContainsFunc(e.steps, func(s *step) bool { return m.stays(m.screen, s) })) {
			return []outcome{{value: "[]"}}
		}
		return nil
	}
	const mostStrikes = 2
	if p.struckBy[a] > mostStrikes {
		return []outcome{{value: anyValue}}
	}
	// What an action does to its own widget is seldom a surprise, and nor is a reload that brings back the start.
	if rule, found := e.ruleFor(e.all, forRule); found {
		return []outcome{{value: rule.text}}
	} else if rule, found = e.ruleFor(e.all, 1); found && p.owner == a.target && rule.text == a.operand ||
		found && a.verb == "reload" && rule.text == constant(m.states[0].of(p)).text {
		return []outcome{{value: rule.text}}
	}
	// best is the simplest, and among equals the one that predicts the most changes.
	best, bestRank, bestSize := []outcome{{value: anyValue}}, 0, 0
	for _, c := range slices.Concat(m.conditions(a), m.ownConditions(p, e.steps)) {
		// Among so many conditions, one is bound to sort a few ticks by chance.
		if _, isFlag := m.states[0].of(p).(bool); isFlag && !c.isChoice && len(e.steps) < forFlag {
			continue
		}
		inside := where(e.steps, c.holds)
		outside := e.all.without(inside)
		rule, found := e.ruleFor(inside, forCondition)
		other, foundOther := e.ruleFor(outside, forCondition)
		posts, rank, size := []outcome{{rule.text, c.text}}, 0, inside.without(e.stayed).size()
		exceptions := 0
		if found {
			exceptions = outside.without(rule.set).size()
		}
		switch {
		case found && outside.within(e.stayed) && (exceptions >= forRule || exceptions > 0 && c.isLimit):
			rank = 4
		case found && foundOther && other.text != rule.text:
			posts, rank = append(posts, outcome{other.text, c.opposite}), 3
		case p.struckBy[a] == mostStrikes:
		case found && !rule.isConstant && size >= forPart && (c.isChoice || exceptions >= forPart && m.hasVariety(p, e.steps, inside)):
			posts, rank = append(posts, outcome{anyValue, c.opposite}), 2
		case c.isChoice && outside.within(e.stayed) && outside.size() >= 2*forPart && size >= forCondition:
			posts, rank, size = []outcome{{anyValue, c.text}}, 1, outside.size()
		}
		if rank > bestRank || rank == bestRank && rank > 0 && rank < 3 && size > bestSize {
			best, bestRank, bestSize = posts, rank, size
		}
	}
	return best
}

// keepsOrEmpties reports whether all steps kept a column as it was, or else all emptied it, and enough had rows to show that.
// Either needs a post of its own, since a prediction takes the app's value when the list goes out of view with its last row.
func keepsOrEmpties(p *property, steps []*step, keeps bool) bool {
	filled := 0
	for _, own := range steps {
		if keeps && !same(own.before.of(p), own.after.of(p)) || !keeps && !same(own.after.of(p), []any{}) {
			return false
		}
		if !same(own.before.of(p), []any{}) {
			filled++
		}
	}
	return filled >= forRule
}

// guardRows has a list's first predicted column outlast a reload and the answers to a dialog, where it always did.
func (m *model) guardRows(p *property) {
	if slices.ContainsFunc(m.properties[:p.index], func(other *property) bool {
		return other.isColumn() && other.posts != nil && other.owner.rows() == p.owner.rows()
	}) {
		return
	}
	for _, a := range m.liveActions() {
		if (a.target == nil || a.inside != nil) && p.posts[a] == nil && keepsOrEmpties(p, a.steps, true) {
			p.posts[a] = []outcome{{value: p.text}}
		}
	}
}

// hasVariety reports whether some steps left the property with several values, so that a rule for them is no coincidence.
func (m *model) hasVariety(p *property, steps []*step, among set) bool {
	var values []any
	for index, own := range steps {
		if among.Bit(index) == 1 && !slices.ContainsFunc(values, func(known any) bool { return same(known, own.after.of(p)) }) {
			if values = append(values, own.after.of(p)); len(values) == forRule {
				return true
			}
		}
	}
	return false
}

// learnExpect returns how a property follows from what was entered, in every state that was seen, or nil.
func (m *model) learnExpect(p *property) *outcome {
	var moments []*step
	for _, own := range m.states {
		moments = append(moments, &step{before: own})
	}
	moments = m.known(moments)
	whens := []condition{{holds: func(*step) bool { return true }}}
	conditions := slices.DeleteFunc(m.conditions(nil), func(c condition) bool { return c.text == p.text || c.opposite == p.text || c.isWeak })
	if p.role == entered {
		// A tick may sum up a list's. What else goes with it is its effect, not its cause.
		conditions = slices.DeleteFunc(conditions, func(c condition) bool { return !c.isOfRows })
	}
	if p.owner != nil && p != p.owner.shown {
		shown := condition{text: p.owner.shown.text, holds: func(s *step) bool { return s.before.of(p.owner.shown) == true }}
		whens = append(whens, shown)
		for _, c := range conditions {
			if c.isChoice {
				whens = append(whens, condition{text: shown.text + " && " + c.text, holds: func(s *step) bool { return shown.holds(s) && c.holds(s) }})
			}
		}
	}
	var best *outcome
	bestSize := 0
	for _, when := range whens {
		inside := slices.DeleteFunc(slices.Clone(moments), func(s *step) bool { return !when.holds(s) })
		if len(inside) <= bestSize || changesIn(p, inside) < forExpect {
			continue
		}
		for _, rule := range m.expectRules(p, inside, conditions) {
			if m.mask(rule.text) == rule.text && !slices.ContainsFunc(inside, func(s *step) bool { return !same(rule.of(s), s.before.of(p)) }) {
				best, bestSize = &outcome{rule.text, when.text}, len(inside)
				break
			}
		}
	}
	return best
}

func changesIn(p *property, moments []*step) (changes int) {
	for index := 1; index < len(moments); index++ {
		if !same(moments[index].before.of(p), moments[index-1].before.of(p)) {
			changes++
		}
	}
	return changes
}

func (m *model) expectRules(p *property, moments []*step, conditions []condition) (all []term) {
	if _, isFlag := moments[0].before.of(p).(bool); isFlag {
		for _, c := range conditions {
			all = append(all, term{text: c.text, of: func(s *step) any { return c.holds(s) }})
		}
		return all
	}
	for _, example := range spread(moments, 8) {
		for _, source := range m.sources(nil, p) {
			all = append(all, framed(source, example, example.before.of(p).(string))...)
		}
	}
	return append(all, tallies(p, moments, m.sources(nil, p))...)
}

// learn decides how a property is predicted: by an expect, by posts, or not at all.
func (m *model) learn(p *property) {
	const mostStrikes = 4
	p.expect, p.posts, p.checks, p.isTyped, p.isGivenUp = nil, nil, nil, false, false
	if p.strikes <= mostStrikes {
		defer m.learnChecks(p)
	}
	if p.role == read || m.store.shows(p) || m.repeatsShowing(p) || !p.isReadable() || p.strikes > mostStrikes && p != m.screen {
		p.isGivenUp = p.role != read && p.role != implied && p.isReadable() && !m.store.shows(p)
		return
	}
	posts, open, ruled := map[*action][]outcome{}, 0, 0
	actions := m.liveActions()
	for index := 0; p.role != implied && index < len(actions); index++ {
		if own := m.learnPosts(p, actions[index]); own != nil {
			posts[actions[index]] = own
			if own[0].value == anyValue {
				open++
			} else {
				ruled++
			}
		}
	}
	if m.isGuest {
		p.isGivenUp = len(posts) > 0
		return
	}
	if p != m.screen && !p.isColumn() && p.strikes < 2 && (p.role != entered || open > 0) {
		p.expect = m.learnExpect(p)
	}
	// An expect that holds only at times says less than posts that leave nothing open.
	if p.expect != nil && (p.expect.when == "" || open > 0 || ruled == 0 || len(posts) > 2) {
		return
	}
	p.expect = nil
	if p == m.screen || len(posts) > 0 && m.isWorthPosts(p, open, ruled) && (open == 0 || !isEntangled(p, posts)) {
		p.posts = posts
		if p.isColumn() {
			m.guardRows(p)
		}
	} else {
		p.isGivenUp = len(posts) > 0
	}
}

// isWorthPosts weighs the actions that leave a property open against those that have a rule for it.
func (m *model) isWorthPosts(p *property, open, ruled int) bool {
	const mostOpen = 3
	if isFlag := p.kind == "visible" || p.kind == "expanded" || p.owner == nil; isFlag || open == 0 {
		return open == 0
	}
	// The text that varies most, such as a calculator's display, is what the app is about.
	isMain := p == m.properties[slices.IndexFunc(m.properties, func(own *property) bool { return own == p || own.kind == "text" && own.role == answered })]
	return ruled > 0 && (isMain && p.role == answered || open <= ruled) || open <= mostOpen && (ruled > 0 || p.role == answered)
}

// isEntangled reports whether a tick follows several other controls that have seldom been used. If one of them has no rule, the rules of the rest are likely luck.
func isEntangled(p *property, posts map[*action][]outcome) bool {
	const several = 3
	others := 0
	for a := range posts {
		if a.target != nil && a.target != p.owner && len(a.steps) < 2*forFlag {
			others++
		}
	}
	return p.kind == "checked" && !p.isColumn() && others >= several
}

// repeatsShowing reports whether a property tells of a control that is enabled whenever it shows.
func (m *model) repeatsShowing(p *property) bool {
	return p.kind == "enabled" && !slices.ContainsFunc(m.states, func(s *state) bool { return s.of(p) != s.of(p.owner.shown) })
}

func (m *model) learnAll() {
	m.learnStore()
	for _, p := range m.properties {
		m.learn(p)
	}
	// What is said of a list's length depends on what is said of its columns.
	for _, list := range m.lists() {
		m.learn(list.length)
	}
	for _, a := range m.liveActions() {
		a.usable = ""
		if a.target != nil && a.list() == nil && !a.isWary && !m.isGuest {
			if rule := m.learnExpect(a.target.enabled); rule != nil && rule.when == "" {
				a.usable = rule.value
			}
		}
	}
}

// learnGuard returns a condition that held whenever an action worked, and never when it did not.
func (m *model) learnGuard(a *action) (string, bool) {
	// A guard outlives the store that it was learned under.
	store := m.store
	m.store = nil
	defer func() { m.store = store }()
	for _, c := range m.conditions(a) {
		if len(a.steps) >= forPart && !slices.Contains(a.guards, c.text) && !slices.ContainsFunc(a.steps, c.negated().holds) && !slices.ContainsFunc(a.refusals, c.holds) {
			return c.text, true
		}
	}
	return "", false
}
