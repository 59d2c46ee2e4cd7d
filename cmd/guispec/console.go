package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func hasColor(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == ""
}

// hasPlace reports whether the error starts with a file's name, as editors expect.
func hasPlace(err error) bool {
	var problem *spec.Problem
	var problems spec.Problems
	return errors.As(err, &problem) || errors.As(err, &problems)
}

// takes accepts from least to most arguments, and shows the command's usage otherwise.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) < least || len(arguments) > most {
			return fmt.Errorf("expected: guispec %s", command.Use)
		}
		return nil
	}
}

func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// perform does a job's work with live progress, and writes its summary.
func perform(ctx context.Context, loaded *job.Job, work func(context.Context) error) error {
	progress := reports.NewProgress(os.Stderr, hasColor(os.Stderr))
	loaded.Progress = progress.Show
	outcome, err := loaded.Do(ctx, work)
	progress.Clear()
	return summarize(os.Stdout, outcome, err)
}

func summarize(to io.Writer, outcome job.Outcome, err error) error {
	result := outcome.Result
	if result == nil || err != nil && result.Steps == 0 && len(result.Failures) == 0 {
		return err
	}
	// The exit code and the files hold the verdict, whether or not anyone reads the summary.
	_ = reports.Terminal{Color: hasColor(os.Stdout), Report: outcome.Report}.Write(to, result)
	if err == nil && result.Verdict != verifier.Pass {
		return errDeparts
	}
	return err
}
