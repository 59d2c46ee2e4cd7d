package spec

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

// Completion is what may be written at a place.
type Completion struct {
	// Typed is the text before the place that an offer replaces.
	Typed  string
	Offers []Symbol
	// WantsSelector says that a selector may stand here. For a part's, Inside is its parent.
	WantsSelector bool
	Inside        *Symbol
}

// probeName stands at the cursor while the checker finds out what is known there.
const probeName = "probe_at_the_cursor"

var (
	wantsScreen = regexp.MustCompile(`^(?:goto|enter)\s+$|^(?:action|expect)\s.*[\pL\p{Nd}_)\]"]\s+on\s+(?:[\pL\p{Nd}_]+(?:\s*,\s*|\s+or\s+))*$`)
	wantsAction = regexp.MustCompile(`^disturb\s+(?:except|reload\s+with)\s`)
	wantsMoment = regexp.MustCompile(`(?s)^property\s.*\s(?:from|to)\s+$`)
	wantsOption = regexp.MustCompile(`^option\s+([\w-]*)$`)
	// wantsSelector takes apart the name, with its parents, and the last alternative.
	wantsSelector = regexp.MustCompile(`(?s)^(?:avoid\s|(?:widget|list|screen)\s+([\pL\p{Nd}_.]*)[^=]*=)(?:.*["/\pL]\s+or\s)?\s*(.*)$`)
	wantsApp      = regexp.MustCompile(`^(?:widget|list|screen)\s.*["/\pL]\s+in\s+$`)
	wantsNewName  = regexp.MustCompile(`^(?:(?:widget|list|screen|state|define)\s[^=]*|action\s+(?:[^(]*|.*[(,]\s*))$`)
)

// Complete returns what may follow a text, which is the file at path up to the cursor. With no path, it is one statement.
func (x *Index) Complete(path, before string) Completion {
	head := strings.TrimRightFunc(before, syntax.InName)
	completion := Completion{Typed: before[len(head):]}
	statements, _ := syntax.Scan(head+probeName, keywordSyntax)
	if len(statements) == 0 {
		return completion
	}
	last := statements[len(statements)-1]
	written, isCode := strings.CutSuffix(last.Text, probeName)
	word, rest := loneFragment(written).name()
	selector, option := wantsSelector.FindStringSubmatch(written+completion.Typed), wantsOption.FindStringSubmatch(written+completion.Typed)
	switch _, inString := closersOf(written); {
	case !isCode:
	case written == "":
		completion.Offers = offersOf("keyword", slices.Sorted(maps.Keys(keywords)))
	case option != nil:
		completion.Typed = option[1]
		for _, name := range slices.Sorted(maps.Keys(optionKinds)) {
			completion.Offers = append(completion.Offers, Symbol{Kind: "option", Name: name, Type: optionKinds[name].description})
		}
	case wantsApp.MatchString(written) && !inString:
		completion.Offers = x.symbols("app")
	case selector != nil && !strings.Contains(selector[2], "\n"):
		completion = Completion{Typed: selector[2], WantsSelector: true, Inside: x.parentOf(selector[1])}
		completion.Offers = append(offersOf("keyword", []string{"id", "text", "css", "xpath"}), offersOf("role", snapshot.Roles())...)
	case inString || wantsNewName.MatchString(written):
	case word.text == "do" && rest.text == "":
		for _, verb := range snapshot.Verbs() {
			completion.Offers = append(completion.Offers, Symbol{Kind: "verb", Name: verb.Name, Type: verb.Usage})
		}
	case wantsScreen.MatchString(written):
		completion.Offers = x.symbols("screen")
	case wantsAction.MatchString(written):
		completion.Offers = x.symbols("action")
	case wantsMoment.MatchString(written):
		completion.Offers = append(x.symbols("action"), x.inExpression("", nil)...)
	default:
		completion.Offers = x.inExpression(written[len(word.text):], x.parametersAt(path, last.Offset, word.text))
	}
	return completion
}

func offersOf(kind string, names []string) []Symbol {
	return mapped(names, func(name string) Symbol { return Symbol{Kind: kind, Name: name} })
}

