package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/guispec/guispec/verifier"
)

const patience = time.Minute

type process struct{ id, parent, group int }

// processes lists those that have not ended.
func processes() []process {
	var all []process
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		var found process
		var state string
		_, idErr := fmt.Sscan(string(stat), &found.id)
		_, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &found.parent, &found.group)
		if idErr == nil && err == nil && state != "Z" {
			all = append(all, found)
		}
	}
	return all
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// endless is a run that goes on until something ends it.
type endless struct {
	command        *exec.Cmd
	server         *counterServer
	browser        int
	out, temporary string
	said           bytes.Buffer
}

// startEndless returns once the run has verified some events. The launcher, if any, is a program that starts guispec in its own place.
func startEndless(t *testing.T, launcher ...string) *endless {
	t.Helper()
	// The browser puts a socket under TMPDIR, whose path must be shorter than a test's own folder is.
	temporary, err := os.MkdirTemp("", "run")
	if err != nil {
		t.Fatal(err)
	}
	run := &endless{server: newCounterServer(), out: t.TempDir(), temporary: temporary}
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	words := append(launcher, "guispec", "run", "testdata/app/shared.spec", "--app", run.server.URL, "--out", run.out, "--cases", "1", "--length", "1000000")
	run.command = exec.CommandContext(ctx, words[0], words[1:]...)
	run.command.Env, run.command.Stdout, run.command.Stderr = append(os.Environ(), "TMPDIR="+temporary), &run.said, &run.said
	if err := run.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = run.command.Wait() // The test has usually waited already.
		run.server.Close()
		if err := os.RemoveAll(temporary); err != nil || t.Failed() {
			t.Errorf("guispec said:\n%s\nremoving its TMPDIR: %v", &run.said, err)
		}
	})
	run.awaitEvents(t)
	for _, found := range processes() {
		if found.parent == run.command.Process.Pid {
			run.browser = found.id
		}
	}
	if run.browser == 0 {
		t.Fatal("guispec has no browser")
	}
	return run
}

func (r *endless) awaitEvents(t *testing.T) {
	t.Helper()
	enough := r.server.total.Load() + 5
	await(t, "events are driven", func() bool {
		if !slices.ContainsFunc(processes(), func(found process) bool { return found.id == r.command.Process.Pid }) {
			t.Fatal("guispec has ended")
		}
		return r.server.total.Load() >= enough
	})
}

func (r *endless) signal(t *testing.T, signal syscall.Signal) {
	t.Helper()
	if err := r.command.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

func (r *endless) awaitNoBrowser(t *testing.T) {
	t.Helper()
	await(t, "the browser and its helpers have ended", func() bool {
		return !slices.ContainsFunc(processes(), func(found process) bool { return found.group == r.browser })
	})
}

// wantUnfinished waits for the run to end with exit code 3, the message, a report of what ran, and nothing left behind.
func (r *endless) wantUnfinished(t *testing.T, message string) {
	t.Helper()
	started := time.Now()
	err := r.command.Wait()
	t.Logf("ended after %s", time.Since(started))
	if r.command.ProcessState.ExitCode() != exitUnfinished || !strings.Contains(r.said.String(), message) {
		t.Errorf("guispec ended with %v, want exit status 3 and %q", err, message)
	}
	var result verifier.Result
	content, err := os.ReadFile(filepath.Join(r.out, "result.json"))
	if err == nil {
		err = json.Unmarshal(content, &result)
	}
	if err != nil || result.Verdict != verifier.Error || result.Steps < 4 || len(result.Failures) > 0 || !strings.Contains(result.Error, message) {
		t.Errorf("result.json (%v) says %s after %d steps and %d failures: %s", err, result.Verdict, result.Steps, len(result.Failures), result.Error)
	}
	if page, err := os.ReadFile(filepath.Join(r.out, "report.html")); !bytes.Contains(page, []byte("could not be finished")) {
		t.Errorf("report.html (%v) does not say that the run was cut short", err)
	}
	r.awaitNoBrowser(t)
	for _, pattern := range []string{r.temporary + "/*", r.out + "/.*.tmp", r.out + "/failures/*"} {
		if left, _ := filepath.Glob(pattern); left != nil {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestSignalsEndTheRun(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			run := startEndless(t)
			run.signal(t, signal)
			run.wantUnfinished(t, "interrupted")
		})
	}
}

func TestRunUnderNohupOutlivesAHangUp(t *testing.T) {
	run := startEndless(t, "nohup")
	run.signal(t, syscall.SIGHUP)
	run.awaitEvents(t)
	run.signal(t, syscall.SIGTERM)
	run.wantUnfinished(t, "interrupted")
}

func TestKilledBrowserEndsTheRun(t *testing.T) {
	run := startEndless(t)
	if err := syscall.Kill(-run.browser, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	run.wantUnfinished(t, "browser")
}

func TestLostServerEndsTheRun(t *testing.T) {
	run := startEndless(t)
	run.server.Close()
	run.wantUnfinished(t, "server has gone")
}

func TestKilledRunLeavesNoBrowser(t *testing.T) {
	run := startEndless(t)
	run.signal(t, syscall.SIGKILL)
	run.awaitNoBrowser(t)
}

func TestFullDiskIsNamedInTheReportsThatFit(t *testing.T) {
	run := startEndless(t)
	if err := os.Symlink("/dev/full", filepath.Join(run.out, "junit.xml")); err != nil {
		t.Fatal(err)
	}
	run.signal(t, syscall.SIGTERM)
	run.wantUnfinished(t, "no space left on device")
}
