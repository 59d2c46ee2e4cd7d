package gen

import (
	"context"
	"errors"
	"fmt"

	"github.com/guispec/guispec/spec"
)

// Shard is one of Count parts of a run, counted from 1. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// MostShards bounds a shard's Count.
const MostShards = 10_000

// Holds reports whether the string with that number, counted from 1, falls to the shard.
func (s Shard) Holds(number int) bool { return s.Count == 0 || (number-1)%s.Count == s.Index-1 }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Dealer hands out a strategy's strings, and keeps them the same however many run at once.
//
// As long as the model can tell what is possible, the strategy sees the model's own states and not
// the app's. A string can then be chosen whole before the next begins, or chosen and left to another shard.
type Dealer struct {
	Strategy Strategy
	Shard    Shard
	// Start, if not nil, is a first state from which each string is chosen before it is handed out.
	Start *spec.State
	// IsDisturbed says that the model cannot tell a string's course, so the strategy sees the app's states.
	IsDisturbed bool

	dealt int
	// surprised says that the app has departed from the model's course without failing, so choosing ahead is no use.
	surprised bool
}

// Next returns the shard's next string and its number, or a nil source if the strategy has finished or most strings were begun.
func (d *Dealer) Next(ctx context.Context, most int) (number int, source Source, err error) {
	for most == 0 || d.dealt < most {
		// Shards must all number the strings alike, so they leave none out.
		listed, isListed := d.Strategy.(*exhaustive)
		if isListed && d.Shard.Count < 2 {
			listed.prune()
		}
		c := &course{dealer: d, source: d.Strategy.Begin()}
		if c.source == nil {
			break
		}
		d.dealt++
		own := d.Shard.Holds(d.dealt)
		// These strings are whole already, or cannot be chosen ahead.
		if (isListed || d.IsDisturbed) && ctx.Err() == nil {
			if own {
				return d.dealt, c.source, nil
			}
			continue
		}
		if d.Start != nil && (!d.surprised || !own) {
			for c.begin(d.Start); ctx.Err() == nil && c.plan(); {
			}
		}
		if own || ctx.Err() != nil {
			return d.dealt, c.next, context.Cause(ctx)
		}
		if _, finishes := d.Strategy.(Finite); finishes && (c.needsApp || d.surprised) {
			return 0, nil, errors.New("--shard cannot split this strategy: it must know what each string reached, and the spec's guards read values that only the app can tell")
		}
	}
	return 0, nil, nil
}

// course is one string as the model alone would take it.
type course struct {
	dealer *Dealer
	source Source
	begun  bool
	// guarded says that what is possible may depend on the app.
	guarded, needsApp bool
	// state follows the planned events. It is nil once the app decides.
	state   *spec.State
	planned []plannedEvent
	end     error
}

type plannedEvent struct {
	from  *spec.State
	event spec.Event
}

func (c *course) begin(start *spec.State) {
	c.begun, c.state, c.guarded = true, start, start.Model().Spec().GuardsOnApp()
}

// plan chooses one more event, and reports whether it could.
func (c *course) plan() bool {
	from := c.state
	c.state = nil
	if from == nil {
		return false
	}
	c.needsApp = c.guarded && from.NeedsApp()
	if c.needsApp {
		return false
	}
	// Any other error comes again when the source is asked with the app's state.
	event, err := c.source(from)
	if errors.Is(err, ErrEnd) {
		c.end = err
	}
	if err == nil {
		c.planned = append(c.planned, plannedEvent{from, event})
		_, c.state, _ = follow(from, event)
	}
	return err == nil
}

func (c *course) next(state *spec.State) (spec.Event, error) {
	if !c.begun {
		c.begin(state)
	}
	if len(c.planned) == 0 && c.state != nil && c.guarded && !c.state.Agrees(state) {
		c.state = nil
	}
	if len(c.planned) == 0 && !c.plan() {
		if c.end != nil {
			return spec.Event{}, c.end
		}
		return c.source(state)
	}
	first := c.planned[0]
	if c.guarded {
		allowed, err := state.Allows(first.event)
		if err != nil {
			return spec.Event{}, err
		}
		c.dealer.surprised = c.dealer.surprised || !allowed || !first.from.Agrees(state)
		if !allowed {
			c.state, c.planned, c.end = nil, nil, nil
			return c.source(state)
		}
	}
	c.planned = c.planned[1:]
	return first.event, nil
}
