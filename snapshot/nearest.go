package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// DidYouMean returns "; did you mean X?" for the candidate that word most likely
// misspells, and "" when none is near. It is made to end an error message.
func DidYouMean(word string, candidates []string) string {
	best, least := "", 0.5
	for _, candidate := range candidates {
		distance := difference(word, candidate)
		if candidate != word && (distance < least || distance == least && candidate < best) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// difference runs from 0, the same but for case, to 1, nothing in common.
func difference(a, b string) float64 {
	a, b = strings.ToLower(shorten(a)), strings.ToLower(shorten(b))
	longest := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b), 1)
	edits := float64(levenshtein.ComputeDistance(a, b))
	if edits == 2 && sortedRunes(a) == sortedRunes(b) {
		edits = 0.9 // Two swapped letters are one slip of the hand.
	}
	distance := edits / float64(longest)
	if min(len(a), len(b)) >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
		return min(distance, 0.45)
	}
	return distance
}

func sortedRunes(text string) string {
	runes := []rune(text)
	slices.Sort(runes)
	return string(runes)
}

// Nearest describes up to three widgets that come closest to matching the
// selector, best first. It says so of one that matches but is hidden.
func (t *Tree) Nearest(selector *Selector) []string {
	type candidate struct {
		label    string
		distance float64
	}
	var candidates []candidate
	for position, entry := range t.index() {
		node := entry.node
		if node.Role == RoleText {
			continue
		}
		distance := 1.0
		for _, term := range selector.terms {
			distance = min(distance, term.distance(t, int32(position)))
		}
		if distance > 0.75 {
			continue
		}
		label := node.String()
		if !node.States.Has(Visible) {
			label, distance = label+" (hidden)", distance+0.1
		}
		candidates = append(candidates, candidate{label, distance})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	var labels []string
	for _, candidate := range candidates {
		if len(labels) < 3 && !slices.Contains(labels, candidate.label) {
			labels = append(labels, candidate.label)
		}
	}
	return labels
}

func (m *term) distance(tree *Tree, position int32) float64 {
	node := tree.entries[position].node
	id, _ := node.Attribute("id")
	switch m.kind {
	case byID:
		return difference(m.source, id)
	case byText:
		if slices.ContainsFunc(node.Children, func(child *Node) bool { return child.Role == RoleText }) {
			return difference(m.source, tree.textAt(position))
		}
		return 1
	case byCSS, byXPath:
		if m.css != nil && m.css.Match(tree.markupAt(position)) {
			return 0
		}
		class, _ := node.Attribute("class")
		least := 1.0
		for _, word := range wordPattern.FindAllString(m.source, 20) {
			for _, own := range append(strings.Fields(class), id) {
				least = min(least, 0.1+1.3*difference(word, own))
			}
		}
		return least
	default:
		if node.Role == m.role {
			return 0.7 * difference(m.source, node.Name)
		}
		if node.Name == "" {
			return 1
		}
		return 0.25 + difference(cmp.Or(m.source, m.role), node.Name)
	}
}
