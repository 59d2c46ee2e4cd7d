package webcode

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/guispec/guispec/verifier"
)

// longestCode is the length in bytes up to which a line is shown whole.
const longestCode = 160

// Unreached returns up to so many of a file's functions and lines that never ran, in the order of the file, and
// counts the rest. Of a line that ran in part or is very long, it gives what starts at the statement.
func (m *Meter) Unreached(file *File, most int) (listed []verifier.Code, more int) {
	type missed struct {
		spot
		function string
		isWhole  bool
	}
	var all []missed
	// A short line is listed once.
	taken := map[int]bool{}
	for _, own := range file.functions {
		// A callback inside a function that never ran says no more than its lines do.
		if own.count == 0 && (own.name != "" || own.outer.count > 0 || own.outer.outer == nil) {
			all = append(all, missed{own.spot, cmp.Or(own.name, "(anonymous)"), len(own.text) <= longestCode})
			taken[own.line] = len(own.text) <= longestCode
		}
	}
	for _, own := range file.missed {
		if !taken[own.line] {
			taken[own.line] = len(own.text) <= longestCode
			all = append(all, missed{own.spot, "", taken[own.line] && file.lines[own.line] == 0})
		}
	}
	slices.SortStableFunc(all, func(a, b missed) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column)) })
	if len(all) > most {
		// Where not all fit, the functions say more.
		slices.SortStableFunc(all, func(a, b missed) int { return cmp.Compare(min(len(b.function), 1), min(len(a.function), 1)) })
		all, more = all[:most], len(all)-most
		slices.SortStableFunc(all, func(a, b missed) int { return cmp.Compare(a.line, b.line) })
	}
	for _, own := range all {
		text := own.text
		if !own.isWhole {
			text = own.rest()
		}
		listed = append(listed, verifier.Code{Line: own.line, Function: m.Mask(own.function), Text: m.excerpt(text)})
	}
	return listed, more
}

// rest returns the line from the spot on.
func (s spot) rest() string {
	units := 0
	for offset, character := range s.text {
		if units >= s.column && strings.TrimSpace(s.text[:offset]) != "" {
			return "… " + s.text[offset:]
		}
		if units >= s.column {
			break
		}
		units += utf16.RuneLen(character)
	}
	return s.text
}

// excerpt masks far more of a line than it keeps, so that no part of a secret is left.
func (m *Meter) excerpt(line string) string {
	const masked = 16 << 10
	line = strings.TrimRight(m.Mask(line[:min(len(line), masked)]), " \t\r")
	if len(line) > longestCode {
		return strings.ToValidUTF8(line[:longestCode], "") + "…"
	}
	return line
}
