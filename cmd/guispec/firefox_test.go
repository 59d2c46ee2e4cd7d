//go:build devices

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDevicesFirefox runs scripts whose browser is Firefox.
func TestDevicesFirefox(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/firefox",
		Setup: setUp,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
