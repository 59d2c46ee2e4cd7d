package spec

import (
	"slices"
	"strings"
)

// GuardsOnApp reports whether some pre line or domain may depend on the app: on a
// widget, or on a variable that holds something read from one.
func (s *Spec) GuardsOnApp() bool {
	fromApp := map[*variable]bool{}
	readsApp := func(e *expression) bool {
		return readsOf[*widget](e) != nil || slices.ContainsFunc(readsOf[*variable](e), func(read *variable) bool { return fromApp[read] || read.needsApp })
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
			slices.ContainsFunc(action.Parameters, func(parameter *Parameter) bool { return readsApp(parameter.domain) })
	})
}

// Reads reports whether a variable or a predicted property, named as Values names it, can bear on
// later events. One that is only ever assigned and compared cannot.
func (s *Spec) Reads(what string) bool {
	name := what[:strings.IndexAny(what+".", ".(")]
	return s.read[s.names[name]]
}

// noteReads records the declarations that some guard, value or condition reads.
func (s *Spec) noteReads() {
	s.read = map[declaration]bool{}
	note := func(expressions ...*expression) {
		for _, e := range expressions {
			for _, declared := range readsOf[declaration](e) {
				s.read[declared] = true
			}
		}
	}
	rules := slices.Clone(s.expects)
	for _, action := range s.Actions {
		rules = append(rules, action.posts...)
		for _, assertion := range slices.Concat(action.guards, action.checks, s.invariants) {
			note(assertion.condition)
		}
		for _, parameter := range action.Parameters {
			note(parameter.domain)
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
