package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

func snapshotCommand() *cobra.Command {
	flags := settings.New()
	var file destination
	var specPath string
	command := &cobra.Command{
		Use:   "snapshot APP",
		Short: "Write the app's widget tree as XML",
		Long:  "Write the app's widget tree as XML. An APP that is an .xml file is a saved Android dump, which needs no device.",
		Example: "  guispec snapshot http://localhost:3000/ -o start.xml\n  guispec snapshot --spec shop.spec -o start.xml\n" +
			"  guispec snapshot window_dump.xml -o start.xml",
		Args: func(command *cobra.Command, arguments []string) error {
			if specPath != "" {
				return takes(0, 1)(command, arguments)
			}
			return takes(1, 1)(command, arguments)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := file.check(append(arguments, specPath)...); err != nil {
				return err
			}
			loaded, err := spec.Parse("", "")
			if specPath != "" {
				loaded, err = spec.Load(specPath)
			}
			if err != nil {
				return err
			}
			if len(arguments) > 0 && target.IsLocal(arguments[0]) && strings.EqualFold(filepath.Ext(arguments[0]), ".xml") {
				tree, err := job.ReadSnapshot(arguments[0])
				if err != nil {
					return err
				}
				return file.write(loaded.Masker().Tree(tree).WriteXML)
			}
			session, err := job.New(loaded, flags)
			if err != nil {
				return err
			}
			if len(arguments) > 0 {
				session.Settings.App, session.Settings.Apps = arguments[0], arguments
			}
			tree, err := session.FirstSnapshot(command.Context())
			if err != nil {
				return err
			}
			return file.write(loaded.Masker().Tree(tree).WriteXML)
		},
	}
	file.offer(command, "the `file` to write (default: standard output)")
	command.Flags().StringVar(&specPath, "spec", "", "start the app as this `spec` does, with its options, setup and ready")
	offer(command, flags, settings.DeviceFlags)
	return command
}

func genCommand() *cobra.Command {
	flags := settings.New()
	var file destination
	var stored string
	command := &cobra.Command{
		Use:               "gen SPEC",
		Short:             "Write strings with their expected states",
		Example:           "  guispec gen calculator.spec --snapshot start.xml --cases 5 -o strings.events",
		Args:              takes(1, 1),
		ValidArgsFunction: completeFiles("spec"),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := file.check(arguments[0], stored, flags.App); err != nil {
				return err
			}
			loaded, err := job.Load(arguments[0], flags)
			if err != nil {
				return err
			}
			var tree *snapshot.Tree
			if stored != "" {
				tree, err = job.ReadSnapshot(stored)
			} else if loaded.HasApp() {
				tree, err = loaded.FirstSnapshot(command.Context())
			}
			var summary string
			var missed []gen.Missed
			loaded.Announce = func(census gen.Census) {
				fmt.Fprintln(os.Stderr, reports.Census(census, loaded.Settings.Search.Length))
			}
			if err == nil {
				err = file.write(func(output io.Writer) (err error) {
					summary, missed, err = loaded.Generate(command.Context(), output, tree)
					return err
				})
			}
			if err != nil {
				return loaded.Spec.Masker().Error(err)
			}
			for _, left := range missed {
				fmt.Fprintf(os.Stderr, "warning: %s %s %s\n", left.Kind, reports.Harmless(left.Name), left.Reason)
			}
			fmt.Fprintln(os.Stderr, "wrote "+summary)
			return nil
		},
	}
	file.offer(command, "the `file` to write (default: standard output)")
	command.Flags().StringVar(&stored, "snapshot", "", "start the model from this stored `file` (default: from the app)")
	offer(command, flags, []string{"app"}, settings.SearchFlags, settings.DeviceFlags)
	return command
}

func keepCommand() *cobra.Command {
	var specPath string
	command := &cobra.Command{
		Use:               "keep FILE...",
		Short:             "Move a failure to the regressions folder beside its spec",
		Example:           "  guispec keep guispec-out/failures/show-input-value.events",
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: completeFiles("events"),
		RunE: func(_ *cobra.Command, arguments []string) error {
			return job.Keep(arguments, specPath, func(from, to string) { fmt.Printf("kept %s as %s\n", from, to) })
		},
	}
	command.Flags().StringVar(&specPath, "spec", "", "the `spec` that the files belong to (default: the one whose run wrote them)")
	return command
}
