package draft

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// glimpse is a step with what the app showed around it.
type glimpse struct {
	*step
	before, after *snapshot.Tree
}

// mostGlimpses bounds the trees that are kept for the share.
const mostGlimpses = 200

// valuesOf returns the texts, the fields' values and the ticks that a tree shows, each with its widgets.
func valuesOf(tree *snapshot.Tree) map[string][]snapshot.Widget {
	values := map[string][]snapshot.Widget{}
	for _, found := range tree.Widgets() {
		if hasOwnText(found.Node) || found.States.Has(snapshot.Field) || found.Role == "checkbox" || found.Role == "switch" || found.Role == "radio" {
			values[valueKey(found)] = append(values[valueKey(found)], found)
		}
	}
	return values
}

func valueKey(found snapshot.Widget) string {
	return fmt.Sprint(found.Role, found.Tag, found.Text(), found.States.Has(snapshot.Checked))
}

// fate is what the draft says of a value.
type fate int

const (
	uncompared fate = iota
	leftToApp
	predicted
)

func (m *model) fateOf(p *property, made *step) fate {
	posts := p.posts[made.action]
	switch {
	case p.expect != nil || m.store.shows(p) || p.checks[made.action] != "" && p.posts == nil:
		return predicted
	case p.posts == nil:
		return uncompared
	case !slices.ContainsFunc(posts, func(own outcome) bool { return own.value == anyValue }):
		return predicted
	}
	// The when of a post is that of a condition, or of its opposite.
	for _, c := range slices.Concat(m.conditions(made.action), m.ownConditions(p, made.action.steps)) {
		if slices.ContainsFunc(posts, func(own outcome) bool { return own.value == anyValue && own.when == c.text }) && !c.holds(made) {
			return predicted
		}
	}
	return leftToApp
}

// share says how many of the values that events changed, without leaving their page, are predicted. It is empty if there were none.
func (m *model) share(glimpses []glimpse) string {
	const mostExamples, longestExample = 2, 30
	var counts [predicted + 1]float64
	total, missed, examples := 0.0, map[string]int{}, map[string]string{}
	for _, seen := range glimpses {
		if m.store != nil && seen.step.before.held == nil || !slices.Contains(m.liveActions(), seen.action) || routeOf(seen.before) != routeOf(seen.after) {
			continue
		}
		before := valuesOf(seen.before)
		for key, widgets := range valuesOf(seen.after) {
			if len(widgets) > len(before[key]) && widgets[0].Role != "button" {
				found := widgets[len(widgets)-1]
				own := m.fateAt(found, seen)
				if counts[own], total = counts[own]+1, total+1; own == uncompared {
					missed[identityOf(found)]++
					examples[identityOf(found)] = found.Role + " " + strconv.Quote(snapshot.Clip(m.mask(found.Text()), longestExample))
				}
			}
		}
	}
	if total == 0 {
		return ""
	}
	percent := func(of fate) float64 { return math.Round(100 * counts[of] / total) }
	told := fmt.Sprintf("%.0f%% of the values that change on a page are predicted, %.0f%% are any, and %.0f%% are not compared", percent(predicted), percent(leftToApp), percent(uncompared))
	commonest := slices.SortedFunc(maps.Keys(missed), func(a, b string) int { return cmp.Or(missed[b]-missed[a], strings.Compare(a, b)) })
	for index, key := range commonest[:min(len(commonest), mostExamples)] {
		told += map[bool]string{true: ", such as ", false: " and "}[index == 0] + examples[key]
	}
	return told
}

// fateAt is the best fate among the properties that are about a widget, or about one around it.
func (m *model) fateAt(found snapshot.Widget, seen glimpse) (best fate) {
	for _, p := range m.properties {
		if p.owner == nil || p.kind == "length" || p.kind == "enabled" {
			continue
		}
		own := m.fateOf(p, seen.step)
		if own <= best {
			continue
		}
		var rows []snapshot.Widget
		if p.owner.list != nil {
			rows = p.owner.list.find(seen.after, nil)
		}
		if slices.ContainsFunc(p.owner.find(seen.after, rows), func(outer snapshot.Widget) bool {
			return outer.Node != nil && (outer == found || p.kind == "text" && outer.Contains(found))
		}) {
			best = own
		}
	}
	return best
}
