package backend

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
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

// Run runs a command to its end, with no shell. The error holds the last lines of its output.
func Run(ctx context.Context, words []string, folder string, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took more than %s", limit))
	defer cancel()
	command := commandOf(ctx, words, folder)
	var said child.Tail
	command.Stdout, command.Stderr = &said, &said
	group, err := child.Start(command)
	if err == nil {
		defer group.Release()
		err = command.Wait()
	}
	switch lines := said.LastLines(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil // A command may start a server that keeps its output open.
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case lines != "":
		return fmt.Errorf("%s: %w: %s", command.Args[0], err, lines)
	}
	return fmt.Errorf("%s: %w", command.Args[0], err)
}
