package sensor

import (
	"context"
	"os/exec"
	"syscall"
)

const (
	reportSignal = syscall.SIGUSR1
)

// tied returns a command that ends with its children when the context does, and alone if guispec is killed.
func tied(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, arguments...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