// symbols returns the declarations of some kinds, other than parts.
func (x *Index) symbols(kinds ...string) (found []Symbol) {
	for _, symbol := range x.Symbols {
		if slices.Contains(kinds, symbol.Kind) && symbol.parent == nil {
			found = append(found, *symbol)
		}
	}
	return found
}

func (x *Index) parentOf(path string) *Symbol {
	for _, declared := range x.partial.widgets {
		if declared.path == path[:max(strings.LastIndexByte(path, '.'), 0)] {
			return x.declared[declared.at.spot()]
		}
	}
	return nil
}

// parametersAt returns those that the statement at an offset sees.
func (x *Index) parametersAt(path string, offset int, keyword string) (parameters []*Parameter) {
	if keyword == "define" {
		for _, declared := range x.partial.defines {
			if declared.at.file.Path == path && x.partial.notes.statementOf(declared.at).offset == offset {
				return mapped(declared.parameters, func(name string) *Parameter { return &Parameter{Name: name, holds: anyType} })
			}
		}
	}
	if keyword != "action" && keyword != "do" && !keywords[keyword].inAction {
		return nil
	}
	for _, action := range x.partial.Actions {
		whole := x.partial.notes.statementOf(action.at)
		if whole.file.Path == path && whole.offset <= offset {
			parameters = action.Parameters
			if strings.Contains(whole.file.Text[whole.offset:min(offset, len(whole.file.Text))], "\nsetup") {
				parameters = nil
			}
		}
	}
	return parameters
}

// closersOf returns the brackets that would close a text, and whether it ends inside a string.
func closersOf(text string) (closers string, inString bool) {
	for offset := 0; offset < len(text); offset++ {
		switch character := text[offset]; character {
		case '"', '\'', '`':
			length := syntax.QuotedLength(text[offset:])
			if length == 0 {
				return closers, true
			}
			offset += length - 1
		case '(', '[', '{':
			closers = string(")]}"[strings.IndexByte("([{", character)]) + closers
		case ')', ']', '}':
			closers = closers[min(1, len(closers)):]
		}
	}
	return closers, false
}

// inExpression has the checker read the longest end of a text that is an expression once its brackets are closed.
func (x *Index) inExpression(written string, parameters []*Parameter) []Symbol {
	const longest = 1000
	probed := &x.partial.notes.probed
	probed.owner, probed.locals = nil, nil
	for from := max(len(written)-longest, 0); from <= len(written) && probed.owner == nil && probed.locals == nil; from++ {
		if from > 0 && !strings.ContainsRune(" \n([{,", rune(written[from-1])) {
			continue
		}
		closers, _ := closersOf(written[from:])
		if parsed, problem := parseExpression(loneFragment(written[from:] + probeName + closers)); problem == nil {
			x.check(parsed, parameters)
		}
	}
	if strings.HasSuffix(written, ".") && !strings.HasSuffix(written, "..") {
		return x.members(probed.owner)
	}
	var offers []Symbol
	for _, name := range slices.Sorted(maps.Keys(probed.locals)) {
		offers = append(offers, Symbol{Kind: "parameter", Name: name, Type: probed.locals[name].String()})
	}
	return slices.Concat(offers, x.symbols("widget", "list", "state", "define", "screen"), offersOf("widget", []string{"page"}),
		mapped(slices.Sorted(maps.Keys(signatures)), functionSymbol), offersOf("function", []string{"old", "new"}), offersOf("keyword", reservedNames))
}

func (x *Index) members(owner *valueType) (offers []Symbol) {
	if owner == nil {
		return nil
	}
	for _, name := range owner.fieldNames() {
		offers = append(offers, Symbol{Kind: "field", Name: name, Type: owner.fields[name].String()})
	}
	subject := subjectOf(owner)
	if subject == nil {
		return offers
	}
	for _, name := range slices.Sorted(maps.Keys(subject.parts)) {
		offers = append(offers, *x.declared[subject.parts[name].at.spot()])
	}
	for _, name := range slices.Sorted(maps.Keys(subject.properties())) {
		offers = append(offers, Symbol{Kind: "property", Name: name, Type: column(owner, subject.properties()[name]).String()})
	}
	if subject.isPage {
		return append(offers, functionSymbol(fetchFunction))
	}
	return append(offers, Symbol{Kind: "function", Name: "attr", Type: "(text)"})
}
