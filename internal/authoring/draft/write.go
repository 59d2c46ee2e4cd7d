package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// written is the widget that the action goes to.
func (a *action) written() string {
	switch {
	case a.list() != nil:
		return a.list().name + "[row]" + strings.TrimPrefix(a.target.name, a.list().name)
	case a.target.members != nil:
		return a.target.name + "(" + a.parameters[0].name + ")"
	}
	return a.target.name
}

// line writes a deed whose first widget is written so, or is "" for none.
func (d deed) line(target string) string {
	operands := []string{target, "", d.operand}
	if d.onto != nil {
		operands[1] = d.onto.name
		if d.onto.isList {
			operands[1] += "[to]"
		}
	}
	return strings.TrimSpace("do " + d.verb + " " + strings.Join(slices.DeleteFunc(operands, func(operand string) bool { return operand == "" }), ", "))
}

func (d deed) String() string {
	if d.target == nil {
		return d.line("")
	}
	return d.line(d.target.name)
}

func (a *action) deeds() (lines []string) {
	switch {
	case a.target == nil:
		lines = []string{a.String()}
	case a.hovers:
		lines = []string{"do hover " + a.list().name + "[row]", a.line(a.written())}
	default:
		lines = []string{a.line(a.written())}
	}
	for _, later := range a.then {
		lines = append(lines, later.String())
	}
	if a.waits {
		lines = append(lines, "do wait 3s")
	}
	return lines
}

func (a *action) head() string {
	var parameters []string
	for _, own := range a.parameters {
		parameters = append(parameters, own.written())
	}
	if parameters == nil {
		return "action " + a.name
	}
	return "action " + a.name + "(" + strings.Join(parameters, ", ") + ")"
}

func (m *model) blockers() []*layer {
	return slices.DeleteFunc(slices.Clone(m.layers), func(over *layer) bool {
		return !over.blocks || !over.isSound() || len(m.states) > 0 && m.isSettled && !slices.ContainsFunc(m.states, over.showsIn)
	})
}

func (w *widget) showsIn(s *state) bool { return s.of(w.shown) == true }

// hasScreens is false until the ways between them are learned.
func (m *model) hasScreens() bool { return m.screen != nil && m.isSettled }

func (m *model) hasDialogs() bool { return m.dialog.role != read }

// idle are the conditions under which nothing lies over the page.
func (m *model) idle() (conditions []string) {
	if m.hasDialogs() {
		conditions = append(conditions, `page.dialog == ""`)
	}
	for _, over := range m.blockers() {
		conditions = append(conditions, "!"+over.shown.text)
	}
	return conditions
}

// guardsOf returns the screens that an action is possible on, and its pre-conditions. It has none of either for one that is never possible.
func (m *model) guardsOf(a *action) (screens, guards []string, isPossible bool) {
	idle := m.idle()
	switch {
	case a.verb == "accept" || a.verb == "dismiss":
		return nil, []string{`page.dialog != ""`}, true
	case a.closes && len(m.blockers()) == 0:
		return nil, nil, false
	case m.hasDialogs() && (a.target == nil || a.inside != nil):
		guards = idle[:1:1]
	}
	if a.closes {
		guards = append(guards, "!idle")
	}
	if a.target == nil {
		return nil, append(guards, a.guards...), true
	}
	open := slices.Concat(m.surveyed, m.states)
	isInside := slices.ContainsFunc(m.blockers(), func(over *layer) bool { return slices.Contains(a.inside, over) })
	for _, over := range m.blockers() {
		if slices.Contains(a.inside, over) {
			continue
		}
		if isInside && slices.ContainsFunc(open, func(s *state) bool { return over.showsIn(s) && a.target.showsIn(s) }) {
			guards = append(guards, "!"+over.shown.text)
		}
		open = slices.DeleteFunc(open, over.showsIn)
	}
	if !isInside && idle != nil {
		guards = []string{"idle"}
	}
	if a.list() != nil {
		return nil, append(guards, a.guards...), true
	}
	screens, open = m.screensOf(a, open)
	if m.isSettled && a.target.isFixture {
		open = slices.DeleteFunc(open, func(s *state) bool { return s.isSurveyed && !a.target.showsIn(s) })
	}
	if a.usable != "" {
		guards = append(guards, a.usable)
	} else if slices.ContainsFunc(open, func(s *state) bool { return a.target.showsIn(s) && s.of(a.target.enabled) == false }) {
		guards = append(guards, a.written()+".enabled")
	} else if isInside || a.mayBeAbsent || slices.ContainsFunc(open, func(s *state) bool { return !a.target.showsIn(s) }) {
		guards = append(guards, a.written()+".visible")
	}
	return screens, append(guards, a.guards...), true
}

// screensOf returns the screens that have an action's widget, unless all do, and those of the states that are on them.
func (m *model) screensOf(a *action, states []*state) (names []string, on []*state) {
	if !m.hasScreens() {
		return nil, states
	}
	for _, marker := range m.screens {
		own := slices.DeleteFunc(slices.Clone(states), func(s *state) bool { return s.of(m.screen) != marker.name })
		if slices.ContainsFunc(own, a.target.showsIn) {
			names, on = append(names, screenName(marker.name)), append(on, own...)
		}
	}
	if len(names) == len(m.screens) || names == nil {
		return nil, states
	}
	return names, on
}

