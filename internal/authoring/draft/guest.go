package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// StatementText returns a statement as its file has it.
func StatementText(loaded *spec.Spec, statement *spec.Statement) string {
	for _, file := range loaded.Files {
		if file.Path == statement.Place.File {
			return strings.Join(strings.Split(file.Text, "\n")[statement.Place.Line-1:statement.LastLine], "\n")
		}
	}
	return ""
}

func hasStatement(loaded *spec.Spec, keyword string) bool {
	return slices.ContainsFunc(loaded.Statements(), func(statement *spec.Statement) bool { return statement.Keyword == keyword })
}

var plainWidgetPattern = regexp.MustCompile(`^\s*widget\s+([\pL\pN_]+)\s*=\s*(.*?)\s*$`)

// givenWidgets returns those of a spec that are single, and whose line holds nothing but their selector.
func givenWidgets(earlier *spec.Spec) (all []*widget) {
	for _, statement := range earlier.Statements() {
		if match := plainWidgetPattern.FindStringSubmatch(StatementText(earlier, statement)); match != nil {
			if _, err := snapshot.ParseSelector(match[2]); err == nil {
				all = append(all, &widget{name: match[1], selector: match[2], isGiven: true})
			}
		}
	}
	return all
}

// matcher follows a recording on the model of the spec that it adds to.
type matcher struct{ state *spec.State }

func newMatcher(earlier *spec.Spec, first *snapshot.Tree) *matcher {
	state, _, _ := earlier.NewModel(spec.Environment{}).Start(first) // A spec that cannot start matches nothing, and its rehearsal says why.
	return &matcher{state}
}

// match returns the spec's event that gives the most of the first inputs, and how many those are.
func (m *matcher) match(inputs []input) (best spec.Event, length int) {
	const mostTried = 200
	if m.state == nil {
		return best, 0
	}
	m.state = m.state.Refresh(inputs[0].tree)
	for _, known := range m.state.Model().Spec().Actions {
		events, _ := m.state.Candidates(known, mostTried) // One that cannot be worked out here does not match.
		for _, event := range events {
			if event, own := m.covers(event, inputs); own > length {
				best, length = event, own
			}
		}
	}
	// An action that only begins a chain, such as typing without Enter, is not what the person did.
	if length == 0 || length < formLength(inputs) {
		return best, 0
	}
	if step, err := m.state.Step(best); err == nil {
		if next, _, err := step.Verify(inputs[length-1].after); err == nil {
			m.state = next
		}
	}
	return best, length
}

// covers returns how many of the first inputs an event gives, once its typed arguments are the person's.
func (m *matcher) covers(event spec.Event, inputs []input) (spec.Event, int) {
	planned, err := m.state.Inputs(event)
	planned = slices.DeleteFunc(planned, func(own spec.Input) bool { return own.Verb == "hover" || own.Verb == "wait" })
	if err != nil || len(planned) > len(inputs) {
		return event, 0
	}
	samples := event.Arguments
	event.Arguments = slices.Clone(samples)
	for index, own := range planned {
		done := inputs[index]
		if strings.Replace(own.Verb, "type", "fill", 1) != done.verb {
			return event, 0
		}
		if len(own.Targets) > 0 {
			if found, err := own.Targets[0].Find(done.tree); err != nil || !found.Contains(done.Widget) {
				return event, 0
			}
		}
		if at := slices.Index(samples, any(own.Text)); at >= 0 && done.secret == "" && (done.isEntry() || done.verb == "accept") {
			event.Arguments[at] = done.text
		} else if own.Text != done.text {
			return event, 0
		}
	}
	return event, len(planned)
}

var copyPattern = regexp.MustCompile(`^\s*expect\s+(\S+)\s*=\s*(?:string\(([\pL\pN_]+)\)|([\pL\pN_]+))\s*(//.*)?$`)

// reconcile returns the line by which a new action lets one of the spec's own lines hold, or "" if there is none to be had.
func reconcile(parsed *spec.Spec, failed spec.Check) string {
	switch failed.Kind {
	case spec.KindUnchanged:
		return "post " + failed.What + " = any"
	case spec.KindScreen:
		if screen, isKnown := failed.Actual.(string); isKnown && slices.Contains(parsed.ScreenNames(), screen) {
			return "goto " + screen
		}
	case spec.KindExpect:
		match := copyPattern.FindStringSubmatch(parsed.Problem(failed.Place, "").Line)
		if match != nil && slices.Contains(failed.Sources, match[2]) {
			return "post " + match[2] + " = new(int(" + match[1] + "))"
		} else if match != nil && slices.Contains(failed.Sources, match[3]) {
			return "post " + match[3] + " = new(" + match[1] + ")"
		}
	default:
	}
	return ""
}

// mendGiven answers a failure of a line that the spec had before, and reports whether that was it. The blame is on the latest new action.
func (r *rehearsal) mendGiven(failing *action, checks []spec.Check) (bool, error) {
	if !r.isGuest || len(checks) == 0 || failing != nil && !failing.isGiven && checks[0].Place.Line > len(r.Head) && checks[0].Place.File == r.Path {
		return false, nil
	}
	blamed := r.latestOwn
	if blamed == nil {
		return true, verifier.Wrongf("the spec fails before anything is added to it, so mend that first: %s (%s)", r.mask(checks[0].Message()), checks[0].Place)
	}
	r.isStale = true
	if line := reconcile(r.parsed, checks[0]); line != "" && blamed == failing && !slices.ContainsFunc(blamed.extra, func(known string) bool { return known == line || known[:4] == "goto" && line[:4] == "goto" }) {
		blamed.extra = append(blamed.extra, line)
	} else {
		blamed.isDropped, blamed.reason = true, "the spec's model would need a post for it: "+r.mask(checks[0].Message())
	}
	return true, nil
}
