package verifier

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
)

var severity = []Verdict{Pass, Flaky, Fail, Error}

// Merge adds a later result to r, as if one run had done both. It takes over the later one's parts.
func (r *Result) Merge(later *Result) {
	r.mergeParts(later)
	if r.Exploration != nil && later.Exploration != nil {
		r.Exploration.Add(later.Exploration, r.App == later.App || later.Shard.Count > 1)
	}
	r.Exploration, r.Raw = cmp.Or(r.Exploration, later.Exploration), r.Raw && later.Raw
	if r.Comparison != nil && later.Comparison != nil {
		r.Comparison.add(later.Comparison)
	}
	r.Comparison = cmp.Or(r.Comparison, later.Comparison)
	for _, ignored := range later.Ignored {
		if index := slices.IndexFunc(r.Ignored, func(own Ignored) bool { return own.Message == ignored.Message && own.Place == ignored.Place }); index >= 0 {
			r.Ignored[index].Count += ignored.Count
		} else {
			r.Ignored = append(r.Ignored, ignored)
		}
	}
	if r.Spec != later.Spec {
		r.nameSpec()
		later.nameSpec()
		r.Spec = listed(r.Spec, later.Spec)
	}
	for _, record := range later.Strings {
		if record.Failure > 0 {
			record.Failure += len(r.Failures)
		}
	}
	r.Verdict = severity[max(slices.Index(severity, r.Verdict), slices.Index(severity, later.Verdict))]
	r.Seed, r.Error, r.Strategy = cmp.Or(r.Seed, later.Seed), cmp.Or(r.Error, later.Error), cmp.Or(r.Strategy, later.Strategy)
	r.Steps, r.Seconds, r.StringCount = r.Steps+later.Steps, r.Seconds+later.Seconds, r.StringCount+later.StringCount
	r.addElapsed(later)
	r.Failures, r.Strings = append(r.Failures, later.Failures...), append(r.Strings, later.Strings...)
	r.Warnings, r.Regressions = append(r.Warnings, later.Warnings...), append(r.Regressions, later.Regressions...)
	r.App, r.Device = listed(r.App, later.App), listed(r.Device, later.Device)

	for _, source := range later.Sources {
		r.addSource(source)
	}
	r.addMeasured(later)
	if r.Verdict == Fail && len(r.Failures) == 0 && len(r.Untested) == 0 && r.Steps > 0 {
		r.Verdict = Pass
	}
}

// addElapsed counts the time once in which both ran.
func (r *Result) addElapsed(later *Result) {
	offset := later.Started.Sub(r.Started).Seconds()
	overlap := max(min(r.Elapsed, offset+later.Elapsed)-max(offset, 0), 0)
	r.Elapsed += later.Elapsed - overlap
}

// nameSpec makes each failure and string say which spec it is of.
func (r *Result) nameSpec() {
	for _, failure := range r.Failures {
		failure.Spec = cmp.Or(failure.Spec, r.Spec)
	}
	for _, record := range r.Strings {
		record.Spec = cmp.Or(record.Spec, r.Spec)
	}
}

func (r *Result) addMeasured(later *Result) {
	for _, screen := range later.Screens {
		own := r.screen(screen.Name)
		own.Visits, own.Start = own.Visits+screen.Visits, own.Start || screen.Start
	}
	for _, transition := range later.Transitions {
		own := r.transition(transition.Transition)
		own.Passed, own.Failed = own.Passed+transition.Passed, own.Failed+transition.Failed
	}
	for _, property := range later.Properties {
		index := slices.IndexFunc(r.Properties, func(own *Property) bool { return own.Title == property.Title && own.Place == property.Place })
		if index < 0 {
			r.Properties = append(r.Properties, property)
			continue
		}
		own := r.Properties[index]
		own.Held, own.Violated, own.Witness = own.Held+property.Held, own.Violated+property.Violated, cmp.Or(own.Witness, property.Witness)
		own.Intervals = append(own.Intervals, property.Intervals...)
	}
	for _, own := range later.Disturbed {
		r.disturbed(own.Action).Add(own)
	}
	r.Calibrations = append(r.Calibrations, later.Calibrations...)
}

