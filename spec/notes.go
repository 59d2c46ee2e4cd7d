package spec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// notes is what the loader and the checker tell an Index as they go. A nil one takes nothing down.
type notes struct {
	statements map[*File][]fragment
	// parameters are kept by their statement, and lets by their name's place.
	parameters map[spot][]fragment
	lets       map[spot]fragment
	uses       map[fragment]string
	// mentions holds the type of each, or nil where the declaration tells it.
	mentions map[link]*valueType
	builtIns map[spot]Symbol
	// probed is what the checker found at probeName: the type before its dot, or else the locals.
	probed struct {
		owner  *valueType
		locals map[string]*valueType
	}
}

// spot is where a fragment starts.
type spot struct {
	file   *File
	offset int
}

func (f fragment) spot() spot { return spot{f.file, f.offset} }

func (s spot) place() Place { return fragment{file: s.file, offset: s.offset}.place() }

// link joins a name to its declaration. A name in a define may have several, by the types of its arguments.
type link struct{ from, to spot }

func newNotes() *notes {
	return &notes{
		statements: map[*File][]fragment{}, parameters: map[spot][]fragment{}, lets: map[spot]fragment{},
		uses: map[fragment]string{}, mentions: map[link]*valueType{}, builtIns: map[spot]Symbol{},
	}
}

func (n *notes) statement(whole fragment) {
	if n != nil {
		n.statements[whole.file] = append(n.statements[whole.file], whole)
	}
}

// statementOf returns the statement that a fragment of the spec is part of.
func (n *notes) statementOf(part fragment) fragment {
	all := n.statements[part.file]
	after, _ := slices.BinarySearchFunc(all, part.offset+1, func(whole fragment, offset int) int { return whole.offset - offset })
	return all[after-1]
}

func (n *notes) use(literal fragment, path string) {
	if n != nil {
		n.uses[literal] = path
	}
}

func (n *notes) parameter(name fragment) {
	if n != nil && name.text != "" {
		whole := n.statementOf(name).spot()
		n.parameters[whole] = append(n.parameters[whole], name)
	}
}

// parametersOf returns those of the declaration with that name.
func (n *notes) parametersOf(owner fragment) []fragment {
	return n.parameters[n.statementOf(owner).spot()]
}

// mention takes down that a declared name stands at the start of a fragment, in quotes or not.
func (n *notes) mention(at, declared fragment, holds *valueType) {
	if n == nil || declared.text == "" {
		return
	}
	if strings.ContainsAny(at.file.Text[at.offset:min(at.offset+1, len(at.file.Text))], "\"'`") {
		at.offset++
	}
	// A define's body is also checked with arguments of any type, which tells less than a call did.
	key := link{at.spot(), declared.spot()}
	if strings.HasPrefix(at.file.Text[at.offset:], declared.text) && (n.mentions[key] == nil || holds != nil && !holds.vague()) {
		n.mentions[key] = holds
	}
}

var slotName = regexp.MustCompile(`\{[\pL\p{Nd}_]+\}`)

// slots takes down the owner's parameters that stand in braces in a selector or a phrase.
func (n *notes) slots(text, owner fragment) {
	if n == nil || n.parametersOf(owner) == nil {
		return
	}
	for _, span := range slotName.FindAllStringIndex(text.text, -1) {
		n.mentionParameter(text.slice(span[0]+1, span[1]-1), owner, nil)
	}
}

func (n *notes) mentionParameter(name, owner fragment, holds *valueType) {
	for _, declared := range n.parametersOf(owner) {
		if declared.text == name.text {
			n.mention(name, declared, holds)
		}
	}
}

func (s scope) note(node ast.Node, declared fragment, holds *valueType) {
	if s.spec.notes != nil {
		s.spec.notes.mention(s.expression.at(node), declared, holds)
	}
}

func (s scope) nameOfLet(node *ast.VariableDeclaratorNode) fragment {
	name, rest := s.expression.at(node).name()
	if name.text == "let" {
		name, _ = rest.name()
	}
	return name
}

func (s scope) noteLet(node *ast.VariableDeclaratorNode, holds *valueType) {
	if n := s.spec.notes; n != nil {
		name := s.nameOfLet(node)
		n.lets[name.spot()] = name
		n.mention(name, name, holds)
	}
}

// noteIdentifier takes down a local, a variable or a screen. Widgets and defines are taken down where they are called.
func (s scope) noteIdentifier(node *ast.IdentifierNode) {
	n := s.spec.notes
	if n == nil {
		return
	}
	declared, isVariable := s.spec.names[node.Value].(*variable)
	switch local := s.locals[node.Value]; {
	case node.Value == probeName:
		n.probed.locals = s.locals
	case local != nil:
		s.noteLocal(node, local)
	case isVariable:
		s.note(node, declared.at, nil)
	case s.spec.namesScreen(node.Value):
		s.note(node, s.spec.screen(node.Value).at, nil)
	}
}

func (s scope) noteLocal(node *ast.IdentifierNode, holds *valueType) {
	for _, let := range slices.Backward(s.lets) {
		if let.Name == node.Value {
			s.note(node, s.nameOfLet(let), holds)
			return
		}
	}
	name, _ := s.expression.at(node).name()
	if len(s.defining) > 0 {
		s.spec.notes.mentionParameter(name, s.defining[len(s.defining)-1].at, holds)
	} else if s.acting != nil {
		s.spec.notes.mentionParameter(name, s.acting.at, holds)
	}
}

func (s scope) noteMember(key *ast.StringNode, owner *valueType) {
	n, subject := s.spec.notes, subjectOf(owner)
	switch {
	case n == nil:
	case key.Value == probeName:
		n.probed.owner = owner
	case subject != nil && subject.parts[key.Value] == nil && subject.properties()[key.Value] != nil:
		s.noteBuiltIn(key, Symbol{Kind: "property", Name: key.Value, Type: column(owner, subject.properties()[key.Value]).String()})
	case owner.fields[key.Value] != nil:
		s.noteBuiltIn(key, Symbol{Kind: "field", Name: key.Value, Type: owner.fields[key.Value].String()})
	}
}

func (s scope) noteFunction(node ast.Node, name string) {
	if s.spec.notes != nil {
		s.noteBuiltIn(node, functionSymbol(name))
	}
}

func functionSymbol(name string) Symbol {
	return Symbol{Kind: "function", Name: name, Type: signatures[name].String()}
}

func (s scope) noteBuiltIn(node ast.Node, symbol Symbol) {
	if at := s.expression.at(node); strings.HasPrefix(at.text, symbol.Name) {
		s.spec.notes.builtIns[at.spot()] = symbol
	}
}
