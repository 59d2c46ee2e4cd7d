package compare

import (
	"fmt"
	"hash/maphash"
	"image"
	"image/draw"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Picture is a screenshot of the tree that a view was read from. Scale is its pixels for each unit of a box.
type Picture struct {
	pixels *image.RGBA
	scale  float64
}

// NewPicture prepares a screenshot for comparing.
func NewPicture(shot image.Image, scale float64) Picture {
	pixels, isReady := shot.(*image.RGBA)
	if !isReady || pixels.Rect.Min != (image.Point{}) {
		pixels = image.NewRGBA(image.Rectangle{Max: shot.Bounds().Size()})
		draw.Draw(pixels, pixels.Rect, shot, shot.Bounds().Min, draw.Src)
	}
	return Picture{pixels, scale}
}

func (p Picture) place(box image.Rectangle) image.Rectangle {
	scaled := func(length int) int { return int(float64(length) * p.scale) }
	return image.Rect(scaled(box.Min.X), scaled(box.Min.Y), scaled(box.Max.X), scaled(box.Max.Y))
}

// Boxes returns where a change's widget is in the two pictures. A box is empty if it is not there.
func (c Change) Boxes(old, new Picture) (inOld, inNew image.Rectangle) {
	in := func(p Picture, own *mark, node *snapshot.Node) image.Rectangle {
		switch {
		case p.pixels == nil:
		case own != nil:
			return p.place(own.onScreen).Intersect(p.pixels.Rect)
		case node != nil:
			return p.place(rectangleOf(node.Bounds)).Intersect(p.pixels.Rect)
		}
		return image.Rectangle{}
	}
	return in(old, c.oldMark, c.OldNode), in(new, c.newMark, c.NewNode)
}

// scan compares an area of the new picture with the old one's, which lies further by the offset.
type scan struct {
	old, new *image.RGBA
	offset   image.Point
	// skipped are areas of the new picture.
	skipped []image.Rectangle
	// isExact counts what smoothing or a shift by a pixel would explain too.
	isExact bool
}

// unlike returns the pixels that differ.
func (s scan) unlike(area image.Rectangle) (points []image.Point) {
	const faintest, faintestSmoothed, most = 3, 10, 200_000
	area = area.Intersect(s.new.Rect).Intersect(s.old.Rect.Sub(s.offset))
	skipped := slices.DeleteFunc(slices.Clone(s.skipped), func(box image.Rectangle) bool { return !box.Overlaps(area) })
	for y := area.Min.Y; y < area.Max.Y && len(points) < most; y++ {
		olds, news := s.old.Pix[s.old.PixOffset(area.Min.X+s.offset.X, y+s.offset.Y):][:4*area.Dx()], s.new.Pix[s.new.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if string(olds) == string(news) {
			continue
		}
		for x := range area.Dx() {
			at, old, new := image.Pt(area.Min.X+x, y), olds[4*x:][:3], news[4*x:][:3]
			if isBetween(new, old, old, faintest) || slices.ContainsFunc(skipped, at.In) {
				continue
			}
			if s.isExact || !isNear(new, s.old, at.Add(s.offset), faintestSmoothed) || !isNear(old, s.new, at, faintestSmoothed) {
				points = append(points, at)
			}
		}
	}
	return points
}

func isBetween(colour, least, most []byte, tolerance int) bool {
	for channel, value := range colour {
		if int(value) < int(least[channel])-tolerance || int(value) > int(most[channel])+tolerance {
			return false
		}
	}
	return true
}

// isNear reports whether a colour is a blend of those at and around a point, as smoothing gives.
func isNear(colour []byte, picture *image.RGBA, at image.Point, tolerance int) bool {
	least, most := [3]byte{255, 255, 255}, [3]byte{}
	around := image.Rect(at.X-1, at.Y-1, at.X+2, at.Y+2).Intersect(picture.Rect)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			for channel, value := range picture.Pix[picture.PixOffset(x, y):][:3] {
				least[channel], most[channel] = min(least[channel], value), max(most[channel], value)
			}
		}
	}
	return isBetween(colour, least[:], most[:], tolerance)
}

