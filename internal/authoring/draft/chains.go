package draft

import (
	"cmp"
	"net/url"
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

// input is one that was given, at a place that has no widget if the verb needs none. after is what the app then showed.
type input struct {
	verb string
	place
	onto    snapshot.Widget
	text    string
	hasText bool
	// secret, if not empty, is the environment variable that stands for the text.
	secret string
	after  *snapshot.Tree
}

func (i input) isEntry() bool { return i.verb == "fill" || i.verb == "select" }

func (i input) isAnswer() bool { return i.verb == "accept" || i.verb == "dismiss" }

// isIn reports whether a tree shows the input's widget, or one like it.
func (i input) isIn(tree *snapshot.Tree) bool {
	key := identityOfControl(i.Widget)
	return i.Node != nil && slices.ContainsFunc(tree.Widgets(), func(found snapshot.Widget) bool { return found.Role == i.Role && identityOfControl(found) == key })
}

// routeOf is a page's path, without the numbers in it.
func routeOf(tree *snapshot.Tree) string {
	address, err := url.Parse(tree.URL)
	if err != nil {
		return ""
	}
	return numberPattern.ReplaceAllString(address.Path, "#")
}

// chainLength returns how many of the first inputs are one action: one that opens something with all that goes into that until it has closed,
// or entries with what submits them. An answer to a dialog belongs to the input before it.
func (m *model) chainLength(inputs []input) int {
	length := max(formLength(inputs), 1)
	if len(inputs) > 1 && !m.isInOtherRow(inputs[1], inputs[0]) {
		length = max(length, detourLength(inputs))
	}
	for length < len(inputs) && inputs[length].isAnswer() {
		length++
	}
	return length
}

// isInOtherRow reports whether an input goes to a part of a row that the one before was not in. The pointer may have shown that part, and not the input.
func (m *model) isInOtherRow(own, before input) bool {
	if own.Node == nil || own.isEntry() {
		return false
	}
	part, row := m.partAt(own.place)
	if part == nil || before.Node == nil {
		return part != nil
	}
	earlier, earlierRow := m.partAt(before.place)
	return earlier == nil || earlierRow != row
}

func formLength(inputs []input) (length int) {
	last := -1
	for ; length < len(inputs); length++ {
		own := inputs[length]
		isTick := length > 0 && own.verb == "click" && (own.Role == "checkbox" || own.Role == "radio") && sharesForm(own, inputs[length-1])
		if !own.isEntry() && !isTick {
			break
		} else if own.verb == "fill" {
			last = length
		}
	}
	if length == len(inputs) || last < 0 {
		return 0
	}
	// A field that still holds its text, such as a search, was not submitted by a button outside its form.
	next, field := inputs[length], inputs[last]
	keepsText := slices.ContainsFunc(next.after.Widgets(), func(found snapshot.Widget) bool { return found.Value == field.text && found.States.Has(snapshot.Field) })
	if next.verb == "press" || next.verb == "click" && next.Role == "button" && (sharesForm(next, field) || !keepsText) {
		return length + 1
	}
	return 0
}

func sharesForm(one, other input) bool {
	formOf := func(found snapshot.Widget) int64 {
		for has := found.Node != nil; has; found, has = found.Parent() {
			if found.Tag == "form" || found.Role == "dialog" {
				return found.Handle
			}
		}
		return 0
	}
	return formOf(one.Widget) != 0 && formOf(one.Widget) == formOf(other.Widget)
}

func detourLength(inputs []input) int {
	const longest = 16
	opener := inputs[0]
	if opener.Node == nil || opener.isEntry() || len(inputs) < 2 || inputs[1].Node == nil {
		return 0
	}
	// On another page, only a form is a detour.
	isElsewhere := routeOf(opener.tree) != routeOf(opener.after)
	if !inputs[1].isIn(opener.after) || isElsewhere && !inputs[1].isEntry() {
		return 0
	}
	for length := 2; length <= min(len(inputs), longest); length++ {
		own := inputs[length-1]
		for length < len(inputs) && inputs[length].isAnswer() {
			length++
		}
		isOutside, isClosed := own.isIn(opener.tree), !inputs[1].isIn(inputs[length-1].after)
		switch {
		case isOutside && (length == 2 || isElsewhere || !isClosed || own.IsControl() && identityOfControl(own.Widget) != identityOfControl(opener.Widget)):
			return 0
		case isClosed:
			return length
		}
	}
	return 0
}

// placesOf returns a widget's place, and those of its likes in the survey's trees that have just one.
func (s *survey) placesOf(at place) []place {
	places, key := []place{at}, identityOfControl(at.Widget)
	for _, tree := range s.trees {
		likes := slices.DeleteFunc(tree.Widgets(), func(found snapshot.Widget) bool { return found.Role != at.Role || identityOfControl(found) != key })
		if len(likes) == 1 && tree != at.tree && (at.IsControl() || likes[0].Text() == at.Text() || locate.ID(at.Node) != "") {
			places = append(places, place{likes[0], tree})
		}
	}
	return places
}

// widgetAt declares the widget at a place, or else its label, and returns nil if no selector tells either from others.
func (m *model) widgetAt(s *survey, at place) *widget {
	for _, found := range at.tree.Widgets() {
		if found != at.Widget && (!at.Contains(found) || !hasOwnText(found.Node) || !strings.HasPrefix(at.Text(), found.Text())) {
			continue
		}
		own := place{found, at.tree}
		for _, places := range [][]place{s.placesOf(own), {own}} {
			if selector, isFound := s.sturdiest(places, true); isFound {
				return m.widgetFor(namedByText(found), selector)
			}
		}
	}
	return nil
}

// namedByText gives a widget with no name or id its short text for a name.
func namedByText(found snapshot.Widget) snapshot.Widget {
	if found.Name != "" || locate.ID(found.Node) != "" || isField(found.Node) || len(strings.Fields(found.Text())) > 2 {
		return found
	}
	named := *found.Node
	named.Name = found.Text()
	return snapshot.Widget{Node: &named}
}

// partAt returns the part of a list's row at a place, or the list for any other piece of a row that is no control, with the row. It is nil outside the lists.
func (m *model) partAt(at place) (*widget, int) {
	for _, list := range m.widgets {
		if !list.isList {
			continue
		}
		rows := list.find(at.tree, nil)
		row := slices.IndexFunc(rows, func(own snapshot.Widget) bool { return own.Contains(at.Widget) })
		if row < 0 {
			continue
		}
		for _, own := range m.widgets {
			if own.list == list && slices.ContainsFunc(rows[row].Select(own.parsed[0]), func(found snapshot.Widget) bool { return found.Contains(at.Widget) }) {
				return own, row
			}
		}
		if !inControl(at.Widget) {
			return list, row
		}
	}
	return nil, 0
}

// actionOf returns the action, with no name, that a chain of inputs is an event of, and that event's arguments. It is nil if a widget has no selector.
func (m *model) actionOf(s *survey, chain []input) (made *action, arguments []any) {
	made = &action{}
	entries := len(slices.DeleteFunc(slices.Clone(chain), func(own input) bool { return own.verb != "fill" || own.secret != "" }))
	for index, own := range chain {
		next := deed{verb: own.verb}
		if part, row := (*widget)(nil), 0; index == 0 && own.Node != nil {
			if part, row = m.partAt(own.place); part != nil {
				made, next.target, arguments = rowAction(part, own.verb), part, []any{row}
			}
		}
		if own.Node != nil && next.target == nil {
			if next.target = m.widgetAt(s, own.place); next.target == nil {
				return nil, nil
			}
		}
		if own.onto.Node != nil {
			if part, row := m.partAt(place{own.onto, own.tree}); part != nil && index == 0 {
				next.onto, arguments = part.rows(), append(arguments, row)
				made.parameters = append(made.parameters, &parameter{name: "to", domain: "indices(" + next.onto.name + ")"})
			} else if next.onto = m.widgetAt(s, place{own.onto, own.tree}); next.onto == nil {
				return nil, nil
			}
		}
		switch typed := (&parameter{name: "text", values: []any{own.text}}); {
		case own.secret != "":
			next.operand = secretCall(own.secret)
		case own.verb == "visit":
			next.operand = spec.Format(within(own.tree.URL, own.text))
		case own.isEntry() || own.verb == "accept" && own.hasText:
			if own.verb == "select" {
				typed.name = "option"
			}
			if own.Node != nil && entries > 1 {
				typed.name = m.claimed(next.target.name[strings.LastIndex(next.target.name, ".")+1:] + locate.Capitalized(typed.name))
			}
			for base, number := typed.name, 2; slices.ContainsFunc(made.parameters, func(known *parameter) bool { return known.name == typed.name }); number++ {
				typed.name = m.claimed(base + strconv.Itoa(number))
			}
			made.parameters, arguments, next.operand = append(made.parameters, typed), append(arguments, own.text), typed.name
		case own.hasText:
			next.operand = spec.Format(own.text)
		}
		if index == 0 {
			made.deed = next
		} else {
			made.then = append(made.then, next)
		}
	}
	made.submits = made.verb == "fill" && slices.Equal(made.then, []deed{pressEnter})
	return made, arguments
}

// within writes an address without its origin, if that is the page's.
func within(page, address string) string {
	from, fromErr := url.Parse(page)
	to, err := url.Parse(address)
	if fromErr != nil || err != nil || from.Host != to.Host {
		return address
	}
	to.Scheme, to.Host, to.User = "", "", nil
	return to.String()
}

// widen gives each entry of an action's chain more values than were seen.
func (m *model) widen(made *action, chain []input) {
	deeds := append([]deed{made.deed}, made.then...)
	for index, own := range chain {
		at := slices.IndexFunc(made.parameters, func(known *parameter) bool { return known.name == deeds[index].operand })
		if at < 0 || own.Node == nil {
			continue
		}
		typed := made.parameters[at]
		if own.verb == "select" {
			for _, option := range m.optionsFor(own.Node) {
				typed.addValue(option)
			}
			continue
		}
		// With one value, a copy could not be told from a constant.
		for _, sample := range explore.Samples(own.Widget) {
			if len(typed.values) < 2 {
				typed.addValue(sample)
			}
		}
		typed.addSpares(own.Widget, len(chain) == 1 || made.list() != nil && index > 0)
		typed.tried = 1
	}
}

// nameOf says what a chain does: by the button that ends it, by the rows that it adds, or by its first widget.
func (m *model) nameOf(made *action, chain []input) string {
	first, last := chain[0], chain[len(chain)-1]
	wordsAt := func(own input) string { return locate.Capitalized(locate.Words(locate.Public(own.Node, m.mask))...) }
	adds := slices.ContainsFunc(m.widgets, func(list *widget) bool {
		return list.isList && len(list.find(last.after, nil)) == len(list.find(first.tree, nil))+1
	})
	switch {
	case first.Node == nil:
		return locate.Capitalized(append([]string{first.verb}, wordPattern.FindAllString(map[bool]string{true: first.text}[first.verb == "press"], -1)...)...)
	case made.list() != nil && made.typedIn() != nil:
		return "Edit"
	case made.list() != nil && made.verb == "click" && made.target.words != nil && first.IsControl() && first.Role != "link":
		return locate.Capitalized(made.target.words...)
	case made.list() != nil:
		return cmp.Or(map[string]string{"click": "Open", "drag": "Move"}[made.verb], locate.Capitalized(made.verb)) + "Row"
	case first.isEntry() && last.verb == "click":
		return wordsAt(last)
	case first.isEntry() && adds && !m.taken["Add"]:
		return "Add"
	case first.isEntry():
		return map[bool]string{true: "Submit", false: verbWords[first.verb]}[len(chain) > 1] + wordsAt(first)
	case first.Role == "checkbox" || first.Role == "switch":
		return "Toggle" + strings.TrimPrefix(wordsAt(first), "Toggle")
	}
	first.Widget = namedByText(first.Widget)
	return wordsAt(first)
}

var (
	verbWords    = map[string]string{"fill": "Fill", "select": "Choose"}
	editsPattern = regexp.MustCompile(`(?i)edit|rename|change`)
	savesPattern = regexp.MustCompile(`(?i)^(save|ok|update|done|apply|rename|confirm|submit)\b`)
)

// addRowChains gives an action to each row control after which exploration saw a new field or a native dialog. It fills the one, and answers the other.
func (m *model) addRowChains(s *survey) {
	chained := map[deed]bool{}
	for index, seen := range s.sightings {
		if seen.Verb != "click" && seen.Verb != "doubleclick" || seen.Strays || seen.Target.Node == nil {
			continue
		}
		opener := input{verb: seen.Verb, place: place{seen.Target, s.sightings[index-1].Tree}, after: seen.Tree}
		part, _ := m.partAt(opener.place)
		key := deed{verb: seen.Verb, target: part}
		chain := append([]input{opener}, restOf(opener)...)
		if part == nil || len(chain) == 1 {
			continue
		}
		if !chained[key] {
			made, _ := m.actionOf(s, chain)
			if made == nil {
				continue
			}
			m.widen(made, chain)
			if plain := slices.IndexFunc(m.actions, func(a *action) bool { return a.deed == key }); plain >= 0 {
				made.name, m.actions[plain] = m.actions[plain].name, made
			} else {
				made.name = m.claim(m.nameOf(made, chain))
				m.actions = append(m.actions, made)
			}
			for _, own := range made.parameters {
				if own.values != nil && chain[1].isAnswer() {
					own.addValue("pears")
				}
			}
		}
		chained[key], s.answered = true, append(s.answered, identityOfControl(seen.Target))
	}
}

// restOf returns the inputs that would complete what one has opened, or none.
func restOf(opener input) []input {
	const sample = "quince"
	tree := opener.after
	if tree.Dialog != "" {
		return []input{{verb: "accept", text: sample, hasText: editsPattern.MatchString(opener.Name), place: place{tree: tree}, after: tree}}
	}
	var fields, buttons []input
	for _, found := range tree.Widgets() {
		own := input{verb: "click", place: place{found, tree}, after: tree}
		if isField(found.Node) && !login.IsPassword(found.Node) && !own.isIn(opener.tree) && len(explore.Samples(found)) > 0 {
			own.verb, own.text, own.hasText = "fill", explore.Samples(found)[0], true
			fields = append(fields, own)
		} else if found.Role == "button" && savesPattern.MatchString(found.Name) && !own.isIn(opener.tree) {
			buttons = append(buttons, own)
		}
	}
	if fields == nil || routeOf(tree) != routeOf(opener.tree) {
		return nil
	}
	return []input{fields[0], append(buttons, input{verb: "press", text: "Enter", hasText: true, place: place{tree: tree}, after: tree})[0]}
}
