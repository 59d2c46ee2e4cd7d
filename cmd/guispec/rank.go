package main

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/explore/rank"
	"github.com/guispec/guispec/reports"
)

func rankCommand() *cobra.Command {
	var options rank.Options
	var out string
	command := &cobra.Command{
		Use:   "rank DIR...",
		Short: "Compare strategies and tools by their coverage and crashes",
		Long: `Compares the runs in and under the folders: those of guispec explore, and other
tools' logs, saved as TOOL/PACKAGE.logcat or TOOL/PACKAGE/RUN.logcat.`,
		Example: "  guispec rank runs --at 50,500\n  guispec rank logs --baseline manual --categories apps.csv",
		Args:    takes(1, math.MaxInt),
		RunE: func(command *cobra.Command, paths []string) error {
			ranking, err := rank.Load(command.Context(), paths, options)
			if err != nil {
				return err
			}
			page, err := ranking.Write(out)
			if err != nil {
				return err
			}
			// The files hold the ranking, whether or not anyone reads the summary.
			_ = ranking.Summarize(os.Stdout)
			fmt.Printf("  report   %s\n", reports.Harmless(page))
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "guispec-out", "the `folder` for the page and the CSV files")
	flags.StringVar(&options.Measure, "measure", "", "the `name` of the measure to rank by (default beyond-loading, or statements for logs)")
	flags.IntSliceVar(&options.At, "at", nil, "also score after these `counts` of events, such as 50,500")
	flags.StringArrayVar(&options.Baselines, "baseline", nil, "show this `strategy` without ranking it; may be repeated")
	flags.StringVar(&options.Categories, "categories", "", "a CSV `file` with the columns app and category")
	return command
}
