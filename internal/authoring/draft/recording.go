package draft

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/login"
)

// Recording is what a person did.
type Recording struct {
	inputs []input
	// Secrets holds the passwords that were typed, by the environment variables that stand for them.
	Secrets map[string]string
}

const passwordName = "PASSWORD"

// NewRecording leaves out the inputs that did nothing, and names the passwords. It returns nil if none is left.
func NewRecording(told mapper.Testimony) *Recording {
	r := &Recording{Secrets: map[string]string{}}
	for index, deed := range told.Deeds {
		own := input{verb: deed.Verb, place: place{tree: deed.Tree}, text: deed.Text, hasText: deed.HasText, after: told.Last}
		if index+1 < len(told.Deeds) {
			own.after = told.Deeds[index+1].Tree
		}
		if len(deed.Targets) > 0 {
			own.Widget = aimedAt(deed.Tree, deed.Targets[0], deed.Verb)
		}
		if len(deed.Targets) > 1 {
			own.onto = aimedAt(deed.Tree, deed.Targets[1], deed.Verb)
		}
		if last := len(r.inputs) - 1; own.after == nil || deed.Targets != nil && own.Node == nil {
			continue
		} else if last >= 0 && own.verb == "fill" && r.inputs[last].verb == "fill" && r.inputs[last].Handle == own.Handle {
			r.inputs[last].text, r.inputs[last].after = own.text, own.after
		} else if !own.isIdle() {
			r.inputs = append(r.inputs, own)
		}
	}
	// Of several attempts the last is the one that worked, and it gets the plainest name.
	for index := range slices.Backward(r.inputs) {
		if own := &r.inputs[index]; own.verb == "fill" && own.text != "" && isPassword(*own, told.Deeds) {
			own.secret = r.nameSecret(own.text)
		}
	}
	if r.inputs == nil {
		return nil
	}
	return r
}

// isPassword reports whether an input goes to a password's field, also while the person has unmasked that.
func isPassword(own input, deeds []mapper.Deed) bool {
	described := strings.ToLower(own.Name + locate.Attribute(own.Node, "autocomplete") + locate.Attribute(own.Node, "name"))
	return strings.Contains(described, "passw") || slices.ContainsFunc(deeds, func(deed mapper.Deed) bool {
		return slices.ContainsFunc(deed.Tree.Widgets(), func(found snapshot.Widget) bool {
			return login.IsPassword(found.Node) && (found.Handle == own.Handle || locate.ID(own.Node) != "" && locate.ID(found.Node) == locate.ID(own.Node))
		})
	})
}

// Conceal makes a secret of each other text or address in which the mask finds one.
func (r *Recording) Conceal(mask func(string) string) {
	for index, own := range r.inputs {
		if masked := mask(own.text); own.secret == "" && own.verb != "press" && masked != own.text {
			if r.inputs[index].secret = strings.Trim(masked, "«»"); os.Getenv(r.inputs[index].secret) != own.text {
				r.inputs[index].secret = r.nameSecret(own.text)
			}
		}
	}
}

// nameSecret returns a variable that has the password already, or else one that is free.
func (r *Recording) nameSecret(password string) string {
	for number, name := 2, passwordName; ; number++ {
		value, isSet := r.Secrets[name]
		if !isSet {
			value, isSet = os.LookupEnv(name)
		}
		if !isSet || value == password {
			r.Secrets[name] = password
			return name
		}
		name = passwordName + "_" + strconv.Itoa(number)
	}
}

// aimedAt returns the widget that a person meant by an input at a node: the control around it, or the one that its label is for.
func aimedAt(tree *snapshot.Tree, node *snapshot.Node, verb string) (aimed snapshot.Widget) {
	widgets := tree.Widgets()
	if index := slices.IndexFunc(widgets, func(found snapshot.Widget) bool { return found.Node == node }); index >= 0 {
		aimed = widgets[index]
	}
	for outer, has := aimed, aimed.Node != nil; has; outer, has = outer.Parent() {
		if outer.IsControl() || outer.States.Has(snapshot.Field) {
			return outer
		}
		if outer.Tag != "label" || verb != "click" {
			continue
		}
		for _, found := range widgets {
			if id := locate.Attribute(found.Node, "id"); found.IsControl() && (outer.Contains(found) || id != "" && id == locate.Attribute(outer.Node, "for")) {
				return found
			}
		}
	}
	return aimed
}

