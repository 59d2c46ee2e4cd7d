package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

func initCommand() *cobra.Command {
	flags := settings.New()
	var path, setupPath string
	var force bool
	command := &cobra.Command{
		Use:     "init [APP]",
		Short:   "Draft a spec from what the app does",
		Example: "  guispec init http://localhost:3000/ -o shop.spec\n  guispec init --spec server.spec -o shop.spec\n  guispec init desktop:galculator",
		Args:    takes(0, 1),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := takeApp(command, arguments); err != nil {
				return err
			}
			if path == "" {
				path = specNameFor(flags.App)
			}
			if err := cmp.Or(checkUnread(path, flags.App), checkFree(path, setupPath, force)); err != nil {
				return err
			}
			progress := reports.NewProgress(os.Stderr, hasColor(os.Stderr))
			made, err := job.DraftUnder(command.Context(), setupPath, path, flags, progress.Show)
			progress.Clear()
			if err != nil {
				return err
			}
			summary := os.Stdout
			if path == "-" {
				fmt.Print(made.Text)
				summary = os.Stderr
			} else if err := save(path, made.Text, force); err != nil {
				// A minute's work is not lost to a full disk, or to a file that has come meanwhile.
				fmt.Print(made.Text)
				return err
			} else {
				fmt.Printf("Wrote %s: %s\n\n", reports.Harmless(path), reports.Count(strings.Count(made.Text, "\n"), "line"))
			}
			printSummary(summary, made.Summary, path, flags)
			return nil
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "the `file` to write, or - for standard output (default: named after the app)")
	command.Flags().BoolVar(&force, "force", false, "replace the file if it is there")
	command.Flags().StringVar(&setupPath, "spec", "", "a `spec` with only setup, reset, ready, avoid and the like, which the draft will use")
	offer(command, flags, []string{"app", "time", "seed"}, settings.DeviceFlags)
	command.Flags().Lookup("time").Usage = "how long to explore (default 30s); trying the draft takes up to as long again"
	return command
}

// printSummary ends with the command that runs the spec, if that has a file.
func printSummary(to io.Writer, lines []string, path string, flags *settings.Settings) {
	for _, line := range lines {
		fmt.Fprintln(to, strings.TrimRight("  "+reports.Harmless(line), " "))
	}
	if path != "-" {
		fmt.Fprintln(to, "  Then:", flags.Line(func(word string) string { return word }, []string{"run", path}, settings.DeviceFlags))
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// specNameFor is the name of a local app or a program, and otherwise app.spec.
func specNameFor(app string) string {
	name := ""
	if command, isDesktop := strings.CutPrefix(app, "desktop:"); isDesktop {
		name = filepath.Base(append(strings.Fields(command), "")[0])
	} else if strings.HasPrefix(app, "android:") {
		name = app[strings.LastIndexAny(app, ".:")+1:]
	} else if target.IsLocal(app) {
		name = filepath.Base(backend.PathOf(app))
	}
	if name = strings.Trim(unsafeInName.ReplaceAllString(strings.TrimSuffix(name, filepath.Ext(name)), "-"), "-"); name == "" || name == "index" {
		name = "app"
	}
	return name + ".spec"
}

func checkFree(path, setupPath string, force bool) error {
	info, err := os.Lstat(path)
	if err != nil || path == "-" {
		return nil //nolint:nilerr // It is free, or writing it will say what is wrong.
	}
	existing, _ := os.Stat(path)
	setup, _ := os.Stat(setupPath)
	switch {
	case info.IsDir():
		return verifier.Wrongf("%s is a folder: name a file with -o", path)
	case os.SameFile(existing, setup):
		return verifier.Wrongf("%s is the spec that the draft will use: name another file with -o", path)
	case !force:
		return verifier.Wrongf("%s is there already: name another file with -o, or replace it with --force", path)
	}
	return nil
}

func save(path, text string, force bool) error {
	if err := checkFree(path, "", force); err != nil {
		return err
	}
	return output.WriteFile(path, output.Text(text))
}
