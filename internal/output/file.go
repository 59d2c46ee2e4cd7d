// Package output writes a run's files, each whole or not at all.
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
)

// WriteFile replaces the file with what write produces, or leaves it as it was. It makes the folders on the way.
func WriteFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A device or a pipe, such as /dev/stdout, must not be renamed over.
		return describe(path, writeTo(path, os.O_WRONLY, write))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return describe(path, err)
	}
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".guispec-%x.tmp", rand.Uint64()))
	err := writeTo(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // It may never have been made.
	}
	return describe(path, err)
}

func writeTo(path string, flags int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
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
