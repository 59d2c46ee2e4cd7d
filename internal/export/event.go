package export

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// event writes the step for an event, and returns the model after it.
func (w *writer) event(entry gen.Entry, before moment) (string, moment) {
	w.early, w.nodes, w.numbers = nil, 0, map[string]int{}
	action, title := w.outline.Action(entry.Event), w.mask(entry.String())
	if action.Raw != nil {
		return step(title, w.raw(action, entry.Place), "await verify();"), before
	}
	s := scope{writer: w, now: before, other: before}
	for index, name := range action.Parameters {
		argument, err := w.outline.Argument(entry.Arguments[index])
		if w.fail(err); err != nil {
			return "", before
		}
		s = s.with(name, scope{writer: w, now: before}.translate(argument))
	}
	if guards := s.guards(action, entry); guards != nil {
		w.early = append(w.early, block("await holds(async () => {", guards, "});"))
	}
	if len(action.On) == 1 {
		s.now.screen = known(action.On[0])
	}
	inputs := s.inputs(action.Deeds, true)
	after, assertions := s.outcome(action)
	later := scope{writer: w, locals: s.locals, now: after, other: s.now.past()}
	for _, check := range action.Checks {
		assertions = append(assertions, later.assertion("check "+check.Title, check.Condition)...)
	}
	var options []string
	if action.Within != 0 {
		options = append(options, fmt.Sprint("timeout: ", action.Within.Milliseconds()))
		w.lasts += action.Within
	}
	if action.ReadsDialog {
		options = append(options, "readsDialog: true")
	}
	verify := verification(append(assertions, w.standing(after)...), options)
	return step(title, slices.Concat(w.recorded(entry), w.early, inputs, []string{verify})...), after
}

func step(title string, lines ...string) string {
	return block("await test.step("+quote(title)+", async () => {", lines, "});")
}

func verification(assertions, options []string) string {
	switch {
	case options != nil:
		return block("await verify(async () => {", assertions, "}, "+object(options)+");")
	case assertions != nil:
		return block("await verify(async () => {", assertions, "});")
	}
	return "await verify();"
}

// recorded quotes what the file says that the event should give, where the test has to work that out as it runs.
func (w *writer) recorded(entry gen.Entry) (lines []string) {
	for _, line := range entry.Expected {
		if outcome, isPost := strings.CutPrefix(strings.TrimSpace(line), "post "); isPost && w.early != nil && !strings.HasSuffix(outcome, "?") {
			lines = append(lines, comment("When it was recorded, this was to give "+w.mask(strings.TrimSpace(outcome))))
		}
	}
	return lines
}

// guards returns the assertions that the event is possible. One that the model alone rules out is an error.
func (s scope) guards(action spec.ActionOutline, entry gen.Entry) (lines []string) {
	require := func(title string, holds term, assertions []string) {
		if holds.is(false) {
			s.fail(&spec.Problem{Place: entry.Place, Message: fmt.Sprintf("%s is not possible here: %s does not hold", s.mask(entry.String()), title)})
		}
		lines = append(lines, assertions...)
	}
	if action.On != nil {
		screens := known(each(action.On, func(name string) any { return name }))
		holds := isIn(s.now.screen, screens)
		title := "on " + strings.Join(action.On, " or ")
		require(title, holds, truth(title, holds))
	}
	for index, domain := range action.Domains {
		if domain != nil {
			name := action.Parameters[index]
			holds := s.translateAs(domain, &ast.BinaryNode{Operator: "in", Left: &ast.IdentifierNode{Value: name}, Right: domain.Root}, false)
			title := name + " in " + domain.Text
			require(title, holds, truth(title, holds))
		}
	}
	for _, guard := range action.Guards {
		require("pre "+guard.Title, s.translate(guard.Condition), s.assertion("pre "+guard.Title, guard.Condition))
	}
	return lines
}

func isIn(item, list term) term {
	if item.isKnown {
		return known(slices.Contains(list.constant.([]any), item.constant))
	}
	return calling("isIn", item, list)
}

func truth(title string, holds term) []string {
	if holds.is(true) {
		return nil
	}
	return []string{call("expect", holds.code, quote(title)) + ".toBe(true);"}
}

// assertion writes a condition as one expect for each side of its outermost &&s, and an equality with both of its values.
func (s scope) assertion(title string, condition *spec.Expression) []string {
	return s.conjunct(fmt.Sprintf("%s (%s)", title, where(condition.Place)), condition, condition.Root)
}

func where(place spec.Place) string {
	if place.File == "" {
		return "an event"
	}
	return fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line)
}

