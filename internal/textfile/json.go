package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"unicode/utf8"
)

// ReadJSON returns the text of a file that holds JSON. what names the file's use. An error quotes at most one character, since the file may hold a key.
func ReadJSON(what, path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the %s file %s: %w", what, path, errors.Unwrap(err))
	}
	if text, err = Decode(path, text); err != nil {
		return nil, err
	}
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); isSyntax {
		before := text[:max(syntax.Offset-1, 0)]
		column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
		return nil, fmt.Errorf("%s:%d:%d: this is not JSON in UTF-8: %w", path, bytes.Count(before, []byte("\n"))+1, column, syntax)
	}
	return text, nil
}
