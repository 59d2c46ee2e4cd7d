package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Place is a position in a file. Lines and columns count characters from 1.
type Place struct {
	File         string
	Line, Column int
}

// String gives the short form that failures use, such as "todomvc.spec:39".
func (p Place) String() string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(p.File), p.Line)
}

// Problem is an error in a spec or in another file that a user wrote.
type Problem struct {
	Place   Place
	Message string
	// Line is the text of the line at Place.
	Line string

	cause error
}

// Unwrap returns the error of the function that failed, if one did.
func (p *Problem) Unwrap() error { return p.cause }

// Error gives "file:line:column: message", and under it the line with the column marked.
func (p *Problem) Error() string {
	if p.Place.Line == 0 {
		return p.Place.File + ": " + p.Message
	}
	head := fmt.Sprintf("%s:%d:%d: %s", p.Place.File, p.Place.Line, p.Place.Column, p.Message)
	if p.Line == "" {
		return head
	}
	const window = 70
	line := []rune(strings.Map(func(character rune) rune {
		if unicode.IsControl(character) {
			return ' '
		}
		return character
	}, p.Line))
	column := min(p.Place.Column-1, len(line))
	from := max(column-window, 0)
	return fmt.Sprintf("%s\n    %s\n    %s^", head, string(line[from:min(column+window, len(line))]), strings.Repeat(" ", column-from))
}

// Problems is every error that was found, in the order of the text.
type Problems []*Problem

func (p Problems) Error() string {
	const most = 100
	var messages []string
	for _, problem := range p[:min(len(p), most)] {
		messages = append(messages, problem.Error())
	}
	if len(p) > most {
		messages = append(messages, fmt.Sprintf("and %d more", len(p)-most))
	}
	return strings.Join(messages, "\n")
}

func (p Problems) sorted() Problems {
	slices.SortStableFunc(p, func(a, b *Problem) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column)
	})
	return slices.CompactFunc(p, func(a, b *Problem) bool { return a.Place == b.Place })
}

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
