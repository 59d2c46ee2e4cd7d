package ui

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/target"
)

// allowedFolders returns the working folder, and that of the spec on the command line.
func allowedFolders(specPath string) ([]string, error) {
	working, err := resolve(".")
	if err != nil {
		return nil, err
	}
	own, err := resolve(filepath.Dir(specPath))
	if err != nil {
		return nil, wrong("%s: %w", specPath, err)
	}
	return slices.Compact([]string{working, own}), nil
}

// resolve returns the whole path with its links followed. Its last parts need not exist.
func resolve(path string) (string, error) {
	whole, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(whole); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(whole) == whole {
		return filepath.EvalSymlinks(whole)
	}
	folder, err := resolve(filepath.Dir(whole))
	return filepath.Join(folder, filepath.Base(whole)), err
}

// allow refuses a path from the page that leads out of the folders. It returns the path cleaned,
// which is the one to use, since the system would take a .. after a link somewhere else.
func (s *Server) allow(path string) (string, error) {
	cleaned := filepath.Clean(path)
	// The working folder may itself be reached through a link, so .. starts from where it truly is.
	whole := cleaned
	if !filepath.IsAbs(whole) {
		whole = filepath.Join(s.folders[0], whole)
	}
	resolved, err := resolve(whole)
	if pathError, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		err = pathError.Err
	}
	if err != nil {
		return "", wrong("%s cannot be used: %w", path, err)
	}
	for _, folder := range s.folders {
		if inside, err := filepath.Rel(folder, resolved); err == nil && filepath.IsLocal(inside) {
			return cleaned, nil
		}
	}
	return "", wrong("%s is outside %s; to use it, start guispec ui in a folder that holds it", path, strings.Join(s.folders, " and "))
}

// allowFile is allow for a path that must be a plain file if it exists: reading a pipe would wait for ever.
func (s *Server) allowFile(path string) (_ string, err error) {
	if path != s.options.Spec || path == "" {
		if path, err = s.allow(path); err != nil {
			return "", err
		}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", wrong("%s is not a file", path)
	}
	return path, nil
}

// allowSpec also keeps the page from reading and writing files that are no specs.
func (s *Server) allowSpec(path string) (string, error) {
	if path == "" {
		return "", wrong("name a spec file, such as app.spec; it need not exist yet")
	}
	if !strings.EqualFold(filepath.Ext(path), ".spec") {
		return "", wrong("%s is not a spec file: its name must end in .spec", path)
	}
	return s.allowFile(path)
}

// allowApp refuses a local app outside the folders, in any way that --app may be read, unless the command line named it.
func (s *Server) allowApp(app string) error {
	if app == "" || app == s.options.App {
		return nil
	}
	readings := []string{app}
	if name, address, isNamed := strings.Cut(app, "="); isNamed && !strings.ContainsAny(name, ":/?") {
		readings = append(readings, address)
	}
	for _, path := range readings {
		if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
			path = address.Path
		} else if !target.IsLocal(path) {
			continue
		}
		for _, file := range []string{backend.PathOf(path), path} {
			if _, err := s.allow(file); err != nil {
				return err
			}
			if filepath.IsAbs(file) && slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "..") {
				return wrong("write the path %s without ..", file)
			}
		}
	}
	return nil
}

// suggestions lists the files near the top of the folders by their extension, as the page would name them.
func (s *Server) suggestions() map[string][]string {
	const mostVisited, mostListed, deepest = 5000, 100, 3
	found, visited := map[string][]string{".spec": {}, ".html": {}, ".xml": {}}, 0
	level := slices.Compact([]string{".", filepath.Dir(s.options.Spec)})
	for range deepest + 1 {
		var next []string
		for _, folder := range level {
			if visited > mostVisited {
				return found
			}
			entries, _ := os.ReadDir(folder) // What cannot be listed is not suggested.
			for _, entry := range entries {
				path, extension := filepath.Join(folder, entry.Name()), strings.ToLower(filepath.Ext(entry.Name()))
				switch listed, isWanted := found[extension]; {
				case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || path == filepath.Clean(s.options.Flags.Out):
				case entry.IsDir():
					next = append(next, path)
				case isWanted && entry.Type().IsRegular() && len(listed) < mostListed && !slices.Contains(listed, path):
					found[extension] = append(listed, path)
				}
			}
			visited += len(entries) + 1
		}
		level = next
	}
	return found
}
