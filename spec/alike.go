package spec

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/unicode/norm"

	"github.com/guispec/guispec/snapshot"
)

// keyIn returns the record's key that looks like the name, or else the name.
func keyIn(record map[string]any, name string) string {
	if _, found := record[name]; found {
		return name
	}
	plain, alike := snapshot.Plain(name), []string(nil)
	for key := range record {
		if snapshot.Plain(key) == plain {
			alike = append(alike, key)
		}
	}
	if alike == nil {
		return name
	}
	return slices.Min(alike)
}

func sameFields(left, right map[string]any) bool {
	for name, field := range left {
		if other, found := right[keyIn(right, name)]; !found || !Equal(field, other) {
			return false
		}
	}
	return len(left) == len(right)
}

// searchingFunctions are the built-ins that look for their second argument in their first.
var searchingFunctions = []string{"hasPrefix", "hasSuffix", "replace", "split", "splitAfter", "trimPrefix", "trimSuffix"}

// searching lowers a call of one of them so that it gets those two arguments spelled alike.
func searching(name string, arguments []ast.Node) ast.Node {
	const pair = "$pair"
	spelled := slices.Clone(arguments)
	for index := range 2 {
		spelled[index] = &ast.MemberNode{Node: &ast.IdentifierNode{Value: pair}, Property: constant(index)}
	}
	return &ast.VariableDeclaratorNode{Name: pair, Value: call("$alike", arguments[:2]...), Expr: &ast.BuiltinNode{Name: name, Arguments: spelled}}
}

func alikePair(arguments ...any) (any, error) {
	text, isText := arguments[0].(string)
	if piece, isPiece := arguments[1].(string); isText && isPiece {
		text, piece = spelledAlike(text, piece)
		return []any{text, piece}, nil
	}
	return slices.Clone(arguments), nil
}

// spelledAlike returns both texts Plain if the piece is found more often that way. Otherwise a result keeps the text's own spelling, which may be typed.
func spelledAlike(text, piece string) (string, string) {
	plainText, plainPiece := snapshot.Plain(text), snapshot.Plain(piece)
	if plainPiece != "" && strings.Count(plainText, plainPiece) > strings.Count(text, piece) {
		return plainText, plainPiece
	}
	return text, piece
}

// plainPattern keeps a pattern that is written in place a constant, which expr compiles only once.
func plainPattern(pattern ast.Node) ast.Node {
	if written, isWritten := pattern.(*ast.StringNode); isWritten {
		return &ast.StringNode{Value: snapshot.PlainPattern(written.Value)}
	}
	return call("$pattern", pattern)
}

// lookalike names the first characters in which two values differ, where a reader might take one for the other.
func lookalike(actual, expected any) string {
	found, isList := actual.([]any)
	wanted, _ := expected.([]any)
	for index := 0; isList && index < min(len(found), len(wanted)); index++ {
		if !Equal(found[index], wanted[index]) {
			return lookalike(found[index], wanted[index])
		}
	}
	left, _ := actual.(string)
	right, _ := expected.(string)
	a, b := []rune(snapshot.Plain(left)), []rune(snapshot.Plain(right))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a) > 0 && unicode.IsMark(a[0]):
		return fmt.Sprintf(" (it has %U)", a[0])
	case len(b) > 0 && unicode.IsMark(b[0]):
		return fmt.Sprintf(" (it lacks %U)", b[0])
	case len(a) > 0 && len(b) > 0 && (areConfusable(a[0], b[0]) || norm.NFKC.String(string(a)) == norm.NFKC.String(string(b))):
		return fmt.Sprintf(" (it has %U in place of %U)", a[0], b[0])
	}
	return ""
}

// areConfusable holds of two signs, such as ’ and ', and of letters from two of the alphabets that share their shapes.
func areConfusable(a, b rune) bool {
	alphabets := []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek}
	isSign := func(character rune) bool { return unicode.In(character, unicode.P, unicode.Sm, unicode.Sk, unicode.Lm) }
	if max(a, b) < utf8.RuneSelf {
		return false
	}
	return isSign(a) && isSign(b) || unicode.In(a, alphabets...) && unicode.In(b, alphabets...) &&
		!slices.ContainsFunc(alphabets, func(alphabet *unicode.RangeTable) bool { return unicode.Is(alphabet, a) && unicode.Is(alphabet, b) })
}
