package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/secret"
)

// Environment is what differs between strings for the same spec.
type Environment struct {
	// Unique is the value of unique(), and Worker that of worker().
	Unique string
	Worker int
	// Locale, such as de-DE, settles how number() reads "1.234".
	Locale string
	// Sightings, if not nil, is told what the selectors match.
	Sightings *Sightings
	// Outside is nil where no app runs.
	Outside Outside
}

// Model runs a spec for one string. It and its states belong to one goroutine.
type Model struct {
	spec        *Spec
	environment Environment
	evaluator   evaluator
	concealer   *strings.Replacer
	selectors   map[string]*snapshot.Selector
	shown       map[*widget]bool
	// first is the first snapshot, from which domains are guessed where there is no device.
	first *view
	// isGiving holds while an input is worked out just before it is given.
	isGiving bool
}

// NewModel returns a model of the spec that has not seen the app yet.
func (s *Spec) NewModel(environment Environment) *Model {
	model := &Model{spec: s, environment: environment, selectors: map[string]*snapshot.Selector{}, shown: map[*widget]bool{}}
	model.evaluator.model = model
	var pairs []string
	for _, read := range secret.LongestFirst(s.readSecrets()) {
		pairs = append(pairs, read.Value, secretCall(read.Name))
	}
	if slices.Contains(s.builtIns, "unique") && environment.Unique != "" {
		pairs = append(pairs, environment.Unique, uniqueCall)
	}
	if pairs != nil {
		model.concealer = strings.NewReplacer(pairs...)
	}
	return model
}

// Spec returns the spec that the model runs.
func (m *Model) Spec() *Spec { return m.spec }

// initial works out the first state. With no view, what needs the app is unknown, also where an expect leads back to the variable.
func (m *Model) initial(view *view, visits ...*visit) (*State, error) {
	state := &State{model: m, view: view, variables: slices.Repeat([]cell{{Unknown{}, true}}, len(m.spec.variables)), predictions: slices.Clone(m.spec.predicted)}
	state.visits = visits
	for _, declared := range m.spec.variables {
		var err error
		if state.variables[declared.index], err = m.value(declared.initial, state, nil, nil); err != nil {
			return nil, err
		}
	}
	return state, nil
}

// Start returns the first state, and the expects and invariants compared with
// the first snapshot. If tree is nil, all that the app would show is unknown.
// An error is a *Problem or an *AppError.
func (m *Model) Start(tree *snapshot.Tree) (*State, []Check, error) {
	visits, err := m.spec.startVisits(tree)
	if err != nil {
		return nil, nil, err
	}
	m.first = nil
	if tree != nil {
		m.first = m.view(tree)
	}
	seen := m.first
	if m.spec.bare {
		seen = nil // Its variables serve only setup, so nothing that the app shows can be wrong for them.
	}
	state, err := m.initial(seen, visits...)
	if err != nil {
		return nil, nil, err
	}
	state.view = m.first
	if tree == nil {
		return state, nil, nil
	}
	for index := range state.predictions {
		predicted := &state.predictions[index]
		if predicted.value, _, err = m.first.read(predicted.property); err != nil {
			return nil, nil, err
		}
	}
	checks, err := state.standing(nil)
	return state, checks, err
}

// setting evaluates an expression that is read before the app starts.
func (m *Model) setting(e *expression) (any, error) {
	state, err := m.initial(nil)
	if err != nil {
		return nil, err
	}
	result, err := m.value(e, state, nil, nil)
	return result.value, err
}

// SetupLength returns how many do lines the setup has.
func (s *Spec) SetupLength() int { return len(s.setup) }

// SetupInput evaluates one of the setup's do lines on what the app shows, and reports whether its when may hold.
func (m *Model) SetupInput(index int, tree *snapshot.Tree) (Input, bool, error) {
	state, err := m.initial(nil)
	if err != nil {
		return Input{}, false, err
	}
	state.view, state.defined = m.view(tree), nil
	return state.plan(m.spec.setup, index, nil)
}

// Ready returns "" if the app has started, and otherwise what is still missing.
func (m *Model) Ready(tree *snapshot.Tree) (missing string, err error) {
	if m.spec.ready == nil {
		names := m.spec.AppNames()
		if names == nil {
			names = []string{""}
		}
		for _, name := range names {
			if missing := m.anyWidgetMissing(name, tree); missing != "" {
				return strings.TrimPrefix(name+": "+missing, ": "), nil
			}
		}
		return "", nil
	}
	state, err := m.initial(nil)
	if err != nil {
		return "", err
	}
	state.view, state.defined = m.view(tree), nil
	ready := &assertion{title: m.spec.ready.source.oneLine(), condition: m.spec.ready, conjuncts: []*expression{m.spec.ready}}
	check, err := state.assert(ready, KindCheck, nil, nil)
	if err != nil || check.OK {
		return "", err
	}
	return fmt.Sprintf("ready %s (%s)", check.Message(), check.Place), nil
}

// anyWidgetMissing is the default ready. A widget that only setup uses, such
// as the password box, does not show that the app behind it has started.
func (m *Model) anyWidgetMissing(app string, all *snapshot.Tree) string {
	if slices.ContainsFunc(m.spec.showing(all), func(shown *screen) bool { return shown.in.name == app }) {
		return ""
	}
	tree := all.App(app)
	var awaited []*widget
	for _, declared := range m.spec.widgets {
		if declared.parent == nil && !declared.isPage && declared.in.name == app && !m.spec.servesOnlySetup(declared) {
			awaited = append(awaited, declared)
		}
	}
	if len(m.spec.widgets) == 0 && !slices.ContainsFunc(tree.Widgets(), func(w snapshot.Widget) bool { return w.IsControl() || w.Name != "" || w.Text() != "" }) {
		return "it shows nothing"
	}
	if len(awaited) == 0 || slices.ContainsFunc(awaited, func(w *widget) bool { return len(tree.Select(w.selector)) > 0 }) {
		return ""
	}
	return "no declared widget shows; " + noMatch(tree, awaited[0].path, awaited[0].selector)
}

func (s *Spec) servesOnlySetup(declared *widget) bool {
	touches := func(d *deed) bool { return slices.Contains(d.touches, declared) }
	return slices.ContainsFunc(s.setup, touches) && !slices.Contains(s.compared, declared) &&
		!slices.ContainsFunc(s.Actions, func(action *Action) bool { return slices.ContainsFunc(action.deeds, touches) })
}

func noMatch(tree *snapshot.Tree, name string, selector *snapshot.Selector) string {
	message := fmt.Sprintf("%s (%s) matches nothing", name, selector)
	if name == selector.String() {
		message = name + " matches nothing"
	}
	if nearest := tree.Nearest(selector); nearest != nil {
		message += "; nearest: " + strings.Join(nearest, ", ")
	}
	return message
}
