package spec

import (
	"slices"
	"strings"
)

// GuardsOnApp reports whether some pre line, domain or change of screen may depend on the app: on a
// widget, or on a variable that holds something read from one.
func (s *Spec) GuardsOnApp() bool {
	fromApp := map[*variable]bool{}
	readsApp := func(e *expression) bool {
		return e.readsApp() || slices.ContainsFunc(readsOf[*variable](e), func(read *variable) bool { return fromApp[read] || read.needsApp })
	}
	for range s.variables {
		for _, action := range s.Actions {
			for _, post := range action.posts {
				if post.variable != nil && (readsApp(post.value) || readsApp(post.when) || readsApp(post.target)) {
					fromApp[post.variable] = true
				}
			}
		}
	}
	return slices.ContainsFunc(s.Actions, func(action *Action) bool {
		return slices.ContainsFunc(action.guards, func(guard *assertion) bool { return readsApp(guard.condition) }) ||
			slices.ContainsFunc(action.Parameters, func(parameter *Parameter) bool { return readsApp(parameter.domain) }) ||
			slices.ContainsFunc(action.moves, func(m *move) bool { return readsApp(m.when) })
	})
}

// Reads reports whether a variable or a predicted property, named as Values names it, can bear on
// later events. One that is only ever assigned and compared cannot.
func (s *Spec) Reads(what string) bool {
	name := what[:strings.IndexAny(what+".", ".(")]
	return s.read[s.names[name]] || what == currentScreen || what == screenBehind
}

// noteReads records the declarations that some guard, value or condition reads.
func (s *Spec) noteReads(rules []*rule) {
	s.read = map[declaration]bool{}
	note := func(expressions ...*expression) {
		for _, e := range expressions {
			for _, declared := range readsOf[declaration](e) {
				s.read[declared] = true
			}
		}
	}
	for _, action := range s.Actions {
		for _, assertion := range slices.Concat(action.guards, action.checks, s.invariants) {
			note(assertion.condition)
		}
		for _, parameter := range action.Parameters {
			note(parameter.domain)
		}
		for _, m := range action.moves {
			note(m.when)
		}
	}
	for _, r := range rules {
		note(r.value, r.when)
	}
	// A spec of plain assignments, such as a form's, has nothing else to tell its states apart by.
	if len(s.read) == 0 {
		for _, declared := range s.names {
			s.read[declared] = true
		}
	}
}

// NeedsApp reports whether the choice of the next event rests on a value that only the app could tell.
func (s *State) NeedsApp() bool {
	const sampled = 10
	return len(s.visits) > 1 || s.view == nil && slices.ContainsFunc(s.model.spec.Actions, func(action *Action) bool {
		if open, _ := s.Open(action); !open {
			return false
		}
		// A domain that is unknown may be guessed to be empty, and then gives no candidate.
		if s.GuessesDomain(action) {
			return true
		}
		events, _ := s.Candidates(action, sampled)
		return slices.ContainsFunc(events, s.Guesses)
	})
}

// GuessesDomain reports whether one of the action's domains rests on a value that only the app could tell.
func (s *State) GuessesDomain(action *Action) bool {
	var arguments []any
	for _, parameter := range action.Parameters {
		domain, known, _ := s.domain(parameter, arguments)
		if !known || domain.Len() == 0 {
			return !known
		}
		arguments, _ = s.reveal(action, append(arguments, domain.At(0)))
	}
	return false
}

// Agrees reports whether another state, of any model of the spec, holds all that this one knows and later events may read.
func (s *State) Agrees(other *State) bool {
	theirs := other.Values()
	return !slices.ContainsFunc(s.Values(), func(own Reading) bool {
		if _, isUnknown := own.Value.(Unknown); isUnknown || !s.model.spec.Reads(own.What) {
			return false
		}
		index := slices.IndexFunc(theirs, func(their Reading) bool { return other.model.Conceal(their.What) == s.model.Conceal(own.What) })
		return index < 0 || !Equal(s.model.Conceal(own.Value), other.model.Conceal(theirs[index].Value))
	})
}

// CheckWorkers reports a domain that depends on worker(), whose events could then not move from one worker to another.
func (s *Spec) CheckWorkers() error {
	readsWorker := func(e *expression) bool { return slices.Contains(e.reads.functions, "worker") }
	for _, action := range s.Actions {
		for _, parameter := range action.Parameters {
			if readsWorker(parameter.domain) || slices.ContainsFunc(readsOf[*variable](parameter.domain), func(read *variable) bool { return readsWorker(read.initial) }) {
				return parameter.domain.source.problem("any worker may run any event, so a domain cannot depend on worker(); use it in the do and post lines")
			}
		}
	}
	return nil
}
