package target

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"unicode/utf8"

	"github.com/guispec/guispec/internal/textfile"
)

// readCapabilities reads a JSON object. Its errors quote none of the file, which may hold a key.
func readCapabilities(path string) (map[string]any, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the capabilities file %s: %w", path, errors.Unwrap(err))
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return nil, err
	}
	var capabilities map[string]any
	err = json.Unmarshal(text, &capabilities)
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		before := text[:max(syntax.Offset-1, 0)]
		column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
		return nil, fmt.Errorf("%s:%d:%d: this is not JSON in UTF-8: %w", path, bytes.Count(before, []byte("\n"))+1, column, err)
	}
	if err != nil || capabilities == nil {
		return nil, fmt.Errorf(`%s:1:1: capabilities are a JSON object, such as {"browserName": "firefox"}`, path)
	}
	return capabilities, nil
}
