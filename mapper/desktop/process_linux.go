package desktop

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownGroup keeps Ctrl-C from a child, and has it signalled when guispec dies.
func ownGroup(farewell syscall.Signal) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: farewell}
}

func signalGroup(group int, signal syscall.Signal) {
	_ = syscall.Kill(-group, signal) // It fails only if they have all ended.
}

func groupLives(group int) bool { return syscall.Kill(-group, 0) == nil }

// ending says how a process ended, in words that are the same in every run.
func ending(state *os.ProcessState) string {
	if status, known := state.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return "was ended by " + unix.SignalName(status.Signal())
	}
	return fmt.Sprintf("exited with status %d", state.ExitCode())
}

// isWorking reports whether a thread of the process runs, or waits for a core or a disk.
func isWorking(id int) bool {
	folder := "/proc/" + strconv.Itoa(id) + "/task/"
	threads, _ := os.ReadDir(folder)
	for _, thread := range threads {
		status, _ := os.ReadFile(folder + thread.Name() + "/stat")
		if state := bytes.LastIndexByte(status, ')') + 2; state < len(status) && (status[state] == 'R' || status[state] == 'D') {
			return true
		}
	}
	return false
}

// isZombie reports whether the process has ended, whether or not its parent knows yet.
func isZombie(id int) bool {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat")
	state := bytes.LastIndexByte(status, ')') + 2
	return err != nil || state < len(status) && status[state] == 'Z'
}
