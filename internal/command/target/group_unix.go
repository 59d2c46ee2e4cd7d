//go:build unix

package target

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes a command that is cancelled take along what it started. One that ends by itself may leave a server running.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
