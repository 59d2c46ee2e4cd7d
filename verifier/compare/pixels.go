package compare

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"math"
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
	if c.Property == Pixels {
		return c.patches[0], c.patches[1]
	}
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
	s := scan{old: old.pixels, new: new.pixels, isExact: !slices.Contains([]string{picture, shape, "symbol"}, change.Property)}
	isPlace := slices.Contains([]string{position, size, cutOff, overlap}, change.Property)
	if change.Property == position && change.oldMark.onScreen.Min == change.newMark.onScreen.Min {
		return true, true // Each build is scrolled to its own.
	}
	area := inOld.Union(inNew)
	if change.oldMark != nil && change.newMark != nil && !isPlace {
		area, s.offset = inNew, old.place(change.oldMark.onScreen).Min.Sub(new.place(change.newMark.onScreen).Min)
	}
	if change.Property == "marker" {
		const indent = 40
		area = area.Inset(-int(indent * new.scale))
	}
	own := &couple{old: change.oldMark, new: change.newMark}
	for _, both := range c.couples {
		isOwn := both.old == own.old && both.new == own.new
		isTold := both.isExplained || !isPlace && c.unsettled[both.either()] && !both.isStill()
		if isTold && !isOwn && !both.holds(own) && (!isPlace || both.either().item != nil) {
			s.skipped = append(s.skipped, both.areas(new, s.offset, 1)...)
		}
	}
	return len(s.unlike(area.Inset(-halo))) >= map[bool]int{true: fewestExact, false: fewestSmoothed}[s.isExact], true
}

// areas are where a couple is drawn on either side, with a margin, as places of the new picture.
func (c *couple) areas(new Picture, offset image.Point, margin int) (areas []image.Rectangle) {
	if c.old != nil && !c.old.inView.Empty() {
		areas = append(areas, new.place(c.old.inView.Inset(-margin)).Sub(offset))
	}
	if c.new != nil && !c.new.inView.Empty() {
		areas = append(areas, new.place(c.new.inView.Inset(-margin)))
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
	for _, both := range c.couples {
		isShifted := both.isWhole() && both.isSeen() && both.old.onScreen.Min != both.new.onScreen.Min
		if c.unsettled[both.either()] || isShifted {
			whole.skipped = append(whole.skipped, both.wake(new)...)
		}
		// A picture that has only moved is compared where each build has it.
		isPicture := isShifted && (styleValue(both.new.style, picture) != "" || both.new.at.Look == nil)
		if isPicture && !both.isExplained && both.growth() == (image.Point{}) && both.new.inView == both.new.onScreen && both.old.inView == both.old.onScreen && !c.isRestyled(both) {
			own := scan{old: old.pixels, new: new.pixels, offset: old.place(both.old.onScreen).Min.Sub(new.place(both.new.onScreen).Min)}
			c.tellPixels(both, own, own.unlike(new.place(both.new.onScreen.Inset(2))), new.scale)
		}
	}
	const mostPatches = 20
	patches := patchesOf(whole.unlike(new.pixels.Rect), int(halo*new.scale))
	for _, points := range patches[:min(len(patches), mostPatches)] {
		box := boundsOf(points)
		if both := c.innermostAround(box, new); both != nil && !slices.ContainsFunc(c.changes[told:], func(change Change) bool { return change.NewNode == both.new.widget() }) {
			c.tellPixels(both, whole, points, new.scale)
		}
	}
	return tellApart(c.changes[told:])
}

func (c *Comparison) isRestyled(both *couple) bool {
	return slices.ContainsFunc(c.changes, func(change Change) bool { return change.newMark == both.new && change.Property != position })
}

// wake is areas for the whole screen. What has moved takes along things that have no box, such as a bullet or a shadow, and leaves a gap.
func (c *couple) wake(new Picture) []image.Rectangle {
	const reach = 60
	areas := c.areas(new, image.Point{}, halo)
	for index, area := range areas {
		if c.isWhole() && c.old.onScreen == c.new.onScreen {
			break
		}
		areas[index] = image.Rect(everywhere.Min.X, area.Min.Y, everywhere.Max.X, area.Max.Y)
		if isOff(c.growth().Y) || c.isWhole() && c.old.onScreen.Min.Y != c.new.onScreen.Min.Y {
			areas[index] = areas[index].Inset(-reach)
		}
	}
	return areas
}

// patchesOf parts points into those that lie together, by the cells of a grid that touch.
func patchesOf(points []image.Point, cellSize int) (patches [][]image.Point) {
	cells := map[image.Point][]image.Point{}
	for _, at := range points {
		cell := at.Div(max(cellSize, 1))
		cells[cell] = append(cells[cell], at)
	}
	for _, at := range points {
		var patch []image.Point
		for open := []image.Point{at.Div(max(cellSize, 1))}; len(open) > 0; open = open[1:] {
			if inside, isLeft := cells[open[0]]; isLeft {
				patch = append(patch, inside...)
				delete(cells, open[0])
				for neighbour := range 9 {
					open = append(open, open[0].Add(image.Pt(neighbour%3-1, neighbour/3-1)))
				}
			}
		}
		if len(patch) >= fewestSmoothed {
			patches = append(patches, patch)
		}
	}
	return patches
}

func boundsOf(points []image.Point) (box image.Rectangle) {
	for _, at := range points {
		box = box.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
	}
	return box
}

// innermostAround returns the smallest element of the new build that a patch lies in, or else the outermost, with its counterpart.
func (c *Comparison) innermostAround(patch image.Rectangle, new Picture) *couple {
	var innermost *element
	least := math.MaxInt
	for _, own := range c.new.elements {
		if area := own.inView.Dx() * own.inView.Dy(); innermost == nil && area > 0 {
			innermost = own
		} else if area > 0 && area <= least && patch.In(new.place(own.inView.Inset(-halo))) {
			innermost, least = own, area
		}
	}
	if innermost == nil {
		return nil
	}
	markOf := func(own *element) *mark {
		return cmp.Or(own.mark, &mark{at: own, item: own.item, box: own.inView, onScreen: own.inView, inView: own.inView})
	}
	both := &couple{new: markOf(innermost)}
	if old := c.old.elementOf(c.InOld(innermost.Node)); old != nil {
		both.old = markOf(old)
	}
	return both
}

// tellPixels reports points that differ, unless they are few, or are the thin bar that blinks where text is typed.
func (c *Comparison) tellPixels(both *couple, s scan, points []image.Point, scale float64) {
	const caretWidth, caretHeight = 3, 100
	box := boundsOf(points)
	if len(points) < fewestSmoothed || c.new.focus != nil && float64(box.Dx()) <= caretWidth*scale && float64(box.Dy()) <= caretHeight*scale {
		return
	}
	before, after := meanColour(s.old, points, s.offset), meanColour(s.new, points, image.Point{})
	change := c.lookOf(both, Pixels, "mostly "+before, "mostly "+after)
	change.deed, change.patches = fmt.Sprintf("is drawn differently: what was mostly %s is mostly %s", before, after), [2]image.Rectangle{box.Add(s.offset), box}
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
