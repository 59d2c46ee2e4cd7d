// Package phrases is the language of Gherkin steps: what a step's text means under a spec, and how a string is written as steps.
package phrases

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Step is a step's text, with the table or the doc string under it.
type Step struct {
	Text  string
	Table [][]Passage
	Doc   *Passage
}

// Passage is a cell or a doc string. Its step decides which of the two readings counts.
type Passage struct {
	// Text is what it says as plain text, and Code as events, an expression or a literal.
	Text, Code string
}

// Meaning is what a step asks for. One of its fields is set, or none for "the app conforms".
type Meaning struct {
	// Spec, App and Replay are as written: a path is relative to the feature file.
	Spec, App, Replay string
	Events            []spec.Event
	Search            *Search
}

// Search asks for generated strings. A zero is a number that the step does not give.
type Search struct {
	Strategy      string
	Cases, Length int
	Seed          uint64
}

// ErrUndefined is the cause of the error for a step that is none of guispec's.
var ErrUndefined = errors.New("undefined step")

// builtIn is a step that every spec has.
type builtIn struct {
	usage, help string
	pattern     *regexp.Regexp
	// takesArgument says that a table or a doc string may stand under it.
	takesArgument bool
	// chooses says that it may come before there is a spec.
	chooses bool
	// mean is given the pattern's groups. It is nil for the forms that only the listing shows.
	mean func(s *spec.Spec, step Step, groups []string) (Meaning, error)
}

const quoted = `("(?:\\.|[^"\\])+")`

var builtIns = []builtIn{
	{usage: `the spec "FILE"`, help: "chooses the spec", chooses: true, pattern: regexp.MustCompile(`^the spec ` + quoted + `$`),
		mean: func(_ *spec.Spec, _ Step, groups []string) (Meaning, error) {
			return Meaning{Spec: unquote(groups[0])}, nil
		}},
	{usage: `the app "APP"`, help: "chooses the app, unless --app does", chooses: true, pattern: regexp.MustCompile(`^the app ` + quoted + `$`),
		mean: func(_ *spec.Spec, _ Step, groups []string) (Meaning, error) {
			return Meaning{App: unquote(groups[0])}, nil
		}},
	{usage: `I do EVENTS`, help: `runs events by name: I do Add("milk") Toggle(0)`, pattern: regexp.MustCompile(`^I do (.*[^:])$`),
		mean: func(s *spec.Spec, _ Step, groups []string) (Meaning, error) { return typedEvents(s, groups[0]) }},
	{usage: `STEP with its reply held until after the next`, help: "disturbs the event of a phrase or of `I do`; also \"with its request refused\", and more"},
	{usage: `I do:`, help: "runs the events of a doc string or a table", pattern: regexp.MustCompile(`^I do:?$`), takesArgument: true, mean: listedEvents},
	{usage: `I do ACTION:`, help: "runs an action for each row of a table headed by its parameters", pattern: regexp.MustCompile(`^I do (\S+):$`), takesArgument: true, mean: eventsByRow},
	{usage: `I check CONDITION`, help: "checks any expression; the first two words may be left out", pattern: regexp.MustCompile(`^I check (.+)$`),
		mean: func(s *spec.Spec, _ Step, groups []string) (Meaning, error) {
			meaning, err := claims(s, groups[0])
			if err != nil {
				// "I check my email" is somebody else's step.
				err = fmt.Errorf("%w; as a check, %w", ErrUndefined, err)
			}
			return meaning, err
		}},
	{usage: `I check:`, help: "checks each row of a table of expressions and values", pattern: regexp.MustCompile(`^I check:?$`), takesArgument: true, mean: claimsByRow},
	{usage: `EXPRESSION is VALUE`, help: `compares: counter.text is "1 item left"; also "is not", and "is:" above a table`},
	{usage: `I run N random strings of N events`, help: `also guided or all-widgets, and "with seed N"`,
		pattern: regexp.MustCompile(`^I run (?:(\d{1,9}) )?(?:(\S+) )?strings?(?: of (\d{1,9}) events?)?(?: with seed (\d{1,19}))?$`), mean: search},
	{usage: `I replay "FILE"`, help: "runs a recorded .events file", pattern: regexp.MustCompile(`^I replay ` + quoted + `$`),
		mean: func(_ *spec.Spec, _ Step, groups []string) (Meaning, error) {
			return Meaning{Replay: unquote(groups[0])}, nil
		}},
	{usage: `the app conforms`, help: "ends a scenario in which every step matched the model", pattern: regexp.MustCompile(`^the app conforms$`),
		mean: func(*spec.Spec, Step, []string) (Meaning, error) { return Meaning{}, nil }},
}

func unquote(text string) string {
	if value, isLiteral := spec.ParseValue(text); isLiteral && !strings.ContainsFunc(fmt.Sprint(value), unicode.IsControl) {
		return fmt.Sprint(value)
	}
	return text[1 : len(text)-1] // A Windows path has backslashes that are no escapes.
}

