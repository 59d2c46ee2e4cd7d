package gen

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// A Source ends its string with one of these.
var (
	ErrEnd   = errors.New("the string is complete")
	ErrStuck = errors.New("no action is possible")
)

// Source gives a string's next event, which the state allows. The state is the
// one that its earlier events led to. After ErrStuck or a *spec.AppError it may be asked again.
type Source func(state *spec.State) (spec.Event, error)

// Strategy chooses the strings of a run. The same options and states give the same events.
type Strategy interface {
	// Begin returns the source of the next string, or nil if the strategy has finished.
	Begin() Source
	// Actions returns those that it may choose.
	Actions() []*spec.Action
	// Avoid steers later strings away from a known failure.
	Avoid(start *spec.State, events []spec.Event)
}

// Finite is a strategy that finishes by itself.
type Finite interface {
	Strategy
	// Missed names what it set out to reach and has not.
	Missed() []Missed
}

// Missed is a widget, a transition or a part of the search that a strategy did not get to.
type Missed struct{ Kind, Name, Reason string }

// Options are the settings that all strategies share.
type Options struct {
	Seed uint64
	// Length is the most events in one string.
	Length int
	// Only, if not empty, allows only these actions and those events that touch these widgets.
	Only []string
}

var strategies = map[string]func(*chooser) Strategy{
	"random":      func(c *chooser) Strategy { return &random{chooser: c} },
	"guided":      newGuided,
	"transitions": newTransitions,
	"exhaustive":  func(c *chooser) Strategy { return &exhaustive{chooser: c} },
	"all-widgets": newAllWidgets,
}

// StrategyNames returns the names that New takes.
func StrategyNames() []string { return slices.Sorted(maps.Keys(strategies)) }

// New returns the named strategy for a spec.
func New(name string, s *spec.Spec, options Options) (Strategy, error) {
	create, known := strategies[name]
	if !known {
		return nil, fmt.Errorf("%q is not a strategy: there are %s%s", name, strings.Join(StrategyNames(), ", "), snapshot.DidYouMean(name, StrategyNames()))
	}
	if options.Length < 1 {
		return nil, errors.New("a string's length must be at least 1")
	}
	chooser, err := newChooser(s, options)
	if err != nil {
		return nil, err
	}
	return create(chooser), nil
}

// Fixed is the source that gives these events, whatever the state.
func Fixed(events []spec.Event) Source {
	return func(*spec.State) (spec.Event, error) {
		if len(events) == 0 {
			return spec.Event{}, ErrEnd
		}
		event := events[0]
		events = events[1:]
		return event, nil
	}
}

// stream gives each string its own random numbers, so that no string depends on how many an earlier one drew.
func stream(seed uint64, index int) *rand.Rand {
	var key [32]byte
	copy(key[:], fmt.Appendf(nil, "%x/%x", seed, index))
	return rand.New(rand.NewChaCha8(key))
}

// follow returns the state after an event, with no device.
func follow(state *spec.State, event spec.Event) (*spec.Step, *spec.State, error) {
	step, err := state.Step(event)
	if err != nil {
		return nil, nil, err
	}
	next, err := step.Predict()
	return step, next, err
}