// Fewer pixels than these are no change that a person would see.
const fewestExact, fewestSmoothed = 4, 10

// halo is how far a shadow or an outline is taken to reach.
const halo = 6

// Shows reports whether the pictures bear out one of the comparison's changes of looks. It is not known for a widget that lies outside both.
func (c *Comparison) Shows(change Change, old, new Picture) (shows, isKnown bool) {
	inOld, inNew := change.Boxes(old, new)
	if change.Property == Pixels || change.Property == scroll {
		return true, true
	}
	if inOld.Empty() && inNew.Empty() {
		return false, false
	}
	s := scan{old: old.pixels, new: new.pixels, isExact: change.Property != picture && change.Property != shape}
	isPlace := slices.Contains([]string{position, size, cutOff, overlap}, change.Property)
	if change.Property == position && change.oldMark.onScreen.Min == change.newMark.onScreen.Min {
		return true, true // Each build is scrolled to its own.
	}
	area := inOld.Union(inNew)
	if change.oldMark != nil && change.newMark != nil && !isPlace {
		area, s.offset = inNew, old.place(change.oldMark.onScreen).Min.Sub(new.place(change.newMark.onScreen).Min)
	}
	own := &couple{old: change.oldMark, new: change.newMark}
	for _, both := range c.couples {
		isOwn := both.old == own.old && both.new == own.new
		isTold := both.isExplained || !isPlace && c.unsettled[both.either()] && !(both.isWhole() && both.isStill())
		if isTold && !isOwn && !both.holds(own) && (!isPlace || both.either().item != nil) {
			s.skipped = append(s.skipped, both.areas(new, s.offset)...)
		}
	}
	return len(s.unlike(area.Inset(-halo))) >= map[bool]int{true: fewestExact, false: fewestSmoothed}[s.isExact], true
}

// areas are where a couple is drawn on either side, as places of the new picture.
func (c *couple) areas(new Picture, offset image.Point) (areas []image.Rectangle) {
	if c.old != nil && !c.old.inView.Empty() {
		areas = append(areas, new.place(c.old.inView.Inset(-halo)).Sub(offset))
	}
	if c.new != nil && !c.new.inView.Empty() {
		areas = append(areas, new.place(c.new.inView.Inset(-halo)))
	}
	return areas
}

// Pixels returns a change for each widget whose pixels differ though no box or style says so. It follows Changes.
func (c *Comparison) Pixels(old, new Picture) []Change {
	if c.couples == nil || old.scale != new.scale {
		return nil
	}
	told := len(c.changes)
	defer func() { c.changes = c.changes[:told:told] }()
	whole := scan{old: old.pixels, new: new.pixels}
	var shifted []*couple
	for _, both := range c.couples {
		isShifted := both.isWhole() && both.old.onScreen.Min != both.new.onScreen.Min
		if !c.unsettled[both.either()] && !(isShifted && both.isSeen()) {
			continue
		}
		// What has moved takes along things that have no box, such as a bullet or a shadow, and leaves a gap.
		for _, area := range both.areas(new, image.Point{}) {
			if !both.isWhole() || both.old.onScreen != both.new.onScreen {
				const reach = 60
				area = image.Rect(everywhere.Min.X, area.Min.Y, everywhere.Max.X, area.Max.Y)
				if isOff(both.growth().Y) || both.isWhole() && both.old.onScreen.Min.Y != both.new.onScreen.Min.Y {
					area = area.Inset(-reach)
				}
			}
			whole.skipped = append(whole.skipped, area)
		}
		if isShifted && !both.isExplained && both.growth() == (image.Point{}) && (styleValue(both.new.style, picture) != "" || both.new.at.Look == nil) && both.isSeen() {
			shifted = append(shifted, both)
		}
	}
	found := map[*couple][]image.Point{}
	var last *couple
	for _, at := range whole.unlike(new.pixels.Rect) {
		if last == nil || len(found[last])%64 == 0 || !at.In(new.place(last.new.inView)) || last.new.at.from < last.new.at.to {
			last = c.innermostAt(at, new)
		}
		found[last] = append(found[last], at)
		if len(found[last]) > 5000 {
			break
		}
	}
	for _, both := range shifted {
		if !slices.ContainsFunc(c.changes, func(change Change) bool { return change.newMark == both.new && change.Property != position }) && both.new.inView == both.new.onScreen {
			offset := old.place(both.old.onScreen).Min.Sub(new.place(both.new.onScreen).Min)
			found[both] = scan{old: old.pixels, new: new.pixels, offset: offset}.unlike(new.place(both.new.onScreen.Inset(2)))
		}
	}
	for _, both := range c.couples {
		if points := found[both]; len(points) >= fewestSmoothed && !c.isCaret(both, points, new) {
			before := meanColour(old.pixels, points, old.place(both.old.onScreen).Min.Sub(new.place(both.new.onScreen).Min))
			after := meanColour(new.pixels, points, image.Point{})
			c.lookOf(both, Pixels, "mostly "+before, "mostly "+after).deed = fmt.Sprintf("is drawn differently: what was mostly %s is mostly %s", before, after)
		}
	}
	return c.changes[told:]
}

