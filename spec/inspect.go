package spec

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Inspect tries the selectors on a snapshot. Those that match nothing are only
// notes, since a widget may show later; those that match several are errors.
func (s *Spec) Inspect(tree *snapshot.Tree) (notes, errors Problems) {
	model := s.NewModel(Environment{})
	view := model.view(tree)
	used := model.usedReferences(tree)
	for _, declared := range s.widgets {
		references, tree := used[declared], tree.App(declared.in.name)
		if declared.isPage {
			continue
		} else if declared.static != nil {
			references = []*reference{declared.static}
		} else if references == nil && declared.parent == nil && len(tree.Select(declared.selector)) == 0 {
			notes = append(notes, declared.at.problem("%s", noMatch(tree, declared.path, declared.selector)))
		}
		for _, r := range references {
			selector, _ := model.selector(r)
			if _, err := view.resolve(r); err != nil {
				errors = append(errors, declared.at.problem("%s", err))
				break
			}
			if !view.shows(r) && (r.parent == nil || view.shows(r.parent)) {
				notes = append(notes, declared.at.problem("%s", noMatch(tree, r.String(), selector)))
			}
		}
	}
	for _, declared := range s.screens {
		declared.matches(tree)
		if err := declared.selector.Err(); err != nil {
			errors = append(errors, declared.at.problem("%s", err))
		}
	}
	return notes, errors
}

// usedReferences finds the arguments that do lines give to widgets with parameters, for the first few of each domain.
func (m *Model) usedReferences(tree *snapshot.Tree) map[*widget][]*reference {
	used := map[*widget][]*reference{}
	state, _, err := m.Start(tree)
	if err != nil {
		if state, _, err = m.Start(nil); err != nil {
			return used
		}
	}
	for _, action := range m.spec.Actions {
		events, _ := state.Candidates(action, 100)
		for _, event := range events {
			inputs, _ := state.Inputs(event)
			for _, input := range inputs {
				for _, target := range input.Targets {
					if r := target.subject; r != nil && !slices.ContainsFunc(used[r.widget], r.same) {
						used[r.widget] = append(used[r.widget], r)
					}
				}
			}
		}
	}
	return used
}
