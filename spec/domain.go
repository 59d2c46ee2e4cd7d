package spec

import (
	"fmt"
	"math"
	"slices"
)

// Domain is the values that a parameter may take. A range is never enumerated.
type Domain struct {
	values []any
	// A range has length integers that start at from.
	from, length int
	isRange      bool
}

// Len returns how many values the domain has.
func (d Domain) Len() int {
	if d.isRange {
		return d.length
	}
	return len(d.values)
}

// At returns one of the values, in the form that an event holds it.
func (d Domain) At(index int) any {
	if d.isRange {
		return d.from + index
	}
	return d.values[index]
}

// Index returns the place of a value in the domain, or -1.
func (d Domain) Index(value any) int {
	if whole, isInteger := value.(int); isInteger && d.isRange && whole >= d.from && whole <= d.from+(d.length-1) {
		return whole - d.from
	}
	return slices.IndexFunc(d.values, func(own any) bool { return Equal(own, value) })
}

// IsRange reports whether the domain was written FROM..TO.
func (d Domain) IsRange() bool { return d.isRange }

// Guards reports whether the parameter's domain reads the state or a widget, and so is a pre-condition too.
func (p *Parameter) Guards() bool { return p.guards }

// Domain returns the values for the action's next parameter, given the arguments
// before it. With no device, one that reads an observed value is guessed from the
// first snapshot. An error is a *Problem or an *AppError.
func (s *State) Domain(action *Action, earlier []any) (Domain, error) {
	arguments, err := s.reveal(action, earlier)
	if err != nil {
		return Domain{}, err
	}
	parameter := action.Parameters[len(earlier)]
	domain, known, err := s.domain(parameter, arguments)
	if err != nil || known || s.model.first == nil {
		return domain, err
	}
	guess := s.Blind()
	guess.view = s.model.first
	domain, _, _ = guess.domain(parameter, arguments)
	return domain, nil
}

func (s *State) reveal(action *Action, arguments []any) ([]any, error) {
	revealed, err := s.model.reveal(arguments)
	if err != nil {
		return nil, action.at.problem("%s", err)
	}
	return revealed, nil
}

func (s *State) domain(parameter *Parameter, arguments []any) (domain Domain, known bool, err error) {
	if parameter.from != nil {
		return s.span(parameter, arguments)
	}
	result, err := s.model.value(parameter.domain, s, nil, arguments)
	if err != nil || result.unknown() {
		return Domain{}, false, err
	}
	values, isList := s.model.Conceal(result.value).([]any)
	if !isList {
		return Domain{}, false, parameter.domain.source.problem("a domain must be a list, and this is %s", Format(result.value))
	}
	if len(values) > maxDomain {
		return Domain{}, false, parameter.domain.source.problem("a domain may list at most %d values; a range such as 0..%d has no limit", maxDomain, len(values))
	}
	return Domain{values: values}, true, nil
}

func (s *State) span(parameter *Parameter, arguments []any) (domain Domain, known bool, err error) {
	var bounds [2]int
	for index, e := range [...]*expression{parameter.from, parameter.to} {
		result, err := s.model.evaluate(e, s, nil, arguments)
		if err != nil || result.unknown() {
			return Domain{}, false, err
		}
		if bounds[index], known = result.value.(int); !known {
			return Domain{}, false, e.source.problem("a range needs integers, and one end is %s", Format(result.value))
		}
	}
	length := bounds[1] - bounds[0] + 1
	if bounds[1] < bounds[0] {
		length = 0
	} else if length <= 0 {
		return Domain{}, false, parameter.domain.source.problem("a range may hold at most %d integers", math.MaxInt)
	}
	return Domain{from: bounds[0], length: length, isRange: true}, true, nil
}

// Open reports whether the screen, and the action's pre lines that need no argument, allow it.
// An unknown value counts as allowing it.
func (s *State) Open(action *Action) (bool, error) {
	_, open, err := s.open(action)
	return open, err
}

// open also returns the conjuncts from the first that it could not settle.
func (s *State) open(action *Action) (unsettled []*expression, open bool, err error) {
	if !s.onScreenFor(action) {
		return nil, false, nil
	}
	for unsettled = action.conjuncts; len(unsettled) > 0 && !unsettled[0].readsArguments; unsettled = unsettled[1:] {
		if result, err := s.model.condition(unsettled[0], s, nil, nil); err != nil || result.value != true {
			return unsettled, result.unknown(), err
		}
	}
	return unsettled, true, nil
}

