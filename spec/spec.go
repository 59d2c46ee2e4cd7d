// Package spec parses, checks and executes a .spec file: a state and an event
// go in, and the expected state comes out. It knows no device and no clock.
package spec

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// Limits of a spec.
const (
	maxFileBytes = 1 << 20
	maxFiles     = 100
	// maxNesting bounds the depth of values, and of chains of defines, as that of brackets is.
	maxNesting = syntax.MaxNesting
	// maxDomain bounds a domain that is a list. A range may be of any size.
	maxDomain = 100_000
	// maxValueSize bounds the bytes and items of one state variable.
	maxValueSize = 1 << 20
	// maxFuel bounds the items that one expression's loops visit.
	maxFuel = 10_000_000
)

// Spec is a loaded and type-checked spec. It is safe for concurrent use.
type Spec struct {
	// Files are the file that was loaded, and then those that it uses.
	Files   []*File
	Actions []*Action
	// Properties are those about intervals. A spec that has one runs on the real clock.
	Properties []*IntervalProperty
	// SetupOnce says that what setup leaves in cookies and storage serves later strings too.
	SetupOnce bool

	names        map[string]declaration
	widgets      []*widget
	variables    []*variable
	defines      []*define
	expects      []*rule
	invariants   []*assertion
	setup        []*deed
	resets       []*reset
	stubs        []*stub
	preparations []*preparation
	options      []*option
	apps         []*app
	screens      []*screen
	ready        *expression
	avoid        []*avoidance
	ignore       []ignoring
	disturbing   disturbing
	statements   []*Statement
	// secrets are the names of the environment variables that secret() reads, and NAME=VALUE for each value that Hide was given.
	secrets []string
	// bulk is what HideInBulk was given.
	bulk []string
	// compared are the widgets that some line holds the app to.
	compared []*widget
	// predicted are the properties that a post assigns and that need no argument to name.
	predicted []prediction
	// columns are the whole columns that a post or an expect is about.
	columns []property
	// predictsVisibility says that a post or an expect is about whether a predicted widget shows.
	predictsVisibility bool
	// read holds the declarations whose values bear on later events.
	read map[declaration]bool
	// builtIns are those that some expression calls or reads.
	builtIns []string
	// incomplete says that a used file is missing, so an unknown name may be declared there.
	incomplete bool
	// notes is nil unless the spec is read for an Index.
	notes *notes

	// bare says that it is what Bare left of a spec.
	bare bool

	undeclaredMutex sync.Mutex
	undeclared      map[string]*Action
}

// declaration is a *widget, a *variable or a *define.
type declaration interface{ declaredAt() fragment }

type named struct {
	name string
	at   fragment
}

func (n *named) declaredAt() fragment { return n.at }

type widget struct {
	named
	// path is the name with those of its parents, such as "rows.title".
	path       string
	parameters []string
	// selector is nil for page, and for a widget whose selector has an error.
	selector *snapshot.Selector
	isList   bool
	isPage   bool
	in       *placement
	parent   *widget
	parts    map[string]*widget
	// static refers to the widget, or to its whole column, if no parameter is needed to name it.
	static *reference
}

func (w *widget) inList() bool { return w != nil && (w.isList || w.parent.inList()) }

type variable struct {
	named
	index   int
	initial *expression
	holds   *valueType
	// needsApp says that its first value comes from the first snapshot.
	needsApp bool
}

type define struct {
	named
	index      int
	parameters []string
	body       *expression
}

// Action is a kind of event.
type Action struct {
	Name       string
	Place      Place
	Parameters []*Parameter
	// Weight is how often generators pick the action, relative to the others.
	Weight float64
	// Within is how long the outcome may take, or 0 for the run's timeout.
	Within time.Duration

	at        fragment
	broken    bool
	guards    []*assertion
	deeds     []*deed
	posts     []*rule
	checks    []*assertion
	phrases   []*phrase
	hasWeight bool
	// conjuncts are those of all its guards.
	conjuncts []*expression
	// on are the screens on which it is possible, or nil for any. onNames are as they were written.
	on      []*screen
	onNames []fragment
	moves   []*move
	// askedEarly are evaluated before its input, so that the server is asked in time.
	askedEarly []*expression
	// readsDialog says that its outcome mentions page.dialog.
	readsDialog bool
	// raw is set for the action of a raw event.
	raw *rawInput
}

// Parameter is one of an action's parameters.
type Parameter struct {
	Name string

	domain *expression
	holds  *valueType
	// from and to are set when the domain is a range, which is never enumerated.
	from, to *expression
	// guards says that the domain reads the state or a widget, and so is a pre-condition.
	guards bool
}

