//go:build unix

package web

import (
	"errors"
	"syscall"
)

func isRunning(id int) bool {
	return !errors.Is(syscall.Kill(id, 0), syscall.ESRCH)
}
