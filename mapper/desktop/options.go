package desktop

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // A time zone is checked the same way on a machine with no zone files.

	"github.com/google/shlex"
	"golang.org/x/text/language"
)

// Options says which program to drive, and in what surroundings.
type Options struct {
	// Command is split into words as a shell would, but nothing in it is expanded.
	Command string
	// Folder is where the program runs, and so where a relative path starts.
	Folder string
	// Headed uses the display that DISPLAY names instead of a private one.
	Headed bool

	// Width and Height are the size of a private screen. Zero means 1280 by 800.
	Width, Height int
	Locale        string
	Timezone      string

	// Startup bounds the wait for the program's first window. Zero means ten seconds.
	Startup time.Duration
}

// Check reports the first option that cannot be used.
func (o Options) Check() error {
	const largest = 10_000
	if _, err := o.words(); err != nil {
		return err
	}
	if (o.Width != 0 || o.Height != 0) && (min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > largest) {
		return fmt.Errorf("each side of the viewport must be from 1 to %d pixels", largest)
	}
	if _, err := language.Parse(o.Locale); o.Locale != "" && err != nil {
		return fmt.Errorf("%q is not a locale; write one such as de-DE", o.Locale)
	}
	if _, err := time.LoadLocation(o.Timezone); err != nil || o.Timezone == "Local" {
		return fmt.Errorf("%q is not a time zone; write one such as Europe/Berlin", o.Timezone)
	}
	return nil
}

func (o Options) words() ([]string, error) {
	words, err := shlex.Split(o.Command)
	if err != nil {
		return nil, fmt.Errorf("the command %q has a quote or a backslash that is not closed", o.Command)
	}
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New("the command is empty; write one such as desktop:galculator")
	}
	return words, nil
}

// program returns the command's words, with the full path of its program first.
func (o Options) program() ([]string, error) {
	words, err := o.words()
	if err != nil {
		return nil, err
	}
	name := words[0]
	if !strings.Contains(name, "/") {
		if words[0], err = exec.LookPath(name); err != nil {
			return nil, fmt.Errorf("the program %s was not found: install it, or give its path, such as desktop:./%s", name, name)
		}
		return words, nil
	}
	if !filepath.IsAbs(name) {
		if words[0], err = filepath.Abs(filepath.Join(o.Folder, name)); err != nil {
			return nil, err
		}
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("the program %s is missing or not executable: build it, or correct its path", words[0])
	}
	return words, nil
}