func (s scope) conjunct(title string, condition *spec.Expression, node ast.Node) []string {
	s.source = condition
	if binary, isBinary := node.(*ast.BinaryNode); isBinary && !s.isConstant(node, false) {
		switch binary.Operator {
		case "&&", "and":
			return append(s.conjunct(title, condition, binary.Left), s.conjunct(title, condition, binary.Right)...)
		case "==":
			actual, expected := s.translateAs(condition, binary.Left, false), s.translateAs(condition, binary.Right, false)
			return []string{call("expect", spelled(actual, "plain"), quote(title)) + call(".toEqual", spelled(expected, "plain")) + ";"}
		}
	}
	return truth(title, s.translateAs(condition, node, false))
}

// spelled returns a value as the test's function plain or collapsed would.
func spelled(value term, function string) string {
	if !value.isKnown {
		return call(function, value.code)
	}
	code, _ := literal(value.constant, map[string]func(string) string{"plain": snapshot.Plain, "collapsed": snapshot.Collapse}[function])
	return code
}

func guarded(condition term, line string) string {
	if condition.is(true) {
		return line
	}
	return "if (" + condition.code + ") " + line
}

// comparison writes a post's or an expect's. function reads the property.
func comparison(rule spec.RuleOutline, function string, subject term, value *term) string {
	reading := propertyCall(function, subject.code, rule.PropertyOutline)
	if value == nil {
		return reading + ";"
	}
	spelling := "plain"
	if rule.Property == "text" || rule.Property == "name" {
		spelling = "collapsed"
	}
	title := fmt.Sprintf("%s (%s)", rule.Target.Text, where(rule.Target.Place))
	return call("expect", reading, quote(title)) + call(".toEqual", spelled(*value, spelling)) + ";"
}

func propertyCall(function, subject string, property spec.PropertyOutline) string {
	if property.Property == "attr" {
		return call("await "+function, subject, quote(property.Property), quote(property.Attribute))
	}
	return call("await "+function, subject, quote(property.Property))
}

// standing returns the assertions that hold in every state.
func (w *writer) standing(now moment) (lines []string) {
	s := scope{writer: w, now: now, other: now}
	for _, rule := range w.outline.Expects {
		if applies := s.condition(rule.When); !applies.is(false) {
			subject, value := s.translateAs(rule.Subject, rule.Subject.Root, true), s.translate(rule.Value)
			lines = append(lines, guarded(applies, comparison(rule, "expected", subject, &value)))
		}
	}
	for _, invariant := range w.outline.Invariants {
		lines = append(lines, s.assertion("invariant: "+invariant.Title, invariant.Condition)...)
	}
	return lines
}

// settled returns a term whose value is worked out before the input, if a condition holds then.
func (s scope) settled(name string, condition, value term) term {
	if condition.is(true) {
		s.fail(value.err)
	}
	if !value.waits() {
		return value
	}
	value.code, value.binds = s.ahead(name, choice(condition, value, known(nil)).code), asAtom
	return value
}

// outcome returns the model after an action, and what the step then asserts of its posts and its screen.
func (s scope) outcome(action spec.ActionOutline) (after moment, assertions []string) {
	after = s.now
	after.variables = maps.Clone(after.variables)
	type latePost struct {
		rule    spec.RuleOutline
		applies term
		path    []term
	}
	var late []latePost
	var compared []string
	for _, rule := range action.Posts {
		applies := s.settled("applies", known(true), s.condition(rule.When))
		if applies.is(false) {
			continue
		}
		path := each(rule.Path, func(key *spec.Expression) term { return s.settled("key", applies, s.translate(key)) })
		switch {
		case rule.Variable == "":
			subject := s.settled("target", applies, s.translateAs(rule.Subject, rule.Subject.Root, true))
			var value *term
			if rule.Value != nil {
				value = new(s.settled("wanted", applies, s.translate(rule.Value)))
			}
			compared = append(compared, guarded(applies, comparison(rule, "posted", subject, value)))
		case rule.ReadsAfter:
			late = append(late, latePost{rule, applies, path})
		default:
			value := s.translate(rule.Value)
			if applies.is(true) {
				s.fail(value.err)
			}
			after.variables[rule.Variable] = s.keep(&s.early, rule.Variable, assigned(after.variables[rule.Variable], applies, path, value))
		}
	}
	afterwards := scope{writer: s.writer, locals: s.locals, now: s.now.past(), other: after}
	after, assertions = afterwards.travel(action.Moves)
	afterwards.other = after
	after.variables = maps.Clone(after.variables)
	for _, post := range late {
		name := post.rule.Variable
		after.variables[name] = s.keep(&assertions, name, assigned(after.variables[name], post.applies, post.path, afterwards.translate(post.rule.Value)))
	}
	return after, append(assertions, compared...)
}

