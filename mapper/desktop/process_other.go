//go:build !linux

package desktop

import "syscall"

// Open refuses other systems, so none of these is ever called.

func groupLives(int) bool              { return false }
func adoptOrphans() error              { return nil }
func processName(int) string           { return "" }
func ending(syscall.WaitStatus) string { return "" }
func isWorking(int) bool               { return false }
func isZombie(int) bool                { return false }

func collect(int) (status syscall.WaitStatus, hasEnded, isOurs bool) { return status, false, false }
