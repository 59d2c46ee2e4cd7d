package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file that a person saved: UTF-8 or UTF-16, with or without a
// byte order mark, with any line endings. It returns UTF-8 with "\n", or a *Problem.
func ReadText(path string, maxBytes int64) (string, error) {
	content, err := readUpTo(path, maxBytes)
	if err != nil {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err
		}
		return "", &Problem{Place: Place{File: path}, Message: err.Error()}
	}
	return decode(path, content)
}

func readUpTo(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if int64(len(content)) > maxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MB", maxBytes>>20)
	}
	return content, err
}

func decode(path string, content []byte) (string, error) {
	var unmarked transform.Transformer = transform.Nop
	switch bytes.IndexByte(content, 0) {
	case 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked), content)
	if err != nil {
		return "", &Problem{Place: Place{File: path}, Message: "the file is not text: " + err.Error()}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(string(decoded), "\uFEFF"))
	for offset, character := range text {
		if _, size := utf8.DecodeRuneInString(text[offset:]); character == 0 || character == utf8.RuneError && size == 1 {
			at := fragment{file: newFile(path, text), offset: offset}
			return "", &Problem{Place: at.place(), Message: "this is not UTF-8 or UTF-16 text; save the file as UTF-8"}
		}
	}
	return text, nil
}
