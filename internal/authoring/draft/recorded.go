package draft

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/login"
)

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
			return known.deed == made.deed && slices.Equal(known.then, made.then) && known.isRecorded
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
