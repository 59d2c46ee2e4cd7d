package spec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// phrase is a say line: an action as a sentence, with its parameters in braces.
type phrase struct {
	text    string
	pattern *regexp.Regexp
	// order holds, for each group of the pattern, the index of its parameter.
	order []int
}

// A parameter may be written in quotes, which its value has anyway.
var slotPattern = regexp.MustCompile(`"\{([^{}]*)\}"|\{([^{}]*)\}`)

const valuePattern = `("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[.*\]|\{.*\}|\S+)`

func (l *loader) parseSay(rest fragment) {
	text, valid := l.literal(rest, `say needs a phrase in quotes: say "I add {text}"`)
	if !valid || l.action.broken {
		return
	}
	l.spec.notes.slots(rest, l.action.at)
	said, names := &phrase{text: snapshot.Collapse(text)}, l.action.parameterNames()
	for _, slot := range slotPattern.FindAllStringSubmatch(said.text, -1) {
		name := slot[1] + slot[2]
		switch index := slices.Index(names, name); {
		case index < 0:
			l.fail(rest, "%s has no parameter %s%s", l.action.Name, name, snapshot.DidYouMean(name, names))
			return
		case slices.Contains(said.order, index):
			l.fail(rest, "the phrase has {%s} twice", name)
			return
		default:
			said.order = append(said.order, index)
		}
	}
	for index, name := range names {
		if !slices.Contains(said.order, index) {
			l.fail(rest, "the phrase needs {%s}, so that a step can give its value", name)
			return
		}
	}
	words := slotPattern.Split(said.text, -1)
	if strings.TrimSpace(strings.Join(words, "")) == "" {
		l.fail(rest, "a phrase needs a word of its own")
		return
	}
	for index, word := range words {
		words[index] = strings.ReplaceAll(regexp.QuoteMeta(word), " ", `[\s\p{Zs}]+`)
	}
	said.pattern = regexp.MustCompile("^" + strings.Join(words, valuePattern) + "$")
	l.action.phrases = append(l.action.phrases, said)
}

// Phrases returns the action's say lines.
func (a *Action) Phrases() []string {
	return mapped(a.phrases, func(said *phrase) string { return said.text })
}

// Type describes the values that the parameter takes, such as "string".
func (p *Parameter) Type() string { return p.holds.String() }

// Understand returns the distinct events that a sentence can mean by the spec's say lines.
func (s *Spec) Understand(sentence string) []Event {
	var events []Event
	for _, action := range s.Actions {
		for _, said := range action.phrases {
			match := said.pattern.FindStringSubmatch(sentence)
			if match == nil {
				// Only then, since the values should be typed as they are spelt.
				match = said.pattern.FindStringSubmatch(snapshot.Plain(sentence))
			}
			if match == nil {
				continue
			}
			written := make([]string, len(said.order))
			for group, index := range said.order {
				written[index] = match[group+1]
			}
			if event, fits := s.eventOf(action, written); fits && !slices.ContainsFunc(events, event.Equal) {
				events = append(events, event)
			}
		}
	}
	return events
}

// eventOf reads arguments as literals of their parameters' types. A word of a constant domain needs no quotes.
func (s *Spec) eventOf(action *Action, written []string) (Event, bool) {
	event := Event{Action: action.Name}
	for index, parameter := range action.Parameters {
		value, isLiteral := ParseValue(written[index])
		if !isLiteral || !parameter.holds.admits(value) {
			value = written[index]
			state, _, err := s.NewModel(Environment{}).Start(nil)
			if err != nil || parameter.guards {
				return event, false
			}
			if domain, err := state.Domain(action, event.Arguments); err != nil || domain.Index(value) < 0 {
				return event, false
			}
		}
		event.Arguments = append(event.Arguments, value)
	}
	return event, true
}

// ParseValue reads what Format writes.
func ParseValue(text string) (any, bool) {
	parsed, problem := parseExpression(loneFragment(text))
	if problem != nil {
		return nil, false
	}
	value, err := literalValue(parsed.root)
	return value, err == nil
}

// Say returns a sentence that Understand takes for this event alone, or "" if there is none.
func (s *Spec) Say(event Event) string {
	for _, said := range s.ActionOf(event).phrases {
		group := -1
		sentence := slotPattern.ReplaceAllStringFunc(said.text, func(string) string {
			group++
			return Format(event.Arguments[said.order[group]])
		})
		if meant := s.Understand(sentence); len(meant) == 1 && meant[0].Equal(event) {
			return sentence
		}
	}
	return ""
}
