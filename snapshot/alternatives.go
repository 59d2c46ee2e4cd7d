package snapshot

// Alternative is one side of a selector's `or`, as it was written.
type Alternative struct {
	// Word is a role, or id, text, css or xpath.
	Word string
	// Source is the string or the regular expression after it, if HasSource. It may hold parameters in braces.
	Source              string
	HasSource, IsRegexp bool
}

// Alternatives returns the selector's, in their order.
func (s *Selector) Alternatives() (all []Alternative) {
	for _, term := range s.terms {
		word := term.role
		for name, kind := range termKinds {
			if kind == term.kind {
				word = name
			}
		}
		all = append(all, Alternative{word, term.source, term.hasSource, term.isRegexp})
	}
	return all
}
