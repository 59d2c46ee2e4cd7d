package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/spec"
)

// occurrences returns the names in an .events file, or in a spec and the files that it uses.
func (w *workspace) occurrences(path string) []spec.Occurrence {
	if !isEvents(path) {
		return w.index(path).Occurrences
	}
	if index := w.indexFor(path); index != nil {
		return eventOccurrences(index, path, w.lines(path))
	}
	return nil
}

// occurrenceAt returns the name that the cursor is in or just after, or nil.
func (w *workspace) occurrenceAt(cursor protocol.TextDocumentPositionParams) (*spec.Index, *spec.Occurrence) {
	path := pathOf(cursor.TextDocument.URI)
	index, place := w.indexFor(path), w.lines(path).place(path, cursor.Position)
	if index == nil {
		return nil, nil
	}
	all := index.Occurrences
	if isEvents(path) {
		all = w.occurrences(path)
	}
	for _, found := range all {
		if into := place.Column - found.Place.Column; found.Place.File == path && found.Place.Line == place.Line && into >= 0 && into <= utf8.RuneCountInString(found.Symbol.Name) {
			return index, &found
		}
	}
	return index, nil
}

func (w *workspace) location(found spec.Occurrence) protocol.Location {
	return protocol.Location{URI: w.address(found.Place.File), Range: w.lines(found.Place.File).span(found.Place, found.Symbol.Name)}
}

func isDeclared(found *spec.Occurrence) bool {
	return found != nil && found.Symbol.Place.Line > 0 && found.Symbol.Kind != "file"
}

func (s *server) definition(_ *glsp.Context, parameters *protocol.DefinitionParams) (any, error) {
	switch _, found := s.occurrenceAt(parameters.TextDocumentPositionParams); {
	case isDeclared(found):
		return s.location(spec.Occurrence{Place: found.Symbol.Place, Symbol: found.Symbol}), nil
	case found != nil && found.Symbol.Kind == "file":
		return protocol.Location{URI: s.address(found.Symbol.Place.File)}, nil
	}
	return nil, nil
}

func (s *server) references(_ *glsp.Context, parameters *protocol.ReferenceParams) ([]protocol.Location, error) {
	_, found := s.occurrenceAt(parameters.TextDocumentPositionParams)
	if !isDeclared(found) {
		return nil, nil
	}
	related, _ := s.related(*found)
	var locations []protocol.Location
	for _, other := range related {
		if parameters.Context.IncludeDeclaration || other.Place != other.Symbol.Place {
			locations = append(locations, s.location(other))
		}
	}
	return locations, nil
}

// related returns every occurrence that must keep the same name as one, in the order of the text, and the specs and .events files that read them.
// Two specs that each declare a name for a file that both use are tied together by it.
func (w *workspace) related(start spec.Occurrence) (related []spec.Occurrence, readers []string) {
	places := map[spec.Place]spec.Occurrence{start.Symbol.Place: {Place: start.Symbol.Place, Symbol: start.Symbol}}
	for count := 0; count < len(places); {
		count = len(places)
		for place := range places {
			for _, path := range w.family(place.File) {
				if !slices.Contains(readers, path) {
					readers = append(readers, path)
				}
			}
		}
		for _, path := range readers {
			for _, found := range w.occurrences(path) {
				if _, isTied := places[found.Symbol.Place]; isTied && isDeclared(&found) {
					places[found.Place] = found
				} else if _, isTied := places[found.Place]; isTied && isDeclared(&found) {
					places[found.Symbol.Place] = spec.Occurrence{Place: found.Symbol.Place, Symbol: found.Symbol}
				}
			}
		}
	}
	for _, path := range w.events {
		if !strings.Contains(w.text(path), start.Symbol.Name) || !slices.Contains(readers, w.ownerOf(path)) {
			continue
		}
		readers = append(readers, path)
		for _, found := range w.occurrences(path) {
			if _, isTied := places[found.Symbol.Place]; isTied && isDeclared(&found) {
				places[found.Place] = found
			}
		}
	}
	return slices.SortedFunc(maps.Values(places), func(a, b spec.Occurrence) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column)
	}), readers
}
