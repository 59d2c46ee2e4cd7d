package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// mostActions keeps a draft short, and its states few enough to be tried well.
const mostActions = 14

// choice is a control, or several like ones, that could get an action.
type choice struct {
	controls []*control
	selector string
	// parameter is set for several.
	parameter string
	worth     float64
}

var (
	wordOnly      = regexp.MustCompile(`^\pL+$`)
	digitLabel    = regexp.MustCompile(`^([0-9])( [0-9])?$`)
	operatorLabel = regexp.MustCompile(`^[-+*/×÷−]$`)
)

// likeness is the same for controls that could share an action, and empty for one that could not.
func (s *survey) likeness(own *control, selector string) (likeness, parameter string) {
	if selector != own.Role+" "+strconv.Quote(own.Name) || strings.ContainsAny(own.Name, "{}") {
		return "", ""
	}
	switch first, rest, hasRest := strings.Cut(own.Name, " "); {
	case own.Role == "button" && digitLabel.MatchString(own.Name) && !hasRest:
		parameter = "digit"
	case own.Role == "button" && operatorLabel.MatchString(own.Name):
		parameter = "sign"
	case own.Role == "button" && isMenuEntry(own):
		parameter = "entry"
	case own.Role == "button" && hasRest && rest != "" && wordOnly.MatchString(first):
		parameter, likeness = "name", first
	case slices.Contains([]string{"link", "tab", "radio", "menuitemradio", "option"}, own.Role) && locate.Attribute(own.Node, "target") == "":
		parameter = "name"
	default:
		return "", ""
	}
	// Those that first showed together belong together.
	return parameter + likeness + own.Kind + strconv.Itoa(slices.IndexFunc(s.sightings, func(seen sighting) bool { return seen.Tree == own.places[0].tree })), parameter
}

// isMenuEntry reports whether a button is all of an item in a list that another control opened.
func isMenuEntry(own *control) bool {
	item, has := own.Parent()
	return has && own.opener != nil && item.Role == "listitem" && item.Text() == own.Text()
}

// strays reports whether a control has led out of the app, or ended it or its login.
func (s *survey) strays(own *control) bool {
	return own.signsOut || slices.ContainsFunc(own.uses, func(index int) bool { return s.sightings[index].Strays })
}

// worthOf is highest for a control that changes what the draft could predict.
func (m *model) worthOf(s *survey, own *control) (worth float64) {
	worth = 0.3
	if isField(own.Node) || own.Tag == "select" || own.Role == "checkbox" || own.Role == "switch" {
		worth = 2.5
	}
	for _, index := range own.uses {
		if s.sightings[index].Tree.Root != s.sightings[index-1].Tree.Root || s.sightings[index].Tree.Dialog != "" {
			worth = max(worth, 1)
		}
		if slices.ContainsFunc(m.properties, func(p *property) bool {
			return p != m.title && (p.role == entered || p.role == answered) && !m.stays(p, &step{before: m.surveyed[index-1], after: m.surveyed[index]})
		}) {
			worth = 3
		}
	}
	for opener := own.opener; opener != nil; opener = opener.opener {
		worth *= 0.7
	}
	return worth
}

func isField(node *snapshot.Node) bool {
	return node.States.Has(snapshot.Field) || node.Role == "textbox" || node.Role == "searchbox" || node.Role == "slider" && node.Tag == "input"
}

func (m *model) choices(s *survey, lists []*widget) (all []*choice) {
	const mostMembers, mostControls = 12, 150
	byLikeness := map[string]*choice{}
	for index, own := range s.controls {
		if inList(lists, own.places[0]) {
			continue
		}
		selector, isSelectable := "", false
		if index < mostControls && !own.isRepeated && !s.strays(own) {
			selector, isSelectable = s.sturdiest(own.places, true)
		}
		// A control may have a key of its own on each page.
		if twin := slices.IndexFunc(all, func(known *choice) bool { return known.selector == selector }); isSelectable && twin >= 0 {
			continue
		}
		m.skipped = append(m.skipped, own)
		if !isSelectable {
			continue
		}
		likeness, parameter := s.likeness(own, selector)
		if known := byLikeness[likeness]; known != nil && len(known.controls) < mostMembers && (m.screen == nil || !m.changesScreen(own)) {
			// One action for several controls is worth more than one for each.
			known.controls, known.parameter, known.worth = append(known.controls, own), parameter, max(known.worth, 1.2*m.worthOf(s, own))
			continue
		}
		all = append(all, &choice{controls: []*control{own}, selector: selector, worth: m.worthOf(s, own)})
		if likeness != "" && (m.screen == nil || !m.changesScreen(own)) {
			byLikeness[likeness] = all[len(all)-1]
		}
	}
	return all
}

func (m *model) changesScreen(own *control) bool {
	return slices.ContainsFunc(own.uses, func(index int) bool { return m.surveyed[index].of(m.screen) != m.surveyed[index-1].of(m.screen) })
}

