package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what a short replay writes to a pseudo-terminal.
func onTerminal(t *testing.T, environment ...string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	defer screen.Close()
	must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	command := exec.CommandContext(t.Context(), "guispec", "replay", "testdata/app/counter.spec", "--events", "Add", "--out", t.TempDir())
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), environment...), terminal, terminal
	must(command.Start())
	must(terminal.Close())
	shown, _ := io.ReadAll(screen) // A terminal ends with an error, not with the end of a file.
	must(command.Wait())
	return string(shown)
}

func TestTerminalHasColorUnlessItIsTurnedOff(t *testing.T) {
	if shown := onTerminal(t, "TERM=xterm", "NO_COLOR="); !strings.Contains(shown, "\x1b[1;32mPASS") {
		t.Errorf("a terminal shows %q", shown)
	}
	if shown := onTerminal(t, "TERM=xterm", "NO_COLOR=1"); !strings.Contains(shown, "PASS") || strings.Contains(shown, "\x1b") {
		t.Errorf("with NO_COLOR, a terminal shows %q", shown)
	}
}