// isIdle reports whether an input is a click that only gave the focus, or chose some text.
func (i input) isIdle() bool {
	if !strings.HasSuffix(i.verb, "click") || i.IsControl() && !isField(i.Node) && i.Tag != "select" || i.after.Dialog != "" {
		return false
	}
	shown := func(tree *snapshot.Tree) (all []string) {
		for _, found := range tree.Widgets() {
			if found.IsControl() && found.Role != "option" || hasOwnText(found.Node) {
				all = append(all, found.Role+found.Name+locate.Class(found.Node)+strconv.FormatBool(found.States.Has(snapshot.Checked)))
			}
		}
		return all
	}
	return i.Tag == "select" || isField(i.Node) && len(shown(i.after)) <= len(shown(i.tree)) ||
		!isField(i.Node) && slices.Equal(shown(i.tree), shown(i.after)) && i.tree.Root.Text() == i.after.Root.Text()
}

// Raw returns the inputs as events that need no spec, without their passwords.
func (r *Recording) Raw(mask func(string) string) (events []spec.Event) {
	for _, own := range r.inputs {
		raw := spec.Raw{Verb: own.verb, Text: mask(own.text), HasText: own.hasText}
		if own.secret != "" {
			raw.Text = "«" + own.secret + "»"
		}
		for _, found := range []snapshot.Widget{own.Widget, own.onto} {
			if found.Node != nil {
				raw.Widgets = append(raw.Widgets, locate.Raw(found, own.tree, mask))
			}
		}
		if !slices.Contains(raw.Widgets, "") {
			events = append(events, raw.Event())
		}
	}
	return events
}

func (r *Recording) survey(earlier *spec.Spec) *survey {
	s := &survey{byKey: map[string]*control{}, mask: earlier.Masker().Text, isRecorded: true, given: givenWidgets(earlier)}
	see := func(seen sighting) {
		for _, found := range seen.Tree.Widgets() {
			if found.IsControl() {
				seen.Controls = append(seen.Controls, explore.Control{Widget: found, Key: identityOfControl(found), Kind: identityOf(found)})
			}
		}
		s.add(seen)
	}
	for index, own := range r.inputs {
		// The app may have moved on between two inputs, as under the pointer.
		if index == 0 || own.tree != r.inputs[index-1].after {
			see(sighting{Tree: own.tree})
		}
		see(sighting{Tree: own.after, Used: identityOfControl(own.Widget), Verb: own.verb, Target: own.Widget, Text: own.text})
		// A shorter text may be in any other by chance.
		if text := snapshot.Collapse(own.text); (own.verb == "fill" || own.verb == "accept") && own.secret == "" && len(text) > 2 {
			s.typed = append(s.typed, text)
		}
	}
	return s
}

// take is an event of the recording: an action of the draft's with its arguments, or an event of the spec that it adds to. It has neither if it cannot be written.
type take struct {
	action    *action
	arguments []any
	given     *spec.Event
}

// Learn makes actions of a recording, tries them in other orders, and returns the spec with what holds.
func Learn(ctx context.Context, options Options, recording *Recording) (*Draft, error) {
	if len(recording.inputs) == 0 {
		return nil, verifier.Wrongf("nothing was recorded after the sign-in")
	}
	s := recording.survey(options.Earlier)
	m := surveyModel(s, options.Earlier)
	takes, skipped := m.addRecorded(s, recording.inputs, options.Earlier)
	if !m.isGuest {
		m.addPageActions(s, options.Exploration.Device.Verbs())
	}
	m.finishSurvey(s)
	r := newRehearsal(options, m, recordedCaution)
	r.takes, r.unnamed = takes, skipped
	if len(m.liveActions()) == 0 && skipped == nil {
		return &Draft{Text: strings.Join(options.Head, "\n") + "\n", Summary: []string{"found      nothing new: the spec has an action for all that was recorded", "", recordedCaution}, Events: r.recordedEvents()}, nil
	}
	made, err := r.complete(ctx, options.Time*2/3)
	if errors.Is(err, errNoAction) {
		err = verifier.Wrongf("none of the recorded inputs could be repeated from the app's start; an app that keeps data on a server needs a reset line")
	}
	return made, err
}

// addRecorded gives each chain of inputs an action, or more values to the one that does the same. It also returns the widgets that have no selector.
func (m *model) addRecorded(s *survey, inputs []input, earlier *spec.Spec) (takes []take, unnamed []string) {
	given := newMatcher(earlier, inputs[0].tree)
	chains := map[*action][]input{}
	for length := 0; len(inputs) > 0; inputs = inputs[length:] {
		var event spec.Event
		if event, length = given.match(inputs); length > 0 {
			takes = append(takes, take{given: &event})
			continue
		}
		length = m.chainLength(inputs)
		chain := inputs[:length]
		made, arguments := m.choiceOf(s, chain)
		if made == nil {
			made, arguments = m.actionOf(s, chain)
		}
		if made == nil || chain[0].Node != nil && login.SignsOut(chain[0].Widget) {
			takes, unnamed = append(takes, take{}), append(unnamed, m.mask(chain[0].verb+" "+chain[0].String()))
			continue
		}
		if index := slices.IndexFunc(m.actions, func(known *action) bool {
			return known.deed == made.deed && slices.Equal(known.then, made.then) && !known.isGiven && known.isRecorded
		}); index >= 0 {
			made = m.actions[index]
			for at, own := range made.parameters {
				if own.values != nil {
					own.addValue(arguments[at])
				}
			}
		} else {
			made.isRecorded, chains[made] = true, chain
			if made.name == "" {
				name := m.nameOf(made, chain)
				made.name = m.claim(name, name+"Again")
			}
			m.trackChain(s, made, chain)
			m.install(made, chain[0].place)
		}
		takes = append(takes, take{action: made, arguments: arguments})
	}
	for made, chain := range chains {
		m.widen(made, chain)
	}
	return takes, unnamed
}

