package rank

import (
	"cmp"
	"math"

	"github.com/guispec/guispec/internal/explore/reach"
)

// The kinds of measure that a ranking has beside those of a record.
const (
	// BeyondLoading is the statements that no run on the app reached before its first event.
	BeyondLoading reach.Measure = "beyond-loading"
	// Hits is the share of events that went to a control. It is known only at End.
	Hits    reach.Measure = "hits"
	Crashes reach.Measure = "crashes"
)

// End stands for the end of each run, where an event count is asked for.
const End = math.MaxInt

// Measure is what a score counts: in the app's own code, or with its libraries as well.
type Measure struct {
	Kind      reach.Measure
	Libraries bool
}

// String returns the name in --measure and in CSV files.
func (m Measure) String() string {
	if m.Libraries {
		return string(m.Kind) + "+libraries"
	}
	return string(m.Kind)
}

func (m Measure) title() string {
	titles := map[reach.Measure]string{BeyondLoading: "statements beyond loading", Hits: "events that hit a control"}
	return cmp.Or(titles[m.Kind], string(m.Kind)) + map[bool]string{true: " with libraries"}[m.Libraries]
}

// sides returns the keys of the totals and curves that add up to the measure.
func (m Measure) sides() []Measure {
	if m.Libraries {
		return []Measure{{Kind: m.Kind}, m}
	}
	return []Measure{m}
}

// axis is what a run is followed over.
type axis string

const (
	overEvents axis = "events"
	overTime   axis = "seconds"
)

func (a *app) total(measure Measure) (total int) {
	for _, side := range measure.sides() {
		total += a.totals[side]
	}
	return total
}

func (a *app) has(measure Measure) bool {
	return measure.Kind == Hits || measure.Kind == Crashes || a.total(measure) > 0
}

func (a *app) runsOf(strategy string) []*run {
	if strategy == combined && a.merged != nil {
		return []*run{a.merged}
	}
	return a.runs[strategy]
}

// count returns what a run had reached at a point, and out of how many. It is not known if the run does not tell.
func (a *app) count(run *run, measure Measure, over axis, point float64) (reached, total int, known bool) {
	curves, untold := run.byEvent, run.eventless
	if over == overTime {
		curves, untold = run.byTime, run.timeless
	}
	switch {
	case measure.Kind == Hits:
		return run.hits, run.events, point == End && (run.events > 0 || !run.eventless)
	case untold && point != End, !a.has(measure):
		return 0, 0, false
	}
	for _, side := range measure.sides() {
		reached += curves[side].upTo(point)
	}
	// A log does not tell of controls.
	return reached, a.total(measure), reached > 0 || measure.Kind != reach.Controls || !run.eventless
}

func valueOf(measure Measure, reached, total int) float64 {
	if measure.Kind == Crashes {
		return float64(reached)
	}
	return 100 * float64(reached) / float64(max(total, 1))
}

// values returns the score of each of a strategy's runs, if all of them tell.
func (a *app) values(strategy string, measure Measure, over axis, point float64) (values []float64, known bool) {
	for _, run := range a.runsOf(strategy) {
		reached, total, known := a.count(run, measure, over, point)
		if !known {
			return nil, false
		}
		values = append(values, valueOf(measure, reached, total))
	}
	return values, true
}

// Score is a strategy's result on some apps.
type Score struct {
	// Value is a percentage, or a number of crashes.
	Value float64
	// Known is false if no app has the measure, or if a run does not tell, as a log does not of events.
	Known bool
	// Missing counts the apps that had no run and counted 0, and Unfinished the runs that ended in an error.
	Missing, Unfinished int

	// rank is 0 for a score that has none.
	rank int
}

// Score returns the mean over a strategy's seeds after so many events, and of that the mean over the apps, or the sum for crashes.
// With no apps named it takes all.
func (r *Ranking) Score(measure Measure, at int, strategy string, apps ...string) Score {
	if len(apps) == 0 {
		apps = r.Apps
	}
	return r.score(measure, overEvents, float64(at), strategy, apps)
}

