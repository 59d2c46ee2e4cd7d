package spec

import (
	"errors"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// disturbing is what a spec's disturb lines say.
type disturbing struct {
	// exempt and reloading name actions.
	exempt, reloading []fragment
	patterns          []mapper.RequestPattern
	afterFailure      []*assertion
}

func (l *loader) parseDisturb(rest fragment) {
	own := &l.spec.disturbing
	first, rest := rest.name()
	second, tail := rest.name()
	switch {
	case first.text == "except" && rest.text != "":
		for _, item := range rest.commaList() {
			l.parseExemption(item)
		}
	case first.text == "reload" && second.text == "with" && tail.text != "":
		own.reloading = append(own.reloading, tail.commaList()...)
	case first.text == "after" && second.text == "failure" && tail.text != "":
		if condition := l.expression(tail); condition != nil {
			own.afterFailure = append(own.afterFailure, &assertion{title: "after a failure, " + tail.oneLine(), condition: condition})
		}
	default:
		l.fail(first, `expected: disturb except ACTION or "PATTERN", disturb reload with ACTION, or disturb after failure CONDITION`)
	}
}

func (l *loader) parseExemption(item fragment) {
	own := &l.spec.disturbing
	if name, extra := item.name(); name.text != "" && extra.text == "" {
		own.exempt = append(own.exempt, name)
		return
	}
	text, valid := l.literal(item, `expected an action's name, or a pattern of requests in quotes, such as "POST /api/pay"`)
	if !valid {
		return
	}
	pattern, err := mapper.ParseRequestPattern(text)
	if err != nil {
		l.fail(item, "%s", err)
	}
	own.patterns = append(own.patterns, pattern)
}

func (a *analyzer) disturbing(own disturbing) {
	for _, name := range slices.Concat(own.exempt, own.reloading) {
		if a.spec.ActionNamed(name.text) == nil && !a.spec.incomplete {
			a.report(name, "the spec has no action %s%s", name.text, snapshot.DidYouMean(name.text, a.spec.actionNames()))
		}
	}
	for _, required := range own.afterFailure {
		a.assertion(required, nil, "what holds after a failure", "")
	}
}

func names(lines []fragment, action string) bool {
	return slices.ContainsFunc(lines, func(name fragment) bool { return name.text == action })
}

// Exempts reports whether a disturb line keeps an action from being disturbed or overlapped.
func (s *Spec) Exempts(action string) bool { return names(s.disturbing.exempt, action) }

// ExemptsRequest reports whether one lets a request of an app at that address pass.
func (s *Spec) ExemptsRequest(app, method, address string) bool {
	return slices.ContainsFunc(s.disturbing.patterns, func(pattern mapper.RequestPattern) bool { return pattern.Matches(app, method, address) })
}

// Reloads reports whether an action has the app show what its server holds: a disturb line names it, or all that it does is reload.
func (s *Spec) Reloads(action *Action) bool {
	return names(s.disturbing.reloading, action.Name) ||
		action.deeds != nil && !slices.ContainsFunc(action.deeds, func(d *deed) bool { return d.verb.Name != "reload" })
}

// AfterFailure returns the checks of what must hold once a request has failed, on a snapshot. An error is a *Problem.
func (s *State) AfterFailure(tree *snapshot.Tree) ([]Check, error) {
	var list checkList
	for _, required := range s.model.spec.disturbing.afterFailure {
		if check, err := s.Refresh(tree).assert(required, KindFailure, nil, nil); !list.failed(err) {
			list.checks = append(list.checks, check)
		}
	}
	return list.checks, list.err
}

// IsRepeatable reports whether the input is a click or Enter, which an impatient user gives again.
func (i Input) IsRepeatable() bool {
	return i.Verb == "click" || i.Verb == "press" && i.Text == "Enter" || i.Verb == "type" && i.Text == "\n"
}

// LeavesPage reports whether the input's verb takes the user off the page.
func (i Input) LeavesPage() bool {
	return slices.Contains([]string{"reload", "visit", "back", "closetab"}, i.Verb)
}

// checkDisturbance refuses one that the action cannot have.
func (s *Spec) checkDisturbance(event Event, action *Action) error {
	verb := ""
	if action.raw != nil {
		verb = action.raw.Verb
	} else if action.deeds != nil {
		verb = action.deeds[len(action.deeds)-1].verb.Name
	}
	switch {
	case event.IsDisturbed() && verb == "":
		return errors.New(event.Action + " gives no input, so it has no request to disturb")
	case event.Disturbance.Repeats && !slices.Contains([]string{"click", "press", "type"}, verb):
		return errors.New("only a click or Enter is repeated, and the last input of " + event.Action + " is " + verb)
	}
	return nil
}

// ReadsDialog reports whether the action's outcome mentions page.dialog.
func (a *Action) ReadsDialog() bool { return a.readsDialog }
