package compare

import (
	"slices"
	"strings"
)

// pairing says which item of one view stands for which of the other.
type pairing struct {
	old, new *View
	// toNew and toOld hold each item's counterpart, or nil.
	toNew, toOld []*item
	// gone and added are the items with none. Those that stand side by side share a row of the list.
	gone, added [][]*item
	// shells are those of them whose children have counterparts all the same.
	shells map[*item]bool
	// reordered are the new items that stand elsewhere among the others.
	reordered []*item
}

func pair(old, new *View) *pairing {
	p := &pairing{old: old, new: new, toNew: make([]*item, len(old.items)), toOld: make([]*item, len(new.items)), shells: map[*item]bool{}}
	p.join(old.root, new.root)
	p.findElsewhere()
	return p
}

func (p *pairing) join(old, new *item) {
	p.toNew[old.index], p.toOld[new.index] = new, old
	switch {
	case old.hash == new.hash:
		for index, child := range old.children {
			p.join(child, new.children[index])
		}
	case old.isText() == new.isText():
		olds := p.unwrap(old.children, new.children, &p.gone)
		p.align(olds, p.unwrap(new.children, olds, &p.added))
	}
}

// structures are the roles that only say how a page is parted. A build that gives its wrappers such roles has changed for nobody's worse.
var structures = []string{
	"main", "navigation", "banner", "contentinfo", "complementary", "article", "search", "figure", "blockquote", "list", "listitem", "table", "row", "cell",
}

// unwrap puts its children in the place of a container that only one side has, around what both have. Only the outermost is listed.
func (p *pairing) unwrap(own, others []*item, lone *[][]*item) (flat []*item) {
	for _, container := range own {
		if !p.isShell(container, others) {
			flat = append(flat, container)
			continue
		}
		if p.shells[container] = true; !p.shells[container.parent] {
			*lone = append(*lone, []*item{container})
		}
		flat = append(flat, p.unwrap(container.children, others, lone)...)
	}
	return flat
}

func (p *pairing) isShell(container *item, others []*item) bool {
	isItsLike := func(other *item) bool {
		return other.role == container.role && (container.at.IsRow() || container.role == "cell" || other.holdsLike(container.firstLeaf()))
	}
	if len(container.children) == 0 || slices.ContainsFunc(others, isItsLike) {
		return false
	}
	if slices.Contains(structures, container.role) {
		return container.eachLeaf(func(leaf *item) bool {
			return slices.ContainsFunc(others, func(other *item) bool { return other.holdsLike(leaf) })
		})
	}
	return container.end > container.index+2 && !slices.ContainsFunc(others, func(other *item) bool { return other.role == container.role }) &&
		slices.ContainsFunc(container.children, func(child *item) bool { return slices.ContainsFunc(others, child.equals) })
}

// isLeaf reports whether an item is more than a structure.
func (i *item) isLeaf() bool { return len(i.children) == 0 || !slices.Contains(structures, i.role) }

func (i *item) firstLeaf() *item {
	for !i.isLeaf() {
		i = i.children[0]
	}
	return i
}

func (i *item) eachLeaf(holds func(*item) bool) bool {
	if i.isLeaf() {
		return holds(i)
	}
	return !slices.ContainsFunc(i.children, func(child *item) bool { return !child.eachLeaf(holds) })
}

// holdsLike reports whether it is the same as a leaf, or has such a one within its structures.
func (i *item) holdsLike(leaf *item) bool {
	return !i.eachLeaf(func(own *item) bool { return !own.equals(leaf) })
}

// floats reports whether it is shown above the page, so that nobody can tell where it stands among its siblings.
func (i *item) floats() bool {
	return slices.Contains([]string{"dialog", "alertdialog", "tooltip"}, i.role) || i.mark != nil && i.mark.layer != nil && i.mark.layer.from > i.parent.index
}

func (i *item) equals(other *item) bool { return i.hash == other.hash }

// align pairs first what is the same and in order, then what is the same elsewhere, and then what is alike.
func (p *pairing) align(olds, news []*item) {
	if isSameForm(olds, news) {
		for index, old := range olds {
			p.join(old, news[index])
		}
		return
	}
	anchors := bestPairs(len(olds), len(news), func(a, b int) float64 {
		if !olds[a].equals(news[b]) {
			return 0
		}
		return map[bool]float64{false: 1, true: 0.5}[news[b].floats()]
	})
	for _, anchor := range anchors {
		p.join(olds[anchor[0]], news[anchor[1]])
	}
	p.joinEquals(olds, news)
	from := [2]int{}
	for _, anchor := range append(anchors, [2]int{len(olds), len(news)}) {
		p.alignAlike(unpaired(olds[from[0]:anchor[0]], p.toNew), unpaired(news[from[1]:anchor[1]], p.toOld))
		from = [2]int{anchor[0] + 1, anchor[1] + 1}
	}
}

// isSameForm reports whether two rows of items have the same roles in the same order, and none of them may have changed places.
func isSameForm(olds, news []*item) bool {
	if !slices.EqualFunc(olds, news, func(old, new *item) bool { return old.role == new.role }) {
		return false
	}
	left := map[uint64]bool{}
	for index, old := range olds {
		// Two numbers are often equal by chance.
		if !old.equals(news[index]) && (!old.isText() || !strings.ContainsAny(old.fact(Text), digits)) {
			left[old.hash] = true
		}
	}
	for index, new := range news {
		if !new.equals(olds[index]) && left[new.hash] {
			return false
		}
	}
	return true
}

