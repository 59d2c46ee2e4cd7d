package w3c

import (
	"maps"
)

// Wanted lays what a user's capabilities file holds over a device's defaults. The file has plain
// capabilities, or alwaysMatch and firstMatch, with or without "capabilities" around them.
func Wanted(defaults, file map[string]any) Capabilities {
	if inner, wrapped := file["capabilities"].(map[string]any); wrapped {
		file = inner
	}
	always, hasAlways := file["alwaysMatch"].(map[string]any)
	alternatives, hasFirst := file["firstMatch"].([]any)
	if !hasAlways && !hasFirst {
		always = file
	}
	wanted := Capabilities{AlwaysMatch: overlay(defaults, always)}
	for _, alternative := range alternatives {
		if alternative, isObject := alternative.(map[string]any); isObject {
			wanted.FirstMatch = append(wanted.FirstMatch, alternative)
		}
	}
	// The protocol refuses a name that stands in both parts, so such a default moves into each alternative.
	for name, value := range defaults {
		if _, given := always[name]; given || !wanted.varies(name) {
			continue
		}
		delete(wanted.AlwaysMatch, name)
		for index, alternative := range wanted.FirstMatch {
			wanted.FirstMatch[index] = overlay(map[string]any{name: value}, alternative)
		}
	}
	return wanted
}

func (c Capabilities) varies(name string) bool {
	for _, alternative := range c.FirstMatch {
		if _, found := alternative[name]; found {
			return true
		}
	}
	return false
}

// overlay merges objects at any depth and joins lists, such as a browser's arguments. Any other value of above wins.
func overlay(below, above map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, below)
	for name, value := range above {
		switch own := value.(type) {
		case map[string]any:
			if under, isObject := below[name].(map[string]any); isObject {
				value = overlay(under, own)
			}
		case []any:
			if under, isList := below[name].([]any); isList {
				value = append(append([]any{}, under...), own...)
			}
		}
		merged[name] = value
	}
	return merged
}
