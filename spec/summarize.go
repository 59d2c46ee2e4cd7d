package spec

import "slices"

// summarize records what later stages ask about a sound spec.
func (a *analyzer) summarize() {
	spec := a.spec
	rules := slices.Clone(spec.expects)
	for _, action := range spec.Actions {
		rules = append(rules, action.posts...)
	}
	spec.noteReads(rules)
	compare := func(widgets ...*widget) {
		for _, widget := range widgets {
			if widget != nil && !widget.isPage && !slices.Contains(spec.compared, widget) {
				spec.compared = append(spec.compared, widget)
			}
		}
	}
	expectsDialog := false
	for _, expect := range spec.expects {
		compare(expect.widget)
		expectsDialog = expectsDialog || expect.target.reads.dialog
	}
	for _, invariant := range spec.invariants {
		compare(readsOf[*widget](invariant.condition)...)
	}
	for _, action := range spec.Actions {
		action.readsDialog, action.askedEarly = expectsDialog, action.early()
		for _, post := range action.posts {
			compare(post.widget)
			spec.predict(post)
			action.readsDialog = action.readsDialog || post.target.reads.dialog
		}
		for _, check := range action.checks {
			compare(readsOf[*widget](check.condition)...)
			action.readsDialog = action.readsDialog || check.condition.reads.dialog
		}
	}
	for _, r := range rules {
		if r.widget.inList() && r.isStatic {
			spec.columns = append(spec.columns, property{r.widget.static, r.property})
		}
		spec.predictsVisibility = spec.predictsVisibility || r.property == visibility && slices.ContainsFunc(rules, func(other *rule) bool {
			return other.widget == r.widget && other.property != visibility && !slices.Contains(spec.expects, other)
		})
	}
	for _, statement := range spec.statements {
		var all reads
		for _, e := range statement.expressions {
			all.add(e.reads)
		}
		spec.builtIns = union(spec.builtIns, all.functions...)
		for _, declared := range all.declarations {
			if at := declared.declaredAt(); at.file != nil {
				statement.Uses = append(statement.Uses, at.place())
			}
		}
	}
}

// predict notes a post's target as predicted from the first snapshot on, if it can be named without running anything.
func (s *Spec) predict(post *rule) {
	if post.widget == nil || post.widget.static == nil {
		return
	}
	target := property{post.widget.static, post.property}
	if !slices.ContainsFunc(s.predicted, func(known prediction) bool { return known.same(target) }) {
		s.predicted = append(s.predicted, prediction{property: target, cell: cell{Unknown{}, true}})
	}
}
