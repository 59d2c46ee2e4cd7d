package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

const (
	playwrightPackage = "playwright-core@1.66.1"
	playwrightTests   = "@playwright/test@1.66.1"
)

// driver measures a time on a keypad.
type driver struct {
	name    string
	measure func(url string) (float64, error)
}

// verify runs a spec as `guispec run` does, and returns its result and the mean milliseconds between steps, launches left out.
func (b bench) verify(loaded *spec.Spec, url string, flags ...string) (*verifier.Result, float64, error) {
	given := settings.New()
	flags = append(flags, "--app", url, "--browser", b.browser, "--seed", "1")
	if err := given.Parse(append(flags, b.flags...)); err != nil {
		return nil, 0, err
	}
	run, err := job.New(loaded, given)
	if err != nil {
		return nil, 0, err
	}
	var last verifier.Progress
	var lastTime time.Time
	var spent time.Duration
	steps, inString := 0, 0
	run.Progress = func(progress verifier.Progress) {
		inString++
		if progress.Strings != last.Strings {
			inString = 0
		}
		if inString > 1 {
			spent, steps = spent+time.Since(lastTime), steps+1
		}
		last, lastTime = progress, time.Now()
	}
	ctx := context.Background()
	work, err := run.PrepareRun()
	if err == nil {
		err = run.Open(ctx, nil)
	}
	if err == nil {
		err = work(ctx)
	}
	result, err := run.Close(ctx, err)
	if err == nil && result.Verdict != verifier.Pass {
		err = fmt.Errorf("%s does not conform: %s", url, result.Failures[0].Checks[0].Message)
	}
	return result, spent.Seconds() * 1000 / float64(steps), err
}

func (b bench) guispec(url string) (float64, error) {
	loaded, err := spec.Parse(filepath.Join(os.TempDir(), "keypad", "keypad.spec"), keypadSpec)
	if err != nil {
		return 0, err
	}
	limit := b.time
	if strings.Contains(url, "restless") {
		limit += 2 * time.Second // Its first load waits this long for the poll.
	}
	_, mean, err := b.verify(loaded, url, "--length", "1000000", "--time", limit.String())
	return mean, err
}

func (b bench) peer(name string) func(string) (float64, error) {
	return func(url string) (float64, error) {
		playwright, err := lab.Install(playwrightPackage)
		if err != nil {
			return 0, err
		}
		return meanOf(exec.Command("node", "scripts/bench/peers.mjs", name, playwright, b.browser, url, strconv.Itoa(clicked), fmt.Sprint(b.time.Seconds())))
	}
}

// bombadil lets it click where it likes, and reads the times of its steps from its trace.
func (b bench) bombadil(url string) (mean float64, err error) {
	folder, err := lab.Install("@antithesishq/bombadil@0.7.0")
	if err != nil {
		return 0, err
	}
	scratch, err := os.MkdirTemp(filepath.Join(folder, "..", "..", ".."), "run-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	const onlyClicks = `export { clicks } from "@antithesishq/bombadil/browser/defaults/actions";
export { noUncaughtExceptions } from "@antithesishq/bombadil/browser/defaults/properties";`
	if err := os.WriteFile(filepath.Join(scratch, "clicks.js"), []byte(onlyClicks), 0o666); err != nil {
		return 0, err
	}
	command := exec.Command("node", filepath.Join(folder, "bin", "bombadil.js"), "browser", "test", url, "clicks.js", "--headless",
		"--width", "1280", "--height", "800", "--time-limit", fmt.Sprintf("%.0fs", b.time.Seconds()+2), "--output-path", "out")
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	command.Dir, command.Env = scratch, append(os.Environ(), "CHROME="+b.browser, "TMPDIR="+scratch)
	if said, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w: %s", err, said[max(len(said)-500, 0):])
	}
	trace, err := os.ReadFile(filepath.Join(scratch, "out", "trace.jsonl"))
	var microseconds []float64
	for line := range strings.Lines(string(trace)) {
		var step struct{ Timestamp float64 }
		if err := json.Unmarshal([]byte(line), &step); err != nil {
			return 0, err
		}
		microseconds = append(microseconds, step.Timestamp)
	}
	if len(microseconds) < 2 {
		return 0, errors.Join(err, errors.New("it made fewer than two steps"))
	}
	return (microseconds[len(microseconds)-1] - microseconds[0]) / 1000 / float64(len(microseconds)-1), nil
}
