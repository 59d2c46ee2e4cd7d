package spec

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

// Masker hides a spec's secrets in what is written.
type Masker struct {
	replacer *secretPatterns
}

type secretPatterns struct {
	names []string
	// pattern has one group for each name.
	pattern *regexp.Regexp
}

// Masker returns a masker for the secrets as the environment has them now. It knows
// each in any letter case, and with any of its characters escaped as URLs, HTML, JSON or Go do.
func (s *Spec) Masker() Masker {
	names := s.secretsByLength()
	var groups []string
	for _, name := range names {
		groups = append(groups, "("+spellings(os.Getenv(name))+")")
	}
	if groups == nil {
		return Masker{}
	}
	return Masker{&secretPatterns{names, regexp.MustCompile("(?i)" + strings.Join(groups, "|"))}}
}

var namedEscapes = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': `&apos;|'\\''`, ' ': `\+`, '\n': `\\n`, '\t': `\\t`, '\r': `\\r`}

func spellings(secret string) string {
	var pattern strings.Builder
	// A text's white space may have been trimmed or collapsed.
	if trimmed := strings.TrimSpace(secret); trimmed != "" {
		secret = trimmed
	}
	inSpace := false
	for _, character := range secret {
		literal := regexp.QuoteMeta(string(character))
		if character <= unicode.MaxASCII && (unicode.IsLetter(character) || unicode.IsDigit(character)) {
			pattern.WriteString(literal)
			inSpace = false
			continue
		}
		var encoded strings.Builder
		for _, unit := range []byte(string(character)) {
			fmt.Fprintf(&encoded, "%%(?:25)?%02x", unit)
		}
		forms := fmt.Sprintf(`%s|&#%d;|&#x%[2]x;|\\u%04[2]x|\\U%08[2]x|\\*%s`, &encoded, character, literal)
		if named := namedEscapes[character]; named != "" {
			forms = named + "|" + forms
		}
		switch isSpace := unicode.IsSpace(character); {
		case isSpace && inSpace:
			fmt.Fprintf(&pattern, `(?:%s)?`, forms)
		case isSpace:
			fmt.Fprintf(&pattern, `(?:%s| )`, forms)
		default:
			fmt.Fprintf(&pattern, `(?:%s)`, forms)
		}
		inSpace = unicode.IsSpace(character)
	}
	return pattern.String()
}

func (p *secretPatterns) replace(text string) string {
	// A message may have cut a text short in the middle of a secret.
	const shortestStart = 4
	for _, name := range p.names {
		secret := os.Getenv(name)
		for length := len(secret) - 1; length >= shortestStart && strings.Contains(text, "…"); length-- {
			text = strings.ReplaceAll(text, secret[:length]+"…", secret+"…")
		}
	}
	return p.pattern.ReplaceAllStringFunc(text, func(match string) string {
		groups := p.pattern.FindStringSubmatch(match)[1:]
		return "«" + p.names[max(slices.Index(groups, match), 0)] + "»"
	})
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
