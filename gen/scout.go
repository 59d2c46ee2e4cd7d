package gen

import (
	"context"
	"fmt"
	"maps"

	"github.com/guispec/guispec/spec"
)

// scouting returns the trial for a pass that is about to begin. Before a candidate that it has not
// announced, it runs the pass again on a copy: with the answers so far, and then as if nothing failed.
func (s *shrinker) scouting(pass func(*shrinker) bool, trial Trial) Trial {
	before := *s
	before.tried = maps.Clone(s.tried)
	var answers [][]spec.Event
	announced := map[string]bool{}
	return func(candidate []spec.Event) ([]spec.Event, error) {
		if !announced[fmt.Sprint(candidate)] {
			coming := before.scout(pass, answers)
			clear(announced)
			for _, next := range coming {
				announced[fmt.Sprint(next)] = true
			}
			s.goal.Ahead(coming)
		}
		failing, err := trial(candidate)
		answers = append(answers, failing)
		return failing, err
	}
}

func (s shrinker) scout(pass func(*shrinker) bool, answers [][]spec.Event) (coming [][]spec.Event) {
	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(s.ctx)
	defer stop()
	s.tried = maps.Clone(s.tried)
	s.trial = func(candidate []spec.Event) (failing []spec.Event, _ error) {
		if len(answers) > 0 {
			failing, answers = answers[0], answers[1:]
		} else if coming = append(coming, candidate); len(coming) >= s.goal.Width {
			stop()
		}
		return failing, nil
	}
	pass(&s)
	return coming
}
