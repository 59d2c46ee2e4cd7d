package child

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tie is a job object, whose processes end when its handle closes.
type tie struct{ job windows.Handle }

func (t *tie) start(command *exec.Cmd) (err error) {
	if t.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	command.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
	if err = t.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err == nil {
		err = command.Start()
	}
	if err != nil {
		t.kill()
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(command.Process.Pid))
	if err == nil {
		err = errors.Join(windows.AssignProcessToJobObject(t.job, process), windows.CloseHandle(process))
	}
	if err != nil {
		t.kill()
		_ = command.Process.Kill()
		go command.Wait() //nolint:errcheck // It may wait for Start to return.
	}
	return err
}

func (t *tie) limit(flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

func (t *tie) terminate() {
	_ = windows.TerminateJobObject(t.job, 1) // Kill follows.
}

func (t *tie) kill() {
	_ = windows.CloseHandle(t.job)
	t.job = 0
}

func (t *tie) release() {
	if t.limit(0) == nil {
		_ = windows.CloseHandle(t.job)
	}
}

// IsRunning reports whether there is a process with the id.
func IsRunning(id int) bool {
	found, err := os.FindProcess(id)
	return err == nil && found.Release() == nil
}
