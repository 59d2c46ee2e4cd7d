package spec

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// blindVerbs go to points of the screen, and only a raw event has them.
var blindVerbs = map[string]int{"tap": 1, "stroke": 2}

// Raw is one input that needs no spec, since it names its widgets by their selectors.
type Raw struct {
	Verb string
	// Widgets are selectors, or "page". A selector may end in an index among its matches, as in checkbox[2].
	Widgets []string
	// Text is the operand, if HasText. That of wait is a duration.
	Text    string
	HasText bool
	// Points are where a tap or a stroke goes.
	Points []image.Point
}

// Event returns the input as an event, such as `do click button "Add"`.
func (r Raw) Event() Event {
	operands := slices.Clone(r.Widgets)
	for _, point := range r.Points {
		operands = append(operands, strconv.Itoa(point.X), strconv.Itoa(point.Y))
	}
	if r.Verb == "wait" {
		operands = append(operands, r.Text)
	} else if r.HasText {
		operands = append(operands, strconv.Quote(r.Text))
	}
	return newEvent(RawEvent, r.Verb+" "+strings.Join(operands, ", "))
}

// IsRaw reports whether the event is a raw input, and none of a spec's actions.
func (e Event) IsRaw() bool { return e.Kind == RawEvent }

// IsBlind reports whether the event is a raw one that goes to points of the screen.
func (e Event) IsBlind() bool {
	verb, _, _ := strings.Cut(e.Text, " ")
	return e.IsRaw() && blindVerbs[verb] > 0
}

// ParseRaw reads what follows the `do` of a raw event, and returns the comment after it too.
func ParseRaw(text string) (event Event, comment string, err error) {
	source := loneFragment(text)
	if at := source.find(func(offset int) bool { return strings.HasPrefix(text[offset:], "//") }); at >= 0 {
		text, comment = text[:at], text[at:]
	}
	text, disturbance, err := CutDisturbance(text)
	event = newEvent(RawEvent, text)
	event.Disturbance = disturbance
	if err == nil {
		_, err = parseRawInput(event.Text)
	}
	return event, comment, err
}

// rawInput is a raw event's input, before it belongs to a model.
type rawInput struct {
	Input
	subjects []*reference
}

func parseRawInput(text string) (*rawInput, error) {
	source := loneFragment(text)
	if at := source.find(func(offset int) bool { return strings.IndexAny(text[offset:], syntax.CurlyQuotes) == 0 }); at >= 0 {
		return nil, fmt.Errorf(syntax.CurlyQuoteMessage, []rune(text[at:])[0])
	}
	word, rest := source.name()
	raw, operands := &rawInput{Input: Input{Verb: word.text, written: text}}, rest.commaList()
	if points, isBlind := blindVerbs[word.text]; isBlind {
		return raw, raw.readPoints(operands, points)
	}
	verb, err := findVerb(word.text)
	if err != nil {
		return nil, err
	}
	if len(operands) != operandCount(verb, len(operands)) {
		return nil, errors.New("expected: do " + strings.ReplaceAll(verb.Usage, "WIDGET", "SELECTOR"))
	}
	for _, operand := range operands[:verb.Widgets] {
		subject, err := rawSubject(operand.text)
		if err != nil {
			return nil, err
		}
		raw.subjects = append(raw.subjects, subject)
	}
	if len(operands) > verb.Widgets {
		err = raw.readOperand(verb, operands[verb.Widgets].text)
	}
	return raw, err
}

func (r *rawInput) readPoints(operands []fragment, points int) error {
	wrong := fmt.Errorf("expected: do %s %s, in whole pixels", r.Verb, strings.Join(slices.Repeat([]string{"X, Y"}, points), ", "))
	if len(operands) != 2*points {
		return wrong
	}
	for pair := range slices.Chunk(operands, 2) {
		x, xErr := strconv.ParseUint(pair[0].text, 10, 15)
		y, yErr := strconv.ParseUint(pair[1].text, 10, 15)
		if xErr != nil || yErr != nil {
			return wrong
		}
		r.Points = append(r.Points, image.Pt(int(x), int(y)))
	}
	return nil
}

func (r *rawInput) readOperand(verb snapshot.Verb, text string) (err error) {
	if verb.Operand == snapshot.DurationOperand {
		if r.Duration, err = time.ParseDuration(text); err != nil || r.Duration <= 0 {
			return errors.New("expected a duration with its unit, such as 500ms, 3s or 2m")
		}
		return nil
	}
	if r.Text, err = strconv.Unquote(text); err != nil {
		return fmt.Errorf("%s needs a text in double quotes, and this is %s", verb.Name, text)
	}
	r.HasText = true
	if verb.Name == "upload" {
		return errors.New("upload needs a spec, beside which its file is found")
	}
	return checkOperand(verb, r.Text)
}

var rawIndexPattern = regexp.MustCompile(`\s*\[(\d{1,6})\]$`)

func rawSubject(text string) (*reference, error) {
	if text == "page" {
		return &reference{widget: pageWidget()}, nil
	}
	subject := &reference{widget: &widget{in: &placement{}}}
	if match := rawIndexPattern.FindStringSubmatch(text); match != nil {
		text, subject.picked, subject.widget.isList = strings.TrimSuffix(text, match[0]), true, true
		subject.index, _ = strconv.Atoi(match[1])
	}
	var err error
	subject.widget.selector, err = snapshot.ParseSelector(text)
	subject.widget.name, subject.widget.path, subject.widget.at = text, text, loneFragment("")
	return subject, err
}

func (r *rawInput) inModel(model *Model) Input {
	input := r.Input
	for _, subject := range r.subjects {
		input.Targets = append(input.Targets, Target{model: model, subject: subject})
	}
	return input
}

// Bare returns the spec without its model: what starts the app, and its avoid and ignore lines. Raw events run under it.
func (s *Spec) Bare() *Spec {
	if s.bare {
		return s
	}
	return &Spec{
		bare: true, Files: s.Files, SetupOnce: s.SetupOnce, names: s.names, widgets: s.awaitedWidgets(), variables: s.variables, defines: s.defines,
		setup: s.setup, resets: s.resets, options: s.options, apps: s.apps, ready: s.ready, avoid: s.avoid, ignore: s.ignore,
		secrets: s.secrets, bulk: s.bulk, builtIns: s.builtIns, stubs: s.stubs, preparations: s.preparations,
		disturbing: disturbing{patterns: s.disturbing.patterns},
	}
}

// awaitedWidgets are those whose showing says that the app has started. Without its screens, a spec might wait for one that comes later.
func (s *Spec) awaitedWidgets() []*widget {
	if s.screens != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.widgets), s.servesOnlySetup)
}
