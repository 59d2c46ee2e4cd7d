//go:build devices

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDevicesNeovim has Neovim edit files through the language server, set up by the manual's own lines.
func TestDevicesNeovim(t *testing.T) {
	manual, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := regexp.MustCompile("(?s)```lua\n(.*?)```").FindSubmatch(manual)
	if lines == nil {
		t.Fatal("docs/editors.md has no lines for Neovim")
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/neovim",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.Getenv("TMPDIR"))
			return os.WriteFile(filepath.Join(env.WorkDir, "init.lua"), lines[1], 0o600)
		},
	})
}
