package compare

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// The properties that the code tells apart. States and styles have their own names too.
const (
	Text     = "text"
	Name     = "name"
	Value    = "value"
	Options  = "options"
	Target   = "target"
	Address  = "address"
	Title    = "title"
	Dialog   = "dialog"
	Role     = "role"
	Presence = "presence"
	Order    = "order"
	Focus    = "focus"
	Crash    = "crash"
	Download = "download"
	Use      = "use"
	Pixels   = "pixels"

	position = "position"
	size     = "size"
	cutOff   = "cut off"
	overlap  = "overlap"
	scroll   = "scroll"
	picture  = "picture"
	shape    = "shape"
)

// Change is one way in which the new build differs.
type Change struct {
	// Widget names it as a person would. Old or New is empty where that side has nothing.
	Widget, Property, Old, New string
	// IsLook says that only the eye can tell. Such a change counts only if the pixels bear it out.
	IsLook bool
	// OldNode and NewNode are the widgets to bring into view. Either may be nil.
	OldNode, NewNode *snapshot.Node

	// deed, if not empty, says what happened to the widget better than its two values do.
	deed string
	// spot is its place among the items, which is the same in another run of the string. place is the same for the like widgets of any screen.
	spot, place, route string
	// mayFollow says of a look that a state in its row differs too, or that it goes with the focus.
	isInRow, mayFollow bool
	// patches are where the pixels of the two pictures differ.
	patches [2]image.Rectangle
	// veil tells apart the moments at which a widget may be out of sight.
	veil             string
	oldMark, newMark *mark
}

// isWritten reports whether the values are the app's own words.
func (c Change) isWritten() bool {
	return !c.IsLook && c.Old != yes && c.New != yes && !slices.Contains([]string{Role, Order, Focus, Use}, c.Property)
}

// Values returns the old and the new one as a report shows them.
func (c Change) Values() (old, new string) {
	show := func(value, other string) string {
		switch {
		case value == "" && other == yes:
			return "no"
		case value == "" && (!c.isWritten() || c.Property != Text && c.Property != Value):
			return "none"
		case c.isWritten() && c.Property != Presence && c.Property != Crash:
			return strconv.Quote(value)
		}
		return value
	}
	return show(c.Old, c.New), show(c.New, c.Old)
}

// Message says it in a line.
func (c Change) Message() string {
	const context = 6
	c.Old, c.New = c.excerpts(context)
	return c.sentence()
}

// Brief is Message without the words that both sides share, or that depend on the fonts and the data of one run. It is how a change is accepted.
func (c Change) Brief() string {
	c.Old, c.New = c.excerpts(1)
	c.Widget = steady(c.Widget)
	return strings.Join(strings.Fields(c.sentence()), " ")
}

func (c Change) sentence() string {
	old, new := c.Values()
	switch {
	case c.Property == Presence && c.New == "":
		return old + " is gone" + c.deed
	case c.Property == Presence:
		return new + " is new" + c.deed
	case c.Property == Crash && c.Old == "":
		return "only the new build has this " + new
	case c.Property == Crash:
		return "only the old build has this " + old
	case c.deed != "":
		return c.Widget + " " + c.deed
	case c.Subject() == c.Widget:
		return fmt.Sprintf("%s was %s, is %s", c.Widget, old, new)
	}
	return fmt.Sprintf("%s: %s was %s, is %s", c.Widget, c.Property, old, new)
}

// excerpts cuts two texts to the words that differ, with so many more on either side.
func (c Change) excerpts(context int) (old, new string) {
	if !c.isWritten() || c.Property == Presence || c.Property == Crash {
		return c.Old, c.New
	}
	olds, news := strings.Split(c.Old, " "), strings.Split(c.New, " ")
	head, tail := sharedEnds(olds, news)
	cut := func(words []string) string {
		from, to := max(head-context, 0), len(words)-max(tail-context, 0)
		return map[bool]string{true: "… "}[from > 0] + snapshot.Clip(strings.Join(words[from:to], " "), 300) + map[bool]string{true: " …"}[to < len(words)]
	}
	return cut(olds), cut(news)
}

