package spec

import (
	"fmt"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// analyzer infers the variables' types, checks every statement, and compiles the expressions.
type analyzer struct {
	spec     *Spec
	problems Problems
	// defined holds the type of each define for the argument types it was called with.
	defined  map[string]*valueType
	defining []*define
	// starting is the chain of variables whose first values are being checked.
	starting []*variable
	// acting is the action whose lines are being checked.
	acting *Action
	// used is every expression that will be run.
	used []*expression
}

// analyze repeats its pass until the variables' types stay the same, and reports the last pass's problems.
// It compiles only a spec that was read whole, since a statement that the loader refused leaves gaps.
func analyze(spec *Spec, isWhole bool) Problems {
	a := &analyzer{spec: spec}
	for previous, rounds := "", 0; rounds < 12; rounds++ {
		a.problems, a.used, a.defined = nil, nil, map[string]*valueType{}
		a.pass()
		current := fmt.Sprint(mapped(spec.variables, func(declared *variable) *valueType { return declared.holds }))
		if current == previous {
			break
		}
		previous = current
	}
	a.orderVariables()
	a.checkBeforeStart()
	a.checkTargets()
	a.checkIntervalUse()
	a.checkOutsideUse()
	if len(a.problems) == 0 && isWhole {
		a.compile()
		a.summarize()
	}
	return a.problems
}

func (a *analyzer) report(at fragment, format string, arguments ...any) {
	a.problems = append(a.problems, at.problem(format, arguments...))
}

// enter prepares to check an expression, which sees the parameters.
func (a *analyzer) enter(e *expression, parameters []*Parameter) scope {
	a.used = append(a.used, e)
	e.parameters, e.olds = nil, nil
	locals := map[string]*valueType{}
	for _, parameter := range parameters {
		e.parameters = append(e.parameters, parameter.Name)
		locals[parameter.Name] = parameter.holds
	}
	return scope{analyzer: a, expression: e, locals: locals}
}

// branch returns a node of e as an expression that can be run alone.
func (a *analyzer) branch(e *expression, node ast.Node) *expression {
	branch := e.branch(node)
	a.used = append(a.used, branch)
	return branch
}

func (a *analyzer) want(e *expression, parameters []*Parameter, what string, kinds ...kind) *valueType {
	if e == nil {
		return anyType
	}
	return a.enter(e, parameters).want(e.root, what, kinds...)
}

func (a *analyzer) variableType(declared *variable) *valueType {
	if declared.holds == nil {
		if slices.Contains(a.starting, declared) || len(a.starting) > maxNesting {
			return anyType
		}
		a.startVariable(declared)
	}
	return declared.holds
}

func (a *analyzer) startVariable(declared *variable) {
	first := anyType
	if declared.initial != nil {
		a.starting = append(a.starting, declared)
		first = a.enter(declared.initial, nil).check(declared.initial.root)
		a.starting = a.starting[:len(a.starting)-1]
		if first.holdsWidget() {
			a.report(declared.initial.source, "a variable holds a value, not a widget; add a property, such as .text")
		}
	}
	if declared.holds == nil {
		declared.holds = first
	}
	declared.holds = refine(declared.holds, first)
}

func (a *analyzer) pass() {
	spec := a.spec
	for _, variable := range spec.variables {
		a.startVariable(variable)
	}
	for _, action := range spec.Actions {
		a.action(action)
	}
	for _, declared := range spec.defines {
		if declared.body != nil {
			inside := a.enter(declared.body, nil)
			declared.body.parameters = declared.parameters
			for _, name := range declared.parameters {
				inside.locals[name] = anyType
			}
			a.defining = []*define{declared}
			inside.check(declared.body.root)
			a.defining = nil
		}
	}
	for _, expect := range spec.expects {
		a.rule(expect, nil, false)
	}
	for _, invariant := range spec.invariants {
		a.assertion(invariant, nil, "an invariant", "")
	}
	a.disturbing(spec.disturbing)
	for _, deed := range spec.setup {
		a.deed(deed, nil)
	}
	for _, line := range spec.resets {
		a.reset(line)
	}
	for _, line := range spec.preparations {
		a.preparation(line)
	}
	for _, line := range spec.stubs {
		a.stub(line)
	}
	for _, option := range spec.options {
		a.want(option.value, nil, "option "+option.name+" needs "+option.kind.description, option.kind.kinds...)
	}
	for _, declared := range spec.apps {
		a.want(declared.value, nil, "app needs a string", kindText)
	}
	for _, p := range spec.Properties {
		a.intervalProperty(p)
	}
	a.want(spec.ready, nil, "ready needs a boolean", kindBool)
}

func (a *analyzer) action(action *Action) {
	a.acting = action
	for index, parameter := range action.Parameters {
		parameter.holds = a.want(parameter.domain, action.Parameters[:index], "a domain must be a list", kindList).item()
		if parameter.domain == nil {
			continue
		}
		if parameter.holds.holdsWidget() {
			a.report(parameter.domain.source, "a domain holds values, not widgets; write indices(%s)", parameter.domain.source.oneLine())
		}
		parameter.guards = !parameter.domain.isConstant()
		domain := a.throughDefines(parameter.domain)
		if span, isBinary := domain.root.(*ast.BinaryNode); isBinary && span.Operator == ".." {
			parameter.from, parameter.to = a.branch(domain, span.Left), a.branch(domain, span.Right)
		}
	}
	action.conjuncts = nil
	for _, guard := range action.guards {
		a.assertion(guard, action.Parameters, "a pre", "")
		action.conjuncts = append(action.conjuncts, guard.conjuncts...)
	}
	for _, deed := range action.deeds {
		a.deed(deed, action.Parameters)
	}
	for _, post := range action.posts {
		a.rule(post, action.Parameters, true)
	}
	for _, check := range action.checks {
		a.assertion(check, action.Parameters, "a check", "old")
	}
	a.moves(action)
	if len(action.deeds)+len(action.checks)+len(action.posts)+len(action.moves) == 0 && !action.broken {
		a.report(action.at, "%s does nothing; give it a do line", action.Name)
	}
}

// throughDefines returns the body of the define that e only names, and otherwise e.
func (a *analyzer) throughDefines(e *expression) *expression {
	for range maxNesting {
		name, isName := e.root.(*ast.IdentifierNode)
		if !isName || slices.Contains(e.parameters, name.Value) {
			break
		}
		declared, isDefine := a.spec.names[name.Value].(*define)
		if !isDefine || declared.body == nil {
			break
		}
		e = declared.body
	}
	return e
}

func (a *analyzer) assertion(assertion *assertion, parameters []*Parameter, what, shift string) {
	inside := a.enter(assertion.condition, parameters)
	inside.shift = shift
	inside.want(assertion.condition.root, what+" must be a boolean", kindBool)
	assertion.conjuncts = nil
	var split func(node ast.Node)
	split = func(node ast.Node) {
		if both, isBinary := node.(*ast.BinaryNode); isBinary && (both.Operator == "&&" || both.Operator == "and") {
			split(both.Left)
			split(both.Right)
			return
		}
		assertion.conjuncts = append(assertion.conjuncts, a.branch(assertion.condition, node))
	}
	split(assertion.condition.root)
}

func (a *analyzer) deed(deed *deed, parameters []*Parameter) {
	deed.touches = nil
	for _, operand := range deed.widgets {
		found := a.enter(operand, parameters).check(operand.root)
		switch subject := subjectOf(found); {
		case found.kind == kindList && subject != nil:
			a.report(operand.source, "%s is a list; %s needs one of its items, such as [0]", subject.path, deed.verb.Name)
		case !found.may(kindWidget):
			a.report(operand.source, "%s needs a declared widget, not %s", deed.verb.Name, article(found))
		case subject != nil && subject.isPage && deed.verb.Operand != snapshot.DirectionOperand:
			a.report(operand.source, "page takes only scroll and swipe")
		}
		deed.touches = append(deed.touches, found.widget)
	}
	a.checkPlacement(deed)
	if deed.when != nil {
		inside := a.enter(deed.when, parameters)
		inside.shift = "old"
		inside.want(deed.when.root, "a when must be a boolean", kindBool)
	}
	if deed.operand == nil {
		return
	}
	// A bare direction is a word unless the spec gives it a meaning of its own.
	if word, isName := deed.operand.root.(*ast.IdentifierNode); isName && deed.verb.Operand == snapshot.DirectionOperand {
		isParameter := slices.ContainsFunc(parameters, func(parameter *Parameter) bool { return parameter.Name == word.Value })
		if _, declared := a.spec.names[word.Value]; !declared && !isParameter && slices.Contains(snapshot.Directions(), word.Value) {
			deed.operand.root = &ast.StringNode{Value: word.Value}
		}
	}
	a.want(deed.operand, parameters, deed.verb.Name+" needs a string", kindText, kindInt, kindFloat)
	if literal, isLiteral := deed.operand.root.(*ast.StringNode); isLiteral {
		if err := checkOperand(deed.verb, literal.Value); err != nil {
			a.report(deed.operand.source, "%s", err)
		}
	}
}

func checkOperand(verb snapshot.Verb, text string) (err error) {
	switch verb.Operand {
	case snapshot.KeyOperand:
		_, err = snapshot.ParseChord(text)
	case snapshot.HeldKeysOperand:
		_, err = snapshot.ParseHeld(text)
	case snapshot.DirectionOperand:
		if !slices.Contains(snapshot.Directions(), text) {
			err = fmt.Errorf("%q is not a direction; they are up, down, left and right", text)
		}
	case snapshot.DurationOperand:
		if duration, _ := time.ParseDuration(text); duration <= 0 {
			err = fmt.Errorf("%q is not a duration, such as 500ms or 3s", text)
		}
	default:
	}
	return err
}

// orderVariables puts each variable after those that its first value reads.
func (a *analyzer) orderVariables() {
	var ordered []*variable
	placed := map[*variable]bool{}
	var place func(declared *variable)
	place = func(declared *variable) {
		if done, seen := placed[declared]; seen {
			if !done {
				a.report(declared.at, "the first value of %s depends on itself", declared.name)
			}
			return
		}
		placed[declared] = false
		for _, needed := range readsOf[*variable](declared.initial) {
			place(needed)
			declared.needsApp = declared.needsApp || needed.needsApp
		}
		declared.needsApp = declared.needsApp || declared.initial.readsApp() || declared.initial != nil && declared.initial.reads.has(screenWord)
		declared.index, placed[declared] = len(ordered), true
		ordered = append(ordered, declared)
	}
	for _, declared := range a.spec.variables {
		place(declared)
	}
	a.spec.variables = ordered
}

// checkBeforeStart checks that what runs before the first snapshot does not need it.
func (a *analyzer) checkBeforeStart() {
	settings := slices.Concat(
		mapped(a.spec.apps, func(line *app) *expression { return line.value }),
		mapped(a.spec.options, func(line *option) *expression { return line.value }),
		mapped(a.spec.preparations, func(line *preparation) *expression { return line.value }),
	)
	for _, line := range a.spec.resets {
		settings = append(settings, line.value, line.request)
	}
	for _, line := range a.spec.stubs {
		settings = append(settings, line.pattern, line.reply)
	}
	early := []*expression{a.spec.ready}
	for _, deed := range a.spec.setup {
		early = append(append(early, deed.operand, deed.when), deed.widgets...)
	}
	for _, setting := range settings {
		if widgets := readsOf[*widget](setting); widgets != nil {
			a.report(setting.source, "this is read before the app starts, so it cannot use the widget %s", widgets[0].path)
		} else if setting.readsApp() {
			a.report(setting.source, "this is read before the app starts, so it cannot fetch")
		}
	}
	for _, e := range append(settings, early...) {
		if e != nil && e.reads.has(screenWord) {
			a.report(e.source, "this is read before the first snapshot, which tells the screen")
		}
		for _, variable := range readsOf[*variable](e) {
			if variable.needsApp {
				a.report(e.source, "this is read before the first snapshot, which the first value of %s needs", variable.name)
			}
		}
	}
}