func unpaired(items []*item, counterparts []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(own *item) bool { return counterparts[own.index] != nil })
}

func (p *pairing) joinEquals(olds, news []*item) {
	left := map[uint64][]*item{}
	for _, old := range unpaired(olds, p.toNew) {
		left[old.hash] = append(left[old.hash], old)
	}
	for _, new := range unpaired(news, p.toOld) {
		if same := left[new.hash]; len(same) > 0 {
			p.join(same[0], new)
			if left[new.hash] = same[1:]; !new.floats() || !same[0].floats() || new.mark != nil && same[0].mark != nil && new.mark.box != same[0].mark.box {
				p.reordered = append(p.reordered, new)
			}
		}
	}
}

// alignAlike pairs the items of one gap. The same characters in other pieces are no difference, and stay unpaired.
func (p *pairing) alignAlike(olds, news []*item) {
	if len(olds) != len(news) && lettersOf(olds) != "" && lettersOf(olds) == lettersOf(news) {
		return
	}
	oldWords, newWords := wordsOf(p.old, olds), wordsOf(p.new, news)
	from := [2]int{}
	alike := bestPairs(len(olds), len(news), func(a, b int) float64 { return likeness(olds[a], news[b], oldWords[a], newWords[b]) })
	for _, found := range append(alike, [2]int{len(olds), len(news)}) {
		if found[0] > from[0] {
			p.gone = append(p.gone, olds[from[0]:found[0]])
		}
		if found[1] > from[1] {
			p.added = append(p.added, news[from[1]:found[1]])
		}
		if found[0] < len(olds) {
			p.join(olds[found[0]], news[found[1]])
		}
		from = [2]int{found[0] + 1, found[1] + 1}
	}
}

// lettersOf returns the characters of items that are all texts, and otherwise "".
func lettersOf(items []*item) string {
	var letters strings.Builder
	for _, own := range items {
		if !own.isText() {
			return ""
		}
		letters.WriteString(strings.ReplaceAll(own.fact(Text), " ", ""))
	}
	return letters.String()
}

func wordsOf(view *View, items []*item) (all [][]string) {
	for _, own := range items {
		all = append(all, strings.Fields(view.words(own)))
	}
	return all
}

// likeness is 0 for items that cannot stand for each other.
func likeness(old, new *item, oldWords, newWords []string) float64 {
	if old.role != new.role {
		return map[bool]float64{true: 0.9}[len(oldWords) > 0 && slices.Equal(oldWords, newWords)]
	}
	shared := 0
	for _, word := range oldWords {
		if slices.Contains(newWords, word) {
			shared++
		}
	}
	score := 0.1 + 2*float64(shared)/float64(len(oldWords)+len(newWords)+1)
	if old.fact(Name) != "" && old.fact(Name) == new.fact(Name) {
		score++
	}
	if isBuiltAlike(old.at, new.at) {
		score += 0.3
	}
	return score
}

// findElsewhere pairs what has gone with its equal in another container.
func (p *pairing) findElsewhere() {
	if p.gone == nil || p.added == nil {
		return
	}
	isShell := func(own *item) bool { return p.shells[own] }
	p.joinEquals(slices.DeleteFunc(slices.Concat(p.gone...), isShell), slices.DeleteFunc(slices.Concat(p.added...), isShell))
	left := func(rows [][]*item, counterparts []*item) (kept [][]*item) {
		for _, row := range rows {
			if row = unpaired(row, counterparts); len(row) > 0 {
				kept = append(kept, row)
			}
		}
		return kept
	}
	p.gone, p.added = left(p.gone, p.toNew), left(p.added, p.toOld)
}

// bestPairs returns the pairs of indexes, rising on both sides, whose scores add up to the most. None has a score of 0.
// Where there are too many to weigh, each takes the first that fits among the next few.
func bestPairs(olds, news int, score func(old, new int) float64) (pairs [][2]int) {
	const mostCells, reach = 250_000, 50
	if olds*news > mostCells {
		for old, next := 0, 0; old < olds; old++ {
			for new := next; new < min(next+reach, news); new++ {
				if score(old, new) > 0 {
					pairs, next = append(pairs, [2]int{old, new}), new+1
					break
				}
			}
		}
		return pairs
	}
	width := news + 1
	best := make([]float64, (olds+1)*width)
	for old := olds - 1; old >= 0; old-- {
		for new := news - 1; new >= 0; new-- {
			at := old*width + new
			best[at] = max(best[at+1], best[at+width])
			if own := score(old, new); own > 0 {
				best[at] = max(best[at], own+best[at+width+1])
			}
		}
	}
	for old, new := 0, 0; old < olds && new < news; {
		switch at, own := old*width+new, score(old, new); {
		case own > 0 && best[at] == own+best[at+width+1]:
			pairs, old, new = append(pairs, [2]int{old, new}), old+1, new+1
		case best[at] == best[at+width]:
			old++
		default:
			new++
		}
	}
	return pairs
}
