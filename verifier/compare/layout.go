package compare

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// slack is how many pixels an edge may be off by rounding.
const slack = 1

func isOff(length int) bool { return length > slack || length < -slack }

func (c *couple) shift() image.Point { return c.new.box.Min.Sub(c.old.box.Min) }

func (c *couple) growth() image.Point {
	switch {
	case c.old == nil:
		return c.new.box.Size()
	case c.new == nil:
		return c.old.box.Size().Mul(-1)
	}
	return c.new.box.Size().Sub(c.old.box.Size())
}

func (c *couple) isStill() bool {
	return c.isWhole() && !isOff(c.shift().X) && !isOff(c.shift().Y) && !isOff(c.growth().X) && !isOff(c.growth().Y)
}

// isSeen reports whether anybody could tell where its edges are.
func (c *couple) isSeen() bool {
	return c.has(snapshot.Paints) && c.either().at.Tag != "html" && c.either().at.Tag != "body"
}

func (c *couple) holds(inner *couple) bool {
	return c != inner && (c.new != nil && c.new.holds(inner.new) || c.old != nil && c.old.holds(inner.old))
}

// isBeside reports whether one can push the other sideways: on one line, or in the columns of one table.
func (c *couple) isBeside(other *couple) bool {
	meet := func(a, b *mark) bool {
		return a != nil && b != nil && (a.box.Min.Y < b.box.Max.Y && b.box.Min.Y < a.box.Max.Y || tableOf(a) != nil && tableOf(a) == tableOf(b))
	}
	return meet(c.old, other.old) || meet(c.new, other.new)
}

func tableOf(own *mark) *mark {
	for own != nil && (own.item == nil || own.item.role != "table" && own.item.role != "grid") {
		own = own.parent
	}
	return own
}

// layout finds the marks to blame for where the others are.
type layout struct {
	*Comparison
	// pushers are the couples whose change is told, and that may have moved or stretched others.
	pushers []*couple
}

func (c *Comparison) compareLayout() {
	l := &layout{Comparison: c}
	var restless []*couple
	for _, both := range c.couples {
		switch {
		case both.isExplained && (!both.isStill() || both.new.item != nil && slices.Contains(c.reordered, both.new.item)):
			l.pushers = append(l.pushers, both)
			c.unsettle(both)
		case both.isWhole() && !both.isStill() && both.isSeen():
			restless = append(restless, both)
			c.unsettle(both)
		}
	}
	// An explained mark that has only moved may itself have been pushed, and pushes nothing.
	l.pushers = slices.DeleteFunc(l.pushers, func(both *couple) bool {
		return both.isWhole() && !isOff(both.growth().X) && !isOff(both.growth().Y) && !slices.Contains(c.reordered, both.new.item)
	})
	told := len(c.changes)
	l.tellCuts()
	// So much has moved that nothing can be learnt of any one widget, and the search for a culprit would be slow.
	const mostPushers = 300
	if len(l.pushers) < mostPushers {
		l.tellSizes(restless)
		overlapping := l.tellOverlaps(restless)
		l.tellMoves(overlapping)
	}
	if len(c.changes) == told && restless == nil && l.pushers == nil {
		l.tellScrolling()
	}
}

func (l *layout) tellCuts() {
	const least = 3
	var told []*couple
	for _, both := range l.couples {
		if !both.isWhole() || !both.isSeen() || both.has(snapshot.Moves) || min(both.old.cut, both.new.cut) > 0 || max(both.old.cut, both.new.cut) < least {
			continue
		}
		// What has grown with its own words may well no longer fit, and is told for those. So is what it has pushed out.
		if both.isExplained && !both.isStill() || l.pushers != nil && !both.isStill() || slices.ContainsFunc(told, func(outer *couple) bool { return outer.holds(both) }) {
			continue
		}
		told = append(told, both)
		if both.new.cut > 0 {
			l.lookOf(both, cutOff, "whole", fmt.Sprintf("%d px are hidden", both.new.cut)).deed = "is cut off"
		} else {
			l.lookOf(both, cutOff, fmt.Sprintf("%d px are hidden", both.old.cut), "whole").deed = "is no longer cut off"
		}
	}
}