func (i input) String() string {
	if i.Node == nil {
		return i.text
	}
	return i.Node.String()
}

// choiceOf returns one action for a tab, a radio button or a link within the page, and for those beside it.
func (m *model) choiceOf(s *survey, chain []input) (*action, []any) {
	const mostMembers = 8
	own := chain[0]
	isView := func(found snapshot.Widget) bool {
		address := locate.Attribute(found.Node, "href")
		return found.Role == own.Role && found.Name != "" && !strings.ContainsAny(found.Name, "{}0123456789") && m.mask(found.Name) == found.Name &&
			(found.Role == "tab" || found.Role == "radio" || found.Role == "link" && strings.HasPrefix(address, "#"))
	}
	if len(chain) > 1 || own.verb != "click" || own.hasText || !isView(own.Widget) || inList(m.lists(), own.place) {
		return nil, nil
	}
	for _, a := range m.actions {
		if a.target != nil && slices.Contains(a.target.members, own.Name) && strings.HasPrefix(a.target.selector, own.Role+" ") {
			return a, []any{own.Name}
		}
	}
	// Each may have a wrapper of its own.
	around, _ := own.Parent()
	if outer, has := around.Parent(); has && around.Text() == own.Text() {
		around = outer
	}
	family := &choice{parameter: "name"}
	for _, found := range own.tree.Widgets() {
		if isView(found) && around.Contains(found) && len(family.controls) < mostMembers {
			if selector, _ := s.sturdiest([]place{{found, own.tree}}, true); selector == found.Role+" "+strconv.Quote(found.Name) {
				family.controls = append(family.controls, &control{Control: explore.Control{Widget: found}})
			}
		}
	}
	if len(family.controls) < 2 || !slices.ContainsFunc(family.controls, func(member *control) bool { return member.Widget == own.Widget }) {
		return nil, nil
	}
	made := &action{deed: deed{verb: "click"}}
	made.name = m.claim(m.addFamily(made, family))
	return made, []any{own.Name}
}

// trackChain follows the controls that an action leaves in view, and the fixed texts that it showed or hid.
func (m *model) trackChain(s *survey, made *action, chain []input) {
	const mostTexts, longest = 2, 40
	before, after := chain[0].tree, chain[len(chain)-1].after
	for index, own := range append([]deed{made.deed}, made.then...) {
		if own.target != nil && own.target.rows() == nil && own.target.members == nil && chain[index].isIn(before) && chain[index].IsControl() {
			m.trackControl(own.target, chain[index].Node)
		}
	}
	if routeOf(before) != routeOf(after) {
		return
	}
	texts := 0
	for _, pair := range [][2]*snapshot.Tree{{before, after}, {after, before}} {
		others := valuesOf(pair[1])
		for _, found := range pair[0].Widgets() {
			at, text := place{found, pair[0]}, found.Text()
			if texts == mostTexts || !hasOwnText(found.Node) || others[valueKey(found)] != nil || inControl(found) || numberPattern.MatchString(text) || s.holdsTyped(text) || inList(m.lists(), at) {
				continue
			}
			selector := "text " + strconv.Quote(text)
			if parsed, err := snapshot.ParseSelector(selector); err == nil && m.mask(text) == text && len(text) <= longest && len(pair[0].Select(parsed)) == 1 && !m.tracksText(at) {
				m.track(m.widgetFor(snapshot.Widget{Node: &snapshot.Node{Name: text, Role: "generic", Tag: "text"}}, selector), "visible", answered)
				texts++
			}
		}
	}
}

func (m *model) tracksText(at place) bool {
	return slices.ContainsFunc(m.properties, func(p *property) bool {
		return p.role == answered && p.owner != nil && p.owner.rows() == nil && slices.ContainsFunc(at.tree.Select(p.owner.parsed[0]), func(found snapshot.Widget) bool {
			return found == at.Widget || p.kind == "text" && found.Contains(at.Widget)
		})
	})
}
