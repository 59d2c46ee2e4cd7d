package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

func runCommand() *cobra.Command {
	flags := settings.New()
	command := &cobra.Command{
		Use:               "run SPEC",
		Short:             "Generate strings, drive them, shrink what fails, and report",
		Example:           "  guispec run todomvc.spec --app http://localhost:3000/\n  guispec run calculator.spec --time 1m --keep-going",
		Args:              takes(1, 1),
		ValidArgsFunction: completeFiles("spec"),
		RunE: func(command *cobra.Command, arguments []string) error {
			loaded, err := job.Load(arguments[0], flags)
			if err != nil {
				return err
			}
			work, err := loaded.PrepareRun()
			if err != nil {
				return err
			}
			loaded.Announce = func(census gen.Census) { fmt.Printf("%s\n\n", reports.Census(census, loaded.Settings.Search.Length)) }
			fmt.Printf("%s: %s, seed %d\n\n", arguments[0], loaded.Settings.Strategy, loaded.Settings.Search.Seed)
			return perform(command.Context(), loaded, work)
		},
	}
	offer(command, flags, settings.VerifyFlags, settings.SearchFlags, settings.RunFlags, settings.SplitFlags, settings.ShrinkFlags, settings.SensorFlags, []string{"calibrate"}, settings.DeviceFlags)
	return command
}

func offer(command *cobra.Command, flags *settings.Settings, groups ...[]string) {
	flags.Offer(command.Flags(), groups...)
	for name, choices := range map[string][]string{"strategy": gen.StrategyNames(), "clock": {"skip", "real"}, "device": {"desktop", "phone", "tablet"}} {
		// It fails only for a flag that this command does not have.
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

func replayCommand() *cobra.Command {
	flags := settings.New()
	var events eventsCall
	var adbFile string
	var update bool
	command := &cobra.Command{
		Use:     "replay [SPEC] [FILE|DIR...]",
		Short:   "Rerun recorded or typed strings",
		Example: "  guispec replay todomvc.spec guispec-out/failures\n  guispec replay calculator.spec --events 'Digit(1) Equals'",
		RunE: func(command *cobra.Command, arguments []string) error {
			if update && !slices.ContainsFunc(arguments, holdsEvents) && len(arguments) < 2 {
				return verifier.Wrongf("--update rewrites files: name an .events file or a folder")
			}
			specPath, recordings, err := events.read(command, arguments)
			if err != nil {
				return err
			}
			if asked, isOfDiff, err := job.DiffOf(specPath, recordings, flags.App); err != nil {
				return err
			} else if isOfDiff {
				return compareBuilds(command, asked, flags)
			}
			loaded, err := replayer(command, specPath, recordings, flags)
			if err != nil {
				return err
			}
			work, err := loaded.PrepareReplay(recordings, update)
			if err == nil && adbFile != "" {
				err = loaded.ExportADB(adbFile)
			}
			if err != nil {
				return err
			}
			return perform(command.Context(), loaded, work)
		},
	}
	events.offer(command)
	command.Flags().BoolVar(&update, "update", false, "rewrite each file's expected lines as the spec now has them")
	command.Flags().StringVar(&adbFile, "adb", "", "write an Android app's strings to this `file` as adb commands")
	offer(command, flags, settings.VerifyFlags, settings.SplitFlags, settings.SensorFlags, settings.DeviceFlags)
	// A replay runs every string as it is written, so these are accepted and change nothing.
	for _, name := range []string{"keep-going", "no-shrink"} {
		flags.Offer(command.Flags(), []string{name})
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}
