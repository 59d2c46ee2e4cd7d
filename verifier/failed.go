package verifier

import (
	"fmt"
	"math"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

func (r *recorder) failedCheck(check spec.Check, event spec.Event) Check {
	shown := r.withMaskedValues(check)
	expected, actual := nearDifference(shown.Expected, shown.Actual)
	failed := Check{
		Kind: string(check.Kind), What: r.masker.Text(check.What), Place: check.Place.String(),
		Expected: storable(expected), Actual: storable(actual),
	}
	failed.Differs = shorten(&shown)
	message := shown.Message()
	if failed.Differs != "" {
		message += "; they first differ at " + failed.Differs
	}
	failed.Message = clip(r.masker.Text(message), 4000)
	failed.Cause = r.masker.Text(r.cause(check, event))
	return failed
}

// withMaskedValues masks before anything is cut, so that no part of a secret is left.
func (r *recorder) withMaskedValues(check spec.Check) spec.Check {
	check.Expected, check.Actual = r.masker.Value(check.Expected), r.masker.Value(check.Actual)
	check.Readings = slices.Clone(check.Readings)
	for index, reading := range check.Readings {
		check.Readings[index].Value = r.masker.Value(reading.Value)
	}
	return check
}

// shorten cuts the long values that a check compares, or the two that its condition read, to where they first differ, and names that place.
func shorten(check *spec.Check) string {
	pair := []*any{&check.Expected, &check.Actual}
	if !isLong(check.Expected) && !isLong(check.Actual) {
		pair = nil
		for index, reading := range check.Readings {
			if isLong(reading.Value) {
				pair = append(pair, &check.Readings[index].Value)
			}
		}
	}
	if check.Trouble != "" || len(pair) != 2 || spec.Equal(*pair[0], *pair[1]) {
		return ""
	}
	place := firstDifference(*pair[0], *pair[1])
	*pair[0], *pair[1] = excerpts(*pair[0], *pair[1])
	return place
}

// storable bounds a value's size, and writes as text the numbers that JSON lacks.
func storable(value any) any {
	switch value := value.(type) {
	case string:
		return clip(value, mostBytes)
	case bool, int:
		return value
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value
		}
	case []any:
		items := []any{}
		for _, item := range value[:min(len(value), mostItems)] {
			items = append(items, storable(item))
		}
		if len(value) > mostItems {
			items = append(items, fmt.Sprintf("… and %d more", len(value)-mostItems))
		}
		return items
	}
	return clip(spec.Format(value), mostBytes)
}

func (r *recorder) crashCheck(crash *mapper.Crash) Check {
	const most = 2000
	return Check{
		Kind: kindCrash, What: string(crash.Kind), Expected: "none", Actual: clip(r.masker.Text(crash.Message), most),
		Message: clip(r.masker.Text(crash.Error()), most), Stack: clip(r.masker.Text(crash.Stack), most),
	}
}

// cause names the line that made an expectation, and the event that last set what it follows from.
func (r *recorder) cause(check spec.Check, event spec.Event) string {
	var cause string
	action := event.Action
	if r.plan.purpose.isRaw() || check.Kind == KindDifference {
		return ""
	}
	if event.Kind == spec.ClaimEvent && check.Kind == spec.KindUnchanged {
		return "it changed with no event"
	} else if event.Kind == spec.ClaimEvent && check.Place.File == "" {
		return ""
	}
	switch check.Kind {
	case spec.KindUnchanged:
		cause = fmt.Sprintf("%s does not change it (%s)", action, check.Place)
		if last, found := r.setters[check.What]; found {
			return fmt.Sprintf("%s; last set by %s (%s)", cause, last.action, last.place)
		}
		return cause + "; no event has set it"
	case spec.KindProperty:
		return fmt.Sprintf("%s (%s)", check.Span, check.Place)
	case spec.KindScreen:
		if own := r.plan.spec.ActionOf(event); own != nil && own.Place == check.Place {
			return fmt.Sprintf("%s stays on the screen (%s)", action, check.Place)
		}
		return fmt.Sprintf("%s leads there (%s)", action, check.Place)
	case spec.KindPost:
		return fmt.Sprintf("%s sets it (%s)", action, check.Place)
	case spec.KindExpect:
		cause = fmt.Sprintf("expected by %s", check.Place)
	case spec.KindInvariant:
		cause = fmt.Sprintf("invariant at %s", check.Place)
	case spec.KindCheck, spec.KindPre, kindDo:
		cause = fmt.Sprintf("%s of %s (%s)", check.Kind, action, check.Place)
	default:
		return "at " + check.Place.String()
	}
	sources := slices.Clone(check.Sources)
	for _, reading := range check.Readings {
		sources = append(sources, reading.What)
	}
	latest := ""
	for _, source := range sources {
		if last, found := r.setters[source]; found && (latest == "" || last.order > r.setters[latest].order) {
			latest = source
		}
	}
	if last, found := r.setters[latest]; found {
		cause += fmt.Sprintf("; %s last set by %s (%s)", latest, last.action, last.place)
	}
	return cause
}
