package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// The names of a run's files.
const (
	resultName   = "result.json"
	junitName    = "junit.xml"
	reportName   = "report.html"
	SummaryName  = "diff.md"
	harName      = "requests.har"
	TraceName    = "trace.jsonl"
	GraphName    = "graph.json"
	CoverageName = "coverage.lcov"
)

// verdictNames are the files that say whether a run passed.
var verdictNames = []string{resultName, junitName, reportName}

// Folder is where a run's reports and failures go. It replaces only files that guispec wrote and nobody changed.
type Folder struct {
	sums sums
	// tracing is nil unless the run has a trace.
	tracing *tracing
	// portable holds the commands that repeat failures with no file of the folder.
	portable map[*verifier.Failure]string
	// unsaved is why a failure could not be saved.
	unsaved error
}

func sumsOf(folder string) sums { return sums{folder, "move it away, or choose another --out"} }

// Withdraw removes the verdict of an earlier run from a folder, so that a run that never ends is not taken for it.
func Withdraw(path string) (err error) {
	if path == "" {
		return nil
	}
	own := sumsOf(path)
	for _, name := range own.unlisted(runForms) {
		if slices.Contains(verdictNames, name) {
			err = cmp.Or(err, erase(own.path(name)))
		} else {
			err = cmp.Or(err, own.adopt(name))
		}
	}
	for _, name := range append(verdictNames, SummaryName) {
		err = cmp.Or(err, own.remove(name))
	}
	return err
}

// NewFolder returns the folder of a run, without the verdict of the one before. It
// makes sure that the reports can be written before the run is spent on them.
func NewFolder(path string) (*Folder, error) {
	if err := Withdraw(path); err != nil {
		return nil, err
	}
	folder, err := OpenFolder(path)
	if err != nil {
		return nil, err
	}
	return folder, folder.Reserve(verdictNames...)
}

// OpenFolder makes the folder, and leaves its files as they are.
func OpenFolder(path string) (*Folder, error) {
	if path == "" {
		return nil, verifier.Wrongf(`--out is empty: name a folder, or "." for this one`)
	}
	for above := filepath.Clean(path); above != filepath.Dir(above); above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && !info.IsDir() {
			return nil, verifier.Wrongf("--out needs a folder, and %s is a file", above)
		}
	}
	probe := draftIn(path)
	if err := WriteFile(probe, Text("")); err != nil {
		return nil, fmt.Errorf("--out: %s", strings.Replace(err.Error(), probe, "to "+path, 1))
	}
	folder, err := &Folder{sums: sumsOf(path), portable: map[*verifier.Failure]string{}}, os.Remove(probe)
	for _, name := range slices.Concat(folder.sums.unlisted(runForms), folder.sums.unlisted(rankForms)) {
		err = cmp.Or(err, folder.sums.adopt(name))
	}
	return folder, err
}

// Withdraw removes the reports that hold a verdict.
func (f *Folder) Withdraw() error { return Withdraw(f.sums.folder) }

// Reserve refuses names that files of a user have, with a *verifier.InputError.
func (f *Folder) Reserve(names ...string) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, f.sums.check(name, ""))
	}
	return errors.Join(errs...)
}

// Clear is Reserve, and removes what an earlier run wrote under the names.
func (f *Folder) Clear(names ...string) error {
	err := f.Reserve(names...)
	for index := 0; err == nil && index < len(names); index++ {
		err = f.sums.remove(names[index])
	}
	return err
}

// Path returns where a file of the folder is.
func (f *Folder) Path(name string) string { return f.sums.path(name) }

// Report returns the path of the HTML report.
func (f *Folder) Report() string { return f.Path(reportName) }

// WriteFile writes another of the run's files.
func (f *Folder) WriteFile(name string, write func(io.Writer) error) error {
	return f.sums.replace(name, false, write)
}

// WriteBeside is WriteFile for a text that takes a numbered name where a user's file has its own. It returns that name.
func (f *Folder) WriteBeside(name string, write func(io.Writer) error) (string, error) {
	ending := filepath.Ext(name)
	for number, free := 2, name; ; number++ {
		if err := f.WriteFile(free, write); !verifier.IsInputError(err) {
			return free, err
		}
		free = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ending), number, ending)
	}
}

// Write writes the reports. It tries each, whatever became of the others, unless it would be a pass beside a missing trace.
func (f *Folder) Write(result *verifier.Result) error {
	err := cmp.Or(f.unsaved, f.writeTrace(result.Version))
	if err != nil && result.Verdict == verifier.Pass {
		return err
	}
	stored := f.Portable(result)
	write := func(name string, report func(io.Writer, *verifier.Result) error) error {
		return f.WriteFile(name, func(output io.Writer) error { return report(output, stored) })
	}
	err = cmp.Or(err, write(resultName, reports.JSON), write(junitName, reports.JUnit), write(reportName, reports.HTML))
	if result.Comparison != nil {
		err = cmp.Or(err, write(SummaryName, reports.Markdown))
	}
	return err
}

// Portable returns the result as its reports hold it, with repeat commands that need no file of the folder, which may be moved.
func (f *Folder) Portable(result *verifier.Result) *verifier.Result {
	stored := *result
	stored.Failures = slices.Clone(result.Failures)
	for index, failure := range result.Failures {
		own := *failure
		own.Repeat = cmp.Or(f.portable[failure], failure.Repeat)
		stored.Failures[index] = &own
	}
	return &stored
}
