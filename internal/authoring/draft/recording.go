package draft

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/login"
)

// Recording is what a person did.
type Recording struct {
	inputs []input
	// Secrets holds the passwords that were typed, by the environment variables that stand for them.
	Secrets map[string]string
}

const passwordName = "PASSWORD"

func secretCall(name string) string { return "secret(" + spec.Format(name) + ")" }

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
