package rank

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// combined names the runs of all ranked strategies, merged into one for each app.
const combined = "all combined"

// Options are the flags of the command.
type Options struct {
	// Measure names the headline measure, or is empty for the default.
	Measure string
	// At are the event counts at which runs are scored before their end.
	At []int
	// Baselines are strategies that are shown and not ranked.
	Baselines []string
	// Categories is the path of a CSV file of apps and their categories.
	Categories string
}

// Ranking holds all runs, ready to be scored.
type Ranking struct {
	// Apps are sorted by name. Strategies are sorted by their headline score, with the baselines last.
	Apps, Strategies []string
	// Warnings say where the runs are not alike enough for their scores to be taken as they stand.
	Warnings []string

	apps      map[string]*app
	baselines []string
	// categories holds the apps of each.
	categories map[string][]string
	measures   []Measure
	headline   Measure
	// stops are the event counts to score at. The last is End.
	stops []int
}

// Load reads the runs in and under the paths. Every error but the context's is one of the input.
func Load(ctx context.Context, paths []string, options Options) (*Ranking, error) {
	r := &Ranking{apps: map[string]*app{}, baselines: options.Baselines}
	err := r.load(ctx, paths, options)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	return r, nil
}

func (r *Ranking) load(ctx context.Context, paths []string, options Options) error {
	r.stops = append(slices.Compact(slices.Sorted(slices.Values(options.At))), End)
	if r.stops[0] < 1 {
		return fmt.Errorf("--at takes counts of events from 1, not %d", r.stops[0])
	}
	if err := r.read(ctx, paths); err != nil {
		return err
	}
	r.Apps = slices.Sorted(maps.Keys(r.apps))
	for _, app := range r.apps {
		r.Strategies = slices.AppendSeq(r.Strategies, maps.Keys(app.runs))
	}
	slices.Sort(r.Strategies)
	r.Strategies = slices.Compact(r.Strategies)
	for _, baseline := range r.baselines {
		if !slices.Contains(r.Strategies, baseline) {
			return fmt.Errorf("--baseline: no run is of %q; the strategies are %s", baseline, listed(r.Strategies))
		}
	}
	for _, name := range r.Apps {
		r.apps[name].settle(r.isRanked)
	}
	if err := r.chooseMeasures(options.Measure); err != nil {
		return err
	}
	slices.SortStableFunc(r.Strategies, func(a, b string) int {
		if r.isRanked(a) != r.isRanked(b) {
			return map[bool]int{true: -1, false: 1}[r.isRanked(a)]
		}
		return compareValues(r.Score(r.headline, End, b).Value, r.Score(r.headline, End, a).Value)
	})
	r.warnOfRuns()
	if options.Categories == "" {
		return nil
	}
	return r.categorize(options.Categories)
}

func (r *Ranking) isRanked(strategy string) bool {
	return strategy != combined && !slices.Contains(r.baselines, strategy)
}

// lines returns the strategies as tables show them, with combined last if any is ranked.
func (r *Ranking) lines() []string {
	if !r.isRanked(r.Strategies[0]) {
		return r.Strategies
	}
	return append(slices.Clone(r.Strategies), combined)
}

// runs returns those of the apps, without the merged ones.
func (r *Ranking) runs(apps ...string) []*run {
	var all []*run
	for _, name := range apps {
		for _, strategy := range r.Strategies {
			all = append(all, r.apps[name].runs[strategy]...)
		}
	}
	return all
}

func (r *Ranking) chooseMeasures(name string) error {
	present := func(measure Measure) bool {
		return slices.ContainsFunc(r.Apps, func(name string) bool { return r.apps[name].totals[measure] > 0 })
	}
	for _, kind := range append([]reach.Measure{BeyondLoading}, reach.Measures()...) {
		for _, measure := range []Measure{{kind, false}, {kind, true}} {
			if present(measure) {
				r.measures = append(r.measures, measure)
			}
		}
	}
	if slices.ContainsFunc(r.runs(r.Apps...), hasEvents) {
		r.measures = append(r.measures, Measure{Kind: Hits})
	}
	r.measures = append(r.measures, Measure{Kind: Crashes})

	// An app that is known only from logs has no loading to leave out, and would drop out of that score.
	onlyLogs := slices.ContainsFunc(r.Apps, func(name string) bool { return !slices.ContainsFunc(r.runs(name), hasEvents) })
	var names []string
	for _, measure := range r.measures {
		if measure.String() == name || name == "" && (measure.Kind != BeyondLoading || !onlyLogs) {
			r.headline = measure
			return nil
		}
		names = append(names, measure.String())
	}
	return fmt.Errorf("--measure: the runs have no %q; they have %s", name, strings.Join(names, ", "))
}

func (r *Ranking) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, arguments...))
}

func (r *Ranking) warnOfRuns() {
	for _, run := range r.runs(r.Apps...) {
		if run.failure != "" {
			r.warn("%s on %s was not finished, and counts with what it reached in %s (%s): %s",
				run.strategy, run.app, reports.Count(run.events, "event"), run.path, run.failure)
		}
	}
	for _, strategy := range r.Strategies {
		if missing := slices.DeleteFunc(slices.Clone(r.Apps), func(name string) bool { return r.apps[name].runs[strategy] != nil }); len(missing) > 0 {
			r.warn("%s has no run on %s, which counts 0", strategy, listed(missing))
		}
	}
	for _, name := range r.Apps {
		r.warnOfApp(name)
	}
	for _, stop := range r.stops[:len(r.stops)-1] {
		short := slices.DeleteFunc(r.runs(r.Apps...), func(run *run) bool { return run.eventless || run.events >= stop })
		if len(short) > 0 {
			r.warn("%s ended before event %d; what a run had reached at its end counts", reports.Count(len(short), "run"), stop)
		}
	}
}

func (r *Ranking) warnOfApp(name string) {
	app := r.apps[name]
	lengths, counts := map[int]string{}, map[int]string{}
	for _, run := range r.runs(name) {
		if !run.eventless {
			lengths[run.length] = cmp.Or(lengths[run.length], run.path)
		}
		if r.isRanked(run.strategy) {
			counts[len(app.runs[run.strategy])] = run.strategy
		}
	}
	examples := func(of map[int]string, format string) string {
		var parts []string
		for _, number := range slices.Sorted(maps.Keys(of)) {
			parts = append(parts, fmt.Sprintf(format, number, of[number]))
		}
		return listed(parts)
	}
	if len(lengths) > 1 {
		r.warn("the runs on %s differ in their length between resets: %s", name, examples(lengths, "%d in %s"))
	}
	if len(counts) > 1 {
		r.warn("the strategies differ in their number of runs on %s: %s", name, examples(counts, "%d of %s"))
	}
	if app.changed {
		r.warn("the runs on %s differ in their totals, as if the app changed between them; the largest count", name)
	}
	if !app.has(r.headline) {
		r.warn("%s has no %s, and is left out of that score", name, r.headline.title())
	}
}

// listed joins the first few of some names.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
