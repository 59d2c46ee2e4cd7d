package main

import (
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
)

func reportCommand() *cobra.Command {
	flags := settings.New()
	command := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Merge the results of shards or of several runs into one report",
		Example: "  guispec report shard-1 shard-2 --out merged",
		Args:    takes(1, math.MaxInt),
		RunE: func(_ *cobra.Command, paths []string) error {
			outcome, err := job.Merge(paths, flags.Out)
			return summarize(os.Stdout, outcome, err)
		},
	}
	offer(command, flags, []string{"out"})
	return command
}
