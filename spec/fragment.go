package spec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/guispec/guispec/spec/internal/syntax"
)

// File is one of the files that a spec was read from.
type File struct {
	Path string
	Text string

	lineStarts []int
}

func newFile(path, text string) *File {
	file := &File{Path: path, Text: text, lineStarts: []int{0}}
	for offset := range len(text) {
		if text[offset] == '\n' {
			file.lineStarts = append(file.lineStarts, offset+1)
		}
	}
	return file
}

// fragment is a piece of a file's text, with comments blanked, that knows where it stands.
type fragment struct {
	file   *File
	offset int
	text   string
}

func (f *File) fragmentOf(s syntax.Statement) fragment { return fragment{f, s.Offset, s.Text} }

// loneFragment is a text that stands in no file.
func loneFragment(text string) fragment { return fragment{file: newFile("", text), text: text} }

func (f fragment) slice(from, to int) fragment {
	text := f.text[from:to]
	trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
	return fragment{f.file, f.offset + from + len(text) - len(trimmed), strings.TrimRightFunc(trimmed, unicode.IsSpace)}
}

func (f fragment) after(from int) fragment { return f.slice(from, len(f.text)) }

// atCharacter returns the rest of the fragment from a position that the expression parser reported.
func (f fragment) atCharacter(count int) fragment {
	for offset := range f.text {
		count--
		if count < 0 {
			return f.after(offset)
		}
	}
	return f.after(len(f.text))
}

func (f fragment) place() Place {
	line, _ := slices.BinarySearch(f.file.lineStarts, f.offset+1)
	return Place{f.file.Path, line, utf8.RuneCountInString(f.file.Text[f.file.lineStarts[line-1]:f.offset]) + 1}
}

func (f fragment) problem(format string, arguments ...any) *Problem {
	place := f.place()
	line, _, _ := strings.Cut(f.file.Text[f.file.lineStarts[place.Line-1]:], "\n")
	return &Problem{Place: place, Message: fmt.Sprintf(format, arguments...), Line: line}
}

// oneLine is the fragment's text with its line breaks closed up.
func (f fragment) oneLine() string {
	lines := strings.Split(f.text, "\n")
	for index, line := range lines {
		lines[index] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}

// find returns the first offset outside strings and brackets at which matches holds, or -1.
func (f fragment) find(matches func(offset int) bool) int {
	depth := 0
	for offset := 0; offset < len(f.text); offset++ {
		switch character := f.text[offset]; character {
		case ')', ']', '}':
			depth--
			if depth == 0 && matches(offset) {
				return offset
			}
		case '"', '\'', '`':
			offset += max(syntax.QuotedLength(f.text[offset:])-1, 0)
		default:
			if depth == 0 && matches(offset) {
				return offset
			}
			if character == '(' || character == '[' || character == '{' {
				depth++
			}
		}
	}
	return -1
}

// cut splits the fragment around the first separator outside strings and brackets.
// A word must stand alone, and = must not be part of a comparison.
func (f fragment) cut(separator string) (before, after fragment, found bool) {
	isWord := syntax.IsName(separator)
	at := f.find(func(offset int) bool {
		if !strings.HasPrefix(f.text[offset:], separator) {
			return false
		}
		previous, _ := utf8.DecodeLastRuneInString(f.text[:offset])
		next, _ := utf8.DecodeRuneInString(f.text[offset+len(separator):])
		if isWord {
			return !syntax.InName(previous) && previous != '.' && !syntax.InName(next)
		}
		return separator != "=" || !strings.ContainsRune("=!<>", previous) && next != '='
	})
	if at < 0 {
		return f, f.after(len(f.text)), false
	}
	return f.slice(0, at), f.after(at + len(separator)), true
}

// commaList splits the fragment at its commas, allowing one at the end.
func (f fragment) commaList() []fragment {
	var items []fragment
	for f.text != "" {
		var item fragment
		item, f, _ = f.cut(",")
		items = append(items, item)
	}
	return items
}

// name splits off the name that the fragment starts with, which is empty if there is none.
func (f fragment) name() (name, rest fragment) {
	length := len(syntax.LeadingName(f.text))
	return f.slice(0, length), f.after(length)
}

// bracketed splits off what stands in the round brackets that the fragment starts with.
func (f fragment) bracketed() (inside, rest fragment, found bool) {
	if strings.HasPrefix(f.text, "(") {
		if end := f.find(func(offset int) bool { return f.text[offset] == ')' }); end > 0 {
			return f.slice(1, end), f.after(end + 1), true
		}
	}
	return f.slice(0, 0), f, false
}

// resolvePath reads a path as relative to the file that the fragment stands in.
func (f fragment) resolvePath(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.file.Path), path)
}
