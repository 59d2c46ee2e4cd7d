package spec

import (
	"maps"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// screen is a place in the app, known by a selector. Screens have names of their own, apart from widgets and actions.
type screen struct {
	named
	selector *snapshot.Selector
	in       *placement
}

func (s *screen) matches(tree *snapshot.Tree) []snapshot.Widget {
	return tree.App(s.in.name).Select(s.selector)
}

// move is a goto, enter, leave or finish line.
type move struct {
	keyword string
	place   Place
	// to is set for goto and enter, once the name at target is resolved.
	target fragment
	to     *screen
	when   *expression
}

func (l *loader) parseScreen(rest fragment) {
	left, right, valid := l.assignment(rest, `screen NAME = heading "Inbox"`)
	name, extra := left.name()
	declared := &screen{named: named{name.text, name}}
	right, declared.in = l.placed(right)
	if valid {
		declared.selector = l.selector(right)
	}
	switch earlier := l.spec.screen(name.text); {
	case !l.validName(name):
	case earlier != nil:
		l.fail(name, "the screen %s is already declared at %s", name.text, earlier.at.place())
	default:
		l.spec.screens = append(l.spec.screens, declared)
		if extra.text != "" {
			l.fail(extra, "expected = here; a screen takes no parameters")
		}
	}
}

func (s *Spec) screen(name string) *screen {
	if index := slices.IndexFunc(s.screens, func(declared *screen) bool { return declared.name == name }); index >= 0 {
		return s.screens[index]
	}
	return nil
}

// parseOn reads the screens after an action's "on".
func (l *loader) parseOn(rest fragment) {
	if rest.text == "" {
		l.fail(rest, "on needs a screen, as in: action Reply on Message")
	}
	l.action.onNames = screenList(rest)
}

func (l *loader) parseMove(rest fragment) {
	parsed := &move{keyword: l.current.Keyword, place: l.current.Place}
	target, condition, hasCondition := rest.cut("when")
	switch needsTarget := parsed.keyword == "goto" || parsed.keyword == "enter"; {
	case needsTarget && target.text == "":
		l.fail(target, "expected: %s SCREEN", parsed.keyword)
	case !needsTarget && target.text != "":
		l.fail(target, "%s takes only a when", parsed.keyword)
	default:
		parsed.target = target
		if hasCondition {
			parsed.when = l.expression(condition)
		}
		if parsed.when != nil || !hasCondition {
			l.action.moves = append(l.action.moves, parsed)
			return
		}
	}
	l.action.broken = true
}

func (a *analyzer) screenNamed(name fragment) *screen {
	found := a.spec.screen(name.text)
	if found != nil {
		a.spec.notes.mention(name, found.at, nil)
	}
	if found == nil && !a.spec.incomplete {
		a.report(name, "there is no screen called %s%s", name.oneLine(), snapshot.DidYouMean(name.text, a.spec.ScreenNames()))
	}
	return found
}

func (a *analyzer) moves(action *Action) {
	action.on = nil
	for _, name := range action.onNames {
		action.on = append(action.on, a.screenNamed(name))
	}
	for index, m := range action.moves {
		if m.target.text != "" {
			m.to = a.screenNamed(m.target)
		}
		if m.when != nil {
			inside := a.enter(m.when, action.Parameters)
			if m.keyword != "finish" {
				inside.shift = "new"
			}
			inside.want(m.when.root, "a when must be a boolean", kindBool)
		}
		for _, earlier := range action.moves[:index] {
			if m.keyword != "finish" && earlier.keyword != "finish" && sameCondition(m.when, earlier.when) {
				a.problems = append(a.problems, a.spec.Problem(m.place, action.Name+" changes the screen twice in one event; "+earlier.place.String()+" does too"))
			}
		}
		if m.keyword == "leave" && !a.spec.incomplete && !slices.ContainsFunc(a.spec.Actions, func(other *Action) bool { return other.hasMove("enter") }) {
			a.problems = append(a.problems, a.spec.Problem(m.place, "leave goes back from a screen that was entered, and no action has an enter"))
		}
	}
}

func (a *Action) hasMove(keyword string) bool {
	return slices.ContainsFunc(a.moves, func(m *move) bool { return m.keyword == keyword })
}

// ScreenNames returns the screens in the order they were declared.
func (s *Spec) ScreenNames() []string { return namesOf(s.screens) }

func namesOf(screens []*screen) []string {
	return mapped(screens, func(declared *screen) string { return declared.name })
}

// Transition is an action that leads from one screen to another, or stays on one.
type Transition struct {
	From   string `json:"from"`
	Action string `json:"action"`
	To     string `json:"to"`
}

func (t Transition) String() string { return t.Action + " from " + t.From + " to " + t.To }

// Transitions returns those that the spec spells out: of each action with an on, where it surely stays, and
// where its goto and enter lines lead. Where a leave leads, and where other actions are possible, only the model can tell.
func (s *Spec) Transitions() []Transition {
	var all []Transition
	for _, action := range s.Actions {
		targets := map[string]bool{}
		for _, m := range action.moves {
			if m.to != nil {
				targets[m.to.name] = true
			}
		}
		for _, from := range action.on {
			if len(targets) == 0 && !action.hasMove("leave") {
				all = append(all, Transition{from.name, action.Name, from.name})
			}
			for _, to := range slices.Sorted(maps.Keys(targets)) {
				all = append(all, Transition{from.name, action.Name, to})
			}
		}
	}
	return all
}
