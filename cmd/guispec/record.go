package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func recordCommand() *cobra.Command {
	asked := job.Taking{Flags: settings.New(), Opened: func() <-chan struct{} {
		return awaitEnter("Do the job once or twice in the window. Then press Enter here, or close the window.")
	}}
	var setupPath string
	command := &cobra.Command{
		Use:     "record [URL]",
		Short:   "Use the app in a window, and get a spec of what you did",
		Example: "  guispec record http://localhost:3000/ -o shop.spec\n  guispec record -o shop.spec    # adds to it",
		Args:    takes(0, 1),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := takeApp(command, arguments); err != nil {
				return err
			}
			asked.Path = cmp.Or(asked.Path, specNameFor(asked.Flags.App))
			written, err := readOwnSpec(asked.Path, asked.Flags.App)
			if err != nil {
				return err
			}
			if asked.Text = written; setupPath != "" && !strings.Contains(written, job.UseLine(asked.Path, setupPath)) {
				if written != "" && !strings.HasSuffix(written, "\n") {
					asked.Text += "\n"
				}
				asked.Text += job.UseLine(asked.Path, setupPath) + "\n"
			}
			progress := reports.NewProgress(os.Stderr, hasColor(os.Stderr))
			asked.Progress = progress.Show
			taken, err := job.Record(command.Context(), asked)
			progress.Clear()
			if taken == nil {
				return err
			}
			return errors.Join(err, saveRecording(asked, written, taken))
		},
	}
	command.Flags().StringVarP(&asked.Path, "output", "o", "", "the spec `file` to write, or to add to (default: named after the app)")
	command.Flags().StringVar(&setupPath, "spec", "", "a `spec` with serve, reset and the like, which the recorded one will use")
	offer(command, asked.Flags, []string{"app", "time", "seed"}, settings.DeviceFlags)
	command.Flags().Lookup("time").Usage = "about how long to try the actions in other orders (default 30s); a slow app takes longer"
	return command
}

// readOwnSpec returns the text of a spec that can be added to, which is empty if there is none yet.
func readOwnSpec(path, app string) (string, error) {
	const mostBytes = 1 << 20
	info, err := os.Stat(path)
	switch {
	case path == "-":
		return "", verifier.Wrongf("record writes three files: name the spec with -o")
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err == nil && (!info.Mode().IsRegular() || info.Mode().Perm()&0o200 == 0):
		return "", verifier.Wrongf("%s is not a file that can be written: name another with -o", path)
	}
	if err := checkUnread(path, app); err != nil {
		return "", err
	}
	return spec.ReadText(path, mostBytes)
}

// saveRecording adds to the spec, which held the written text as the recording began, and prints what cannot be saved.
func saveRecording(asked job.Taking, written string, taken *job.Taken) (err error) {
	var paths []string
	if added := strings.TrimPrefix(taken.Text, written); taken.Text != "" && strings.TrimSpace(added) != "" {
		if err = appendText(asked.Path, added); err != nil {
			fmt.Print(added)
		} else {
			paths = []string{asked.Path}
		}
	}
	beside, unsaved := taken.SaveBeside(asked.Path)
	if unsaved != nil {
		fmt.Print(taken.Events)
	}
	if paths = append(paths, beside...); paths != nil {
		fmt.Printf("Wrote %s\n\n", reports.Harmless(strings.Join(paths, ", ")))
	}
	if taken.Text != "" {
		printSummary(os.Stdout, taken.Summary, asked.Path, asked.Flags)
	}
	return errors.Join(err, unsaved)
}

// appendText adds to a file as it is now, in its encoding and with its line endings.
func appendText(path, added string) error {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := textfile.Decode(path, content)
	if err != nil {
		return err
	}
	if ending := textfile.LineEnding.Find(text); ending != nil {
		added = strings.ReplaceAll(added, "\n", string(ending))
	}
	return output.WriteFile(path, output.Text(string(textfile.EncodeLike(content, append(bytes.Clone(text), added...)))))
}
