//go:build unix

package chromium

import (
	"os"
	"os/exec"
)

// prepare hands the browser its pipe as descriptors 3 and 4.
func prepare(command *exec.Cmd, reads, writes *os.File) {
	command.ExtraFiles = []*os.File{reads, writes}
}
