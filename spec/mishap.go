package spec

import (
	"regexp"
	"slices"

	"github.com/guispec/guispec/snapshot"
)

// Mishap is what is known of an event one of whose requests has failed.
type Mishap struct {
	// Given are the inputs that the app got.
	Given []Input
	// Writes says that the request may change what the server holds, and IsStored that the server got this or another such request.
	Writes, IsStored bool
	// Loads says that a new page made it as it started.
	Loads bool
	// IsRetried says that the app has made the request again by itself.
	IsRetried bool
	// WasShownDone says that an earlier snapshot showed the event as done, perhaps by a notice that has gone since.
	WasShownDone bool
}

// IsHalfway reports whether the event gave other input before its last than the filling of fields, which an app that fails need not take back.
func (m Mishap) IsHalfway() bool {
	given := slices.DeleteFunc(slices.Clone(m.Given), func(input Input) bool { return input.Verb == "wait" })
	return slices.ContainsFunc(given[:max(len(given)-1, 0)], func(input Input) bool { return input.Verb != "fill" })
}

// Aftermath is what a snapshot says of such an event.
type Aftermath struct {
	Narrowed
	// IsDone and IsUndone say what it may be taken to show. Both hold where the spec cannot tell them apart.
	IsDone, IsUndone bool
	// Garbled are the checks, if neither holds, that show a value which belongs to neither.
	Garbled []Check
}

// undone returns the step of the same event, with no effect.
func (s *Step) undone() *Step {
	return &Step{Event: s.Event, Action: &Action{Name: s.Action.Name, Place: s.Action.Place}, from: s.from, overlap: s.overlap}
}

// typedIn returns the fields that inputs have typed in, or that the step gives a text.
func (s *Step) typedIn(inputs []Input) (fields []Target) {
	for _, input := range inputs {
		if input.Verb == "fill" || input.Verb == "type" {
			fields = append(fields, input.Targets[0])
		}
	}
	for _, assigned := range s.assigned {
		if p := assigned.target; p.name.name == "value" && !p.subject.many() && s.from.view != nil {
			if widgets, err := s.from.view.resolve(p.subject); err == nil && widgets[0].Node != nil && widgets[0].States.Has(snapshot.Field) {
				fields = append(fields, Target{model: s.from.model, subject: p.subject})
			}
		}
	}
	return fields
}

// AfterMishap is Narrow for an event that the app may show as done or as not done, with or without what was typed. An error is a *Problem.
func (o *Outlook) AfterMishap(mishap Mishap, tree *snapshot.Tree) (Aftermath, error) {
	typed := o.courses[0].step.typedIn(mishap.Given)
	var done, undone []seen
	for index, own := range o.courses {
		did, err := course{step: own.step, stays: own.stays, typed: typed}.see(tree)
		if err != nil && index == 0 {
			return Aftermath{}, err
		}
		didNot, _ := course{step: own.step.undone(), stays: own.stays, typed: typed}.see(tree) // It evaluates no more than the other.
		done, undone = append(done, did), append(undone, didNot)
	}
	after := Aftermath{IsUndone: slices.ContainsFunc(undone, seen.matches)}
	if (!after.IsUndone || mishap.WasShownDone) && done[0].lacksOnlyNotice(mishap) {
		done[0].checks = slices.DeleteFunc(done[0].checks, func(check Check) bool { return !check.OK })
	}
	after.IsDone = slices.ContainsFunc(done, seen.matches)
	after.IsUndone = after.IsUndone && (!after.IsDone || !mishap.IsRetried && !mishap.WasShownDone && !done[0].announces())
	next := *o
	next.reloads = false
	next.isUnsaved = next.isUnsaved || after.IsUndone && mishap.IsStored
	// What a read that failed would have brought may be missed by any later event.
	next.isAdrift = next.isAdrift || after.IsUndone && mishap.IsHalfway() || !mishap.Writes && !mishap.IsRetried && (after.IsDone || mishap.Loads) ||
		after.IsUndone && o.courses[0].step.from.view.isBlankedIn(tree)
	switch {
	case !after.IsUndone:
		after.Narrowed = next.gather(done, tree)
	case after.IsDone && (mishap.IsStored || !mishap.Writes):
		after.Narrowed = next.gather(slices.Concat(done, undone), tree)
	default:
		for index := range done {
			done[index].stays = true
		}
		after.Narrowed = next.gather(slices.Concat(undone, done), tree)
	}
	if after.IsEmpty() {
		after.Garbled = garbled(done[0], undone[0], mishap)
	}
	return after, nil
}

