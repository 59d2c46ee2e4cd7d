package desktop

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
)

//go:embed sitecustomize.py
var pythonWatcher []byte

// watchPython returns the variables that make a Python program note its uncaught exceptions.
func (s *session) watchPython() ([]string, error) {
	folder := filepath.Join(s.folder, "python")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	path := strings.TrimSuffix(folder+":"+os.Getenv("PYTHONPATH"), ":")
	variables := []string{"PYTHONPATH=" + path, "GUISPEC_EXCEPTIONS=" + s.exceptionsFile()}
	return variables, os.WriteFile(filepath.Join(folder, "sitecustomize.py"), pythonWatcher, 0o600)
}

func (s *session) exceptionsFile() string { return filepath.Join(s.folder, "exceptions") }

// exceptions returns those that the program has survived since the last call. A helper's are for the program to handle.
func (s *session) exceptions() (crashes []*mapper.Crash, err error) {
	notes, err := os.ReadFile(s.exceptionsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(notes[min(s.notesRead, len(notes)):]) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // It is still being written.
		}
		s.notesRead += len(line)
		var note struct {
			Process        int
			Message, Stack string
		}
		if err := json.Unmarshal(line, &note); err != nil {
			return nil, err
		}
		if note.Process == s.program.command.Process.Pid || slices.Contains(s.processes(), note.Process) {
			crashes = append(crashes, &mapper.Crash{Kind: mapper.Exception, Message: note.Message, Stack: note.Stack})
		}
	}
	return crashes, err
}
