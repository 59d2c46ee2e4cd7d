//go:build !linux

package desktop

import (
	"os"
	"syscall"
)

// Open refuses other systems, so none of these is ever called.

func ownGroup(syscall.Signal) *syscall.SysProcAttr { return nil }
func signalGroup(int, syscall.Signal)              {}
func groupLives(int) bool                          { return false }
func ending(state *os.ProcessState) string         { return state.String() }
func isWorking(int) bool                           { return false }
func isZombie(int) bool                            { return false }
