package gen

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// unrest orders strings by how many disturbances they have, and then by how plain those are.
func unrest(events []spec.Event) []int {
	count, weight := 0, 0
	for _, event := range events {
		if own := event.Disturbance; own.IsSome() {
			count, weight = count+1, weight+own.Nth+own.Span
			if own.Fate.Fails() && own.Fate != spec.Failures[0] {
				weight++
			}
		}
	}
	return []int{count, weight}
}

// calmEarly takes the disturbances from the start of the string, where they are least likely to matter.
func (s *shrinker) calmEarly() bool {
	var disturbed []int
	for index, event := range s.best.events {
		if event.IsDisturbed() {
			disturbed = append(disturbed, index)
		}
	}
	for kept := 1; kept < len(disturbed); kept *= 2 {
		from := disturbed[len(disturbed)-kept]
		if s.try(slices.Concat(spec.Calmed(s.best.events[:from]), s.best.events[from:])) {
			return true
		}
	}
	return false
}

// calm drops each disturbance, or makes it plainer.
func (s *shrinker) calm() bool {
	for index, event := range s.best.events {
		own := event.Disturbance
		shorter, earlier, refused := own, own, own
		shorter.Span, earlier.Nth = max(own.Span-1, 0), min(own.Nth, 1)
		if own.Fate.Fails() {
			refused.Fate = spec.Failures[0]
		}
		for _, plainer := range []spec.Disturbance{{}, shorter, earlier, refused} {
			candidate := slices.Clone(s.best.events)
			if candidate[index].Disturbance = plainer; plainer != own && s.try(candidate) {
				return true
			}
		}
	}
	return false
}
