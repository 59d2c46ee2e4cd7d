package steps

import (
	"regexp"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/guispec/guispec/features/phrases"
)

// Gherkin unescapes a cell, and the spec's language unescapes a literal. So that no backslash
// goes through both, a step is put together here from the lines of its file.

var (
	cellPattern = regexp.MustCompile(`((?:\\.|[^|\\])*)\|`)
	barsOnly    = strings.NewReplacer(`\\`, `\\`, `\|`, `|`)
	// An apostrophe inside a word starts no literal.
	literalPattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\B'(?:\\.|[^'\\\n])*'\B`)
)

// cellsOf reads a row of a file with these lines.
func cellsOf(row *messages.TableRow, lines []string) []phrases.Passage {
	_, line, _ := strings.Cut(lines[row.Location.Line-1], "|")
	written := cellPattern.FindAllStringSubmatch(line, -1)
	var cells []phrases.Passage
	for index, cell := range row.Cells {
		own := phrases.Passage{Text: cell.Value, Code: cell.Value}
		if index < len(written) && strings.ContainsAny(cell.Value, `"'`) {
			own.Code = barsOnly.Replace(strings.TrimSpace(written[index][1]))
		}
		cells = append(cells, own)
	}
	return cells
}

// example is a row of an outline's examples under its names. It is empty for a plain scenario.
type example struct{ names, cells []phrases.Passage }

func (e example) replacer(value func(phrases.Passage) string) *strings.Replacer {
	var pairs []string
	for index, name := range e.names {
		pairs = append(pairs, "<"+name.Text+">", value(e.cells[index]))
	}
	return strings.NewReplacer(pairs...)
}

// fill puts the cells in place of their names. Between quotes, a cell is text and nothing else.
func (e example) fill(template phrases.Passage) phrases.Passage {
	asText := e.replacer(func(cell phrases.Passage) string { return cell.Text })
	asCode := e.replacer(func(cell phrases.Passage) string { return cell.Code })
	var code strings.Builder
	from := 0
	for _, span := range literalPattern.FindAllStringIndex(template.Code, -1) {
		literal := template.Code[span[0]:span[1]]
		escaper := strings.NewReplacer(`\`, `\\`, "\n", `\n`, literal[:1], `\`+literal[:1])
		escaped := e.replacer(func(cell phrases.Passage) string { return escaper.Replace(cell.Text) })
		code.WriteString(asCode.Replace(template.Code[from:span[0]]) + escaped.Replace(literal))
		from = span[1]
	}
	return phrases.Passage{Text: asText.Replace(template.Text), Code: code.String() + asCode.Replace(template.Code[from:])}
}

// step returns a step of a file with these lines, with the example filled in.
func (e example) step(source *messages.Step, lines []string) phrases.Step {
	step := phrases.Step{Text: e.fill(phrases.Passage{Code: source.Text}).Code}
	if doc := source.DocString; doc != nil {
		step.Doc = new(e.fill(phrases.Passage{Text: doc.Content, Code: doc.Content}))
	}
	if source.DataTable == nil {
		return step
	}
	for _, row := range source.DataTable.Rows {
		cells := cellsOf(row, lines)
		for index, cell := range cells {
			cells[index] = e.fill(cell)
		}
		step.Table = append(step.Table, cells)
	}
	return step
}
