package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	var typed []string
	var adbFile string
	var update bool
	command := &cobra.Command{
		Use:     "replay [SPEC] [FILE|DIR...]",
		Short:   "Rerun recorded or typed strings",
		Example: "  guispec replay todomvc.spec guispec-out/failures\n  guispec replay calculator.spec --events 'Digit(1) Equals'",
		Args: func(command *cobra.Command, arguments []string) error {
			if typed != nil {
				return nil
			}
			return takes(1, math.MaxInt)(command, arguments)
		},
		ValidArgsFunction: completeFiles("spec", "events"),
		RunE: func(command *cobra.Command, arguments []string) error {
			specPath, paths := "", arguments
			if len(arguments) > 0 && !holdsEvents(arguments[0]) {
				specPath, paths = arguments[0], arguments[1:]
			}
			if index := slices.IndexFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".spec") }); index >= 0 {
				return verifier.Wrongf("%s is a second spec: replay takes one spec, and then .events files or folders", paths[index])
			}
			if update && len(paths) == 0 {
				return verifier.Wrongf("--update rewrites files: name an .events file or a folder")
			}
			recordings, err := recordingsOf(paths, typed)
			if err != nil {
				return err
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
	command.Flags().StringArrayVar(&typed, "events", nil, "the `events` to run, set apart by spaces; each use is one line of an .events file")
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

func holdsEvents(path string) bool {
	info, err := os.Stat(path)
	return strings.EqualFold(filepath.Ext(path), ".events") || err == nil && info.IsDir()
}

// replayer loads the spec, or does without one for files that name their app.
func replayer(command *cobra.Command, specPath string, recordings []job.Recording, flags *settings.Settings) (*job.Job, error) {
	app, madeUnder, err := job.RawApp(recordings)
	switch {
	case app == "" && specPath == "":
		index := slices.IndexFunc(recordings, func(recording job.Recording) bool { return recording.Cases[0].App == "" })
		return nil, verifier.Wrongf("these events need their spec: guispec replay SPEC %s", cmp.Or(recordings[index].File, "--events EVENTS"))
	case app == "":
		return job.Load(specPath, flags)
	case !command.Flags().Changed("app"):
		if err = cmp.Or(err, command.Flags().Set("app", app)); err != nil {
			return nil, err
		}
	}
	return job.Bare(cmp.Or(specPath, madeUnder), flags)
}

func recordingsOf(paths []string, typed []string) ([]job.Recording, error) {
	recordings, err := job.ReadRecordings(paths...)
	switch {
	case err != nil:
		return nil, err
	case typed != nil:
		cases, err := gen.Parse("--events", strings.Join(typed, "\n"))
		return append(recordings, job.Recording{Cases: cases}), err
	case len(paths) == 0:
		return nil, verifier.Wrongf("there is nothing to replay: name an .events file or a folder, or give --events")
	case len(recordings) == 0:
		return nil, verifier.Wrongf("there is no .events file in %s", strings.Join(paths, " or "))
	}
	return recordings, nil
}
