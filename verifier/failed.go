package verifier

import (
	"fmt"
	"math"
	"slices"

	"github.com/guispec/guispec/spec"
)

func (w *walk) failedCheck(check spec.Check, r *stepRecord) Check {
	shown := w.withMaskedValues(check)
	expected, actual := nearDifference(shown.Expected, shown.Actual)
	failed := Check{
		Kind: string(check.Kind), What: w.masker.Text(check.What), Place: check.Place.String(),
		Expected: storable(expected), Actual: storable(actual),
	}
	failed.Differs = shorten(&shown)
	message := shown.Message()
	if failed.Differs != "" {
		message += "; they first differ at " + failed.Differs
	}
	failed.Message = clip(w.masker.Text(message), 4000)
	action := ""
	if r != nil {
		action = r.event.Action
	}
	failed.Cause = w.masker.Text(w.cause(check, action))
	return failed
}

// withMaskedValues masks before anything is cut, so that no part of a secret is left.
func (w *walk) withMaskedValues(check spec.Check) spec.Check {
	check.Expected, check.Actual = w.masker.Value(check.Expected), w.masker.Value(check.Actual)
	check.Readings = slices.Clone(check.Readings)
	for index, reading := range check.Readings {
		check.Readings[index].Value = w.masker.Value(reading.Value)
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
