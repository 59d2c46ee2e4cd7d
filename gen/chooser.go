package gen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// chooser finds possible events. Every strategy is built on one.
type chooser struct {
	spec    *spec.Spec
	options Options
	// actions are those that --only and the weights leave.
	actions []*spec.Action
	// byWidget are those of them that --only allows for some widgets alone.
	byWidget map[*spec.Action]bool
	hazards  []hazard
	strings  int
	// guarded says that what is possible may depend on the app.
	guarded bool
}

func newChooser(s *spec.Spec, options Options) (*chooser, error) {
	c := &chooser{spec: s, options: options, byWidget: map[*spec.Action]bool{}, guarded: s.GuardsOnApp()}
	names := s.WidgetNames()
	for _, action := range s.Actions {
		names = append(names, action.Name)
	}
	for _, name := range options.Only {
		if declared := declarationOf(name); !slices.Contains(names, declared) {
			return nil, fmt.Errorf("--only: the spec has no widget or action called %s%s", declared, snapshot.DidYouMean(declared, names))
		}
	}
	for _, action := range s.Actions {
		named := slices.Contains(options.Only, action.Name)
		touches := slices.ContainsFunc(action.Widgets(), func(widget string) bool {
			return slices.ContainsFunc(options.Only, func(name string) bool { return covers(declarationOf(name), widget) })
		})
		if (len(options.Only) == 0 || named || touches) && (action.Weight > 0 || named) {
			c.actions = append(c.actions, action)
			c.byWidget[action] = touches && !named
		}
	}
	if len(c.actions) == 0 && len(options.Only) > 0 {
		return nil, fmt.Errorf("--only: no action touches %s", strings.Join(options.Only, " or "))
	}
	return c, nil
}

// everything returns the chooser of all the actions of a state's spec, whatever their weight.
func everything(state *spec.State) *chooser {
	every, _ := newChooser(state.Model().Spec(), Options{}) // Only the options can be wrong.
	every.actions = every.spec.Actions
	return every
}

// Actions implements Strategy.
func (c *chooser) Actions() []*spec.Action { return c.actions }

// declarationOf drops the arguments from a widget's name: row("a").delete is declared as row.delete.
func declarationOf(name string) string {
	if !strings.Contains(name, "(") {
		return name
	}
	return argumentsPattern.ReplaceAllString(name, "")
}

// argumentsPattern matches a widget's arguments, which may hold strings and the calls that conceal them.
var argumentsPattern = regexp.MustCompile(`\((?:"(?:\\.|[^"\\])*"|\([^()]*\)|[^()"])*\)`)

// covers reports whether a name of --only is the widget's, or that of what the widget is a part or an instance of.
func covers(name, widget string) bool {
	rest, found := strings.CutPrefix(widget, name)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '(') || name == declarationOf(widget)
}

// touched names the widgets that an event's do lines are aimed at.
func touched(state *spec.State, event spec.Event) []string {
	// The verifier meets the same error, and reports it with the event.
	inputs, _ := state.Inputs(event)
	var widgets []string
	for _, input := range inputs {
		for _, target := range input.Targets {
			if family := target.Family(); family != "" && family != "page" && !slices.Contains(widgets, family) {
				widgets = append(widgets, family)
			}
		}
	}
	return widgets
}

func (c *chooser) wanted(widget string) bool {
	return slices.ContainsFunc(c.options.Only, func(name string) bool { return covers(name, widget) })
}

// open is State.Open for a strategy, which goes no further than a finish.
func (c *chooser) open(state *spec.State, action *spec.Action) (bool, error) {
	if state.Finished() {
		return false, nil
	}
	return state.Open(action)
}

func (c *chooser) allows(state *spec.State, action *spec.Action, event spec.Event) (bool, error) {
	allowed, err := state.Allows(event)
	return allowed && (!c.byWidget[action] || slices.ContainsFunc(touched(state, event), c.wanted)), err
}

// possible lists the action's possible events, out of at most so many candidates.
func (c *chooser) possible(state *spec.State, action *spec.Action, most int) ([]spec.Event, error) {
	if open, err := c.open(state, action); !open {
		return nil, err
	}
	candidates, err := state.Candidates(action, most)
	possible := candidates[:0]
	for _, event := range candidates {
		allowed, err := c.allows(state, action, event)
		if err != nil {
			return nil, err
		}
		if allowed {
			possible = append(possible, event)
		}
	}
	return possible, err
}

// mostCandidates is how many of an action's events are tried before it counts as not possible.
const mostCandidates = 2000

// sample draws one possible event of the action.
func (c *chooser) sample(state *spec.State, action *spec.Action, random *rand.Rand) (spec.Event, bool, error) {
	const draws = 8
	if open, err := c.open(state, action); !open {
		return spec.Event{}, false, err
	}
	for range draws {
		event, drawn, err := draw(state, action, random)
		if err == nil && drawn {
			drawn, err = c.allows(state, action, event)
		}
		if err != nil || drawn || len(event.Arguments) == 0 {
			return event, drawn, err
		}
	}
	// The pre lines let few values through, so go through them in order.
	possible, err := c.possible(state, action, mostCandidates)
	if len(possible) == 0 {
		return spec.Event{}, false, err
	}
	return possible[random.IntN(len(possible))], true, nil
}

func draw(state *spec.State, action *spec.Action, random *rand.Rand) (spec.Event, bool, error) {
	event := spec.Event{Action: action.Name}
	for range action.Parameters {
		domain, err := state.Domain(action, event.Arguments)
		if err != nil || domain.Len() == 0 {
			return event, false, err
		}
		event.Arguments = append(event.Arguments, domain.At(drawIndex(domain, random)))
	}
	return event, true, nil
}

// largeRange is the size from which a range's bounds would hardly ever be drawn by chance.
const largeRange = 32

// drawIndex is uniform, but from a large range it draws a bound, or a number near zero, one time in three.
func drawIndex(domain spec.Domain, random *rand.Rand) int {
	if domain.IsRange() && domain.Len() > largeRange && random.IntN(3) == 0 {
		edges := edgesOf(domain)
		return edges[random.IntN(len(edges))]
	}
	return random.IntN(domain.Len())
}

func edgesOf(domain spec.Domain) []int {
	last := domain.Len() - 1
	edges := []int{0, last, 1, last - 1}
	for _, value := range []int{0, 1, -1} {
		if index := domain.Index(value); index >= 0 && !slices.Contains(edges, index) {
			edges = append(edges, index)
		}
	}
	return edges
}

func weightOf(action *spec.Action) float64 {
	if action.Weight == 0 {
		return 1 // --only named it.
	}
	return action.Weight
}

// pickWeighted returns an index with a chance in proportion to its weight, or -1 if all are 0.
func pickWeighted(weights []float64, random *rand.Rand) int {
	total, last := 0.0, -1
	for _, weight := range weights {
		total += weight
	}
	left := random.Float64() * total
	for index, weight := range weights {
		if weight > 0 {
			last, left = index, left-weight
			if left < 0 {
				break
			}
		}
	}
	return last
}
