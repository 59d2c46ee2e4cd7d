package lsp

import (
	"errors"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// keywordOf returns the keyword that a line of an .events file starts with, or "".
func keywordOf(line string) string {
	if word := leadingWord(strings.TrimSpace(line)); slices.Contains(gen.Keywords(), word) {
		return word
	}
	return ""
}

// actionEvents returns the events of every line that can be read, which gen.Parse does only for a file with no error.
func actionEvents(path string, text lines) (all []spec.WrittenEvent) {
	for index, line := range text {
		if keywordOf(line) == "" {
			events, _, _ := spec.ParseEvents(spec.Place{File: path, Line: index + 1}, line)
			all = append(all, events...)
		}
	}
	return all
}

// eventOccurrences returns the spec's names in an .events file.
func eventOccurrences(index *spec.Index, path string, text lines) (all []spec.Occurrence) {
	for _, event := range actionEvents(path, text) {
		if action := index.Action(event.Action); action != nil {
			all = append(all, spec.Occurrence{Place: event.Place, Symbol: action, Type: action.Type})
		}
	}
	// A do line that follows no action is raw, and has selectors where names would be.
	followsAction := false
	for number, line := range text {
		switch keyword := keywordOf(line); {
		case keyword == "":
			followsAction = followsAction || leadingWord(strings.TrimSpace(line)) != ""
		case keyword == "case":
			followsAction = false
		case keyword == "check" || followsAction:
			all = append(all, index.OccurrencesOnLine(spec.Place{File: path, Line: number + 1}, line)...)
		}
	}
	return all
}

// eventProblems checks the events against the spec too, if there is one with no errors.
func eventProblems(index *spec.Index, path, text string) spec.Problems {
	cases, err := gen.Parse(path, text)
	if err == nil && index != nil && index.Spec != nil {
		err = gen.Check(index.Spec, cases)
	}
	if problem, isOne := errors.AsType[*spec.Problem](err); isOne {
		return spec.Problems{problem}
	}
	problems, _ := errors.AsType[spec.Problems](err)
	return problems
}

// completeEvents returns what may follow the start of a line.
func completeEvents(index *spec.Index, before string) spec.Completion {
	head := strings.TrimRightFunc(before, inName)
	completion := spec.Completion{Typed: before[len(head):]}
	switch keyword := keywordOf(head); {
	case index != nil && slices.Contains([]string{"check", "pre", "do", "post"}, keyword):
		return index.Complete("", before)
	case keyword != "":
		return completion
	case strings.TrimSpace(head) == "":
		for _, keyword := range gen.Keywords() {
			completion.Offers = append(completion.Offers, spec.Symbol{Kind: "keyword", Name: keyword})
		}
	}
	if _, comment, err := spec.ParseEvents(spec.Place{}, head); index != nil && err == nil && comment == "" {
		for _, symbol := range index.Symbols {
			if symbol.Kind == "action" {
				completion.Offers = append(completion.Offers, *symbol)
			}
		}
	}
	return completion
}

// layOutEvents writes a file as guispec does.
func layOutEvents(path, text string) (string, error) {
	cases, err := gen.Parse(path, text)
	if err != nil {
		return "", err
	}
	var laidOut strings.Builder
	if err := gen.Write(&laidOut, cases...); err != nil {
		return "", err
	}
	if strings.Count(laidOut.String(), "//") < strings.Count(text, "//") {
		return "", errors.New("laying this out would lose a comment; put it on a line of its own")
	}
	return laidOut.String(), nil
}
