package syntax

import (
	"slices"
	"strings"
)

// maxPadding keeps one long line from pushing its neighbours' columns out of sight.
const maxPadding = 32

// cells is a row as text, cut where it may be aligned. Any of them may be empty.
type cells struct {
	*row
	// text is the row so far. value starts with =, and tail with on, when or in.
	text, value, tail string
	// kind is the same for neighbours whose = are aligned, and empty where there is none.
	kind string
}

// Layout returns a text in the standard layout, given the statements that Scan found in it with no fault.
func Layout(source string, statements []Statement, keywords Keywords) string {
	var lines []*cells
	for _, r := range rowsOf(source, statements, keywords) {
		lines = append(lines, newCells(r))
	}
	for _, block := range alikeBlocks(lines) {
		if slices.ContainsFunc(block, func(line *cells) bool { return line.keyword == "widget" }) {
			for _, line := range block {
				if line.keyword == "list" {
					line.text = "list  " + strings.TrimPrefix(line.text, "list")
				}
			}
		}
		align(block, 1, func(line *cells) string { return line.value })
		gap := 2
		if takesSelector(block[0].keyword) {
			gap = 1
		}
		align(block, gap, func(line *cells) string { return line.tail })
	}
	alignComments(lines)
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	return text.String()
}

func newCells(r *row) *cells {
	line, tokens := &cells{row: r, text: strings.Repeat(" ", r.indent)}, r.tokens
	if !r.starts() {
		line.text += joinTokens(tokens)
		return line
	}
	if at := tailStart(tokens); at > 0 {
		tokens, line.tail = tokens[:at], joinTokens(tokens[at:])
	}
	assigns := tokens[0].is("widget", "list", "screen", "state", "define", "expect", "post", "option", "app", "stub")
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.text == "=" && t.depth == 0 }); assigns && at > 1 {
		tokens, line.value, line.kind = tokens[:at], joinTokens(tokens[at:]), r.keyword
	}
	switch {
	case line.kind == "list":
		line.kind = "widget"
	case line.kind == "post" && len(tokens) > 2:
		line.kind = "post to a path"
	case r.keyword == "goto" || r.keyword == "enter":
		line.kind = "move"
	case r.keyword == "do":
		line.kind = r.keyword
	}
	line.text += r.keyword
	if len(tokens) > 1 {
		line.text += strings.Repeat(" ", max(r.keywordWidth-len(r.keyword), 0)+1) + joinTokens(tokens[1:])
	}
	return line
}

// tailStart finds the on of an expect, the when of a rule, a move or a do, or the in of a widget, or gives 0.
func tailStart(tokens []token) int {
	word := "when"
	switch {
	case tokens[0].is("widget", "list", "screen"):
		word = "in"
	case !tokens[0].is("post", "expect", "goto", "enter", "do"):
		return 0
	}
	for index := 2; index < len(tokens); index++ {
		if t := tokens[index]; t.depth == 0 && t.spaced && (t.text == word || tokens[0].is("expect") && startsScreens(tokens[index:])) {
			return index
		}
	}
	return 0
}

// startsScreens tells "on List" from a variable called on, after which no name can follow.
func startsScreens(tokens []token) bool {
	return len(tokens) > 1 && tokens[0].is("on") && IsName(tokens[1].text) && !tokens[1].is(Words...) && !tokens[1].is("on")
}

func joinTokens(tokens []token) string {
	var text strings.Builder
	for index, t := range tokens {
		if t.spaced && index > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// alikeBlocks groups the statements of one kind that no blank row and no other statement parts.
func alikeBlocks(lines []*cells) [][]*cells {
	var blocks [][]*cells
	kind := ""
	for _, line := range lines {
		switch {
		case line.isBlank():
			kind = ""
		case !line.starts():
		case line.kind == kind && kind != "":
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line)
		default:
			blocks, kind = append(blocks, []*cells{line}), line.kind
		}
	}
	return blocks
}

// align adds a cell to each line that has one, in one column that is gap beyond the longest of them.
func align(lines []*cells, gap int, cell func(*cells) string) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line *cells) bool { return cell(line) == "" })
	for len(lines) > 0 {
		count, width := alikeInWidth(lines)
		for _, line := range lines[:count] {
			line.add(width+gap, cell(line))
		}
		lines = lines[count:]
	}
}

// alikeInWidth counts the first lines that can share a column, and measures the longest.
func alikeInWidth(lines []*cells) (count, longest int) {
	shortest := lastWidth(lines[0].text)
	for _, line := range lines {
		width := lastWidth(line.text)
		if max(longest, width)-min(shortest, width) > maxPadding {
			break
		}
		count, shortest, longest = count+1, min(shortest, width), max(longest, width)
	}
	return count, longest
}

func (c *cells) add(column int, cell string) {
	c.text += strings.Repeat(" ", column-lastWidth(c.text)) + cell
}

// alignComments puts the comments at the ends of neighbouring lines in one column, clear of the lines between them.
func alignComments(lines []*cells) {
	var block []*cells
	for _, line := range append(slices.Clip(lines), &cells{row: &row{}}) {
		if line.tokens != nil {
			block = append(block, line)
		}
		for line.isBlank() && len(block) > 0 {
			count := 1
			if block[0].comment != "" {
				count, _ = alikeInWidth(block)
				for block[count-1].comment == "" {
					count--
				}
				_, width := alikeInWidth(block[:count])
				for _, commented := range block[:count] {
					if commented.comment != "" {
						commented.add(width+2, "")
					}
				}
			}
			block = block[count:]
		}
	}
	column := 0
	for _, line := range lines {
		if line.hangs {
			line.add(column, "")
		}
		column = lastWidth(line.text)
		line.text += line.comment
	}
}