// Allows reports whether the event, which CheckEvent accepts, is possible. An
// unknown value counts as allowing it. An error is a *Problem or an *AppError.
func (s *State) Allows(event Event) (bool, error) {
	action := s.model.spec.ActionOf(event)
	unsettled, open, err := s.open(action)
	if !open || err != nil {
		return false, err
	}
	arguments, err := s.reveal(action, event.Arguments)
	if err != nil {
		return false, err
	}
	if outside, err := s.outsideDomain(action, event, arguments); outside != nil || err != nil {
		return false, err
	}
	return s.mayHold(unsettled, nil, arguments)
}

// Guesses reports whether a pre line or a domain of the event rests on a value that only the app could tell.
func (s *State) Guesses(event Event) bool {
	action := s.model.spec.ActionOf(event)
	arguments, _ := s.reveal(action, event.Arguments)
	if len(arguments) != len(action.Parameters) {
		return false
	}
	return slices.ContainsFunc(s.visits, func(at *visit) bool { return !action.possibleOn(at) }) || slices.ContainsFunc(action.Parameters, func(parameter *Parameter) bool {
		_, known, err := s.domain(parameter, arguments)
		return !known && err == nil
	}) || slices.ContainsFunc(action.guards, func(guard *assertion) bool {
		result, _ := s.model.condition(guard.condition, s, nil, arguments)
		return result.unknown()
	})
}

// outsideDomain returns the first parameter whose domain guards and lacks its argument.
func (s *State) outsideDomain(action *Action, event Event, arguments []any) (*Parameter, error) {
	for index, parameter := range action.Parameters {
		if parameter.guards {
			domain, known, err := s.domain(parameter, arguments)
			if err != nil || known && domain.Index(event.Arguments[index]) < 0 {
				return parameter, err
			}
		}
	}
	return nil, nil
}

// Guards returns the event's pre-conditions with the values they read, up to the first that is false.
func (s *State) Guards(event Event) ([]Check, error) {
	action := s.model.spec.ActionOf(event)
	arguments, err := s.reveal(action, event.Arguments)
	if err != nil {
		return nil, err
	}
	if !s.onScreenFor(action) {
		return []Check{s.wrongScreenFor(action)}, nil
	}
	var outside *Parameter
	if open, _ := s.Open(action); open {
		outside, _ = s.outsideDomain(action, event, arguments)
	}
	if outside != nil {
		source := outside.domain.source
		what := fmt.Sprintf("%s in %s", Format(event.Arguments[slices.Index(action.Parameters, outside)]), source.oneLine())
		check := Check{Kind: KindPre, What: what, Expected: true, Actual: false, Place: source.place()}
		check.Readings = s.model.recording(func() { _, _, _ = s.domain(outside, arguments) })
		return []Check{check}, nil
	}
	var checks []Check
	for _, guard := range action.guards {
		check, err := s.assertRecorded(guard, KindPre, nil, arguments)
		if err != nil && s.Guesses(event) {
			continue
		}
		checks = append(checks, check)
		if err != nil || !check.OK {
			return checks, err
		}
	}
	return checks, nil
}

// Candidates lists up to most events of the action, whether or not its pre lines
// allow them. Where there are more, the values of a domain of up to most take turns,
// and those of a larger one are spread over it, bounds included.
func (s *State) Candidates(action *Action, most int) ([]Event, error) {
	events := []Event{{Action: action.Name}}
	for index := range action.Parameters {
		var longer []Event
		for _, event := range events {
			domain, err := s.Domain(action, event.Arguments)
			if err != nil {
				return nil, err
			}
			share := max(most/len(events), 1)
			count := min(domain.Len(), share)
			if domain.Len() > most {
				count = max(int(math.Pow(float64(share), 1/float64(len(action.Parameters)-index))+1e-9), 1)
			}
			for place := range count {
				switch {
				case count == domain.Len():
				case domain.Len() <= most:
					place = len(longer) % domain.Len()
				case place > 0 && place == count-1:
					place = domain.Len() - 1
				case place > 0:
					place *= (domain.Len() - 1) / (count - 1)
				}
				longer = append(longer, Event{Action: action.Name, Arguments: append(slices.Clip(event.Arguments), domain.At(place))})
			}
		}
		events = longer
	}
	return events, nil
}
