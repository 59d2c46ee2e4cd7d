package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Comparison is two views, paired.
type Comparison struct {
	*pairing
	// changes are found when they are first asked for.
	changes []Change
	isFound bool
	// isOnOtherPage says that the address differs, and so much else that only the address is told.
	isOnOtherPage bool
	// altered holds the new items that differ in themselves.
	altered map[*item]bool
	// reworded holds those of them that differ only in their words.
	reworded map[*item]bool
	// couples are the marks that both sides have, and unsettled those of either side whose pixels are known to differ.
	couples   []*couple
	unsettled map[*mark]bool
	route     string
}

// Pair works out which widgets of two views stand for each other.
func Pair(old, new *View) *Comparison {
	return &Comparison{pairing: pair(old, new), altered: map[*item]bool{}, reworded: map[*item]bool{}, unsettled: map[*mark]bool{}, route: new.route()}
}

// Changes returns those among each side's happenings, then those of content in tree order, and then those of looks. Noise is still in them.
func (c *Comparison) Changes(inOld, inNew []Happening) []Change {
	if !c.isFound {
		if c.isFound = true; c.old.root.hash != c.new.root.hash {
			c.compareItems()
			c.comparePresence()
		}
		if index := slices.IndexFunc(c.changes, func(change Change) bool { return change.Property == Address }); index >= 0 && c.isElsewhere() {
			c.changes, c.isOnOtherPage = c.changes[index:index+1], true
		} else {
			c.compareFocus()
			c.compareLooks()
		}
		tellApart(c.changes)
	}
	return slices.Concat(c.compareHappenings(inOld, inNew), c.changes)
}

// Views returns the two that are paired.
func (c *Comparison) Views() (old, new *View) { return c.old, c.new }

// IsOf reports whether it pairs these views.
func (c *Comparison) IsOf(old, new *View) bool { return c.old == old && c.new == new }

// IsAlike reports whether both builds show something, and nearly all of it has a counterpart.
func (c *Comparison) IsAlike() bool {
	const tenths = 10
	return !c.old.isBlank() && !c.new.isBlank() && tenths*c.lone() <= len(c.old.items)+len(c.new.items)
}

// isElsewhere reports whether a fifth of the items differ.
func (c *Comparison) isElsewhere() bool {
	const fifths = 5
	return c.old.route() != c.new.route() && fifths*(c.lone()+2*(len(c.altered)-1)) > len(c.old.items)+len(c.new.items)
}

func (c *Comparison) lone() int {
	return len(unpaired(c.old.items, c.toNew)) + len(unpaired(c.new.items, c.toOld)) - len(c.shells)
}

// Lasts reports whether one of some changes, which have since gone, is between what a build showed before an event and what it shows in the end.
// One build was then late. Otherwise one showed something for a while that the other never did.
func Lasts(gone []Change, before, after *View) bool {
	return slices.ContainsFunc(Pair(before, after).Changes(nil, nil), func(lasting Change) bool {
		return slices.ContainsFunc(gone, func(own Change) bool {
			return own.Property == lasting.Property && (own.Old+own.New == lasting.Old+lasting.New || own.New+own.Old == lasting.Old+lasting.New ||
				own.Old != "" && (own.Old == lasting.Old || own.Old == lasting.New) || own.New != "" && (own.New == lasting.Old || own.New == lasting.New))
		})
	}) || !slices.ContainsFunc(gone, func(own Change) bool { return !own.IsLook })
}

// IsApart reports whether the builds are no longer on the same screen, so that nothing more is learnt by going on.
func (c *Comparison) IsApart() bool {
	const fewItems = 10
	lone := c.lone()
	return c.isOnOtherPage || lone > fewItems && 2*lone > len(c.old.items)+len(c.new.items) || (c.old.Tree.Dialog == "") != (c.new.Tree.Dialog == "")
}

// changeOf starts a change of an item. One of the two may be nil.
func (c *Comparison) changeOf(old, new *item, property string) Change {
	either, view := new, c.new
	if new == nil {
		either, view = old, c.old
	}
	change := Change{Widget: view.describe(either), Property: property, spot: spotOf(either), place: either.place(), route: c.route}
	if old != nil && old.role != rolePage {
		change.OldNode, change.oldMark = old.at.Node, old.mark
	}
	if new != nil && new.role != rolePage {
		change.NewNode, change.newMark = new.at.Node, new.mark
	}
	for outer := either.at; outer != nil; outer = outer.parent {
		change.isInRow = change.isInRow || outer.IsRow()
		// What a site puts around its pages is the same on all of them.
		if outer.Role == "banner" || outer.Role == "contentinfo" || outer.Role == "navigation" {
			change.route = ""
		}
	}
	return change
}