// sharedEnds counts the items with which both lists start, and of the rest those with which they end.
func sharedEnds(a, b []string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// versionPattern finds three numbers with dots that are neither a date nor thousands.
var versionPattern = regexp.MustCompile(`[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{1,3}\b`)

// versions returns the one in each text, if they differ in nothing else. The same two may stand in many places, and are no data.
func (c Change) versions() (old, new string, areAll bool) {
	old, new = versionPattern.FindString(c.Old), versionPattern.FindString(c.New)
	return old, new, c.isWritten() && old != "" && new != "" && strings.ReplaceAll(c.Old, old, new) == c.New
}

// differing returns the words of two texts that the other lacks at that place.
func differing(old, new string) (string, string) {
	olds, news := strings.Split(old, " "), strings.Split(new, " ")
	head, tail := sharedEnds(olds, news)
	return strings.Join(olds[head:len(olds)-tail], " "), strings.Join(news[head:len(news)-tail], " ")
}

// changedTokens returns what is left of two addresses without the tokens that they start and end with alike.
func changedTokens(old, new string) []string {
	olds, news := tokensOf(old), tokensOf(new)
	head, tail := sharedEnds(olds, news)
	return []string{strings.Join(olds[head:len(olds)-tail], ""), strings.Join(news[head:len(news)-tail], "")}
}

// IsData reports whether the builds now hold different data, so that more changes follow from this one. typed are the texts that the string has entered.
func (c Change) IsData(typed []string) bool {
	hasData := func(text string) bool {
		return slices.ContainsFunc(typed, func(own string) bool {
			return len(own) > 1 && text != "" && (strings.Contains(strings.ToLower(text), strings.ToLower(own)) || len(text) > 2 && strings.Contains(own, text))
		})
	}
	_, _, isVersion := c.versions()
	switch old, new := differing(c.Old, c.New); {
	case c.IsLook || isVersion || slices.Contains([]string{Focus, Role, Crash, Download, Use}, c.Property):
		return false
	case c.Property == Presence:
		return c.isInRow || hasData(c.Old+c.New)
	case !c.isWritten() || c.Property == Value:
		return c.Property != Order || c.isInRow
	default:
		return strings.ContainsAny(old+new, digits) || hasData(old) || hasData(new)
	}
}

// MayFollow reports whether it can come of the builds holding different data. Other words for the same thing cannot, nor can looks outside a row that differs.
func (c Change) MayFollow(typed []string) bool {
	if c.IsLook {
		return c.mayFollow
	}
	return !c.isWritten() || c.IsData(typed) || c.Old == "" || c.New == "" || c.Property == Address
}

// Subject names the widget and the property.
func (c Change) Subject() string {
	if c.Property == Presence || c.Property == Text && (c.Widget == Text || strings.HasPrefix(c.Widget, Text+" in ")) {
		return c.Widget
	}
	return c.Widget + ": " + c.Property
}

// Causes returns the keys by which it is known again, in any string. Two changes that share one are taken to have one cause.
func (c Change) Causes(typed []string) []string {
	key := func(parts ...string) string { return strings.Join(parts, "\x00") }
	if old, new, isVersion := c.versions(); isVersion {
		return []string{key(old, new)}
	}
	here := key(c.Property, c.place)
	switch old, new := differing(c.Old, c.New); {
	case c.Property == Presence && c.IsData(typed):
		return []string{key(here, strconv.FormatBool(c.New == ""))}
	case c.Property == Address || c.Property == Target:
		// A folder that is renamed changes many addresses alike. Numbers that differ say nothing of another place's.
		changed := strings.Join(changedTokens(c.Old, c.New), "→")
		return []string{key(Address, steady(c.Old), steady(c.New)), key(Address, changed, map[bool]string{true: c.place}[strings.ContainsAny(changed, digits)])}
	case c.Property == Presence || c.Property == Crash || c.Property == Use:
		return []string{key(c.Property, steady(c.Old), steady(c.New))}
	case c.isWritten() && c.IsData(typed) && min(len(old), len(new)) < len("1.0"):
		return []string{here}
	case c.isWritten() && c.IsData(typed):
		return []string{here, key(old, new)}
	case c.isWritten() && old != "" && new != "":
		return []string{key(old, new)}
	case c.isWritten():
		return []string{key(here, old, new)}
	case c.Property == position || c.Property == size:
		return []string{here, key(c.Property, c.deed)}
	case c.IsLook && c.deed == "":
		return []string{key(c.Property, c.Old, c.New)}
	}
	return []string{here}
}

// IsLike reports whether another run's change at the same spot is the same one.
func (c Change) IsLike(other Change) bool {
	if c.deed != "" && c.Property != Presence && c.Property != Use {
		return steady(c.Widget) == steady(other.Widget) && c.deed == other.deed
	}
	old, new := differing(c.Old, c.New)
	otherOld, otherNew := differing(other.Old, other.New)
	// What covers a widget may have an id that is new each time.
	return old == otherOld && new == otherNew || c.Property == Use && (c.Old == "") == (other.Old == "")
}

// IsSlight reports whether two texts differ only in what is left of random numbers that are nearly the same: long numbers and ids.
func (c Change) IsSlight() bool {
	const long = 6
	olds, news := tokensOf(c.Old), tokensOf(c.New)
	return c.isWritten() && slices.EqualFunc(olds, news, func(old, new string) bool { return old == new || min(len(old), len(new)) >= long && old[:3] == new[:3] })
}

// IsOfWidget reports whether both are changes of one widget.
func (c Change) IsOfWidget(other Change) bool { return c.NewNode != nil && c.NewNode == other.NewNode }

// Spot is the same for the change of the same widget and property in another run of the same string.
func (c Change) Spot() string { return c.Property + " " + c.spot }

// tellApart gives each change a spot of its own.
func tellApart(changes []Change) []Change {
	counts := map[string]int{}
	for index, change := range changes {
		changes[index].spot += strings.Repeat("'", counts[change.Spot()])
		counts[change.Spot()]++
	}
	return changes
}

// Place is the same for the like changes of like widgets, whatever their values.
func (c Change) Place() string {
	if c.Property == Presence {
		return c.Property + " " + c.place + steady(c.Old+"→"+c.New)
	}
	return c.Property + " " + c.place
}

// IsBeside reports whether two changes are of the same property in like widgets, or of what one list holds.
func (c Change) IsBeside(other Change) bool {
	return c.Property == other.Property && c.place == other.place
}

const digits = "0123456789"

var numberPattern = regexp.MustCompile(`\b[0-9a-f]{3,}[0-9][0-9a-f]{2,}\b|[0-9]+`)

// steady is a text without its numbers and hashes. A lone digit in quotes is a key's name.
func steady(text string) string {
	if len(text) > 3 && text[len(text)-3] == '"' && text[len(text)-1] == '"' || !strings.ContainsAny(text, digits) {
		return text
	}
	return numberPattern.ReplaceAllString(text, "#")
}

// describe names an item by its role and its words.
func (v *View) describe(of *item) string {
	const longest = 60
	role := strings.Replace(of.role, roleGeneric, "element", 1)
	if of.role == rolePage {
		return cmp.Or(of.fact(Name), rolePage)
	}
	label := of.fact(Name)
	if label == "" && (of.end-of.index < 8 || of.at.IsRow()) {
		label = v.words(of)
	}
	if label == "" {
		return role
	}
	return role + " " + strconv.Quote(snapshot.Clip(label, longest))
}

// spotOf is the path of roles to an item, each with its place among its like.
func spotOf(of *item) string {
	if of.parent == nil {
		return ""
	}
	rank := 0
	for _, sibling := range of.parent.children[:slices.Index(of.parent.children, of)] {
		if sibling.role == of.role {
			rank++
		}
	}
	return spotOf(of.parent) + "/" + of.role + strconv.Itoa(rank)
}

// placeOf tells an element by how it and those around it are built. Rows are not told apart.
func placeOf(of *element) (place string) {
	const depth = 4
	for step := 0; of != nil && of.parent != nil && step < depth; step, of = step+1, of.parent {
		own := steady(cmp.Or(locate.CSS(of.Node), of.Tag))
		if strings.HasPrefix(own, "#") {
			return own + place
		}
		rank := 0
		for _, sibling := range of.parent.Children[:slices.Index(of.parent.Children, of.Node)] {
			if !of.IsRow() && sibling.Tag == of.Tag && locate.Class(sibling) == locate.Class(of.Node) {
				rank++
			}
		}
		place = " " + own + strconv.Itoa(rank) + place
	}
	return place
}

// place is placeOf, and tells apart the texts that stand in one element.
func (i *item) place() string {
	place := placeOf(i.at) + " " + i.role
	for _, sibling := range cmp.Or(i.parent, i).children {
		if sibling.at == i.at && sibling.index < i.index {
			place += "+"
		}
	}
	return place
}
