package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

func checkCommand() *cobra.Command {
	flags, traceFlags := settings.New(), []string{"pcap", "probe", "calibrate", "strict", "out"}
	var stored, saved string
	command := &cobra.Command{
		Use:               "check SPEC",
		Short:             "Find the errors in a spec, or check its properties on a saved trace, with no device",
		Example:           "  guispec check todomvc.spec\n  guispec check todomvc.spec --snapshot start.xml\n  guispec check player.spec --trace guispec-out/trace.jsonl",
		Args:              takes(1, 1),
		ValidArgsFunction: completeFiles("spec"),
		RunE: func(command *cobra.Command, arguments []string) error {
			hasTrace := command.Flags().Changed("trace")
			if index := slices.IndexFunc(traceFlags, flags.Given); index >= 0 && !hasTrace {
				return verifier.Wrongf("--%s needs --trace", traceFlags[index])
			}
			verdict, err := job.Check(arguments[0], stored)
			for _, note := range verdict.Notes {
				note.Message = "warning: " + note.Message
				fmt.Println(reports.Harmless(note.Error()))
			}
			if err != nil {
				return err
			}
			fmt.Printf("%s: %s\n", arguments[0], verdict.Summary)
			if !hasTrace {
				return nil
			}
			loaded, err := job.Load(arguments[0], flags)
			if err != nil {
				return err
			}
			fmt.Println()
			outcome, err := loaded.CheckTrace(command.Context(), saved)
			return summarize(os.Stdout, outcome, err)
		},
	}
	command.Flags().StringVar(&stored, "snapshot", "", "also try the selectors on this stored `file`, and search the model from it")
	command.Flags().StringVar(&saved, "trace", "", "judge the properties on this trace `file` of an earlier run")
	offer(command, flags, traceFlags)
	command.Flags().Lookup("out").Usage, command.Flags().Lookup("out").DefValue = "with --trace, write reports to this `folder`", ""
	return command
}
