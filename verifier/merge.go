package verifier

import (
	"cmp"
	"slices"
	"strings"
)

// Merge adds a later result to r, as if one run had done both. It takes over the later one's parts.
func (r *Result) Merge(later *Result) {
	for _, record := range later.Strings {
		if record.Failure > 0 {
			record.Failure += len(r.Failures)
		}
	}
	severity := []Verdict{Pass, Flaky, Fail, Error}
	r.Verdict = severity[max(slices.Index(severity, r.Verdict), slices.Index(severity, later.Verdict))]
	r.Seed, r.Error, r.Strategy = cmp.Or(r.Seed, later.Seed), cmp.Or(r.Error, later.Error), cmp.Or(r.Strategy, later.Strategy)
	r.Steps, r.Seconds, r.StringCount = r.Steps+later.Steps, r.Seconds+later.Seconds, r.StringCount+later.StringCount
	r.Failures, r.Strings = append(r.Failures, later.Failures...), append(r.Strings, later.Strings...)
	r.Warnings, r.Regressions = append(r.Warnings, later.Warnings...), append(r.Regressions, later.Regressions...)
	if !slices.Contains(strings.Split(r.App, ", "), later.App) {
		r.App = strings.Trim(r.App+", "+later.App, ", ")
	}

	// Of one spec, only what both left untested is untested.
	sameSpec := len(later.Sources) > 0 && slices.ContainsFunc(r.Sources, func(own Source) bool { return own.File == later.Sources[0].File })
	if sameSpec {
		r.Untested = slices.DeleteFunc(r.Untested, func(own Untested) bool { return later.covers(own) && !slices.Contains(later.Untested, own) })
		r.Untouched = slices.DeleteFunc(r.Untouched, func(own string) bool { return !slices.Contains(later.Untouched, own) })
	} else {
		r.Untested, r.Untouched = append(r.Untested, later.Untested...), append(r.Untouched, later.Untouched...)
	}
	for _, source := range later.Sources {
		r.addSource(source)
	}
	if r.Verdict == Fail && len(r.Failures) == 0 && len(r.Untested) == 0 {
		r.Verdict = Pass
	}
}

// covers reports whether the untested thing is declared in one of the result's files.
func (r *Result) covers(untested Untested) bool {
	file, _, _ := strings.Cut(untested.Place, ":")
	return file != "" && slices.ContainsFunc(r.Sources, func(source Source) bool { return strings.HasSuffix(source.File, file) })
}

func (r *Result) addSource(source Source) {
	index := slices.IndexFunc(r.Sources, func(own Source) bool { return own.File == source.File && len(own.Lines) == len(source.Lines) })
	if index < 0 {
		r.Sources = append(r.Sources, source)
		return
	}
	for number, line := range r.Sources[index].Lines {
		if line.Count != nil && source.Lines[number].Count != nil {
			*line.Count += *source.Lines[number].Count
		}
	}
}
