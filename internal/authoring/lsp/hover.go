package lsp

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

func (s *server) hover(_ *glsp.Context, parameters *protocol.HoverParams) (*protocol.Hover, error) {
	index, found := s.occurrenceAt(parameters.TextDocumentPositionParams)
	if found == nil || found.Symbol.Kind == "file" {
		return nil, nil
	}
	symbol, masker := found.Symbol, index.Masker()
	heading := symbol.Kind + " " + symbol.Name
	switch {
	case strings.HasPrefix(found.Type, "("):
		heading += found.Type
	case found.Type != "" && symbol.Kind != "widget":
		heading += ": " + found.Type
	}
	paragraphs := []string{heading}
	if kinds[symbol.Kind].outline != 0 {
		paragraphs = append(paragraphs, strings.Join(s.lines(symbol.Place.File)[symbol.FirstLine-1:symbol.LastLine], "\n"))
	}
	if symbol.HasSelector() {
		paragraphs = append(paragraphs, matchesIn(s.snapshotFor(index.Files[0].Path), symbol, masker))
	}
	// What an app showed may hold Markdown, so all of it is fenced, by more backquotes than it has in a row.
	text, fence := masker.Text(strings.Join(paragraphs, "\n\n")), "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return &protocol.Hover{
		Contents: protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fence + "guispec\n" + text + "\n" + fence},
		Range:    new(s.location(*found).Range),
	}, nil
}

// matchesIn says what a selector matches, as comments.
func matchesIn(last *stored, symbol *spec.Symbol, masker spec.Masker) string {
	const mostListed = 5
	switch {
	case last == nil:
		return "// To see what it matches, store a snapshot beside the spec: guispec snapshot --spec SPEC -o start.xml"
	case last.err != nil:
		return "// " + last.err.Error()
	}
	matches, name := symbol.Matches(last.tree), filepath.Base(last.path)
	text := fmt.Sprintf("// %d matches in %s", len(matches), name)
	if len(matches) == 1 {
		text = "// 1 match in " + name
	}
	for _, match := range matches[:min(len(matches), mostListed)] {
		// A node clips its text as it describes itself, and a clipped secret would get past the mask.
		text += "\n//   " + masker.Tree(&snapshot.Tree{Root: match.Node}).Root.String()
	}
	if len(matches) > mostListed {
		text += "\n//   …"
	}
	return text
}
