package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// EventKind says what an event does.
type EventKind int

const (
	// ActionEvent is one of the spec's actions, with a value for each of its parameters.
	ActionEvent EventKind = iota
	// ClaimEvent does nothing but check a condition.
	ClaimEvent
	// RawEvent is one input that needs no spec.
	RawEvent
)

// eventKeywords start the lines of the events that are not actions. No action can have such a name.
var eventKeywords = [...]string{ClaimEvent: "check", RawEvent: "do"}

// Event is one step of a string.
type Event struct {
	Kind EventKind
	// Action names it in files and messages. For the other kinds that is the whole line, and Text is what follows its keyword.
	Action, Text string
	Arguments    []any
	Disturbance  Disturbance
}

func newEvent(kind EventKind, text string) Event {
	text = strings.TrimSpace(text)
	return Event{Kind: kind, Action: eventKeywords[kind] + " " + text, Text: text}
}

// StoredEvent returns the event, with no arguments, whose Action a trace or a result has stored.
func StoredEvent(action string) Event {
	keyword, text, _ := strings.Cut(action, " ")
	if kind := slices.Index(eventKeywords[:], keyword); kind > 0 {
		return newEvent(EventKind(kind), text)
	}
	return Event{Action: action}
}

// String writes the event as files do, such as Add("milk").
func (e Event) String() string {
	text := e.Action
	if len(e.Arguments) > 0 {
		text += "(" + formatAll(e.Arguments) + ")"
	}
	if e.IsDisturbed() {
		text += " " + e.Disturbance.String()
	}
	return text
}

// Equal reports whether the events are the same, apart from their disturbances.
func (e Event) Equal(other Event) bool {
	return e.Action == other.Action && slices.EqualFunc(e.Arguments, other.Arguments, Equal)
}

// WrittenEvent is an event and where it was written.
type WrittenEvent struct {
	Event
	Place Place
}

// ParseEvents reads the events on one line, such as `Digit(1) Plus // a comment`,
// and returns the comment too. An error is a *Problem on the line that place names.
func ParseEvents(place Place, line string) (events []WrittenEvent, comment string, err error) {
	whole := fragment{file: newFile(place.File, line), text: line}
	onLine := func(problem *Problem) ([]WrittenEvent, string, error) {
		problem.Place.Line += place.Line - 1
		return nil, "", problem
	}
	for rest := whole.after(0); rest.text != ""; {
		if strings.HasPrefix(rest.text, "//") {
			return events, rest.text, nil
		}
		event := WrittenEvent{Place: rest.place()}
		event.Place.Line += place.Line - 1
		var problem *Problem
		if event.Event, rest, problem = parseEvent(rest); problem != nil {
			return onLine(problem)
		}
		length := 0
		if event.Disturbance, length, err = readDisturbance(rest.text); err != nil {
			return onLine(rest.problem("%s", err))
		}
		rest = rest.after(length)
		events = append(events, event)
	}
	return events, "", nil
}

func parseEvent(source fragment) (Event, fragment, *Problem) {
	name, rest := source.name()
	event := Event{Action: name.text}
	if curly := rest.curlyQuote(); curly != nil {
		return event, rest, curly
	}
	switch {
	case strings.HasPrefix(source.text, "#"):
		return event, rest, source.problem("a comment starts with //, not with #")
	case disturbanceStart.MatchString(source.text):
		return event, rest, source.problem("an event has one disturbance, which follows it on the same line")
	case name.text == "":
		return event, rest, source.problem(`expected an event, such as Add("milk"); events are set apart by spaces`)
	case !strings.HasPrefix(rest.text, "("):
		return event, rest, nil
	}
	inside, after, closed := rest.bracketed()
	if !closed {
		return event, rest, rest.problem("this ( is never closed")
	}
	for _, argument := range inside.commaList() {
		parsed, problem := parseExpression(argument)
		if problem != nil {
			return event, rest, problem
		}
		value, err := literalValue(parsed.root)
		if err != nil {
			return event, rest, argument.problem("%s", err)
		}
		event.Arguments = append(event.Arguments, value)
	}
	return event, after, nil
}

// curlyQuote reports a curly quote that stands where a straight one was meant, in the first brackets.
func (f fragment) curlyQuote() *Problem {
	for offset, depth := 0, 0; offset < len(f.text); offset++ {
		switch f.text[offset] {
		case '(':
			depth++
		case ')':
			depth--
		case '"', '\'', '`':
			offset += max(syntax.QuotedLength(f.text[offset:])-1, 0)
		}
		for _, quote := range syntax.CurlyQuotes {
			if strings.HasPrefix(f.text[offset:], string(quote)) {
				return f.after(offset).problem(syntax.CurlyQuoteMessage, quote)
			}
		}
		if depth == 0 {
			break
		}
	}
	return nil
}

