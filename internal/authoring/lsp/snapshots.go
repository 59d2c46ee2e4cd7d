package lsp

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// stored is a snapshot file as it was last read.
type stored struct {
	path string
	info fs.FileInfo
	// tree is nil if err says why.
	tree      *snapshot.Tree
	err       error
	selectors map[*snapshot.Node][]string
}

// snapshots keeps the one that was last asked for, until its file changes.
type snapshots struct{ last *stored }

// snapshotFor returns the one that the settings name, or else the newest beside the spec or in guispec-out. It may be nil.
func (s *server) snapshotFor(path string) *stored {
	if s.settings.Snapshot != "" {
		return s.snapshots.read(s.resolve(s.settings.Snapshot, path))
	}
	folder := filepath.Dir(path)
	if newest := newestSnapshot(folder, filepath.Join(folder, "guispec-out"), s.resolve("guispec-out", path)); newest != "" {
		return s.snapshots.read(newest)
	}
	return nil
}

func newestSnapshot(folders ...string) (path string) {
	var newest fs.FileInfo
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // One that is missing has no snapshot.
		for _, entry := range entries {
			if !strings.EqualFold(filepath.Ext(entry.Name()), ".xml") {
				continue
			}
			candidate := filepath.Join(folder, entry.Name())
			info, err := os.Stat(candidate)
			if err == nil && info.Mode().IsRegular() && (newest == nil || info.ModTime().After(newest.ModTime())) && isSnapshot(candidate) {
				path, newest = candidate, info
			}
		}
	}
	return path
}

// isSnapshot tells one from other XML, such as a JUnit report.
func isSnapshot(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(textfile.NewReader(file), 512))
	return bytes.Contains(start, []byte("<snapshot"))
}

func (s *snapshots) read(path string) *stored {
	info, err := os.Stat(path)
	if err != nil {
		return &stored{path: path, err: err}
	}
	if last := s.last; last != nil && last.path == path && last.info.ModTime().Equal(info.ModTime()) && last.info.Size() == info.Size() {
		return last
	}
	file, err := os.Open(path)
	if err != nil {
		return &stored{path: path, err: err}
	}
	defer file.Close()
	s.last = &stored{path: path, info: info, selectors: map[*snapshot.Node][]string{}}
	s.last.tree, s.last.err = snapshot.Read(filepath.Base(path), file)
	return s.last
}

// selectorsOf returns those that match a widget, the sturdiest first.
func (s *stored) selectorsOf(widget snapshot.Widget) []string {
	if _, isKnown := s.selectors[widget.Node]; !isKnown {
		s.selectors[widget.Node] = locate.Candidates(widget)
	}
	return slices.Clone(s.selectors[widget.Node])
}
