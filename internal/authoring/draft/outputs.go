package draft

import (
	"cmp"
	"slices"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// findTexts tracks the texts that change, and the messages that come and go.
func (m *model) findTexts(s *survey, lists []*widget) {
	const mostTexts = 8
	isOutput := func(found snapshot.Widget) bool {
		_, isReadOnly := found.Attribute("readonly")
		// A program's display is often a field that takes no focus.
		return found.Role == "status" || found.Role == "alert" || found.States.Has(snapshot.Field) && (isReadOnly || found.States.Has(snapshot.Disabled)) ||
			!inControl(found) && found.Tag != "label" && (hasOwnText(found.Node) || len(found.Children) == 0 && locate.ID(found.Node) != "")
	}
	type output struct {
		places []place
		texts  int
	}
	var outputs []output
	for _, places := range s.identities(isOutput) {
		texts := map[string]bool{}
		for _, at := range places {
			texts[at.Text()] = true
		}
		first := places[0]
		isMessage := len(places) < len(s.trees) && first.Text() != "" && (first.Role == "status" || first.Role == "alert" || locate.ID(first.Node) != "")
		if (len(texts) > 1 || isMessage || first.Role == "status") && !inList(lists, first) && !holdsControl(first.Node) && !isProse(texts) && (!s.isRecorded || !tellsTime(first.Node)) {
			outputs = append(outputs, output{places, len(texts)})
		}
	}
	slices.SortStableFunc(outputs, func(a, b output) int { return cmp.Compare(min(b.texts, 3), min(a.texts, 3)) })
	for _, own := range outputs[:min(len(outputs), mostTexts)] {
		selector, found := s.sturdiest(own.places, false)
		if !found {
			continue
		}
		// A name that is the text would be true of one moment only.
		unnamed := *own.places[0].Node
		if unnamed.Name == unnamed.Text() {
			unnamed.Name = ""
		}
		if parent, has := own.places[0].Parent(); has && unnamed.Name+locate.ID(&unnamed)+locate.Class(&unnamed) == "" && locate.ID(parent.Node)+locate.Class(parent.Node) != "" {
			unnamed.Name, unnamed.Attributes = "", parent.Attributes
		}
		made := m.widgetFor(snapshot.Widget{Node: &unnamed}, selector)
		if own.texts > 1 || unnamed.Role == "status" {
			m.track(made, "text", answered)
		} else {
			m.track(made, "visible", answered)
		}
	}
}

// isProse reports whether a widget's texts are mostly too long to predict. A few may only echo a long value that was typed.
func isProse(texts map[string]bool) bool {
	const longest = 200
	long := 0
	for text := range texts {
		if len(text) > longest {
			long++
		}
	}
	return 2*long >= len(texts)
}

// holdsControl reports whether a widget's text would take in the labels of controls.
func holdsControl(node *snapshot.Node) bool {
	return node.Role != "status" && node.Role != "alert" && slices.ContainsFunc(node.Children, func(child *snapshot.Node) bool { return child.Role == "button" || holdsControl(child) })
}

var layerRoles = []string{"dialog", "alertdialog", "menu", "listbox"}

// findLayers declares what a control brought on screen and might cover others: the root of each new part of the tree that holds a control.
func (m *model) findLayers(s *survey, lists []*widget) {
	const mostLayers = 25
	roots := map[string]bool{}
	for index, seen := range s.sightings {
		if seen.Used == "" || seen.Tree.Root == nil || seen.Strays {
			continue
		}
		before := map[string]bool{}
		for _, found := range s.sightings[index-1].Tree.Widgets() {
			before[identityOf(found)] = true
		}
		for _, shown := range seen.Controls {
			root := ""
			for outer, has := shown.Widget, true; has && !before[identityOf(outer)]; outer, has = outer.Parent() {
				root = identityOf(outer)
				if slices.Contains(layerRoles, outer.Role) || outer.States.Has(snapshot.Modal) {
					break
				}
			}
			roots[root] = true
		}
	}
	for _, places := range s.identities(func(found snapshot.Widget) bool { return !found.IsControl() || found.Role == "listbox" }) {
		first := places[0]
		if !roots[identityOf(first.Widget)] || len(places) == len(s.trees) || len(m.layers) == mostLayers || inList(lists, first) {
			continue
		}
		blocks := slices.Contains(layerRoles, first.Role) || first.States.Has(snapshot.Modal)
		if selector, found := s.layerSelector(places); found {
			made := m.widgetFor(first.Widget, selector)
			if !slices.ContainsFunc(m.layers, func(known *layer) bool { return known.widget == made }) {
				m.layers = append(m.layers, &layer{made, blocks})
				if blocks {
					m.track(made, "visible", answered)
				}
			}
		}
	}
}

// layerSelector wants one that finds nothing as the app starts, or the draft could do nothing at all.
func (s *survey) layerSelector(places []place) (string, bool) {
	selector, found := s.sturdiest(places, false)
	if !found {
		return "", false
	}
	parsed, _ := snapshot.ParseSelector(selector)
	return selector, places[0].tree == s.trees[0] || len(s.trees[0].Select(parsed)) == 0
}

// findFixtures marks the widgets of the first screen that only controls with no action were seen to take away.
func (m *model) findFixtures(s *survey, lists []*widget) {
	for _, own := range m.widgets {
		own.isFixture = !s.isRecorded && own.showsIn(m.surveyed[0]) && !slices.ContainsFunc(s.controls, func(c *control) bool {
			return slices.ContainsFunc(c.uses, func(index int) bool { return own.showsIn(m.surveyed[index-1]) && !own.showsIn(m.surveyed[index]) }) &&
				(c.hasAction || inList(lists, c.places[0]))
		})
	}
}

// newModel returns one that knows only the names, the widgets and the actions of the spec that the draft follows.
func newModel(s *survey, earlier *spec.Spec) *model {
	m := &model{taken: map[string]bool{}, names: map[string]string{}, mask: s.mask, isRecorded: s.isRecorded, isGuest: len(earlier.Actions) > 0}
	for _, name := range append(earlier.Names(), "idle", "row", "to", "text", "name", "option", "digit", "sign", "entry", "label") {
		m.taken[name] = true
	}
	for _, given := range earlier.Actions {
		m.taken[given.Name], m.actions = true, append(m.actions, &action{name: given.Name, isGiven: true})
	}
	m.title, m.dialog = m.track(nil, "title", answered), m.track(nil, "dialog", read)
	for _, given := range s.given {
		m.declare(given)
	}
	return m
}

// surveyModel works out a draft's widgets. It predicts nothing yet.
func surveyModel(s *survey, earlier *spec.Spec) *model {
	m := newModel(s, earlier)
	s.pickTrees()
	lists := m.findLists(s)
	if !m.isGuest {
		m.findScreens(s)
	}
	m.findTexts(s, lists)
	if !m.isGuest {
		m.findLayers(s, lists)
	}
	m.readSurvey(s)
	return m
}

func (m *model) lists() []*widget {
	return slices.DeleteFunc(slices.Clone(m.widgets), func(own *widget) bool { return !own.isList })
}

func (m *model) readSurvey(s *survey) {
	m.surveyed = nil
	for _, seen := range s.sightings {
		m.surveyed = append(m.surveyed, m.readState(seen.Tree, nil))
	}
}

// exploredModel works out the widgets and the actions of an app that was explored.
func exploredModel(s *survey, earlier *spec.Spec, verbs []string) *model {
	m := surveyModel(s, earlier)
	m.addRowChains(s)
	m.readSurvey(s)
	rowActions := len(m.actions)
	m.findActions(s, m.lists())
	m.actions = slices.Concat(m.actions[rowActions:], m.actions[:rowActions])
	m.addPageActions(s, verbs)
	m.finishSurvey(s)
	return m
}

// finishSurvey follows the last declaration.
func (m *model) finishSurvey(s *survey) {
	m.readSurvey(s)
	m.findFixtures(s, m.lists())
	for index, seen := range slices.Backward(s.sightings) {
		if seen.Strays {
			m.surveyed = slices.Delete(m.surveyed, index, index+1)
		}
	}
	// What is ambiguous only where the draft's own actions never lead does no harm.
	for _, own := range m.widgets {
		own.isAmbiguous = false
	}
}
