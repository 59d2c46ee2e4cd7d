package compare

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// InOld returns the node of the old build that stands for one of the new, or nil.
func (c *Comparison) InOld(node *snapshot.Node) *snapshot.Node {
	return c.counterpart(node, c.new, c.old, c.toOld, c.toNew)
}

// InNew is InOld the other way round.
func (c *Comparison) InNew(node *snapshot.Node) *snapshot.Node {
	return c.counterpart(node, c.old, c.new, c.toNew, c.toOld)
}

func (v *View) elementOf(node *snapshot.Node) *element {
	if index := slices.IndexFunc(v.elements, func(own *element) bool { return own.Node == node }); index >= 0 {
		return v.elements[index]
	}
	return nil
}

// isWrapper reports whether an element with this item, which may be nil, stands for no item of the other side.
func (p *pairing) isWrapper(own *item) bool { return own == nil || p.shells[own] }

func (c *Comparison) counterpart(node *snapshot.Node, from, to *View, there, back []*item) *snapshot.Node {
	own := from.elementOf(node)
	switch {
	case own == nil:
		return nil
	case c.isWrapper(own.item):
	case there[own.item.index] == nil:
		return nil
	default:
		return there[own.item.index].at.Node
	}
	wanted := anchorOf(own, there, false)
	among := func(view *View, counterparts []*item, isOwn bool) (alike []*element) {
		for _, other := range view.elements {
			if c.isWrapper(other.item) && anchorOf(other, counterparts, isOwn) == wanted {
				alike = append(alike, other)
			}
		}
		return alike
	}
	if wanted.index < 0 {
		return nil
	}
	if found := closest(own, among(from, there, false), among(to, back, true)); found != nil {
		return found.Node
	}
	if wanted.isInside {
		return to.items[wanted.index].at.Node
	}
	return nil
}

// anchor places a wrapper by the first paired item in it, or else by the last one before it. Its index is -1 if it holds only items with no counterpart.
type anchor struct {
	index    int
	isInside bool
}

// anchorOf numbers that item as its own view does, or as the other does.
func anchorOf(of *element, counterparts []*item, isOwn bool) anchor {
	number := func(index int) int {
		if isOwn {
			return index
		}
		return counterparts[index].index
	}
	for index := of.from; index < of.to; index++ {
		if counterparts[index] != nil {
			return anchor{number(index), true}
		}
	}
	for index := of.from - 1; of.from == of.to && index >= 0; index-- {
		if counterparts[index] != nil {
			return anchor{number(index), false}
		}
	}
	return anchor{index: -1}
}

// closest picks among the wrappers that have the same anchor as one of its own side.
func closest(own *element, siblings, candidates []*element) (best *element) {
	rank := func(of *element, all []*element) (rank int) {
		for _, other := range all[:slices.Index(all, of)] {
			if isBuiltAlike(other, of) {
				rank++
			}
		}
		return rank
	}
	highest, ownRank := 0, rank(own, siblings)
	for index, candidate := range candidates {
		score := 0
		for weight, holds := range map[int]bool{
			1: own.from < own.to, 2: len(candidates) == len(siblings) && siblings[index] == own, 4: own.from < own.to && candidate.to-candidate.from == own.to-own.from,
			8: isBuiltAlike(own, candidate) && rank(candidate, candidates) == ownRank, 16: own.Look != nil && candidate.Look != nil && own.Look.Box == candidate.Look.Box,
		} {
			if holds {
				score += weight
			}
		}
		if score > highest || score == highest && score > 0 && own.from < own.to {
			best, highest = candidate, score
		}
	}
	return best
}

// isBuiltAlike is a hint, and never more: classes are no part of what is compared.
func isBuiltAlike(a, b *element) bool {
	first, _ := a.Attribute("class")
	second, _ := b.Attribute("class")
	return a.Tag == b.Tag && first == second
}