// innermostAt returns the smallest couple at a point of the new picture, or else the outermost.
func (c *Comparison) innermostAt(at image.Point, new Picture) (innermost *couple) {
	least := 0
	for _, both := range c.couples {
		if !both.isWhole() {
			continue
		}
		area := both.new.inView.Dx() * both.new.inView.Dy()
		if innermost == nil {
			innermost, least = both, 1<<60
		} else if area <= least && at.In(new.place(both.new.inView.Inset(-2))) {
			innermost, least = both, area
		}
	}
	return innermost
}

// isCaret reports whether the pixels are a thin bar where text is being typed. It blinks.
func (c *Comparison) isCaret(both *couple, points []image.Point, new Picture) bool {
	var box image.Rectangle
	for _, at := range points {
		box = box.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
	}
	return c.new.focus != nil && float64(box.Dx()) <= 3*new.scale && float64(box.Dy()) <= 100*new.scale && both.isWhole()
}

// meanColour is coarse, so that it stays the same from run to run.
func meanColour(picture *image.RGBA, points []image.Point, offset image.Point) string {
	var sums [3]int
	for _, at := range points {
		colour := picture.RGBAAt(at.X+offset.X, at.Y+offset.Y)
		sums[0], sums[1], sums[2] = sums[0]+int(colour.R), sums[1]+int(colour.G), sums[2]+int(colour.B)
	}
	digit := func(sum int) int { return (sum/len(points) + 8) / 17 }
	return fmt.Sprintf("#%x%x%x", digit(sums[0]), digit(sums[1]), digit(sums[2]))
}

// Screens remembers what has been pictured. The zero value is ready.
type Screens struct{ seen map[uint64]bool }

// IsNew reports whether a view shows something that no earlier one did, in the top of a screen of that height: a page, or a widget
// that is built or styled in a new way. What a canvas shows may be unreadable, so with one in view each new event counts too.
func (s *Screens) IsNew(view *View, event string, height int) (isNew bool) {
	if s.seen == nil {
		s.seen = map[uint64]bool{}
	}
	note := func(sum uint64) {
		isNew, s.seen[sum] = isNew || !s.seen[sum], true
	}
	type likeness struct {
		tag, class, style string
		states            snapshot.States
	}
	note(maphash.String(hashSeed, steady(view.root.fact(Address))))
	for _, own := range view.elements {
		seen := likeness{tag: own.Tag, states: own.States &^ snapshot.Focused}
		if seen.class, _ = own.Attribute("class"); own.Look == nil {
			seen.class = steady(own.Name)
		}
		if own.mark != nil && (own.mark.inView.Max.Y <= 0 || own.mark.inView.Min.Y >= height && height > 0) {
			continue
		}
		if own.Tag == "canvas" && own.mark != nil {
			seen.style = map[bool]string{true: steady(event)}[styleValue(own.mark.style, picture) == "unread"]
		} else if own.mark != nil && (own.Tag == "img" || own.Tag == "svg") {
			seen.style = styleValue(own.mark.style, picture)
		}
		note(maphash.Comparable(hashSeed, seen))
	}
	return isNew
}
