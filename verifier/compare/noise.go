package compare

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// masked stands for the part of a text that varies.
const masked = "▒"

// Noise is what has varied between two runs of one build. The zero value is ready.
type Noise struct {
	slots map[slot]mask
	// doubts counts, by Place, how often a change did not hold up. dismissed holds those with no effect on the pixels.
	doubts    map[string]int
	dismissed map[string]bool
	// Periods, if not nil, returns when the old and the new build ran, where that was not at the same time.
	Periods func() [2]Period
	// Listed words each masked thing, in the order they were learnt.
	Listed []string
	// listedAt finds the line of a place.
	listedAt map[string]int
}

// slot is where a token stands in a text: so far after a word that stays. With no word before it, the widget must be the very same.
type slot struct {
	place, word      string
	repeat, distance int
}

// mask says what may stand in a slot: a number or an id, any one token, or all up to a word.
type mask struct {
	isAny, isSpan bool
	// until is empty for the end of the text.
	until string
}

// Scripts with no spaces between their words are taken a character at a time.
var tokenPattern = regexp.MustCompile(`(?:[\pN\pM]|[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])+|(?s:.)`)

func tokensOf(text string) []string { return tokenPattern.FindAllString(text, -1) }

func isWord(token string) bool {
	return !strings.ContainsFunc(token, func(character rune) bool { return !unicode.IsLetter(character) && !unicode.IsMark(character) })
}

func isID(token string) bool {
	return strings.ContainsAny(token, digits) || len(token) > 1 && strings.Trim(token, "abcdefABCDEF") == "" || len(token) >= 12
}

// cursor follows the slots of a text.
type cursor struct {
	slot
	// near is the place for a slot that has a word.
	near    string
	repeats map[string]int
}

func (c Change) cursor() *cursor {
	parts := strings.Fields(c.place)
	near := c.Property + strings.Join(parts[max(len(parts)-2, 0):], " ")
	return &cursor{slot: slot{place: c.Property + c.route + c.place}, near: near, repeats: map[string]int{}}
}

func (c *cursor) pass(token string, varies bool) {
	if c.distance++; !varies && isWord(token) {
		c.repeats[token]++
		c.slot = slot{place: c.near, word: token, repeat: c.repeats[token]}
	}
}

// hide returns a text with the known noise masked.
func (n *Noise) hide(change Change, text string) string {
	if n.slots == nil {
		return text
	}
	var shown strings.Builder
	at, tokens := change.cursor(), tokensOf(text)
	for index := 0; index < len(tokens); index++ {
		own, isKnown := n.slots[at.slot]
		length := slices.Index(tokens[index:], own.until)
		switch {
		case isKnown && own.isSpan && own.until == "":
			return shown.String() + masked
		case isKnown && own.isSpan && length >= 0:
			shown.WriteString(masked + " " + own.until)
			index += length
			at.pass(own.until, false)
		case isKnown && !own.isSpan && (own.isAny || isID(tokens[index])):
			shown.WriteString(masked)
			at.pass(tokens[index], true)
		default:
			shown.WriteString(tokens[index])
			at.pass(tokens[index], false)
		}
	}
	return shown.String()
}

// Sift returns a change with its noise masked, and false if nothing is left of it.
func (n *Noise) Sift(change Change) (Change, bool) {
	if change.isWritten() && n.Periods != nil {
		if old, new := withoutOwnTimes(change.Old, change.New, n.Periods()); old != change.Old {
			change.Old, change.New = old, new
			n.list(change, strconv.Quote(snapshot.Clip(n.hide(change, new), 200)))
		}
	}
	if change.isWritten() {
		change.Old, change.New = n.hide(change, change.Old), n.hide(change, change.New)
	}
	return change, change.Old != change.New && n.doubts[change.Place()] < mostDoubts && !n.dismissed[change.Place()+change.veil+change.Old+change.New]
}

// Learn takes in one change as two runs of a string showed it, and masks what differs between the runs of either build.
func (n *Noise) Learn(first, second Change) {
	if first.Old == second.Old && first.New == second.New {
		return
	}
	if !first.isWritten() {
		// What moves with the noise beside it must not be masked for good.
		n.doubt(first, map[bool]int{false: mostDoubts, true: 1}[first.Property == position || first.Property == size || !first.IsLook])
		return
	}
	n.learnText(first, first.Old, second.Old)
	n.learnText(first, first.New, second.New)
}

