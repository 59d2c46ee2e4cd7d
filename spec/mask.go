package spec

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// Masker hides a spec's secrets in what is written.
type Masker struct {
	replacer *secretPatterns
}

type secretPatterns struct {
	secrets []secretValue
	// pattern has one group for each secret.
	pattern *regexp.Regexp
}

type secretValue struct{ name, value string }

// Hide makes a secret of a value that no secret() reads, such as a header's. Maskers made from then on write its name instead.
func (s *Spec) Hide(name, value string) {
	// No environment variable has an equals sign in its name.
	if given := name + "=" + value; value != "" && !slices.Contains(s.secrets, given) {
		s.secrets = append(slices.Clip(s.secrets), given)
	}
}

// Masker returns a masker for the secrets as the environment has them now. It knows each in any letter case,
// with its characters escaped as URLs, HTML, JSON or Go do, in hexadecimal and base32, and anywhere within base64.
func (s *Spec) Masker() Masker {
	var secrets []secretValue
	for _, name := range s.secretsByLength() {
		secrets = append(secrets, secretValue{name, os.Getenv(name)})
	}
	for _, given := range s.secrets {
		if name, value, _ := strings.Cut(given, "="); value != "" {
			secrets = append(secrets, secretValue{name, value})
		}
	}
	if secrets == nil {
		return Masker{}
	}
	// One that holds another is replaced whole.
	slices.SortStableFunc(secrets, func(a, b secretValue) int { return cmp.Compare(len(b.value), len(a.value)) })
	var groups []string
	for _, secret := range secrets {
		groups = append(groups, "("+spellings(secret.value)+")")
	}
	return Masker{&secretPatterns{secrets, regexp.MustCompile("(?i)" + strings.Join(groups, "|"))}}
}

func (p *secretPatterns) replace(text string) string {
	// A message may have cut a text short in the middle of a secret.
	const shortestStart = 4
	for _, secret := range p.secrets {
		for length := len(secret.value) - 1; length >= shortestStart && strings.Contains(text, "…"); length-- {
			text = strings.ReplaceAll(text, secret.value[:length]+"…", secret.value+"…")
		}
	}
	var masked strings.Builder
	end := 0
	for _, match := range p.pattern.FindAllStringSubmatchIndex(text, -1) {
		group := slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 }) / 2
		masked.WriteString(text[end:match[0]] + "«" + p.secrets[group].name + "»")
		end = match[1]
	}
	return masked.String() + text[end:]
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
	return m.replacer.replace(text)
}

// Value is Text for every string in a value.
func (m Masker) Value(value any) any {
	if m.replacer == nil {
		return value
	}
	return mapTexts(value, m.replacer.replace)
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