// findActions gives the worthiest controls an action each, and those too that lead to them.
func (m *model) findActions(s *survey, lists []*widget) {
	all := m.choices(s, lists)
	choiceOf := map[*control]*choice{}
	for _, own := range all {
		for _, member := range own.controls {
			choiceOf[member] = own
		}
	}
	chosen, room := map[*choice]bool{}, mostActions-len(m.actions)
	for _, own := range slices.SortedStableFunc(slices.Values(all), func(a, b *choice) int { return cmp.Compare(b.worth, a.worth) }) {
		// In a large app, what changes nothing that is predicted would only make the draft longer.
		if len(all) > mostActions && own.worth < 1.5 && len(chosen) >= room/2 {
			break
		}
		var needed []*choice
		for link := own.controls[0]; link != nil; link = link.opener {
			if next := choiceOf[link]; next != nil && !chosen[next] && !slices.Contains(needed, next) {
				needed = append(needed, next)
			}
		}
		for index := 0; index < len(needed) && len(chosen)+len(needed)-index <= room; index++ {
			chosen[needed[index]] = true
		}
	}
	for _, own := range all {
		if chosen[own] && m.addAction(s, own) {
			for _, member := range own.controls {
				member.hasAction = true
			}
		}
	}
	m.skipped = slices.DeleteFunc(m.skipped, func(own *control) bool { return own.hasAction })
}

func (m *model) addAction(s *survey, own *choice) bool {
	first := own.controls[0]
	made, words := &action{verb: "click"}, locate.Words(locate.Public(first.Node, m.mask))
	name := locate.Capitalized(words...)
	if len(words) == 1 && first.Name == strings.ToUpper(name) && len(name) <= 3 {
		name = first.Name
	}
	switch {
	case own.parameter != "":
		name = m.addFamily(made, own)
	case isField(first.Node):
		name = m.addTyping(s, made, first) + name
	case first.Tag == "select":
		made.verb, made.parameter, name = "select", "option", "Choose"+name
		made.values = spread(slices.DeleteFunc(optionsOf(first.Node), func(label any) bool { return m.mask(label.(string)) != label }), 5)
	case first.Role == "checkbox" || first.Role == "switch":
		name = "Toggle" + strings.TrimPrefix(name, "Toggle")
	case locate.Attribute(first.Node, "target") == "_blank" && !m.addCloseTab(s, first):
		return false
	}
	if made.parameter != "" && len(made.values) == 0 {
		return false
	}
	if made.target == nil {
		made.target = m.widgetFor(first.Widget, own.selector)
		m.trackControl(made.target, first)
	}
	made.target.enabled = m.track(made.target, "enabled", read)
	if made.domain == "" && made.parameter != "" {
		made.domain = spec.Format(made.values)
	}
	if made.submits && m.addsRow(first) && !m.taken["Add"] {
		name = "Add"
	}
	made.name = m.claim(name, name+locate.Capitalized(first.Role))
	for _, over := range m.layers {
		if slices.ContainsFunc(first.places[0].tree.Select(over.parsed[0]), func(found snapshot.Widget) bool { return found.Contains(first.Widget) }) {
			made.inside = append(made.inside, over)
		}
	}
	m.actions = append(m.actions, made)
	return true
}

// widgetFor returns the widget with that selector, and declares it if there is none.
func (m *model) widgetFor(found snapshot.Widget, selector string) *widget {
	if index := slices.IndexFunc(m.widgets, func(known *widget) bool { return known.selector == selector && known.list == nil && !known.isList }); index >= 0 {
		return m.widgets[index]
	}
	name := locate.Name(locate.Public(found.Node, m.mask))
	return m.declare(&widget{name: m.claim(name, name+locate.Capitalized(strings.Replace(found.Role, "generic", "text", 1))), selector: selector})
}

func (m *model) trackControl(target *widget, own *control) {
	switch {
	case isField(own.Node) && locate.Attribute(own.Node, "password") != "true":
		m.track(target, "value", entered)
		// A field that is read-only at times was taken for a text too, which would only repeat its value.
		for _, p := range m.properties {
			if p.owner == target && p.kind == "text" {
				p.role = read
			}
		}
	case own.Tag == "select":
		m.track(target, "text", entered)
	case own.Role == "checkbox" || own.Role == "switch" || locate.Attribute(own.Node, "aria-pressed") != "":
		m.track(target, "checked", entered)
	case locate.Attribute(own.Node, "aria-expanded") != "" || own.Tag == "summary":
		m.track(target, "expanded", answered)
	}
	m.track(target, "visible", implied)
	m.track(target, "enabled", implied)
}

