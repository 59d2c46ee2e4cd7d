package output

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/verifier"
)

// sumsName is the file in which a folder lists what guispec wrote there: on each line a SHA-256 and a quoted name.
// A line is appended before its file is put in place, so neither a kill nor a second process leaves a file unlisted.
const sumsName = ".guispec-sums"

// sums tells guispec's files in a folder from those that a user wrote or changed.
type sums struct {
	folder string
	// remedy says what to do about a file that is in the way.
	remedy string
}

// Replace is WriteFile for a file that may take the place only of one that guispec wrote and nobody changed, or of
// its equal. Any other is a *verifier.InputError, which ends in the remedy.
func Replace(path, remedy string, write func(io.Writer) error) error {
	return sums{filepath.Dir(path), remedy}.replace(filepath.Base(path), false, write)
}

// Force is Replace for a user who has asked that the file be replaced whatever it holds.
func Force(path string, write func(io.Writer) error) error {
	return sums{folder: filepath.Dir(path)}.replace(filepath.Base(path), true, write)
}

// CheckFree returns the error that Replace would give for a new content, before work is spent on that.
func CheckFree(path, remedy string) error {
	return sums{filepath.Dir(path), remedy}.check(filepath.Base(path), "")
}

// RemoveOwn removes a file if guispec wrote it and nobody changed it.
func RemoveOwn(path string) error {
	return sums{folder: filepath.Dir(path)}.remove(filepath.Base(path))
}

func (s sums) path(name string) string { return filepath.Join(s.folder, name) }

func (s sums) listed() string {
	text, _ := os.ReadFile(s.path(sumsName)) // With no list, no file is guispec's.
	return string(text)
}

func entry(sum, name string) string { return fmt.Sprintf("%s %q\n", sum, filepath.ToSlash(name)) }

func (s sums) lists(sum, name string) bool { return strings.Contains(s.listed(), entry(sum, name)) }

// sumOf returns "" where a write would lose nothing: for a file that is missing or empty, and for a stream.
func sumOf(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || isStream(path) || info.Size() == 0 && !info.IsDir() {
		return "", nil //nolint:nilerr // Writing it will say what is wrong.
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// check refuses a name whose file is not guispec's, unless it already has the sum that is to come.
func (s sums) check(name, coming string) error {
	reason := "guispec has no record of writing it"
	switch sum, err := sumOf(s.path(name)); {
	case err != nil:
		reason = errors.Unwrap(err).Error()
	case sum == "" || sum == coming || s.lists(sum, name):
		return nil
	case s.lists("", name):
		reason = "it has changed since guispec wrote it"
	}
	return verifier.Wrongf("%s is not replaced: %s; %s", s.path(name), reason, s.remedy)
}

func (s sums) replace(name string, force bool, write func(io.Writer) error) error {
	if info, err := os.Stat(s.path(name)); err == nil && info.IsDir() {
		return verifier.Wrongf("%s is a folder, where a file is to go", s.path(name))
	}
	hash := sha256.New()
	return writeFile(s.path(name), func(file io.Writer) error { return write(io.MultiWriter(file, hash)) }, func() error {
		sum := fmt.Sprintf("%x", hash.Sum(nil))
		if err := s.check(name, sum); err != nil && !force {
			return err
		}
		return s.add(sum, name)
	})
}

func (s sums) add(sum, name string) error {
	const mostBytes = 64 << 10
	if listed := s.listed(); len(listed) > mostBytes {
		_ = WriteFile(s.path(sumsName), Text(s.current(listed))) // The long list serves as well.
	}
	return writeTo(s.path(sumsName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, usualMode, Text(entry(sum, name)))
}

// current keeps the last line about each file that is still there.
func (s sums) current(listed string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	for _, line := range slices.Backward(strings.Split(listed, "\n")) {
		sum, quoted, _ := strings.Cut(line, " ")
		name, err := strconv.Unquote(quoted)
		if _, missing := os.Stat(s.path(name)); cmp.Or(err, missing) == nil && !seen[name] {
			seen[name] = true
			kept.WriteString(entry(sum, name))
		}
	}
	return kept.String()
}

// remove leaves any file that is not guispec's.
func (s sums) remove(name string) error {
	if sum, _ := sumOf(s.path(name)); sum == "" || !s.lists(sum, name) {
		return nil
	}
	return erase(s.path(name))
}

// erase needs no room on the disk. A link is the user's, so only its file is emptied.
func erase(path string) error {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		err = os.Truncate(path, 0)
	default:
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return describe(path, err)
}