// tellSizes blames first what was given another size. Widths then pass from the outside in, and heights from the inside out.
func (l *layout) tellSizes(restless []*couple) {
	resized := slices.DeleteFunc(slices.Clone(restless), func(both *couple) bool { return !isOff(both.growth().X) && !isOff(both.growth().Y) })
	blame := func(both *couple) {
		l.lookOf(both, size, sizeOf(both.old.box), sizeOf(both.new.box)).deed = "is " + lengths(both.growth(), "narrower", "wider", "shorter", "taller")
		l.pushers = append(l.pushers, both)
	}
	isAsked := func(both *couple) bool {
		old, new := styleValue(both.old.style, sizing), styleValue(both.new.style, sizing)
		// A script may set a size to fit what has changed in it or beside it.
		return old != new && old != "" && new != "" && !slices.ContainsFunc(l.pushers, func(pusher *couple) bool {
			return pusher.isExplained && (both.holds(pusher) || pusher.holds(both) || both.isBeside(pusher))
		})
	}
	isFollower := func(both *couple, across bool) bool {
		return slices.ContainsFunc(l.pushers, func(pusher *couple) bool {
			isWider := isOff(pusher.growth().X)
			return pusher == both || both.holds(pusher) || pusher.isBeside(both) && (isWider || !across) || pusher.holds(both) && (isWider || !across) ||
				!across && !both.new.isText() && isOff(pusher.growth().Y) && both.new.at.from < both.new.at.to
		})
	}
	for _, both := range resized {
		if isAsked(both) {
			blame(both)
		}
	}
	for _, both := range resized {
		if isOff(both.growth().X) && !isFollower(both, true) {
			blame(both)
		}
	}
	for _, both := range slices.Backward(resized) {
		if !isOff(both.growth().X) && !isFollower(both, false) {
			blame(both)
		}
	}
	// What has followed may in turn push others: a text that is now narrower takes another line.
	for _, both := range resized {
		if !slices.Contains(l.pushers, both) {
			l.pushers = append(l.pushers, both)
		}
	}
}

// lengths words a vector, as in "12 px down".
func lengths(vector image.Point, left, right, up, down string) string {
	var parts []string
	for _, axis := range []struct {
		length     int
		less, more string
	}{{vector.X, left, right}, {vector.Y, up, down}} {
		if isOff(axis.length) {
			parts = append(parts, fmt.Sprintf("%d px %s", max(axis.length, -axis.length), map[bool]string{false: axis.less, true: axis.more}[axis.length > 0]))
		}
	}
	return strings.Join(parts, " and ")
}

// tellOverlaps reports the texts and controls of one layer that have come to lie on each other, and returns those that it has named.
func (l *layout) tellOverlaps(restless []*couple) (told []*couple) {
	const most = 200
	isSolid := func(both *couple) bool {
		return both.isWhole() && both.isSeen() && !both.isExplained && (both.new.isText() || both.new.at.IsControl() || styleValue(both.new.style, picture) != "")
	}
	lie := func(a, b *mark, least int) bool {
		shared := a.inView.Intersect(b.inView)
		return shared.Dx() >= least && shared.Dy() >= least
	}
	for _, both := range restless[:min(len(restless), most)] {
		index := slices.IndexFunc(l.couples, func(other *couple) bool {
			if !other.isWhole() || !lie(both.new, other.new, 4) || lie(both.old, other.old, 1) || other == both || !isSolid(both) || !isSolid(other) {
				return false
			}
			// The box of a text of several lines takes in what stands before and after it on those lines.
			isWoven := (both.has(snapshot.Wraps) || other.has(snapshot.Wraps)) && both.old.box.Inset(-4).Overlaps(other.old.box)
			return both.new.layer == other.new.layer && !isWoven && !both.holds(other) && !other.holds(both) && !slices.Contains(told, other)
		})
		if index >= 0 && !slices.ContainsFunc(told, func(outer *couple) bool { return outer.holds(both) }) {
			under := l.new.nameOf(l.couples[index].new.at)
			l.lookOf(both, overlap, "clear of it", "on "+under).deed = "overlaps " + under
			told = append(told, both, l.couples[index])
		}
	}
	return told
}

