package draft

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// toy is an app with no device. Its page is a template of a snapshot's XML, in which flat="true" marks a widget with no area,
// and covered="true" one that cannot be reached.
type toy struct {
	page     string
	controls controls
}

// controls says what each does, by its name. "press" is the Escape key, "wait" lets time pass, and "reload" takes the place of a fresh start.
type controls map[string]func(*memory)

// memory is all that a toy keeps.
type memory struct {
	Text, Field string
	Count       int
	On, Open    bool
	Rows        []toyRow
	// Question is the message of a native dialog.
	Question string
	// Typed and Row belong to the event under way.
	Typed string
	Row   int
	Dice  *rand.Rand
}

type toyRow struct {
	Text string
	Done bool
}

// recorder uses a toy at random, with the same steps every time.
type recorder struct {
	*testing.T
	toy
	template *template.Template
	memory   memory
	dice     *rand.Rand
	tree     *snapshot.Tree
}

const stringLength = 30

func (r *recorder) show() {
	var page strings.Builder
	if err := r.template.Execute(&page, r.memory); err != nil {
		r.Fatal(err)
	}
	tree, err := snapshot.Read("the page", strings.NewReader(`<snapshot format="1" url="http://toy/"><document tag="body">`+page.String()+`</document></snapshot>`))
	if err != nil {
		r.Fatal(err)
	}
	flatten(tree.Root)
	tree.Dialog = r.memory.Question
	r.tree = tree
}

func flatten(node *snapshot.Node) {
	if locate.Attribute(node, "flat") == "true" {
		node.Flat = true
		node.States &^= snapshot.Visible
	}
	for _, child := range node.Children {
		flatten(child)
	}
}

func (r *recorder) restart() {
	r.memory = memory{Dice: r.dice}
	r.show()
}

func (r *recorder) do(name string) {
	if effect := r.controls[name]; effect != nil {
		effect(&r.memory)
	} else if name == "reload" {
		r.restart()
	}
	r.show()
}

func isCovered(found snapshot.Widget) bool {
	return found.Node != nil && locate.Attribute(found.Node, "covered") == "true"
}

// usable returns the controls that are enabled and free, and in the dialog if one shows.
func (r *recorder) usable() []snapshot.Widget {
	if r.tree.Dialog != "" {
		return nil
	}
	all := r.tree.Widgets()
	dialog := slices.IndexFunc(all, func(found snapshot.Widget) bool { return found.Role == "dialog" })
	return slices.DeleteFunc(slices.Clone(all), func(found snapshot.Widget) bool {
		return !found.IsControl() || found.States.Has(snapshot.Disabled) || isCovered(found) || dialog >= 0 && !all[dialog].Contains(found)
	})
}

func (r *recorder) use(control snapshot.Widget, text string) {
	r.memory.Typed = text
	r.memory.Row, _ = strconv.Atoi(locate.Attribute(control.Node, "row"))
	r.do(control.Name)
}

func (r *recorder) sighting() (seen explore.Sighting) {
	seen.Tree = r.tree
	for _, found := range r.usable() {
		seen.Controls = append(seen.Controls, explore.Control{Widget: found, Key: found.Name, Kind: found.Role, IsAlone: true})
	}
	return seen
}

// survey stands for exploration.
func (r *recorder) survey() *survey {
	s := &survey{byKey: map[string]*control{}, mask: func(text string) string { return text }}
	for range 4 {
		r.restart()
		s.add(r.sighting())
		for range stringLength {
			usable := r.usable()
			if usable == nil {
				r.do("accept")
				s.add(r.sighting())
				continue
			}
			used, text := usable[r.dice.IntN(len(usable))], []string{"milk", "pears"}[r.dice.IntN(2)]
			r.use(used, text)
			seen := r.sighting()
			seen.Used, seen.Text, seen.Fits = used.Name, text+"\n", true
			s.add(seen)
		}
	}
	return s
}