// Understand returns what a step means under a spec, which is nil until one is chosen.
func Understand(s *spec.Spec, step Step) (Meaning, error) {
	step.Text = strings.TrimSpace(step.Text)
	var said []spec.Event
	if s != nil {
		said = saidIn(s, step.Text)
	}
	meaning, usage, err := builtInMeaning(s, step)
	var readings []string
	for _, event := range said {
		readings = append(readings, event.String())
	}
	if usage != "" && err == nil {
		readings = append(readings, "the built-in step `"+usage+"`")
	}
	switch {
	case len(readings) > 1:
		return Meaning{}, fmt.Errorf("ambiguous step: it can mean %s", strings.Join(readings, " or "))
	case len(said) == 1:
		return Meaning{Events: said}, cmp.Or(noArgument(step), s.CheckEvent(said[0]))
	case usage != "":
		return meaning, err
	}
	if before, _, err := spec.CutDisturbance(step.Text); err != nil && s != nil && s.Understand(before) != nil {
		return Meaning{}, err
	}
	return comparison(s, step)
}

// saidIn returns the events that a text is a phrase of. A disturbance may follow the phrase.
func saidIn(s *spec.Spec, text string) []spec.Event {
	said := s.Understand(text)
	if phrase, disturbance, _ := spec.CutDisturbance(text); said == nil && disturbance.IsSome() {
		said = s.Understand(phrase)
		for index := range said {
			said[index].Disturbance = disturbance
		}
	}
	return said
}

func noArgument(step Step) error {
	if step.Table != nil || step.Doc != nil {
		return errors.New("this step takes no table or doc string")
	}
	return nil
}

func builtInMeaning(s *spec.Spec, step Step) (meaning Meaning, usage string, err error) {
	for _, known := range builtIns {
		if known.pattern == nil {
			continue
		}
		match := known.pattern.FindStringSubmatch(step.Text)
		switch {
		case match == nil:
			continue
		case s == nil && !known.chooses:
			return Meaning{}, known.usage, fmt.Errorf("%w: %s", ErrUndefined, noSpec)
		case !known.takesArgument:
			err = noArgument(step)
		case noArgument(step) == nil:
			return Meaning{}, known.usage, errors.New("this step needs a table or a doc string under it")
		}
		meaning, meanErr := known.mean(s, step, match[1:])
		return meaning, known.usage, cmp.Or(err, meanErr)
	}
	return Meaning{}, "", nil
}

const noSpec = `no spec is chosen yet; start with: Given the spec "FILE", or give --spec`

func search(_ *spec.Spec, _ Step, groups []string) (Meaning, error) {
	asked := &Search{Strategy: groups[1]}
	asked.Cases, _ = strconv.Atoi(groups[0])
	asked.Length, _ = strconv.Atoi(groups[2])
	asked.Seed, _ = strconv.ParseUint(groups[3], 10, 64)
	if groups[0] != "" && asked.Cases == 0 || groups[2] != "" && asked.Length == 0 {
		return Meaning{}, errors.New("it takes at least one string of one event to test anything")
	}
	if asked.Strategy != "" && !slices.Contains(gen.StrategyNames(), asked.Strategy) {
		return Meaning{}, fmt.Errorf("%q is not a strategy%s", asked.Strategy, snapshot.DidYouMean(asked.Strategy, gen.StrategyNames()))
	}
	return Meaning{Search: asked}, nil
}

var operandPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|“[^”]*”|\{[^{}]*\}|\b[0-9]+\b|\bN\b`)

// undefined suggests the nearest phrase, comparing the words and not the values.
func undefined(s *spec.Spec, text string) error {
	if s == nil {
		return fmt.Errorf("%w: %s", ErrUndefined, noSpec)
	}
	if strings.ContainsAny(text, "“”") {
		return fmt.Errorf(`%w: it has a curly quote; write a straight one (")`, ErrUndefined)
	}
	shapes := map[string]string{}
	var candidates []string
	for _, entry := range List(s) {
		shape := operandPattern.ReplaceAllString(entry.Phrase, "_")
		// The space keeps a step whose only fault is a value's type from being its own suggestion.
		shapes[shape+" "], candidates = entry.Phrase, append(candidates, shape+" ")
		if entry.Types != "" {
			shapes[shape+" "] += "` (" + entry.Types + ")"
		} else {
			shapes[shape+" "] += "`"
		}
	}
	if hint := snapshot.DidYouMean(operandPattern.ReplaceAllString(text, "_"), candidates); hint != "" {
		nearest := strings.TrimSuffix(strings.TrimPrefix(hint, "; did you mean "), "?")
		return fmt.Errorf("%w; did you mean `%s?", ErrUndefined, shapes[nearest])
	}
	return fmt.Errorf("%w; `guispec features --steps SPEC` lists the phrases", ErrUndefined)
}

// Entry is one line of the list of phrases.
type Entry struct {
	Phrase string
	// Help is the action's name, or what a built-in step does. Types are those of an action's parameters.
	Help, Types string
}

// List returns the spec's phrases, and then the built-in steps.
func List(s *spec.Spec) []Entry {
	var entries []Entry
	for _, action := range s.Actions {
		var types []string
		for _, parameter := range action.Parameters {
			types = append(types, parameter.Name+": "+parameter.Type())
		}
		for _, phrase := range action.Phrases() {
			entries = append(entries, Entry{phrase, action.Name, strings.Join(types, ", ")})
		}
	}
	for _, known := range builtIns {
		entries = append(entries, Entry{Phrase: known.usage, Help: known.help})
	}
	return entries
}
