package reports

import (
	"fmt"
	"slices"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// marked is a value's text, cut around the part that sets it apart from another's.
type marked struct{ Before, Differs, After string }

type comparison struct {
	Expected, Actual marked
	// Whole is set where a long start that both share is left out, so that the first difference is in view.
	Whole *comparison
}

// difference returns the two values of a failed comparison, or nil for a check that is not one.
func difference(check verifier.Check) *comparison {
	const longestStart, shownStart = 80, 40
	if !slices.Contains([]spec.Kind{spec.KindPost, spec.KindUnchanged, spec.KindExpect, spec.KindClaim, spec.KindScreen, verifier.KindDifference}, spec.Kind(check.Kind)) {
		return nil
	}
	expected, actual := []rune(spec.Format(check.Expected)), []rune(spec.Format(check.Actual))
	if check.Kind == verifier.KindDifference {
		expected, actual = []rune(fmt.Sprint(check.Expected)), []rune(fmt.Sprint(check.Actual))
	}
	head, tail := 0, 0
	_, isFlag := check.Expected.(bool)
	isFlag = isFlag || check.Kind == string(spec.KindScreen)
	for !isFlag && head < min(len(expected), len(actual)) && expected[head] == actual[head] {
		head++
	}
	for !isFlag && tail < min(len(expected), len(actual))-head && expected[len(expected)-1-tail] == actual[len(actual)-1-tail] {
		tail++
	}
	cut := func(text []rune) marked {
		return marked{string(text[:head]), string(text[head : len(text)-tail]), string(text[len(text)-tail:])}
	}
	whole := &comparison{Expected: cut(expected), Actual: cut(actual)}
	if head <= longestStart {
		return whole
	}
	near := &comparison{whole.Expected, whole.Actual, whole}
	near.Expected.Before = "…" + string(expected[head-shownStart:head])
	near.Actual.Before = near.Expected.Before
	return near
}
