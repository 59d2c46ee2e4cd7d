package target

import "os/exec"

// endWithChildren leaves the command as it is: on Windows, cancelling ends only its own process.
func endWithChildren(*exec.Cmd) {}
