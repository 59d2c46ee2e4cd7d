package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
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

func (p Place) compare(other Place) int {
	return cmp.Or(cmp.Compare(p.File, other.File), p.Line-other.Line, p.Column-other.Column)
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
	slices.SortStableFunc(p, func(a, b *Problem) int { return a.Place.compare(b.Place) })
	return slices.CompactFunc(p, func(a, b *Problem) bool { return a.Place == b.Place })
}
