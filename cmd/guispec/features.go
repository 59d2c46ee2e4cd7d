package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/features/steps"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func featuresCommand() *cobra.Command {
	flags := settings.New()
	options := steps.Options{Output: os.Stdout, Color: hasColor(os.Stdout)}
	var listed string
	command := &cobra.Command{
		Use:               "features [PATH...]",
		Short:             "Run Gherkin features against their specs",
		Example:           "  guispec features features/ --app http://localhost:3000/ --tags '~@slow'\n  guispec features --steps todomvc.spec",
		ValidArgsFunction: completeFiles("feature"),
		RunE: func(command *cobra.Command, paths []string) error {
			if command.Flags().Changed("steps") {
				if len(paths) > 0 {
					return verifier.Wrongf("--steps lists one spec's phrases and runs nothing, so it takes no PATH")
				}
				return listPhrases(listed)
			}
			options.Paths = paths
			if len(paths) == 0 {
				options.Paths = []string{"features"}
				if _, err := os.Stat(options.Paths[0]); errors.Is(err, os.ErrNotExist) {
					return verifier.Wrongf("there is no folder features here; name a .feature file or a folder of them")
				}
			}
			// A formatter that writes to standard output has it to itself, so that its JSON or XML stays whole.
			var summary io.Writer = os.Stderr
			if options.Format == "" || !slices.ContainsFunc(strings.Split(options.Format, ","), func(format string) bool { return !strings.Contains(format, ":") }) {
				summary, options.Ended = os.Stdout, scenarioLister()
			}
			var outcome job.Outcome
			var err error
			unwritten := withFormatFiles(options.Format, func(formats string) {
				options.Format = formats
				outcome, err = steps.Run(command.Context(), options, flags)
			})
			if unwritten != nil && err == nil {
				// The reports must not say that a command which fails has passed.
				if outcome.Result != nil && outcome.Result.Verdict == verifier.Pass {
					outcome.Result, unwritten = nil, errors.Join(unwritten, output.Withdraw(flags.Out))
				}
				err = unwritten
			}
			if outcome.Result != nil && outcome.Result.Steps > 0 {
				fmt.Fprintf(summary, "\nseed %d\n\n", outcome.Result.Seed)
			}
			return summarize(summary, outcome, err)
		},
	}
	command.Flags().StringVar(&listed, "steps", "", "list the phrases of this `spec`, and the built-in steps")
	command.Flags().StringVar(&options.Spec, "spec", "", "the `spec` for scenarios that choose none")
	command.Flags().StringVarP(&options.Tags, "tags", "t", "", "run the scenarios that match a `filter`: @a,@b for either, @a && @b for both, ~@a for not")
	command.Flags().StringVarP(&options.Format, "format", "f", "", "godog's `formatters`, such as pretty or cucumber:FILE, set apart by commas")
	offer(command, flags, settings.VerifyFlags, []string{"seed", "only", "disturb", "workers"}, settings.ShrinkFlags, settings.SensorFlags, settings.DeviceFlags)
	return command
}

func scenarioLister() func(feature, scenario string, verdict verifier.Verdict) {
	current := ""
	return func(feature, scenario string, verdict verifier.Verdict) {
		if feature != current {
			current = feature
			fmt.Println(reports.Harmless(feature))
		}
		fmt.Printf("  %s  %s\n", reports.Terminal{Color: hasColor(os.Stdout)}.Verdict(verdict), reports.Harmless(scenario))
	}
}

func listPhrases(path string) error {
	loaded, err := spec.Load(path)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, entry := range phrases.List(loaded) {
		if entry.Types != "" {
			entry.Help += "(" + entry.Types + ")"
		}
		fmt.Fprintf(table, "%s\t%s\n", reports.Harmless(entry.Phrase), entry.Help)
	}
	return table.Flush()
}