// targets returns the widgets that an action may go to, and the arguments that go with them in turn.
func (r *recorder) targets(a *action) (targets []snapshot.Widget, arguments []any) {
	switch {
	case a.target == nil:
		return nil, []any{nil}
	case a.list() != nil:
		targets = a.target.find(r.tree, a.list().find(r.tree, nil))
		for row := range targets {
			arguments = append(arguments, row)
		}
		return targets, arguments
	case a.parameters == nil:
		return a.target.find(r.tree, nil), []any{nil}
	}
	return a.target.find(r.tree, nil), a.options()
}

// perform does an action, and reports whether the toy allowed it.
func (r *recorder) perform(a *action, argument any) bool {
	targets, arguments := r.targets(a)
	if a.target == nil {
		if isAnswer := a.verb == "accept" || a.verb == "dismiss"; isAnswer != (r.tree.Dialog != "") {
			return false
		}
		r.do(a.verb)
		return true
	}
	target := targets[slices.Index(arguments, argument)%len(targets)]
	if !slices.Contains(r.usable(), target) {
		return false
	}
	text, _ := argument.(string)
	if a.name == "Type" {
		r.memory.Field = text
		r.show()
	} else {
		if a.submits {
			r.memory.Field = ""
		}
		r.use(target, text)
	}
	return true
}

// record gives the draft one string, and then a pause.
func (r *recorder) record(draft *rehearsal) {
	r.restart()
	draft.current, draft.previous = nil, nil
	draft.take(r.tree)
	for event := range stringLength {
		a := draft.actions[r.dice.IntN(len(draft.actions))]
		targets, arguments := r.targets(a)
		if arguments == nil || a.verb == "reload" && event%10 != 9 {
			continue
		}
		draft.arguments = []any{arguments[r.dice.IntN(len(arguments))]}
		if r.perform(a, draft.arguments[0]) {
			draft.pending = a
			draft.take(r.tree)
		} else if a.guards == nil && len(a.steps) >= forPart && slices.ContainsFunc(targets, isCovered) {
			draft.mendRefusal(a)
		}
	}
	r.do("wait")
	draft.take(r.tree)
}

// verify runs a fresh string of the draft, which package spec must find no fault with.
func (r *recorder) verify(draft *rehearsal) {
	passes := func(checks []spec.Check, err error) {
		if err != nil {
			r.Fatalf("%v in:\n%s", err, draft.text)
		}
		for _, check := range checks {
			if !check.OK {
				r.Fatalf("a false alarm, %s, in:\n%s", check.Message(), draft.text)
			}
		}
	}
	r.restart()
	state, checks, err := draft.parsed.NewModel(spec.Environment{}).Start(r.tree)
	passes(checks, err)
	source := draft.strategies[0].Begin()
	for range stringLength {
		event, err := source(state)
		passes(nil, err)
		step, err := state.Step(event)
		passes(nil, err)
		a := draft.actions[slices.IndexFunc(draft.actions, func(a *action) bool { return a.name == event.Action })]
		if !r.perform(a, append(event.Arguments, nil)[0]) {
			r.Fatalf("the toy refuses %s, in:\n%s", event, draft.text)
		}
		state, checks, err = step.Verify(r.tree)
		passes(checks, err)
	}
}

// learned records the steps of a toy, and returns the draft that they teach, which must pass on the toy.
func learned(t *testing.T, app toy, seed uint64) string {
	r := &recorder{T: t, toy: app, template: template.Must(template.New("").Parse(app.page)), dice: rand.New(rand.NewPCG(seed, 0))}
	nothing, err := spec.Parse("", "")
	if err != nil {
		t.Fatal(err)
	}
	draft := &rehearsal{model: exploredModel(r.survey(), nothing, []string{"reload"}), numbers: r.dice, Options: Options{Length: stringLength}}
	for range 25 {
		r.record(draft)
	}
	draft.isSettled = true
	draft.learnAll()
	if _, err := draft.refresh(); err != nil {
		t.Fatalf("%v in:\n%s", err, strings.Join(draft.body(), "\n"))
	}
	for range 10 {
		r.verify(draft)
	}
	return draft.text
}
