package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
)

// preparationTime bounds a prepare line, which may be a build.
const preparationTime = 10 * time.Minute

var variablePattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*=`)

// commandOf takes the words that come before the program and have the form NAME=value as its environment.
func commandOf(ctx context.Context, words []string, folder string) *exec.Cmd {
	program := slices.IndexFunc(words, func(word string) bool { return !variablePattern.MatchString(word) })
	if program < 0 {
		program = len(words) - 1
	}
	command := exec.CommandContext(ctx, words[program], words[program+1:]...)
	command.Dir, command.WaitDelay = folder, time.Second
	command.Env = append(command.Environ(), words[:program]...)
	return command
}

// run runs a command to its end, with no shell. The group, if not nil, holds what it has left running.
func run(ctx context.Context, words []string, folder string, limit time.Duration, output io.Writer) (*child.Group, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took more than %s", limit))
	defer cancel()
	command := commandOf(ctx, words, folder)
	command.Stdout, command.Stderr = output, output
	group, err := child.Start(command)
	if err == nil {
		err = command.Wait()
	}
	// A command may start a server that keeps its output open.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return group, nil
	}
	if errors.As(err, new(*exec.ExitError)) {
		err = fmt.Errorf("%s: %w", command.Args[0], err)
	}
	return group, cmp.Or(context.Cause(ctx), err)
}

// Reset runs the command of a reset line. What that starts lives on.
func Reset(ctx context.Context, words []string, folder string, limit time.Duration) error {
	var said child.Tail
	group, err := run(ctx, words, folder, limit, &said)
	if group != nil {
		group.Release()
	}
	if lines := said.LastLines(); err != nil && ctx.Err() == nil && lines != "" {
		return fmt.Errorf("%w: %s", err, lines)
	}
	return err
}

// withLines adds the end of a program's output to its error.
func withLines(err error, lines []string) error {
	if strings.Join(lines, "") == "" {
		return err
	}
	return fmt.Errorf("%w. Its last lines:\n  %s", err, strings.Join(lines, "\n  "))
}