// isBlankedIn reports whether a later snapshot has lost the text of a compared widget, which a later line may read.
func (v *view) isBlankedIn(tree *snapshot.Tree) bool {
	later := v.model.view(tree)
	hasText := func(in *view, declared *widget) bool {
		widgets, _ := in.resolve(declared.static) // Whoever reads it reports a widget with several matches.
		return slices.ContainsFunc(widgets, func(shown snapshot.Widget) bool {
			return shown.Node != nil && !shown.States.Has(snapshot.Field) && shown.Role != "alert" && shown.Text() != ""
		})
	}
	return slices.ContainsFunc(v.model.spec.compared, func(declared *widget) bool {
		return declared.static != nil && hasText(v, declared) && !hasText(later, declared)
	})
}

// lacksOnlyNotice reports whether all is as if done but for check lines, such as one about a toast. One that asks the server for an unsent write is no such.
func (s seen) lacksOnlyNotice(mishap Mishap) bool {
	return s.state != nil && !slices.ContainsFunc(s.failed(), func(check Check) bool {
		return check.Kind != KindCheck || mishap.Writes && !mishap.IsStored && s.step.asksServer(check)
	})
}

func (s *Step) asksServer(check Check) bool {
	return slices.ContainsFunc(s.Action.checks, func(line *assertion) bool {
		return line.place() == check.Place && line.condition.reads.has(fetchFunction)
	})
}

// announces reports whether a check line has come true on a widget that shows a text, as "Saved" does. That tells done from not done.
func (s seen) announces() bool {
	from := s.step.from
	return s.matches() && from.view != nil && slices.ContainsFunc(s.step.Action.checks, func(line *assertion) bool {
		if line.condition.reads.has(fetchFunction) {
			return false
		}
		before, _ := from.assert(line, KindCheck, from, s.step.arguments)
		now, _ := s.state.assertRecorded(line, KindCheck, from, s.step.arguments)
		return !before.OK && now.OK && slices.ContainsFunc(now.Readings, func(reading Reading) bool {
			return reading.Widget != nil && reading.Widget.Text() != "" && !reading.Widget.States.Has(snapshot.Field)
		})
	})
}

// zeroPattern matches the count of a list that was cleared.
var zeroPattern = regexp.MustCompile(`^\D*0[^1-9]*$`)

// garbled leaves out what is blank or still as it was, since an app may clear a part of its screen or stop short of one.
func garbled(done, undone seen, mishap Mishap) []Check {
	if failed := done.failed(); !slices.ContainsFunc(failed, func(check Check) bool { return check.Kind != KindCheck }) {
		return slices.DeleteFunc(failed, func(check Check) bool { return mishap.IsStored || !done.step.asksServer(check) })
	}
	var earlier seen
	if before := undone.step.from.Tree(); before != nil {
		earlier, _ = undone.see(before) // It was verified then.
	}
	return slices.DeleteFunc(done.failed(), func(check Check) bool {
		isSame := func(other Check) bool { return other.What == check.What }
		if !slices.ContainsFunc(undone.failed(), isSame) {
			return true
		}
		if check.Kind == KindInvariant {
			return false
		}
		items, isList := check.Actual.([]any)
		if text, _ := check.Actual.(string); !mishap.Writes && zeroPattern.MatchString(text) {
			return true
		}
		return !slices.Contains([]Kind{KindPost, KindUnchanged, KindExpect}, check.Kind) || check.Actual == "" || isList && len(items) == 0 ||
			slices.ContainsFunc(earlier.checks, func(old Check) bool { return isSame(old) && Equal(old.Actual, check.Actual) })
	})
}