func screenName(marker string) string {
	return locate.Capitalized(strings.Replace(marker, "Heading", "", 1))
}

func withWhen(line, when string) string {
	if when == "" {
		return line
	}
	return line + " when " + when
}

// movesOf writes an action's changes of screen. Where no rule says which comes, the draft follows the app.
func (m *model) movesOf(a *action) (lines []string) {
	for _, own := range m.screen.posts[a] {
		marker, err := strconv.Unquote(own.value)
		if err != nil {
			lines = nil
			for _, to := range m.screens {
				if slices.ContainsFunc(a.steps, func(s *step) bool { return !m.stays(m.screen, s) && s.after.of(m.screen) == to.name }) {
					lines = append(lines, fmt.Sprintf("goto %s when new(%s)", screenName(to.name), to.shown.text))
				}
			}
			break
		}
		lines = append(lines, withWhen("goto "+screenName(marker), own.when))
	}
	return lines
}

func (m *model) writeAction(a *action) (lines []string) {
	screens, guards, isPossible := m.guardsOf(a)
	if !isPossible {
		return nil
	}
	head := a.head()
	if screens != nil {
		head += " on " + strings.Join(screens, ", ")
	}
	lines = []string{"", head}
	if a.verb == "reload" || a.verb == "wait" {
		lines = append(lines, "weight 0.2")
	}
	if len(guards) > 0 {
		lines = append(lines, "pre "+strings.Join(guards, " && "))
	}
	lines = slices.Concat(lines, a.deeds(), m.store.postsOf(a), m.typingOf(a))
	for _, p := range m.properties {
		for index := 0; p != m.screen && index < len(p.posts[a]); index++ {
			own := p.posts[a][index]
			remark := map[string]string{anyValue: " // no rule found", p.text: " // the rows stay"}[own.value]
			lines = append(lines, withWhen("post "+p.text+" = "+own.value, own.when)+remark)
		}
	}
	for _, p := range m.properties {
		if p.checks[a] != "" {
			lines = append(lines, "check "+p.checks[a])
		}
	}
	lines = append(lines, a.extra...)
	if m.hasScreens() {
		lines = append(lines, m.movesOf(a)...)
	}
	return lines
}

var (
	quotedPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|//.*`)
	// wordPattern matches a name, with the dot before it if it has one.
	wordPattern = regexp.MustCompile(`\.?[\pL\pN_]+`)
)

// mentions reports whether lines use a name, or a part of a row by its path.
func mentions(lines []string, name string) bool {
	if dot := strings.Index(name, "."); dot >= 0 {
		name = name[dot:]
	}
	return slices.ContainsFunc(lines, func(line string) bool {
		if !strings.Contains(line, name) {
			return false
		}
		_, rest, _ := strings.Cut(quotedPattern.ReplaceAllString(line, ""), " ")
		return slices.Contains(wordPattern.FindAllString(rest, -1), name)
	})
}

// body writes all but the lines that say how the app is started. It declares only what is used.
func (m *model) body() (lines []string) {
	var actions []string
	variables, expects := m.store.lines()
	for _, p := range m.properties {
		if p.expect != nil {
			expects = append(expects, withWhen("expect "+p.text+" = "+p.expect.value, p.expect.when))
		}
	}
	typing, invariants := m.typedLines()
	variables, expects = append(variables, typing...), append(expects, invariants...)
	written, rules := map[*action][]string{}, slices.Concat(expects, variables)
	for _, a := range m.liveActions() {
		written[a] = m.writeAction(a)
		rules = append(rules, written[a]...)
	}
	for _, a := range m.liveActions() {
		actions = append(actions, written[a]...)
		if m.remembers(a) && mentions(rules, a.memory) {
			variables = append(variables, "state "+a.memory+" = "+spec.Format(a.options()[0]))
			actions = append(actions, "post "+a.memory+" = "+a.parameters[0].name)
		}
	}
	if mentions(rules, "idle") {
		variables = append(variables, "define idle = "+strings.Join(m.idle(), " && "))
	}
	for _, message := range m.ignored {
		lines = append(lines, ignoreLine(message))
	}
	var screens []string
	for index := 0; m.hasScreens() && index < len(m.screens); index++ {
		screens = append(screens, "screen "+screenName(m.screens[index].name)+" = "+m.screens[index].selector)
	}
	widgets, lists := m.declarations(slices.Concat(rules, variables))
	for _, block := range [][]string{widgets, lists, screens, variables, expects} {
		if block != nil {
			lines = append(append(lines, ""), block...)
		}
	}
	return append(lines, actions...)
}

func (m *model) declarations(uses []string) (widgets, lists []string) {
	for _, own := range m.widgets {
		if own.isGiven || !mentions(uses, own.name) || own.list != nil && !mentions(uses, own.list.name) {
			continue
		}
		switch line := "widget " + own.name + " = " + own.selector; {
		case own.isList:
			lists = append(lists, "list "+own.name+" = "+own.selector)
		case own.list != nil:
			lists = append(lists, line)
		case own.members == nil:
			widgets = append(widgets, line)
		default:
			if line = "widget " + own.name + "(label) = " + own.selector; !slices.Contains(widgets, line) {
				widgets = append(widgets, line)
			}
		}
	}
	return widgets, lists
}
