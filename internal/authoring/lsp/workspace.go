package lsp

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/spec"
)

// settings are the client's, under "guispec". Paths are relative to the workspace.
type settings struct{ Snapshot, Spec string }

// workspace reads files, with the editor's unsaved texts in the place of those on disk, and knows which belong together.
type workspace struct {
	folders   []string
	settings  settings
	documents map[string]*document

	// specs, events and users last until the next survey. users holds the specs whose use lines name a file.
	specs, events []string
	users         map[string][]string
	// owners holds the spec of an .events file, once one was found.
	owners map[string]string

	// indexes and texts last for one message, so that no answer comes from a file as it was.
	indexes map[string]*spec.Index
	texts   map[string]lines
	// earlier are the last indexes that a message needed. One serves again if its files are the same.
	earlier map[string]*spec.Index
}

func (w *workspace) forget() {
	if len(w.indexes) > 0 {
		w.earlier = w.indexes
	}
	w.indexes, w.texts = map[string]*spec.Index{}, map[string]lines{}
}

func (w *workspace) document(address string) (*document, error) {
	if open := w.documents[pathOf(address)]; open != nil {
		return open, nil
	}
	return nil, fmt.Errorf("%s is not open", address)
}

func (w *workspace) address(path string) string {
	if open := w.documents[path]; open != nil {
		return open.address
	}
	return addressOf(path)
}

// text is empty for a file that cannot be read. The index of a spec that uses it says why.
func (w *workspace) text(path string) string {
	const maxBytes = 64 << 20
	if open := w.documents[path]; open != nil {
		return open.text
	}
	text, _ := spec.ReadText(path, maxBytes)
	return text
}

func (w *workspace) lines(path string) lines {
	if w.texts[path] == nil {
		w.texts[path] = strings.Split(w.text(path), "\n")
	}
	return w.texts[path]
}

func (w *workspace) index(path string) *spec.Index {
	if earlier := w.earlier[path]; w.indexes[path] == nil && earlier != nil && w.isCurrent(earlier) {
		w.indexes[path] = earlier
	}
	if w.indexes[path] == nil {
		unsaved := map[string]string{}
		for _, open := range w.documents {
			unsaved[open.path] = open.text
		}
		w.indexes[path] = spec.NewIndex(path, unsaved)
	}
	return w.indexes[path]
}

// isCurrent reports whether an index has read every file that it names, as that is now.
func (w *workspace) isCurrent(index *spec.Index) bool {
	read := pathsOf(index)
	return !slices.ContainsFunc(index.Files, func(file *spec.File) bool { return file.Text == "" || file.Text != w.text(file.Path) }) &&
		!slices.ContainsFunc(index.Occurrences, func(found spec.Occurrence) bool {
			return found.Symbol.Kind == "file" && !slices.Contains(read, found.Symbol.Place.File)
		})
}

// resolve returns the path that a setting names.
func (w *workspace) resolve(setting, from string) string {
	if len(w.folders) == 0 {
		return resolveIn(filepath.Dir(from), setting)
	}
	index := slices.IndexFunc(w.folders, func(folder string) bool { return isInside(folder, from) })
	return resolveIn(w.folders[max(index, 0)], setting)
}

func resolveIn(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

var useLine = regexp.MustCompile("(?m)^\\s*use\\s*(\"(?:\\\\.|[^\"\\\\\n])*\"|'[^'\n]*'|`[^`]*`)")

// survey finds the specs and .events files in the workspace, and around open files that are outside it.
func (w *workspace) survey() {
	found, folders := map[string]bool{}, slices.Clone(w.folders)
	for _, path := range slices.Sorted(maps.Keys(w.documents)) {
		found[path] = true
		if filepath.IsAbs(path) && !slices.ContainsFunc(folders, func(folder string) bool { return isInside(folder, path) }) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	for _, folder := range folders {
		findFiles(folder, found)
	}
	w.specs, w.events, w.users, w.owners = nil, nil, map[string][]string{}, map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		if isEvents(path) {
			w.events = append(w.events, path)
			continue
		}
		w.specs = append(w.specs, path)
		for _, match := range useLine.FindAllStringSubmatch(w.text(path), -1) {
			name, err := strconv.Unquote(match[1])
			if err != nil {
				name = match[1][1 : len(match[1])-1]
			}
			used := resolveIn(filepath.Dir(path), name)
			w.users[used] = append(w.users[used], path)
		}
	}
}

// findFiles passes over what it cannot read, and gives up on a folder as large as a home directory.
func findFiles(folder string, found map[string]bool) {
	left := 100_000
	_ = fs.WalkDir(os.DirFS(folder), ".", func(inside string, entry fs.DirEntry, _ error) error {
		switch left--; {
		case left < 0 || entry == nil:
			return fs.SkipAll
		case entry.IsDir() && inside != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && (isEvents(inside) || strings.EqualFold(filepath.Ext(inside), ".spec")):
			found[filepath.Join(folder, inside)] = true
		}
		return nil
	})
}

// family returns a spec, and then those that use it, directly or not.
func (w *workspace) family(path string) []string {
	family := []string{path}
	for index := 0; index < len(family); index++ {
		for _, user := range w.users[family[index]] {
			if !slices.Contains(family, user) {
				family = append(family, user)
			}
		}
	}
	return family
}

// indexFor returns the spec that a file is read with, which is nil for an .events file that has none.
// A used file may rely on its user's names, so it is read with the one that leaves it the fewest errors.
func (w *workspace) indexFor(path string) *spec.Index {
	if isEvents(path) {
		if owner := w.ownerOf(path); owner != "" {
			return w.indexFor(owner)
		}
		return nil
	}
	best := w.index(path)
	for _, user := range w.family(path)[1:] {
		if len(problemsIn(best.Problems, path)) == 0 {
			break
		}
		if other := w.index(user); slices.Contains(pathsOf(other), path) && len(problemsIn(other.Problems, path)) < len(problemsIn(best.Problems, path)) {
			best = other
		}
	}
	return best
}

func pathsOf(index *spec.Index) (paths []string) {
	for _, file := range index.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func problemsIn(problems spec.Problems, path string) spec.Problems {
	return slices.DeleteFunc(slices.Clone(problems), func(problem *spec.Problem) bool { return problem.Place.File != path })
}

// ownerOf returns the spec of an .events file: the one that its comment or the settings name, or else the nearest with the most of its actions.
func (w *workspace) ownerOf(path string) string {
	if named := output.SpecOf(path, gen.Case{Comments: w.lines(path)}); named != "" {
		return named
	}
	if w.settings.Spec != "" {
		return w.resolve(w.settings.Spec, path)
	}
	if owner := w.owners[path]; owner != "" {
		return owner
	}
	owner, best, events := "", []int(nil), actionEvents(path, w.lines(path))
	for _, candidate := range w.specs {
		known := 0
		for _, event := range events {
			if w.index(candidate).Action(event.Action) != nil {
				known++
			}
		}
		folder := filepath.Dir(candidate)
		if known == 0 && !isInside(folder, path) {
			continue
		}
		relative, _ := filepath.Rel(folder, path)
		isNamesake := strings.TrimSuffix(candidate, ".spec") == strings.TrimSuffix(path, ".events")
		distance := strings.Count(filepath.ToSlash(relative), "/") + 1
		if isNamesake {
			distance = 0
		}
		if score := []int{known, -distance, -len(w.users[candidate])}; slices.Compare(score, best) > 0 {
			owner, best = candidate, score
		}
	}
	// A guess from no actions is made again once there are some.
	if owner != "" && best[0] > 0 {
		w.owners[path] = owner
	}
	return owner
}
