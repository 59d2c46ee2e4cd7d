package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// prepare hands the browser its pipe as inherited handles, which a flag names.
func prepare(command *exec.Cmd, reads, writes *os.File) {
	command.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())},
	}
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", reads.Fd(), writes.Fd()))
}
