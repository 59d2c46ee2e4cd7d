package backend

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// baseline is a copy of a file or a folder.
type baseline struct {
	copy    string
	entries entries
}

// entries are the files, folders and links under a root, by their paths from it. The root itself is ".".
type entries map[string]entry

// entry is all that tells a file from a later version of it. A database's content does not count, since it is always put back.
type entry struct {
	mode       fs.FileMode
	size       int64
	modified   time.Time
	link       string
	isDatabase bool
}

// survey lists a root, which may be absent. It leaves out sockets, pipes, and the files that SQLite keeps beside a database.
func survey(root string) (entries, error) {
	all := entries{}
	return all, filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = found.Info()
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // A running server may remove a file at any time.
		} else if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path) // The walk gives paths under its root.
		own := entry{mode: info.Mode()}
		switch {
		case info.IsDir():
		case info.Mode()&fs.ModeSymlink != 0:
			own.link, err = os.Readlink(path)
		case !info.Mode().IsRegular() || slices.ContainsFunc(sidecars, func(suffix string) bool { return all[strings.TrimSuffix(name, suffix)].isDatabase }):
			return nil
		case isDatabase(path):
			own.isDatabase = true
		default:
			own.size, own.modified = info.Size(), info.ModTime()
		}
		all[name] = own
		return err
	})
}

// names are in an order that has a folder before what it holds.
func (e entries) names() []string {
	return slices.SortedFunc(maps.Keys(e), func(a, b string) int {
		return strings.Compare(filepath.Join("root", a), filepath.Join("root", b))
	})
}

// capture copies a root that a server may be using, and returns what it copied.
func capture(root, to string) (entries, error) {
	if _, err := os.Stat(root); err != nil {
		return nil, err
	}
	all, err := survey(root)
	if err != nil {
		return nil, err
	}
	for _, name := range all.names() {
		from, to := filepath.Join(root, name), filepath.Join(to, name)
		if all[name].isDatabase {
			err = copyDatabase(from, to)
		} else {
			err = all[name].write(from, to)
		}
		if errors.Is(err, fs.ErrNotExist) {
			delete(all, name)
		} else if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// write makes the entry anew from a file that has its content.
func (e entry) write(from, to string) error {
	if e.mode.IsDir() {
		return os.MkdirAll(to, e.mode.Perm()|0o700)
	}
	if e.link != "" {
		return errors.Join(os.RemoveAll(to), os.Symlink(e.link, to))
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	// A copy that is cut short leaves the file as it was.
	made, err := os.CreateTemp(filepath.Dir(to), ".guispec-")
	if err != nil {
		return err
	}
	defer os.Remove(made.Name())
	_, err = io.Copy(made, source)
	if err = errors.Join(err, made.Chmod(e.mode.Perm()), made.Close(), os.Chtimes(made.Name(), time.Time{}, e.modified)); err != nil {
		return err
	}
	return os.Rename(made.Name(), to)
}

// wouldBeMissed reports whether a running server might not notice the root being put back. It
// may hold a changed file's content in memory, have a new database open, or have learnt other tables.
func (b *baseline) wouldBeMissed(root string) bool {
	now, err := survey(root)
	for name, own := range now {
		if _, isKnown := b.entries[name]; own.isDatabase && !isKnown {
			return true
		}
	}
	for name, own := range b.entries {
		if now[name] != own || own.isDatabase && !haveSameSchema(filepath.Join(b.copy, name), filepath.Join(root, name)) {
			return true
		}
	}
	return err != nil
}

// restore puts the root back. Under a live server, a database is rewritten through SQLite, so that open connections see the change.
func (b *baseline) restore(root string, isLive bool) error {
	now, err := survey(root)
	if err != nil {
		return err
	}
	for name, own := range now {
		was, isKnown := b.entries[name]
		if isKnown && was.mode.IsDir() == own.mode.IsDir() && (!own.isDatabase || isLive && was.isDatabase) {
			continue
		}
		delete(now, name)
		err = errors.Join(err, os.RemoveAll(filepath.Join(root, name)))
		if own.isDatabase {
			err = errors.Join(err, removeSidecars(filepath.Join(root, name)))
		}
	}
	for _, name := range b.entries.names() {
		switch from, to, own := filepath.Join(b.copy, name), filepath.Join(root, name), b.entries[name]; {
		case err != nil:
		case now[name].isDatabase:
			err = copyDatabase(from, to)
		case now[name] != own:
			err = own.write(from, to)
		}
	}
	return err
}
