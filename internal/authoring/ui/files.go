package ui

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/spec"
)

const mostSpecBytes = 1 << 20

// naming is the path of a spec.
type naming struct{ Path string }

// choice is the path of a spec, and an app to write into it, if any.
type choice struct {
	App  string `json:"app"`
	Path string `json:"path"`
}

// file is a spec on disk.
type file struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Version tells one text from another. It is empty for a file that does not exist.
	Version string `json:"version"`
	// CRLF says how its lines end on disk. A new file that is saved from it gets the same.
	CRLF bool `json:"crlf"`
}

// conflict says that a file is not as the page last saw it.
type conflict struct{ disk file }

func (c *conflict) Error() string { return c.disk.Path + " has changed on disk" }

type beginning struct {
	choice
	Folder     string              `json:"folder"`
	Files      map[string][]string `json:"files"`
	Strategies []string            `json:"strategies"`
}

func (s *Server) start(struct{}) (beginning, error) {
	files := s.suggestions()
	s.lock.Lock()
	defer s.lock.Unlock()
	return beginning{s.chosen, s.folders[0], files, gen.StrategyNames()}, nil
}

// open reads a spec, or begins a new one. The snapshot of another spec is dropped.
func (s *Server) open(chosen choice) (file, error) {
	opened, err := s.read(naming{chosen.Path})
	if err = cmp.Or(err, s.allowApp(chosen.App), refusePassword(chosen.App)); err != nil {
		return file{}, err
	}
	if opened.Version == "" {
		opened.Text = starter(opened.Path, chosen.App)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if opened.Path != s.chosen.Path {
		s.shown = nil
	}
	s.chosen = choice{Path: opened.Path}
	return opened, nil
}

func starter(path, app string) string {
	if app == "" {
		return appHint + "\n"
	}
	return job.AppLine(path, app) + "\n"
}

func (s *Server) read(asked naming) (file, error) {
	path, err := s.allowSpec(asked.Path)
	if err != nil {
		return file{}, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return file{Path: path}, nil
	}
	text, err := spec.ReadText(path, mostSpecBytes)
	if err != nil {
		return file{}, err
	}
	stored, err := os.ReadFile(path)
	// In UTF-16 a NUL stands between the two.
	return file{path, text, versionOf(text), strings.Contains(strings.ReplaceAll(string(stored), "\x00", ""), "\r\n")}, err
}

func versionOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// save writes the text, unless the file holds something that the page has not seen.
func (s *Server) save(edited file) (file, error) {
	if len(edited.Text) > mostSpecBytes || strings.ContainsAny(edited.Text, "\x00\r") {
		return file{}, wrong("a spec file holds at most 1 MB of text, with no NUL or lone carriage return")
	}
	edited.Text = strings.TrimLeft(edited.Text, "\uFEFF")
	s.saving.Lock()
	defer s.saving.Unlock()
	disk, err := s.read(naming{edited.Path})
	if strings.Contains(disk.Text, "\n") {
		edited.CRLF = disk.CRLF
	}
	edited.Path = disk.Path
	switch {
	case err != nil:
		return file{}, err
	case disk.Version == versionOf(edited.Text):
	case disk.Version != "" && disk.Version != edited.Version:
		return file{}, &conflict{disk}
	default:
		if err := replace(edited); err != nil {
			return file{}, err
		}
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.chosen.Path = disk.Path
	return file{disk.Path, edited.Text, versionOf(edited.Text), edited.CRLF}, nil
}

// replace writes a file whole, with the permissions that it had.
func replace(edited file) error {
	path, text := edited.Path, edited.Text
	if edited.CRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if before, err := os.Stat(path); err == nil && before.Mode().Perm()&0o200 == 0 {
		return wrong("%s is read-only", path)
	}
	return output.WriteFile(path, output.Text(text))
}
