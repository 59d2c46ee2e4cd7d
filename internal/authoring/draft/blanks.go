package draft

import (
	"slices"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// blank is a form's button after one of its fields was emptied.
type blank struct{ field, button *action }

// withBlanks has a source submit each form a few times with each of its fields empty. An app answers that in a way of its own, and chance may never get there.
func (r *rehearsal) withBlanks(source gen.Source) gen.Source {
	var planned []spec.Event
	return func(at *spec.State) (spec.Event, error) {
		if len(planned) == 0 {
			planned = r.nextBlank(at)
		}
		if len(planned) > 0 {
			event := planned[0]
			if planned = planned[1:]; allows(at, event) {
				return event, nil
			}
		}
		return source(at)
	}
}

func allows(at *spec.State, event spec.Event) bool {
	if at.Model().Spec().CheckEvent(event) != nil {
		return false
	}
	allowed, _ := at.Allows(event) // A guard that fails does not allow it.
	return allowed
}

// nextBlank returns the events that fill a form's other fields, empty one and submit it, or none if all that show have been tried enough.
func (r *rehearsal) nextBlank(at *spec.State) []spec.Event {
	placeOf := func(a *action) input { return input{place: place{a.target.find(at.Tree(), nil)[0], at.Tree()}} }
	filling := func(a *action, text any) spec.Event { return spec.Event{Action: a.name, Arguments: []any{text}} }
	for _, button := range r.liveActions() {
		if button.verb != "click" || button.parameters != nil || !allows(at, spec.Event{Action: button.name}) || placeOf(button).Node == nil || placeOf(button).Role != "button" {
			continue
		}
		fields := slices.DeleteFunc(r.liveActions(), func(a *action) bool {
			return a.verb != "fill" || a.then != nil || a.list() != nil || a.parameters == nil || !sharesForm(placeOf(a), placeOf(button))
		})
		for _, field := range fields {
			if pair := (blank{field, button}); slices.Contains(field.options(), "") && r.blanks[pair] <= forRule {
				r.blanks[pair]++
				var events []spec.Event
				for _, other := range fields {
					if other != field {
						events = append(events, filling(other, other.options()[r.blanks[pair]%min(2, len(other.options()))]))
					}
				}
				return append(events, filling(field, ""), spec.Event{Action: button.name})
			}
		}
	}
	return nil
}
