package rank

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/reports"
)

// table is drawn on the page and on the terminal. The first cell of a row names it.
type table struct {
	Title string
	Head  []string
	Rows  [][]cell
}

type cell struct {
	Text string
	// Note follows the text, quietly. Marks point to the footnotes.
	Note, Marks string
	// Class styles the cell, and Swatch is the class of a strategy's colour.
	Class, Swatch string
}

const (
	missingMark    = "*"
	unfinishedMark = "!"
	unknown        = "–"
)

func scoreCell(measure Measure, score Score) cell {
	if !score.Known {
		return cell{Text: unknown, Class: "quiet"}
	}
	shown := cell{Text: fmt.Sprintf("%.1f%%", score.Value)}
	if measure.Kind == Crashes {
		shown.Text = fmt.Sprintf("%.2f", score.Value)
	}
	if score.rank > 0 {
		shown.Note = fmt.Sprintf("#%d", score.rank)
	}
	if score.rank == 1 && score.Value > 0 {
		shown.Class = "best"
	}
	shown.Marks = strings.Repeat(missingMark, min(score.Missing, 1)) + strings.Repeat(unfinishedMark, min(score.Unfinished, 1))
	return shown
}

// footnotes explains the marks that the tables have.
func (r *Ranking) footnotes() (notes []string) {
	if slices.ContainsFunc(r.Strategies, func(strategy string) bool { return r.Score(Measure{Kind: Crashes}, End, strategy).Missing > 0 }) {
		notes = append(notes, missingMark+" a missing run counts 0")
	}
	if slices.ContainsFunc(r.runs(r.Apps...), func(run *run) bool { return run.failure != "" }) {
		notes = append(notes, unfinishedMark+" includes a run that was not finished")
	}
	return notes
}

func stopName(stop int) string {
	if stop == End {
		return "at the end"
	}
	return "at " + reports.Count(stop, "event")
}

func (r *Ranking) nameCell(line string) cell {
	name := cell{Text: line, Swatch: r.swatch(line)}
	if slices.Contains(r.baselines, line) {
		name.Note = "baseline"
	}
	return name
}

// overview has a row for each line: its headline scores, its hits and crashes, and what it spent.
func (r *Ranking) overview(apps []string) table {
	overview := table{Head: []string{"strategy"}}
	for _, line := range r.lines() {
		overview.Rows = append(overview.Rows, []cell{r.nameCell(line)})
	}
	column := func(head string, measure Measure, stop int) {
		overview.Head = append(overview.Head, head)
		for index, score := range r.standings(measure, stop, apps) {
			overview.Rows[index] = append(overview.Rows[index], scoreCell(measure, score))
		}
	}
	for _, stop := range r.stopsOf(r.headline) {
		column(stopName(stop), r.headline, stop)
	}
	for _, measure := range r.measures {
		if measure != r.headline && (measure.Kind == Hits || measure.Kind == Crashes) {
			column(measure.String(), measure, End)
		}
	}
	overview.Head = append(overview.Head, "runs", "events", "time")
	for index, line := range r.lines() {
		spent := r.effort(line, apps)
		events := unknown
		if spent.events > 0 {
			events, _, _ = strings.Cut(reports.Count(spent.events, "event"), " ")
		}
		overview.Rows[index] = append(overview.Rows[index], cell{Text: strconv.Itoa(spent.runs)}, cell{Text: events}, cell{Text: duration(spent.seconds)})
	}
	return overview
}

