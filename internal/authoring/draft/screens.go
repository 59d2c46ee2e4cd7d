package draft

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

const mostScreens = 8

// findScreens looks for widgets of which each tree shows exactly one: headings, or else one for each route.
func (m *model) findScreens(s *survey) {
	if m.findHeadings(s); m.screens == nil {
		m.findRoutes(s)
	}
	if m.screens != nil {
		m.screen = m.track(nil, "screen", answered)
	}
}

// findRoutes wants for each path a widget with an id, which shows on all its pages and on no other.
func (m *model) findRoutes(s *survey) {
	byRoute, routes := map[string][]*snapshot.Tree{}, []string{}
	for _, tree := range s.trees {
		if byRoute[routeOf(tree)] == nil {
			routes = append(routes, routeOf(tree))
		}
		byRoute[routeOf(tree)] = append(byRoute[routeOf(tree)], tree)
	}
	var markers []*widget
	for _, route := range routes[:min(len(routes), mostScreens)] {
		for _, found := range byRoute[route][0].Widgets() {
			selector := "id " + spec.Format(locate.ID(found.Node))
			parsed, err := snapshot.ParseSelector(selector)
			if locate.ID(found.Node) != "" && err == nil && m.mask(selector) == selector && !slices.ContainsFunc(s.trees, func(tree *snapshot.Tree) bool {
				return len(tree.Select(parsed)) != map[bool]int{true: 1}[routeOf(tree) == route]
			}) {
				unnamed := *found.Node
				unnamed.Name = ""
				markers = append(markers, &widget{name: locate.Name(snapshot.Widget{Node: &unnamed}) + "Heading", selector: selector})
				break
			}
		}
	}
	for index := 0; len(routes) > 1 && len(markers) == len(routes) && index < len(markers); index++ {
		markers[index].name = m.claim(markers[index].name)
		m.screens = append(m.screens, m.declare(markers[index]))
	}
}

func (m *model) findHeadings(s *survey) {
	headings := func(tree *snapshot.Tree) []snapshot.Widget {
		return slices.DeleteFunc(tree.Widgets(), func(found snapshot.Widget) bool { return found.Role != "heading" || found.Name == "" })
	}
	counts := map[string]int{}
	for _, tree := range s.trees {
		for _, heading := range headings(tree) {
			counts[heading.Name]++
		}
	}
	var markers []place
	isMarker := func(found snapshot.Widget) bool {
		return slices.ContainsFunc(markers, func(marker place) bool { return marker.Name == found.Name })
	}
	for _, tree := range s.trees {
		shown := slices.DeleteFunc(headings(tree), func(found snapshot.Widget) bool { return counts[found.Name] >= len(s.trees) })
		if len(shown) == 0 || len(markers) > mostScreens {
			return
		}
		if !slices.ContainsFunc(shown, isMarker) {
			markers = append(markers, place{shown[0], tree})
		}
	}
	for _, tree := range s.trees {
		if len(slices.DeleteFunc(headings(tree), func(found snapshot.Widget) bool { return !isMarker(found) })) != 1 {
			return
		}
	}
	for _, marker := range markers {
		selector, found := s.sturdiest([]place{marker}, true)
		if !found || m.mask(marker.Name) != marker.Name || s.holdsTyped(marker.Name) {
			m.screens = nil
			return
		}
		m.screens = append(m.screens, m.declare(&widget{name: m.claim(locate.Name(locate.Public(marker.Node, m.mask)) + "Heading"), selector: selector}))
	}
}