func listed(list, item string) string {
	if slices.Contains(strings.Split(list, ", "), item) {
		return list
	}
	return strings.Trim(list+", "+item, ", ")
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

// Combine merges results, of which it takes over the parts. Shards come out as their run would have: each
// failure once, the strings in order, and what all of them left untested judged as --strict asks.
func Combine(results []*Result) *Result {
	merged, sharded := results[0], false
	for index, result := range results {
		sharded = sharded || result.Shard.Count > 1
		if index > 0 {
			merged.Strict = merged.Strict || result.Strict
			merged.Merge(result)
		}
	}
	if !sharded {
		if len(results) > 1 {
			merged.Command = ""
		}
		return merged
	}
	merged.Command, merged.Shard = shardFlag.ReplaceAllString(merged.Command, ""), gen.Shard{}
	slices.SortStableFunc(merged.Strings, func(a, b *String) int { return cmp.Compare(a.Number, b.Number) })
	merged.joinFailures()
	if index := slices.IndexFunc(merged.Untested, func(untested Untested) bool { return untested.Kind == kindSelector }); index >= 0 && merged.Verdict == Pass {
		slip := merged.Untested[index]
		merged.Verdict, merged.Error = Error, fmt.Sprintf("%s: %s %s", slip.Place, slip.Name, slip.Reason)
	}
	if merged.Verdict == Pass && (merged.judgeSome() != nil || merged.Strict && len(merged.Untested) > 0) {
		merged.Verdict = Fail
	}
	return merged
}

var shardFlag = regexp.MustCompile(` --shard \d+/\d+`)

// joinFailures lists once the failures that shrank to the same string and broke the same line.
func (r *Result) joinFailures() {
	joined, numbers := []*Failure{}, []int{0}
	for _, failure := range r.Failures {
		index := slices.IndexFunc(joined, func(known *Failure) bool {
			if known.Difference != nil && failure.Difference != nil {
				return known.Difference.Cause == failure.Difference.Cause
			}
			return slices.Equal(known.Events, failure.Events) && known.Checks[0].Place == failure.Checks[0].Place && known.Checks[0].Message == failure.Checks[0].Message
		})
		if index < 0 {
			index, joined = len(joined), append(joined, failure)
		} else {
			joined[index].Occurrences += failure.Occurrences
		}
		numbers = append(numbers, index+1)
	}
	for _, record := range r.Strings {
		record.Failure = numbers[record.Failure]
	}
	r.Failures = joined
}

// Check reports what keeps a result that was read from a file from being merged or shown.
func (r *Result) Check() error {
	switch {
	case r.Format < 1:
		return errors.New("it has no format number")
	case !slices.Contains(severity, r.Verdict):
		return fmt.Errorf("%q is not a verdict", r.Verdict)
	case r.Verdict == Pass && (len(r.Failures) > 0 || r.Steps < 1):
		return errors.New("it passes, though it has a failure or no verified event")
	case r.Shard != gen.Shard{} && (r.Shard.Index < 1 || r.Shard.Index > r.Shard.Count || r.Shard.Count > gen.MostShards):
		return fmt.Errorf("%s is not a shard", r.Shard)
	case slices.ContainsFunc(r.Failures, func(failure *Failure) bool {
		return failure == nil || len(failure.Checks) == 0 || len(failure.Steps) == 0
	}):
		return errors.New("a failure has no check or no step")
	case slices.Contains(r.Screens, nil) || slices.Contains(r.Transitions, nil) || slices.Contains(r.Properties, nil) || slices.Contains(r.Calibrations, nil):
		return errors.New("a list holds null")
	case slices.ContainsFunc(r.Strings, func(record *String) bool {
		return record == nil || record.Failure < 0 || record.Failure > len(r.Failures)
	}):
		return errors.New("a string names a failure that is not there")
	}
	return nil
}

// Add takes in a later exploration. Counts do not tell what only one of them reached, so of one app it keeps the higher.
func (e *Exploration) Add(later *Exploration, sameApp bool) {
	loaded := func(by *Exploration, file string) bool {
		return sameApp && slices.ContainsFunc(by.Files, func(covered Covered) bool { return covered.Name == file })
	}
	var unreached []Unreached
	for _, own := range e.Unreached {
		if loaded(later, own.File) {
			own.Code, own.More = slices.DeleteFunc(own.Code, func(code Code) bool { return !later.missed(own.File, code) }), 0
		}
		if len(own.Code) > 0 {
			unreached = append(unreached, own)
		}
	}
	e.Unreached = append(unreached, slices.DeleteFunc(later.Unreached, func(theirs Unreached) bool { return loaded(e, theirs.File) })...)
	e.Hits, e.Growth, e.LCOV = e.Hits+later.Hits, nil, ""
	e.Coverage, e.Files = addCovered(e.Coverage, later.Coverage, sameApp), addCovered(e.Files, later.Files, sameApp)
}

func (e *Exploration) missed(file string, code Code) bool {
	return slices.ContainsFunc(e.Unreached, func(own Unreached) bool { return own.File == file && slices.Contains(own.Code, code) })
}

func addCovered(all, later []Covered, sameApp bool) []Covered {
	join := func(a, b int) int {
		if sameApp {
			return max(a, b)
		}
		return a + b
	}
	for _, theirs := range later {
		index := slices.IndexFunc(all, func(own Covered) bool { return own.Name == theirs.Name })
		if index < 0 {
			all = append(all, theirs)
			continue
		}
		own := all[index]
		all[index] = Covered{own.Name, join(own.Reached, theirs.Reached), join(own.Total, theirs.Total), join(own.AllReached, theirs.AllReached), join(own.AllTotal, theirs.AllTotal)}
	}
	return all
}
