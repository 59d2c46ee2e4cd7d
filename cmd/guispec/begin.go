package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
)

// call is a command line as far as it can be read, whatever is wrong with it.
type call struct {
	flags     map[string][]string
	arguments []string
}

func readCall(command *cobra.Command, arguments []string) call {
	read, lenient := call{flags: map[string][]string{}}, pflag.NewFlagSet("", pflag.ContinueOnError)
	lenient.SetOutput(io.Discard)
	lenient.ParseErrorsAllowlist.UnknownFlags = true
	command.InitDefaultHelpFlag()
	command.Flags().VisitAll(lenient.AddFlag)
	// Cobra says what is wrong, and ParseAll sets no flag.
	_ = lenient.ParseAll(arguments, func(flag *pflag.Flag, value string) error {
		read.flags[flag.Name] = append(read.flags[flag.Name], value)
		return nil
	})
	read.arguments = lenient.Args()
	return read
}

func (c call) last(flag, usual string) string {
	all := append([]string{usual}, c.flags[flag]...)
	return all[len(all)-1]
}

// begin comes before the call is judged. It removes an earlier run's verdict, so that no
// wrong flag, error or kill can leave that standing for this run's.
func begin(root *cobra.Command, arguments []string) error {
	command, rest, err := root.Find(arguments)
	if err != nil || !slices.Contains([]string{"run", "replay", "features", "explore", "diff", "report", "check"}, command.Name()) {
		return nil //nolint:nilerr // Cobra says what is wrong.
	}
	asked := readCall(command, rest)
	if asked.flags["help"] != nil || asked.flags["steps"] != nil || asked.flags["accept"] != nil && areNumbers(asked.arguments) {
		return nil
	}
	if folder := asked.last("ran-in", ""); folder != "" && asked.isOnlyIn(folder) {
		if err := os.Chdir(folder); err != nil {
			return err
		}
	}
	out := asked.last("out", command.Flags().Lookup("out").DefValue)
	if command.Name() == "check" && asked.flags["trace"] == nil || command.Name() == "report" && job.HoldsResult(out, asked.arguments) {
		return nil
	}
	err = output.Withdraw(out)
	for _, file := range formatFiles(asked.last("format", "")) {
		err = cmp.Or(err, output.RemoveOwn(file))
	}
	return err
}

// afterPath matches what may follow the path of a page or a feature.
var afterPath = regexp.MustCompile(`[?#].*|:\d+$`)

// isOnlyIn reports whether the call names a file that the folder has and the working folder lacks.
func (c call) isOnlyIn(folder string) bool {
	named := slices.Concat(c.arguments, c.flags["spec"], c.flags["app"], c.flags["graph"], c.flags["capabilities"], c.flags["storage-state"])
	for _, line := range c.flags["events"] {
		if app, err := strconv.Unquote(strings.TrimPrefix(line, "app ")); err == nil {
			named = append(named, app)
		}
	}
	return slices.ContainsFunc(named, func(path string) bool {
		path = afterPath.ReplaceAllString(path, "")
		_, here := os.Stat(path)
		_, there := os.Stat(filepath.Join(folder, path))
		return path != "" && here != nil && there == nil
	})
}

// offerRanIn adds the flag that begin reads.
func offerRanIn(commands ...*cobra.Command) []*cobra.Command {
	for _, command := range commands {
		command.Flags().String("ran-in", "", "work in this `folder` if the files named are there and not here; a report's commands have it")
	}
	return commands
}
