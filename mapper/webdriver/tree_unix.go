//go:build unix

package webdriver

import (
	"os/exec"
	"syscall"
)

// startTree starts a command in a process group of its own, which Ctrl-C does not reach. The group's
// leader is a shell that kills the group when its input closes, so not even killing this program leaves it behind.
func startTree(command *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	kill = func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) // It fails only if they have all ended.
		_ = lifeline.Close()
		_ = guard.Wait()
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