func duration(seconds float64) string {
	switch {
	case seconds == 0:
		return unknown
	case seconds < 100:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

func (r *Ranking) scoreRow(name string, measure Measure, stop int, apps []string) []cell {
	row := []cell{{Text: name}}
	for _, score := range r.standings(measure, stop, apps) {
		row = append(row, scoreCell(measure, score))
	}
	return row
}

// everyMeasure has a table for each stop, with a row for each measure that the apps have.
func (r *Ranking) everyMeasure(apps []string) (tables []table) {
	for _, stop := range slices.Backward(r.stops) {
		all := table{Title: "Every measure " + stopName(stop), Head: append([]string{"measure"}, r.lines()...)}
		for _, measure := range r.measures {
			if !slices.Contains(r.stopsOf(measure), stop) || !slices.ContainsFunc(apps, func(name string) bool { return r.apps[name].has(measure) }) {
				continue
			}
			row := r.scoreRow(measure.title(), measure, stop, apps)
			if total := r.apps[apps[0]].total(measure); len(apps) == 1 && measure.Kind != Crashes && total > 0 {
				row[0].Note = fmt.Sprint("of ", total)
			}
			all.Rows = append(all.Rows, row)
		}
		tables = append(tables, all)
	}
	return tables
}

// scope is the apps that a score is taken over.
type scope struct {
	kind, name string
	apps       []string
}

func (r *Ranking) scopes() []scope {
	scopes := []scope{{"overall", "", r.Apps}}
	for _, name := range slices.Sorted(maps.Keys(r.categories)) {
		scopes = append(scopes, scope{"category", name, r.categories[name]})
	}
	for _, name := range r.Apps {
		scopes = append(scopes, scope{"app", name, []string{name}})
	}
	return scopes
}

// byScope has a table of the headline measure for each stop, and one of crashes, with a row for each scope of a kind.
func (r *Ranking) byScope(kind string) (tables []table) {
	add := func(measure Measure, stop int) {
		scores := table{Title: measure.title() + " " + stopName(stop), Head: append([]string{kind}, r.lines()...)}
		for _, scope := range r.scopes() {
			if scope.kind == kind {
				scores.Rows = append(scores.Rows, r.scoreRow(scope.name, measure, stop, scope.apps))
			}
		}
		if len(scores.Rows) > 0 {
			tables = append(tables, scores)
		}
	}
	for _, stop := range slices.Backward(r.stopsOf(r.headline)) {
		add(r.headline, stop)
	}
	if r.headline.Kind != Crashes && len(r.faults()) > 0 {
		add(Measure{Kind: Crashes}, End)
	}
	return tables
}

// pairs has a table for each stop, which compares each strategy with each on an app. It has none if no strategy ran twice.
func (r *Ranking) pairs(app string) (tables []table) {
	present := slices.DeleteFunc(slices.Clone(r.Strategies), func(strategy string) bool { return r.apps[app].runs[strategy] == nil })
	if len(present) < 2 || len(r.runs(app)) == len(present) {
		return nil
	}
	for _, stop := range slices.Backward(r.stopsOf(r.headline)) {
		pairs := table{Title: "A12 of the row against the column, " + stopName(stop), Head: append([]string{"strategy"}, present...)}
		for _, first := range present {
			row := []cell{r.nameCell(first)}
			for _, second := range present {
				if comparison, ok := r.Compare(r.headline, stop, app, first, second); ok && first != second {
					row = append(row, comparisonCell(comparison))
				} else {
					row = append(row, cell{Text: unknown, Class: "quiet"})
				}
			}
			pairs.Rows = append(pairs.Rows, row)
		}
		tables = append(tables, pairs)
	}
	return tables
}

func comparisonCell(comparison Comparison) cell {
	shown := cell{Text: fmt.Sprintf("%.2f %s", comparison.A12, comparison.Effect()), Note: fmt.Sprintf("U %g, p %.2g", comparison.U, comparison.P), Class: "pair"}
	if comparison.P < 0.05 {
		shown.Class += map[bool]string{true: " ahead", false: " behind"}[comparison.A12 > 0.5]
	}
	return shown
}

// fault is a distinct crash of an app, and how many runs of each strategy met it.
type fault struct {
	app, fingerprint, kind, message string
	runs                            map[string]int
}

func (r *Ranking) faults() (faults []*fault) {
	known := map[[2]string]*fault{}
	for _, run := range r.runs(r.Apps...) {
		for _, crash := range run.crashes {
			key := [2]string{run.app, crash.Fingerprint}
			if known[key] == nil {
				known[key] = &fault{run.app, crash.Fingerprint, crash.Kind, crash.Message, map[string]int{}}
				faults = append(faults, known[key])
			}
			known[key].runs[run.strategy]++
		}
	}
	return faults
}

func (r *Ranking) crashTable(app string) (tables []table) {
	crashes := table{Title: "Runs that met each crash", Head: append([]string{"crash"}, r.Strategies...)}
	for _, fault := range r.faults() {
		if fault.app != app {
			continue
		}
		row := []cell{{Text: fault.message, Note: fault.kind}}
		for _, strategy := range r.Strategies {
			row = append(row, cell{Text: strconv.Itoa(fault.runs[strategy]), Note: fmt.Sprint("of ", len(r.apps[app].runs[strategy]))})
		}
		crashes.Rows = append(crashes.Rows, row)
	}
	if len(crashes.Rows) == 0 {
		return nil
	}
	return []table{crashes}
}
