package spec

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// Input is one do line with its values worked out.
type Input struct {
	Verb string
	// App is the one that it goes to, in a spec that names its apps.
	App     string
	Targets []Target
	// Text is the verb's operand, if HasText. The file of an upload is a whole path.
	Text     string
	HasText  bool
	Duration time.Duration
	// Points are where a raw tap or stroke goes.
	Points []image.Point
	// Answered says that the spec deals with a question before leaving the page, should this raise one.
	Answered bool
	Place    Place

	written string
	// late, if not nil, works the input out when its turn has come.
	late func(tree *snapshot.Tree) (Input, bool, error)
}

// Now returns the input as it is to be given to an app that shows the tree, or false if its when does not hold.
// An error is a *Problem or an *AppError.
func (i Input) Now(tree *snapshot.Tree) (Input, bool, error) {
	if i.late == nil {
		return i, true, nil
	}
	now, applies, err := i.late(tree)
	now.Answered = i.Answered
	return now, applies, err
}

// String writes the input as a spec would, with secrets as their calls.
func (i Input) String() string { return i.written }

// Target is the widget that an input is aimed at.
type Target struct {
	model *Model
	// subject is nil where only the app could tell which widget it is.
	subject  *reference
	declared *widget
}

// String names the widget, such as rows[2].toggle.
func (t Target) String() string {
	if t.subject == nil {
		return "?"
	}
	return t.model.concealIn(t.subject).String()
}

// Family names the widget apart from its place in any list, such as rows.toggle or key(7).
func (t Target) Family() string {
	switch {
	case t.subject != nil:
		return t.model.concealIn(t.subject).write(false)
	case t.declared != nil:
		return t.declared.path
	}
	return ""
}

func (m *Model) concealIn(r *reference) *reference {
	if m.concealer == nil || r == nil {
		return r
	}
	concealed := *r
	concealed.label, concealed.parent, concealed.arguments = "", m.concealIn(r.parent), m.Conceal(r.arguments).([]any)
	return &concealed
}

// Find returns the widget in a tree. If it is absent, or several match, the error is an *AppError.
func (t Target) Find(tree *snapshot.Tree) (snapshot.Widget, error) {
	view := t.model.view(tree)
	widgets, err := view.resolve(t.subject)
	if err != nil {
		return snapshot.Widget{}, err
	}
	if widgets[0].Node != nil {
		return widgets[0], nil
	}
	if t.subject.widget.isPage {
		return snapshot.Widget{}, &AppError{What: "page", Message: "the page is empty"}
	}
	missing := t.subject
	for missing.parent != nil && !view.shows(missing.parent) {
		missing = missing.parent
	}
	selector, err := t.model.selector(missing)
	if err != nil {
		return snapshot.Widget{}, err
	}
	message := noMatch(view.treeOf(missing), missing.String(), selector)
	if missing.picked {
		list := missing.widget.refer(missing.parent, missing.arguments)
		items, _ := view.resolve(list)
		message = fmt.Sprintf("there is no %s: len(%s) is %d", missing, list, len(items))
	}
	return snapshot.Widget{}, &AppError{What: t.String(), Message: message, Place: missing.widget.at.place()}
}

// Inputs evaluates the event's do lines on the state before it. An error is a *Problem or an *AppError.
func (s *State) Inputs(event Event) ([]Input, error) {
	action := s.model.spec.ActionOf(event)
	if action.raw != nil {
		return []Input{action.raw.inModel(s.model)}, nil
	}
	arguments, err := s.reveal(action, event.Arguments)
	if err != nil {
		return nil, err
	}
	inputs := make([]Input, 0, len(action.deeds))
	for index := range action.deeds {
		input, mayApply, err := s.plan(action.deeds, index, arguments)
		if err != nil {
			return nil, err
		}
		if mayApply {
			inputs = append(inputs, input)
		}
	}
	// The last input that is given may be any after which all have a when.
	for index := len(inputs) - 1; action.readsDialog && index >= 0; index-- {
		inputs[index].Answered = true
		if inputs[index].late == nil {
			break
		}
	}
	return inputs, nil
}

