//go:build !linux

package sensor

import (
	"context"
	"os/exec"
	"syscall"
)

const (
	// reportSignal is SIGINFO on macOS and the BSDs. Windows refuses to send it.
	reportSignal = syscall.Signal(29)
)

func tied(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, arguments...)
}
