package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/verifier"
)

func exploreCommand() *cobra.Command {
	flags := settings.New()
	var specPath string
	var own job.Exploring
	command := &cobra.Command{
		Use:     "explore APP",
		Short:   "Test with no spec: reach as much of the app as it can, and shrink each crash",
		Example: "  guispec explore http://localhost:3000/ --time 1m\n  guispec explore android:com.example.app --graph app.apk",
		Args:    takes(0, 1),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := takeApp(command, arguments); err != nil {
				return err
			}
			loaded, err := job.Bare(specPath, flags)
			if err != nil {
				return err
			}
			if !loaded.HasApp() {
				return verifier.Wrongf("there is no app to explore: guispec explore APP")
			}
			work, err := loaded.PrepareExplore(own)
			if err != nil {
				return err
			}
			fmt.Printf("exploring: %s, seed %d\n\n", loaded.Settings.Strategy, loaded.Settings.Search.Seed)
			return perform(command.Context(), loaded, work)
		},
	}
	command.Flags().StringVar(&specPath, "spec", "", "honour this `spec`'s setup, reset, ready, avoid, ignore and option lines")
	command.Flags().StringVar(&own.Graph, "graph", "", "guide an Android run by this `file`: the app's APK, or a flow graph as JSON")
	command.Flags().StringVar(&own.Libraries, "libraries", "", "count the scripts and sources that match this `regexp` as libraries too")
	command.Flags().StringVar(&own.Name, "name", "", "the app's `name` in a ranking (default: its address)")
	flags.Offer(command.Flags(), []string{"strategy"})
	command.Flags().Lookup("strategy").Usage = "how to choose events: " + strings.Join(explore.Strategies(), ", ")
	_ = command.RegisterFlagCompletionFunc("strategy", cobra.FixedCompletions(explore.Strategies(), cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
	offer(command, flags, []string{"app", "out", "seed", "cases", "length"}, settings.RunFlags, settings.ShrinkFlags, settings.DeviceFlags)
	// An exploration always goes on after a crash.
	command.Flags().Lookup("keep-going").Hidden = true
	return command
}

// takeApp reads the command's argument, if it has one, as --app.
func takeApp(command *cobra.Command, arguments []string) error {
	switch {
	case len(arguments) == 0:
		return nil
	case command.Flags().Changed("app"):
		return verifier.Wrongf("the app is named twice: %s, and with --app", arguments[0])
	case strings.HasSuffix(arguments[0], ".spec"):
		return verifier.Wrongf("%s takes an app, and %s is a spec: give it with --spec", command.Name(), arguments[0])
	}
	return command.Flags().Set("app", arguments[0])
}
