package compare

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// couple is a mark of the old build with the one that stands for it in the new. Either is nil where only one build has it.
type couple struct {
	old, new *mark
	// isExplained says that a change which is told already accounts for its size.
	isExplained bool
}

func (c *couple) either() *mark { return cmp.Or(c.new, c.old) }

func (c *couple) isWhole() bool { return c.old != nil && c.new != nil }

func (c *couple) has(traits snapshot.Traits) bool {
	return c.old != nil && c.old.traits.Has(traits) || c.new != nil && c.new.traits.Has(traits)
}

// hasOtherLetters reports whether two equal texts may be drawn with other letters: one holds its app's address, or a style sheet writes a part of it.
func (c *couple) hasOtherLetters() bool {
	generated := func(own *mark) (letters string) {
		for _, run := range own.item.runs {
			if run.Look == nil {
				letters += run.Value
			}
		}
		return letters
	}
	return strings.Contains(c.new.item.fact(Text)+c.new.item.fact(Value), "«") || c.old.item != nil && generated(c.old) != generated(c.new)
}

// sizing is the line of a style that only says which widget to blame for a size.
const sizing = "sizing"

func (c *Comparison) compareLooks() {
	if c.old.marks == nil || c.new.marks == nil {
		return
	}
	c.coupleMarks()
	for _, both := range c.couples {
		own := both.either()
		isInOtherState := false
		for outer := own.at; outer != nil; outer = outer.parent {
			if outer.item != nil && outer.item.role != rolePage && c.altered[outer.item] {
				both.isExplained, isInOtherState = true, isInOtherState || !c.reworded[outer.item]
			}
		}
		both.isExplained = both.isExplained || !c.isWrapper(own.item) && (!both.isWhole() || both.hasOtherLetters())
		switch {
		case both.isExplained || both.has(snapshot.Moves):
			both.isExplained = true
			c.unsettle(both)
			if both.isWhole() && !isInOtherState {
				c.comparePlainStyles(both)
			}
		case both.isWhole():
			c.compareStyles(both)
		case own.traits.Has(snapshot.Paints):
			c.tellLoneShape(both)
		}
	}
	c.compareLayout()
}

func (c *Comparison) unsettle(both *couple) {
	c.unsettled[both.old], c.unsettled[both.new] = true, true
}

// coupleMarks lists the couples in the new build's order, with what is gone after the mark that it followed.
func (c *Comparison) coupleMarks() {
	inOld, shapes := map[*mark]*mark{}, map[anchor]*[2][]*mark{}
	for side, view := range []*View{c.old, c.new} {
		for _, own := range view.marks {
			if c.isWrapper(own.item) {
				at := anchorOf(own.at, [][]*item{c.toNew, c.toOld}[side], side == 1)
				shapes[at] = cmp.Or(shapes[at], &[2][]*mark{})
				shapes[at][side] = append(shapes[at][side], own)
			} else if side == 1 && c.toOld[own.item.index] != nil {
				inOld[own] = c.toOld[own.item.index].mark
			}
		}
	}
	for at, sides := range shapes {
		olds, news := sides[0], sides[1]
		for _, found := range bestPairs(len(olds), len(news), func(a, b int) float64 { return shapeLikeness(olds[a], news[b]) }) {
			if at.index >= 0 {
				inOld[news[found[1]]] = olds[found[0]]
			}
		}
	}
	taken := map[*mark]bool{}
	for _, old := range inOld {
		taken[old] = true
	}
	following, last := map[*mark][]*couple{}, (*mark)(nil)
	for _, old := range c.old.marks {
		if taken[old] {
			last = old
		} else {
			following[last] = append(following[last], &couple{old: old})
		}
	}
	c.couples = following[nil]
	for _, new := range c.new.marks {
		c.couples = append(c.couples, &couple{old: inOld[new], new: new})
		if inOld[new] != nil {
			c.couples = append(c.couples, following[inOld[new]]...)
		}
	}
}

func shapeLikeness(old, new *mark) float64 {
	score := 0.1
	for _, holds := range []bool{old.box.Size() == new.box.Size(), old.style == new.style, isBuiltAlike(old.at, new.at), old.at.to-old.at.from == new.at.to-new.at.from} {
		if holds {
			score++
		}
	}
	return score
}

