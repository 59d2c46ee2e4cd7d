package spec

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// change is a predicted property whose widget shows in one of two snapshots and not in the other.
type change struct {
	property
	with, without *view
	// went says that the snapshot without it is the later one.
	went bool
}

// changeOf returns nil unless the property's widget appeared or went between the views.
func changeOf(before, after *view, p property) *change {
	if p.name == visibility || before == nil {
		return nil
	}
	switch was, is := before.shows(p.subject), after.shows(p.subject); {
	case was == is:
		return nil
	case was:
		return &change{p, before, after, true}
	}
	return &change{p, after, before, false}
}

// movesOutOfView reports whether the widget really is out of view in one snapshot, and not merely empty.
func (c *change) movesOutOfView() bool {
	if c == nil {
		return false
	}
	other := c.without.treeOf(c.subject)
	if list := c.emptyList(); list != nil {
		screens := c.with.model.spec.showing
		return !other.KeepsPlaceOf(c.shown(list), slices.Equal(screens(c.with.tree), screens(c.without.tree)))
	}
	return !slices.ContainsFunc(c.shown(c.subject), func(widget snapshot.Widget) bool {
		left, isLeft := other.Emptied(widget)
		return isLeft && Equal(c.name.of(left.Node), c.name.of(nil))
	})
}

// emptyList returns the outermost list around the subject that has no rows in one of the snapshots, or nil.
func (c *change) emptyList() (list *reference) {
	for r := c.subject; r != nil; r = r.parent {
		if r.widget.isList && !r.picked && !c.without.shows(r) {
			list = r
		}
	}
	return list
}

func (c *change) shown(r *reference) []snapshot.Widget {
	widgets, _ := c.with.resolve(r) // Whoever reads the property reports a widget with several matches.
	return slices.DeleteFunc(slices.Clone(widgets), func(widget snapshot.Widget) bool { return widget.Node == nil })
}

// givesWay reports whether a prediction that the step does not set takes the app's value. It notes one that does so unexplained.
func (s *Step) givesWay(next *State, p property) bool {
	if s.overlap != nil {
		return s.overlap.givesWay(s, next, p)
	}
	moved := changeOf(s.from.view, next.view, p)
	switch {
	case moved == nil:
		return false
	case s.explains(next, moved):
		return true
	case !moved.movesOutOfView():
		return false
	case moved.went:
		s.Unjudged = append(s.Unjudged, next.model.written(p))
	}
	return true
}

// explains reports whether a line of the spec foresees that the widget, or one around it, comes or goes.
func (s *Step) explains(next *State, moved *change) bool {
	var foreseen []property
	for _, assigned := range s.assigned {
		if assigned.target.subject != nil {
			foreseen = append(foreseen, assigned.target)
		}
	}
	for _, expect := range next.model.spec.expects {
		// An expect that held while the widget showed says when it shows.
		for _, state := range []*State{next, s.from} {
			if target, _, applies, _ := state.expectation(expect); applies && (state == next || target.name == visibility) {
				foreseen = append(foreseen, target)
			}
		}
	}
	return slices.ContainsFunc(foreseen, moved.follows) || slices.ContainsFunc(s.Action.checks, func(check *assertion) bool {
		read, _ := next.assertRecorded(check, KindCheck, s.from, s.arguments) // Verify reports its error.
		return slices.ContainsFunc(read.Readings, func(reading Reading) bool {
			return reading.What == next.model.written(property{moved.subject, visibility})
		})
	})
}

// follows reports whether the other property changed too, because something came or went that holds this one's widget.
func (c *change) follows(other property) bool {
	if other.subject.widget.isPage || c.with.treeOf(other.subject) != c.with.treeOf(c.subject) {
		return false
	}
	with, _, _ := c.with.read(other)
	without, _, _ := c.without.read(other)
	own := c.shown(c.subject)
	for r := other.subject; r != nil && len(own) > 0 && !Equal(with, without) && !c.without.shows(r); r = r.parent {
		if slices.ContainsFunc(c.shown(r), func(outer snapshot.Widget) bool { return outer.Contains(own[0]) }) {
			return true
		}
	}
	return false
}
