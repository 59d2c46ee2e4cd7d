package output

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/verifier"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func passedIn(t *testing.T) string {
	t.Helper()
	path := t.TempDir()
	folder, err := NewFolder(path)
	must(t, err)
	must(t, folder.Write(&verifier.Result{Format: 1, Verdict: verifier.Pass, Steps: 1}))
	return path
}

// A kill can come at any moment after this one.
func TestANewRunStartsWithNoVerdict(t *testing.T) {
	path := passedIn(t)
	_, err := NewFolder(path)
	must(t, err)
	wantFiles(t, path, sumsName)
}

func TestWithNoListOnlyUntouchedReportsAreWithdrawn(t *testing.T) {
	path := passedIn(t)
	later := time.Now().Add(time.Hour)
	must(t,
		os.Remove(filepath.Join(path, sumsName)),
		os.Chtimes(filepath.Join(path, reportName), later, later),
		os.WriteFile(filepath.Join(path, junitName), []byte("<testsuites></testsuites>\n"), 0o666),
	)
	if _, err := NewFolder(path); !verifier.IsInputError(err) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, path, junitName, reportName)
}

func TestTheListStaysShortAndForgetsNoFile(t *testing.T) {
	folder := t.TempDir()
	first, own := filepath.Join(folder, "first"), sums{folder: folder}
	must(t, Replace(first, "", Text("one")))
	for number := range 1000 {
		must(t, own.add(strings.Repeat("0", 64), strconv.Itoa(number)))
	}
	if size := len(own.listed()); size > 64<<10 {
		t.Errorf("the list has %d bytes", size)
	}
	must(t, Replace(first, "", Text("two")))
}

func TestAReplacedFileKeepsItsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private")
	must(t, os.WriteFile(path, nil, 0o600))
	before, err := os.Stat(path)
	must(t, err, Replace(path, "", Text("new")))
	if after, err := os.Stat(path); err != nil || after.Mode() != before.Mode() {
		t.Errorf("got %v, %v", after, err)
	}
}
