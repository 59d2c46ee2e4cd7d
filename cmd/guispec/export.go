package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

// testName matches the files that Playwright takes for tests unless it is told otherwise.
var testName = regexp.MustCompile(`\.(spec|test)\.[cm]?[jt]sx?$`)

func exportCommand() *cobra.Command {
	flags := settings.New()
	var events eventsCall
	var to destination
	var withoutProperties bool
	command := &cobra.Command{
		Use:     "export [SPEC] [FILE|DIR...]",
		Short:   "Write strings as a Playwright test that needs no guispec",
		Example: "  guispec export todomvc.spec guispec-out/failures -o failures.spec.js",
		RunE: func(command *cobra.Command, arguments []string) error {
			loaded, recordings, err := events.load(command, arguments, flags)
			if err != nil {
				return err
			}
			if filepath.Ext(to.path) == ".events" {
				return verifier.Wrongf("-o %s would put a test in an .events file; choose a name such as failure.spec.js", to.path)
			}
			if err := to.check(append(arguments, flags.App, loaded.Settings.Device.StorageState)...); err != nil {
				return err
			}
			text, err := loaded.Export(recordings, filepath.Dir(to.path), withoutProperties)
			if err == nil {
				err = to.write(output.Text(text))
			}
			if err == nil && to.path != "" && to.path != "-" && !testName.MatchString(to.path) {
				fmt.Fprintf(os.Stderr, "warning: Playwright passes over %s unless its name ends in .spec.js or the like\n", to.path)
			}
			return err
		},
	}
	events.offer(command)
	to.offer(command, "write the test to this `file`, such as failure.spec.js")
	command.Flags().BoolVar(&withoutProperties, "without-properties", false, "export a spec that has properties of the traffic, which the test cannot judge")
	offer(command, flags, []string{"app", "browser-flags", "device", "viewport", "locale", "timezone", "headers", "cookies", "storage-state", "insecure", "origins", "startup", "clock", "timeout"})
	// The rest of a repeat command says where guispec runs, so it is accepted and changes nothing.
	for _, name := range []string{"out", "browser", "headed", "attach", "clear-storage", "webdriver", "capabilities"} {
		flags.Offer(command.Flags(), []string{name})
		command.Flags().Lookup(name).Hidden = true
	}
	return command
}
