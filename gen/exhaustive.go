package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/guispec/guispec/spec"
)

// Counted is a strategy that can tell how many strings it has. Count must be called before Begin.
type Counted interface {
	Finite
	Count(ctx context.Context, start *spec.State) (Census, error)
}

// Census is the number of a strategy's strings.
type Census struct {
	Strings *big.Int
	// Exact is false where the model was too large to count, and there are more.
	Exact bool
	// Guessed says that some rest on values that only the app could tell.
	Guessed bool
}

// exhaustive gives every string that the model allows and that no event can be added to,
// since it has the full length, has finished, or is at a dead end. It holds only the one in hand.
type exhaustive struct {
	*chooser
	census Census
	// cursors holds one for each event of the string in hand.
	cursors []*cursor
	events  []spec.Event
	done    bool
	// refused is the start of a string that the app turned out not to allow.
	refused []spec.Event
	// guessed is an action whose domain was taken from the first snapshot after an event, which may have changed it.
	guessed *spec.Action
}

// Bounds of a count. Past a number of strings that no run would finish, it gives up early.
const (
	countSteps      = 20_000_000
	countStepsEarly = 100_000
	countMemory     = 200_000
)

var endlessStrings = big.NewInt(100_000_000)

type counter struct {
	*exhaustive
	ctx   context.Context //nolint:containedctx // It lives for one count.
	known map[[2]uint64]*big.Int
	// spent weighs the work so far: 1 for trying an event, and more for following one.
	spent   int
	endless bool
}

func (e *exhaustive) Count(ctx context.Context, start *spec.State) (Census, error) {
	e.census, e.cursors = Census{Exact: true}, []*cursor{{chooser: e.chooser, state: start}}
	_, possible, err := (&cursor{chooser: e.chooser, state: start}).next(countSteps)
	if err == nil && !possible {
		err = ErrStuck
	}
	if err == nil {
		e.census.Strings, err = (&counter{exhaustive: e, ctx: ctx, known: map[[2]uint64]*big.Int{}}).count(start, e.options.Length)
	}
	return e.census, err
}

// count returns how many strings go on from a state. States that are the same are counted once.
func (c *counter) count(state *spec.State, left int) (*big.Int, error) {
	const followCost = 10
	key := [2]uint64{state.Hash(), uint64(left)}
	if known := c.known[key]; known != nil {
		return known, nil
	}
	c.census.Guessed = c.census.Guessed || c.guarded && state.NeedsApp()
	total, last, events := new(big.Int), int64(0), &cursor{chooser: c.chooser, state: state}
	for c.census.Exact {
		before := events.tried
		event, possible, err := events.next(before + countSteps)
		c.spent += events.tried - before
		if c.spent >= countSteps || c.endless && c.spent > countStepsEarly*followCost {
			c.census.Exact = false
		}
		if err != nil || c.ctx.Err() != nil {
			return nil, errors.Join(err, context.Cause(c.ctx))
		}
		if !possible {
			break
		}
		var next *spec.State
		if left > 1 {
			// An event that the model cannot follow ends its string. If the app allows it, the verifier reports why.
			_, next, _ = follow(state, event)
			c.spent += followCost
		}
		if next == nil {
			last++
			continue
		}
		onward, err := c.count(next, left-1)
		if err != nil {
			return nil, err
		}
		total.Add(total, onward)
	}
	if total.Add(total, big.NewInt(last)).Sign() == 0 {
		total.SetInt64(1)
	}
	c.endless = c.endless || total.Cmp(endlessStrings) > 0
	if len(c.known) < countMemory {
		c.known[key] = total
	}
	return total, nil
}

func (e *exhaustive) Begin() Source {
	failure := e.advance()
	if e.done {
		return nil
	}
	e.strings++
	events := slices.Clone(e.events)
	given := 0
	return func(state *spec.State) (spec.Event, error) {
		if given == len(events) {
			return spec.Event{}, failure
		}
		if e.guarded && state.Tree() != nil {
			if allowed, err := state.Allows(events[given]); err != nil {
				return spec.Event{}, err
			} else if !allowed || state.Finished() {
				e.refused = events[:given+1]
				return spec.Event{}, ErrStuck
			}
		}
		given++
		e.refused = nil
		return events[given-1], nil
	}
}

// advance moves to the next string, and returns what ends it: ErrEnd, or an error of the spec.
func (e *exhaustive) advance() error {
	for extended := false; len(e.cursors) > 0; {
		depth := len(e.cursors) - 1
		top := e.cursors[depth]
		event, possible, err := top.next(math.MaxInt)
		e.events = e.events[:min(depth, len(e.events))]
		if !possible {
			e.cursors = e.cursors[:depth]
			if err != nil {
				return err
			} else if extended {
				return ErrEnd
			}
			continue
		}
		e.events, extended = append(e.events, event), true
		if len(e.events) == e.options.Length {
			return ErrEnd
		}
		// The verifier meets the same error when it takes the event.
		_, next, err := follow(top.state, event)
		if err != nil {
			return ErrEnd
		}
		e.noteGuess(next)
		e.cursors = append(e.cursors, &cursor{chooser: e.chooser, state: next})
	}
	e.done = true
	return ErrEnd
}

func (e *exhaustive) noteGuess(state *spec.State) {
	for _, action := range e.actions {
		if !e.guarded || e.guessed != nil {
			return
		}
		if open, _ := e.open(state, action); open && state.GuessesDomain(action) {
			e.guessed = action
		}
	}
}

// prune leaves out the strings that start as one that the app did not allow, since they would only repeat its beginning.
func (e *exhaustive) prune() {
	if length := len(e.refused); length > 0 && length <= len(e.events) && slices.EqualFunc(e.events[:length], e.refused, spec.Event.Equal) {
		e.cursors = e.cursors[:min(length, len(e.cursors))]
	}
}

func (e *exhaustive) Missed() []Missed {
	if e.done || e.census.Strings == nil || e.census.Exact && e.census.Strings.Cmp(big.NewInt(int64(e.strings))) == 0 {
		if e.guessed != nil {
			return []Missed{{"search", "exhaustive", "took a domain of " + e.guessed.Name + " from the first snapshot, so values that appear later were not tried"}}
		}
		return nil
	}
	return []Missed{{"search", "exhaustive", fmt.Sprintf("ended after string %d, with more to come", e.strings)}}
}
