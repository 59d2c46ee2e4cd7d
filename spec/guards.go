package spec

import "slices"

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
