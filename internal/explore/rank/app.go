package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/guispec/guispec/internal/explore/reach"
)

// app holds the runs on one app, and the union of what they know of it. Its items are numbered, so that records need not be kept.
type app struct {
	lock   sync.Mutex
	groups map[groupKey]*group
	items  int32
	// changed is set if two runs state different totals for a group.
	changed bool
	runs    map[string][]*run
	merged  *run
	// totals counts the app's own items, and under a measure with Libraries those of its libraries alone.
	totals map[Measure]int
}

type groupKey struct {
	side Measure
	name string
}

type group struct {
	stated  int
	numbers map[string]int32
}

// run is a record or a log.
type run struct {
	path, app, strategy, seed string
	length, events, hits      int
	seconds                   float64
	failure                   string
	crashes                   []reach.Crash
	// A log is eventless: it does not tell at which event it reached something. One with no stamps is timeless too.
	eventless, timeless bool

	gains []gain
	// The curves are keyed as an app's totals are.
	byEvent, byTime map[Measure]curve
}

func hasEvents(run *run) bool { return !run.eventless }

type gain struct {
	side           Measure
	event, seconds float64
	items          []int32
}

// curve is a count that grows in steps.
type curve []step

type step struct {
	at    float64
	count int
}

// upTo returns the count at a point, carried forward from the last step.
func (c curve) upTo(point float64) int {
	if after := sort.Search(len(c), func(index int) bool { return c[index].at > point }); after > 0 {
		return c[after-1].count
	}
	return 0
}

// take numbers the items of a run's record. It may be called concurrently.
func (a *app) take(run *run, record *reach.Record) {
	a.lock.Lock()
	defer a.lock.Unlock()
	crashes := &reach.Group{Measure: Crashes}
	for _, crash := range record.Crashes {
		if crashes.Reach(crash.Moment, crash.Fingerprint) {
			run.crashes = append(run.crashes, crash)
		}
	}
	for _, recorded := range append(record.Groups, crashes) {
		key := groupKey{Measure{recorded.Measure, recorded.Library}, recorded.Name}
		known := a.groups[key]
		if known == nil {
			known = &group{numbers: map[string]int32{}}
			a.groups[key] = known
		}
		a.changed = a.changed || min(known.stated, recorded.Total) > 0 && known.stated != recorded.Total
		known.stated = max(known.stated, recorded.Total)
		a.number(known, recorded.Missed)
		for _, made := range recorded.Gains {
			run.gains = append(run.gains, gain{key.side, float64(made.Event), made.Seconds, a.number(known, made.Items)})
		}
	}
	slices.SortStableFunc(run.gains, func(a, b gain) int { return cmp.Compare(a.event, b.event) })
	start := math.Inf(1)
	for _, gain := range run.gains {
		start = min(start, gain.seconds)
	}
	for index := range run.gains {
		run.gains[index].seconds -= start
	}
}

func (a *app) number(group *group, items []string) []int32 {
	numbers := make([]int32, len(items))
	for index, item := range items {
		number, known := group.numbers[item]
		if !known {
			number, group.numbers[item] = a.items, a.items
			a.items++
		}
		numbers[index] = number
	}
	return numbers
}

// settle works out the totals and the curves, once all runs are taken.
func (a *app) settle(isRanked func(strategy string) bool) {
	var all, ranked []*run
	for _, strategy := range slices.Sorted(maps.Keys(a.runs)) {
		all = append(all, a.runs[strategy]...)
		if isRanked(strategy) {
			ranked = append(ranked, a.runs[strategy]...)
		}
	}
	a.totals = map[Measure]int{}
	for key, group := range a.groups {
		a.totals[key.side] += max(group.stated, len(group.numbers))
	}
	loaded := a.loading(all)
	if len(ranked) > 0 {
		a.merged = a.merge(ranked)
		all = append(all, a.merged)
	}
	for _, run := range all {
		run.draw(loaded)
	}
}

// loading marks the statements that any run reached before its first event, and sets the totals of the rest.
func (a *app) loading(runs []*run) []bool {
	loaded := make([]bool, a.items)
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *run) bool { return run.eventless })
	if len(runs) == 0 {
		return loaded
	}
	for _, libraries := range []bool{false, true} {
		a.totals[Measure{BeyondLoading, libraries}] = a.totals[Measure{reach.Statements, libraries}]
	}
	for _, run := range runs {
		for _, gain := range run.gains {
			if gain.event > 0 || gain.side.Kind != reach.Statements {
				continue
			}
			for _, item := range gain.items {
				if !loaded[item] {
					loaded[item] = true
					a.totals[Measure{BeyondLoading, gain.side.Libraries}]--
				}
			}
		}
	}
	return loaded
}

// merge returns a run that reaches each item as early as any of the runs did.
func (a *app) merge(runs []*run) *run {
	merged := &run{strategy: combined}
	earliest := make([]gain, a.items)
	for _, run := range runs {
		merged.events, merged.hits, merged.seconds = merged.events+run.events, merged.hits+run.hits, merged.seconds+run.seconds
		merged.eventless, merged.timeless = merged.eventless || run.eventless, merged.timeless || run.timeless
		merged.failure = cmp.Or(merged.failure, run.failure)
		for _, made := range run.gains {
			for _, item := range made.items {
				if first := &earliest[item]; first.items == nil {
					*first = gain{made.side, made.event, made.seconds, []int32{item}}
				} else {
					first.event, first.seconds = min(first.event, made.event), min(first.seconds, made.seconds)
				}
			}
		}
	}
	merged.gains = slices.DeleteFunc(earliest, func(first gain) bool { return first.items == nil })
	return merged
}

// draw turns the gains into curves. An item that a record lists twice counts once.
func (r *run) draw(loaded []bool) {
	r.byEvent, r.byTime = map[Measure]curve{}, map[Measure]curve{}
	seen := make([]bool, len(loaded))
	for _, gain := range r.gains {
		fresh, beyond := 0, 0
		for _, item := range gain.items {
			if !seen[item] {
				seen[item], fresh = true, fresh+1
				if !loaded[item] {
					beyond++
				}
			}
		}
		r.rise(gain.side, gain, fresh)
		if gain.side.Kind == reach.Statements {
			r.rise(Measure{BeyondLoading, gain.side.Libraries}, gain, beyond)
		}
	}
	r.gains = nil
	for _, curves := range []map[Measure]curve{r.byEvent, r.byTime} {
		for _, steps := range curves {
			slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
			for index := 1; index < len(steps); index++ {
				steps[index].count += steps[index-1].count
			}
		}
	}
}

func (r *run) rise(side Measure, at gain, count int) {
	r.byEvent[side] = append(r.byEvent[side], step{at.event, count})
	r.byTime[side] = append(r.byTime[side], step{at.seconds, count})
}