func (m *model) addFamily(made *action, own *choice) (name string) {
	first := own.controls[0]
	family := &widget{selector: first.Role + ` "{label}"`}
	for _, member := range own.controls {
		family.members = append(family.members, member.Name)
	}
	made.parameter, name = own.parameter, map[string]string{"digit": "Digit", "sign": "Operator"}[own.parameter]
	if own.parameter == "digit" {
		slices.Sort(family.members)
	}
	for _, member := range family.members {
		if number, err := strconv.Atoi(member); err == nil && own.parameter == "digit" {
			made.values = append(made.values, number)
		} else {
			made.values = append(made.values, member)
		}
	}
	if low, _ := made.values[0].(int); own.parameter == "digit" && made.values[len(made.values)-1] == low+len(made.values)-1 {
		made.domain = family.members[0] + ".." + family.members[len(family.members)-1]
	}
	// Families of one role share a declaration.
	if index := slices.IndexFunc(m.widgets, func(known *widget) bool { return known.selector == family.selector }); index >= 0 {
		family.name = m.widgets[index].name
	} else {
		family.name = m.claim(cmp.Or(map[string]string{"button": "key", "menuitemradio": "item", "option": "choice"}[first.Role], first.Role))
	}
	made.target = m.declare(family)
	if name != "" {
		return name
	}
	made.memory = m.claim(map[bool]string{true: "showing", false: "chosen"}[first.Role == "link" || first.Role == "tab"])
	if first.Role == "button" && own.parameter != "entry" {
		return locate.Capitalized(locate.Words(locate.Public(first.Node, m.mask))[0])
	}
	return map[bool]string{true: "Show", false: "Choose"}[first.Role == "link" || first.Role == "tab"]
}

// addTyping gives a field its samples, and returns the first word of the action's name.
func (m *model) addTyping(s *survey, made *action, own *control) string {
	made.verb, made.parameter = "fill", "text"
	for _, index := range own.uses {
		seen := s.sightings[index]
		text, submitted := strings.CutSuffix(seen.Text, "\n")
		// Enter matters where it takes the text away.
		after := slices.IndexFunc(own.places, func(at place) bool { return at.tree == seen.Tree })
		made.submits = made.submits || submitted && seen.Fits && own.IsAlone && (after < 0 || own.places[after].Value == "")
		if seen.Fits && len(made.values) < 2 && !slices.Contains(made.values, any(text)) && m.mask(text) == text {
			made.values = append(made.values, text)
		}
	}
	if len(made.values) == 0 {
		return ""
	}
	if kind := locate.Attribute(own.Node, "type"); (kind == "" || kind == "text") && own.Role == "textbox" && !numberPattern.MatchString(made.values[0].(string)) {
		made.values = append(made.values, "Zoë & <b>")
	}
	if made.submits {
		return "Submit"
	}
	if own.Role == "textbox" || own.Role == "searchbox" {
		made.values = append(made.values, "")
	}
	return "Fill"
}

func (m *model) addsRow(own *control) bool {
	return slices.ContainsFunc(own.uses, func(index int) bool {
		return slices.ContainsFunc(m.widgets, func(list *widget) bool {
			return list.isList && m.surveyed[index].of(list.length) == m.surveyed[index-1].of(list.length).(int)+1
		})
	})
}

func optionsOf(node *snapshot.Node) (labels []any) {
	for _, child := range node.Children {
		if child.Tag != "option" {
			labels = append(labels, optionsOf(child)...)
		} else if _, hidden := child.Attribute("hidden"); child.Name != "" && !hidden && !child.States.Has(snapshot.Disabled) {
			labels = append(labels, child.Name)
		}
	}
	return labels
}

// addCloseTab lets the draft come back from a tab that a control opens, and reports whether it can. It knows the tab by its title.
func (m *model) addCloseTab(s *survey, own *control) bool {
	if len(own.uses) == 0 || m.taken["CloseTab"] {
		return false
	}
	title := s.sightings[own.uses[0]].Tree.Title
	if slices.ContainsFunc(own.places, func(at place) bool { return at.tree.Title == title }) || m.mask(title) != title {
		return false
	}
	m.actions = append(m.actions, &action{name: m.claim("CloseTab"), verb: "closetab", guards: []string{"page.title == " + spec.Format(title)}})
	return true
}

// addPageActions adds the answers to a native dialog, the way out of a layer, and a reload, which shows what the app keeps.
func (m *model) addPageActions(s *survey, verbs []string) {
	if slices.ContainsFunc(s.sightings, func(seen sighting) bool { return seen.Tree.Dialog != "" }) {
		m.dialog.role = answered
		for _, verb := range []string{"accept", "dismiss"} {
			m.actions = append(m.actions, &action{name: m.claim(locate.Capitalized(verb)), verb: verb})
		}
	}
	isPage := slices.Contains(verbs, "reload")
	if !isPage && slices.Contains(verbs, "back") {
		m.actions = append(m.actions, &action{name: m.claim("Back", "GoBack"), verb: "back", closes: true})
	} else {
		m.actions = append(m.actions, &action{name: m.claim("Escape"), verb: "press", closes: true})
	}
	if isPage {
		m.actions = append(m.actions, &action{name: m.claim("Reload", "ReloadPage"), verb: "reload"})
	}
}
