//go:build diffs

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDiff runs the scripts that compare builds. The stored recording is in format-1.
func TestDiff(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/diff",
		Setup: func(env *testscript.Env) error {
			if err := os.CopyFS(filepath.Join(env.WorkDir, "format-1"), os.DirFS("../../verifier/tape/testdata/format-1")); err != nil {
				return err
			}
			return setUp(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "repeat": repeat, "result": result, "nowhere": nowhere, "serve": serve,
		},
	})
}
