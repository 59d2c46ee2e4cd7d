//go:build realapps

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/guispec/guispec/internal/lab/playwright"
)

func TestRealAppsExportedFailuresRepeat(t *testing.T) {
	if err := check("", t.TempDir(), []string{"testdata/pages.txtar"}); err != nil {
		t.Fatal(err)
	}
}

func TestRealAppsExportedTestsStartTheirApps(t *testing.T) {
	t.Setenv("TEAM", "quality")
	folder := t.TempDir()
	archive, err := txtar.ParseFile("testdata/served.txtar")
	if err == nil {
		err = txtar.Write(archive, folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	program, err := build(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"served", "served.fails", "two", "two.fails"} {
		spec, _, _ := strings.Cut(name, ".")
		command := exec.Command(program, "export", spec+".spec", name+".events", "-o", "tests/"+name+".spec.mjs")
		command.Dir = folder
		if said, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	outcomes, err := playwright.Run(filepath.Join(folder, "tests"))
	if err != nil || len(outcomes) != 5 {
		t.Fatal(outcomes, err)
	}
	causes := map[string]string{"served.fails.spec.mjs": "the server node ended with 3", "two.fails.spec.mjs": `Received: "Bob"`}
	for _, outcome := range outcomes {
		if cause := causes[outcome.File]; (outcome.Error == "") != (cause == "") || !strings.Contains(outcome.Error, cause) {
			t.Errorf("%s: got %q, want %q", outcome.Title, outcome.Error, cause)
		}
	}
}
