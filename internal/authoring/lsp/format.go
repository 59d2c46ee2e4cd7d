package lsp

import (
	"errors"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/spec"
)

// format keeps the document's line endings and its byte order mark.
func (s *server) format(_ *glsp.Context, parameters *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	open, err := s.document(parameters.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	layOut := spec.Layout
	if isEvents(open.path) {
		layOut = layOutEvents
	}
	text, mark := open.text, ""
	if strings.HasPrefix(open.written, "\uFEFF") {
		text, mark = text[1:], "\uFEFF"
	}
	laidOut, err := layOut(open.path, text)
	if _, areShown := errors.AsType[spec.Problems](err); areShown {
		// The diagnostics say what is wrong, and a dialog at each save would only be in the way.
		return nil, nil
	} else if err != nil || laidOut == text {
		return nil, err
	}
	if ending := textfile.LineEnding.FindString(open.written); ending != "" {
		laidOut = strings.ReplaceAll(laidOut, "\n", ending)
	}
	all := s.lines(open.path)
	return []protocol.TextEdit{{Range: all.whole(1, len(all)), NewText: mark + laidOut}}, nil
}