// setting names the widget that an item lies in, as the end of a phrase.
func (v *View) setting(of *item) string {
	for outer := of.parent; outer != nil && outer.parent != nil; outer = outer.parent {
		if name := outer.fact(Name); name != "" && name != v.words(outer) || outer.role == rolePage {
			return " in " + v.describe(outer)
		} else if slices.Contains([]string{"banner", "contentinfo", "navigation", "dialog", "alertdialog", "alert"}, outer.role) {
			return " in " + outer.role
		}
	}
	return ""
}

func (c *Comparison) compareItems() {
	for _, new := range c.new.items {
		old := c.toOld[new.index]
		switch {
		case old == nil || old.hash == new.hash:
		case old.role != new.role:
			change := c.changeOf(old, new, Role)
			change.Old, change.New = old.role, new.role
			c.changes, c.altered[new] = append(c.changes, change), true
		default:
			c.compareFacts(old, new)
		}
	}
	var told []*item
	for _, new := range c.reordered {
		c.altered[new] = true
		if !slices.Contains(told, new.parent) {
			old := c.toOld[new.index]
			change := c.changeOf(old, new, Order)
			change.Old, change.New, change.deed = c.old.standing(old), c.new.standing(new), "came "+c.old.standing(old)+", and comes "+c.new.standing(new)
			change.place = new.parent.place()
			c.changes, told = append(c.changes, change), append(told, new.parent)
		}
	}
}

// standing says where an item is among its siblings.
func (v *View) standing(of *item) string {
	if index := slices.Index(of.parent.children, of); index > 0 {
		return "after " + v.describe(of.parent.children[index-1])
	}
	return "first" + v.setting(of)
}

func (c *Comparison) compareFacts(old, new *item) {
	var properties []string
	for _, own := range slices.Concat(old.facts, new.facts) {
		if !slices.Contains(properties, own.property) {
			properties = append(properties, own.property)
		}
	}
	for _, property := range properties {
		before, after := old.fact(property), new.fact(property)
		if before != after && (property == Address || property == Target) {
			before, after = withoutOwnQuery(before, c.old.home, c.new.home), withoutOwnQuery(after, c.new.home, c.old.home)
			if c.old.home.absolute(before) == c.new.home.absolute(after) {
				continue
			}
		}
		// A name or a value that is made of what the widget holds changes with that.
		if before == after || (property == Name || property == Value) && !slices.EqualFunc(old.children, new.children, c.readsAlike) {
			continue
		}
		change := c.changeOf(old, new, property)
		change.Old, change.New = before, after
		if parent := new.parent; new.isText() && len(parent.children) == 1 && parent.role != rolePage && parent.fact(Name) != "" && parent.fact(Name) != after {
			change.Widget = c.new.describe(parent)
		} else if new.isText() && len(parent.children) == 1 && parent.role != rolePage && parent.role != roleGeneric {
			change.Widget = parent.role + c.new.setting(parent)
		} else if new.isText() {
			change.Widget = Text + c.new.setting(new)
		} else if property == Name {
			change.Widget = new.role + c.new.setting(new)
		}
		if c.changes = append(c.changes, change); property != Target {
			c.altered[new], c.reworded[new] = true, change.isWritten() && (c.reworded[new] || !c.altered[new])
		}
	}
}

func (c *Comparison) readsAlike(old, new *item) bool {
	return old.equals(new) || c.old.words(old) == c.new.words(new) && old.fact(Value) == new.fact(Value)
}

func (c *Comparison) comparePresence() {
	tell := func(view *View, row []*item) (what, where string) {
		what = view.describe(row[0])
		if c.shells[row[0]] {
			what = row[0].role
		}
		where = view.setting(row[0])
		if len(row) > 1 {
			where += fmt.Sprintf(", with %d more beside it", len(row)-1)
		}
		return what, where
	}
	for _, row := range c.gone {
		change := c.changeOf(row[0], nil, Presence)
		change.Old, change.deed = tell(c.old, row)
		change.spot, change.isInRow = "old"+change.spot, row[0].at.IsRow()
		c.changes = append(c.changes, change)
	}
	for _, row := range c.added {
		if c.shells[row[0]] && slices.Contains(structures, row[0].role) {
			continue
		}
		change := c.changeOf(nil, row[0], Presence)
		change.New, change.deed = tell(c.new, row)
		change.isInRow = row[0].at.IsRow()
		c.changes = append(c.changes, change)
	}
}

