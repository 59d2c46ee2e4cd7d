package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/spec"
)

// document is a file that is open in the editor.
type document struct {
	address, path string
	// written is as the editor has it. text has "\n" for line endings, and a space for a byte order mark, so that every column stays.
	written, text string
	// reads are the files that its diagnostics last came from.
	reads []string
}

func (d *document) set(written string) {
	d.written, d.text = written, written
	if strings.Contains(written, "\r") {
		d.text = textfile.LineEnding.ReplaceAllLiteralString(written, "\n")
	}
	if rest, hasMark := strings.CutPrefix(d.text, "\uFEFF"); hasMark {
		d.text = " " + rest
	}
}

func isEvents(path string) bool { return strings.EqualFold(filepath.Ext(path), ".events") }

// pathOf returns a file's path. Any other address, such as that of an untitled buffer, stands for itself.
func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return address
	}
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.Clean(drive)
	}
	if parsed.Host != "" && parsed.Host != "localhost" {
		return filepath.Clean("//" + parsed.Host + parsed.Path)
	}
	return filepath.Clean(parsed.Path)
}

func addressOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// lines converts between places, which count characters from 1, and positions, which count UTF-16 units from 0.
type lines []string

func (l lines) line(number int) string {
	if number < 1 || number > len(l) {
		return ""
	}
	return l[number-1]
}

// cut returns a line's text before a place, and from it on.
func (l lines) cut(place spec.Place) (before, after string) {
	line, column := l.line(place.Line), 1
	for offset := range line {
		if column >= place.Column {
			return line[:offset], line[offset:]
		}
		column++
	}
	return line, ""
}

func units(text string) protocol.UInteger {
	return protocol.UInteger(len(utf16.Encode([]rune(text))))
}

// span returns the range of a text that starts at a place.
func (l lines) span(place spec.Place, text string) protocol.Range {
	before, _ := l.cut(place)
	line := protocol.UInteger(max(place.Line-1, 0))
	return protocol.Range{Start: protocol.Position{Line: line, Character: units(before)}, End: protocol.Position{Line: line, Character: units(before + text)}}
}

// whole returns the range of the lines from first to last.
func (l lines) whole(first, last int) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: protocol.UInteger(first - 1)}, End: l.span(spec.Place{Line: last}, l.line(last)).End}
}

func (l lines) place(path string, position protocol.Position) spec.Place {
	place, left := spec.Place{File: path, Line: int(position.Line) + 1, Column: 1}, int(position.Character)
	for _, character := range l.line(place.Line) {
		if left -= utf16.RuneLen(character); left < 0 {
			break
		}
		place.Column++
	}
	return place
}

func inName(character rune) bool {
	return character == '_' || unicode.IsLetter(character) || unicode.IsDigit(character)
}

// leadingWord returns the letters, digits and underscores that a text starts with.
func leadingWord(text string) string {
	return strings.TrimSuffix(text, strings.TrimLeftFunc(text, inName))
}