// assertion is a pre, check or invariant line.
type assertion struct {
	title     string
	condition *expression
	// conjuncts are the sides of the condition's outermost &&s, so that one that
	// is false decides it though another is unknown.
	conjuncts []*expression
	// sides are those of a claim that is one equality.
	sides []*expression
}

// rule is a post or expect line.
type rule struct {
	place        Place
	target, when *expression
	// value is nil for `any`.
	value *expression
	// onNames are the screens that its when begins with.
	onNames []fragment

	// A rule's target is a path into a variable, or a property of a widget.
	variable *variable
	path     []*expression
	widget   *widget
	subject  *expression
	property propertyName
	holds    *valueType
	// isStatic says that the subject is its widget's static reference.
	isStatic bool
	// readsAfter says that it uses new().
	readsAfter bool
}

// deed is a do line.
type deed struct {
	at       fragment
	verb     snapshot.Verb
	widgets  []*expression
	operand  *expression
	when     *expression
	duration time.Duration
	in       *placement
	// touches holds each widget operand's declaration, or nil where only a run can tell.
	touches []*widget
}

// avoidance is an avoid line, and ignoring an ignore line.
type avoidance struct {
	named
	selector *snapshot.Selector
}

type ignoring struct {
	pattern *regexp.Regexp
	place   Place
}

// Statement is the extent of one statement of a spec.
type Statement struct {
	Keyword  string
	Place    Place
	LastLine int
	// Uses are the places of the widgets, variables and defines that it reads or sets.
	Uses []Place

	expressions []*expression
}

// Statements returns the spec's statements in the order they were read.
func (s *Spec) Statements() []*Statement { return slices.Clone(s.statements) }

// ActionNamed returns the declared action with that name, or nil.
func (s *Spec) ActionNamed(name string) *Action {
	for _, action := range s.Actions {
		if action.Name == name {
			return action
		}
	}
	return nil
}

// Ignores returns the first ignore line that matches one of a crash's messages, or false.
func (s *Spec) Ignores(messages ...string) (Place, bool) {
	for _, line := range s.ignore {
		if slices.ContainsFunc(messages, func(message string) bool { return line.pattern.MatchString(snapshot.Plain(message)) }) {
			return line.place, true
		}
	}
	return Place{}, false
}

// Avoided returns the widgets of the tree that an avoid line matches.
func (s *Spec) Avoided(tree *snapshot.Tree) []snapshot.Widget {
	var avoided []snapshot.Widget
	for _, line := range s.avoid {
		for _, part := range tree.Parts() {
			avoided = append(avoided, part.Tree.Select(line.selector)...)
		}
	}
	return avoided
}

// ReadsBounds reports whether some selector depends on where widgets are.
func (s *Spec) ReadsBounds() bool {
	return slices.ContainsFunc(s.widgets, func(w *widget) bool { return !w.isPage && w.selector.ReadsBounds() }) ||
		slices.ContainsFunc(s.screens, func(declared *screen) bool { return declared.selector.ReadsBounds() })
}

// Names returns the names of the widgets, variables and defines.
func (s *Spec) Names() []string { return slices.Sorted(maps.Keys(s.names)) }

// WidgetNames returns the declared widgets and lists. A part's name starts with its parent's.
func (s *Spec) WidgetNames() []string {
	return mapped(s.widgets, func(declared *widget) string { return declared.path })
}

// CheckVerbs returns a problem for each do line whose verb the device lacks. If app is not empty, only the lines that go to that app count.
func (s *Spec) CheckVerbs(app, device string, verbs []string) error {
	var problems Problems
	check := func(deeds []*deed) {
		for index, deed := range deeds {
			if !slices.Contains(verbs, deed.verb.Name) && (app == "" || appOf(deeds, index) == app) {
				problems = append(problems, deed.at.problem("%s cannot %s", device, deed.verb.Name))
			}
		}
	}
	check(s.setup)
	for _, action := range s.Actions {
		check(action.deeds)
	}
	if problems == nil {
		return nil
	}
	return problems
}

// Problem returns an error at a place in one of the spec's files, with that line's text.
func (s *Spec) Problem(place Place, message string) *Problem {
	problem := &Problem{Place: place, Message: message}
	for _, file := range s.Files {
		if file.Path == place.File && place.Line > 0 && place.Line <= len(file.lineStarts) {
			problem.Line, _, _ = strings.Cut(file.Text[file.lineStarts[place.Line-1]:], "\n")
		}
	}
	return problem
}
