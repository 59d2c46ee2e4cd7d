package rank

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/guispec/guispec/reports"
)

// Summarize writes the overall table and the first warnings, for a terminal.
func (r *Ranking) Summarize(output io.Writer) error {
	const mostWarnings = 10
	oneLine := func(text string) string { return reports.Harmless(strings.ReplaceAll(text, "\n", " ")) }
	columns := tabwriter.NewWriter(output, 0, 0, 3, ' ', 0)
	overview := r.overview(r.Apps)
	fmt.Fprintf(columns, "Ranked by %s: %s\n\n  %s\n", r.headline.title(), r.extent(), strings.Join(overview.Head, "\t"))
	for _, row := range overview.Rows {
		var texts []string
		for _, cell := range row {
			if cell.Note != "" {
				cell.Note = " (" + strings.TrimPrefix(cell.Note, "#") + ")"
			}
			texts = append(texts, oneLine(cell.Text+cell.Marks+cell.Note))
		}
		fmt.Fprintf(columns, "  %s\n", strings.Join(texts, "\t"))
	}
	fmt.Fprintf(columns, "\n  %s\n", strings.Join(append([]string{"(1) is the rank"}, r.footnotes()...), "; "))
	for _, warning := range r.Warnings[:min(len(r.Warnings), mostWarnings)] {
		fmt.Fprintf(columns, "  warning  %s\n", oneLine(warning))
	}
	if more := len(r.Warnings) - mostWarnings; more > 0 {
		fmt.Fprintf(columns, "  warning  and %d more, on the page\n", more)
	}
	return columns.Flush()
}

func (r *Ranking) extent() string {
	return reports.Count(len(r.runs(r.Apps...)), "run") + " on " + reports.Count(len(r.Apps), "app")
}
