package spec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/secret"
)

// Masker hides a spec's secrets in what is written.
type Masker struct {
	replacer *secret.Replacer
}

// Hide makes a secret of a value that no secret() reads, such as a header's. Maskers made from then on write its name instead.
func (s *Spec) Hide(name, value string) {
	// No environment variable has an equals sign in its name.
	if given := name + "=" + value; value != "" && !slices.Contains(s.secrets, given) {
		s.secrets = append(slices.Clip(s.secrets), given)
	}
}

// HideLike is Hide for every secret of another spec.
func (s *Spec) HideLike(other *Spec) {
	for _, theirs := range other.readSecrets() {
		s.Hide(theirs.Name, theirs.Value)
	}
}

// HideInBulk is Hide for values that are too many or too long to be looked for in every spelling. It takes names and values in turn, and replaces those of an earlier call.
func (s *Spec) HideInBulk(pairs ...string) { s.bulk = pairs }

// Masker returns a masker for the secrets as the environment has them now. It knows each in any letter case,
// with its characters escaped as URLs, HTML, JSON or Go do, in hexadecimal and base32, and anywhere within base64.
func (s *Spec) Masker() Masker {
	secrets := s.readSecrets()
	for _, given := range s.secrets {
		if name, value, _ := strings.Cut(given, "="); value != "" {
			secrets = append(secrets, secret.Secret{Name: name, Value: value})
		}
	}
	var bulk []secret.Secret
	for pair := range slices.Chunk(s.bulk, 2) {
		bulk = append(bulk, secret.Secret{Name: pair[0], Value: pair[1]})
	}
	if secrets == nil && bulk == nil {
		return Masker{}
	}
	return Masker{secret.NewReplacer(secrets, bulk...)}
}

var stringLiteral = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"`)

// EventsMask returns what masks the strings in written events, where a text that the app showed can be an argument.
// It leaves the rest, and the strings that the spec itself holds, so that the events can still be run.
func (s *Spec) EventsMask() func(string) string {
	masker := s.Masker()
	return func(text string) string {
		if masker.replacer == nil {
			return text
		}
		return stringLiteral.ReplaceAllStringFunc(text, func(literal string) string {
			masked := `"` + masker.Text(literal[1:len(literal)-1]) + `"`
			if masked != literal && slices.ContainsFunc(s.Files, func(file *File) bool { return strings.Contains(file.Text, literal) }) {
				return literal
			}
			return masked
		})
	}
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
	if m.replacer == nil {
		return tree
	}
	masked := &snapshot.Tree{URL: m.Text(tree.URL), Title: m.Text(tree.Title), Dialog: m.Text(tree.Dialog)}
	if tree.Root != nil {
		masked.Root = m.node(tree.Root)
	}
	for _, app := range tree.Apps {
		masked.Apps = append(masked.Apps, snapshot.App{Name: app.Name, Tree: m.Tree(app.Tree)})
	}
	return masked
}

func (m Masker) node(node *snapshot.Node) *snapshot.Node {
	masked := *node
	masked.Name, masked.Value, masked.Attributes, masked.Children = m.Text(node.Name), m.Text(node.Value), nil, nil
	masked.Before, masked.After = m.Text(node.Before), m.Text(node.After)
	if masked.BareName, masked.Written = m.Text(node.BareName), m.Text(node.Written); node.Look != nil {
		look := *node.Look
		look.Style, masked.Look = m.Text(look.Style), &look
	}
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
