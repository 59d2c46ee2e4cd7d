package spec

import (
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Possible is the set of states that a disturbed app may be in. Each snapshot narrows it. It never changes.
type Possible struct {
	// members starts with one that the last snapshot showed.
	members []member
	doubts
}

type member struct {
	state *State
	// isHidden says that the last snapshot showed another. One that stays is possible all the same until a reload, since the server may hold it.
	isHidden, stays bool
}

// mostMembers bounds a set. What is left out of it is then doubted.
const mostMembers = 32

// doubts are the reasons why a right app might be in none of a set's states.
type doubts struct {
	// isUnsaved says that the server may hold what the screen does not, so that later events act on a mixture.
	isUnsaved bool
	// isAdrift says that the screen may differ where the spec does not look, as with an editor that stayed open.
	isAdrift bool
	// leftovers are the fields that have kept a text which the spec may take to be gone.
	leftovers []Target
}

// State returns the member that events are chosen on.
func (p Possible) State() *State { return p.members[0].state }

// IsCertain reports whether the app is known to be in one state. So it is for the zero value.
func (p Possible) IsCertain() bool {
	return len(p.members) <= 1 && !p.IsDoubtful() && p.leftovers == nil
}

// IsDoubtful reports whether nothing can be held against the app until a reload.
func (p Possible) IsDoubtful() bool { return p.isUnsaved || p.isAdrift }

// Adrift returns the set for an app whose screen may differ where the spec does not look.
func (p Possible) Adrift() Possible {
	p.isAdrift = true
	return p
}

// add keeps each state once, and those that show first.
func (p *Possible) add(added member) {
	if added.state == nil || added.state.hasUnknowns() && (added.isHidden || p.members != nil) {
		return
	}
	hash := added.state.Hash()
	switch index := slices.IndexFunc(p.members, func(own member) bool { return own.state.Hash() == hash }); {
	case index >= 0:
		p.members[index].stays = p.members[index].stays || added.stays
	case len(p.members) == mostMembers:
		p.isUnsaved = true
	default:
		p.members = append(p.members, added)
	}
}

func (s *State) hasUnknowns() bool {
	return len(s.visits) > 1 || slices.ContainsFunc(s.variables, cell.unknown)
}

// Outlook is the courses that the app may take, before a snapshot tells them apart. The first is the one that an undisturbed app takes.
type Outlook struct {
	courses []course
	doubts
	// reloads says that the snapshot will show what the server holds.
	reloads bool
	// hasGap says that the model could not follow some course.
	hasGap bool
	// aimed are the lists that an overlapped event picked an item of, as they then were.
	aimed []listing
}

type course struct {
	step  *Step
	stays bool
	// typed are the fields that may show any text.
	typed []Target
}

// After returns what may follow from a step of the set's State.
func (p Possible) After(step *Step, inputs []Input) *Outlook {
	o := &Outlook{courses: []course{{step: step}}, doubts: p.doubts, reloads: step.reloadsAll(inputs)}
	o.leftovers = slices.DeleteFunc(slices.Clone(p.leftovers), func(field Target) bool {
		return o.reloads || slices.ContainsFunc(inputs, func(input Input) bool { return input.Verb == "fill" && input.Targets[0].subject.same(field.subject) })
	})
	if len(o.leftovers) == 0 {
		o.leftovers = nil
	}
	for index, own := range p.members {
		if index == 0 {
			o.courses[0].stays = own.stays
			continue
		}
		from := own.state.Blind()
		if !own.isHidden {
			from = own.state.Refresh(step.from.Tree())
		}
		followed := from.follow(step.Event)
		if followed == nil {
			o.isAdrift = o.isAdrift || !own.isHidden
			continue
		}
		if own.isHidden {
			followed.overlap = &interim{views: []*view{step.from.view}}
		}
		o.courses = append(o.courses, course{step: followed, stays: own.stays})
	}
	return o
}

// follow returns the step of an event, or nil if the state does not allow it.
func (s *State) follow(event Event) *Step {
	if allowed, _ := s.Allows(event); !allowed {
		return nil
	}
	step, _ := s.Step(event) // The same error ends the run where the app is known to be in this state.
	return step
}

func (s *Step) reloadsAll(inputs []Input) bool {
	spec := s.from.model.spec
	apps := spec.AppNames()
	return spec.Reloads(s.Action) && (len(apps) < 2 || names(spec.disturbing.reloading, s.Action.Name) || !slices.ContainsFunc(apps, func(app string) bool {
		return !slices.ContainsFunc(inputs, func(input Input) bool { return spec.AppOf(input.App) == app })
	}))
}

// seen is a course compared with a snapshot.
type seen struct {
	course
	state  *State
	checks []Check
	// isExcused says that an expect about a typed field was let pass.
	isExcused bool
}

func (s seen) failed() []Check {
	return slices.DeleteFunc(slices.Clone(s.checks), func(check Check) bool { return check.OK })
}

func (s seen) matches() bool { return s.state != nil && len(s.failed()) == 0 }

func (c course) see(tree *snapshot.Tree) (result seen, err error) {
	result.course = c
	if result.state, result.checks, err = c.step.loosened(c.typed).Verify(tree); err != nil {
		return seen{course: c}, err
	}
	result.checks = slices.DeleteFunc(result.checks, func(check Check) bool {
		isTyped := !check.OK && slices.ContainsFunc(c.typed, func(field Target) bool {
			return check.What == field.subject.String()+".value" || check.What == field.subject.String()+".text"
		})
		result.isExcused = result.isExcused || isTyped
		return isTyped || !check.OK && c.step.overlap.excuses(check)
	})
	return result, nil
}

// hidden returns where the course leads if the app does not show it.
func (c course) hidden() member {
	state, _ := c.step.Predict() // A course that the model cannot follow is no member.
	return member{state: state, isHidden: true, stays: true}
}

// loosened returns the step with no prediction about the text of some fields.
func (s *Step) loosened(fields []Target) *Step {
	if fields == nil {
		return s
	}
	isLoose := func(p property) bool {
		return (p.name.name == "value" || p.name.name == "text") && slices.ContainsFunc(fields, func(field Target) bool { return field.subject.same(p.subject) })
	}
	loose, from := *s, *s.from
	from.predictions, loose.from, loose.assigned = slices.Clone(from.predictions), &from, slices.Clone(s.assigned)
	from.forget(isLoose)
	for index := range loose.assigned {
		if assigned := &loose.assigned[index]; isLoose(assigned.target) {
			assigned.cell = cell{Unknown{}, true}
		}
	}
	return &loose
}

// Narrowed is what a snapshot leaves of an outlook.
type Narrowed struct {
	// Possible is the zero value if no course fits. Checks are then those of the first.
	Possible Possible
	Checks   []Check
}

// IsEmpty reports whether no course fits.
func (n Narrowed) IsEmpty() bool { return n.Possible.members == nil }

// Narrow compares each course with a snapshot. It may be called again with a later one. An error is a *Problem.
func (o *Outlook) Narrow(tree *snapshot.Tree) (Narrowed, error) {
	var all []seen
	for index, own := range o.courses {
		result, err := own.see(tree)
		if err != nil && index == 0 {
			return Narrowed{}, err
		}
		all = append(all, result)
	}
	narrowed := o.gather(all, tree)
	if next := &narrowed.Possible; o.reloads && !narrowed.IsEmpty() {
		next.isAdrift, next.isUnsaved = false, next.isUnsaved && len(next.members) > 1
	}
	return narrowed, nil
}

// gather makes a set of the courses that fit, and of those that stay.
func (o *Outlook) gather(all []seen, tree *snapshot.Tree) Narrowed {
	first := slices.IndexFunc(all, seen.matches)
	if first < 0 {
		return Narrowed{Checks: all[0].checks}
	}
	next := Possible{doubts: o.doubts}
	for _, own := range all {
		if own.matches() {
			next.add(member{state: own.state, stays: own.stays && !o.reloads})
			next.isAdrift = next.isAdrift || own.isExcused
		}
	}
	for _, own := range all {
		stays := !own.matches() && own.stays && !o.reloads
		// A field may go on showing what was typed, or come to show what the course has for it.
		if stays && own.typed != nil {
			next.add(member{state: own.state, isHidden: true, stays: true})
		}
		if stays || own.matches() && own.typed != nil {
			next.add(own.hidden())
		}
	}
	shown := all[first]
	for _, field := range shown.typed {
		widget, err := field.Find(tree)
		if err == nil && widget.Value+widget.Text() != "" && !shown.step.leaves(field, widget.Value) {
			next.leftovers = append(slices.Clip(next.leftovers), field)
		}
	}
	return Narrowed{Possible: next, Checks: shown.checks}
}

// leaves reports whether the step gives a field that text, or finds it there and gives it none.
func (s *Step) leaves(field Target, text string) bool {
	value := property{field.subject, propertyName{name: "value"}}
	if assigned := s.assignment(value); assigned != nil {
		return assigned.value == text
	}
	before, _ := s.from.read(value) // What cannot be read is no text.
	return before == text && text != ""
}

// Reloaded notes that the event has loaded the page anew, whatever its action is.
func (o *Outlook) Reloaded() { o.reloads, o.leftovers = true, nil }

// Excuse says why an app that fits no course may yet be right, or returns "" if it is wrong. If isBlocked, it took not even the inputs.
func (o *Outlook) Excuse(tree *snapshot.Tree, isBlocked bool) string {
	switch {
	case o.courses[0].step.Event.Kind == ClaimEvent:
		return ""
	case o.isAdrift:
		return "a disturbance may have left the screen in a state that the spec does not describe"
	case isBlocked:
		return ""
	case o.isUnsaved:
		return "the server may hold an event that the app showed as not done"
	case o.leftovers != nil:
		return "a field has kept what was typed before a disturbance"
	case o.hasGap:
		return "the spec does not say what happens in each order of the events"
	case slices.ContainsFunc(o.aimed, func(list listing) bool { return list.hasChanged(tree) }):
		return "a list changed while one of its items was used"
	}
	return ""
}
