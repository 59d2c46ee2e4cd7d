package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
	"github.com/guispec/guispec/spec"
)

// kinds says how an editor draws each kind of symbol. One with no outline kind is not in the outline.
var kinds = map[string]struct {
	completion protocol.CompletionItemKind
	outline    protocol.SymbolKind
}{
	"widget":    {protocol.CompletionItemKindField, protocol.SymbolKindField},
	"list":      {protocol.CompletionItemKindField, protocol.SymbolKindArray},
	"state":     {protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	"define":    {protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	"action":    {protocol.CompletionItemKindEvent, protocol.SymbolKindEvent},
	"screen":    {protocol.CompletionItemKindEnumMember, protocol.SymbolKindEnumMember},
	"app":       {protocol.CompletionItemKindModule, protocol.SymbolKindModule},
	"parameter": {completion: protocol.CompletionItemKindVariable},
	"property":  {completion: protocol.CompletionItemKindProperty},
	"field":     {completion: protocol.CompletionItemKindProperty},
	"option":    {completion: protocol.CompletionItemKindProperty},
	"function":  {completion: protocol.CompletionItemKindFunction},
	"verb":      {completion: protocol.CompletionItemKindMethod},
	"role":      {completion: protocol.CompletionItemKindClass},
	"keyword":   {completion: protocol.CompletionItemKindKeyword},
	"selector":  {completion: protocol.CompletionItemKindValue},
}

func (s *server) complete(_ *glsp.Context, parameters *protocol.CompletionParams) (any, error) {
	open, err := s.document(parameters.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	index, text := s.indexFor(open.path), s.lines(open.path)
	place := text.place(open.path, parameters.Position)
	before, after := text.cut(place)
	var completion spec.Completion
	if isEvents(open.path) {
		completion = completeEvents(index, before)
	} else {
		completion = index.Complete(open.path, strings.Join(append(slices.Clone(text[:min(place.Line-1, len(text))]), before), "\n"))
	}
	replaced := text.span(place, "")
	replaced.Start.Character -= min(units(completion.Typed), replaced.Start.Character)
	if completion.WantsSelector {
		completion.Offers = append(s.selectors(index, open.path, completion.Inside), completion.Offers...)
		// The editor has closed the quote that the user opened.
		if strings.Count(completion.Typed, `"`)%2 == 1 && strings.HasPrefix(after, `"`) {
			replaced.End.Character++
		}
	}
	items := []protocol.CompletionItem{}
	for rank, offer := range completion.Offers {
		items = append(items, protocol.CompletionItem{
			Label: offer.Name, Kind: new(kinds[offer.Kind].completion), Detail: &offer.Type, SortText: new(fmt.Sprintf("%05d", rank)),
			TextEdit: protocol.TextEdit{Range: replaced, NewText: offer.Name},
		})
	}
	return items, nil
}

// selectors offers those of the last snapshot's widgets, or of the ones inside a parent.
func (s *server) selectors(index *spec.Index, path string, parent *spec.Symbol) (offers []spec.Symbol) {
	last := s.snapshotFor(path)
	if last == nil || last.tree == nil {
		return nil
	}
	var widgets []snapshot.Widget
	for _, part := range last.tree.Parts() {
		widgets = append(widgets, part.Tree.Widgets()...)
	}
	if parent != nil {
		parents := parent.Matches(last.tree)
		inside := map[*snapshot.Node]bool{}
		for _, match := range parents {
			inside[match.Node] = true
		}
		// A widget comes after its parent, so one pass reaches every depth.
		widgets = slices.DeleteFunc(widgets, func(widget snapshot.Widget) bool {
			above, hasParent := widget.Parent()
			isInside := hasParent && inside[above.Node]
			inside[widget.Node] = inside[widget.Node] || isInside
			return !isInside
		})
	}
	mask, offered := index.Masker().Text, map[string]bool{}
	for _, widget := range widgets {
		for _, selector := range locate.WithoutSecrets(last.selectorsOf(widget), mask) {
			if !offered[selector] {
				offered[selector], offers = true, append(offers, spec.Symbol{Kind: "selector", Name: selector, Type: widget.Role})
			}
		}
	}
	return offers
}
