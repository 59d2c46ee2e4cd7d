package lsp

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/spec"
)

var errNotDeclared = errors.New("only a name that the spec declares can be renamed")

func (s *server) prepareRename(_ *glsp.Context, parameters *protocol.PrepareRenameParams) (any, error) {
	_, found := s.occurrenceAt(parameters.TextDocumentPositionParams)
	if !isDeclared(found) {
		return nil, errNotDeclared
	}
	return s.location(*found).Range, nil
}

// rename tries the edits on a copy, and gives them only if every file then means what it did.
func (s *server) rename(_ *glsp.Context, parameters *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	s.survey()
	_, found := s.occurrenceAt(parameters.TextDocumentPositionParams)
	name := parameters.NewName
	switch {
	case !isDeclared(found):
		return nil, errNotDeclared
	case name == "" || leadingWord(name) != name:
		return nil, fmt.Errorf("%q is not a name, which is made of letters, digits and _", name)
	}
	related, readers := s.related(*found)
	renamed := s.withName(related, name)
	for _, path := range readers {
		before := s.syntaxProblems(path)
		switch isUsed := slices.ContainsFunc(s.family(path)[1:], func(user string) bool { return !slices.Contains(s.family(user), path) }); {
		case len(before) > 0 && isUsed:
			// It relies on its user's names, and is judged with that.
			continue
		case len(before) > 0:
			return nil, fmt.Errorf("an error may hide a use of %s, so mend it first: %s", found.Symbol.Name, describe(before[0]))
		}
		if after := renamed.syntaxProblems(path); len(after) > 0 {
			// The error at the declaration is the cause of the others.
			cause := slices.IndexFunc(after, func(problem *spec.Problem) bool { return strings.Contains(problem.Message, name+" is ") })
			return nil, fmt.Errorf("cannot rename %s to %s: %s", found.Symbol.Name, name, describe(after[max(cause, 0)]))
		}
		if !slices.Equal(s.bindings(path), renamed.bindings(path)) {
			return nil, fmt.Errorf("cannot rename %s to %s: that name already means something else in %s", found.Symbol.Name, name, filepath.Base(path))
		}
	}
	changes := map[protocol.DocumentUri][]protocol.TextEdit{}
	for _, other := range related {
		location := s.location(other)
		changes[location.URI] = append(changes[location.URI], protocol.TextEdit{Range: location.Range, NewText: name})
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

// syntaxProblems returns those that can keep a name from being found: any in a spec, and the unreadable lines of an .events file.
func (w *workspace) syntaxProblems(path string) spec.Problems {
	if isEvents(path) {
		return eventProblems(nil, path, w.text(path))
	}
	return w.index(path).Problems
}

// withName returns a copy of the workspace in which the occurrences, given in the order of the text, have another name.
func (w *workspace) withName(occurrences []spec.Occurrence, name string) *workspace {
	edited := map[string]lines{}
	for _, found := range slices.Backward(occurrences) {
		path := found.Place.File
		if edited[path] == nil {
			edited[path] = slices.Clone(w.lines(path))
		}
		before, after := edited[path].cut(found.Place)
		edited[path][found.Place.Line-1] = before + name + strings.TrimPrefix(after, found.Symbol.Name)
	}
	copied := *w
	copied.documents = maps.Clone(w.documents)
	copied.forget()
	for path, text := range edited {
		copied.documents[path] = &document{path: path, text: strings.Join(text, "\n")}
	}
	return &copied
}

// bindings says what each name in a file refers to, in terms that a rename does not change.
func (w *workspace) bindings(path string) (all []string) {
	index, ranks := w.indexFor(path), map[spec.Place]int{}
	if !isEvents(path) {
		index = w.index(path)
	}
	if index == nil {
		return nil
	}
	for rank, symbol := range index.Symbols {
		ranks[symbol.Place] = rank
	}
	for _, found := range w.occurrences(path) {
		all = append(all, fmt.Sprint(found.Symbol.Kind, ranks[found.Symbol.Place]))
	}
	return all
}