var errNotLiteral = errors.New(`an argument is a plain value, such as 7, true or "milk" in quotes`)

// literalValue evaluates the few forms that Format writes.
func literalValue(node ast.Node) (any, error) {
	switch node := node.(type) {
	case *ast.NilNode:
		return nil, nil
	case *ast.BoolNode:
		return node.Value, nil
	case *ast.IntegerNode:
		return node.Value, nil
	case *ast.FloatNode:
		return node.Value, nil
	case *ast.StringNode:
		return node.Value, nil
	case *ast.UnaryNode:
		if whole, isInteger := node.Node.(*ast.IntegerNode); isInteger && node.Operator == "-" {
			return -whole.Value, nil
		}
		if number, isFloat := node.Node.(*ast.FloatNode); isFloat && node.Operator == "-" {
			return -number.Value, nil
		}
	case *ast.BinaryNode:
		left, _ := literalValue(node.Left)
		right, _ := literalValue(node.Right)
		if head, isText := left.(string); isText && node.Operator == "+" {
			if tail, isText := right.(string); isText {
				return head + tail, nil
			}
		}
	case *ast.CallNode:
		if node.String() == "unique()" {
			return uniqueCall, nil
		}
		if len(node.Arguments) == 1 && node.Callee.String() == "secret" {
			if name, isText := node.Arguments[0].(*ast.StringNode); isText && isSecretName(name.Value) {
				return secretCall(name.Value), nil
			}
		}
	case *ast.ArrayNode:
		return literalList(node.Nodes)
	case *ast.MapNode:
		return literalRecord(node)
	}
	return nil, errNotLiteral
}

func literalList(nodes []ast.Node) (any, error) {
	list := make([]any, len(nodes))
	for index, item := range nodes {
		var err error
		if list[index], err = literalValue(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func literalRecord(node *ast.MapNode) (any, error) {
	record := map[string]any{}
	for _, item := range node.Pairs {
		pair := item.(*ast.PairNode)
		key, isName := pair.Key.(*ast.StringNode)
		value, err := literalValue(pair.Value)
		if !isName || err != nil {
			return nil, errNotLiteral
		}
		record[key.Value] = value
	}
	return record, nil
}

// ActionOf returns the action that carries an event out, or nil if CheckEvent refuses that.
func (s *Spec) ActionOf(event Event) *Action {
	if event.Kind == ActionEvent {
		return s.ActionNamed(event.Action)
	}
	action, _ := s.undeclaredAction(event)
	return action
}

// undeclaredAction returns the action of a claim or a raw event, which it makes the first time.
func (s *Spec) undeclaredAction(event Event) (*Action, error) {
	const mostKept = 1000
	s.undeclaredMutex.Lock()
	defer s.undeclaredMutex.Unlock()
	if known := s.undeclared[event.Action]; known != nil {
		return known, nil
	}
	action := &Action{Name: event.Action, at: loneFragment(event.Text)}
	var err error
	if event.Kind == ClaimEvent {
		action.checks, err = s.compileClaim(action.at)
	} else {
		action.raw, err = parseRawInput(event.Text)
	}
	if err != nil {
		return nil, err
	}
	if s.undeclared == nil || len(s.undeclared) > mostKept {
		s.undeclared = map[string]*Action{}
	}
	s.undeclared[event.Action] = action
	return action, nil
}

// CheckEvent reports why an event is not one of the spec's: an unknown action, wrong arguments, or a disturbance that it cannot have.
func (s *Spec) CheckEvent(event Event) error {
	if event.Kind != ActionEvent {
		action, err := s.undeclaredAction(event)
		if err != nil {
			return err
		}
		return s.checkDisturbance(event, action)
	}
	action := s.ActionNamed(event.Action)
	if action == nil {
		return fmt.Errorf("the spec has no action %s%s", event.Action, snapshot.DidYouMean(event.Action, s.actionNames()))
	}
	if len(event.Arguments) != len(action.Parameters) {
		return errors.New(arityMessage(action.Name, action.parameterNames(), len(event.Arguments)))
	}
	for index, parameter := range action.Parameters {
		if value := event.Arguments[index]; !parameter.holds.admits(value) {
			return fmt.Errorf("%s of %s is %s, and %s is not", parameter.Name, action.Name, article(parameter.holds), Format(value))
		}
	}
	return s.checkDisturbance(event, action)
}
