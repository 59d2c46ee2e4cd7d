//go:build unix

package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// guardScript reads a group's id, and ends that group if its input closes before a second line comes.
// A server that is asked first removes its socket and its lock.
const guardScript = `read -r group || exit
read -r released && exit
kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"`

// tie is a process group, and a shell that outlives this program to end it.
type tie struct {
	group    int
	guard    *exec.Cmd
	lifeline io.WriteCloser
}

func (t *tie) start(command *exec.Cmd) (err error) {
	t.guard = exec.Command("/bin/sh", "-c", guardScript, "guispec-guard")
	t.guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	t.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if t.lifeline, err = t.guard.StdinPipe(); err != nil {
		return err
	}
	if err := t.guard.Start(); err != nil {
		return err
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		t.dismissGuard()
		return err
	}
	t.group = command.Process.Pid
	fmt.Fprintln(t.lifeline, t.group)
	return nil
}

func (t *tie) terminate() {
	_ = syscall.Kill(-t.group, syscall.SIGTERM) // It fails only if they have all ended.
}

func (t *tie) kill() {
	_ = syscall.Kill(-t.group, syscall.SIGKILL) // It fails only if they have all ended.
	t.release()
}

func (t *tie) release() {
	fmt.Fprintln(t.lifeline)
	t.dismissGuard()
}

func (t *tie) dismissGuard() {
	t.lifeline.Close()
	_ = t.guard.Wait() // Its status says nothing.
}

// IsRunning reports whether there is a process with the id.
func IsRunning(id int) bool {
	return !errors.Is(syscall.Kill(id, 0), syscall.ESRCH)
}
