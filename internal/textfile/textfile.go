// Package textfile turns a file's bytes into text. A byte order mark says whether they are UTF-8 or UTF-16,
// and without one they are UTF-8. Nothing is guessed.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding says that a file is in another encoding, or is no text.
var ErrEncoding = errors.New("this is not UTF-8 or UTF-16 (with a byte order mark); save the file as UTF-8")

// Error is ErrEncoding at the first character that shows it. Lines and columns count from 1.
type Error struct {
	File         string
	Line, Column int
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, ErrEncoding)
}

// LineEnding matches the end of a line, as any system writes it.
var LineEnding = regexp.MustCompile(`\r\n?|\n`)

// NewReader decodes a stream, and drops its mark. It lets stray bytes through, as a log of what an app wrote may hold them.
func NewReader(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

// Decode returns a file's content as UTF-8 with no mark, or an *Error.
func Decode(name string, content []byte) ([]byte, error) {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(content))) // Neither reader can fail.
	// A tool that takes the mark for text saves the file with two.
	text = bytes.TrimLeft(text, "\uFEFF")
	return text, Check(name, 1, text)
}

// Check returns an *Error if what NewReader gave, from the given line on, is not text. A NUL gives away UTF-16 with no mark.
func Check(name string, line int, text []byte) error {
	for offset := 0; offset < len(text); {
		character, size := utf8.DecodeRune(text[offset:])
		if character == 0 || character == utf8.RuneError && size == 1 {
			lines := LineEnding.Split(string(text[:offset]), -1)
			return &Error{name, line + len(lines) - 1, utf8.RuneCountInString(lines[len(lines)-1]) + 1}
		}
		offset += size
	}
	return nil
}

// EncodeLike returns the text in the encoding of a file's content, with its mark if it has one.
func EncodeLike(content, text []byte) []byte {
	for _, marked := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		// These encodings hold every character, so they cannot fail.
		mark, _ := marked.NewEncoder().Bytes(nil)
		if bytes.HasPrefix(content, mark) {
			text, _ = marked.NewEncoder().Bytes(text)
			break
		}
	}
	return text
}