// lookOf starts a change of a couple's looks.
func (c *Comparison) lookOf(both *couple, property, old, new string) *Change {
	own, view := both.either(), c.new
	if both.new == nil {
		view = c.old
	}
	change := Change{Property: property, Old: old, New: new, IsLook: true, route: c.route, oldMark: both.old, newMark: both.new}
	change.veil = fmt.Sprint(styleValue(own.style, "opacity"), own.inView.Empty(), c.new.isModal)
	if own.item != nil {
		named := own.item
		if named.isText() && len(named.parent.children) == 1 && named.parent.role != rolePage && named.parent.role != roleGeneric {
			named = named.parent
		}
		change.Widget, change.spot, change.place = view.describe(named), spotOf(own.item), own.item.place()
	} else {
		change.Widget, change.place = view.nameOf(own.at), placeOf(own.at)
		change.spot = spotOf(view.items[min(own.at.from, len(view.items)-1)]) + change.place
	}
	change.mayFollow = (property == scroll || property == "outline") && slices.ContainsFunc(c.changes, func(other Change) bool { return !other.IsLook })
	for row := own.at; row != nil && both.new != nil; row = row.parent {
		if row.IsRow() {
			change.mayFollow = change.mayFollow || slices.ContainsFunc(view.items[row.from:row.to], func(inner *item) bool { return c.altered[inner] && !c.reworded[inner] })
			break
		}
	}
	if both.old != nil {
		change.OldNode = both.old.widget()
	}
	if both.new != nil {
		change.NewNode = both.new.widget()
	}
	c.unsettle(both)
	c.changes = append(c.changes, change)
	return &c.changes[len(c.changes)-1]
}

// widget is the node to bring into view.
func (m *mark) widget() *snapshot.Node {
	if m.isText() {
		return m.item.at.Node
	}
	return m.at.Node
}

// tellLoneShape reports a painted wrapper or a picture that only one side has, unless it lies in or around what only that side has.
func (c *Comparison) tellLoneShape(both *couple) {
	own, counterparts := both.either(), c.toOld
	if both.new == nil {
		counterparts = c.toNew
	}
	both.isExplained = true
	c.unsettle(both)
	for outer := own.at; outer != nil; outer = outer.parent {
		if outer.from < outer.to && anchorOf(outer, counterparts, true).index < 0 {
			return
		}
	}
	drawn := fmt.Sprintf("drawn at %s", sizeOf(own.box))
	if both.new == nil {
		c.lookOf(both, shape, drawn, "").deed = "is no longer drawn"
	} else {
		c.lookOf(both, shape, "", drawn).deed = "is newly drawn"
	}
}

func sizeOf(box image.Rectangle) string { return fmt.Sprintf("%d×%d", box.Dx(), box.Dy()) }

func (c *Comparison) compareStyles(both *couple) {
	old, new := both.old.style, both.new.style
	if both.new.isText() {
		old, new = firstUnlike(both.old.item.runs, both.new.item.runs)
	}
	if old == new {
		return
	}
	var names []string
	for line := range strings.Lines(old + new) {
		if name, _, _ := strings.Cut(line, ":"); name != sizing && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		before, after := styleValue(old, name), styleValue(new, name)
		if before == after {
			continue
		}
		if change := c.lookOf(both, name, before, after); name == picture {
			change.deed = strings.Replace(fmt.Sprintf("shows another picture (%s)", after), "(unread)", "or none", 1)
		}
		if name == "marker" {
			c.unsettled[both.new.parent] = true // It is drawn outside its own box.
		}
		both.isExplained = both.isExplained || slices.Contains([]string{"font", "letter spacing", "border", "symbol", "transform", picture}, name)
	}
}

var fontPattern = regexp.MustCompile(`^.*?px`)

// comparePlainStyles serves a couple whose pixels differ anyway, and so cannot bear a change out. It tells only what surely shows.
func (c *Comparison) comparePlainStyles(both *couple) {
	old, new := both.old.style, both.new.style
	if both.new.isText() && len(both.old.item.runs) != len(both.new.item.runs) || old == "" || new == "" {
		return
	}
	for _, name := range []string{"colour", "background", "font", "decoration", "opacity"} {
		before, after := styleValue(old, name), styleValue(new, name)
		isSure := strings.HasPrefix(before, "rgb") && strings.HasPrefix(after, "rgb") && strings.Count(before+after, "(") == 2
		switch name {
		case "font":
			isSure = fontPattern.FindString(before) != fontPattern.FindString(after) && before != "" && after != ""
		case "decoration", "opacity":
			isSure = !both.has(snapshot.Moves)
		}
		if isSure && before != after && !both.new.inView.Empty() {
			c.lookOf(both, name, before, after)
		}
	}
}

// firstUnlike returns the styles of the first letter of two equal texts that is not drawn alike, however they are cut into runs.
func firstUnlike(olds, news []*element) (old, new string) {
	styleOf := func(run *element) string { return cmp.Or(run.Look, &snapshot.Look{}).Style }
	if len(olds) == 1 && len(news) == 1 {
		return styleOf(olds[0]), styleOf(news[0])
	}
	length := func(run *element) int { return len(strings.Join(strings.Fields(run.Value), "")) }
	for a, b, oldEnd, newEnd := 0, 0, 0, 0; a < len(olds) && b < len(news); {
		if old, new = styleOf(olds[a]), styleOf(news[b]); old != new {
			return old, new
		}
		ends := [2]int{oldEnd + length(olds[a]), newEnd + length(news[b])}
		if ends[0] <= ends[1] {
			a, oldEnd = a+1, ends[0]
		}
		if ends[1] <= ends[0] {
			b, newEnd = b+1, ends[1]
		}
	}
	return "", ""
}
