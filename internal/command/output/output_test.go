package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/verifier"
)

var plainTelling = Telling{Repeat: strings.Clone, Mask: strings.Clone, Portable: func(gen.Case) string { return "portable" }}

func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, want) {
		t.Fatalf("the folder holds %v (%v), want %v", names, err, want)
	}
}

func TestFailedWriteLeavesTheFileAsItWas(t *testing.T) {
	path, broken := filepath.Join(t.TempDir(), "result.json"), errors.New("broken")
	if err := os.WriteFile(path, []byte("whole"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(path, func(output io.Writer) error {
		_, err := io.WriteString(output, strings.Repeat("half", 10_000))
		return errors.Join(err, broken)
	})
	if content, _ := os.ReadFile(path); !errors.Is(err, broken) || string(content) != "whole" {
		t.Errorf("got %v, and a file of %d bytes", err, len(content))
	}
	wantFiles(t, filepath.Dir(path), "result.json")
}

func TestStoreReplacesAndRemovesOnlyItsOwnFiles(t *testing.T) {
	folder, err := NewFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	failures := folder.Path("failures")
	open := func() verifier.Store {
		return folder.Store("a.spec", plainTelling)
	}
	save := func(store verifier.Store, failure *verifier.Failure, events string) {
		cases, err := gen.Parse("test", events)
		if err != nil {
			t.Fatal(err)
		}
		failure.Case, failure.Checks = cases[0], []verifier.Check{{What: `cell("../x").text`}}
		if err := store.Save(failure); err != nil {
			t.Fatal(err)
		}
	}
	save(open(), &verifier.Failure{}, "Add")

	later, failure := open(), &verifier.Failure{}
	save(later, failure, "Add Add Add")
	save(later, failure, "Add Add")
	wantFiles(t, failures, "add-cell-text-2.events", "add-cell-text.events")

	// It shrinks to the string that the earlier run recorded, and then does not hold up.
	save(later, failure, "Add")
	if err := later.Discard(failure); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, failures, "add-cell-text.events")
}
