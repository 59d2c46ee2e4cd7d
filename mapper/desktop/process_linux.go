package desktop

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant that loses its own, since only a parent learns how a process ended.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// collect returns how an adopted process ended, if it has.
func collect(id int) (status syscall.WaitStatus, hasEnded, isOurs bool) {
	ended, err := syscall.Wait4(id, &status, syscall.WNOHANG, nil)
	return status, ended == id, err == nil
}

// groupLives is for a group whose leader is collected already. It collects the adopted members that have ended.
func groupLives(group int) bool {
	for {
		if ended, _ := syscall.Wait4(-group, nil, syscall.WNOHANG, nil); ended <= 0 {
			return syscall.Kill(-group, 0) == nil
		}
	}
}

func processName(id int) string {
	name, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/comm")
	return cmp.Or(string(bytes.TrimSpace(name)), "the program")
}

// ending says how a process ended, in words that are the same in every run.
func ending(status syscall.WaitStatus) string {
	if status.Signaled() {
		return "was ended by " + unix.SignalName(status.Signal())
	}
	return fmt.Sprintf("exited with status %d", status.ExitStatus())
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
