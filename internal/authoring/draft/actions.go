package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/login"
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
		if slices.ContainsFunc(m.actions, func(a *action) bool {
			return slices.ContainsFunc(a.then, func(later deed) bool { return later.target != nil && later.target.selector == selector })
		}) {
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
	made, words := &action{deed: deed{verb: "click"}}, locate.Words(locate.Public(first.Node, m.mask))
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
		made.verb, made.operand, name = "select", "option", "Choose"+name
		made.parameters = []*parameter{{name: "option", values: m.optionsFor(first.Node)}}
	case first.Role == "checkbox" || first.Role == "switch":
		name = "Toggle" + strings.TrimPrefix(name, "Toggle")
	case locate.Attribute(first.Node, "target") == "_blank" && !m.addCloseTab(s, first):
		return false
	}
	if made.parameters != nil && len(made.options()) == 0 {
		return false
	}
	if made.target == nil {
		made.target = m.widgetFor(first.Widget, own.selector)
		m.trackControl(made.target, first.Node)
	}
	if made.submits && m.addsRow(first) && !m.taken["Add"] {
		name = "Add"
	}
	made.name = m.claim(name, name+locate.Capitalized(first.Role))
	m.install(made, first.places[0])
	return true
}

// install adds an action whose first widget was seen at a place. Text that Enter submits also gets an action that leaves it in its field.
func (m *model) install(made *action, at place) {
	if made.target != nil && made.list() == nil {
		made.target.enabled = m.track(made.target, "enabled", read)
		for _, over := range m.layers {
			if slices.ContainsFunc(at.tree.Select(over.parsed[0]), func(found snapshot.Widget) bool { return found.Contains(at.Widget) }) {
				made.inside = append(made.inside, over)
			}
		}
	}
	m.actions = append(m.actions, made)
	if made.submits && made.list() == nil && len(made.options()) > 0 && !m.isGuest {
		m.actions = append(m.actions, &action{
			name: m.claim("Type", "Type"+locate.Capitalized(made.target.name)), deed: made.deed, inside: made.inside, parameters: made.parameters,
		})
	}
}

func (m *model) optionsFor(node *snapshot.Node) []any {
	const most = 5
	return spread(slices.DeleteFunc(optionsOf(node), func(label any) bool { return m.mask(label.(string)) != label }), most)
}

// widgetFor returns the widget with that selector, and declares it if there is none.
func (m *model) widgetFor(found snapshot.Widget, selector string) *widget {
	if index := slices.IndexFunc(m.widgets, func(known *widget) bool { return known.selector == selector && known.list == nil && !known.isList }); index >= 0 {
		return m.widgets[index]
	}
	name := locate.Name(locate.Public(found.Node, m.mask))
	return m.declare(&widget{name: m.claim(name, name+locate.Capitalized(strings.Replace(found.Role, "generic", "text", 1))), selector: selector})
}

func (m *model) trackControl(target *widget, own *snapshot.Node) {
	switch {
	case isField(own) && locate.Attribute(own, "password") != "true" && !login.IsPassword(own):
		m.track(target, "value", entered)
		// A field that is read-only at times was taken for a text too, which would only repeat its value.
		for _, p := range m.properties {
			if p.owner == target && p.kind == "text" {
				p.role = read
			}
		}
	case own.Tag == "select":
		m.track(target, "text", entered)
	case own.Role == "checkbox" || own.Role == "switch" || locate.Attribute(own, "aria-pressed") != "":
		m.track(target, "checked", entered)
	case locate.Attribute(own, "aria-expanded") != "" || own.Tag == "summary":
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
	label := &parameter{name: own.parameter}
	made.parameters, name = []*parameter{label}, map[string]string{"digit": "Digit", "sign": "Operator"}[own.parameter]
	if own.parameter == "digit" {
		slices.Sort(family.members)
	}
	for _, member := range family.members {
		if number, err := strconv.Atoi(member); err == nil && own.parameter == "digit" {
			label.values = append(label.values, number)
		} else {
			label.values = append(label.values, member)
		}
	}
	if low, _ := label.values[0].(int); own.parameter == "digit" && label.values[len(label.values)-1] == low+len(label.values)-1 {
		label.domain = family.members[0] + ".." + family.members[len(family.members)-1]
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
	typed := &parameter{name: "text"}
	made.verb, made.operand, made.parameters = "fill", typed.name, []*parameter{typed}
	for _, index := range own.uses {
		seen := s.sightings[index]
		text, submitted := strings.CutSuffix(seen.Text, "\n")
		// Enter matters where it takes the text away.
		after := slices.IndexFunc(own.places, func(at place) bool { return at.tree == seen.Tree })
		made.submits = made.submits || submitted && seen.Fits && own.IsAlone && (after < 0 || own.places[after].Value == "")
		if seen.Fits && len(typed.values) < 2 && !slices.Contains(typed.values, any(text)) && m.mask(text) == text {
			typed.values = append(typed.values, text)
		}
	}
	if len(typed.values) == 0 {
		return ""
	}
	typed.addSpares(own.Widget, !made.submits)
	if made.submits {
		made.then = []deed{pressEnter}
		return "Submit"
	}
	return "Fill"
}

var pressEnter = deed{verb: "press", operand: `"Enter"`}

// addSpares adds the texts that apps tend to get wrong, if the field may take them.
func (p *parameter) addSpares(field snapshot.Widget, mayBeEmpty bool) {
	p.tried = len(p.values)
	if explore.TakesAnyText(field) && !numberPattern.MatchString(p.values[0].(string)) {
		p.addValue("Zoë & <b>")
	}
	if mayBeEmpty && (field.Role == "textbox" || field.Role == "searchbox") {
		p.addValue("")
	}
}

func (p *parameter) addValue(value any) {
	if !slices.Contains(p.values, value) {
		p.values = append(p.values, value)
	}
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
	m.actions = append(m.actions, &action{name: m.claim("CloseTab"), deed: deed{verb: "closetab"}, guards: []string{"page.title == " + spec.Format(title)}})
	return true
}

// leavesDialog reports whether an event opened a native dialog that its action will not answer.
func (s *survey) leavesDialog(seen sighting) bool {
	return seen.Tree.Dialog != "" && !s.isRecorded && !slices.Contains(s.answered, identityOfControl(seen.Target))
}

// addPageActions adds the answers to a native dialog, the way out of a layer, and a reload, which shows what the app keeps.
func (m *model) addPageActions(s *survey, verbs []string) {
	if slices.ContainsFunc(s.sightings, s.leavesDialog) {
		m.dialog.role = answered
		for _, verb := range []string{"accept", "dismiss"} {
			m.actions = append(m.actions, &action{name: m.claim(locate.Capitalized(verb)), deed: deed{verb: verb}})
		}
	}
	isPage := slices.Contains(verbs, "reload")
	if !isPage && slices.Contains(verbs, "back") {
		m.actions = append(m.actions, &action{name: m.claim("Back", "GoBack"), deed: deed{verb: "back"}, closes: true})
	} else {
		m.actions = append(m.actions, &action{name: m.claim("Escape"), deed: deed{verb: "press", operand: `"Escape"`}, closes: true})
	}
	if isPage && !slices.ContainsFunc(m.actions, func(a *action) bool { return a.verb == "reload" }) {
		m.actions = append(m.actions, &action{name: m.claim("Reload", "ReloadPage"), deed: deed{verb: "reload"}})
	}
}
