package rank

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/command/output"
)

// Write writes the page and the CSV files into a folder, and returns the page's path. It writes none if a user's file is in the way of one.
func (r *Ranking) Write(path string) (string, error) {
	const page = "rank.html"
	files := map[string]func(io.Writer) error{page: r.writePage}
	for name, fill := range map[string]func(addRow){"scores": r.scoreRows, "runs": r.runRows, "pairs": r.pairRows, "curves": r.curveRows, "crashes": r.crashRows} {
		files["rank-"+name+".csv"] = func(file io.Writer) error { return writeCSV(file, fill) }
	}
	names := slices.Sorted(maps.Keys(files))
	folder, err := output.OpenFolder(path)
	if err == nil {
		err = folder.Reserve(names...)
	}
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if err := folder.WriteFile(name, files[name]); err != nil {
			return "", err
		}
	}
	return folder.Path(page), nil
}

// addRow takes texts and numbers, and nil for an empty cell.
type addRow func(values ...any)

func writeCSV(file io.Writer, fill func(addRow)) error {
	writer := csv.NewWriter(file)
	fill(func(values ...any) {
		cells := make([]string, len(values))
		for index, value := range values {
			switch value := value.(type) {
			case nil:
			case float64:
				cells[index] = strconv.FormatFloat(value, 'g', 9, 64)
			default:
				cells[index] = inert(fmt.Sprint(value))
			}
		}
		_ = writer.Write(cells) // Error returns it below.
	})
	writer.Flush()
	return writer.Error()
}

// inert puts an apostrophe before a text that a spreadsheet would take for a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

func when(known bool, value any) any {
	if !known {
		return nil
	}
	return value
}

func stopCell(stop int) any {
	if stop == End {
		return "end"
	}
	return stop
}

func (r *Ranking) scoreRows(add addRow) {
	add("scope", "name", "measure", "at", "strategy", "score", "rank", "runs", "missing", "unfinished", "events", "seconds")
	lines := r.lines()
	for _, scope := range r.scopes() {
		efforts := make([]effort, len(lines))
		for index, line := range lines {
			efforts[index] = r.effort(line, scope.apps)
		}
		for _, measure := range r.measures {
			for _, stop := range r.stopsOf(measure) {
				for index, score := range r.standings(measure, stop, scope.apps) {
					if spent := efforts[index]; score.Known {
						add(scope.kind, scope.name, measure, stopCell(stop), lines[index], score.Value, when(score.rank > 0, score.rank),
							spent.runs, score.Missing, score.Unfinished, spent.events, spent.seconds)
					}
				}
			}
		}
	}
}

func (r *Ranking) runRows(add addRow) {
	add("app", "strategy", "seed", "measure", "at", "score", "reached", "total", "length", "events", "seconds", "error", "file")
	for _, run := range r.runs(r.Apps...) {
		for _, measure := range r.measures {
			for _, stop := range r.stopsOf(measure) {
				if reached, total, known := r.apps[run.app].count(run, measure, overEvents, float64(stop)); known {
					add(run.app, run.strategy, run.seed, measure, stopCell(stop), valueOf(measure, reached, total), reached, total,
						when(run.length > 0, run.length), when(!run.eventless, run.events), when(!run.timeless, run.seconds), run.failure, run.path)
				}
			}
		}
	}
}

func (r *Ranking) pairRows(add addRow) {
	add("app", "measure", "at", "first", "second", "first_runs", "second_runs", "u", "p", "exact", "a12", "effect")
	for _, app := range r.Apps {
		runs := r.apps[app].runs
		for _, measure := range r.measures {
			for _, stop := range r.stopsOf(measure) {
				for index, first := range r.Strategies {
					for _, second := range r.Strategies[index+1:] {
						if pair, ok := r.Compare(measure, stop, app, first, second); ok {
							add(app, measure, stopCell(stop), first, second, len(runs[first]), len(runs[second]), pair.U, pair.P, pair.Exact, pair.A12, pair.Effect())
						}
					}
				}
			}
		}
	}
}

func (r *Ranking) curveRows(add addRow) {
	add("scope", "name", "measure", "strategy", "axis", "at", "score")
	for _, scope := range r.scopes() {
		for _, over := range []axis{overEvents, overTime} {
			for _, series := range r.curves(r.headline, over, scope.apps) {
				for index, point := range series.points {
					add(scope.kind, scope.name, r.headline, series.strategy, over, point, series.values[index])
				}
			}
		}
	}
}

func (r *Ranking) crashRows(add addRow) {
	add("app", "fingerprint", "kind", "message", "strategy", "met_in", "runs")
	for _, fault := range r.faults() {
		for _, strategy := range r.Strategies {
			if met := fault.runs[strategy]; met > 0 {
				add(fault.app, fault.fingerprint, fault.kind, fault.message, strategy, met, len(r.apps[fault.app].runs[strategy]))
			}
		}
	}
}
