package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// An event holds secret("NAME") and unique() as calls, so that it can be written
// and run again. In its strings such a call stands between two of these marks,
// a code point that Unicode keeps out of real text.
const callMark = "\uFDD0"

var concealedPattern = regexp.MustCompile(callMark + `(unique\(\)|secret\("([^"` + callMark + `]*)"\))` + callMark)

const uniqueCall = callMark + "unique()" + callMark

func secretCall(name string) string { return callMark + `secret("` + name + `")` + callMark }

// isSecretName reports whether the name can stand in a call without escapes.
func isSecretName(name string) bool { return name != "" && quote(name) == `"`+name+`"` }

// ErrUnset is the cause of a problem with an environment variable that the spec reads.
var ErrUnset = errors.New("is not set")

func readSecret(name string) (string, error) {
	value := os.Getenv(name)
	if value == "" {
		return "", fmt.Errorf("the environment variable %s, which secret() reads, %w", name, ErrUnset)
	}
	return value, nil
}

// secretsByLength puts the longest value first, so that one that holds another is replaced whole.
func (s *Spec) secretsByLength() []string {
	names := slices.DeleteFunc(slices.Clone(s.secrets), func(name string) bool { return os.Getenv(name) == "" })
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(os.Getenv(b)), len(os.Getenv(a))) })
	return names
}

// Conceal returns the value with each secret and unique text in it turned back
// into its call, which Format then writes.
func (m *Model) Conceal(value any) any {
	if m.concealer == nil {
		return value
	}
	return mapTexts(value, m.concealer.Replace)
}

// reveal replaces the calls in an event's arguments by their values.
func (m *Model) reveal(arguments []any) (revealed []any, err error) {
	if !slices.ContainsFunc(arguments, mayConceal) {
		return arguments, nil
	}
	return mapTexts(arguments, func(text string) string {
		return concealedPattern.ReplaceAllStringFunc(text, func(call string) string {
			if call == uniqueCall {
				return m.environment.Unique
			}
			name := concealedPattern.FindStringSubmatch(call)[2]
			value, missing := readSecret(name)
			if !slices.Contains(m.spec.secrets, name) {
				value, missing = "", fmt.Errorf("the spec has no secret(%q)", name)
			}
			err = cmp.Or(err, missing)
			return value
		})
	}).([]any), err
}

func mayConceal(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, callMark)
	case []any, map[string]any:
		return true
	}
	return false
}

// Masker hides a spec's secrets in what is written.
type Masker struct {
	replacer *strings.Replacer
}

// Masker returns a masker for the secrets as the environment has them now. It
// knows each in the forms that an app or a message commonly gives it.
func (s *Spec) Masker() Masker {
	var pairs []string
	for _, name := range s.secretsByLength() {
		value := os.Getenv(name)
		asJSON, _ := json.Marshal(value)
		unquoted := func(quoted string) string { return quoted[1 : len(quoted)-1] }
		forms := []string{
			value, snapshot.Collapse(value), strings.ToUpper(value), strings.ToLower(value),
			url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
			strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E").Replace(value),
			html.EscapeString(value), unquoted(string(asJSON)), unquoted(quote(value)),
		}
		slices.SortStableFunc(forms, func(a, b string) int { return len(b) - len(a) })
		for _, form := range forms {
			if form != "" {
				pairs = append(pairs, form, "«"+name+"»")
			}
		}
	}
	if pairs == nil {
		return Masker{}
	}
	return Masker{strings.NewReplacer(pairs...)}
}

// Text returns the text with each secret replaced by its name in «».
func (m Masker) Text(text string) string {
	if m.replacer == nil {
		return text
	}
	return m.replacer.Replace(text)
}

// Value is Text for every string in a value.
func (m Masker) Value(value any) any {
	if m.replacer == nil {
		return value
	}
	return mapTexts(value, m.replacer.Replace)
}

// Tree returns a tree with the secrets masked in all that it holds.
func (m Masker) Tree(tree *snapshot.Tree) *snapshot.Tree {
	if m.replacer == nil || tree.Root == nil {
		return tree
	}
	return &snapshot.Tree{URL: m.Text(tree.URL), Title: m.Text(tree.Title), Dialog: m.Text(tree.Dialog), Root: m.node(tree.Root)}
}

func (m Masker) node(node *snapshot.Node) *snapshot.Node {
	masked := *node
	masked.Name, masked.Value, masked.Attributes, masked.Children = m.Text(node.Name), m.Text(node.Value), nil, nil
	for _, attribute := range node.Attributes {
		masked.Attributes = append(masked.Attributes, snapshot.Attribute{Name: attribute.Name, Value: m.Text(attribute.Value)})
	}
	for _, child := range node.Children {
		masked.Children = append(masked.Children, m.node(child))
	}
	return &masked
}

// Error returns an error that wraps err, with the secrets masked in its message.
func (m Masker) Error(err error) error {
	if m.replacer == nil || err == nil {
		return err
	}
	return &maskedError{err, m.Text(err.Error())}
}

type maskedError struct {
	cause   error
	message string
}

func (e *maskedError) Error() string { return e.message }
func (e *maskedError) Unwrap() error { return e.cause }
