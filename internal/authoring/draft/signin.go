package draft

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/login"
)

// SignIn is the start of a recording as a spec's setup.
type SignIn struct {
	Lines []string
	// Landing is where it leaves the person, if that is another page than the one that they began at. The lines then start with a visit of that one.
	Landing string
}

// CutSignIn takes the inputs up to a form with one password off the recording, if the app then no longer asked for it. Attempts that failed are left out.
func (r *Recording) CutSignIn(earlier *spec.Spec) *SignIn {
	first := slices.IndexFunc(r.inputs, func(own input) bool { return own.secret != "" && own.Node != nil && countPasswords(own.tree) > 0 })
	if first < 0 || earlier.SetupLength() > 0 || countPasswords(r.inputs[first].tree) > 1 {
		return nil
	}
	last := first + slices.IndexFunc(r.inputs[first:], func(own input) bool {
		return own.verb != "fill" && !r.inputs[first].isIn(own.after) && countPasswords(own.after) == 0
	})
	if last < first {
		return nil
	}
	s := r.survey(earlier)
	s.pickTrees()
	m := newModel(s, earlier)
	start, landed := r.inputs[0].tree, r.inputs[last].after
	made, setup := &SignIn{}, []string{"", "setup once"}
	if routeOf(start) != routeOf(landed) {
		// A form that is sent by GET leaves its password in the query.
		made.Landing, _, _ = strings.Cut(within(start.URL, landed.URL), "?")
		setup = append(setup, "do visit "+spec.Format(s.mask(within(start.URL, start.URL))))
	}
	for index, own := range r.inputs[:last+1] {
		isRepeated := slices.ContainsFunc(r.inputs[index+1:last+1], func(later input) bool {
			return own.isEntry() && later.isEntry() && identityOfControl(later.Widget) == identityOfControl(own.Widget)
		})
		isFailed := index > first && index < last && (own.verb == "press" || own.verb == "click" && own.Role == "button")
		if isRepeated || isFailed {
			continue
		}
		line := deed{verb: own.verb}
		if own.secret != "" {
			line.operand = secretCall(own.secret)
		} else if own.hasText {
			line.operand = spec.Format(own.text)
		}
		if own.Node != nil {
			if line.target = m.widgetAt(s, own.place); line.target == nil {
				return nil
			}
		}
		setup = append(setup, line.String())
	}
	r.inputs = r.inputs[last+1:]
	if sign := m.signOfLanding(s, landed, start); sign != nil && !hasStatement(earlier, "ready") {
		setup = append(setup, "", "ready "+sign.shown.text)
	}
	widgets, _ := m.declarations(setup)
	made.Lines = slices.Concat([]string{""}, widgets, setup)
	return made
}

// signOfLanding returns a control that shows once the person is in, and did not before, or nil.
func (m *model) signOfLanding(s *survey, landed, start *snapshot.Tree) *widget {
	var fallback *widget
	for _, found := range landed.Widgets() {
		own := input{place: place{found, landed}}
		if !found.IsControl() || found.Name == "" || numberPattern.MatchString(found.Name) || own.isIn(start) {
			continue
		}
		sign := m.widgetAt(s, own.place)
		if sign != nil && len(start.Select(sign.parsed[0])) == 0 {
			// One that every later page had is no passing notice.
			if own.isIn(s.trees[len(s.trees)-1]) {
				return sign
			} else if fallback == nil {
				fallback = sign
			}
		}
	}
	return fallback
}

func countPasswords(tree *snapshot.Tree) int {
	return len(slices.DeleteFunc(tree.Widgets(), func(found snapshot.Widget) bool { return !login.IsPassword(found.Node) }))
}