func (r *Ranking) score(measure Measure, over axis, point float64, strategy string, apps []string) Score {
	var score Score
	counted := 0
	for _, name := range apps {
		app := r.apps[name]
		if app == nil {
			return Score{}
		} else if !app.has(measure) {
			continue
		}
		values, known := app.values(strategy, measure, over, point)
		if !known {
			return Score{}
		}
		counted++
		if len(values) == 0 {
			score.Missing++
		}
		for index, run := range app.runsOf(strategy) {
			score.Value += values[index] / float64(len(values))
			if run.failure != "" {
				score.Unfinished++
			}
		}
	}
	score.Known = counted > 0
	if score.Known && measure.Kind != Crashes {
		score.Value /= float64(counted)
	}
	return score
}

// standings returns the score of each line. Ties share the better rank.
func (r *Ranking) standings(measure Measure, at int, apps []string) []Score {
	lines := r.lines()
	scores := make([]Score, len(lines))
	for index, line := range lines {
		scores[index] = r.Score(measure, at, line, apps...)
	}
	competes := func(index int) bool { return scores[index].Known && r.isRanked(lines[index]) }
	for index := range scores {
		if !competes(index) {
			continue
		}
		scores[index].rank = 1
		for other := range scores {
			if competes(other) && compareValues(scores[other].Value, scores[index].Value) > 0 {
				scores[index].rank++
			}
		}
	}
	return scores
}

// compareValues takes two means for equal if only the order of their sums sets them apart.
func compareValues(a, b float64) int {
	if math.Abs(a-b) < 1e-9 {
		return 0
	}
	return cmp.Compare(a, b)
}

// stopsOf returns the event counts at which a measure is scored.
func (r *Ranking) stopsOf(measure Measure) []int {
	if measure.Kind == Hits {
		return []int{End}
	}
	return r.stops
}

// Compare tests two strategies against each other over their seeds on an app. It is not ok unless both have scores there.
func (r *Ranking) Compare(measure Measure, at int, app, first, second string) (comparison Comparison, ok bool) {
	if r.apps[app] == nil {
		return Comparison{}, false
	}
	these, _ := r.apps[app].values(first, measure, overEvents, float64(at))
	those, _ := r.apps[app].values(second, measure, overEvents, float64(at))
	if len(these) == 0 || len(those) == 0 {
		return Comparison{}, false
	}
	return compare(these, those), true
}

// effort is what a strategy spent on some apps.
type effort struct {
	runs, events int
	seconds      float64
}

func (r *Ranking) effort(line string, apps []string) (spent effort) {
	for _, run := range r.runs(apps...) {
		if run.strategy == line || line == combined && r.isRanked(run.strategy) {
			spent = effort{spent.runs + 1, spent.events + run.events, spent.seconds + run.seconds}
		}
	}
	return spent
}

// series is a strategy's score at even distances from 0 to the end of the longest run.
type series struct {
	strategy       string
	points, values []float64
}

// curves returns the series of the lines whose runs all tell of that axis.
func (r *Ranking) curves(measure Measure, over axis, apps []string) []series {
	end, parts := 0.0, 100.0
	for _, run := range r.runs(apps...) {
		if over == overEvents {
			end = max(end, float64(run.events))
		} else {
			end = max(end, run.seconds)
		}
	}
	if end == 0 {
		return nil
	} else if over == overEvents {
		parts = min(parts, end)
	}
	var all []series
	for _, line := range r.lines() {
		if !r.score(measure, over, 0, line, apps).Known || r.effort(line, apps).runs == 0 {
			continue
		}
		drawn := series{strategy: line}
		for part := 0.0; part <= parts; part++ {
			point := end * (part / parts)
			if over == overEvents {
				point = math.Round(point)
			}
			drawn.points, drawn.values = append(drawn.points, point), append(drawn.values, r.score(measure, over, point, line, apps).Value)
		}
		all = append(all, drawn)
	}
	return all
}
