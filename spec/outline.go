package spec

import (
	"regexp"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/snapshot"
)

// Outline is a spec's statements as they were parsed, for one who writes them in another language. Nothing in it may be changed.
type Outline struct {
	// Widgets, Variables and Defines are by name. Initial lists the variables, each after those that it reads.
	Widgets map[string]*WidgetOutline
	Defines map[string]DefineOutline
	Initial []VariableOutline
	// Awaited are the widgets of which one shows once an app has started, unless there is a Ready.
	Awaited, Screens []*WidgetOutline
	// Predicted are the properties that are held to their values from the first snapshot on.
	Predicted  []PropertyOutline
	Expects    []RuleOutline
	Invariants []AssertionOutline
	Setup      []DeedOutline
	Ready      *Expression
	Ignored    []*regexp.Regexp
	// Apps are in the order of AppNames, and Options by name.
	Apps                        []*Expression
	Options                     map[string]*Expression
	Preparations, Resets, Stubs []LineOutline
	// IsBare says that only raw events run under the spec.
	IsBare bool

	spec    *Spec
	widgets map[*widget]*WidgetOutline
}

// Expression is a checked one. A nil pointer stands for one that was left out.
type Expression struct {
	Root  ast.Node
	Text  string
	Place Place
	// Folder is what a path in it is relative to.
	Folder string

	source fragment
}

// WidgetOutline is a widget, a list, a part or a screen.
type WidgetOutline struct {
	Name, App      string
	Parameters     []string
	Selector       *snapshot.Selector
	IsList, IsPage bool
	Parent         *WidgetOutline
	Parts          map[string]*WidgetOutline
	Place          Place
}

// DefineOutline is a define line.
type DefineOutline struct {
	Parameters []string
	Body       *Expression
}

// VariableOutline is a state line. NeedsApp says that its value comes from the first snapshot.
type VariableOutline struct {
	Name     string
	Value    *Expression
	NeedsApp bool
}

// PropertyOutline is a property of a widget or of a whole column. Attribute is that of the property attr.
type PropertyOutline struct {
	Widget              *WidgetOutline
	Property, Attribute string
}

// RuleOutline is a post or an expect. It is about the Path into a Variable, or else about a property of its Subject.
type RuleOutline struct {
	PropertyOutline
	Target, Subject, When *Expression
	// Value is nil for `any`. ReadsAfter says that it uses new().
	Value      *Expression
	ReadsAfter bool
	Variable   string
	Path       []*Expression
}

// AssertionOutline is a pre, check or invariant line.
type AssertionOutline struct {
	Title     string
	Condition *Expression
}

// DeedOutline is a do line. App is empty where only a run can tell.
type DeedOutline struct {
	Verb, App     string
	Widgets       []*Expression
	Operand, When *Expression
	Duration      time.Duration
}

// LineOutline is a prepare, serve, reset or stub line. Kind is its word, such as copy or url, and Record what follows its with or its =.
type LineOutline struct {
	Kind, Name    string
	Value, Record *Expression
}

// MoveOutline is a goto, enter, leave or finish line.
type MoveOutline struct {
	Keyword, To string
	When        *Expression
}

// ActionOutline is what an event does.
type ActionOutline struct {
	Parameters []string
	// Domains has an item for each parameter, which is nil unless the domain is a pre-condition.
	Domains        []*Expression
	On             []string
	Guards, Checks []AssertionOutline
	Deeds          []DeedOutline
	Posts          []RuleOutline
	Moves          []MoveOutline
	Within         time.Duration
	ReadsDialog    bool
	// Raw is the input of a raw event, but for its Targets. Aims has those, and Picks the index of each that is a list.
	Raw   *Input
	Aims  []*WidgetOutline
	Picks []int
}

func outlineOf(e *expression) *Expression {
	if e == nil {
		return nil
	}
	return &Expression{e.root, e.source.oneLine(), e.source.place(), e.source.resolvePath("."), e.source}
}

// Outline returns the spec's.
func (s *Spec) Outline() *Outline {
	o := &Outline{
		Widgets: map[string]*WidgetOutline{}, Defines: map[string]DefineOutline{}, Options: map[string]*Expression{},
		Ready: outlineOf(s.ready), IsBare: s.bare, spec: s, widgets: map[*widget]*WidgetOutline{},
	}
	for name, declared := range s.names {
		switch declared := declared.(type) {
		case *widget:
			o.Widgets[name] = o.widget(declared)
		case *define:
			o.Defines[name] = DefineOutline{declared.parameters, outlineOf(declared.body)}
		}
	}
	for _, declared := range s.widgets {
		if declared.parent == nil && !declared.isPage && !s.servesOnlySetup(declared) {
			o.Awaited = append(o.Awaited, o.widget(declared))
		}
	}
	for _, line := range s.options {
		o.Options[line.name] = outlineOf(line.value)
	}
	o.Initial = mapped(s.variables, func(v *variable) VariableOutline { return VariableOutline{v.name, outlineOf(v.initial), v.needsApp} })
	o.Screens = mapped(s.screens, func(declared *screen) *WidgetOutline {
		return &WidgetOutline{Name: declared.name, App: declared.in.name, Selector: declared.selector, IsList: true, Place: declared.at.place()}
	})
	o.Predicted = mapped(s.predicted, func(p prediction) PropertyOutline { return o.property(p.subject.widget, p.name) })
	o.Expects, o.Invariants, o.Setup = mapped(s.expects, o.rule), mapped(s.invariants, assertionOutline), deedOutlines(s.setup)
	o.Ignored = mapped(s.ignore, func(line ignoring) *regexp.Regexp { return line.pattern })
	o.Apps = mapped(s.apps, func(line *app) *Expression { return outlineOf(line.value) })
	o.Preparations = mapped(s.preparations, func(line *preparation) LineOutline {
		return LineOutline{line.kind, line.name, outlineOf(line.value), nil}
	})
	o.Resets = mapped(s.resets, func(line *reset) LineOutline {
		return LineOutline{line.kind, "", outlineOf(line.value), outlineOf(line.request)}
	})
	o.Stubs = mapped(s.stubs, func(line *stub) LineOutline {
		return LineOutline{"stub", "", outlineOf(line.pattern), outlineOf(line.reply)}
	})
	return o
}

