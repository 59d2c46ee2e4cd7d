package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Folder is where a run's reports and failures go.
type Folder struct{ path string }

// store never changes or removes a failure that it did not write itself.
type store struct {
	path, specPath string
	// repeat gives the command that replays a file.
	repeat func(file string) string
	// own are the files that this run wrote, by failure.
	own map[*verifier.Failure]string
}

// NewFolder makes the folder, and makes sure that it can be written before a run is spent on it.
func NewFolder(path string) (*Folder, error) {
	if path == "" {
		return nil, &verifier.InputError{Err: errors.New(`--out is empty: name a folder, or "." for this one`)}
	}
	probe := filepath.Join(path, fmt.Sprintf(".guispec-%d.tmp", os.Getpid()))
	if err := WriteFile(probe, func(io.Writer) error { return nil }); err != nil {
		return nil, fmt.Errorf("--out: %s", strings.Replace(err.Error(), probe, "to "+path, 1))
	}
	return &Folder{path}, os.Remove(probe)
}

// Store returns the keeper of one spec's failures. Repeat gives the command that replays a file.
func (f *Folder) Store(specPath string, repeat func(file string) string) verifier.Store {
	return &store{path: filepath.Join(f.path, "failures"), specPath: specPath, repeat: repeat, own: map[*verifier.Failure]string{}}
}

// Report returns the path of the HTML report.
func (f *Folder) Report() string { return filepath.Join(f.path, "report.html") }

// Write writes the reports. It tries each, whatever became of the others.
func (f *Folder) Write(result *verifier.Result) error {
	write := func(path string, report func(io.Writer, *verifier.Result) error) error {
		return WriteFile(path, func(output io.Writer) error { return report(output, result) })
	}
	return cmp.Or(
		write(filepath.Join(f.path, "result.json"), reports.JSON),
		write(filepath.Join(f.path, "junit.xml"), reports.JUnit),
		write(f.Report(), reports.HTML),
	)
}

// Save implements verifier.Store. A string that is already on disk is not written twice.
func (f *store) Save(failure *verifier.Failure) error {
	path, exists := FreeName(f.path, fileName(failure), []gen.Case{failure.Case}, f.own[failure])
	if !exists {
		if err := WriteFile(path, func(output io.Writer) error { return gen.Write(output, WithSpec(path, failure.Case, f.specPath)) }); err != nil {
			return err
		}
	}
	if path != f.own[failure] {
		if err := f.Discard(failure); err != nil {
			return err
		}
	}
	if !exists {
		f.own[failure] = path
	}
	failure.File, failure.Repeat = path, f.repeat(path)
	return nil
}

// Discard implements verifier.Store.
func (f *store) Discard(failure *verifier.Failure) error {
	path := f.own[failure]
	if delete(f.own, failure); path == "" {
		return nil
	}
	return os.Remove(path)
}

// FreeName returns a path in the folder for the cases: one that is not taken, the
// caller's own, or one that already holds the same events, which it then reports.
func FreeName(folder, name string, cases []gen.Case, own string) (path string, exists bool) {
	for number := 1; ; number++ {
		if path = filepath.Join(folder, name+".events"); number > 1 {
			path = filepath.Join(folder, fmt.Sprintf("%s-%d.events", name, number))
		}
		if _, err := os.Lstat(path); err != nil || path == own {
			return path, false
		}
		saved, _ := gen.ReadFile(path)
		if slices.EqualFunc(saved, cases, func(a, b gen.Case) bool { return slices.EqualFunc(a.Events(), b.Events(), spec.Event.Equal) }) {
			return path, true
		}
	}
}

var (
	wordPattern    = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}]+`)
	operandPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|«[^»]*»`)
)

// fileName names a failure by its last action and what was wrong, such as show-input-value.
func fileName(failure *verifier.Failure) string {
	action := "launch"
	if entries := failure.Case.Entries; len(entries) > 0 {
		action = entries[len(entries)-1].Action
	}
	words := wordPattern.FindAllString(action+" "+operandPattern.ReplaceAllString(failure.Checks[0].What, " "), 7)
	name := []rune(strings.ToLower(strings.Join(words, "-")))
	return cmp.Or(string(name[:min(len(name), 60)]), "failure")
}
