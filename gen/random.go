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
		event, err := r.randomEvent(state, history, numbers)
		if err == nil {
			history = append(history, event)
		}
		return event, err
	}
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