func (o *Outline) widget(declared *widget) *WidgetOutline {
	if declared == nil || o.widgets[declared] != nil {
		return o.widgets[declared]
	}
	made := &WidgetOutline{
		Name: declared.name, App: declared.in.name, Parameters: declared.parameters, Selector: declared.selector,
		IsList: declared.isList, IsPage: declared.isPage, Parts: map[string]*WidgetOutline{},
	}
	if declared.at.file != nil {
		made.Place = declared.at.place()
	}
	o.widgets[declared] = made
	made.Parent = o.widget(declared.parent)
	for name, part := range declared.parts {
		made.Parts[name] = o.widget(part)
	}
	return made
}

func (o *Outline) property(declared *widget, name propertyName) PropertyOutline {
	return PropertyOutline{o.widget(declared), name.name, name.attribute}
}

func (o *Outline) rule(r *rule) RuleOutline {
	made := RuleOutline{Target: outlineOf(r.target), When: outlineOf(r.when), Value: outlineOf(r.value), ReadsAfter: r.readsAfter}
	if r.variable != nil {
		made.Variable, made.Path = r.variable.name, mapped(r.path, outlineOf)
	} else {
		made.PropertyOutline, made.Subject = o.property(r.widget, r.property), outlineOf(r.subject)
	}
	return made
}

func assertionOutline(a *assertion) AssertionOutline {
	return AssertionOutline{a.title, outlineOf(a.condition)}
}

func deedOutlines(deeds []*deed) (all []DeedOutline) {
	for index, d := range deeds {
		all = append(all, DeedOutline{d.verb.Name, appOf(deeds, index), mapped(d.widgets, outlineOf), outlineOf(d.operand), outlineOf(d.when), d.duration})
	}
	return all
}

// Action returns what an event does that CheckEvent accepts.
func (o *Outline) Action(event Event) ActionOutline {
	action := o.spec.ActionOf(event)
	made := ActionOutline{
		Parameters: action.parameterNames(), On: namesOf(action.on), Within: action.Within, ReadsDialog: action.readsDialog,
		Guards: mapped(action.guards, assertionOutline), Checks: mapped(action.checks, assertionOutline),
		Deeds: deedOutlines(action.deeds), Posts: mapped(action.posts, o.rule), Domains: make([]*Expression, len(action.Parameters)),
	}
	for index, parameter := range action.Parameters {
		if parameter.guards {
			made.Domains[index] = outlineOf(parameter.domain)
		}
	}
	for _, m := range action.moves {
		made.Moves = append(made.Moves, MoveOutline{m.keyword, m.target.text, outlineOf(m.when)})
	}
	if action.raw != nil {
		made.Raw = new(action.raw.Input)
		for _, subject := range action.raw.subjects {
			made.Aims, made.Picks = append(made.Aims, o.widget(subject.widget)), append(made.Picks, subject.index)
		}
	}
	return made
}

// Calls reports whether a call by that name goes to the spec's own widget or define.
func (o *Outline) Calls(name string) bool { return o.spec.callsDeclared(name) }

// MeansScreen reports whether a name that is no local stands for the current screen.
func (o *Outline) MeansScreen(name string) bool { return o.spec.meansScreen(name) }

// Argument returns an event's as an expression, with the call in place of any secret's value.
func (o *Outline) Argument(value any) (*Expression, error) {
	parsed, problem := parseExpression(loneFragment(Format(o.spec.NewModel(Environment{}).Conceal(value))))
	if problem != nil {
		return nil, problem
	}
	return outlineOf(parsed), nil
}

// Fold evaluates a node of an expression with no app, given the values of its local names and of the variables that it reads.
func (o *Outline) Fold(e *Expression, node ast.Node, locals, variables map[string]any) (any, error) {
	names := sortedKeys(locals)
	branch := &expression{source: e.source, root: node, parameters: names}
	a := &analyzer{spec: o.spec, used: []*expression{branch}}
	if a.compile(); a.problems != nil {
		return nil, a.problems[0]
	}
	state := &State{model: o.spec.NewModel(Environment{}), variables: slices.Repeat([]cell{{value: Unknown{}}}, len(o.spec.variables))}
	for _, declared := range o.spec.variables {
		if value, isKnown := variables[declared.name]; isKnown {
			state.variables[declared.index].value = value
		}
	}
	result, err := state.model.value(branch, state, state, mapped(names, func(name string) any { return locals[name] }))
	return result.value, err
}

// Stored returns a copy of a value with another at the end of a path, or false if there is no such place.
func Stored(container any, path []any, value any) (any, bool) {
	var keys []any
	inside := container
	for _, key := range path {
		switch outer := inside.(type) {
		case map[string]any:
			name := keyIn(outer, toText(key))
			keys, inside = append(keys, name), outer[name]
		case []any:
			index, err := position(key, len(outer))
			if err != nil {
				return nil, false
			}
			keys, inside = append(keys, index), outer[index]
		default:
			return nil, false
		}
	}
	return store(container, keys, value), true
}
