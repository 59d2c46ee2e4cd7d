//go:build unix

package chromium

import (
	"os"
	"os/exec"
	"syscall"
)

// prepare hands the browser its pipe as descriptors 3 and 4, and a process group
// of its own: Ctrl-C then reaches only guispec, and one signal ends every helper.
func prepare(command *exec.Cmd, reads, writes *os.File) {
	command.ExtraFiles = []*os.File{reads, writes}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func killTree(browser *os.Process) {
	_ = syscall.Kill(-browser.Pid, syscall.SIGKILL) // It fails only if they have all ended.
}