// compareFocus leaves out a focus that only goes with a widget that is new or gone.
func (c *Comparison) compareFocus() {
	old, new := c.old.focus, c.new.focus
	var inOld, inNew *snapshot.Node
	if new != nil {
		inOld = c.InOld(new.Node)
	}
	if old != nil {
		inNew = c.InNew(old.Node)
	}
	// Nobody can tell which of two wrappers has it, or whether one does.
	isPlain := func(own *element) bool { return own == nil || c.isWrapper(own.item) }
	if isPlain(old) && isPlain(new) || old != nil && inOld == old.Node || old != nil && inNew == nil || new != nil && inOld == nil {
		return
	}
	change := Change{Widget: rolePage, Property: Focus, route: c.route}
	if !isPlain(old) {
		change.Old, change.OldNode, change.oldMark, change.place = "on "+c.old.describe(old.item), old.Node, old.mark, old.item.place()
		c.altered[c.toNew[old.item.index]] = true
	}
	if !isPlain(new) {
		change.New, change.NewNode, change.newMark, change.place = "on "+c.new.describe(new.item), new.Node, new.mark, change.place+new.item.place()
		c.altered[new.item] = true
	}
	c.changes = append(c.changes, change)
}

func (c *Comparison) compareHappenings(olds, news []Happening) (changes []Change) {
	lone := func(own, others []Happening) []Happening {
		return slices.DeleteFunc(slices.Clone(own), func(one Happening) bool { return slices.ContainsFunc(others, one.IsLike) })
	}
	olds, news = lone(olds, news), lone(news, olds)
	for _, property := range []string{Crash, Use, Download} {
		change := Change{Widget: rolePage, Property: property, route: c.route}
		first := func(all []Happening, view *View) (string, *element) {
			if index := slices.IndexFunc(all, func(one Happening) bool { return one.Property == property }); index >= 0 {
				return view.home.text(cmp.Or(all[index].Detail, all[index].Kind)), view.elementOf(all[index].Widget)
			}
			return "", nil
		}
		var inOld, inNew *element
		change.Old, inOld = first(olds, c.old)
		change.New, inNew = first(news, c.new)
		if change.Old+change.New == "" {
			continue
		}
		if property == Use {
			c.nameUnusable(&change, inOld, inNew)
		}
		changes = append(changes, change)
	}
	return changes
}

// nameUnusable completes the change for an input that only one side could take. The element of that side may be nil, for an input with no widget.
func (c *Comparison) nameUnusable(change *Change, inOld, inNew *element) {
	change.deed = "can no longer be used: " + change.New
	if change.New == "" {
		change.deed = "can be used, and could not: " + change.Old
	}
	if inOld != nil {
		change.OldNode, change.NewNode = inOld.Node, c.InNew(inOld.Node)
	} else if inNew != nil {
		change.OldNode, change.NewNode = c.InOld(inNew.Node), inNew.Node
	}
	if own := c.new.elementOf(change.NewNode); own != nil {
		change.Widget, change.place, change.newMark = c.new.nameOf(own), placeOf(own), own.mark
	}
	if own := c.old.elementOf(change.OldNode); own != nil {
		change.oldMark = own.mark
	}
}

// nameOf is describe for any element.
func (v *View) nameOf(of *element) string {
	switch {
	case of.item != nil:
		return v.describe(of.item)
	case of.Tag == "html" || of.Tag == "body":
		return rolePage
	case of.from < of.to:
		return "the box around " + v.describe(v.items[of.from])
	}
	what := cmp.Or(map[string]string{"img": "picture", "svg": "picture", "canvas": "canvas", "video": "video"}[of.Tag], "box")
	for outer := of.parent; outer != nil; outer = outer.parent {
		if outer.item != nil && outer.to-outer.from < 4 {
			return "the " + what + " in " + v.describe(outer.item)
		}
	}
	if before := v.items[of.from-1]; before.role != rolePage {
		return "the " + what + " after " + v.describe(before)
	}
	return "the first " + what
}
