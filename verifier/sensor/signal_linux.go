package sensor

import "syscall"

const reportSignal = syscall.SIGUSR1
