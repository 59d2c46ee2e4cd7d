package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/guispec/guispec/internal/textfile"
)

// ReadText reads a file that a person saved, with any line endings. It returns UTF-8 with "\n", or a *Problem.
func ReadText(path string, maxBytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	defer file.Close()
	_, text, err := readText(path, file, maxBytes)
	return withNewlines(text), err
}

// readUnsaved reads a spec, unless there is a text that stands in for it.
func readUnsaved(path string, unsaved map[string]string) (string, error) {
	text, isUnsaved := unsaved[path]
	switch info, _ := os.Stat(path); {
	case !isUnsaved && unsaved != nil && info != nil && !info.Mode().IsRegular():
		// An editor must not wait for a pipe, which may be the one that it speaks through.
		return "", unreadable(path, errors.New("this is not an ordinary file"))
	case !isUnsaved:
		return ReadText(path, maxFileBytes)
	case len(text) > maxFileBytes:
		return "", unreadable(path, tooLarge(maxFileBytes))
	}
	return text, nil
}

func tooLarge(maxBytes int64) error {
	return fmt.Errorf("the file is larger than the limit of %d MB", maxBytes>>20)
}

func readText(path string, file io.Reader, maxBytes int64) (content, text []byte, err error) {
	content, err = io.ReadAll(io.LimitReader(file, maxBytes+1))
	if int64(len(content)) > maxBytes {
		err = tooLarge(maxBytes)
	}
	if err == nil {
		text, err = textfile.Decode(path, content)
	}
	if err != nil {
		return nil, nil, unreadable(path, err)
	}
	return content, text, nil
}

func withNewlines(text []byte) string {
	return string(textfile.LineEnding.ReplaceAllLiteral(text, []byte("\n")))
}

func unreadable(path string, err error) *Problem {
	if at, isPlaced := errors.AsType[*textfile.Error](err); isPlaced {
		return &Problem{Place: Place(*at), Message: textfile.ErrEncoding.Error()}
	}
	if cause, namesPath := errors.AsType[*fs.PathError](err); namesPath {
		err = cause.Err
	}
	return &Problem{Place: Place{File: path}, Message: err.Error()}
}

// LayoutFile is Layout for a file's bytes. The result has the file's encoding, its byte order mark
// if it has one, and the ending of its first line on every line. An error is a *Problem or Problems.
func LayoutFile(path string, file io.Reader) (laidOut []byte, changed bool, err error) {
	content, written, err := readText(path, file, maxFileBytes)
	if err != nil {
		return nil, false, err
	}
	// Decoding puts U+FFFD for a damaged character, so a file may be rewritten only if such a character survives the way back.
	if bytes.ContainsRune(written, '\uFFFD') && !bytes.Equal(textfile.EncodeLike(content, written), content) {
		return nil, false, unreadable(path, textfile.ErrEncoding)
	}
	text, err := Layout(path, withNewlines(written))
	if err != nil {
		return nil, false, err
	}
	laidOut = []byte(text)
	if ending := textfile.LineEnding.Find(written); ending != nil {
		laidOut = bytes.ReplaceAll(laidOut, []byte("\n"), ending)
	}
	laidOut = textfile.EncodeLike(content, laidOut)
	if len(laidOut) > maxFileBytes {
		return nil, false, unreadable(path, fmt.Errorf("laid out, the file would be larger than the limit of %d MB", maxFileBytes>>20))
	}
	return laidOut, !bytes.Equal(laidOut, content), nil
}
