package snapshot

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// liveStates become attributes of the markup that CSS is matched against,
// because an HTML attribute such as checked holds only the first state.
var liveStates = []struct {
	states    States
	attribute string
}{{Checked | Selected, "guispec-checked"}, {Focused, "guispec-focused"}, {Disabled, "guispec-disabled"}, {Modal, "guispec-modal"}}

var pseudoClasses = map[string]string{
	"checked":      ":not(:not(input, option))[guispec-checked]",
	"focus":        "[guispec-focused]",
	"focus-within": ":not(:not([guispec-focused], :has([guispec-focused])))",
	"disabled":     "[guispec-disabled]",
	"enabled":      ":not(:not(button, input, select, textarea, option, optgroup, fieldset)):not([guispec-disabled])",
	"modal":        "[guispec-modal]",
}

var (
	cssTokenPattern = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|:has\(\s*>|::?[a-zA-Z-]+\(?|[()]`)
	inCountPattern  = regexp.MustCompile(`:nth-[a-z-]+\([^)]*$`)
	integerPattern  = regexp.MustCompile(`^-?[0-9]{1,9}$`)
)

func compileCSS(source string) (cascadia.Matcher, error) {
	var refusal error
	var closers []string
	rewritten := cssTokenPattern.ReplaceAllStringFunc(source, func(token string) string {
		name := strings.ToLower(strings.Trim(token, ":("))
		switch {
		case token == ")" && len(closers) > 0:
			token, closers = closers[len(closers)-1], closers[:len(closers)-1]
		case token == "(":
			closers = append(closers, ")")
		case token[0] != ':':
		case strings.HasSuffix(token, ">"):
			token, closers = ":haschild(", append(closers, ")")
		case strings.HasSuffix(token, "(") && (name == "is" || name == "where"):
			token, closers = ":not(:not(", append(closers, "))")
		case strings.HasSuffix(token, "("):
			closers = append(closers, ")")
		case pseudoClasses[name] != "":
			token = pseudoClasses[name]
		case name == "hover" || name == "active" || name == "visited" || name == "target":
			refusal = fmt.Errorf("%s is refused: a stored snapshot could not give the same answer", token)
		}
		if len(closers) > 32 {
			refusal = errors.New("the CSS selector nests more than 32 brackets")
		}
		return token
	})
	if refusal != nil {
		return nil, refusal
	}
	group, err := cascadia.ParseGroup(rewritten)
	if err != nil {
		return nil, fmt.Errorf("bad CSS selector %q: %w", source, err)
	}
	return group, nil
}

// escapeCSS writes a value so that it is data both in a string and in a name.
func escapeCSS(value, before string) string {
	if inCountPattern.MatchString(before) && integerPattern.MatchString(value) {
		return value
	}
	var escaped strings.Builder
	for _, character := range Plain(value) {
		fmt.Fprintf(&escaped, `\%06x `, character)
	}
	return escaped.String()
}

// markupIndex is the tree as cascadia reads it, one node for each entry.
type markupIndex []html.Node

func (t *Tree) markupAt(position int32) *html.Node {
	t.markupOnce.Do(t.buildMarkup)
	return &t.markup[position]
}

func (t *Tree) buildMarkup() {
	entries := t.index()
	t.markup = make(markupIndex, len(entries))
	document := &html.Node{Type: html.DocumentNode}
	attributes := make([]html.Attribute, 0, len(entries))
	for position, entry := range entries {
		node, markup := entry.node, &t.markup[position]
		if node.Role == RoleText {
			markup.Type, markup.Data = html.TextNode, Plain(node.Value)
		} else {
			markup.Type, markup.Data = html.ElementNode, strings.ToLower(node.Tag)
			markup.DataAtom = atom.Lookup([]byte(markup.Data))
			from := len(attributes)
			for _, attribute := range node.Attributes {
				attributes = append(attributes, html.Attribute{Key: strings.ToLower(attribute.Name), Val: Plain(attribute.Value)})
			}
			for _, live := range liveStates {
				if node.States&live.states != 0 {
					attributes = append(attributes, html.Attribute{Key: live.attribute})
				}
			}
			markup.Attr = attributes[from:]
		}
		if entry.parent < 0 {
			document.AppendChild(markup)
		} else {
			t.markup[entry.parent].AppendChild(markup)
		}
	}
}