// tellMoves goes through the marks in order. A shift is passed on to all that follow, and each pusher accounts for one more.
func (l *layout) tellMoves(overlapping []*couple) {
	across, down := []int{0}, []int{0}
	isKnown := func(shifts []int, shift int) bool {
		return slices.ContainsFunc(shifts, func(known int) bool { return !isOff(known - shift) })
	}
	isPusher := map[*couple]bool{}
	for _, pusher := range l.pushers {
		isPusher[pusher] = true
		if growth := pusher.growth().Y; isOff(growth) {
			down = append(down, growth, growth/2, -growth/2, -growth)
		}
	}
	owed := 0
	for _, both := range l.couples {
		if both.isWhole() && both.isSeen() && !both.has(snapshot.Moves|snapshot.Sticky) && !slices.Contains(l.reordered, both.new.item) {
			shift := both.shift()
			isBesidePusher := func() bool {
				return slices.ContainsFunc(l.pushers, func(pusher *couple) bool { return pusher != both && both.isBeside(pusher) })
			}
			switch isNewAcross, isNewDown := !isKnown(across, shift.X), !isKnown(down, shift.Y); {
			case !isNewAcross && !isNewDown:
			case isPusher[both] && both.isMovedByGrowth(isNewAcross, isNewDown) || slices.Contains(overlapping, both) || isBesidePusher() || !isNewAcross && l.isLiftedBy(both):
				// It may have gone on to another line.
				owed += map[bool]int{true: 1}[isNewAcross && isNewDown]
			case !isNewAcross && owed > 0:
				owed--
			case isNewAcross && l.isInResized(both):
			default:
				l.lookOf(both, position, cornerOf(both.old.box), cornerOf(both.new.box)).deed = "moved " + lengths(shift, "left", "right", "up", "down")
				l.pushers, owed = append(l.pushers, both), owed+1
			}
			across, down = append(across, shift.X), append(down, shift.Y)
			across, down = slices.Compact(across), slices.Compact(down)
		}
		if isPusher[both] && (isOff(both.growth().Y) || both.isWhole() && slices.Contains(l.reordered, both.new.item)) {
			owed++
		}
	}
}

// isMovedByGrowth reports whether its own size explains a shift: it is centred, is set to the right, or has gone on to another line.
func (c *couple) isMovedByGrowth(isAcross, isDown bool) bool {
	shift, growth := c.shift(), c.growth()
	isWithin := func(shift, growth int) bool { return max(shift, -shift) <= max(growth, -growth)+slack }
	return isAcross && isDown && isOff(growth.X) || (!isAcross || isWithin(shift.X, growth.X)) && (!isDown || isWithin(shift.Y, growth.Y))
}

// isLiftedBy reports whether a mark may have made room for what grew below it, as in a dialog that stays in the middle.
func (l *layout) isLiftedBy(both *couple) bool {
	const margins = 40
	grown := 0
	for _, pusher := range l.pushers {
		if !slices.ContainsFunc(l.pushers, func(outer *couple) bool { return outer.holds(pusher) }) {
			grown += pusher.growth().Y
		}
	}
	shift := both.shift().Y
	return grown*shift < 0 && max(shift, -shift) <= max(grown, -grown)+margins
}

func (l *layout) isInResized(both *couple) bool {
	return slices.ContainsFunc(l.pushers, func(pusher *couple) bool { return pusher.holds(both) && isOff(pusher.growth().X) })
}

func cornerOf(box image.Rectangle) string { return fmt.Sprintf("at %d, %d", box.Min.X, box.Min.Y) }

// tellScrolling is for builds that are laid out alike, since otherwise each is scrolled to where its own widgets are.
func (l *layout) tellScrolling() {
	const least = 8
	for _, both := range l.couples {
		if !both.isWhole() || both.new.at.Look == nil || both.old.at.Look == nil || both.isExplained {
			continue
		}
		old, new := both.old.at.Look, both.new.at.Look
		if by := image.Pt(new.ScrollX-old.ScrollX, new.ScrollY-old.ScrollY); max(by.X, -by.X, by.Y, -by.Y) >= least {
			l.lookOf(both, scroll, fmt.Sprintf("at %d, %d", old.ScrollX, old.ScrollY), fmt.Sprintf("at %d, %d", new.ScrollX, new.ScrollY)).deed = "is scrolled " + lengths(by, "left", "right", "up", "down")
			return
		}
	}
}
