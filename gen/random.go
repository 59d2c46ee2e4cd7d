package gen

import (
	"math/rand/v2"

	"github.com/guispec/guispec/spec"
)

// random picks a possible action by its weight, and then its arguments.
type random struct{ *chooser }

func (r *random) Begin() Source {
	r.strings++
	numbers := stream(r.options.Seed, r.strings)
	var history []spec.Event
	return func(state *spec.State) (spec.Event, error) {
		if len(history) == r.options.Length || state.Finished() {
			return spec.Event{}, ErrEnd
		}
		return r.appendRandom(&history, state, numbers)
	}
}

func (c *chooser) appendRandom(history *[]spec.Event, state *spec.State, numbers *rand.Rand) (spec.Event, error) {
	event, err := c.randomEvent(state, *history, numbers)
	if err == nil {
		*history = append(*history, event)
	}
	return event, err
}

// leaningEvent is the next of a walk that favours one action. The first walks take each in turn whenever they can, and later ones half of the time.
func (c *chooser) leaningEvent(state *spec.State, walk int, numbers *rand.Rand) (spec.Event, error) {
	event, found, err := c.sample(state, c.actions[walk%len(c.actions)], numbers)
	if !found || walk >= len(c.actions) && numbers.IntN(2) == 0 {
		return c.randomEvent(state, nil, numbers)
	}
	return event, err
}

func (c *chooser) randomEvent(state *spec.State, history []spec.Event, numbers *rand.Rand) (spec.Event, error) {
	weights := make([]float64, len(c.actions))
	for index, action := range c.actions {
		weights[index] = weightOf(action)
	}
	var hazardous *spec.Event
	for index := pickWeighted(weights, numbers); index >= 0; index = pickWeighted(weights, numbers) {
		event, found, err := c.sample(state, c.actions[index], numbers)
		if err != nil || found && !c.isHazard(state, history, event) {
			return event, err
		}
		weights[index] = 0
		if found {
			hazardous = &event
		}
	}
	if hazardous != nil {
		return *hazardous, nil
	}
	return spec.Event{}, ErrStuck
}
