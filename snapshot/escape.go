package snapshot

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// XML cannot hold most control characters, not even as entities, and its names
// take few characters at all. Such a character is written _xHHHH_. A byte that
// is not UTF-8 is written as the code strayByte plus its value.
const strayByte = 0xDC00

var escapePattern = regexp.MustCompile(`_x[0-9A-F]{4,6}_`)

func escape(text string, allowed func(character rune, first bool) bool) string {
	var result strings.Builder
	for offset := 0; offset < len(text); {
		character, size := utf8.DecodeRuneInString(text[offset:])
		switch {
		case character == utf8.RuneError && size == 1:
			fmt.Fprintf(&result, "_x%04X_", strayByte+int(text[offset]))
		case !allowed(character, offset == 0) || strings.HasPrefix(text[offset:], "_x"):
			fmt.Fprintf(&result, "_x%04X_", character)
		default:
			result.WriteRune(character)
		}
		offset += size
	}
	return result.String()
}

func escapeName(name string) string {
	if name == "" {
		return "_"
	}
	return escape(name, func(character rune, first bool) bool {
		if character >= 'a' && character <= 'z' || character >= 'A' && character <= 'Z' {
			return true
		}
		return !first && (character >= '0' && character <= '9' || strings.ContainsRune("-._", character))
	})
}

func unescapeName(name string) string {
	if name == "_" {
		return ""
	}
	return unescapeText(name)
}

var entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;")

func escapeText(text string) string {
	return entities.Replace(escape(text, func(character rune, _ bool) bool {
		return character >= ' ' && character != 0xFFFE && character != 0xFFFF || strings.ContainsRune("\n\r\t", character)
	}))
}

func unescapeText(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapePattern.ReplaceAllStringFunc(text, func(sequence string) string {
		code, _ := strconv.ParseInt(sequence[2:len(sequence)-1], 16, 32)
		if code >= strayByte && code <= strayByte+0xFF {
			return string([]byte{byte(code - strayByte)})
		}
		return string(rune(code))
	})
}
