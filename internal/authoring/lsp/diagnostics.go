package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/spec"
)

// publish sends the diagnostics of each open document that depends on a file, or of all for "".
func (s *server) publish(call *glsp.Context, changed string) {
	for _, path := range slices.Sorted(maps.Keys(s.documents)) {
		if open := s.documents[path]; changed == "" || changed == path || slices.Contains(open.reads, changed) {
			call.Notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: open.address, Diagnostics: s.diagnose(open)})
		}
	}
}

func (s *server) diagnose(open *document) []protocol.Diagnostic {
	index, text := s.indexFor(open.path), s.lines(open.path)
	open.reads = s.family(open.path)
	if index != nil {
		open.reads = append(open.reads, pathsOf(index)...)
	}
	diagnostics := []protocol.Diagnostic{}
	add := func(severity protocol.DiagnosticSeverity, place spec.Place, message string) {
		_, rest := text.cut(place)
		span := text.span(place, cmp.Or(leadingWord(rest), rest))
		diagnostics = append(diagnostics, protocol.Diagnostic{Range: span, Severity: &severity, Source: new("guispec"), Message: message})
	}
	if isEvents(open.path) {
		for _, problem := range eventProblems(index, open.path, open.text) {
			add(protocol.DiagnosticSeverityError, problem.Place, problem.Message)
		}
		switch {
		case len(actionEvents(open.path, text)) == 0:
		case index == nil:
			add(protocol.DiagnosticSeverityInformation, spec.Place{}, "no spec was found for these events; name one in the setting guispec.spec")
		case index.Spec == nil:
			add(protocol.DiagnosticSeverityInformation, spec.Place{}, "these events are checked once their spec has no error: "+describe(index.Problems[0]))
		}
		return diagnostics
	}
	for _, problem := range problemsIn(index.Problems, open.path) {
		add(protocol.DiagnosticSeverityError, problem.Place, problem.Message)
	}
	// The used file may not be open, so its first error also shows on the use line.
	for _, occurrence := range index.Occurrences {
		if occurrence.Symbol.Kind == "file" && occurrence.Place.File == open.path && occurrence.Symbol.Place.File != open.path {
			if problem := firstUnder(index, occurrence.Symbol.Place.File, map[string]bool{open.path: true}); problem != nil {
				add(protocol.DiagnosticSeverityError, occurrence.Place, describe(problem))
			}
		}
	}
	return diagnostics
}

// firstUnder returns the first problem in a file or in one that it uses, or nil.
func firstUnder(index *spec.Index, path string, seen map[string]bool) *spec.Problem {
	seen[path] = true
	if problems := problemsIn(index.Problems, path); len(problems) > 0 {
		return problems[0]
	}
	for _, occurrence := range index.Occurrences {
		if used := occurrence.Symbol.Place.File; occurrence.Symbol.Kind == "file" && occurrence.Place.File == path && !seen[used] {
			if problem := firstUnder(index, used, seen); problem != nil {
				return problem
			}
		}
	}
	return nil
}

func describe(problem *spec.Problem) string {
	return fmt.Sprintf("%s: %s", problem.Place, problem.Message)
}
