package target

import (
	"encoding/json"
	"fmt"

	"github.com/guispec/guispec/internal/textfile"
)

// readCapabilities reads a JSON object. Its errors quote none of the file, which may hold a key.
func readCapabilities(path string) (map[string]any, error) {
	if path == "" {
		return nil, nil
	}
	text, err := textfile.ReadJSON("capabilities", path)
	if err != nil {
		return nil, err
	}
	var capabilities map[string]any
	if json.Unmarshal(text, &capabilities) != nil || capabilities == nil {
		return nil, fmt.Errorf(`%s:1:1: capabilities are a JSON object, such as {"browserName": "firefox"}`, path)
	}
	return capabilities, nil
}
