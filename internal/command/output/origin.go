package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
)

// specNote starts the comment in which a failure names its spec, relative to its own folder.
const specNote = "// spec: "

func isSpecNote(comment string) bool { return strings.HasPrefix(comment, specNote) }

// Relative returns a path as a file in the folder must write it.
func Relative(folder, path string) string {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	if short, err := filepath.Rel(folder, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

// WithSpec returns the case with a note of its spec, for writing to file.
func WithSpec(file string, recorded gen.Case, specPath string) gen.Case {
	if specPath == "" {
		return recorded
	}
	recorded.Comments = append(slices.DeleteFunc(slices.Clone(recorded.Comments), isSpecNote), specNote+Relative(filepath.Dir(file), specPath))
	return recorded
}

// SpecOf returns the spec that a case of the file names, or "" if it names none that exists.
func SpecOf(file string, recorded gen.Case) string {
	index := slices.IndexFunc(recorded.Comments, isSpecNote)
	if index < 0 {
		return ""
	}
	path := filepath.FromSlash(strings.TrimPrefix(recorded.Comments[index], specNote))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}
