package spec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/snapshot"
)

func (l *loader) parseAction(rest fragment) {
	name, rest := rest.name()
	action := &Action{Name: name.text, Place: l.current.Place, Weight: 1, at: name}
	l.action, l.inSetup = action, false
	reported := len(l.problems)
	if earlier := l.spec.ActionNamed(name.text); l.validName(name) && earlier != nil {
		l.fail(name, "the action %s is already declared at %s", name.text, earlier.Place)
	}
	if name.text == "case" || name.text == "format" || isKeyword(name.text) && !keywords[name.text].namesActions {
		l.fail(name, "%s is a keyword, and cannot name an action", name.text)
	}
	l.spec.Actions = append(l.spec.Actions, action)
	inside, rest, _ := rest.bracketed()
	if word, screens := rest.name(); word.text == "on" {
		l.parseOn(screens)
	} else if rest.text != "" {
		l.fail(rest, "expected the end of the line; an action's pre, do and post lines go below it")
	}
	for _, item := range inside.commaList() {
		left, domain, found := item.cut("in")
		name, extra := left.name()
		parameter := &Parameter{Name: name.text}
		switch {
		case !l.validName(name):
		case !found || extra.text != "":
			l.fail(extra, "a parameter needs a domain, as in: %s in 0..9", name.text)
		case slices.Contains(action.parameterNames(), name.text):
			l.fail(name, "there are two parameters called %s", name.text)
		default:
			parameter.domain = l.expression(domain)
		}
		l.spec.notes.parameter(name)
		action.Parameters = append(action.Parameters, parameter)
	}
	action.broken = len(l.problems) > reported
}

func (a *Action) parameterNames() []string {
	return mapped(a.Parameters, func(parameter *Parameter) string { return parameter.Name })
}

func (l *loader) parsePre(rest fragment) {
	if condition := l.expression(rest); condition != nil {
		l.action.guards = append(l.action.guards, &assertion{title: rest.oneLine(), condition: condition})
	}
}

func (l *loader) parseCheck(rest fragment) {
	if condition := l.expression(rest); condition != nil {
		l.action.checks = append(l.action.checks, &assertion{title: rest.oneLine(), condition: condition})
	}
}

func (l *loader) parsePost(rest fragment) {
	if parsed := l.rule(rest); parsed != nil {
		l.action.posts = append(l.action.posts, parsed)
	}
}

func (l *loader) parseWeight(rest fragment) {
	weight, err := strconv.ParseFloat(rest.text, 64)
	if err != nil || math.IsNaN(weight) || weight < 0 || weight > 1e6 {
		l.fail(rest, "weight needs a number from 0 to 1000000")
	} else if l.action.hasWeight {
		l.fail(rest, "%s already has a weight", l.action.Name)
	}
	l.action.Weight, l.action.hasWeight = weight, true
}

func (l *loader) parseWithin(rest fragment) {
	if l.action.Within != 0 {
		l.fail(rest, "%s already has a within", l.action.Name)
	}
	l.action.Within = l.duration(rest)
}

func (l *loader) duration(source fragment) time.Duration {
	duration, err := time.ParseDuration(strings.Trim(source.text, `"`))
	if err != nil || duration <= 0 {
		l.fail(source, "expected a duration with its unit, such as 500ms, 3s or 2m")
	}
	return duration
}

func (l *loader) parseDo(rest fragment) {
	if l.action == nil && !l.inSetup {
		l.fail(rest, "do belongs to an action or to setup, and there is none above it")
		return
	}
	switch deed := l.deed(rest); {
	case deed != nil && l.inSetup:
		l.spec.setup = append(l.spec.setup, deed)
	case deed != nil:
		l.action.deeds = append(l.action.deeds, deed)
	case l.action != nil:
		l.action.broken = true
	}
}

func (l *loader) deed(source fragment) *deed {
	source, condition, hasCondition := source.cut("when")
	source, in := l.placed(source)
	word, rest := source.name()
	verb, err := findVerb(word.text)
	if err != nil {
		l.fail(word, "%s", err)
		return nil
	}
	parsed, operands := &deed{at: word, verb: verb, in: in}, rest.commaList()
	if len(operands) != operandCount(verb, len(operands)) {
		l.fail(rest, "expected: do %s", parsed.verb.Usage)
		return nil
	}
	reported := len(l.problems)
	if hasCondition {
		parsed.when = l.expression(condition)
	}
	for _, operand := range operands[:parsed.verb.Widgets] {
		parsed.widgets = append(parsed.widgets, l.expression(operand))
	}
	for _, operand := range operands[parsed.verb.Widgets:] {
		if parsed.verb.Operand == snapshot.DurationOperand && strings.IndexAny(operand.text, "0123456789") == 0 {
			parsed.duration = l.duration(operand)
		} else {
			parsed.operand = l.expression(operand)
		}
	}
	if len(l.problems) > reported {
		return nil
	}
	return parsed
}

func findVerb(word string) (snapshot.Verb, error) {
	names := snapshot.VerbNames()
	if index := slices.Index(names, word); index >= 0 {
		return snapshot.Verbs()[index], nil
	}
	return snapshot.Verb{}, fmt.Errorf("%q is not a verb%s", word, nearestOrAll(word, names, "the verbs are"))
}

// nearestOrAll ends the message about an unknown word with the name that it likely misspells, or else with all the names.
func nearestOrAll(word string, names []string, lead string) string {
	return cmp.Or(snapshot.DidYouMean(word, names), "; "+lead+" "+strings.Join(names, ", "))
}

// operandCount is how many operands a verb takes, of a line that has so many.
func operandCount(verb snapshot.Verb, given int) int {
	if verb.Operand == snapshot.NoOperand || verb.Operand.IsOptional() && given <= verb.Widgets {
		return verb.Widgets
	}
	return verb.Widgets + 1
}
