//go:build !linux

package sensor

import "syscall"

// reportSignal is SIGINFO on macOS and the BSDs. Windows refuses to send it.
const reportSignal = syscall.Signal(29)
