// Command guispec tests a user interface against a spec. docs/commands.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
)

// The exit codes.
const (
	exitConforms   = 0
	exitDeparts    = 1
	exitWrongInput = 2
	exitUnfinished = 3
)

// errDeparts ends a command whose summary has already said what is wrong with the app.
var errDeparts = errors.New("the app does not conform")

func main() { os.Exit(execute(interruptible(), os.Args[1:])) }

func execute(ctx context.Context, arguments []string) int {
	// Whatever cobra refuses before a command begins is a wrong call.
	begun := false
	root := &cobra.Command{
		Use:   "guispec",
		Short: "Test a user interface against a short spec",
		Long: `guispec generates strings of events from a .spec, drives them on the real app,
and reports where the app and the spec part.

Exit codes: 0 the app conforms; 1 it does not; 2 the call, the spec or an input
file is wrong; 3 the run could not be finished.`,
		Version: job.Version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { begun = true },
	}
	root.SetArgs(arguments)
	root.AddCommand(offerRanIn(runCommand(), replayCommand(), featuresCommand(), exploreCommand(), diffCommand())...)
	root.AddCommand(initCommand(), checkCommand(), fmtCommand(), genCommand(), snapshotCommand(), keepCommand(), reportCommand(), graphCommand(), rankCommand(), uiCommand(), loginCommand(), exportCommand())
	root.AddCommand(recordCommand())
	root.AddCommand(lspCommand())
	refuseUnknownTopics(root)
	root.AddCommand(specTopic())
	root.SetFlagErrorFunc(suggestFlag)
	if err := begin(root, arguments); err != nil {
		fmt.Fprintln(os.Stderr, "guispec: "+reports.Harmless(err.Error()))
		return exitUnfinished
	}
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil && len(arguments) == 0:
		return exitWrongInput
	case err == nil:
		return exitConforms
	case errors.Is(err, errDeparts):
		return exitDeparts
	case !begun:
		fmt.Fprintf(os.Stderr, "guispec: %s\nSee `%s --help`.\n", reports.Harmless(err.Error()), command.CommandPath())
		return exitWrongInput
	}
	prefix := "guispec: "
	if hasPlace(err) {
		prefix = ""
	}
	fmt.Fprintln(os.Stderr, prefix+reports.Harmless(err.Error()))
	if verifier.IsInputError(err) {
		return exitWrongInput
	}
	return exitUnfinished
}

// suggestFlag adds the flag that a mistyped one is closest to. It does not repeat what may be a credential.
func suggestFlag(command *cobra.Command, err error) error {
	if invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err); isInvalid {
		if name := invalid.GetFlag().Name; name == "headers" || name == "cookies" {
			return fmt.Errorf("--%s: %w", name, invalid.Unwrap())
		}
	}
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, snapshot.DidYouMean("--"+unknown.GetSpecifiedName(), names))
}

// refuseUnknownTopics makes a wrong call of an unknown shell or help topic, which cobra would answer with help and success.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			// Cobra checks the arguments only of a command that can run.
			command.Run = func(*cobra.Command, []string) {}
			command.Args = func(*cobra.Command, []string) error {
				return errors.New("expected: guispec completion bash|fish|powershell|zsh")
			}
		}
	}
}
