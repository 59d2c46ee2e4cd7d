package compare

import (
	"image"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// mark is a text, a widget or a painted wrapper, with where it is drawn.
type mark struct {
	at *element
	// item is nil for a wrapper.
	item   *item
	parent *mark
	// box is where it would be with nothing scrolled, and onScreen where it is.
	box, onScreen image.Rectangle
	// inView is the part of onScreen that no container hides, and cut how far it sticks out of one that cannot be scrolled.
	inView image.Rectangle
	cut    int
	traits snapshot.Traits
	style  string
	// layer is the nearest element around it that is taken out of the flow, or nil.
	layer *element
}

// drawing says whether the part in hand gets marks, and whether they come from looks or from plain bounds.
type drawing struct{ isOn, hasLooks bool }

// surroundings are what an element passes on to those inside it.
type surroundings struct {
	outer *mark
	layer *element
	// origin is that of the frame among the boxes, and frame the same on the screen. scrolled is how far the containers in it are.
	origin, frame, scrolled image.Point
	// clips are for what is in the flow, and placedClips for what is placed absolutely.
	clips, placedClips clips
	isSticky           bool
}

// clips are on the screen. hard is that of the containers that cannot be scrolled, within the nearest that can.
type clips struct {
	all, hard image.Rectangle
	areSet    bool
}

var everywhere = image.Rect(-1<<28, -1<<28, 1<<28, 1<<28)

func rectangleOf(box snapshot.Rectangle) image.Rectangle {
	return image.Rect(box.X, box.Y, box.X+box.Width, box.Y+box.Height)
}

// markAt places a look.
func (s surroundings) markAt(at *element) *mark {
	box := rectangleOf(at.Look.Box)
	made := &mark{at: at, item: at.item, parent: s.outer, box: box.Add(s.origin), onScreen: box.Add(s.frame).Sub(s.scrolled), traits: at.Look.Traits, style: at.Look.Style, layer: s.layer}
	made.inView = made.onScreen.Intersect(s.clips.all)
	if hard := s.clips.hard; made.onScreen.Overlaps(hard) {
		made.cut = max(hard.Min.X-made.onScreen.Min.X, hard.Min.Y-made.onScreen.Min.Y, made.onScreen.Max.X-hard.Max.X, made.onScreen.Max.Y-hard.Max.Y, 0)
	} else {
		made.cut = max(box.Dx(), box.Dy())
	}
	if s.isSticky {
		made.traits |= snapshot.Sticky
	}
	return made
}

// draw gives an element its mark, if it has one, and returns the surroundings of what is inside it.
func (r *reader) draw(own *element, around surroundings) surroundings {
	isVisible := own.States.Has(snapshot.Visible)
	switch {
	case !r.isOn:
		return around
	case !r.hasLooks && isVisible && (own.item != nil || own.Role == "img"):
		box := rectangleOf(own.Bounds)
		made := &mark{at: own, item: own.item, parent: around.outer, box: box, onScreen: box, inView: box}
		own.inView = box
		if len(own.Children) == 0 || len(own.Children) == 1 && own.Children[0].Role == snapshot.RoleText {
			made.traits = snapshot.Paints
		}
		around.outer = r.keep(made)
		return around
	case own.Look == nil:
		return around
	}
	look := own.Look
	scrolled := image.Pt(look.ScrollX, look.ScrollY)
	switch {
	case own.Tag == "html":
		// What lies above or to the left of the page cannot be scrolled to.
		page := image.Rectangle{Min: around.frame.Sub(scrolled), Max: everywhere.Max}
		if !around.clips.areSet {
			around.clips = clips{all: everywhere, areSet: true}
		}
		around.clips.hard, around.scrolled, scrolled = page, scrolled, image.Point{}
		around.placedClips = around.clips
	case look.Traits.Has(snapshot.Fixed):
		around.scrolled, around.clips, around.layer = image.Point{}, clips{everywhere, everywhere, true}, own
	case look.Traits.Has(snapshot.Absolute):
		around.clips, around.layer = around.placedClips, own
	}
	around.isSticky = around.isSticky || look.Traits.Has(snapshot.Sticky)
	made := around.markAt(own)
	own.inView = made.inView
	if isVisible && (own.item != nil || look.Traits.Has(snapshot.Paints) || look.ScrollX != 0 || look.ScrollY != 0 || look.Traits.Has(snapshot.Scrolls) || own.Tag == "html") {
		around.outer = r.keep(made)
	}
	around.scrolled = around.scrolled.Add(scrolled)
	around.clips = around.clips.within(made.onScreen, look.Traits)
	if own.Tag == "iframe" {
		around.origin, around.frame, around.clips.all = made.box.Min.Sub(scrolled), made.onScreen.Min.Sub(scrolled), made.inView
	}
	if look.Traits.Has(snapshot.Positioned) {
		around.placedClips = around.clips
	}
	return around
}

func (c clips) within(box image.Rectangle, traits snapshot.Traits) clips {
	if traits.Has(snapshot.Scrolls) {
		c.all, c.hard = c.all.Intersect(box), everywhere
	}
	edges := everywhere
	if traits.Has(snapshot.ClipsAcross) {
		edges.Min.X, edges.Max.X = box.Min.X, box.Max.X
	}
	if traits.Has(snapshot.ClipsDown) {
		edges.Min.Y, edges.Max.Y = box.Min.Y, box.Max.Y
	}
	c.all, c.hard = c.all.Intersect(edges), c.hard.Intersect(edges)
	return c
}

func (r *reader) keep(made *mark) *mark {
	r.marks, made.at.mark = append(r.marks, made), made
	if made.item != nil {
		made.item.mark = made
	}
	return made
}

// drawRun adds a run to the mark of its text. A text's mark is that of its letters, so what wraps them does not matter.
func (r *reader) drawRun(run *element, around surroundings) {
	if !r.isOn || run.Look == nil || run.Look.Box.Width == 0 {
		return
	}
	made, whole := around.markAt(run), run.item.mark
	if whole == nil {
		r.keep(made)
		return
	}
	if made.box.Min.Y >= whole.box.Max.Y-2 {
		whole.traits |= snapshot.Wraps
	}
	whole.box, whole.onScreen, whole.inView = whole.box.Union(made.box), whole.onScreen.Union(made.onScreen), whole.inView.Union(made.inView)
	whole.cut, whole.traits = max(whole.cut, made.cut), whole.traits|made.traits
}

func (m *mark) isText() bool { return m.item != nil && m.item.isText() }

func (m *mark) holds(inner *mark) bool {
	for ; inner != nil; inner = inner.parent {
		if inner == m {
			return true
		}
	}
	return false
}

// styleValue returns one line of a style, or "".
func styleValue(style, name string) string {
	for line := range strings.Lines(style) {
		if value, found := strings.CutPrefix(line, name+":"); found {
			return strings.TrimSuffix(value, "\n")
		}
	}
	return ""
}

// cornerIn returns where a page starts in a screenshot of several apps, whose bounds say so.
func cornerIn(tree *snapshot.Tree, root *snapshot.Node) image.Point {
	if tree.Apps == nil || root.Look == nil || root.Bounds.Width == 0 {
		return image.Point{}
	}
	return image.Pt(root.Bounds.X-root.Look.Box.X+root.Look.ScrollX, 0)
}
