package verifier

import (
	"fmt"
	"math"

	"github.com/guispec/guispec/spec"
)

func (w *walk) failedCheck(check spec.Check, r *stepRecord) Check {
	failed := Check{
		Kind: string(check.Kind), What: w.masker.Text(check.What), Place: check.Place.String(),
		Expected: storable(w.masker.Value(check.Expected)), Actual: storable(w.masker.Value(check.Actual)),
		Message: clip(w.masker.Text(check.Message()), 4000),
	}
	action := ""
	if r != nil {
		action = r.event.Action
	}
	failed.Cause = w.masker.Text(w.cause(check, action))
	return failed
}

// storable bounds a value's size, and writes as text the numbers that JSON lacks.
func storable(value any) any {
	const mostItems, mostBytes = 200, 10_000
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
