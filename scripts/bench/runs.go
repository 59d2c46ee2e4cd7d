package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/guispec/guispec/internal/lab"
)

// clicks is the length of a run with default flags: 20 strings of 50 events.
const clicks = 1000

// wholeRuns times the program from its start to its exit, which is what a user waits for.
func (b bench) wholeRuns(base string) error {
	drivers := []driver{{"`guispec run`", b.wholeRun("--browser", b.browser)}}
	if !b.alone {
		drivers = append(drivers, driver{"Playwright `locator.click` and a read", b.wholePlaywright}, driver{"`guispec run --browser firefox`", b.wholeRun("--browser", "firefox")})
	}
	cost, err := b.table("Seconds for 1,000 clicks", base, pages[:2], drivers)
	if err == nil && !b.alone {
		fmt.Printf("guispec is %.1f times as fast as Playwright at 18 widgets, and %.1f times at 200.\n\n", cost(1, 0)/cost(0, 0), cost(1, 1)/cost(0, 1))
	}
	return err
}

func (b bench) wholeRun(flags ...string) func(url string) (float64, error) {
	return func(url string) (float64, error) {
		folder, err := os.MkdirTemp("", "keypad-")
		if err != nil {
			return 0, err
		}
		defer os.RemoveAll(folder)
		specPath := filepath.Join(folder, "keypad.spec")
		if err := os.WriteFile(specPath, []byte(keypadSpec), 0o666); err != nil {
			return 0, err
		}
		command := exec.Command("./guispec", "run", specPath, "--app", url, "--seed", "1", "--out", filepath.Join(folder, "out"))
		command.Args = append(append(command.Args, flags...), b.flags...)
		started := time.Now()
		if said, err := command.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, said)
		}
		return time.Since(started).Seconds(), nil
	}
}

// wholePlaywright takes its one launch as measured, and its clicks at the mean of those that it made in the time.
func (b bench) wholePlaywright(url string) (float64, error) {
	const warmUp = 5
	if _, err := lab.Install(playwrightPackage); err != nil {
		return 0, err
	}
	started := time.Now()
	mean, err := b.peer("locator")(url)
	return (time.Since(started) - b.time).Seconds() + (clicks-warmUp)*mean/1000, err
}
