package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// row is one line of a laid-out spec: code, a comment, both, or neither.
type row struct {
	indent  int
	tokens  []token
	comment string
	// keyword is that of the statement which the code is part of, and continues says that it began on an earlier row.
	keyword   string
	continues bool
	// isMember says that the statement belongs to the action or the setup above it.
	isMember bool
	// column is where the row stood as written, and commentColumn where its comment did.
	column, commentColumn int
	// hangs marks a comment that goes on from the one at the end of the row above.
	hangs bool
	// keywordWidth is what the keyword is padded to.
	keywordWidth int
}

const indentStep = 2

func (r *row) isBlank() bool { return r.tokens == nil && r.comment == "" }

func (r *row) isComment() bool { return r.tokens == nil && r.comment != "" }

func (r *row) starts() bool { return r.tokens != nil && !r.continues }

func (r *row) isHead() bool { return r.keyword == "action" || r.keyword == "setup" }

// rowsOf breaks the statements into lines where their author did, and indents them.
func rowsOf(text string, statements []Statement, keywords Keywords) []*row {
	rows, done := []*row{{}}, 0
	column := func(offset int) int { return lastWidth(text[:offset]) + 1 }
	// skip reads the white space and comments before offset.
	skip := func(offset int) {
		for index, line := range strings.Split(text[done:offset], "\n") {
			if index > 0 {
				rows = append(rows, &row{})
			}
			if at, last := strings.Index(line, "//"), rows[len(rows)-1]; at >= 0 {
				last.comment, last.commentColumn = strings.TrimRightFunc(line[at:], unicode.IsSpace), column(done+at)
			}
			done += len(line) + 1
		}
	}
	for _, statement := range statements {
		tokens := tokenize(statement)
		// inside holds, for each open bracket, the indent of the row that opened it.
		var inside []int
		base := 0
		for index, next := range tokens {
			skip(next.offset)
			done = next.end()
			last := rows[len(rows)-1]
			if last.tokens == nil {
				last.keyword, last.continues, last.column = tokens[0].text, index > 0, column(next.offset)
				last.isMember = last.keyword == "do" || keywords.InAction(last.keyword)
				switch {
				case index == 0 && last.isMember:
					base, last.indent = indentStep, indentStep
				case index == 0:
				case next.closes():
					last.indent = inside[next.depth]
				case next.depth > 0:
					last.indent = inside[next.depth-1] + indentStep
				default:
					last.indent = base + indentStep
				}
			}
			last.tokens = append(last.tokens, next)
			if next.opens() {
				inside = append(inside[:next.depth], last.indent)
			}
		}
	}
	skip(len(text))
	indentComments(rows)
	padKeywords(rows)
	return separateBlocks(rows)
}

// indentComments indents a comment on a line of its own like the code below it.
// One that was written further in, at the end of an action, stays in the action.
func indentComments(rows []*row) {
	above, from := &row{}, 0
	for index, below := range append(slices.Clip(rows), &row{tokens: []token{{}}, column: 1}) {
		if below.tokens == nil {
			continue
		}
		inAction := above.isHead() || above.isMember
		for at := from; at < index; at++ {
			comment := rows[at]
			if !comment.isComment() {
				continue
			}
			switch previous := rows[max(at-1, 0)]; {
			case (previous.tokens != nil || previous.hangs) && previous.commentColumn == comment.commentColumn:
				comment.hangs = true
			case below.tokens[0].closes():
				comment.indent = below.indent + indentStep
			case below.indent > 0:
				comment.indent = below.indent
			case inAction && comment.commentColumn > below.column:
				comment.indent = indentStep
			default:
				inAction = false
			}
		}
		above, from = below, index+1
	}
}

// padKeywords gives the keywords of each action one width. The longest, such as weight, stick out.
func padKeywords(rows []*row) {
	var members []*row
	inAction := false
	for _, next := range append(slices.Clip(rows), &row{tokens: []token{{}}, keyword: "setup"}) {
		switch {
		case !next.starts():
		case next.isMember && inAction:
			members = append(members, next)
		case next.isHead():
			width := len("post")
			if slices.ContainsFunc(members, func(member *row) bool { return len(member.keyword) == len("check") }) {
				width = len("check")
			}
			for _, member := range members {
				member.keywordWidth = width
			}
			members, inAction = nil, next.keyword == "action"
		}
	}
}

// separateBlocks leaves one blank row for several, none at either end, and one around each action and setup.
func separateBlocks(rows []*row) []*row {
	var kept []*row
	above := &row{}
	for _, next := range rows {
		if next.isBlank() && (kept == nil || kept[len(kept)-1].isBlank()) {
			continue
		}
		if next.starts() && !next.isMember && above.tokens != nil && (next.isHead() || above.isHead() || above.isMember) {
			at := len(kept)
			for kept[at-1].isComment() && kept[at-1].indent == 0 && !kept[at-1].hangs {
				at--
			}
			if !kept[at-1].isBlank() {
				kept = slices.Insert(kept, at, &row{})
			}
		}
		kept = append(kept, next)
		if next.tokens != nil {
			above = next
		}
	}
	if kept != nil && kept[len(kept)-1].isBlank() {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// lastWidth counts the characters on the last line of a text, which has several if it holds a long string.
func lastWidth(text string) int {
	return utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:])
}
