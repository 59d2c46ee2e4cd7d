package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

// eventsCall reads the arguments of a command that takes a spec, if its events need one, and files of events or --events.
type eventsCall struct{ typed []string }

func (c *eventsCall) offer(command *cobra.Command) {
	command.ValidArgsFunction = completeFiles("spec", "events")
	command.Args = func(command *cobra.Command, arguments []string) error {
		if c.typed != nil {
			return nil
		}
		return takes(1, math.MaxInt)(command, arguments)
	}
	command.Flags().StringArrayVar(&c.typed, "events", nil, "the `events`, set apart by spaces; each use is one line of an .events file")
}

func (c *eventsCall) load(command *cobra.Command, arguments []string, flags *settings.Settings) (*job.Job, []job.Recording, error) {
	specPath, recordings, err := c.read(command, arguments)
	if err != nil {
		return nil, nil, err
	}
	loaded, err := replayer(command, specPath, recordings, flags)
	return loaded, recordings, err
}

// read returns the spec's path, which may be empty, and the strings.
func (c *eventsCall) read(command *cobra.Command, arguments []string) (string, []job.Recording, error) {
	specPath, paths := "", arguments
	if len(arguments) > 0 && !holdsEvents(arguments[0]) {
		specPath, paths = arguments[0], arguments[1:]
	}
	if index := slices.IndexFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".spec") }); index >= 0 {
		return "", nil, verifier.Wrongf("%s is a second spec: %s takes one spec, and then .events files or folders", paths[index], command.Name())
	}
	recordings, err := recordingsOf(command, paths, c.typed)
	return specPath, recordings, err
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
		return nil, verifier.Wrongf("these events need their spec: guispec %s SPEC %s", command.Name(), cmp.Or(recordings[index].File, "--events EVENTS"))
	case app == "":
		return job.Load(specPath, flags)
	case !command.Flags().Changed("app"):
		if err = cmp.Or(err, command.Flags().Set("app", app)); err != nil {
			return nil, err
		}
	}
	return job.Bare(cmp.Or(specPath, madeUnder), flags)
}

func recordingsOf(command *cobra.Command, paths []string, typed []string) ([]job.Recording, error) {
	recordings, err := job.ReadRecordings(paths...)
	switch {
	case err != nil:
		return nil, err
	case typed != nil:
		cases, err := gen.Parse("--events", strings.Join(typed, "\n"))
		return append(recordings, job.Recording{Cases: cases}), err
	case len(paths) == 0:
		return nil, verifier.Wrongf("there is nothing to %s: name an .events file or a folder, or give --events", command.Name())
	case len(recordings) == 0:
		return nil, verifier.Wrongf("there is no .events file in %s", strings.Join(paths, " or "))
	}
	return recordings, nil
}
