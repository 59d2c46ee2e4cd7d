// Package output writes a run's files, each whole or not at all, and never over a user's own.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
)

// WriteFile replaces the file with what write produces, whoever wrote it, or leaves it as it was.
// It keeps the file's mode, respects a read-only one, and makes the folders on the way.
func WriteFile(path string, write func(io.Writer) error) error {
	return writeFile(path, write, func() error { return nil })
}

// WritePrivate is WriteFile for a file that from its first byte only its owner can read.
func WritePrivate(path string, write func(io.Writer) error) error {
	return writeWithMode(path, privateMode, write, func() error { return nil })
}

const usualMode, privateMode fs.FileMode = 0o666, 0o600

// Text returns what writes the text.
func Text(text string) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := io.WriteString(file, text)
		return err
	}
}

// IsSameFile reports whether two paths lead to one file or folder.
func IsSameFile(one, other string) bool {
	first, firstErr := os.Stat(one)
	second, secondErr := os.Stat(other)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// writeFile calls approve when the new content is whole, and has not yet taken the place of the old.
func writeFile(path string, write func(io.Writer) error, approve func() error) error {
	return writeWithMode(path, usualMode, write, approve)
}

func writeWithMode(path string, mode fs.FileMode, write func(io.Writer) error, approve func() error) error {
	if isStream(path) {
		return describe(path, writeTo(path, os.O_WRONLY|os.O_APPEND, mode, write))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	before, missing := os.Stat(path)
	if missing == nil && before.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("cannot write %s: the file is read-only", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return describe(path, err)
	}
	draft := draftIn(filepath.Dir(path))
	err := writeTo(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write)
	if err == nil && missing == nil && mode == usualMode {
		err = os.Chmod(draft, before.Mode())
	}
	if err == nil {
		err = approve()
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // It may never have been made.
	}
	return describe(path, err)
}

var descriptorPath = regexp.MustCompile(`^/dev/(stdout|stderr|fd/\d+)$`)

// isStream reports whether a path must not be renamed over: a device, a pipe, or whatever a shell has opened as /dev/stdout.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir() || descriptorPath.MatchString(path)
}

func draftIn(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(".guispec-%x.tmp", rand.Uint64()))
}

func writeTo(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	// A draft must be on the disk before it takes the place of a whole file.
	if err == nil && flags&os.O_EXCL != 0 {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// describe names the file that was meant, not its draft, in an error of the file system. It passes any other on.
func describe(path string, err error) error {
	var pathError *fs.PathError
	var linkError *os.LinkError
	switch {
	case errors.As(err, &pathError):
		return fmt.Errorf("cannot write %s: %w", path, pathError.Err)
	case errors.As(err, &linkError):
		return fmt.Errorf("cannot write %s: %w", path, linkError.Err)
	}
	return err
}
