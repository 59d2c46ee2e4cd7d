//go:build devices

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDevicesDesktop runs the example specs on the real calculators.
func TestDevicesDesktop(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/desktop",
		Setup: setUp,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