// assigned returns a variable's value after a post.
func assigned(variable, applies term, path []term, value term) term {
	if len(path) == 0 {
		return choice(applies, value, variable)
	}
	if !slices.ContainsFunc(append([]term{variable, value}, path...), func(part term) bool { return !part.isKnown }) {
		if changed, fits := spec.Stored(variable.constant, each(path, func(key term) any { return key.constant }), value.constant); fits {
			return choice(applies, known(changed), variable)
		}
	}
	return choice(applies, term{code: call("stored", variable.code, array(codes(path)), value.code)}, variable)
}

// travel returns the later moment on the screen that the moves lead to, and the assertions that it shows.
func (s scope) travel(moves []spec.MoveOutline) (after moment, assertions []string) {
	after = s.other
	if len(s.outline.Screens) == 0 {
		return after, nil
	}
	entered, from := s.now.entered, s.now.entered.code
	for _, move := range moves {
		if move.Keyword == "finish" {
			continue
		}
		fires := s.condition(move.When)
		to := map[string]string{"goto": "[..." + from + ".slice(0, -1), " + quote(move.To) + "]", "enter": "[..." + from + ", " + quote(move.To) + "]", "leave": from + ".slice(0, -1)"}
		entered = choice(fires, term{code: to[move.Keyword]}, entered)
		if fires.is(true) && move.To != "" {
			after.screen = known(move.To)
		} else if !fires.is(false) {
			after.screen = term{}
		}
	}
	if entered.code != from {
		after.entered = s.keep(&assertions, "screens", entered)
	}
	if !after.screen.isKnown {
		after.screen = term{code: after.entered.code + ".at(-1)"}
	}
	return after, append(assertions, call("await expectScreen", "screens", after.entered.code)+";")
}

// inputs writes do lines. An action's operands are those of the time before its first input, and the setup's those of each line's turn.
func (s scope) inputs(deeds []spec.DeedOutline, isAction bool) (lines []string) {
	for _, deed := range deeds {
		turn, operands := s, s
		if isAction && lines != nil {
			turn.other, operands.now = s.now.past(), s.now.past()
		}
		applies := turn.condition(deed.When)
		if applies.is(false) {
			continue
		}
		arguments := each(deed.Widgets, func(e *spec.Expression) string { return operands.translate(e).code })
		if deed.Verb == "upload" {
			arguments = append(arguments, quote(s.path(deed.Operand.Folder)))
		}
		if deed.Operand != nil {
			operand := operands.translate(deed.Operand)
			if arguments = append(arguments, operand.code); deed.Verb == "wait" {
				duration, err := time.ParseDuration(fmt.Sprint(operand.constant))
				if deed.Duration = duration; err != nil {
					s.refuse(deed.Operand.Place, "the test needs a duration that does not depend on the app")
				}
			}
		}
		lines = append(lines, guarded(applies, s.input(deed.Verb, deed.App, len(deed.Widgets) > 0, arguments, deed.Duration)))
	}
	return lines
}

// longestWait is the longest that a test sits out. One with a longer wait moves the page's clock.
const longestWait = 5 * time.Second

func (w *writer) input(verb, app string, hasWidget bool, arguments []string, duration time.Duration) string {
	switch {
	case verb == "wait":
		arguments = []string{fmt.Sprint(max(duration.Milliseconds(), 1))}
		w.lasts += duration
		w.skipsTime = w.skipsTime || duration > longestWait && !w.RealClock
	case !hasWidget && len(w.outline.Apps) > 1 && verb == "accept" && arguments == nil:
		arguments = []string{"undefined", quote(app)}
	case !hasWidget && len(w.outline.Apps) > 1:
		arguments = append(arguments, quote(app))
	}
	return call("await "+verb, arguments...) + ";"
}

func (w *writer) raw(action spec.ActionOutline, place spec.Place) string {
	var arguments []string
	for index, aim := range action.Aims {
		subject := w.widget(aim, place)
		if aim.IsList {
			subject += fmt.Sprintf(".at(%d)", action.Picks[index])
		}
		arguments = append(arguments, subject)
	}
	for _, point := range action.Raw.Points {
		arguments = append(arguments, fmt.Sprint(point.X), fmt.Sprint(point.Y))
	}
	if action.Raw.HasText {
		text, err := w.outline.Argument(action.Raw.Text)
		if w.fail(err); err == nil {
			arguments = append(arguments, scope{writer: w}.translate(text).code)
		}
	}
	return w.input(action.Raw.Verb, "", len(action.Aims) > 0, arguments, action.Raw.Duration)
}