// plan is input for a line that may have a when, or a text that depends on the clock. It reports whether the line may apply.
func (s *State) plan(deeds []*deed, index int, arguments []any) (Input, bool, error) {
	deed := deeds[index]
	isTimed := deed.operand != nil && deed.operand.reads.has(totpFunction)
	if deed.when == nil && !isTimed {
		input, err := s.input(deeds, index, arguments)
		return input, true, err
	}
	planned, problem := s.input(deeds, index, arguments)
	planned.late = func(tree *snapshot.Tree) (Input, bool, error) {
		now := &State{model: s.model, variables: s.variables, predictions: s.predictions, whereabouts: s.whereabouts, view: s.model.view(tree)}
		holds, err := s.model.condition(deed.when, now, s, arguments)
		if err != nil || holds.value == false {
			return planned, false, err
		}
		if !isTimed {
			return planned, true, problem
		}
		s.model.isGiving = true
		defer func() { s.model.isGiving = false }()
		timed, err := s.input(deeds, index, arguments)
		timed.written = planned.written
		return timed, true, err
	}
	if deed.when.readsApp() {
		// The when may be there to keep the rest of the line from failing.
		planned.written = cmp.Or(planned.written, planned.Verb) + " when " + deed.when.source.oneLine()
		return planned, true, nil
	}
	holds, err := s.model.condition(deed.when, s, s, arguments)
	if err != nil || holds.value == false || holds.unknown() {
		return planned, holds.unknown(), err
	}
	return planned, true, problem
}

func (s *State) input(deeds []*deed, index int, arguments []any) (Input, error) {
	deed := deeds[index]
	input := Input{Verb: deed.verb.Name, App: appOf(deeds, index), Duration: deed.duration, Place: deed.at.place()}
	input.Answered = index+1 < len(deeds) && slices.Contains([]string{"accept", "dismiss"}, deeds[index+1].verb.Name)
	var operands []string
	for position, e := range deed.widgets {
		result, err := s.model.evaluate(e, s, nil, arguments)
		if err != nil {
			return input, err
		}
		named, isWidget := result.value.(handle)
		if !isWidget && result.fromApp && !result.unknown() {
			return input, &AppError{What: e.source.oneLine(), Message: e.source.oneLine() + " gives no widget", Place: input.Place}
		} else if !isWidget && !result.unknown() {
			return input, e.source.problem("%s needs one widget, and this is %s", deed.verb.Name, Format(result.value))
		}
		if isWidget && position == 0 && input.App == "" {
			input.App = named.widget.in.name
		}
		target := Target{s.model, named.reference, deed.touches[position]}
		input.Targets, operands = append(input.Targets, target), append(operands, target.String())
	}
	if deed.duration != 0 {
		operands = append(operands, deed.duration.String())
	}
	if deed.operand != nil {
		result, err := s.model.value(deed.operand, s, nil, arguments)
		if err != nil {
			return input, err
		}
		if deed.operand.reads.has(totpFunction) {
			operands = append(operands, deed.operand.source.oneLine())
		} else {
			operands = append(operands, Format(s.model.Conceal(result.value)))
		}
		if !result.unknown() {
			if err := input.setOperand(deed, result.value); err != nil {
				return input, deed.operand.source.problem("%s", err)
			}
		}
	}
	input.written = strings.TrimSpace(input.Verb + " " + strings.Join(operands, ", "))
	if deed.in.written.text != "" {
		input.written += " in " + input.App
	}
	return input, nil
}

func (i *Input) setOperand(deed *deed, value any) error {
	switch value.(type) {
	case string, int, float64:
	default:
		return fmt.Errorf("%s needs a string, and this is %s", i.Verb, Format(value))
	}
	i.Text, i.HasText = toText(value), true
	if deed.verb.Operand == snapshot.DurationOperand {
		i.Duration, _ = time.ParseDuration(i.Text)
	}
	if i.Verb == "upload" {
		i.Text = deed.at.resolvePath(i.Text)
		if info, err := os.Stat(i.Text); err != nil || info.IsDir() {
			return fmt.Errorf("there is no file %s to upload", i.Text)
		}
	}
	return checkOperand(deed.verb, i.Text)
}

// Widgets returns the declared widgets that the action's do lines name.
func (a *Action) Widgets() []string {
	var names []string
	for _, deed := range a.deeds {
		for _, touched := range deed.touches {
			if touched != nil && !touched.isPage {
				names = union(names, touched.path)
			}
		}
	}
	return names
}

// AimsByState reports whether the state, and not only the event's constant arguments, decides which widget a do line names.
func (a *Action) AimsByState() bool {
	return slices.ContainsFunc(a.Parameters, (*Parameter).Guards) || slices.ContainsFunc(a.deeds, func(d *deed) bool {
		return slices.ContainsFunc(d.widgets, func(e *expression) bool { return readsOf[*variable](e) != nil })
	})
}
