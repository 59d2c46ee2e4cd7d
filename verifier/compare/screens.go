package compare

import (
	"hash/maphash"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// Screens remembers what has been pictured. The zero value is ready.
type Screens struct{ seen map[uint64]bool }

// IsNew reports whether a screen of some height, or of any for 0, shows something that no earlier one did: a page, a picture, or a kind
// of widget in some state. What a canvas shows may be unreadable, so with such a one in view each new event counts too.
func (s *Screens) IsNew(view *View, event string, height int) (isNew bool) {
	if s.seen == nil {
		s.seen = map[uint64]bool{}
	}
	note := func(sum uint64) {
		isNew, s.seen[sum] = isNew || !s.seen[sum], true
	}
	type kind struct {
		tag, class, shows string
		states            snapshot.States
	}
	note(maphash.String(hashSeed, view.route()))
	for _, own := range view.elements {
		if own.Look != nil && (own.inView.Empty() || own.inView.Max.Y <= 0 || own.inView.Min.Y >= height && height > 0) {
			continue
		}
		seen := kind{tag: own.Tag, states: own.States &^ snapshot.Focused}
		switch {
		case own.Look == nil && own.IsControl() && !own.States.Has(snapshot.Field):
			seen.shows = steady(own.Name)
		case own.Look == nil:
		case own.Tag == "canvas" && styleValue(own.Look.Style, picture) == "unread":
			seen.shows = steady(event)
		case own.Tag == "img":
			seen.shows = styleValue(own.Look.Style, picture)
		}
		if own.Look != nil && own.Tag != "svg" {
			seen.class = locate.Class(own.Node)
		}
		note(maphash.Comparable(hashSeed, seen))
	}
	return isNew
}
