package output

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// store never changes or removes a failure that it did not write itself.
type store struct {
	folder   *Folder
	specPath string
	Telling
	// own are the files that this run wrote, by failure, and scenarios the names of their features in the folder.
	own, scenarios map[*verifier.Failure]string
}

// Telling says how a failure is told to the one who will repeat it.
type Telling struct {
	// Repeat gives the command that replays a file, and Portable one that needs no file, or "".
	Repeat   func(file string) string
	Portable func(gen.Case) string
	// Mask takes secrets out of the text of an .events file.
	Mask func(string) string
	// App names the app as a file of raw events in the folder must.
	App func(folder string) string
	// Builds, if not nil, does the same for two that are compared.
	Builds func(folder string) [2]string
	// Feature, if not nil, gives the failure as a scenario, and as a whole feature for a file in the folder.
	Feature func(failure *verifier.Failure, folder string) (scenario, feature string)
}

// Store returns the keeper of one spec's failures.
func (f *Folder) Store(specPath string, telling Telling) verifier.Store {
	return &store{folder: f, specPath: specPath, Telling: telling, own: map[*verifier.Failure]string{}, scenarios: map[*verifier.Failure]string{}}
}

// Save implements verifier.Store. A failure that cannot be saved is still shrunk and told, so the error waits for the folder's Write.
func (f *store) Save(failure *verifier.Failure) error {
	portable := f.Portable(failure.Case)
	f.folder.portable[failure] = portable
	failure.File, failure.Feature, failure.Repeat = "", "", portable
	err := f.saveEvents(failure)
	if err == nil && f.Feature != nil && !failure.Raw {
		err = f.saveFeature(failure)
	}
	f.folder.unsaved = cmp.Or(f.folder.unsaved, err)
	return nil
}

// saveEvents does not write a string that is already on disk.
func (f *store) saveEvents(failure *verifier.Failure) error {
	folder := f.folder.Path("failures")
	if failure.Raw {
		failure.Case.App = f.App(folder)
	}
	if f.Builds != nil {
		failure.Case.Builds = f.Builds(folder)
	}
	path, exists := FreeName(folder, fileName(failure), f.own[failure], hasEventsOf(failure.Case))
	if !exists {
		if err := WriteFile(path, Text(f.Mask(Events(WithSpec(path, failure.Case, f.specPath))))); err != nil {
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
	failure.File, failure.Repeat = path, f.Repeat(path)
	return nil
}

func (f *store) saveFeature(failure *verifier.Failure) error {
	var feature string
	failure.Scenario, feature = f.Feature(failure, f.folder.Path("scenarios"))
	name, err := f.folder.WriteBeside(filepath.Join("scenarios", strings.TrimSuffix(filepath.Base(failure.File), ".events")+".feature"), Text(feature))
	if err == nil {
		failure.Feature, f.scenarios[failure] = f.folder.Path(name), name
	}
	return err
}

// Discard implements verifier.Store.
func (f *store) Discard(failure *verifier.Failure) error {
	path, scenario := f.own[failure], f.scenarios[failure]
	delete(f.own, failure)
	delete(f.scenarios, failure)
	if path == "" {
		return nil
	}
	if scenario == "" {
		return erase(path)
	}
	return cmp.Or(f.folder.sums.remove(scenario), erase(path))
}

// Events returns the text of an .events file.
func Events(cases ...gen.Case) string {
	var text strings.Builder
	_ = gen.Write(&text, cases...) // A builder takes all that it is given.
	return text.String()
}

// FreeName returns a path in the folder for an .events file: one that is not taken, the
// caller's own, or one whose cases serve as well, which it then reports.
func FreeName(folder, name, own string, serves func([]gen.Case) bool) (path string, exists bool) {
	for number := 1; ; number++ {
		path = filepath.Join(folder, name+".events")
		if number > 1 {
			path = filepath.Join(folder, fmt.Sprintf("%s-%d.events", name, number))
		}
		if _, err := os.Lstat(path); err != nil || path == own {
			return path, false
		}
		if saved, err := gen.ReadFile(path); err == nil && serves(saved) {
			return path, true
		}
	}
}

func hasEventsOf(recorded gen.Case) func([]gen.Case) bool {
	return func(saved []gen.Case) bool {
		return len(saved) == 1 && saved[0].App == recorded.App && saved[0].Builds == recorded.Builds && slices.EqualFunc(saved[0].Events(), recorded.Events(), spec.Event.Equal)
	}
}

var (
	wordPattern    = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}]+`)
	operandPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|«[^»]*»`)
)

// fileName names a failure by its last action and what was wrong, such as show-input-value.
func fileName(failure *verifier.Failure) string {
	last := spec.Event{Action: "launch"}
	if entries := failure.Case.Entries; len(entries) > 0 {
		last = entries[len(entries)-1].Event
	}
	action := last.Action
	if last.IsRaw() {
		// A selector's string is the best name for its widget, and the text that was typed is none.
		action, _, _ = strings.Cut(last.Text, ", ")
		words := wordPattern.FindAllString(action, 4)
		action = strings.Join(words, " ")
	}
	what := operandPattern.ReplaceAllString(failure.Checks[0].What, " ")
	if failure.Difference != nil {
		what = failure.Checks[0].What
	}
	words := wordPattern.FindAllString(action+" "+what, 7)
	name := []rune(strings.ToLower(strings.Join(words, "-")))
	return cmp.Or(string(name[:min(len(name), 60)]), "failure")
}
