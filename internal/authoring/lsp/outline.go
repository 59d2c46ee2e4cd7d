package lsp

import (
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/spec"
)

func (s *server) outline(_ *glsp.Context, parameters *protocol.DocumentSymbolParams) (any, error) {
	path := pathOf(parameters.TextDocument.URI)
	text, symbols := s.lines(path), []protocol.DocumentSymbol{}
	if isEvents(path) {
		return outlineEvents(path, text), nil
	}
	for _, symbol := range s.indexFor(path).Symbols {
		if kind := kinds[symbol.Kind].outline; kind != 0 && symbol.Place.File == path {
			symbols = append(symbols, protocol.DocumentSymbol{
				Name: symbol.Path(), Detail: &symbol.Type, Kind: kind,
				Range: text.whole(symbol.FirstLine, symbol.LastLine), SelectionRange: text.span(symbol.Place, symbol.Name),
			})
		}
	}
	return symbols, nil
}

// outlineEvents lists the cases, each with its events.
func outlineEvents(path string, text lines) []protocol.DocumentSymbol {
	symbols, inCase := []protocol.DocumentSymbol{}, false
	events := actionEvents(path, text)
	for index, line := range text {
		whole := text.whole(index+1, index+1)
		if keywordOf(line) == "case" {
			inCase = true
			symbols = append(symbols, protocol.DocumentSymbol{Name: strings.TrimSpace(line), Kind: protocol.SymbolKindNamespace, Range: whole, SelectionRange: whole})
		}
		into := &symbols
		if inCase {
			last := &symbols[len(symbols)-1]
			last.Range.End, into = whole.End, &last.Children
		}
		for ; len(events) > 0 && events[0].Place.Line == index+1; events = events[1:] {
			*into = append(*into, eventSymbol(events[0], text))
		}
	}
	return symbols
}

func eventSymbol(event spec.WrittenEvent, text lines) protocol.DocumentSymbol {
	span := text.span(event.Place, event.Action)
	return protocol.DocumentSymbol{Name: event.String(), Kind: protocol.SymbolKindEvent, Range: span, SelectionRange: span}
}