// learnText masks what differs between two texts that one build has shown in the place of a change.
func (n *Noise) learnText(change Change, first, second string) {
	if n.hide(change, first) == n.hide(change, second) || first == "" || second == "" {
		return
	}
	if n.slots == nil {
		n.slots = map[slot]mask{}
	}
	at, a, b := change.cursor(), tokensOf(first), tokensOf(second)
	// The words that stay cut both texts into stretches, in which the tokens are compared one by one if they can be.
	shared := bestPairs(len(a), len(b), func(i, j int) float64 { return map[bool]float64{true: 1}[a[i] == b[j] && isWord(a[i])] })
	from := [2]int{}
	for _, word := range append(shared, [2]int{len(a), len(b)}) {
		these, those, until := a[from[0]:word[0]], b[from[1]:word[1]], ""
		if word[0] < len(a) {
			until = a[word[0]]
		}
		head, _ := sharedEnds(these, those)
		for index, token := range these {
			if len(these) != len(those) && index >= head {
				break
			}
			known, isKnown := n.slots[at.slot]
			if token != those[index] && !known.isSpan {
				n.slots[at.slot] = mask{isAny: known.isAny || !isID(token) || !isID(those[index])}
			}
			at.pass(token, token != those[index] || isKnown && (known.isAny || isID(token)))
		}
		if len(these) != len(those) {
			n.slots[at.slot] = mask{isSpan: true, until: until}
		}
		at.pass(until, until == "")
		from = [2]int{word[0] + 1, word[1] + 1}
	}
	n.list(change, strconv.Quote(snapshot.Clip(n.hide(change, first), 200)))
}

// mostDoubts is how often a change must fail to repeat before it is no longer looked for. Once may be a slow moment.
const mostDoubts = 3

// Doubt notes that a change did not show in another run of its string.
func (n *Noise) Doubt(change Change) {
	if change.isWritten() && change.Old != "" && change.New != "" {
		// In that run the builds agreed, so one of them has varied, and only the words in which they differ are at stake.
		n.count(change, 1)
		if n.doubts[change.Place()] >= mostDoubts {
			n.doubts[change.Place()] = 0
			n.learnText(change, change.Old, change.New)
		}
		return
	}
	n.doubt(change, 1)
}

func (n *Noise) count(change Change, weight int) {
	if n.doubts == nil {
		n.doubts = map[string]int{}
	}
	n.doubts[change.Place()] += weight
}

func (n *Noise) doubt(change Change, weight int) {
	if n.count(change, weight); n.doubts[change.Place()] >= mostDoubts {
		n.list(change, "")
	}
}

// Random notes a change that comes only from which random numbers each build happens to draw.
func (n *Noise) Random(change Change) {
	if change.isWritten() && change.Old != "" && change.New != "" {
		n.learnText(change, change.Old, change.New)
	} else {
		n.doubt(change, mostDoubts)
	}
}

// Dismiss notes a change of looks that leaves the pixels as they are.
func (n *Noise) Dismiss(change Change) {
	if n.dismissed == nil {
		n.dismissed = map[string]bool{}
	}
	n.dismissed[change.Place()+change.veil+change.Old+change.New] = true
}

func (n *Noise) list(change Change, value string) {
	const most = 200
	line := steady(change.Widget) + ": " + change.Property
	switch {
	case change.Property == Presence && value == "":
		line = "whether " + steady(change.Old+change.New) + " is there"
	case change.Property == Presence:
		line = value
	case change.Property == Text && change.Widget == Text:
		line = Text + " " + value
	case value != "":
		line += " " + value
	}
	if n.listedAt == nil {
		n.listedAt = map[string]int{}
	}
	if index, isListed := n.listedAt[change.Place()]; isListed {
		n.Listed[index] = line
	} else if len(n.Listed) < most {
		n.listedAt[change.Place()], n.Listed = len(n.Listed), append(n.Listed, line)
	}
}
